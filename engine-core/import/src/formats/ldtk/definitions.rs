//! What an LDtk project defines once for all its levels: tile sets, and each layer's values and rules.

use super::loose::Loose;
use crate::builder::Builder;
use backlot_document::{
    AssetPath, Checker, Color, CustomField, CustomKind, Grid, ImageSettings, TileId, TileRule, TileSet, TileValue,
};
use glam::{IVec2, UVec2, uvec2};
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;

/// Of a sheet that is given room for its cut-off tiles.
const LONGEST_PADDED: u32 = 8192;

pub(super) struct Sheet {
    pub path: AssetPath,
    pub image: AssetPath,
    pub grid: Grid,
    columns: u32,
}

impl Sheet {
    pub(super) fn tile(&self, number: u64) -> Option<TileId> {
        let number = u32::try_from(number).ok()?;
        TileId::new(uvec2(number % self.columns, number / self.columns))
    }
}

pub(super) struct Definitions<'a> {
    pub file: &'a Path,
    pub all: &'a Value,
    sheets: HashMap<i32, Sheet>,
    /// The values and rules of each layer that has either, by its uid.
    pub value_sets: HashMap<i32, AssetPath>,
}

impl<'a> Definitions<'a> {
    pub(super) fn import(file: &'a Path, all: &'a Value, builder: &mut Builder) -> Self {
        let sheets = all
            .list("tilesets")
            .iter()
            .filter_map(|set| Some((set.whole("uid"), sheet(file, set, builder)?)))
            .collect();
        let mut definitions = Self {
            file,
            all,
            sheets,
            value_sets: HashMap::new(),
        };
        for layer in all
            .list("layers")
            .iter()
            .filter(|layer| matches!(layer.text("__type"), "IntGrid" | "AutoLayer"))
        {
            let set = definitions.value_set(layer, builder);
            let uid = layer.whole("uid");
            definitions
                .value_sets
                .insert(uid, builder.tile_set(&format!("of layer {uid}"), set));
        }
        definitions
    }

    /// One of the definitions in a list, by the uid that `owner` has under `key`.
    pub(super) fn find(&self, list: &str, owner: &Value, key: &str) -> &'a Value {
        self.all
            .list(list)
            .iter()
            .find(|item| item["uid"] == owner[key])
            .unwrap_or(&Value::Null)
    }

    pub(super) fn sheet(&self, owner: &Value, key: &str) -> Option<&Sheet> {
        self.sheets.get(&i32::try_from(owner[key].as_i64()?).ok()?)
    }

    fn value_set(&self, layer: &Value, builder: &mut Builder) -> TileSet {
        let name = layer.text("identifier");
        let mut set = TileSet {
            name: format!("{name} values"),
            ..TileSet::default()
        };
        set.grid.size = UVec2::splat(layer.whole("gridSize").max(1) as u32);
        let source = if layer.text("__type") == "IntGrid" {
            layer
        } else {
            self.find("layers", layer, "autoSourceLayerDefUid")
        };
        for value in source.list("intGridValues") {
            let number = value.whole("value").max(1) as u32;
            let name = value["identifier"]
                .as_str()
                .map_or(format!("Value {number}"), str::to_owned);
            // In a pattern, LDtk counts groups from 1 too.
            let value = TileValue {
                name,
                color: value.color("color").unwrap_or(Color::WHITE),
                group: value.whole("groupUid").max(0) as u32 + 1,
            };
            if let Some(id) = TileId::numbered(number) {
                set.edit_tile(id, |tile| tile.value = Some(value));
            }
        }
        let Some(sheet) = self
            .sheet(layer, "tilesetDefUid")
            .or(self.sheet(layer, "autoTilesetDefUid"))
        else {
            return set;
        };
        set.rule_tiles = Some(sheet.path.clone());
        for group in layer.list("autoRuleGroups") {
            set.rules
                .extend(group.list("rules").iter().map(|listed| rule(listed, group, sheet)));
        }
        if set.rules.iter().any(|rule| !rule.is_well_formed()) {
            builder.warn(
                self.file,
                format!("the rules of \"{name}\" with patterns larger than 7×7 are not kept"),
            );
            set.rules.retain(TileRule::is_well_formed);
        }
        if !layer["autoTilesKilledByOtherLayerUid"].is_null() {
            builder.warn(
                self.file,
                format!("once live, the rules of \"{name}\" no longer give way to another layer's tiles"),
            );
        }
        set
    }
}

/// `None` for a tile set without an image of its own.
fn sheet(file: &Path, listed: &Value, builder: &mut Builder) -> Option<Sheet> {
    let name = listed.text("identifier");
    let Some(reference) = listed["relPath"].as_str() else {
        builder.warn(
            file,
            format!("the tile set \"{name}\" has no image file; what uses it is shown as a shape or left out"),
        );
        return None;
    };
    let count = |key| listed.whole(key).max(0) as u32;
    let grid = Grid {
        size: UVec2::splat(count("tileGridSize").max(1)),
        margin: count("padding"),
        spacing: count("spacing"),
    };
    // LDtk counts a column or a row that is cut off at the image's edge.
    let stated = uvec2(count("pxWid"), count("pxHei"));
    let stride = grid.size + grid.spacing;
    let measured = (stated.saturating_sub(UVec2::splat(2 * grid.margin)) + stride - 1) / stride;
    let columns = Some(count("__cWid"))
        .filter(|columns| *columns > 0)
        .unwrap_or(measured.x)
        .max(1);
    let whole_tiles = (measured * stride + grid.margin).saturating_sub(UVec2::splat(grid.spacing));
    let mut padded = None;
    if whole_tiles.cmpgt(stated).any() && whole_tiles.max_element() <= LONGEST_PADDED {
        padded = builder.padded_image(file, reference, whole_tiles);
    }
    let image = padded.unwrap_or_else(|| builder.image_or_placeholder(file, reference, ImageSettings::default()));
    let mut sheet = Sheet {
        path: image.clone(),
        image: image.clone(),
        grid,
        columns,
    };

    let mut fields = HashMap::<TileId, Vec<(CustomField, Value)>>::new();
    for data in listed.list("customData") {
        fields
            .entry(
                sheet
                    .tile(data["tileId"].as_u64().unwrap_or_default())
                    .unwrap_or_default(),
            )
            .or_default()
            .push((CustomField::new("Data", CustomKind::Text), data["data"].clone()));
    }
    for tag in listed.list("enumTags") {
        for tile in tag.list("tileIds").iter().filter_map(|tile| sheet.tile(tile.as_u64()?)) {
            fields
                .entry(tile)
                .or_default()
                .push((CustomField::new(tag.text("enumValueId"), CustomKind::Flag), true.into()));
        }
    }
    let mut fields: Vec<_> = fields.into_iter().collect();
    fields.sort_by_key(|(tile, _)| *tile);
    let mut set = TileSet {
        name: name.to_owned(),
        image: Some(image),
        grid,
        ..TileSet::default()
    };
    for (tile, fields) in fields {
        set.edit_tile(tile, |tile| {
            tile.components
                .extend([builder.component(&format!("{name} tile"), fields)])
        });
    }
    sheet.path = builder.tile_set(&listed.whole("uid").to_string(), set);
    Some(sheet)
}

fn rule(listed: &Value, group: &Value, sheet: &Sheet) -> TileRule {
    let tiles = |ids: &[Value]| ids.iter().filter_map(|id| sheet.tile(id.as_u64()?)).collect::<Vec<_>>();
    let stamps = match (listed["tileRectsIds"].as_array(), listed.text("tileMode")) {
        (Some(rects), _) => rects.iter().filter_map(|rect| Some(tiles(rect.as_array()?))).collect(),
        (None, "Stamp") => vec![tiles(listed.list("tileIds"))],
        (None, _) => tiles(listed.list("tileIds"))
            .into_iter()
            .map(|tile| vec![tile])
            .collect(),
    };
    let least = listed.pair("tileRandomXMin", "tileRandomYMin");
    TileRule {
        id: None,
        group: group.text("name").to_owned(),
        active: listed.flag("active", true) && group.flag("active", true),
        chance: listed.number("chance", 1.0),
        flip_x: listed.flag("flipX", false),
        flip_y: listed.flag("flipY", false),
        stop: listed.flag("breakOnMatch", true),
        pivot: listed.pair("pivotX", "pivotY"),
        offset: (listed.pair("tileXOffset", "tileYOffset") + least).as_ivec2(),
        scatter: (listed.pair("tileRandomXMax", "tileRandomYMax") - least).as_uvec2(),
        opacity: listed.number("alpha", 1.0),
        every: listed.pair("xModulo", "yModulo").as_uvec2().max(UVec2::ONE),
        from: IVec2::new(listed.whole("xOffset"), listed.whole("yOffset")),
        checker: match listed.text("checker") {
            "Horizontal" => Checker::Rows,
            "Vertical" => Checker::Columns,
            _ => Checker::No,
        },
        patches: if listed.flag("perlinActive", false) {
            (1.0 / listed.number("perlinScale", 0.2).max(0.001)).round()
        } else {
            0.0
        },
        outside: listed.number("outOfBoundsValue", -1.0) as i32,
        pattern: listed
            .list("pattern")
            .iter()
            .map(|demand| demand.as_i64().unwrap_or_default() as i32)
            .collect(),
        stamps,
        seed: listed.whole("uid") as u32,
    }
}
