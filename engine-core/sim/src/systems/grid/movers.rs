//! What a game keeps of its grid movers: the cell of each, the step that it is taking, and where it is going.

use super::lattice::Grid;
use super::stepping;
use crate::entities::ActionError;
use crate::state::{Changed, Parameter, Sim, Stage, Steering, Step, System};
use crate::systems::leading;
use backlot_document::components::GridMover;
use backlot_document::{CellRect, Id};
use backlot_world::stance::Stance;
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// A step that is under way.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stride {
    pub from: IVec2,
    /// How many it takes, and how many of those have passed.
    pub ticks: u32,
    pub passed: u32,
    pub pusher: Option<Id>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stepper {
    /// The one that it stands in, or is stepping into.
    pub(super) cell: IVec2,
    pub(super) stride: Option<Stride>,
    /// The way that it last went, or tried to.
    pub(super) facing: Option<Vec2>,
    pub(super) goal: Option<IVec2>,
    /// The cells that lead there. The next comes last.
    pub(super) path: Vec<IVec2>,
    pub(super) has_arrived: bool,
    /// The cell that it has been told it cannot enter, while its player keeps trying.
    pub(super) refused: Option<IVec2>,
    /// Its controls in the last tick, and a press that came during a step.
    pub(super) stick: Vec2,
    pub(super) queued: Option<Vec2>,
    /// A knockback that came during a step.
    pub(super) shove: Option<Vec2>,
    /// Where its entity was placed.
    home: Vec3,
}

impl Stepper {
    pub(crate) fn cell(&self) -> IVec2 {
        self.cell
    }

    /// Whether it is between two cells, or has a goal.
    pub(crate) fn is_moving(&self) -> bool {
        self.stride.is_some() || self.goal.is_some()
    }

    pub(super) fn stop(&mut self) {
        self.goal = None;
        self.path.clear();
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GridMovers {
    pub(super) all: BTreeMap<Id, Stepper>,
    /// Each by its cell. `None` stands before all ids in a search.
    #[serde(skip)]
    by_cell: BTreeSet<([i32; 2], Option<Id>)>,
}

impl System for GridMovers {
    const NAME: &str = "grid_movers";
    const PARAMETER: Option<Parameter> = Some(parameter);
    const STEPS: &[Step] = &[(Stage::Move, stepping::move_all)];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let ids: Vec<Id> = if changed.is_everything() {
            let known = sim.get::<Self>().all.keys().copied();
            sim.world.with::<GridMover>().chain(known).collect()
        } else {
            changed.listed().collect()
        };
        for id in ids {
            take_in(sim, id);
        }
    }

    fn forget(&mut self, id: Id) {
        if let Some(stepper) = self.all.remove(&id) {
            self.by_cell.remove(&(stepper.cell.to_array(), Some(id)));
        }
    }

    fn load(&mut self, saved: Self) {
        *self = saved;
        let within = |cell: IVec2| cell.clamp(CellRect::ALL.min, CellRect::ALL.max);
        for stepper in self.all.values_mut() {
            stepper.cell = within(stepper.cell);
            stepper.goal = stepper.goal.map(within);
            stepper.path.retain(|cell| CellRect::ALL.contains(*cell));
        }
    }

    /// One that has not moved is where an update of the game puts it, and one that arrives somewhere is there.
    fn remember(sim: &Sim, id: Id, travels: bool) -> Option<Value> {
        let stepper = sim.get::<Self>().all.get(&id)?;
        let has_moved = !travels && stepper.cell != Grid::of_mover(sim, id).cell_at(stepper.home);
        serde_json::to_value((has_moved.then_some(stepper.cell), stepper.facing, stepper.home)).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        let Ok((cell, facing, home)) = <(Option<IVec2>, Option<Vec2>, Vec3)>::deserialize(state) else {
            return;
        };
        if let Some(stepper) = stepper_mut(sim, id) {
            stepper.facing = facing;
            if let Some(cell) = cell
                && stepper.home == home
            {
                put(sim, id, cell);
            }
        }
    }
    fn led_stance(sim: &mut Sim, id: Id) -> Option<Stance> {
        let stepper = sim.get::<Self>().all.get(&id)?;
        let grid = Grid::of_mover(sim, id);
        let mut position = grid.centre(stepper.cell);
        if let Some(Stride {
            from, ticks, passed, ..
        }) = stepper.stride
        {
            position = grid.centre(from).lerp(position, passed as f32 / ticks.max(1) as f32);
        }
        Some(Stance {
            position,
            ..sim.world.stance(id)
        })
    }

    fn faces_left(sim: &Sim, id: Id) -> Option<bool> {
        Some(sim.get::<Self>().all.get(&id)?.facing.is_some_and(|way| way.x < -0.2))
    }

    fn facing(sim: &Sim, id: Id) -> Option<Vec3> {
        sim.get::<Self>().all.get(&id)?.facing?.extend(0.0).try_normalize()
    }

    fn face(sim: &mut Sim, id: Id, way: Vec3) -> bool {
        let Some(stepper) = stepper_mut(sim, id) else {
            return false;
        };
        stepper.facing = Some(way.truncate());
        true
    }

    /// It finds its own way, at its own speed, and ends any step that it has begun.
    fn steer(sim: &mut Sim, id: Id, steering: Option<Steering>) -> bool {
        let Some(stepper) = stepper_mut(sim, id) else {
            return false;
        };
        let Some(Steering { to, .. }) = steering.filter(|steering| steering.velocity != Vec3::ZERO) else {
            stepper.stop();
            return true;
        };
        let goal = Grid::of_mover(sim, id).cell_at(to);
        walk_to(sim, id, goal).is_ok()
    }

    /// It goes one cell that way, after any step that it has begun.
    fn push(sim: &mut Sim, id: Id, speed: Vec3) -> bool {
        if let Some(stepper) = stepper_mut(sim, id).filter(|stepper| stepper.stride.is_some()) {
            stepper.shove = Some(speed.truncate());
            return true;
        }
        stepping::step_towards(sim, id, speed.truncate()).is_ok()
    }

    fn shift(sim: &mut Sim, id: Id, by: Vec3) -> bool {
        if stepper_mut(sim, id).is_none() {
            return false;
        }
        let cell = Grid::of_mover(sim, id).cell_at(sim.stance(id).position + by);
        put(sim, id, cell);
        true
    }
}

fn parameter(sim: &Sim, id: Id, name: &str) -> Option<f32> {
    let mover = || {
        let all = &sim.get::<GridMovers>().all;
        let mut lineage = sim.world.scene().lineage(id);
        lineage.find_map(|above| Some((above.id, all.get(&above.id)?)))
    };
    match name {
        "speed" => mover().map(|(id, _)| sim.physics.velocity(id).length()),
        "arrived" => mover().map(|(_, stepper)| stepper.has_arrived.into()),
        _ => None,
    }
}

impl GridMovers {
    /// Each with whether it is between two cells, and the way that it faces if it has ever moved.
    pub(crate) fn looks(&self) -> impl Iterator<Item = (Id, bool, Option<Vec2>)> {
        self.all.iter().map(|(id, stepper)| {
            let keeps_going = stepper.is_moving() || (stepper.stick != Vec2::ZERO && stepper.refused.is_none());
            (*id, keeps_going, stepper.facing)
        })
    }

    /// Those in a cell, on whatever grid.
    pub(crate) fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = Id> {
        let found = self.by_cell.range((cell.to_array(), None)..);
        found.map_while(move |(at, id)| if *at == cell.to_array() { *id } else { None })
    }

    pub(super) fn set_cell(&mut self, id: Id, cell: IVec2) {
        if let Some(stepper) = self.all.get_mut(&id) {
            self.by_cell.remove(&(stepper.cell.to_array(), Some(id)));
            stepper.cell = cell.clamp(CellRect::ALL.min, CellRect::ALL.max);
            self.by_cell.insert((stepper.cell.to_array(), Some(id)));
        }
    }
}

/// One that was known carries on. One that a designer has moved goes as far.
fn take_in(sim: &mut Sim, id: Id) {
    if sim.world.component::<GridMover>(id).is_none() || sim.world.scene().is_spatial() {
        return sim.get_mut::<GridMovers>().forget(id);
    }
    let grid = Grid::of_mover(sim, id);
    let home = sim.world.position(id);
    let movers = sim.systems.get_mut::<GridMovers>();
    let stepper = movers.all.entry(id).or_insert_with(|| Stepper {
        cell: grid.cell_at(home),
        home,
        ..Stepper::default()
    });
    let mut cell = stepper.cell;
    if stepper.home != home {
        cell = grid.cell_at(grid.centre(cell) + home - stepper.home);
        stepper.home = home;
        stepper.stride = None;
    }
    movers.set_cell(id, cell);
    stepping::prepare_round(sim, &grid, cell);
}

/// One that has just been spawned is taken in first.
pub(super) fn stepper_mut(sim: &mut Sim, id: Id) -> Option<&mut Stepper> {
    sim.world.component::<GridMover>(id)?;
    if !sim.get::<GridMovers>().all.contains_key(&id) {
        take_in(sim, id);
    }
    sim.get_mut::<GridMovers>().all.get_mut(&id)
}

pub(crate) fn stepper_of(sim: &mut Sim, id: Id) -> Result<&mut Stepper, ActionError> {
    if sim.world.component::<GridMover>(id).is_none() {
        return Err(ActionError::NoGridMover(sim.name_of(id)));
    }
    stepper_mut(sim, id).ok_or(ActionError::NoTileLayers)
}

fn put(sim: &mut Sim, id: Id, cell: IVec2) {
    let movers = sim.get_mut::<GridMovers>();
    movers.set_cell(id, cell);
    if let Some(stepper) = movers.all.get_mut(&id) {
        stepper.stride = None;
        stepper.queued = None;
        stepper.shove = None;
        stepper.stop();
    }
    if let Some(stance) = GridMovers::led_stance(sim, id) {
        leading::put(sim, id, stance);
    }
    stepping::prepare_round(sim, &Grid::of_mover(sim, id), cell);
}

/// At once, whatever is there. It forgets where it was going.
pub(crate) fn put_in_cell(sim: &mut Sim, id: Id, cell: IVec2) -> Result<(), ActionError> {
    stepper_of(sim, id)?;
    put(sim, id, cell);
    Ok(())
}

/// The goal that it has already changes nothing, so a rule may give it in each tick.
pub(crate) fn walk_to(sim: &mut Sim, id: Id, goal: IVec2) -> Result<(), ActionError> {
    let stepper = stepper_of(sim, id)?;
    if stepper.goal != Some(goal) {
        stepper.stop();
        stepper.has_arrived = stepper.cell == goal && stepper.stride.is_none();
        stepper.goal = if stepper.has_arrived { None } else { Some(goal) };
    }
    Ok(())
}
