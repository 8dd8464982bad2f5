//! Playing inside the editor. The game runs on a copy of the scene, so stopping has nothing to restore.

use crate::Editor;
use backlot_sim::{Game, Replay, Runner, World};
use glam::Vec2;

pub struct Play {
    pub runner: Runner,
    pub paused: bool,
}

impl Editor {
    pub fn playing(&self) -> Option<&Play> {
        self.play.as_ref()
    }

    pub fn playing_mut(&mut self) -> Option<&mut Play> {
        self.play.as_mut()
    }

    /// Plays from the start scene, or from the one in view if the project names none that exists.
    pub(crate) fn play_game(&mut self) {
        let start = World::named(self.document(), None).ok();
        self.start(start.or(self.world().cloned()).map(Game::new));
    }

    /// Plays the scene in view, with the character at `from` if that is given.
    pub(crate) fn play_scene(&mut self, from: Option<Vec2>) {
        self.start(self.world().cloned().map(|world| match from {
            Some(position) => Game::starting_at(world, position),
            None => Game::new(world),
        }));
    }

    fn start(&mut self, game: Option<Game>) {
        self.play = game.map(|game| Play { runner: Runner::new(game, Replay::default()), paused: false });
    }
}
