//! LDtk's entities. Each kind becomes a component, with the kind's fields.

use super::context::Level;
use super::loose::Loose;
use super::patterns::Pattern;
use backlot_document::components::{Shape, ShapeKind, Sprite, Tint, Transform};
use backlot_document::{AssetPath, Component, CustomField, CustomKind, Entity, Id, PixelRect};
use glam::{Vec2, uvec2};
use serde_json::{Value, json};

pub(super) fn add(level: &mut Level, placed: &Value, parent: Id, grid: f32) {
    let name = placed.text("__identifier");
    let definition = level.definitions.find("entities", placed, "defUid");
    let id = level
        .ids
        .get(placed.text("iid"))
        .copied()
        .filter(|id| level.scene.get(*id).is_none());
    let mut entity = Entity::new(id.unwrap_or_else(|| level.id_for(&format!("entity {name}"))), name);
    let size = placed.pair("width", "height");
    let pivot = placed.point("__pivot");
    let tile = &placed["__tile"];
    let mut transform = Transform::at(placed.point("px"));
    let rect = PixelRect {
        position: tile.pair("x", "y").as_uvec2(),
        size: tile.pair("w", "h").as_uvec2(),
    };
    match level.definitions.sheet(tile, "tilesetUid") {
        Some(sheet) if rect.size.min_element() > 0 && size.min_element() > 0.0 => {
            let (sprite, scale) = sprite(level, placed, definition, &sheet.image, rect);
            transform.scale = scale;
            entity.set(sprite);
            let opacity = definition.number("tileOpacity", 1.0).clamp(0.0, 1.0);
            if opacity < 1.0 {
                entity.set(Tint {
                    opacity,
                    ..Tint::default()
                });
            }
        }
        _ => {
            transform.position -= pivot * size;
            let kind = if definition.text("renderMode") == "Ellipse" {
                ShapeKind::Ellipse
            } else {
                ShapeKind::Rectangle
            };
            let plain = Shape::default();
            entity.set(Shape {
                kind,
                size,
                color: placed.color("__smartColor").unwrap_or(plain.color),
                ..plain
            });
        }
    }
    entity.set(transform);
    entity.insert(component(level, name, placed, &|cell| {
        ((cell + 0.5) * grid - transform.position) / transform.scale
    }));
    level.scene.push(Some(parent), entity);
}

/// What fills an entity's box with `rect` of an image, in its kind's render mode, and the scale for that.
fn sprite(level: &mut Level, placed: &Value, definition: &Value, image: &AssetPath, rect: PixelRect) -> (Sprite, Vec2) {
    let name = placed.text("__identifier");
    let size = placed.pair("width", "height");
    let pivot = placed.point("__pivot");
    let tile = rect.size.as_vec2();
    let fit = size / tile;
    // The pivot says which part of the tile stays.
    let cropped = |most: Vec2| {
        let kept = most.round().clamp(Vec2::ONE, tile);
        PixelRect {
            position: rect.position + ((tile - kept) * pivot.clamp(Vec2::ZERO, Vec2::ONE)).as_uvec2(),
            size: kept.as_uvec2(),
        }
    };
    let mut image = image.clone();
    let (rect, scale) = match definition.text("tileRenderMode") {
        "FitInside" => (rect, Vec2::splat(fit.min_element())),
        "FullSizeUncropped" => (rect, Vec2::ONE),
        "FullSizeCropped" => (cropped(size), Vec2::ONE),
        "Cover" => {
            let part = cropped(size / fit.max_element());
            (part, size / part.size.as_vec2())
        }
        mode @ ("Repeat" | "NineSlice") if size != tile => {
            let mut pattern = Pattern::repeating(&image, rect, size.as_uvec2());
            if let ("NineSlice", [top, right, bottom, left]) = (mode, definition.list("nineSliceBorders")) {
                let width = |border: &Value| border.as_f64().unwrap_or_default() as u32;
                pattern.before = uvec2(width(left), width(top));
                pattern.after = uvec2(width(right), width(bottom));
            }
            if let Some(filled) = level.patterns.image(name, pattern, level.builder) {
                image = filled;
                (PixelRect::whole(size.as_uvec2()), Vec2::ONE)
            } else {
                let message = format!("the tile of {name} is stretched: it is missing, or its area too large to fill");
                level.builder.warn(level.definitions.file, message);
                (rect, fit)
            }
        }
        _ => (rect, fit),
    };
    let sprite = Sprite {
        frame: level.builder.frame(&image, rect),
        image: Some(image),
        anchor: pivot,
        ..Sprite::default()
    };
    (sprite, scale)
}

pub(super) fn level_fields(level: &mut Level, listed: &Value) {
    if !listed.list("fieldInstances").is_empty() {
        let grid = listed
            .list("layerInstances")
            .first()
            .map_or(16.0, |layer| layer.number("__gridSize", 16.0));
        let mut entity = Entity::new(level.id_for("fields"), "Level fields").with(Transform::default());
        entity.insert(component(level, "Level", listed, &|cell| (cell + 0.5) * grid));
        level.scene.push(None, entity);
    }
}

/// `place` turns a cell into a point in the entity's own space.
fn component(level: &mut Level, name: &str, owner: &Value, place: &dyn Fn(Vec2) -> Vec2) -> Component {
    let fields = owner
        .list("fieldInstances")
        .iter()
        .filter_map(|listed| field(level, name, listed, place))
        .collect();
    let (name, value) = level.builder.component(name, fields);
    Component::untyped(&name, value)
}

fn field(level: &mut Level, owner: &str, listed: &Value, place: &dyn Fn(Vec2) -> Vec2) -> Option<(CustomField, Value)> {
    let name = listed.text("__identifier");
    let kind = listed.text("__type");
    let item = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>'));
    let mut field = CustomField {
        list: item.is_some(),
        ..CustomField::new(name, CustomKind::Text)
    };
    let kind = item.unwrap_or(kind);
    field.kind = match (kind, kind.split_once("Enum.")) {
        ("Int", _) => CustomKind::WholeNumber,
        ("Float", _) => CustomKind::Number,
        ("Bool", _) => CustomKind::Flag,
        ("String" | "Multilines" | "FilePath", _) => CustomKind::Text,
        ("Color", _) => CustomKind::Colour,
        ("Point", _) => CustomKind::Point,
        ("EntityRef", _) => CustomKind::Entity,
        (_, Some((_, options))) => {
            let all = level.definitions.all;
            let found = all
                .list("enums")
                .iter()
                .chain(all.list("externalEnums"))
                .filter(|one| one.text("identifier") == options);
            field.options = found
                .flat_map(|one| one.list("values"))
                .map(|value| value.text("id").to_owned())
                .collect();
            CustomKind::Choice
        }
        _ => {
            level.builder.warn(
                level.definitions.file,
                format!("the {kind} field \"{name}\" of {owner} is not kept"),
            );
            return None;
        }
    };
    let mut convert = |value: &Value| match field.kind {
        // No option is chosen, which is not the same as the first.
        CustomKind::Choice if value.is_null() => "".into(),
        _ if value.is_null() => Value::Null,
        CustomKind::Point => {
            json!(
                place(value.pair("cx", "cy"))
                    .to_array()
                    .map(|side| (f64::from(side) * 1e3).round() / 1e3)
            )
        }
        CustomKind::Colour => value.as_str().map(str::to_lowercase).into(),
        CustomKind::Entity => json!(level.ids.get(value.text("entityIid")).copied().or_else(|| {
            level.builder.warn(
                level.definitions.file,
                format!("references to other levels, in \"{name}\" of {owner}, are not kept"),
            );
            None
        })),
        _ => value.clone(),
    };
    let blank = field.field().kind.item().blank();
    let value = if field.list {
        listed
            .list("__value")
            .iter()
            .map(convert)
            .map(|item| if item.is_null() { blank.clone() } else { item })
            .collect()
    } else {
        convert(&listed["__value"])
    };
    Some((field, value))
}
