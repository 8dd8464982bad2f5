//! Moving the tiles of an area within their layer.

use super::brush::Paint;
use super::stamp::Stamp;
use backlot_document::components::TileLayer;
use backlot_document::{Area, Entity, Tiles};
use glam::IVec2;

/// Lays `stamp` down with its top left on `origin`.
pub(crate) fn lay(tiles: &mut Tiles, stamp: &Stamp, origin: IVec2) {
    let rect = backlot_document::CellRect {
        min: origin,
        max: origin + stamp.size() - 1,
    };
    Paint::new(stamp, tiles).apply(tiles, &Area::rectangle(rect), origin, 0);
}

/// The layer with the tiles in `area` moved as the cell `from` is moved to `to`, and the area that they then cover.
pub(crate) fn shifted(layer: &Entity, area: &Area, from: IVec2, to: IVec2) -> (Entity, Area) {
    let mut moved = layer.clone();
    let lattice = layer.get::<TileLayer>().cloned().unwrap_or_default().lattice();
    if from == to {
        return (moved, area.clone());
    }
    let mut steps = [IVec2::ZERO, IVec2::ONE]
        .map(|cell| lattice.step(cell, from, to))
        .to_vec();
    steps.dedup();
    moved.tiles.erase(area);
    let mut covered = Area::default();
    for by in &steps {
        let part = if steps.len() == 1 {
            area.clone()
        } else {
            Area::from_cells(area.cells().filter(|cell| lattice.step(*cell, from, to) == *by))
        };
        if let Some(bounds) = part.bounds() {
            lay(&mut moved.tiles, &Stamp::capture(&layer.tiles, &part), bounds.min + by);
        }
        covered = covered.union(&part.shifted(*by));
    }
    (moved, covered)
}
