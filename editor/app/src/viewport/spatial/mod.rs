//! The viewport of a 3D scene: one view, or four.

mod bar;
mod corner;
mod navigation;

pub use bar::{options, strips};
pub use navigation::Navigation;

use super::{Viewport, dropping, inset, live_time, overlay};
use crate::canvas::{Lens, pixels};
use crate::context::PanelHost;
use crate::theme::{self, colors};
use crate::widgets::{self, WHOLE};
use backlot_document::Color;
use backlot_model::viewport::{screen, space};
use backlot_model::{Editor, Ink, Landing, overlays};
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
    pub(super) fn spatial(&mut self, ui: &mut Ui, host: &mut PanelHost) {
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, colors(ui).window);
        let rects = panes(ui, host.editor.view().four_views);
        let mut responses = Vec::new();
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
                space::set_pane(host.editor, pane);
            }
            responses.push(widgets::named(response, Role::Canvas, &name));
        }
        let active = space::pane(host.editor);
        let rect = rects[space::pane(host.editor)];
        host.editor.viewport_mut().size = glam::vec2(rect.width(), rect.height()).max(glam::Vec2::ONE);
        let response = &responses[active];
        let lens = *self.lens.insert(Lens::of_pane(rect));
        let navigating = self.navigation.steer(ui, host.editor, response);
        let landing = host.draw(|cx| dropping::follow(ui, cx, response, lens));
        self.mouse
            .use_tools(ui, host, response, lens, navigating || landing.is_some());

        let draft = host.pictures.drafts
            && (navigating || landing.is_some() || host.editor.is_busy())
            && ui.input(|input| input.pointer.any_down());
        let seconds = host.draw(|cx| live_time(ui, cx));
        for (pane, rect) in rects.iter().enumerate() {
            let size = (host.draw(|cx| pixels(ui, cx, *rect)).as_vec2() / if draft { 2.0 } else { 1.0 }).ceil();
            let draw = |editor: &Editor| {
                let shapes = overlays::overlay(editor);
                let mut frame = space::spatial_frame(editor, size, Color(theme::ink(Ink::Selection).to_array()))?;
                screen::add_time_and_particles(editor, &mut frame, seconds);
                let ghost = match &landing {
                    Some(Landing::Place(world, matrix)) => Some((world, *matrix)),
                    _ => shapes.piece.as_ref().map(|(world, matrix)| (world, *matrix)),
                };
                let spatial = frame.spatial.as_mut()?;
                spatial.ghost = ghost.map(|(world, matrix)| (world.space(), matrix));
                let target = if let Some(Landing::Paint(id)) = landing {
                    spatial.space.slots_of(id).collect::<Vec<_>>()
                } else {
                    Vec::new()
                };
                spatial.outlined.0 = if target.is_empty() { spatial.outlined.0 } else { &target };
                let content = (editor.scene_path(), editor.picture_revision(), editor.placing().piece());
                let painter = ui.painter_at(*rect);
                let (picture, stats) = host.pictures.draw_still(&frame, content);
                painter.image(picture, *rect, WHOLE, theme::UNTINTED);
                overlay::paint(ui, &painter, editor, Lens::of_pane(*rect), &shapes.shapes);
                if editor.view().show_statistics {
                    corner::statistics(&painter, editor, stats);
                }
                Some((shapes.cursor, shapes.hint))
            };
            let told = space::in_pane(host.editor, pane, draw);
            let orbit = space::in_pane(host.editor, pane, space::orbit);
            host.draw(|cx| corner::compass(ui, cx, *rect, pane, orbit));
            if pane == active
                && let Some((cursor, hint)) = told
            {
                overlay::set_cursor(ui, host.editor, cursor, navigating);
                host.hint = landing
                    .as_ref()
                    .map_or(hint, |landing| dropping::hint(host.editor, landing));
            }
        }
        host.draw(|cx| {
            inset::show(ui, cx, rects[0]);
            overlay::frame_pose(ui, cx, rects[0].union(rects[rects.len() - 1]));
        });
        if self.navigation.is_flying() {
            host.hint = ["W, A, S, D: fly", "Q, E: down and up", "Shift: faster"]
                .map(str::to_owned)
                .into();
        }
    }
}
