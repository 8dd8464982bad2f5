//! The pack: a game's files, baked for loading and compressed into one.
//!
//! Its trailer stands last, so the same bytes serve as a file of their own or appended to the player.

mod atlas;
mod format;
mod reading;
mod writing;

pub use format::ends;
pub use reading::{NO_PACK, read};
pub use writing::{Pack, Progress, fingerprint, write};
