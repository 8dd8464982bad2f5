//! The cells of a tile layer: unbounded, sparse and copy-on-write.
//!
//! A layer is a map of regions, a region a table of chunks, a chunk an array of cells. Clones share all three, so
//! the copy that undo keeps holds only the chunks that a stroke touched, and caches tell what changed by pointer.

use super::cell::{CHUNK, Cell, CellRect, REGION};
use super::chunk::{Chunk, Region};
use super::file::MOST_CHUNKS;
use super::stacked::{Stacked, Stacks};
use crate::base::{AssetPath, TilesError};
use glam::{IVec2, ivec2};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Tiles {
    sets: Vec<AssetPath>,
    /// Keyed by row, then column.
    regions: BTreeMap<(i32, i32), Arc<Region>>,
    stacks: Stacks,
}

impl Tiles {
    /// The tile sets that cells refer to by slot.
    pub fn sets(&self) -> &[AssetPath] {
        &self.sets
    }

    pub fn sets_mut(&mut self) -> &mut [AssetPath] {
        &mut self.sets
    }

    /// No tiles, but slots for these tile sets.
    pub fn with_sets(sets: Vec<AssetPath>) -> Self {
        Self {
            sets,
            ..Self::default()
        }
    }

    /// The slot of a tile set, which is added if it is new. `None` once the layer uses 255 others.
    pub fn slot_for(&mut self, set: &AssetPath) -> Option<u8> {
        let slot = self
            .sets
            .iter()
            .position(|known| known == set)
            .unwrap_or(self.sets.len());
        if slot >= Cell::SLOTS {
            return None;
        }
        if slot == self.sets.len() {
            self.sets.push(set.clone());
        }
        Some(slot as u8)
    }

    pub fn is_empty(&self) -> bool {
        self.regions.is_empty() && self.stacks.is_empty()
    }

    /// The chunk that holds a cell.
    #[inline]
    pub fn chunk(&self, at: IVec2) -> Option<&Arc<Chunk>> {
        self.regions.get(&region_key(at))?.chunk(at)
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> Cell {
        self.chunk(at).map_or(Cell::EMPTY, |chunk| {
            chunk.row(at.y.rem_euclid(CHUNK))[at.x.rem_euclid(CHUNK) as usize]
        })
    }

    pub fn set(&mut self, at: IVec2, cell: Cell) {
        self.set_row(at, &[cell]);
    }

    /// Writes cells from `start` rightwards. Chunks that already hold them stay shared. Cells outside
    /// [`CellRect::ALL`] are dropped.
    pub fn set_row(&mut self, mut start: IVec2, mut cells: &[Cell]) {
        while !cells.is_empty() {
            let x = start.x.rem_euclid(CHUNK) as usize;
            let y = start.y.rem_euclid(CHUNK);
            let (part, rest) = cells.split_at(cells.len().min(CHUNK as usize - x));
            let old = self.chunk(start).map_or(&Chunk::BLANK, |chunk| chunk).row(y);
            if old[x..x + part.len()] != *part && CellRect::ALL.contains(start) {
                self.write(start, part);
            }
            start.x = start.x.saturating_add(part.len() as i32);
            cells = rest;
        }
    }

    fn write(&mut self, start: IVec2, cells: &[Cell]) {
        let key = region_key(start);
        let region = self.regions.entry(key).or_insert_with(|| Arc::new(Region::empty()));
        let is_now_empty = Arc::make_mut(region).write(start, cells);
        if is_now_empty {
            self.regions.remove(&key);
        }
    }

    /// Fills `cells` with the row that runs rightwards from `start`.
    pub fn read_row(&self, mut start: IVec2, mut cells: &mut [Cell]) {
        while !cells.is_empty() {
            let x = start.x.rem_euclid(CHUNK) as usize;
            let (part, rest) = cells.split_at_mut(cells.len().min(CHUNK as usize - x));
            let row = self
                .chunk(start)
                .map_or(&Chunk::BLANK, |chunk| chunk)
                .row(start.y.rem_euclid(CHUNK));
            part.copy_from_slice(&row[x..x + part.len()]);
            start.x = start.x.saturating_add(part.len() as i32);
            cells = rest;
        }
    }

    /// The region that holds a cell.
    pub(crate) fn region(&self, at: IVec2) -> Option<&Arc<Region>> {
        self.regions.get(&region_key(at))
    }

    /// The grid's cells in those regions whose first cell is `wanted`.
    pub(crate) fn within_regions(&self, wanted: impl Fn(IVec2) -> bool) -> Self {
        let mut part = Self {
            stacks: Stacks::default(),
            ..self.clone()
        };
        part.remove_regions(|origin| !wanted(origin));
        part
    }

    /// Erases the grid in those regions whose first cell is `unwanted`.
    pub(crate) fn remove_regions(&mut self, unwanted: impl Fn(IVec2) -> bool) {
        self.regions.retain(|&(y, x), _| !unwanted(ivec2(x, y) * REGION));
    }

    /// Each region with its first cell, row by row.
    pub fn regions(&self) -> impl Iterator<Item = (IVec2, &Arc<Region>)> {
        self.regions
            .iter()
            .map(|(&(y, x), region)| (ivec2(x, y) * REGION, region))
    }

    /// Each chunk with its first cell.
    pub fn chunks(&self) -> impl Iterator<Item = (IVec2, &Arc<Chunk>)> {
        self.regions()
            .flat_map(|(origin, region)| region.chunks().map(move |(at, chunk)| (origin + at, chunk)))
    }

    pub fn count(&self) -> u64 {
        let in_grid: u64 = self.chunks().map(|(_, chunk)| chunk.count()).sum();
        in_grid + self.stacked(CellRect::ALL).count() as u64
    }

    /// The smallest rectangle around all tiles.
    pub fn bounds(&self) -> Option<CellRect> {
        self.grid_bounds()
            .into_iter()
            .chain(self.stacks.within(CellRect::ALL).map(|stack| stack.bounds))
            .reduce(CellRect::union)
    }

    /// The first cells of the chunks that are not the very same in both layers.
    pub(crate) fn differing_chunks(&self, other: &Self) -> Vec<IVec2> {
        let mut found = Vec::new();
        for (ours, theirs) in [(self, other), (other, self)] {
            for (origin, region) in ours.regions() {
                if theirs.region(origin).is_some_and(|same| Arc::ptr_eq(same, region)) {
                    continue;
                }
                for (at, chunk) in region.chunks() {
                    if !theirs.chunk(origin + at).is_some_and(|same| Arc::ptr_eq(same, chunk)) {
                        found.push(origin + at);
                    }
                }
            }
        }
        found
    }

    /// The stacked tiles that belong to some cells, chunk by chunk.
    pub fn stacked(&self, cells: CellRect) -> impl Iterator<Item = &Stacked> {
        self.stacks
            .within(cells)
            .flat_map(|stack| stack.tiles.iter())
            .filter(move |tile| cells.contains(tile.at))
    }

    /// How many pixels a stacked tile may lie off its cell.
    pub fn stack_reach(&self) -> f32 {
        self.stacks
            .within(CellRect::ALL)
            .map(|stack| stack.reach)
            .max()
            .unwrap_or(0)
            .into()
    }

    pub fn stack(&mut self, tiles: impl IntoIterator<Item = Stacked>) {
        self.stacks.extend(tiles);
    }

    /// Removes the stacked tiles, within `cells`, of the cells that `gone` picks.
    pub fn unstack(&mut self, cells: CellRect, gone: impl Fn(IVec2) -> bool) {
        for stack in self.stacks.within(cells).cloned().collect::<Vec<_>>() {
            self.stacks.set(
                stack.bounds.min,
                stack.tiles.iter().filter(|tile| !gone(tile.at)).copied().collect(),
            );
        }
    }

    /// The same with only the regions, and the stacked tiles, that another layer does not have just so.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn apart_from(&self, other: &Self) -> Self {
        let mut apart = self.clone();
        if self.has_slots_of(other) {
            apart
                .regions
                .retain(|key, region| other.regions.get(key) != Some(region));
            if self.stacks == other.stacks {
                apart.stacks = Stacks::default();
            }
        }
        apart
    }

    /// Whether a slot that both have means the same tile set in both.
    fn has_slots_of(&self, other: &Self) -> bool {
        self.sets.iter().zip(&other.sets).all(|(a, b)| a == b)
    }

    /// The stacked tiles of one cell.
    pub(crate) fn stacked_at(&self, at: IVec2) -> impl Iterator<Item = &Stacked> {
        self.stacks.of_chunk(at).iter().filter(move |tile| tile.at == at)
    }

    /// The cells that show something else in another layer, row by row.
    pub fn differing_cells(&self, other: &Self) -> Vec<IVec2> {
        let slots_agree = self.has_slots_of(other);
        let same = |a: Cell, b: Cell| {
            if slots_agree {
                return a == b;
            }
            self.sets.get(a.slot()) == other.sets.get(b.slot()) && a.tile() == b.tile() && a.flips() == b.flips()
        };
        let mut chunks = if slots_agree {
            self.differing_chunks(other)
        } else {
            self.chunks().chain(other.chunks()).map(|(at, _)| at).collect()
        };
        chunks.sort_by_key(|at| at.to_array());
        chunks.dedup();
        let mut found = Vec::new();
        for origin in chunks {
            let cells = CellRect::spanning(origin, origin + CHUNK - 1).cells();
            found.extend(cells.filter(|at| !same(self.get(*at), other.get(*at))));
        }
        if slots_agree {
            found.extend(self.restacked_cells(other, CellRect::ALL));
        } else {
            let placing = |tile: &Stacked| Stacked {
                cell: Cell::EMPTY,
                ..*tile
            };
            for &Stacked { at, .. } in self.stacked(CellRect::ALL).chain(other.stacked(CellRect::ALL)) {
                let is_same = self.stacked_at(at).map(placing).eq(other.stacked_at(at).map(placing))
                    && self
                        .stacked_at(at)
                        .zip(other.stacked_at(at))
                        .all(|(a, b)| same(a.cell, b.cell));
                if !is_same {
                    found.push(at);
                }
            }
        }
        found.sort_by_key(|at| (at.y, at.x));
        found.dedup();
        found
    }

    /// The cells within a rectangle that have other stacked tiles in a layer with the same slots, in no order.
    pub fn restacked_cells(&self, other: &Self, within: CellRect) -> Vec<IVec2> {
        let mut by_cell = BTreeMap::<[i32; 2], [Vec<&Stacked>; 2]>::new();
        for (side, (ours, theirs)) in [(self, other), (other, self)].into_iter().enumerate() {
            for stack in ours.stacks.within(within) {
                if !std::ptr::eq(&*stack.tiles, theirs.stacks.of_chunk(stack.bounds.min)) {
                    for tile in stack.tiles.iter().filter(|tile| within.contains(tile.at)) {
                        by_cell.entry(tile.at.to_array()).or_default()[side].push(tile);
                    }
                }
            }
        }
        let differing = by_cell.into_iter().filter(|(_, [ours, theirs])| ours != theirs);
        differing.map(|(at, _)| at.into()).collect()
    }

    /// Appends a few bytes that tell it from another layer, to be hashed. That costs the regions that have changed since
    /// the last time. A game only ever takes stacked tiles away, so their number is enough.
    pub fn write_digest(&self, bytes: &mut Vec<u8>) {
        for (origin, region) in self.regions() {
            bytes.extend(origin.to_array().map(i32::to_le_bytes).as_flattened());
            bytes.extend(region.digest().to_le_bytes());
        }
        for stack in self.stacks.within(CellRect::ALL) {
            bytes.extend((stack.tiles.len() as u32).to_le_bytes());
        }
    }

    /// Whether it has more cells than a file may hold.
    pub fn is_too_large(&self) -> bool {
        let most_in_a_region = (REGION / CHUNK).pow(2) as usize;
        self.regions.len() * most_in_a_region > MOST_CHUNKS && self.chunks().count() > MOST_CHUNKS
    }

    pub(crate) fn set_stack(&mut self, chunk: IVec2, tiles: Vec<Stacked>) {
        self.stacks.set(chunk, tiles);
    }

    fn grid_bounds(&self) -> Option<CellRect> {
        self.regions()
            .filter_map(|(origin, region)| region.bounds(origin))
            .reduce(CellRect::union)
    }

    /// Takes over the regions of another layer, in place of its own there.
    pub(crate) fn absorb(&mut self, other: Self) -> Result<(), TilesError> {
        if self.sets.starts_with(&other.sets) {
            self.regions.extend(other.regions);
            return Ok(());
        }
        for (origin, _) in other.chunks() {
            for at in CellRect::spanning(origin, origin + CHUNK - 1).cells() {
                let cell = other.get(at);
                if let Some(set) = other.sets.get(cell.slot()) {
                    let slot = self.slot_for(set).ok_or(TilesError::TooManySetsInRegions)?;
                    self.set(at, Cell::new(slot, cell.tile(), cell.flips()));
                }
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for Tiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tiles({} in {:?} from {:?})", self.count(), self.bounds(), self.sets)
    }
}

/// The key of the region that holds a cell.
#[inline]
fn region_key(at: IVec2) -> (i32, i32) {
    (at.y.div_euclid(REGION), at.x.div_euclid(REGION))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiles::cell::{Flips, TileId};
    use std::collections::HashMap;

    fn cell(number: u32) -> Cell {
        Cell::new(0, TileId(number), Flips::default())
    }

    #[test]
    fn a_layer_behaves_as_a_map_of_cells() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut tiles = Tiles::default();
        let mut model = HashMap::new();
        for _ in 0..400 {
            let start = ivec2(rng.i32(-400..400), rng.i32(-400..400));
            let row: Vec<_> = (0..rng.i32(1..70))
                .map(|_| if rng.bool() { cell(rng.u32(..9)) } else { Cell::EMPTY })
                .collect();
            tiles.set_row(start, &row);
            model.extend((0..).zip(row).map(|(x, cell)| (start + ivec2(x, 0), cell)));
        }
        assert!(model.iter().all(|(at, cell)| tiles.get(*at) == *cell));
        model.retain(|_, cell| !cell.is_empty());
        assert_eq!(tiles.count(), model.len() as u64);
        assert_eq!(
            tiles.bounds(),
            model
                .keys()
                .map(|at| CellRect::spanning(*at, *at))
                .reduce(CellRect::union)
        );
        for at in model.keys() {
            tiles.set(*at, Cell::EMPTY);
        }
        assert_eq!(tiles, Tiles::default());
    }

    #[test]
    fn a_copy_shares_the_chunks_that_were_not_touched() {
        let mut tiles = Tiles::default();
        tiles.set_row(IVec2::ZERO, &[cell(1); 64]);
        let before = tiles.clone();
        tiles.set(ivec2(1, 1), cell(2));
        let shared = |at| Arc::ptr_eq(tiles.chunk(at).unwrap(), before.chunk(at).unwrap());
        assert!(!shared(IVec2::ZERO) && shared(ivec2(40, 0)));
        assert_eq!(before.get(ivec2(1, 1)), Cell::EMPTY);
    }
}
