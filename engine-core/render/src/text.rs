//! Screen text, in an 8×8 pixel font with an outline.

use crate::batch::{Batch, UNIT_CORNERS, to_clip};
use crate::textures::{TextureKey, Textures};
use backlot_document::PixelRect;
use backlot_sim::Text;
use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::{UVec2, Vec2, uvec2, vec2};
use image::{Rgba, RgbaImage};

/// A glyph with a pixel of outline all round.
const BOX: u32 = 10;
const ADVANCE: Vec2 = vec2(8.0, 11.0);
const MARGIN: f32 = 5.0;
/// The atlas holds the code points below the square of this: Latin and Greek.
const COLUMNS: u32 = 32;
/// The screen height at which a font pixel is one screen pixel.
const BASE_HEIGHT: f32 = 180.0;

fn glyph(letter: char) -> Option<[u8; 8]> {
    BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter)).or_else(|| GREEK_FONTS.get(letter))
}

fn atlas() -> RgbaImage {
    let mut atlas = RgbaImage::new(BOX * COLUMNS, BOX * COLUMNS);
    for (code, rows) in (0..COLUMNS * COLUMNS).filter_map(|code| Some((code, glyph(char::from_u32(code)?)?))) {
        let corner = uvec2(code % COLUMNS, code / COLUMNS) * BOX;
        let inked = || (0..64).map(|bit| uvec2(bit % 8, bit / 8)).filter(|at| rows[at.y as usize] >> at.x & 1 == 1);
        for at in inked().flat_map(|at| (0..9).map(move |around| corner + at + uvec2(around % 3, around / 3))) {
            atlas.put_pixel(at.x, at.y, Rgba([0x22, 0x1c, 0x30, 0xff]));
        }
        inked().map(|at| corner + at + 1).for_each(|at| atlas.put_pixel(at.x, at.y, Rgba([0xff; 4])));
    }
    atlas
}

pub(crate) fn draw(text: &Text, (screen, bars): (UVec2, UVec2), textures: &mut Textures, batch: &mut Batch) {
    let within = screen.saturating_sub(2 * bars).as_vec2();
    let pixel = (within.y / BASE_HEIGHT).round().max(1.0);
    let scale = pixel * text.size.clamp(1, 8) as f32;
    let align = text.place.share();
    let room = within - 2.0 * MARGIN * pixel;
    let (rows, clip) = (text.text.lines().count(), to_clip(screen));
    for (row, line) in text.text.lines().enumerate() {
        let block = vec2(line.chars().count() as f32, rows as f32) * ADVANCE * scale;
        let start = (bars.as_vec2() + MARGIN * pixel + (room - block) * align).round();
        for (column, letter) in line.chars().enumerate() {
            let code = u32::from(if glyph(letter).is_some() { letter } else { '?' });
            let rect = PixelRect { position: uvec2(code % COLUMNS, code / COLUMNS) * BOX, size: UVec2::splat(BOX) };
            let corner = start + vec2(column as f32, row as f32) * ADVANCE * scale;
            let corners = UNIT_CORNERS.map(|unit| corner + unit * BOX as f32 * scale);
            batch.push(textures.source(TextureKey::Font, rect, atlas), corners, &clip, text.color.0);
        }
    }
}
