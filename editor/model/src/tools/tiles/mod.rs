//! The tools for tile layers.

pub mod canvas;
pub mod painting;
