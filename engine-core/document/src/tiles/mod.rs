//! The cells of a tile layer: how they are held, where they lie, and how they are written.

mod area;
mod cell;
mod changes;
mod chunk;
mod file;
mod lattice;
mod layer;
mod stacked;
mod text;

pub use area::{Area, Span};
pub use cell::{CHUNK, Cell, CellRect, Flips, REGION, TileId, noise};
pub use changes::CellChanges;
pub use chunk::{Chunk, Region};
pub(crate) use file::{MOST_CHUNKS, TilesFile, write_region, write_tiles};
pub use lattice::Lattice;
pub use layer::Tiles;
pub use stacked::Stacked;
pub(crate) use text::{Spot, parse_place, place_text};
