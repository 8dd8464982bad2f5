//! The renames that a project remembers, so that saved games and other branches can follow them.

use crate::base::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What kind of thing has a new name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Renamed {
    /// Its names are paths.
    Asset,
    Component,
    Field {
        component: String,
    },
    Option {
        component: String,
        field: String,
    },
    Action,
    Layer,
    Variable,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rename {
    pub of: Renamed,
    pub from: String,
    pub to: String,
}

impl Rename {
    pub fn new(of: Renamed, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            of,
            from: from.into(),
            to: to.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PastRename {
    pub id: Id,
    #[serde(flatten)]
    pub rename: Rename,
}
