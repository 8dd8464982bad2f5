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

/// By the chunk's row, and then its column. A change copies one row, and not all.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Stacks(Arc<BTreeMap<i32, Arc<BTreeMap<i32, Stack>>>>);

fn key(at: IVec2) -> (i32, i32) {
    (at.y.div_euclid(CHUNK), at.x.div_euclid(CHUNK))
}

impl Stacks {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that may have tiles in some cells, row by row.
    pub(crate) fn within(&self, cells: CellRect) -> impl Iterator<Item = &Stack> {
        let (top, left) = key(cells.min);
        let (bottom, right) = key(cells.max.max(cells.min));
        let rows = self.0.range(top..=bottom);
        rows.flat_map(move |(_, row)| row.range(left..=right))
            .map(|(_, stack)| stack)
            .filter(move |stack| stack.bounds.intersection(cells).is_some())
    }

    pub(crate) fn of_chunk(&self, at: IVec2) -> &[Stacked] {
        let (row, column) = key(at);
        let stack = self.0.get(&row).and_then(|row| row.get(&column));
        stack.map_or(&[], |stack| &stack.tiles)
    }

    pub(crate) fn set(&mut self, at: IVec2, mut tiles: Vec<Stacked>) {
        tiles.sort_by_key(|tile| (tile.depth, tile.at.y, tile.at.x));
        if self.of_chunk(at) == tiles {
            return;
        }
        let (row, column) = key(at);
        let rows = Arc::make_mut(&mut self.0);
        let stacks = Arc::make_mut(rows.entry(row).or_default());
        let cells = tiles.iter().map(|tile| CellRect::spanning(tile.at, tile.at));
        let Some(bounds) = cells.reduce(CellRect::union) else {
            stacks.remove(&column);
            if stacks.is_empty() {
                rows.remove(&row);
            }
            return;
        };
        let offsets = tiles
            .iter()
            .map(|tile| tile.offset.x.unsigned_abs().max(tile.offset.y.unsigned_abs()));
        let reach = offsets.max().unwrap_or(0);
        stacks.insert(
            column,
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
