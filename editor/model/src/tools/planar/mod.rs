//! Selecting and transforming entities in 2D scenes.

mod gizmo;

pub(crate) mod objects;
