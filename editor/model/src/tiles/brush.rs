//! The brush: what the tile tools paint with, and the painting itself.

use super::{Area, Stamp};
use backlot_document::{AssetPath, Cell, Document, TileId, Tiles};
use glam::IVec2;

#[derive(Clone, Debug, Default)]
pub struct Brush {
    /// Each cell gets one of the stamp's tiles by chance.
    pub random: bool,
    pub(crate) stamp: Stamp,
    /// The tile set that the palette shows.
    pub(crate) set: Option<AssetPath>,
    /// The selected cells. While there are any, painting stays inside them.
    pub(crate) marked: Area,
}

impl Brush {
    pub fn stamp(&self) -> &Stamp {
        &self.stamp
    }

    pub fn set(&self) -> Option<&AssetPath> {
        self.set.as_ref()
    }

    pub fn marked(&self) -> &Area {
        &self.marked
    }

    /// The palette turns to the stamp's first tile.
    pub fn set_stamp(&mut self, stamp: Stamp) {
        let first = stamp.cells().next().and_then(|(_, cell)| stamp.tiles().sets().get(cell.slot()));
        self.set = first.cloned().or(self.set.take());
        self.stamp = stamp;
    }

    /// Shows a tile set in the palette, with its first tile in hand.
    pub fn show_set(&mut self, path: &AssetPath, document: &Document) {
        let listed = document.tile_set(path).filter(|set| set.image.is_none()).and_then(|set| set.tiles.keys().next());
        self.set_stamp(Stamp::of(path, [(IVec2::ZERO, listed.copied().unwrap_or(TileId::default()))]));
    }

    pub(crate) fn rename_set(&mut self, old: &AssetPath, new: &AssetPath) {
        let paths = self.stamp.tiles_mut().sets_mut().iter_mut().chain(&mut self.set);
        paths.filter(|path| *path == old).for_each(|path| *path = new.clone());
    }

    /// The part of an area that may be painted.
    pub(crate) fn allowed(&self, area: Area) -> Area {
        if self.marked.is_empty() { area } else { area.intersection(&self.marked) }
    }
}

/// A stamp made ready for one layer.
pub(crate) struct Paint {
    size: IVec2,
    /// Row by row, with the layer's slots.
    cells: Vec<Cell>,
    /// For a random brush: each tile, after the sum of the weights up to it.
    chances: Vec<(f32, Cell)>,
}

impl Paint {
    /// Adds the tile sets that the stamp uses to `layer`.
    pub(crate) fn new(stamp: &Stamp, layer: &mut Tiles) -> Self {
        let size = stamp.size().max(IVec2::ONE);
        let mut cells = vec![Cell::EMPTY; size.x as usize * size.y as usize];
        let mut slots = vec![None; stamp.tiles().sets().len()];
        for (at, cell) in stamp.cells() {
            let slot = *slots[cell.slot()].get_or_insert_with(|| layer.slot_for(&stamp.tiles().sets()[cell.slot()]));
            cells[at.y as usize * size.x as usize + at.x as usize] =
                slot.map_or(Cell::EMPTY, |slot| Cell::new(slot, cell.tile(), cell.flips()));
        }
        Self { size, cells, chances: Vec::new() }
    }

    pub(crate) fn of(brush: &Brush, layer: &mut Tiles, document: &Document) -> Self {
        let mut paint = Self::new(&brush.stamp, layer);
        if brush.random {
            let mut sum = 0.0;
            for cell in paint.cells.iter().filter(|cell| !cell.is_empty()) {
                let set = layer.sets().get(cell.slot()).and_then(|path| document.tile_set(path));
                sum += set.map_or(1.0, |set| set.weight(cell.tile()));
                paint.chances.push((sum, *cell));
            }
        }
        paint
    }

    /// Repeats the stamp over an area, with a top left corner of it on `origin`. Its empty cells leave what is there.
    /// `seed` decides what a random brush picks for each cell.
    pub(crate) fn apply(&self, layer: &mut Tiles, area: &Area, origin: IVec2, seed: u64) {
        let mut row = Vec::new();
        for span in area.spans() {
            row.resize(span.len(), Cell::EMPTY);
            layer.read_row(span.start(), &mut row);
            let first = (span.start() - origin).rem_euclid(self.size);
            let pattern = &self.cells[first.y as usize * self.size.x as usize..][..self.size.x as usize];
            for ((x, cell), next) in (span.left..).zip(&mut row).zip(pattern.iter().cycle().skip(first.x as usize)) {
                let new = self.chances.last().map_or(*next, |(total, _)| {
                    let roll = backlot_document::noise(seed, IVec2::new(x, span.y)) * total;
                    self.chances[self.chances.partition_point(|(sum, _)| *sum <= roll).min(self.chances.len() - 1)].1
                });
                if !new.is_empty() {
                    *cell = new;
                }
            }
            layer.set_row(span.start(), &row);
        }
    }
}

pub(crate) fn erase(layer: &mut Tiles, area: &Area) {
    let Some(painted) = layer.bounds() else { return };
    let empty = vec![
        Cell::EMPTY;
        area.bounds().and_then(|area| area.intersection(painted)).map_or(0, |area| area.size().x as usize)
    ];
    area.within(painted).spans().iter().for_each(|span| layer.set_row(span.start(), &empty[..span.len()]));
}
