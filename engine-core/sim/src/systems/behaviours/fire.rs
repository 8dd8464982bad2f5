//! Guns: entities with the Fire component, which casts a ray.

use super::casting::{Ray, cast_at_hit_boxes, cast_past, figures_with_hit_boxes};
use super::health::hurt;
use crate::physics::{Hit, Surface};
use crate::session::players::owner;
use crate::state::{Contact, Event, Scope, Sim, Stage, Step, System};
use crate::systems::cameras::{Cameras, camera_of, heading_for};
use crate::systems::characters::Characters;
use crate::systems::motion;
use crate::variable::Variable;
use backlot_document::components::{Fire, GridMover, HitBox, Sprite, Trigger, Walker};
use backlot_document::{ComponentType, Id};
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A ray that an entity with the Fire component has cast.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    pub by: Id,
    pub tick: u64,
    pub from: Vec3,
    pub to: Vec3,
    pub hit: Option<Hit>,
}

impl Shot {
    pub(crate) fn seconds_ago(&self, sim: &Sim) -> f32 {
        sim.state.clock.saturating_sub(self.tick) as f32 * sim.world.tick()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Guns {
    /// The last of each entity that has fired.
    shots: BTreeMap<Id, Shot>,
}

impl System for Guns {
    const NAME: &str = "guns";
    const SCOPE: Scope = Scope::Run;
    const STEPS: &[Step] = &[(Stage::Sense, fire_all)];

    fn leave_scene(&mut self) {
        self.shots.clear();
    }
}

impl Guns {
    pub(crate) fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.shots.values()
    }
}

pub(crate) fn aims_by_camera(sim: &Sim, id: Id) -> bool {
    sim.world.scene().is_spatial()
        && sim.get::<Cameras>().active().is_some()
        && sim.holder(id).is_some_and(|holder| heading_for(sim, holder).is_none())
}

/// Where a shot begins, and its way.
pub(super) fn muzzle(sim: &Sim, id: Id) -> (Vec3, Vec3) {
    let stance = sim.stance(id);
    let character = sim.holder(id).and_then(|holder| sim.get::<Characters>().get(holder));
    if !sim.world.scene().is_spatial() {
        let is_flipped = sim.world.component::<Sprite>(id).is_some_and(|sprite| sprite.flip_x);
        let ahead = stance.turn * if is_flipped { -Vec3::X } else { Vec3::X };
        let mover = sim.mover_of(id);
        if sim.world.component::<GridMover>(mover).is_some() {
            return (stance.position, motion::facing(sim, mover));
        }
        let facing = character.and_then(|character| character.facing);
        return (stance.position, facing.unwrap_or(ahead));
    }
    let walker = sim.world.component::<Walker>(id);
    let eyes = stance.position
        + Vec3::Y
            * walker
                .zip(character)
                .map_or(0.0, |(walker, character)| character.eyes(walker));
    match camera_of(sim, owner(sim, id)) {
        // It begins beside the character, and not at what stands between that and the camera.
        Some(camera) if aims_by_camera(sim, id) => {
            let Stance { position, turn } = sim.stance(camera);
            (
                position + (eyes - position).project_onto_normalized(turn * Vec3::Z),
                turn * Vec3::NEG_Z,
            )
        }
        _ => (eyes, stance.turn * Vec3::NEG_Z),
    }
}

fn fire_all(sim: &mut Sim) {
    for id in sim.each::<Fire>() {
        let Some(gun) = sim.world.component::<Fire>(id) else {
            continue;
        };
        let is_resting = sim
            .get::<Guns>()
            .shots
            .get(&id)
            .is_some_and(|last| last.seconds_ago(sim) * sim.state.pace.scale() < gun.interval);
        if !is_resting && sim.input(owner(sim, id)).holds(&gun.action) {
            let gun = gun.clone();
            fire(sim, id, &gun);
        }
    }
}

fn fire(sim: &mut Sim, id: Id, gun: &Fire) {
    let Some(holder) = sim.world.scene().get(sim.holder(id).unwrap_or(id)) else {
        return;
    };
    let metre = sim.world.metre();
    let (from, way) = muzzle(sim, id);
    let end = from + way * gun.range.clamp(0.0, 1000.0) * metre;
    let ray = Ray {
        from,
        to: end,
        radius: 0.0,
        layers: Surface::of_character(&sim.world, holder).layers,
    };
    let passed: Vec<Id> = std::iter::once(id).chain(figures_with_hit_boxes(&sim.world)).collect();

    let mut found = cast_past(sim, ray, &passed);
    let mut part = String::new();
    let mut share = 1.0;
    if let Some((hit, hit_box)) = cast_at_hit_boxes(sim, from, found.map_or(end, |(hit, _)| hit.point), id) {
        found = Some((hit, Some(sim.mover_of(hit.entity))));
        part = hit_box.part;
        share = hit_box.damage.max(0.0);
    }
    if sim.world.has_any(HitBox::KEY) {
        sim.state.variables.set("hit_part", Variable::Text(part));
    }

    let hit = found.map(|(hit, _)| hit);
    let shot = Shot {
        by: id,
        tick: sim.state.clock,
        from,
        to: hit.map_or(end, |hit| hit.point),
        hit,
    };
    sim.get_mut::<Guns>().shots.insert(id, shot);
    if let Some((hit, body)) = found {
        if let Some(body) = body {
            sim.physics.push(body, Some(hit.point), way * gun.push * metre);
        }
        let contact = Contact::of_hit(&sim.world, &hit).reversed();
        sim.tell(hit.entity, &Event::new(Trigger::Shot).by(Some(id)).at(Some(contact)));
        hurt(sim, hit.entity, (gun.damage as f32 * share).round() as i64, Some(id));
    }
}
