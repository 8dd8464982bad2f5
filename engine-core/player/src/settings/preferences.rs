//! What a player has chosen on the settings screen.

use backlot_document::{InputAction, Settings};
use backlot_sim::Options;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a control can be bound to: an action, or one direction of an action that is an axis.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Binding {
    pub action: String,
    pub is_negative: bool,
}

impl Binding {
    pub(crate) fn positive(action: &str) -> Self {
        Self {
            action: action.into(),
            is_negative: false,
        }
    }

    pub(crate) fn negative(action: &str) -> Self {
        Self {
            action: action.into(),
            is_negative: true,
        }
    }
}

/// For each action, the controls of its positive side and of its negative.
type Keys = BTreeMap<String, [Vec<String>; 2]>;

fn keys_of(actions: Vec<InputAction>) -> Keys {
    actions
        .into_iter()
        .map(|action| (action.name, [action.keys, action.negative.unwrap_or_default()]))
        .collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// In tenths.
    pub volume: u8,
    pub music: u8,
    pub effects: u8,
    /// With `None`, as the game has it.
    pub full_screen: Option<bool>,
    pub vsync: Option<bool>,
    /// Those of the actions that have been rebound.
    pub keys: Keys,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            volume: 10,
            music: 10,
            effects: 10,
            full_screen: None,
            vsync: None,
            keys: BTreeMap::new(),
        }
    }
}

fn is_on_pad(control: &str) -> bool {
    control.starts_with("Pad")
}

impl Preferences {
    /// What outlives the run. Only a press may take a page to the whole screen, so a browser does not keep that.
    pub(crate) fn to_keep(&self) -> Self {
        let mut kept = self.clone();
        if cfg!(target_family = "wasm") {
            kept.full_screen = None;
        }
        kept
    }

    /// Keeps the keys of the actions that an update of the game has renamed.
    pub(crate) fn follow_renames(&mut self, settings: &Settings) {
        for (name, keys) in self.keys.clone() {
            let present = settings.present_action(&name);
            if present != name {
                self.keys.remove(&name);
                self.keys.entry(present.to_owned()).or_insert(keys);
            }
        }
    }

    pub(crate) fn is_full_screen(&self, game: &Settings) -> bool {
        self.full_screen.unwrap_or(game.full_screen)
    }

    pub(crate) fn has_vsync(&self, game: &Settings) -> bool {
        self.vsync.unwrap_or(game.vsync)
    }

    /// Those that a game's own sliders and toggles show.
    pub(crate) fn options(&self, game: &Settings) -> Options {
        Options {
            volume: self.volume,
            music: self.music,
            effects: self.effects,
            full_screen: self.is_full_screen(game),
            vsync: self.has_vsync(game),
        }
    }

    /// What has never been chosen goes on following the game's settings.
    pub(crate) fn take_changes(&mut self, old: Options, new: Options) {
        if old == new {
            return;
        }
        self.volume = new.volume;
        self.music = new.music;
        self.effects = new.effects;
        if new.full_screen != old.full_screen {
            self.full_screen = Some(new.full_screen);
        }
        if new.vsync != old.vsync {
            self.vsync = Some(new.vsync);
        }
    }

    pub(crate) fn bindings(&self, actions: &[InputAction]) -> Vec<InputAction> {
        let rebound = |action: &InputAction| match self.keys.get(&action.name).cloned() {
            Some([keys, negative]) => InputAction {
                keys,
                negative: action.negative.as_ref().map(|_| negative),
                ..action.clone()
            },
            None => action.clone(),
        };
        actions.iter().map(rebound).collect()
    }

    /// The control takes the place of the side's first one on the same device. Any other side that had it gets that one instead.
    pub(crate) fn bind(&mut self, actions: &[InputAction], binding: &Binding, control: &str) {
        let side = usize::from(binding.is_negative);
        let mut all = keys_of(self.bindings(actions));
        let Some(sides) = all.get(&binding.action) else { return };
        let replaced = sides[side]
            .iter()
            .find(|bound| is_on_pad(bound) == is_on_pad(control))
            .cloned();
        for controls in all.values_mut().flatten() {
            for bound in std::mem::take(controls) {
                if bound.eq_ignore_ascii_case(control) {
                    controls.extend(replaced.clone());
                } else {
                    controls.push(bound);
                }
            }
        }
        if let Some(sides) = all.get_mut(&binding.action) {
            sides[side].retain(|bound| Some(bound) != replaced.as_ref());
            sides[side].insert(0, control.into());
        }
        let usual = keys_of(actions.to_vec());
        all.retain(|name, keys| usual.get(name) != Some(keys));
        self.keys = all;
    }
}
