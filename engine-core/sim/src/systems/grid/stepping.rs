//! Takes grid movers from cell to cell: by their players, along their paths, and as they push each other.

use super::lattice::Grid;
use super::movers::{GridMovers, Stepper, Stride, stepper_mut, stepper_of};
use super::paths::find_path;
use super::walls::{Obstacle, Walls};
use crate::entities::{self, ActionError};
use crate::session::players::owner;
use crate::state::{Contact, Event, Sim};
use crate::systems::bodies::Bodies;
use crate::systems::touching::tell_both;
use backlot_document::components::{GridControls, GridMover, Trigger};
use backlot_document::{Aabb, Id};
use glam::{IVec2, Vec2, Vec3, vec2};

/// An axis counts from so far over.
const DEAD_ZONE: f32 = 0.5;

/// Makes the colliders of the tiles that a mover in a cell may touch, as nothing else does for a kinematic body.
pub(super) fn prepare_round(sim: &mut Sim, grid: &Grid, cell: IVec2) {
    let middle = grid.centre(cell);
    let reach = 2.0 * middle.distance(grid.centre(cell + IVec2::ONE));
    sim.physics
        .prepare(&sim.world, Aabb::spanning(middle - reach, middle + reach));
}

/// The solid mover, other than `id`, that stands in a cell or is stepping into it.
fn occupant(sim: &Sim, grid: &Grid, cell: IVec2, id: Id) -> Option<Id> {
    let is_solid = |id: Id| sim.world.component::<GridMover>(id).is_some_and(|mover| mover.solid);
    let mut there = sim.get::<GridMovers>().in_cell(cell);
    there.find(|other| *other != id && is_solid(id) && is_solid(*other) && Grid::of_mover(sim, *other) == *grid)
}

/// All that a step would move: the mover itself, and then those that it pushes. Or else what is in its way.
fn row_for(sim: &Sim, grid: &Grid, id: Id, step: IVec2) -> Result<Vec<Id>, Obstacle> {
    let all = &sim.get::<GridMovers>().all;
    let pushes = sim
        .world
        .component::<GridMover>(id)
        .map_or(0, |mover| mover.pushes as usize);
    let mut row = vec![id];
    let mut front = id;
    while let Some(Stepper { cell, .. }) = all.get(&front) {
        let walls = Walls::new(sim, *grid, Some(front));
        let to = grid.beyond(*cell, step);
        let wall = std::iter::once(to)
            .chain(grid.beside(*cell, step))
            .find_map(|cell| walls.at(cell));
        let obstacle = match (wall, occupant(sim, grid, to, front)) {
            (Some(wall), _) => wall,
            (None, None) => break,
            (None, Some(other)) => {
                let is_pushable = sim
                    .world
                    .component::<GridMover>(other)
                    .is_some_and(|mover| mover.pushable);
                if is_pushable && row.len() <= pushes && all.get(&other).is_some_and(|other| other.stride.is_none()) {
                    row.push(other);
                    front = other;
                    continue;
                }
                Obstacle {
                    entity: other,
                    cell: None,
                }
            }
        };
        return Err(row.get(1).map_or(obstacle, |&entity| Obstacle { entity, cell: None }));
    }
    Ok(row)
}

fn try_step(sim: &mut Sim, grid: &Grid, id: Id, step: IVec2) -> Result<(), Obstacle> {
    let row = row_for(sim, grid, id, step)?;
    let speed = sim
        .world
        .component::<GridMover>(id)
        .map_or(1.0, |mover| mover.speed.max(0.1));
    let length = if grid.is_diagonal(step) {
        std::f32::consts::SQRT_2
    } else {
        1.0
    };
    let ticks = sim.ticks_in(length / speed).max(1) as u32;
    for moved in row {
        let Some(stepper) = stepper_mut(sim, moved) else {
            continue;
        };
        let from = stepper.cell;
        stepper.stride = Some(Stride {
            from,
            ticks,
            passed: 0,
            pusher: Some(id).filter(|pusher| *pusher != moved),
        });
        stepper.refused = None;
        stepper.has_arrived = false;
        if moved == id {
            stepper.facing = Some(grid.way_of(step));
        } else {
            stepper.path.clear();
        }
        let to = grid.beyond(from, step);
        sim.get_mut::<GridMovers>().set_cell(moved, to);
        prepare_round(sim, grid, to);
    }
    Ok(())
}

/// A mover has walked into something. That is a touch too, which the physics knows nothing of.
fn bump(sim: &mut Sim, grid: &Grid, id: Id, step: IVec2, obstacle: Obstacle) {
    if obstacle.cell.is_none() {
        sim.get_mut::<Bodies>().meet(id, obstacle.entity);
    }
    let layer = Grid::layer_of(sim, id);
    let Some(stepper) = stepper_mut(sim, id) else { return };
    let to = grid.beyond(stepper.cell, step);
    stepper.facing = Some(grid.way_of(step));
    if stepper.refused.replace(to) == Some(to) {
        return;
    }
    let of_tile = obstacle.cell.map(|cell| (obstacle.entity, cell));
    let contact = Contact {
        point: grid.centre(stepper.cell).midpoint(grid.centre(to)),
        normal: -grid.way_of(step).extend(0.0),
        cell: of_tile.or(layer.map(|layer| (layer, to))),
    };
    sim.tell(
        id,
        &Event::new(Trigger::Blocked).by(Some(obstacle.entity)).at(Some(contact)),
    );
    if of_tile.is_some() {
        tell_both(sim, Trigger::TouchedTile, [id, obstacle.entity], false, contact);
    }
}

/// Takes the first of some steps that is free. Returns whether there was one.
fn take_any(sim: &mut Sim, grid: &Grid, id: Id, steps: &[IVec2]) -> bool {
    let mut first_refusal = None;
    for &step in steps {
        match try_step(sim, grid, id, step) {
            Ok(()) => return true,
            Err(obstacle) => first_refusal = first_refusal.or(Some((step, obstacle))),
        }
    }
    if let Some((step, obstacle)) = first_refusal {
        bump(sim, grid, id, step, obstacle);
    }
    false
}

fn goes_diagonally(sim: &Sim, id: Id) -> bool {
    sim.world
        .component::<GridMover>(id)
        .is_some_and(|mover| mover.diagonals)
}

fn steps_along(sim: &Sim, grid: &Grid, id: Id, way: Vec2) -> Vec<IVec2> {
    let diagonals = goes_diagonally(sim, id);
    grid.steps_along(way, diagonals)
}

/// Begins one step about a way, unless one is under way. Returns whether it has.
pub(crate) fn step_towards(sim: &mut Sim, id: Id, way: Vec2) -> Result<bool, ActionError> {
    let stepper = stepper_of(sim, id)?;
    if stepper.stride.is_some() {
        return Ok(false);
    }
    stepper.stop();
    stepper.refused = None;
    entities::refresh_colliders(sim);
    let grid = Grid::of_mover(sim, id);
    let mut steps = steps_along(sim, &grid, id, way);
    steps.truncate(1);
    Ok(take_any(sim, &grid, id, &steps))
}

/// Whether a mover stands in the cell of a point, or beside it if that is where a solid quarry stands.
pub(crate) fn has_reached(sim: &Sim, id: Id, point: Vec3, quarry: Option<Id>) -> bool {
    let Some(stepper) = sim
        .get::<GridMovers>()
        .all
        .get(&id)
        .filter(|stepper| stepper.stride.is_none())
    else {
        return false;
    };
    let grid = Grid::of_mover(sim, id);
    let diagonals = goes_diagonally(sim, id);
    let leads_to_it =
        |step: &IVec2| quarry.is_some() && occupant(sim, &grid, grid.beyond(stepper.cell, *step), id) == quarry;
    stepper.cell == grid.cell_at(point) || grid.steps(diagonals).iter().any(leads_to_it)
}

/// The way that a mover's player wants it to go now.
fn steer(sim: &mut Sim, id: Id) -> Option<Vec2> {
    let controls = sim.world.component::<GridControls>(id)?;
    let repeats = controls.repeats;
    let input = sim.input(owner(sim, id));
    let lean = |axis: f32| if axis.abs() < DEAD_ZONE { 0.0 } else { axis.signum() };
    let stick = vec2(lean(input.axis(&controls.across)), lean(-input.axis(&controls.up)));
    let stepper = stepper_mut(sim, id)?;
    let last = std::mem::replace(&mut stepper.stick, stick);
    let pressed = Vec2::select(stick.cmpne(last), stick, Vec2::ZERO);
    if pressed != Vec2::ZERO {
        // Of two keys that are down, the later one counts for more.
        stepper.queued = Some(stick + pressed * 0.1);
        stepper.refused = None;
    }
    if stepper.stride.is_some() {
        return None;
    }
    // With two keys down it keeps to its way.
    let keeps_to = stepper.facing.unwrap_or_default() * 0.1 * (stick.x * stick.y).abs();
    let held = (repeats && stick != Vec2::ZERO).then(|| stick + keeps_to);
    stepper.queued.take().or(held)
}

fn obey(sim: &mut Sim, grid: &Grid, id: Id, way: Vec2) {
    if let Some(stepper) = stepper_mut(sim, id) {
        stepper.stop();
    }
    let mut steps = steps_along(sim, grid, id, way);
    // With two keys down it slides along a wall.
    let has_two_keys = way.abs().min_element() > DEAD_ZONE;
    steps.truncate(if has_two_keys { 3 } else { 1 });
    take_any(sim, grid, id, &steps);
}

fn next_on_path(sim: &mut Sim, grid: &Grid, id: Id) -> Option<IVec2> {
    let stepper = stepper_mut(sim, id)?;
    let step = grid.lattice.axial(stepper.path.pop()?) - grid.lattice.axial(stepper.cell);
    grid.steps(true).contains(&step).then_some(step)
}

/// It keeps to its path until something is in the way, and then looks for another.
fn pursue(sim: &mut Sim, grid: &Grid, id: Id, [cell, goal]: [IVec2; 2]) {
    if let Some(step) = next_on_path(sim, grid, id)
        && row_for(sim, grid, id, step).is_ok_and(|row| row.len() == 1)
        && try_step(sim, grid, id, step).is_ok()
    {
        return;
    }
    let diagonals = goes_diagonally(sim, id);
    let walls = Walls::new(sim, *grid, Some(id));
    let mut path = find_path(&walls, [cell, goal], diagonals, |cell| {
        occupant(sim, grid, cell, id).is_some()
    })
    .cells;
    path.reverse();
    if let Some(stepper) = stepper_mut(sim, id) {
        stepper.path = path;
        stepper.refused = None;
    }
    let step = next_on_path(sim, grid, id);
    if step.is_none() {
        sim.tell(id, &Event::new(Trigger::Blocked));
    }
    if !take_any(sim, grid, id, step.as_slice())
        && let Some(stepper) = stepper_mut(sim, id)
    {
        stepper.stop();
    }
}

fn advance(sim: &mut Sim, id: Id) {
    let Some(stepper) = stepper_mut(sim, id) else { return };
    let Some(stride) = &mut stepper.stride else { return };
    stride.passed = stride.passed.saturating_add(1);
    let Some(Stride { from, pusher, .. }) = stepper.stride.take_if(|stride| stride.passed >= stride.ticks) else {
        return;
    };
    let cell = stepper.cell;
    if stepper.goal == Some(cell) {
        stepper.stop();
        stepper.has_arrived = true;
    }
    let grid = Grid::of_mover(sim, id);
    let contact = Contact {
        point: grid.centre(cell),
        normal: (grid.centre(cell) - grid.centre(from)).normalize_or_zero(),
        cell: Grid::layer_of(sim, id).map(|layer| (layer, cell)),
    };
    sim.tell(id, &Event::new(Trigger::Stepped).by(pusher).at(Some(contact)));
}

/// A step that ends in a tick is heard of before the next begins.
pub(super) fn move_all(sim: &mut Sim) {
    if sim.get::<GridMovers>().all.is_empty() {
        return;
    }
    let ids = sim.each::<GridMover>();
    for &id in &ids {
        let is_shoved = |stepper: &&mut Stepper| stepper.stride.is_none() && stepper.shove.is_some();
        if let Some(way) = stepper_mut(sim, id)
            .filter(is_shoved)
            .and_then(|stepper| stepper.shove.take())
            && let Err(error) = step_towards(sim, id, way)
        {
            entities::report(sim, id, &error);
        }
        let way = steer(sim, id);
        let Some(&mut Stepper {
            cell,
            goal,
            stride: None,
            ..
        }) = stepper_mut(sim, id)
        else {
            continue;
        };
        match (way, goal) {
            (None, None) => {}
            _ if sim.systems.registrations().any(|system| (system.is_helpless)(sim, id)) => {}
            (Some(way), _) => obey(sim, &Grid::of_mover(sim, id), id, way),
            (None, Some(goal)) => pursue(sim, &Grid::of_mover(sim, id), id, [cell, goal]),
        }
    }
    for id in ids {
        advance(sim, id);
    }
}
