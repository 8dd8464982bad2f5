//! Draws a 3D scene: plans what is seen, and then runs the passes.

mod cascades;
mod culling;
mod draws;
mod lighting;
mod passes;
mod pipelines;
pub(crate) mod plan;
mod resources;
mod targets;

use crate::gpu::helpers::{bind_group, size_of_texture};
use crate::shaders::ShaderCache;
use crate::stats::Stats;
use backlot_document::Wrap;
use glam::UVec2;
use passes::context::PassContext;
use passes::shadows::ShadowMaps;
use passes::{forward, outline, shadows};
use pipelines::Pipelines;
use plan::{Planner, SceneInput};
use targets::Targets;
use wgpu::BindingResource;

/// The editor's views take turns, so the targets of so many sizes are kept.
const KEPT_TARGETS: usize = 4;

pub(crate) struct SpatialRenderer {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    pipelines: Pipelines,
    planner: Planner,
    /// The last used first.
    targets: Vec<Targets>,
    shadow_maps: ShadowMaps,
    /// Bound in their place while they are drawn.
    no_shadow_maps: ShadowMaps,
    shadow_sampler: wgpu::Sampler,
    panorama_sampler: wgpu::Sampler,
}

impl SpatialRenderer {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let planner = Planner::new(device, queue);
        Self {
            device: device.clone(),
            format,
            pipelines: Pipelines::new(device, format, &planner.buffers.views.layout),
            planner,
            targets: Vec::new(),
            shadow_maps: ShadowMaps::new(device, 1),
            no_shadow_maps: ShadowMaps::new(device, 1),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            panorama_sampler: resources::materials::sampler(device, [Wrap::Mirror; 2], false),
        }
    }

    /// Only the images with these keys are still replaced by cameras' pictures.
    pub(crate) fn keep_live(&mut self, images: &[u64]) {
        self.planner.resources.keep_live(images);
    }

    /// The texture that takes an image's place in materials. It is like a target, but read as light.
    pub(crate) fn live(&mut self, image: u64, size: UVec2) -> wgpu::Texture {
        self.planner.resources.live(image, size, self.format.add_srgb_suffix())
    }

    /// `particles` draws at the end of the forward pass, against its depths.
    pub(crate) fn draw(
        &mut self,
        input: &SceneInput,
        shaders: &mut ShaderCache,
        particles: &dyn Fn(&mut wgpu::RenderPass) -> Stats,
        target: &wgpu::TextureView,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Stats {
        let size = size_of_texture(target.texture());
        self.shadow_maps.fit(&self.device, size, input.quality.shadows.max(1));
        let plan = self
            .planner
            .plan(input, shaders, &mut self.pipelines, self.shadow_maps.side);
        let panorama = self
            .planner
            .resources
            .panorama(input.scene.environment.image.as_ref(), input.assets);
        let unshadowed = self.bind_scene(&self.no_shadow_maps, &panorama);
        let shadowed = self.bind_scene(&self.shadow_maps, &panorama);
        let targets = match self.targets.iter().position(|targets| targets.size == size) {
            Some(index) => self.targets.remove(index),
            None => Targets::new(&self.device, size, self.format),
        };

        let mut stats = plan.stats;
        let mut context = PassContext {
            device: &self.device,
            pipelines: &mut self.pipelines,
            buffers: &self.planner.buffers,
            scene: &unshadowed,
        };
        stats += shadows::draw(&mut context, &plan.shadows, &self.shadow_maps, encoder);
        context.scene = &shadowed;
        let mut pass = targets.begin_multisampled(encoder, target);
        stats += forward::draw(&mut context, input.scene, &plan.main, &mut pass);
        stats += particles(&mut pass);
        drop(pass);
        if let Some(outlined) = &plan.outlined {
            outline::draw(&mut context, outlined, &targets, target, encoder);
        }

        self.targets.insert(0, targets);
        self.targets.truncate(KEPT_TARGETS);
        stats
    }

    fn bind_scene(&self, shadow_maps: &ShadowMaps, panorama: &wgpu::TextureView) -> wgpu::BindGroup {
        let resources = vec![
            self.planner.buffers.scene.buffer.as_entire_binding(),
            BindingResource::TextureView(&self.planner.table.view),
            BindingResource::TextureView(&shadow_maps.all),
            BindingResource::Sampler(&self.shadow_sampler),
            BindingResource::TextureView(panorama),
            BindingResource::Sampler(&self.panorama_sampler),
        ];
        bind_group(&self.device, &self.pipelines.scene, resources)
    }
}
