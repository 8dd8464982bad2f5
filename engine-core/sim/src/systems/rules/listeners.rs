//! Where a rule is, and which rules wait for what happens to no entity in particular.

use super::arguments::Arguments;
use crate::state::ticks_in;
use backlot_document::components::{Rule, Rules, Trigger};
use backlot_document::{AssetPath, Component, Id, RuleGroup};
use backlot_world::World;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct RuleId {
    pub entity: Id,
    /// The group that it is in, if it is not the entity's own.
    pub group: Option<AssetPath>,
    /// Its place in its list.
    pub index: usize,
}

/// A list of rules that outlasts its entity, since an action may remove that and the rest of its rule still follow. Holding
/// the entity would make each change copy it.
pub(super) enum RuleList {
    Own(Component),
    /// With the entity's values for the parameters.
    Group(Arc<RuleGroup>, Component),
}

impl RuleList {
    pub(super) fn of(world: &World, entity: Id, group: Option<&AssetPath>) -> Option<Self> {
        let entity = world.scene().get(entity)?;
        Some(match group {
            None => {
                let mut components = entity.components().iter();
                Self::Own(components.find(|component| component.get::<Rules>().is_some())?.clone())
            }
            Some(path) => Self::Group(
                world.assets().rule_group(path)?.clone(),
                entity.component(path.as_str())?.clone(),
            ),
        })
    }

    pub(super) fn rules(&self) -> &[Rule] {
        match self {
            Self::Own(component) => component.get::<Rules>().map_or(&[], |list| &list.rules),
            Self::Group(group, _) => &group.rules,
        }
    }
}

impl RuleId {
    /// An entity's own rules and then those of its groups, but for those that are turned off.
    pub(super) fn all_of(world: &World, entity: Id) -> impl Iterator<Item = (Self, &Rule)> {
        let found = world.scene().get(entity);
        let listed = found
            .and_then(|found| found.get::<Rules>())
            .map(|list| (None, &list.rules));
        let paths = found.into_iter().flat_map(|found| found.rule_groups());
        let groups = paths.filter_map(|path| {
            let group = world.assets().rule_group(&path)?;
            Some((Some(path), &group.rules))
        });
        listed.into_iter().chain(groups).flat_map(move |(group, rules)| {
            let playing = rules.iter().enumerate().filter(|(_, rule)| !rule.off);
            playing.map(move |(index, rule)| {
                let group = group.clone();
                (Self { entity, group, index }, rule)
            })
        })
    }

    pub(super) fn get<'a>(&self, world: &'a World) -> Option<&'a Rule> {
        match &self.group {
            None => world.component::<Rules>(self.entity)?.rules.get(self.index),
            Some(path) => world.assets().rule_group(path)?.rules.get(self.index),
        }
    }

    /// What a message calls it, after its entity's name.
    pub(super) fn title(&self, rule: &Rule) -> String {
        let title = if rule.name.is_empty() {
            format!("rule {}", self.index + 1)
        } else {
            format!("rule \"{}\"", rule.name)
        };
        match &self.group {
            Some(path) => format!("{title} of {path}"),
            None => title,
        }
    }
}

/// What a game remembers a rule or an action by. One that a script has added has no id, and the same index for as long as
/// it lasts.
pub(super) fn key_of(id: Option<Id>, index: usize) -> Id {
    id.unwrap_or_else(|| Id::of_bytes(&(index as u64).to_le_bytes()))
}

/// Whether one of an entity's rules, or of its groups', has a trigger.
pub(crate) fn waits_for(world: &World, entity: Id, trigger: Trigger) -> bool {
    RuleId::all_of(world, entity).any(|(_, rule)| rule.when == trigger)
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

/// A rule that is asked in each step.
#[derive(Clone)]
pub(super) struct PolledRule {
    pub id: RuleId,
    /// In ticks, for a timer with a plain time, which so can be asked without a look at its entity.
    pub period: Option<u64>,
    pub tests_first: bool,
}

/// Whether it has conditions to test before any rule of its event acts.
pub(super) fn tests_first(rule: &Rule) -> bool {
    !rule.in_turn && !rule.only_if.is_empty()
}

/// Each list is in the Outliner's order.
#[derive(Clone, Default)]
pub(super) struct Listeners {
    /// Each with the components of its groups, and what those come to.
    entities: BTreeMap<Id, Vec<(Component, Arc<Arguments>)>>,
    polled: Vec<PolledRule>,
    /// By the trigger's number, and the name.
    waiting: BTreeMap<(u8, String), Vec<RuleId>>,
}

impl Listeners {
    /// Lists the rules of an entity after all others.
    pub(super) fn push(&mut self, world: &World, entity: Id) {
        for (id, rule) in RuleId::all_of(world, entity) {
            let known = self.entities.entry(entity).or_default();
            if let Some(path) = &id.group
                && known.iter().all(|(values, _)| values.name() != path.as_str())
                && let Some(RuleList::Group(group, values)) = RuleList::of(world, entity, Some(path))
            {
                let arguments = Arc::new(Arguments::of(&group, &values));
                known.push((values, arguments));
            }
            if is_polled(rule.when) {
                let is_plain_timer = rule.when == Trigger::Timer && rule.expressions.get("seconds").is_none();
                self.polled.push(PolledRule {
                    id,
                    period: is_plain_timer.then(|| ticks_in(world, rule.seconds).max(1)),
                    tests_first: tests_first(rule),
                });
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
        self.polled.retain(|polled| polled.id.entity != entity);
        for list in self.waiting.values_mut() {
            list.retain(|id| id.entity != entity);
        }
    }

    pub(super) fn has(&self, entity: Id) -> bool {
        self.entities.contains_key(&entity)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    pub(super) fn polled(&self) -> &[PolledRule] {
        &self.polled
    }

    pub(super) fn waiting_for(&self, trigger: Trigger, name: &str) -> &[RuleId] {
        self.waiting
            .get(&(trigger as u8, name.into()))
            .map_or(&[], Vec::as_slice)
    }

    /// Those of a group. They are worked out anew if a rule has just set one.
    pub(super) fn arguments(&self, entity: Id, list: &RuleList) -> Option<Arc<Arguments>> {
        let RuleList::Group(group, values) = list else {
            return None;
        };
        let mut known = self.entities.get(&entity).into_iter().flatten();
        Some(match known.find(|(known, _)| known == values) {
            Some((_, arguments)) => arguments.clone(),
            None => Arc::new(Arguments::of(group, values)),
        })
    }
}
