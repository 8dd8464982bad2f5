//! Where the cells of a layer lie in the scene, and the steps that lead from one to the next.

use crate::entities::ActionError;
use crate::state::Sim;
use backlot_document::components::{GridMover, TileLayer};
use backlot_document::{CellRect, Id, Lattice};
use glam::{Affine2, IVec2, Vec2, Vec3, ivec2};

/// In axial coordinates: the steps over edges, then the two more that hexagons have, and then the other two over corners.
const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
    ivec2(1, -1),
    ivec2(-1, 1),
    ivec2(1, 1),
    ivec2(-1, -1),
];

/// The cell that a rule or a script means by a vector.
pub(crate) fn cell_of(vector: Vec3) -> Result<IVec2, ActionError> {
    let cell = vector.truncate().round().as_ivec2();
    if vector.is_finite() && CellRect::ALL.contains(cell) {
        Ok(cell)
    } else {
        Err(ActionError::NoCell(vector))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    pub lattice: Lattice,
    matrix: Affine2,
    inverse: Affine2,
}

impl Grid {
    /// That of a layer, where it is now.
    pub(crate) fn of(sim: &Sim, layer: Id) -> Result<Self, ActionError> {
        let Some(settings) = sim.world.component::<TileLayer>(layer) else {
            return Err(ActionError::NoTileLayer(sim.name_of(layer)));
        };
        let mut matrix = sim.world.scene().matrix(Some(layer));
        if sim.body_of(layer).is_some() {
            let carried = (sim.stance(layer) * sim.world.stance(layer).inverse()).matrix();
            let [x, y, origin] = [carried.x_axis, carried.y_axis, carried.translation].map(|axis| axis.truncate());
            matrix = Affine2::from_cols(x, y, origin) * matrix;
        }
        Ok(Self {
            lattice: settings.lattice(),
            matrix,
            inverse: matrix.inverse(),
        })
    }

    /// The layer that a mover steps on.
    pub(super) fn layer_of(sim: &Sim, mover: Id) -> Option<Id> {
        let chosen = sim.world.component::<GridMover>(mover).and_then(|mover| mover.grid);
        let chosen = chosen.filter(|layer| sim.world.component::<TileLayer>(*layer).is_some());
        chosen.or_else(|| sim.world.with::<TileLayer>().next())
    }

    /// In a scene with no layer, it has the cells that a new one would have.
    pub(crate) fn of_mover(sim: &Sim, mover: Id) -> Self {
        let of_layer = Self::layer_of(sim, mover).and_then(|layer| Self::of(sim, layer).ok());
        of_layer.unwrap_or_else(|| Self {
            lattice: TileLayer::default().lattice(),
            matrix: Affine2::IDENTITY,
            inverse: Affine2::IDENTITY,
        })
    }

    pub(crate) fn centre(&self, cell: IVec2) -> Vec3 {
        self.matrix.transform_point2(self.lattice.centre(cell)).extend(0.0)
    }

    pub(crate) fn cell_at(&self, position: Vec3) -> IVec2 {
        self.lattice.cell_at(self.inverse.transform_point2(position.truncate()))
    }

    /// Its cell that lies where one of another grid does.
    pub(super) fn cell_under(&self, other: &Self, cell: IVec2) -> IVec2 {
        if self == other {
            cell
        } else {
            self.cell_at(other.centre(cell))
        }
    }

    /// Hexagons have six, with or without diagonals.
    pub(crate) fn steps(&self, diagonals: bool) -> &'static [IVec2] {
        match (self.lattice.is_hexagonal(), diagonals) {
            (true, _) => &STEPS[..6],
            (false, true) => &STEPS,
            (false, false) => &STEPS[..4],
        }
    }

    /// Whether a step goes over a corner.
    pub(super) fn is_diagonal(&self, step: IVec2) -> bool {
        !self.lattice.is_hexagonal() && step.x != 0 && step.y != 0
    }

    /// The cell that a step leads to.
    pub(crate) fn beyond(&self, cell: IVec2, step: IVec2) -> IVec2 {
        self.lattice.cell_of_axial(self.lattice.axial(cell) + step)
    }

    /// The two cells that a diagonal step passes between.
    pub(super) fn beside(&self, cell: IVec2, step: IVec2) -> impl Iterator<Item = IVec2> {
        let count = if self.is_diagonal(step) { 2 } else { 0 };
        let halves = [step.with_y(0), step.with_x(0)].into_iter().take(count);
        halves.map(move |half| self.beyond(cell, half))
    }

    /// The way of a step in the scene, 1 long.
    pub(super) fn way_of(&self, step: IVec2) -> Vec2 {
        let to = self.beyond(IVec2::ZERO, step);
        (self.centre(to) - self.centre(IVec2::ZERO))
            .truncate()
            .normalize_or_zero()
    }

    /// Those that lead about a way, the nearest to it first. Of two that are as near, it is the clockwise one, so that four
    /// keys reach the four sides of a diamond.
    pub(super) fn steps_along(&self, way: Vec2, diagonals: bool) -> Vec<IVec2> {
        let way = way.normalize_or_zero();
        let way = way + way.perp() * 0.01;
        let mut steps = self.steps(diagonals).to_vec();
        steps.retain(|step| self.way_of(*step).dot(way) > 0.1);
        steps.sort_by(|a, b| self.way_of(*b).dot(way).total_cmp(&self.way_of(*a).dot(way)));
        steps
    }
}
