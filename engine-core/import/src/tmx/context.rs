//! The map that is being written, with what its layers and objects share.

use super::output::Tmx;
use super::tile_sets::MapSets;
use super::xml::{self, Element};
use backlot_document::components::{Parallax, TileLayer, Tint};
use backlot_document::{Entity, Id};
use backlot_world::World;
use glam::{Affine2, UVec2, Vec2};
use std::collections::HashMap;

pub(super) struct Map<'a> {
    pub world: &'a World,
    pub tmx: &'a mut Tmx,
    pub sets: MapSets,
    /// A Tiled map has one grid for all its layers.
    pub grid: TileLayer,
    /// `None` for an infinite map.
    pub size: Option<UVec2>,
    /// From the scene to the map's pixels.
    pub shift: Vec2,
    /// From the map's pixels to the units of its objects.
    pub to_objects: Affine2,
    /// Where Tiled draws the box of cell 0, 0.
    pub cell_origin: Vec2,
    pub object_ids: HashMap<Id, usize>,
    /// How many have been given an id.
    pub layers: u32,
}

impl Map<'_> {
    pub(super) fn warn(&mut self, entity: &Entity, message: &str) {
        self.tmx.warnings.insert(format!(
            "{}, {}: {message}",
            self.world.scene().properties.name,
            entity.name
        ));
    }

    /// A layer of any kind. Its offset is from the map, not from its group.
    pub(super) fn layer(&mut self, tag: &'static str, name: &str, offset: Vec2) -> Element {
        self.layers += 1;
        let name = if name.is_empty() { "Layer" } else { name };
        Element::new(tag)
            .with("id", self.layers)
            .with("name", name)
            .unless("offsetx", offset.x, 0.0)
            .unless("offsety", offset.y, 0.0)
    }

    /// Gives a layer what an entity hands down to all under it.
    pub(super) fn styled(&self, mut layer: Element, entity: &Entity) -> Element {
        let tint = entity.get::<Tint>().cloned().unwrap_or_default();
        let factor = entity.get::<Parallax>().map_or(Vec2::ONE, |parallax| parallax.factor);
        layer = layer
            .unless("visible", u8::from(!entity.hidden), 1)
            .unless("locked", u8::from(entity.locked), 0)
            .unless("opacity", tint.opacity, 1.0);
        layer
            .unless("tintcolor", xml::color(tint.color), "#ffffff".into())
            .unless("parallaxx", factor.x, 1.0)
            .unless("parallaxy", factor.y, 1.0)
    }
}
