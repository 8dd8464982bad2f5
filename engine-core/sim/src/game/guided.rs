//! The ready behaviours that move things: doors, patrols, spawners and projectiles.

use super::Game;
use super::deeds::Pending;
use crate::physics::Layers;
use crate::stance::Stance;
use crate::turn::Inputs;
use backlot_document::components::{Door, Patrol, Poses, Projectile, Spawner, Sprite};
use backlot_document::{Aabb, Id};
use glam::Vec3;

impl Game {
    /// From the entity's own space to the scene's.
    fn way_in_scene(&self, id: Id, local: Vec3) -> Vec3 {
        self.world
            .scene()
            .place(Some(id))
            .transform_vector3(if self.world.scene().is_spatial() {
                local
            } else {
                local.with_z(0.0)
            })
    }

    fn is_open(&self, id: Id, door: &Door) -> bool {
        if door.needs_a_key {
            self.carried.spent.contains(&(self.world.path().clone(), id))
        } else {
            self.is_on(&door.variable)
        }
    }

    /// The way that a patrol sets out, and how far it may go.
    fn beat(&self, id: Id, patrol: &Patrol) -> (Vec3, Option<f32>) {
        let to = self.way_in_scene(id, patrol.to);
        to.try_normalize()
            .map_or((Vec3::X, None), |way| (way, Some(to.length())))
    }

    /// The way that a patrol faces, and whether it walks.
    pub(super) fn patrol_look(&self, id: Id) -> Option<(bool, Vec3)> {
        let (patrol, back) = (
            self.component::<Patrol>(id)?,
            self.conduct.patrols.get(&id).is_some_and(|(_, back)| *back),
        );
        Some((
            patrol.speed > 0.0 && !self.conduct.dead.contains(&id),
            self.beat(id, patrol).0 * if back { -1.0 } else { 1.0 },
        ))
    }

    /// Where a door or a patrol belongs now.
    pub(super) fn guided_stance(&self, id: Id) -> Option<Stance> {
        let rest = self.world.stance(id);
        if let Some(door) = self.component::<Door>(id) {
            let share = self
                .conduct
                .doors
                .get(&id)
                .copied()
                .unwrap_or(self.is_open(id, door).into());
            let to = Some(self.way_in_scene(id, door.to))
                .filter(|to| *to != Vec3::ZERO)
                .unwrap_or(self.world.up() * 2.0 * self.world.metre());
            return Some(rest.shifted(to * share * share * (3.0 - 2.0 * share)));
        }
        let ((way, _), (gone, back)) = (
            self.beat(id, self.component(id)?),
            self.conduct.patrols.get(&id).copied().unwrap_or_default(),
        );
        let level = (if back { -way } else { way })
            .with_y(0.0)
            .try_normalize()
            .filter(|_| self.world.scene().is_spatial());
        Some(Stance {
            turn: level.map_or(rest.turn, |way| self.world.facing(way)),
            ..rest.shifted(way * gone)
        })
    }

    /// Takes the doors and the patrols a step further.
    pub(super) fn guide(&mut self) {
        let (roster, dt) = (self.roster.clone(), self.world.tick());
        for (id, door) in Vec::from_iter(
            roster
                .cast
                .doors
                .iter()
                .filter_map(|id| Some((*id, self.component::<Door>(*id)?.clone()))),
        ) {
            let (goal, step) = (f32::from(self.is_open(id, &door)), dt / door.travel.max(dt));
            let share = self.conduct.doors.entry(id).or_insert(goal);
            let begins = (goal - *share).abs() >= 1.0;
            *share += (goal - *share).clamp(-step, step);
            begins.then(|| self.sound_of(id, &door.sound));
        }
        roster.cast.patrols.iter().for_each(|id| _ = self.patrol(*id));
    }

    fn patrol(&mut self, id: Id) -> Option<()> {
        let patrol = self
            .component::<Patrol>(id)
            .filter(|_| !self.conduct.dead.contains(&id))?;
        let ((out, length), step) = (
            self.beat(id, patrol),
            patrol.speed * self.world.metre() * self.world.tick(),
        );
        let (gone, back) = self.conduct.patrols.get(&id).copied().unwrap_or_default();
        let (way, metre, up) = (if back { -out } else { out }, self.world.metre(), self.world.up());
        let shown = || self.world.space().bounds_of(id);
        let solid = Aabb::around(self.world.collider_lines(id).into_iter().flat_map(|(ends, _)| ends)).or_else(shown);
        let (centre, half) = solid.map_or((self.world.position(id), Vec3::splat(metre / 4.0)), |bounds| {
            (bounds.centre(), bounds.size() / 2.0)
        });
        let (centre, reach, layers) = (
            centre + out * gone,
            half.dot(way.abs()) + step,
            Layers::named(self.world.assets().settings(), ""),
        );
        let mut meets = |from: Vec3, by: Vec3| {
            let found = self.cast_past([from, from + by], 0.0, layers, &[id]);
            found.is_some_and(|(hit, _)| self.holder(hit.entity).is_none())
        };
        let down = -up * (half.y + metre / 2.0);
        let at_ledge = length.is_none() && meets(centre, down) && !meets(centre + way * reach, down);
        let next = gone + if back { -step } else { step };
        let turns =
            at_ledge || length.is_some_and(|length| !(0.0..=length).contains(&next)) || meets(centre, way * reach);
        self.conduct
            .patrols
            .insert(id, if turns { (gone, !back) } else { (next, back) });
        self.component::<Poses>(id).is_none().then_some(())?;
        let sprite = self
            .component::<Sprite>(id)
            .filter(|sprite| sprite.flip_x != (way.x < 0.0) && way.x != 0.0)?
            .clone();
        self.world.change(id, |entity| {
            entity.set(Sprite {
                flip_x: way.x < 0.0,
                ..sprite
            })
        });
        Some(())
    }

    pub(super) fn run_spawners(&mut self, input: &Inputs, pending: &mut Pending) {
        for id in self.roster.clone().cast.spawners.iter().copied() {
            let is_due = |spawner: &&Spawner| {
                let waited = self
                    .conduct
                    .spawned
                    .get(&id)
                    .is_none_or(|last| self.logic.age >= last.saturating_add(self.ticks_in(spawner.every)));
                waited
                    && self.allows(&spawner.only_when)
                    && (spawner.action.is_empty() || input.of(self.owner(id)).holds(&spawner.action))
                    && self.conduct.owners.values().filter(|owner| **owner == id).count() < spawner.at_most as usize
            };
            let Some(spawner) = self.component::<Spawner>(id).filter(is_due).cloned() else {
                continue;
            };
            let ((muzzle, way), turn) = (
                self.muzzle(id),
                self.stance(id).turn * self.world.stance(id).turn.inverse(),
            );
            let mut offset = turn * self.way_in_scene(id, spawner.offset);
            offset.x *= if !self.world.scene().is_spatial() && way.dot(self.stance(id).turn * Vec3::X) < 0.0 {
                -1.0
            } else {
                1.0
            };
            let Some(prefab) = &spawner.prefab else { continue };
            let new = match self.spawn(prefab, muzzle + offset, pending) {
                Ok(new) => new,
                Err(error) => {
                    self.report(id, &error);
                    continue;
                }
            };
            self.conduct.spawned.insert(id, self.logic.age);
            self.conduct.owners.insert(new, id);
            self.launch(new, way);
            self.sound_of(id, &spawner.sound);
        }
    }

    /// Sends a projectile off.
    pub(super) fn launch(&mut self, id: Id, way: Vec3) -> Option<()> {
        let velocity = way.try_normalize()? * self.component::<Projectile>(id)?.speed * self.world.metre();
        self.conduct.flights.insert(id, velocity);
        let stance = Stance {
            turn: self.world.facing(way),
            ..self.stance(id)
        };
        if self.physics.stance(id).is_some() {
            self.physics.put(id, stance)
        } else {
            self.world.set_stance(id, stance)
        }
        Some(())
    }

    pub(super) fn fly_projectiles(&mut self, pending: &mut Pending) {
        let (dt, layers) = (self.world.tick(), Layers::named(self.world.assets().settings(), ""));
        for id in self.roster.clone().cast.projectiles.iter().copied() {
            let Some(projectile) = self.component::<Projectile>(id).cloned() else {
                continue;
            };
            if !self.conduct.flights.contains_key(&id) {
                self.launch(id, self.muzzle(id).1);
            }
            let velocity = self.conduct.flights.entry(id).or_default();
            *velocity -= self.world.up() * self.world.gravity() * projectile.gravity * dt;
            let (by, from, owner) = (
                *velocity * dt,
                self.stance(id).position,
                self.conduct.owners.get(&id).copied(),
            );
            let age = self
                .logic
                .age
                .saturating_sub(self.logic.born.get(&id).copied().unwrap_or(0));
            if let Some((hit, _)) = self.cast_past([from, from + by], 0.0, layers, &[id, owner.unwrap_or(id)]) {
                self.note_shot(hit.entity, owner.unwrap_or(id));
                self.hurt(hit.entity, projectile.damage.into(), owner);
                pending.doomed.push(id);
            } else if age >= self.ticks_in(projectile.life) {
                pending.doomed.push(id);
            } else if let Err(error) = self.shift(id, by, pending) {
                self.report(id, &error);
            }
        }
    }
}
