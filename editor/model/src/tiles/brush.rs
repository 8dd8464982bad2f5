//! The brush: what the tile tools paint with, and the painting itself.

use super::stamp::Stamp;
use backlot_document::{Area, AssetKind, AssetPath, Cell, CellRect, Document, Stacked, TerrainPick, TileId, Tiles};
use glam::IVec2;
use std::collections::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Brush {
    /// Each cell gets one of the stamp's tiles by chance.
    pub(crate) random: bool,
    pub(crate) stamp: Stamp,
    /// While there is one, the tools paint it instead of the stamp.
    pub(crate) terrain: Option<TerrainPick>,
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

    pub fn terrain(&self) -> Option<&TerrainPick> {
        self.terrain.as_ref()
    }

    /// The palette turns to the stamp's first tile.
    pub(crate) fn set_stamp(&mut self, stamp: Stamp) {
        let first = stamp
            .cells()
            .next()
            .and_then(|(_, cell)| stamp.tiles().sets().get(cell.slot()));
        self.set = first.cloned().or(self.set.take());
        self.stamp = stamp;
        self.terrain = None;
    }

    /// Shows a tile set in the palette, with its first tile in hand.
    pub fn show_set(&mut self, path: &AssetPath, document: &Document) {
        let listed = document
            .tile_set(path)
            .filter(|set| set.image.is_none())
            .and_then(|set| set.tiles.keys().next());
        self.set_stamp(Stamp::of(
            path,
            [(IVec2::ZERO, listed.copied().unwrap_or(TileId::default()))],
        ));
    }

    pub(crate) fn rename_set(&mut self, old: &AssetPath, new: &AssetPath) {
        let paths = self
            .stamp
            .tiles_mut()
            .sets_mut()
            .iter_mut()
            .chain(&mut self.set)
            .chain(self.terrain.as_mut().map(|pick| &mut pick.tile_set));
        for path in paths.filter(|path| *path == old) {
            *path = new.clone();
        }
    }

    /// The tile sets that it paints with.
    pub(crate) fn sets(&self) -> impl Iterator<Item = &AssetPath> {
        let terrain = self.terrain.as_ref().map(|pick| &pick.tile_set);
        self.stamp.tiles().sets().iter().chain(&self.set).chain(terrain)
    }

    /// The part of an area that may be painted.
    pub(crate) fn allowed(&self, area: Area) -> Area {
        if self.marked.is_empty() {
            area
        } else {
            area.intersection(&self.marked)
        }
    }

    /// Lets go of a terrain or a tile set that is gone, or that a newly selected layer with these `sets` does not use.
    pub(crate) fn fit_to_layer(&mut self, document: &Document, sets: &[AssetPath], is_newly_selected: bool) {
        self.terrain.take_if(|pick| {
            let set = document.tile_set(&pick.tile_set);
            !set.is_some_and(|set| TerrainPick::all(&pick.tile_set, set).contains(pick))
        });
        let exists = |path: &&AssetPath| document.tile_set(path).is_some();
        let is_foreign = |set: &AssetPath| is_newly_selected && !sets.is_empty() && !sets.contains(set);
        if self.set.as_ref().filter(exists).is_none_or(is_foreign)
            && let Some(path) = sets.iter().find(exists).or(document.paths(AssetKind::TileSet).next())
        {
            self.show_set(path, document);
        }
    }
}

/// A stamp made ready for one layer.
pub(crate) struct Paint {
    size: IVec2,
    /// Row by row, with the layer's slots.
    cells: Vec<Cell>,
    /// For a random brush: each tile, after the sum of the weights up to it.
    chances: Vec<(f32, Cell)>,
    stacked: HashMap<IVec2, Vec<Stacked>>,
}

impl Paint {
    /// Adds the tile sets that the stamp uses to `layer`.
    pub(crate) fn new(stamp: &Stamp, layer: &mut Tiles) -> Self {
        let size = stamp.size().max(IVec2::ONE);
        let mut cells = vec![Cell::EMPTY; size.x as usize * size.y as usize];
        let mut slots = vec![None; stamp.tiles().sets().len()];
        let mut adopted = |cell: Cell| {
            let slot = *slots[cell.slot()].get_or_insert_with(|| layer.slot_for(&stamp.tiles().sets()[cell.slot()]));
            slot.map_or(Cell::EMPTY, |slot| Cell::new(slot, cell.tile(), cell.flips()))
        };
        for (at, cell) in stamp.cells() {
            cells[at.y as usize * size.x as usize + at.x as usize] = adopted(cell);
        }
        let mut stacked = HashMap::<_, Vec<_>>::new();
        for tile in stamp.tiles().stacked(CellRect::ALL) {
            stacked.entry(tile.at).or_default().push(Stacked {
                cell: adopted(tile.cell),
                ..*tile
            });
        }
        Self {
            size,
            cells,
            chances: Vec::new(),
            stacked,
        }
    }

    /// Replaces the stacked tiles of the cells that the stamp paints.
    fn restack(&self, layer: &mut Tiles, area: &Area, origin: IVec2) {
        let place = |at: IVec2| (at - origin).rem_euclid(self.size);
        let paints = |at: IVec2| {
            !self.cells[place(at).dot(IVec2::new(1, self.size.x)) as usize].is_empty()
                || self.stacked.contains_key(&place(at))
        };
        if let Some(bounds) = area.bounds() {
            layer.unstack(bounds, |at| {
                area.contains(at) && (!self.chances.is_empty() || paints(at))
            });
        }
        if self.chances.is_empty() && !self.stacked.is_empty() {
            layer.stack(area.cells().flat_map(|at| {
                self.stacked
                    .get(&place(at))
                    .into_iter()
                    .flatten()
                    .map(move |tile| Stacked { at, ..*tile })
            }));
        }
    }

    pub(crate) fn of(brush: &Brush, layer: &mut Tiles, document: &Document) -> Self {
        let mut paint = Self::new(&brush.stamp, layer);
        if brush.random {
            let mut sum = 0.0;
            for cell in paint.cells.iter().filter(|cell| !cell.is_empty()) {
                let set = layer.sets().get(cell.slot()).and_then(|path| document.tile_set(path));
                sum += set.map_or(1.0, |set| set.tile(cell.tile()).weight.max(0.0));
                paint.chances.push((sum, *cell));
            }
        }
        paint
    }

    /// Repeats the stamp over an area, with a top left corner of it on `origin`. Its empty cells leave what is there.
    /// `seed` decides what a random brush picks for each cell.
    pub(crate) fn apply(&self, layer: &mut Tiles, area: &Area, origin: IVec2, seed: u64) {
        self.restack(layer, area, origin);
        let mut row = Vec::new();
        for span in area.spans() {
            row.resize(span.width(), Cell::EMPTY);
            layer.read_row(span.start(), &mut row);
            let first = (span.start() - origin).rem_euclid(self.size);
            let pattern = &self.cells[first.y as usize * self.size.x as usize..][..self.size.x as usize];
            for ((x, cell), next) in (span.left..)
                .zip(&mut row)
                .zip(pattern.iter().cycle().skip(first.x as usize))
            {
                let new = self.chances.last().map_or(*next, |(total, _)| {
                    let roll = backlot_document::noise(seed, IVec2::new(x, span.y)) * total;
                    self.chances[self
                        .chances
                        .partition_point(|(sum, _)| *sum <= roll)
                        .min(self.chances.len() - 1)]
                    .1
                });
                if !new.is_empty() {
                    *cell = new;
                }
            }
            layer.set_row(span.start(), &row);
        }
    }
}
