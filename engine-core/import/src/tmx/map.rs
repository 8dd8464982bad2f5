//! One scene as a TMX map. Its tree becomes groups, tile layers, image layers and object layers.

use super::context::Map;
use super::output::Tmx;
use super::properties::properties;
use super::tile_sets::{MapSets, image};
use super::xml::{self, Element};
use super::{layers, objects};
use crate::formats::tiled::grid::{cell_origin, object_space};
use backlot_document::components::{Orientation, Parallax, Repeat, Sprite, Stagger, TileLayer, Tint};
use backlot_document::{CellRect, Entity, Id};
use backlot_world::{World, sprite_rect, tile_reach};
use glam::{IVec2, UVec2, Vec2};
use std::sync::Arc;

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Returns the file, and the map's size in pixels.
pub(super) fn write(world: &World, tmx: &mut Tmx) -> (String, UVec2) {
    let scene = world.scene();
    let layers: Vec<(&Arc<Entity>, &TileLayer)> = scene
        .descendants(None)
        .filter_map(|entity| Some((entity, entity.get()?)))
        .collect();
    let mut grid = layers
        .first()
        .map(|(_, layer)| TileLayer::clone(layer))
        .unwrap_or_default();
    // Square cells of several sizes all fit on the grid that divides them.
    for (_, layer) in layers
        .iter()
        .filter(|(_, layer)| [layer.orientation, grid.orientation] == [Orientation::Orthogonal; 2])
    {
        grid.cell_size = UVec2::new(
            gcd(grid.cell_size.x, layer.cell_size.x),
            gcd(grid.cell_size.y, layer.cell_size.y),
        );
    }
    grid.cell_size = grid.cell_size.max(UVec2::ONE);
    let covered = layers.iter().filter_map(|(entity, layer)| {
        let tiles = world.tiles(entity);
        let step = layers::step(layer, &grid).unwrap_or(IVec2::ONE);
        // Tiled cuts off what reaches past the right of the map.
        let reach = tile_reach(tiles, layer.lattice().cell_size(), world.assets()).max / layer.lattice().cell_size();
        let spread = |at: IVec2| {
            at.saturating_mul(step)
                .clamp(IVec2::splat(-1 << 29), IVec2::splat(1 << 29))
        };
        tiles.bounds().map(|cells| CellRect {
            min: spread(cells.min),
            max: spread(cells.max.saturating_add(reach.ceil().as_ivec2())) - 1,
        })
    });
    let cells = covered
        .reduce(CellRect::union)
        .unwrap_or(CellRect::spanning(IVec2::ZERO, IVec2::splat(15)));
    let size = (cells.min.min_element() >= 0 && cells.max.max_element() < 8192).then(|| (cells.max + 1).as_uvec2());
    let header = size.unwrap_or(cells.size().min(IVec2::splat(8192)).as_uvec2());

    // Off a square grid the origin depends on the map's height, so all is moved to keep the first layer without an offset.
    let cell_origin = cell_origin(&grid, header.y);
    let shift = match layers.first() {
        Some((entity, _)) if grid.orientation == Orientation::Isometric => {
            cell_origin - scene.matrix(Some(entity.id)).translation
        }
        _ => Vec2::ZERO,
    };
    let to_objects = object_space(&grid, header.y).inverse();
    let object_ids = scene.descendants(None).map(|entity| entity.id).zip(1..).collect();
    let mut map = Map {
        world,
        tmx,
        sets: MapSets::default(),
        grid,
        size,
        shift,
        to_objects,
        cell_origin,
        object_ids,
        layers: 0,
    };
    let children = map.children(None);
    (
        map.header(header)
            .holding(map.sets.listed)
            .holding(children)
            .into_file(),
        header.saturating_mul(map.grid.cell_size),
    )
}

impl Map<'_> {
    fn header(&self, size: UVec2) -> Element {
        let grid = &self.grid;
        let properties = &self.world.scene().properties;
        let word = |value: serde_json::Value| value.as_str().unwrap_or_default().replace('_', "-");
        let mut map = Element::new("map")
            .with("version", "1.8")
            .with("orientation", word(serde_json::json!(grid.orientation)));
        map = map
            .with("renderorder", word(serde_json::json!(grid.draw_order)))
            .with("width", size.x)
            .with("height", size.y);
        map = map
            .with("tilewidth", grid.cell_size.x)
            .with("tileheight", grid.cell_size.y)
            .with("infinite", u8::from(self.size.is_none()));
        if grid.orientation == Orientation::Hexagonal {
            map = map.with("hexsidelength", grid.hex_side);
        }
        if matches!(grid.orientation, Orientation::Staggered | Orientation::Hexagonal) {
            map = map.with(
                "staggeraxis",
                if matches!(grid.stagger, Stagger::OddColumns | Stagger::EvenColumns) {
                    "x"
                } else {
                    "y"
                },
            );
            map = map.with(
                "staggerindex",
                if matches!(grid.stagger, Stagger::OddRows | Stagger::OddColumns) {
                    "odd"
                } else {
                    "even"
                },
            );
        }
        map = map.unless("parallaxoriginx", properties.parallax_origin.x, 0.0).unless(
            "parallaxoriginy",
            properties.parallax_origin.y,
            0.0,
        );
        map.with("backgroundcolor", xml::color(properties.background))
            .with("nextlayerid", self.layers + 1)
            .with("nextobjectid", self.object_ids.len() + 1)
    }

    fn children(&mut self, parent: Option<Id>) -> Vec<Element> {
        let scene = self.world.scene();
        let is_object = |entity: &Entity| !is_layer(entity) && !scene.has_children(entity.id);
        let children: Vec<_> = scene.children(parent).collect();
        let mut elements = Vec::new();
        for run in children.chunk_by(|a, b| is_object(a) && is_object(b)) {
            let entity = run[0];
            elements.push(if is_object(entity) {
                self.objects(None, run.iter().copied())
            } else {
                self.branch(entity)
            });
        }
        elements
    }

    /// `owner` is the entity that the layer stands for. Its opacity is the layer's, and so not its object's too.
    fn objects<'a>(&mut self, owner: Option<&Entity>, entities: impl Iterator<Item = &'a Arc<Entity>>) -> Element {
        let name = owner.map_or("Objects", |owner| &owner.name);
        let layer = self.layer("objectgroup", name, Vec2::ZERO).with("draworder", "index");
        layer.holding(entities.map(|entity| {
            let is_owner = owner.is_some_and(|owner| owner.id == entity.id);
            let tint = if is_owner { None } else { entity.get::<Tint>() };
            objects::write(self, entity).unless("opacity", tint.map_or(1.0, |tint| tint.opacity), 1.0)
        }))
    }

    fn branch(&mut self, entity: &Arc<Entity>) -> Element {
        let scene = self.world.scene();
        let assets = self.world.assets();
        let is_object =
            !is_layer(entity) && objects::shows_or_acts(entity, assets) && !objects::only_labels(entity, assets);
        if !scene.branch(entity.id).any(|entity| is_layer(entity)) {
            let mut layer = self.objects(Some(entity), scene.branch(entity.id).skip(usize::from(!is_object)));
            if !is_object {
                let inside = std::mem::take(&mut layer.children);
                layer = properties(layer, objects::custom(entity, assets), assets, &self.object_ids).holding(inside);
            }
            return self.styled(layer, entity);
        }
        let mut parts = if entity.has::<TileLayer>() {
            layers::write(self, entity)
        } else {
            Vec::from_iter(self.image_layer(entity))
        };
        if is_object {
            parts.push(self.objects(Some(entity), [entity].into_iter()));
        }
        let alone = parts.len() == 1 && !scene.has_children(entity.id);
        let mut layer = parts
            .pop_if(|_| alone)
            .unwrap_or_else(|| self.layer("group", &entity.name, Vec2::ZERO));
        let inside = std::mem::take(&mut layer.children);
        let layer = properties(
            self.styled(layer, entity),
            objects::custom(entity, self.world.assets()),
            self.world.assets(),
            &self.object_ids,
        );
        layer
            .holding(inside)
            .holding(parts)
            .holding(self.children(Some(entity.id)))
    }

    fn image_layer(&mut self, entity: &Entity) -> Option<Element> {
        if !is_layer(entity) {
            return None;
        }
        let sprite = entity.get::<Sprite>()?;
        let assets = self.world.assets();
        let corner = self
            .world
            .scene()
            .matrix(Some(entity.id))
            .transform_point2(sprite_rect(sprite, assets).min);
        let layer = self.layer("imagelayer", &entity.name, corner + self.shift);
        let repeat = sprite.repeat.axes();
        Some(
            layer
                .unless("repeatx", u8::from(repeat.x), 0)
                .unless("repeaty", u8::from(repeat.y), 0)
                .holding(sprite.image.iter().map(|path| image(path, assets, self.tmx))),
        )
    }
}

/// Only a layer can repeat or have parallax in Tiled, so such a sprite becomes one.
fn is_layer(entity: &Entity) -> bool {
    entity.has::<TileLayer>()
        || entity
            .get::<Sprite>()
            .is_some_and(|sprite| sprite.repeat != Repeat::No || entity.has::<Parallax>())
}
