//! Draws a frame of the world into a texture, with wgpu. It knows nothing of windows or egui.
//!
//! [`Renderer::draw`] runs the passes in their order. Those in `flat` make quads, which `quads` draws; those in
//! `spatial` draw a 3D scene; and `post` works on the whole picture.

#![cfg_attr(
    target_family = "wasm",
    allow(clippy::arc_with_non_send_sync, reason = "wgpu is Send only elsewhere")
)]

mod capture;
mod flat;
mod gpu;
mod lights;
mod post;
mod quads;
mod renderer;
mod shaders;
mod spatial;
mod stats;

pub use gpu::adapter::{Backend, Gpu, GpuError, NoAdapter, UnknownBackend};
pub use renderer::Renderer;
pub use shaders::{ShaderError, check_shader};
pub use stats::Stats;
