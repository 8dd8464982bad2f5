//! Plays a game: in a window, without one, or in a browser. `backlot play` and `backlot-player` are both this.

mod canvas;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod menu;
mod mixer;
#[cfg(not(target_family = "wasm"))]
mod net;
mod pads;
mod preferences;
mod saves;
mod session;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use desktop::{PlayOptions, Report, play};
pub use mixer::{Mixer, waveform};
#[cfg(not(target_family = "wasm"))]
pub use net::{Conditions, Rehearsal, Seat};
pub use pads::Pads;

#[cfg(not(target_family = "wasm"))]
use desktop::tell;
#[cfg(target_family = "wasm")]
use web::tell;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    #[error(transparent)]
    Input(#[from] backlot_document::Error),
    #[error(transparent)]
    Gpu(#[from] backlot_render::GpuError),
    #[error("no window could be opened; without a display, use --headless --ticks N\n({0})")]
    Window(String),
    #[error("{0}")]
    Network(String),
}
