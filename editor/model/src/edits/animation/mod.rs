//! Clips, keys, state machines and skeletons.

mod bone_map;
pub mod clips;
pub mod keying;
pub mod keys;
pub mod machines;
pub(crate) mod mirroring;
pub mod playback;
pub mod retarget;
pub(crate) mod skeleton;
pub mod strips;
