//! The editor's shortcuts.

use backlot_model::{CommandId, Commands, Scope};
use egui::{Event, Key, Modifiers};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The shortcuts of all commands, written as `Ctrl+Shift+Z`.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Keymap {
    /// Those that the designer has changed, by the command's id.
    pub changed: BTreeMap<String, Vec<String>>,
    /// They have the defaults.
    #[serde(skip)]
    pub commands: Arc<Commands>,
}

impl Keymap {
    pub fn keys(&self, id: CommandId) -> Vec<&str> {
        self.changed
            .get(id)
            .map_or(self.commands[id].default_keys.to_vec(), |keys| {
                keys.iter().map(String::as_str).collect()
            })
    }

    /// The first shortcut, as menus show it; empty if there is none.
    pub fn text(&self, id: CommandId) -> String {
        self.keys(id).first().map(|keys| shown(keys)).unwrap_or_default()
    }

    /// The command's label with its shortcut, for a tooltip.
    pub fn tip(&self, id: CommandId) -> String {
        let label = self.commands[id].label.trim_end_matches('…');
        let keys = self.text(id);
        if keys.is_empty() {
            label.to_owned()
        } else {
            format!("{label}  ({keys})")
        }
    }

    /// Gives a command a shortcut, or none, and takes it from any other that would clash. Returns that one.
    pub fn bind(&mut self, id: CommandId, chord: Option<String>) -> Option<CommandId> {
        let mut robbed = None;
        for other in self.commands_for(chord.as_deref().unwrap_or_default()) {
            if self.precedence(other) != self.precedence(id) {
                continue;
            }
            let kept = self
                .keys(other)
                .into_iter()
                .filter(|keys| Some(*keys) != chord.as_deref());
            self.changed.insert(other.into(), kept.map(str::to_owned).collect());
            if other != id {
                robbed.get_or_insert(other);
            }
        }
        self.changed.insert(id.into(), chord.into_iter().collect());
        robbed
    }

    /// The commands that a chord stands for, those of the tile tools and of 3D scenes first.
    pub fn commands_for(&self, chord: &str) -> Vec<CommandId> {
        let all = self.commands.all().into_iter().map(|command| command.id);
        let mut ids: Vec<_> = all.filter(|id| self.keys(id).contains(&chord)).collect();
        ids.sort_by_key(|id| self.precedence(id));
        ids
    }

    /// Commands of different precedence may share a key; the lowest that can be done has it.
    pub fn precedence(&self, id: CommandId) -> u8 {
        match self.commands[id].scope {
            Scope::Tiles => 0,
            Scope::Spatial => 1,
            _ => 2,
        }
    }
}

fn shown(chord: &str) -> String {
    let chord = chord
        .replace("Equals", "=")
        .replace("Minus", "-")
        .replace("Comma", ",")
        .replace("Period", ".")
        .replace("Escape", "Esc");
    if cfg!(target_os = "macos") {
        chord.replace("Ctrl", "Cmd")
    } else {
        chord
    }
}

/// The chord that an event presses. The clipboard's keys arrive as events of their own.
pub fn chord(event: &Event) -> Option<String> {
    let (key, modifiers) = match event {
        Event::Key {
            key,
            modifiers,
            pressed: true,
            ..
        } => (*key, *modifiers),
        Event::Copy => (Key::C, Modifiers::COMMAND),
        Event::Cut => (Key::X, Modifiers::COMMAND),
        Event::Paste(_) => (Key::V, Modifiers::COMMAND),
        _ => return None,
    };
    if ["Shift", "Control", "Alt", "Super"]
        .iter()
        .any(|modifier| key.name().starts_with(modifier))
    {
        return None;
    }
    // Many layouts need Shift to type a plus.
    let held = [
        (modifiers.command, "Ctrl+"),
        (modifiers.alt, "Alt+"),
        (modifiers.shift && key != Key::Plus, "Shift+"),
    ];
    Some(
        held.iter()
            .filter(|(down, _)| *down)
            .map(|(_, name)| *name)
            .chain([key.name()])
            .collect(),
    )
}
