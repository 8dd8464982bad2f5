//! Sends batches of quads to the GPU, and draws them.

use crate::Stats;
use crate::batch::{Batch, Ink, Quad};
use crate::buffers::{Growing, Uniforms};
use crate::shaders::{FLAT, PREFIX, Parameters, Shader, Shaders};
use crate::spatial::{DEPTH, SAMPLES};
use crate::textures::Textures;
use backlot_sim::View;
use glam::Affine2;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// Keeps each instance buffer well inside the smallest size limit that a device may have.
const QUADS_PER_BUFFER: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Flat,
    /// The same, with texels blended.
    Smooth,
    /// Within the pass of a 3D scene.
    Deep,
    /// One triangle over all of the target.
    Whole,
}

pub(crate) fn pipeline(
    device: &wgpu::Device,
    groups: [&wgpu::BindGroupLayout; 2],
    (module, [vertex, fragment]): (&wgpu::ShaderModule, [&str; 2]),
    format: wgpu::TextureFormat,
    stage: Stage,
) -> wgpu::RenderPipeline {
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups.map(Some),
        ..Default::default()
    });
    let blend = (stage != Stage::Whole).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: if stage == Stage::Whole {
                &[]
            } else {
                &[Some(Quad::LAYOUT)]
            },
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: (stage == Stage::Deep).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState {
            count: if stage == Stage::Deep { SAMPLES } else { 1 },
            ..Default::default()
        },
        multiview_mask: None,
        cache: None,
    })
}

/// A batch, with the buffers that it is sent in.
#[derive(Default)]
pub(crate) struct Layer {
    pub batch: Batch,
    buffers: Vec<Growing>,
}

impl Layer {
    pub(crate) fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        for (index, quads) in self.batch.quads.chunks(QUADS_PER_BUFFER).enumerate() {
            if index == self.buffers.len() {
                self.buffers
                    .push(Growing::new(device, wgpu::BufferUsages::VERTEX, 1 << 12));
            }
            self.buffers[index].write(device, queue, bytemuck::cast_slice(quads));
        }
    }
}

pub(crate) struct Quads {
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
    pub styles: Vec<(Arc<Shader>, Parameters)>,
    /// One that changes nothing, then the same for each style, then those of the scene's batch.
    placements: Uniforms,
}

impl Quads {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat, textures: &Textures) -> Self {
        let (placements, module) = (
            Uniforms::new(device),
            device.create_shader_module(wgpu::include_wgsl!("quad.wgsl")),
        );
        let (tinted, untinted, deep, smooth, shaded, styles) = Default::default();
        Self {
            device: device.clone(),
            format,
            textures: textures.layout.clone(),
            module,
            tinted,
            untinted,
            deep,
            smooth,
            shaded,
            styles,
            placements,
        }
    }

    pub(crate) fn upload(&mut self, queue: &wgpu::Queue, scene: &Batch, view: &View, shaders: &Shaders) {
        self.shaded.retain(|key, _| shaders.holds(*key));
        for (shader, _) in &self.styles {
            self.shaded.entry(shader.source.key()).or_insert_with(|| {
                let (module, entries) = (
                    shader.module(&self.device, FLAT),
                    ["vertex", "shaded"].map(|name| format!("{PREFIX}{name}")),
                );
                pipeline(
                    &self.device,
                    [&self.textures, &self.placements.layout],
                    (&module, [&entries[0], &entries[1]]),
                    self.format,
                    Stage::Flat,
                )
            });
        }
        let back = view.matrix().inverse();
        let placed = |matrix: &Affine2, parameters: &Parameters| {
            let ([a, b, c, d, x, y], mut all) = (matrix.to_cols_array(), [[0.0; 4]; 12]);
            all[..3].copy_from_slice(&[
                [a, b, c, d],
                [x, y, 0.0, 0.0],
                [back.x_axis.x, back.y_axis.y, back.translation.x, back.translation.y],
            ]);
            all[3..].copy_from_slice(parameters);
            all
        };
        let styles = [&Parameters::default()]
            .map(|parameters| placed(&Affine2::IDENTITY, parameters))
            .into_iter()
            .chain(
                self.styles
                    .iter()
                    .map(|(_, parameters)| placed(&Affine2::IDENTITY, parameters)),
            );
        self.placements.write(
            &self.device,
            queue,
            styles.chain(
                scene
                    .placements
                    .iter()
                    .map(|matrix| placed(matrix, &Parameters::default())),
            ),
        );
    }

    pub(crate) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        Layer { batch, buffers }: &Layer,
        textures: &Textures,
        stage: Stage,
    ) -> Stats {
        let groups = [&self.textures, &self.placements.layout];
        let made = |entries| pipeline(&self.device, groups, (&self.module, entries), self.format, stage);
        let (mut stats, mut kept, mut bound) = (Stats::default(), batch.kept.iter().peekable(), None);
        let mut draw =
            |((key, style), is_tinted): (Ink, bool), buffer: &wgpu::Buffer, first: usize, count: usize, placement| {
                let Some(texture) = textures.get(key) else { return };
                if bound.replace((style, is_tinted)) != Some((style, is_tinted)) {
                    let shaded = style
                        .checked_sub(1)
                        .and_then(|at| self.shaded.get(&self.styles.get(at as usize)?.0.source.key()));
                    pass.set_pipeline(match (stage, shaded) {
                        (Stage::Deep, _) => self.deep.get_or_init(|| made(["deep", "fragment"])),
                        (_, Some(shaded)) => shaded,
                        (Stage::Smooth, _) => self.smooth.get_or_init(|| made(["vertex", "blended"])),
                        _ if is_tinted => self.tinted.get_or_init(|| made(["vertex", "fragment"])),
                        _ => self.untinted.get_or_init(|| made(["vertex", "untinted"])),
                    });
                }
                pass.set_bind_group(0, &texture.binding, &[]);
                self.placements.choose(pass, 1, placement);
                // WebGL2 cannot start a draw at a later instance, so the buffer is bound from there instead.
                pass.set_vertex_buffer(0, buffer.slice((first * size_of::<Quad>()) as u64..));
                pass.draw(0..4, 0..count as u32);
                stats.triangles += 2 * count as u64;
                stats.draw_calls += 1;
            };
        for index in 0..=batch.runs.len() {
            while let Some((_, quads, placement)) = kept.next_if(|(runs, ..)| *runs <= index) {
                for (key, run) in &quads.runs {
                    draw(
                        (*key, quads.is_tinted),
                        &quads.buffer,
                        run.start as usize,
                        run.len(),
                        1 + self.styles.len() + placement,
                    );
                }
            }
            let Some((key, run)) = batch.runs.get(index) else { break };
            let (mut next, end) = (run.start as usize, run.end as usize);
            let is_tinted = batch.quads[next..end].iter().any(Quad::is_tinted);
            while next < end {
                let first = next % QUADS_PER_BUFFER;
                let count = (end - next).min(QUADS_PER_BUFFER - first);
                draw(
                    (*key, is_tinted),
                    &buffers[next / QUADS_PER_BUFFER].buffer,
                    first,
                    count,
                    key.1 as usize,
                );
                next += count;
            }
        }
        stats
    }
}
