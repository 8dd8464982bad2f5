//! The shapes that the tiles of a layer collide with.

use super::{Solid, Surface};
use backlot_document::components::{Orientation, SolidShape, TileLayer};
use backlot_document::{Aabb, Bounds, CHUNK, CellRect, Collision, Entity, Tiles};
use backlot_world::{World, tile_shapes};
use glam::{IVec2, Vec2, ivec2};
use std::collections::BTreeSet;

pub(super) fn collides(entity: &Entity) -> bool {
    entity.get::<TileLayer>().is_some_and(|layer| layer.collides)
}

/// The first cells of the chunks that may reach into an area, or without one of all that hold anything.
pub(super) fn chunks(world: &World, entity: &Entity, area: Option<Aabb>) -> BTreeSet<[i32; 2]> {
    let first = |cell: IVec2| cell.div_euclid(IVec2::splat(CHUNK));
    let Some((area, layer)) = area.zip(entity.get::<TileLayer>()) else {
        let held = |tiles: &'_ Tiles| {
            Vec::from_iter(
                tiles
                    .chunks()
                    .map(|(at, _)| at)
                    .chain(tiles.stacked(CellRect::ALL).map(|tile| tile.at)),
            )
        };
        return world
            .colliding_tiles(entity)
            .flat_map(held)
            .map(|at| (first(at) * CHUNK).to_array())
            .collect();
    };
    let area = Bounds::spanning(area.min.truncate(), area.max.truncate());
    let cells = layer
        .lattice()
        .cells_over(area.transformed(world.scene().matrix(Some(entity.id)).inverse()));
    // A layer scaled down to almost nothing would put countless chunks in reach.
    CellRect::spanning(first(cells.min), first(cells.max))
        .cells()
        .take(1024)
        .map(|at| (at * CHUNK).to_array())
        .collect()
}

/// Whole square cells with the same surface are merged.
pub(super) fn of_chunk(world: &World, entity: &Entity, origin: IVec2) -> Vec<(Solid, Surface)> {
    let Some(layer) = entity.get::<TileLayer>() else {
        return Vec::new();
    };
    let lattice = layer.lattice();
    let matrix = world.scene().place(Some(entity.id));
    let assets = world.assets();
    let area = CellRect {
        min: origin,
        max: origin + CHUNK - 1,
    };
    let mut solids = Vec::new();
    let mut whole = Vec::<(Surface, Vec<u32>)>::new();
    let plain = Surface::new(world, entity.id, Collision::Solid, (1.0, 0.0), &layer.layer);
    for tiles in world.colliding_tiles(entity) {
        let sets: Vec<_> = tiles.sets().iter().map(|path| assets.tile_set(path)).collect();
        let in_grid = area.cells().map(|at| (at, tiles.get(at), Vec2::ZERO));
        for (at, cell, offset) in in_grid.chain(
            tiles
                .stacked(area)
                .map(|tile| (tile.at, tile.cell, tile.offset.as_vec2())),
        ) {
            let Some(set) = sets.get(cell.slot()).copied().flatten() else {
                continue;
            };
            let tile = set.tile(cell.tile());
            if tile.collision == Collision::None {
                continue;
            }
            let surface = Surface {
                collision: tile.collision,
                friction: tile.friction.clamp(0.0, 4.0),
                bounce: tile.bounce.clamp(0.0, 2.0),
                variable: Some(tile.variable.as_str())
                    .filter(|name| !name.is_empty())
                    .map(Into::into),
                tile: true,
                ..plain.clone()
            };
            // One-way tiles on top of each other are each a floor, so they are not merged.
            if tile.shapes.is_empty()
                && offset == Vec2::ZERO
                && lattice.orientation() == Orientation::Orthogonal
                && tile.collision != Collision::OneWay
            {
                let index = whole
                    .iter()
                    .position(|(known, _)| *known == surface)
                    .unwrap_or(whole.len());
                whole.extend((index == whole.len()).then(|| (surface, vec![0; CHUNK as usize])));
                whole[index].1[(at.y - origin.y) as usize] |= 1 << (at.x - origin.x);
                continue;
            }
            for (index, shape) in tile_shapes(at, cell, &lattice, set, assets).into_iter().enumerate() {
                let surface = Surface {
                    collision: tile.collision_of(index),
                    ..surface.clone()
                };
                if surface.collision == Collision::None {
                    continue;
                }
                let points = Vec::from_iter(
                    shape
                        .iter()
                        .map(|point| matrix.transform_point3((point + offset).extend(0.0))),
                );
                solids.extend(
                    Solid::polygon(&points)
                        .into_iter()
                        .map(|solid| (solid, surface.clone())),
                );
            }
        }
    }
    for (surface, rows) in whole {
        for block in merge(rows) {
            let Bounds { min, max } = lattice.bounds(CellRect {
                min: block.min + origin,
                max: block.max + origin,
            });
            let bounds = Aabb {
                min: min.extend(0.0),
                max: max.extend(0.0),
            };
            solids.extend(Solid::fitted(SolidShape::Box, bounds, &matrix, false).map(|solid| (solid, surface.clone())));
        }
    }
    solids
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
