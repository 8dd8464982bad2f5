//! Translating a game: how far each language has got, the files that translators work in, and the fonts that draw it.

mod fonts;
mod po;
mod progress;
mod sheet;

pub use fonts::{SystemFont, letter_problems, system_fonts_with};
pub use po::{from_po, to_po};
pub use progress::{Line, State, lines_of, translation_problems, unused_lines};
pub use sheet::{from_csv, to_csv};

use std::collections::BTreeMap;

/// What a translator's file holds.
#[derive(Debug, Default, PartialEq)]
pub struct Delivery {
    /// For each language's code, the texts with their translations.
    pub languages: BTreeMap<String, BTreeMap<String, String>>,
    /// What of it was left out, and why.
    pub notes: Vec<String>,
}
