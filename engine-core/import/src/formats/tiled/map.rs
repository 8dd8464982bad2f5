//! A Tiled map as a scene: each layer becomes an entity.

use super::context::Map;
use super::grid::cell_origin;
use super::properties::{Classes, ObjectIds};
use super::syntax::Node;
use super::tile_sets::{self, TileSets};
use super::{cells, objects};
use crate::builder::Builder;
use crate::source;
use backlot_document::components::{
    DepthSort, DrawOrder, Orientation, Parallax, Repeat, Sprite, Stagger, TileLayer, Tint, Transform,
};
use backlot_document::{Color, Entity, Id, Result, Scene};
use glam::{Vec2, uvec2};

/// `key` tells the map from the others of a world.
pub(super) fn import(
    node: &Node,
    key: &str,
    world_position: Option<Vec2>,
    classes: &Classes,
    builder: &mut Builder,
) -> Result<()> {
    let mut scene = Scene::new(source::stem(&node.file));
    scene.properties.background = node.color("backgroundcolor").unwrap_or(scene.properties.background);
    scene.properties.parallax_origin = node.pair("parallaxoriginx", "parallaxoriginy", 0.0)?;
    scene.properties.world_position = world_position;
    let mut map = Map {
        key,
        classes,
        object_ids: ObjectIds::new(),
        layer: tile_layer(node, builder)?,
        sets: TileSets::of(node, classes, builder)?.into(),
        animations: Default::default(),
        size: uvec2(node.count("width", 0)?, node.count("height", 0)?),
        is_infinite: node.flag("infinite", false)?,
        builder,
        scene,
    };
    map.identify_objects(node)?;
    map.add_layers(node, None)?;
    if let Some(component) = map.properties(&[node], Vec::new()) {
        let id = map.builder.id_for(&format!("{key} properties"));
        let mut entity = Entity::new(id, "Map properties").with(Transform::default());
        entity.insert(component);
        map.scene.push(None, entity);
    }
    map.builder.scene_as(key, map.scene);
    Ok(())
}

fn tile_layer(map: &Node, builder: &mut Builder) -> Result<TileLayer> {
    let cell_size = uvec2(map.count("tilewidth", 0)?, map.count("tileheight", 0)?);
    if cell_size.min_element() == 0 {
        return Err(map.error("tilewidth and tileheight must be at least 1"));
    }
    let orientation = match map.word("orientation").as_str() {
        "orthogonal" | "" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric,
        "staggered" => Orientation::Staggered,
        "hexagonal" => Orientation::Hexagonal,
        "oblique" => {
            builder.warn(
                &map.file,
                "the skew of an oblique map is not kept; it is shown as orthogonal",
            );
            Orientation::Orthogonal
        }
        other => return Err(map.error(format!("the orientation \"{other}\" is none of Tiled's"))),
    };
    let mut layer = TileLayer {
        cell_size,
        orientation,
        ..TileLayer::default()
    };
    layer.stagger = match (map.word("staggeraxis") == "x", map.word("staggerindex") == "even") {
        (false, false) => Stagger::OddRows,
        (false, true) => Stagger::EvenRows,
        (true, false) => Stagger::OddColumns,
        (true, true) => Stagger::EvenColumns,
    };
    layer.draw_order = match map.word("renderorder").as_str() {
        "right-up" => DrawOrder::RightUp,
        "left-down" => DrawOrder::LeftDown,
        "left-up" => DrawOrder::LeftUp,
        _ => DrawOrder::RightDown,
    };
    if orientation == Orientation::Hexagonal {
        layer.hex_side = map.count("hexsidelength", 0)?;
    }
    Ok(layer)
}

impl Map<'_, '_> {
    /// A property may name an object that comes later.
    fn identify_objects(&mut self, root: &Node) -> Result<()> {
        let mut owners = vec![root];
        while let Some(owner) = owners.pop() {
            owners.extend(owner.all("group").chain(owner.all("objectgroup")));
            for object in owner.all("object") {
                let number = object.count("id", 0)?;
                if number != 0 && !self.object_ids.contains_key(&number) {
                    let id = self.id_for("object", object);
                    self.object_ids.insert(number, id);
                }
            }
        }
        Ok(())
    }

    fn add_layers(&mut self, owner: &Node, parent: Option<Id>) -> Result<()> {
        let is_layer = |node: &&Node| matches!(node.tag.as_str(), "layer" | "objectgroup" | "imagelayer" | "group");
        for node in owner.all("unknownlayer") {
            let name = node.get("name").unwrap_or_default();
            let message = format!(
                "the layer \"{name}\" is left out: its type \"{}\" is none of Tiled's",
                node.word("type")
            );
            self.builder.warn(&node.file, message);
        }
        for node in owner.children.iter().filter(is_layer) {
            let entity = self.layer_entity(node)?;
            let id = self.scene.push(parent, entity);
            match node.tag.as_str() {
                "group" => self.add_layers(node, Some(id))?,
                "objectgroup" => objects::add(self, node, id)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn layer_entity(&mut self, node: &Node) -> Result<Entity> {
        let mut entity = Entity::new(self.id_for("layer", node), node.get("name").unwrap_or("Layer"));
        entity.hidden = !node.flag("visible", true)?;
        entity.locked = node.flag("locked", false)?;
        let mut position = node.pair("offsetx", "offsety", 0.0)?;
        match node.tag.as_str() {
            "layer" => {
                entity.set(self.layer.clone());
                entity.tiles = cells::read(node, self.size, &self.sets)?;
                let has_data =
                    !node.text.trim().is_empty() || !node.numbers.is_empty() || node.child("chunk").is_some();
                if !has_data && !self.is_infinite {
                    self.builder.warn(
                        &node.file,
                        format!("the layer \"{}\" has no data, so it is empty", entity.name),
                    );
                }
                position += cell_origin(&self.layer, self.size.y)
                    + self
                        .layer
                        .lattice()
                        .matrix()
                        .transform_vector2(node.pair("x", "y", 0.0)?);
            }
            "imagelayer" => {
                let repeat = match (node.flag("repeatx", false)?, node.flag("repeaty", false)?) {
                    (false, false) => Repeat::No,
                    (true, false) => Repeat::Across,
                    (false, true) => Repeat::Down,
                    (true, true) => Repeat::Both,
                };
                if let image @ Some(_) = tile_sets::image(node, self.builder)? {
                    entity.set(Sprite {
                        image,
                        repeat,
                        anchor: Vec2::ZERO,
                        ..Sprite::default()
                    });
                }
                position += node.pair("x", "y", 0.0)?;
            }
            "objectgroup"
                if node.word("draworder") != "index"
                    && node
                        .all("object")
                        .any(|object| object.get("gid").or(object.get("template")).is_some()) =>
            {
                entity.set(DepthSort {})
            }
            _ => {}
        }
        entity.set(Transform::at(position));
        let tint = Tint {
            color: node.color("tintcolor").unwrap_or(Color::WHITE),
            opacity: node.number("opacity", 1.0)?.clamp(0.0, 1.0),
            ..Tint::default()
        };
        if tint != Tint::default() {
            entity.set(tint);
        }
        let factor = node.pair("parallaxx", "parallaxy", 1.0)?;
        if factor != Vec2::ONE {
            entity.set(Parallax { factor });
        }
        if !matches!(node.word("mode").as_str(), "" | "normal") {
            self.builder.warn(
                &node.file,
                format!("the blend mode of the layer \"{}\" is not kept", entity.name),
            );
        }
        if let Some(component) = self.properties(&[node], Vec::new()) {
            entity.insert(component);
        }
        Ok(entity)
    }
}
