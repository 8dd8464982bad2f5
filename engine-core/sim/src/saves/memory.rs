//! What outlives a scene: the entities that stay as they were left, and those that travel on.
//!
//! A scene that has been left is kept as a saved game keeps the present one, so it outlives updates of the game in the same way.

use super::entities::{Differences, Homes};
use super::travelling::{Luggage, travellers_in, unpack};
use crate::entities::{self, bring_up_to_date, fresh_world, is_loose};
use crate::session::players::{self, owner_of};
use crate::state::{Changed, Scope, Sim, System};
use crate::systems::bodies;
use crate::variable::EntityVariables;
use backlot_document::components::StayAsLeft;
use backlot_document::{Area, AssetPath, ComponentType, Entity, Id};
use backlot_world::World;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What a game knows of some entities besides their components.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct States {
    /// For each entity, what each system [remembers](System::remember) of it.
    systems: BTreeMap<Id, BTreeMap<String, Value>>,
    pub variables: EntityVariables,
}

impl States {
    fn take_in(&mut self, sim: &Sim, id: Id, travels: bool) {
        for system in sim.systems.registrations() {
            if let Some(state) = (system.remember)(sim, id, travels) {
                self.systems.entry(id).or_default().insert(system.name.into(), state);
            }
        }
        for (name, value) in sim.state.entity_variables.of(id) {
            self.variables.set(id, name, value.clone());
        }
    }

    fn forget(&mut self, id: Id) {
        self.systems.remove(&id);
        self.variables.forget(id);
    }

    fn give_back(self, sim: &mut Sim) {
        let is_there = |id: &Id| sim.world.scene().get(*id).is_some();
        for id in self.variables.entities().filter(is_there) {
            for (name, value) in self.variables.of(id) {
                sim.state.entity_variables.set(id, name, value.clone());
            }
        }
        let ids: Vec<Id> = self.systems.keys().copied().filter(is_there).collect();
        if ids.is_empty() {
            return;
        }
        let changed = Changed::of(&sim.world, ids.iter().copied());
        entities::rest(sim, &changed);
        for id in ids {
            for system in sim.systems.registrations() {
                if let Some(state) = self.systems[&id].get(system.name) {
                    (system.recall)(sim, id, state);
                }
            }
        }
        entities::enrol(sim, &changed);
        for system in sim.systems.registrations() {
            (system.after_edit)(sim, &changed);
        }
    }
}

/// A scene as it was left.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LeftScene {
    pub differences: Differences,
    pub states: States,
}

/// What waits for the next scene to have begun.
#[derive(Clone, Default)]
struct Arrival {
    staying: States,
    travelling: States,
    /// The cells that are not as they were placed, by their layer.
    cells: Vec<(Id, Area)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// All but the present one.
    pub(super) scenes: BTreeMap<AssetPath, Arc<LeftScene>>,
    pub(super) homes: Homes,
    /// The placed entities of the present scene that have had the mark. Those that are gone stay so.
    marked: Arc<BTreeSet<Id>>,
    /// Where each traveller came into the present scene.
    entered_at: BTreeMap<Id, Vec3>,
    /// Later scenes count their spawns on from this, so that none gets the id of one that is kept.
    spawned: u64,
    #[serde(skip)]
    arrival: Option<Arrival>,
}

impl System for Memory {
    const NAME: &str = "memory";
    const SCOPE: Scope = Scope::Game;

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let world = &sim.world;
        if !world.has_any(StayAsLeft::KEY) {
            return;
        }
        let ids: Vec<Id> = if changed.is_everything() {
            world.with::<StayAsLeft>().collect()
        } else {
            changed
                .listed()
                .filter(|id| world.component::<StayAsLeft>(*id).is_some())
                .collect()
        };
        let marked = &mut sim.systems.get_mut::<Self>().marked;
        for id in ids {
            if !marked.contains(&id) && !sim.state.born.contains_key(&id) {
                Arc::make_mut(marked).insert(id);
            }
        }
    }

    fn before_new_game(sim: &mut Sim) {
        *sim.get_mut() = Self::default();
    }

    fn before_leave(sim: &mut Sim, next: &mut World, arrive_at: &str) {
        let mut memory = sim.get::<Self>().clone();
        let mut arrival = Arrival::default();
        let mut luggage = memory.leave(sim, next, &mut arrival.travelling);
        let is_again = next.path() == sim.world.path();
        for traveller in &mut luggage {
            traveller.entered_at = if is_again {
                memory.entered_at.get(&traveller.root()).copied()
            } else {
                None
            };
        }
        let mut homes = std::mem::take(&mut memory.homes);
        homes.retain(|id, _| luggage.iter().any(|traveller| traveller.holds(*id)));
        memory.homes = homes;
        let travelling: Vec<Id> = luggage.iter().flat_map(Luggage::ids).collect();
        memory.entered_at = unpack(luggage, next, arrive_at, |next| memory.restore(sim, next, &mut arrival));
        for id in travelling {
            arrival.staying.forget(id);
        }
        memory.arrival = Some(arrival);
        *sim.get_mut() = memory;
    }

    fn arrive(sim: &mut Sim, _: &Changed) {
        let memory = sim.systems.get_mut::<Self>();
        let Some(Arrival {
            staying,
            travelling,
            cells,
        }) = memory.arrival.take()
        else {
            return;
        };
        sim.state.spawned = sim.state.spawned.max(memory.spawned);
        for (layer, area) in cells {
            entities::tell_of_cells(sim, layer, &area);
        }
        staying.give_back(sim);
        travelling.give_back(sim);
    }

    /// Copies share what is kept of each scene.
    fn bytes(&self) -> usize {
        100 * (self.scenes.len() + self.homes.len() + self.entered_at.len())
    }
}

impl Memory {
    /// Keeps what is to stay of the present scene, and returns what travels on, whose states go into `travelling`.
    fn leave(&mut self, sim: &mut Sim, next: &World, travelling: &mut States) -> Vec<Luggage> {
        let marked = std::mem::take(&mut self.marked);
        let travellers = travellers_in(sim, next);
        if marked.is_empty() && travellers.is_empty() && !sim.world.has_any(StayAsLeft::KEY) {
            return Vec::new();
        }
        let path = sim.world.path();
        let (Some(project), Some(mut placed)) = (&sim.setup.project, fresh_world(sim, path)) else {
            return Vec::new();
        };
        self.spawned = sim.state.spawned;
        let mut left = world_at_rest(sim);

        let mut luggage = Vec::new();
        for root in travellers {
            let Some(traveller) = Luggage::pack(sim, &mut left, root) else {
                continue;
            };
            for id in traveller.ids() {
                travelling.take_in(sim, id, true);
                let is_first_of_its_branch =
                    |entity: &Arc<Entity>| entity.parent.is_none_or(|parent| !traveller.holds(parent));
                if placed.scene().get(id).is_some_and(is_first_of_its_branch) {
                    self.homes.insert(id, path.clone());
                }
            }
            luggage.push(traveller);
        }

        let roots: Vec<Id> = left
            .with::<StayAsLeft>()
            .map(|id| first_to_come(&placed, &left, id))
            .collect();
        let mut differences = Differences::additions(project, &mut placed, &left, &self.homes);
        // What belongs to a player who is away has been taken out, and not destroyed.
        let is_away = |id: &Id| owner_of(&placed, *id).is_some_and(|player| !players::present(sim).has(player));
        let gone = marked
            .iter()
            .filter(|id| left.scene().get(**id).is_none() && !is_away(id));
        let branches = |root: &Id| [&placed, &left].map(|world| world.scene().branch(*root));
        let kept: BTreeSet<Id> = (roots.iter().chain(gone).flat_map(branches).flatten())
            .map(|entity| entity.id)
            .collect();
        differences.compare(&placed, &left, |id| kept.contains(&id));
        let mut states = States::default();
        for id in kept.into_iter().filter(|id| left.scene().get(*id).is_some()) {
            states.take_in(sim, id, false);
        }
        self.scenes
            .insert(path.clone(), Arc::new(LeftScene { differences, states }));
        luggage
    }

    /// Makes a scene as it was left.
    fn restore(&mut self, sim: &Sim, world: &mut World, arrival: &mut Arrival) {
        let (Some(project), Some(left)) = (&sim.setup.project, self.scenes.remove(world.path())) else {
            return;
        };
        let LeftScene { differences, states } = Arc::unwrap_or_clone(left);
        self.marked = Arc::new(differences.gone.iter().copied().collect());
        self.homes.extend(differences.brought.clone());
        arrival.cells = differences.changed_cells().collect();
        arrival.staying = states;
        differences.apply(project, world);
    }
}

/// With no clip's pose on anything, and its free bodies where they have got to. Joints are measured from where theirs were placed.
fn world_at_rest(sim: &Sim) -> World {
    let mut copy = sim.clone();
    entities::rest(&mut copy, &Changed::everything());
    let jointed = bodies::jointed(sim);
    let mut moved = Vec::new();
    for (id, _) in copy.physics.stances(0.0) {
        if let Some(body) = copy
            .world
            .scene()
            .get(id)
            .filter(|body| is_loose(&copy, body) && !jointed.contains(&id))
        {
            let mut body = Entity::clone(body);
            bring_up_to_date(&copy, &mut body);
            moved.push(body);
        }
    }
    copy.world.replace(moved);
    copy.world
}

/// An entity that the scene does not have as it was placed comes back only with all such above it.
fn first_to_come(placed: &World, now: &World, id: Id) -> Id {
    let added = now
        .scene()
        .lineage(id)
        .filter(|above| placed.scene().get(above.id).is_none());
    added.last().map_or(id, |first| first.id)
}
