//! Tiles in play: reading and setting cells, paths from cell to cell, and the figures that step along those.

mod actions;
mod lattice;
mod movers;
mod paths;
mod stepping;
mod tiles;
mod walls;

pub(crate) use actions::{is_with_tile, perform, position_of};
pub(crate) use lattice::{Grid, cell_of};
pub(crate) use movers::{GridMovers, put_in_cell, stepper_of, walk_to};
pub(crate) use paths::find_path;
pub(crate) use stepping::{has_reached, step_towards};
pub(crate) use tiles::{PlacedTile, fill, front_layers, painted_layer, tile_named, tiles_at, tiles_in};
pub(crate) use walls::Walls;
