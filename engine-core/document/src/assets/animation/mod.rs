//! Clips, and the state machines that play them.

mod clip;
mod key;
mod machine;
mod minds;
mod track;
mod track_file;

pub use clip::{Animation, Cue, Stretch};
pub use key::{Ease, Key, Sample};
pub use machine::{Layer, Machine, State, Transition};
pub use track::{Track, slerp};
