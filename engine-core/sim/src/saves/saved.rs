//! What a saved game holds, how it is taken from a game, and how a game is made of it.

use super::entities::Differences;
use super::error::SaveError;
use super::memory::Memory;
use super::updates::{Identities, Places, follow_regrouping, visit_for};
use crate::entities::{begin_scene, enrol, fresh_world, rest};
use crate::state::{AnySystem, Changed, Registration, Scope, SharedState, Sim, System};
use backlot_document::{AssetPath, Error};
use backlot_world::World;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

pub(super) const FORMAT: u64 = 2;
/// Leaves a count of ticks room to grow, whatever a file says.
pub(super) const MOST_TICKS: u64 = 1 << 60;

/// The states of some systems, by their names. A name that the game does not know is passed over.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct SystemStates(BTreeMap<String, Value>);

pub(super) type ParsedStates = BTreeMap<&'static str, Box<dyn AnySystem>>;

impl SystemStates {
    pub(super) fn of(sim: &Sim, is_wanted: impl Fn(&Registration) -> bool) -> serde_json::Result<Self> {
        let mut states = BTreeMap::new();
        for (system, state) in sim.systems.states().filter(|(system, _)| is_wanted(system)) {
            let value = state.to_json()?;
            if !value.is_null() {
                states.insert(system.name.to_owned(), value);
            }
        }
        Ok(Self(states))
    }

    pub(super) fn parse(
        mut self,
        sim: &Sim,
        name: &str,
        is_wanted: impl Fn(&Registration) -> bool,
    ) -> Result<ParsedStates, SaveError> {
        let mut states = BTreeMap::new();
        for system in sim.systems.registrations().filter(|system| is_wanted(system)) {
            if let Some(value) = self.0.remove(system.name) {
                let damaged = |cause| SaveError::Damaged {
                    name: name.into(),
                    part: system.name,
                    cause,
                };
                states.insert(system.name, (system.from_json)(value).map_err(damaged)?);
            }
        }
        Ok(states)
    }
}

pub(super) fn is_saved(system: &Registration) -> bool {
    system.scope != Scope::Run
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Saved {
    format: u64,
    scene: Option<AssetPath>,
    identities: Identities,
    differences: Differences,
    pub state: SharedState,
    /// That system is apart from the others, since it names scenes and entities as the rest of this does.
    memory: Memory,
    pub systems: SystemStates,
}

/// Reads what has been brought to the present format. `name` is for errors.
pub(super) fn from_json<T: serde::de::DeserializeOwned>(name: &str, value: &Value) -> Result<T, Error> {
    backlot_document::parse_json(name, value.to_string().as_bytes())
}

impl Saved {
    pub(super) fn of(sim: &Sim) -> Result<Self, SaveError> {
        let project = sim.setup.project.as_ref().ok_or(SaveError::NoProject)?;
        let placed = fresh_world(sim, sim.world.path()).ok_or(SaveError::NoProject)?;
        let mut copy = sim.clone();
        for system in sim.systems.registrations() {
            (system.before_save)(&mut copy);
        }
        rest(&mut copy, &Changed::everything());
        let memory = std::mem::take(copy.get_mut::<Memory>());
        let mut saved = Self {
            format: FORMAT,
            scene: Some(sim.world.path().clone()),
            identities: Identities::default(),
            differences: Differences::between(project, placed, &copy.world, &memory.homes),
            memory,
            systems: SystemStates::of(&copy, |system| is_saved(system) && system.name != Memory::NAME)?,
            state: copy.state,
        };
        saved.identities = Identities::of(project, &mut saved.places());
        Ok(saved)
    }

    fn places(&mut self) -> Places<'_> {
        Places {
            scene: &mut self.scene,
            differences: &mut self.differences,
            state: &mut self.state,
            memory: &mut self.memory,
        }
    }

    /// Does all that can fail, and brings it up to date with the project. `name` is for errors.
    pub(super) fn prepare(mut self, sim: &Sim, name: &str) -> Result<Loadable, SaveError> {
        let lost = || SaveError::LostScene { name: name.into() };
        let project = sim.setup.project.as_ref().ok_or_else(lost)?;
        let renames = std::mem::take(&mut self.identities).follow_renames(project, &mut self.places());
        let scene = self.scene.take().ok_or_else(lost)?;
        let spent = std::mem::take(&mut self.state.spent);
        let others = self.memory.scenes.keys().chain(self.memory.homes.values());
        let scenes = others.chain([&scene]).cloned().collect();
        let (mut saved, spent) =
            follow_regrouping(project, &scenes, self, spent).map_err(|cause| SaveError::Damaged {
                name: name.into(),
                part: "entities",
                cause,
            })?;
        saved.state.spent = spent;

        let mut systems = saved.systems.parse(sim, name, is_saved)?;
        systems.insert(Memory::NAME, Box::new(saved.memory));
        for rename in renames {
            visit_for(project, rename, |visitor| {
                for system in systems.values_mut() {
                    system.visit(visitor);
                }
            });
        }
        let mut world = fresh_world(sim, &scene).ok_or_else(lost)?;
        saved.differences.apply(project, &mut world);
        let state = SharedState {
            clock: saved.state.clock.min(MOST_TICKS),
            age: saved.state.age.min(MOST_TICKS),
            ..saved.state
        };
        Ok(Loadable { world, state, systems })
    }
}

/// A saved game that has been read and checked.
pub(super) struct Loadable {
    pub world: World,
    pub state: SharedState,
    systems: ParsedStates,
}

impl Loadable {
    pub(super) fn load_into(mut self, sim: &mut Sim) {
        sim.state = self.state.clone();
        begin_scene(sim, self.world);
        // An update of the game may have declared more variables than were saved.
        let mut variables = std::mem::take(&mut sim.state.variables);
        // The scene has begun afresh, and so have its variables.
        for name in sim.state.scene_variables.keys() {
            if let Some(saved) = self.state.variables.get(name) {
                variables.set(name, saved.clone());
            }
        }
        sim.state = SharedState {
            variables,
            scene_variables: std::mem::take(&mut sim.state.scene_variables),
            ..self.state
        };

        let everything = Changed::everything();
        rest(sim, &everything);
        for (system, state) in sim.systems.states_mut() {
            if let Some(saved) = self.systems.remove(system.name) {
                state.load(saved);
            }
        }
        enrol(sim, &everything);
        for system in sim.systems.registrations() {
            (system.after_load)(sim);
        }
    }
}
