//! Sends batches of quads to the GPU, and draws them.

use super::batch::{Batch, Quad, RunKey, StyleId};
use super::pipeline::{Stage, pipeline};
use super::textures::Textures;
use crate::gpu::buffers::{GrowingBuffer, Uniforms};
use crate::shaders::{FLAT, PREFIX, Parameters, Shader, ShaderCache};
use crate::stats::Stats;
use backlot_world::View;
use glam::Affine2;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Keeps each instance buffer well inside the smallest size limit that a device may have.
const QUADS_PER_BUFFER: usize = 1 << 20;

/// A batch, with the buffers that it is sent in.
#[derive(Default)]
pub(crate) struct Layer {
    pub batch: Batch,
    buffers: Vec<GrowingBuffer>,
}

impl Layer {
    pub(crate) fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        for (index, quads) in self.batch.quads.chunks(QUADS_PER_BUFFER).enumerate() {
            if index == self.buffers.len() {
                self.buffers
                    .push(GrowingBuffer::new(device, wgpu::BufferUsages::VERTEX, 1 << 12));
            }
            self.buffers[index].write(device, queue, bytemuck::cast_slice(quads));
        }
    }
}

/// A designer's shader, with the values that it is given.
struct Style {
    shader: Arc<Shader>,
    parameters: Parameters,
}

/// What `quad.wgsl` is given for each call.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Placement {
    /// Takes the quads to clip space. Its last two numbers are padding.
    matrix: [f32; 8],
    /// The scale and the shift from the picture's pixels back to the scene.
    to_scene: [f32; 4],
    parameters: Parameters,
}

impl Placement {
    fn new(matrix: &Affine2, to_scene: &Affine2, parameters: Parameters) -> Self {
        let [a, b, c, d, x, y] = matrix.to_cols_array();
        Self {
            matrix: [a, b, c, d, x, y, 0.0, 0.0],
            to_scene: [
                to_scene.x_axis.x,
                to_scene.y_axis.y,
                to_scene.translation.x,
                to_scene.translation.y,
            ],
            parameters,
        }
    }
}

/// Some quads of one buffer.
struct Call<'a> {
    key: RunKey,
    is_tinted: bool,
    buffer: &'a wgpu::Buffer,
    quads: Range<usize>,
    placement: usize,
}

pub(crate) struct QuadDrawer {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    textures: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    tinted: OnceLock<wgpu::RenderPipeline>,
    untinted: OnceLock<wgpu::RenderPipeline>,
    deep: OnceLock<wgpu::RenderPipeline>,
    smooth: OnceLock<wgpu::RenderPipeline>,
    /// By the key of a shader's text.
    shaded: HashMap<u64, wgpu::RenderPipeline>,
    /// Those of the frame's styles, from style 1 on.
    styles: Vec<Style>,
    /// One that changes nothing, then the same for each style, then those of the scene's batch.
    placements: Uniforms,
}

impl QuadDrawer {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat, textures: &Textures) -> Self {
        Self {
            device: device.clone(),
            format,
            textures: textures.layout.clone(),
            module: device.create_shader_module(wgpu::include_wgsl!("quad.wgsl")),
            tinted: OnceLock::new(),
            untinted: OnceLock::new(),
            deep: OnceLock::new(),
            smooth: OnceLock::new(),
            shaded: HashMap::new(),
            styles: Vec::new(),
            placements: Uniforms::new(device),
        }
    }

    pub(crate) fn clear_styles(&mut self) {
        self.styles.clear();
    }

    /// Sprites that follow each other with the same style share it, and so can share a call.
    pub(crate) fn add_style(&mut self, shader: Arc<Shader>, parameters: Parameters) -> StyleId {
        let is_last = |last: &Style| last.shader.source == shader.source && last.parameters == parameters;
        if !self.styles.last().is_some_and(is_last) {
            self.styles.push(Style { shader, parameters });
        }
        StyleId(self.styles.len() as u32)
    }

    pub(crate) fn upload(&mut self, queue: &wgpu::Queue, scene: &Batch, view: &View, shaders: &ShaderCache) {
        self.shaded.retain(|key, _| shaders.holds(*key));
        let to_scene = view.matrix().inverse();
        let mut placements = vec![Placement::new(&Affine2::IDENTITY, &to_scene, Parameters::default())];
        for Style { shader, parameters } in &self.styles {
            placements.push(Placement::new(&Affine2::IDENTITY, &to_scene, *parameters));
            if !self.shaded.contains_key(&shader.source.key()) {
                let module = shader.module(&self.device, FLAT);
                let made = self.make(
                    &module,
                    [&format!("{PREFIX}vertex"), &format!("{PREFIX}shaded")],
                    Stage::Flat,
                );
                self.shaded.insert(shader.source.key(), made);
            }
        }
        for matrix in &scene.placements {
            placements.push(Placement::new(matrix, &to_scene, Parameters::default()));
        }
        self.placements.write(&self.device, queue, placements);
    }

    fn make(&self, module: &wgpu::ShaderModule, entry_points: [&str; 2], stage: Stage) -> wgpu::RenderPipeline {
        let groups = [&self.textures, &self.placements.layout];
        pipeline(&self.device, groups, module, entry_points, self.format, stage)
    }

    fn shaded_pipeline(&self, style: StyleId) -> Option<&wgpu::RenderPipeline> {
        let style = self.styles.get(style.0.checked_sub(1)? as usize)?;
        self.shaded.get(&style.shader.source.key())
    }

    fn pipeline_for(&self, call: &Call, stage: Stage) -> &wgpu::RenderPipeline {
        let make = |entry_points| self.make(&self.module, entry_points, stage);
        match (stage, self.shaded_pipeline(call.key.style)) {
            (Stage::Deep, _) => self.deep.get_or_init(|| make(["deep", "fragment"])),
            (_, Some(shaded)) => shaded,
            (Stage::Smooth, _) => self.smooth.get_or_init(|| make(["vertex", "blended"])),
            _ if call.is_tinted => self.tinted.get_or_init(|| make(["vertex", "fragment"])),
            _ => self.untinted.get_or_init(|| make(["vertex", "untinted"])),
        }
    }

    /// A layer's own runs, with the cached quads that lie between them.
    fn calls<'a>(&self, layer: &'a Layer) -> Vec<Call<'a>> {
        let batch = &layer.batch;
        let mut calls = Vec::with_capacity(batch.runs.len() + batch.cached.len());
        let mut cached = batch.cached.iter().peekable();
        for index in 0..=batch.runs.len() {
            while let Some(placed) = cached.next_if(|placed| placed.runs_before <= index) {
                calls.extend(placed.quads.runs.iter().map(|run| Call {
                    key: run.key,
                    is_tinted: placed.quads.is_tinted,
                    buffer: &placed.quads.buffer,
                    quads: run.quads.start as usize..run.quads.end as usize,
                    placement: 1 + self.styles.len() + placed.placement,
                }));
            }
            let Some(run) = batch.runs.get(index) else { break };
            let mut next = run.quads.start as usize;
            let end = run.quads.end as usize;
            let is_tinted = batch.quads[next..end].iter().any(Quad::is_tinted);
            while next < end {
                let first = next % QUADS_PER_BUFFER;
                let count = (end - next).min(QUADS_PER_BUFFER - first);
                calls.push(Call {
                    key: run.key,
                    is_tinted,
                    buffer: &layer.buffers[next / QUADS_PER_BUFFER].buffer,
                    quads: first..first + count,
                    placement: run.key.style.0 as usize,
                });
                next += count;
            }
        }
        calls
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, layer: &Layer, textures: &Textures, stage: Stage) -> Stats {
        let mut stats = Stats::default();
        let mut bound = None;
        for call in self.calls(layer) {
            let Some(texture) = textures.get(call.key.texture) else {
                continue;
            };
            let wanted = Some((call.key.style, call.is_tinted));
            if bound != wanted {
                bound = wanted;
                pass.set_pipeline(self.pipeline_for(&call, stage));
            }
            pass.set_bind_group(0, &texture.binding, &[]);
            self.placements.choose(pass, 1, call.placement);
            // WebGL2 cannot start a draw at a later instance, so the buffer is bound from there instead.
            pass.set_vertex_buffer(0, call.buffer.slice((call.quads.start * size_of::<Quad>()) as u64..));
            pass.draw(0..4, 0..call.quads.len() as u32);
            stats.triangles += 2 * call.quads.len() as u64;
            stats.draw_calls += 1;
        }
        stats
    }
}
