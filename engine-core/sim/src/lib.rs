//! The running world. It has no GPU, clock or file access, and the same input always gives the same game.

mod camera;
mod character;
mod extent;
mod following;
mod frame;
mod game;
mod generated;
mod input;
mod physics;
mod runner;
mod scenery;
mod sliding;
mod solids;
mod space;
mod staging;
mod tile_shapes;
mod world;

pub use extent::{sprite_rect, tile_reach};
pub use frame::{Frame, GroundGrid, Item, Shading, Spatial, SpriteItem, Text, TilesItem, View};
pub use game::{Game, Variable};
pub use input::{Input, Keyboard, Replay};
pub use runner::Runner;
pub use scenery::Focus;
pub use space::{Brief, Facing, Finish, Frustum, Look, Object, PAGE, Space, Touch, Viewpoint};
pub use tile_shapes::{tile_corners, tile_shapes};
pub use world::World;
