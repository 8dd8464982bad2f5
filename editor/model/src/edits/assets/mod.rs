//! Changes to the project's assets.

pub(crate) mod art_scale;
pub mod library;
pub mod materials;
pub mod organising;
pub mod models;
pub(crate) mod previews;
pub mod scenes;
pub mod sheets;
pub(crate) mod starters;
pub mod tile_sets;
