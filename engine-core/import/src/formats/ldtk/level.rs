//! One LDtk level as a scene. Its layers show exactly the tiles that LDtk baked; their rules are kept, but not live.

use super::context::{Level, level_key};
use super::definitions::{Definitions, Sheet};
use super::loose::Loose;
use super::patterns::Patterns;
use super::{background, entities};
use crate::builder::Builder;
use backlot_document::components::{AutoTiles, Parallax, TileLayer, Tint, Transform};
use backlot_document::{AssetPath, Cell, CellRect, Entity, Error, Flips, Id, Result, Scene, Stacked, TileId, Tiles};
use glam::{IVec2, UVec2, Vec2, ivec2};
use serde_json::Value;
use std::collections::HashSet;

/// Why a layer cannot be read.
#[derive(Debug, thiserror::Error)]
enum LayerError {
    #[error("its grid size is missing or too large")]
    GridSize,
    #[error("the project does not define this layer, so its values have no meaning")]
    Undefined,
    #[error("its values do not fill its width and height")]
    ValueCount,
    #[error("{0} is no value for a cell")]
    BadValue(Box<Value>),
}

pub(super) fn import(
    listed: &Value,
    definitions: &Definitions,
    patterns: &mut Patterns,
    builder: &mut Builder,
) -> Result<Scene> {
    let layers = listed.list("layerInstances");
    let placed = layers.iter().flat_map(|layer| layer.list("entityInstances"));
    let ids = placed
        .filter_map(|entity| entity["iid"].as_str())
        .map(|iid| (iid, builder.id_for(&format!("entity {iid}"))))
        .collect();
    let value_layers = layers
        .iter()
        .map(|layer| layer.whole("layerDefUid"))
        .map(|uid| (uid, builder.id_for(&format!("{} values {uid}", level_key(listed)))))
        .collect();
    let mut level = Level {
        definitions,
        builder,
        patterns,
        scene: Scene::new(listed.text("identifier")),
        ids,
        listed,
        value_layers,
    };
    level.scene.properties.background = listed.color("__bgColor").unwrap_or(level.scene.properties.background);
    level.scene.properties.parallax_origin = listed.pair("pxWid", "pxHei") / 2.0;
    background::add(&mut level);
    for layer in layers.iter().rev() {
        level.layer(layer)?;
    }
    entities::level_fields(&mut level, listed);
    Ok(level.scene)
}

impl Level<'_, '_> {
    /// With parallax scaling, LDtk shrinks a layer as if it lay further off, about the middle of the level.
    fn layer_transform(&self, layer: &Value, definition: &Value) -> Transform {
        let offset = layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY");
        if !definition.flag("parallaxScaling", true) {
            return Transform::at(offset);
        }
        let factor = definition.pair("parallaxFactorX", "parallaxFactorY");
        let scale = (1.0 - factor.x).max(0.01);
        Transform {
            scale: Vec2::splat(scale),
            ..Transform::at(offset * scale + self.scene.properties.parallax_origin * factor)
        }
    }

    fn layer(&mut self, layer: &Value) -> Result<()> {
        let id = self.id_for(&format!("layer {}", layer.whole("layerDefUid")));
        let name = layer.text("__identifier");
        let definition = self.definitions.find("layers", layer, "layerDefUid");
        let fail = |cause: LayerError| {
            Error::new(self.definitions.file.display(), cause).at(format!(
                "level \"{}\", layer \"{name}\"",
                self.listed.text("identifier")
            ))
        };
        let mut entity = Entity::new(id, name).with(self.layer_transform(layer, definition));
        entity.hidden = !layer.flag("visible", true);
        if layer.number("__opacity", 1.0) != 1.0 {
            entity.set(Tint {
                opacity: layer.number("__opacity", 1.0).clamp(0.0, 1.0),
                ..Tint::default()
            });
        }
        if definition.pair("parallaxFactorX", "parallaxFactorY") != Vec2::ZERO {
            entity.set(Parallax {
                factor: 1.0 - definition.pair("parallaxFactorX", "parallaxFactorY"),
            });
        }
        let grid = layer.whole("__gridSize");
        let size = layer.pair("__cWid", "__cHei").as_uvec2();
        if !(1..=8192).contains(&grid) {
            return Err(fail(LayerError::GridSize));
        }
        if layer.text("__type") == "Entities" {
            let parent = self.scene.push(None, entity);
            for placed in layer.list("entityInstances").iter() {
                entities::add(self, placed, parent, grid as f32);
            }
            return Ok(());
        }
        entity.set(TileLayer {
            cell_size: UVec2::splat(grid as u32),
            ..TileLayer::default()
        });
        let set = self.definitions.value_sets.get(&layer.whole("layerDefUid"));
        if set.is_none() && layer.text("__type") == "IntGrid" {
            return Err(fail(LayerError::Undefined));
        }
        let has_rules = !definition.list("autoRuleGroups").is_empty();
        if let Some(set) = set
            && layer.text("__type") == "IntGrid"
        {
            let mut values = entity.clone();
            values.id = self.value_layers[&layer.whole("layerDefUid")];
            values.tiles = int_grid(layer.list("intGridCsv"), size, set).map_err(fail)?;
            entity.name = format!("{name} tiles");
            if !has_rules && layer.list("autoLayerTiles").is_empty() {
                self.scene.push(None, values);
                return Ok(());
            }
            self.add_tiles(entity, layer, definition, Some(values.id));
            self.scene.push(None, values);
        } else {
            let source = self
                .value_layers
                .get(&definition.whole("autoSourceLayerDefUid"))
                .copied();
            self.add_tiles(entity, layer, definition, source);
        }
        Ok(())
    }

    fn add_tiles(&mut self, mut entity: Entity, layer: &Value, definition: &Value, source: Option<Id>) {
        if let Some(sheet) = self.definitions.sheet(layer, "__tilesetDefUid") {
            let pivot = if layer.text("__type") == "Tiles" {
                definition.pair("tilePivotX", "tilePivotY")
            } else {
                Vec2::ZERO
            };
            entity.tiles = baked(
                layer.list("autoLayerTiles").iter().chain(layer.list("gridTiles")),
                layer.whole("__gridSize"),
                pivot.clamp(Vec2::ZERO, Vec2::ONE),
                sheet,
            );
        } else if !layer.list("autoLayerTiles").is_empty() || !layer.list("gridTiles").is_empty() {
            let message = format!(
                "the tiles of \"{}\" are left out, since it has no tile set with an image",
                entity.name
            );
            self.builder.warn(self.definitions.file, message);
        }
        if let Some(rules) = self.definitions.value_sets.get(&layer.whole("layerDefUid")).cloned() {
            let left_out = definition
                .list("autoRuleGroups")
                .iter()
                .filter(|group| !self.applies(group, layer, definition));
            entity.set(AutoTiles {
                rules: Some(rules),
                source,
                live: false,
                seed: layer.whole("seed").max(0) as u32,
                size: layer.pair("__cWid", "__cHei").as_uvec2(),
                without: left_out.map(|group| group.text("name").to_owned()).collect(),
            });
        }
        self.scene.push(None, entity);
    }

    /// Whether a group of rules is on for this level: an optional one must be chosen, and its biomes must be the level's.
    fn applies(&self, group: &Value, layer: &Value, definition: &Value) -> bool {
        let field = self
            .listed
            .list("fieldInstances")
            .iter()
            .find(|field| field["defUid"] == definition["biomeFieldUid"]);
        let biomes = field.map(|field| {
            field["__value"]
                .as_array()
                .map_or(std::slice::from_ref(&field["__value"]), Vec::as_slice)
        });
        let required = group.list("requiredBiomeValues");
        let has = |biome| biomes.is_some_and(|biomes| biomes.contains(biome));
        match required {
            [] => !group.flag("isOptional", false) || layer.list("optionalRules").contains(&group["uid"]),
            _ if group.whole("biomeRequirementMode") == 1 => required.iter().all(has),
            _ => required.iter().any(has),
        }
    }
}

fn int_grid(numbers: &[Value], size: UVec2, set: &AssetPath) -> std::result::Result<Tiles, LayerError> {
    if numbers.len() as u64 != size.as_u64vec2().element_product() {
        return Err(LayerError::ValueCount);
    }
    let mut tiles = Tiles::with_sets(vec![set.clone()]);
    let cell = |number: &Value| match number.as_u64() {
        Some(0) => Ok(Cell::EMPTY),
        whole => {
            let id = whole.and_then(|whole| TileId::numbered(whole.try_into().ok()?));
            id.map(|id| Cell::new(0, id, Flips::default()))
                .ok_or_else(|| LayerError::BadValue(number.clone().into()))
        }
    };
    for (y, row) in (0..).zip(numbers.chunks(size.x.max(1) as usize)) {
        tiles.set_row(
            ivec2(0, y),
            &row.iter().map(cell).collect::<std::result::Result<Vec<_>, _>>()?,
        );
    }
    Ok(tiles)
}

/// A tile goes in the grid if it fills a cell that nothing lies on yet. All others are stacked, in LDtk's order.
/// `pivot` is the point that a tile of another size shares with its cell.
fn baked<'a>(listed: impl Iterator<Item = &'a Value>, grid: i32, pivot: Vec2, sheet: &Sheet) -> Tiles {
    let mut tiles = Tiles::with_sets(vec![sheet.path.clone()]);
    let mut stacked = Vec::new();
    let mut covered = HashSet::new();
    let side = sheet.grid.size.as_ivec2();
    let grid = IVec2::splat(grid);
    for (depth, tile) in (0..).zip(listed) {
        let place = tile
            .point("src")
            .as_uvec2()
            .saturating_sub(UVec2::splat(sheet.grid.margin))
            / (sheet.grid.size + sheet.grid.spacing);
        let Some(id) = TileId::new(place) else { continue };
        let cell = Cell::new(
            0,
            id,
            Flips {
                x: tile.whole("f") & 1 != 0,
                y: tile.whole("f") & 2 != 0,
                ..Flips::default()
            },
        );
        let pixel = tile.point("px").as_ivec2();
        let alpha = (tile.number("a", 1.0) * 255.0).round() as u8;
        let at = (pixel + grid / 2).div_euclid(grid);
        let pixel = pixel + (pivot * (grid - side).as_vec2()).round().as_ivec2();
        // A tile stands on its cell's bottom edge here, and hangs from the top in LDtk.
        let offset = pixel - at * grid + ivec2(0, side.y - grid.y);
        if offset == IVec2::ZERO && side == grid && alpha == u8::MAX && !covered.contains(&at) {
            tiles.set(at, cell);
        } else {
            stacked.push(Stacked {
                at,
                cell,
                offset: offset.as_i16vec2(),
                alpha,
                depth,
            });
        }
        covered.extend(
            CellRect::spanning(pixel.div_euclid(grid), (pixel + side - 1).div_euclid(grid))
                .cells()
                .take(4096),
        );
    }
    tiles.stack(stacked);
    tiles
}
