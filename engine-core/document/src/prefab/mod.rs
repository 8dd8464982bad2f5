//! Prefabs: scenes placed in other scenes.
//!
//! The document holds only an instance: its source, and the values that differ from it. [`Prefabs::expand`] makes the
//! entities that are seen and edited, and [`Prefabs::fold`] turns edits of those back into overrides.
//!
//! An entity under a part is stored under the instance, with a note of the part. So a stored scene is a whole tree by itself,
//! whatever becomes of its prefabs.

mod arrange;
mod expand;
mod fold;
mod new_ids;

pub use expand::{Excess, Expanded, PrefabError, Prefabs};
