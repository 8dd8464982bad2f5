//! Drives a game from a keyboard or a replay. The editor's viewport and the player both play through it.

use crate::{Frame, Game, Input, Keyboard, Replay};
use glam::UVec2;

/// A longer pause between frames slows the game rather than making it leap.
const LONGEST_FRAME: f32 = 0.25;

pub struct Runner {
    pub keyboard: Keyboard,
    game: Game,
    replay: Box<dyn Iterator<Item = Input> + Send>,
    recording: Replay,
    /// Time that has passed and not yet been stepped, in ticks.
    owed: f32,
    last_tick: u64,
}

impl Runner {
    /// The replay plays first; the keyboard takes over when it ends.
    pub fn new(game: Game, replay: Replay) -> Self {
        let (keyboard, recording) = Default::default();
        Self { keyboard, game, replay: Box::new(replay.into_inputs()), recording, owed: 0.0, last_tick: u64::MAX }
    }

    /// Makes [`Runner::advance`] go no further than this tick.
    pub fn stop_at(&mut self, tick: u64) {
        self.last_tick = tick;
    }

    pub fn has_stopped(&self) -> bool {
        self.game.ticks() >= self.last_tick
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The input of every tick so far.
    pub fn recording(&self) -> &Replay {
        &self.recording
    }

    pub fn step(&mut self) {
        let keys = self.keyboard.take_input(&self.game.world().assets().settings().actions);
        let input = self.replay.next().unwrap_or(keys);
        self.game.step(&input);
        self.recording.push(input);
    }

    /// Takes as many steps as fit in the time that has passed.
    pub fn advance(&mut self, seconds: f32) {
        self.owed += seconds.clamp(0.0, LONGEST_FRAME) / self.game.world().assets().settings().tick();
        while self.owed >= 1.0 && !self.has_stopped() {
            self.owed -= 1.0;
            self.step();
        }
    }

    pub fn frame(&self, size: UVec2) -> Frame<'_> {
        self.game.frame(size, self.owed.min(1.0))
    }
}
