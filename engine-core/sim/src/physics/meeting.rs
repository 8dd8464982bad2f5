//! Where two things that touch meet, and which cells of a tile layer a shape touches.

use super::tile_solids::{TilePiece, block_solid};
use super::{Hit, Physics, Solid, Surface, flat};
use backlot_document::components::TileLayer;
use backlot_document::{Bounds, CellRect, Id};
use backlot_world::World;
use glam::{IVec2, Vec3};

/// In metres: how far apart two solid things may be and still touch, and how far one is pressed into the other to see which
/// cells it meets.
const GAP: f32 = 1.0 / 50.0;
/// Of one shape and one collider.
const MOST_CELLS: usize = 4096;

/// A cell that is touched. The hit is on its tile.
#[derive(Clone, Copy)]
pub(crate) struct CellTouch {
    pub cell: IVec2,
    pub hit: Hit,
    pub sensor: bool,
}

/// The cell of a layer that a hit is on. Its point lies on a cell's edge, so the normal says which is meant.
pub(crate) fn cell_of_hit(world: &World, hit: &Hit) -> Option<IVec2> {
    let lattice = world.component::<TileLayer>(hit.entity)?.lattice();
    let inside = hit.point - hit.normal * GAP * world.metre();
    let matrix = world.scene().matrix(Some(hit.entity)).inverse();
    Some(lattice.cell_at(matrix.transform_point2(inside.truncate())))
}

/// The nearest point of an entity's colliders within a gap of some shapes, and its cell if that is a tile layer.
pub(crate) fn nearest_point(
    world: &World,
    physics: &dyn Physics,
    solids: &[Solid],
    (other, sensor): (Id, Option<bool>),
    gap: f32,
) -> Option<(Hit, Option<IVec2>)> {
    let is_meant =
        |surface: &Surface| surface.owner == other && sensor.is_none_or(|sensor| sensor == surface.is_sensor());
    let near = solids.iter().flat_map(|solid| physics.near(solid, gap));
    let (hit, surface) = near
        .filter(|(_, surface)| is_meant(surface))
        .min_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance))?;
    let within = |(cell, piece): (IVec2, TilePiece)| cell.clamp(piece.cells.min, piece.cells.max);
    Some((hit, cell_of_hit(world, &hit).zip(surface.piece).map(within)))
}

/// The cells of a layer whose tiles a shape reaches into or, if both are solid, leans on.
pub(crate) fn touched_cells(
    world: &World,
    physics: &dyn Physics,
    solid: &Solid,
    is_sensor: bool,
    layer: Id,
) -> Vec<CellTouch> {
    let Some(lattice) = world.component::<TileLayer>(layer).map(TileLayer::lattice) else {
        return Vec::new();
    };
    let gap = GAP * world.metre();
    let carried = super::stance_now(world, physics, layer) * world.stance(layer).inverse();
    let matrix = carried.matrix() * world.scene().place(Some(layer));
    let mut touches = Vec::new();
    for (hit, surface) in physics.near(solid, gap) {
        let sensor = is_sensor || surface.is_sensor();
        let Some(piece) = surface.piece else { continue };
        if surface.owner != layer || (sensor && hit.distance >= 0.0) {
            continue;
        }
        if !piece.is_merged {
            touches.push(CellTouch {
                cell: piece.cells.min,
                hit,
                sensor,
            });
            continue;
        }
        let pressed = if sensor { 0.0 } else { hit.distance + gap };
        let probe = solid.shifted(-hit.normal * pressed);
        let local = probe.bounds().transformed(&matrix.inverse());
        let under = lattice.cells_over(Bounds::spanning(local.min.truncate(), local.max.truncate()));
        let cells = under.intersection(piece.cells).into_iter().flat_map(CellRect::cells);
        for cell in cells.take(MOST_CELLS) {
            let square = lattice.bounds(CellRect::spanning(cell, cell));
            // What only grazes the next cell has not touched it.
            let inner = block_solid(square.grown(-gap / 4.0), &matrix);
            if inner.is_some_and(|inner| flat::overlap(&probe, &inner)) {
                let from = if sensor { probe.stance.position } else { hit.point };
                let nearest = matrix
                    .inverse()
                    .transform_point3(from)
                    .truncate()
                    .clamp(square.min, square.max);
                let point: Vec3 = matrix.transform_point3(nearest.extend(0.0));
                touches.push(CellTouch {
                    cell,
                    hit: Hit { point, ..hit },
                    sensor,
                });
            }
        }
    }
    touches
}
