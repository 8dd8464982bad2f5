//! Changes to tile layers.

pub mod layers;
pub(crate) mod marked;
pub mod stamps;
