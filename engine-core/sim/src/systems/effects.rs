//! The screen effects that rules bring in, and the particles that a game has sent out.

use crate::state::{Sim, Stage, Step, System};
use backlot_document::components::{Effect, Particles, ScreenEffect};
use backlot_document::{Color, Id};
use backlot_world::drawing::LiveDrawing;
use backlot_world::frame::{Puff, particles_of};
use backlot_world::{Particle, World};
use glam::Affine3A;
use serde::{Deserialize, Serialize};

const KINDS: [Effect; 4] = [Effect::Fade, Effect::Grey, Effect::Blur, Effect::Shake];
const MOST_PUFFS: usize = 20_000;

/// The level that an effect goes to, and how far it goes in a tick.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Goal {
    level: f32,
    step: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Effects {
    now: ScreenEffect,
    /// For each of the [`KINDS`].
    goals: [Goal; 4],
    #[serde(skip)]
    puffs: Vec<Puff>,
}

impl System for Effects {
    const NAME: &str = "effects";
    const STEPS: &[Step] = &[(Stage::Present, approach_goals), (Stage::Present, emit)];

    fn bytes(&self) -> usize {
        self.puffs.len() * size_of::<Puff>()
    }
}

impl Effects {
    pub(crate) fn now(&self) -> &ScreenEffect {
        &self.now
    }
}

/// A shake is at its level at once, and dies away.
pub(crate) fn begin_effect(sim: &mut Sim, kind: Effect, to: f32, seconds: f32, color: Color) {
    let ticks = sim.ticks_in(seconds).max(1) as f32;
    let Effects { now, goals, .. } = sim.get_mut();
    if kind == Effect::Fade && to > 0.0 {
        now.color = color;
    }
    let Some((level, index)) = now.level_mut(kind).zip(KINDS.iter().position(|known| *known == kind)) else {
        return;
    };
    if !to.is_finite() {
        return;
    }
    let mut goal = to.clamp(0.0, 1.0);
    if kind == Effect::Shake {
        *level = std::mem::take(&mut goal);
    }
    goals[index] = Goal {
        level: goal,
        step: (goal - *level).abs() / ticks,
    };
}

fn approach_goals(sim: &mut Sim) {
    let Effects { now, goals, .. } = sim.get_mut();
    for (kind, goal) in KINDS.into_iter().zip(goals) {
        if let Some(level) = now.level_mut(kind) {
            *level += (goal.level - *level).clamp(-goal.step.abs(), goal.step.abs());
        }
    }
}

/// An emitter's matrix, where it is now.
fn place_of(sim: &Sim, id: Id) -> Affine3A {
    sim.stance(id).matrix() * sim.world.stance(id).inverse().matrix() * sim.world.scene().place(Some(id))
}

fn has_room(sim: &Sim) -> bool {
    sim.get::<Effects>().puffs.len() < MOST_PUFFS
}

/// From the entity's emitter, and from those under it.
pub(crate) fn burst(sim: &mut Sim, id: Id, count: u32) {
    if has_room(sim) {
        let emitters = sim.world.scene().branch(id);
        let puffs: Vec<Puff> = emitters
            .filter_map(|entity| Puff::burst(&sim.world, entity, || place_of(sim, entity.id), sim.state.age, count))
            .collect();
        sim.get_mut::<Effects>().puffs.extend(puffs);
    }
}

fn emit(sim: &mut Sim) {
    if sim.is_paused {
        return;
    }
    let age = sim.state.age;
    let mut new = Vec::new();
    for (entity, particles) in sim.world.all::<Particles>() {
        if has_room(sim) && !sim.world.scene().is_hidden(entity.id) {
            let begins = particles.emitting && age == sim.state.born.get(&entity.id).copied().unwrap_or(1);
            let burst = if begins { particles.burst } else { 0 };
            new.extend(Puff::steady(
                &sim.world,
                entity,
                || place_of(sim, entity.id),
                age,
                burst,
            ));
        }
    }
    let puffs = &mut sim.systems.get_mut::<Effects>().puffs;
    puffs.retain(|puff| puff.lasts(&sim.world, age));
    puffs.extend(new);
}

/// The time, in ticks, of a picture that has been brought to `blend`.
pub(super) fn shown_time(sim: &Sim, blend: f32) -> f64 {
    let ago = if sim.is_still() { 0.0 } else { 1.0 - blend };
    sim.state.age as f64 - f64::from(ago)
}

/// For a picture that has been brought to `blend`.
pub(crate) fn particles<'a>(sim: &Sim, picture: &'a World, blend: f32) -> Vec<Particle<'a>> {
    particles_of(picture, &sim.get::<Effects>().puffs, shown_time(sim, blend))
}

/// Notes the emitters that are gone or hidden, and whose particles still keep their place in the drawing order.
pub(super) fn add_departed(sim: &Sim, picture: &World, drawing: &mut LiveDrawing) {
    let scene = picture.scene();
    for (id, place) in sim.get::<Effects>().puffs.iter().filter_map(Puff::tree_place) {
        if scene.get(id).is_none() || scene.is_hidden(id) {
            drawing.departed.insert(id, place.clone());
        }
    }
}
