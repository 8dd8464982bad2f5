//! Changes to entities as wholes: their places, their tree, copies and prefabs.

pub mod arrange;
pub(crate) mod clipboard;
pub mod overrides;
mod prefabs;
pub mod settling;
pub mod tree;
