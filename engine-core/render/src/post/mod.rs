//! The post-processing pass: blur, grey and the enlarging of a draft, and what a device's screen makes of a picture.

use crate::gpu::buffers::Uniforms;
use crate::gpu::helpers::{
    begin_pass, bind_group, bind_group_layout, create_texture, size_of_texture, texture_binding,
};
use crate::quads::pipeline::{Stage, pipeline};
use backlot_document::{ColorDepth, Quality};
use backlot_world::Frame;
use glam::UVec2;
use wgpu::{BindingResource, CommandEncoder, TextureUsages, TextureView};

/// What one run of `effects.wgsl` does, laid out as its uniform is.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Effects {
    /// Across and down.
    blur: [f32; 2],
    grey: f32,
    /// The source's pixels for each of the target's, along either side.
    detail: f32,
    /// The pixels that are cut off each edge.
    cut: [f32; 2],
    /// These two are 0 or 1.
    reduces_colors: f32,
    dithers: f32,
}

impl Effects {
    const NONE: Self = Self {
        blur: [0.0; 2],
        grey: 0.0,
        detail: 1.0,
        cut: [0.0; 2],
        reduces_colors: 0.0,
        dithers: 0.0,
    };
}

struct Sheets {
    /// What the picture is drawn into.
    source: TextureView,
    /// What that is blurred across into.
    scratch: TextureView,
}

pub(crate) struct PostProcessor {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    effects: Uniforms,
    sheets: Option<Sheets>,
}

impl PostProcessor {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let image = texture_binding(wgpu::TextureSampleType::Float { filterable: true });
        let layout = bind_group_layout(
            device,
            &[image, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)],
        );
        let effects = Uniforms::new(device);
        let module = device.create_shader_module(wgpu::include_wgsl!("effects.wgsl"));
        let pipeline = pipeline(
            device,
            [&layout, &effects.layout],
            &module,
            ["vertex", "fragment"],
            format,
            Stage::Whole,
        );
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            layout,
            pipeline,
            sampler,
            effects,
            sheets: None,
        }
    }

    /// What to draw the picture into, in place of the target.
    pub(crate) fn source(&mut self, size: UVec2) -> TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let sheet = || create_texture(&self.device, size, self.format, usage).create_view(&Default::default());
        self.sheets
            .take_if(|sheets| size_of_texture(sheets.source.texture()) != size);
        let sheets = self.sheets.get_or_insert_with(|| Sheets {
            source: sheet(),
            scratch: sheet(),
        });
        sheets.source.clone()
    }

    /// Takes the source to the target, blurred and grey. It has `detail` pixels for each of the target's, along either side.
    pub(crate) fn apply_effects(
        &mut self,
        frame: &Frame,
        detail: f32,
        target: &TextureView,
        encoder: &mut CommandEncoder,
    ) {
        let last = Effects {
            blur: [0.0, frame.blur],
            grey: frame.grey,
            detail,
            ..Effects::NONE
        };
        if frame.blur <= 0.0 {
            return self.run(&[last], target, encoder);
        }
        let across = frame.blur * frame.view.size.y as f32 / frame.view.size.x as f32;
        let first = Effects {
            blur: [across, 0.0],
            ..Effects::NONE
        };
        self.run(&[first, last], target, encoder);
    }

    /// Takes the part of the source that a device's screen shows to the target, in the colours that it has.
    pub(crate) fn apply_display(
        &mut self,
        cut: UVec2,
        quality: &Quality,
        target: &TextureView,
        encoder: &mut CommandEncoder,
    ) {
        let effects = Effects {
            cut: cut.as_vec2().into(),
            reduces_colors: (quality.color_depth == ColorDepth::Reduced).into(),
            dithers: quality.dithers.into(),
            ..Effects::NONE
        };
        self.run(&[effects], target, encoder);
    }

    /// Takes one step, or two.
    fn run(&mut self, steps: &[Effects], target: &TextureView, encoder: &mut CommandEncoder) {
        let Some(sheets) = &self.sheets else { return };
        self.effects.write(&self.device, &self.queue, steps.iter().copied());
        let mut from = &sheets.source;
        for index in 0..steps.len() {
            let to = if index + 1 == steps.len() {
                target
            } else {
                &sheets.scratch
            };
            let resources = vec![
                BindingResource::TextureView(from),
                BindingResource::Sampler(&self.sampler),
            ];
            let source = bind_group(&self.device, &self.layout, resources);
            let mut pass = begin_pass(encoder, to, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &source, &[]);
            self.effects.choose(&mut pass, 1, index);
            pass.draw(0..3, 0..1);
            from = to;
        }
    }
}
