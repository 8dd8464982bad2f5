//! Tile sets, with their terrains and their rules for automatic tiles.

mod painting;
mod pick;
mod rule;
mod runner;
mod set;
mod terrain;

pub use painting::TerrainPick;
pub use pick::TilePick;
pub use rule::{Checker, TileRule};
pub use runner::RuleRunner;
pub use set::{Collision, Tile, TileFit, TileSet, TileValue};
pub use terrain::{Marks, SheetLayout, Terrain, TerrainKind, TerrainSet};
