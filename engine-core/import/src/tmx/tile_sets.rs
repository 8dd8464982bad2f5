//! Tile sets as TSX files, and the numbers that their tiles have in one map.

use super::output::Tmx;
use super::properties::properties;
use super::xml::{self, Element};
use backlot_document::{AssetPath, Bounds, Collision, Document, Marks, TerrainSet, Tile, TileFit, TileId, TileSet};
use glam::{UVec2, Vec2};
use serde_json::json;
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub(super) struct Numbering {
    first: u32,
    /// `None` for a collection.
    columns: Option<u32>,
    count: u32,
}

impl Numbering {
    fn local(self, tile: TileId) -> u32 {
        self.columns
            .map_or(tile.number(), |columns| tile.place().y * columns + tile.place().x)
    }

    /// 0 for a tile that the set does not have.
    #[inline]
    pub(super) fn gid(self, tile: TileId) -> u32 {
        let exists = self.local(tile) < self.count && self.columns.is_none_or(|columns| tile.place().x < columns);
        if exists { self.first + self.local(tile) } else { 0 }
    }
}

/// The tile sets of one map.
#[derive(Default)]
pub(super) struct MapSets {
    pub listed: Vec<Element>,
    known: HashMap<AssetPath, Numbering>,
    used: u32,
}

impl MapSets {
    /// `key` is the set's path, or for the frames of a sprite's image that of the image.
    pub(super) fn numbering(&mut self, key: &AssetPath, set: &TileSet, assets: &Document, tmx: &mut Tmx) -> Numbering {
        if let Some(known) = self.known.get(key) {
            return *known;
        }
        // Without its image a sheet is taken to be large, so that no tile is lost.
        let grid = set.image.as_ref().map(|path| {
            assets
                .image(path)
                .and_then(|image| image.size())
                .map_or(UVec2::splat(128), |size| set.grid.count(size))
        });
        let count = grid.map_or(set.next_id().map_or(0, TileId::number), |grid| grid.element_product());
        let numbering = Numbering {
            first: self.used + 1,
            columns: grid.map(|grid| grid.x),
            count,
        };
        let text = tile_set(set, numbering, assets, tmx).into_file();
        let file = tmx.add("", &set.name, ".tsx", text.as_bytes());
        self.listed.push(
            Element::new("tileset")
                .with("firstgid", numbering.first)
                .with("source", file),
        );
        self.used += count.max(1);
        *self.known.entry(key.clone()).or_insert(numbering)
    }
}

pub(super) fn image(path: &AssetPath, assets: &Document, tmx: &mut Tmx) -> Element {
    let (size, key) = assets
        .image(path)
        .map(|image| (image.size().unwrap_or_default(), image.settings().transparent))
        .unwrap_or_default();
    let key = key.map_or(String::new(), |key| xml::color(key)[1..].to_owned());
    Element::new("image")
        .with("source", tmx.add_image(path, assets))
        .unless("trans", key, String::new())
        .unless("width", size.x, 0)
        .unless("height", size.y, 0)
}

fn tile_set(set: &TileSet, numbering: Numbering, assets: &Document, tmx: &mut Tmx) -> Element {
    let size = |id| set.picture(id, assets).map_or(set.grid.size, |(_, rect)| rect.size);
    let largest = set
        .tiles
        .keys()
        .map(|id| size(*id))
        .fold(if set.image.is_some() { set.grid.size } else { UVec2::ONE }, UVec2::max);
    let mut file = Element::new("tileset")
        .with("version", "1.8")
        .with("name", &set.name)
        .with("tilewidth", largest.x)
        .with("tileheight", largest.y);
    file = file
        .unless("spacing", set.grid.spacing, 0)
        .unless("margin", set.grid.margin, 0);
    file = file
        .with(
            "tilecount",
            numbering.columns.map_or(set.tiles.len() as u32, |_| numbering.count),
        )
        .with("columns", numbering.columns.unwrap_or(0));
    if set.fit != TileFit::Natural {
        file = file.with("tilerendersize", "grid");
    }
    if set.fit == TileFit::Contain {
        file = file.with("fillmode", "preserve-aspect-fit");
    }
    if set.offset != glam::IVec2::ZERO {
        file.children.push({
            Element::new("tileoffset")
                .with("x", set.offset.x)
                .with("y", set.offset.y)
        });
    }
    file.children
        .extend(set.image.iter().map(|path| image(path, assets, tmx)));
    for (id, listed) in set.tiles.iter().filter(|(id, _)| numbering.gid(**id) != 0) {
        file.children
            .push(tile(*id, listed, size(*id).as_vec2(), numbering, assets, tmx));
    }
    file.holding(
        Element::new("wangsets")
            .holding(set.terrains.iter().map(|terrains| wang_set(terrains, numbering)))
            .filled(),
    )
}

fn tile(id: TileId, tile: &Tile, size: Vec2, numbering: Numbering, assets: &Document, tmx: &mut Tmx) -> Element {
    let mut element = Element::new("tile")
        .with("id", numbering.local(id))
        .unless("probability", tile.weight, 1.0);
    if let Some(crop) = tile.crop {
        element = element
            .with("x", crop.position.x)
            .with("y", crop.position.y)
            .with("width", crop.size.x)
            .with("height", crop.size.y);
    }
    let components = tile
        .components
        .iter()
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    element = properties(element, components, assets, &HashMap::new());
    element
        .children
        .extend(tile.image.iter().map(|path| image(path, assets, tmx)));
    if tile.collision != Collision::None {
        let whole = [Bounds::spanning(Vec2::ZERO, size).corners().to_vec()];
        let shapes = (1..)
            .zip(if tile.shapes.is_empty() {
                &whole[..]
            } else {
                &tile.shapes
            })
            .map(|(id, shape)| {
                let object = Element::new("object").with("id", id).with("x", 0).with("y", 0);
                let object = object.unless(
                    "type",
                    json!(tile.collision_of(id - 1)).as_str().unwrap_or_default(),
                    "solid",
                );
                object.holding([Element::new("polygon").with("points", xml::points(shape))])
            });
        element
            .children
            .push(Element::new("objectgroup").with("draworder", "index").holding(shapes));
    }
    let frames = tile.animation.iter().map(|frame| {
        Element::new("frame")
            .with("tileid", numbering.local(frame.show))
            .with("duration", frame.ms)
    });
    element.holding(Element::new("animation").holding(frames).filled())
}

fn wang_set(set: &TerrainSet, numbering: Numbering) -> Element {
    let colors = set.terrains.iter().map(|terrain| {
        Element::new("wangcolor")
            .with("name", &terrain.name)
            .with("color", xml::color(terrain.color))
            .with("tile", -1)
            .with("probability", 1)
    });
    let tiles = set.tiles.iter().map(|(id, marks)| {
        Element::new("wangtile").with("tileid", numbering.local(*id)).with(
            "wangid",
            Marks::CLOCKWISE.map(|place| marks.0[place].to_string()).join(","),
        )
    });
    let kind = format!("{:?}", set.kind).to_lowercase();
    Element::new("wangset")
        .with("name", &set.name)
        .with("type", kind)
        .with("tile", -1)
        .holding(colors)
        .holding(tiles)
}
