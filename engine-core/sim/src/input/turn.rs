//! What all the players do in one tick, and who they are.

use super::actions::Input;
use crate::variable::Variable;
use backlot_document::components::PlayerSlot;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

static IDLE: Input = Input::IDLE;

/// A set of players, by their numbers from 1 to 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<u8>", into = "Vec<u8>")]
pub struct Players(u8);

impl Players {
    fn bit(player: u8) -> u8 {
        1u8.checked_shl(u32::from(player).wrapping_sub(1)).unwrap_or(0)
    }

    pub fn has(self, player: u8) -> bool {
        self.0 & Self::bit(player) != 0
    }

    #[must_use]
    pub fn with(self, player: u8) -> Self {
        Self(self.0 | Self::bit(player))
    }

    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        (1..=PlayerSlot::MOST).filter(move |player| self.has(*player))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn and(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    pub(crate) fn without(self, fewer: Self) -> Self {
        Self(self.0 & !fewer.0)
    }
}

impl FromIterator<u8> for Players {
    fn from_iter<T: IntoIterator<Item = u8>>(players: T) -> Self {
        players.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<Vec<u8>> for Players {
    fn from(players: Vec<u8>) -> Self {
        players.into_iter().collect()
    }
}

impl From<Players> for Vec<u8> {
    fn from(players: Players) -> Self {
        players.iter().collect()
    }
}

/// All that a step takes from outside the game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turn {
    /// From the first player to the last that does anything.
    inputs: Arc<Vec<Input>>,
    /// Who is in a network game.
    pub(crate) online: Option<Players>,
    /// The game is first made anew from its own snapshot, as every side does when one of them is sent that.
    pub(crate) renews: bool,
    /// A new text for the variable `network`.
    pub(crate) status: Option<String>,
    /// The saves that could not be written since the last step.
    pub(crate) unsaved: Vec<Unsaved>,
    /// The lasting variables that another run of the game has changed since then.
    pub(crate) lasting: BTreeMap<String, Variable>,
}

impl Turn {
    /// Of a network game with these players in it.
    pub fn online(players: Players) -> Self {
        Self {
            online: Some(players),
            ..Self::default()
        }
    }

    #[must_use]
    pub fn with(mut self, player: u8, input: Input) -> Self {
        if (1..=PlayerSlot::MOST).contains(&player) {
            let inputs = Arc::make_mut(&mut self.inputs);
            inputs.resize(inputs.len().max(player.into()), Input::IDLE);
            inputs[usize::from(player) - 1] = input;
            while inputs.pop_if(|last| *last == IDLE).is_some() {}
        }
        self
    }

    /// With the saves that could not be written since the last step.
    #[must_use]
    pub fn with_unsaved(self, unsaved: Vec<Unsaved>) -> Self {
        Self { unsaved, ..self }
    }

    pub fn input(&self, player: u8) -> &Input {
        self.inputs.get(usize::from(player).wrapping_sub(1)).unwrap_or(&IDLE)
    }

    /// Those who do anything.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (u8, &Input)> {
        (1..).zip(self.inputs.iter()).filter(|(_, input)| **input != IDLE)
    }

    /// The next turn, if nobody does anything new.
    pub(crate) fn held_on(&self) -> Self {
        let turn = Self {
            online: self.online,
            ..Self::default()
        };
        self.inputs().fold(turn, |turn, (player, input)| {
            let pointer = input.pointer.map(|pointer| super::Pointer { wheel: 0, ..pointer });
            turn.with(player, input.clone().with_typed("").with_pointer(pointer))
        })
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.inputs.iter().map(Input::bytes).sum::<usize>()
    }
}

/// The first player's.
impl From<Input> for Turn {
    fn from(input: Input) -> Self {
        Self::default().with(1, input)
    }
}

/// A turn's input as the game reads it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Inputs {
    each: Arc<Vec<Input>>,
    /// What belongs to no player hears them all.
    all: Input,
}

impl Inputs {
    pub(crate) fn new(turn: &Turn) -> Self {
        Self {
            each: turn.inputs.clone(),
            all: Input::merged(turn.inputs.iter()),
        }
    }

    pub(crate) fn of(&self, player: Option<u8>) -> &Input {
        player.map_or(&self.all, |player| {
            self.each.get(usize::from(player).wrapping_sub(1)).unwrap_or(&IDLE)
        })
    }

    /// Adds an input action to what a player holds.
    pub(crate) fn hold(&mut self, player: u8, action: &str) {
        let each = Arc::make_mut(&mut self.each);
        each.resize(each.len().max(player.into()), Input::IDLE);
        self.change(Players::default().with(player), |input| {
            *input = std::mem::take(input).with(action);
        });
    }

    pub(crate) fn change(&mut self, players: Players, change: impl Fn(&mut Input)) {
        for (_, input) in (1..)
            .zip(Arc::make_mut(&mut self.each))
            .filter(|(player, _)| players.has(*player))
        {
            change(input);
        }
        self.all = Input::merged(self.each.iter());
    }
}

/// A save that could not be written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unsaved {
    pub slot: String,
    /// Whether storage still has an earlier game in the slot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_earlier: bool,
}

impl Unsaved {
    /// What the one who plays is told.
    pub const NOTICE: &str = "The game could not be saved";
}
