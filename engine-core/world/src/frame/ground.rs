//! Ground as it is drawn: those of its triangles that are in view, a picture at a time.

use super::contents::{Corner, Item, TrianglesItem};
use crate::extent::shader_of;
use crate::world::World;
use backlot_document::components::Ground;
use backlot_document::{Bounds, Entity};
use glam::{Affine2, Vec2, Vec4};

/// `matrix` places the entity in the scene, of which `seen` is in view.
pub(super) fn ground_items<'a>(
    world: &'a World,
    entity: &'a Entity,
    ground: &Ground,
    matrix: Affine2,
    tint: Vec4,
    seen: Bounds,
) -> Vec<Item<'a>> {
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
    let depth = |point: &Vec2| matrix.transform_point2(*point).y;
    let lowest = bounds
        .corners()
        .into_iter()
        .max_by(|a, b| depth(a).total_cmp(&depth(b)));

    let mut items = Vec::new();
    for patch in &spline.patches {
        let is_seen = |[a, b, c]: &&[(Vec2, Vec2); 3]| {
            Bounds::spanning(a.0.min(b.0).min(c.0), a.0.max(b.0).max(c.0)).overlaps(seen)
        };
        let mut corners: Vec<Corner> = patch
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
        // With this empty triangle all its pictures reach equally far down, so depth sorting keeps their order.
        corners.extend([corner((lowest.unwrap_or_default(), Vec2::ZERO)); 3]);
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
            ..TrianglesItem::new(corners, matrix, tint * color)
        }));
    }
    items
}
