//! The document, its settings, and the patches that change it.

mod conflict;
mod controls;
mod document;
mod identity;
mod patch;
mod players;
mod profile;
mod renames;
mod settings;
mod translating;

pub(crate) use conflict::NoPlace;
pub use conflict::{Conflict, Side};
pub use controls::InputAction;
pub use document::Document;
pub use identity::NewIds;
pub use patch::{Change, Patch};
pub use profile::{ColorDepth, Graphics3d, Outcome, Profile, Shortfalls, Speakers};
pub use renames::{PastRename, Rename, Renamed};
pub use settings::{Bus, Scaling, Settings, Split};
