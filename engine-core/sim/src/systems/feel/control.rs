//! Takes control from players, as for a cutscene. The screen UI has had their input by then, so menus and dialogue go on.

use super::only_for;
use crate::input::{Input, Players};
use crate::state::{Sim, Stage, Step, System};
use backlot_document::components::{PlayerSlot, WhichPlayers};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Control {
    /// The players who have none, each with the one input action that still gets through.
    taken: BTreeMap<u8, String>,
}

impl System for Control {
    const NAME: &str = "control";
    const STEPS: &[Step] = &[(Stage::Input, withhold_input)];
}

fn numbers(sim: &Sim, players: WhichPlayers) -> std::ops::RangeInclusive<u8> {
    only_for(sim, players).map_or(1..=PlayerSlot::MOST, |player| player..=player)
}

pub(crate) fn take_control(sim: &mut Sim, players: WhichPlayers, except: &str) {
    for player in numbers(sim, players) {
        sim.get_mut::<Control>().taken.insert(player, except.into());
    }
}

pub(crate) fn give_control(sim: &mut Sim, players: WhichPlayers) {
    for player in numbers(sim, players) {
        sim.get_mut::<Control>().taken.remove(&player);
    }
}

/// With no player, that of the first.
pub(crate) fn has_control(sim: &Sim, player: Option<u8>) -> bool {
    !sim.get::<Control>().taken.contains_key(&player.unwrap_or(1))
}

fn withhold_input(sim: &mut Sim) {
    for (player, except) in &sim.systems.get::<Control>().taken {
        Arc::make_mut(&mut sim.run.input).change(Players::default().with(*player), |input| {
            let idle = Input::default().with_pointer(input.pointer);
            *input = idle.with_axis(except, input.axis(except));
        });
    }
}
