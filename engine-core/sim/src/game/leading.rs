//! The kinematic bodies that are led along: movers, and what follows a path, a patrol or an agent.

use super::Game;
use crate::animation::Route;
use crate::stance::Stance;
use backlot_document::components::{FollowPath, Mover};
use backlot_document::{Entity, Id};
use serde::{Deserialize, Serialize};

/// How far along its path a follower had gone as its speed last changed. Times are the scene's seconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct PathProgress {
    since: f64,
    gone: f64,
    speed: f32,
}

impl PathProgress {
    fn gone_at(self, seconds: f64) -> f64 {
        self.gone + f64::from(self.speed) * (seconds - self.since)
    }
}

/// The times that a Mover last had, and how far it is ahead of the scene's seconds since those were changed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct MoverClock {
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

impl Game {
    /// Sends what is led to where it belongs at this tick, or puts it there `at_once`.
    pub(super) fn lead(&mut self, at_once: bool) {
        for (id, route) in &self.roster.clone().movers {
            let along = route.as_ref().and_then(|route| self.path_stance(*id, route));
            let Some(stance) = self
                .agent_stance(*id)
                .or(along)
                .or_else(|| self.mover_stance(*id))
                .or_else(|| self.guided_stance(*id))
            else {
                continue;
            };
            self.send(
                *id,
                stance,
                at_once || (self.component::<Mover>(*id).is_none() && self.is_leap(*id, stance)),
            );
        }
    }

    /// Whether a kinematic body is going back to the start of a loop, which must throw nothing.
    pub(super) fn is_leap(&self, id: Id, to: Stance) -> bool {
        to.position.distance(self.stance(id).position) > self.world.metre()
    }

    pub(super) fn send(&mut self, id: Id, to: Stance, at_once: bool) {
        if at_once {
            self.physics.put(id, to);
            self.characters
                .values_mut()
                .for_each(|character| character.step_off(id));
        } else {
            self.physics.aim(id, to);
        }
    }

    pub(super) fn is_on_a_path(&self, entity: &Entity) -> bool {
        entity.has::<FollowPath>() && Route::of(&self.world, entity.id).is_some()
    }

    /// What is given a path in the middle of a game sets out from its start.
    pub(super) fn note_new_route(&mut self, old: &Entity, new: &Entity) {
        let Some(follower) = new.get::<FollowPath>() else {
            return;
        };
        if old.get::<FollowPath>().is_none_or(|old| old.path != follower.path) {
            let progress = PathProgress {
                since: self.seconds(),
                gone: 0.0,
                speed: follower.speed,
            };
            self.conduct.paths.insert(new.id, progress);
        }
    }

    fn path_stance(&mut self, id: Id, route: &Route) -> Option<Stance> {
        let speed = self.component::<FollowPath>(id)?.speed;
        let seconds = self.seconds();
        let since = self
            .logic
            .born
            .get(&id)
            .map_or(0.0, |age| *age as f64 * f64::from(self.world.tick()));
        let progress = self.conduct.paths.entry(id).or_insert(PathProgress {
            since,
            gone: 0.0,
            speed,
        });
        if progress.speed != speed {
            *progress = PathProgress {
                since: seconds,
                gone: progress.gone_at(seconds),
                speed,
            };
        }
        route.stance(&self.world, id, progress.gone_at(seconds))
    }

    fn mover_stance(&mut self, id: Id) -> Option<Stance> {
        let seconds = self.seconds();
        let mover = self.world.scene().get(id)?.get::<Mover>()?;
        let wanted = MoverClock::of(mover);
        let clock = self.conduct.movers.entry(id).or_insert(wanted);
        if (clock.travel, clock.rest) != (wanted.travel, wanted.rest) {
            *clock = clock.retimed(wanted, seconds);
        }
        let phase = clock.phase(seconds);
        let gone = |since: f64| ((phase - since) / clock.travel).clamp(0.0, 1.0) as f32;
        let share = gone(clock.rest) - gone(clock.travel + 2.0 * clock.rest);
        let to = if self.world.scene().is_spatial() {
            mover.to
        } else {
            mover.to.with_z(0.0)
        };
        let way = self.world.scene().place(Some(id)).transform_vector3(to);
        Some(self.world.stance(id).shifted(way * share * share * (3.0 - 2.0 * share)))
    }
}
