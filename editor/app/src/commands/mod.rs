//! The commands that need more than the editor's model: a dialog, a page, a file or the window.

mod assets;
mod editing;
mod files;
mod help;
mod playing;
pub mod registry;
mod settings;

use registry::WindowCommands;

/// The model's commands, and the window's. A module that declares some has one line here.
pub fn all() -> WindowCommands {
    let mut commands = WindowCommands::new(backlot_model::builtin_commands());
    for register in [
        assets::register,
        editing::register,
        files::register,
        help::register,
        playing::register,
        settings::register,
    ] {
        register(&mut commands);
    }
    commands
}
