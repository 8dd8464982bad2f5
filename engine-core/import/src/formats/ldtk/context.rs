//! The scene that a level is being read into, with what its layers and entities share.

use super::definitions::Definitions;
use super::patterns::Patterns;
use crate::builder::Builder;
use backlot_document::{Id, Scene};
use serde_json::Value;
use std::collections::HashMap;

pub(super) struct Level<'a, 'b> {
    pub definitions: &'a Definitions<'a>,
    pub builder: &'a mut Builder<'b>,
    pub patterns: &'a mut Patterns,
    pub scene: Scene,
    /// The ids of its entities, by LDtk's.
    pub ids: HashMap<&'a str, Id>,
    pub listed: &'a Value,
    /// The ids of its value layers, by their definitions' uids.
    pub value_layers: HashMap<i32, Id>,
}

/// What a level is known by through renames. Before LDtk 1.0, it had only a uid.
pub(super) fn level_key(listed: &Value) -> String {
    let known_by = ["iid", "uid", "identifier"].map(|key| &listed[key]);
    let first = known_by.into_iter().find(|value| !value.is_null());
    format!("level {}", first.unwrap_or(&Value::Null))
}

impl Level<'_, '_> {
    /// The id of something that each level has one of.
    pub(super) fn id_for(&mut self, part: &str) -> Id {
        self.builder.id_for(&format!("{} {part}", level_key(self.listed)))
    }
}
