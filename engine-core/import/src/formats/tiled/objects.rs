//! The objects of an object layer, as entities.

use super::context::Map;
use super::syntax::{Node, follow};
use super::tile_sets::TileSets;
use super::{shapes, tile_objects};
use backlot_document::components::{Orientation, Shape, ShapeKind, Tint, Transform};
use backlot_document::{CustomField, CustomKind, Entity, Id, Result};
use std::collections::HashMap;

struct Template {
    object: Node,
    sets: TileSets,
}

impl Template {
    fn read(map: &mut Map, user: &Node, reference: &str) -> Result<Self> {
        let file = follow(user, reference, "template", map.builder.options().encoding)?;
        let object = file
            .child("object")
            .ok_or_else(|| file.error("the template holds no object"))?;
        Ok(Self {
            object: object.clone(),
            sets: TileSets::of(&file, map.classes, map.builder)?,
        })
    }
}

pub(super) fn add(map: &mut Map, layer: &Node, parent: Id) -> Result<()> {
    let map_sets = map.sets.clone();
    let mut templates = HashMap::new();
    for node in layer.all("object") {
        let id = id_of(map, node)?;
        let Some(reference) = node.get("template") else {
            add_object(map, id, node, &map_sets, layer, parent)?;
            continue;
        };
        if !templates.contains_key(reference) {
            templates.insert(reference, Template::read(map, node, reference)?);
        }
        let template = &templates[reference];
        // What comes first is found first, so the object's own values win.
        let mut merged = node.clone();
        merged.attributes.extend(template.object.attributes.iter().cloned());
        merged.children.extend(template.object.children.iter().cloned());
        let sets = if node.get("gid").is_some() {
            &map_sets
        } else {
            &template.sets
        };
        add_object(map, id, &merged, sets, layer, parent)?;
    }
    Ok(())
}

fn id_of(map: &mut Map, object: &Node) -> Result<Id> {
    Ok(match map.object_ids.get(&object.count("id", 0)?) {
        // Files from other writers may give two objects one number.
        Some(id) if map.scene.get(*id).is_none() => *id,
        _ => map.id_for("object", object),
    })
}

/// `sets` are those of the map or the template that the object's tile number comes from.
fn add_object(map: &mut Map, id: Id, node: &Node, sets: &TileSets, layer: &Node, parent: Id) -> Result<()> {
    let found = sets
        .find(node.gid()?)
        .map_err(|cause| node.error(format!("it {cause}")))?;
    let mut owners = vec![node];
    owners.extend(found.as_ref().and_then(|found| found.set.listed.get(&found.tile)));
    let class = owners.iter().find_map(|owner| owner.class());
    let mut entity = Entity::new(id, node.get("name").or(class).unwrap_or("Object"));
    entity.hidden = !node.flag("visible", true)?;
    entity.set(Transform {
        rotation: node.number("rotation", 0.0)?,
        ..Transform::at(map.object_space().transform_point2(node.pair("x", "y", 0.0)?))
    });
    let opacity = node.number("opacity", 1.0)?.clamp(0.0, 1.0);
    if opacity < 1.0 {
        entity.set(Tint {
            opacity,
            ..Tint::default()
        });
    }
    let mut children = Vec::new();
    match &found {
        Some(found) => children = tile_objects::dress(map, node, found, &mut entity)?,
        None => entity.set(shape(map, node, layer)?),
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
    if let Some(component) = map.properties(&owners, Vec::from_iter(text)) {
        entity.insert(component);
    }
    map.scene.push(Some(parent), entity);
    for child in children {
        map.scene.push(Some(id), child);
    }
    Ok(())
}

fn shape(map: &mut Map, node: &Node, layer: &Node) -> Result<Shape> {
    let mut shape = shapes::read(node)?;
    shape.color = layer.color("color").unwrap_or(shape.color);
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
    if node.flag("capsule", false)? {
        map.builder.warn(&node.file, "capsules are kept as ellipses");
    }
    Ok(shape)
}
