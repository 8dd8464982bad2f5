//! A scene made ready to show and to play in: its prefabs expanded, its automatic tiles made, its entities indexed and
//! posed, and the frames that the renderer draws of it. It knows nothing of a game.

pub mod animation;
pub mod cameras;
pub mod chance;
pub mod drawing;
mod extent;
pub mod frame;
mod lighting;
mod space;
mod spline;
pub mod stance;
mod tile_shapes;
mod world;

pub use animation::Rig;
pub use extent::{sprite_rect, tile_reach};
pub use frame::{
    Corner, Drawing, Facet, Figure, Focus, Font, Frame, GroundGrid, Inset, Item, Layout, Particle, ParticlesItem,
    Piece, Placed, Shading, Spatial, SpriteItem, Text, TextItem, TilesItem, TrianglesItem, View,
};
pub use lighting::{Lamp, Lighting, Reach};
pub use space::{
    Brief, Facing, Finish, Frustum, Look, Object, OcclusionCuller, PAGE, Space, Standing, Touch, Viewpoint,
};
pub use spline::Spline;
pub use tile_shapes::{TilePlacement, tile_corners, tile_shapes};
pub use world::{Destroyed, Ids, Repainted, World};
