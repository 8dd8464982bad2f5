//! Turns the visible cells of a tile layer into quads, in the order that Tiled draws them.

use crate::batch::{Batch, Source, tint_bytes};
use crate::textures::Textures;
use backlot_document::components::{DrawOrder, Orientation};
use backlot_document::{Asset, Bounds, Cell, CellRect, Color, Document, Image, Lattice, PixelRect, Tiles, Timed};
use backlot_sim::{Frame, TilesItem, tile_corners, tile_reach};
use glam::{Affine2, IVec2, Vec2, ivec2, vec2};

/// With more stacked tiles than this in view, a far view leaves them out.
const MOST_STACKED: usize = 150_000;

/// What a cell shows.
pub(crate) enum Face<'a> {
    /// With how far its tile set shifts it.
    Picture(&'a Image, PixelRect, IVec2),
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
            .map(|(image, rect)| Face::Picture(image, rect, set.offset))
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

#[derive(Clone, Copy)]
struct Look {
    source: Source,
    size: Vec2,
    /// From the top left of the cell's box to the bottom left of the picture.
    foot: Vec2,
    tint: [u8; 4],
    animated: bool,
}

/// The cells whose tiles may show in an area of the scene, and the corners of their boxes that can.
pub(crate) fn visible(item: &TilesItem, seen: Bounds, assets: &Document) -> Option<(CellRect, Bounds)> {
    let inverse = Some(item.matrix.inverse()).filter(Affine2::is_finite)?;
    let lattice = item.layer.lattice();
    let reach = tile_reach(item.tiles, lattice.cell_size(), assets);
    // A turned tile swaps its width and height.
    let reach = reach.grown((reach.size().x - reach.size().y).abs());
    let seen = seen.transformed(inverse);
    let corners = Bounds {
        min: seen.min - reach.max,
        max: seen.max - reach.min,
    };
    let cells = lattice.cells_over(Bounds {
        min: corners.min,
        max: corners.max + lattice.cell_size(),
    });
    Some((cells.intersection(item.tiles.bounds()?)?, corners))
}

/// Draws the tiles of one layer.
pub(crate) struct Pen<'a> {
    item: &'a TilesItem<'a>,
    frame: &'a Frame<'a>,
    textures: &'a mut Textures,
    batch: &'a mut Batch,
    lattice: Lattice,
    matrix: Affine2,
    looks: Memo<Option<Look>>,
    /// Whether it has drawn an animated tile.
    animated: bool,
}

impl<'a> Pen<'a> {
    pub(crate) fn new(
        item: &'a TilesItem,
        frame: &'a Frame,
        to_clip: Affine2,
        textures: &'a mut Textures,
        batch: &'a mut Batch,
    ) -> Self {
        Self {
            item,
            frame,
            textures,
            batch,
            lattice: item.layer.lattice(),
            matrix: to_clip * item.matrix,
            looks: Memo::new(),
            animated: false,
        }
    }

    /// Hands over what it has drawn, and whether any of that is animated.
    pub(crate) fn take(&mut self) -> (Batch, bool) {
        (std::mem::take(self.batch), std::mem::take(&mut self.animated))
    }

    #[inline]
    fn put(&mut self, corner: Vec2, cell: Cell, alpha: u8) {
        let Self {
            item,
            frame,
            textures,
            lattice,
            ..
        } = self;
        let look = self.looks.get(cell, || {
            let (size, tint) = (lattice.cell_size(), tint_bytes(item.tint));
            let foot = vec2(0.0, size.y);
            let set = item
                .tiles
                .sets()
                .get(cell.slot())
                .and_then(|path| frame.assets.tile_set(path));
            let animated = set.is_some_and(|set| set.tile(cell.tile()).animation.len() > 1);
            Some(match face(cell, item, frame.assets, frame.seconds) {
                Face::Picture(image, rect, offset) => Look {
                    source: textures.picture(Some((image, rect))),
                    size: rect.size.as_vec2(),
                    foot: foot + offset.as_vec2(),
                    tint,
                    animated,
                },
                Face::Value(color) => Look {
                    source: textures.white(),
                    size,
                    foot,
                    tint: tint_bytes(item.tint * color.to_unit()),
                    animated,
                },
                Face::Missing => Look {
                    source: textures.picture(None),
                    size,
                    foot,
                    tint,
                    animated,
                },
                Face::Nothing => return None,
            })
        });
        let Some(Look {
            source,
            size,
            foot,
            mut tint,
            animated,
        }) = look
        else {
            return;
        };
        self.animated |= animated;
        if alpha != u8::MAX {
            tint[3] = ((u16::from(tint[3]) * u16::from(alpha) + 127) / 255) as u8;
        }
        let (at, [a, b, c, d]) = (
            corner + foot,
            tile_corners(size, cell.flips(), self.lattice.orientation()),
        );
        self.batch
            .push(source, [a + at, b + at, c + at, d + at], &self.matrix, tint);
    }

    pub(crate) fn grid(&mut self, cells: CellRect, corners: Bounds) {
        let orthogonal = self.lattice.orientation() == Orientation::Orthogonal;
        let order = if orthogonal {
            self.item.layer.draw_order
        } else {
            DrawOrder::RightDown
        };
        let upwards = matches!(order, DrawOrder::RightUp | DrawOrder::LeftUp);
        let leftwards = matches!(order, DrawOrder::LeftDown | DrawOrder::LeftUp);
        let size = cells.size();
        let (mut row, mut unsorted) = (vec![Cell::EMPTY; size.x as usize], Vec::new());
        for step in 0..size.y {
            let y = if upwards {
                cells.max.y - step
            } else {
                cells.min.y + step
            };
            self.item.tiles.read_row(ivec2(cells.min.x, y), &mut row);
            for step in 0..size.x {
                let column = if leftwards { size.x - 1 - step } else { step };
                let cell = row[column as usize];
                if cell.is_empty() {
                    continue;
                }
                let corner = self.lattice.corner(ivec2(cells.min.x + column, y));
                if orthogonal {
                    self.put(corner, cell, u8::MAX);
                } else if corners.contains(corner) {
                    unsorted.push((corner, cell));
                }
            }
        }
        // The other orientations draw down the screen, whatever their rows and columns.
        unsorted.sort_by(|(a, _), (b, _)| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
        unsorted
            .into_iter()
            .for_each(|(corner, cell)| self.put(corner, cell, u8::MAX));
    }

    pub(crate) fn stacked(&mut self, cells: CellRect, far: bool) {
        let mut tiles: Vec<_> = self
            .item
            .tiles
            .stacked(cells)
            .take(if far { MOST_STACKED } else { usize::MAX })
            .collect();
        if !far || tiles.len() < MOST_STACKED {
            tiles.sort_by_key(|tile| (tile.depth, tile.at.y, tile.at.x));
            tiles.into_iter().for_each(|tile| {
                self.put(
                    self.lattice.corner(tile.at) + tile.offset.as_vec2(),
                    tile.cell,
                    tile.alpha,
                )
            });
        }
    }
}
