//! Bakes the navmesh of a level.

mod baking;
mod grid;
mod ground;
mod meshing;
mod outlines;
mod regions;
pub(crate) mod source;
mod tiles;
mod voxels;
