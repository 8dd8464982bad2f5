//! Turns the visible cells of a tile layer into quads, in the order that Tiled draws them.

use crate::batch::{Batch, Source, UNIT_CORNERS, tint_bytes};
use crate::textures::Textures;
use backlot_document::components::{DrawOrder, Orientation};
use backlot_document::{Bounds, Cell, CellRect, Document, Flips, Image, PixelRect, Tiles};
use backlot_sim::{TilesItem, tile_reach};
use glam::{Affine2, IVec2, Vec2, ivec2, vec2};

/// A cell's picture, and how far its tile set shifts it.
pub(crate) fn picture<'a>(cell: Cell, tiles: &Tiles, assets: &'a Document) -> Option<(&'a Image, PixelRect, IVec2)> {
    let set = assets.tile_set(tiles.sets().get(cell.slot())?)?;
    let (image, rect) = set.picture(cell.tile(), assets)?;
    Some((image, rect, set.offset))
}

/// Remembers what was found for each tile, since most cells repeat a few of them.
pub(crate) struct Memo<T>(Vec<Option<(u32, T)>>);

impl<T: Copy> Memo<T> {
    const BITS: u32 = 11;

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
    offset: Vec2,
}

/// Where the top left, top right, bottom left and bottom right of a tile's picture go, counted from the bottom left
/// of its cell.
#[inline]
pub fn tile_corners(size: Vec2, flips: Flips, orientation: Orientation) -> [Vec2; 4] {
    if flips == Flips::default() {
        return [vec2(0.0, -size.y), vec2(size.x, -size.y), Vec2::ZERO, vec2(size.x, 0.0)];
    }
    let hexagonal = orientation == Orientation::Hexagonal;
    let swapped = flips.diagonal && !hexagonal;
    let drawn = if swapped { vec2(size.y, size.x) } else { size };
    let mirror = vec2(if flips.x { -1.0 } else { 1.0 }, if flips.y { -1.0 } else { 1.0 });
    let sixths = if hexagonal { f32::from(flips.diagonal) + 2.0 * f32::from(flips.hex_turn) } else { 0.0 };
    let turn = if sixths > 0.0 { Vec2::from_angle(sixths * std::f32::consts::FRAC_PI_3) } else { Vec2::X };
    UNIT_CORNERS.map(|unit| {
        let unit = if swapped { vec2(unit.y, unit.x) } else { unit };
        turn.rotate((unit - 0.5) * mirror * drawn) + vec2(drawn.x, -drawn.y) / 2.0
    })
}

/// The cells whose tiles may show in an area of the scene, and the corners of their boxes that can.
pub(crate) fn visible(item: &TilesItem, seen: Bounds, assets: &Document) -> Option<(CellRect, Bounds)> {
    let inverse = Some(item.matrix.inverse()).filter(Affine2::is_finite)?;
    let lattice = item.layer.lattice();
    let reach = tile_reach(item.tiles, lattice.cell_size(), assets);
    // A turned tile swaps its width and height.
    let reach = reach.grown((reach.size().x - reach.size().y).abs());
    let seen = seen.transformed(inverse);
    let corners = Bounds { min: seen.min - reach.max, max: seen.max - reach.min };
    let cells = lattice.cells_over(Bounds { min: corners.min, max: corners.max + lattice.cell_size() });
    Some((cells.intersection(item.tiles.bounds()?)?, corners))
}

pub(crate) fn draw(
    item: &TilesItem,
    (cells, corners): (CellRect, Bounds),
    to_clip: Affine2,
    assets: &Document,
    textures: &mut Textures,
    batch: &mut Batch,
) {
    let (lattice, matrix, tint) = (item.layer.lattice(), to_clip * item.matrix, tint_bytes(item.tint));
    let (orientation, foot) = (lattice.orientation(), vec2(0.0, lattice.cell_size().y));
    let mut looks = Memo::new();
    let mut put = |corner: Vec2, cell: Cell| {
        let look = looks.get(cell, || match picture(cell, item.tiles, assets) {
            Some((image, rect, offset)) => Look {
                source: textures.picture(Some((image, rect))),
                size: rect.size.as_vec2(),
                offset: offset.as_vec2(),
            },
            None => Look { source: textures.picture(None), size: lattice.cell_size(), offset: Vec2::ZERO },
        });
        let at = corner + foot + look.offset;
        let [a, b, c, d] = tile_corners(look.size, cell.flips(), orientation);
        batch.push(look.source, [a + at, b + at, c + at, d + at], &matrix, tint);
    };

    let orthogonal = orientation == Orientation::Orthogonal;
    let order = if orthogonal { item.layer.draw_order } else { DrawOrder::RightDown };
    let upwards = matches!(order, DrawOrder::RightUp | DrawOrder::LeftUp);
    let leftwards = matches!(order, DrawOrder::LeftDown | DrawOrder::LeftUp);
    let size = cells.size();
    let (mut row, mut unsorted) = (vec![Cell::EMPTY; size.x as usize], Vec::new());
    for step in 0..size.y {
        let y = if upwards { cells.max.y - step } else { cells.min.y + step };
        item.tiles.read_row(ivec2(cells.min.x, y), &mut row);
        for step in 0..size.x {
            let column = if leftwards { size.x - 1 - step } else { step };
            let cell = row[column as usize];
            if cell.is_empty() {
                continue;
            }
            let corner = lattice.corner(ivec2(cells.min.x + column, y));
            if orthogonal {
                put(corner, cell);
            } else if corners.contains(corner) {
                unsorted.push((corner, cell));
            }
        }
    }
    // The other orientations draw down the screen, whatever their rows and columns.
    unsorted.sort_by(|(a, _), (b, _)| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    unsorted.into_iter().for_each(|(corner, cell)| put(corner, cell));
}
