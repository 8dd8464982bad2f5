//! Selecting and transforming entities in 2D scenes.

mod gizmo;
mod ground;
pub(crate) mod objects;
