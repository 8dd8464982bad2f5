//! The game's screen, to lay out: its boxes are chosen, dragged and resized here, at one of several screen sizes.

use super::{device, strip};
use crate::project::Cx;
use crate::theme::{self, HALO, colors};
use crate::widgets::{self, WHOLE};
use backlot_document::components::Widget;
use backlot_document::{Bounds, Fit, Id};
use backlot_model::{Action, Ink};
use backlot_sim::Placed;
use egui::{CursorIcon, Pos2, Rect, Role, Sense, StrokeKind, Ui};
use glam::{UVec2, Vec2, uvec2, vec2};

const SIZES: [(&str, UVec2); 6] = [
    ("Desktop", uvec2(1920, 1080)),
    ("Wide", uvec2(2560, 1080)),
    ("Laptop", uvec2(1280, 800)),
    ("Tablet", uvec2(1024, 768)),
    ("Phone", uvec2(844, 390)),
    ("Upright phone", uvec2(390, 844)),
];
/// How near, in points, the pointer takes hold of an edge, and a box snaps to its parent's middle.
const REACH: f32 = 6.0;

#[derive(Default)]
pub struct ScreenView {
    /// Among the sizes, or `None` for the project's window.
    size: Option<usize>,
    /// The boxes as they were when a drag began, where that was, and on each axis the side that is held: -1, 1, or 0 for none.
    drag: Option<(Vec<Placed>, Vec2, Vec2)>,
}

/// `sides` are those that move; with none, all do.
fn dragged(placed: &Placed, by: Vec2, sides: Vec2, snap: f32) -> (Id, Bounds, Bounds) {
    let Bounds { min, max } = placed.bounds;
    if sides != Vec2::ZERO {
        let (min, max) = (
            Vec2::select(sides.cmplt(Vec2::ZERO), (min + by).min(max - 1.0), min),
            Vec2::select(sides.cmpgt(Vec2::ZERO), (max + by).max(min + 1.0), max),
        );
        return (placed.id, Bounds { min, max }, placed.parent);
    }
    let to_middle = placed.parent.centre() - placed.bounds.centre();
    let by = Vec2::select((by - to_middle).abs().cmplt(Vec2::splat(snap)), to_middle, by);
    (
        placed.id,
        Bounds {
            min: min + by,
            max: max + by,
        },
        placed.parent,
    )
}

impl ScreenView {
    /// Returns the size that is chosen.
    fn bar(&mut self, ui: &mut Ui, cx: &mut Cx) -> UVec2 {
        let window = cx.editor.document().settings().window();
        let of = |choice: Option<usize>| choice.map_or(("Game window", window), |at| SIZES[at]);
        let label = |choice| format!("{} {}×{}", of(choice).0, of(choice).1.x, of(choice).1.y);
        strip(ui, |ui| {
            if ui
                .button("Back to the scene")
                .on_hover_text(cx.keys.tip(Action::LayOutScreen))
                .clicked()
            {
                cx.request(Action::LayOutScreen);
            }
            egui::Popup::menu(&ui.button("Add to the screen")).show(|ui| {
                Action::SECTIONS
                    .iter()
                    .filter(|(menu, _)| *menu == "Add/Screen UI")
                    .for_each(|(_, actions)| cx.menu_items(ui, actions))
            });
            device::picker(ui, cx);
            if cx.editor.device().is_some() {
                return;
            }
            let options = || {
                [None]
                    .into_iter()
                    .chain((0..SIZES.len()).map(Some))
                    .map(|choice| (choice, label(choice)))
                    .collect()
            };
            let chosen = ui.allocate_ui(egui::vec2(ui.available_width().min(200.0), theme::ROW), |ui| {
                widgets::choice(ui, "Screen size", &label(self.size), options)
            });
            self.size = chosen.inner.unwrap_or(self.size);
        });
        of(self.size).1
    }

    /// Returns the hint for the status bar.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx, fit: &Fit) -> &'static [&'static str] {
        cx.editor.hover(None);
        let (shape, room) = (self.bar(ui, cx), ui.available_rect_before_wrap());
        ui.painter().rect_filled(room, 0, colors(ui).window);
        let (rect, shown) = device::screen(ui, cx, room.shrink(theme::PAD), shape);
        let response = widgets::named(
            ui.interact(room, egui::Id::unique("screen"), Sense::click_and_drag()),
            Role::Canvas,
            "Screen",
        );
        let size = fit.quality.picture(shown);
        let Some(layout) = cx.editor.screen_layout(size) else {
            return &[];
        };
        let density = shown.x as f32 / rect.width();
        let corner = vec2(rect.left(), rect.top()) - (size - shown).as_vec2() / 2.0 / density;
        let to_ui = |at: Pos2| ((vec2(at.x, at.y) - corner) * density - layout.origin) / layout.scale;
        let to_screen = |at: Vec2| Pos2::from((corner + (layout.origin + at * layout.scale) / density).to_array());
        let reach = REACH * density / layout.scale;

        let free = |placed: &&Placed| cx.editor.scene().is_some_and(|scene| !scene.is_locked(placed.id));
        let held = |at: Vec2| {
            let sole = layout
                .boxes
                .iter()
                .filter(free)
                .find(|placed| cx.editor.sole_selected().is_some_and(|entity| entity.id == placed.id));
            let sides = |placed: &Placed| {
                let near = |edge: Vec2| {
                    Vec2::from(
                        (at - edge)
                            .abs()
                            .cmplt(Vec2::splat(reach).min(placed.bounds.size() / 4.0)),
                    )
                };
                near(placed.bounds.max) - near(placed.bounds.min)
            };
            let edge = sole
                .filter(|placed| placed.bounds.grown(reach).contains(at))
                .map(|placed| (placed.id, sides(placed)))
                .filter(|(_, sides)| *sides != Vec2::ZERO);
            edge.or_else(|| {
                Some((
                    layout
                        .boxes
                        .iter()
                        .filter(free)
                        .rfind(|placed| placed.bounds.contains(at))?
                        .id,
                    Vec2::ZERO,
                ))
            })
        };
        let (origin, modifiers) = ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        let (pointed, grabbed) = (
            response.hover_pos().and_then(|at| held(to_ui(at))),
            origin.and_then(|at| Some((held(to_ui(at))?, to_ui(at)))),
        );
        if response.clicked() || response.secondary_clicked() {
            let kept = Vec::from_iter(cx.editor.selection().iter().copied().filter(|_| modifiers.shift));
            cx.editor.select(kept.into_iter().chain(pointed.map(|(id, _)| id)));
        }
        if let Some(((id, sides), from)) = grabbed.filter(|_| response.drag_started_by(egui::PointerButton::Primary)) {
            (!cx.editor.selection().contains(&id)).then(|| cx.editor.select([id]));
            let is_chosen = |id: Id| cx.editor.selection().contains(&id);
            let is_top = |placed: &&Placed| {
                is_chosen(placed.id)
                    && cx
                        .editor
                        .scene()
                        .is_some_and(|scene| !scene.lineage(placed.id).skip(1).any(|above| is_chosen(above.id)))
            };
            self.drag = Some((layout.boxes.iter().filter(is_top).copied().collect(), from, sides));
        }
        self.drag.take_if(|_| !response.dragged());
        if let Some(((boxes, from, sides), at)) = self.drag.as_ref().zip(response.interact_pointer_pos()) {
            let snap = if modifiers.command || boxes.len() > 1 {
                0.0
            } else {
                reach
            };
            cx.editor.preview_boxes(&Vec::from_iter(
                boxes
                    .iter()
                    .map(|placed| dragged(placed, (to_ui(at) - from).round(), *sides, snap)),
            ));
            cx.editing(
                ui,
                cx.editor.label(if *sides == Vec2::ZERO { "Move" } else { "Resize" }),
            );
        }
        match self
            .drag
            .as_ref()
            .map(|(.., sides)| *sides)
            .or(pointed.map(|(_, sides)| sides))
        {
            Some(Vec2 { x: 0.0, y: 0.0 }) | None => {}
            Some(Vec2 { y: 0.0, .. }) => ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal),
            Some(Vec2 { x: 0.0, .. }) => ui.ctx().set_cursor_icon(CursorIcon::ResizeVertical),
            Some(Vec2 { x, y }) => ui.ctx().set_cursor_icon(if x == y {
                CursorIcon::ResizeNwSe
            } else {
                CursorIcon::ResizeNeSw
            }),
        }
        response.context_menu(|ui| crate::panels::selection_menu(ui, cx));

        let (painter, seconds) = (ui.painter_at(room), super::live_time(ui, cx));
        let (Some(frame), Some(placed)) = (cx.editor.screen_frame(size, seconds), cx.editor.screen_layout(size)) else {
            return &[];
        };
        let (picture, _) = cx.pictures.draw_still(
            &frame.on_device(&fit.quality, shown),
            (
                cx.editor.scene_path(),
                cx.editor.picture_revision(),
                cx.editor.selection(),
            ),
        );
        painter.image(picture, rect, WHOLE, theme::UNTINTED);
        device::stop_notice(ui, fit, rect);
        for placed_box in &placed.boxes {
            let (outline, chosen) = (
                Rect::from_min_max(to_screen(placed_box.bounds.min), to_screen(placed_box.bounds.max)),
                cx.editor.selection().contains(&placed_box.id),
            );
            let ink = if chosen {
                Ink::Selection
            } else if pointed.is_some_and(|(id, _)| id == placed_box.id) {
                Ink::Hover
            } else {
                Ink::Grid
            };
            painter.rect_stroke(outline, 0, (1.0, theme::ink(ink)), StrokeKind::Outside);
            let Some(share) = cx
                .editor
                .scene()
                .and_then(|scene| scene.get(placed_box.id)?.get::<Widget>())
                .map(|widget| widget.anchor.share())
                .filter(|_| chosen)
            else {
                continue;
            };
            let ends =
                [placed_box.parent, placed_box.bounds].map(|bounds| to_screen(bounds.min + bounds.size() * share));
            painter.extend(egui::Shape::dashed_line(
                &ends,
                (1.0, theme::ink(Ink::Camera)),
                3.0,
                3.0,
            ));
            painter.circle(ends[0], 4.0, theme::ink(Ink::Camera), (1.0, HALO));
            for corner in placed_box.bounds.corners() {
                painter.rect(
                    Rect::from_center_size(to_screen(corner), egui::Vec2::splat(6.0)),
                    1,
                    theme::ink(Ink::Selection),
                    (1.0, HALO),
                    StrokeKind::Outside,
                );
            }
        }
        crate::timeline::frame_pose(ui, cx, room);
        &[
            "Drag: move",
            "Drag an edge: resize",
            "Ctrl: no snapping to the middle",
            "Shift+click: add to the selection",
            "Esc: back to the scene",
        ]
    }
}
