//! The simulation, in whole small games.

mod agents;
mod behaviours;
mod cameras;
mod changes;
mod characters;
mod costs;
mod expressions;
mod grid;
mod memory;
mod moves;
mod navmesh;
mod physics;
mod pinned;
pub mod rule_flow;
pub mod rule_groups;
mod rules;
mod screens;
mod script_language;
mod script_writes;
mod scripts;
pub mod sounds;
pub mod stepping;
mod tile_contacts;
mod tiles;
pub mod variables;
