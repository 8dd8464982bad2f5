//! Tiles beside the grid: several in one cell, shifted off it, or see-through.

use super::cell::{CHUNK, Cell, CellRect};
use glam::{I16Vec2, IVec2};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Drawn over all of the layer's grid, in the order of `depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stacked {
    /// The cell that it belongs to: painting or erasing that removes it.
    pub at: IVec2,
    pub cell: Cell,
    /// In pixels.
    pub offset: I16Vec2,
    pub alpha: u8,
    pub depth: u32,
}

/// Those of one chunk; never empty.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Stack {
    pub tiles: Arc<[Stacked]>,
    pub bounds: CellRect,
    /// The largest offset, along either axis.
    pub reach: u16,
}

/// Keyed by the chunk's row and column.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Stacks(pub Arc<BTreeMap<(i32, i32), Stack>>);

fn key(at: IVec2) -> (i32, i32) {
    (at.y.div_euclid(CHUNK), at.x.div_euclid(CHUNK))
}

impl Stacks {
    pub(crate) fn of_chunk(&self, at: IVec2) -> &[Stacked] {
        self.0.get(&key(at)).map_or(&[], |stack| &stack.tiles)
    }

    pub(crate) fn set(&mut self, at: IVec2, mut tiles: Vec<Stacked>) {
        tiles.sort_by_key(|tile| (tile.depth, tile.at.y, tile.at.x));
        if self.of_chunk(at) == tiles {
            return;
        }
        let stacks = Arc::make_mut(&mut self.0);
        let cells = tiles.iter().map(|tile| CellRect::spanning(tile.at, tile.at));
        let Some(bounds) = cells.reduce(CellRect::union) else {
            stacks.remove(&key(at));
            return;
        };
        let offsets = tiles
            .iter()
            .map(|tile| tile.offset.x.unsigned_abs().max(tile.offset.y.unsigned_abs()));
        let reach = offsets.max().unwrap_or(0);
        stacks.insert(
            key(at),
            Stack {
                tiles: tiles.into(),
                bounds,
                reach,
            },
        );
    }

    pub(crate) fn extend(&mut self, tiles: impl IntoIterator<Item = Stacked>) {
        let mut chunks = BTreeMap::<_, Vec<Stacked>>::new();
        for tile in tiles {
            if !tile.cell.is_empty() && CellRect::ALL.contains(tile.at) {
                let stack = chunks
                    .entry(key(tile.at))
                    .or_insert_with(|| self.of_chunk(tile.at).to_vec());
                stack.push(tile);
            }
        }
        for tiles in chunks.into_values() {
            self.set(tiles[0].at, tiles);
        }
    }
}
