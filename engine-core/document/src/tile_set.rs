//! Tile sets: a sheet cut by a grid, or a collection of separate images, and what is known about each tile.

use crate::{AssetPath, Document, Grid, Image, PixelRect};
use glam::{IVec2, UVec2, uvec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// A tile's column and row on its sheet, so that it stays the same tile when the image grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TileId(pub(crate) u32);

impl TileId {
    /// The most columns, and the most rows, that a tile set can have.
    pub const SIDE: u32 = 1024;

    pub fn new(at: UVec2) -> Option<Self> {
        (at.max_element() < Self::SIDE).then(|| Self(at.y * Self::SIDE + at.x))
    }

    /// The id of a tile in a collection, where tiles have numbers rather than places.
    pub fn numbered(number: u32) -> Option<Self> {
        (number < Self::SIDE * Self::SIDE).then_some(Self(number))
    }

    pub fn place(self) -> UVec2 {
        uvec2(self.0 % Self::SIDE, self.0 / Self::SIDE)
    }
}

impl fmt::Display for TileId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.place().x, self.place().y)
    }
}

impl From<TileId> for String {
    fn from(id: TileId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for TileId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = |(column, row): (&str, &str)| Self::new(uvec2(column.parse().ok()?, row.parse().ok()?));
        text.split_once('.').and_then(parse).ok_or_else(|| format!("\"{text}\" is not a tile's column.row"))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tile {
    /// Characters stand on it and cannot pass through it.
    pub solid: bool,
    /// How often a random brush picks it, beside other tiles; 1 if not given.
    pub weight: Option<f32>,
    /// The tile's own picture, in a collection.
    pub image: Option<AssetPath>,
    /// The part of that picture to show, if not all.
    pub crop: Option<PixelRect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TileSet {
    pub name: String,
    /// The sheet. A collection has none.
    pub image: Option<AssetPath>,
    pub grid: Grid,
    /// Shifts every tile from its cell when drawn, in pixels.
    pub offset: IVec2,
    /// Only tiles that differ from the default are listed.
    pub tiles: BTreeMap<TileId, Tile>,
}

impl TileSet {
    pub fn is_solid(&self, id: TileId) -> bool {
        self.tiles.get(&id).is_some_and(|tile| tile.solid)
    }

    pub fn weight(&self, id: TileId) -> f32 {
        self.tiles.get(&id).and_then(|tile| tile.weight).unwrap_or(1.0).max(0.0)
    }

    pub fn set_solid(&mut self, id: TileId, solid: bool) {
        let tile = self.tiles.entry(id).or_default();
        tile.solid = solid;
        if *tile == Tile::default() {
            self.tiles.remove(&id);
        }
    }

    /// The image that shows a tile, and where on it. `None` if the image is missing or has no such tile.
    pub fn picture<'a>(&self, id: TileId, document: &'a Document) -> Option<(&'a Image, PixelRect)> {
        if let Some(Tile { image: Some(path), crop, .. }) = self.tiles.get(&id) {
            let image = document.image(path)?;
            return Some((image, crop.unwrap_or(PixelRect::whole(image.size()?))));
        }
        let image = document.image(self.image.as_ref()?)?;
        Some((image, self.grid.cell(id.place(), image.size()?)?))
    }

    pub fn images(&self) -> impl Iterator<Item = &AssetPath> {
        self.image.iter().chain(self.tiles.values().filter_map(|tile| tile.image.as_ref()))
    }

    pub fn images_mut(&mut self) -> impl Iterator<Item = &mut AssetPath> {
        self.image.iter_mut().chain(self.tiles.values_mut().filter_map(|tile| tile.image.as_mut()))
    }
}
