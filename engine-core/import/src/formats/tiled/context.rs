//! The scene that a map is being read into, with what its layers and objects share.

use super::grid::object_space;
use super::properties::{self, ObjectIds};
use super::syntax::Node;
use super::tile_sets::TileSets;
use crate::builder::Builder;
use backlot_document::components::TileLayer;
use backlot_document::{Component, Scene};
use glam::{Affine2, UVec2};

pub(super) struct Map<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub scene: Scene,
    pub sets: TileSets,
    pub layer: TileLayer,
    pub object_ids: ObjectIds,
    pub size: UVec2,
    pub is_infinite: bool,
}

impl Map<'_, '_> {
    pub(super) fn object_space(&self) -> Affine2 {
        object_space(&self.layer, self.size.y)
    }

    pub(super) fn properties(
        &mut self,
        node: &Node,
        extra: Vec<(backlot_document::CustomField, serde_json::Value)>,
    ) -> Option<Component> {
        properties::read(node, extra, &self.object_ids, self.builder)
            .map(|(name, value)| Component::untyped(&name, value))
    }
}
