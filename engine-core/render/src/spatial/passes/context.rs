//! What the passes share, and the two kinds of call that they make.

use crate::spatial::draws::Draw;
use crate::spatial::pipelines::{Key, Pipelines, Purpose};
use crate::spatial::plan::FrameBuffers;
use crate::stats::Stats;

/// The bind groups, as the shaders number them.
pub(super) const SCENE_GROUP: u32 = 0;
pub(super) const MATERIAL_GROUP: u32 = 1;
const VIEW_GROUP: u32 = 2;
const DEFORMATION_GROUP: u32 = 3;

pub(in crate::spatial) struct PassContext<'a> {
    pub device: &'a wgpu::Device,
    pub pipelines: &'a mut Pipelines,
    pub buffers: &'a FrameBuffers,
    /// The scene's lights, objects, shadows and sky.
    pub scene: &'a wgpu::BindGroup,
}

impl PassContext<'_> {
    /// `view` is an index among [`FrameBuffers::views`].
    pub(super) fn look_through(&self, pass: &mut wgpu::RenderPass, view: usize) {
        self.buffers.views.choose(pass, VIEW_GROUP, view);
    }

    /// One triangle over all of the target.
    pub(super) fn draw_full_screen(&mut self, pass: &mut wgpu::RenderPass, key: Key) {
        pass.set_pipeline(self.pipelines.get(key));
        pass.draw(0..3, 0..1);
    }

    pub(super) fn draw_objects<'d>(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draws: impl IntoIterator<Item = &'d Draw>,
    ) -> Stats {
        let mut stats = Stats::default();
        let mut bound = None;
        for draw in draws {
            if let Some(view) = draw.shaded_view {
                self.look_through(pass, view);
            }
            if bound != Some(draw.key) {
                bound = Some(draw.key);
                pass.set_pipeline(self.pipelines.get(draw.key));
            }
            pass.set_bind_group(MATERIAL_GROUP, &draw.material.binding, &[]);
            if let Some(deformation) = &draw.deformation {
                pass.set_bind_group(DEFORMATION_GROUP, deformation, &[]);
            }
            let is_wire = matches!(
                draw.key,
                Key::Objects {
                    purpose: Purpose::Wire,
                    ..
                }
            );
            let indices = if draw.is_map {
                &self.buffers.map_indices.buffer
            } else if is_wire {
                draw.mesh.lines(self.device)
            } else {
                &draw.mesh.triangles
            };
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_vertex_buffer(0, draw.mesh.vertices.slice(..));
            // WebGL2 cannot start a draw at a later instance, so the buffer is bound from there instead.
            pass.set_vertex_buffer(1, self.buffers.rows.buffer.slice(u64::from(draw.instances.start) * 4..));
            let scale = if is_wire { 2 } else { 1 };
            pass.draw_indexed(
                draw.indices.start * scale..draw.indices.end * scale,
                0,
                0..draw.instances.len() as u32,
            );
            stats.triangles += (draw.indices.len() / 3 * draw.instances.len()) as u64;
            stats.draw_calls += 1;
        }
        stats
    }
}
