//! What each cell of a tile layer shows.

use backlot_document::{Asset, Cell, Color, Document, Image, PixelRect, TileSet, Tiles, Timed};
use backlot_world::TilesItem;

/// What a cell shows.
pub(crate) enum Face<'a> {
    /// With its tile set, which shifts and scales it.
    Picture(&'a Image, PixelRect, &'a TileSet),
    Value(Color),
    Missing,
    /// A picture while values are drawn, or the other way round.
    Nothing,
}

pub(crate) fn face<'a>(cell: Cell, item: &TilesItem, assets: &'a Document, seconds: f32) -> Face<'a> {
    let set = item
        .tiles
        .sets()
        .get(cell.slot())
        .and_then(|path| assets.tile_set(path));
    let picture = set.and_then(|set| {
        let shown = Timed::at(&set.tile(cell.tile()).animation, seconds).unwrap_or(cell.tile());
        set.picture(shown, assets)
            .map(|(image, rect)| Face::Picture(image, rect, set))
    });
    match (set.and_then(|set| set.tile(cell.tile()).value.as_ref()), item.values) {
        (Some(value), true) => Face::Value(value.color),
        (None, false) => picture.unwrap_or(Face::Missing),
        _ => Face::Nothing,
    }
}

/// The tile sets and images that a layer's looks come from.
pub(crate) fn sources(tiles: &Tiles, assets: &Document) -> Vec<Option<Asset>> {
    let images = tiles
        .sets()
        .iter()
        .filter_map(|path| assets.tile_set(path))
        .flat_map(|set| set.images());
    tiles
        .sets()
        .iter()
        .chain(images)
        .map(|path| assets.asset(path).cloned())
        .collect()
}

/// Remembers what was found for each tile, since most cells repeat a few of them.
pub(crate) struct Memo<T>(Vec<Option<(u32, T)>>);

impl<T: Copy> Memo<T> {
    const BITS: u32 = 10;

    pub(crate) fn new() -> Self {
        Self(vec![None; 1 << Self::BITS])
    }

    #[inline]
    pub(crate) fn get(&mut self, cell: Cell, find: impl FnOnce() -> T) -> T {
        let key = cell.key();
        match &mut self.0[(key.wrapping_mul(0x9e37_79b1) >> (32 - Self::BITS)) as usize] {
            Some((known, found)) if *known == key => *found,
            slot => slot.insert((key, find())).1,
        }
    }
}
