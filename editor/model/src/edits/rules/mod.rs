//! What the Rules panel changes: the rules of entities and of groups, and the conditions and actions in them.

pub mod chosen;
pub mod groups;

use super::components::furnishing;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::sentences::places::{index_in, value_at};
use crate::sentences::{form_at, holds_steps};
use crate::state::rules::RuleOwner;
use backlot_document::components::{Rule, Rules};
use backlot_document::{Asset, Component, ComponentType, Patch, RuleGroup};
use serde_json::{Value, json};
use std::sync::Arc;

/// A file nests only so deep, and each level of loops or groups takes two of that.
const DEEPEST: usize = 24;

/// An entity without the component has none.
pub fn rules_of<'a>(editor: &'a Editor, owner: &RuleOwner) -> Option<&'a [Rule]> {
    match owner {
        RuleOwner::Entity(id) => Some(editor.scene()?.get(*id)?.get::<Rules>().map_or(&[], |list| &list.rules)),
        RuleOwner::Group(path) => Some(&editor.document().rule_group(path)?.rules),
    }
}

/// With all their fields, as forms take them.
pub fn as_json(rules: &[Rule]) -> Value {
    Component::new(Rules { rules: rules.to_vec() }).to_value()["rules"].take()
}

/// Gives some owners other rules. Parts of one instance must be changed together.
fn put(editor: &Editor, lists: Vec<(RuleOwner, Vec<Rule>)>) -> Vec<Patch> {
    let mut patches = Vec::new();
    let mut entities = Vec::new();
    for (owner, rules) in lists {
        match owner {
            RuleOwner::Entity(id) => {
                if let Some(old) = editor.scene().and_then(|scene| scene.get(id)) {
                    let mut entity = Arc::unwrap_or_clone(old.clone());
                    if !entity.has::<Rules>() {
                        furnishing::furnish(editor, &mut entity, Rules::NAME);
                    }
                    entities.push(entity.with(Rules { rules }));
                }
            }
            RuleOwner::Group(path) => {
                if let Some(old) = editor.document().rule_group(&path) {
                    let parameters = old.parameters.clone();
                    let group = Asset::RuleGroup(Arc::new(RuleGroup { parameters, rules }));
                    patches.push(Patch::put_asset(&path, group));
                }
            }
        }
    }
    patches.extend(editor.put(entities));
    patches
}

fn depth(value: &Value) -> usize {
    let lists = value.as_object().into_iter().flat_map(|fields| fields.values());
    let items = lists
        .filter_map(Value::as_array)
        .flatten()
        .filter(|item| item.is_object());
    1 + items.map(depth).max().unwrap_or(0)
}

/// Changes the item or the list at a place.
fn changed(
    editor: &Editor,
    owner: &RuleOwner,
    place: &[String],
    change: impl FnOnce(&mut Value),
) -> Result<Vec<Patch>, Refusal> {
    let mut rules = as_json(rules_of(editor, owner).ok_or(Refusal::NothingToEdit)?);
    change(value_at(&mut rules, place).ok_or(Refusal::NothingToEdit)?);
    // A value that does not suit its field leaves the rules as they were.
    let rules = serde_json::from_value(rules).map_err(|_| Refusal::NothingToEdit)?;
    Ok(put(editor, vec![(owner.clone(), rules)]))
}

/// Such as "Add an action".
fn label(editor: &Editor, verb: &str, place: &[String]) -> String {
    let noun = form_at(editor.document(), place).map_or(String::new(), |form| form.title.to_lowercase());
    let article = if noun.starts_with('a') { "an" } else { "a" };
    format!("{verb} {article} {noun}")
}

/// Shows a new value for a field of a rule, a condition or an action. A gesture is then open.
pub fn preview_field(
    editor: &mut Editor,
    owner: &RuleOwner,
    place: &[String],
    field: &str,
    new: impl FnOnce(&Value) -> Value,
) {
    if let Ok(patches) = changed(editor, owner, place, |item| item[field] = new(&item[field])) {
        editor.preview(patches);
    }
}

/// A new item for the list at a place, of a kind such as `"touched"` or `"wait"`.
pub fn new_item(editor: &Editor, list: &[String], kind: &str) -> Value {
    let mut item = json!({});
    let Some(form) = form_at(editor.document(), list) else {
        return item;
    };
    for (index, field) in form.fields.iter().enumerate() {
        if index == 0 {
            item[&field.name] = kind.into();
        } else if holds_steps(form, field) {
            item[&field.name] = json!([]);
        } else if (kind, field.name.as_str()) == ("distance", "within") {
            let metre = editor.document().settings().metre(editor.is_spatial());
            item[&field.name] = (3.0 * metre).to_string().into();
        }
    }
    item
}

/// Puts an item last in the list at a place. It gets an id of its own.
pub fn add_item(editor: &Editor, owner: &RuleOwner, list: &[String], mut item: Value) -> EditResult {
    if list.len() / 2 + depth(&item) > DEEPEST {
        return Err(Refusal::RulesTooDeep(DEEPEST));
    }
    item["id"] = Value::Null;
    let patches = changed(editor, owner, list, |items| {
        if let Value::Array(items) = items {
            items.push(item);
        }
    })?;
    Ok(Transaction::new(label(editor, "Add", list), patches))
}

/// Changes the list that an item is in, given the item's index.
fn change_list(
    editor: &Editor,
    verb: &str,
    owner: &RuleOwner,
    place: &[String],
    change: impl FnOnce(&mut Vec<Value>, usize),
) -> EditResult {
    let (step, list) = place.split_last().ok_or(Refusal::NothingToEdit)?;
    let patches = changed(editor, owner, list, |items| {
        if let Value::Array(items) = items
            && let Some(index) = index_in(items, step)
        {
            change(items, index);
        }
    })?;
    Ok(Transaction::new(label(editor, verb, place), patches))
}

pub fn remove_item(editor: &Editor, owner: &RuleOwner, place: &[String]) -> EditResult {
    change_list(editor, "Remove", owner, place, |items, index| {
        items.remove(index);
    })
}

/// Gives an item another index in its list.
pub fn move_item(editor: &Editor, owner: &RuleOwner, place: &[String], to: usize) -> EditResult {
    change_list(editor, "Move", owner, place, |items, index| {
        let item = items.remove(index);
        items.insert(to.min(items.len()), item);
    })
}
