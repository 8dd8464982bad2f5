//! Fonts whose letters are parts of images, each with its own size and spacing.

use super::slicing::PixelRect;
use crate::base::AssetPath;
use glam::IVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Lengths are the pixels of its images.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BitmapFont {
    /// The size of a screen text at which it is neither enlarged nor shrunk.
    pub size: u32,
    pub line_height: u32,
    /// It is enlarged only by whole numbers, and never shrunk.
    pub pixel_art: bool,
    pub pages: Vec<AssetPath>,
    /// That of U+FFFD stands in for the letters that have none.
    #[schemars(with = "BTreeMap<String, BitmapGlyph>")]
    pub glyphs: BTreeMap<char, BitmapGlyph>,
}

impl BitmapFont {
    pub const ENDING: &str = ".font.json";
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BitmapGlyph {
    /// Counted from 0.
    pub page: usize,
    /// Its part of the page. A space has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<PixelRect>,
    /// From the pen, which is at the top of the line, to its top left.
    #[schemars(with = "[i32; 2]")]
    pub offset: IVec2,
    /// How far it moves the pen.
    pub advance: i32,
    /// What is added to that before some letters.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, i32>")]
    pub kerning: BTreeMap<char, i32>,
}
