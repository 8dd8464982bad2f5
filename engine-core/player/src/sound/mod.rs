//! Decodes sounds, and makes them heard.

mod decoder;
mod downmix;
mod mixer;
mod source;

pub use decoder::{SoundError, check_sound, peak, waveform_peaks};
pub use mixer::Mixer;
