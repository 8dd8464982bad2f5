//! The actions of rules on tiles and grid movers, and which layer and cell those mean.

use super::lattice::{Grid, cell_of};
use super::movers::{GridMovers, walk_to};
use super::stepping::step_towards;
use super::tiles::{fill, front_layers, painted_layer, tile_named, tiles_at, tiles_in};
use crate::entities::ActionError;
use crate::state::{Contact, Event, Sim};
use backlot_document::components::{Action, CellOrigin, TileLayer, Trigger};
use backlot_document::{CellRect, Id, TilePick};
use glam::{IVec2, Vec3};

pub(crate) fn perform(sim: &mut Sim, action: &Action, subject: Id) -> Result<(), ActionError> {
    match action {
        Action::SetTile {
            tile,
            tile_layer,
            counted_from,
            cell,
        } => {
            let place = Place::new(sim, subject, *counted_from);
            place.fill(sim, *tile_layer, [cell_of(*cell)?, IVec2::ONE], tile)
        }
        Action::FillTiles {
            tile,
            tile_layer,
            counted_from,
            cell,
            cells,
        } => {
            let place = Place::new(sim, subject, *counted_from);
            place.fill(sim, *tile_layer, [cell_of(*cell)?, cell_of(*cells)?], tile)
        }
        Action::StepOnGrid { grid_way } => step_towards(sim, subject, grid_way.truncate()).map(drop),
        Action::WalkToCell { walk_to: to, cell } => {
            if to.is_some_and(|to| sim.world.scene().get(to).is_none()) {
                return Ok(());
            }
            let grid = Grid::of_mover(sim, subject);
            let origin = to.map_or(IVec2::ZERO, |to| grid.cell_at(position_of(sim, to)));
            walk_to(sim, subject, origin + cell_of(*cell)?)
        }
        _ => Ok(()),
    }
}

/// A grid mover counts as being in the cell that it is stepping into.
pub(crate) fn position_of(sim: &Sim, id: Id) -> Vec3 {
    match sim.get::<GridMovers>().all.get(&id) {
        Some(stepper) => Grid::of_mover(sim, id).centre(stepper.cell()),
        None => sim.stance(id).position,
    }
}

/// Whether an event is about such a tile. A step is about those of all layers in its cell.
pub(crate) fn is_with_tile(sim: &Sim, event: &Event, tile: &str) -> bool {
    let Some(contact) = event.contact else { return false };
    if event.trigger == Trigger::Stepped {
        return tiles_at(sim, contact.point).any(|placed| placed.is(tile));
    }
    (contact.cell).is_some_and(|(layer, cell)| tiles_in(&sim.world, layer, cell).any(|placed| placed.is(tile)))
}

/// Where a rule counts its cells from.
struct Place {
    subject: Id,
    /// In the scene. `None` is a layer's own first cell.
    position: Option<Vec3>,
    /// The layer that was touched there.
    touched: Option<Id>,
}

impl Place {
    fn new(sim: &Sim, subject: Id, origin: CellOrigin) -> Self {
        let contact = sim.pending.event.as_ref().and_then(|event| event.contact);
        let (position, touched) = match (origin, contact) {
            (CellOrigin::Layer, _) => (None, None),
            (
                CellOrigin::Contact,
                Some(Contact {
                    cell: Some((layer, cell)),
                    point,
                    ..
                }),
            ) => {
                let middle = Grid::of(sim, layer).map_or(point, |grid| grid.centre(cell));
                (Some(middle), Some(layer))
            }
            (CellOrigin::Contact, Some(Contact { point, .. })) => (Some(point), None),
            (CellOrigin::Contact | CellOrigin::Entity, _) => (Some(position_of(sim, subject)), None),
        };
        // A step names the mover's grid, whose tiles it has not touched.
        let is_a_touch = sim
            .pending
            .event
            .as_ref()
            .is_some_and(|event| event.trigger != Trigger::Stepped);
        Self {
            subject,
            position,
            touched: if is_a_touch { touched } else { None },
        }
    }

    fn cell_in(&self, sim: &Sim, layer: Id) -> Result<IVec2, ActionError> {
        let grid = Grid::of(sim, layer)?;
        Ok(self.position.map_or(IVec2::ZERO, |position| grid.cell_at(position)))
    }

    /// The front layer that uses the tile's set; or for erasing, that has a tile in the cell.
    fn likely_layer(&self, sim: &Sim, offset: IVec2, pick: Option<&TilePick>) -> Option<Id> {
        let world = &sim.world;
        let suits = |layer: &Id| match pick {
            Some(pick) => (world.scene().get(painted_layer(world, *layer)))
                .is_some_and(|entity| entity.tiles.sets().contains(&pick.tile_set)),
            None => {
                (self.cell_in(sim, *layer)).is_ok_and(|cell| tiles_in(world, *layer, cell + offset).next().is_some())
            }
        };
        let layers = front_layers(world);
        layers.iter().copied().find(suits).or(layers.first().copied())
    }

    fn fill(
        &self,
        sim: &mut Sim,
        chosen: Option<Id>,
        [offset, size]: [IVec2; 2],
        tile: &str,
    ) -> Result<(), ActionError> {
        let itself = Some(self.subject).filter(|id| sim.world.component::<TileLayer>(*id).is_some());
        let layer = chosen.or(self.touched).or(itself);
        let pick = tile_named(&sim.world, layer, tile)?;
        let layer = layer.or_else(|| self.likely_layer(sim, offset, pick.as_ref()));
        let layer = layer.ok_or(ActionError::NoTileLayers)?;
        if size.min_element() <= 0 {
            return Ok(());
        }
        let first = self.cell_in(sim, layer)? + offset;
        fill(sim, layer, CellRect::spanning(first, first + size - 1), pick.as_ref())
    }
}
