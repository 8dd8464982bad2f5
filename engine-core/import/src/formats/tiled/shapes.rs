//! The rectangles, ellipses, points and lines that objects and tiles' colliders are drawn as.

use super::syntax::Node;
use backlot_document::Result;
use backlot_document::components::{Shape, ShapeKind};
use glam::{Vec2, vec2};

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
