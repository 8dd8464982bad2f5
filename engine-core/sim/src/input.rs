//! What the player does: the actions held in one tick, the keys behind them, and recordings of them.

use backlot_document::{Error, InputAction, parse_json, to_canonical_json};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt::Display;

const FORMAT: u32 = 1;

/// The names of the actions that are held during one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input(BTreeSet<String>);

impl Input {
    pub fn holding(actions: &[&str]) -> Self {
        Self(actions.iter().map(|action| (*action).to_owned()).collect())
    }

    pub fn holds(&self, action: &str) -> bool {
        self.0.contains(action)
    }

    fn is_idle(&self) -> bool {
        self.0.is_empty()
    }
}

/// Turns key events into input. Keys are named by their W3C `code`.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    down: BTreeSet<String>,
    /// Pressed since the last tick, so that a tap between two ticks still counts.
    tapped: BTreeSet<String>,
}

impl Keyboard {
    pub fn set(&mut self, key: &str, down: bool) {
        let key = key.to_ascii_lowercase();
        if down {
            self.tapped.insert(key.clone());
            self.down.insert(key);
        } else {
            self.down.remove(&key);
        }
    }

    /// For when the window loses focus, and will not hear of keys going up.
    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    pub(crate) fn take_input(&mut self, actions: &[InputAction]) -> Input {
        let tapped = std::mem::take(&mut self.tapped);
        let held = |key: &String| [&self.down, &tapped].iter().any(|keys| keys.contains(&key.to_ascii_lowercase()));
        Input(actions.iter().filter(|action| action.keys.iter().any(held)).map(|action| action.name.clone()).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stretch {
    ticks: u32,
    #[serde(default, skip_serializing_if = "Input::is_idle")]
    hold: Input,
}

/// The input for every tick of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    format: u32,
    input: Vec<Stretch>,
}

impl Default for Replay {
    fn default() -> Self {
        Self { format: FORMAT, input: Vec::new() }
    }
}

impl Replay {
    /// Refuses a replay that holds an action which the game does not have.
    pub fn parse(file: impl Display, bytes: &[u8], actions: &[InputAction]) -> Result<Self, Error> {
        let replay: Self = parse_json(&file, bytes)?;
        if replay.format != FORMAT {
            return Err(Error::new(
                file,
                format!("the replay has format {}; this build reads {FORMAT}", replay.format),
            ));
        }
        for (index, stretch) in replay.input.iter().enumerate() {
            if let Some(name) = stretch.hold.0.iter().find(|name| actions.iter().all(|action| action.name != **name)) {
                return Err(
                    Error::new(file, format!("the game has no action \"{name}\"")).at(format!("input[{index}]"))
                );
            }
        }
        Ok(replay)
    }

    pub fn to_json(&self) -> String {
        to_canonical_json(self)
    }

    pub fn ticks(&self) -> u64 {
        self.input.iter().map(|stretch| u64::from(stretch.ticks)).sum()
    }

    pub fn push(&mut self, input: Input) {
        match self.input.last_mut() {
            Some(last) if last.hold == input && last.ticks < u32::MAX => last.ticks += 1,
            _ => self.input.push(Stretch { ticks: 1, hold: input }),
        }
    }

    pub fn into_inputs(self) -> impl Iterator<Item = Input> + Send {
        self.input.into_iter().flat_map(|stretch| std::iter::repeat_n(stretch.hold, stretch.ticks as usize))
    }
}
