//! Saved games, as texts. Whoever runs the game keeps them in files.
//!
//! A saved game holds what differs from the scene as it was placed, and the state of each system under that system's name. So
//! it outlives the engine's version and updates of the game.

mod entities;
mod error;
mod format_1;
mod memory;
mod saved;
mod slots;
mod snapshots;
mod travelling;
mod updates;

pub use error::SaveError;
pub(crate) use memory::Memory;
pub(crate) use slots::SavedGames;
pub(crate) use snapshots::{restore, snapshot};
