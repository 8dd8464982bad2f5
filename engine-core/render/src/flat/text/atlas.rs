//! The glyphs of outline fonts. Each is drawn onto a page of an atlas when it is first needed.

use crate::quads::textures::{Source, TextureKey, Textures};
use ab_glyph_rasterizer::{Rasterizer, point};
use backlot_document::{Bounds, PixelRect};
use backlot_world::text::{Face, Segment};
use glam::{UVec2, Vec2, uvec2};
use image::RgbaImage;
use std::collections::HashMap;

const PAGE: u32 = 1024;
/// Larger letters are drawn at this height and scaled.
const TALLEST: f32 = 256.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GlyphKey {
    font: u64,
    glyph: u32,
    height: u32,
}

/// Where a glyph is on the page, and its top left from its origin.
type Drawn = (PixelRect, Vec2);

fn points_of(segment: &Segment) -> &[Vec2] {
    match segment {
        Segment::Line(points) => points,
        Segment::Quadratic(points) => points,
        Segment::Cubic(points) => points,
    }
}

/// Four bytes for each pixel of a rectangle whose top left is at `corner`.
fn rasterize(outline: &[Segment], corner: Vec2, size: UVec2) -> Vec<u8> {
    let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
    let at = |place: &Vec2| point(place.x - corner.x, place.y - corner.y);
    for segment in outline {
        match segment {
            Segment::Line([a, b]) => rasterizer.draw_line(at(a), at(b)),
            Segment::Quadratic([a, b, c]) => rasterizer.draw_quad(at(a), at(b), at(c)),
            Segment::Cubic([a, b, c, d]) => rasterizer.draw_cubic(at(a), at(b), at(c), at(d)),
        }
    }
    let mut texels = Vec::with_capacity(4 * size.element_product() as usize);
    rasterizer.for_each_pixel(|_, cover| texels.extend([(cover * 255.0).round() as u8; 4]));
    texels
}

/// The page that is being filled, row by row.
#[derive(Default)]
pub(super) struct Atlas {
    page: u64,
    /// `None` for a glyph that shows nothing.
    drawn: HashMap<GlyphKey, Option<Drawn>>,
    next: UVec2,
    row_bottom: u32,
}

impl Atlas {
    fn texture(&self) -> TextureKey {
        TextureKey::Letters(self.page)
    }

    fn turn_page(&mut self, textures: &mut Textures) {
        // What this frame has drawn so far still needs the last page, and nothing needs the one before that.
        textures.forget(TextureKey::Letters(self.page.wrapping_sub(1)));
        *self = Self {
            page: self.page + 1,
            ..Self::default()
        };
        textures.blank(self.texture(), UVec2::splat(PAGE));
    }

    fn draw(&mut self, outline: &[Segment], textures: &mut Textures) -> Option<Drawn> {
        let bounds = Bounds::around(outline.iter().flat_map(points_of).copied())?;
        let corner = bounds.min.floor();
        let size = (bounds.max.ceil() - corner).as_uvec2();
        if size.min_element() == 0 || size.max_element() >= PAGE {
            return None;
        }
        if self.next.x + size.x > PAGE {
            self.next = uvec2(0, self.row_bottom);
        }
        if self.next.y + size.y > PAGE {
            self.turn_page(textures);
        }
        let rect = PixelRect {
            position: self.next,
            size,
        };
        textures.write(self.texture(), rect, &rasterize(outline, corner, size));
        self.next.x += size.x;
        self.row_bottom = self.row_bottom.max(self.next.y + size.y);
        Some((rect, corner))
    }

    /// A glyph's picture, and what that covers from its origin.
    pub(super) fn glyph(
        &mut self,
        face: &Face,
        glyph: u32,
        height: f32,
        textures: &mut Textures,
    ) -> Option<(Source, Bounds)> {
        let drawn_height = height.round().clamp(1.0, TALLEST);
        let key = GlyphKey {
            font: face.key(),
            glyph,
            height: drawn_height as u32,
        };
        if textures.get(self.texture()).is_none() {
            self.turn_page(textures);
        }
        if !self.drawn.contains_key(&key) {
            let drawn = self.draw(&face.outline(glyph, drawn_height), textures);
            self.drawn.insert(key, drawn);
        }
        let (rect, corner) = self.drawn[&key]?;
        let scale = height / drawn_height;
        let area = Bounds::spanning(corner * scale, (corner + rect.size.as_vec2()) * scale);
        Some((textures.source(self.texture(), rect, RgbaImage::default), area))
    }
}
