//! Loot, which an entity leaves as it dies or is destroyed.

use super::casting::{Ray, cast_past};
use super::health::is_dead;
use crate::entities::{self, ActionError};
use crate::state::{Sim, Stage, Step, System};
use crate::systems::extents;
use backlot_document::components::{Loot, LootDrop, LootTime, TileLayer};
use backlot_document::{ComponentType, Id};
use backlot_world::chance::random;
use glam::{Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Of picks, and of the count of each.
const MOST: u32 = 100;
/// How far from a wall it lands, in metres.
const CLEARANCE: f32 = 0.25;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Looting;

impl System for Looting {
    const NAME: &str = Loot::NAME;
    const STEPS: &[Step] = &[(Stage::Settle, drop_from_the_doomed)];
}

fn drop_from_the_doomed(sim: &mut Sim) {
    let doomed = sim.pending.doomed.clone();
    drop_as_destroyed(sim, &doomed);
}

/// The entities with Loot at or under some others, each once.
fn holders(sim: &Sim, roots: &[Id], is_due: impl Fn(Id, LootTime) -> bool) -> BTreeSet<Id> {
    if !sim.world.has_any(Loot::KEY) {
        return BTreeSet::new();
    }
    let parts = roots.iter().flat_map(|root| sim.world.scene().branch(*root));
    let due = parts.filter(|part| part.get::<Loot>().is_some_and(|loot| is_due(part.id, loot.when)));
    due.map(|part| part.id).collect()
}

fn drop_each(sim: &mut Sim, holders: BTreeSet<Id>) {
    for id in holders {
        if let Err(error) = drop_loot(sim, id) {
            entities::report(sim, id, &error);
        }
    }
}

pub(super) fn drop_as_dying(sim: &mut Sim, id: Id) {
    let holders = holders(sim, &[id], |_, when| when != LootTime::ARuleSays);
    drop_each(sim, holders);
}

/// For entities that are about to be destroyed. What is dead has dropped its loot already.
pub(crate) fn drop_as_destroyed(sim: &mut Sim, roots: &[Id]) {
    let has_died = |id: Id| sim.world.scene().lineage(id).any(|above| is_dead(sim, above.id));
    let holders = holders(sim, roots, |id, when| {
        when == LootTime::DiesOrIsDestroyed && !has_died(id)
    });
    drop_each(sim, holders);
}

/// A tile layer drops it where the present event's contact is.
pub(crate) fn drop_loot(sim: &mut Sim, id: Id) -> Result<(), ActionError> {
    let Some(loot) = sim.world.component::<Loot>(id).cloned() else {
        return Err(ActionError::Lacks(sim.name_of(id), "Loot drop"));
    };
    if random(&mut sim.state.random) * 100.0 >= f64::from(loot.chance) {
        return Ok(());
    }
    let (place, middle) = match sim.pending.event.as_ref().and_then(|event| event.contact) {
        Some(contact) if sim.world.component::<TileLayer>(id).is_some() => (contact.point, contact.point),
        _ => (sim.stance(id).position, extents::middle(sim, id)),
    };
    for _ in 0..loot.picks.min(MOST) {
        let Some(LootDrop {
            prefab: Some(prefab),
            count,
            ..
        }) = pick(&loot.drops, random(&mut sim.state.random))
        else {
            continue;
        };
        for _ in 0..(*count).min(MOST) {
            let offset = scattered(sim, id, middle, loot.scatter);
            entities::spawn(sim, prefab, place + offset)?;
        }
    }
    Ok(())
}

/// `luck` is from 0 up to 1.
fn pick(drops: &[LootDrop], luck: f64) -> Option<&LootDrop> {
    let weight = |drop: &LootDrop| f64::from(drop.weight.max(0.0));
    let mut left = luck * drops.iter().map(weight).sum::<f64>();
    drops.iter().find(|drop| {
        left -= weight(drop);
        left < 0.0
    })
}

/// An offset within a circle, which is level in 3D, and short of any wall.
fn scattered(sim: &mut Sim, id: Id, from: Vec3, radius: f32) -> Vec3 {
    if radius <= 0.0 {
        return Vec3::ZERO;
    }
    let metre = sim.world.metre();
    let Vec2 { x, y } = Vec2::from_angle(random(&mut sim.state.random) as f32 * std::f32::consts::TAU);
    let way = if sim.world.scene().is_spatial() {
        vec3(x, 0.0, y)
    } else {
        vec3(x, y, 0.0)
    };
    let wanted = (random(&mut sim.state.random) as f32).sqrt() * radius.min(100.0) * metre;
    let ray = Ray::on_layer(&sim.world, from, from + way * (wanted + CLEARANCE * metre), "");
    let free = cast_past(sim, ray, &[id]).map_or(wanted, |(hit, _)| hit.distance - CLEARANCE * metre);
    way * free.max(0.0)
}
