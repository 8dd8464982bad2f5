//! The objects of an object layer, as entities.

use super::context::Map;
use super::shapes;
use super::syntax::{Node, follow};
use super::tile_sets::{FoundTile, TileSets};
use backlot_document::components::{Orientation, Shape, ShapeKind, Sprite, Transform};
use backlot_document::{CustomField, CustomKind, Entity, Flips, Id, Result};
use glam::{Vec2, vec2};
use std::collections::HashMap;

struct Template {
    object: Node,
    sets: TileSets,
}

pub(super) fn add(map: &mut Map, layer: &Node, parent: Id) -> Result<()> {
    let mut templates = HashMap::new();
    let mut entities = Vec::new();
    for node in layer.all("object") {
        let Some(reference) = node.get("template") else {
            entities.push(entity(map, node, None)?);
            continue;
        };
        if !templates.contains_key(reference) {
            let file = follow(node, reference, "template", map.builder.options().encoding)?;
            let object = file
                .child("object")
                .ok_or_else(|| file.error("the template holds no object"))?
                .clone();
            templates.insert(
                reference,
                Template {
                    object,
                    sets: TileSets::of(&file, map.builder)?,
                },
            );
        }
        let template = &templates[reference];
        // What comes first is found first, so the object's own values win.
        let mut merged = node.clone();
        merged.attributes.extend(template.object.attributes.iter().cloned());
        merged.children.extend(template.object.children.iter().cloned());
        entities.push(entity(
            map,
            &merged,
            node.get("gid").is_none().then_some(&template.sets),
        )?);
    }
    for mut entity in entities {
        // Files from other writers may give two objects one id.
        if map.scene.get(entity.id).is_some() {
            entity.id = map.builder.fresh_id();
        }
        if let Some((shape, color)) = entity.get::<Shape>().zip(layer.color("color")) {
            entity.set(Shape { color, ..shape.clone() });
        }
        map.scene.push(Some(parent), entity);
    }
    Ok(())
}

/// `sets` are those of the template that the object's tile number comes from, if it does.
fn entity(map: &mut Map, node: &Node, sets: Option<&TileSets>) -> Result<Entity> {
    let name = ["name", "class", "type"]
        .into_iter()
        .find_map(|key| node.get(key))
        .unwrap_or("Object");
    let mut entity = Entity::new(
        map.object_ids
            .get(&node.count("id", 0)?)
            .copied()
            .unwrap_or_else(|| map.builder.fresh_id()),
        name,
    );
    entity.hidden = !node.flag("visible", true)?;
    let mut transform = Transform::at(map.object_space().transform_point2(node.pair("x", "y", 0.0)?));
    transform.rotation = node.number("rotation", 0.0)?;
    let gid = node.gid()?;
    let size = node.pair("width", "height", 0.0)?;

    if let Some(FoundTile { set: known, tile, .. }) = sets
        .unwrap_or(&map.sets)
        .find(gid)
        .map_err(|cause| node.error(format!("it {cause}")))?
    {
        let usual = if map.layer.orientation == Orientation::Isometric {
            vec2(0.5, 1.0)
        } else {
            Vec2::Y
        };
        let Flips {
            x: flip_x, y: flip_y, ..
        } = Flips::from_bits(gid);
        let mut sprite = Sprite {
            flip_x,
            flip_y,
            anchor: known.alignment.unwrap_or(usual),
            ..Sprite::default()
        };
        if let Some(set) = map.builder.document().tile_set(&known.path).cloned() {
            sprite.image = set
                .tiles
                .get(&tile)
                .and_then(|tile| tile.image.clone())
                .or_else(|| set.image.clone());
            let rect = set.picture(tile, map.builder.document()).map(|(_, rect)| rect);
            if let (Some(image), Some(rect)) = (&sprite.image, rect) {
                sprite.frame = map.builder.frame(image, rect);
                sprite.anchor -= set.offset.as_vec2() / rect.size.as_vec2();
                transform.scale = Vec2::select(size.cmpgt(Vec2::ZERO), size / rect.size.as_vec2(), Vec2::ONE);
            }
        }
        entity.set(sprite);
    } else {
        let mut shape = shapes::read(node)?;
        // An isometric map skews its shapes.
        if map.layer.orientation == Orientation::Isometric && shape.kind != ShapeKind::Point {
            shape.points = shape
                .outline()
                .into_iter()
                .map(|point| map.object_space().transform_vector2(point))
                .collect();
            if shape.kind != ShapeKind::Polyline {
                shape.kind = ShapeKind::Polygon;
            }
        }
        entity.set(shape);
    }
    if node.flag("capsule", false)? {
        map.builder.warn(&node.file, "capsules are kept as ellipses");
    }
    let text = node
        .child("text")
        .map(|text| (CustomField::new("Text", CustomKind::Text), text.text.as_str().into()));
    if text.is_some() {
        map.builder.warn(
            &node.file,
            "a text is kept as a rectangle with a Text field, without its font",
        );
    }
    if let Some(component) = map.properties(node, Vec::from_iter(text)) {
        entity.insert(component);
    }
    Ok(entity.with(transform))
}
