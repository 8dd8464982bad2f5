//! Commands and edits, in an editor without a window.

mod animation;
mod custom;
mod debugging;
mod library;
mod overrides;
mod own_art;
pub mod parts;
mod playing;
mod prefabs;
mod registering;
mod renaming;
pub mod skeletons;
mod variables;
