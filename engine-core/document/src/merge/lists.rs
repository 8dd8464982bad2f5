//! Three-way merges of lists. Items are matched by their ids, or else by what they hold, and never by their places.

use super::merger::{Merger, Three};
use crate::base::{ORDER, id_of};
use crate::components::Rule;
use crate::scene::Form;
use serde_json::Value;
use std::collections::{HashMap, HashSet};

/// What tells an item without an id from the others of its list, if it has that.
pub(super) fn natural_key(list: &str, item: &Value) -> Option<String> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Array(steps) => steps.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    };
    let joined = |names: &[&str]| {
        names
            .iter()
            .filter_map(|name| item.get(name))
            .map(text)
            .collect::<Vec<_>>()
            .join(" ")
    };
    match list {
        "tracks" => Some(joined(&["target", "component", "field", "item"])),
        "overrides" => Some(joined(&["entity", "component", "field", "within"])),
        "events" => Some(joined(&["name", "time"])),
        "keys" if !item.is_string() => time_of(item).map(Value::to_string),
        "transitions" => Some(joined(&["from", "to"])),
        "stamps" => Some(item.to_string()),
        _ => item.as_str().or(item["name"].as_str()).map(str::to_owned),
    }
}

pub(super) fn item_key(list: &str, item: &Value) -> Option<String> {
    id_of(item).map(str::to_owned).or_else(|| natural_key(list, item))
}

/// Of a track's key, in whichever form it is written.
fn time_of(key: &Value) -> Option<&Value> {
    key.get(0).or(key.get("time")).filter(|time| time.is_number())
}

pub(super) fn sort_keys(keys: &mut [Value]) {
    let time = |key: &Value| time_of(key).and_then(Value::as_f64).unwrap_or_default();
    keys.sort_by(|a, b| time(a).total_cmp(&time(b)));
}

/// One side's version of a list.
struct Items<'a> {
    keys: Vec<String>,
    by_key: HashMap<String, &'a Value>,
}

impl<'a> Items<'a> {
    /// `None` unless each item has a key of its own.
    fn of(name: &str, list: Option<&'a Value>) -> Option<Self> {
        let items = list.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let keys: Vec<String> = items.iter().map(|item| item_key(name, item)).collect::<Option<_>>()?;
        let by_key: HashMap<_, _> = keys.iter().cloned().zip(items).collect();
        (by_key.len() == keys.len()).then_some(Self { keys, by_key })
    }

    fn has(&self, key: &str) -> bool {
        self.by_key.contains_key(key)
    }

    /// Its keys that the others have too, in its own order.
    fn order_within(&self, others: &[&Self]) -> Vec<&String> {
        self.keys
            .iter()
            .filter(|key| others.iter().all(|other| other.has(key)))
            .collect()
    }

    fn has_reordered(&self, base: &Self) -> bool {
        self.order_within(&[base]) != base.order_within(&[self])
    }

    fn added_to(&self, base: &Self) -> HashSet<&String> {
        self.keys.iter().filter(|key| !base.has(key)).collect()
    }
}

fn without_first_index(item: &Value) -> Value {
    let mut item = item.clone();
    if let Some(fields) = item.as_object_mut() {
        fields.shift_remove(Rule::FIRST_INDEX);
    }
    item
}

/// Where an item's key comes from what it holds, changing it looks like deleting it and adding another. That is in doubt
/// if the other side has touched the item too, or may have moved it.
fn is_in_doubt(base: &Items, ours: &Items, theirs: &Items) -> bool {
    let our_news = ours.added_to(base);
    let their_news = theirs.added_to(base);
    let we_reordered = ours.has_reordered(base);
    let they_reordered = theirs.has_reordered(base);
    base.by_key.iter().any(|(key, old)| {
        let is_changed = |item: &Value| without_first_index(item) != without_first_index(old);
        match (ours.by_key.get(key), theirs.by_key.get(key)) {
            (None, None) => our_news != their_news,
            (None, Some(item)) => !our_news.is_empty() && (they_reordered || is_changed(item)),
            (Some(item), None) => !their_news.is_empty() && (we_reordered || is_changed(item)),
            (Some(_), Some(_)) => false,
        }
    })
}

/// The keys of `lead` in its order. Those that only `other` has follow what they follow there.
fn following<'a>(lead: &'a Items, other: &'a Items) -> Vec<&'a String> {
    let mut followers = HashMap::<Option<&String>, Vec<&String>>::new();
    let mut last = None;
    for key in &other.keys {
        if lead.has(key) {
            last = Some(key);
        } else {
            followers.entry(last).or_default().push(key);
        }
    }
    let mut order = followers.remove(&None).unwrap_or_default();
    for key in &lead.keys {
        order.push(key);
        order.extend(followers.remove(&Some(key)).unwrap_or_default());
    }
    order
}

/// The keys of two sides that have kept the base's order. A new one lies midway between the base's items around it, so
/// an item whose key has changed with its content stays in its place.
fn by_place_in<'a>(base: &Items, sides: [&'a Items; 2]) -> Vec<&'a String> {
    let places: HashMap<&String, usize> = base.keys.iter().zip(1..).collect();
    let mut placed = Vec::new();
    for side in sides {
        let mut last = 0;
        let mut new = Vec::new();
        for key in &side.keys {
            let Some(&place) = places.get(key) else {
                new.push(key);
                continue;
            };
            placed.extend(new.drain(..).map(|key| (last + place, key)));
            placed.push((2 * place, key));
            last = place;
        }
        placed.extend(new.into_iter().map(|key| (last + places.len() + 1, key)));
    }
    placed.sort_by_key(|(twice_the_place, _)| *twice_the_place);
    let mut seen = HashSet::new();
    placed
        .into_iter()
        .map(|(_, key)| key)
        .filter(|key| seen.insert(*key))
        .collect()
}

/// Such as "Rules › Do › Amount", without the ids that lead there.
fn override_label(change: &Value) -> String {
    let within = change["within"].as_array().into_iter().flatten().skip(1).step_by(2);
    let steps = [&change["component"], &change["field"]].into_iter().chain(within);
    let mut words: Vec<String> = steps.filter_map(Value::as_str).map(Form::label).collect();
    words.dedup();
    words.join(" › ")
}

/// What the designer would call an item.
fn label(list: &str, item: &Value, index: usize) -> String {
    let noun = match list {
        "overrides" => return override_label(item),
        "tracks" | "transitions" => return natural_key(list, item).unwrap_or_default(),
        "do" | "then" | "else" => "Action",
        "if" | "when" | "of" => "Condition",
        _ => "Rule",
    };
    item["name"]
        .as_str()
        .map_or_else(|| format!("{noun} {}", index + 1), str::to_owned)
}

impl Merger {
    /// `None` if there is no telling which item became which.
    pub(super) fn list(&mut self, name: &str, three: Three) -> Option<Value> {
        let [base, ours, theirs] = three;
        let sides = [Items::of(name, base)?, Items::of(name, ours)?, Items::of(name, theirs)?];
        let [base, ours, theirs] = &sides;
        let has_ids = sides
            .iter()
            .flat_map(|side| side.by_key.values())
            .any(|item| id_of(item).is_some());
        // Whether an item keeps its key when it is changed.
        let keys_are_stable = matches!(name, "entities" | "overrides" | "renames") || (has_ids && !self.base_lacks_ids);
        if !keys_are_stable && is_in_doubt(base, ours, theirs) {
            return None;
        }
        let is_sorted = matches!(name, "entities" | "overrides") || (name == "keys" && self.at[0] == "tracks");

        let we_reordered = ours.has_reordered(base);
        let they_reordered = theirs.has_reordered(base);
        let (lead, other) = if they_reordered && !we_reordered {
            (theirs, ours)
        } else {
            (ours, theirs)
        };
        if !is_sorted
            && we_reordered
            && they_reordered
            && ours.order_within(&[base, theirs]) != theirs.order_within(&[base, ours])
        {
            self.conflict(
                &[ORDER],
                Some(ours.keys.clone().into()),
                Some(theirs.keys.clone().into()),
            );
        }
        let order = if keys_are_stable || we_reordered || they_reordered {
            following(lead, other)
        } else {
            by_place_in(base, [other, lead])
        };

        let mut merged = Vec::new();
        for key in order {
            let known = self.conflicts.len();
            let Some(item) = self.item(key, sides.each_ref().map(|side| side.by_key.get(key).copied())) else {
                continue;
            };
            if (has_ids && name != "entities") || name == "overrides" {
                for conflict in &mut self.conflicts[known..] {
                    conflict.names.insert(key.clone(), label(name, &item, merged.len()));
                }
            }
            merged.push(item);
        }
        match name {
            "keys" if is_sorted => sort_keys(&mut merged),
            "overrides" => merged.sort_by_cached_key(|item| natural_key(name, item)),
            _ => {}
        }
        Some(merged.into())
    }

    /// A rule's first index is no one's edit: each side has counted it for itself, and the base's is the oldest.
    fn item(&mut self, key: &str, three: Three) -> Option<Value> {
        let Some(index) = three.iter().flatten().find_map(|item| item.get(Rule::FIRST_INDEX)) else {
            return self.within(key, three);
        };
        let plain = three.map(|item| item.map(without_first_index));
        let mut merged = self.within(key, plain.each_ref().map(Option::as_ref))?;
        merged.as_object_mut()?.insert(Rule::FIRST_INDEX.into(), index.clone());
        Some(merged)
    }
}
