//! Breaks a text into lines, and places its glyphs.

use super::fonts::Font;
use super::rich::{Look, Object, is_drawn};
use super::run::{Edge, Glyph, GlyphSource, Run};
use super::{Text, bitmap_fonts, pixel_fonts};
use backlot_document::Bounds;
use glam::{Vec2, Vec4, vec2};
use std::ops::Range;

const MOST_LETTERS: usize = 20_000;
/// How far italic letters lean, for each pixel of their height.
const SLANT: f32 = 0.2;
const CAP: Vec4 = Vec4::new(0.92, 0.92, 0.95, 1.0);
const ON_CAP: Vec4 = Vec4::new(0.13, 0.11, 0.19, 1.0);

/// A glyph in its place.
#[non_exhaustive]
pub struct Stamp<'a> {
    pub source: GlyphSource<'a>,
    pub area: Bounds,
    pub color: Vec4,
    /// Whether the text's outline goes round it.
    pub is_outlined: bool,
    /// How far it leans to the right for each pixel above `upright_at`.
    pub slant: f32,
    pub upright_at: f32,
}

#[non_exhaustive]
pub struct Laid<'a> {
    /// Those that are shown so far.
    pub stamps: Vec<Stamp<'a>>,
    pub outline_width: f32,
}

/// The letters of each line. A line breaks before a word, or within one that fills it.
fn wrapped(letters: &[char], run: &Run, width: f32) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut word = 0;
    let mut used = 0.0;
    for (at, letter) in letters.iter().enumerate() {
        used += run.advances[at];
        if run.edges[at] == Edge::Word {
            word = at;
        }
        let is_too_long = used > width && *letter != ' ' && at > start && run.edges[at] != Edge::Joined;
        if *letter == '\n' || is_too_long {
            let end = if *letter == '\n' {
                at + 1
            } else if word > start {
                word
            } else {
                at
            };
            lines.push(start..end);
            start = end;
            used = run.advances[end..at + 1].iter().sum();
        }
    }
    lines.push(start..letters.len());
    for line in &mut lines {
        let inked = letters[line.clone()].iter().rposition(|letter| !letter.is_whitespace());
        line.end = line.start + inked.map_or(0, |last| last + 1);
    }
    lines
}

impl<'a> Run<'a> {
    fn width_of(&self, line: &Range<usize>) -> f32 {
        self.advances[line.clone()].iter().sum()
    }

    fn height_of(&self, lines: usize) -> f32 {
        lines as f32 * self.line_height - self.leading
    }

    fn glyphs_of(&self, letter: usize) -> &[Glyph<'a>] {
        let first = self.glyphs.partition_point(|glyph| glyph.letter < letter);
        let count = self.glyphs[first..].partition_point(|glyph| glyph.letter == letter);
        &self.glyphs[first..first + count]
    }

    /// The letters of a line from left to right.
    fn order_of(&self, line: Range<usize>) -> Vec<usize> {
        #[cfg(feature = "languages")]
        if let Some(levels) = self.levels.get(line.clone()).filter(|levels| !levels.is_empty()) {
            let order = super::shaping::visual_order(levels);
            return order.into_iter().map(|place| line.start + place).collect();
        }
        debug_assert!(self.levels.is_empty() || line.is_empty());
        line.collect()
    }

    /// Gives a letter the picture of an icon or a control, in the middle of the line.
    fn put(&mut self, letter: usize, object: &Object<'a>, height: f32) {
        let middle = self.height_of(1) / 2.0;
        let area_of = |size: Vec2| {
            let min = vec2(0.0, middle - size.y / 2.0).round();
            Bounds {
                min,
                max: min + size.round(),
            }
        };
        let (source, area) = match object {
            Object::Icon(image, rect) => {
                let size = rect.size.as_vec2() * height * 1.25 / rect.size.y.max(1) as f32;
                (GlyphSource::Picture(Some((*image, *rect))), area_of(size))
            }
            Object::Control(name) => {
                let letters: Vec<char> = name.chars().collect();
                let label = pixel_fonts::built_in(&letters, height * 0.8);
                let pixel = label.outline_width;
                let cap = area_of(vec2(label.width_of(&(0..letters.len())) + 3.0 * pixel, 10.0 * pixel));
                for glyph in &label.glyphs {
                    let by = cap.min + vec2(2.0 * pixel + label.width_of(&(0..glyph.letter)), 1.5 * pixel).round();
                    let area = Bounds::spanning(glyph.area.min + by, glyph.area.max + by);
                    self.glyphs.push(Glyph {
                        letter,
                        source: glyph.source.clone(),
                        area,
                    });
                }
                (GlyphSource::Block, cap)
            }
        };
        self.advances[letter] = area.max.x + self.outline_width;
        self.glyphs.insert(0, Glyph { letter, source, area });
    }
}

impl<'a> Text<'a> {
    fn run(&self) -> (Vec<char>, Run<'a>) {
        let letters: Vec<char> = self.text.chars().take(MOST_LETTERS).collect();
        let chosen = match &self.font {
            Font::Sheet(image, listed) => pixel_fonts::from_sheet(image, listed, &letters, self.height),
            Font::Bitmap(font, pages) => Some(bitmap_fonts::run(font, pages, &letters, self.height)),
            #[cfg(feature = "languages")]
            Font::Outlines(faces) if !faces.is_empty() => {
                Some(super::shaping::run(&letters, faces, &self.language, self.height))
            }
            _ => None,
        };
        let mut run = chosen.unwrap_or_else(|| pixel_fonts::built_in(&letters, self.height));
        let is_of_pixels = !matches!(self.font, Font::Outlines(_));
        let looks = self.looks.iter().enumerate().take(letters.len());
        let is_an_object = |letter: usize| self.looks.get(letter).is_some_and(|look| look.object.is_some());
        run.glyphs
            .retain(|glyph| !is_an_object(glyph.letter) && (!is_of_pixels || is_drawn(letters[glyph.letter])));
        for (letter, look) in looks {
            match &look.object {
                Some(object) => run.put(letter, object, self.height),
                None if look.is_bold && is_of_pixels => run.advances[letter] += self.boldness(&run),
                None => {}
            }
        }
        run.glyphs.sort_by_key(|glyph| glyph.letter);
        (letters, run)
    }

    /// A bold letter is drawn again, so far to the right.
    fn boldness(&self, run: &Run) -> f32 {
        match self.font {
            Font::Outlines(_) => (self.height / 24.0).round().max(1.0),
            _ => (run.outline_width / 2.0).ceil(),
        }
    }

    fn is_usable(&self) -> bool {
        self.height.is_normal() && (0.0..1e4).contains(&self.height)
    }

    /// The room that it takes with lines of at most this width.
    pub fn size_within(&self, width: f32) -> Vec2 {
        if !self.is_usable() {
            return Vec2::ZERO;
        }
        let (letters, run) = self.run();
        let lines = wrapped(&letters, &run, width + run.outline_width);
        let widest = lines.iter().map(|line| run.width_of(line)).fold(0.0, f32::max);
        vec2(widest, run.height_of(lines.len()))
    }

    pub fn lay_out(&self) -> Option<Laid<'a>> {
        if !self.is_usable() {
            return None;
        }
        let (letters, run) = self.run();
        let lines = wrapped(&letters, &run, self.area.size().x + run.outline_width);
        let height = run.height_of(lines.len());
        let mut stamps = Vec::with_capacity(run.glyphs.len());
        for (row, line) in lines.into_iter().enumerate() {
            let free = self.area.size() - vec2(run.width_of(&line), height);
            let mut pen = self.area.min + free * self.align + Vec2::Y * row as f32 * run.line_height;
            for letter in run.order_of(line) {
                if letter < self.shown {
                    self.stamp(&run, letter, pen, &mut stamps);
                }
                pen.x += run.advances[letter];
            }
        }
        Some(Laid {
            stamps,
            outline_width: run.outline_width,
        })
    }

    fn stamp(&self, run: &Run<'a>, letter: usize, pen: Vec2, stamps: &mut Vec<Stamp<'a>>) {
        let plain = Look::default();
        let look = self.looks.get(letter).unwrap_or(&plain);
        let faded = |color: Vec4| color * Vec4::ONE.with_w(self.color.w);
        for glyph in run.glyphs_of(letter) {
            let color = match (&look.object, &glyph.source) {
                (Some(Object::Icon(..)), _) => faded(Vec4::ONE),
                (Some(_), GlyphSource::Block) => faded(CAP),
                (Some(_), _) => faded(ON_CAP),
                (None, _) => look.color.map_or(self.color, |color| faded(color.to_unit())),
            };
            let is_a_letter = look.object.is_none();
            let again = (look.is_bold && is_a_letter).then(|| self.boldness(run));
            for shift in std::iter::once(0.0).chain(again) {
                let min = match glyph.source {
                    GlyphSource::Outline(..) => (pen + glyph.area.min).round(),
                    _ => pen.round() + glyph.area.min,
                } + Vec2::X * shift;
                stamps.push(Stamp {
                    source: glyph.source.clone(),
                    area: Bounds {
                        min,
                        max: min + glyph.area.size(),
                    },
                    color,
                    is_outlined: is_a_letter || matches!(glyph.source, GlyphSource::Block),
                    slant: if look.is_italic && is_a_letter { SLANT } else { 0.0 },
                    upright_at: pen.y + run.line_height * 0.6,
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_at_line_ends_and_within_a_long_word() {
        let letters: Vec<_> = "ab cd efghijkl\nm".chars().collect();
        let run = Run::of_pictures(&letters, letters.iter().map(|_| (None, 1.0)), 1.0, 0.0);
        let lines = wrapped(&letters, &run, 5.0).into_iter();
        assert_eq!(
            Vec::from_iter(lines.map(|line| String::from_iter(&letters[line]))),
            ["ab cd", "efghi", "jkl", "m"]
        );
    }
}
