//! Plays a game: in a window, without one, or in a browser. `backlot play` and `backlot-player` are both this.

mod canvas;
mod console;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod error;
mod gamepads;

#[cfg(not(target_family = "wasm"))]
mod net;
mod painter;
mod saves;
mod session;
mod settings;
mod sound;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use desktop::{PlayOptions, Report, play};
pub use error::PlayError;
pub use gamepads::Pads;
#[cfg(not(target_family = "wasm"))]
pub use net::{Conditions, NetError, Rehearsal, Seat};
pub use settings::screen::SettingsScreen;
pub use sound::{Mixer, SoundError, check_sound, peak, waveform_peaks};
