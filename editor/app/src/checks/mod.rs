//! What the window and the command line both check: a project's problems, and whether it is fit to export.

pub mod export;
pub mod problems;
