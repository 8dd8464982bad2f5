//! Text: filled in, translated, shaped and broken into lines. What comes out is glyphs with their places, and no pixels.

mod bitmap_fonts;
#[cfg_attr(not(feature = "languages"), path = "no_faces.rs")]
mod faces;
mod fonts;
mod lines;
pub mod pixel_fonts;
mod rich;
mod run;
#[cfg(feature = "languages")]
mod shaping;
mod template;

pub use faces::{Face, Segment};
pub use fonts::{Font, letters_lacking, typical_letter};
pub use lines::{Laid, Stamp};
pub use rich::{Look, Object, letter_count};
pub use run::GlyphSource;
pub use template::{Wording, plural_forms};

use backlot_document::{Bounds, Document};
use glam::{Vec2, Vec4};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text<'a> {
    pub text: String,
    /// One for each letter of a rich text, and else none.
    pub looks: Vec<Look<'a>>,
    /// How many of its letters are drawn. The rest still take their room.
    pub shown: usize,
    pub area: Bounds,
    /// How far across and down its area it stands.
    pub align: Vec2,
    pub height: f32,
    pub color: Vec4,
    pub outline: Vec4,
    pub font: Font<'a>,
    /// Its code. Chinese and Japanese draw some of the same letters differently.
    pub language: String,
}

impl<'a> Text<'a> {
    /// In the built-in font.
    pub fn plain(text: String, area: Bounds, align: Vec2, height: f32, color: Vec4) -> Self {
        Self {
            text,
            looks: Vec::new(),
            shown: usize::MAX,
            area,
            align,
            height,
            color,
            outline: Vec4::W,
            font: Font::Pixels,
            language: String::new(),
        }
    }

    /// In a font, or in the project's fallback fonts where that lacks some of its letters.
    #[must_use]
    pub fn in_font(self, font: Font<'a>, assets: &Document, language: &str) -> Self {
        Self {
            font: font
                .able_to_draw(&self.text, assets)
                .able_to_draw(typical_letter(language), assets),
            language: language.into(),
            ..self
        }
    }

    /// Whether it needs more room than its area has.
    pub fn overflows(&self) -> bool {
        // Lines have some room above and below their letters.
        let slack = Vec2::new(0.15, 0.45) * self.height;
        !self.text.is_empty()
            && self
                .size_within(self.area.size().x)
                .cmpgt(self.area.size() + slack)
                .any()
    }
}
