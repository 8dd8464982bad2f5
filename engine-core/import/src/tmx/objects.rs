//! Entities as Tiled's objects.

use super::context::Map;
use super::properties::properties;
use super::xml::{self, Element};
use backlot_document::components::{Collider, Orientation, Shape, ShapeKind, Sprite, Traits, Transform};
use backlot_document::{Document, Entity, Flips, PixelRect, Tile, TileId, TileSet};
use backlot_world::sprite_rect;
use glam::{Affine2, Vec2, uvec2, vec2};
use serde_json::Value;

/// The components that become properties, the designer's own first.
pub(super) fn custom(entity: &Entity, assets: &Document) -> Vec<(String, Value)> {
    let kept = entity
        .components()
        .iter()
        .filter(|component| !component.traits().contains(Traits::MAP_LOOK));
    let mut components: Vec<_> = kept
        .map(|component| (component.name().to_owned(), component.to_value()))
        .collect();
    components.sort_by_key(|(name, _)| !assets.registry().get(name).is_some_and(|descriptor| descriptor.custom));
    components
}

/// Whether an entity is more than a group.
pub(super) fn shows_or_acts(entity: &Entity, assets: &Document) -> bool {
    entity.has::<Sprite>() || entity.has::<Shape>() || !custom(entity, assets).is_empty()
}

/// Whether it has no place or look, and only the designer's own components: an object layer with a class, if it has children.
pub(super) fn only_labels(entity: &Entity, assets: &Document) -> bool {
    let is_own = |name: &str| assets.registry().get(name).is_some_and(|descriptor| descriptor.custom);
    !entity.has::<Sprite>()
        && !entity.has::<Shape>()
        && entity.transform() == Transform::default()
        && custom(entity, assets).iter().all(|(name, _)| is_own(name))
}

/// An object with all but its place and its shape.
fn labelled(map: &Map, entity: &Entity) -> Element {
    let assets = map.world.assets();
    let object = Element::new("object")
        .with("id", map.object_ids[&entity.id])
        .with("name", &entity.name);
    properties(object, custom(entity, assets), assets, &map.object_ids).unless("visible", u8::from(!entity.hidden), 1)
}

pub(super) fn write(map: &mut Map, entity: &Entity) -> Element {
    let assets = map.world.assets();
    let scene = map.world.scene();
    let matrix = Affine2::from_translation(map.shift) * scene.matrix(Some(entity.id));
    let (scale, angle, _) = matrix.to_scale_angle_translation();
    let (scale, angle) = if scale.is_finite() && angle.is_finite() {
        (scale, angle)
    } else {
        (Vec2::ONE, 0.0)
    };
    let mut object = labelled(map, entity);
    let gid = entity
        .get::<Sprite>()
        .and_then(|sprite| Some((sprite, frame_gid(map, sprite)?)));

    // The point of the entity's own space that Tiled's position means, and the object's size.
    let (origin, size) = match (gid, entity.get::<Shape>(), entity.get::<Collider>()) {
        (Some((sprite, gid)), ..) => {
            let rect = sprite_rect(sprite, assets);
            let mirrored = scale.x < 0.0;
            object = object.with(
                "gid",
                gid | Flips {
                    x: sprite.flip_x ^ mirrored,
                    y: sprite.flip_y,
                    ..Flips::default()
                }
                .to_bits(),
            );
            let left = if mirrored { rect.max.x } else { rect.min.x };
            (
                vec2(
                    if map.grid.orientation == Orientation::Isometric {
                        rect.centre().x
                    } else {
                        left
                    },
                    rect.max.y,
                ),
                rect.size(),
            )
        }
        (
            _,
            Some(
                shape @ Shape {
                    kind: ShapeKind::Polygon | ShapeKind::Polyline,
                    ..
                },
            ),
            _,
        ) => {
            let points: Vec<_> = shape
                .points
                .iter()
                .map(|point| map.to_objects.transform_vector2(*point * scale))
                .collect();
            object.children.push(
                Element::new(if shape.kind == ShapeKind::Polygon {
                    "polygon"
                } else {
                    "polyline"
                })
                .with("points", xml::points(&points)),
            );
            (Vec2::ZERO, Vec2::ZERO)
        }
        (
            _,
            Some(Shape {
                kind: kind @ (ShapeKind::Rectangle | ShapeKind::Ellipse),
                size,
                ..
            }),
            _,
        ) => {
            if *kind == ShapeKind::Ellipse {
                object.children.push(Element::new("ellipse"));
            }
            (size.min(Vec2::ZERO), *size)
        }
        (_, None, Some(collider)) => (collider.extent().min, collider.extent().size()),
        _ => {
            object.children.push(Element::new("point"));
            (Vec2::ZERO, Vec2::ZERO)
        }
    };
    let at = map.to_objects.transform_point2(matrix.transform_point2(origin));
    let size = (size * scale).abs();
    object
        .with("x", at.x)
        .with("y", at.y)
        .unless("width", size.x, 0.0)
        .unless("height", size.y, 0.0)
        .unless("rotation", (angle.to_degrees() * 1e3).round() / 1e3, 0.0)
}

/// A sprite's image becomes a tile set: a sheet if a grid is all that slices it, and otherwise a collection of its frames.
fn frame_gid(map: &mut Map, sprite: &Sprite) -> Option<u32> {
    let path = sprite.image.as_ref()?;
    let assets = map.world.assets();
    let image = assets.image(path)?;
    let size = image.size()?;
    let mut set = TileSet {
        name: format!("{} frames", path.stem()),
        ..TileSet::default()
    };
    let tile = match image.settings().grid {
        Some(grid) if image.settings().frames.is_empty() => {
            set.image = Some(path.clone());
            set.grid = grid;
            let columns = grid.count(size).x.max(1);
            TileId::new(uvec2(sprite.frame % columns, sprite.frame / columns))?
        }
        _ => {
            let tile = |frame| Tile {
                image: Some(path.clone()),
                crop: image.frame(frame).filter(|rect| *rect != PixelRect::whole(size)),
                ..Tile::default()
            };
            set.tiles
                .extend((0..image.frame_count()).filter_map(|frame| Some((TileId::numbered(frame)?, tile(frame)))));
            TileId::numbered(sprite.frame)?
        }
    };
    Some(map.sets.numbering(path, &set, assets, map.tmx).gid(tile)).filter(|gid| *gid != 0)
}
