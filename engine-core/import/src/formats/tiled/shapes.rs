//! The rectangles, ellipses, points and lines that objects and tiles' colliders are drawn as.

use super::grid::object_space;
use super::syntax::Node;
use backlot_document::components::{Orientation, Shape, ShapeKind, TileLayer};
use backlot_document::{Collision, Result, Tile};
use glam::{Affine2, Vec2, uvec2, vec2};

/// From the units of a tile's collision shapes to its pixels. In an isometric tile set they run along the sides of a
/// diamond at the tile's foot.
pub(super) fn tile_space(set: &Node, tile_height: u32) -> Result<Affine2> {
    let Some(grid) = set.child("grid").filter(|grid| grid.word("orientation") == "isometric") else {
        return Ok(Affine2::IDENTITY);
    };
    let cell = TileLayer {
        orientation: Orientation::Isometric,
        cell_size: uvec2(grid.count("width", 1)?.max(1), grid.count("height", 1)?.max(1)),
        ..TileLayer::default()
    };
    let foot = vec2(0.0, tile_height as f32 - cell.cell_size.y as f32);
    Ok(Affine2::from_translation(foot) * object_space(&cell, 1))
}

/// Gives a tile the collision shapes of its node. Each shape's class may say how it collides.
pub(super) fn add_collision(node: &Node, space: Affine2, tile: &mut Tile) -> Result<()> {
    let mut collisions = Vec::new();
    for object in node.all("objectgroup").flat_map(|shapes| shapes.all("object")) {
        let place = Affine2::from_angle_translation(
            object.number("rotation", 0.0)?.to_radians(),
            space.transform_point2(object.pair("x", "y", 0.0)?),
        );
        let placed = |point| (place.transform_point2(space.transform_vector2(point)) * 100.0).round() / 100.0;
        let outline: Vec<Vec2> = read(object)?.outline().into_iter().map(placed).collect();
        let class = object.class().unwrap_or_default().trim().to_ascii_lowercase();
        let collision = serde_json::from_value(class.into()).unwrap_or(Collision::Solid);
        if outline.len() > 1 && collision != Collision::None {
            tile.shapes.push(outline);
            collisions.push(collision);
        }
    }
    tile.collision = if collisions.contains(&Collision::Solid) {
        Collision::Solid
    } else {
        collisions.first().copied().unwrap_or(Collision::None)
    };
    for (index, collision) in collisions.into_iter().enumerate() {
        if collision != tile.collision {
            tile.set_shape_collision(index, Some(collision));
        }
    }
    Ok(())
}

/// The shape of an object that is no tile, in the units of objects.
pub(super) fn read(node: &Node) -> Result<Shape> {
    let size = node.pair("width", "height", 0.0)?;
    let Some(line) = node.child("polygon").or(node.child("polyline")) else {
        return Ok(match size {
            _ if node.flag("point", false)? || size == Vec2::ZERO => Shape::default(),
            _ if node.flag("ellipse", false)? || node.flag("capsule", false)? => Shape {
                kind: ShapeKind::Ellipse,
                size,
                ..Shape::default()
            },
            _ => Shape {
                kind: ShapeKind::Rectangle,
                size,
                ..Shape::default()
            },
        });
    };
    let point = |text: &str| {
        let point = text
            .split_once(',')
            .and_then(|(x, y)| Some(vec2(x.parse().ok()?, y.parse().ok()?)));
        point
            .filter(|point| point.abs().max_element() < 1e9 && point.is_finite())
            .ok_or_else(|| node.error(format!("\"{text}\" is not a point")))
    };
    let points = line
        .get("points")
        .unwrap_or_default()
        .split_ascii_whitespace()
        .map(point)
        .collect::<Result<_>>()?;
    Ok(Shape {
        kind: if line.tag == "polygon" {
            ShapeKind::Polygon
        } else {
            ShapeKind::Polyline
        },
        points,
        ..Shape::default()
    })
}
