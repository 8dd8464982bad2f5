//! Games as players get them: exports, devices, saved games, recordings and the network.

mod devices;
mod exporting;
mod network;
pub mod players;
mod replays;
mod saved_games;
pub mod script_assets;
