//! The state of one merge, and the three versions of a value that each of its steps is given.

use crate::project::Conflict;
use serde_json::Value;
use std::collections::BTreeSet;

/// The base, ours and theirs. `None` is absent: deleted, or at its default.
pub(super) type Three<'a> = [Option<&'a Value>; 3];

#[derive(Default)]
pub(super) struct Merger {
    pub at: Vec<String>,
    pub conflicts: Vec<Conflict>,
    /// Whether the base is of format 1, so that the ids of its items were derived from what they hold.
    pub base_lacks_ids: bool,
}

impl Merger {
    /// Notes one at some steps from the place that the merge has reached.
    pub(super) fn conflict(&mut self, steps: &[&str], mine: Option<Value>, theirs: Option<Value>) {
        let mut at = self.at.clone();
        at.extend(steps.iter().map(|step| (*step).to_owned()));
        self.conflicts.push(Conflict {
            at,
            mine,
            theirs,
            ..Conflict::default()
        });
    }
}

/// Those that either side has, less those that either has resolved.
pub(super) fn still_open(base: &[Conflict], ours: &[Conflict], theirs: &[Conflict]) -> Vec<Conflict> {
    let in_base = places(base);
    let in_ours = places(ours);
    let in_theirs = places(theirs);
    let kept = ours
        .iter()
        .filter(|conflict| !in_base.contains(&place(conflict)) || in_theirs.contains(&place(conflict)));
    let new = theirs
        .iter()
        .filter(|conflict| !in_base.contains(&place(conflict)) && !in_ours.contains(&place(conflict)));
    kept.chain(new).cloned().collect()
}

fn place(conflict: &Conflict) -> (&str, &[String]) {
    (&conflict.file, &conflict.at)
}

fn places(conflicts: &[Conflict]) -> BTreeSet<(&str, &[String])> {
    conflicts.iter().map(place).collect()
}
