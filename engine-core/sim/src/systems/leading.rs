//! The kinematic bodies that are led along. It sends each to where some system says that it belongs, and is itself that
//! system for movers and for what follows a path.

use super::characters::Characters;
use crate::physics::is_led;
use crate::state::{Changed, Event, Sim, Stage, Step, System};
use backlot_document::components::{FollowPath, Mover, Traits, Trigger};
use backlot_document::{Entity, Id};
use backlot_world::animation::Route;
use backlot_world::stance::Stance;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// How far along its path a follower had gone as its speed last changed. Times are the scene's seconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct PathProgress {
    since: f64,
    gone: f64,
    speed: f32,
    /// How often it has come to an end of the path.
    #[serde(default)]
    arrivals: u64,
}

impl PathProgress {
    fn gone_at(self, seconds: f64) -> f64 {
        self.gone + f64::from(self.speed) * (seconds - self.since)
    }
}

/// The times that a Mover last had, and how far it is ahead of the scene's seconds since those were changed.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct MoverClock {
    travel: f64,
    rest: f64,
    ahead: f64,
}

impl MoverClock {
    fn of(mover: &Mover) -> Self {
        Self {
            travel: f64::from(mover.travel.max(0.05)),
            rest: f64::from(mover.rest.max(0.0)),
            ahead: 0.0,
        }
    }

    /// The seconds since its round last began. A round is a rest, the way out, a rest and the way back.
    fn phase(self, seconds: f64) -> f64 {
        (seconds + self.ahead).rem_euclid(2.0 * (self.travel + self.rest))
    }

    /// With other times, and as far through the same part of its round.
    fn retimed(self, new: Self, seconds: f64) -> Self {
        let phase = self.phase(seconds);
        let half = self.travel + self.rest;
        let within = phase % half;
        let new_within = if within < self.rest {
            within / self.rest * new.rest
        } else {
            new.rest + (within - self.rest) / self.travel * new.travel
        };
        Self {
            ahead: (phase / half).floor() * (new.travel + new.rest) + new_within - seconds,
            ..new
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Leading {
    paths: BTreeMap<Id, PathProgress>,
    movers: BTreeMap<Id, MoverClock>,
    #[serde(skip)]
    led: Arc<BTreeSet<Id>>,
    #[serde(skip)]
    routes: Arc<BTreeMap<Id, Route>>,
}

impl System for Leading {
    const NAME: &str = "leading";
    const STEPS: &[Step] = &[(Stage::Lead, lead)];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let world = &sim.world;
        let leading = sim.systems.get_mut::<Self>();
        if changed.is_everything() {
            leading.led = Arc::new(world.with_trait(Traits::LEADS_BODY).collect());
            leading.routes = Arc::default();
        }
        for id in changed.listed() {
            if world.scene().get(id).is_some_and(|entity| is_led(entity)) {
                Arc::make_mut(&mut leading.led).insert(id);
            } else if leading.led.contains(&id) {
                Arc::make_mut(&mut leading.led).remove(&id);
            }
            if leading.routes.contains_key(&id) {
                Arc::make_mut(&mut leading.routes).remove(&id);
            }
        }
        for (entity, follower) in world.all::<FollowPath>() {
            if changed.contains(entity.id) || follower.path.is_some_and(|path| changed.contains(path)) {
                let routes = Arc::make_mut(&mut leading.routes);
                routes.remove(&entity.id);
                routes.extend(Route::of(world, entity.id).map(|route| (entity.id, route)));
            }
        }
    }

    fn forget(&mut self, id: Id) {
        if self.led.contains(&id) {
            Arc::make_mut(&mut self.led).remove(&id);
            Arc::make_mut(&mut self.routes).remove(&id);
        }
        self.paths.remove(&id);
        self.movers.remove(&id);
    }

    /// What is given a path in the middle of a game sets out from its start.
    fn before_write(sim: &mut Sim, old: &Entity, new: &Entity) {
        if let Some(follower) = new.get::<FollowPath>()
            && old.get::<FollowPath>().is_none_or(|old| old.path != follower.path)
        {
            let progress = PathProgress {
                since: sim.seconds(),
                gone: 0.0,
                speed: follower.speed,
                arrivals: 0,
            };
            sim.get_mut::<Self>().paths.insert(new.id, progress);
        }
    }

    fn after_edit(sim: &mut Sim, changed: &Changed) {
        let is_affected = |sim: &Sim, id: Id| {
            let path = sim.world.component::<FollowPath>(id).and_then(|follower| follower.path);
            changed.contains(id) || path.is_some_and(|path| changed.contains(path))
        };
        for &id in sim.get::<Self>().led.clone().iter() {
            if is_affected(sim, id)
                && let Some(stance) = where_it_belongs(sim, id)
            {
                put(sim, id, stance);
            }
        }
    }

    fn begin_scene(sim: &mut Sim) {
        Self::after_edit(sim, &Changed::everything());
    }

    fn led_stance(sim: &mut Sim, id: Id) -> Option<Stance> {
        path_stance(sim, id).or_else(|| mover_stance(sim, id))
    }
}

impl Leading {
    pub(crate) fn leads(&self, id: Id) -> bool {
        self.led.contains(&id)
    }

    pub(crate) fn count(&self) -> usize {
        self.led.len()
    }
}

fn where_it_belongs(sim: &mut Sim, id: Id) -> Option<Stance> {
    sim.systems
        .registrations()
        .find_map(|system| (system.led_stance)(sim, id))
}

fn lead(sim: &mut Sim) {
    for &id in sim.get::<Leading>().led.clone().iter() {
        let Some(stance) = where_it_belongs(sim, id) else {
            continue;
        };
        if sim.world.component::<Mover>(id).is_some() {
            sim.physics.aim(id, stance);
        } else {
            send(sim, id, stance);
        }
    }
}

/// Makes a kinematic body get to a place in the next step. One that goes back to the start of a loop is put there, since it
/// must throw nothing.
pub(crate) fn send(sim: &mut Sim, id: Id, to: Stance) {
    if to.position.distance(sim.stance(id).position) > sim.world.metre() {
        put(sim, id, to);
    } else {
        sim.physics.aim(id, to);
    }
}

/// Puts a kinematic body somewhere at once, without those who stand on it.
pub(crate) fn put(sim: &mut Sim, id: Id, to: Stance) {
    sim.physics.put(id, to);
    sim.get_mut::<Characters>().step_off(id);
}

fn path_stance(sim: &mut Sim, id: Id) -> Option<Stance> {
    let follower = sim.world.component::<FollowPath>(id)?;
    let speed = follower.speed;
    let seconds = sim.seconds();
    let since = sim
        .state
        .born
        .get(&id)
        .map_or(0.0, |age| *age as f64 * f64::from(sim.world.tick()));
    let leading = sim.systems.get_mut::<Leading>();
    let route = leading.routes.get(&id)?;
    let progress = leading.paths.entry(id).or_insert(PathProgress {
        since,
        gone: 0.0,
        speed,
        arrivals: 0,
    });
    if progress.speed != speed {
        *progress = PathProgress {
            since: seconds,
            gone: progress.gone_at(seconds),
            speed,
            ..*progress
        };
    }
    let gone = progress.gone_at(seconds);
    let stance = route.stance(&sim.world, id, gone);
    let arrivals = route.arrivals(follower, gone);
    if std::mem::replace(&mut progress.arrivals, arrivals) < arrivals {
        sim.tell(id, &Event::new(Trigger::Arrived).by(follower.path));
    }
    stance
}

fn mover_stance(sim: &mut Sim, id: Id) -> Option<Stance> {
    let seconds = sim.seconds();
    let mover = sim.world.component::<Mover>(id)?;
    let wanted = MoverClock::of(mover);
    let clock = sim.systems.get_mut::<Leading>().movers.entry(id).or_insert(wanted);
    if clock.travel != wanted.travel || clock.rest != wanted.rest {
        *clock = clock.retimed(wanted, seconds);
    }
    let phase = clock.phase(seconds);
    let gone = |since: f64| ((phase - since) / clock.travel).clamp(0.0, 1.0) as f32;
    let share = gone(clock.rest) - gone(clock.travel + 2.0 * clock.rest);
    let way = sim.world.way_in_scene(id, mover.to);
    Some(sim.world.stance(id).shifted(way * share * share * (3.0 - 2.0 * share)))
}
