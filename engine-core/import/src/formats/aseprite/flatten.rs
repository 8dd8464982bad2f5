//! Draws the layers of a frame over each other.

use super::blend::{BlendMode, CLEAR, Pixel, scale};
use super::error::{AsepriteError, Result};
use super::reader::{Reader, inflate};
use super::sprite::{Cel, ColorMode, Encoding, Frame, Layer, LayerKind, Palette, Sprite, TileFormat, TileSet};
use crate::images::{MOST_PIXELS, area};
use crate::models::fault::Fault;
use glam::{I64Vec2, UVec2, uvec2};
use image::RgbaImage;
use std::borrow::Cow;

/// The pixels that may be unpacked or drawn for one file. Linked cels let a small file ask for any number.
const MOST_WORK: u64 = 1 << 30;
/// The pixels that it takes about as long to draw as to find one layer its place.
const WORK_OF_A_LAYER: u64 = 16;
/// Those of the canvases of groups within each other.
const MOST_GROUP_PIXELS: u64 = 2 * MOST_PIXELS;

pub(super) struct Flattener<'a> {
    sprite: &'a Sprite<'a>,
    work: u64,
}

impl<'a> Flattener<'a> {
    pub(super) fn new(sprite: &'a Sprite<'a>) -> Self {
        Self { sprite, work: 0 }
    }

    pub(super) fn frame(&mut self, number: usize) -> std::result::Result<RgbaImage, Fault> {
        self.group(&self.sprite.frames[number], None, 0)
            .map_err(|cause| Fault::at(format!("frame {}", number + 1), cause))
    }

    fn spend(&mut self, work: u64) -> Result<()> {
        self.work += work;
        if self.work > MOST_WORK {
            return Err(AsepriteError::TooMuchToDraw);
        }
        Ok(())
    }

    /// The indices of the layers that are drawn onto a group's canvas, from the back.
    fn drawing_order(&self, frame: &Frame, group: Option<usize>) -> Vec<usize> {
        let mut order = Vec::new();
        for (index, layer) in self.sprite.layers.iter().enumerate() {
            let belongs = if self.sprite.composes_groups {
                layer.parent == group
            } else {
                layer.kind != LayerKind::Group
            };
            if belongs && layer.is_visible && !layer.is_reference {
                order.push(index);
            }
        }
        order.sort_by_cached_key(|index| {
            let z_index = frame.cels.get(index).map_or(0, |cel| i64::from(cel.z_index));
            (*index as i64 + z_index, z_index)
        });
        order
    }

    /// The picture of a group, or with `None` of the whole sprite.
    fn group(&mut self, frame: &Frame, group: Option<usize>, depth: u64) -> Result<RgbaImage> {
        let sprite = self.sprite;
        if depth * area(sprite.size) > MOST_GROUP_PIXELS {
            return Err(AsepriteError::TooDeep);
        }
        self.spend(area(sprite.size) + WORK_OF_A_LAYER * sprite.layers.len() as u64)?;
        let mut canvas = RgbaImage::new(sprite.size.x, sprite.size.y);
        for index in self.drawing_order(frame, group) {
            let layer = &sprite.layers[index];
            if layer.kind == LayerKind::Group {
                let picture = self.group(frame, Some(index), depth + 1)?;
                for (below, above) in canvas.pixels_mut().zip(picture.pixels()) {
                    below.0 = layer.blend_mode.blend(below.0, above.0, layer.opacity);
                }
            } else if let Some(cel) = frame.cels.get(&index) {
                let mut brush = Brush {
                    canvas: &mut canvas,
                    color_mode: sprite.color_mode,
                    palette: &frame.palette,
                    is_background: layer.is_background,
                    blend_mode: layer.blend_mode,
                    opacity: scale(layer.opacity, cel.opacity),
                };
                self.cel(&mut brush, layer, cel)?;
            }
        }
        Ok(canvas)
    }

    fn cel(&mut self, brush: &mut Brush, layer: &Layer, cel: &Cel) -> Result<()> {
        let content = cel.content;
        self.spend(area(content.size))?;
        let count = area(content.size) as usize;
        let length = count * self.sprite.color_mode.bytes_per_pixel();
        let pixels = match content.encoding {
            Encoding::RawPixels => Cow::Borrowed(Reader(content.bytes).bytes(length)?),
            Encoding::PackedPixels => Cow::Owned(inflate(content.bytes, length)?),
            Encoding::PackedTiles(format) => {
                let LayerKind::TileMap { tile_set } = layer.kind else {
                    return Ok(());
                };
                let set = self.sprite.tile_sets.get(&tile_set).ok_or(AsepriteError::Missing {
                    what: "tile set",
                    number: tile_set,
                })?;
                self.spend(area(self.sprite.size))?;
                brush.draw_tiles(cel, &inflate(content.bytes, count * format.bytes)?, format, set);
                return Ok(());
            }
        };
        brush.draw(cel.position.as_i64vec2(), content.size, &pixels, Some);
        Ok(())
    }
}

/// Draws the pixels of one cel.
struct Brush<'a> {
    canvas: &'a mut RgbaImage,
    color_mode: ColorMode,
    palette: &'a Palette,
    is_background: bool,
    blend_mode: BlendMode,
    opacity: u8,
}

impl Brush<'_> {
    fn color(&self, pixels: &[u8], index: usize) -> Pixel {
        let length = self.color_mode.bytes_per_pixel();
        match (self.color_mode, pixels.get(index * length..(index + 1) * length)) {
            (ColorMode::Rgba, Some(&[red, green, blue, alpha])) => [red, green, blue, alpha],
            (ColorMode::Grey, Some(&[value, alpha])) => [value, value, value, alpha],
            (ColorMode::Indexed { transparent }, Some(&[entry])) if entry != transparent || self.is_background => {
                self.palette[usize::from(entry)]
            }
            _ => CLEAR,
        }
    }

    /// Draws what lies on the canvas of an image. For each place in its rectangle, `source` says which of its pixels shows there.
    fn draw(&mut self, corner: I64Vec2, size: UVec2, pixels: &[u8], source: impl Fn(UVec2) -> Option<UVec2>) {
        let canvas_size = UVec2::from(self.canvas.dimensions()).as_i64vec2();
        let start = corner.clamp(I64Vec2::ZERO, canvas_size).as_uvec2();
        let end = (corner + size.as_i64vec2())
            .clamp(I64Vec2::ZERO, canvas_size)
            .as_uvec2();
        if start.x == end.x {
            return;
        }
        for y in start.y..end.y {
            for x in start.x..end.x {
                let Some(from) = source((uvec2(x, y).as_i64vec2() - corner).as_uvec2()) else {
                    continue;
                };
                let above = self.color(pixels, (from.y * size.x + from.x) as usize);
                let below = self.canvas.get_pixel_mut(x, y);
                below.0 = self.blend_mode.blend(below.0, above, self.opacity);
            }
        }
    }

    fn draw_tiles(&mut self, cel: &Cel, cells: &[u8], format: TileFormat, set: &TileSet) {
        let size = set.tile_size;
        let tile_length = area(size) as usize * self.color_mode.bytes_per_pixel();
        let columns = cel.content.size.x;
        for (index, bytes) in (0..).zip(cells.chunks_exact(format.bytes)) {
            let cell = bytes.iter().rfold(0, |cell, byte| cell << 8 | u32::from(*byte));
            if cell == set.empty {
                continue;
            }
            let id = (cell & format.id).unbounded_shr(format.id.trailing_zeros());
            let start = (id as usize).saturating_mul(tile_length);
            let Some(tile) = set.pixels.get(start..start.saturating_add(tile_length)) else {
                continue;
            };
            let offset = uvec2(index % columns, index / columns) * size;
            let corner = cel.position.as_i64vec2() + offset.as_i64vec2();
            self.draw(corner, size, tile, |place| unflipped(place, size, cell, format));
        }
    }
}

/// The pixel of a tile that shows at a place of its cell. A tile that is not square loses what a diagonal flip takes out of the cell.
fn unflipped(mut place: UVec2, size: UVec2, cell: u32, format: TileFormat) -> Option<UVec2> {
    if cell & format.flip_x != 0 {
        place.x = size.x - 1 - place.x;
    }
    if cell & format.flip_y != 0 {
        place.y = size.y - 1 - place.y;
    }
    if cell & format.flip_diagonal != 0 {
        place = uvec2(place.y, place.x);
    }
    place.cmplt(size).all().then_some(place)
}
