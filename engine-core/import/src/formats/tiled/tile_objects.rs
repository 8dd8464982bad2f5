//! What an object takes from the tile that it shows: its picture, its animation and its collision.

use super::context::Map;
use super::syntax::Node;
use super::tile_sets::{FoundTile, image_of};
use backlot_document::components::{Collider, ColliderShape, Flipbook, Orientation, Sprite, Transform};
use backlot_document::{Bounds, Collision, Entity, Flips, Result, Tile};
use glam::{BVec2, Vec2, vec2};

/// Gives an entity its tile's sprite, scale and first collider. Returns a child for each further collider.
pub(super) fn dress(map: &mut Map, node: &Node, found: &FoundTile, entity: &mut Entity) -> Result<Vec<Entity>> {
    let usual = if map.layer.orientation == Orientation::Isometric {
        vec2(0.5, 1.0)
    } else {
        Vec2::Y
    };
    let flips = Flips::from_bits(node.gid()?);
    let mut sprite = Sprite {
        flip_x: flips.x,
        flip_y: flips.y,
        anchor: found.set.alignment.unwrap_or(usual),
        ..Sprite::default()
    };
    let Some(set) = map.builder.document().tile_set(&found.set.path).cloned() else {
        return Ok(Vec::new());
    };
    sprite.image = image_of(&set, found.tile).cloned();
    let rect = set.picture(found.tile, map.builder.document()).map(|(_, rect)| rect);
    let picture = rect.map_or(set.grid.size, |rect| rect.size).as_vec2().max(Vec2::ONE);
    if let (Some(image), Some(rect)) = (&sprite.image, rect) {
        sprite.frame = map.builder.frame(image, rect);
        let size = node.pair("width", "height", 0.0)?;
        let mut scale = Vec2::select(size.cmpgt(Vec2::ZERO), size / picture, Vec2::ONE);
        if found.set.keeps_aspect {
            // The picture lies in the middle of the object's box, and that is what is aligned.
            sprite.anchor = 0.5 + (sprite.anchor - 0.5) * scale / scale.min_element();
            scale = Vec2::splat(scale.min_element());
        }
        sprite.anchor -= set.offset.as_vec2() / picture;
        entity.set(Transform {
            scale,
            ..entity.transform()
        });
    }

    let tile = set.tile(found.tile);
    if let Some(playable) = map.animations.of(&found.set.path, found.tile, map.builder) {
        sprite.image = Some(playable.image);
        sprite.frame = playable.first_frame;
        entity.set(Flipbook {
            clip: playable.clip,
            ..Flipbook::default()
        });
    } else if !tile.animation.is_empty() {
        let message = format!(
            "the object \"{}\" is not animated: its tile's frames are missing or too large",
            entity.name
        );
        map.builder.warn(&node.file, message);
    }

    let mut colliders = colliders(tile, &sprite, picture).into_iter();
    entity.set(sprite);
    if let Some(first) = colliders.next() {
        entity.set(first);
    }
    let child = |(number, collider): (u32, Collider)| {
        let id = map.builder.id_for(&format!("collider {number} of {}", entity.id));
        Entity::new(id, format!("Collider {number}"))
            .with(Transform::default())
            .with(collider)
    };
    Ok((2..).zip(colliders).map(child).collect())
}

/// A tile's shapes, where a sprite shows its picture of that size.
fn colliders(tile: &Tile, sprite: &Sprite, picture: Vec2) -> Vec<Collider> {
    let flips = BVec2::new(sprite.flip_x, sprite.flip_y);
    let place = |point: &Vec2| Vec2::select(flips, picture - *point, *point) - sprite.anchor * picture;
    let collider = |(index, shape): (usize, &Vec<Vec2>)| {
        let collision = tile.collision_of(index);
        Collider {
            sensor: collision == Collision::Sensor,
            one_way: collision == Collision::OneWay,
            ladder: collision == Collision::Ladder,
            ..shaped(shape.iter().map(place).collect())
        }
    };
    tile.shapes.iter().enumerate().map(collider).collect()
}

/// A box where the points are one, since that is the easier to edit.
fn shaped(points: Vec<Vec2>) -> Collider {
    let is_box = |around: &Bounds| {
        points.len() == 4
            && around.size().min_element() >= 0.5
            && around.corners().iter().all(|corner| points.contains(corner))
    };
    match Bounds::around(points.iter().copied()).filter(is_box) {
        Some(around) => Collider {
            size: around.size(),
            offset: around.centre(),
            ..Collider::default()
        },
        None => Collider {
            shape: if points.len() > 2 {
                ColliderShape::Polygon
            } else {
                ColliderShape::Chain
            },
            points,
            ..Collider::default()
        },
    }
}
