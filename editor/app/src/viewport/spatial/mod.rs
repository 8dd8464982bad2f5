//! The viewport of a 3D scene: one view, or four.

mod bar;
mod corner;
mod navigation;

pub use bar::{options, strips};
pub use navigation::Navigation;

use super::{Lens, Viewport, dropping, overlay, pixels};
use crate::project::Cx;
use crate::theme::{self, colors};
use crate::widgets::{self, WHOLE};
use backlot_document::Color;
use backlot_model::{Editor, Ink, Landing};
use egui::emath::GuiRounding;
use egui::{Rect, Role, Sense, Ui, vec2};

/// Between the four views, in points.
const GAP: f32 = 2.0;

fn panes(ui: &Ui, four: bool) -> Vec<Rect> {
    let all = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let size = ((all.size() - egui::Vec2::splat(GAP)) / 2.0).floor();
    let quarter =
        |(x, y): (f32, f32)| Rect::from_min_size(all.min + vec2(x, y) * (size + egui::Vec2::splat(GAP)), size);
    if four {
        [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(quarter).into()
    } else {
        vec![all]
    }
}

impl Viewport {
    pub(super) fn spatial(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, colors(ui).window);
        let (rects, mut responses) = (panes(ui, cx.editor.view.four_views), Vec::new());
        for (pane, rect) in rects.iter().enumerate() {
            let name = if pane == 0 {
                "Viewport".to_owned()
            } else {
                format!("Viewport {}", pane + 1)
            };
            let response = ui.interact(*rect, egui::Id::unique(("view", pane)), Sense::click_and_drag());
            if response.contains_pointer()
                && !responses.iter().any(egui::Response::dragged)
                && !self.navigation.is_held()
            {
                cx.editor.set_pane(pane);
            }
            responses.push(widgets::named(response, Role::Canvas, &name));
        }
        let (active, rect) = (cx.editor.pane(), rects[cx.editor.pane()]);
        cx.editor.viewport = glam::vec2(rect.width(), rect.height()).max(glam::Vec2::ONE);
        let (response, lens) = (&responses[active], *self.lens.insert(Lens::of_pane(rect)));
        let navigating = self.navigation.steer(ui, cx.editor, response);
        let landing = dropping::follow(ui, cx, response, lens);
        self.mouse
            .use_tools(ui, cx, response, lens, navigating || landing.is_some());

        let draft = cx.pictures.drafts
            && (navigating || landing.is_some() || cx.editor.is_busy())
            && ui.input(|input| input.pointer.any_down());
        let seconds = super::live_time(ui, cx);
        for (pane, rect) in rects.iter().enumerate() {
            let size = (pixels(ui, cx, *rect).as_vec2() / if draft { 2.0 } else { 1.0 }).ceil();
            let draw = |editor: &Editor| {
                let shapes = editor.overlay();
                let mut frame = editor.spatial_frame(size, Color(theme::ink(Ink::Selection).to_array()))?;
                editor.enliven(&mut frame, seconds);
                let ghost = match &landing {
                    Some(Landing::Place(world, matrix)) => Some((world, *matrix)),
                    _ => shapes.piece.as_ref().map(|(world, matrix)| (world, *matrix)),
                };
                let spatial = frame.spatial.as_mut()?;
                spatial.ghost = ghost.map(|(world, matrix)| (world.space(), matrix));
                let target = if let Some(Landing::Paint(id)) = landing {
                    Vec::from_iter(spatial.space.slots_of(id))
                } else {
                    Vec::new()
                };
                spatial.outlined.0 = if target.is_empty() { spatial.outlined.0 } else { &target };
                let (content, painter) = (
                    (editor.scene_path(), editor.picture_revision(), editor.placing.piece()),
                    ui.painter_at(*rect),
                );
                let (picture, stats) = cx.pictures.draw_still(&frame, content);
                painter.image(picture, *rect, WHOLE, theme::UNTINTED);
                overlay::paint(ui, &painter, editor, Lens::of_pane(*rect), &shapes.shapes);
                if editor.view.show_statistics {
                    corner::statistics(&painter, editor, stats);
                }
                Some((shapes.cursor, shapes.hint))
            };
            let told = cx.editor.in_pane(pane, draw);
            corner::compass(ui, cx, *rect, pane);
            if let Some((cursor, hint)) = told.filter(|_| pane == active) {
                self.tell(
                    ui,
                    cx,
                    navigating,
                    (
                        cursor,
                        landing.as_ref().map_or(hint, |landing| dropping::hint(cx, landing)),
                    ),
                );
            }
        }
        super::inset::show(ui, cx, rects[0]);
        crate::timeline::frame_pose(ui, cx, rects[0].union(rects[rects.len() - 1]));
        if self.navigation.is_flying() {
            self.hint = ["W, A, S, D: fly", "Q, E: down and up", "Shift: faster"]
                .map(str::to_owned)
                .into();
        }
    }
}
