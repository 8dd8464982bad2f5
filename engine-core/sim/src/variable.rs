//! The values of a game's variables, and of what scripts remember.

use backlot_document::{AssetKind, Document, Id};
use glam::Vec3;
use serde::{Deserialize, Serialize};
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

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        64 + match self {
            Self::Text(text) => text.len(),
            Self::List(list) => list.iter().map(Self::bytes).sum(),
            Self::Map(map) => map.values().map(Self::bytes).sum(),
            _ => 0,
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

/// A text with each `{variable}` and `{table.row.column}` filled in. A row that the table lacks may be a variable that names
/// one. A cell's own braces are filled too, but a variable's are not, and what is not known stays as it is.
pub(crate) fn filled(text: &str, assets: &Document, variables: &BTreeMap<String, Variable>) -> String {
    let variable = |name: &str| variables.get(name).map(Variable::to_string);
    let cell = |name: &str| {
        let ((table, row), column) = name
            .rsplit_once('.')
            .and_then(|(rest, column)| Some((rest.split_once('.')?, column)))?;
        let table = assets.blob(assets.named(AssetKind::Table, table)?)?.table().ok()?;
        Some(replaced(
            table
                .cell(row, column)
                .or_else(|| table.cell(&variable(row)?, column))?,
            variable,
        ))
    };
    replaced(text, |name| variable(name).or_else(|| cell(name)))
}

fn replaced(text: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let text = text.replace("\\n", "\n");
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        match part.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => all + value.as_str() + rest,
            None => all + "{" + part,
        }
    })
}
