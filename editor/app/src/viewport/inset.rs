//! What the selected camera sees: small in a corner, or in place of the scene.

use super::window_shaped;
use crate::canvas::pixels;
use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets::{self, WHOLE, strip};
use backlot_world::frame;
use egui::{Align2, Rect, Role, Sense, Ui, vec2};

fn picture(ui: &Ui, cx: &mut Cx, rect: Rect) {
    let Some((world, camera)) = cx.editor.world().zip(cx.editor.selected_camera()) else {
        return;
    };
    let frame = frame::frame_of(world, camera, pixels(ui, cx, rect));
    let (picture, _) = cx
        .pictures
        .draw_still(&frame, (world.path(), cx.editor.picture_revision()));
    ui.painter().image(picture, rect, WHOLE, theme::UNTINTED);
}

/// A click on it looks through the camera.
pub(super) fn show(ui: &Ui, cx: &mut Cx, viewport: Rect) {
    if cx.editor.selected_camera().is_none() {
        return;
    }
    let size = window_shaped(
        ui,
        cx,
        Rect::from_min_size(viewport.min, (viewport.size() * 0.36).min(vec2(320.0, 240.0))),
    )
    .size();
    // The minimap has the bottom right corner in 2D, and the statistics the bottom left one in 3D.
    let corner = if cx.editor.is_spatial() {
        Align2::RIGHT_BOTTOM
    } else {
        Align2::LEFT_BOTTOM
    };
    let rect = corner.align_size_within_rect(size, viewport.shrink(theme::PAD));
    let response = ui.interact(rect, egui::Id::unique("inset"), Sense::click_and_drag());
    ui.painter().rect_filled(
        rect.expand(3.0),
        theme::RADIUS,
        if response.hovered() {
            colors(ui).accent
        } else {
            colors(ui).panel
        },
    );
    picture(ui, cx, rect);
    if widgets::named(response, Role::Image, "Camera preview")
        .on_hover_text(cx.keys.tip("LookThrough"))
        .clicked()
    {
        cx.request("LookThrough");
    }
}

pub(super) fn fill(ui: &mut Ui, cx: &mut Cx) {
    strip(ui, |ui| {
        ui.add_space(theme::GAP);
        widgets::strong(ui, cx.editor.label("Looking through"));
        if ui
            .button("Back to the scene")
            .on_hover_text(cx.keys.text("Deselect"))
            .clicked()
        {
            cx.request("LookThrough");
        }
    });
    let room = ui.available_rect_before_wrap();
    ui.painter().rect_filled(room, 0, colors(ui).window);
    picture(ui, cx, window_shaped(ui, cx, room));
}
