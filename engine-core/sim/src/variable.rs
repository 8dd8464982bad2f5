//! The values of a game's variables, and of what scripts remember.

use backlot_document::{Document, Id};
use backlot_world::frame;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

/// Rules make flags, counts and texts; scripts make any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[non_exhaustive]
pub enum Variable {
    #[default]
    Nothing,
    Flag(bool),
    Count(i64),
    Number(f64),
    Text(String),
    Vector {
        #[serde(rename = "$vec")]
        parts: Vec3,
    },
    Entity {
        #[serde(rename = "$entity")]
        id: Id,
    },
    List(Vec<Self>),
    Map(BTreeMap<String, Self>),
}

impl Variable {
    /// What is no number counts as 1, unless it is empty.
    pub(crate) fn amount(&self) -> f64 {
        match self {
            Self::Nothing => 0.0,
            Self::Flag(flag) => (*flag).into(),
            Self::Count(count) => *count as f64,
            Self::Number(number) => *number,
            Self::Text(text) => (!text.is_empty()).into(),
            Self::List(list) => (!list.is_empty()).into(),
            Self::Vector { .. } | Self::Entity { .. } | Self::Map(_) => 1.0,
        }
    }

    pub(crate) fn number(&self) -> i64 {
        if let Self::Count(count) = self {
            *count
        } else {
            self.amount() as i64
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::Flag(flag) => flag.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Number(number) => ((number * 100.0).round() / 100.0).fmt(f),
            Self::Text(text) => text.fmt(f),
            other => serde_json::to_string(other).unwrap_or_default().fmt(f),
        }
    }
}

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

/// A game's variables, by name.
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

    /// A text with the variables and the cells of tables that it names in braces.
    pub(crate) fn fill_in(&self, text: &str, assets: &Document) -> String {
        frame::fill_in(text, assets, |name| self.get(name).map(Variable::to_string))
    }
}
