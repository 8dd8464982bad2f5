//! The editor's window and the `backlot` command. This is a library so that tests can drive the real interface.

mod app;
mod cli;
mod code;
mod controls;
mod dialogs;
mod exporting;
mod files;
mod help;
mod icons;
mod jobs;
mod keeping;
mod keys;
mod listening;
mod pacing;
mod pages;
mod panels;
mod pickers;
mod pictures;
mod playing;
mod preferences;
mod problems;
mod project;
mod shell;
mod states;
mod theme;
mod timeline;
mod viewport;
mod widgets;

#[doc(hidden)]
pub use app::{App, Startup};
pub use cli::run;
