//! Turns time into ticks of this machine's own input.

use super::values;
use backlot_sim::Runner;

#[derive(Default)]
pub(super) struct Clock {
    /// The ticks that are due and not yet taken.
    owed: f32,
    rolled_back: usize,
}

impl Clock {
    pub(super) fn tick_seconds(runner: &Runner) -> f32 {
        runner.game().world().assets().settings().tick()
    }

    /// How many ticks a side may go past the confirmed one: a second's.
    pub(super) fn window(runner: &Runner) -> u64 {
        Self::tick_seconds(runner).recip().round() as u64
    }

    /// Goes so many ticks on, or as far as it may. `each` is given each one's number and values.
    pub(super) fn run(&mut self, runner: &mut Runner, ticks: f32, mut each: impl FnMut(u64, Vec<i32>)) {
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

    pub(super) fn owed(&self) -> f32 {
        self.owed
    }

    /// Makes so many more ticks due, without taking them.
    pub(super) fn owe(&mut self, ticks: f32) {
        self.owed += ticks;
    }

    /// The ticks that were taken back for the last picture.
    pub(super) fn rolled_back(&self) -> usize {
        self.rolled_back
    }

    /// Has the runner guess the game at this moment.
    pub(super) fn show(&mut self, runner: &mut Runner) {
        self.rolled_back = runner.guess(self.owed);
    }
}
