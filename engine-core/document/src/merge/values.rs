//! Three-way merges of JSON values, by field.

use super::cells::merge_tiles;
use super::lists::{item_key, natural_key};
use super::merger::{Merger, Three};
use crate::base::{ORDER, reorder};
use crate::project::NoPlace;
use serde_json::{Map, Value};
use std::collections::HashSet;

/// Lists, each with a field beside it that knows its items by their places.
const NUMBERED: [(&str, &str); 4] = [
    ("points", "handles"),
    ("points", "weights"),
    ("bones", "weights"),
    ("terrains", "tiles"),
];

/// The lists that a file leaves out while they are empty.
const LISTS: [&str; 12] = [
    "keys",
    "tracks",
    "overrides",
    "if",
    "of",
    "then",
    "else",
    "when",
    "events",
    "ranges",
    "rules",
    "fields",
];

/// Whether one side has moved the items of a list to other places, while the other has changed what refers to those.
fn is_renumbered(three: Three) -> bool {
    let [base, ours, theirs] = three;
    for (list, follower) in NUMBERED {
        let old = list_in(base, list);
        for (mover, other) in [(ours, theirs), (theirs, ours)] {
            let new = list_in(mover, list);
            let has_moved_items = old.len() != new.len() && !new.starts_with(old);
            if has_moved_items && field_in(other, follower) != field_in(base, follower) {
                return true;
            }
        }
    }
    false
}

fn field_in<'a>(side: Option<&'a Value>, name: &str) -> Option<&'a Value> {
    side?.get(name)
}

fn list_in<'a>(side: Option<&'a Value>, name: &str) -> &'a [Value] {
    field_in(side, name)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

impl Merger {
    pub(super) fn within(&mut self, step: &str, three: Three) -> Option<Value> {
        self.at.push(step.to_owned());
        let merged = self.merge(three);
        self.at.pop();
        merged
    }

    pub(super) fn merge(&mut self, three: Three) -> Option<Value> {
        let [base, ours, theirs] = three;
        if theirs == base || theirs == ours {
            return ours.cloned();
        }
        if ours == base {
            return theirs.cloned();
        }
        let at: Vec<&str> = self.at.iter().map(String::as_str).collect();
        let is_entity = matches!(at[..], ["entities", _]);
        let is_key = matches!(at[..], [.., "keys", _]);
        // An empty map or list is left out of a file, so its absence deletes nothing.
        let is_holder = matches!(
            at[..],
            ["entities", _, "components"] | ["tiles" | "materials"] | [.., "expressions"]
        );
        let is_whole = ours.is_some() && theirs.is_some();
        // Numbers are the parts of one value.
        let is_a_list = |side: &&Value| side.as_array().is_some_and(|items| !items.iter().any(Value::is_number));
        let merged = match at[..] {
            ["entities", _, "tiles"] => merge_tiles(self, three),
            // Cells and sprites know these by their numbers.
            ["terrains", _, "terrains"] | [.., "frames" | "bones"] => None,
            // Its value means something only for its field.
            [.., "do" | "then" | "else", _, "field"] => None,
            [.., name] if three.iter().flatten().all(is_a_list) => {
                let name = name.to_owned();
                self.list(&name, three)
            }
            [_, ..] if is_renumbered(three) => None,
            _ if (is_whole || is_holder) && three.iter().flatten().all(|side| side.is_object()) => {
                Some(self.fields(three))
            }
            _ => None,
        };
        merged.or_else(|| {
            // An entity stays in the file whoever deleted it, so it need not be written twice.
            let noted = |side: Option<&Value>| side.map(|value| if is_entity { true.into() } else { value.clone() });
            self.conflict(&[], noted(ours), noted(theirs));
            ours.or(theirs.filter(|value| is_key || value.is_object())).cloned()
        })
    }

    fn fields(&mut self, three: Three) -> Value {
        let [_, ours, theirs] = three;
        let objects = [ours, theirs].into_iter().flatten().filter_map(Value::as_object);
        let mut merged = Map::new();
        let mut seen = HashSet::new();
        for name in objects.flat_map(Map::keys) {
            if seen.insert(name)
                && let Some(value) = self.within(name, three.map(|side| field_in(side, name)))
            {
                merged.insert(name.clone(), value);
            }
        }
        merged.into()
    }
}

/// Puts a value at a conflict's place, or with `None` removes what is there. `name` is that of `value` itself.
pub(super) fn set_at(value: &mut Value, name: &str, at: &[String], new: Option<Value>) -> Result<(), NoPlace> {
    let Some((step, rest)) = at.split_first() else {
        *value = new.ok_or(NoPlace)?;
        return Ok(());
    };
    if let Value::Array(items) = value {
        // A conflict of format 1 knows an item by its name or by its index.
        let is_meant = |item: &Value| [item_key(name, item), natural_key(name, item)].contains(&Some(step.clone()));
        let by_index = step.parse().ok().filter(|index| *index < items.len() && name != "keys");
        match (items.iter().position(is_meant).or(by_index), rest, new) {
            (None, [], Some(order)) if step == ORDER => reorder(items, &order, |item| item_key(name, item)),
            (Some(index), [], None) => {
                items.remove(index);
            }
            (Some(index), _, new) => set_at(&mut items[index], step, rest, new)?,
            (None, [], new) => items.extend(new),
            (None, ..) => return Err(NoPlace),
        }
        return Ok(());
    }
    let fields = value.as_object_mut().ok_or(NoPlace)?;
    if new.is_none() && (rest.is_empty() || !fields.contains_key(step)) {
        fields.shift_remove(step);
        return Ok(());
    }
    let blank = if step == "variables" || LISTS.contains(&step.as_str()) {
        Value::Array(Vec::new())
    } else {
        Map::new().into()
    };
    set_at(fields.entry(step).or_insert(blank), step, rest, new)
}
