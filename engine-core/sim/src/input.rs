//! What the player does in one tick, and recordings of that.

use backlot_document::{Error, InputAction, parse_json, to_canonical_json};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;

const FORMAT: u32 = 1;

/// The mouse over the game's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pointer {
    /// In pixels from the top left of a picture of this size.
    pub at: glam::IVec2,
    pub screen: glam::UVec2,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub down: bool,
}

/// The actions that are held during one tick, and the axes that are not at rest. Both are sorted by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    held: Vec<String>,
    axes: Vec<(String, f32)>,
    pub(crate) pointer: Option<Pointer>,
}

impl Input {
    pub fn holding(actions: &[&str]) -> Self {
        actions.iter().fold(Self::default(), |input, action| input.with(action))
    }

    #[must_use]
    pub fn with(mut self, action: &str) -> Self {
        if let Err(at) = self.held.binary_search_by(|held| held.as_str().cmp(action)) {
            self.held.insert(at, action.to_owned());
        }
        self
    }

    /// A stick or a key gives an axis up to 1 either way, and a fast mouse more. It is kept to three decimals.
    #[must_use]
    pub fn with_axis(mut self, axis: &str, value: f32) -> Self {
        let value = (value.clamp(-1000.0, 1000.0) * 1e3).round() / 1e3;
        self.axes.retain(|(name, _)| name != axis);
        self.axes.extend((value.abs() > 0.0).then(|| (axis.to_owned(), value)));
        self.axes.sort_by(|a, b| a.0.cmp(&b.0));
        self
    }

    #[must_use]
    pub fn with_pointer(self, pointer: Option<Pointer>) -> Self {
        let usable =
            |own: Pointer| Pointer { screen: own.screen.clamp(glam::UVec2::ONE, glam::UVec2::splat(1 << 15)), ..own };
        Self { pointer: pointer.map(usable), ..self }
    }

    pub(crate) fn release(&mut self, action: &str) {
        self.held.retain(|held| held != action);
    }

    /// The actions that are held, and the axes that count as that.
    pub(crate) fn held(&self) -> impl Iterator<Item = &String> {
        self.held.iter().chain(self.axes.iter().filter(|(_, value)| *value >= 0.5).map(|(name, _)| name))
    }

    /// An axis counts as held from half way up.
    pub fn holds(&self, action: &str) -> bool {
        self.axis(action) >= 0.5
    }

    /// An action counts as 1 while it is held.
    pub fn axis(&self, axis: &str) -> f32 {
        let value = self.axes.iter().find(|(name, _)| name == axis).map(|(_, value)| *value);
        value.unwrap_or_else(|| self.held.iter().any(|held| held == axis).into())
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + 64 * (self.held.len() + self.axes.len())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stretch {
    ticks: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hold: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    axes: BTreeMap<String, f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pointer: Option<Pointer>,
}

/// The input for every tick of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
            if let Some(name) = stretch
                .hold
                .iter()
                .chain(stretch.axes.keys())
                .find(|name| actions.iter().all(|action| action.name != **name))
            {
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
        let new =
            Stretch { ticks: 1, hold: input.held, axes: input.axes.into_iter().collect(), pointer: input.pointer };
        match self.input.last_mut() {
            Some(last)
                if (&last.hold, &last.axes, last.pointer) == (&new.hold, &new.axes, new.pointer)
                    && last.ticks < u32::MAX =>
            {
                last.ticks += 1
            }
            _ => self.input.push(new),
        }
    }

    pub fn into_inputs(self) -> impl Iterator<Item = Input> + Send {
        self.input.into_iter().flat_map(|stretch| {
            let held = stretch.hold.iter().fold(Input::default(), |input, action| input.with(action));
            let input = stretch.axes.iter().fold(held, |input, (axis, value)| input.with_axis(axis, *value));
            std::iter::repeat_n(input.with_pointer(stretch.pointer), stretch.ticks as usize)
        })
    }
}
