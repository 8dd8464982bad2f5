//! What can be done to the selected cells of a layer: copy, erase, move, flip and turn.

use super::stamp::{Turn, turned_place};
use super::{Area, Paint, Stamp, erase};
use crate::{Action, Editor, Tool};
use backlot_document::components::TileLayer;
use backlot_document::{Entity, Tiles};
use glam::IVec2;

/// Lays `stamp` down with its top left on `origin`.
fn lay(tiles: &mut Tiles, stamp: &Stamp, origin: IVec2) {
    let rect = backlot_document::CellRect {
        min: origin,
        max: origin + stamp.size() - 1,
    };
    Paint::new(stamp, tiles).apply(tiles, &Area::rectangle(rect), origin, 0);
}

/// The layer with the tiles in `area` moved as the cell `from` is moved to `to`, and the area that they then cover.
pub(crate) fn shifted(layer: &Entity, area: &Area, from: IVec2, to: IVec2) -> (Entity, Area) {
    let (mut moved, lattice) = (
        layer.clone(),
        layer.get::<TileLayer>().cloned().unwrap_or_default().lattice(),
    );
    if from == to {
        return (moved, area.clone());
    }
    let mut steps = [IVec2::ZERO, IVec2::ONE]
        .map(|cell| lattice.step(cell, from, to))
        .to_vec();
    steps.dedup();
    erase(&mut moved.tiles, area);
    let mut covered = Area::default();
    for by in &steps {
        let part = if steps.len() == 1 {
            area.clone()
        } else {
            Area::from_cells(area.cells().filter(|cell| lattice.step(*cell, from, to) == *by))
        };
        part.bounds()
            .into_iter()
            .for_each(|bounds| lay(&mut moved.tiles, &Stamp::capture(&layer.tiles, &part), bounds.min + by));
        covered = covered.union(&part.shifted(*by));
    }
    (moved, covered)
}

impl Editor {
    /// Whether Copy, Delete and the like mean the selected cells rather than the layer.
    pub(crate) fn edits_marked_tiles(&self) -> bool {
        self.tool().paints() && !self.brush.marked.is_empty()
    }

    pub(crate) fn marked_tiles(&self) -> Option<Stamp> {
        Some(Stamp::capture(
            &self.tile_layer().filter(|_| self.edits_marked_tiles())?.tiles,
            &self.brush.marked,
        ))
    }

    pub(crate) fn mark_all_tiles(&mut self) {
        // A few tiles very far apart would otherwise select more cells than memory holds.
        let near = |layer: &Entity| {
            let centre = layer
                .get::<TileLayer>()?
                .lattice()
                .cell_at(self.eye().centre - layer.transform().position);
            layer
                .tiles
                .bounds()?
                .intersection(backlot_document::CellRect::spanning(centre - 4096, centre + 4096))
        };
        self.brush.marked = self
            .tile_layer()
            .and_then(|layer| near(layer))
            .map(Area::rectangle)
            .unwrap_or_default();
    }

    fn edit_layer(&mut self, label: String, edit: impl FnOnce(&mut Entity)) -> bool {
        let Some(mut layer) = self.paintable_layer().map(|layer| Entity::clone(layer)) else {
            return false;
        };
        edit(&mut layer);
        self.apply(label, self.put([layer]));
        true
    }

    pub(crate) fn erase_marked_tiles(&mut self, verb: &str) {
        let area = self.brush.marked.clone();
        self.edit_layer(format!("{verb} tiles"), |layer| erase(&mut layer.tiles, &area));
    }

    pub(crate) fn nudge_tiles(&mut self, by: IVec2) {
        let Some((layer, from)) = self.paintable_layer().zip(self.brush.marked.cells().next()) else {
            return;
        };
        let (layer, area) = shifted(layer, &self.brush.marked, from, from + by);
        self.apply("Move tiles", self.put([layer]));
        self.brush.marked = area;
    }

    /// Flips or turns the selected cells while a selecting tool is in hand, and otherwise the stamp.
    pub(crate) fn turn_tiles(&mut self, action: Action) {
        let turn = Turn {
            x: matches!(action, Action::FlipX | Action::TurnRight),
            y: matches!(action, Action::FlipY | Action::TurnLeft),
            diagonal: matches!(action, Action::TurnRight | Action::TurnLeft),
            hex_turn: false,
        };
        let area = self.brush.marked.clone();
        let selecting = matches!(self.tool(), Tool::Marquee | Tool::Wand);
        let Some((stamp, bounds)) = self.marked_tiles().zip(area.bounds()).filter(|_| selecting) else {
            return self.brush.stamp = self.brush.stamp.turned(turn);
        };
        let turned = stamp.turned(turn);
        let origin = bounds.min + (stamp.size() - turned.size()) / 2;
        let replace = |layer: &mut Entity| {
            erase(&mut layer.tiles, &area);
            lay(&mut layer.tiles, &turned, origin);
        };
        if self.edit_layer(action.label().into(), replace) {
            self.brush.marked = Area::from_cells(
                area.cells()
                    .map(|at| origin + turned_place(at - bounds.min, stamp.size(), turn)),
            );
        }
    }
}
