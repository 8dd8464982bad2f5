//! Text on the screen or in the scene: in the built-in font, from a sheet or a bitmap font, or from a font's outlines.

mod bitmap_fonts;

mod layout;
pub(crate) mod outline_fonts;
mod pixel_fonts;

use crate::quads::batch::{Batch, tint_bytes};
use crate::quads::textures::{Source, Textures};
use backlot_document::Bounds;
use backlot_world::{Font, Text};
use glam::{Affine2, Vec2};
use layout::Glyphs;
use outline_fonts::OutlineFonts;

const MOST_LETTERS: usize = 20_000;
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
    outline_fonts: OutlineFonts,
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
    /// A text of the screen UI, whose lengths are pixels.
    pub(crate) fn draw(&mut self, text: &Text, to_clip: &Affine2, textures: &mut Textures, batch: &mut Batch) {
        self.stamp(text, textures, |source, corners, tint| {
            batch.push(source, corners, to_clip, tint)
        });
    }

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

    fn stamp(&mut self, text: &Text, textures: &mut Textures, mut add: impl FnMut(Source, [Vec2; 4], [u8; 4])) {
        if !text.height.is_normal() || text.height >= 1e4 {
            return;
        }
        let letters: Vec<char> = text.text.chars().take(MOST_LETTERS).collect();
        let glyphs = self.glyphs(text, &letters, textures);
        let placed = layout::place(text, &letters, &glyphs);
        let mut stamp = |shift: Vec2, color| {
            let tint = tint_bytes(color);
            for glyph in &placed {
                add(glyph.source, glyph.corners.map(|corner| corner + shift), tint);
            }
        };
        if text.outline.w > 0.0 {
            for way in AROUND {
                stamp(Vec2::from(way) * glyphs.outline_width, text.outline);
            }
        }
        stamp(Vec2::ZERO, text.color);
    }

    /// The built-in font stands in for one that cannot be used.
    fn glyphs(&mut self, text: &Text, letters: &[char], textures: &mut Textures) -> Glyphs {
        let chosen = match &text.font {
            Font::Outlines(file) => self.outline_fonts.glyphs(file, letters, text.height, textures),
            Font::Sheet(image, listed) => pixel_fonts::from_sheet(image, listed, letters, text.height, textures),
            Font::Bitmap(font, pages) => Some(bitmap_fonts::glyphs(font, pages, letters, text.height, textures)),
            _ => None,
        };
        chosen.unwrap_or_else(|| pixel_fonts::built_in(letters, text.height, textures))
    }
}
