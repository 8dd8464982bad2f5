//! A text as one endless line: what a font makes of its letters.

use super::faces::Face;
use backlot_document::{Bounds, Image, PixelRect};

#[derive(Clone, Debug)]
pub enum GlyphSource<'a> {
    /// A part of the built-in font's [atlas](super::pixel_fonts::atlas).
    BuiltIn(PixelRect),
    /// `None` for an image that is missing.
    Picture(Option<(&'a Image, PixelRect)>),
    /// A glyph of a font, by its number. Its area is only a point: its origin on the baseline.
    Outline(Face, u32),
    /// A plain rectangle.
    Block,
}

pub(super) struct Glyph<'a> {
    pub letter: usize,
    pub source: GlyphSource<'a>,
    /// In pixels from the pen, which is at the top of the line and the left of the letter.
    pub area: Bounds,
}

/// What stands before a letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    /// It is drawn as one with the letter before, and has no advance of its own.
    Joined,
    Letter,
    /// A line may break here.
    Word,
}

pub(super) struct Run<'a> {
    /// In the order of their letters.
    pub glyphs: Vec<Glyph<'a>>,
    /// These two have an item for each letter.
    pub advances: Vec<f32>,
    pub edges: Vec<Edge>,
    /// The same for Unicode's embedding levels, unless all runs from left to right.
    pub levels: Vec<u8>,
    pub line_height: f32,
    /// How much of the last line's height is only room before the next.
    pub leading: f32,
    pub outline_width: f32,
}

/// The picture of a letter, if it has one, and its advance.
pub(super) type Drawn<'a> = (Option<(GlyphSource<'a>, Bounds)>, f32);

/// A line may break after a space or a hyphen.
pub(super) fn plain_edges(letters: &[char]) -> Vec<Edge> {
    let before = std::iter::once(&'\0').chain(letters).take(letters.len());
    before
        .map(|before| {
            if matches!(before, ' ' | '-') {
                Edge::Word
            } else {
                Edge::Letter
            }
        })
        .collect()
}

impl<'a> Run<'a> {
    /// Of a font that has one picture for each letter.
    pub(super) fn of_pictures(
        letters: &[char],
        drawn: impl Iterator<Item = Drawn<'a>>,
        line_height: f32,
        outline_width: f32,
    ) -> Self {
        let mut glyphs = Vec::with_capacity(letters.len());
        let mut advances = Vec::with_capacity(letters.len());
        for (letter, (picture, advance)) in drawn.enumerate() {
            glyphs.extend(picture.map(|(source, area)| Glyph { letter, source, area }));
            advances.push(advance);
        }
        Self {
            glyphs,
            advances,
            edges: plain_edges(letters),
            levels: Vec::new(),
            line_height,
            leading: 0.0,
            outline_width,
        }
    }
}
