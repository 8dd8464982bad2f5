//! What all views of a scene share: the way between scene and screen, and panning and zooming.

mod pan_zoom;

pub use pan_zoom::PanZoom;

use crate::context::Cx;
use crate::theme;
use crate::widgets::WHOLE;
use backlot_model::viewport::framing;
use backlot_world::{View, frame};
use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Sense, Ui};
use glam::{Affine2, UVec2, Vec2, vec2};

/// Between the scene and the screen.
#[derive(Clone, Copy)]
pub struct Lens {
    pub view: View,
    to_screen: Affine2,
}

impl Lens {
    pub fn new(ui: &Ui, cx: &Cx, rect: Rect) -> Self {
        let eye = framing::eye(cx.editor);
        let size = pixels(ui, cx, rect);
        let density = size.x as f32 / rect.width().max(1.0);
        Self::of_view(
            View {
                centre: eye.centre,
                zoom: eye.zoom * density,
                size,
            },
            rect,
        )
    }

    /// For a picture that fills `rect`.
    pub fn of_view(view: View, rect: Rect) -> Self {
        let scale = Vec2::splat(rect.width().max(1.0) / view.size.x as f32);
        Self {
            view,
            to_screen: Affine2::from_scale_angle_translation(scale, 0.0, vec2(rect.left(), rect.top())) * view.matrix(),
        }
    }

    /// For a 3D view, where the tools work in its points.
    pub fn of_pane(rect: Rect) -> Self {
        let view = View {
            centre: Vec2::ZERO,
            zoom: 1.0,
            size: UVec2::ONE,
        };
        Self {
            view,
            to_screen: Affine2::from_translation(vec2(rect.left(), rect.top())),
        }
    }

    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.to_screen.transform_point2(point).to_array().into()
    }

    pub fn to_scene(self, point: Pos2) -> Vec2 {
        self.to_screen.inverse().transform_point2(vec2(point.x, point.y))
    }
}

/// The size of a texture that fills `rect` pixel for pixel, if the device allows one that large.
pub fn pixels(ui: &Ui, cx: &Cx, rect: Rect) -> UVec2 {
    let size = vec2(rect.width(), rect.height()) * ui.pixels_per_point();
    let shrink = (cx.pictures.largest_side() as f32 / size.max_element()).min(1.0);
    (size * shrink).round().as_uvec2().max(UVec2::ONE)
}

/// Fills `ui` with the scene as the viewport last showed it, for a page whose edits change that.
pub fn preview(ui: &mut Ui, cx: &mut Cx) {
    let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let mut eye = framing::eye(cx.editor);
    let response = ui.allocate_rect(rect, Sense::drag());
    let mut mouse: PanZoom = ui.data(|data| data.get_temp(response.id)).unwrap_or_default();
    mouse.navigate(ui, &mut eye, &response, true);
    ui.data_mut(|data| data.insert_temp(response.id, mouse));
    if eye != framing::eye(cx.editor) {
        cx.edit(move |editor| framing::set_eye(editor, eye));
    }
    if let Some(world) = cx.editor.world().filter(|world| !world.scene().is_spatial()) {
        let frame = frame::editor_frame(world, Lens::new(ui, cx, rect).view, Default::default());
        ui.painter()
            .image(cx.pictures.draw(&frame), rect, WHOLE, theme::UNTINTED);
    }
}
