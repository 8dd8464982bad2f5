//! The pass for triangles: those of a 2D scene, and the shapes, lines and texts of a 3D one.

use super::text::TextRenderer;
use crate::quads::batch::{Batch, UNIT_CORNERS, Vertex, tint_bytes};
use crate::quads::textures::Textures;
use backlot_world::{Corner, Figure, TrianglesItem, Viewpoint};
use glam::{Affine2, Mat4, Vec2};

/// `to_clip` takes the scene to clip space.
pub(crate) fn draw(item: &TrianglesItem, to_clip: Affine2, textures: &mut Textures, batch: &mut Batch) {
    let source = match item.picture {
        Some(_) => textures.picture(item.picture).repeating(item.repeat),
        None => textures.white(),
    };
    let matrix = to_clip * item.matrix;
    let vertex = |corner: &Corner| {
        let clip = matrix.transform_point2(corner.position).extend(0.0).extend(1.0);
        Vertex::new(clip, corner.uv, source, tint_bytes(corner.color * item.tint))
    };
    let foot = item.foot.map(|y| to_clip.transform_point2(Vec2::Y * y).y);
    batch.together(foot, |batch| {
        batch.push_vertices(source.texture, item.corners.iter().map(vertex));
    });
}

/// `to_clip` is the matrix of the viewpoint.
pub(crate) fn draw_figure(
    figure: &Figure,
    view: &Viewpoint,
    to_clip: &Mat4,
    text_renderer: &mut TextRenderer,
    textures: &mut Textures,
    batch: &mut Batch,
) {
    match figure {
        Figure::Triangles(points) => {
            let source = textures.white();
            let vertices = points.iter().map(|point| {
                let clip = to_clip * point.position.extend(1.0);
                Vertex::new(clip, Vec2::ZERO, source, tint_bytes(point.color))
            });
            batch.push_vertices(source.texture, vertices);
        }
        Figure::Text { text, place, on_top } => {
            let zoom = place.y_axis.length() / view.unit_at(place.translation.into());
            let matrix = to_clip * Mat4::from(*place);
            text_renderer.draw_in_scene(text, zoom, textures, |source, corners, tint| {
                let vertex = |at: usize| {
                    let mut clip = matrix * corners[at].extend(0.0).extend(1.0);
                    if *on_top {
                        // Depths run from 1, which is nearest.
                        clip.z = clip.w * 0.9999;
                    }
                    Vertex::new(clip, UNIT_CORNERS[at], source, tint)
                };
                batch.push_vertices(source.texture, [0, 1, 2, 2, 1, 3].map(vertex));
            });
        }
    }
}
