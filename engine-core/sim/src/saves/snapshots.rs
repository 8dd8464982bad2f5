//! A game as a text, from which another machine takes it up.
//!
//! It is a saved game and a little more, so it lacks the physics library's own state. Games that were restored from one text
//! stay the same as each other, but not as the game that it was taken from, which must be restored from it too.

use super::error::SaveError;
use super::format_1;
use super::saved::{MOST_TICKS, ParsedStates, Saved, SystemStates, from_json, is_saved};
use crate::state::{RunState, Sim};
use crate::systems::audio::Audio;
use backlot_document::parse_json;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const NAME: &str = "the game's snapshot";

#[derive(Serialize, Deserialize)]
struct Snapshot {
    game: Saved,
    run: RunState,
    /// Those that a saved game leaves out.
    systems: SystemStates,
}

pub(crate) fn snapshot(sim: &Sim) -> Result<String, SaveError> {
    let systems = SystemStates::of(sim, |system| !is_saved(system))?;
    Ok(serde_json::to_string(&Snapshot {
        game: Saved::of(sim)?,
        run: sim.run.clone(),
        systems,
    })?)
}

fn parse(text: &str) -> Result<Snapshot, SaveError> {
    let value: Value = parse_json(NAME, text.as_bytes())?;
    if value["game"]["format"] == 1 {
        Ok(from_json(NAME, &format_1::upgrade_snapshot(NAME, value)?)?)
    } else {
        Ok(parse_json(NAME, text.as_bytes())?)
    }
}

/// Keeps only the project, who watches, and what is sounding. If it fails, the game is as it was.
pub(crate) fn restore(sim: &mut Sim, text: &str) -> Result<(), SaveError> {
    let Snapshot { game, run, systems } = parse(text)?;
    let game = game.prepare(sim, NAME)?;
    let systems = systems.parse(sim, NAME, |system| !is_saved(system))?;
    let is_same_scene = sim.run.steps > 0 && game.world.path() == sim.world.path();
    let audio = sim.get::<Audio>().clone();

    sim.run = RunState {
        steps: run.steps.min(MOST_TICKS),
        ..run
    };
    sim.notes.clear();
    // The scene needs to know who plays as it begins, and its beginning resets the others.
    install(sim, &systems);
    game.load_into(sim);
    install(sim, &systems);
    if is_same_scene {
        *sim.get_mut() = audio;
    }
    Ok(())
}

fn install(sim: &mut Sim, states: &ParsedStates) {
    for (system, state) in sim.systems.states_mut().filter(|(system, _)| !is_saved(system)) {
        *state = states.get(system.name).cloned().unwrap_or_else(|| system.fresh_state());
    }
}
