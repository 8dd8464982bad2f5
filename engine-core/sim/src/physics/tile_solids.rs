//! The shapes that the tiles of a layer collide with.

use super::{Solid, Surface};
use backlot_document::components::{Orientation, SolidShape, TileLayer};
use backlot_document::{Aabb, Bounds, CHUNK, Cell, CellRect, Collision, Entity, Lattice, Tile, TileSet, Tiles};
use backlot_world::{World, tile_shapes};
use glam::{Affine3A, IVec2, Vec2, ivec2};
use std::collections::BTreeSet;

/// The cells that a collider of a tile layer stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TilePiece {
    pub cells: CellRect,
    /// Whether it is a box that fills them, and not a shape of one tile.
    pub is_merged: bool,
}

pub(super) fn collides(entity: &Entity) -> bool {
    entity.get::<TileLayer>().is_some_and(|layer| layer.collides)
}

/// The first cells of all chunks that hold anything.
pub(super) fn chunks(world: &World, entity: &Entity) -> BTreeSet<[i32; 2]> {
    let mut found = BTreeSet::new();
    for tiles in world.colliding_tiles(entity) {
        let stacked = tiles.stacked(CellRect::ALL).map(|tile| tile.at);
        let held = tiles.chunks().map(|(at, _)| at).chain(stacked);
        found.extend(held.map(|at| (chunk_of(at) * CHUNK).to_array()));
    }
    found
}

/// The first cells of the chunks that may reach into an area, column by column.
pub(super) fn chunks_within(
    world: &World,
    entity: &Entity,
    layer: &TileLayer,
    area: Aabb,
) -> impl Iterator<Item = [i32; 2]> + use<> {
    let area = Bounds::spanning(area.min.truncate(), area.max.truncate());
    let cells = layer
        .lattice()
        .cells_over(area.transformed(world.scene().matrix(Some(entity.id)).inverse()));
    let (first, last) = (chunk_of(cells.min), chunk_of(cells.max));
    let column = move |x: i32| (first.y..=last.y).map(move |y| [x * CHUNK, y * CHUNK]);
    // A layer scaled down to almost nothing would put countless chunks in reach.
    (first.x..=last.x).flat_map(column).take(1024)
}

fn chunk_of(cell: IVec2) -> IVec2 {
    cell.div_euclid(IVec2::splat(CHUNK))
}

/// Whole square cells with the same surface are merged.
pub(super) fn of_chunk(world: &World, entity: &Entity, origin: IVec2) -> Vec<(Solid, Surface)> {
    of_cells(world, entity, CellRect::of_chunk(origin), |_| true)
}

/// The shapes of the tiles in some cells of one chunk that are not merged, and then those of the whole chunk's merged blocks
/// that are wanted.
pub(super) fn of_cells(
    world: &World,
    entity: &Entity,
    cells: CellRect,
    mut wants_block: impl FnMut(&Surface) -> bool,
) -> Vec<(Solid, Surface)> {
    let Some(layer) = entity.get::<TileLayer>() else {
        return Vec::new();
    };
    let mut scan = Scan {
        world,
        lattice: layer.lattice(),
        matrix: world.scene().place(Some(entity.id)),
        plain: Surface::new(world, entity.id, Collision::Solid, (1.0, 0.0), &layer.layer),
        chunk: CellRect::of_chunk(cells.min),
        cells,
        whole: Vec::new(),
        solids: Vec::new(),
    };
    for tiles in world.colliding_tiles(entity) {
        scan.take(tiles);
    }
    let mut solids = scan.solids;
    for (mut surface, rows) in scan.whole {
        for block in merge(rows) {
            let cells = CellRect {
                min: block.min + scan.chunk.min,
                max: block.max + scan.chunk.min,
            };
            surface.piece = Some(TilePiece { cells, is_merged: true });
            if wants_block(&surface) {
                let solid = block_solid(scan.lattice.bounds(cells), &scan.matrix);
                solids.extend(solid.map(|solid| (solid, surface.clone())));
            }
        }
    }
    solids
}

/// A box of a layer's own space.
pub(super) fn block_solid(Bounds { min, max }: Bounds, matrix: &Affine3A) -> Option<Solid> {
    let bounds = Aabb {
        min: min.extend(0.0),
        max: max.extend(0.0),
    };
    Solid::fitted(SolidShape::Box, bounds, matrix, false)
}

/// How a tile collides in its cell.
#[derive(Clone, Copy)]
enum Filling {
    Nothing,
    /// With the index of its surface in [`Scan::whole`].
    Whole(usize),
    Shaped,
}

/// One pass over the tiles of a chunk.
struct Scan<'a> {
    world: &'a World,
    lattice: Lattice,
    matrix: Affine3A,
    plain: Surface,
    chunk: CellRect,
    /// Those whose shaped tiles are wanted.
    cells: CellRect,
    /// For each surface, a bit for each cell that it fills, one word a row.
    whole: Vec<(Surface, Vec<u32>)>,
    solids: Vec<(Solid, Surface)>,
}

impl Scan<'_> {
    fn take(&mut self, tiles: &Tiles) {
        const REMEMBERED: usize = 61;
        let assets = self.world.assets();
        let sets: Vec<_> = tiles.sets().iter().map(|path| assets.tile_set(path)).collect();
        let set_of = |cell: Cell| sets.get(cell.slot()).copied().flatten();
        // A chunk has few kinds of tile, and looking one up takes most of the time.
        let mut known = [(Cell::EMPTY.key(), Filling::Nothing); REMEMBERED];
        let rows = tiles.chunk(self.chunk.min).into_iter().flat_map(|chunk| chunk.rows());
        for (y, row) in (self.chunk.min.y..).zip(rows) {
            for (x, &cell) in (self.chunk.min.x..).zip(row) {
                let Some(set) = set_of(cell) else { continue };
                let (key, filling) = &mut known[cell.key() as usize % REMEMBERED];
                if *key != cell.key() {
                    *key = cell.key();
                    *filling = self.filling_of(set.tile(cell.tile()), Vec2::ZERO);
                }
                self.add(*filling, ivec2(x, y), cell, set, Vec2::ZERO);
            }
        }
        for stacked in tiles.stacked(self.chunk) {
            if let Some(set) = set_of(stacked.cell) {
                let offset = stacked.offset.as_vec2();
                let filling = self.filling_of(set.tile(stacked.cell.tile()), offset);
                self.add(filling, stacked.at, stacked.cell, set, offset);
            }
        }
    }

    fn surface_of(&self, tile: &Tile) -> Surface {
        Surface {
            collision: tile.collision,
            friction: tile.friction.clamp(0.0, 4.0),
            bounce: tile.bounce.clamp(0.0, 2.0),
            variable: Some(tile.variable.as_str())
                .filter(|name| !name.is_empty())
                .map(Into::into),
            tile: true,
            ..self.plain.clone()
        }
    }

    fn filling_of(&mut self, tile: &Tile, offset: Vec2) -> Filling {
        if tile.collision == Collision::None {
            return Filling::Nothing;
        }
        let is_square = tile.shapes.is_empty() && self.lattice.orientation() == Orientation::Orthogonal;
        // One-way tiles on top of each other are each a floor, so they are not merged.
        if !is_square || offset != Vec2::ZERO || tile.collision == Collision::OneWay {
            return Filling::Shaped;
        }
        let surface = self.surface_of(tile);
        let known = self.whole.iter().position(|(known, _)| *known == surface);
        Filling::Whole(known.unwrap_or_else(|| {
            self.whole.push((surface, vec![0; CHUNK as usize]));
            self.whole.len() - 1
        }))
    }

    #[inline]
    fn add(&mut self, filling: Filling, at: IVec2, cell: Cell, set: &TileSet, offset: Vec2) {
        let IVec2 { x, y } = at - self.chunk.min;
        match filling {
            Filling::Whole(index) => self.whole[index].1[y as usize] |= 1 << x,
            Filling::Shaped if self.cells.contains(at) => self.add_shapes(at, cell, set, offset),
            Filling::Shaped | Filling::Nothing => {}
        }
    }

    fn add_shapes(&mut self, at: IVec2, cell: Cell, set: &TileSet, offset: Vec2) {
        let tile = set.tile(cell.tile());
        let shapes = tile_shapes(at, cell, &self.lattice, set, self.world.assets());
        for (index, shape) in shapes.into_iter().enumerate() {
            let surface = Surface {
                collision: tile.collision_of(index),
                piece: Some(TilePiece {
                    cells: CellRect::spanning(at, at),
                    is_merged: false,
                }),
                ..self.surface_of(tile)
            };
            if surface.collision == Collision::None {
                continue;
            }
            let placed = |point: &Vec2| self.matrix.transform_point3((point + offset).extend(0.0));
            let points: Vec<_> = shape.iter().map(placed).collect();
            for solid in Solid::polygon(&points) {
                self.solids.push((solid, surface.clone()));
            }
        }
    }
}

/// Covers the set bits, one word a row, with few rectangles.
fn merge(mut rows: Vec<u32>) -> Vec<CellRect> {
    let mut blocks = Vec::new();
    for top in 0..rows.len() {
        while rows[top] != 0 {
            let left = rows[top].trailing_zeros();
            let width = (rows[top] >> left).trailing_ones();
            let mask = (u32::MAX >> (32 - width)) << left;
            let height = rows[top..]
                .iter_mut()
                .take_while(|row| **row & mask == mask)
                .map(|row| *row &= !mask)
                .count();
            let min = ivec2(left as i32, top as i32);
            blocks.push(CellRect {
                min,
                max: min + ivec2(width as i32, height as i32) - 1,
            });
        }
    }
    blocks
}
