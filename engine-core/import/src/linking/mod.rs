//! Linked sources: each import remembers its file, and a later version of that is merged into the project.

mod adopting;
mod baseline;
mod frames;
mod importing;
mod links;
mod memory;
mod merging;
mod moves;
mod paths;
mod sources;
mod watching;

pub use sources::Sources;
pub use watching::{SourceState, Update};
