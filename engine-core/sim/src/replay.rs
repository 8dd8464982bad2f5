//! Recordings of a run's input.

use crate::{Input, Players, Pointer, Turn};
use backlot_document::components::PlayerSlot;
use backlot_document::{Error, InputAction, parse_json, to_canonical_json};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;

const FORMAT: u32 = 1;

/// Ticks with the same input. Its own fields are the first player's, and those of `players` have no `ticks`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stretch {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ticks: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hold: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    axes: BTreeMap<String, f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pointer: Option<Pointer>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    typed: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    players: BTreeMap<u8, Stretch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    online: Option<Players>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    renew: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    network: Option<String>,
}

impl Stretch {
    fn of(input: &Input) -> Self {
        let Input { held: hold, axes, pointer, typed } = input.clone();
        Self { hold, axes: axes.into_iter().collect(), pointer, typed, ..Self::default() }
    }

    fn input(&self) -> Input {
        let held = self.hold.iter().fold(Input::default(), |input, action| input.with(action));
        let input = self.axes.iter().fold(held, |input, (axis, value)| input.with_axis(axis, *value));
        input.with_pointer(self.pointer).with_typed(&self.typed)
    }

    fn turn(&self) -> Turn {
        let mut turn =
            self.players.iter().fold(Turn::from(self.input()), |turn, (player, own)| turn.with(*player, own.input()));
        (turn.online, turn.renews, turn.status) = (self.online, self.renew, self.network.clone());
        turn
    }

    fn fault(&self, actions: &[InputAction]) -> Option<String> {
        let mut names = self.players.values().chain([self]).flat_map(|own| own.hold.iter().chain(own.axes.keys()));
        let unknown = names.find(|name| actions.iter().all(|action| action.name != **name));
        let stranger = self.players.keys().find(|player| !(2..=PlayerSlot::MOST).contains(player));
        (unknown.map(|name| format!("the game has no action \"{name}\"")))
            .or(stranger.map(|player| format!("\"players\" are those from 2 to 8, and not {player}")))
            .or(self.ticks.is_none().then(|| "\"ticks\" is missing".into()))
    }
}

/// The input for every tick of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    format: u32,
    /// The snapshot that a network game's recording begins with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) start: Option<String>,
    input: Vec<Stretch>,
}

impl Default for Replay {
    fn default() -> Self {
        Self { format: FORMAT, start: None, input: Vec::new() }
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
        match replay.input.iter().zip(0..).find_map(|(stretch, index)| Some((stretch.fault(actions)?, index))) {
            Some((fault, index)) => Err(Error::new(file, fault).at(format!("input[{index}]"))),
            None => Ok(replay),
        }
    }

    pub fn to_json(&self) -> String {
        to_canonical_json(self)
    }

    pub fn ticks(&self) -> u64 {
        self.input.iter().filter_map(|stretch| stretch.ticks).map(u64::from).sum()
    }

    pub fn push(&mut self, turn: impl Into<Turn>) {
        let turn = turn.into();
        let others = turn.inputs().filter(|(player, _)| *player > 1);
        let new = Stretch {
            ticks: self.input.last().and_then(|last| last.ticks),
            players: others.map(|(player, input)| (player, Stretch::of(input))).collect(),
            online: turn.online,
            renew: turn.renews,
            network: turn.status.clone(),
            ..Stretch::of(turn.input(1))
        };
        match (self.input.last_mut(), new.ticks.and_then(|ticks| ticks.checked_add(1))) {
            (Some(last), more @ Some(_)) if *last == new => last.ticks = more,
            _ => self.input.push(Stretch { ticks: Some(1), ..new }),
        }
    }

    pub fn into_turns(self) -> impl Iterator<Item = Turn> + Send {
        self.input.into_iter().flat_map(|own| std::iter::repeat_n(own.turn(), own.ticks.unwrap_or(0) as usize))
    }

    /// The first player's.
    pub fn into_inputs(self) -> impl Iterator<Item = Input> + Send {
        self.into_turns().map(|turn| turn.input(1).clone())
    }
}
