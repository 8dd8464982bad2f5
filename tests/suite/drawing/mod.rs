//! The renderer, against reference pictures.

pub mod pictures;
mod spatial_pictures;
