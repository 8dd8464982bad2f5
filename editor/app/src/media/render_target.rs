//! The textures that pass from the engine's renderer to egui.

use backlot_render::{Renderer, Stats};
use egui::{TextureId, TextureOptions};
use egui_wgpu::RenderState;
use glam::UVec2;

/// Stays sharp when enlarged, and does not sparkle when shrunk.
pub const PIXEL_ART: TextureOptions = TextureOptions {
    minification: egui::TextureFilter::Linear,
    ..TextureOptions::NEAREST
};

/// A texture that the engine draws into and egui shows.
pub struct RenderTarget {
    pub view: wgpu::TextureView,
    size: UVec2,
    pub id: TextureId,
    /// Tells the still picture that it holds, with what drawing that took.
    pub still: Option<(u64, Stats)>,
}

impl RenderTarget {
    /// `old` itself, if it has that size.
    pub fn fitting(
        old: Option<Self>,
        size: UVec2,
        renderer: &Renderer,
        state: &RenderState,
        filter: wgpu::FilterMode,
    ) -> Self {
        match old {
            Some(old) if old.size == size => return old,
            Some(old) => old.free(state),
            None => {}
        }
        let view = renderer.create_target(size).create_view(&Default::default());
        let id = state
            .renderer
            .write()
            .register_native_texture(&state.device, &view, filter);
        Self {
            view,
            size,
            id,
            still: None,
        }
    }

    pub fn free(self, state: &RenderState) {
        state.renderer.write().free_texture(&self.id);
    }
}
