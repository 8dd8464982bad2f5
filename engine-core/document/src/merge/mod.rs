//! Three-way merges: of one file for git, and of whole projects for outside changes and for recovery.

mod cells;
mod file;
mod lists;
mod merger;
mod project;
mod resolve;
mod tree;
mod values;
mod words;

pub use file::{MergedFile, merge_files};
pub(crate) use project::merge_documents;
pub(crate) use resolve::resolve;
