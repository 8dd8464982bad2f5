//! The editor's window and the `backlot` command. This is a library so that tests can drive the real interface.
//!
//! The modules are listed from the bottom up: each imports only from the groups before its own.

mod checks;
mod input;
mod recovery;
mod theme;

mod media;
mod preferences;

mod widgets;

mod context;

mod canvas;
mod dialogs;

mod pages;

mod panels;

mod viewport;
mod workspace;

mod shell;

mod commands;

mod app;

mod cli;

pub use checks::problems::check;
pub use cli::run;
pub use context::{Cx, Panel, PanelInfo};
pub use media::ThumbnailCosts;
pub use panels::PanelRegistry;
pub use preferences::layout::{PanelId, Place};
pub use theme::icons;
#[doc(hidden)]
pub use {app::App, workspace::Startup};

/// All that the editor can be told to do, with the commands of its window.
pub fn commands() -> std::sync::Arc<backlot_model::Commands> {
    commands::all().shared()
}
