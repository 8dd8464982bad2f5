//! Lists whose items have ids, as JSON: what differs between two versions of one, and putting such a difference in.
//! Overrides, live edits and saved games hold these differences, so that they follow an item and not its place.

use super::expression::Expressions;
use serde_json::Value;

/// The step that stands for the order of a list's items, where any other step is an item's id.
pub(crate) const ORDER: &str = "order";

/// One value of a field, or of an item within it.
pub(crate) struct Difference {
    /// An item's id and one of its fields, in turns. It is empty for the field as a whole.
    pub within: Vec<String>,
    /// After an id, the item that is added, or null for one that is removed.
    pub value: Value,
}

pub(crate) fn id_of(item: &Value) -> Option<&str> {
    item.get("id")?.as_str()
}

fn identified(list: &Value) -> Option<Vec<(&str, &Value)>> {
    list.as_array()?.iter().map(|item| Some((id_of(item)?, item))).collect()
}

/// In the order in which they are to be applied.
pub(crate) fn differences(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(old, new, &[], &mut found);
    found
}

fn compare(old: &Value, new: &Value, within: &[&str], found: &mut Vec<Difference>) {
    if old == new {
        return;
    }
    let difference = |steps: &[&str], value: Value| Difference {
        within: within.iter().chain(steps).map(|step| (*step).to_owned()).collect(),
        value,
    };
    // Each of a record's expressions is a value of its own, and null is one that is taken out.
    if let (Some(&Expressions::KEY), Value::Object(before), Value::Object(after)) = (within.last(), old, new) {
        let gone = before.keys().filter(|field| !after.contains_key(*field));
        for field in after.keys().chain(gone).filter(|field| old[*field] != new[*field]) {
            found.push(difference(&[field], new[field].clone()));
        }
        return;
    }
    let (Some(old_items), Some(new_items)) = (identified(old), identified(new)) else {
        found.push(difference(&[], new.clone()));
        return;
    };
    let mut order = Vec::new();
    for (id, old_item) in &old_items {
        let Some((_, new_item)) = new_items.iter().find(|(other, _)| other == id) else {
            found.push(difference(&[id], Value::Null));
            continue;
        };
        order.push(*id);
        for (field, value) in new_item.as_object().into_iter().flatten() {
            compare(&old_item[field], value, &[within, &[id, field]].concat(), found);
        }
    }
    // Overrides are stored in the order of their places, so that is the order in which items are added.
    let mut added: Vec<_> = new_items.iter().filter(|(id, _)| !order.contains(id)).collect();
    added.sort_by_key(|(id, _)| *id);
    for (id, item) in added {
        order.push(id);
        found.push(difference(&[id], Value::clone(item)));
    }
    let wanted: Vec<&str> = new_items.iter().map(|(id, _)| *id).collect();
    if order != wanted {
        found.push(difference(&[ORDER], wanted.into()));
    }
}

/// Returns whether the list has a place for the value.
pub(crate) fn apply(list: &mut Value, within: &[String], value: &Value) -> bool {
    let Some((step, rest)) = within.split_first() else {
        *list = value.clone();
        return true;
    };
    if let (Value::Object(expressions), []) = (&mut *list, rest) {
        if value.is_null() {
            expressions.shift_remove(step);
        } else {
            expressions.insert(step.clone(), value.clone());
        }
        return true;
    }
    let Some(items) = list.as_array_mut() else { return false };
    let index = items.iter().position(|item| id_of(item) == Some(step));
    match (index, rest) {
        (_, []) if step == ORDER => reorder(items, value, |item| id_of(item).map(str::to_owned)),
        (Some(index), []) if value.is_null() => {
            items.remove(index);
        }
        (Some(index), []) => items[index] = value.clone(),
        (None, []) if value.is_null() => {}
        (None, []) => items.push(value.clone()),
        (Some(index), [field, rest @ ..]) => {
            return items[index]
                .get_mut(field)
                .is_some_and(|inner| apply(inner, rest, value));
        }
        (None, _) => return false,
    }
    true
}

/// Puts items in the order of their keys. One that `order` does not list stays after the item that it follows.
pub(crate) fn reorder(items: &mut Vec<Value>, order: &Value, key: impl Fn(&Value) -> Option<String>) {
    let order = order.as_array().map_or(&[][..], Vec::as_slice);
    let mut rank = None;
    let mut ranked = Vec::new();
    for item in items.drain(..) {
        rank = key(&item)
            .and_then(|key| order.iter().position(|listed| *listed == key))
            .or(rank);
        ranked.push((rank, item));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    items.extend(ranked.into_iter().map(|(_, item)| item));
}
