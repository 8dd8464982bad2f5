//! The scene that a level is being read into, with what its layers and entities share.

use super::definitions::Definitions;
use crate::builder::Builder;
use backlot_document::{Id, Scene};
use serde_json::Value;
use std::collections::HashMap;

pub(super) struct Level<'a, 'b> {
    pub definitions: &'a Definitions<'a>,
    pub builder: &'a mut Builder<'b>,
    pub scene: Scene,
    /// The ids of its entities, by LDtk's.
    pub ids: HashMap<&'a str, Id>,
    pub listed: &'a Value,
    /// The ids of its value layers, by their definitions' uids.
    pub value_layers: HashMap<i32, Id>,
}
