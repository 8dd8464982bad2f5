//! Turns the visible cells of a tile layer into quads, in the order that Tiled draws them.

use super::faces::{Face, Memo, face};
use crate::quads::batch::{Batch, tint_bytes};
use crate::quads::textures::{Source, Textures};
use backlot_document::components::{DrawOrder, Orientation};
use backlot_document::{Bounds, Cell, CellRect, Id, Lattice};
use backlot_world::{Frame, TilePlacement, TilesItem, tile_reach};
use glam::{Affine2, Vec2, ivec2};

/// With more stacked tiles than this in view, an overview leaves them out.
const MOST_STACKED: usize = 150_000;

#[derive(Clone, Copy)]
struct Look {
    source: Source,
    placement: TilePlacement,
    tint: [u8; 4],
    animated: bool,
}

impl Look {
    /// `None` if the cell shows nothing.
    fn of(cell: Cell, item: &TilesItem, frame: &Frame, cell_size: Vec2, textures: &mut Textures) -> Option<Self> {
        let mut placement = TilePlacement::filling(cell_size);
        let mut tint = item.tint;
        let source = match face(cell, item, frame.assets, frame.seconds) {
            Face::Picture(image, rect, set) => {
                placement = TilePlacement::of(set, rect.size.as_vec2(), cell_size);
                textures.picture(Some((image, rect)))
            }
            Face::Value(color) => {
                tint *= color.to_unit();
                textures.white()
            }
            Face::Missing => textures.picture(None),
            Face::Nothing => return None,
        };
        let set = item
            .tiles
            .sets()
            .get(cell.slot())
            .and_then(|path| frame.assets.tile_set(path));
        let animated = set.is_some_and(|set| set.tile(cell.tile()).animation.len() > 1);
        Some(Self {
            source,
            placement,
            tint: tint_bytes(tint),
            animated,
        })
    }
}

/// What the caches know a layer by. Its values are drawn apart from its pictures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LayerKey {
    id: Id,
    values: bool,
}

/// The part of a layer that a frame shows.
pub(super) struct VisibleLayer<'a> {
    pub item: &'a TilesItem<'a>,
    pub frame: &'a Frame<'a>,
    /// From the scene.
    pub to_clip: Affine2,
    /// The cells whose tiles may show, and the corners of their boxes that can.
    pub cells: CellRect,
    pub corners: Bounds,
}

impl<'a> VisibleLayer<'a> {
    pub(super) fn new(item: &'a TilesItem, frame: &'a Frame, to_clip: Affine2) -> Option<Self> {
        let to_layer = item.matrix.inverse();
        if !to_layer.is_finite() {
            return None;
        }
        let lattice = item.layer.lattice();
        let reach = tile_reach(item.tiles, lattice.cell_size(), frame.assets);
        // A turned tile swaps its width and height.
        let reach = reach.grown((reach.size().x - reach.size().y).abs());
        let seen = frame.view.bounds().transformed(to_layer);
        let corners = Bounds {
            min: seen.min - reach.max,
            max: seen.max - reach.min,
        };
        let cells = lattice.cells_over(Bounds {
            min: corners.min,
            max: corners.max + lattice.cell_size(),
        });
        let cells = cells.intersection(item.tiles.bounds()?)?;
        Some(Self {
            item,
            frame,
            to_clip,
            cells,
            corners,
        })
    }

    pub(super) fn key(&self) -> LayerKey {
        LayerKey {
            id: self.item.id,
            values: self.item.values,
        }
    }
}

/// Draws the tiles of one layer.
pub(crate) struct TilePainter<'a> {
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

impl<'a> TilePainter<'a> {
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
        let find = || Look::of(cell, self.item, self.frame, self.lattice.cell_size(), self.textures);
        let Some(look) = self.looks.get(cell, find) else { return };
        self.animated |= look.animated;
        let mut tint = look.tint;
        if alpha != u8::MAX {
            tint[3] = ((u16::from(tint[3]) * u16::from(alpha) + 127) / 255) as u8;
        }
        let corners = look.placement.corners(corner, cell.flips(), self.lattice.orientation());
        self.batch.push(look.source, corners, &self.matrix, tint);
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
        let mut row = vec![Cell::EMPTY; size.x as usize];
        let mut unsorted = Vec::new();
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
        for (corner, cell) in unsorted {
            self.put(corner, cell, u8::MAX);
        }
    }

    pub(crate) fn stacked(&mut self, cells: CellRect, is_overview: bool) {
        let most = if is_overview { MOST_STACKED } else { usize::MAX };
        let mut tiles: Vec<_> = self.item.tiles.stacked(cells).take(most).collect();
        if tiles.len() == most {
            return;
        }
        tiles.sort_by_key(|tile| (tile.depth, tile.at.y, tile.at.x));
        for tile in tiles {
            self.put(
                self.lattice.corner(tile.at) + tile.offset.as_vec2(),
                tile.cell,
                tile.alpha,
            );
        }
    }
}
