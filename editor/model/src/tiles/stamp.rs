//! A stamp: a block of tiles that is painted as one.

use backlot_document::{Area, AssetPath, Cell, CellRect, Flips, Stacked, TileId, Tiles};
use glam::{IVec2, ivec2};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// With the stamp's top left at cell 0, 0.
    tiles: Tiles,
    size: IVec2,
}

impl Stamp {
    /// From tiles of one tile set, each with its place in the stamp.
    pub fn of(set: &AssetPath, placed: impl IntoIterator<Item = (IVec2, TileId)>) -> Self {
        let mut stamp = Self::default();
        for (at, tile) in placed {
            let slot = stamp.tiles.slot_for(set).unwrap_or_default();
            stamp.tiles.set(at, Cell::new(slot, tile, Flips::default()));
            stamp.size = stamp.size.max(at + 1);
        }
        stamp
    }

    /// What a layer holds in an area.
    pub(crate) fn capture(layer: &Tiles, area: &Area) -> Self {
        let Some(bounds) = area.bounds() else {
            return Self::default();
        };
        let mut tiles = Tiles::with_sets(layer.sets().to_vec());
        let mut row = Vec::new();
        for span in area.spans() {
            row.resize(span.width(), Cell::EMPTY);
            layer.read_row(span.start(), &mut row);
            tiles.set_row(span.start() - bounds.min, &row);
        }
        tiles.stack(
            layer
                .stacked(bounds)
                .filter(|tile| area.contains(tile.at))
                .map(|tile| Stacked {
                    at: tile.at - bounds.min,
                    ..*tile
                }),
        );
        Self {
            tiles,
            size: bounds.size(),
        }
    }

    pub(crate) fn from_tiles(tiles: Tiles) -> Self {
        let area = tiles
            .bounds()
            .and_then(|bounds| bounds.intersection(CellRect::spanning(IVec2::ZERO, IVec2::splat(4095))));
        Self::capture(&tiles, &area.map(Area::rectangle).unwrap_or_default())
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    pub(crate) fn tiles_mut(&mut self) -> &mut Tiles {
        &mut self.tiles
    }

    /// The cells that hold a tile, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        let rect = CellRect {
            min: IVec2::ZERO,
            max: self.size - 1,
        };
        rect.cells()
            .map(|at| (at, self.tiles.get(at)))
            .filter(|(_, cell)| !cell.is_empty())
    }

    /// The cells that it covers with its middle on `centre`.
    pub(crate) fn rect_at(&self, centre: IVec2) -> CellRect {
        let size = self.size.max(IVec2::ONE);
        CellRect {
            min: centre - size / 2,
            max: centre - size / 2 + size - 1,
        }
    }

    pub(crate) fn turned(&self, turn: Turn) -> Self {
        let mut tiles = Tiles::with_sets(self.tiles.sets().to_vec());
        let turned = |cell: Cell| {
            let old = cell.flips();
            let (x, y) = if turn.diagonal { (old.y, old.x) } else { (old.x, old.y) };
            Cell::new(
                cell.slot() as u8,
                cell.tile(),
                Flips {
                    x: x ^ turn.x,
                    y: y ^ turn.y,
                    diagonal: old.diagonal ^ turn.diagonal,
                    ..old
                },
            )
        };
        for (at, cell) in self.cells() {
            tiles.set(turned_place(at, self.size, turn), turned(cell));
        }
        tiles.stack(self.tiles.stacked(CellRect::ALL).map(|tile| Stacked {
            at: turned_place(tile.at, self.size, turn),
            cell: turned(tile.cell),
            offset: turned_place(tile.offset.as_ivec2(), IVec2::ONE, turn).as_i16vec2(),
            ..*tile
        }));
        Self {
            tiles,
            size: if turn.diagonal {
                ivec2(self.size.y, self.size.x)
            } else {
                self.size
            },
        }
    }
}

/// One of the eight ways to flip and turn a block: swap x and y if `diagonal`, then mirror.
pub(crate) type Turn = Flips;

/// Where a cell of a block of `size` goes.
pub(crate) fn turned_place(at: IVec2, size: IVec2, turn: Turn) -> IVec2 {
    let swap = |pair: IVec2| if turn.diagonal { ivec2(pair.y, pair.x) } else { pair };
    IVec2::select(glam::BVec2::new(turn.x, turn.y), swap(size) - 1 - swap(at), swap(at))
}
