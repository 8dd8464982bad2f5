//! Paints the tools' overlay on top of the engine's picture.

use crate::canvas::Lens;
use crate::context::Cx;
use crate::theme::{self, HALO, colors, icons};
use crate::widgets;
use backlot_model::{Cursor, Editor, Handle, Ink, Shape};
use egui::{Align2, CursorIcon, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

/// `steering` is whether the mouse is moving the view.
pub fn set_cursor(ui: &Ui, editor: &Editor, wanted: Cursor, steering: bool) {
    if steering {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    } else if editor.pointer().is_some() {
        ui.ctx().set_cursor_icon(cursor(wanted));
    }
}

fn cursor(cursor: Cursor) -> CursorIcon {
    match cursor {
        Cursor::Arrow => CursorIcon::Default,
        Cursor::Move => CursorIcon::Move,
        Cursor::Grab => CursorIcon::Grab,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::Blocked => CursorIcon::NotAllowed,
    }
}

/// A dark line under each bright one keeps it readable on any art.
fn strokes(ink: Ink) -> impl Iterator<Item = Stroke> {
    let width = match ink {
        Ink::AxisX | Ink::AxisY | Ink::AxisZ | Ink::Past | Ink::Future | Ink::Conflict | Ink::Added => 2.0,
        Ink::Selection | Ink::Own(_) | Ink::Solid | Ink::Sensor => 1.5,
        _ => 1.0,
    };
    let halo = (!matches!(ink, Ink::Grid | Ink::Guide)).then(|| Stroke::new(width + 2.0, HALO.gamma_multiply(0.5)));
    halo.into_iter().chain([Stroke::new(width, theme::ink(ink))])
}

pub fn paint(ui: &Ui, painter: &Painter, editor: &Editor, lens: Lens, shapes: &[Shape]) {
    let on_screen = |points: &[glam::Vec2]| points.iter().map(|point| lens.to_screen(*point)).collect::<Vec<Pos2>>();
    for shape in shapes {
        match shape {
            Shape::Line(ends, ink) => {
                painter.extend(
                    strokes(*ink).map(|stroke| egui::Shape::line_segment(ends.map(|end| lens.to_screen(end)), stroke)),
                );
            }
            Shape::Path(points, ink) => {
                painter.extend(strokes(*ink).map(|stroke| egui::Shape::line(on_screen(points), stroke)))
            }
            Shape::Outline(points, ink) => {
                painter.extend(strokes(*ink).map(|stroke| egui::Shape::closed_line(on_screen(points), stroke)))
            }
            Shape::Fill(points, ink) => {
                // A bare mesh has no soft edge, so neighbouring patches meet without a seam.
                let mut mesh = egui::Mesh::default();
                let color = theme::ink(*ink).gamma_multiply(if *ink == Ink::Hover { 0.12 } else { 0.28 });
                for point in on_screen(points) {
                    mesh.colored_vertex(point, color);
                }
                for corner in 2..points.len() as u32 {
                    mesh.add_triangle(0, corner - 1, corner);
                }
                painter.add(mesh);
            }
            Shape::Handle(at, Handle::Square, ink) => {
                let square = Rect::from_center_size(lens.to_screen(*at), Vec2::splat(9.0));
                painter.rect(
                    square,
                    2,
                    theme::ink(*ink).gamma_multiply(0.8),
                    (1.0, HALO),
                    StrokeKind::Outside,
                );
            }
            Shape::Handle(at, handle @ (Handle::Dot | Handle::Knob), ink) => {
                painter.circle(
                    lens.to_screen(*at),
                    if *handle == Handle::Dot { 3.0 } else { 5.0 },
                    theme::ink(*ink),
                    (1.0, HALO),
                );
            }
            Shape::Handle(at, Handle::Arrow(way), ink) => {
                let base = lens.to_screen(*at);
                let way = vec2(way.x, way.y);
                let head = vec![
                    base + way * 12.0,
                    base - way.rot90() * 6.0 - way,
                    base + way.rot90() * 6.0 - way,
                ];
                painter.add(egui::Shape::convex_polygon(
                    head,
                    theme::ink(*ink),
                    Stroke::new(1.0, HALO),
                ));
            }
            Shape::Label(at, text, ink) => {
                let galley = painter.layout_no_wrap(text.clone(), theme::font(theme::SMALL), theme::ink(*ink));
                let rect = Align2::LEFT_BOTTOM.anchor_size(lens.to_screen(*at) + vec2(4.0, -3.0), galley.size());
                painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 3, HALO);
                painter.galley(rect.min, galley, theme::ink(*ink));
            }
            Shape::Marker(at, id) => {
                let Some(entity) = editor.scene().and_then(|scene| scene.get(*id)) else {
                    continue;
                };
                let at = lens.to_screen(*at);
                let colors = colors(ui);
                let ink = if editor.selection().contains(id) {
                    colors.accent_text
                } else {
                    colors.text
                };
                painter.circle_filled(at, 11.0, colors.panel.gamma_multiply(0.8));
                widgets::paint_icon(painter, at, icons::of_entity(entity, false), theme::ICON - 1.0, ink);
            }
        }
    }
}

/// Frames a viewport whose scene is posed, since edits there may become keys.
pub fn frame_pose(ui: &Ui, cx: &Cx, rect: Rect) {
    if !cx.editor.timeline().is_posing() {
        return;
    }
    let Some((_, clip)) = cx.editor.clip() else {
        return;
    };
    let records = cx.editor.is_on("AutoKey") == Some(true);
    let color = if records {
        theme::AXES[0]
    } else {
        theme::ink(backlot_model::Ink::Posed)
    };
    let painter = ui.painter_at(rect);
    let text = format!(
        "{} {} at {:.2} s",
        if records { "Auto-keying" } else { "Posing" },
        clip.name,
        cx.editor.timeline().time()
    );
    let galley = painter.layout_no_wrap(text, theme::bold(theme::SMALL), colors(ui).on_accent);
    let label = egui::Align2::CENTER_TOP.anchor_size(rect.center_top() + egui::vec2(0.0, 3.0), galley.size());
    painter.rect_stroke(rect, 0, (2.0, color), egui::StrokeKind::Inside);
    painter.rect_filled(label.expand2(egui::vec2(8.0, 3.0)), theme::RADIUS, color);
    painter.galley(label.min, galley, colors(ui).on_accent);
}
