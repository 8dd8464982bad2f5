//! The grid pass: the editor's ground lines, which solid things hide.

use super::context::PassContext;
use crate::spatial::pipelines::Key;
use backlot_world::Spatial;

pub(super) fn draw(context: &mut PassContext, scene: &Spatial, pass: &mut wgpu::RenderPass) {
    if scene.grid.is_some() {
        context.draw_full_screen(pass, Key::Grid);
    }
}
