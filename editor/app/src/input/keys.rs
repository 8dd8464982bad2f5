//! The editor's shortcuts.

use backlot_model::{Action, Scope};
use egui::{Event, Key, Modifiers};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The shortcuts that the designer has changed, written as `Ctrl+Shift+Z`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keymap(BTreeMap<Action, Vec<String>>);

impl Keymap {
    pub fn keys(&self, action: Action) -> Vec<&str> {
        self.0.get(&action).map_or(action.default_keys().to_vec(), |keys| {
            keys.iter().map(String::as_str).collect()
        })
    }

    /// The first shortcut, as menus show it; empty if there is none.
    pub fn text(&self, action: Action) -> String {
        self.keys(action).first().map(|keys| shown(keys)).unwrap_or_default()
    }

    /// The action's label with its shortcut, for a tooltip.
    pub fn tip(&self, action: Action) -> String {
        let label = action.label().trim_end_matches('…');
        let keys = self.text(action);
        if keys.is_empty() {
            label.to_owned()
        } else {
            format!("{label}  ({keys})")
        }
    }

    /// Gives an action a shortcut, or none, and takes it from any other that would clash. Returns that one.
    pub fn bind(&mut self, action: Action, chord: Option<String>) -> Option<Action> {
        let mut robbed = None;
        let clashes = |other: &Action| precedence(*other) == precedence(action);
        for other in self
            .actions_for(chord.as_deref().unwrap_or_default())
            .into_iter()
            .filter(clashes)
        {
            let kept = self
                .keys(other)
                .into_iter()
                .filter(|keys| Some(*keys) != chord.as_deref())
                .map(str::to_owned);
            self.0.insert(other, kept.collect());
            robbed = robbed.or(Some(other).filter(|other| *other != action));
        }
        self.0.insert(action, chord.into_iter().collect());
        robbed
    }

    /// The actions that a chord stands for, those of the tile tools and of 3D scenes first.
    pub fn actions_for(&self, chord: &str) -> Vec<Action> {
        let mut actions: Vec<_> = Action::all()
            .filter(|action| self.keys(*action).contains(&chord))
            .collect();
        actions.sort_by_key(|action| precedence(*action));
        actions
    }
}

/// Actions of different precedence may share a key; the lowest that can be done has it.
fn precedence(action: Action) -> u8 {
    match action.scope() {
        Scope::Tiles => 0,
        Scope::Spatial => 1,
        _ => 2,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_shortcut_can_be_pressed_and_means_one_thing() {
        for keys in Action::all().flat_map(Action::default_keys) {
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
            let ranks: Vec<_> = Keymap::default()
                .actions_for(keys)
                .into_iter()
                .map(precedence)
                .collect();
            assert!(ranks.is_sorted_by(|a, b| a < b), "{keys}");
        }
    }
}
