//! The workspace's integration tests, in one binary so that they link once.

mod commands;
mod driver;
mod files;
mod game;
mod journeys;
mod objects;
mod painting;
mod pictures;
mod properties;
mod reference;
mod support;
mod tiled;
