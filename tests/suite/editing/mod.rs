//! Tools and commands, by gestures, in an editor without a window.

mod animation;
mod automatic;
mod custom;
mod debugging;
mod drawings;
mod ground;
mod handles;
mod library;
mod measuring;
mod objects;
mod overrides;
mod own_art;
mod painting;
pub mod parts;
mod playing;
mod prefabs;
mod registering;
mod renaming;
pub mod skeletons;
mod spatial;
mod variables;
