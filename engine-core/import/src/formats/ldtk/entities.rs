//! LDtk's entities. Each kind becomes a component, with the kind's fields.

use super::context::Level;
use super::loose::Loose;
use backlot_document::components::{Shape, ShapeKind, Sprite, Transform};
use backlot_document::{Component, CustomField, CustomKind, Entity, Id, PixelRect};
use glam::Vec2;
use serde_json::{Value, json};

pub(super) fn add(level: &mut Level, placed: &Value, parent: Id, grid: f32) {
    let name = placed.text("__identifier");
    let definition = level.definitions.find("entities", placed, "defUid");
    let id = level
        .ids
        .get(placed.text("iid"))
        .copied()
        .filter(|id| level.scene.get(*id).is_none());
    let mut entity = Entity::new(id.unwrap_or_else(|| level.builder.fresh_id()), name);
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
            let fit = size / rect.size.as_vec2();
            transform.scale = match definition.text("tileRenderMode") {
                "FitInside" => Vec2::splat(fit.min_element()),
                "FullSizeCropped" | "FullSizeUncropped" => Vec2::ONE,
                _ => fit,
            };
            let frame = level.builder.frame(&sheet.image, rect);
            entity.set(Sprite {
                image: Some(sheet.image.clone()),
                frame,
                anchor: pivot,
                ..Sprite::default()
            });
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

pub(super) fn level_fields(level: &mut Level, listed: &Value) {
    if !listed.list("fieldInstances").is_empty() {
        let grid = listed
            .list("layerInstances")
            .first()
            .map_or(16.0, |layer| layer.number("__gridSize", 16.0));
        let mut entity = Entity::new(level.builder.fresh_id(), "Level fields").with(Transform::default());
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
