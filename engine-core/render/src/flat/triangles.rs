//! The pass for coloured triangles, with a picture on them or none.

use crate::quads::batch::{Batch, Vertex, tint_bytes};
use crate::quads::textures::Textures;
use backlot_world::{Corner, TrianglesItem};
use glam::Affine2;

/// `to_clip` takes the scene to clip space.
pub(crate) fn draw(item: &TrianglesItem, to_clip: Affine2, textures: &mut Textures, batch: &mut Batch) {
    let source = match item.picture {
        Some(_) => textures.picture(item.picture).repeating(item.repeat),
        None => textures.white(),
    };
    let matrix = to_clip * item.matrix;
    let place = |corner: &Corner| matrix.transform_point2(corner.position);
    let vertices = item.corners.iter().map(|corner| {
        let clip = place(corner).extend(0.0).extend(1.0);
        Vertex::new(clip, corner.uv, source, tint_bytes(corner.color * item.tint))
    });
    let bottom = || {
        item.corners
            .iter()
            .map(|corner| place(corner).y)
            .fold(f32::MAX, f32::min)
    };
    batch.together(bottom, |batch| batch.push_vertices(source.texture, vertices));
}
