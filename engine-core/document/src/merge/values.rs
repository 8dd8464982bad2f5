//! Three-way merges of JSON values, by field and by list item.

use super::Conflict;
use serde_json::{Map, Value};
use std::collections::{HashMap, HashSet};

/// The base, ours and theirs. `None` is absent: deleted, or at its default.
pub(super) type Three<'a> = [Option<&'a Value>; 3];

/// What tells an item from the others of its list, if it has that.
fn key(list: &str, item: &Value) -> Option<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let joined = |names: &[&str]| Vec::from_iter(names.iter().filter_map(|name| item.get(name)).map(text)).join(" ");
    match list {
        "entities" => Some(item["id"].as_str()?.to_owned()),
        "tracks" => Some(joined(&["target", "component", "field", "item"])),
        "overrides" => Some(joined(&["entity", "component", "field"])),
        "events" => Some(joined(&["name", "time"])),
        "keys" if !item.is_string() => {
            Some(item.get(0).or(item.get("time")).filter(|time| time.is_number())?.to_string())
        }
        "transitions" => Some(joined(&["from", "to"])),
        _ => item.as_str().or(item["name"].as_str()).map(str::to_owned),
    }
}

/// Puts a track's keys in the order of their times, in whichever form each is written.
pub(super) fn sort_keys(keys: &mut [Value]) {
    let time = |key: &Value| key.get(0).or(key.get("time")).and_then(Value::as_f64).unwrap_or_default();
    keys.sort_by(|a, b| time(a).total_cmp(&time(b)));
}

/// `None` unless each item has its own.
fn keys(items: &[Value], key: impl Fn(&Value) -> Option<String>) -> Option<Vec<String>> {
    let keys: Vec<String> = items.iter().map(key).collect::<Option<_>>()?;
    (HashSet::<&String>::from_iter(&keys).len() == keys.len()).then_some(keys)
}

#[derive(Default)]
pub(super) struct Merger {
    pub at: Vec<String>,
    pub conflicts: Vec<Conflict>,
}

impl Merger {
    pub(super) fn conflict(&mut self, at: &[&str], mine: Option<Value>, theirs: Option<Value>) {
        let at = self.at.iter().cloned().chain(at.iter().map(|step| (*step).to_owned())).collect();
        self.conflicts.push(Conflict { file: String::new(), at, mine, theirs, was: None });
    }

    fn within(&mut self, step: &str, three: Three) -> Option<Value> {
        self.at.push(step.to_owned());
        let merged = self.merge(three);
        self.at.pop();
        merged
    }

    pub(super) fn merge(&mut self, three @ [base, ours, theirs]: Three) -> Option<Value> {
        if theirs == base || theirs == ours {
            return ours.cloned();
        }
        if ours == base {
            return theirs.cloned();
        }
        let at = Vec::from_iter(self.at.iter().map(String::as_str));
        let (is_entity, is_part) =
            (matches!(at[..], ["entities", _]), matches!(at[..], ["entities", _, "components", _]));
        // An empty map or list is left out of a file, so its absence deletes nothing.
        let is_holder = matches!(at[..], ["entities", _, "components"] | ["tiles" | "materials"]);
        let is_whole = ours.is_some() && theirs.is_some();
        // Numbers are the parts of one value.
        let is_a_list = |own: &&Value| own.as_array().is_some_and(|all| !all.iter().any(Value::is_number));
        let merged = match at[..] {
            ["entities", _, "tiles"] => self.tiles(three),
            // Cells and sprites know these by their numbers.
            ["terrains", _, "terrains"] | [.., "frames"] => None,
            [.., name] if three.iter().flatten().all(is_a_list) => {
                let name = name.to_owned();
                self.list(&name, three)
            }
            _ if (is_whole || is_holder) && three.iter().flatten().all(|own| own.is_object()) => {
                Some(self.fields(three))
            }
            _ => None,
        };
        merged.or_else(|| {
            // An entity stays in the file whoever deleted it, so it need not be written twice.
            let noted = |side: Option<&Value>| side.map(|own| if is_entity { Value::Bool(true) } else { own.clone() });
            let is_item = is_part || self.at.iter().rev().nth(1).is_some_and(|list| list == "keys");
            self.conflict(&[], noted(ours), noted(theirs));
            ours.or(theirs.filter(|own| is_item || own.is_object())).cloned()
        })
    }

    fn fields(&mut self, three: Three) -> Value {
        let (mut merged, mut seen) = (Map::new(), HashSet::new());
        for name in three[1..]
            .iter()
            .flatten()
            .filter_map(|own| own.as_object())
            .flat_map(Map::keys)
            .filter(|name| seen.insert(*name))
        {
            merged.extend(self.within(name, three.map(|own| own?.get(name))).map(|value| (name.clone(), value)));
        }
        merged.into()
    }

    /// `None` if there is no telling which item became which.
    fn list(&mut self, name: &str, three: Three) -> Option<Value> {
        let lists = three.map(|own| own.and_then(Value::as_array).map_or(&[][..], Vec::as_slice));
        let all = |key: &dyn Fn(&Value) -> Option<String>| {
            Some([keys(lists[0], key)?, keys(lists[1], key)?, keys(lists[2], key)?])
        };
        if let Some(keys) = all(&|item| key(name, item)) {
            let mut merged = self.items(lists, &keys);
            if name == "keys" {
                sort_keys(&mut merged);
            }
            return Some(merged.into());
        }
        let [base, ours, theirs] = lists;
        let is_in_place = |side: &[Value]| {
            side.len() == base.len() && side.iter().zip(base).all(|(new, old)| new == old || !base.contains(new))
        };
        // One side may also have added at the end.
        if lists.iter().all(|side| side.get(..base.len()).is_some_and(is_in_place)) {
            let common = (0..base.len()).filter_map(|at| self.within(&at.to_string(), lists.map(|own| own.get(at))));
            let added = theirs[base.len()..].iter().filter(|item| !ours[base.len()..].contains(item));
            return Some(common.chain(ours[base.len()..].iter().chain(added).cloned()).collect());
        }
        // By their contents, unless both have changed or deleted one item.
        let keys = all(&|item| Some(item.to_string()))
            .filter(|_| base.iter().all(|item| ours.contains(item) || theirs.contains(item)))?;
        Some(self.items(lists, &keys).into())
    }

    fn items(&mut self, lists: [&[Value]; 3], keys: &[Vec<String>; 3]) -> Vec<Value> {
        let found = [0, 1, 2].map(|side| HashMap::<_, _>::from_iter(keys[side].iter().zip(lists[side])));
        let shared =
            |side: usize, other: usize| Vec::from_iter(keys[side].iter().filter(|key| found[other].contains_key(key)));
        // The side that has changed the order gives it, and the other's new items follow what they followed there.
        let (lead, other) = if shared(1, 0) == shared(0, 1) && shared(2, 0) != shared(0, 2) { (2, 1) } else { (1, 2) };
        let (mut followers, mut last) = (HashMap::<_, Vec<_>>::new(), None);
        for key in &keys[other] {
            if found[lead].contains_key(key) { last = Some(key) } else { followers.entry(last).or_default().push(key) }
        }
        let order = [None].into_iter().chain(keys[lead].iter().map(Some));
        let order = order.flat_map(|key| key.into_iter().chain(followers.remove(&key).unwrap_or_default()));
        order.filter_map(|key| self.within(key, [0, 1, 2].map(|side| found[side].get(key).copied()))).collect()
    }
}

/// Puts a value at a conflict's place, or with `None` removes what is there. `name` is that of `value` itself.
pub(super) fn set(value: &mut Value, name: &str, at: &[String], new: Option<Value>) -> Option<()> {
    let Some((step, rest)) = at.split_first() else { return new.map(|new| *value = new) };
    if let Value::Array(items) = value {
        let by_key = items.iter().position(|item| key(name, item).as_ref() == Some(step));
        let found = by_key.or(step.parse().ok().filter(|at| *at < items.len() && name != "keys"));
        match (found, rest, new) {
            (Some(at), [], None) => _ = items.remove(at),
            (Some(at), _, new) => set(&mut items[at], step, rest, new)?,
            (None, [], new) => items.extend(new),
            (None, ..) => return None,
        }
        return Some(());
    }
    let fields = value.as_object_mut()?;
    match (rest, new) {
        ([], None) => _ = fields.shift_remove(step),
        (_, None) if !fields.contains_key(step) => {}
        (_, new) => {
            let blank = if ["keys", "tracks", "overrides"].contains(&step.as_str()) {
                Value::Array(Vec::new())
            } else {
                Map::new().into()
            };
            set(fields.entry(step).or_insert(blank), step, rest, new)?;
        }
    }
    Some(())
}
