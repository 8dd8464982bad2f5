//! What has become of a layer's cells, apart from the layer. It can be laid over a later version of that.

use super::area::{Area, Span};
use super::cell::{Cell, CellRect};
use super::layer::Tiles;
use super::stacked::Stacked;
use crate::base::AssetPath;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CellChanges {
    /// The cells that differ, in runs: a row, and its first and last column.
    runs: Vec<[i32; 3]>,
    /// What those hold now.
    pub tiles: Tiles,
}

impl CellChanges {
    pub fn between(old: &Tiles, new: &Tiles) -> Self {
        let area = Area::from_cells(new.differing_cells(old));
        let Some(bounds) = area.bounds() else {
            return Self::default();
        };
        let mut tiles = Tiles::with_sets(new.sets().to_vec());
        let mut row = Vec::new();
        for span in area.spans() {
            row.resize(span.width(), Cell::EMPTY);
            new.read_row(span.start(), &mut row);
            tiles.set_row(span.start(), &row);
        }
        tiles.stack(new.stacked(bounds).filter(|tile| area.contains(tile.at)).copied());
        Self {
            runs: area
                .spans()
                .iter()
                .map(|span| [span.y, span.left, span.right])
                .collect(),
            tiles,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn area(&self) -> Area {
        let CellRect { min, max } = CellRect::ALL;
        let rows = self.runs.iter().filter(|[y, ..]| (min.y..=max.y).contains(y));
        Area::from_spans(rows.map(|&[y, left, right]| Span {
            y,
            left: left.max(min.x),
            right: right.min(max.x),
        }))
    }

    /// A tile of a set that no longer `exists` leaves its cell empty.
    pub fn apply(&self, layer: &mut Tiles, exists: impl Fn(&AssetPath) -> bool) {
        layer.erase(&self.area());
        let slots: Vec<Option<u8>> = (self.tiles.sets().iter())
            .map(|set| if exists(set) { layer.slot_for(set) } else { None })
            .collect();
        let adopted = |cell: Cell| Some(Cell::new((*slots.get(cell.slot())?)?, cell.tile(), cell.flips()));
        for (origin, chunk) in self.tiles.chunks() {
            for (at, cell) in CellRect::of_chunk(origin).cells().zip(chunk.rows().flatten()) {
                if let Some(cell) = adopted(*cell) {
                    layer.set(at, cell);
                }
            }
        }
        layer.stack(self.tiles.stacked(CellRect::ALL).filter_map(|tile| {
            Some(Stacked {
                cell: adopted(tile.cell)?,
                ..*tile
            })
        }));
    }
}
