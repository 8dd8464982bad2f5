//! One placed tile, and rectangles of cells.

use crate::base::ParseError;
use glam::{IVec2, UVec2, ivec2, uvec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Cells along the side of a chunk.
pub const CHUNK: i32 = 32;

/// Cells along the side of a region.
pub const REGION: i32 = 256;

/// No cell lies further from the origin, which keeps all sums of cell positions far from overflow.
const REACH: i32 = 1 << 22;

/// A tile's column and row on its sheet, so that it stays the same tile when the image grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
#[schemars(extend("pattern" = r"^\d+\.\d+$"))]
pub struct TileId(pub(crate) u32);

impl TileId {
    /// The most columns, and the most rows, that a tile set can have.
    pub const SIDE: u32 = 1024;

    pub fn new(at: UVec2) -> Option<Self> {
        (at.max_element() < Self::SIDE).then(|| Self(at.y * Self::SIDE + at.x))
    }

    /// The id of a value, or of a tile in a collection: those have numbers rather than places.
    pub fn numbered(number: u32) -> Option<Self> {
        (number < Self::SIDE * Self::SIDE).then_some(Self(number))
    }

    pub fn number(self) -> u32 {
        self.0
    }

    pub fn place(self) -> UVec2 {
        uvec2(self.0 % Self::SIDE, self.0 / Self::SIDE)
    }
}

impl fmt::Display for TileId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.place().x, self.place().y)
    }
}

impl From<TileId> for String {
    fn from(id: TileId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for TileId {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        if let Some((column, row)) = text.split_once('.')
            && let (Ok(column), Ok(row)) = (column.parse(), row.parse())
            && let Some(id) = Self::new(uvec2(column, row))
        {
            return Ok(id);
        }
        Err(ParseError::Tile(text))
    }
}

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
pub struct Cell(pub(super) u32);

impl Cell {
    pub const EMPTY: Self = Self(0);
    pub(crate) const SLOTS: usize = 255;

    /// `slot` comes from [`Tiles::slot_for`](Tiles::slot_for).
    #[inline]
    pub fn new(slot: u8, tile: TileId, flips: Flips) -> Self {
        Self(flips.to_bits() | u32::from(slot.saturating_add(1)) << 20 | tile.0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The index of its tile set in [`Tiles::sets`](Tiles::sets).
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

    /// The chunk that holds a cell.
    pub fn of_chunk(at: IVec2) -> Self {
        let min = at.div_euclid(IVec2::splat(CHUNK)) * CHUNK;
        Self {
            min,
            max: min + CHUNK - 1,
        }
    }

    #[must_use]
    pub fn grown(self, margin: i32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// Its part in each chunk, row by row.
    pub fn by_chunks(self) -> impl Iterator<Item = Self> {
        let [first, last] = [self.min, self.max].map(|at| at.div_euclid(IVec2::splat(CHUNK)));
        let chunks = Self::spanning(first, last).cells();
        chunks.filter_map(move |chunk| self.intersection(Self::of_chunk(chunk * CHUNK)))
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
        let min = self.min.max(other.min);
        let max = self.max.min(other.max);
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
