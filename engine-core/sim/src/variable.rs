//! The values of variables: those of a game and its present scene, and those of entities.

use crate::hashing::RandomKeyMap;
use backlot_document::Id;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use backlot_document::Variable;

/// The limits of one value: its bytes of text, its items, and how many lists and maps may lie within each other. Rhai
/// counts all that a list or a map holds, however deep, so these have room for the whole of a large table.
pub(crate) const MOST_TEXT: usize = 32_000_000;
pub(crate) const MOST_ITEMS: usize = 2_000_000;
pub(crate) const DEEPEST_VALUE: usize = 16;

pub(crate) fn is_too_large(value: &Variable) -> bool {
    let mut size = Size::default();
    size.add(value, 0);
    size.text > MOST_TEXT || size.items > MOST_ITEMS || size.depth > DEEPEST_VALUE
}

#[derive(Default)]
struct Size {
    text: usize,
    items: usize,
    depth: usize,
}

impl Size {
    fn add(&mut self, value: &Variable, depth: usize) {
        self.depth = self.depth.max(depth);
        self.items += 1;
        match value {
            Variable::Text(text) => self.text += text.len(),
            Variable::List(items) => {
                for item in items {
                    self.add(item, depth + 1);
                }
            }
            Variable::Map(items) => {
                for item in items.values() {
                    self.add(item, depth + 1);
                }
            }
            _ => {}
        }
    }
}

/// A variable's name, with a player's number for a `#` at its end.
pub(crate) fn numbered(name: &str, player: impl FnOnce() -> Option<u8>) -> Cow<'_, str> {
    match name.strip_suffix('#') {
        Some(stem) => {
            // Health asks in every tick, and `format!` takes five times as long.
            let mut name = String::with_capacity(name.len());
            name.push_str(stem);
            name.extend(char::from_digit(player().unwrap_or(1).into(), 10));
            name.into()
        }
        None => name.into(),
    }
}

/// The variables of a game and of its present scene, by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Variables(BTreeMap<String, Variable>);

impl Variables {
    pub(crate) fn all(&self) -> &BTreeMap<String, Variable> {
        &self.0
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Variable> {
        self.0.get(name)
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Variable> {
        self.0.get_mut(name)
    }

    /// Whether a variable is anything but false, 0 or empty.
    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.amount() != 0.0)
    }

    pub(crate) fn set(&mut self, name: impl AsRef<str> + Into<String>, value: Variable) {
        match self.0.get_mut(name.as_ref()) {
            Some(old) => *old = value,
            None => _ = self.0.insert(name.into(), value),
        }
    }

    /// Gives a variable its first value, unless it has one.
    pub(crate) fn declare(&mut self, name: &str, first: Variable) {
        if !self.0.contains_key(name) {
            self.set(name, first);
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Variable> {
        self.0.remove(name)
    }

    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = (String, Variable)>) {
        self.0.extend(more);
    }
}

/// The values of one entity, sorted by name.
type Values = Arc<SmallVec<[(SmolStr, Variable); 1]>>;

/// Hashes and saved games take the values of all entities in this form, which has an order.
type Sorted = BTreeMap<Id, BTreeMap<String, Variable>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Sorted", into = "Sorted")]
struct ValuesByEntity(RandomKeyMap<Id, Values>);

impl From<Sorted> for ValuesByEntity {
    fn from(sorted: Sorted) -> Self {
        let listed = |values: BTreeMap<String, Variable>| {
            Arc::new(values.into_iter().map(|(name, value)| (name.into(), value)).collect())
        };
        Self(sorted.into_iter().map(|(id, values)| (id, listed(values))).collect())
    }
}

impl From<ValuesByEntity> for Sorted {
    fn from(all: ValuesByEntity) -> Self {
        let by_name = |values: Values| {
            let values = values.iter();
            values.map(|(name, value)| (name.to_string(), value.clone())).collect()
        };
        all.0.into_iter().map(|(id, values)| (id, by_name(values))).collect()
    }
}

/// The values that entities' variables have been given. One that is declared and has not been set is not here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EntityVariables {
    values: ValuesByEntity,
    /// Those that have changed since rules and scripts were last told.
    changed: BTreeSet<(Id, String)>,
}

impl EntityVariables {
    pub(crate) fn get(&self, id: Id, name: &str) -> Option<&Variable> {
        let (_, value) = self.values.0.get(&id)?.iter().find(|(known, _)| known == name)?;
        Some(value)
    }

    pub(crate) fn set(&mut self, id: Id, name: &str, value: Variable) {
        let values = Arc::make_mut(self.values.0.entry(id).or_default());
        match values.binary_search_by(|(known, _)| known.as_str().cmp(name)) {
            Ok(index) => values[index].1 = value,
            Err(index) => values.insert(index, (name.into(), value)),
        }
    }

    /// Those on which any has been set, in the order of their ids.
    pub(crate) fn entities(&self) -> impl Iterator<Item = Id> + use<> {
        BTreeSet::from_iter(self.values.0.keys().copied()).into_iter()
    }

    /// All that have been set on an entity.
    pub(crate) fn of(&self, id: Id) -> impl Iterator<Item = (&str, &Variable)> {
        let values = self.values.0.get(&id).into_iter().flat_map(|values| values.iter());
        values.map(|(name, value)| (name.as_str(), value))
    }

    pub(crate) fn forget(&mut self, id: Id) {
        self.values.0.remove(&id);
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) {
        let mut renamed = Vec::new();
        for (id, values) in &mut self.values.0 {
            if let Some(index) = values.iter().position(|(name, _)| name == from) {
                renamed.push((*id, Arc::make_mut(values).remove(index).1));
            }
        }
        for (id, value) in renamed {
            self.set(id, to, value);
        }
    }

    pub(crate) fn note_change(&mut self, id: Id, name: &str) {
        self.changed.insert((id, name.into()));
    }

    pub(crate) fn take_changes(&mut self) -> BTreeSet<(Id, String)> {
        std::mem::take(&mut self.changed)
    }
}
