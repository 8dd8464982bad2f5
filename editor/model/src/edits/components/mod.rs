//! Changes to components and their fields.

pub mod bodies;
pub mod code;
mod drawings;
pub mod fields;
pub(crate) mod fitting;
pub(crate) mod furnishing;
mod looks;
pub(crate) mod meshing;
pub mod minds;
mod outline;
pub mod shaders;
