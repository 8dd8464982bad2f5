//! Fonts of whole pixels: the built-in one, and those that a designer has drawn on a sheet.

use super::run::{Drawn, GlyphSource, Run};
use backlot_document::{Bounds, Image, PixelRect};
use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::{Vec2, uvec2};

/// The built-in font's atlas holds the code points below the square of this: Latin and Greek.
const COLUMNS: u32 = 32;

fn bits(letter: char) -> Option<[u8; 8]> {
    BASIC_FONTS
        .get(letter)
        .or_else(|| LATIN_FONTS.get(letter))
        .or_else(|| GREEK_FONTS.get(letter))
}

pub(super) fn is_built_in(letter: char) -> bool {
    bits(letter).is_some() || plain(letter) != '?'
}

/// The width and the height of the built-in font's atlas.
pub const ATLAS_SIDE: u32 = 8 * COLUMNS;

/// Whether a pixel of that atlas is part of a letter.
pub fn atlas(x: u32, y: u32) -> bool {
    let rows = char::from_u32(y / 8 * COLUMNS + x / 8)
        .and_then(bits)
        .unwrap_or_default();
    rows[y as usize % 8] >> (x % 8) & 1 == 1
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

pub(super) fn built_in<'a>(letters: &[char], height: f32) -> Run<'a> {
    let scale = whole_scale(height, 8);
    let drawn = letters.iter().map(|letter| built_in_glyph(*letter, scale));
    Run {
        leading: 2.0 * scale,
        ..Run::of_pictures(letters, drawn, 10.0 * scale, scale)
    }
}

fn built_in_glyph<'a>(letter: char, scale: f32) -> Drawn<'a> {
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
        return (None, 4.0 * scale);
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
    (Some((GlyphSource::BuiltIn(rect), area)), (width + 1) as f32 * scale)
}

/// The frames of `image` show the `listed` letters, or with none listed those from the space on.
fn own_frame(image: &Image, listed: &str, letter: char) -> Option<PixelRect> {
    let index = if listed.is_empty() {
        u32::from(letter).checked_sub(32)?
    } else {
        listed.chars().position(|known| known == letter)? as u32
    };
    image.frame(index)
}

/// That of a letter, or of one that does as well.
pub(super) fn frame_for(image: &Image, listed: &str, letter: char) -> Option<PixelRect> {
    let similar = Some(plain(letter)).filter(|similar| *similar != '?');
    let mut candidates = std::iter::once(letter).chain(letter.to_uppercase()).chain(similar);
    candidates.find_map(|letter| own_frame(image, listed, letter))
}

/// `None` if the image has no frames.
pub(super) fn from_sheet<'a>(image: &'a Image, listed: &str, letters: &[char], height: f32) -> Option<Run<'a>> {
    let cell = image.frame(0)?.size;
    let scale = whole_scale(height, cell.y);
    let area = Bounds {
        min: Vec2::ZERO,
        max: cell.as_vec2() * scale,
    };
    let drawn = letters.iter().map(|letter| {
        let rect = frame_for(image, listed, *letter).or_else(|| own_frame(image, listed, '?'));
        (
            rect.map(|rect| (GlyphSource::Picture(Some((image, rect))), area)),
            area.max.x,
        )
    });
    Some(Run {
        leading: 2.0 * scale,
        ..Run::of_pictures(letters, drawn, area.max.y + scale, scale)
    })
}
