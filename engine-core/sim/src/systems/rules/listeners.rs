//! Finds the rules that wait for what happens to no entity in particular.

use backlot_document::Id;
use backlot_document::components::{Rule, Rules, Trigger};
use backlot_world::World;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy)]
pub(super) struct RuleId {
    pub entity: Id,
    /// Its place among that one's rules.
    pub index: usize,
}

impl RuleId {
    pub(super) fn all_of(world: &World, entity: Id) -> impl Iterator<Item = Self> + use<> {
        let count = world.component::<Rules>(entity).map_or(0, |rules| rules.rules.len());
        (0..count).map(move |index| Self { entity, index })
    }

    pub(super) fn get(self, world: &World) -> Option<&Rule> {
        world.component::<Rules>(self.entity)?.rules.get(self.index)
    }
}

/// Whether a rule asks for itself in each step. The events of such triggers are for scripts.
pub(super) fn is_polled(trigger: Trigger) -> bool {
    matches!(trigger, Trigger::Timer | Trigger::Pressed | Trigger::Released)
}

/// The name that an event must have for a rule to hear it.
pub(super) fn awaited_name(rule: &Rule) -> &str {
    match rule.when {
        Trigger::ClipEvent => &rule.event,
        Trigger::VariableChanged => &rule.variable,
        Trigger::Message => &rule.message,
        Trigger::StateEntered => &rule.state,
        Trigger::TweenEnded => &rule.tween,
        _ => "",
    }
}

/// Each list is in the Outliner's order.
#[derive(Clone, Default)]
pub(super) struct Listeners {
    entities: BTreeSet<Id>,
    polled: Vec<RuleId>,
    /// By the trigger's number, and the name.
    waiting: BTreeMap<(u8, String), Vec<RuleId>>,
}

impl Listeners {
    /// Lists the rules of an entity after all others.
    pub(super) fn push(&mut self, world: &World, entity: Id) {
        for id in RuleId::all_of(world, entity) {
            let Some(rule) = id.get(world) else {
                continue;
            };
            self.entities.insert(entity);
            if is_polled(rule.when) {
                self.polled.push(id);
            } else {
                self.waiting
                    .entry((rule.when as u8, awaited_name(rule).into()))
                    .or_default()
                    .push(id);
            }
        }
    }

    pub(super) fn remove(&mut self, entity: Id) {
        self.entities.remove(&entity);
        for list in self.waiting.values_mut().chain([&mut self.polled]) {
            list.retain(|id| id.entity != entity);
        }
    }

    pub(super) fn has(&self, entity: Id) -> bool {
        self.entities.contains(&entity)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    pub(super) fn polled(&self) -> &[RuleId] {
        &self.polled
    }

    pub(super) fn waiting_for(&self, trigger: Trigger, name: &str) -> &[RuleId] {
        self.waiting
            .get(&(trigger as u8, name.into()))
            .map_or(&[], Vec::as_slice)
    }
}
