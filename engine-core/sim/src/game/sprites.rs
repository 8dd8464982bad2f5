//! The frame that each sprite shows: by its flipbook, or by how its character, agent or patrol moves.

use super::Game;
use crate::characters::cycle;
use backlot_document::components::{Flipbook, Platformer, Poses, Sprite};
use backlot_document::{Id, Timed};
use glam::{Vec2, Vec3};

impl Game {
    fn flipbook_frame(&self, id: Id, seconds: f32) -> Option<u32> {
        let book = self.component::<Flipbook>(id)?;
        if book.clip.is_empty() {
            return Some(cycle(book.frames, book.rate, seconds));
        }
        Timed::at(
            &self
                .world
                .assets()
                .image(self.component::<Sprite>(id)?.image.as_ref()?)?
                .clip(&book.clip)?
                .frames,
            seconds,
        )
    }

    /// The frame of something that faces a way, and whether it is mirrored. `flip` holds unless its poses say otherwise.
    fn pose(
        &self,
        id: Id,
        along: impl Fn(&Poses) -> u32,
        way: Option<Vec2>,
        flip: Option<bool>,
    ) -> (Id, Option<u32>, Option<bool>) {
        let Some(poses) = self.component::<Poses>(id) else {
            return (id, None, flip);
        };
        let sheet = self
            .component::<Sprite>(id)
            .and_then(|sprite| self.world.assets().image(sprite.image.as_ref()?));
        let (frame, own_flip) = poses.facing(way, along(poses), sheet.map_or(1, |image| image.grid_count().x));
        (id, Some(frame), own_flip.or(flip))
    }

    pub(super) fn animate(&mut self) {
        let seconds = self.ticks as f32 * self.world.tick();
        let cycled = self
            .roster
            .flipbooks
            .iter()
            .map(|id| (*id, self.flipbook_frame(*id, seconds), None));
        let posed = self.characters.iter().map(|(id, character)| {
            let falls = self.component::<Platformer>(*id).is_some();
            let along = |poses: &Poses| character.frame(poses, falls, (seconds, self.world.metre()));
            let flip = character.facing.filter(|way| way.x != 0.0).map(|way| way.x < 0.0);
            self.pose(*id, along, character.facing.map(Vec3::truncate), flip)
        });
        let patrols = self
            .roster
            .cast
            .patrols
            .iter()
            .filter(|id| self.component::<Poses>(**id).is_some());
        let patrols = patrols.filter_map(|id| self.patrol_look(*id).map(|(moves, way)| (id, (moves, way.truncate()))));
        let others = self.beings.iter().map(|(id, being)| (id, being.look())).chain(patrols);
        let agents = others
            .take_while(|_| !self.world.scene().is_spatial())
            .map(|(id, (moves, way))| {
                let along = |poses: &Poses| {
                    if moves {
                        cycle(poses.run, poses.rate, seconds)
                    } else {
                        cycle(poses.idle, poses.rate / 4.0, seconds)
                    }
                };
                self.pose(*id, along, Some(way), (way.x.abs() > 0.2).then_some(way.x < 0.0))
            });
        for (id, frame, flip) in cycled.chain(posed).chain(agents).collect::<Vec<_>>() {
            let Some(old) = self.component::<Sprite>(id) else {
                continue;
            };
            let new = Sprite {
                frame: frame.unwrap_or(old.frame),
                flip_x: flip.unwrap_or(old.flip_x),
                ..old.clone()
            };
            if new != *old {
                self.world.change(id, |entity| entity.set(new));
            }
        }
    }
}
