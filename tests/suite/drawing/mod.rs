//! The renderer, against reference pictures.

mod drawings;
mod lights;
pub mod pictures;
mod shaders;
mod spatial_pictures;
