//! One LDtk level as a scene. Its layers show exactly the tiles that LDtk baked; their rules are kept, but not live.

use super::context::Level;
use super::definitions::{Definitions, Sheet};
use super::entities;
use super::loose::Loose;
use crate::builder::Builder;
use backlot_document::components::{AutoTiles, Parallax, Sprite, TileLayer, Tint, Transform};
use backlot_document::{
    AssetPath, Cell, CellRect, Entity, Error, Flips, Id, ImageSettings, PixelRect, Result, Scene, Stacked, TileId,
    Tiles,
};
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

pub(super) fn import(listed: &Value, definitions: &Definitions, builder: &mut Builder) -> Result<Scene> {
    let layers = listed.list("layerInstances");
    let placed = layers.iter().flat_map(|layer| layer.list("entityInstances"));
    let ids = placed.map(|entity| (entity.text("iid"), builder.fresh_id())).collect();
    let value_layers = layers
        .iter()
        .map(|layer| (layer.whole("layerDefUid"), builder.fresh_id()))
        .collect();
    let mut level = Level {
        definitions,
        builder,
        scene: Scene::new(listed.text("identifier")),
        ids,
        listed,
        value_layers,
    };
    level.scene.properties.background = listed.color("__bgColor").unwrap_or(level.scene.properties.background);
    level.scene.properties.parallax_origin = listed.pair("pxWid", "pxHei") / 2.0;
    level.background();
    for layer in layers.iter().rev() {
        level.layer(layer)?;
    }
    entities::level_fields(&mut level, listed);
    Ok(level.scene)
}

impl Level<'_, '_> {
    fn background(&mut self) {
        let Some(reference) = self.listed["bgRelPath"].as_str() else {
            return;
        };
        let place = &self.listed["__bgPos"];
        let image = self
            .builder
            .image_or_placeholder(self.definitions.file, reference, ImageSettings::default());
        let crop: Vec<u32> = place
            .list("cropRect")
            .iter()
            .map(|side| side.as_f64().unwrap_or_default().round() as u32)
            .collect();
        let frame = match crop[..] {
            [x, y, width, height] if width > 0 && height > 0 => self.builder.frame(
                &image,
                PixelRect {
                    position: UVec2::new(x, y),
                    size: UVec2::new(width, height),
                },
            ),
            _ => 0,
        };
        let scale = Some(place.point("scale"))
            .filter(|scale| scale.min_element() > 0.0)
            .unwrap_or(Vec2::ONE);
        let mut entity = Entity::new(self.builder.fresh_id(), "Background").with(Transform {
            scale,
            ..Transform::at(place.point("topLeftPx"))
        });
        entity.set(Sprite {
            image: Some(image),
            frame,
            anchor: Vec2::ZERO,
            ..Sprite::default()
        });
        entity.locked = true;
        self.scene.push(None, entity);
    }

    fn layer(&mut self, layer: &Value) -> Result<()> {
        let name = layer.text("__identifier");
        let definition = self.definitions.find("layers", layer, "layerDefUid");
        let fail = |cause: LayerError| {
            Error::new(self.definitions.file.display(), cause).at(format!(
                "level \"{}\", layer \"{name}\"",
                self.listed.text("identifier")
            ))
        };
        let mut entity = Entity::new(self.builder.fresh_id(), name)
            .with(Transform::at(layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY")));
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
            entity.tiles = baked(
                layer.list("autoLayerTiles").iter().chain(layer.list("gridTiles")),
                layer.whole("__gridSize"),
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
fn baked<'a>(listed: impl Iterator<Item = &'a Value>, grid: i32, sheet: &Sheet) -> Tiles {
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
