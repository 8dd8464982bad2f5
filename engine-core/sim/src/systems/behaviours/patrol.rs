//! Patrols, which go to and fro.

use super::casting::{Ray, cast_past};
use super::health::is_dead;
use super::{Behaviour, register_behaviour};
use crate::physics::collider_lines;
use crate::state::{Sim, Stage, Step, System};
use backlot_document::components::{Poses, Sprite, Traits};
use backlot_document::{Aabb, ComponentType, Id, component, traits};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

component! {
    /// Goes to and fro as a kinematic body, facing its way, and turns at walls. Draw its sprite facing right, or give it Poses.
    Patrol {
        /// How fast it goes.
        #[schemars(range(min = 0, max = 500), extend("x-unit" = " m/s", "x-step" = 0.05))]
        speed: f32 = 2.0,
        /// The far end, in its own space. With 0 it goes along x, and turns at ledges too.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        to: Vec3 = Vec3::ZERO,
    }
}

impl ComponentType for Patrol {
    const NAME: &str = "Patrol";
    const TRAITS: Traits = traits![LEADS_BODY, PHYSICAL, WANDERS, ACTS, WANTS_COLLIDER];
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Progress {
    /// From where it was placed, along the way that it set out.
    gone: f32,
    is_going_back: bool,
}

impl Progress {
    fn way(self, out: Vec3) -> Vec3 {
        if self.is_going_back { -out } else { out }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Patrols {
    progress: BTreeMap<Id, Progress>,
}

register_behaviour!(Patrols);

impl Behaviour for Patrols {
    type Component = Patrol;
    const ORDER: u32 = 70;
}

impl System for Patrols {
    const NAME: &str = Patrol::NAME;
    const STEPS: &[Step] = &[(Stage::Move, walk_all)];

    fn forget(&mut self, id: Id) {
        self.progress.remove(&id);
    }

    fn facing(sim: &Sim, id: Id) -> Option<Vec3> {
        Some(patrol_look(sim, id)?.1)
    }

    fn remember(sim: &Sim, id: Id, travels: bool) -> Option<Value> {
        let mut progress = *sim.get::<Self>().progress.get(&id)?;
        if travels {
            progress.gone = 0.0;
        }
        serde_json::to_value(progress).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        let progress = Progress::deserialize(state).map(|progress| (id, progress));
        sim.get_mut::<Self>().progress.extend(progress);
    }

    fn led_stance(sim: &mut Sim, id: Id) -> Option<Stance> {
        let (out, _) = beat(&sim.world, id, sim.world.component(id)?);
        let progress = progress_of(sim, id);
        let mut stance = sim.world.stance(id).shifted(out * progress.gone);
        if sim.world.scene().is_spatial()
            && let Some(level) = progress.way(out).with_y(0.0).try_normalize()
        {
            stance.turn = sim.world.facing(level);
        }
        Some(stance)
    }
}

fn progress_of(sim: &Sim, id: Id) -> Progress {
    sim.get::<Patrols>().progress.get(&id).copied().unwrap_or_default()
}

/// The way that a patrol sets out, and how far it may go.
fn beat(world: &World, id: Id, patrol: &Patrol) -> (Vec3, Option<f32>) {
    let to = world.way_in_scene(id, patrol.to);
    to.try_normalize()
        .map_or((Vec3::X, None), |way| (way, Some(to.length())))
}

/// Whether a patrol walks, and the way that it faces.
pub(crate) fn patrol_look(sim: &Sim, id: Id) -> Option<(bool, Vec3)> {
    let patrol = sim.world.component::<Patrol>(id)?;
    let (out, _) = beat(&sim.world, id, patrol);
    Some((patrol.speed > 0.0 && !is_dead(sim, id), progress_of(sim, id).way(out)))
}

fn walk_all(sim: &mut Sim) {
    for id in sim.each::<Patrol>() {
        if let Some(patrol) = sim.world.component::<Patrol>(id).cloned()
            && !is_dead(sim, id)
        {
            walk(sim, id, &patrol);
        }
    }
}

/// The middle and half the size of what it collides with, or else shows, where it was placed.
fn body_of(world: &World, id: Id) -> (Vec3, Vec3) {
    let solid = Aabb::around(collider_lines(world, id).into_iter().flat_map(|(ends, _)| ends));
    match solid.or_else(|| world.space().bounds_of(id)) {
        Some(bounds) => (bounds.centre(), bounds.size() / 2.0),
        None => (world.position(id), Vec3::splat(world.metre() / 4.0)),
    }
}

/// Characters are no obstacle.
fn is_blocked(sim: &mut Sim, id: Id, from: Vec3, by: Vec3) -> bool {
    let ray = Ray::on_layer(&sim.world, from, from + by, "");
    cast_past(sim, ray, &[id]).is_some_and(|(hit, _)| sim.holder(hit.entity).is_none())
}

fn walk(sim: &mut Sim, id: Id, patrol: &Patrol) {
    let (out, length) = beat(&sim.world, id, patrol);
    let step = patrol.speed * sim.world.metre() * sim.world.tick();
    let mut progress = progress_of(sim, id);
    let way = progress.way(out);
    let (centre, half) = body_of(&sim.world, id);
    let centre = centre + out * progress.gone;
    let ahead = way * (half.dot(way.abs()) + step);
    let down = -sim.world.up() * (half.y + sim.world.metre() / 2.0);

    let next = progress.gone + if progress.is_going_back { -step } else { step };
    let is_at_the_end = match length {
        Some(length) => !(0.0..=length).contains(&next),
        None => is_blocked(sim, id, centre, down) && !is_blocked(sim, id, centre + ahead, down),
    };
    if is_at_the_end || is_blocked(sim, id, centre, ahead) {
        progress.is_going_back = !progress.is_going_back;
    } else {
        progress.gone = next;
    }
    sim.get_mut::<Patrols>().progress.insert(id, progress);

    let faces_left = way.x < 0.0;
    if way.x != 0.0
        && sim.world.component::<Poses>(id).is_none()
        && let Some(sprite) = sim
            .world
            .component::<Sprite>(id)
            .filter(|sprite| sprite.flip_x != faces_left)
    {
        sim.world.set(
            id,
            Sprite {
                flip_x: faces_left,
                ..sprite.clone()
            },
        );
    }
}
