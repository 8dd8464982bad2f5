//! Fonts whose letters are parts of images, as BMFont makes them.

use super::pixel_fonts::{plain, whole_scale};
use super::run::{GlyphSource, Run};
use backlot_document::{BitmapFont, BitmapGlyph, Bounds, Image};

/// The glyph for a letter, or the nearest that the font has.
fn glyph_for(font: &BitmapFont, letter: char) -> Option<(char, &BitmapGlyph)> {
    let find = |letter: char| Some((letter, font.glyphs.get(&letter)?));
    if letter.is_whitespace() {
        return find(letter).or_else(|| find(' '));
    }
    let similar = Some(plain(letter)).filter(|similar| *similar != '?');
    std::iter::once(letter)
        .chain(letter.to_uppercase())
        .chain(letter.to_lowercase())
        .chain(similar)
        .chain([char::REPLACEMENT_CHARACTER, '?'])
        .find_map(find)
}

pub(super) fn has(font: &BitmapFont, letter: char) -> bool {
    glyph_for(font, letter)
        .is_some_and(|(found, _)| found == letter || !matches!(found, '?' | char::REPLACEMENT_CHARACTER))
}

/// `pages` are the font's images, where the project has them.
pub(super) fn run<'a>(font: &BitmapFont, pages: &[Option<&'a Image>], letters: &[char], height: f32) -> Run<'a> {
    let size = font.size.max(1);
    let scale = if font.pixel_art {
        whole_scale(height, size)
    } else {
        height / size as f32
    };
    let found: Vec<_> = letters.iter().map(|letter| glyph_for(font, *letter)).collect();
    let mut each = Vec::with_capacity(letters.len());
    for (at, glyph) in found.iter().enumerate() {
        let Some((_, glyph)) = glyph else {
            each.push((None, size.div_ceil(3) as f32 * scale));
            continue;
        };
        let next = found.get(at + 1).copied().flatten();
        let kerning = next.and_then(|(next, _)| glyph.kerning.get(&next));
        let page = pages.get(glyph.page).copied().flatten();
        let rect = if letters[at].is_whitespace() { None } else { glyph.rect };
        let picture = rect.map(|rect| {
            let min = glyph.offset.as_vec2() * scale;
            let max = min + rect.size.as_vec2() * scale;
            (
                GlyphSource::Picture(page.map(|image| (image, rect))),
                Bounds { min, max },
            )
        });
        each.push((
            picture,
            glyph.advance.saturating_add(kerning.copied().unwrap_or(0)) as f32 * scale,
        ));
    }
    let outline_width = if font.pixel_art {
        scale
    } else {
        (height / 16.0).round().max(1.0)
    };
    Run::of_pictures(
        letters,
        each.into_iter(),
        font.line_height as f32 * scale,
        outline_width,
    )
}
