//! The screen UI pass: panels, pictures, text and other cameras' views, and over them the black bars.

use super::text::TextRenderer;
use crate::quads::batch::{Batch, UNIT_CORNERS, tint_bytes, to_clip};
use crate::quads::textures::{Inset, TextureKey, Textures};
use backlot_world::{Frame, Piece};
use glam::{Vec2, Vec4};

pub(crate) fn draw(frame: &Frame, text_renderer: &mut TextRenderer, textures: &mut Textures, batch: &mut Batch) {
    let clip = to_clip(frame.view.size);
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
                text_renderer.draw(text, &clip, textures, batch);
                continue;
            }
            _ => continue,
        };
        let corners = UNIT_CORNERS.map(|unit| area.min + unit * area.size());
        batch.push(source, corners, &clip, tint_bytes(*tint));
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
