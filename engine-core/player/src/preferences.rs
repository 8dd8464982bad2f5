//! What a player has chosen on the settings screen.

use backlot_document::{InputAction, Settings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An action's name, and whether it is the negative side of an axis.
pub(crate) type Side = (String, bool);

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
    /// The controls of the actions that have been rebound: those of the positive side, and of the negative.
    pub keys: BTreeMap<String, [Vec<String>; 2]>,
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
        Self {
            full_screen: self.full_screen.filter(|_| !cfg!(target_family = "wasm")),
            ..self.clone()
        }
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

    pub(crate) fn gain(&self, is_music: bool) -> f32 {
        // Squared, the steps sound about even.
        let level = |tenths: u8| (f32::from(tenths.min(10)) / 10.0).powi(2);
        level(self.volume) * level(if is_music { self.music } else { self.effects })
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
    pub(crate) fn bind(&mut self, actions: &[InputAction], (name, negative): &Side, control: &str) {
        let sides = |action: InputAction| (action.name, [action.keys, action.negative.unwrap_or_default()]);
        let mut all = BTreeMap::from_iter(self.bindings(actions).into_iter().map(sides));
        let Some(controls) = all.get(name).map(|sides| &sides[usize::from(*negative)]) else {
            return;
        };
        let old = controls
            .iter()
            .find(|old| is_on_pad(old) == is_on_pad(control))
            .cloned();
        for keys in all.values_mut().flatten() {
            let swapped = |bound: String| {
                if bound.eq_ignore_ascii_case(control) {
                    old.clone()
                } else {
                    Some(bound)
                }
            };
            *keys = std::mem::take(keys).into_iter().filter_map(swapped).collect();
        }
        if let Some(controls) = all.get_mut(name).map(|sides| &mut sides[usize::from(*negative)]) {
            controls.retain(|bound| Some(bound) != old.as_ref());
            controls.insert(0, control.into());
        }
        let usual = BTreeMap::from_iter(actions.iter().cloned().map(sides));
        all.retain(|name, keys| usual.get(name) != Some(keys));
        self.keys = all;
    }
}
