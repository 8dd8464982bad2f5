//! Draws a frame of the world into a texture, with wgpu. It knows nothing of windows or egui.

#![cfg_attr(
    target_family = "wasm",
    allow(clippy::arc_with_non_send_sync, reason = "wgpu is Send only elsewhere")
)]

mod batch;
mod buffers;
mod capture;
mod far;
mod finish;
mod gpu;
mod near;
mod overlays;
mod plumbing;
mod quads;
mod renderer;
mod shaders;
mod spatial;
mod text;
mod textures;
mod tiles;

pub use gpu::{Backend, Gpu, GpuError};
pub use renderer::{Renderer, Stats};
pub use shaders::check_shader;
pub use text::check_font;
