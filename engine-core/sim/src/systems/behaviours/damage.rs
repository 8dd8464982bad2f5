//! Damage: hurting what is touched.

use super::health::{Health, can_be_hurt, health_left, hurt};
use super::{Behaviour, OnTouch, Touch, register_behaviour};
use crate::physics::{Surface, solids_of};
use crate::state::{Sim, Stage, Step, System};
use crate::systems::bodies::Bodies;
use crate::systems::characters::Characters;
use backlot_document::components::{TileLayer, TopDown, Traits};
use backlot_document::{ComponentType, Id, component, traits};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

component! {
    /// Hurts what has Health and touches it, or anything under it. Of a tile layer, only the sensor tiles hurt.
    Damage {
        /// What it takes from Health.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.1))]
        amount: u32 = 1,
        /// How fast a character is thrown back.
        #[schemars(range(min = 0, max = 100), extend("x-unit" = " m/s", "x-step" = 0.1))]
        knockback: f32 = 8.0,
        /// It hurts only characters, so that enemies leave each other alone.
        #[schemars(title = "Players only")]
        only_characters: bool = true,
        /// A character that lands on it bounces off unhurt, and takes 1 from this entity's own Health.
        stompable: bool = false,
    }
}

impl ComponentType for Damage {
    const NAME: &str = "Damage";
    const TRAITS: Traits = traits![READ_AFRESH, WANTS_SENSOR, WANTS_COLLIDER];
}

/// How high a character bounces off what it stomps on, in metres.
const BOUNCE: f32 = 1.5;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hazards;

register_behaviour!(Hazards);

impl Behaviour for Hazards {
    type Component = Damage;
    const ORDER: u32 = 20;
    const ON_TOUCH: Option<OnTouch<Damage>> = Some(touched);
}

fn touched(sim: &mut Sim, id: Id, damage: &Damage, touch: Touch) {
    if touch.sensor || sim.world.component::<TileLayer>(touch.part).is_none() {
        deal(sim, id, damage, touch.part, touch.other);
    }
}

impl System for Hazards {
    const NAME: &str = Damage::NAME;
    const STEPS: &[Step] = &[(Stage::Behave, hurt_what_stands_still)];
}

/// `part` is the entity itself, or the one under it that `victim` touches.
fn deal(sim: &mut Sim, id: Id, damage: &Damage, part: Id, victim: Id) {
    let is_spared = damage.only_characters && !sim.is_character(victim);
    if is_spared || health_left(sim, id).is_some_and(|left| left <= 0) {
        return;
    }
    let up = sim.world.up();
    let metre = sim.world.metre();
    let falls = sim.world.component::<TopDown>(victim).is_none();
    let position = sim.stance(victim).position;
    let away = position - sim.stance(id).position;

    let came_down = sim
        .get::<Bodies>()
        .previous(victim)
        .is_some_and(|was| (was.position - position).dot(up) > 0.0);
    if damage.stompable && falls && came_down && away.dot(up) > 0.25 * metre {
        let speed = (2.0 * sim.world.gravity() * BOUNCE * metre).sqrt();
        hurt(sim, id, 1, Some(victim));
        sim.get_mut::<Characters>().throw(victim, up * speed);
        return;
    }

    if !sim
        .world
        .nearest::<Health>(victim)
        .is_some_and(|(living, _)| can_be_hurt(sim, living))
    {
        return;
    }
    hurt(sim, victim, damage.amount.into(), Some(id));
    let Some(character) = sim.get::<Characters>().get(victim) else {
        return;
    };
    // A layer's origin says nothing of where its spikes are.
    let mut way: Vec3 = if sim.world.component::<TileLayer>(part).is_some() {
        -character.velocity
    } else {
        away
    };
    if falls {
        way = way.reject_from_normalized(up).normalize_or_zero() + up;
    }
    if damage.knockback > 0.0
        && let Some(way) = way.try_normalize()
    {
        sim.get_mut::<Characters>()
            .throw(victim, way * damage.knockback * metre);
    }
}

/// An entity with Damage, or one under it, and the one with or under Health that it overlaps.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Overlap {
    hazard: Id,
    victim: Id,
}

/// The physics reports a touch only if one of the two is a body that moves.
fn hurt_what_stands_still(sim: &mut Sim) {
    for Overlap { hazard, victim } in still_overlaps(sim) {
        let Some((living, _)) = sim.world.nearest::<Health>(victim) else {
            continue;
        };
        if !sim.world.is_within(hazard, living)
            && !sim.get::<Bodies>().overlap(hazard, victim)
            && let Some((id, damage)) = sim.world.nearest::<Damage>(hazard)
        {
            let damage = damage.clone();
            deal(sim, id, &damage, hazard, victim);
        }
    }
}

/// Those in which one of the two is a sensor.
fn still_overlaps(sim: &mut Sim) -> BTreeSet<Overlap> {
    let mut overlaps = BTreeSet::new();
    let mut has_tiles = false;
    for id in sim.each::<Damage>() {
        if sim
            .world
            .component::<Damage>(id)
            .is_none_or(|damage| damage.only_characters)
        {
            continue;
        }
        has_tiles |= sim.world.scene().branch(id).any(|part| part.has::<TileLayer>());
        for (hazard, surface) in overlapped_by(sim, id) {
            overlaps.insert(Overlap {
                hazard,
                victim: surface.owner,
            });
        }
    }
    // A layer may have any number of tiles, so its victims look for them instead.
    if has_tiles {
        for id in sim.each::<Health>() {
            for (victim, surface) in overlapped_by(sim, id) {
                if surface.tile && surface.is_sensor() {
                    overlaps.insert(Overlap {
                        hazard: surface.owner,
                        victim,
                    });
                }
            }
        }
    }
    overlaps
}

/// For each part of an entity that is on no moving body, what it overlaps, if either is a sensor.
fn overlapped_by(sim: &mut Sim, root: Id) -> Vec<(Id, Surface)> {
    let mut found = Vec::new();
    for part in sim.world.scene().branch(root) {
        if sim.body_of(part.id).is_some() || sim.is_character(part.id) {
            continue;
        }
        let Some((solids, surface)) = solids_of(&sim.world, part) else {
            continue;
        };
        for solid in solids {
            sim.physics.prepare(&sim.world, solid.bounds());
            for (_, other) in sim.physics.near(&solid, 0.0) {
                if (surface.is_sensor() || other.is_sensor()) && surface.layers.meet(other.layers) {
                    found.push((part.id, other.clone()));
                }
            }
        }
    }
    found
}
