//! The screen effects that rules bring in, and the particles that a game has sent out.

use super::Game;
use crate::particles::Puff;
use crate::{Particle, World};
use backlot_document::components::{Effect, Particles, ScreenEffect};
use backlot_document::{Color, Entity, Id};
use serde::{Deserialize, Serialize};

const KINDS: [Effect; 4] = [Effect::Fade, Effect::Grey, Effect::Blur, Effect::Shake];
const MOST_PUFFS: usize = 20_000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Effects {
    now: ScreenEffect,
    /// For each kind, the level that it goes to and how far in a tick.
    goals: [(f32, f32); 4],
    #[serde(skip)]
    puffs: Vec<Puff>,
}

pub(super) fn level(effect: &mut ScreenEffect, kind: Effect) -> Option<&mut f32> {
    [
        None,
        Some(&mut effect.fade),
        Some(&mut effect.grey),
        Some(&mut effect.blur),
        Some(&mut effect.shake),
    ]
    .into_iter()
    .nth(kind as usize)?
}

impl Effects {
    pub(super) fn now(&self) -> ScreenEffect {
        self.now.clone()
    }

    pub(super) fn bytes(&self) -> usize {
        self.puffs.len() * size_of::<Puff>()
    }
}

impl Game {
    pub(super) fn begin_effect(&mut self, kind: Effect, to: f32, seconds: f32, color: Color) {
        let (ticks, Effects { now, goals, .. }) = (self.ticks_in(seconds).max(1) as f32, &mut self.effects);
        now.color = if kind == Effect::Fade && to > 0.0 {
            color
        } else {
            now.color
        };
        let Some(level) = level(now, kind).filter(|_| to.is_finite()) else {
            return;
        };
        let mut goal = to.clamp(0.0, 1.0);
        if kind == Effect::Shake {
            *level = std::mem::take(&mut goal);
        }
        goals[kind as usize - 1] = (goal, (goal - *level).abs() / ticks);
    }

    fn puff(&self, entity: &Entity, amount: (bool, u32)) -> Option<Puff> {
        let place = || {
            self.stance(entity.id).matrix()
                * self.world.stance(entity.id).inverse().matrix()
                * self.world.scene().place(Some(entity.id))
        };
        Puff::of(&self.world, entity, place, self.logic.age, amount).filter(|_| self.effects.puffs.len() < MOST_PUFFS)
    }

    /// From the entity's emitter, and from those under it.
    pub(super) fn burst(&mut self, id: Id, count: u32) {
        let puffs = Vec::from_iter(
            self.world
                .scene()
                .branch(id)
                .filter_map(|entity| self.puff(entity, (false, count))),
        );
        self.effects.puffs.extend(puffs);
    }

    pub(super) fn step_effects(&mut self, still: bool) {
        for (kind, (goal, step)) in KINDS.into_iter().zip(self.effects.goals) {
            level(&mut self.effects.now, kind)
                .into_iter()
                .for_each(|level| *level += (goal - *level).clamp(-step.abs(), step.abs()));
        }
        if !still {
            let puff = |(entity, particles): (&Entity, &Particles)| {
                let begins =
                    particles.emitting && self.logic.age == self.logic.born.get(&entity.id).map_or(1, |age| *age);
                self.puff(entity, (true, if begins { particles.burst } else { 0 }))
                    .filter(|_| !self.world.scene().is_hidden(entity.id))
            };
            let puffs = Vec::from_iter(self.world.all::<Particles>().filter_map(puff));
            self.effects
                .puffs
                .retain(|puff| puff.lasts(&self.world, self.logic.age));
            self.effects.puffs.extend(puffs);
        }
    }

    /// For a picture that [`Game::show`] has brought to `blend`.
    pub fn particles<'a>(&self, picture: &'a World, blend: f32) -> Vec<Particle<'a>> {
        let ago = if self.is_still() { 0.0 } else { 1.0 - blend };
        picture.particles_of(self.effects.puffs.iter(), self.logic.age as f64 - f64::from(ago))
    }
}
