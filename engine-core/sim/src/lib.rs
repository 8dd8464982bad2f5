//! The running world. It has no GPU, clock or file access, and the same input always gives the same game.

mod animation;
mod cameras;
mod characters;
mod controls;
mod extent;
mod following;
mod frame;
mod game;
mod generated;
mod input;
mod physics;
mod runner;
mod scenery;
mod screen;
mod space;
mod staging;
mod stance;
mod tape;
mod tile_shapes;
mod trail;
mod world;

pub use animation::{Facet, Rig};
pub use controls::Controls;
pub use extent::{sprite_rect, tile_reach};
pub use frame::{Frame, GroundGrid, Item, Shading, Spatial, SpriteItem, Text, TilesItem, View};
pub use game::{Edit, Game, Shot, Variable};
pub use input::{Input, Replay};
pub use physics::{Contact, Hit, Line, Outline, Phase};
pub use runner::Runner;
pub use scenery::Focus;
pub use space::{Brief, Facing, Finish, Frustum, Look, Object, PAGE, Space, Touch, Viewpoint};
pub use tile_shapes::{tile_corners, tile_shapes};
pub use world::World;
