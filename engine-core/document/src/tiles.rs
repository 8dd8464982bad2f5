//! The cells of a tile layer: unbounded, sparse and copy-on-write.
//!
//! A layer is a map of regions, a region a table of chunks, a chunk an array of cells. Clones share all three, so
//! the copy that undo keeps holds only the chunks that a stroke touched, and caches tell what changed by pointer.

use crate::stacked::Stacks;
use crate::{AssetPath, Stacked, TileId};
use glam::{IVec2, ivec2};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// Cells along the side of a chunk.
pub const CHUNK: i32 = 32;
/// Cells along the side of a region.
pub const REGION: i32 = 256;
const CHUNKS: i32 = REGION / CHUNK;
/// No cell lies further from the origin, which keeps all sums of cell positions far from overflow.
const REACH: i32 = 1 << 22;

/// How a tile is mirrored, as in Tiled: the diagonal, which swaps x and y, applies first. On a hexagonal layer
/// `diagonal` instead turns the tile by 60° and `hex_turn` by 120°, after the mirroring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flips {
    pub x: bool,
    pub y: bool,
    pub diagonal: bool,
    pub hex_turn: bool,
}

impl Flips {
    /// From the top four bits of a word, where Tiled keeps them too.
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        let bit = |place: u32| bits >> place & 1 != 0;
        Self {
            x: bit(31),
            y: bit(30),
            diagonal: bit(29),
            hex_turn: bit(28),
        }
    }

    #[inline]
    pub fn to_bits(self) -> u32 {
        u32::from(self.x) << 31
            | u32::from(self.y) << 30
            | u32::from(self.diagonal) << 29
            | u32::from(self.hex_turn) << 28
    }
}

/// One placed tile: 4 bits of flips, 8 for the layer's tile set slot plus one, and 20 for the tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(u32);

impl Cell {
    pub const EMPTY: Self = Self(0);
    pub(crate) const SLOTS: usize = 255;

    /// `slot` comes from [`Tiles::slot_for`].
    #[inline]
    pub fn new(slot: u8, tile: TileId, flips: Flips) -> Self {
        Self(flips.to_bits() | u32::from(slot.saturating_add(1)) << 20 | tile.0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The index of its tile set in [`Tiles::sets`].
    #[inline]
    pub fn slot(self) -> usize {
        usize::from(((self.0 >> 20) as u8).wrapping_sub(1))
    }

    #[inline]
    pub fn tile(self) -> TileId {
        TileId(self.0 & 0xf_ffff)
    }

    #[inline]
    pub fn flips(self) -> Flips {
        Flips::from_bits(self.0)
    }

    /// The same for every cell that shows the same tile, however it is flipped; 0 when empty.
    #[inline]
    pub fn key(self) -> u32 {
        self.0 & 0x0fff_ffff
    }
}

/// A rectangle of cells; both corners belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl CellRect {
    /// Every cell that a layer can hold.
    pub const ALL: Self = Self {
        min: IVec2::splat(-REACH),
        max: IVec2::splat(REACH - 1),
    };

    pub fn spanning(a: IVec2, b: IVec2) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    pub fn area(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    #[inline]
    pub fn contains(self, at: IVec2) -> bool {
        at.cmpge(self.min).all() && at.cmple(self.max).all()
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| ivec2(x, y)))
    }
}

/// A number from 0 up to 1 that looks random, and is always the same for a seed and a cell.
#[inline]
pub fn noise(seed: u64, at: IVec2) -> f32 {
    let place = u64::from(at.x as u32) << 32 | u64::from(at.y as u32);
    (xxhash_rust::xxh3::xxh3_64_with_seed(&place.to_le_bytes(), seed) >> 40) as f32 / (1 << 24) as f32
}

/// Never empty while it is part of a layer.
#[derive(Clone, PartialEq, Eq)]
pub struct Chunk {
    cells: [Cell; (CHUNK * CHUNK) as usize],
    /// For each row, a bit for each cell that holds a tile.
    filled: [u32; CHUNK as usize],
}

impl Chunk {
    const BLANK: Self = Self {
        cells: [Cell::EMPTY; _],
        filled: [0; _],
    };

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Cell> {
        self.cells.chunks_exact(CHUNK as usize)
    }

    /// The same on every platform.
    pub(crate) fn to_bytes(&self) -> [u8; 4 * (CHUNK * CHUNK) as usize] {
        let mut bytes = [0; _];
        for (four, cell) in bytes.as_chunks_mut().0.iter_mut().zip(&self.cells) {
            *four = cell.0.to_le_bytes();
        }
        bytes
    }

    #[inline]
    fn row(&self, y: i32) -> &[Cell] {
        &self.cells[(y * CHUNK) as usize..][..CHUNK as usize]
    }

    fn bounds(&self, origin: IVec2) -> Option<CellRect> {
        let columns = self.filled.iter().fold(0, |all, row| all | row);
        let top = self.filled.iter().position(|row| *row != 0)? as i32;
        let bottom = self.filled.iter().rposition(|row| *row != 0)? as i32;
        let (left, right) = (columns.trailing_zeros() as i32, columns.ilog2() as i32);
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
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        self.chunks == other.chunks
    }
}

impl Eq for Region {}

impl Region {
    fn bounds(&self, origin: IVec2) -> Option<CellRect> {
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

    /// Its chunks, row by row, each with its first cell counted from the region's.
    pub fn chunks(&self) -> impl Iterator<Item = (IVec2, &Arc<Chunk>)> {
        (0..)
            .zip(&self.chunks)
            .filter_map(|(i, chunk)| Some((ivec2(i % CHUNKS, i / CHUNKS) * CHUNK, chunk.as_ref()?)))
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Tiles {
    sets: Vec<AssetPath>,
    /// Keyed by row, then column.
    regions: BTreeMap<(i32, i32), Arc<Region>>,
    stacks: Stacks,
}

/// The key of the region that holds a cell, and the place of its chunk in that region.
#[inline]
fn locate(at: IVec2) -> ((i32, i32), usize) {
    let chunk = ivec2(at.x.rem_euclid(REGION), at.y.rem_euclid(REGION)) / CHUNK;
    (
        (at.y.div_euclid(REGION), at.x.div_euclid(REGION)),
        (chunk.y * CHUNKS + chunk.x) as usize,
    )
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
        if slot == self.sets.len() && slot < Cell::SLOTS {
            self.sets.push(set.clone());
        }
        (slot < Cell::SLOTS).then_some(slot as u8)
    }

    pub fn is_empty(&self) -> bool {
        self.regions.is_empty() && self.stacks.0.is_empty()
    }

    /// The chunk that holds a cell.
    #[inline]
    pub fn chunk(&self, at: IVec2) -> Option<&Arc<Chunk>> {
        let (key, index) = locate(at);
        self.regions.get(&key)?.chunks[index].as_ref()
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
            let (x, y) = (start.x.rem_euclid(CHUNK) as usize, start.y.rem_euclid(CHUNK));
            let (part, rest) = cells.split_at(cells.len().min(CHUNK as usize - x));
            let old = self.chunk(start).map_or(&Chunk::BLANK, |chunk| chunk).row(y);
            if old[x..x + part.len()] != *part && CellRect::ALL.contains(start) {
                self.write(start, part);
            }
            (start.x, cells) = (start.x.saturating_add(part.len() as i32), rest);
        }
    }

    fn write(&mut self, start: IVec2, cells: &[Cell]) {
        let (key, index) = locate(start);
        let region = Arc::make_mut(self.regions.entry(key).or_insert_with(|| {
            Arc::new(Region {
                chunks: [const { None }; _],
                bounds: OnceLock::new(),
            })
        }));
        region.bounds.take();
        let chunk = Arc::make_mut(region.chunks[index].get_or_insert_with(|| Arc::new(Chunk::BLANK)));
        let (x, y) = (start.x.rem_euclid(CHUNK), start.y.rem_euclid(CHUNK));
        chunk.cells[(y * CHUNK + x) as usize..][..cells.len()].copy_from_slice(cells);
        let filled = chunk
            .row(y)
            .iter()
            .rev()
            .fold(0, |bits, cell| bits << 1 | u32::from(!cell.is_empty()));
        chunk.filled[y as usize] = filled;
        if filled == 0 && chunk.filled == Chunk::BLANK.filled {
            region.chunks[index] = None;
            if region.chunks.iter().all(Option::is_none) {
                self.regions.remove(&key);
            }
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
            (start.x, cells) = (start.x.saturating_add(part.len() as i32), rest);
        }
    }

    /// The region that holds a cell.
    pub(crate) fn region(&self, at: IVec2) -> Option<&Arc<Region>> {
        self.regions.get(&locate(at).0)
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
        self.chunks()
            .flat_map(|(_, chunk)| chunk.filled)
            .map(|row| u64::from(row.count_ones()))
            .sum::<u64>()
            + self.stacked(CellRect::ALL).count() as u64
    }

    /// The smallest rectangle around all tiles.
    pub fn bounds(&self) -> Option<CellRect> {
        self.grid_bounds()
            .into_iter()
            .chain(self.stacks.0.values().map(|stack| stack.bounds))
            .reduce(CellRect::union)
    }

    /// The first cells of the chunks that are not the very same in both layers.
    pub(crate) fn differing_chunks(&self, other: &Self) -> Vec<IVec2> {
        let mut found = Vec::new();
        for (ours, theirs) in [(self, other), (other, self)] {
            let shared = |(key, region): &(&(i32, i32), &Arc<Region>)| {
                theirs.regions.get(key).is_some_and(|same| Arc::ptr_eq(same, region))
            };
            for (&(y, x), region) in ours.regions.iter().filter(|entry| !shared(entry)) {
                let chunks = region.chunks().map(|(at, chunk)| (at + ivec2(x, y) * REGION, chunk));
                found.extend(
                    chunks
                        .filter(|(at, chunk)| !theirs.chunk(*at).is_some_and(|same| Arc::ptr_eq(same, chunk)))
                        .map(|(at, _)| at),
                );
            }
        }
        found
    }

    /// The stacked tiles that belong to some cells, chunk by chunk.
    pub fn stacked(&self, cells: CellRect) -> impl Iterator<Item = &Stacked> {
        let stacks = self
            .stacks
            .0
            .values()
            .filter(move |stack| stack.bounds.intersection(cells).is_some());
        stacks
            .flat_map(|stack| stack.tiles.iter())
            .filter(move |tile| cells.contains(tile.at))
    }

    /// How many pixels a stacked tile may lie off its cell.
    pub fn stack_reach(&self) -> f32 {
        self.stacks
            .0
            .values()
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
        let touched = self
            .stacks
            .0
            .values()
            .filter(|stack| stack.bounds.intersection(cells).is_some());
        for stack in touched.cloned().collect::<Vec<_>>() {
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
            apart.stacks = if self.stacks == other.stacks {
                Stacks::default()
            } else {
                apart.stacks
            };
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
        let agree = self.has_slots_of(other);
        let same = |a: Cell, b: Cell| {
            let set = |tiles: &Self, cell: Cell| tiles.sets.get(cell.slot()).cloned();
            if agree {
                a == b
            } else {
                (set(self, a), a.tile(), a.flips()) == (set(other, b), b.tile(), b.flips())
            }
        };
        let mut chunks = if agree {
            self.differing_chunks(other)
        } else {
            self.chunks().chain(other.chunks()).map(|(at, _)| at).collect()
        };
        chunks.sort_by_key(|at| at.to_array());
        chunks.dedup();
        let cells = chunks
            .into_iter()
            .flat_map(|at| CellRect::spanning(at, at + CHUNK - 1).cells());
        let mut found = Vec::from_iter(cells.filter(|at| !same(self.get(*at), other.get(*at))));
        if !agree || self.stacks != other.stacks {
            let bare = |tile: &Stacked| Stacked {
                cell: Cell::EMPTY,
                ..*tile
            };
            let differs = |at: &IVec2| {
                !self.stacked_at(*at).map(bare).eq(other.stacked_at(*at).map(bare))
                    || self
                        .stacked_at(*at)
                        .zip(other.stacked_at(*at))
                        .any(|(a, b)| !same(a.cell, b.cell))
            };
            found.extend(
                self.stacked(CellRect::ALL)
                    .chain(other.stacked(CellRect::ALL))
                    .map(|tile| tile.at)
                    .filter(differs),
            );
        }
        found.sort_by_key(|at| (at.y, at.x));
        found.dedup();
        found
    }

    pub(crate) fn set_stack(&mut self, chunk: IVec2, tiles: Vec<Stacked>) {
        self.stacks.set(chunk, tiles);
    }

    fn grid_bounds(&self) -> Option<CellRect> {
        self.regions()
            .filter_map(|(origin, region)| region.bounds(origin))
            .reduce(CellRect::union)
    }

    /// Takes over the regions of another layer, in place of its own there. `None` if that makes too many tile sets.
    pub(crate) fn absorb(&mut self, mut other: Self) -> Option<()> {
        if self.sets.starts_with(&other.sets) {
            self.regions.extend(std::mem::take(&mut other.regions));
            return Some(());
        }
        for at in other
            .chunks()
            .flat_map(|(at, _)| CellRect::spanning(at, at + CHUNK - 1).cells())
        {
            let cell = other.get(at);
            if let Some(set) = other.sets.get(cell.slot()) {
                let slot = self.slot_for(set)?;
                self.set(at, Cell::new(slot, cell.tile(), cell.flips()));
            }
        }
        Some(())
    }
}

impl std::fmt::Debug for Tiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tiles({} in {:?} from {:?})", self.count(), self.bounds(), self.sets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    fn cell(number: u32) -> Cell {
        Cell::new(0, TileId(number), Flips::default())
    }

    #[test]
    fn a_layer_behaves_as_a_map_of_cells() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut tiles, mut model) = (Tiles::default(), HashMap::new());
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
        model.keys().for_each(|at| tiles.set(*at, Cell::EMPTY));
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
