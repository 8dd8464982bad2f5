//! Gives ids to scenes and to the items of lists, so that merges, overrides and saved games can tell one from another
//! wherever it stands.
//!
//! The editor gives what a designer makes a random id. What a file or an import leaves without one gets an id that is
//! derived from its content, so two clones of a project arrive at the same ids without hearing of each other.

use super::settings::Settings;
use crate::base::json::changed_fields;
use crate::components::{
    Action, Declaration, FieldValue, Loot, LootDrop, NamedValue, Rule, RuleAction, RuleCondition, Rules, Variables,
};
use crate::{
    Asset, AssetPath, ComponentType, Condition, Entity, GroupParameter, Id, IdSource, Layer, Machine, Override, Patch,
    Registry, Scene, State, TileRule, Track, Transition,
};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// Where the ids come from that items lack.
pub enum NewIds<'a> {
    Derived,
    Random(&'a mut IdSource),
}

trait Item {
    fn id(&self) -> Option<Id>;
    fn set_id(&mut self, id: Id);
    /// What its id is derived from. Stored files rely on this staying as it is.
    fn signature(&self) -> Value;
}

macro_rules! item {
    ($type:ty, |$item:ident| $signature:expr) => {
        impl Item for $type {
            fn id(&self) -> Option<Id> {
                self.id
            }

            fn set_id(&mut self, id: Id) {
                self.id = Some(id);
            }

            fn signature(&self) -> Value {
                let $item = self;
                $signature
            }
        }
    };
}

item!(Rule, |rule| {
    let plain = content(rule, &["if", "do", "else", "in_turn", Rule::FIRST_INDEX]);
    json!([plain, signatures(&rule.only_if), signatures(&rule.then)])
});
item!(RuleAction, |action| content(action, &["if", "then", "else"]));
item!(RuleCondition, |condition| content(condition, &["of"]));
item!(GroupParameter, |parameter| json!(parameter.name));
item!(Condition, |condition| content(condition, &[]));
item!(Declaration, |declared| json!(["variable", declared.name]));
item!(NamedValue, |named| json!(["value", named.name]));
item!(FieldValue, |set| json!([set.field.component, set.field.field]));
item!(LootDrop, |drop| content(drop, &[]));
item!(Layer, |layer| json!(layer.name));
item!(State, |state| json!(state.name));
item!(Transition, |transition| json!([
    content(transition, &["when"]),
    signatures(&transition.when)
]));
item!(TileRule, |rule| content(rule, &[]));

impl Item for Arc<Track> {
    fn id(&self) -> Option<Id> {
        self.id
    }

    fn set_id(&mut self, id: Id) {
        Arc::make_mut(self).id = Some(id);
    }

    fn signature(&self) -> Value {
        json!(self.address())
    }
}

/// The fields that differ from their defaults, so that a field which a later version adds changes no id.
fn content<T: Serialize + Default>(item: &T, left_out: &[&str]) -> Value {
    let mut value = changed_fields(item);
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|name, _| name != "id" && !left_out.contains(&name.as_str()));
    }
    value.sort_all_objects();
    value
}

fn signatures<T: Item>(items: &[T]) -> Vec<Value> {
    items.iter().map(Item::signature).collect()
}

/// Whether each item has an id that no other has.
fn is_identified<T: Item>(items: &[T]) -> bool {
    let mut seen = HashSet::new();
    items.iter().all(|item| item.id().is_some_and(|id| seen.insert(id)))
}

/// Of two items with one id, as copying leaves them, the first keeps it.
fn identify<T: Item>(items: &mut [T], ids: &mut NewIds) {
    let mut taken = HashSet::new();
    let lacking: Vec<&mut T> = items
        .iter_mut()
        .filter(|item| !item.id().is_some_and(|id| taken.insert(id)))
        .collect();
    for item in lacking {
        let mut id = match ids {
            NewIds::Derived => Id::of(&item.signature().to_string()),
            NewIds::Random(source) => source.fresh(),
        };
        while !taken.insert(id) {
            id = id.named("twin");
        }
        item.set_id(id);
    }
}

fn are_conditions_identified(conditions: &[RuleCondition]) -> bool {
    is_identified(conditions)
        && conditions
            .iter()
            .all(|condition| are_conditions_identified(&condition.of))
}

/// For the three lists of a rule, or of an action.
fn are_steps_identified(only_if: &[RuleCondition], lists: [&[RuleAction]; 2]) -> bool {
    let is_whole = |action: &RuleAction| {
        let has_bare_values = matches!(
            &action.action,
            Action::Spawn { values, fields, .. } if !is_identified(values) || !is_identified(fields)
        );
        !has_bare_values && are_steps_identified(&action.only_if, [&action.then, &action.otherwise])
    };
    are_conditions_identified(only_if)
        && lists
            .iter()
            .all(|list| is_identified(list) && list.iter().all(is_whole))
}

fn are_rules_identified(rules: &[Rule]) -> bool {
    is_identified(rules)
        && rules
            .iter()
            .all(|rule| are_steps_identified(&rule.only_if, [&rule.then, &rule.otherwise]))
}

fn identify_conditions(conditions: &mut [RuleCondition], ids: &mut NewIds) {
    identify(conditions, ids);
    for condition in conditions {
        identify_conditions(&mut condition.of, ids);
    }
}

fn identify_steps(only_if: &mut [RuleCondition], lists: [&mut [RuleAction]; 2], ids: &mut NewIds) {
    identify_conditions(only_if, ids);
    for list in lists {
        identify(list, ids);
        for action in list {
            if let Action::Spawn { values, fields, .. } = &mut action.action {
                identify(values, ids);
                identify(fields, ids);
            }
            identify_steps(&mut action.only_if, [&mut action.then, &mut action.otherwise], ids);
        }
    }
}

fn identify_rules(rules: &mut [Rule], ids: &mut NewIds) {
    identify(rules, ids);
    for rule in rules {
        identify_steps(&mut rule.only_if, [&mut rule.then, &mut rule.otherwise], ids);
    }
}

impl Rules {
    fn is_identified(&self) -> bool {
        are_rules_identified(&self.rules)
    }
}

impl Machine {
    fn identify(&mut self, ids: &mut NewIds) {
        identify(&mut self.layers, ids);
        for layer in &mut self.layers {
            identify(&mut layer.states, ids);
            identify(&mut layer.transitions, ids);
            for transition in &mut layer.transitions {
                identify(&mut transition.when, ids);
            }
        }
    }
}

impl Override {
    /// The rules that it holds, if it replaces all of an entity's.
    fn whole_rules(&self) -> Option<Rules> {
        if self.component != Rules::NAME || !self.within.is_empty() || self.value.is_null() {
            return None;
        }
        let fields = if self.field.is_empty() {
            self.value.clone()
        } else {
            json!({ &self.field: self.value })
        };
        Registry::built_in().decode(Rules::NAME, fields).ok()?.get().cloned()
    }
}

impl Entity {
    fn is_identified(&self) -> bool {
        let overrides = self.prefab.iter().flat_map(|instance| &instance.overrides);
        self.get().is_none_or(Rules::is_identified)
            && self
                .get::<Variables>()
                .is_none_or(|declared| is_identified(&declared.variables))
            && self.get::<Loot>().is_none_or(|loot| is_identified(&loot.drops))
            && overrides
                .filter_map(Override::whole_rules)
                .all(|rules| rules.is_identified())
    }

    /// Whether it has rules of its own, or overrides some.
    pub(crate) fn has_any_rules(&self) -> bool {
        let mut overrides = self.prefab.iter().flat_map(|instance| &instance.overrides);
        self.has::<Rules>() || overrides.any(|change| change.component == Rules::NAME)
    }

    /// Changes its own rules, and those that its overrides hold whole.
    pub(crate) fn change_rules(&mut self, mut change: impl FnMut(&mut Rules)) {
        if let Some(mut rules) = self.get::<Rules>().cloned() {
            change(&mut rules);
            self.set(rules);
        }
        for replacement in self
            .prefab
            .iter_mut()
            .flat_map(|instance| &mut Arc::make_mut(instance).overrides)
        {
            let Some(mut rules) = replacement.whole_rules() else {
                continue;
            };
            change(&mut rules);
            let mut fields = crate::base::to_value(&rules);
            replacement.value = if replacement.field.is_empty() {
                fields
            } else {
                fields[&replacement.field].take()
            };
        }
    }

    pub fn identify(&mut self, ids: &mut NewIds) {
        if !self.is_identified() {
            self.change_rules(|rules| identify_rules(&mut rules.rules, ids));
            if let Some(mut declared) = self.get::<Variables>().cloned() {
                identify(&mut declared.variables, ids);
                self.set(declared);
            }
            if let Some(mut loot) = self.get::<Loot>().cloned() {
                identify(&mut loot.drops, ids);
                self.set(loot);
            }
        }
    }
}

impl Settings {
    pub(crate) fn identify(&mut self, ids: &mut NewIds) {
        identify(&mut self.variables, ids);
    }
}

impl Scene {
    pub(crate) fn identify(&mut self, ids: &mut NewIds) {
        identify(&mut self.properties.variables, ids);
        if self.properties.id.is_none() {
            self.properties.id = Some(match ids {
                NewIds::Derived => Id::of(&self.properties.name),
                NewIds::Random(source) => source.fresh(),
            });
        }
        let lacking: Vec<Id> = self
            .entities()
            .filter(|entity| !entity.is_identified())
            .map(|entity| entity.id)
            .collect();
        for id in lacking {
            self.change(id, |entity| entity.identify(ids));
        }
    }

    /// Every scene of a document has one.
    pub fn id(&self) -> Id {
        self.properties.id.unwrap_or_else(|| Id::of(&self.properties.name))
    }
}

impl Asset {
    /// An asset that lacks no id stays shared.
    pub fn identify(&mut self, ids: &mut NewIds) {
        let lacks_an_id = |scene: &Scene| {
            scene.properties.id.is_none()
                || !is_identified(&scene.properties.variables)
                || !scene.entities().all(|entity| entity.is_identified())
        };
        match self {
            Self::Scene(scene) if lacks_an_id(scene) => Arc::make_mut(scene).identify(ids),
            Self::TileSet(set) if !is_identified(&set.rules) => identify(&mut Arc::make_mut(set).rules, ids),
            // Two people who key the same field mean the same track.
            Self::Clip(clip) if !is_identified(&clip.tracks) => {
                identify(&mut Arc::make_mut(clip).tracks, &mut NewIds::Derived);
            }
            Self::RuleGroup(group) if !is_identified(&group.parameters) || !are_rules_identified(&group.rules) => {
                let group = Arc::make_mut(group);
                identify(&mut group.parameters, ids);
                identify_rules(&mut group.rules, ids);
            }
            Self::Machine(machine) => {
                let mut identified = Machine::clone(machine);
                identified.identify(ids);
                if identified != **machine {
                    *machine = Arc::new(identified);
                }
            }
            _ => {}
        }
    }
}

impl Patch {
    pub fn identify(&mut self, ids: &mut NewIds) {
        match self {
            Self::Asset { asset: Some(asset), .. } => asset.identify(ids),
            Self::Settings(settings) if !is_identified(&settings.variables) => Arc::make_mut(settings).identify(ids),
            Self::SceneProperties { properties, .. } => identify(&mut properties.variables, ids),
            Self::Entity {
                entity: Some(entity), ..
            } if !entity.is_identified() => Arc::make_mut(entity).identify(ids),
            _ => {}
        }
    }
}

/// Gives the copies of a scene ids of their own. The original is taken to be the one with the shortest path.
pub(crate) fn tell_scenes_apart(assets: &mut BTreeMap<AssetPath, Asset>) {
    let mut scenes = Vec::new();
    for (path, asset) in assets {
        if let Asset::Scene(scene) = asset {
            scenes.push((path, scene));
        }
    }
    scenes.sort_by_key(|(path, _)| path.as_str().len());
    let mut taken = HashSet::new();
    for (path, scene) in scenes {
        while !taken.insert(scene.id()) {
            let id = scene.id().named(path.as_str());
            Arc::make_mut(scene).properties.id = Some(id);
        }
    }
}
