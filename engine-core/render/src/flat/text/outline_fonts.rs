//! TrueType and OpenType fonts. Each letter is drawn onto a page of an atlas when it is first needed.

use super::layout::{Glyph, Glyphs};
use crate::quads::textures::{TextureKey, Textures};
use backlot_document::{Blob, Bounds, PixelRect, guarded};
use glam::{UVec2, uvec2, vec2};
use image::RgbaImage;
use std::collections::HashMap;

const PAGE: u32 = 1024;
/// Larger letters are drawn at this height and scaled.
const TALLEST: f32 = 256.0;

#[derive(Debug, thiserror::Error)]
#[error("this is not a TrueType or OpenType font, or it is damaged ({0})")]
pub struct FontError(&'static str);

pub fn check_font(file: &Blob) -> Result<(), FontError> {
    read(file)?;
    Ok(())
}

fn read(file: &Blob) -> Result<fontdue::Font, FontError> {
    let settings = fontdue::FontSettings {
        load_substitutions: false,
        ..Default::default()
    };
    let font = guarded(|| fontdue::Font::from_bytes(&file.bytes()[..], settings));
    font.unwrap_or(Err("its tables do not agree")).map_err(FontError)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GlyphKey {
    font: u64,
    letter: char,
    height: u32,
}

/// The page that is being filled, row by row.
#[derive(Default)]
struct Atlas {
    page: u64,
    drawn: HashMap<GlyphKey, PixelRect>,
    next: UVec2,
    row_bottom: u32,
}

impl Atlas {
    fn texture(&self) -> TextureKey {
        TextureKey::Letters(self.page)
    }

    /// Where a glyph is on the page. `rasterize` gives its coverage, if it is not there yet.
    fn find_or_draw(
        &mut self,
        key: GlyphKey,
        size: UVec2,
        textures: &mut Textures,
        rasterize: impl FnOnce() -> Vec<u8>,
    ) -> PixelRect {
        let is_loaded = textures.get(self.texture()).is_some();
        if is_loaded && let Some(rect) = self.drawn.get(&key) {
            return *rect;
        }
        if self.next.x + size.x > PAGE {
            self.next = uvec2(0, self.row_bottom);
        }
        if !is_loaded || self.next.y + size.y > PAGE {
            // What this frame has drawn so far still needs the last page, and nothing needs the one before that.
            textures.forget(TextureKey::Letters(self.page.wrapping_sub(1)));
            *self = Self {
                page: self.page + 1,
                ..Self::default()
            };
        }
        let rect = PixelRect {
            position: self.next,
            size,
        };
        let texels: Vec<u8> = rasterize().into_iter().flat_map(|cover| [cover; 4]).collect();
        textures.blank(self.texture(), UVec2::splat(PAGE));
        textures.write(self.texture(), rect, &texels);
        self.next.x += size.x;
        self.row_bottom = self.row_bottom.max(self.next.y + size.y);
        self.drawn.insert(key, rect);
        rect
    }

    fn glyph(
        &mut self,
        font_key: u64,
        font: &fontdue::Font,
        letter: char,
        height: f32,
        textures: &mut Textures,
    ) -> Glyph {
        let drawn_height = height.round().clamp(1.0, TALLEST);
        let scale = height / drawn_height;
        let metrics = font.metrics(letter, drawn_height);
        let size = uvec2(metrics.width as u32, metrics.height as u32);
        let advance = metrics.advance_width * scale;
        if size.min_element() == 0 || size.max_element() > PAGE || letter.is_whitespace() {
            return Glyph { picture: None, advance };
        }
        let key = GlyphKey {
            font: font_key,
            letter,
            height: drawn_height as u32,
        };
        let rect = self.find_or_draw(key, size, textures, || font.rasterize(letter, drawn_height).1);
        let ascent = font
            .horizontal_line_metrics(drawn_height)
            .map_or(drawn_height, |line| line.ascent)
            .round();
        let min = vec2(metrics.xmin as f32, ascent - metrics.ymin as f32 - size.y as f32) * scale;
        let area = Bounds {
            min,
            max: min + size.as_vec2() * scale,
        };
        Glyph {
            picture: Some((textures.source(self.texture(), rect, RgbaImage::default), area)),
            advance,
        }
    }
}

#[derive(Default)]
pub(super) struct OutlineFonts {
    /// By their files' keys. `None` for one that cannot be read.
    fonts: HashMap<u64, Option<fontdue::Font>>,
    atlas: Atlas,
}

impl OutlineFonts {
    /// `None` if the file is no font.
    pub(super) fn glyphs(
        &mut self,
        file: &Blob,
        letters: &[char],
        height: f32,
        textures: &mut Textures,
    ) -> Option<Glyphs> {
        let font = self
            .fonts
            .entry(file.key())
            .or_insert_with(|| read(file).ok())
            .as_ref()?;
        let mut each = Vec::with_capacity(letters.len());
        for (at, letter) in letters.iter().enumerate() {
            let mut glyph = self.atlas.glyph(file.key(), font, *letter, height, textures);
            let kerning = letters
                .get(at + 1)
                .and_then(|next| font.horizontal_kern(*letter, *next, height));
            glyph.advance += kerning.unwrap_or(0.0);
            each.push(glyph);
        }
        Some(Glyphs {
            each,
            line_height: font
                .horizontal_line_metrics(height)
                .map_or(height * 1.2, |line| line.new_line_size),
            outline_width: (height / 16.0).round().max(1.0),
        })
    }
}
