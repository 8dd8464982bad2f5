//! The commands that need more than the editor's model: a dialog, a page, a file or the window.

mod assets;
mod code;
mod editing;
mod files;
mod help;
mod languages;
mod library;
mod playing;
pub mod registry;
mod settings;
mod sources;

use registry::WindowCommands;

/// The model's commands, and the window's. A module that declares some has one line here.
pub fn all() -> WindowCommands {
    let mut commands = WindowCommands::new(backlot_model::builtin_commands());
    for register in [
        assets::register,
        code::register,
        editing::register,
        files::register,
        help::register,
        library::register,
        playing::register,
        settings::register,
        languages::register,
        sources::register,
    ] {
        register(&mut commands);
    }
    commands
}

#[cfg(test)]
mod tests {
    use crate::input::keys::{Keymap, chord};
    use egui::{Event, Key, Modifiers};

    #[test]
    fn every_default_shortcut_can_be_pressed_and_means_one_thing() {
        let keymap = Keymap {
            commands: super::all().shared(),
            ..Keymap::default()
        };
        for keys in keymap
            .commands
            .all()
            .into_iter()
            .flat_map(|command| command.default_keys)
        {
            let key = Key::from_name(keys.rsplit('+').next().unwrap()).unwrap();
            let modifiers = Modifiers {
                command: keys.contains("Ctrl"),
                shift: keys.contains("Shift"),
                ..Modifiers::NONE
            };
            let event = Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers,
            };
            assert_eq!(chord(&event).as_deref(), Some(*keys));
            let ranks: Vec<_> = keymap
                .commands_for(keys)
                .into_iter()
                .map(|id| keymap.precedence(id))
                .collect();
            assert!(ranks.is_sorted_by(|a, b| a < b), "{keys}");
        }
    }
}
