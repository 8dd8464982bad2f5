//! The values of variables: those of a game and its present scene, and those of entities.

use backlot_document::Id;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use backlot_document::Variable;

/// A variable's name, with a player's number for a `#` at its end.
pub(crate) fn numbered(name: &str, player: impl FnOnce() -> Option<u8>) -> Cow<'_, str> {
    match name.strip_suffix('#') {
        Some(stem) => format!("{stem}{}", player().unwrap_or(1)).into(),
        None => name.into(),
    }
}

/// The same for each name in a text's braces.
pub(crate) fn numbered_text(text: &str, player: impl FnOnce() -> Option<u8>) -> Cow<'_, str> {
    if text.contains("#}") {
        text.replace("#}", &format!("{}}}", player().unwrap_or(1))).into()
    } else {
        text.into()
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

    /// Whether a variable is on, or none is named.
    pub(crate) fn allows(&self, name: &str) -> bool {
        name.is_empty() || self.is_on(name)
    }

    pub(crate) fn set(&mut self, name: impl Into<String>, value: Variable) {
        self.0.insert(name.into(), value);
    }

    /// Gives a variable its first value, unless it has one.
    pub(crate) fn declare(&mut self, name: &str, first: Variable) {
        if !self.0.contains_key(name) {
            self.set(name, first);
        }
    }

    /// Changes a variable that has been declared. One that is on or off stays one.
    pub(crate) fn change_number(&mut self, name: &str, change: impl FnOnce(i64) -> i64) {
        if let Some(variable) = self.0.get_mut(name) {
            *variable = match (&*variable, change(variable.number())) {
                (Variable::Flag(_), number @ 0..=1) => Variable::Flag(number == 1),
                (Variable::Number(old), number) => Variable::Number(number as f64 + old.fract()),
                (_, number) => Variable::Count(number),
            };
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Variable> {
        self.0.remove(name)
    }

    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = (String, Variable)>) {
        self.0.extend(more);
    }
}

/// The values that entities' variables have been given. One that is declared and has not been set is not here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EntityVariables {
    values: BTreeMap<Id, Arc<BTreeMap<String, Variable>>>,
    /// Those that have changed since rules and scripts were last told.
    changed: BTreeSet<(Id, String)>,
}

impl EntityVariables {
    pub(crate) fn get(&self, id: Id, name: &str) -> Option<&Variable> {
        self.values.get(&id)?.get(name)
    }

    pub(crate) fn set(&mut self, id: Id, name: &str, value: Variable) {
        let values = Arc::make_mut(self.values.entry(id).or_default());
        if let Some(old) = values.get_mut(name) {
            *old = value;
        } else {
            values.insert(name.into(), value);
        }
    }

    /// Those on which any has been set.
    pub(crate) fn entities(&self) -> impl Iterator<Item = Id> {
        self.values.keys().copied()
    }

    /// All that have been set on an entity.
    pub(crate) fn of(&self, id: Id) -> impl Iterator<Item = (&String, &Variable)> {
        self.values.get(&id).into_iter().flat_map(|values| values.iter())
    }

    pub(crate) fn forget(&mut self, id: Id) {
        self.values.remove(&id);
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) {
        for values in self.values.values_mut().filter(|values| values.contains_key(from)) {
            let values = Arc::make_mut(values);
            let value = values.remove(from);
            values.extend(value.map(|value| (to.to_owned(), value)));
        }
    }

    pub(crate) fn note_change(&mut self, id: Id, name: &str) {
        self.changed.insert((id, name.into()));
    }

    pub(crate) fn take_changes(&mut self) -> BTreeSet<(Id, String)> {
        std::mem::take(&mut self.changed)
    }
}
