//! Where an entity has been and will be on the tape. A scout, which is a copy of the game, runs ahead to find out.

use super::tape::Tape;
use crate::game::Game;
use backlot_document::Id;
use glam::Vec3;
use std::collections::BTreeMap;

/// How many seconds of it show, before and after the present.
const BEHIND: f32 = 3.0;
const AHEAD: f32 = 4.0;
/// For so many seconds past the end of the tape its last input is held, so that a jump that was paused in the air lands.
const BEYOND: f32 = 1.0;
/// A longer step than this, in metres, is a leap back to the start.
const LEAP: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Trail {
    pub of: Option<Id>,
    /// Its position at each tick that is known.
    points: BTreeMap<u64, Option<Vec3>>,
    scout: Option<Game>,
    /// The scout is to run to the end of the tape, to make the snapshots that an edit has spoiled.
    mending: bool,
}

fn window(game: &Game) -> std::ops::RangeInclusive<u64> {
    let ticks = |seconds: f32| (seconds / game.world().tick()) as u64;
    game.ticks().saturating_sub(ticks(BEHIND))..=game.ticks() + ticks(AHEAD)
}

impl Trail {
    pub(crate) fn follow(&mut self, id: Option<Id>) {
        if std::mem::replace(&mut self.of, id) != id {
            self.points.clear();
        }
    }

    pub(crate) fn note(&mut self, game: &Game) {
        self.points.extend(self.of.map(|id| (game.ticks(), game.position(id))));
    }

    /// What comes after the present is no longer what it was.
    pub(crate) fn spoil(&mut self, game: &Game) {
        self.points.split_off(&game.ticks());
        self.note(game);
        self.scout = Some(game.clone());
        self.mending = true;
    }

    /// The present has become the end of the tape, and stays that.
    pub(crate) fn run_on(&mut self, game: &Game) {
        self.points.split_off(&game.ticks());
        self.points = self.points.split_off(window(game).start());
        self.scout.take_if(|scout| scout.ticks() + 1 >= game.ticks());
        self.mending = false;
        self.note(game);
    }

    /// Takes the scout up to so many ticks further. Returns whether there may be more to do.
    pub(crate) fn scout(&mut self, game: &Game, tape: &mut Tape, ticks: usize) -> bool {
        let last = tape.end + (BEYOND / game.world().tick()) as u64;
        let mut known = window(game).filter(|tick| (tape.start().unwrap_or(u64::MAX)..=last).contains(tick));
        let missing = known.find(|tick| self.of.is_some() && !self.points.contains_key(tick));
        let Some(goal) = missing.or(self.mending.then_some(tape.end)) else {
            return false;
        };
        let mut scout = match (
            self.scout.take().filter(|scout| scout.ticks() <= goal),
            tape.snapshot(goal),
        ) {
            (Some(scout), Some(kept)) if kept.ticks() <= scout.ticks() => scout,
            (_, Some(kept)) => kept.clone(),
            (_, None) => return false,
        };
        self.note(&scout);
        for _ in 0..ticks {
            if !tape.play(&mut scout) {
                self.mending = false;
                if scout.ticks() >= last {
                    break;
                }
                scout.take_turn(&tape.last_input());
            }
            self.note(&scout);
        }
        self.scout = Some(scout);
        true
    }

    /// The runs of points before the present, and those after it.
    pub(crate) fn paths(&self, game: &Game) -> [Vec<Vec<Vec3>>; 2] {
        let now = game.ticks();
        let window = window(game);
        [*window.start()..=now, now..=*window.end()].map(|ticks| {
            let points = Vec::from_iter(
                self.points
                    .range(ticks)
                    .filter_map(|(tick, point)| Some((*tick, (*point)?))),
            );
            let runs = points.chunk_by(|a, b| a.0 + 1 == b.0 && a.1.distance(b.1) < LEAP * game.world().metre());
            runs.map(|run| run.iter().map(|(_, point)| *point).collect()).collect()
        })
    }
}
