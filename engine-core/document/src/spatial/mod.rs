//! What 3D scenes are made of: boxes and rays, triangles, models and materials.

mod aabb;
mod box_tree;
mod deformation;
mod geometry;
mod material;
mod model;
mod partition;
pub mod polygon;
mod quantised;

pub use aabb::{Aabb, Ray};
pub use box_tree::{BoxTree, Overlap};
pub use deformation::Deformation;
pub use geometry::{Geometry, Hit, Surface, Vertex};
pub use material::{Alpha, Material, Wrap};
pub use model::{Content, Model, ModelSettings, Node, Reader, UpAxis};
pub use partition::{Face, Leaf, Partition};
