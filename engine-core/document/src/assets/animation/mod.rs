//! Clips, and the state machines that play them.

mod clip;
mod key;
mod machine;
mod minds;
mod track;
mod track_file;

pub use clip::{Animation, Cue, Playback, Stretch};
pub use key::{Ease, Key, Sample};
pub use machine::{Condition, Layer, Machine, State, Test, Transition};
pub use track::{Track, slerp};
