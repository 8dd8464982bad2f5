//! Prefabs: scenes placed in other scenes.
//!
//! The document holds only an instance: its source, and the values that differ from it. [`Prefabs::expand`] makes the
//! entities that are seen and edited, and [`Prefabs::fold`] turns edits of those back into overrides.

mod expand;
mod fold;

pub use expand::{Excess, Expanded, PrefabError, Prefabs};
