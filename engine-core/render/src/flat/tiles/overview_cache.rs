//! Tile layers seen from so far away that a tile is only a few pixels.
//!
//! Each tile shrinks to its mean colour, and the layer to pages of those. At each level a texel stands for twice as
//! many cells across, so a frame costs what the screen holds, however many cells are in view.

use super::cells::{LayerKey, VisibleLayer};
use super::faces::{Face, Memo, face, sources};
use crate::quads::batch::{Batch, UNIT_CORNERS, tint_bytes};
use crate::quads::textures::{PLACEHOLDER_COLOR, TextureKey, Textures, premultiplied};
use backlot_document::{Asset, CHUNK, Cell, CellRect, PixelRect, REGION, Region};
use glam::{IVec2, UVec2, uvec2};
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct PageKey {
    level: u32,
    row: i32,
    column: i32,
}

impl PageKey {
    /// The cells along a page.
    fn span(level: u32) -> i32 {
        PAGE << level
    }

    fn holding(cell: IVec2, level: u32) -> Self {
        Self {
            level,
            row: cell.y.div_euclid(Self::span(level)),
            column: cell.x.div_euclid(Self::span(level)),
        }
    }

    fn first_cell(self) -> IVec2 {
        IVec2::new(self.column, self.row) * Self::span(self.level)
    }
}

/// A region as a page shows it. A chunk is drawn when it first comes into view.
struct DrawnRegion {
    region: Arc<Region>,
    /// A bit for each chunk that is up to date.
    current: u64,
}

/// Some chunks of a region that a page must draw again.
struct Stale<'a> {
    origin: IVec2,
    /// `None` if it has been emptied.
    region: Option<&'a Region>,
    chunks: u64,
}

/// By their first cells.
type Regions<'a> = HashMap<IVec2, &'a Arc<Region>>;

struct Page {
    texture: TextureKey,
    /// By their first cells.
    regions: HashMap<IVec2, DrawnRegion>,
    last_used: u64,
}

impl Page {
    /// Finds what differs among the `cells` in view, and counts that as drawn.
    fn take_stale<'a>(&mut self, regions: Regions<'a>, cells: CellRect) -> Vec<Stale<'a>> {
        let gone = self
            .regions
            .extract_if(|origin, _| chunk_bits(cells, *origin) != 0 && !regions.contains_key(origin));
        let mut stale: Vec<_> = gone
            .map(|(origin, _)| Stale {
                origin,
                region: None,
                chunks: u64::MAX,
            })
            .collect();
        for (origin, region) in regions {
            let drawn = self.regions.entry(origin).or_insert_with(|| DrawnRegion {
                region: region.clone(),
                current: 0,
            });
            if !Arc::ptr_eq(&drawn.region, region) {
                drawn.current &= !differing(&drawn.region, region);
                drawn.region = region.clone();
            }
            let chunks = chunk_bits(cells, origin) & !drawn.current;
            if chunks != 0 {
                drawn.current |= chunks;
                stale.push(Stale {
                    origin,
                    region: Some(region),
                    chunks,
                });
            }
        }
        stale
    }
}

struct Overview {
    /// The tile sets and images that the colours were taken from.
    drawn_from: Vec<Option<Asset>>,
    colors: Memo<[u8; 4]>,
    /// The pixels of those images, by their keys.
    sheets: HashMap<u64, Option<RgbaImage>>,
    pages: HashMap<PageKey, Page>,
}

impl Overview {
    fn new(drawn_from: Vec<Option<Asset>>) -> Self {
        Self {
            drawn_from,
            colors: Memo::new(),
            sheets: HashMap::new(),
            pages: HashMap::new(),
        }
    }
}

#[derive(Default)]
pub(super) struct OverviewCache {
    layers: HashMap<LayerKey, Overview>,
    pages_made: u64,
}

impl OverviewCache {
    pub(super) fn forget_unused(&mut self, textures: &mut Textures) {
        let now = textures.frame();
        self.layers.retain(|_, overview| {
            for (_, page) in overview.pages.extract_if(|_, page| page.last_used + KEPT_FRAMES < now) {
                textures.forget(page.texture);
            }
            !overview.pages.is_empty()
        });
    }

    /// `cell_pixels` is about how many pixels of the picture a cell spans.
    pub(super) fn draw(&mut self, layer: &VisibleLayer, cell_pixels: f32, textures: &mut Textures, batch: &mut Batch) {
        let item = layer.item;
        let assets = layer.frame.assets;
        let drawn_from = sources(item.tiles, assets);
        let overview = self
            .layers
            .entry(layer.key())
            .or_insert_with(|| Overview::new(Vec::new()));
        if overview.drawn_from != drawn_from {
            for page in overview.pages.values() {
                textures.forget(page.texture);
            }
            *overview = Overview::new(drawn_from);
        }

        let level = (-cell_pixels.log2()).ceil().clamp(0.0, REGION.ilog2() as f32) as u32;
        let mut wanted = BTreeMap::<PageKey, Regions>::new();
        for (origin, region) in item.tiles.regions() {
            if chunk_bits(layer.cells, origin) != 0 {
                wanted
                    .entry(PageKey::holding(origin, level))
                    .or_default()
                    .insert(origin, region);
            }
        }

        let matrix = layer.to_clip * item.matrix * item.layer.lattice().matrix();
        let mut color = |cell| {
            overview
                .colors
                .get(cell, || mean_color(face(cell, item, assets, 0.0), &mut overview.sheets))
        };
        for (key, regions) in wanted {
            let page = overview.pages.entry(key).or_insert_with(|| {
                self.pages_made += 1;
                Page {
                    texture: TextureKey::Page(self.pages_made),
                    regions: HashMap::new(),
                    last_used: 0,
                }
            });
            page.last_used = textures.frame();
            let source = textures.blank(page.texture, UVec2::splat(PAGE as u32));
            for stale in page.take_stale(regions, layer.cells) {
                let Some(part) = cells_of(stale.chunks, level) else {
                    continue;
                };
                let rect = PixelRect {
                    position: ((stale.origin + part.min - key.first_cell()) >> level).as_uvec2(),
                    size: (part.size() >> level).as_uvec2(),
                };
                let texels = texels(stale.region, part, level, &mut color);
                textures.write(page.texture, rect, texels.as_flattened());
            }
            let corners = UNIT_CORNERS.map(|unit| key.first_cell().as_vec2() + unit * PageKey::span(level) as f32);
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
    let min = (seen.min - origin) / CHUNK;
    let max = (seen.max - origin) / CHUNK;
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
        for (at, chunk) in region.chunks() {
            held[bit(at).ilog2() as usize] = Arc::as_ptr(chunk);
        }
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
    let size = (cells.size() >> level).as_usizevec2();
    let stride = 1 << level;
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
