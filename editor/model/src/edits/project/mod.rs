//! Changes to the project as a whole.

pub mod bindings;
pub mod custom;
pub mod languages;
pub mod navmesh;
pub mod variables;
pub mod versions;
