//! Takes any entity a little way in one step, so that the picture shows it on its way and what stands on it rides along.

use crate::entities::{self, ActionError};
use crate::physics::{Form, Hit, Solid, Surface};
use crate::state::{Sim, Stage, Step, System};
use crate::systems::bodies::Bodies;
use crate::systems::extents::collider_box;
use crate::systems::leading;
use backlot_document::{Aabb, Collision, Id};
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How much smaller than its collider the box is that walls stop, in metres. Else the floor would stop what stands on it.
const SKIN: f32 = 0.02;
const MOST_SLIDES: usize = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Carried {
    /// The kinematic bodies that were given a speed for the last step.
    bodies: BTreeSet<Id>,
}

impl System for Carried {
    const NAME: &str = "carried";
    const STEPS: &[Step] = &[(Stage::Animate, halt_bodies)];
}

fn halt_bodies(sim: &mut Sim) {
    if sim.is_paused {
        return;
    }
    for id in std::mem::take(&mut sim.get_mut::<Carried>().bodies) {
        sim.physics.put(id, sim.stance(id));
    }
}

/// It is there after the physics has stepped, whatever is in the way.
pub(super) fn carry_to(sim: &mut Sim, id: Id, to: Vec3) -> Result<(), ActionError> {
    let before = sim.stance(id);
    if entities::is_loose_kinematic(sim, id) {
        leading::send(sim, id, Stance { position: to, ..before });
        sim.get_mut::<Carried>().bodies.insert(id);
        return Ok(());
    }
    if to == before.position {
        return Ok(());
    }
    entities::shift(sim, id, to - before.position)?;
    if sim.holder(id) == Some(id) {
        entities::set_velocity(sim, id, Vec3::ZERO)?;
    }
    if to.distance(before.position) < sim.world.metre() {
        sim.get_mut::<Bodies>().remember(id, before);
    }
    Ok(())
}

/// How far an entity gets along a way, sliding along the walls that it meets. One without a collider meets none. Characters,
/// loose bodies and what is `spared` are no walls.
pub(super) fn past_walls(sim: &mut Sim, id: Id, by: Vec3, spared: Option<Id>) -> Vec3 {
    let Some((bounds, layers)) = collider_box(sim, id) else {
        return by;
    };
    let skin = SKIN * sim.world.metre();
    let reach = by.length() + skin;
    sim.physics
        .prepare(&sim.world, Aabb::spanning(bounds.min - reach, bounds.max + reach));
    let is_wall = |surface: &Surface, _: &dyn Fn() -> Option<Hit>| {
        let is_passed = |root: Id| sim.world.is_within(surface.owner, root);
        let is_loose = |body: Id| sim.physics.give(body, None, Vec3::X).is_some();
        surface.collision == Collision::Solid
            && !surface.character
            && layers.meet(surface.layers)
            && !is_passed(id)
            && !spared.is_some_and(is_passed)
            && !surface.body.is_some_and(is_loose)
    };

    let mut gone = Vec3::ZERO;
    let mut left = by;
    for _ in 0..MOST_SLIDES {
        let Some(way) = left.try_normalize() else {
            break;
        };
        let solid = Solid {
            form: Form::Box((bounds.size() / 2.0 - skin).max(Vec3::splat(skin))),
            stance: Stance::default().shifted(bounds.centre() + gone),
        };
        let Some((hit, _)) = sim.physics.sweep(&solid, way, left.length() + skin / 2.0, &is_wall) else {
            return gone + left;
        };
        let free = way * (hit.distance - skin / 2.0).max(0.0);
        gone += free;
        // Leaning a little away from the wall keeps the next sweep from meeting that again.
        let along = (left - free).reject_from_normalized(hit.normal);
        left = sim.world.flatten(along + hit.normal * along.length() * 0.01);
    }
    gone
}
