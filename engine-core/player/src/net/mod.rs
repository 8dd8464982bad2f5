//! Playing over a network. Every side runs the same game, and only input travels: each guest sends its own to the host, and the
//! host sends back each tick's whole turn. renet makes those arrive, and renetcode connects the two.

mod guest;
mod host;
mod messages;
mod rehearsal;
mod values;
mod wire;

pub(crate) use guest::Guest;
pub(crate) use host::{Host, Terms};
pub use rehearsal::{Rehearsal, Seat};
pub use wire::Conditions;
pub(crate) use wire::Wire;

use backlot_sim::{Replay, Runner};
use std::time::Duration;

/// A side that has not been heard of for this long is gone.
const TIMEOUT: Duration = Duration::from_secs(8);
/// The time between one side's packets. Each costs some fifty bytes, whatever it holds.
const SENDING: Duration = Duration::from_millis(30);

/// What whoever runs a side must attend to.
#[derive(Debug)]
pub(crate) enum News {
    Said(String),
    /// A player's game differed from the host's, after this input.
    Mismatch(u8, Box<Replay>),
    /// This side is over: in good order, or by a fault. Both say why.
    Over(Result<String, String>),
}

/// One machine's part in a network game.
pub(crate) enum Side {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

impl Side {
    pub(crate) fn advance(&mut self, runner: &mut Runner, seconds: f32) -> Vec<News> {
        // After a long stall of its own, a side must first hear what the others have sent meanwhile.
        let passed = Duration::try_from_secs_f32(seconds.min(1.0)).unwrap_or_default();
        match self {
            Self::Host(host) => host.advance(runner, passed),
            Self::Guest(guest) => guest.advance(runner, passed),
        }
    }

    /// What it waits for, until the game has begun.
    pub(crate) fn waiting(&self) -> Option<String> {
        match self {
            Self::Host(host) => host.waiting(),
            Self::Guest(guest) => guest.waiting(),
        }
    }

    /// Whether it stands still, since its host has sent nothing for a while.
    pub(crate) fn is_stalled(&self, runner: &Runner) -> bool {
        matches!(self, Self::Guest(guest) if guest.player.is_some()) && runner.lead() >= Clock::window(runner)
    }

    /// Begins to leave; [`News::Over`] follows.
    pub(crate) fn close(&mut self) {
        match self {
            Self::Host(host) => host.close(),
            Self::Guest(guest) => guest.close(),
        }
    }

    fn wire(&mut self) -> &mut Wire {
        match self {
            Self::Host(host) => &mut host.wire,
            Self::Guest(guest) => &mut guest.wire,
        }
    }
}

/// Turns time into ticks of this machine's own input.
#[derive(Default)]
struct Clock {
    owed: f32,
    rolled_back: usize,
}

impl Clock {
    fn tick(runner: &Runner) -> f32 {
        runner.game().world().assets().settings().tick()
    }

    /// How many ticks a side may go past the confirmed one: a second's.
    fn window(runner: &Runner) -> u64 {
        Self::tick(runner).recip().round() as u64
    }

    /// Goes so many ticks on, or as far as it may. `each` is given each one's number and values.
    fn run(&mut self, runner: &mut Runner, ticks: f32, mut each: impl FnMut(u64, Vec<i32>)) {
        let window = Self::window(runner);
        self.owed = (self.owed + ticks).clamp(0.0, window as f32);
        while self.owed >= 1.0 {
            let tick = runner.confirmed().ticks() + runner.lead();
            if runner.lead() >= window || tick >= runner.last_tick() {
                self.owed = 1.0;
                return;
            }
            self.owed -= 1.0;
            let input = runner.take_own_input();
            let actions = &runner.game().world().assets().settings().actions;
            let values = values::of(&input, actions);
            // It must be guessed just as it will come back.
            runner.go_ahead(values::to_input(&values, actions));
            each(tick, values);
        }
    }

    fn show(&mut self, runner: &mut Runner) {
        self.rolled_back = runner.guess(self.owed);
    }
}

#[cfg(test)]
mod tests;
