//! Other tools' formats, on files that the tests write.

pub mod aseprite;
pub mod aseprite_chunks;
pub mod fonts;
pub mod goldsrc;
pub mod images;
pub mod ldtk;
mod ldtk_looks;
pub mod models;
pub mod motions;
pub mod quake;
mod registry;
pub mod sheets;
pub mod sounds;
pub mod tiled;
pub mod tiled_objects;
pub mod tmx;
