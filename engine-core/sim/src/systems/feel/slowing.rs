//! Slows or freezes time, and keeps what is pressed meanwhile for the world's next step, so that no jump is lost in a hit stop.

use crate::input::{Inputs, Players};
use crate::session::players;
use crate::state::{Sim, Stage, Step, System};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EarlyPresses {
    /// Each input action, with the player who pressed it.
    waiting: BTreeSet<(u8, String)>,
    /// While the world is given those: the real input of this tick, and of the last.
    #[serde(skip)]
    real: Option<[Arc<Inputs>; 2]>,
}

impl System for EarlyPresses {
    const NAME: &str = "early_presses";
    const STEPS: &[Step] = &[(Stage::Animate, gather), (Stage::Move, lend), (Stage::Rules, take_back)];
}

/// For so many seconds of real time, or with 0 until it is set again.
pub(crate) fn slow_time(sim: &mut Sim, scale: f32, seconds: f32) {
    let ticks = (seconds > 0.0).then(|| sim.ticks_in(seconds).max(1));
    sim.state.pace.set(scale, ticks);
}

fn gather(sim: &mut Sim) {
    if !sim.state.pace.is_skipping() || sim.is_still() {
        return;
    }
    for player in players::present(sim).iter() {
        let held = sim.run.input.of(Some(player)).held.iter();
        let pressed = held.filter(|action| !sim.last_input.of(Some(player)).holds(action));
        let waiting = &mut sim.systems.get_mut::<EarlyPresses>().waiting;
        waiting.extend(pressed.map(|action| (player, action.clone())));
    }
}

fn lend(sim: &mut Sim) {
    let presses = sim.systems.get_mut::<EarlyPresses>();
    if presses.waiting.is_empty() {
        return;
    }
    presses.real = Some([sim.run.input.clone(), sim.last_input.clone()]);
    for (player, action) in std::mem::take(&mut presses.waiting) {
        Arc::make_mut(&mut sim.run.input).hold(player, &action);
        Arc::make_mut(&mut sim.last_input).change(Players::default().with(player), |input| input.release(&action));
    }
}

/// Rules and scripts heard of those presses as they came.
fn take_back(sim: &mut Sim) {
    if let Some([input, last_input]) = sim.get_mut::<EarlyPresses>().real.take() {
        sim.run.input = input;
        sim.last_input = last_input;
    }
}
