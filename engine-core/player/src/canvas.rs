//! What a game is drawn on: a window, or a canvas on a page.

use backlot_render::{Backend, Gpu, GpuError, Renderer};
use backlot_world::Frame;
use glam::{UVec2, uvec2};

pub(crate) struct Canvas {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
}

impl Canvas {
    pub(crate) fn new(surface: wgpu::Surface<'static>, gpu: Gpu) -> Result<Self, GpuError> {
        let unsupported = || GpuError::NoDriver("the driver cannot draw to this window".into());
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unsupported)?;
        let plain = config.format.remove_srgb_suffix();
        if surface.get_capabilities(&gpu.adapter).formats.contains(&plain) {
            config.format = plain;
        } else {
            config.view_formats.push(plain);
        }
        // No size is this, so the first one is always taken.
        config.width = 0;
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, plain);
        renderer.drafts = Backend::is_slow(&gpu.adapter);
        Ok(Self {
            renderer,
            surface,
            config,
            gpu,
        })
    }

    /// The longest side that a texture can have.
    pub(crate) fn largest_side(&self) -> u32 {
        self.renderer.largest_side()
    }

    /// Returns the size that it then has.
    pub(crate) fn fit(&mut self, size: UVec2, vsync: bool) -> UVec2 {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.renderer.largest_side()));
        let mode = if vsync {
            wgpu::PresentMode::AutoVsync
        } else {
            wgpu::PresentMode::AutoNoVsync
        };
        if uvec2(self.config.width, self.config.height) != size || self.config.present_mode != mode {
            self.config.width = size.x;
            self.config.height = size.y;
            self.config.present_mode = mode;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        size
    }

    pub(crate) fn draw(&mut self, frame: &Frame, before_showing: impl FnOnce()) {
        use wgpu::CurrentSurfaceTexture as Current;
        match self.surface.get_current_texture() {
            Current::Success(target) | Current::Suboptimal(target) => {
                let view = target.texture.create_view(&wgpu::TextureViewDescriptor {
                    format: Some(self.config.format.remove_srgb_suffix()),
                    ..Default::default()
                });
                self.renderer.draw(frame, &view);
                before_showing();
                self.gpu.queue.present(target);
            }
            Current::Outdated | Current::Lost => self.surface.configure(&self.gpu.device, &self.config),
            Current::Timeout | Current::Occluded | Current::Validation => {}
        }
    }
}
