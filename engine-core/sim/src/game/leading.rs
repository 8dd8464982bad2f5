//! The kinematic bodies that are led along: movers, and what follows a path, a patrol or an agent.

use super::Game;
use crate::stance::Stance;
use backlot_document::Id;
use backlot_document::components::Mover;

impl Game {
    /// Sends what is led to where it belongs at this tick, or puts it there `at_once`.
    pub(super) fn lead(&mut self, at_once: bool) {
        for (id, route) in &self.roster.clone().movers {
            let along = route.as_ref().and_then(|route| route.stance(&self.world, *id, self.seconds()));
            let Some(stance) =
                self.agent_stance(*id).or(along).or_else(|| self.mover_stance(*id)).or_else(|| self.guided_stance(*id))
            else {
                continue;
            };
            self.send(*id, stance, at_once || (self.component::<Mover>(*id).is_none() && self.is_leap(*id, stance)));
        }
    }

    /// Whether a kinematic body is going back to the start of a loop, which must throw nothing.
    pub(super) fn is_leap(&self, id: Id, to: Stance) -> bool {
        to.position.distance(self.stance(id).position) > self.world.metre()
    }

    pub(super) fn send(&mut self, id: Id, to: Stance, at_once: bool) {
        if at_once {
            self.physics.put(id, to);
            self.characters.values_mut().for_each(|character| character.step_off(id));
        } else {
            self.physics.aim(id, to);
        }
    }

    fn mover_stance(&self, id: Id) -> Option<Stance> {
        let mover = self.component::<Mover>(id)?;
        let (travel, rest) = (f64::from(mover.travel.max(0.05)), f64::from(mover.rest.max(0.0)));
        let seconds = self.seconds() % (2.0 * (travel + rest));
        let gone = |since: f64| ((seconds - since) / travel).clamp(0.0, 1.0) as f32;
        let share = gone(rest) - gone(travel + 2.0 * rest);
        let to = if self.world.scene().is_spatial() { mover.to } else { mover.to.with_z(0.0) };
        let way = self.world.scene().place(Some(id)).transform_vector3(to);
        Some(self.world.stance(id).shifted(way * share * share * (3.0 - 2.0 * share)))
    }
}
