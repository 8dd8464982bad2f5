//! Shapes in the plane and in space: rectangles, boxes, rays and triangles.

mod aabb;
mod bounds;
mod box_tree;
mod deformation;
mod geometry;
pub mod outline;
mod partition;
pub mod polygon;
mod quantised;
mod vertex;

pub use aabb::{Aabb, Overlap, Ray};
pub use bounds::Bounds;
pub use box_tree::BoxTree;
pub use deformation::Deformation;
pub use geometry::{Geometry, Hit, Surface};
pub use partition::{Face, Leaf, Partition};
pub use vertex::Vertex;
