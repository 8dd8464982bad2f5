//! Sends batches of quads to the GPU, and draws them.

use super::batch::{Batch, Primitive, Quad, RunKey, StyleId, Vertex, to_clip};
use super::pipeline::{GRID_VERTICES, Recipe, Stage, pipeline_of};
use super::textures::Textures;
use crate::gpu::buffers::{GrowingBuffer, Uniforms};
use crate::shaders::{FLAT, PREFIX, Parameters, Shader, ShaderCache};
use crate::stats::Stats;
use backlot_document::components::BlendMode;
use backlot_world::View;
use glam::Affine2;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// Keeps each instance buffer well inside the smallest size limit that a device may have.
const QUADS_PER_BUFFER: usize = 1 << 20;

/// A batch, with the buffers that it is sent in.
#[derive(Default)]
pub(crate) struct Layer {
    pub batch: Batch,
    buffers: Vec<GrowingBuffer>,
    vertices: Option<GrowingBuffer>,
    /// Where those of its batch begin among the drawer's.
    first_placement: usize,
}

impl Layer {
    fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        for (index, quads) in self.batch.quads.chunks(QUADS_PER_BUFFER).enumerate() {
            if index == self.buffers.len() {
                self.buffers
                    .push(GrowingBuffer::new(device, wgpu::BufferUsages::VERTEX, 1 << 12));
            }
            self.buffers[index].write(device, queue, bytemuck::cast_slice(quads));
        }
        if !self.batch.vertices.is_empty() {
            self.vertices
                .get_or_insert_with(|| GrowingBuffer::new(device, wgpu::BufferUsages::VERTEX, 1 << 12))
                .write(device, queue, bytemuck::cast_slice(&self.batch.vertices));
        }
    }
}

/// How quads are drawn, besides their shader.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Finish {
    pub blend: BlendMode,
    /// The lights of a 2D scene leave it as it is.
    pub unlit: bool,
    /// Its texels are blended even among pixel art.
    pub smooth: bool,
}

/// What of a layer is drawn in its own colours. The rest is black.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    All,
    Lit,
    Unlit,
}

struct Style {
    /// A designer's, which is given the parameters.
    shader: Option<Arc<Shader>>,
    parameters: Parameters,
    finish: Finish,
}

impl Style {
    fn shader_key(&self) -> Option<u64> {
        self.shader.as_ref().map(|shader| shader.source.key())
    }
}

/// What `quad.wgsl` is given for each call.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Placement {
    /// Takes the quads to clip space. Its last two numbers are padding.
    matrix: [f32; 8],
    /// The scale and the shift back to the scene: from the picture's pixels, and from clip space.
    to_scene: [[f32; 4]; 2],
    parameters: Parameters,
}

impl Placement {
    fn new(matrix: &Affine2, to_scene: [[f32; 4]; 2], parameters: Parameters) -> Self {
        let [a, b, c, d, x, y] = matrix.to_cols_array();
        Self {
            matrix: [a, b, c, d, x, y, 0.0, 0.0],
            to_scene,
            parameters,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PipelineKey {
    recipe: Recipe,
    is_tinted: bool,
    /// The key of a designer's shader's text.
    shader: Option<u64>,
}

/// Some quads or vertices of one buffer.
struct Call<'a> {
    key: RunKey,
    primitive: Primitive,
    is_tinted: bool,
    buffer: &'a wgpu::Buffer,
    range: Range<usize>,
    placement: usize,
}

pub(crate) struct QuadDrawer {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    textures: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    /// Each is made when it first draws.
    pipelines: Mutex<HashMap<PipelineKey, wgpu::RenderPipeline>>,
    /// Those of the frame's styles, from style 1 on.
    styles: Vec<Style>,
    /// The ones of those that have no shader.
    unshaded: Vec<(Finish, StyleId)>,
    /// One that changes nothing, then the same for each style, then those of each batch.
    placements: Uniforms,
}

impl QuadDrawer {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat, textures: &Textures) -> Self {
        Self {
            device: device.clone(),
            format,
            textures: textures.layout.clone(),
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("quads"),
                source: wgpu::ShaderSource::Wgsl(FLAT.sources.concat().into()),
            }),
            pipelines: Mutex::default(),
            styles: Vec::new(),
            unshaded: Vec::new(),
            placements: Uniforms::new(device),
        }
    }

    pub(crate) fn clear_styles(&mut self) {
        self.styles.clear();
        self.unshaded.clear();
    }

    /// Sprites that follow each other with the same style share it, and so can share a call.
    pub(crate) fn style(&mut self, shader: Option<(Arc<Shader>, Parameters)>, finish: Finish) -> StyleId {
        let (shader, parameters) = shader.unzip();
        let style = Style {
            shader,
            parameters: parameters.unwrap_or_default(),
            finish,
        };
        if style.shader.is_none() {
            if finish == Finish::default() {
                return StyleId::PLAIN;
            }
            if let Some((_, known)) = self.unshaded.iter().find(|(known, _)| *known == finish) {
                return *known;
            }
            self.unshaded.push((finish, StyleId(self.styles.len() as u32 + 1)));
        }
        let is_same = |last: &Style| {
            last.shader_key() == style.shader_key() && last.parameters == style.parameters && last.finish == finish
        };
        if !self.styles.last().is_some_and(is_same) {
            self.styles.push(style);
        }
        StyleId(self.styles.len() as u32)
    }

    /// `None` for the plain one.
    fn style_of(&self, id: StyleId) -> Option<&Style> {
        self.styles.get((id.0 as usize).checked_sub(1)?)
    }

    pub(crate) fn upload<'a>(
        &mut self,
        queue: &wgpu::Queue,
        layers: impl Iterator<Item = &'a mut Layer>,
        view: &View,
        shaders: &ShaderCache,
    ) {
        let pipelines = self.pipelines.get_mut().unwrap_or_else(PoisonError::into_inner);
        pipelines.retain(|key, _| key.shader.is_none_or(|shader| shaders.holds(shader)));
        let to_scene = [view.matrix(), to_clip(view.size) * view.matrix()].map(|matrix| {
            let back = matrix.inverse();
            [back.x_axis.x, back.y_axis.y, back.translation.x, back.translation.y]
        });
        let mut placements = vec![Placement::new(&Affine2::IDENTITY, to_scene, Parameters::default())];
        for Style { parameters, .. } in &self.styles {
            placements.push(Placement::new(&Affine2::IDENTITY, to_scene, *parameters));
        }
        for layer in layers {
            layer.upload(&self.device, queue);
            layer.first_placement = placements.len();
            for (matrix, style) in &layer.batch.placements {
                let parameters = self.style_of(*style).map(|style| style.parameters);
                placements.push(Placement::new(matrix, to_scene, parameters.unwrap_or_default()));
            }
        }
        self.placements.write(&self.device, queue, placements);
    }

    fn make(&self, key: PipelineKey, shader: Option<&Shader>) -> wgpu::RenderPipeline {
        let groups = [&self.textures, &self.placements.layout];
        let make = |module: &wgpu::ShaderModule, entry_points: [&str; 2]| {
            pipeline_of(&self.device, groups, module, entry_points, self.format, key.recipe)
        };
        if let Some(shader) = shader {
            let [vertex, fragment] = match key.recipe.primitive {
                Primitive::Quads if shader.moves => ["grid", "shaded"],
                Primitive::Quads => ["vertex", "shaded"],
                Primitive::Triangles if shader.moves => ["moved_corner", "shaded_face"],
                Primitive::Triangles => ["corner", "shaded_face"],
            }
            .map(|name| format!("{PREFIX}{name}"));
            return make(&shader.module(&self.device, FLAT), [&vertex, &fragment]);
        }
        let entry_points = match (key.recipe.primitive, key.recipe.stage) {
            (Primitive::Triangles, Stage::Flat) => ["corner", "face"],
            (Primitive::Triangles, _) => ["corner", "blended_face"],
            (Primitive::Quads, Stage::Deep) => ["deep", "fragment"],
            (Primitive::Quads, Stage::Smooth) => ["vertex", "blended"],
            (Primitive::Quads, _) if key.is_tinted => ["vertex", "fragment"],
            (Primitive::Quads, _) => ["vertex", "untinted"],
        };
        make(&self.module, entry_points)
    }

    fn shader_of(&self, id: StyleId) -> Option<&Shader> {
        self.style_of(id)?.shader.as_deref()
    }

    fn is_unlit(&self, id: StyleId) -> bool {
        self.style_of(id).is_some_and(|style| style.finish.unlit)
    }

    pub(crate) fn has_unlit(&self) -> bool {
        self.styles.iter().any(|style| style.finish.unlit)
    }

    fn pipeline_for(&self, call: &Call, mut stage: Stage, share: Share) -> wgpu::RenderPipeline {
        let shader = self.shader_of(call.key.style);
        let finish = self
            .style_of(call.key.style)
            .map(|style| style.finish)
            .unwrap_or_default();
        if finish.smooth && stage == Stage::Flat {
            stage = Stage::Smooth;
        }
        let key = PipelineKey {
            recipe: Recipe {
                stage,
                primitive: call.primitive,
                blend: finish.blend,
                is_black: share == if finish.unlit { Share::Lit } else { Share::Unlit },
                bends: shader.is_some_and(|shader| shader.moves),
            },
            // Only plain quads have a quicker way without a tint.
            is_tinted: call.is_tinted || stage != Stage::Flat || shader.is_some(),
            shader: shader.map(|shader| shader.source.key()),
        };
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        pipelines.entry(key).or_insert_with(|| self.make(key, shader)).clone()
    }

    /// A layer's own runs, with the cached quads that lie between them.
    fn calls(layer: &Layer) -> Vec<Call<'_>> {
        let batch = &layer.batch;
        let mut calls = Vec::with_capacity(batch.runs.len() + batch.cached.len());
        let mut cached = batch.cached.iter().peekable();
        for index in 0..=batch.runs.len() {
            while let Some(placed) = cached.next_if(|placed| placed.runs_before <= index) {
                calls.extend(placed.quads.runs.iter().map(|run| Call {
                    key: RunKey {
                        style: batch.placements[placed.placement].1,
                        ..run.key
                    },
                    primitive: Primitive::Quads,
                    is_tinted: placed.quads.is_tinted,
                    buffer: &placed.quads.buffer,
                    range: run.range.start as usize..run.range.end as usize,
                    placement: layer.first_placement + placed.placement,
                }));
            }
            let Some(run) = batch.runs.get(index) else { break };
            let mut next = run.range.start as usize;
            let end = run.range.end as usize;
            if run.primitive == Primitive::Triangles {
                calls.extend(layer.vertices.iter().map(|vertices| Call {
                    key: run.key,
                    primitive: Primitive::Triangles,
                    is_tinted: true,
                    buffer: &vertices.buffer,
                    range: next..end,
                    placement: run.key.style.0 as usize,
                }));
                continue;
            }
            let is_tinted = batch.quads[next..end].iter().any(Quad::is_tinted);
            while next < end {
                let first = next % QUADS_PER_BUFFER;
                let count = (end - next).min(QUADS_PER_BUFFER - first);
                calls.push(Call {
                    key: run.key,
                    primitive: Primitive::Quads,
                    is_tinted,
                    buffer: &layer.buffers[next / QUADS_PER_BUFFER].buffer,
                    range: first..first + count,
                    placement: run.key.style.0 as usize,
                });
                next += count;
            }
        }
        calls
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, layer: &Layer, textures: &Textures, stage: Stage) -> Stats {
        self.draw_share(pass, layer, textures, stage, Share::All)
    }

    pub(crate) fn draw_share(
        &self,
        pass: &mut wgpu::RenderPass,
        layer: &Layer,
        textures: &Textures,
        stage: Stage,
        share: Share,
    ) -> Stats {
        let mut stats = Stats::default();
        let mut bound = None;
        let covers_nothing = |call: &Call| share == Share::Unlit && !self.is_unlit(call.key.style);
        for call in Self::calls(layer).into_iter().skip_while(covers_nothing) {
            let Some(texture) = textures.get(call.key.texture) else {
                continue;
            };
            let wanted = Some((call.key.style, call.primitive, call.is_tinted));
            if bound != wanted {
                bound = wanted;
                pass.set_pipeline(&self.pipeline_for(&call, stage, share));
            }
            pass.set_bind_group(0, &texture.binding, &[]);
            self.placements.choose(pass, 1, call.placement);
            let count = call.range.len() as u32;
            // WebGL2 cannot start a draw at a later instance, so the buffer is bound from there instead.
            let from = |stride: usize| call.buffer.slice((call.range.start * stride) as u64..);
            match call.primitive {
                Primitive::Quads => {
                    pass.set_vertex_buffer(0, from(size_of::<Quad>()));
                    let bends = self.shader_of(call.key.style).is_some_and(|shader| shader.moves);
                    let (vertices, triangles) = if bends {
                        (GRID_VERTICES, GRID_VERTICES / 3)
                    } else {
                        (4, 2)
                    };
                    pass.draw(0..vertices, 0..count);
                    stats.triangles += u64::from(triangles) * u64::from(count);
                }
                Primitive::Triangles => {
                    pass.set_vertex_buffer(0, from(size_of::<Vertex>()));
                    pass.draw(0..count, 0..1);
                    stats.triangles += u64::from(count / 3);
                }
            }
            stats.draw_calls += 1;
        }
        stats
    }
}
