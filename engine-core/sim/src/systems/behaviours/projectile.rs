//! Projectiles, which fly until they hit something.

use super::casting::{Ray, cast_past};
use super::fire::muzzle;
use super::health::hurt;
use super::{Behaviour, register_behaviour};
use crate::entities;
use crate::state::{Contact, Event, Sim, Stage, Step, System};
use backlot_document::components::{Traits, Trigger};
use backlot_document::{ComponentType, Id, component, traits};
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

component! {
    /// Flies straight on, and is gone at the first solid thing, which it hurts and counts as having shot.
    Projectile {
        /// How fast it goes.
        #[schemars(range(min = 0, max = 1000), extend("x-unit" = " m/s", "x-step" = 0.1))]
        speed: f32 = 12.0,
        /// The share of the scene's gravity that pulls it.
        #[schemars(range(min = -10, max = 10), extend("x-step" = 0.01))]
        gravity: f32 = 0.0,
        /// It is gone after so long.
        #[schemars(range(min = 0, max = 600), extend("x-unit" = " s", "x-step" = 0.02))]
        life: f32 = 3.0,
        /// What a hit takes from Health.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.1))]
        damage: u32 = 1,
    }
}

impl ComponentType for Projectile {
    const NAME: &str = "Projectile";
    const TRAITS: Traits = traits![READ_AFRESH, ACTS];
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Projectiles {
    velocities: BTreeMap<Id, Vec3>,
    /// The spawner of each, which it passes through, and which its hit counts for.
    shooters: BTreeMap<Id, Id>,
    /// How old each was as it began to fly. The component may be given to what has long been there.
    took_off: BTreeMap<Id, u64>,
}

register_behaviour!(Projectiles);

impl Behaviour for Projectiles {
    type Component = Projectile;
    const ORDER: u32 = 90;
}

impl System for Projectiles {
    const NAME: &str = Projectile::NAME;
    const STEPS: &[Step] = &[(Stage::Behave, fly_all)];

    fn forget(&mut self, id: Id) {
        self.velocities.remove(&id);
        self.shooters.remove(&id);
        self.took_off.remove(&id);
    }

    fn velocity(sim: &Sim, id: Id) -> Option<Vec3> {
        sim.get::<Self>().velocities.get(&id).copied()
    }

    fn set_velocity(sim: &mut Sim, id: Id, velocity: Vec3) -> bool {
        if sim.world.component::<Projectile>(id).is_none() {
            return false;
        }
        sim.get_mut::<Self>().velocities.insert(id, velocity);
        true
    }
}

/// Sends a projectile off. Anything else stays as it is.
pub(crate) fn launch(sim: &mut Sim, id: Id, way: Vec3, shooter: Option<Id>) {
    let Some(projectile) = sim.world.component::<Projectile>(id) else {
        return;
    };
    let projectiles = sim.systems.get_mut::<Projectiles>();
    projectiles.shooters.extend(shooter.map(|shooter| (id, shooter)));
    let Some(direction) = way.try_normalize() else {
        return;
    };
    projectiles
        .velocities
        .insert(id, direction * projectile.speed * sim.world.metre());
    let stance = Stance {
        turn: sim.world.facing(way),
        ..sim.stance(id)
    };
    if sim.physics.stance(id).is_some() {
        sim.physics.put(id, stance);
    } else {
        sim.world.set_stance(id, stance);
    }
}

fn fly_all(sim: &mut Sim) {
    for id in sim.each::<Projectile>() {
        if let Some(projectile) = sim.world.component::<Projectile>(id).cloned() {
            fly(sim, id, &projectile);
        }
    }
}

fn fly(sim: &mut Sim, id: Id, projectile: &Projectile) {
    if !sim.get::<Projectiles>().velocities.contains_key(&id) {
        let (_, way) = muzzle(sim, id);
        launch(sim, id, way, None);
    }
    let dt = sim.world.tick();
    let age = sim.age_of(id);
    let projectiles = sim.systems.get_mut::<Projectiles>();
    let flown = age.saturating_sub(*projectiles.took_off.entry(id).or_insert(age.saturating_sub(1)));
    let shooter = projectiles.shooters.get(&id).copied();
    let velocity = projectiles.velocities.entry(id).or_default();
    *velocity -= sim.world.up() * sim.world.gravity() * projectile.gravity * dt;
    let by = *velocity * dt;

    let from = sim.stance(id).position;
    let ray = Ray::on_layer(&sim.world, from, from + by, "");
    if let Some((hit, _)) = cast_past(sim, ray, &[id, shooter.unwrap_or(id)]) {
        let contact = Contact::of_hit(&sim.world, &hit);
        sim.tell(
            hit.entity,
            &Event::new(Trigger::Shot)
                .by(shooter.or(Some(id)))
                .at(Some(contact.reversed())),
        );
        if contact.cell.is_some() {
            sim.tell(
                id,
                &Event::new(Trigger::TouchedTile).by(Some(hit.entity)).at(Some(contact)),
            );
        }
        hurt(sim, hit.entity, projectile.damage.into(), shooter);
        sim.pending.doomed.push(id);
    } else if flown >= sim.ticks_in(projectile.life) {
        sim.pending.doomed.push(id);
    } else if let Err(error) = entities::shift(sim, id, by) {
        entities::report(sim, id, &error);
    }
}
