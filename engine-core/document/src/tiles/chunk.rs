//! The two blocks that a layer is made of: a chunk of cells, and a region of chunks.

use super::cell::{CHUNK, Cell, CellRect, REGION};
use glam::{IVec2, ivec2};
use std::sync::{Arc, OnceLock};

/// Chunks along the side of a region.
const CHUNKS: i32 = REGION / CHUNK;

/// Never empty while it is part of a layer.
#[derive(Clone, PartialEq, Eq)]
pub struct Chunk {
    cells: [Cell; (CHUNK * CHUNK) as usize],
    /// For each row, a bit for each cell that holds a tile.
    filled: [u32; CHUNK as usize],
}

impl Chunk {
    pub(super) const BLANK: Self = Self {
        cells: [Cell::EMPTY; _],
        filled: [0; _],
    };

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Cell> {
        self.cells.chunks_exact(CHUNK as usize)
    }

    /// How many cells hold a tile.
    pub(super) fn count(&self) -> u64 {
        self.filled.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// The same on every platform.
    pub fn to_bytes(&self) -> [u8; 4 * (CHUNK * CHUNK) as usize] {
        let mut bytes = [0; _];
        for (four, cell) in bytes.as_chunks_mut().0.iter_mut().zip(&self.cells) {
            *four = cell.0.to_le_bytes();
        }
        bytes
    }

    #[inline]
    pub(super) fn row(&self, y: i32) -> &[Cell] {
        &self.cells[(y * CHUNK) as usize..][..CHUNK as usize]
    }

    pub(super) fn bounds(&self, origin: IVec2) -> Option<CellRect> {
        let columns = self.filled.iter().fold(0, |all, row| all | row);
        let top = self.filled.iter().position(|row| *row != 0)? as i32;
        let bottom = self.filled.iter().rposition(|row| *row != 0)? as i32;
        let left = columns.trailing_zeros() as i32;
        let right = columns.ilog2() as i32;
        Some(CellRect {
            min: origin + ivec2(left, top),
            max: origin + ivec2(right, bottom),
        })
    }
}

/// Never empty while it is part of a layer.
#[derive(Clone)]
pub struct Region {
    chunks: [Option<Arc<Chunk>>; (CHUNKS * CHUNKS) as usize],
    /// Counted from its first cell, and kept until the next write: every frame asks for a layer's bounds.
    bounds: OnceLock<Option<CellRect>>,
    /// Kept in the same way: a network game hashes its state again and again.
    digest: OnceLock<u64>,
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        self.chunks == other.chunks
    }
}

impl Eq for Region {}

impl Region {
    pub(super) fn bounds(&self, origin: IVec2) -> Option<CellRect> {
        let local = self.bounds.get_or_init(|| {
            self.chunks()
                .filter_map(|(at, chunk)| chunk.bounds(at))
                .reduce(CellRect::union)
        });
        local.map(|rect| CellRect {
            min: rect.min + origin,
            max: rect.max + origin,
        })
    }

    pub(super) fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
            for (at, chunk) in self.chunks() {
                hasher.update(at.to_array().map(i32::to_le_bytes).as_flattened());
                hasher.update(&chunk.to_bytes());
            }
            hasher.digest()
        })
    }

    /// Its chunks, row by row, each with its first cell counted from the region's.
    pub fn chunks(&self) -> impl Iterator<Item = (IVec2, &Arc<Chunk>)> {
        let origin = |index: i32| ivec2(index % CHUNKS, index / CHUNKS) * CHUNK;
        (0..)
            .zip(&self.chunks)
            .filter_map(move |(index, chunk)| Some((origin(index), chunk.as_ref()?)))
    }

    pub(super) fn empty() -> Self {
        Self {
            chunks: [const { None }; _],
            bounds: OnceLock::new(),
            digest: OnceLock::new(),
        }
    }

    /// The place of the chunk that holds a cell of the layer.
    #[inline]
    fn index(at: IVec2) -> usize {
        let chunk = ivec2(at.x.rem_euclid(REGION), at.y.rem_euclid(REGION)) / CHUNK;
        (chunk.y * CHUNKS + chunk.x) as usize
    }

    #[inline]
    pub(super) fn chunk(&self, at: IVec2) -> Option<&Arc<Chunk>> {
        self.chunks[Self::index(at)].as_ref()
    }

    /// Writes cells that lie in one row of one chunk. Returns whether that has left the region empty.
    pub(super) fn write(&mut self, start: IVec2, cells: &[Cell]) -> bool {
        self.bounds.take();
        self.digest.take();
        let index = Self::index(start);
        let chunk = Arc::make_mut(self.chunks[index].get_or_insert_with(|| Arc::new(Chunk::BLANK)));
        let x = start.x.rem_euclid(CHUNK);
        let y = start.y.rem_euclid(CHUNK);
        chunk.cells[(y * CHUNK + x) as usize..][..cells.len()].copy_from_slice(cells);
        let filled = chunk
            .row(y)
            .iter()
            .rev()
            .fold(0, |bits, cell| bits << 1 | u32::from(!cell.is_empty()));
        chunk.filled[y as usize] = filled;
        if filled != 0 || chunk.filled != Chunk::BLANK.filled {
            return false;
        }
        self.chunks[index] = None;
        self.chunks.iter().all(Option::is_none)
    }
}
