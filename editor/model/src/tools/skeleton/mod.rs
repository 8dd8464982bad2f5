//! The tools for 2D skeletons.

pub mod rigging;
pub mod weights;
