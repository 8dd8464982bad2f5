//! The effects on a whole picture: blur, grey and the enlarging of a draft, and what a device's screen makes of it.

use crate::buffers::Uniforms;
use crate::plumbing::{begin_over, bind_group, bind_group_layout, create_texture, texture_binding};
use crate::quads::{Stage, pipeline};
use backlot_document::{ColorDepth, Quality};
use backlot_sim::Frame;
use glam::UVec2;
use wgpu::{BindingResource, TextureUsages};

type Gpu<'a> = (&'a wgpu::Device, &'a wgpu::Queue);

pub(crate) struct Finisher {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    passes: Uniforms,
    /// What the scene is drawn into, and what that is blurred across into.
    sheets: Option<(UVec2, [wgpu::TextureView; 2])>,
}

impl Finisher {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let image = texture_binding(wgpu::TextureSampleType::Float { filterable: true });
        let layout = bind_group_layout(
            device,
            &[image, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)],
        );
        let (passes, module) = (
            Uniforms::new(device),
            device.create_shader_module(wgpu::include_wgsl!("finish.wgsl")),
        );
        let pipeline = pipeline(
            device,
            [&layout, &passes.layout],
            (&module, ["vertex", "fragment"]),
            format,
            Stage::Whole,
        );
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        Self {
            layout,
            pipeline,
            sampler,
            passes,
            sheets: None,
        }
    }

    /// What to draw the scene into in place of a target.
    pub(crate) fn stand_in(
        &mut self,
        device: &wgpu::Device,
        size: UVec2,
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureView {
        let sheet = |()| {
            create_texture(
                device,
                size,
                format,
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            )
            .create_view(&Default::default())
        };
        self.sheets.take_if(|(old, _)| *old != size);
        self.sheets.get_or_insert_with(|| (size, [(); 2].map(sheet))).1[0].clone()
    }

    /// Takes that to the target, blurred and grey. It has `detail` pixels for each of the target's, along either side.
    pub(crate) fn finish(
        &mut self,
        gpu: Gpu,
        (frame, detail): (&Frame, f32),
        target: &wgpu::TextureView,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let across = frame.blur * frame.view.size.y as f32 / frame.view.size.x as f32;
        let passes =
            [[across, 0.0, 0.0, 1.0], [0.0, frame.blur, frame.grey, detail]].map(|settings| [settings, [0.0; 4]]);
        self.draw(gpu, &passes[usize::from(frame.blur <= 0.0)..], target, encoder);
    }

    /// Takes the part that a device's screen shows to the target, in the colours that it has.
    pub(crate) fn show(
        &mut self,
        gpu: Gpu,
        (cut, quality): (UVec2, &Quality),
        target: &wgpu::TextureView,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let [is_reduced, dithers] = [quality.color_depth == ColorDepth::Reduced, quality.dithers].map(f32::from);
        self.draw(
            gpu,
            &[[[0.0, 0.0, 0.0, 1.0], [cut.x as f32, cut.y as f32, is_reduced, dithers]]],
            target,
            encoder,
        );
    }

    fn draw(
        &mut self,
        (device, queue): Gpu,
        passes: &[[[f32; 4]; 2]],
        target: &wgpu::TextureView,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let Some((_, [first, second])) = &self.sheets else {
            return;
        };
        self.passes.write(device, queue, passes.iter().copied());
        let passes = if passes.len() > 1 {
            vec![(0, first, second), (1, second, target)]
        } else {
            vec![(0, first, target)]
        };
        for (index, from, to) in passes {
            let source = bind_group(
                device,
                &self.layout,
                vec![
                    BindingResource::TextureView(from),
                    BindingResource::Sampler(&self.sampler),
                ],
            );
            let mut pass = begin_over(encoder, to, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &source, &[]);
            self.passes.choose(&mut pass, 1, index);
            pass.draw(0..3, 0..1);
        }
    }
}
