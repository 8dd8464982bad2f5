//! The minimap: the whole scene in a corner of the viewport. A click or a drag on it moves the view.

use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets::{self, WHOLE};
use backlot_model::viewport::framing;
use backlot_model::{Eye, Ink};
use egui::{Align2, Rect, Role, Sense, StrokeKind, Ui};
use glam::{Vec2, vec2};

const LARGEST: Vec2 = vec2(200.0, 130.0);

/// It shows only while some of the scene is out of view.
pub fn show(ui: &Ui, cx: &mut Cx, viewport: Rect) {
    if !cx.editor.view().show_minimap || viewport.width() <= 2.0 * LARGEST.x {
        return;
    }
    let path = cx.editor.scene_path();
    let Some((picture, bounds)) = path.and_then(|path| cx.pictures.overview(cx.editor, path)) else {
        return;
    };
    let seen = framing::visible_area(cx.editor);
    let id = egui::Id::unique("minimap");
    if seen.contains(bounds.min) && seen.contains(bounds.max) && !ui.ctx().is_being_dragged(id) {
        return;
    }
    let size = bounds.size() * (LARGEST / bounds.size()).min_element();
    let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(egui::vec2(size.x, size.y), viewport.shrink(theme::PAD));
    let response = widgets::named(ui.interact(rect, id, Sense::click_and_drag()), Role::Image, "Minimap");
    ui.painter()
        .rect_filled(rect.expand(3.0), theme::RADIUS, colors(ui).panel);
    ui.painter().image(picture, rect, WHOLE, theme::UNTINTED);
    let place = |point: Vec2| rect.lerp_inside(((point - bounds.min) / bounds.size()).to_array());
    ui.painter().rect_stroke(
        Rect::from_min_max(place(seen.min), place(seen.max))
            .expand(1.0)
            .intersect(rect),
        0,
        (1.5, theme::ink(Ink::Selection)),
        StrokeKind::Middle,
    );
    if let Some(at) = response.interact_pointer_pos() {
        let share = (rect.clamp(at) - rect.min) / rect.size();
        let eye = Eye {
            centre: bounds.min + vec2(share.x, share.y) * bounds.size(),
            ..framing::eye(cx.editor)
        };
        cx.edit(move |editor| framing::set_eye(editor, eye));
        ui.ctx().request_repaint();
    }
}
