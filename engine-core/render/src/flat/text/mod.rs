//! Text on the screen or in the scene: in the built-in font, from a sheet or a bitmap font, or from a font's outlines.

mod atlas;

use crate::quads::batch::{UNIT_CORNERS, tint_bytes};
use crate::quads::textures::{Source, TextureKey, Textures};
use atlas::Atlas;
use backlot_document::Bounds;
use backlot_world::text::{GlyphSource, Stamp, pixel_fonts};
use backlot_world::{Font, Text};
use glam::Vec2;
use image::{Rgba, RgbaImage};
/// An outline is the text drawn again, shifted each of these ways.
const AROUND: [[f32; 2]; 8] = [
    [-1.0, -1.0],
    [0.0, -1.0],
    [1.0, -1.0],
    [-1.0, 0.0],
    [1.0, 0.0],
    [-1.0, 1.0],
    [0.0, 1.0],
    [1.0, 1.0],
];

#[derive(Default)]
pub(crate) struct TextRenderer {
    atlas: Atlas,
}

fn built_in_atlas() -> RgbaImage {
    let side = pixel_fonts::ATLAS_SIDE;
    RgbaImage::from_fn(side, side, |x, y| Rgba([0xff * u8::from(pixel_fonts::atlas(x, y)); 4]))
}

/// The height at which a font's letters are laid out, to be scaled to so many pixels.
fn natural_height(font: &Font, pixels: f32) -> f32 {
    match font {
        // Few sizes are used, so that zooming does not fill the atlas.
        Font::Outlines(_) if pixels > 24.0 => ((pixels.log2() * 4.0).ceil() / 4.0).exp2().round().min(256.0),
        Font::Outlines(_) => pixels.round().max(6.0),
        Font::Sheet(image, _) => image.frame(0).map_or(8.0, |cell| cell.size.y.max(1) as f32),
        Font::Bitmap(font, _) => font.size.max(1) as f32,
        _ => 8.0,
    }
}

impl TextRenderer {
    /// A text of any size, of which each unit takes about `zoom` pixels. `add` is given each quad in the text's own space.
    pub(crate) fn draw_in_scene(
        &mut self,
        text: &Text,
        zoom: f32,
        textures: &mut Textures,
        mut add: impl FnMut(Source, [Vec2; 4], [u8; 4]),
    ) {
        if text.height <= 0.0 {
            return;
        }
        let height = natural_height(&text.font, text.height * zoom);
        let scale = text.height / height;
        let mut laid_out = text.clone();
        laid_out.height = height;
        laid_out.area = Bounds::spanning(text.area.min / scale, text.area.max / scale);
        self.stamp(&laid_out, textures, |source, corners, tint| {
            add(source, corners.map(|corner| corner * scale), tint);
        });
    }

    /// A text whose lengths are pixels. `add` is given each quad.
    pub(crate) fn stamp(
        &mut self,
        text: &Text,
        textures: &mut Textures,
        mut add: impl FnMut(Source, [Vec2; 4], [u8; 4]),
    ) {
        let Some(laid) = text.lay_out() else { return };
        let stamps = laid.stamps.iter();
        let quads: Vec<_> = stamps
            .filter_map(|stamp| Some((stamp, self.quad(stamp, text.height, textures)?)))
            .collect();
        if text.outline.w > 0.0 {
            let tint = tint_bytes(text.outline);
            for way in AROUND {
                let shift = Vec2::from(way) * laid.outline_width;
                for (_, (source, corners)) in quads.iter().filter(|(stamp, _)| stamp.is_outlined) {
                    add(*source, corners.map(|corner| corner + shift), tint);
                }
            }
        }
        for (stamp, (source, corners)) in quads {
            add(source, corners, tint_bytes(stamp.color));
        }
    }

    fn quad(&mut self, stamp: &Stamp, height: f32, textures: &mut Textures) -> Option<(Source, [Vec2; 4])> {
        let (source, area) = match &stamp.source {
            GlyphSource::BuiltIn(rect) => (textures.source(TextureKey::Font, *rect, built_in_atlas), stamp.area),
            GlyphSource::Picture(picture) => (textures.picture(*picture), stamp.area),
            GlyphSource::Block => (textures.white(), stamp.area),
            GlyphSource::Outline(face, glyph) => {
                let (source, Bounds { min, max }) = self.atlas.glyph(face, *glyph, height, textures)?;
                (source, Bounds::spanning(stamp.area.min + min, stamp.area.min + max))
            }
        };
        let corners = UNIT_CORNERS.map(|unit| area.min + unit * area.size());
        Some((
            source,
            corners.map(|corner| corner + Vec2::X * stamp.slant * (stamp.upright_at - corner.y)),
        ))
    }
}
