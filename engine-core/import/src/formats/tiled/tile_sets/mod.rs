//! Tiled's tile sets, and the way from a map's tile numbers to Backlot's tiles.

mod animations;
mod wang;

pub(super) use animations::{TileAnimations, image_of};

use super::encoding::decode_base64;
use super::properties::{Classes, ObjectIds, Scope};
use super::syntax::{Node, follow};
use super::{properties, shapes};
use crate::builder::Builder;
use crate::source;
use backlot_document::{AssetPath, Grid, ImageSettings, PixelRect, Result, Tile, TileFit, TileId, TileSet, Timed};
use glam::{IVec2, UVec2, Vec2, uvec2, vec2};
use std::collections::HashMap;

/// A tile set that is now in the project.
pub(super) struct Known {
    pub path: AssetPath,
    /// The point of a tile object that lies at its position, if the tile set says.
    pub alignment: Option<Vec2>,
    /// Whether a tile object of another shape shows the tile unstretched, in its middle.
    pub keeps_aspect: bool,
    /// The tiles that the file says something of, for objects to inherit.
    pub listed: HashMap<TileId, Node>,
    /// `None` for a collection.
    columns: Option<u32>,
}

impl Known {
    fn tile(&self, number: u32) -> Option<TileId> {
        self.columns.map_or(TileId::numbered(number), |columns| {
            TileId::new(uvec2(number % columns, number / columns))
        })
    }
}

/// Why a tile number cannot be used. Each is worded to follow what has the number.
#[derive(Debug, thiserror::Error)]
pub(super) enum TileError {
    #[error("holds tile {0}, which is in none of the map's tile sets")]
    Unknown(u32),
    #[error("uses a 256th tile set; a layer can have 255")]
    TooManySets,
}

pub(super) struct FoundTile<'a> {
    /// Among the map's.
    pub set_index: usize,
    pub set: &'a Known,
    pub tile: TileId,
}

/// The tile sets of one map or template, by their first tile number. One that is built into Tiled is `None`.
pub(super) struct TileSets(Vec<(u32, Option<Known>)>);

impl TileSets {
    pub(super) fn of(owner: &Node, classes: &Classes, builder: &mut Builder) -> Result<Self> {
        let mut sets = Vec::new();
        for listed in owner.all("tileset") {
            let known = match listed.get("source") {
                Some(reference) if reference.starts_with(":/") || reference.starts_with("qrc:") => {
                    let message = format!("the tile set {reference} is a part of Tiled, so its tiles are left out");
                    builder.warn(&owner.file, message);
                    None
                }
                Some(reference) => {
                    let file = follow(listed, reference, "tileset", builder.options().encoding)?;
                    Some(import(&file, classes, builder)?)
                }
                None => Some(import(listed, classes, builder)?),
            };
            sets.push((listed.count("firstgid", 1)?, known));
        }
        sets.sort_by_key(|(first, _)| *first);
        Ok(Self(sets))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// `None` for an empty cell, and for a tile that is built into Tiled.
    pub(super) fn find(&self, gid: u32) -> std::result::Result<Option<FoundTile<'_>>, TileError> {
        let number = gid & 0x0fff_ffff;
        if number == 0 {
            return Ok(None);
        }
        let unknown = || TileError::Unknown(number);
        let index = self
            .0
            .partition_point(|(first, _)| *first <= number)
            .checked_sub(1)
            .ok_or_else(unknown)?;
        let (first, Some(set)) = &self.0[index] else {
            return Ok(None);
        };
        let tile = set.tile(number - first).ok_or_else(unknown)?;
        Ok(Some(FoundTile {
            set_index: index,
            set,
            tile,
        }))
    }
}

/// The picture of a tile set, tile or image layer.
pub(super) fn image(owner: &Node, builder: &mut Builder) -> Result<Option<AssetPath>> {
    let settings = ImageSettings {
        transparent: owner.color("transparentcolor"),
        ..ImageSettings::default()
    };
    if let Some(data) = owner.get("imagedata") {
        let bytes = decode_base64(data).map_err(|cause| owner.error(cause))?;
        let named = builder.image_from(&owner.file.with_extension("png"), bytes, settings);
        return named.map(Some).map_err(|error| owner.error(error.cause()));
    }
    Ok(owner
        .get("image")
        .map(|reference| builder.image_or_placeholder(&owner.file, reference, settings)))
}

pub(super) fn import(node: &Node, classes: &Classes, builder: &mut Builder) -> Result<Known> {
    let keeps_aspect = node.word("fillmode") == "preserve-aspect-fit";
    let size = uvec2(node.count("tilewidth", 0)?, node.count("tileheight", 0)?);
    let mut set = TileSet {
        name: node.get("name").map_or_else(|| source::stem(&node.file), str::to_owned),
        image: image(node, builder)?,
        grid: Grid {
            size,
            margin: node.count("margin", 0)?,
            spacing: node.count("spacing", 0)?,
        },
        offset: node.child("tileoffset").map_or(Ok(IVec2::ZERO), |offset| {
            offset.pair("x", "y", 0.0).map(|at| at.as_ivec2())
        })?,
        fit: match node.word("tilerendersize").as_str() {
            "grid" if keeps_aspect => TileFit::Contain,
            "grid" => TileFit::Stretch,
            _ => TileFit::Natural,
        },
        ..TileSet::default()
    };
    let columns = set
        .image
        .as_ref()
        .map(|path| columns(node, &set, builder.document().image(path).and_then(|i| i.size())));
    let mut known = Known {
        path: AssetPath::for_name("", "", ""),
        alignment: alignment(&node.word("objectalignment")),
        keeps_aspect,
        listed: HashMap::new(),
        columns: columns.transpose()?,
    };
    for tile in node.all("tile") {
        let id = known
            .tile(tile.count("id", 0)?)
            .ok_or_else(|| tile.error("the id is too high"))?;
        let read = read_tile(tile, node, &known, classes, builder)?;
        known.listed.insert(id, tile.clone());
        if read != Tile::default() {
            set.tiles.insert(id, read);
        }
    }
    set.terrains = node
        .all("wangset")
        .filter_map(|listed| wang::read(listed, |number| known.tile(number)))
        .collect();
    let old_terrains = node.child("terraintypes").or(node.child("terrain")).is_some();
    let lost = [
        (
            "terrains, which are from before Tiled 1.5,",
            old_terrains || set.terrains.len() < node.all("wangset").count(),
        ),
        (
            "tiles' properties, which are from before Tiled 1.2,",
            node.child("tileproperties").is_some(),
        ),
        ("own custom properties", node.child("property").is_some()),
    ];
    for (what, _) in lost.iter().filter(|(_, present)| *present) {
        builder.warn(
            &node.file,
            format!("the {what} of the tile set \"{}\" are not kept", set.name),
        );
    }
    // One that lies within a map begins at some tile number of that.
    known.path = if node.get("firstgid").is_some() {
        builder.tile_set(&set.name.clone(), set)
    } else {
        builder.tile_set_of(&node.file, set)
    };
    Ok(known)
}

/// Tiled goes by the image; what the file says serves only when that is missing.
fn columns(node: &Node, set: &TileSet, image: Option<UVec2>) -> Result<u32> {
    if set.grid.size.min_element() == 0 {
        return Err(node.error("tilewidth and tileheight must be at least 1"));
    }
    let stated = match node.count("columns", 0)? {
        0 => set.grid.count(UVec2::splat(node.count("imagewidth", 0)?)).x,
        columns => columns,
    };
    let count = image.map_or(uvec2(stated, 1), |size| set.grid.count(size));
    if count.max_element() > TileId::SIDE {
        return Err(node.error(format!(
            "a sheet can have at most {} columns and as many rows",
            TileId::SIDE
        )));
    }
    Ok(count.x.max(1))
}

fn read_tile(node: &Node, set_node: &Node, set: &Known, classes: &Classes, builder: &mut Builder) -> Result<Tile> {
    let image = image(node, builder)?;
    let whole = image
        .as_ref()
        .and_then(|path| builder.document().image(path)?.size())
        .map(PixelRect::whole);
    let crop = PixelRect {
        position: node.pair("x", "y", 0.0)?.as_uvec2(),
        size: node.pair("width", "height", 0.0)?.as_uvec2(),
    };
    let crop = whole
        .filter(|whole| crop.size.min_element() > 0 && crop != *whole)
        .map(|_| crop);
    let mut tile = Tile {
        image,
        crop,
        weight: node.number("probability", 1.0)?,
        ..Tile::default()
    };
    let height = match crop.or(whole) {
        Some(picture) => picture.size.y,
        None => set_node.count("tileheight", 0)?,
    };
    shapes::add_collision(node, shapes::tile_space(set_node, height)?, &mut tile)?;
    for frame in node.all("frame") {
        let show = set
            .tile(frame.count("tileid", 0)?)
            .ok_or_else(|| frame.error("the tile id is too high"))?;
        tile.animation.push(Timed {
            show,
            ms: frame.count("duration", 100)?,
        });
    }
    let scope = Scope {
        classes,
        objects: &ObjectIds::new(),
    };
    tile.components
        .extend(properties::read(&[node], Vec::new(), scope, builder));
    Ok(tile)
}

fn alignment(word: &str) -> Option<Vec2> {
    let side = |low: &str, high: &str| {
        if word.contains(low) {
            0.0
        } else if word.contains(high) {
            1.0
        } else {
            0.5
        }
    };
    if matches!(word, "" | "unspecified") {
        return None;
    }
    Some(vec2(side("left", "right"), side("top", "bottom")))
}
