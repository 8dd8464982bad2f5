//! The screen UI pass: panels, pictures, text and other cameras' views, and over them the black bars.

use super::text::TextRenderer;
use crate::quads::batch::{Batch, UNIT_CORNERS, Vertex, tint_bytes, to_clip};
use crate::quads::textures::{Inset, Source, TextureKey, Textures};
use backlot_document::Bounds;
use backlot_world::{Frame, Piece};
use glam::{Affine2, Vec2, Vec4};

/// Adds the part of a quad that lies `within` some bounds. A quad shows whole texels, so one that is cut becomes two triangles.
fn push_within(
    batch: &mut Batch,
    within: Option<Bounds>,
    source: Source,
    corners: [Vec2; 4],
    clip: &Affine2,
    tint: [u8; 4],
) {
    let Some(within) = within.filter(|within| !corners.iter().all(|corner| within.contains(*corner))) else {
        return batch.push(source, corners, clip, tint);
    };
    let [origin, right, down, opposite] = corners;
    let share = |point: Vec2| ((point - origin) / (opposite - origin)).clamp(Vec2::ZERO, Vec2::ONE);
    let (from, to) = (share(within.min), share(within.max));
    if from.cmplt(to).all() {
        let vertex = |corner: usize| {
            let uv = from + (to - from) * UNIT_CORNERS[corner];
            let place = clip.transform_point2(origin + (right - origin) * uv.x + (down - origin) * uv.y);
            Vertex::new(place.extend(0.0).extend(1.0), uv, source, tint)
        };
        batch.push_vertices(source.texture, [0, 1, 2, 2, 1, 3].map(vertex));
    }
}

pub(crate) fn draw(frame: &Frame, text_renderer: &mut TextRenderer, textures: &mut Textures, batch: &mut Batch) {
    let clip = to_clip(frame.view.size);
    let mut within = None;
    for piece in &frame.screen {
        let (source, area, tint) = match piece {
            Piece::Image { picture, area, tint } if picture.is_none() => (textures.white(), area, tint),
            Piece::Image { picture, area, tint } => (textures.picture(*picture), area, tint),
            Piece::Disc { area, tint } => (textures.disc(), area, tint),
            Piece::View { id, area, tint } => {
                let key = TextureKey::Inset(Inset::Box(*id));
                let Some(size) = textures.get(key).map(|texture| texture.size) else {
                    continue;
                };
                (textures.blank(key, size), area, tint)
            }
            Piece::Text(text) => {
                text_renderer.stamp(text, textures, |source, corners, tint| {
                    push_within(batch, within, source, corners, &clip, tint);
                });
                continue;
            }
            Piece::Clip(bounds) => {
                within = *bounds;
                continue;
            }
            _ => continue,
        };
        let corners = UNIT_CORNERS.map(|unit| area.min + unit * area.size());
        push_within(batch, within, source, corners, &clip, tint_bytes(*tint));
    }

    let size = frame.view.size.as_vec2();
    let bars = frame.bars.as_vec2();
    for bar in [size.with_x(bars.x), size.with_y(bars.y)] {
        if bar.min_element() > 0.0 {
            for min in [Vec2::ZERO, size - bar] {
                batch.push(
                    textures.white(),
                    UNIT_CORNERS.map(|unit| min + unit * bar),
                    &clip,
                    tint_bytes(Vec4::W),
                );
            }
        }
    }
}
