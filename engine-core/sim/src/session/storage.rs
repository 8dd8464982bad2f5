//! What a game keeps from one run to the next, and what it hears from whoever keeps that in files.

use crate::input::Unsaved;
use crate::state::{Event, Note, Scope, Sim, Stage, Step, System};
use crate::variable::{Variable, numbered};
use backlot_document::components::{PlayerSlot, Trigger};
use backlot_document::{Language, Renamed, Settings};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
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

impl System for Saves {
    const NAME: &str = "storage";
    const SCOPE: Scope = Scope::Run;
    const STEPS: &[Step] = &[(Stage::Begin, hear_from_storage), (Stage::Present, keep_lasting)];

    /// The slots are shared between copies.
    fn bytes(&self) -> usize {
        100 * (self.slots.len() + self.lasting.len())
    }
}

/// The variable that is on while a slot holds a game.
pub(crate) fn flag_of(slot: &str) -> String {
    format!("saved_{slot}")
}

impl Saves {
    /// The variables that a game begins with.
    pub(crate) fn variables(&self) -> BTreeMap<String, Variable> {
        let flags = self
            .slots
            .keys()
            .map(|slot| (flag_of(slot), Variable::Flag(!self.unwritten.contains(slot))));
        self.lasting.clone().into_iter().chain(flags).collect()
    }
}

/// A name with a `#` stands for one of each player.
fn lasting_names(settings: &Settings) -> impl Iterator<Item = Cow<'_, str>> {
    let language = settings.languages.first().map(|_| Language::VARIABLE);
    settings
        .lasting
        .iter()
        .map(String::as_str)
        .chain(language)
        .flat_map(|name| {
            let players = if name.ends_with('#') { PlayerSlot::MOST } else { 1 };
            (1..=players).map(move |player| numbered(name, || Some(player)))
        })
}

fn is_lasting(settings: &Settings, name: &str) -> bool {
    lasting_names(settings).any(|lasting| lasting == name)
}

/// Gives a game that has not been stepped what earlier runs have kept.
pub(crate) fn take_saves(sim: &mut Sim, mut saves: Saves) {
    let settings = sim.world.assets().settings();

    for (name, value) in saves
        .lasting
        .extract_if(.., |name, _| !is_lasting(settings, name))
        .collect::<Vec<_>>()
    {
        let present = settings.last_name(&Renamed::Variable, &name);
        if is_lasting(settings, present) {
            saves.lasting.entry(present.into()).or_insert(value);
        }
    }
    sim.state.variables.extend(saves.variables());
    *sim.get_mut() = saves;
}

pub(crate) fn keep_lasting(sim: &mut Sim) {
    let saves = sim.systems.get_mut::<Saves>();
    for name in lasting_names(sim.world.assets().settings()) {
        let name = &*name;
        if let Some(value) = sim.state.variables.get(name)
            && !sim.state.scene_variables.contains_key(name)
            && saves
                .lasting
                .get(name)
                .map_or(value.amount() != 0.0, |old| old != value)
        {
            saves.lasting.insert(name.into(), value.clone());
        }
    }
}

/// It counts as written, unless the next turn says otherwise.
pub(crate) fn fill_slot(sim: &mut Sim, slot: &str, text: String) {
    let saves = sim.get_mut::<Saves>();
    saves.slots.insert(slot.into(), text.into());
    saves.unwritten.remove(slot);
    sim.state.variables.set(flag_of(slot), Variable::Flag(true));
}

pub(crate) fn fail_to_save(sim: &mut Sim, why: String) {
    sim.notes.add(Note {
        for_player: Some(Unsaved::NOTICE),
        ..Note::error(why)
    });
    sim.state.events.push(Event::named(Trigger::Message, SAVE_FAILED));
}

pub(crate) fn fail_to_load(sim: &mut Sim, slot: &str, why: String) {
    let notice = if sim.get::<Saves>().slots.contains_key(slot) {
        "The saved game could not be loaded"
    } else {
        "There is no saved game to load"
    };
    sim.notes.add(Note {
        for_player: Some(notice),
        ..Note::error(why)
    });
    sim.state.events.push(Event::named(Trigger::Message, LOAD_FAILED));
}

/// Storage lies outside the game, so what happens there comes with a turn, and a recording holds it.
fn hear_from_storage(sim: &mut Sim) {
    for Unsaved { slot, has_earlier } in &sim.turn.unsaved {
        if !has_earlier {
            sim.systems.get_mut::<Saves>().unwritten.insert(slot.clone());
        }
        sim.state.variables.set(flag_of(slot), Variable::Flag(*has_earlier));
        sim.state.events.push(Event::named(Trigger::Message, SAVE_FAILED));
    }
    for (name, value) in &sim.turn.lasting {
        if is_lasting(sim.world.assets().settings(), name) {
            sim.state.variables.set(name, value.clone());
        }
    }
}
