//! Changes to the project as a whole.

pub mod bindings;
pub mod custom;
pub mod navmesh;
pub mod variables;
pub mod versions;
