//! What the rules of an entity keep when it stays as it was left, or travels: which have acted, and which wait.

use super::listeners::{RuleId, key_of};
use super::memory::{RuleRunner, Waiting};
use super::steps::Until;
use crate::state::Sim;
use backlot_document::components::Trigger;
use backlot_document::{AssetPath, Id};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// Of its own rules, or of one group's.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Remembered {
    group: Option<AssetPath>,
    fired: BTreeMap<Id, u64>,
    /// Each with the ticks that it has left.
    waiting: Vec<Waiting>,
}

pub(super) fn remember(sim: &Sim, entity: Id) -> Option<Value> {
    let runner = sim.get::<RuleRunner>();
    let mut all: BTreeMap<Option<AssetPath>, Remembered> = BTreeMap::new();
    for (id, rule) in RuleId::all_of(&sim.world, entity) {
        let Some(memory) = runner.memory(id.group.as_ref()) else {
            continue;
        };
        let key = key_of(rule.id, id.index);
        let remembered = all.entry(id.group.clone()).or_default();
        remembered.group = id.group;
        if rule.once {
            let fired = memory.fired.get(entity, key);
            remembered.fired.extend(fired.map(|tick| (key, tick)));
        } else if rule.when == Trigger::Start {
            // The next scene's start sets it off anew.
            continue;
        }
        for waiting in memory.waits(entity, key) {
            let until = match waiting.until {
                Until::Age(due) => Until::Age(due.saturating_sub(sim.state.age)),
                Until::Clock(due) => Until::Age(due.saturating_sub(sim.state.clock)),
                Until::Holds => Until::Holds,
            };
            remembered.waiting.push(Waiting {
                until,
                ..waiting.clone()
            });
        }
    }
    let has_any = |remembered: &Remembered| !remembered.fired.is_empty() || !remembered.waiting.is_empty();
    let all: Vec<Remembered> = all.into_values().filter(has_any).collect();
    if all.is_empty() {
        None
    } else {
        serde_json::to_value(all).ok()
    }
}

pub(super) fn recall(sim: &mut Sim, entity: Id, state: &Value) {
    let age = sim.state.age;
    for mut remembered in Vec::<Remembered>::deserialize(state).unwrap_or_default() {
        let group = remembered.group.map(|path| sim.world.assets().present_path(&path));
        let memory = sim.get_mut::<RuleRunner>().memory_mut(group.as_ref());
        for (rule, tick) in remembered.fired {
            memory.fired.set(entity, rule, tick);
        }
        for waiting in &mut remembered.waiting {
            if let Until::Age(left) = &mut waiting.until {
                *left = left.saturating_add(age);
            }
        }
        if !remembered.waiting.is_empty() {
            memory.waiting.insert(entity, remembered.waiting);
        }
    }
}
