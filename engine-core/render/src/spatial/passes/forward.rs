//! The forward pass: all that the camera sees, lit and multisampled.

use super::context::{PassContext, SCENE_GROUP};
use super::{grid, sky};
use crate::spatial::draws::Draws;
use crate::spatial::plan::CAMERA_VIEW;
use crate::stats::Stats;
use backlot_world::Spatial;

pub(in crate::spatial) fn draw(
    context: &mut PassContext,
    scene: &Spatial,
    draws: &Draws,
    pass: &mut wgpu::RenderPass,
) -> Stats {
    pass.set_bind_group(SCENE_GROUP, context.scene, &[]);
    context.look_through(pass, CAMERA_VIEW);
    let mut stats = context.draw_objects(pass, draws.solid());
    sky::draw(context, scene, pass);
    grid::draw(context, scene, pass);
    context.look_through(pass, CAMERA_VIEW);
    stats += context.draw_objects(pass, draws.blended());
    stats
}
