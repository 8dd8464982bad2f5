//! What a game keeps from one run to the next, and what it hears from whoever keeps that in files.

use super::rules::Event;
use super::{Game, Note};
use crate::{Turn, Variable};
use backlot_document::components::Trigger;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The messages that rules and scripts get.
const SAVE_FAILED: &str = "save_failed";
const LOAD_FAILED: &str = "load_failed";

/// All that a game keeps from one run to the next. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Saves {
    /// The JSON of each slot.
    pub slots: BTreeMap<String, Arc<str>>,
    pub lasting: BTreeMap<String, Variable>,
    /// The slots of which storage has nothing. They can be loaded until this run ends.
    pub unwritten: BTreeSet<String>,
}

/// A save that could not be written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unsaved {
    pub slot: String,
    /// Whether storage still has an earlier game in the slot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_earlier: bool,
}

impl Unsaved {
    /// What the one who plays is told.
    pub const NOTICE: &str = "The game could not be saved";
}

pub(super) fn flag_of(slot: &str) -> String {
    format!("saved_{slot}")
}

impl Saves {
    /// The variables that a game begins with.
    pub(super) fn variables(&self) -> BTreeMap<String, Variable> {
        let flags = self
            .slots
            .keys()
            .map(|slot| (flag_of(slot), Variable::Flag(!self.unwritten.contains(slot))));
        self.lasting.clone().into_iter().chain(flags).collect()
    }
}

impl Game {
    /// Gives a game that has not been stepped what earlier runs have kept.
    #[must_use]
    pub fn with_saves(mut self, mut saves: Saves) -> Self {
        saves
            .lasting
            .retain(|name, _| self.world.assets().settings().lasting.contains(name));
        self.variables.extend(saves.variables());
        self.carried.saves = saves;
        self.begin_rules();
        self
    }

    pub fn saves(&self) -> &Saves {
        &self.carried.saves
    }

    pub(super) fn keep_lasting(&mut self) {
        for (name, value) in self
            .world
            .assets()
            .settings()
            .lasting
            .iter()
            .filter_map(|name| self.variables.get_key_value(name))
        {
            if self
                .carried
                .saves
                .lasting
                .get(name)
                .map_or(value.amount() != 0.0, |old| old != value)
            {
                self.carried.saves.lasting.insert(name.clone(), value.clone());
            }
        }
    }

    /// It counts as written, unless the next turn says otherwise.
    pub(super) fn fill_slot(&mut self, slot: &str, text: String) {
        self.carried.saves.slots.insert(slot.into(), text.into());
        self.carried.saves.unwritten.remove(slot);
        self.variables.insert(flag_of(slot), Variable::Flag(true));
    }

    pub(super) fn fail_to_save(&mut self, why: String) {
        self.note(Note {
            for_player: Some(Unsaved::NOTICE),
            ..Note::error(why)
        });
        self.logic.waiting.push(Event::new(Trigger::Message, None, SAVE_FAILED));
    }

    pub(super) fn fail_to_load(&mut self, slot: &str, why: String) {
        let notice = if self.carried.saves.slots.contains_key(slot) {
            "The saved game could not be loaded"
        } else {
            "There is no saved game to load"
        };
        self.note(Note {
            for_player: Some(notice),
            ..Note::error(why)
        });
        self.logic.waiting.push(Event::new(Trigger::Message, None, LOAD_FAILED));
    }

    /// Storage lies outside the game, so what happens there comes with a turn, and a recording holds it.
    pub(super) fn hear_from_storage(&mut self, turn: &Turn) {
        for Unsaved { slot, has_earlier } in &turn.unsaved {
            if !has_earlier {
                self.carried.saves.unwritten.insert(slot.clone());
            }
            self.variables.insert(flag_of(slot), Variable::Flag(*has_earlier));
            self.logic.waiting.push(Event::new(Trigger::Message, None, SAVE_FAILED));
        }
        for (name, value) in &turn.lasting {
            if self.world.assets().settings().lasting.contains(name) {
                self.variables.insert(name.clone(), value.clone());
            }
        }
    }
}
