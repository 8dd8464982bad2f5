//! Finds a rule, a condition or an action in a list of rules, as JSON.
//!
//! A place is an item's id and one of its lists, in turns, as in an override. It ends with an id for an item, and with a
//! list's name for a list. An item that has no id yet goes by its index.

use backlot_document::components::Rules;
use backlot_document::{ComponentType, Document, FieldKind, Form};
use serde_json::Value;

pub struct Item<'a> {
    pub value: &'a Value,
    pub form: &'a Form,
    /// With ids in place of indices.
    pub place: Vec<String>,
    /// The JSON pointer to it.
    pub pointer: String,
    pub index: usize,
    /// Of the list that it is in.
    pub count: usize,
}

pub fn rule_form(document: &Document) -> Option<&Form> {
    match document.registry().field(Rules::NAME, "rules")?.kind.item() {
        FieldKind::Record(form) => Some(form),
        _ => None,
    }
}

pub(crate) fn step_to(item: &Value, index: usize) -> String {
    item["id"].as_str().map_or_else(|| index.to_string(), str::to_owned)
}

pub(crate) fn index_in(list: &[Value], step: &str) -> Option<usize> {
    let by_index = || step.parse().ok().filter(|index| step.len() < 16 && *index < list.len());
    list.iter().position(|item| item["id"] == step).or_else(by_index)
}

/// The form of the items of the list at a place, or of the item at one.
pub fn form_at<'a>(document: &'a Document, place: &[String]) -> Option<&'a Form> {
    let mut form = rule_form(document)?;
    for list in place.iter().skip(1).step_by(2) {
        form = form.items_of(form.field(list)?)?;
    }
    Some(form)
}

pub fn item_at<'a>(document: &'a Document, rules: &'a Value, place: &[String]) -> Option<Item<'a>> {
    let mut item = Item {
        value: rules,
        form: form_at(document, place)?,
        place: Vec::new(),
        pointer: String::new(),
        index: 0,
        count: 0,
    };
    for step in place {
        if let Value::Array(list) = item.value {
            item.index = index_in(list, step)?;
            item.count = list.len();
            item.value = &list[item.index];
            item.place.push(step_to(item.value, item.index));
            item.pointer += &format!("/{}", item.index);
        } else {
            item.value = item.value.get(step)?;
            item.place.push(step.clone());
            item.pointer += &format!("/{step}");
        }
    }
    item.value.is_object().then_some(item)
}

/// An item or a list.
pub(crate) fn value_at<'a>(rules: &'a mut Value, place: &[String]) -> Option<&'a mut Value> {
    place.iter().try_fold(rules, |value, step| match value {
        Value::Array(list) => index_in(list, step).map(|index| &mut list[index]),
        other => other.get_mut(step),
    })
}
