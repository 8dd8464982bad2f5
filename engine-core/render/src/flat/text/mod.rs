//! Screen text, in the built-in font, from a sheet or a bitmap font, or from a font's outlines.

mod bitmap_fonts;

mod layout;
pub(crate) mod outline_fonts;
mod pixel_fonts;

use crate::quads::batch::{Batch, tint_bytes};
use crate::quads::textures::Textures;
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

impl TextRenderer {
    pub(crate) fn draw(&mut self, text: &Text, to_clip: &Affine2, textures: &mut Textures, batch: &mut Batch) {
        if !text.height.is_normal() || text.height >= 1e4 {
            return;
        }
        let letters: Vec<char> = text.text.chars().take(MOST_LETTERS).collect();
        let glyphs = self.glyphs(text, &letters, textures);
        let placed = layout::place(text, &letters, &glyphs);
        let mut stamp = |shift: Vec2, color| {
            let tint = tint_bytes(color);
            for glyph in &placed {
                batch.push(glyph.source, glyph.corners.map(|corner| corner + shift), to_clip, tint);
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
