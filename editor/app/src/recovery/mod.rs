//! What keeps work from being lost: the journal of unsaved edits, and the watch on the project's folder.

mod journal;
mod watch;

pub use journal::Journal;
pub use watch::Watch;
