//! The running world. It has no GPU, clock or file access, and the same input always gives the same game.

mod animation;
mod cameras;
mod chance;
mod characters;
mod controls;
mod extent;
mod following;
mod frame;
mod game;
mod generated;
mod input;
mod navigation;
mod particles;
mod physics;
mod replay;
mod runner;
mod scenery;
mod screen;
mod space;
mod staging;
mod stance;
mod tape;
mod tile_shapes;
mod touch;
mod trail;
mod turn;
mod variable;
mod widgets;
mod world;

pub use animation::{Facet, Rig};
pub use controls::Controls;
pub use extent::{sprite_rect, tile_reach};
pub use frame::{Font, Frame, GroundGrid, Inset, Item, Piece, Shading, Spatial, SpriteItem, Text, TilesItem, View};
pub use game::{
    AgentReport, Edit, Game, Heard, Note, Request, Saves, ScriptEntry, Shot, Unsaved, check_script, script_reference,
};
pub use input::{Input, Pointer};
pub use navigation::{Able, Jump, Navmesh, Polygon, Spot, Step, Way};
pub use particles::Particle;
pub use physics::{Contact, Hit, Line, Outline, Phase};
pub use replay::Replay;
pub use runner::Runner;
pub use scenery::Focus;
pub use space::{Brief, Facing, Finish, Frustum, Look, Object, PAGE, Sight, Space, Standing, Touch, Viewpoint};
pub use tile_shapes::{tile_corners, tile_shapes};
pub use turn::{Players, Turn};
pub use variable::Variable;
pub use widgets::{Layout, Placed};
pub use world::World;
