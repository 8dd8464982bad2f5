//! The real interface, by mouse and keys.

mod access;
mod animation_journeys;
mod assets;
mod code_journeys;
mod help;
mod journeys;
mod monkey;
mod panels;
mod play_journeys;
mod rule_journeys;
mod spatial_journeys;
mod tile_journeys;
mod variable_journeys;
