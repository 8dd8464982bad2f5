//! A scene made ready to show and to play in: its prefabs expanded, its automatic tiles made, its entities indexed and
//! posed, and the frames that the renderer draws of it. It knows nothing of a game.

pub mod animation;
pub mod cameras;
pub mod chance;
pub mod drawing;
mod extent;
pub mod frame;
mod lighting;
pub mod screen;
mod space;
mod spline;
pub mod stance;
pub mod text;
mod tile_shapes;
mod world;

pub use animation::Rig;
pub use extent::{sprite_rect, tile_reach};
pub use frame::{
    Corner, Drawing, Facet, Figure, Focus, Frame, GroundGrid, Inset, Item, Particle, ParticlesItem, Piece, Shading,
    Spatial, SpriteItem, TextItem, TilesItem, TrianglesItem, View,
};
pub use lighting::{Lamp, Lighting, Reach};
pub use screen::{Layout, Placed};
pub use space::{
    Brief, Facing, Finish, Frustum, Look, Object, OcclusionCuller, PAGE, Space, Standing, Touch, Viewpoint,
};
pub use spline::Spline;
pub use text::{Font, Text};
pub use tile_shapes::{TilePlacement, tile_corners, tile_shapes};
pub use world::{Destroyed, Ids, Repainted, World};
