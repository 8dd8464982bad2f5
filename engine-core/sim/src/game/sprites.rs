//! The frame that each sprite shows: by its flipbook, or by how its character or agent moves.

use super::Game;
use crate::characters::cycle;
use backlot_document::components::{Flipbook, Platformer, Poses, Sprite};
use backlot_document::{Id, Timed};

impl Game {
    fn flipbook_frame(&self, id: Id, seconds: f32) -> Option<u32> {
        let book = self.component::<Flipbook>(id)?;
        if book.clip.is_empty() {
            return Some(cycle(book.frames, book.rate, seconds));
        }
        Timed::at(
            &self.world.assets().image(self.component::<Sprite>(id)?.image.as_ref()?)?.clip(&book.clip)?.frames,
            seconds,
        )
    }

    pub(super) fn animate(&mut self) {
        let seconds = self.ticks as f32 * self.world.tick();
        let cycled = self.roster.flipbooks.iter().map(|id| (*id, self.flipbook_frame(*id, seconds), None));
        let posed = self.characters.iter().map(|(id, character)| {
            let falls = self.component::<Platformer>(*id).is_some();
            let frame = self.component::<Poses>(*id).map(|poses| character.frame(poses, falls, seconds));
            (*id, frame, character.facing.filter(|way| way.x != 0.0).map(|way| way.x < 0.0))
        });
        let agents = self.beings.iter().take_while(|_| !self.world.scene().is_spatial()).map(|(id, being)| {
            let (moves, flip) = being.look();
            let frame = |own: &Poses| {
                if moves { cycle(own.run, own.rate, seconds) } else { cycle(own.idle, own.rate / 4.0, seconds) }
            };
            (*id, self.component(*id).map(frame), flip)
        });
        for (id, frame, flip) in cycled.chain(posed).chain(agents).collect::<Vec<_>>() {
            let Some(old) = self.component::<Sprite>(id) else { continue };
            let new = Sprite { frame: frame.unwrap_or(old.frame), flip_x: flip.unwrap_or(old.flip_x), ..old.clone() };
            if new != *old {
                self.world.change(id, |entity| entity.set(new));
            }
        }
    }
}
