//! Working on a tile layer: areas of cells, stamps, and the brush that lays one on the other.

mod area;
mod brush;
mod flood;
mod marked;
mod stamp;
mod terrain;

pub use area::Area;
pub(crate) use area::{Span, line};
pub use brush::Brush;
pub(crate) use brush::{Paint, erase};
pub(crate) use flood::flood;
pub(crate) use marked::shifted;
pub use stamp::Stamp;
pub use terrain::TerrainPick;
pub(crate) use terrain::paint_terrain;
