//! Tile layers with thousands of cells in view. Their quads stay on the GPU a chunk at a time, so a frame costs only the
//! chunks that were painted on or have just come into sight.

use crate::batch::{Batch, Kept, Quad, tint_bytes};
use crate::textures::{TextureKey, Textures};
use crate::tiles::{Pen, sources};
use backlot_document::components::{Orientation, TileLayer};
use backlot_document::{Asset, Bounds, CHUNK, CellRect, Chunk, Id};
use backlot_sim::{Frame, TilesItem, tile_reach};
use glam::{Affine2, IVec2, Vec2};
use std::collections::HashMap;
use std::sync::Arc;
use wgpu::util::DeviceExt;

/// With fewer cells than this in view, making their quads anew is as cheap.
const FEWEST_CELLS: u64 = 4000;
/// Frames for which a chunk is kept without being drawn.
const KEPT_FRAMES: u64 = 120;

struct Made {
    chunk: Arc<Chunk>,
    /// `None` if it shows nothing.
    quads: Option<Arc<Kept>>,
    /// The moment that it shows, if it has animated tiles.
    seconds: Option<f32>,
    last_used: u64,
}

/// All that a layer's quads depend on besides its cells.
type Recipe = (Vec<Option<Asset>>, TileLayer, [u8; 4]);

#[derive(Default)]
pub(crate) struct Near {
    /// Keyed by the layer, and whether it is its values that are drawn.
    layers: HashMap<(Id, bool), (Recipe, HashMap<IVec2, Made>)>,
}

impl Near {
    /// Chunk by chunk is not row by row, so no tile may overlap another. A turned tile must fit its cell too.
    pub(crate) fn suits(item: &TilesItem, cells: CellRect, frame: &Frame) -> bool {
        let size = item.layer.lattice().cell_size();
        cells.area() >= FEWEST_CELLS
            && item.layer.orientation == Orientation::Orthogonal
            && size.x == size.y
            && tile_reach(item.tiles, size, frame.assets) == Bounds::spanning(Vec2::ZERO, size)
    }

    pub(crate) fn forget_unused(&mut self, now: u64) {
        self.layers.retain(|_, (_, chunks)| {
            chunks.retain(|_, made| made.last_used + KEPT_FRAMES >= now);
            !chunks.is_empty()
        });
    }

    pub(crate) fn draw(
        &mut self,
        (item, cells): (&TilesItem, CellRect),
        (frame, to_clip): (&Frame, Affine2),
        device: &wgpu::Device,
        textures: &mut Textures,
        batch: &mut Batch,
    ) {
        let recipe = (
            sources(item.tiles, frame.assets),
            item.layer.clone(),
            tint_bytes(item.tint),
        );
        let (known, chunks) = self.layers.entry((item.id, item.values)).or_default();
        if *known != recipe {
            (*known, *chunks) = (recipe, HashMap::new());
        }
        let side = IVec2::splat(CHUNK);
        let origins = CellRect {
            min: cells.min.div_euclid(side),
            max: cells.max.div_euclid(side),
        }
        .cells();
        let in_view: Vec<_> = origins
            .filter_map(|at| Some((at * CHUNK, item.tiles.chunk(at * CHUNK)?)))
            .collect();
        let (now, mut scratch) = (textures.frame, Batch::default());
        let mut pen = Pen::new(item, frame, Affine2::IDENTITY, textures, &mut scratch);
        let placement = batch.place(to_clip * item.matrix);
        let mut used: Vec<TextureKey> = Vec::new();
        for (origin, chunk) in in_view {
            let current = |made: &Made| {
                Arc::ptr_eq(&made.chunk, chunk) && made.seconds.is_none_or(|seconds| seconds == frame.seconds)
            };
            let made = chunks.remove(&origin).filter(current).unwrap_or_else(|| {
                pen.grid(
                    CellRect {
                        min: origin,
                        max: origin + CHUNK - 1,
                    },
                    Bounds::UNIT,
                );
                let (drawn, animated) = pen.take();
                let quads = (!drawn.quads.is_empty()).then(|| {
                    let contents = bytemuck::cast_slice(&drawn.quads);
                    let usage = wgpu::BufferUsages::VERTEX;
                    let descriptor = wgpu::util::BufferInitDescriptor {
                        label: Some("chunk"),
                        contents,
                        usage,
                    };
                    let is_tinted = drawn.quads.iter().any(Quad::is_tinted);
                    Arc::new(Kept {
                        buffer: device.create_buffer_init(&descriptor),
                        runs: drawn.runs,
                        is_tinted,
                    })
                });
                Made {
                    chunk: chunk.clone(),
                    quads,
                    seconds: animated.then_some(frame.seconds),
                    last_used: now,
                }
            });
            if let Some(quads) = &made.quads {
                used.extend(quads.runs.iter().map(|((texture, _), _)| *texture));
                batch.push_kept(quads.clone(), placement);
            }
            chunks.insert(origin, Made { last_used: now, ..made });
        }
        used.dedup();
        used.into_iter().for_each(|texture| textures.keep(texture));
    }
}
