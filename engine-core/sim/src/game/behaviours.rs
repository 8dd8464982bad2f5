//! The ready behaviours that act on a touch, and health. `guided.rs` has those that move.

use super::deeds::Pending;
use super::leading::{MoverClock, PathProgress};
use super::rules::Event;
use super::{Game, numbered};
use crate::Variable;
use crate::physics::Phase;
use crate::turn::Inputs;
use backlot_document::components::{
    Button, Checkpoint, Damage, Deed, DeedKind, Door, Fate, Health, Patrol, Pickup, Projectile, SceneExit, Spawner,
    Switch, SwitchKind, TileLayer, Trigger,
};
use backlot_document::{ComponentType, Entity, Id};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The entities with behaviours that each step attends to.
#[derive(Default)]
pub(super) struct Cast {
    pub living: Vec<Id>,
    pub hazards: Vec<Id>,
    plates: Vec<Id>,
    pub doors: Vec<Id>,
    pub patrols: Vec<Id>,
    pub spawners: Vec<Id>,
    pub projectiles: Vec<Id>,
    /// Whether any acts on a touch.
    feels: bool,
}

impl Cast {
    pub(super) fn enrol(&mut self, entity: &Entity, declare: &mut impl FnMut(&String, Variable)) {
        let id = entity.id;
        if let Some(health) = entity.get::<Health>() {
            declare(&health.variable, Variable::Count(health.full.into()));
            declare(&health.tally, Variable::Count(0));
            declare(&health.when_all, Variable::Flag(false));
            self.living.push(id);
        }
        entity
            .get::<Button>()
            .into_iter()
            .for_each(|button| declare(&button.types_into, Variable::Text(String::new())));
        entity
            .get::<Pickup>()
            .into_iter()
            .for_each(|pickup| declare(&pickup.variable, Variable::Count(0)));
        if let Some(switch) = entity.get::<Switch>() {
            declare(&switch.variable, Variable::Flag(false));
            self.plates
                .extend((switch.kind == SwitchKind::WhileTouched).then_some(id));
        }
        self.hazards.extend(entity.has::<Damage>().then_some(id));
        self.doors.extend(entity.has::<Door>().then_some(id));
        self.patrols.extend(entity.has::<Patrol>().then_some(id));
        self.spawners.extend(entity.has::<Spawner>().then_some(id));
        self.projectiles.extend(entity.has::<Projectile>().then_some(id));
        self.feels |= entity.has::<Pickup>()
            || entity.has::<Switch>()
            || entity.has::<Damage>()
            || entity.has::<Door>()
            || entity.has::<Checkpoint>()
            || entity.has::<SceneExit>();
    }
}

/// What the behaviours of a scene remember. Times are the scene's age.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Conduct {
    /// For what has no variable for its health, how much it has lost.
    lost: BTreeMap<Id, i64>,
    /// Until when each cannot be hurt.
    graced: BTreeMap<Id, u64>,
    pub dead: BTreeSet<Id>,
    checkpoint: Option<Id>,
    /// How far open each door is.
    pub doors: BTreeMap<Id, f32>,
    /// How far each patrol has gone, and whether it is on its way back.
    pub patrols: BTreeMap<Id, (f32, bool)>,
    /// When each spawner last placed something, and the spawner of each that is still there.
    pub spawned: BTreeMap<Id, u64>,
    pub owners: BTreeMap<Id, Id>,
    pub flights: BTreeMap<Id, Vec3>,
    pub paths: BTreeMap<Id, PathProgress>,
    pub movers: BTreeMap<Id, MoverClock>,
}

impl Conduct {
    pub(super) fn forget(&mut self, id: Id) {
        _ = (
            self.lost.remove(&id),
            self.graced.remove(&id),
            self.dead.remove(&id),
            self.doors.remove(&id),
        );
        _ = (
            self.patrols.remove(&id),
            self.spawned.remove(&id),
            self.owners.remove(&id),
            self.flights.remove(&id),
        );
        self.paths.remove(&id);
        self.movers.remove(&id);
    }
}

impl Game {
    /// The entity itself or the nearest above it that has a component.
    pub(super) fn nearest<T: ComponentType>(&self, id: Id) -> Option<(Id, T)> {
        self.world
            .scene()
            .lineage(id)
            .find_map(|above| Some((above.id, above.get::<T>()?.clone())))
    }

    pub(super) fn health(&self, id: Id) -> Option<i64> {
        let health = self.component::<Health>(id)?;
        let lost = || i64::from(health.full) - self.conduct.lost.get(&id).unwrap_or(&0);
        Some(
            self.variables
                .get(&*numbered(&health.variable, || self.owner(id)))
                .map_or_else(lost, Variable::number),
        )
    }

    pub(super) fn set_health(&mut self, id: Id, health: &Health, left: i64) {
        let left = left.clamp(0, health.full.into());
        match health.variable.is_empty() {
            true => _ = self.conduct.lost.insert(id, i64::from(health.full) - left),
            false => self.set_number(&numbered(&health.variable, || self.owner(id)), |_| left),
        }
    }

    fn can_be_hurt(&self, id: Id) -> bool {
        self.conduct
            .graced
            .get(&id)
            .is_none_or(|until| self.logic.age >= *until)
            && self.health(id).is_some_and(|left| left > 0)
    }

    /// Takes from the Health of the entity, or of the nearest above it. A negative amount heals.
    pub(super) fn hurt(&mut self, id: Id, amount: i64, by: Option<Id>) {
        let Some((id, health)) = self
            .nearest::<Health>(id)
            .filter(|(id, _)| amount < 0 || (amount > 0 && self.can_be_hurt(*id)))
        else {
            return;
        };
        self.set_health(id, &health, self.health(id).unwrap_or(0).saturating_sub(amount));
        if amount > 0 {
            self.conduct
                .graced
                .insert(id, self.logic.age + self.ticks_in(health.grace));
            self.sound_of(id, &health.sound);
            self.tell_lineage(id, Event::by(Trigger::Hurt, by));
        }
    }

    /// Those that are left out of the picture just now, to show that they were hurt.
    pub(super) fn blinking(&self) -> impl Iterator<Item = Id> {
        let blinks = |(id, until): &(&Id, &u64)| {
            let left = until.saturating_sub(self.logic.age) as f32 * self.world.tick();
            (left * 12.0) as u32 % 2 == 1 && !self.conduct.dead.contains(id)
        };
        self.conduct
            .graced
            .iter()
            .filter(blinks)
            .map(|(id, _)| *id)
            .take_while(|_| !self.is_still())
    }

    /// Nothing begins a scene with no health.
    pub(super) fn revive(&mut self) {
        for id in self.roster.clone().cast.living.iter().copied() {
            (self.health(id) <= Some(0)).then(|| self.heal(id));
        }
    }

    pub(super) fn heal(&mut self, id: Id) {
        self.component::<Health>(id)
            .cloned()
            .into_iter()
            .for_each(|health| self.set_health(id, &health, health.full.into()));
    }

    pub(super) fn behave(&mut self, input: &Inputs, pending: &mut Pending) {
        let (roster, mut pressed) = (self.roster.clone(), BTreeSet::new());
        let contacts = self
            .contacts
            .events()
            .take_while(|_| roster.cast.feels)
            .filter(|contact| contact.phase != Phase::End);
        for contact in Vec::from_iter(contacts) {
            let [a, b] = contact.entities;
            for (touched, other) in [(a, b), (b, a)] {
                self.deal_damage(touched, other, contact.sensor);
                pressed.extend(self.nearest::<Switch>(touched).map(|(id, _)| id));
                if self.characters.contains_key(&other) {
                    self.greet(touched, other, contact.phase == Phase::Begin, input, pending);
                }
            }
        }
        for overlap in self.still_overlaps() {
            self.deal_damage(overlap.hazard, overlap.victim, true);
        }
        for (id, switch) in Vec::from_iter(
            roster
                .cast
                .plates
                .iter()
                .filter_map(|id| Some((*id, self.component::<Switch>(*id)?.clone()))),
        ) {
            let shares = |other: &Id| {
                self.component::<Switch>(*other)
                    .is_some_and(|other| other.variable == switch.variable)
            };
            self.flip(
                id,
                &switch,
                pressed.iter().any(shares) && (switch.action.is_empty() || input.of(None).holds(&switch.action)),
            );
        }
        self.run_spawners(input, pending);
        self.fly_projectiles(pending);
        roster
            .cast
            .living
            .iter()
            .for_each(|id| _ = self.meet_fate(*id, pending));
    }

    fn flip(&mut self, id: Id, switch: &Switch, on: bool) {
        if self.is_on(&switch.variable) != on {
            self.set_number(&switch.variable, |_| on.into());
            self.sound_of(id, &switch.sound);
        }
    }

    /// A character touches something.
    fn greet(&mut self, touched: Id, character: Id, begins: bool, input: &Inputs, pending: &mut Pending) {
        let player = self.owner(character);
        let here = |game: &Self, id: Id| (game.world.path().clone(), id);
        if let Some((id, pickup)) = self
            .nearest::<Pickup>(touched)
            .filter(|(id, _)| !pending.doomed.contains(id))
        {
            self.set_number(&numbered(&pickup.variable, || player), |old| {
                old.saturating_add(pickup.amount.into())
            });
            self.carried
                .spent
                .extend(pickup.stays_taken.then(|| (self.world.path().clone(), id)));
            self.sound_of(id, &pickup.sound);
            // Its own rules still hear of the touch that takes it.
            pending.doomed.push(id);
        }
        if let Some((id, checkpoint)) = self
            .nearest::<Checkpoint>(touched)
            .filter(|(id, _)| self.conduct.checkpoint != Some(*id))
        {
            let start = self.stance(id).position;
            // It counts for every player.
            for id in Vec::from_iter(
                self.players()
                    .iter()
                    .filter_map(|player| self.character_of(player))
                    .chain([character]),
            ) {
                self.characters
                    .get_mut(&id)
                    .into_iter()
                    .for_each(|state| state.start = start);
            }
            self.conduct.checkpoint = Some(id);
            self.sound_of(id, &checkpoint.sound);
        }
        if let Some((id, switch)) = self
            .nearest::<Switch>(touched)
            .filter(|(_, switch)| switch.kind != SwitchKind::WhileTouched)
            && if switch.action.is_empty() {
                begins
            } else {
                input.of(player).holds(&switch.action) && !self.last_input.of(player).holds(&switch.action)
            }
        {
            self.flip(
                id,
                &switch,
                switch.kind == SwitchKind::StaysOn || !self.is_on(&switch.variable),
            );
        }
        if let Some((id, door)) = self
            .nearest::<Door>(touched)
            .filter(|(_, door)| door.needs_a_key && self.is_on(&door.variable))
            && self.carried.spent.insert(here(self, id))
        {
            self.set_number(&door.variable, |old| old.saturating_sub(1));
        }
        // One that is arrived on waits until it has been left.
        if let Some((_, exit)) = self
            .nearest::<SceneExit>(touched)
            .filter(|(_, exit)| self.allows(&exit.only_when) && begins && self.logic.age > 1)
        {
            let SceneExit {
                scene,
                arrive_at,
                transition: effect,
                seconds,
                ..
            } = exit;
            self.leave(&Deed {
                kind: DeedKind::ChangeScene,
                scene,
                arrive_at,
                effect,
                seconds,
                ..Deed::default()
            });
        }
    }

    fn deal_damage(&mut self, touched: Id, other: Id, sensor: bool) -> Option<()> {
        let (id, damage) = self
            .nearest::<Damage>(touched)
            .filter(|_| sensor || self.component::<TileLayer>(touched).is_none())?;
        let (is_character, up, metre) = (
            self.characters.contains_key(&other),
            self.world.up(),
            self.world.metre(),
        );
        ((is_character || !damage.only_characters) && self.health(id).is_none_or(|left| left > 0)).then_some(())?;
        let (falls, is_tiles) = (
            self.component::<backlot_document::components::TopDown>(other).is_none(),
            self.component::<TileLayer>(touched).is_some(),
        );
        let away = self.stance(other).position - self.stance(id).position;
        let came_down = self
            .before
            .get(&other)
            .is_some_and(|was| (was.position - self.stance(other).position).dot(up) > 0.0);
        if damage.stompable && falls && came_down && away.dot(up) > 0.25 * metre {
            let bounce = (2.0 * self.world.gravity() * 1.5 * metre).sqrt();
            self.hurt(id, 1, Some(other));
            return self
                .characters
                .get_mut(&other)
                .map(|character| character.throw(up * bounce));
        }
        self.can_be_hurt(self.nearest::<Health>(other)?.0)
            .then(|| self.hurt(other, damage.amount.into(), Some(id)))?;
        let character = self.characters.get_mut(&other).filter(|_| damage.knockback > 0.0)?;
        let way = if is_tiles { -character.velocity } else { away };
        let way = if falls {
            way.reject_from_normalized(up).normalize_or_zero() + up
        } else {
            way
        };
        character.throw(way.try_normalize()? * damage.knockback * metre);
        Some(())
    }

    fn meet_fate(&mut self, id: Id, pending: &mut Pending) -> Option<()> {
        let (left, full) = (self.health(id)?, i64::from(self.component::<Health>(id)?.full));
        if (1..=full).contains(&left) {
            return self.conduct.dead.take(&id).map(drop);
        }
        let health = self.component::<Health>(id)?.clone();
        self.set_health(id, &health, left);
        (left <= 0 && self.conduct.dead.insert(id)).then_some(())?;
        self.tell_lineage(id, Event::by(Trigger::Died, None));
        self.set_number(&numbered(&health.tally, || self.owner(id)), |count| {
            count.saturating_add(1)
        });
        let stands = |other: &Id| {
            !self.conduct.dead.contains(other)
                && self
                    .component::<Health>(*other)
                    .is_some_and(|other| other.when_all == health.when_all)
        };
        if !health.when_all.is_empty() && !self.roster.cast.living.iter().any(stands) {
            self.set_number(&health.when_all, |_| 1);
        }
        match health.at_zero {
            Fate::Vanish => pending.doomed.push(id),
            Fate::RestartScene => self.leave(&Deed {
                kind: DeedKind::ChangeScene,
                ..Deed::default()
            }),
            Fate::Stay => {}
            Fate::Respawn => {
                self.set_health(id, &health, full);
                let start = self.characters.get_mut(&id).map(|character| {
                    character.reset();
                    character.start
                });
                let by = start.unwrap_or(self.world.position(id)) - self.position(id)?;
                let is_led = crate::physics::is_led(self.world.scene().get(id)?);
                if start.is_some() || self.beings.contains_key(&id) || !is_led {
                    self.shift(id, by, pending).ok()?;
                }
            }
        }
        Some(())
    }
}
