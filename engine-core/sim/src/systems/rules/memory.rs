//! What a game keeps for its rules: when each last acted, and where those are that wait.

use super::arguments::Arguments;
use super::listeners::{Listeners, RuleId, key_of};
use super::steps::{Frame, Until};
use super::ticks::Ticks;
use crate::state::{Event, Sim};
use crate::variable::Variable;
use backlot_document::components::Rule;
use backlot_document::{AssetKind, AssetPath, Id, Visitor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A rule that has stopped part of the way through its actions. It knows its place by ids, so it goes on in a game that has
/// been edited or updated since.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Waiting {
    pub rule: Id,
    /// Those that are due together go on in the order in which they were set off.
    pub number: u64,
    pub until: Until,
    pub is_in_else: bool,
    pub frames: Vec<Frame>,
    pub other: Option<Id>,
    pub player: Option<u8>,
    pub event: Option<Event>,
    /// For one that goes on without its entity.
    pub kept: Option<Arc<Kept>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kept {
    pub rule: Rule,
    pub arguments: Option<Arc<Arguments>>,
}

/// That of the entities' own rules, or of those of one group.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    /// The clock as each last did its actions, and as it last did its else.
    pub fired: Ticks,
    pub fired_else: Ticks,
    /// The entity's age at which each timer is next due whose time is an expression.
    pub due: Ticks,
    pub waiting: BTreeMap<Id, Vec<Waiting>>,
}

impl Memory {
    pub(super) fn forget(&mut self, id: Id) {
        for ticks in [&mut self.fired, &mut self.fired_else, &mut self.due] {
            ticks.forget(id);
        }
        self.end_waits(id, |waiting| waiting.kept.is_none());
    }

    pub(super) fn end_waits(&mut self, entity: Id, ends: impl Fn(&Waiting) -> bool) {
        if let Some(list) = self.waiting.get_mut(&entity) {
            list.retain(|waiting| !ends(waiting));
            if list.is_empty() {
                self.waiting.remove(&entity);
            }
        }
    }

    pub(super) fn waits(&self, entity: Id, rule: Id) -> impl Iterator<Item = &Waiting> {
        let all = self.waiting.get(&entity).into_iter().flatten();
        all.filter(move |waiting| waiting.rule == rule)
    }

    fn visit(&mut self, visitor: &mut Visitor) {
        for kept in self
            .waiting
            .values_mut()
            .flatten()
            .filter_map(|waiting| waiting.kept.as_mut())
        {
            let mut rules = vec![kept.rule.clone()];
            visitor.rules(&mut rules);
            if let Some(rule) = rules.pop() {
                Arc::make_mut(kept).rule = rule;
            }
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RuleRunner {
    pub(super) own: Memory,
    pub(super) groups: BTreeMap<AssetPath, Memory>,
    /// When each rule last acted, as a saved game of format 1 has it: by the rule's index.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) fired_by_index: BTreeMap<Id, Vec<Option<u64>>>,
    /// How many rules have begun to wait.
    pub(super) waits_begun: u64,
    /// Those that have looped without end. Each is stopped on all entities, until it is changed.
    pub(super) stopped: Arc<Vec<Rule>>,
    /// The variables and the camera as they were last told of.
    pub(super) told: BTreeMap<String, Variable>,
    pub(super) camera: Option<Id>,
    #[serde(skip)]
    pub(super) listeners: Arc<Listeners>,
}

impl RuleRunner {
    pub(super) fn memory(&self, group: Option<&AssetPath>) -> Option<&Memory> {
        group.map_or(Some(&self.own), |path| self.groups.get(path))
    }

    pub(super) fn memory_mut(&mut self, group: Option<&AssetPath>) -> &mut Memory {
        match group {
            None => &mut self.own,
            Some(path) => self.groups.entry(path.clone()).or_default(),
        }
    }

    pub(super) fn memories_mut(&mut self) -> impl Iterator<Item = (Option<&AssetPath>, &mut Memory)> {
        let groups = self.groups.iter_mut().map(|(path, memory)| (Some(path), memory));
        std::iter::once((None, &mut self.own)).chain(groups)
    }

    pub(super) fn follow(&mut self, visitor: &mut Visitor) {
        for (mut name, value) in std::mem::take(&mut self.told) {
            visitor.variable(&mut name);
            self.told.insert(name, value);
        }
        self.own.visit(visitor);
        for (mut path, mut memory) in std::mem::take(&mut self.groups) {
            visitor.path(AssetKind::RuleGroup, &mut path);
            memory.visit(visitor);
            self.groups.insert(path, memory);
        }
    }
}

/// What one of an entity's rules is doing, for the editor to show.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RuleActivity {
    /// The tick at which it last did its actions, and that at which it last did its else.
    pub fired: Option<u64>,
    pub fired_else: Option<u64>,
    /// The ids of the actions at which it waits.
    pub waiting_at: Vec<Id>,
    /// Whether it was stopped for looping without end.
    pub is_stopped: bool,
}

pub(crate) fn activity(sim: &Sim, entity: Id, group: Option<&AssetPath>, index: usize) -> Option<RuleActivity> {
    let id = RuleId {
        entity,
        group: group.cloned(),
        index,
    };
    let rule = id.get(&sim.world)?;
    let key = key_of(rule.id, index);
    let runner = sim.get::<RuleRunner>();
    let memory = runner.memory(group)?;
    let innermost = memory.waits(entity, key).filter_map(|waiting| waiting.frames.first());
    Some(RuleActivity {
        fired: memory.fired.get(entity, key),
        fired_else: memory.fired_else.get(entity, key),
        waiting_at: innermost.map(|frame| frame.action).collect(),
        is_stopped: runner.stopped.contains(rule),
    })
}
