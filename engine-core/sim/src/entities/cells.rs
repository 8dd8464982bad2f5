//! Changes the cells of a tile layer, and has all that goes by them follow at the cost of those cells.

use crate::state::Sim;
use backlot_document::components::TileLayer;
use backlot_document::{Area, Cell, CellRect, Collision, Document, Id, Span, Tile, Tiles};
use backlot_world::Repainted;
use glam::ivec2;
use std::sync::Arc;

/// Gives a layer tiles that differ from its own only within some cells. They show at once to whatever reads next.
pub(crate) fn repaint(sim: &mut Sim, layer: Id, tiles: Tiles, cells: CellRect) {
    // Otherwise the step would end by making all of the layer's colliders anew.
    if let Some(before) = sim.pending.written.get_mut(&layer) {
        Arc::make_mut(before).tiles = tiles.clone();
    }
    for repainted in sim.world.repaint(layer, tiles, cells) {
        sim.cells_repainted += repainted.cells.area();
        let layer = repainted.layer;
        if !sim
            .world
            .component::<TileLayer>(layer)
            .is_some_and(|layer| layer.collides)
        {
            continue;
        }
        let area = with_other_collision(sim.world.assets(), &repainted);
        if area.is_empty() {
            continue;
        }
        for part in area.spans().iter().flat_map(|span| span.rect().by_chunks()) {
            let chunk = CellRect::of_chunk(part.min).min.to_array();
            let stale = sim.pending.stale_cells.entry((layer, chunk)).or_insert(part);
            *stale = stale.union(part);
        }
        for system in sim.systems.registrations() {
            (system.after_cells)(sim, layer, &area);
        }
    }
}

/// For a scene that has begun with cells that are not as they were placed.
pub(crate) fn tell_of_cells(sim: &mut Sim, layer: Id, cells: &Area) {
    let ruled: Vec<Id> = sim.world.fed_by(layer).map(|ruled| ruled.id).collect();
    // No pattern looks further.
    let around = if ruled.is_empty() {
        Area::default()
    } else {
        cells.grown().grown().grown()
    };
    for system in sim.systems.registrations() {
        (system.after_cells)(sim, layer, cells);
        for id in &ruled {
            (system.after_cells)(sim, *id, &around);
        }
    }
}

fn colliding_tile<'a>(assets: &'a Document, tiles: &Tiles, cell: Cell) -> Option<&'a Tile> {
    let set = assets.tile_set(tiles.sets().get(cell.slot())?)?;
    Some(set.tile(cell.tile())).filter(|tile| tile.collision != Collision::None)
}

/// Whether two tiles fill their cells in the same way.
fn collide_alike(a: &Tile, b: &Tile) -> bool {
    let surface = |tile: &Tile| (tile.collision, tile.friction, tile.bounce);
    a.shapes.is_empty() && b.shapes.is_empty() && surface(a) == surface(b) && a.variable == b.variable
}

/// The cells that may collide in another way than before, and not only look different.
fn with_other_collision(assets: &Document, repainted: &Repainted) -> Area {
    let Repainted { cells, old, new, .. } = repainted;
    let differs =
        |[before, now]: [Cell; 2]| match (colliding_tile(assets, old, before), colliding_tile(assets, new, now)) {
            (None, None) => false,
            (Some(before), Some(now)) => !collide_alike(before, now),
            _ => true,
        };
    let mut spans: Vec<Span> = Vec::new();
    let mut rows = [(); 2].map(|()| vec![Cell::EMPTY; cells.size().x as usize]);
    // In a fill, most cells change as the last one did.
    let mut last = ([Cell::EMPTY; 2], false);
    for y in cells.min.y..=cells.max.y {
        old.read_row(ivec2(cells.min.x, y), &mut rows[0]);
        new.read_row(ivec2(cells.min.x, y), &mut rows[1]);
        for (x, (&before, &now)) in (cells.min.x..).zip(rows[0].iter().zip(&rows[1])) {
            if before == now {
                continue;
            }
            if last.0 != [before, now] {
                last = ([before, now], differs([before, now]));
            }
            match spans.last_mut() {
                _ if !last.1 => {}
                Some(span) if span.y == y && span.right + 1 == x => span.right = x,
                _ => spans.push(Span { y, left: x, right: x }),
            }
        }
    }
    Area::from_spans(spans).union(&Area::from_cells(old.restacked_cells(new, *cells)))
}
