//! Fonts of whole pixels: the built-in one, and those that a designer has drawn on a sheet.

use super::layout::{Glyph, Glyphs};
use crate::quads::textures::{TextureKey, Textures};
use backlot_document::{Bounds, Image, PixelRect};
use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::{Vec2, uvec2};
use image::{Rgba, RgbaImage};

/// The built-in font's atlas holds the code points below the square of this: Latin and Greek.
const COLUMNS: u32 = 32;

fn bits(letter: char) -> Option<[u8; 8]> {
    BASIC_FONTS
        .get(letter)
        .or_else(|| LATIN_FONTS.get(letter))
        .or_else(|| GREEK_FONTS.get(letter))
}

fn atlas() -> RgbaImage {
    RgbaImage::from_fn(8 * COLUMNS, 8 * COLUMNS, |x, y| {
        let rows = char::from_u32(y / 8 * COLUMNS + x / 8)
            .and_then(bits)
            .unwrap_or_default();
        Rgba([0xff * (rows[y as usize % 8] >> (x % 8) & 1); 4])
    })
}

/// What stands in for a letter that a pixel font lacks.
pub(super) fn plain(letter: char) -> char {
    match letter {
        '‘' | '’' => '\'',
        '“' | '”' | '„' => '"',
        '–' | '—' => '-',
        '…' => '.',
        _ => '?',
    }
}

/// By how many times a font whose letters are `cell` pixels high is enlarged.
pub(super) fn whole_scale(height: f32, cell: u32) -> f32 {
    (height / cell as f32).round().max(1.0)
}

pub(super) fn built_in(letters: &[char], height: f32, textures: &mut Textures) -> Glyphs {
    let scale = whole_scale(height, 8);
    Glyphs {
        each: letters
            .iter()
            .map(|letter| built_in_glyph(*letter, scale, textures))
            .collect(),
        line_height: 10.0 * scale,
        outline_width: scale,
    }
}

fn built_in_glyph(letter: char, scale: f32, textures: &mut Textures) -> Glyph {
    let letter = if letter.is_whitespace() {
        ' '
    } else if bits(letter).is_some() {
        letter
    } else {
        plain(letter)
    };
    // A bit for each column that it fills. Digits are all as wide, so that a counter keeps still.
    let columns: u8 = if letter.is_ascii_digit() {
        0x7f
    } else {
        bits(letter).unwrap_or_default().iter().fold(0, |all, row| all | row)
    };
    if columns == 0 {
        return Glyph {
            picture: None,
            advance: 4.0 * scale,
        };
    }
    let code = u32::from(letter);
    let left = columns.trailing_zeros();
    let width = 8 - columns.leading_zeros() - left;
    let rect = PixelRect {
        position: uvec2(code % COLUMNS * 8 + left, code / COLUMNS * 8),
        size: uvec2(width, 8),
    };
    let area = Bounds {
        min: Vec2::ZERO,
        max: rect.size.as_vec2() * scale,
    };
    Glyph {
        picture: Some((textures.source(TextureKey::Font, rect, atlas), area)),
        advance: (width + 1) as f32 * scale,
    }
}

/// The frames of `image` show the `listed` letters, or with none listed those from the space on. `None` if it has no frames.
pub(super) fn from_sheet(
    image: &Image,
    listed: &str,
    letters: &[char],
    height: f32,
    textures: &mut Textures,
) -> Option<Glyphs> {
    let cell = image.frame(0)?.size;
    let scale = whole_scale(height, cell.y);
    let area = Bounds {
        min: Vec2::ZERO,
        max: cell.as_vec2() * scale,
    };
    let frame_of = |letter: char| {
        let index = if listed.is_empty() {
            u32::from(letter).checked_sub(32)?
        } else {
            listed.chars().position(|known| known == letter)? as u32
        };
        image.frame(index)
    };
    let mut each = Vec::with_capacity(letters.len());
    for &letter in letters {
        let mut rect = frame_of(letter).or_else(|| letter.to_uppercase().find_map(frame_of));
        if rect.is_none() && !letter.is_whitespace() {
            rect = frame_of(plain(letter));
        }
        let picture = rect.map(|rect| (textures.picture(Some((image, rect))), area));
        each.push(Glyph {
            picture,
            advance: area.max.x,
        });
    }
    Some(Glyphs {
        each,
        line_height: area.max.y + scale,
        outline_width: scale,
    })
}
