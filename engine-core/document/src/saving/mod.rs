//! Keeps a project and the work on it safe: its folder, atomic saves, backups, and the record of unsaved work.

mod backups;
mod git;
mod journal;
#[cfg(not(target_family = "wasm"))]
mod recovery;
mod stamps;
mod store;

pub use backups::{Backup, Backups};
pub use git::{is_in_git, write_git_files};
#[cfg(not(target_family = "wasm"))]
pub use recovery::{Abandoned, Recorder};
pub use store::Store;
