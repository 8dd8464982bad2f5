//! The running world. It has no GPU, clock or file access, and the same input always gives the same game.

mod character;
mod extent;
mod frame;
mod game;
mod input;
mod physics;
mod runner;
mod world;

pub use extent::{PLACEHOLDER_SIZE, extent, sprite_rect, tile_reach};
pub use frame::{Frame, Item, SpriteItem, Text, TilesItem, View};
pub use game::{Game, Variable};
pub use input::{Input, Keyboard, Replay};
pub use runner::Runner;
pub use world::World;
