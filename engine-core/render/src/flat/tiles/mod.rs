//! The tile pass. It draws a layer in one of three ways, by how many of its cells are in view: cell by cell, from cached
//! chunks, or from an overview.

mod cells;
mod chunk_cache;
mod faces;
mod overview_cache;

use crate::quads::batch::Batch;
use crate::quads::textures::Textures;
use backlot_world::{Frame, TilesItem};
use cells::{TilePainter, VisibleLayer};
use chunk_cache::ChunkCache;
use glam::Affine2;
use overview_cache::OverviewCache;

/// With more cells than this in view, and each smaller than `OVERVIEW_PIXELS`, a layer is drawn from its overview.
const OVERVIEW_CELLS: u64 = 20_000;
const OVERVIEW_PIXELS: f32 = 6.0;

pub(crate) struct TilePass {
    device: wgpu::Device,
    chunks: ChunkCache,
    overviews: OverviewCache,
}

impl TilePass {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            chunks: ChunkCache::default(),
            overviews: OverviewCache::default(),
        }
    }

    pub(crate) fn forget_unused(&mut self, textures: &mut Textures) {
        self.overviews.forget_unused(textures);
        self.chunks.forget_unused(textures.frame());
    }

    /// Cached quads name their textures, so they must go when images get others.
    pub(crate) fn forget_chunks(&mut self) {
        self.chunks = ChunkCache::default();
    }

    /// `to_clip` takes the scene to clip space.
    pub(crate) fn draw(
        &mut self,
        item: &TilesItem,
        frame: &Frame,
        to_clip: Affine2,
        textures: &mut Textures,
        batch: &mut Batch,
    ) {
        let Some(layer) = VisibleLayer::new(item, frame, to_clip) else {
            return;
        };
        let scale = frame.view.zoom * item.matrix.matrix2.determinant().abs().sqrt();
        let cell_pixels = scale * item.layer.lattice().matrix().matrix2.determinant().abs().sqrt();
        let is_overview = layer.cells.area() > OVERVIEW_CELLS && cell_pixels < OVERVIEW_PIXELS && scale < 1.0;
        if is_overview {
            self.overviews.draw(&layer, cell_pixels, textures, batch);
        } else if !batch.is_sorting() && ChunkCache::suits(&layer) {
            self.chunks.draw(&layer, &self.device, textures, batch);
        } else {
            let mut painter = TilePainter::new(item, frame, to_clip, textures, batch);
            painter.grid(layer.cells, layer.corners);
            painter.stacked(layer.cells, false);
            return;
        }
        // The caches hold only the grid.
        if item.tiles.stacked(layer.cells).next().is_some() {
            TilePainter::new(item, frame, to_clip, textures, batch).stacked(layer.cells, is_overview);
        }
    }
}
