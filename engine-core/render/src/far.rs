//! Tile layers seen from so far away that a tile is only a few pixels.
//!
//! Each tile shrinks to its mean colour, and the layer to pages of those. At each level a texel stands for twice as
//! many cells across, so a frame costs what the screen holds, however many cells are in view.

use crate::batch::{Batch, UNIT_CORNERS, tint_bytes};
use crate::textures::{PLACEHOLDER_COLOR, TextureKey, Textures, premultiplied};
use crate::tiles::{Face, Memo, face, sources};
use backlot_document::{Asset, CHUNK, Cell, CellRect, Document, Id, PixelRect, REGION, Region};
use backlot_sim::TilesItem;
use glam::{Affine2, IVec2, UVec2, uvec2};
use image::RgbaImage;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// Texels along a page. At level 0 a page is one region.
const PAGE: i32 = REGION;
/// Chunks along a region; a `u64` has a bit for each of its chunks.
const CHUNKS: i32 = REGION / CHUNK;
/// Frames for which a page is kept without being drawn.
const KEPT_FRAMES: u64 = 120;

struct Page {
    texture: TextureKey,
    /// What the texture shows, by first cell: a region, and a bit for each of its chunks that is up to date. A chunk is
    /// drawn when it first comes into view.
    regions: HashMap<IVec2, (Arc<Region>, u64)>,
    last_used: u64,
}

struct Layer {
    /// The tile sets and images that the colours were taken from.
    drawn_from: Vec<Option<Asset>>,
    colors: Memo<[u8; 4]>,
    /// The pixels of those images, by their keys.
    sheets: HashMap<u64, Option<RgbaImage>>,
    /// Keyed by level, row and column.
    pages: HashMap<(u32, i32, i32), Page>,
}

#[derive(Default)]
pub(crate) struct Far {
    /// Keyed by the layer, and whether it is its values that are drawn.
    layers: HashMap<(Id, bool), Layer>,
    pages_made: u64,
}

impl Far {
    pub(crate) fn forget_unused(&mut self, textures: &mut Textures) {
        let now = textures.frame;
        self.layers.retain(|_, layer| {
            let stale = layer.pages.extract_if(|_, page| page.last_used + KEPT_FRAMES < now);
            stale.for_each(|(_, page)| textures.forget(page.texture));
            !layer.pages.is_empty()
        });
    }

    /// `cell_pixels` is about how many pixels of the picture a cell spans.
    pub(crate) fn draw(
        &mut self,
        item: &TilesItem,
        (cells, cell_pixels): (CellRect, f32),
        to_clip: Affine2,
        assets: &Document,
        textures: &mut Textures,
        batch: &mut Batch,
    ) {
        let drawn_from = sources(item.tiles, assets);
        let layer = self.layers.entry((item.id, item.values)).or_insert_with(|| Layer {
            drawn_from: Vec::new(),
            colors: Memo::new(),
            sheets: HashMap::new(),
            pages: HashMap::new(),
        });
        if layer.drawn_from != drawn_from {
            layer.pages.drain().for_each(|(_, page)| textures.forget(page.texture));
            (layer.drawn_from, layer.colors) = (drawn_from, Memo::new());
            layer.sheets.clear();
        }

        let level = (-cell_pixels.log2()).ceil().clamp(0.0, REGION.ilog2() as f32) as u32;
        let span = IVec2::splat(PAGE << level);
        let in_view = |origin: &IVec2| chunk_bits(cells, *origin) != 0;
        let mut wanted = BTreeMap::<_, HashMap<IVec2, &Arc<Region>>>::new();
        for (origin, region) in item.tiles.regions().filter(|(origin, _)| in_view(origin)) {
            let place = origin.div_euclid(span);
            wanted
                .entry((level, place.y, place.x))
                .or_default()
                .insert(origin, region);
        }

        let matrix = to_clip * item.matrix * item.layer.lattice().matrix();
        for (key, regions) in wanted {
            let page = layer.pages.entry(key).or_insert_with(|| {
                self.pages_made += 1;
                Page {
                    texture: TextureKey::Page(self.pages_made),
                    regions: HashMap::new(),
                    last_used: 0,
                }
            });
            let source = textures.blank(page.texture, UVec2::splat(PAGE as u32));
            let first = IVec2::new(key.2, key.1) * span;
            let mut color = |cell| {
                layer
                    .colors
                    .get(cell, || mean_color(face(cell, item, assets, 0.0), &mut layer.sheets))
            };
            let gone = page
                .regions
                .extract_if(|origin, _| in_view(origin) && !regions.contains_key(origin));
            let mut differences: Vec<_> = gone.map(|(origin, _)| (origin, None, u64::MAX)).collect();
            for (origin, region) in regions {
                let (drawn, current) = page.regions.entry(origin).or_insert_with(|| (region.clone(), 0));
                if !Arc::ptr_eq(drawn, region) {
                    *current &= !differing(drawn, region);
                    *drawn = region.clone();
                }
                let stale = chunk_bits(cells, origin) & !*current;
                differences.extend((stale != 0).then_some((origin, Some(&**region), stale)));
                *current |= stale;
            }
            for (origin, region, stale) in differences {
                let Some(part) = cells_of(stale, level) else { continue };
                let position = ((origin + part.min - first) >> level).as_uvec2();
                let rect = PixelRect {
                    position,
                    size: (part.size() >> level).as_uvec2(),
                };
                textures.write(
                    page.texture,
                    rect,
                    texels(region, part, level, &mut color).as_flattened(),
                );
            }
            page.last_used = textures.frame;
            let corners = UNIT_CORNERS.map(|unit| first.as_vec2() + unit * span.as_vec2());
            batch.push(source, corners, &matrix, tint_bytes(item.tint));
        }
    }
}

/// A bit for each chunk of the region at `origin` that holds some of `cells`, row by row.
fn chunk_bits(cells: CellRect, origin: IVec2) -> u64 {
    let Some(seen) = cells.intersection(CellRect {
        min: origin,
        max: origin + REGION - 1,
    }) else {
        return 0;
    };
    let (min, max) = ((seen.min - origin) / CHUNK, (seen.max - origin) / CHUNK);
    let row = (2u64 << max.x) - (1 << min.x);
    (min.y..=max.y).fold(0, |bits, y| bits | row << (y * CHUNKS))
}

fn bit(chunk: IVec2) -> u64 {
    1 << (chunk / CHUNK).dot(IVec2::new(1, CHUNKS))
}

/// The chunks that are not the very same in two regions.
fn differing(a: &Region, b: &Region) -> u64 {
    let mut held = [[std::ptr::null(); (CHUNKS * CHUNKS) as usize]; 2];
    for (held, region) in held.iter_mut().zip([a, b]) {
        region
            .chunks()
            .for_each(|(at, chunk)| held[bit(at).ilog2() as usize] = Arc::as_ptr(chunk));
    }
    held[0]
        .iter()
        .zip(held[1])
        .rev()
        .fold(0, |bits, (a, b)| bits << 1 | u64::from(*a != b))
}

/// The cells, counted from a region's first, that hold some chunks and make whole texels.
fn cells_of(chunks: u64, level: u32) -> Option<CellRect> {
    let places = (0..CHUNKS * CHUNKS).filter(|index| chunks >> index & 1 == 1);
    let all = places.map(|index| IVec2::new(index % CHUNKS, index / CHUNKS) * CHUNK);
    let CellRect { min, max } = all
        .map(|min| CellRect {
            min,
            max: min + CHUNK - 1,
        })
        .reduce(CellRect::union)?;
    Some(CellRect {
        min: min >> level << level,
        max: max | ((1 << level) - 1),
    })
}

fn texels(
    region: Option<&Region>,
    cells: CellRect,
    level: u32,
    color: &mut impl FnMut(Cell) -> [u8; 4],
) -> Vec<[u8; 4]> {
    let (size, stride) = ((cells.size() >> level).as_usizevec2(), 1 << level);
    let mut texels = vec![[0; 4]; size.x * size.y];
    let sampled = |(at, _): &(IVec2, _)| at % stride as i32 == IVec2::ZERO && cells.contains(*at);
    for (at, chunk) in region.into_iter().flat_map(Region::chunks).filter(sampled) {
        let first = ((at - cells.min) >> level).as_usizevec2();
        for (y, row) in chunk.rows().step_by(stride).enumerate() {
            let line = &mut texels[(first.y + y) * size.x + first.x..];
            for (texel, cell) in line
                .iter_mut()
                .zip(row.iter().step_by(stride))
                .filter(|(_, cell)| !cell.is_empty())
            {
                *texel = color(*cell);
            }
        }
    }
    texels
}

fn mean_color(face: Face, sheets: &mut HashMap<u64, Option<RgbaImage>>) -> [u8; 4] {
    const SAMPLES: u32 = 8;
    let (image, rect) = match face {
        Face::Picture(image, rect, _) => (image, rect),
        Face::Value(color) => return premultiplied(color.0),
        Face::Missing => return PLACEHOLDER_COLOR,
        Face::Nothing => return [0; 4],
    };
    let pixels = sheets
        .entry(image.key())
        .or_insert_with(|| image.decode().ok().map(Cow::into_owned));
    let Some(pixels) = pixels else { return PLACEHOLDER_COLOR };
    let mut sum = [0u32; 4];
    for sample in 0..SAMPLES * SAMPLES {
        let share = (uvec2(sample % SAMPLES, sample / SAMPLES).as_vec2() + 0.5) / SAMPLES as f32;
        let at = rect.position.saturating_add((share * rect.size.as_vec2()).as_uvec2());
        let pixel = premultiplied(pixels.get_pixel_checked(at.x, at.y).map_or([0; 4], |pixel| pixel.0));
        sum = std::array::from_fn(|channel| sum[channel] + u32::from(pixel[channel]));
    }
    sum.map(|total| (total / (SAMPLES * SAMPLES)) as u8)
}
