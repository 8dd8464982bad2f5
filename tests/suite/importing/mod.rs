//! Other tools' formats, on files that the tests write.

pub mod aseprite;
pub mod goldsrc;
pub mod ldtk;
pub mod models;
pub mod motions;
pub mod quake;
mod registry;
pub mod tiled;
pub mod tmx;
