//! The renderer, against reference pictures.

mod drawings;
pub mod pictures;
mod shaders;
mod spatial_pictures;
