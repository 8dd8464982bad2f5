//! The sky pass: a gradient or a panorama, wherever nothing solid is.

use super::context::PassContext;
use crate::spatial::lighting::has_panorama;
use crate::spatial::pipelines::Key;
use backlot_world::Spatial;

pub(super) fn draw(context: &mut PassContext, scene: &Spatial, pass: &mut wgpu::RenderPass) {
    context.draw_full_screen(
        pass,
        Key::Sky {
            is_panorama: has_panorama(scene),
        },
    );
}
