//! The sprite pass: a quad for each sprite, copies of one that repeats, and triangles for one that is bent.

use crate::quads::batch::{Batch, UNIT_CORNERS, tint_bytes};
use crate::quads::textures::Textures;
use backlot_document::{Bounds, CellRect};
use backlot_world::{SpriteItem, View};
use glam::{Affine2, IVec2, Vec2};

/// The most copies of a repeating sprite on each side of the view's centre, along each axis.
const MOST_REPEATS: i32 = 128;

/// `to_clip` takes the scene to clip space.
#[inline]
pub(crate) fn draw(sprite: &SpriteItem, view: &View, to_clip: Affine2, textures: &mut Textures, batch: &mut Batch) {
    let source = textures.picture(sprite.picture);
    let matrix = to_clip * sprite.matrix;
    let tint = tint_bytes(sprite.tint);
    let first = batch.quads.len();
    if let Some((image, _)) = sprite.picture
        && !sprite.facets.is_empty()
    {
        for facet in &sprite.facets {
            let texels = facet.pixels.map(|at| textures.corner(image, at));
            let corners = facet.corners.map(|at| to_clip.transform_point2(at));
            batch.push_triangle(source.texture, texels, corners, tint);
        }
    } else if sprite.repeat.any() {
        for copy in copies_in(view.bounds(), sprite).cells() {
            batch.push(source, UNIT_CORNERS.map(|unit| unit + copy.as_vec2()), &matrix, tint);
        }
    } else {
        batch.push(source, UNIT_CORNERS, &matrix, tint);
    }
    if sprite.is_silhouette {
        for quad in &mut batch.quads[first..] {
            quad.make_silhouette();
        }
    }
}

/// The copies of a repeating sprite that show in an area of the scene.
fn copies_in(area: Bounds, sprite: &SpriteItem) -> CellRect {
    let area = area.grown(1.0).transformed(sprite.matrix.inverse());
    let copy_at = |at: Vec2| IVec2::select(sprite.repeat, at.floor().as_ivec2(), IVec2::ZERO);
    let middle = copy_at(area.centre());
    let most = IVec2::splat(MOST_REPEATS);
    CellRect {
        min: copy_at(area.min).max(middle.saturating_sub(most)),
        max: copy_at(area.max).min(middle.saturating_add(most)),
    }
}
