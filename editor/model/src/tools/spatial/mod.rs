//! The tools of 3D scenes. The pointer and the overlay are in points of the view, and each tool projects what it draws.

pub(crate) mod blocks;
pub(crate) mod faces;
mod gizmo;
pub mod kit;
pub mod scatter;
mod stroke;
pub(crate) mod transform;
