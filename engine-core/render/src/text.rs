//! Screen text: wraps it, and draws it in the built-in font, from a sheet, or from a font's outlines.

use crate::batch::{Batch, Source, UNIT_CORNERS, tint_bytes};
use crate::textures::{TextureKey, Textures};
use backlot_document::{Blob, Bounds, PixelRect, guarded};
use backlot_sim::{Font, Text};
use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::{Affine2, UVec2, Vec2, uvec2, vec2};
use image::{Rgba, RgbaImage};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// The built-in font's atlas holds the code points below the square of this: Latin and Greek.
const COLUMNS: u32 = 32;
const PAGE: u32 = 1024;
/// Larger letters are drawn at this height and scaled.
const TALLEST: f32 = 256.0;
const MOST_LETTERS: usize = 20_000;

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
fn plain(letter: char) -> char {
    match letter {
        '‘' | '’' => '\'',
        '“' | '”' | '„' => '"',
        '–' | '—' => '-',
        '…' => '.',
        _ => '?',
    }
}

/// Why a file is no font.
pub fn check_font(file: &Blob) -> Option<String> {
    read(file)
        .err()
        .map(|why| format!("this is not a TrueType or OpenType font, or it is damaged ({why})"))
}

fn read(file: &Blob) -> Result<fontdue::Font, &'static str> {
    let settings = fontdue::FontSettings {
        load_substitutions: false,
        ..Default::default()
    };
    guarded(|| fontdue::Font::from_bytes(&file.bytes()[..], settings)).unwrap_or(Err("its tables do not agree"))
}

/// Lengths are pixels from the pen, which is at the top of the line.
struct Glyph {
    picture: Option<(Source, Bounds)>,
    advance: f32,
}

/// The fonts that have been read, and the letters that have been drawn from them.
#[derive(Default)]
pub(crate) struct Lettering {
    fonts: HashMap<u64, Option<Arc<fontdue::Font>>>,
    drawn: HashMap<(u64, char, u32), PixelRect>,
    /// The page that is being filled, where its next letter goes, and the bottom of that row.
    page: u64,
    next: UVec2,
    bottom: u32,
}

/// The letters of each line. A line breaks after a space, or within a word that fills it.
fn wrapped(letters: &[char], advances: &[f32], width: f32) -> Vec<Range<usize>> {
    let (mut lines, mut start, mut after_space, mut used) = (Vec::new(), 0, 0, 0.0);
    for (at, letter) in letters.iter().enumerate() {
        used += advances[at];
        if *letter == '\n' || (used > width && *letter != ' ' && at > start) {
            let end = if *letter == '\n' {
                at + 1
            } else if after_space > start {
                after_space
            } else {
                at
            };
            lines.push(start..end);
            (start, used) = (end, advances[end..at + 1].iter().sum());
        }
        after_space = if matches!(letter, ' ' | '-') {
            at + 1
        } else {
            after_space
        };
    }
    lines.push(start..letters.len());
    lines
}

impl Lettering {
    fn outlined(
        &mut self,
        (key, font): (u64, &fontdue::Font),
        letter: char,
        height: f32,
        textures: &mut Textures,
    ) -> Glyph {
        let drawn_at = height.round().clamp(1.0, TALLEST);
        let (metrics, scale, name) = (
            font.metrics(letter, drawn_at),
            height / drawn_at,
            (key, letter, drawn_at as u32),
        );
        let size = uvec2(metrics.width as u32, metrics.height as u32);
        let advance = metrics.advance_width * scale;
        if size.min_element() == 0 || size.max_element() > PAGE || letter.is_whitespace() {
            return Glyph { picture: None, advance };
        }
        if !self.drawn.contains_key(&name) && self.next.x + size.x > PAGE {
            self.next = uvec2(0, self.bottom);
        }
        if textures.get(TextureKey::Letters(self.page)).is_none()
            || (!self.drawn.contains_key(&name) && self.next.y + size.y > PAGE)
        {
            // What this frame has drawn so far still needs the last page, and nothing needs the one before that.
            textures.forget(TextureKey::Letters(self.page.wrapping_sub(1)));
            *self = Self {
                page: self.page + 1,
                fonts: std::mem::take(&mut self.fonts),
                ..Self::default()
            };
        }
        let page = TextureKey::Letters(self.page);
        textures.blank(page, UVec2::splat(PAGE));
        let rect = *self.drawn.entry(name).or_insert_with(|| {
            let rect = PixelRect {
                position: self.next,
                size,
            };
            textures.write(
                page,
                rect,
                &Vec::from_iter(
                    font.rasterize(letter, drawn_at)
                        .1
                        .into_iter()
                        .flat_map(|cover| [cover; 4]),
                ),
            );
            (self.next.x, self.bottom) = (self.next.x + size.x, self.bottom.max(self.next.y + size.y));
            rect
        });
        let ascent = font
            .horizontal_line_metrics(drawn_at)
            .map_or(drawn_at, |line| line.ascent)
            .round();
        let min = vec2(metrics.xmin as f32, ascent - metrics.ymin as f32 - size.y as f32) * scale;
        Glyph {
            picture: Some((
                textures.source(page, rect, RgbaImage::default),
                Bounds {
                    min,
                    max: min + size.as_vec2() * scale,
                },
            )),
            advance,
        }
    }

    /// Returns the height of a line, and the width of an outline, too.
    fn glyphs(&mut self, text: &Text, letters: &[char], textures: &mut Textures) -> (Vec<Glyph>, f32, f32) {
        let whole = |cell: u32| (text.height / cell as f32).round().max(1.0);
        if let Font::Outlines(file) = text.font
            && let Some(font) = self
                .fonts
                .entry(file.key())
                .or_insert_with(|| read(file).ok().map(Arc::new))
                .clone()
        {
            let glyphs = letters.iter().enumerate().map(|(at, letter)| {
                let kerning = letters
                    .get(at + 1)
                    .and_then(|next| font.horizontal_kern(*letter, *next, text.height));
                let glyph = self.outlined((file.key(), &font), *letter, text.height, textures);
                Glyph {
                    advance: glyph.advance + kerning.unwrap_or(0.0),
                    ..glyph
                }
            });
            let line = font
                .horizontal_line_metrics(text.height)
                .map_or(text.height * 1.2, |metrics| metrics.new_line_size);
            return (glyphs.collect(), line, (text.height / 16.0).round().max(1.0));
        }
        if let Font::Sheet(image, listed) = &text.font
            && let Some(first) = image.frame(0)
        {
            let index = |letter: char| {
                if listed.is_empty() {
                    u32::from(letter).checked_sub(32)
                } else {
                    listed
                        .chars()
                        .position(|listed_letter| listed_letter == letter)
                        .map(|at| at as u32)
                }
            };
            let size = first.size.as_vec2() * whole(first.size.y);
            let glyph = |letter: &char| {
                let mut tried = [*letter]
                    .into_iter()
                    .chain(letter.to_uppercase())
                    .chain((!letter.is_whitespace()).then(|| plain(*letter)));
                let rect = tried.find_map(|letter| image.frame(index(letter)?));
                Glyph {
                    picture: rect.map(|rect| {
                        (
                            textures.picture(Some((image, rect))),
                            Bounds {
                                min: Vec2::ZERO,
                                max: size,
                            },
                        )
                    }),
                    advance: size.x,
                }
            };
            return (
                letters.iter().map(glyph).collect(),
                size.y + whole(first.size.y),
                whole(first.size.y),
            );
        }
        let scale = whole(8);
        let glyph = |letter: &char| {
            let letter = if letter.is_whitespace() {
                ' '
            } else {
                bits(*letter).map_or(plain(*letter), |_| *letter)
            };
            // Digits are all as wide, so that a counter keeps still.
            let ink = if letter.is_ascii_digit() {
                0x7f
            } else {
                bits(letter).unwrap_or_default().iter().fold(0, |all, row| all | row)
            };
            let (code, left, right) = (u32::from(letter), ink.trailing_zeros(), 8 - ink.leading_zeros());
            let rect = PixelRect {
                position: uvec2(code % COLUMNS * 8 + left, code / COLUMNS * 8),
                size: uvec2(right.saturating_sub(left), 8),
            };
            let picture = (ink > 0).then(|| {
                (
                    textures.source(TextureKey::Font, rect, atlas),
                    Bounds {
                        min: Vec2::ZERO,
                        max: rect.size.as_vec2() * scale,
                    },
                )
            });
            Glyph {
                picture,
                advance: if ink > 0 { rect.size.x + 1 } else { 4 } as f32 * scale,
            }
        };
        (letters.iter().map(glyph).collect(), 10.0 * scale, scale)
    }

    pub(crate) fn draw(&mut self, text: &Text, clip: &Affine2, textures: &mut Textures, batch: &mut Batch) {
        let letters = Vec::from_iter(text.text.chars().take(if text.height.is_normal() && text.height < 1e4 {
            MOST_LETTERS
        } else {
            0
        }));
        let (glyphs, line_height, edge) = self.glyphs(text, &letters, textures);
        let advances = Vec::from_iter(glyphs.iter().map(|glyph| glyph.advance));
        let (lines, mut placed) = (wrapped(&letters, &advances, text.area.size().x + edge), Vec::new());
        let height = lines.len() as f32 * line_height
            - if matches!(text.font, Font::Outlines(_)) {
                0.0
            } else {
                2.0 * edge
            };
        for (row, line) in lines.into_iter().enumerate() {
            let end = letters[line.clone()]
                .iter()
                .rposition(|letter| !letter.is_whitespace())
                .map_or(0, |last| last + 1);
            let width: f32 = advances[line.start..line.start + end].iter().sum();
            let mut pen = text.area.min
                + (text.area.size() - vec2(width, height)) * text.align
                + Vec2::Y * row as f32 * line_height;
            for glyph in &glyphs[line.start.min(text.shown)..line.end.min(text.shown)] {
                placed.extend(glyph.picture.map(|(source, rect)| {
                    (
                        source,
                        UNIT_CORNERS.map(|unit| pen.round() + rect.min + unit * rect.size()),
                    )
                }));
                pen.x += glyph.advance;
            }
        }
        let around = (0..9)
            .filter(|at| *at != 4 && text.outline.w > 0.0)
            .map(|at| (vec2((at % 3 - 1) as f32, (at / 3 - 1) as f32) * edge, text.outline));
        for (by, color) in around.chain([(Vec2::ZERO, text.color)]) {
            placed.iter().for_each(|(source, corners)| {
                batch.push(*source, corners.map(|corner| corner + by), clip, tint_bytes(color))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_at_spaces_and_at_line_ends_and_within_a_long_word() {
        let letters = Vec::from_iter("ab cd efghijkl\nm".chars());
        let lines = super::wrapped(&letters, &[1.0; 16], 5.0);
        assert_eq!(
            Vec::from_iter(lines.into_iter().map(|line| String::from_iter(&letters[line]))),
            ["ab cd ", "efghi", "jkl\n", "m"]
        );
    }
}
