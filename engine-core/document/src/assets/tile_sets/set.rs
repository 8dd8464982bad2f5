//! Tile sets, and what is known about each tile. One is a sheet cut by a grid, a collection of separate images, or a
//! list of values for rules to turn into tiles.

use super::rule::TileRule;
use super::terrain::TerrainSet;
use crate::assets::slicing::{Grid, PixelRect, Timed};
use crate::base::{AssetPath, Color};
use crate::components::{choice, component};
use crate::tiles::TileId;
use glam::{IVec2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

choice!(Collision {
    None,
    Solid,
    OneWay,
    Ladder,
    Sensor
});

/// The size at which a set's tiles are drawn in their cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TileFit {
    /// That of its picture.
    #[default]
    Natural,
    /// That of the cell.
    Stretch,
    /// The largest that fits in the cell with the picture's proportions, in its middle.
    Contain,
}

component! {
    /// What a tile set knows about one tile.
    Tile {
        /// Rules and scripts know the tile by this word. Several tiles can share one.
        name: String = String::new(),
        /// A solid tile blocks. A one-way tile holds only from above, a ladder is climbed, and a sensor only notices a touch.
        collision: Collision = Collision::None,
        /// How well a character's feet grip it: 1 is usual, and near 0 is ice.
        #[schemars(range(min = 0, max = 4), extend("x-step" = 0.01, "x-when" = { "collision": ["solid", "one_way"] }))]
        friction: f32 = 1.0,
        /// How much of its speed a landing character gets back.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01, "x-when" = { "collision": ["solid", "one_way"] }))]
        bounce: f32 = 0.0,
        /// This variable is true while a character touches the tile.
        #[schemars(extend("x-kind" = "variable", "x-when" = { "collision": ["sensor"] }))]
        variable: String = String::new(),
        /// How often a random brush or a terrain picks it, beside tiles that would do as well.
        #[schemars(range(min = 0, max = 1000), extend("x-step" = 0.01))]
        weight: f32 = 1.0,
        /// The polygons that collide, in the tile's pixels. With none, the whole cell does.
        #[schemars(with = "Vec<Vec<[f32; 2]>>", extend("x-row" = false))]
        shapes: Vec<Vec<Vec2>> = Vec::new(),
        /// How each polygon collides, in their order. One that has none here collides as the tile does.
        #[schemars(extend("x-row" = false))]
        shape_collisions: Vec<Option<Collision>> = Vec::new(),
        #[schemars(extend("x-row" = false))]
        animation: Vec<Timed<TileId>> = Vec::new(),
        /// The values of the designer's own components, by their names.
        #[schemars(extend("x-row" = false))]
        components: BTreeMap<String, Value> = BTreeMap::new(),
        /// The tile's own picture, in a collection.
        #[schemars(extend("x-row" = false))]
        image: Option<AssetPath> = None,
        /// The part of that picture to show, if not all.
        #[schemars(extend("x-row" = false))]
        crop: Option<PixelRect> = None,
        /// Makes it a value rather than a picture.
        #[schemars(extend("x-row" = false))]
        value: Option<TileValue> = None,
    }
}

impl Tile {
    /// The name that the designer has given it, as a tile or as a value.
    pub fn given_name(&self) -> Option<&str> {
        let name = self.value.as_ref().map_or(&self.name, |value| &value.name);
        if name.is_empty() { None } else { Some(name) }
    }

    /// Whether the tile, or one of its polygons, is solid.
    pub fn blocks(&self) -> bool {
        let is_solid = |shape| self.collision_of(shape) == Collision::Solid;
        self.collision != Collision::None && (0..self.shapes.len().max(1)).any(is_solid)
    }

    /// How one of its polygons collides.
    pub fn collision_of(&self, shape: usize) -> Collision {
        self.shape_collision(shape).unwrap_or(self.collision)
    }

    /// The same, if that is set for the polygon itself.
    pub fn shape_collision(&self, shape: usize) -> Option<Collision> {
        if shape >= self.shapes.len() {
            return None;
        }
        self.shape_collisions.get(shape).copied().flatten()
    }

    pub fn set_shape_collision(&mut self, shape: usize, collision: Option<Collision>) {
        let all = &mut self.shape_collisions;
        all.resize(all.len().max(shape + 1), None);
        all[shape] = collision;
        while all.pop_if(|last| last.is_none()).is_some() {}
    }

    pub fn remove_shape(&mut self, shape: usize) {
        self.set_shape_collision(shape, None);
        if shape < self.shape_collisions.len() {
            self.shape_collisions.remove(shape);
        }
        self.shapes.remove(shape);
    }

    /// Whether the tile, or one of its polygons, is a sensor.
    pub fn senses(&self) -> bool {
        self.collision == Collision::Sensor || self.shape_collisions.contains(&Some(Collision::Sensor))
    }
}

/// What a cell of a value layer means. Only the editor shows its colour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TileValue {
    pub name: String,
    pub color: Color,
    /// A rule can ask for any value of a group. 0 is no group.
    #[serde(default)]
    pub group: u32,
}

static PLAIN: LazyLock<Tile> = LazyLock::new(Tile::default);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TileSet {
    pub name: String,
    /// The sheet, if it is one.
    pub image: Option<AssetPath>,
    pub grid: Grid,
    /// Shifts every tile from its cell when drawn, in pixels.
    #[schemars(with = "[i32; 2]")]
    pub offset: IVec2,
    pub fit: TileFit,
    /// Only tiles that differ from the default are listed.
    pub tiles: BTreeMap<TileId, Tile>,
    pub terrains: Vec<TerrainSet>,
    /// The tile set that the rules take their tiles from.
    pub rule_tiles: Option<AssetPath>,
    /// Earlier rules are tried first, and draw on top.
    pub rules: Vec<TileRule>,
}

impl TileSet {
    pub fn tile(&self, id: TileId) -> &Tile {
        self.tiles.get(&id).unwrap_or(&PLAIN)
    }

    pub fn edit_tile(&mut self, id: TileId, edit: impl FnOnce(&mut Tile)) {
        let tile = self.tiles.entry(id).or_default();
        edit(tile);
        if *tile == *PLAIN {
            self.tiles.remove(&id);
        }
    }

    pub fn values(&self) -> impl Iterator<Item = (TileId, &TileValue)> {
        self.tiles
            .iter()
            .filter_map(|(id, tile)| Some((*id, tile.value.as_ref()?)))
    }

    pub fn holds_values(&self) -> bool {
        self.image.is_none() && self.values().next().is_some()
    }

    /// An id above all that are listed, for a new value or a new picture of a collection.
    pub fn next_id(&self) -> Option<TileId> {
        TileId::numbered(self.tiles.keys().next_back().map_or(1, |last| last.0 + 1))
    }

    pub fn images(&self) -> impl Iterator<Item = &AssetPath> {
        self.image
            .iter()
            .chain(self.tiles.values().filter_map(|tile| tile.image.as_ref()))
    }

    /// Its images, and the tile set of its rules.
    pub(crate) fn references_mut(&mut self) -> impl Iterator<Item = &mut AssetPath> {
        let tile_images = self.tiles.values_mut().filter_map(|tile| tile.image.as_mut());
        self.image.iter_mut().chain(tile_images).chain(&mut self.rule_tiles)
    }
}
