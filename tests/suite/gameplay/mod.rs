//! The simulation, in whole small games.

mod agents;
mod behaviours;
mod cameras;
mod changes;
mod characters;
mod costs;
mod grid;
mod navmesh;
mod physics;
mod pinned;
mod screens;
pub mod sounds;
pub mod stepping;
mod tile_contacts;
mod tiles;
