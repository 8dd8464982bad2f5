//! Ground as it is drawn: those of its triangles that are in view, a picture at a time.

use super::contents::{Corner, Item, TrianglesItem};
use super::drawings::Pose;
use crate::extent::shader_of;
use crate::world::World;
use backlot_document::components::Ground;
use backlot_document::{Bounds, Entity};
use glam::{Vec2, Vec4};

/// `seen` is the part of the scene that is in view.
pub(super) fn ground_items<'a>(
    world: &'a World,
    entity: &'a Entity,
    ground: &Ground,
    pose: &Pose,
    seen: Bounds,
) -> Vec<Item<'a>> {
    let matrix = pose.matrix;
    let Some(spline) = world.spline(entity) else {
        return Vec::new();
    };
    // A screen effect may yet shake the view by a twentieth of its height.
    let seen = seen.grown(seen.size().y / 20.0).transformed(matrix.inverse());
    let Some(bounds) = spline.bounds.filter(|bounds| bounds.overlaps(seen)) else {
        return Vec::new();
    };
    let corner = |(position, uv): (Vec2, Vec2)| Corner {
        position,
        uv,
        color: Vec4::ONE,
    };
    let mut items = Vec::new();
    for patch in &spline.patches {
        let is_seen = |[a, b, c]: &&[(Vec2, Vec2); 3]| {
            Bounds::spanning(a.0.min(b.0).min(c.0), a.0.max(b.0).max(c.0)).overlaps(seen)
        };
        let corners: Vec<Corner> = patch
            .triangles
            .iter()
            .filter(is_seen)
            .flatten()
            .copied()
            .map(corner)
            .collect();
        if corners.is_empty() {
            continue;
        }
        let image = patch.picture.as_ref().and_then(|path| world.assets().image(path));
        let color = if patch.is_fill {
            ground.color.to_unit()
        } else {
            Vec4::ONE
        };
        items.push(Item::Triangles(TrianglesItem {
            picture: image.and_then(|image| Some((image, image.frame(0)?))),
            repeat: patch.repeat,
            shader: shader_of(entity),
            blend: pose.blend,
            unlit: pose.unlit,
            // Depth sorting must keep its pictures in their order.
            foot: Some(bounds.transformed(matrix).max.y),
            ..TrianglesItem::new(corners, matrix, pose.tint * color)
        }));
    }
    items
}
