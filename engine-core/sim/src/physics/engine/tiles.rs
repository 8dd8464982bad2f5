//! Keeps the colliders of a tile layer up to date with cells that change, and leaves all the others as they are.

use super::Engine;
use super::building::PIT_DEPTH;
use super::colliders::Part;
use super::rapier::prelude::ColliderHandle;
use crate::physics::Surface;
use crate::physics::tile_solids::{self, TilePiece};
use backlot_document::components::TileLayer;
use backlot_document::{Aabb, CellRect, Id};
use backlot_world::World;
use glam::{IVec2, ivec2};

/// Sorts the colliders of tiles so that those of a chunk lie together, row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileKey {
    layer: Id,
    chunk: [i32; 2],
    is_merged: bool,
    row: i32,
    column: i32,
    /// The raw parts of its handle.
    handle: (u32, u32),
}

impl TileKey {
    const LAST_HANDLE: (u32, u32) = (u32::MAX, u32::MAX);

    fn new(layer: Id, is_merged: bool, first: IVec2, handle: (u32, u32)) -> Self {
        Self {
            layer,
            chunk: CellRect::of_chunk(first).min.to_array(),
            is_merged,
            row: first.y,
            column: first.x,
            handle,
        }
    }

    pub(super) fn of(surface: &Surface, handle: ColliderHandle) -> Option<Self> {
        let TilePiece { cells, is_merged } = surface.piece?;
        Some(Self::new(surface.owner, is_merged, cells.min, handle.into_raw_parts()))
    }

    pub(super) fn all_of(layer: Id) -> std::ops::RangeInclusive<Self> {
        let far = CellRect::ALL.grown(1);
        Self::new(layer, false, far.min, (0, 0))..=Self::new(layer, true, far.max, Self::LAST_HANDLE)
    }

    fn handle(self) -> ColliderHandle {
        ColliderHandle::from_raw_parts(self.handle.0, self.handle.1)
    }
}

/// Whether two surfaces differ only in their cells.
fn is_alike(a: &Surface, b: &Surface) -> bool {
    (a.collision, a.friction, a.bounce, a.layers, &a.variable)
        == (b.collision, b.friction, b.bounce, b.layers, &b.variable)
}

impl Engine {
    /// Those whose first cell lies, row by row, from one cell of a chunk to another.
    fn tile_colliders(&self, layer: Id, is_merged: bool, [from, to]: [IVec2; 2]) -> impl Iterator<Item = TileKey> {
        let range =
            TileKey::new(layer, is_merged, from, (0, 0))..=TileKey::new(layer, is_merged, to, TileKey::LAST_HANDLE);
        self.books.tiles.range(range).copied()
    }

    fn surface_at(&self, key: TileKey) -> Option<&Surface> {
        Some(self.surface(self.rapier.colliders.get(key.handle())?))
    }

    pub(super) fn rebuild_cells(&mut self, world: &World, layer: Id, cells: CellRect) {
        let Some(entity) = world.scene().get(layer).filter(|entity| tile_solids::collides(entity)) else {
            return;
        };
        let Some(lattice) = entity.get::<TileLayer>().map(TileLayer::lattice) else {
            return;
        };
        let area = lattice.bounds(cells).transformed(world.scene().matrix(Some(layer)));
        self.books.pit = self.books.pit.max(area.max.y + PIT_DEPTH * world.metre());
        let chunk = CellRect::of_chunk(cells.min);
        let is_lazy = self.root_type(world, layer).is_fixed();
        if is_lazy && !self.books.built.contains(&(layer, Some(chunk.min.to_array()))) {
            return;
        }

        let blocks: Vec<TileKey> = self.tile_colliders(layer, true, [chunk.min, chunk.max]).collect();
        let mut is_kept = vec![false; blocks.len()];
        let new = tile_solids::of_cells(world, entity, cells, |surface| {
            let first = surface.piece.map_or(IVec2::ZERO, |piece| piece.cells.min);
            let start = blocks.partition_point(|key| (key.row, key.column) < (first.y, first.x));
            let mut here = (start..blocks.len()).take_while(|at| ivec2(blocks[*at].column, blocks[*at].row) == first);
            let is_same = |old: &Surface| old.piece == surface.piece && is_alike(old, surface);
            let found = here.find(|at| self.surface_at(blocks[*at]).is_some_and(is_same));
            if let Some(at) = found {
                is_kept[at] = true;
            }
            found.is_none()
        });
        let mut outdated: Vec<TileKey> = (blocks.iter().zip(is_kept))
            .filter(|(_, is_kept)| !is_kept)
            .map(|(key, _)| *key)
            .collect();
        for y in cells.min.y..=cells.max.y {
            outdated.extend(self.tile_colliders(layer, false, [cells.min.with_y(y), cells.max.with_y(y)]));
        }

        for (solid, surface) in new {
            if let Some(part) = self.part(world, solid, surface) {
                self.put_in_place_of(&mut outdated, part);
            }
        }
        for key in outdated {
            self.books.tiles.remove(&key);
            self.remove_collider(layer, key.handle());
        }
        if let Some(body) = self.root(world, layer).and_then(|(body, _)| world.scene().get(body)) {
            self.weigh(body);
        }
        let near = area.grown(world.metre());
        self.wake_within(Aabb::spanning(near.min.extend(0.0), near.max.extend(0.0)));
    }

    /// Reshapes a collider that is no longer needed, if there is one like it: after a removal, rapier goes through all.
    fn put_in_place_of(&mut self, outdated: &mut Vec<TileKey>, part: Part) {
        let fits = |key: &TileKey| self.surface_at(*key).is_some_and(|old| is_alike(old, &part.surface));
        let Some(at) = outdated.iter().rposition(fits) else {
            return self.insert(part);
        };
        let old = outdated.remove(at);
        self.books.tiles.remove(&old);
        self.books.tiles.extend(TileKey::of(&part.surface, old.handle()));
        self.books.surfaces[old.handle.0 as usize] = part.surface.clone();
        self.reshape(old.handle(), &part);
    }
}
