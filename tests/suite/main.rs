//! The workspace's integration tests, in one binary so that they link once.

mod aseprite;
mod automatic;
mod commands;
mod custom;
mod driver;
mod files;
mod game;
mod journeys;
mod ldtk;
mod objects;
mod painting;
mod pictures;
mod properties;
mod reference;
mod support;
mod tile_journeys;
mod tiled;
mod tmx;
