//! Working on a tile layer: areas of cells, stamps, and the brush that lays one on the other.

pub(crate) mod area;
pub(crate) mod brush;
pub(crate) mod flood;
pub(crate) mod shifting;
pub(crate) mod stamp;
pub(crate) mod terrain;
