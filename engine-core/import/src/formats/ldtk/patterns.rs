//! Pictures that LDtk repeats over an area, whole or as nine slices. Each is drawn once as an image of that area's size.

use crate::builder::Builder;
use backlot_document::{AssetPath, PixelRect};
use glam::{IVec2, UVec2};
use image::{Rgba, RgbaImage};
use std::collections::HashMap;

const LONGEST_SIDE: u32 = 8192;
/// Of all that one import draws.
const MOST_PIXELS: u64 = 1 << 26;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pattern {
    pub image: AssetPath,
    /// The top left and the size of what is repeated.
    pub from: UVec2,
    pub tile: UVec2,
    /// Of the area.
    pub size: UVec2,
    /// The borders that are not repeated: left and top, and right and bottom.
    pub before: UVec2,
    pub after: UVec2,
    /// Where in the area one of the copies begins.
    pub origin: IVec2,
}

impl Pattern {
    pub(super) fn repeating(image: &AssetPath, rect: PixelRect, size: UVec2) -> Self {
        Self {
            image: image.clone(),
            from: rect.position,
            tile: rect.size,
            size,
            before: UVec2::ZERO,
            after: UVec2::ZERO,
            origin: IVec2::ZERO,
        }
    }

    /// For each column or row of the area, that of the image which it shows.
    fn sources(&self, axis: usize) -> Vec<u32> {
        let [tile, size] = [self.tile, self.size].map(|pair| i64::from(pair[axis]));
        let before = i64::from(self.before[axis]).min(tile);
        let after = i64::from(self.after[axis]).min(tile - before);
        let middle = (tile - before - after).max(1);
        let within_tile = |at: i64| {
            if at < before {
                at
            } else if at >= size - after {
                tile - (size - at)
            } else {
                before + (at - before - i64::from(self.origin[axis])).rem_euclid(middle)
            }
        };
        (0..size)
            .map(|at| self.from[axis].saturating_add(within_tile(at) as u32))
            .collect()
    }

    fn draw(&self, image: &RgbaImage) -> RgbaImage {
        let columns = self.sources(0);
        let rows = self.sources(1);
        RgbaImage::from_fn(self.size.x, self.size.y, |x, y| {
            let pixel = image.get_pixel_checked(columns[x as usize], rows[y as usize]);
            pixel.copied().unwrap_or(Rgba([0; 4]))
        })
    }
}

#[derive(Default)]
pub(super) struct Patterns {
    drawn: HashMap<Pattern, AssetPath>,
    pixels: u64,
}

impl Patterns {
    /// `None` if its image is missing, or it is too large.
    pub(super) fn image(&mut self, name: &str, pattern: Pattern, builder: &mut Builder) -> Option<AssetPath> {
        if let Some(known) = self.drawn.get(&pattern) {
            return Some(known.clone());
        }
        let size = pattern.size;
        let pixels = self.pixels + size.as_u64vec2().element_product();
        if size.max_element() > LONGEST_SIDE || pixels > MOST_PIXELS {
            return None;
        }
        let drawn = pattern.draw(&*builder.document().image(&pattern.image)?.decode().ok()?);
        let path = builder.drawn(&format!("{name} {}x{}", size.x, size.y), &drawn).ok()?;
        self.pixels = pixels;
        self.drawn.insert(pattern, path.clone());
        Some(path)
    }
}
