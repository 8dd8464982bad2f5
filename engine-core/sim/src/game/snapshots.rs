//! A game as a text, from which another machine takes it up.
//!
//! It is a saved game and a little more, so it lacks the physics library's own state. Games that were restored from one text
//! stay the same as each other, but not as the game that it was taken from, which must be restored from it too.

use super::players::Party;
use super::saves::Saved;
use super::scenes::{Carried, Passage};
use super::{Game, Saves, Shot, scripts};
use crate::Variable;
use crate::turn::Inputs;
use backlot_document::{Id, parse_json};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const NAME: &str = "the game's snapshot";

#[derive(Serialize, Deserialize)]
struct Snapshot {
    game: Saved,
    steps: u64,
    party: Party,
    input: Inputs,
    shots: BTreeMap<Id, Shot>,
    passage: Option<Passage>,
    stopped: scripts::Stopped,
    slots: BTreeMap<String, Arc<str>>,
    lasting: BTreeMap<String, Variable>,
    #[serde(default)]
    unwritten: BTreeSet<String>,
}

impl Game {
    pub(crate) fn snapshot(&self) -> Result<String, String> {
        let snapshot = Snapshot {
            game: self.saved().ok_or("a game without its project has no snapshot")?,
            steps: self.carried.steps,
            party: self.carried.party.clone(),
            input: Inputs::clone(&self.last_input),
            shots: self.shots.clone(),
            passage: self.carried.passage.clone(),
            stopped: self.memory.stopped.clone(),
            slots: self.carried.saves.slots.clone(),
            lasting: self.carried.saves.lasting.clone(),
            unwritten: self.carried.saves.unwritten.clone(),
        };
        serde_json::to_string(&snapshot).map_err(|error| format!("{NAME}: {error}"))
    }

    /// Keeps only the project, who watches, and what is sounding. If it fails, the game is as it was.
    pub(crate) fn restore(&mut self, snapshot: &str) -> Result<(), String> {
        let Snapshot {
            mut game,
            steps,
            party,
            input,
            mut shots,
            passage,
            stopped,
            slots,
            lasting,
            unwritten,
        } = parse_json(NAME, snapshot.as_bytes()).map_err(|error| error.to_string())?;
        let (world, sounds) = (self.world_of(&mut game, NAME)?, self.carried.sounds.clone());
        let is_same_scene = self.carried.steps > 0 && world.path() == self.world.path();
        let Carried {
            project, edits, viewer, ..
        } = std::mem::take(&mut self.carried);
        let (steps, saves) = (
            steps.min(1 << 60),
            Saves {
                slots,
                lasting,
                unwritten,
            },
        );
        self.carried = Carried {
            project,
            edits,
            viewer,
            steps,
            party,
            saves,
            sounds: sounds.clone(),
            ..Carried::default()
        };
        self.take_up(game, world);
        if is_same_scene {
            self.carried.sounds = sounds;
        }
        shots.retain(|_, shot| shot.tick <= self.ticks);
        (self.last_input, self.shots, self.carried.passage, self.memory.stopped) =
            (Arc::new(input), shots, passage, stopped);
        Ok(())
    }
}
