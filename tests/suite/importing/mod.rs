//! Other tools' formats, on files that the tests write.

pub mod aseprite;
pub mod aseprite_chunks;
pub mod goldsrc;
pub mod images;
pub mod ldtk;
pub mod models;
pub mod motions;
pub mod quake;
mod registry;
pub mod sheets;
pub mod tiled;
pub mod tmx;
