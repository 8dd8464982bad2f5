//! Tile layers with thousands of cells in view. Their quads stay on the GPU a chunk at a time, so a frame costs only the
//! chunks that were painted on or have just come into sight.

use super::cells::{LayerKey, TilePainter, VisibleLayer};
use super::faces::sources;
use crate::gpu::helpers::buffer_of;
use crate::quads::batch::{Batch, CachedQuads, Quad, tint_bytes};
use crate::quads::textures::Textures;
use backlot_document::components::{Orientation, TileLayer};
use backlot_document::{Asset, Bounds, CHUNK, CellRect, Chunk};
use backlot_world::tile_reach;
use glam::{Affine2, IVec2, Vec2};
use std::collections::HashMap;
use std::sync::Arc;

/// With fewer cells than this in view, making their quads anew is as cheap.
const FEWEST_CELLS: u64 = 4000;
/// Frames for which a chunk is kept without being drawn.
const KEPT_FRAMES: u64 = 120;

struct CachedChunk {
    chunk: Arc<Chunk>,
    /// `None` if it shows nothing.
    quads: Option<Arc<CachedQuads>>,
    /// The moment that it shows, if it has animated tiles.
    seconds: Option<f32>,
    last_used: u64,
}

impl CachedChunk {
    fn new(chunk: &Arc<Chunk>, origin: IVec2, seconds: f32, painter: &mut TilePainter, device: &wgpu::Device) -> Self {
        painter.grid(
            CellRect {
                min: origin,
                max: origin + CHUNK - 1,
            },
            Bounds::UNIT,
        );
        let (batch, is_animated) = painter.take();
        let mut quads = None;
        if !batch.quads.is_empty() {
            quads = Some(Arc::new(CachedQuads {
                buffer: buffer_of(device, wgpu::BufferUsages::VERTEX, &batch.quads),
                is_tinted: batch.quads.iter().any(Quad::is_tinted),
                runs: batch.runs,
            }));
        }
        Self {
            chunk: chunk.clone(),
            quads,
            seconds: is_animated.then_some(seconds),
            last_used: 0,
        }
    }

    fn shows(&self, chunk: &Arc<Chunk>, seconds: f32) -> bool {
        Arc::ptr_eq(&self.chunk, chunk) && self.seconds.is_none_or(|shown| shown == seconds)
    }
}

/// All that a layer's quads depend on besides its cells.
#[derive(Default, PartialEq)]
struct Appearance {
    sources: Vec<Option<Asset>>,
    layer: TileLayer,
    tint: [u8; 4],
}

#[derive(Default)]
struct CachedLayer {
    appearance: Appearance,
    /// By their first cells.
    chunks: HashMap<IVec2, CachedChunk>,
}

#[derive(Default)]
pub(super) struct ChunkCache {
    layers: HashMap<LayerKey, CachedLayer>,
}

impl ChunkCache {
    /// Chunk by chunk is not row by row, so no tile may overlap another. A turned tile must fit its cell too.
    pub(super) fn suits(layer: &VisibleLayer) -> bool {
        let item = layer.item;
        let size = item.layer.lattice().cell_size();
        layer.cells.area() >= FEWEST_CELLS
            && item.layer.orientation == Orientation::Orthogonal
            && size.x == size.y
            && tile_reach(item.tiles, size, layer.frame.assets) == Bounds::spanning(Vec2::ZERO, size)
    }

    pub(super) fn forget_unused(&mut self, now: u64) {
        self.layers.retain(|_, layer| {
            layer.chunks.retain(|_, chunk| chunk.last_used + KEPT_FRAMES >= now);
            !layer.chunks.is_empty()
        });
    }

    pub(super) fn draw(
        &mut self,
        layer: &VisibleLayer,
        device: &wgpu::Device,
        textures: &mut Textures,
        batch: &mut Batch,
    ) {
        let item = layer.item;
        let frame = layer.frame;
        let appearance = Appearance {
            sources: sources(item.tiles, frame.assets),
            layer: item.layer.clone(),
            tint: tint_bytes(item.tint),
        };
        let cached_layer = self.layers.entry(layer.key()).or_default();
        if cached_layer.appearance != appearance {
            *cached_layer = CachedLayer {
                appearance,
                chunks: HashMap::new(),
            };
        }

        let side = IVec2::splat(CHUNK);
        let places = CellRect {
            min: layer.cells.min.div_euclid(side),
            max: layer.cells.max.div_euclid(side),
        };
        let placement = batch.place(layer.to_clip * item.matrix);
        let now = textures.frame();
        let mut used_textures = Vec::new();
        let mut scratch = Batch::default();
        let mut painter = TilePainter::new(item, frame, Affine2::IDENTITY, textures, &mut scratch);
        for place in places.cells() {
            let origin = place * CHUNK;
            let Some(chunk) = item.tiles.chunk(origin) else {
                continue;
            };
            let mut cached = match cached_layer.chunks.remove(&origin) {
                Some(cached) if cached.shows(chunk, frame.seconds) => cached,
                _ => CachedChunk::new(chunk, origin, frame.seconds, &mut painter, device),
            };
            if let Some(quads) = &cached.quads {
                used_textures.extend(quads.runs.iter().map(|run| run.key.texture));
                batch.push_cached(quads.clone(), placement);
            }
            cached.last_used = now;
            cached_layer.chunks.insert(origin, cached);
        }
        used_textures.dedup();
        for texture in used_textures {
            textures.keep(texture);
        }
    }
}
