//! The shadow pass: draws the depths that the sun sees, into a map for each cascade.

use super::context::{PassContext, SCENE_GROUP};
use crate::gpu::helpers::DEPTH;
use crate::spatial::cascades::CASCADES;
use crate::spatial::draws::Draws;
use crate::spatial::plan::FIRST_CASCADE_VIEW;
use crate::spatial::targets::{attachment, cleared_depth};
use crate::stats::Stats;
use glam::UVec2;

pub(in crate::spatial) struct ShadowMaps {
    pub side: u32,
    /// As the layers of one array, for the shaders to read.
    pub all: wgpu::TextureView,
    each: [wgpu::TextureView; CASCADES],
}

impl ShadowMaps {
    pub(in crate::spatial) fn new(device: &wgpu::Device, side: u32) -> Self {
        let texture = attachment(device, UVec2::splat(side), DEPTH, 1, CASCADES as u32);
        let layer = |layer: usize| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        Self {
            side,
            all: texture.create_view(&Default::default()),
            each: std::array::from_fn(layer),
        }
    }

    /// Suits the maps to a picture's size. Those of up to twice the side are kept, since the editor's views take turns.
    pub(in crate::spatial) fn fit(&mut self, device: &wgpu::Device, picture: UVec2, largest_side: u32) {
        let side = picture.max_element().next_power_of_two().max(512).min(largest_side);
        if self.side < side || self.side > (2 * side).min(largest_side) {
            *self = Self::new(device, side);
        }
    }
}

/// The context's scene must not bind `maps`, which cannot be read while they are drawn.
pub(in crate::spatial) fn draw(
    context: &mut PassContext,
    cascades: &[Draws],
    maps: &ShadowMaps,
    encoder: &mut wgpu::CommandEncoder,
) -> Stats {
    let mut stats = Stats::default();
    for (index, (draws, map)) in cascades.iter().zip(&maps.each).enumerate() {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared_depth(map, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        pass.set_bind_group(SCENE_GROUP, context.scene, &[]);
        context.look_through(&mut pass, FIRST_CASCADE_VIEW + index);
        let drawn = context.draw_objects(&mut pass, draws.solid());
        stats.shadow_triangles += drawn.triangles;
        stats.draw_calls += drawn.draw_calls;
    }
    stats
}
