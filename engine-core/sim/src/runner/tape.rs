//! The record of a run: its input and edits, and the snapshots from which any recent tick is reached again.
//!
//! The game at a tick has had the edits that were made at that tick.

use crate::game::{Game, Opening};
use crate::input::Turn;
use crate::replay::Replay;
use crate::state::Edit;
use backlot_document::{AssetPath, Id};
use std::collections::{BTreeMap, BTreeSet};

/// Seconds between snapshots, while the budget allows.
const SPACING: f32 = 0.25;
/// The seconds that can always be gone back, and the most that are kept.
const AT_LEAST: f32 = 60.0;
const AT_MOST: f32 = 300.0;

#[derive(Default)]
pub(crate) struct Tape {
    /// The snapshot that it begins with, unless that is the start of the game.
    origin: Option<String>,
    /// How the game began, if it is the start of the game that it begins with.
    opening: Option<Opening>,
    /// Each input, by the first tick that it is stepped from.
    inputs: Vec<(u64, Turn)>,
    input_bytes: usize,
    /// The tick that the input leads to.
    pub end: u64,
    /// Those of each gesture are made together, as they first were.
    pub edits: BTreeMap<u64, Vec<Vec<Edit>>>,
    /// The entities that any edit was made to, each with its scene.
    edited: BTreeSet<(AssetPath, Id)>,
    snapshots: BTreeMap<u64, (Game, usize)>,
    /// In bytes. With none, there is no rewinding.
    pub budget: usize,
}

impl Tape {
    /// One that begins at a game's present tick.
    pub(crate) fn beginning(game: &Game, origin: Option<String>) -> Self {
        let opening = (origin.is_none() && game.ticks() == 0).then(|| game.opening());
        Self {
            origin,
            opening,
            end: game.ticks(),
            ..Self::default()
        }
    }

    /// Notes the edits of a gesture, which a game has just had.
    pub(crate) fn add_edits(&mut self, game: &Game, edits: Vec<Edit>) {
        for edit in &edits {
            if let Edit::Entity { id, .. } = edit {
                self.edited.insert((game.world().path().clone(), *id));
            }
        }
        self.edits.entry(game.ticks()).or_default().push(edits);
    }

    pub(crate) fn start(&self) -> Option<u64> {
        self.snapshots.keys().next().copied()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.input_bytes + self.snapshots.values().map(|(_, bytes)| bytes).sum::<usize>()
    }

    pub(crate) fn push(&mut self, input: Turn) {
        if self.inputs.last().is_none_or(|(_, last)| *last != input) {
            self.input_bytes += input.bytes();
            self.inputs.push((self.end, input));
        }
        self.end += 1;
    }

    pub(crate) fn input(&self, tick: u64) -> Option<&Turn> {
        if tick >= self.end {
            return None;
        }
        let after = self.inputs.partition_point(|(first, _)| *first <= tick);
        let (_, input) = self.inputs.get(after.checked_sub(1)?)?;
        Some(input)
    }

    pub(crate) fn last_input(&self) -> Turn {
        self.inputs.last().map(|(_, input)| input.held_on()).unwrap_or_default()
    }

    /// The run up to a tick.
    pub(crate) fn replay(&self, until: u64) -> Replay {
        let mut replay = Replay::default();
        replay.start.clone_from(&self.origin);
        let first = self.inputs.first().map_or(until, |(first, _)| *first);
        for input in (first..until).filter_map(|tick| self.input(tick)) {
            replay.push(input.clone());
        }
        if let Some(opening) = &self.opening {
            replay.record_beginning(opening);
            replay.record_edits(opening, &self.edits, &self.edited, until);
        }
        replay
    }

    /// Takes a game one tick along the tape. Returns whether there was one.
    pub(crate) fn play(&mut self, game: &mut Game) -> bool {
        let Some(input) = self.input(game.ticks()) else {
            return false;
        };
        game.take_turn(input);
        for edits in self.edits.get(&game.ticks()).into_iter().flatten() {
            game.take_edits(edits);
        }
        let last = self.snapshots.range(..=game.ticks()).next_back().map(|(tick, _)| *tick);
        if last.is_some_and(|last| (game.ticks() - last) as f32 * game.world().tick() >= SPACING) {
            self.keep(game);
        }
        true
    }

    /// The last snapshot at or before a tick, or else the first.
    pub(crate) fn snapshot(&self, tick: u64) -> Option<&Game> {
        self.snapshots
            .range(..=tick)
            .next_back()
            .or(self.snapshots.first_key_value())
            .map(|(_, (game, _))| game)
    }

    /// Keeps a snapshot, and drops others to stay within the budget: the oldest while a minute is left, and then those that
    /// leave the smallest gap.
    pub(crate) fn keep(&mut self, game: &Game) {
        if self.budget == 0 {
            return;
        }
        self.snapshots.insert(game.ticks(), (game.clone(), game.bytes()));
        loop {
            let ticks: Vec<u64> = self.snapshots.keys().copied().collect();
            let over = self.bytes() > self.budget;
            let left = ticks.get(1).map_or(0.0, |second| {
                game.ticks().saturating_sub(*second) as f32 * game.world().tick()
            });
            let closest = ticks
                .array_windows()
                .min_by_key(|[before, _, after]| after - before)
                .map(|[_, tick, _]| *tick);
            let dropped = if left >= if over { AT_LEAST } else { AT_MOST } {
                Some(ticks[0])
            } else if over {
                closest
            } else {
                None
            };
            if dropped.and_then(|tick| self.snapshots.remove(&tick)).is_none() {
                return;
            }
        }
    }

    /// Forgets the snapshots after a tick, which an edit has made wrong.
    pub(crate) fn forget_after(&mut self, tick: u64) {
        self.snapshots.split_off(&(tick + 1));
    }

    /// Makes a tick the end.
    pub(crate) fn cut(&mut self, tick: u64) {
        self.forget_after(tick);
        let gone = self
            .inputs
            .drain(self.inputs.partition_point(|(first, _)| *first < tick)..);
        self.input_bytes -= gone.map(|(_, input)| input.bytes()).sum::<usize>();
        self.end = tick;
    }
}
