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
mod models;
mod objects;
mod painting;
mod pictures;
mod prefabs;
mod properties;
mod reference;
mod spatial;
mod spatial_journeys;
mod spatial_pictures;
mod support;
mod support3d;
mod tile_journeys;
mod tiled;
mod tmx;
