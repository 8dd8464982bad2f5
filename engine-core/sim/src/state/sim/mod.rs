//! All that a game is at one tick, and the questions that every system asks of that.

mod registry;
mod system;

pub(crate) use registry::{AnySystem, Registration, Registry};
pub(crate) use system::{Parameter, Scope, Showing, Stage, Steering, Step, System};

use super::events::{Event, listens};
use super::notes::Notes;
use super::shared::{Pending, RunState, Setup, SharedState};
use crate::input::{Input, Inputs, Turn};
use crate::physics::{self, Physics, is_character, is_steered, stance_now};
use backlot_document::components::Camera;
use backlot_document::{ComponentType, Id};
use backlot_world::stance::Stance;
use backlot_world::{World, frame};
use glam::Vec3;
use registry::Systems;
use serde::Serialize;
use std::sync::Arc;

fn write_bytes(value: &impl Serialize, bytes: &mut Vec<u8>) {
    // Writing into memory cannot fail.
    _ = postcard::to_io(value, bytes);
}

/// Trees and boxes take a few times what their contents do.
fn estimate_bytes(value: &impl Serialize) -> usize {
    4 * postcard::experimental::serialized_size(value).unwrap_or(0)
}

pub(crate) fn ticks_in(world: &World, seconds: f32) -> u64 {
    (seconds.min(1e7) / world.tick()).round() as u64
}

/// What a system is given. A system's own fields are private to its module, so others go through its functions.
///
/// A clone is a snapshot: stepped with the same input, it stays the same as the original.
#[derive(Clone)]
pub(crate) struct Sim {
    /// With its bodies where they were placed; [`Sim::stance`] says where they are.
    pub world: World,
    pub physics: Box<dyn Physics>,
    pub state: SharedState,
    pub run: RunState,
    pub systems: Systems,
    pub setup: Setup,
    pub notes: Notes,
    pub pending: Pending,
    /// The turn that is being taken, and the input of the one before.
    pub turn: Turn,
    pub last_input: Arc<Inputs>,
    /// Whether the world stands still in the present step.
    pub is_paused: bool,
    /// How many entities the systems have taken in so far.
    pub entities_enrolled: u64,
    /// How many cells have been set, or had the rules for automatic tiles run on them again.
    pub cells_repainted: u64,
}

impl Sim {
    /// Its systems have yet to take the world in.
    pub(crate) fn new(world: World, registry: &'static Registry) -> Self {
        Self {
            physics: physics::empty(&world),
            world,
            state: SharedState::default(),
            run: RunState::default(),
            systems: Systems::new(registry),
            setup: Setup::default(),
            notes: Notes::default(),
            pending: Pending::default(),
            turn: Turn::default(),
            last_input: Arc::default(),
            is_paused: false,
            entities_enrolled: 0,
            cells_repainted: 0,
        }
    }

    pub(crate) fn get<T: System>(&self) -> &T {
        self.systems.get()
    }

    pub(crate) fn get_mut<T: System>(&mut self) -> &mut T {
        self.systems.get_mut()
    }

    // Steps

    pub(crate) fn take_turn(&mut self, turn: &Turn) {
        self.turn.clone_from(turn);
        self.last_input = std::mem::replace(&mut self.run.input, Arc::new(Inputs::new(turn)));
        self.state.clock += 1;
        self.run.steps += 1;
        self.notes.clear();
        self.state.pace.advance();
        self.run_stages(..=Stage::Input);
        self.is_paused = self.state.pace.is_skipping() || self.is_still();
        if !self.is_paused {
            self.state.age += 1;
        }
        self.run_stages(Stage::Animate..);
    }

    pub(crate) fn run_stages(&mut self, stages: impl std::ops::RangeBounds<Stage>) {
        for (stage, step) in self.systems.registry().steps(stages) {
            if !(self.is_paused && stage.needs_time()) {
                step(self);
            }
        }
    }

    /// Whether the world is to stand still as things are now: for a menu, or as the scene is left.
    pub(crate) fn is_still(&self) -> bool {
        self.systems.registrations().any(|system| (system.holds_still)(self))
    }

    /// Since the scene began, but for the time that it stood still.
    pub(crate) fn seconds(&self) -> f64 {
        self.state.age as f64 * f64::from(self.world.tick())
    }

    pub(crate) fn ticks_in(&self, seconds: f32) -> u64 {
        ticks_in(&self.world, seconds)
    }

    /// The ticks since an entity came, or since the scene began.
    pub(crate) fn age_of(&self, id: Id) -> u64 {
        self.state
            .age
            .saturating_sub(self.state.born.get(&id).copied().unwrap_or(0))
    }

    /// A player's, or with `None` that of all together.
    pub(crate) fn input(&self, player: Option<u8>) -> &Input {
        self.run.input.of(player)
    }

    /// Whether an input action has gone down in this step.
    pub(crate) fn is_pressed(&self, player: Option<u8>, action: &str) -> bool {
        self.input(player).holds(action) && !self.last_input.of(player).holds(action)
    }

    // Entities

    /// The entities with a component, in the Outliner's order, but for those that have been spawned in this step.
    pub(crate) fn each<T: ComponentType>(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.world.with::<T>().collect();
        // Those come last.
        while ids
            .last()
            .is_some_and(|id| self.age_of(*id) == 0 && self.pending.spawned.contains(id))
        {
            ids.pop();
        }
        ids
    }

    /// Where an entity is now.
    pub(crate) fn stance(&self, id: Id) -> Stance {
        stance_now(&self.world, &*self.physics, id)
    }

    /// In 2D, z is 0, and a camera is where its Stay within lets it be.
    pub(crate) fn position(&self, id: Id) -> Option<Vec3> {
        let origin = self.origin(id)?;
        let camera = self.world.component::<Camera>(id);
        Some(camera.map_or(origin, |camera| frame::kept_within(&self.world, camera, origin)))
    }

    /// The same, but a camera is where it would be without Stay within.
    pub(crate) fn origin(&self, id: Id) -> Option<Vec3> {
        let entity = self.world.scene().get(id)?;
        if entity.parent.is_none() && self.physics.stance(id).is_none() {
            return Some(self.world.scene().own_place(entity).translation.into());
        }
        // Working out a turn takes most of the time, and only what a body carries needs one.
        Some(if self.body_of(id).is_some() {
            self.stance(id).position
        } else {
            self.world.position(id)
        })
    }

    /// The dynamic or kinematic body that an entity is, or is under.
    pub(crate) fn body_of(&self, id: Id) -> Option<Id> {
        self.world
            .scene()
            .lineage(id)
            .map(|above| above.id)
            .find(|id| self.physics.stance(*id).is_some())
    }

    /// One that a player steers on a grid counts too.
    pub(crate) fn is_character(&self, id: Id) -> bool {
        self.world
            .scene()
            .get(id)
            .is_some_and(|entity| is_steered(&self.world, entity))
    }

    /// The character that an entity is, or is under.
    pub(crate) fn holder(&self, id: Id) -> Option<Id> {
        self.world
            .scene()
            .lineage(id)
            .find(|above| is_character(&self.world, above))
            .map(|above| above.id)
    }

    /// The character or the body that an entity is a part of, or else itself.
    pub(crate) fn mover_of(&self, id: Id) -> Id {
        self.holder(id).or_else(|| self.body_of(id)).unwrap_or(id)
    }

    pub(crate) fn name_of(&self, id: Id) -> String {
        self.world
            .scene()
            .get(id)
            .map(|entity| entity.name.clone())
            .unwrap_or_default()
    }

    /// Whether an entity, or anything that it is under, has rules or a script.
    pub(crate) fn is_heard(&self, id: Id) -> bool {
        self.world.scene().lineage(id).any(|above| listens(above))
    }

    /// Sends an event to the rules and scripts of an entity, and of all that it is under.
    pub(crate) fn tell(&mut self, id: Id, event: &Event) {
        for above in self.world.scene().lineage(id).filter(|above| listens(above)) {
            self.state.events.push(Event {
                to: Some(above.id),
                ..event.clone()
            });
        }
    }

    // What is derived from the whole state

    /// Brings a picture of this game, from any time, to `blend` of the way from the last step but one to the last. Returns
    /// the entities that changed.
    pub(crate) fn show(&self, picture: &mut World, blend: f32, through_camera: bool) -> Vec<Id> {
        picture.mirror(&self.world, |picture| {
            let mut showing = Showing {
                picture,
                blend,
                through_camera,
                skins: Vec::new(),
            };
            for system in self.systems.registrations() {
                (system.show)(self, &mut showing);
            }
            showing.skins
        })
    }

    /// The world with everything where it is now.
    pub(crate) fn picture(&self) -> World {
        let mut picture = self.world.clone();
        self.show(&mut picture, 1.0, true);
        picture
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut bytes = Vec::new();
        write_bytes(&self.state, &mut bytes);
        for (_, state) in self.systems.states().filter(|(system, _)| system.is_hashed) {
            state.write_bytes(&mut bytes);
        }
        // Where the bodies were a tick ago stands for their speeds.
        write_bytes(
            &[0.0, self.world.tick()].map(|ago| self.physics.stances(ago)),
            &mut bytes,
        );

        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        hasher.update(&bytes);
        for entity in self.world.scene().entities() {
            bytes.clear();
            write_bytes(&(entity.id, &entity.name, entity.parent, entity.hidden), &mut bytes);
            entity.tiles.write_digest(&mut bytes);
            for component in entity.components() {
                bytes.extend(component.name().as_bytes());
                component.write_bytes(&mut bytes);
            }
            hasher.update(&bytes);
        }
        hasher.digest()
    }

    /// About the memory that a snapshot takes, besides what it shares with others.
    pub(crate) fn bytes(&self) -> usize {
        let systems: usize = self.systems.states().map(|(_, state)| state.bytes()).sum();
        self.physics.bytes() + self.world.scene().entities().len() * 20 + estimate_bytes(&self.state) + systems
    }
}
