//! Breakpoints in scripts. A copy of the game takes each step first and is recorded, so the game itself plays as it would without them.

use crate::game::Game;
use crate::input::Turn;
use crate::systems::scripts::{Breakpoints, CallSite, Stop, trace};

/// How far to go on from a line. A breakpoint on the way comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// To the next breakpoint.
    Continue,
    /// To the next line, past the functions that this one calls.
    Over,
    Into,
    /// To the next line of the function that has called this one.
    Out,
}

#[derive(Default)]
pub struct Debugger {
    pub breakpoints: Breakpoints,
    /// What was recorded of the last step, and the one of those that is shown.
    stops: Vec<Stop>,
    shown: usize,
    moves: u64,
}

impl Debugger {
    /// The line that it is at, if a breakpoint has halted the game.
    pub fn stop(&self) -> Option<&Stop> {
        self.stops.get(self.shown)
    }

    /// Changes each time that it comes to a line.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Returns whether the step had another such line.
    pub fn go(&mut self, stride: Stride) -> bool {
        let depth = self.stop().map_or(0, |stop| stop.calls.len());
        let has_breakpoint =
            |site: &CallSite| (self.breakpoints.get(&site.file)).is_some_and(|lines| lines.contains(&site.line));
        let is_next = |stop: &Stop| {
            let is_reached = match stride {
                Stride::Continue => false,
                Stride::Over => stop.calls.len() <= depth,
                Stride::Into => true,
                Stride::Out => stop.calls.len() < depth,
            };
            is_reached || stop.calls.last().is_some_and(has_breakpoint)
        };
        match self.stops.iter().skip(self.shown + 1).position(is_next) {
            Some(skipped) => self.shown += skipped + 1,
            None => self.leave(),
        }
        self.moves += 1;
        self.stop().is_some()
    }

    /// Drops the record.
    pub fn leave(&mut self) {
        self.stops.clear();
        self.shown = 0;
    }

    /// Is shown each step before it is taken.
    pub(super) fn watch(&mut self, game: &Game, turn: &Turn) {
        self.leave();
        if self.breakpoints.values().any(|lines| !lines.is_empty()) {
            self.stops = trace(&self.breakpoints, || game.clone().take_turn(turn));
            self.moves += u64::from(!self.stops.is_empty());
        }
    }
}
