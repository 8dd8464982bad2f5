//! Terrains: which of a tile's edges and corners show which ground, and the usual ways that sheets lay those out.

use crate::base::Color;
use crate::components::choice;
use crate::tiles::TileId;
use glam::uvec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

choice!(TerrainKind { Corner, Edge, Mixed });

impl TerrainKind {
    /// Whether a place of [`Marks`] counts for this kind.
    pub fn uses(self, place: usize) -> bool {
        match self {
            Self::Corner => place.is_multiple_of(2) && place != Marks::CENTRE,
            Self::Edge => !place.is_multiple_of(2) || place == Marks::CENTRE,
            Self::Mixed => true,
        }
    }
}

/// The terrain at each ninth of a tile, row by row: 0 for none, or else its index in the set plus 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Marks(pub [u8; 9]);

impl Marks {
    pub const CENTRE: usize = 4;
    /// The places clockwise from the top edge, as Tiled lists them.
    pub const CLOCKWISE: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Terrain {
    pub name: String,
    pub color: Color,
}

/// Terrains that meet one another, and the tiles that show them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TerrainSet {
    pub name: String,
    pub kind: TerrainKind,
    pub terrains: Vec<Terrain>,
    #[serde(default)]
    pub tiles: BTreeMap<TileId, Marks>,
}

/// A way that sheets commonly arrange one terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetLayout {
    pub name: &'static str,
    pub kind: TerrainKind,
    pub columns: u32,
    /// For each tile, row by row, a bit for each place that has the terrain, clockwise from the top edge.
    masks: &'static [u16],
}

/// Stands for a place on the sheet that holds no tile of the terrain.
const GAP: u16 = 256;

impl SheetLayout {
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        Self { name: "16 edges, block first", kind: TerrainKind::Edge, columns: 4, masks: &[
            20, 84, 80, 16,
            21, 85, 81, 17,
            5, 69, 65, 1,
            4, 68, 64, 0,
        ] },
        Self { name: "16 edges, column first", kind: TerrainKind::Edge, columns: 4, masks: &[
            16, 20, 84, 80,
            17, 21, 85, 81,
            1, 5, 69, 65,
            0, 4, 68, 64,
        ] },
        Self { name: "16 corners", kind: TerrainKind::Corner, columns: 4, masks: &[
            32, 10, 168, 40,
            136, 42, 170, 162,
            2, 130, 138, 160,
            GAP, 8, 34, 128,
        ] },
        Self { name: "47 tiles, 12 × 4", kind: TerrainKind::Mixed, columns: 12, masks: &[
            16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112,
            17, 21, 85, 81, 29, 127, 253, 113, 31, 119, GAP, 245,
            1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241,
            0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193,
        ] },
        Self { name: "47 tiles, 7 × 7", kind: TerrainKind::Mixed, columns: 7, masks: &[
            0, 4, 92, 124, 116, 80, GAP,
            16, 20, 87, 223, 241, 21, 64,
            29, 117, 85, 71, 221, 125, 112,
            31, 253, 113, 28, 127, 247, 209,
            23, 199, 213, 95, 255, 245, 81,
            5, 84, 93, 119, 215, 193, 17,
            GAP, 1, 7, 197, 69, 68, 65,
        ] },
        Self { name: "9 tiles, 3 × 3", kind: TerrainKind::Edge, columns: 3, masks: &[
            20, 84, 80,
            21, 85, 81,
            5, 69, 65,
        ] },
    ];

    pub fn rows(&self) -> u32 {
        self.masks.len() as u32 / self.columns
    }

    /// The tiles of terrain number `terrain`, with the layout's top left on `first`.
    pub fn tiles(&self, first: TileId, terrain: u8) -> impl Iterator<Item = (TileId, Marks)> {
        let Self {
            kind, columns, masks, ..
        } = *self;
        (0..)
            .zip(masks)
            .filter(|(_, mask)| **mask != GAP)
            .filter_map(move |(index, mask)| {
                let mut marks = Marks::default();
                for (bit, place) in Marks::CLOCKWISE.iter().enumerate() {
                    marks.0[*place] = terrain * (mask >> bit & 1) as u8;
                }
                marks.0[Marks::CENTRE] = terrain * u8::from(kind.uses(Marks::CENTRE));
                Some((
                    TileId::new(first.place() + uvec2(index % columns, index / columns))?,
                    marks,
                ))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn each_layout_has_every_tile_once_and_is_a_seamless_picture() {
        for (layout, count) in SheetLayout::ALL.iter().zip([16, 16, 15, 47, 47, 9]) {
            let tiles: BTreeMap<_, _> = layout.tiles(TileId::default(), 1).collect();
            assert_eq!(
                (tiles.len(), tiles.values().collect::<HashSet<_>>().len()),
                (count, count),
                "{}",
                layout.name
            );
            // Godot's template alone is no single picture.
            if layout.columns != 12 {
                for (id, Marks(marks)) in tiles.iter() {
                    let beside = |step| tiles.get(&TileId::new(id.place() + step).unwrap()).map(|marks| marks.0);
                    assert!(
                        beside(uvec2(1, 0)).is_none_or(|right| [2, 5, 8].iter().all(|at| marks[*at] == right[at - 2])),
                        "{} {id}",
                        layout.name
                    );
                    assert!(
                        beside(uvec2(0, 1)).is_none_or(|below| [6, 7, 8].iter().all(|at| marks[*at] == below[at - 6])),
                        "{} {id}",
                        layout.name
                    );
                }
            }
        }
    }
}
