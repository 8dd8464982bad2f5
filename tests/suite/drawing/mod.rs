//! The renderer, against reference pictures.

mod lights;
pub mod pictures;
mod spatial_pictures;
