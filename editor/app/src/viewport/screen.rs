//! The game's screen, to lay out: its boxes are chosen, dragged and resized here, at one of several screen sizes.

use super::{device, overlay};
use crate::context::Cx;
use crate::panels::outliner::selection_menu;
use crate::theme::{self, HALO, colors};
use crate::widgets::{self, WHOLE, strip};
use backlot_document::components::Widget;
use backlot_document::{Bounds, Id};
use backlot_model::editor::menus;
use backlot_model::edits::entities::arrange;
use backlot_model::viewport::screen;
use backlot_model::{Editor, Ink};
use backlot_world::Placed;
use egui::{CursorIcon, Painter, Pos2, Rect, Role, Sense, StrokeKind, Ui};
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
    /// The boxes as they were when a drag began, where that was, and on each axis the side that is held: -1, 1, or 0
    /// for none.
    drag: Option<(Vec<Placed>, Vec2, Vec2)>,
    /// Those beside it as they were then, if it is in a container.
    siblings: Vec<Placed>,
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
                .on_hover_text(cx.keys.tip("LayOutScreen"))
                .clicked()
            {
                cx.request("LayOutScreen");
            }
            egui::Popup::menu(&ui.button("Add to the screen")).show(|ui| {
                cx.menu_items(ui, &cx.editor.commands().in_section(menus::SCREEN_UI));
                ui.separator();
                for (label, section) in [("Layout and controls", menus::LAYOUT), ("Menu", menus::READY_MENUS)] {
                    ui.menu_button(label, |ui| cx.menu_items(ui, &cx.editor.commands().in_section(section)));
                }
            });
            device::language_picker(ui, cx);
            device::picker(ui, cx);
            if screen::device(cx.editor).is_some() {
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
            if let Some(new) = chosen.inner {
                self.size = new;
            }
        });
        of(self.size).1
    }
    /// A box in a container has no place of its own, so moving it changes the order there.
    fn drag_to(&self, ui: &Ui, cx: &mut Cx, at: Vec2, snap: f32) {
        let Some((boxes, from, sides)) = &self.drag else { return };
        let is_moved = *sides == Vec2::ZERO;
        if let Some(id) = boxes
            .first()
            .filter(|first| first.is_laid_out && is_moved)
            .map(|first| first.id)
        {
            let distance = |placed: &&Placed| at.clamp(placed.bounds.min, placed.bounds.max).distance(at) as u32;
            let nearest = self.siblings.iter().min_by_key(distance).map_or(id, |placed| placed.id);
            cx.edit(move |editor| arrange::preview_place_of(editor, id, nearest));
        } else {
            let snap = if boxes.len() > 1 { 0.0 } else { snap };
            let by = (at - *from).round();
            let boxes: Vec<_> = boxes.iter().map(|placed| dragged(placed, by, *sides, snap)).collect();
            cx.edit(move |editor| arrange::preview_boxes(editor, &boxes));
        }
        cx.editing(ui, cx.editor.label(if is_moved { "Move" } else { "Resize" }));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let fit = &cx.findings.fit;
        let shape = self.bar(ui, cx);
        let room = ui.available_rect_before_wrap();
        ui.painter().rect_filled(room, 0, colors(ui).window);
        let (rect, shown) = device::screen(ui, cx, room.shrink(theme::PAD), shape);
        let response = widgets::named(
            ui.interact(room, egui::Id::unique("screen"), Sense::click_and_drag()),
            Role::Canvas,
            "Screen",
        );
        let size = fit.quality.picture(shown);
        let Some(layout) = screen::screen_layout(cx.editor, size) else {
            return;
        };
        let density = shown.x as f32 / rect.width();
        let corner = vec2(rect.left(), rect.top()) - (size - shown).as_vec2() / 2.0 / density;
        let to_ui = |at: Pos2| ((vec2(at.x, at.y) - corner) * density - layout.origin) / layout.scale;
        let to_screen = |at: Vec2| Pos2::from((corner + (layout.origin + at * layout.scale) / density).to_array());
        let reach = REACH * density / layout.scale;

        let held = |at: Vec2| box_at(cx.editor, &layout.boxes, at, reach);
        let (origin, modifiers) = ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        let pointed = response.hover_pos().and_then(|at| held(to_ui(at)));
        let grabbed = origin.and_then(|at| Some((held(to_ui(at))?, to_ui(at))));
        if response.clicked() || response.secondary_clicked() {
            let mut selection = if modifiers.shift {
                cx.editor.selection().clone()
            } else {
                Default::default()
            };
            selection.extend(pointed.map(|(id, _)| id));
            cx.edit(move |editor| editor.select(selection));
        }
        if let Some(((id, sides), from)) = grabbed
            && response.drag_started_by(egui::PointerButton::Primary)
        {
            let boxes = take_hold(cx, &layout.boxes, id);
            let parent_of = |id| cx.editor.scene().and_then(|scene| scene.get(id)?.parent);
            let is_beside = |placed: &&Placed| placed.is_laid_out && parent_of(placed.id) == parent_of(id);
            self.siblings = layout.boxes.iter().filter(is_beside).copied().collect();
            self.drag = Some((boxes, from, sides));
        }
        if !response.dragged() {
            self.drag = None;
        }
        if let Some(at) = response.interact_pointer_pos() {
            self.drag_to(ui, cx, to_ui(at), if modifiers.command { 0.0 } else { reach });
        }
        let sides = self
            .drag
            .as_ref()
            .map(|(.., sides)| *sides)
            .or(pointed.map(|(_, sides)| sides));
        if let Some(cursor) = sides.and_then(resize_cursor) {
            ui.ctx().set_cursor_icon(cursor);
        }
        response.context_menu(|ui| selection_menu(ui, cx));

        let painter = ui.painter_at(room);
        let seconds = super::live_time(ui, cx);
        let (Some(frame), Some(placed)) = (
            screen::screen_frame(cx.editor, size, seconds),
            screen::screen_layout(cx.editor, size),
        ) else {
            return;
        };
        let overflowing: Vec<Bounds> = frame
            .texts()
            .filter(|text| text.overflows())
            .map(|text| text.area)
            .collect();
        let (picture, _) = cx.pictures.draw_still(
            &frame.on_device(&fit.quality, shown),
            (
                cx.editor.scene_path(),
                cx.editor.picture_revision(),
                cx.editor.selection(),
                &cx.editor.view().language,
            ),
        );
        painter.image(picture, rect, WHOLE, theme::UNTINTED);
        device::stop_notice(ui, fit, rect);
        paint_boxes(&painter, cx.editor, &placed.boxes, pointed.map(|(id, _)| id), to_screen);
        for area in overflowing {
            let [min, max] = [area.min, area.max].map(|pixel| to_screen((pixel - layout.origin) / layout.scale));
            mark_overflow(ui, &painter, Rect::from_min_max(min, max));
        }
        overlay::frame_pose(ui, cx, room);
        cx.hint([
            "Drag: move",
            "Drag an edge: resize",
            "Ctrl: no snapping to the middle",
            "Shift+click: add to the selection",
            "Esc: back to the scene",
        ]);
    }
}

fn mark_overflow(ui: &Ui, painter: &Painter, rect: Rect) {
    let ink = colors(ui).error;
    painter.rect_stroke(rect, 0, (2.0, ink), StrokeKind::Outside);
    let mark = Rect::from_center_size(rect.right_top(), egui::Vec2::splat(theme::ICON));
    painter.circle_filled(mark.center(), theme::ICON / 2.0, HALO.to_opaque());
    widgets::paint_icon(painter, mark.center(), theme::icons::ICON_ERROR, theme::ICON, ink);
    let id = egui::Id::unique(("overflow", [rect.left(), rect.top()].map(f32::to_bits)));
    let response = widgets::named(ui.interact(mark, id, Sense::hover()), Role::Image, "Text overflows");
    response.on_hover_text("The text does not fit. Make its box larger, or set that to Fit content");
}

/// The box that a press would take hold of, and on each axis the side of it: -1, 1, or 0 for none.
fn box_at(editor: &Editor, boxes: &[Placed], at: Vec2, reach: f32) -> Option<(Id, Vec2)> {
    let scene = editor.scene()?;
    let free = || boxes.iter().filter(|placed| !scene.is_locked(placed.id));
    let sole = editor
        .sole_selected()
        .and_then(|entity| free().find(|placed| placed.id == entity.id));
    if let Some(placed) = sole
        && placed.bounds.grown(reach).contains(at)
    {
        let reach = Vec2::splat(reach).min(placed.bounds.size() / 4.0);
        let near = |edge: Vec2| Vec2::from((at - edge).abs().cmplt(reach));
        let sides = near(placed.bounds.max) - near(placed.bounds.min);
        if sides != Vec2::ZERO {
            return Some((placed.id, sides));
        }
    }
    Some((free().rfind(|placed| placed.covers(at))?.id, Vec2::ZERO))
}

fn resize_cursor(sides: Vec2) -> Option<CursorIcon> {
    match sides {
        Vec2 { x: 0.0, y: 0.0 } => None,
        Vec2 { y: 0.0, .. } => Some(CursorIcon::ResizeHorizontal),
        Vec2 { x: 0.0, .. } => Some(CursorIcon::ResizeVertical),
        Vec2 { x, y } if x == y => Some(CursorIcon::ResizeNwSe),
        _ => Some(CursorIcon::ResizeNeSw),
    }
}

/// Their outlines, and the anchors and corners of the selected ones.
fn paint_boxes(
    painter: &Painter,
    editor: &Editor,
    boxes: &[Placed],
    pointed: Option<Id>,
    to_screen: impl Fn(Vec2) -> Pos2,
) {
    for placed_box in boxes {
        let outline = Rect::from_min_max(to_screen(placed_box.bounds.min), to_screen(placed_box.bounds.max));
        let chosen = editor.selection().contains(&placed_box.id);
        let ink = if chosen {
            Ink::Selection
        } else if pointed == Some(placed_box.id) {
            Ink::Hover
        } else {
            Ink::Grid
        };
        painter.rect_stroke(outline, 0, (1.0, theme::ink(ink)), StrokeKind::Outside);
        if !chosen {
            continue;
        }
        let Some(share) = editor
            .scene()
            .and_then(|scene| scene.get(placed_box.id)?.get::<Widget>())
            .map(|widget| widget.anchor.share())
        else {
            continue;
        };
        let ends = [placed_box.parent, placed_box.bounds].map(|bounds| to_screen(bounds.min + bounds.size() * share));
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
}

/// Selects the box that a drag begins on, unless it is. Returns the selected ones that no other carries along.
fn take_hold(cx: &mut Cx, boxes: &[Placed], id: Id) -> Vec<Placed> {
    let was_chosen = cx.editor.selection().contains(&id);
    if !was_chosen {
        cx.edit(move |editor| editor.select([id]));
    }
    let is_chosen = |other: Id| {
        if was_chosen {
            cx.editor.selection().contains(&other)
        } else {
            other == id
        }
    };
    let is_top = |placed: &&Placed| {
        is_chosen(placed.id)
            && cx
                .editor
                .scene()
                .is_some_and(|scene| !scene.lineage(placed.id).skip(1).any(|above| is_chosen(above.id)))
    };
    boxes.iter().filter(is_top).copied().collect()
}
