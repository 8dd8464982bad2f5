//! The objects of an object layer, as entities.

use super::map::Map;
use super::node::Node;
use super::tile_sets::TileSets;
use backlot_document::components::{Orientation, Sprite, Transform};
use backlot_document::{Entity, Flips, Id, Result};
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
            let file = node.follow(reference, "template")?;
            let object = file.child("object").ok_or_else(|| file.error("the template holds no object"))?.clone();
            templates.insert(reference, Template { object, sets: TileSets::of(&file, map.builder)? });
        }
        let template = &templates[reference];
        // What comes first is found first, so the object's own values win.
        let mut merged = node.clone();
        merged.attributes.extend(template.object.attributes.iter().cloned());
        merged.children.extend(template.object.children.iter().cloned());
        entities.push(entity(map, &merged, node.get("gid").is_none().then_some(&template.sets))?);
    }
    if layer.word("draworder") != "index" {
        entities.sort_by(|a, b| a.transform().position.y.total_cmp(&b.transform().position.y));
    }
    for entity in entities {
        map.scene.push(Some(parent), entity);
    }
    Ok(())
}

/// `sets` are those of the template that the object's tile number comes from, if it does.
fn entity(map: &mut Map, node: &Node, sets: Option<&TileSets>) -> Result<Entity> {
    let name = ["name", "class", "type"].into_iter().find_map(|key| node.get(key)).unwrap_or("Object");
    let mut entity = Entity::new(map.builder.fresh_id(), name);
    entity.hidden = !node.flag("visible", true);
    let mut transform = Transform::at(map.object_space().transform_point2(node.pair("x", "y", 0.0)?));
    transform.rotation = node.number("rotation", 0.0)?;
    let (gid, size) = (node.gid()?, node.pair("width", "height", 0.0)?);

    if let Some((_, known, tile)) =
        sets.unwrap_or(&map.sets).find(gid).map_err(|cause| node.error(format!("it {cause}")))?
    {
        let usual = if map.layer.orientation == Orientation::Isometric { vec2(0.5, 1.0) } else { Vec2::Y };
        let Flips { x: flip_x, y: flip_y, .. } = Flips::from_bits(gid);
        let mut sprite = Sprite { flip_x, flip_y, anchor: known.alignment.unwrap_or(usual), ..Sprite::default() };
        if let Some(set) = map.builder.document.tile_set(&known.path).cloned() {
            sprite.image = set.tiles.get(&tile).and_then(|tile| tile.image.clone()).or_else(|| set.image.clone());
            let rect = set.picture(tile, &map.builder.document).map(|(_, rect)| rect);
            if let (Some(image), Some(rect)) = (&sprite.image, rect) {
                sprite.frame = map.builder.frame(image, rect);
                sprite.anchor -= set.offset.as_vec2() / rect.size.as_vec2();
                transform.scale = Vec2::select(size.cmpgt(Vec2::ZERO), size / rect.size.as_vec2(), Vec2::ONE);
            }
        }
        entity.set(sprite);
    } else if !node.flag("point", false) {
        map.builder.warn(&node.file, "shapes and texts are kept only as named points");
    }
    map.note_properties(node);
    Ok(entity.with(transform))
}
