//! The parts of a game's state that belong to no one system.

use super::edit::Edit;
use super::events::Event;
use super::pace::Pace;
use crate::input::Inputs;
use crate::variable::{EntityVariables, Variable, Variables, numbered};
use backlot_document::components::PlayerSlot;
use backlot_document::{AssetPath, CellRect, Document, Entity, Id};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What all systems read and write. A saved game holds it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SharedState {
    /// The game's own time in ticks, which loading a saved game puts back.
    pub clock: u64,
    pub variables: Variables,
    /// The entities that are used up for good, such as a pickup that stays taken, each with its scene.
    pub spent: BTreeSet<(AssetPath, Id)>,
    /// That of [`backlot_world::chance::random`].
    pub random: u64,

    /// The ticks for which the scene has run, but for those in which it stood still.
    pub age: u64,
    pub pace: Pace,
    /// The scene's age as each later entity came.
    pub born: BTreeMap<Id, u64>,
    /// How many prefabs have been spawned in the scene, from which each takes its id.
    pub spawned: u64,
    /// Those of `variables` that are the scene's, each with the game's value that it hides.
    pub scene_variables: BTreeMap<String, Option<Variable>>,
    pub entity_variables: EntityVariables,
    /// The Only when and Shown when expressions that held as the last step ended, each as its entity and its key.
    pub holding: BTreeSet<(Id, Id)>,
    /// Those that rules and scripts have yet to hear of.
    pub events: Vec<Event>,
}

impl SharedState {
    /// In every scope, and for each player if the names end in `#`.
    pub(crate) fn rename_variable(&mut self, from: &str, to: &str) {
        self.entity_variables.rename(from, to);
        for player in 1..=PlayerSlot::MOST {
            let [from, to] = [from, to].map(|name| numbered(name, || Some(player)).into_owned());
            if let Some(value) = self.variables.remove(&from) {
                self.variables.set(&to, value);
            }
            if let Some(hidden) = self.scene_variables.remove(&from) {
                self.scene_variables.insert(to, hidden);
            }
        }
    }

    /// Removes the scene's variables, but for those that are kept.
    pub(crate) fn drop_scene_variables(&mut self, is_kept: impl Fn(&str) -> bool) {
        for (name, hidden) in self.scene_variables.extract_if(.., |name, _| !is_kept(name)) {
            self.variables.remove(&name);
            self.variables.extend(hidden.map(|value| (name, value)));
        }
    }

    pub(crate) fn leave_scene(&mut self) {
        self.drop_scene_variables(|_| false);
        let Self {
            clock,
            variables,
            spent,
            random,
            ..
        } = std::mem::take(self);
        *self = Self {
            clock,
            variables,
            spent,
            random,
            ..Self::default()
        };
    }
}

/// What a saved game leaves as it is, and a player who joins is sent.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RunState {
    /// The steps that have been taken.
    pub steps: u64,
    /// That of the present step, or between two of the last one.
    pub input: Arc<Inputs>,
}

/// What a game was made from, and who watches it. No step changes it.
#[derive(Clone, Default)]
pub(crate) struct Setup {
    /// Where other scenes and prefabs are found.
    pub project: Option<Arc<Document>>,
    /// A designer's, each with its scene. They are made again whenever that is entered.
    pub edits: Arc<Vec<(AssetPath, Edit)>>,
    /// For its recording: the seed of chance, and the place that its first character was given.
    pub seed: u64,
    pub began_at: Option<glam::Vec3>,
    /// The player whose picture and sound it gives; with none, those of all.
    pub viewer: Option<u8>,
}

/// What waits for the rules and scripts of a step to have run. Between steps it is empty.
#[derive(Clone, Default)]
pub(crate) struct Pending {
    /// The entities that have been spawned, each after its parent.
    pub spawned: Vec<Id>,
    /// Those that are destroyed as the step ends.
    pub doomed: Vec<Id>,
    /// Each entity that has been written to, as it was before.
    pub written: BTreeMap<Id, Arc<Entity>>,
    /// Those that have another parent, each with its old one.
    pub reparented: Vec<(Id, Option<Id>)>,
    /// Those whose colliders are out of date.
    pub stale: BTreeSet<Id>,
    /// The same for cells, by their layer and the first cell of their chunk.
    pub stale_cells: BTreeMap<(Id, [i32; 2]), CellRect>,
    /// The slots that are to be saved, and then loaded.
    pub to_save: BTreeSet<String>,
    pub to_load: Option<String>,
    /// The entity of the rule or script that is running, and the Other of a rule.
    pub this: Option<Id>,
    pub other: Option<Id>,
    /// The entity that its For each has come to.
    pub item: Option<Id>,
    /// The player that the rule or script which is running concerns.
    pub player: Option<u8>,
    /// The event that it answers, if any.
    pub event: Option<Event>,
}
