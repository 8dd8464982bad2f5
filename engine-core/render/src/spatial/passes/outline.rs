//! The outline pass: draws the selected objects into a mask, and then the mask's edge over the picture.

use super::context::{MATERIAL_GROUP, PassContext, SCENE_GROUP};
use crate::gpu::helpers::{begin_pass, bind_group};
use crate::spatial::pipelines::Key;
use crate::spatial::plan::{CAMERA_VIEW, Outlined};
use crate::spatial::targets::Targets;

pub(in crate::spatial) fn draw(
    context: &mut PassContext,
    outlined: &Outlined,
    targets: &Targets,
    target: &wgpu::TextureView,
    encoder: &mut wgpu::CommandEncoder,
) {
    let mut pass = begin_pass(encoder, &targets.mask, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
    pass.set_bind_group(SCENE_GROUP, context.scene, &[]);
    context.look_through(&mut pass, CAMERA_VIEW);
    context.draw_objects(&mut pass, outlined.draws.solid());
    drop(pass);

    let mask = bind_group(
        context.device,
        &context.pipelines.mask,
        vec![wgpu::BindingResource::TextureView(&targets.mask)],
    );
    let min = outlined.area.min.as_uvec2().min(targets.size);
    let max = outlined.area.max.as_uvec2().min(targets.size);
    let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Load);
    pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
    pass.set_bind_group(SCENE_GROUP, context.scene, &[]);
    pass.set_bind_group(MATERIAL_GROUP, &mask, &[]);
    context.draw_full_screen(&mut pass, Key::Outline);
}
