//! The viewport's tools.

mod gestures;
pub(crate) mod handles;
mod measuring;
pub mod pathfinding;
mod pen;
mod planar;
pub(crate) mod selecting;
pub mod skeleton;
pub(crate) mod sketch;
pub mod spatial;
pub mod tiles;
