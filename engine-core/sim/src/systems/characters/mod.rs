//! The characters that players steer.

mod controller;
mod gait;
mod sliding;

pub use controller::jump_arc;
pub(crate) use controller::{Character, cycle};

use super::audio;
use super::bodies::Bodies;
use crate::physics::{Solid, is_character};
use crate::session::players::owner;
use crate::state::{Changed, Sim, Stage, Steering, Step, System};
use backlot_document::Id;
use backlot_document::components::{Platformer, TopDown, Traits, Walker};
use backlot_world::stance::{Stance, looking};
use controller::Surroundings;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Characters {
    all: BTreeMap<Id, Character>,
    /// For each that does not steer its camera, the heading of that in this step.
    #[serde(skip)]
    headings: BTreeMap<Id, f32>,
    /// Those that have fallen out of the level in this step.
    #[serde(skip)]
    fallen: Vec<Id>,
}

impl System for Characters {
    const NAME: &str = "characters";
    const STEPS: &[Step] = &[(Stage::Begin, remember_places), (Stage::Characters, move_characters)];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let ids: Vec<Id> = if changed.is_everything() {
            sim.world
                .with_trait(Traits::CHARACTER)
                .chain(sim.get::<Self>().ids())
                .collect()
        } else {
            changed.listed().collect()
        };
        for id in ids {
            if character_mut(sim, id).is_none() {
                sim.get_mut::<Self>().forget(id);
            }
        }
    }

    fn forget(&mut self, id: Id) {
        self.all.remove(&id);
    }

    fn after_rebuild(sim: &mut Sim, changed: &Changed) {
        for (id, character) in sim.systems.get::<Self>().iter().filter(|(id, _)| changed.contains(*id)) {
            if let Some(solid) = character.solid(&sim.world, id) {
                sim.physics.wear(id, &solid, true);
            }
        }
    }

    fn after_edit(sim: &mut Sim, changed: &Changed) {
        let characters = sim.systems.get_mut::<Self>();
        for id in changed.listed() {
            if let Some(character) = characters.all.get_mut(&id) {
                character.let_go(&sim.world, id);
            }
        }
    }

    /// The way that it faces.
    fn remember(sim: &Sim, id: Id, _travels: bool) -> Option<Value> {
        let character = sim.get::<Self>().get(id)?;
        serde_json::to_value((character.facing, character.faces_left)).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        if let (Some(character), Ok((facing, faces_left))) = (character_mut(sim, id), Deserialize::deserialize(state)) {
            character.facing = facing;
            character.faces_left = faces_left;
        }
    }

    fn velocity(sim: &Sim, id: Id) -> Option<Vec3> {
        Some(sim.get::<Self>().get(id)?.velocity)
    }

    fn set_velocity(sim: &mut Sim, id: Id, velocity: Vec3) -> bool {
        let up = sim.world.up();
        let Some(character) = character_mut(sim, id) else {
            return false;
        };
        character.set_velocity(velocity, up);
        true
    }

    fn push(sim: &mut Sim, id: Id, speed: Vec3) -> bool {
        let Some(character) = character_mut(sim, id) else {
            return false;
        };
        character.throw(speed);
        true
    }

    fn shift(sim: &mut Sim, id: Id, by: Vec3) -> bool {
        let to = sim.stance(id).position + by;
        let Some(character) = sim.systems.get_mut::<Self>().all.get_mut(&id) else {
            return false;
        };
        sim.world.set_position(id, to);
        character.let_go(&sim.world, id);
        sim.get_mut::<Bodies>().forget_previous(id);
        true
    }

    /// A walker faces as it is turned.
    fn facing(sim: &Sim, id: Id) -> Option<Vec3> {
        let character = sim.get::<Self>().get(id)?;
        if sim.world.scene().is_spatial() {
            Some(sim.world.stance(id).turn * Vec3::NEG_Z)
        } else {
            character.facing
        }
    }

    fn face(sim: &mut Sim, id: Id, way: Vec3) -> bool {
        let is_spatial = sim.world.scene().is_spatial();
        let Some(character) = character_mut(sim, id) else {
            return false;
        };
        character.aim(way, is_spatial);
        if is_spatial {
            let turn = looking(character.look.with_y(0.0));
            let placed = sim.world.stance(id);
            sim.world.set_stance(id, Stance { turn, ..placed });
        }
        true
    }

    fn steer(sim: &mut Sim, id: Id, steering: Option<Steering>) -> bool {
        let falls = sim.world.component::<TopDown>(id).is_none();
        let up = if falls { sim.world.up() } else { Vec3::ZERO };
        let Some(character) = character_mut(sim, id) else {
            return false;
        };
        let velocity = steering.map_or(Vec3::ZERO, |steering| steering.velocity);
        character.steered = Some(velocity);
        // One that is told to stand slows down as ever, so that it can still be thrown.
        if velocity != Vec3::ZERO || steering.is_none() {
            character.velocity = velocity + up * character.velocity.dot(up);
        }
        true
    }

    fn after_slide(sim: &mut Sim, id: Id) {
        if let Some(solid) = solid_of(sim, id) {
            sim.physics.wear(id, &solid, false);
        }
    }
}

impl Characters {
    pub(crate) fn get(&self, id: Id) -> Option<&Character> {
        self.all.get(&id)
    }

    /// In the order of their ids.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, &Character)> {
        self.all.iter().map(|(id, character)| (*id, character))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> {
        self.all.keys().copied()
    }

    pub(crate) fn set_headings(&mut self, headings: BTreeMap<Id, f32>) {
        self.headings = headings;
    }

    pub(crate) fn fallen(&self) -> &[Id] {
        &self.fallen
    }

    /// Says where one comes back to after a fall.
    pub(crate) fn set_start(&mut self, id: Id, start: Vec3) {
        if let Some(character) = self.all.get_mut(&id) {
            character.start = start;
        }
    }

    /// Has one forget how it was moving, and returns where it is to come back to.
    pub(crate) fn reset(&mut self, id: Id) -> Option<Vec3> {
        let character = self.all.get_mut(&id)?;
        character.reset();
        Some(character.start)
    }

    pub(crate) fn throw(&mut self, id: Id, velocity: Vec3) {
        if let Some(character) = self.all.get_mut(&id) {
            character.throw(velocity);
        }
    }

    /// None is carried along by a body that has leapt.
    pub(crate) fn step_off(&mut self, body: Id) {
        for character in self.all.values_mut() {
            character.step_off(body);
        }
    }
}

/// The shape that a character moves with just now.
pub(crate) fn solid_of(sim: &Sim, id: Id) -> Option<Solid> {
    sim.get::<Characters>().get(id)?.solid(&sim.world, id)
}

/// One that has just been spawned is taken in first.
fn character_mut(sim: &mut Sim, id: Id) -> Option<&mut Character> {
    if !is_character(&sim.world, sim.world.scene().get(id)?) {
        return None;
    }
    let entry = sim.systems.get_mut::<Characters>().all.entry(id);
    Some(entry.or_insert_with(|| Character::new(&sim.world, id)))
}

fn remember_places(sim: &mut Sim) {
    for id in sim.get::<Characters>().ids().collect::<Vec<_>>() {
        let stance = sim.world.stance(id);
        sim.get_mut::<Bodies>().remember(id, stance);
    }
}

fn move_characters(sim: &mut Sim) {
    let Characters { mut all, headings, .. } = std::mem::take(sim.get_mut());
    let mut fallen = Vec::new();
    let mut jumped = Vec::new();
    for (&id, character) in &mut all {
        let player = owner(sim, id);
        let surroundings = Surroundings {
            world: &mut sim.world,
            physics: &mut *sim.physics,
            input: sim.run.input.of(player),
            last_input: sim.last_input.of(player),
            heading: headings.get(&id).copied(),
        };
        let touched = character.step(id, surroundings);
        let bodies = sim.get_mut::<Bodies>();
        if touched.is_none() && bodies.forget_previous(id).is_some() {
            fallen.push(id);
        }
        for surface in touched.iter().flatten() {
            bodies.feel(id, surface);
        }
        if std::mem::take(&mut character.has_jumped) {
            jumped.push(id);
        }
    }
    *sim.get_mut() = Characters { all, headings, fallen };

    for id in jumped {
        let of_platformer = sim
            .world
            .component::<Platformer>(id)
            .and_then(|platformer| platformer.jump_sound.clone());
        let sound = of_platformer.or_else(|| sim.world.component::<Walker>(id)?.jump_sound.clone());
        audio::play_from(sim, id, sound.as_ref());
    }
}
