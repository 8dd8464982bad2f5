//! What keeps work from being lost: the journal of unsaved edits, and the watch on the project's folder.

mod folder_watch;
mod journal;
mod watch;

pub use folder_watch::FolderWatch;
pub use journal::Journal;
pub use watch::Watch;
