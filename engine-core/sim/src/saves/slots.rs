//! Saves a game in a slot, and loads it from one, as the step ends.

use super::error::SaveError;
use super::format_1;
use super::saved::{FORMAT, Saved, from_json, is_saved};
use crate::session::storage::{self, Saves};
use crate::state::{Sim, Stage, Step, System};
use backlot_document::parse_json;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SavedGames;

impl System for SavedGames {
    const NAME: &str = "saved_games";
    const STEPS: &[Step] = &[(Stage::Settle, save_and_load)];
}

fn save_and_load(sim: &mut Sim) {
    for slot in std::mem::take(&mut sim.pending.to_save) {
        match text_of(sim) {
            Ok(text) => storage::fill_slot(sim, &slot, text),
            Err(SaveError::NoProject) => {}
            Err(error) => storage::fail_to_save(sim, format!("the game could not be saved in slot {slot}: {error}")),
        }
    }
    if let Some(slot) = sim.pending.to_load.take()
        && let Err(error) = load(sim, &slot)
    {
        storage::fail_to_load(sim, &slot, error.to_string());
    }
}

fn text_of(sim: &Sim) -> Result<String, SaveError> {
    let mut saved = Saved::of(sim)?;
    // The other slots may be gone by the time that this one is loaded.
    for other in sim.get::<Saves>().slots.keys() {
        saved.state.variables.remove(&storage::flag_of(other));
    }
    let text = serde_json::to_string(&saved)?;
    // What could not be read again must not take the place of a good one.
    serde_json::from_str::<Saved>(&text)?
        .systems
        .parse(sim, "its state", is_saved)?;
    Ok(text)
}

/// Reads a slot of any format so far. `name` is for errors.
fn parse(name: &str, text: &str) -> Result<Saved, SaveError> {
    let value: Value = parse_json(name, text.as_bytes())?;
    match value["format"].as_u64() {
        Some(FORMAT) => Ok(parse_json(name, text.as_bytes())?),
        Some(1) => Ok(from_json(name, &format_1::upgrade_game(name, value)?)?),
        _ => Err(SaveError::UnknownFormat { name: name.into() }),
    }
}

/// A slot that cannot be loaded leaves the game as it is.
fn load(sim: &mut Sim, slot: &str) -> Result<(), SaveError> {
    let name = format!("the saved game in slot {slot}");
    let text = sim
        .get::<Saves>()
        .slots
        .get(slot)
        .ok_or_else(|| SaveError::EmptySlot(slot.into()))?;
    let mut game = parse(&name, text)?.prepare(sim, &name)?;
    storage::keep_lasting(sim);
    game.state.variables.extend(sim.get::<Saves>().variables());
    game.load_into(sim);
    Ok(())
}
