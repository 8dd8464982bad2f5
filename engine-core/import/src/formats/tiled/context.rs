//! The scene that a map is being read into, with what its layers and objects share.

use super::grid::object_space;
use super::properties::{self, Classes, ObjectIds, Scope};
use super::syntax::Node;
use super::tile_sets::{TileAnimations, TileSets};
use crate::builder::Builder;
use backlot_document::components::TileLayer;
use backlot_document::{Component, CustomField, Id, Scene};
use glam::{Affine2, UVec2};
use serde_json::Value;
use std::rc::Rc;

pub(super) struct Map<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    /// Tells it from the other maps of a world.
    pub key: &'a str,
    pub classes: &'a Classes,
    pub scene: Scene,
    pub sets: Rc<TileSets>,
    pub animations: TileAnimations,
    pub layer: TileLayer,
    pub object_ids: ObjectIds,
    pub size: UVec2,
    pub is_infinite: bool,
}

impl Map<'_, '_> {
    pub(super) fn object_space(&self) -> Affine2 {
        object_space(&self.layer, self.size.y)
    }

    /// The id of a layer or an object. Old files give them no numbers, so there they are known by their names.
    pub(super) fn id_for(&mut self, kind: &str, node: &Node) -> Id {
        let key = match node.get("id").filter(|number| *number != "0") {
            Some(number) => format!("{} {kind} {number}", self.key),
            None => format!("{} {kind} named {}", self.key, node.get("name").unwrap_or_default()),
        };
        self.builder.id_for(&key)
    }

    /// See [`properties::read`].
    pub(super) fn properties(&mut self, owners: &[&Node], extra: Vec<(CustomField, Value)>) -> Option<Component> {
        let scope = Scope {
            classes: self.classes,
            objects: &self.object_ids,
        };
        properties::read(owners, extra, scope, self.builder).map(|(name, value)| Component::untyped(&name, value))
    }
}
