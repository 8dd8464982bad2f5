//! Changes to the project's assets.

pub(crate) mod art_scale;
pub mod exporting;
pub mod library;
pub mod materials;
pub mod models;
pub mod organising;
pub(crate) mod previews;
pub mod scenes;
pub mod sheets;
pub(crate) mod starters;
pub mod themes;
pub mod tile_sets;
