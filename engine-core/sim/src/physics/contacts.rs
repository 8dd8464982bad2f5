//! Which entities touch, and which began or ceased to in the last step.

use backlot_document::Id;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Begin,
    Stay,
    End,
}

/// Two entities with colliders, or an entity and a tile layer, that touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    pub entities: [Id; 2],
    /// Whether one of them is a sensor.
    pub sensor: bool,
    pub phase: Phase,
}

/// Two entities in the order of their ids, and whether one is a sensor.
pub(crate) type Pair = ([Id; 2], bool);

#[derive(Clone, Default)]
pub(crate) struct Contacts {
    /// How many of each pair's colliders touch.
    counts: BTreeMap<Pair, u32>,
    /// For the pairs whose count has changed in this step, whether they touched before it.
    before: BTreeMap<Pair, bool>,
    /// Those that count until the physics has taken a step, and found for itself whether they touch.
    presumed: Vec<Pair>,
}

impl Contacts {
    pub(crate) fn pair(a: Id, b: Id, sensor: bool) -> Pair {
        ([a.min(b), a.max(b)], sensor)
    }

    pub(crate) fn next_step(&mut self) {
        self.before.clear();
    }

    pub(crate) fn count(&mut self, pair: Pair, by: i32) {
        let count = self.counts.entry(pair).or_default();
        self.before.entry(pair).or_insert(*count > 0);
        *count = count.saturating_add_signed(by);
        if *count == 0 {
            self.counts.remove(&pair);
        }
    }

    pub(crate) fn has(&self, pair: Pair) -> bool {
        self.counts.contains_key(&pair)
    }

    pub(crate) fn touching(&self) -> impl Iterator<Item = Pair> {
        self.counts.keys().copied()
    }

    /// For a game that is taken up again, so that what touched before does not begin to anew.
    pub(crate) fn presume(&mut self, pairs: Vec<Pair>) {
        for pair in pairs.iter() {
            self.count(*pair, 1);
        }
        self.presumed = pairs;
    }

    pub(crate) fn drop_presumed(&mut self) {
        for pair in std::mem::take(&mut self.presumed) {
            self.count(pair, -1);
        }
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = Contact> {
        let phase = |pair| {
            if self.before.get(pair) == Some(&false) {
                Phase::Begin
            } else {
                Phase::Stay
            }
        };
        let ended = self
            .before
            .iter()
            .filter(|(pair, touched)| **touched && !self.counts.contains_key(pair));
        let all = self
            .counts
            .keys()
            .map(move |pair| (pair, phase(pair)))
            .chain(ended.map(|(pair, _)| (pair, Phase::End)));
        all.map(|(&(entities, sensor), phase)| Contact {
            entities,
            sensor,
            phase,
        })
    }
}
