//! Which font draws a text: its own, or the chain of fallback fonts.

use super::faces::Face;
use super::rich::is_drawn;
use super::{bitmap_fonts, pixel_fonts};
use backlot_document::{AssetPath, BitmapFont, Document, Image};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Font<'a> {
    /// The built-in one.
    Pixels,
    /// With the letter of each frame; none stands for ASCII.
    Sheet(&'a Image, String),
    /// With the images of its pages, where the project has them.
    Bitmap(&'a BitmapFont, Vec<Option<&'a Image>>),
    /// Each letter is drawn by the first that has it.
    Outlines(Vec<Face>),
}

/// The project's, and then the one that comes with the editor.
fn fallbacks(assets: &Document) -> impl Iterator<Item = Face> {
    let listed = assets.settings().fonts.iter().flatten();
    let files = listed.filter_map(|path| assets.blob(path));
    files
        .filter_map(Face::of)
        .chain(std::iter::once_with(Face::built_in).flatten())
}

/// One that a language needs and a Western font lacks. A font without it draws none of that language's texts, so that all look alike.
pub fn typical_letter(language: &str) -> &'static str {
    match language.split('-').next().unwrap_or_default() {
        "pl" => "ż",
        "cs" | "sk" | "sl" | "hr" | "bs" | "lt" | "lv" => "č",
        "hu" => "ő",
        "ro" | "vi" => "ă",
        "tr" | "az" => "ğ",
        "ru" | "uk" | "be" | "bg" | "mk" | "sr" | "kk" => "ж",
        "ar" | "fa" | "ur" => "ب",
        "hi" | "mr" | "ne" => "क",
        "th" => "ก",
        "ja" => "の",
        "ko" => "가",
        "zh" => "的",
        _ => "",
    }
}

/// The letters of a text that neither a font nor any fallback has.
pub fn letters_lacking(font: &Font, text: &str, assets: &Document) -> BTreeSet<char> {
    let font = font.clone().able_to_draw(text, assets);
    text.chars().filter(|letter| !font.draws(*letter)).collect()
}

impl<'a> Font<'a> {
    /// The built-in one stands in for what cannot be used. `letters` are those of the sheet's frames.
    pub fn of(assets: &'a Document, file: Option<&AssetPath>, sheet: Option<&AssetPath>, letters: &str) -> Self {
        if let Some(file) = file.and_then(|path| assets.blob(path)) {
            match file.bitmap_font() {
                Some(Ok(font)) => Self::Bitmap(font, font.pages.iter().map(|page| assets.image(page)).collect()),
                Some(Err(_)) => Self::Pixels,
                None => Face::of(file).map_or(Self::Pixels, |face| Self::Outlines(vec![face])),
            }
        } else if let Some(sheet) = sheet.and_then(|path| assets.image(path)) {
            Self::Sheet(sheet, letters.to_owned())
        } else {
            Self::Pixels
        }
    }

    pub fn of_theme(assets: &'a Document) -> Self {
        Self::of(assets, assets.theme().font.as_ref(), None, "")
    }

    /// Whether it has a letter, or one that does as well, or needs none.
    pub fn draws(&self, letter: char) -> bool {
        !is_drawn(letter)
            || match self {
                Self::Pixels => pixel_fonts::is_built_in(letter),
                Self::Sheet(image, listed) => pixel_fonts::frame_for(image, listed, letter).is_some(),
                Self::Bitmap(font, _) => bitmap_fonts::has(font, letter),
                Self::Outlines(faces) => faces.iter().any(|face| face.has(letter)),
            }
    }

    /// Smooth letters among those of a pixel font would look broken, so the fallback fonts then draw the whole text.
    pub(super) fn able_to_draw(self, text: &str, assets: &Document) -> Self {
        let lacking: BTreeSet<char> = text.chars().filter(|letter| !self.draws(*letter)).collect();
        if lacking.is_empty() {
            return self;
        }
        let others: Vec<Face> = fallbacks(assets).collect();
        match self {
            // It has fallen back already.
            Self::Outlines(first) if first.len() > 1 => Self::Outlines(first),
            Self::Outlines(first) => Self::Outlines([first, others].concat()),
            _ if lacking.iter().any(|letter| others.iter().any(|face| face.has(*letter))) => Self::Outlines(others),
            pixels => pixels,
        }
    }
}
