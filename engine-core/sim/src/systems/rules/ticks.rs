//! A tick for each of the rules of many entities.

use crate::hashing::RandomKeyMap;
use backlot_document::Id;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// By entity, and then by rule. Hashes and saved games take it in this form, which has an order.
type Sorted = BTreeMap<Id, BTreeMap<Id, u64>>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Sorted", into = "Sorted")]
pub(super) struct Ticks(RandomKeyMap<Id, SmallVec<[(Id, u64); 1]>>);

impl Ticks {
    pub(super) fn get(&self, entity: Id, rule: Id) -> Option<u64> {
        let mut rules = self.0.get(&entity)?.iter();
        rules.find(|(known, _)| *known == rule).map(|(_, tick)| *tick)
    }

    pub(super) fn set(&mut self, entity: Id, rule: Id, tick: u64) {
        let rules = self.0.entry(entity).or_default();
        match rules.iter_mut().find(|(known, _)| *known == rule) {
            Some((_, old)) => *old = tick,
            None => rules.push((rule, tick)),
        }
    }

    pub(super) fn forget(&mut self, entity: Id) {
        self.0.remove(&entity);
    }
}

impl From<Sorted> for Ticks {
    fn from(sorted: Sorted) -> Self {
        let entities = sorted.into_iter();
        Self(entities.map(|(id, rules)| (id, SmallVec::from_iter(rules))).collect())
    }
}

impl From<Ticks> for Sorted {
    fn from(ticks: Ticks) -> Self {
        let entities = ticks.0.into_iter();
        entities.map(|(id, rules)| (id, BTreeMap::from_iter(rules))).collect()
    }
}
