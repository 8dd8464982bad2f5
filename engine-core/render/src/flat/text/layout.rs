//! Breaks a text into lines, and places its glyphs.

use crate::quads::batch::UNIT_CORNERS;
use crate::quads::textures::Source;
use backlot_document::Bounds;
use backlot_world::{Font, Text};
use glam::{Vec2, vec2};
use std::ops::Range;

/// Lengths are pixels from the pen, which is at the top of the line.
pub(super) struct Glyph {
    pub picture: Option<(Source, Bounds)>,
    pub advance: f32,
}

/// One for each letter of a text.
pub(super) struct Glyphs {
    pub each: Vec<Glyph>,
    pub line_height: f32,
    pub outline_width: f32,
}

pub(super) struct PlacedGlyph {
    pub source: Source,
    pub corners: [Vec2; 4],
}

/// The letters of each line. A line breaks after a space, or within a word that fills it.
fn wrapped(letters: &[char], advances: &[f32], width: f32) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut after_space = 0;
    let mut used = 0.0;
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
            start = end;
            used = advances[end..at + 1].iter().sum();
        }
        if matches!(letter, ' ' | '-') {
            after_space = at + 1;
        }
    }
    lines.push(start..letters.len());
    lines
}

/// Those that are shown so far, in pixels of the picture.
pub(super) fn place(text: &Text, letters: &[char], glyphs: &Glyphs) -> Vec<PlacedGlyph> {
    let advances: Vec<f32> = glyphs.each.iter().map(|glyph| glyph.advance).collect();
    let lines = wrapped(letters, &advances, text.area.size().x + glyphs.outline_width);
    let mut height = lines.len() as f32 * glyphs.line_height;
    if !matches!(text.font, Font::Outlines(_) | Font::Bitmap(..)) {
        height -= 2.0 * glyphs.outline_width;
    }
    let mut placed = Vec::new();
    for (row, line) in lines.into_iter().enumerate() {
        let inked = letters[line.clone()]
            .iter()
            .rposition(|letter| !letter.is_whitespace())
            .map_or(0, |last| last + 1);
        let width: f32 = advances[line.start..line.start + inked].iter().sum();
        let mut pen = text.area.min
            + (text.area.size() - vec2(width, height)) * text.align
            + Vec2::Y * row as f32 * glyphs.line_height;
        for glyph in &glyphs.each[line.start.min(text.shown)..line.end.min(text.shown)] {
            if let Some((source, area)) = glyph.picture {
                let corners = UNIT_CORNERS.map(|unit| pen.round() + area.min + unit * area.size());
                placed.push(PlacedGlyph { source, corners });
            }
            pen.x += glyph.advance;
        }
    }
    placed
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_at_spaces_and_at_line_ends_and_within_a_long_word() {
        let letters: Vec<_> = "ab cd efghijkl\nm".chars().collect();
        let lines = super::wrapped(&letters, &[1.0; 16], 5.0);
        assert_eq!(
            Vec::from_iter(lines.into_iter().map(|line| String::from_iter(&letters[line]))),
            ["ab cd ", "efghi", "jkl\n", "m"]
        );
    }
}
