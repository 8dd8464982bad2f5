//! Recordings of a run: how it began, its input, and what a designer changed during it.

mod edits;

use crate::game::{Game, Opening};
use crate::input::{Input, Players, Pointer, Turn, Unsaved};
use crate::saves::SaveError;
use crate::session::storage::Saves;
use crate::state::Edit;
use crate::variable::Variable;
use backlot_document::components::PlayerSlot;
use backlot_document::{AssetPath, Document, Error, Id, InputAction, Settings, parse_json, to_canonical_json};
use edits::{EditsError, RecordedEdits, Timeline};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Display;

/// Format 1 has the same keys, but for some that may be left out.
const FORMAT: u32 = 2;

/// Why a game could not begin as a recorded one did.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BeginError {
    #[error(transparent)]
    Snapshot(#[from] SaveError),
    #[error("the replay's edits: {0}")]
    Edits(#[from] EditsError),
    #[error("this replay needs the project that it was recorded in")]
    NoProject,
}

/// A value as a text of JSON within the file, since the file's own numbers are rounded to 32 bits.
mod as_text {
    use serde::de::{DeserializeOwned, Error as _};
    use serde::ser::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(value).map_err(S::Error::custom)?)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unsaved: Vec<Unsaved>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", with = "as_text")]
    lasting: BTreeMap<String, Variable>,
}

impl Stretch {
    fn of(input: &Input) -> Self {
        let Input {
            held: hold,
            axes,
            pointer,
            typed,
        } = input.clone();
        Self {
            hold,
            axes: axes.into_iter().collect(),
            pointer,
            typed,
            ..Self::default()
        }
    }

    fn input(&self) -> Input {
        let held = self
            .hold
            .iter()
            .fold(Input::default(), |input, action| input.with(action));
        let input = self
            .axes
            .iter()
            .fold(held, |input, (axis, value)| input.with_axis(axis, *value));
        input.with_pointer(self.pointer).with_typed(&self.typed)
    }

    fn turn(&self) -> Turn {
        let mut turn = self
            .players
            .iter()
            .fold(Turn::from(self.input()), |turn, (player, stretch)| {
                turn.with(*player, stretch.input())
            });
        turn.online = self.online;
        turn.renews = self.renew;
        turn.status.clone_from(&self.network);
        turn.unsaved.clone_from(&self.unsaved);
        turn.lasting.clone_from(&self.lasting);
        turn
    }

    fn follow_renames(&mut self, settings: &Settings) {
        for action in &mut self.hold {
            *action = settings.present_action(action).to_owned();
        }
        self.axes = self
            .axes
            .iter()
            .map(|(axis, value)| (settings.present_action(axis).to_owned(), *value))
            .collect();
        for other in self.players.values_mut() {
            other.follow_renames(settings);
        }
    }

    fn fault(&self, actions: &[InputAction]) -> Option<String> {
        let mut names = self
            .players
            .values()
            .chain([self])
            .flat_map(|stretch| stretch.hold.iter().chain(stretch.axes.keys()));
        let unknown = names.find(|name| actions.iter().all(|action| action.name != **name));
        let stranger = self
            .players
            .keys()
            .find(|player| !(2..=PlayerSlot::MOST).contains(player));
        (unknown.map(|name| format!("the game has no action \"{name}\"")))
            .or(stranger.map(|player| format!("\"players\" are those from 2 to 8, and not {player}")))
            .or(self.ticks.is_none().then(|| "\"ticks\" is missing".into()))
    }
}

/// All that a run took from outside its project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    format: u32,
    /// That of chance. Without one, the game keeps its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    /// The scene that it began in, unless that is the start scene.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scene: Option<AssetPath>,
    /// Where its first character was put.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at: Option<Vec3>,
    /// The saved games and lasting values that it began with.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "as_text")]
    saves: Option<Saves>,
    /// The snapshot that a network game's recording begins with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) start: Option<String>,
    input: Vec<Stretch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    edited: Option<RecordedEdits>,
}

impl Default for Replay {
    fn default() -> Self {
        Self {
            format: FORMAT,
            seed: None,
            scene: None,
            at: None,
            saves: None,
            start: None,
            input: Vec::new(),
            edited: None,
        }
    }
}

impl Replay {
    /// One with no input, for a run that only begins with a seed of its own.
    pub fn seeded(seed: u32) -> Self {
        Self {
            seed: Some(seed.into()),
            ..Self::default()
        }
    }

    /// Follows the actions and the scenes that have been renamed since it was recorded. Refuses a replay that holds an
    /// action which the game does not have.
    pub fn parse(file: impl Display, bytes: &[u8], game: &Document) -> Result<Self, Error> {
        let mut replay: Self = parse_json(&file, bytes)?;
        let actions = &game.settings().actions;
        for stretch in &mut replay.input {
            stretch.follow_renames(game.settings());
        }
        replay.scene = replay.scene.map(|scene| game.present_path(&scene));
        if !(1..=FORMAT).contains(&replay.format) {
            return Err(Error::new(
                file,
                format!(
                    "the replay has format {}; this build reads up to {FORMAT}",
                    replay.format
                ),
            ));
        }
        if let Some(edited) = &replay.edited {
            edited.check().map_err(|error| Error::new(&file, error).at("edited"))?;
        }
        match replay
            .input
            .iter()
            .zip(0..)
            .find_map(|(stretch, index)| Some((stretch.fault(actions)?, index)))
        {
            Some((fault, index)) => Err(Error::new(file, fault).at(format!("input[{index}]"))),
            None => Ok(replay),
        }
    }

    /// The scene that it begins in, unless that is the start scene.
    pub fn scene(&self) -> Option<&str> {
        self.scene.as_ref().map(AssetPath::as_str)
    }

    pub(crate) fn record_beginning(&mut self, opening: &Opening) {
        self.seed = (opening.seed != 0).then_some(opening.seed);
        self.scene = (!opening.is_in_start_scene()).then(|| opening.scene.clone());
        self.at = opening.at;
        self.saves = (opening.saves != Saves::default()).then(|| opening.saves.clone());
    }

    /// `edited` are the entities that the edits were made to, each with its scene.
    pub(crate) fn record_edits(
        &mut self,
        opening: &Opening,
        edits: &Timeline,
        edited: &BTreeSet<(AssetPath, Id)>,
        until: u64,
    ) {
        if edits.values().flatten().any(|gesture| !gesture.is_empty()) {
            self.edited = Some(RecordedEdits::of(opening, edits, edited, until));
        }
    }

    /// Has a game begin as the recorded one did. Returns the edits that are to come, each with its tick.
    pub(crate) fn begin(&self, game: &mut Game) -> Result<VecDeque<(u64, Vec<Edit>)>, BeginError> {
        if let Some(snapshot) = &self.start {
            game.restore(snapshot)?;
            return Ok(VecDeque::new());
        }
        if let Some(seed) = self.seed {
            game.reseed(seed);
        }
        if self.at.is_none() && self.saves.is_none() && self.edited.is_none() {
            return Ok(VecDeque::new());
        }
        let mut opening = game.opening();
        opening.at = self.at.filter(|at| at.is_finite());
        opening.saves = self.saves.clone().unwrap_or(opening.saves);
        let mut edits = VecDeque::new();
        if let Some(edited) = &self.edited {
            edited.take_back(&mut opening)?;
            edits = edited.gestures(&opening.project)?;
        }
        *game = opening.game().ok_or(BeginError::NoProject)?;
        Ok(edits)
    }

    pub fn to_json(&self) -> String {
        to_canonical_json(self)
    }

    /// That of its random numbers.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    pub fn ticks(&self) -> u64 {
        self.input
            .iter()
            .filter_map(|stretch| stretch.ticks)
            .map(u64::from)
            .sum()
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
            unsaved: turn.unsaved.clone(),
            lasting: turn.lasting.clone(),
            ..Stretch::of(turn.input(1))
        };
        match (self.input.last_mut(), new.ticks.and_then(|ticks| ticks.checked_add(1))) {
            (Some(last), more @ Some(_)) if *last == new => last.ticks = more,
            _ => self.input.push(Stretch { ticks: Some(1), ..new }),
        }
    }

    pub fn into_turns(self) -> impl Iterator<Item = Turn> + Send {
        self.input
            .into_iter()
            .flat_map(|stretch| std::iter::repeat_n(stretch.turn(), stretch.ticks.unwrap_or(0) as usize))
    }

    /// The first player's.
    pub fn into_inputs(self) -> impl Iterator<Item = Input> + Send {
        self.into_turns().map(|turn| turn.input(1).clone())
    }
}
