//! Working on a tile layer: stamps, and the brush that lays one on an area of cells.

pub(crate) mod brush;
pub(crate) mod flood;
pub(crate) mod shifting;
pub(crate) mod stamp;
