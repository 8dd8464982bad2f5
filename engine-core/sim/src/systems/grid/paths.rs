//! Finds a shortest path from cell to cell, by A*.

use super::lattice::Grid;
use super::walls::Walls;
use glam::IVec2;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// A search gives up after so many cells.
const MOST_VISITED: usize = 250_000;
const STRAIGHT: u32 = 100;
const DIAGONAL: u32 = 141;

pub(crate) struct Path {
    /// Without its start.
    pub cells: Vec<IVec2>,
    /// Otherwise it ends as near to its goal as can be reached.
    pub arrives: bool,
}

/// The cost of the way between two cells with nothing in it.
fn estimate(grid: &Grid, from: IVec2, to: IVec2, diagonals: bool) -> u32 {
    let by = grid.lattice.axial(to) - grid.lattice.axial(from);
    let [x, y] = [by.x, by.y].map(i32::unsigned_abs);
    if grid.lattice.is_hexagonal() {
        (x + y + (by.x + by.y).unsigned_abs()) / 2 * STRAIGHT
    } else if diagonals {
        x.abs_diff(y) * STRAIGHT + x.min(y) * DIAGONAL
    } else {
        (x + y) * STRAIGHT
    }
}

struct Visit {
    cost: u32,
    from: IVec2,
    is_closed: bool,
}

/// The goal itself counts as free, so that a path can lead up to what stands there. `is_taken` names further cells to go round.
pub(crate) fn find_path(
    walls: &Walls,
    [start, goal]: [IVec2; 2],
    diagonals: bool,
    is_taken: impl Fn(IVec2) -> bool,
) -> Path {
    let grid = &walls.grid;
    let field = walls.field(start, goal);
    // These maps are only looked into, so their order has no effect.
    let mut known_walls = HashMap::new();
    let mut is_wall = |cell: IVec2| *known_walls.entry(cell).or_insert_with(|| walls.at(cell).is_some());
    let first = Visit {
        cost: 0,
        from: start,
        is_closed: false,
    };
    let mut visits = HashMap::from([(start, first)]);
    let mut nearest = (estimate(grid, start, goal, diagonals), start);
    let mut open = BinaryHeap::from([Reverse((nearest.0, nearest.0, start.to_array()))]);
    while let Some(Reverse((_, left, cell))) = open.pop() {
        let cell = IVec2::from(cell);
        let Some(visit) = visits.get_mut(&cell).filter(|visit| !visit.is_closed) else {
            continue;
        };
        visit.is_closed = true;
        let cost = visit.cost;
        if left < nearest.0 {
            nearest = (left, cell);
        }
        if cell == goal || visits.len() > MOST_VISITED {
            break;
        }
        for &step in grid.steps(diagonals) {
            let next = grid.beyond(cell, step);
            let cost = cost + if grid.is_diagonal(step) { DIAGONAL } else { STRAIGHT };
            if !field.contains(next)
                || visits.get(&next).is_some_and(|known| known.cost <= cost)
                || (next != goal && (is_wall(next) || is_taken(next)))
                || grid.beside(cell, step).any(&mut is_wall)
            {
                continue;
            }
            let visit = Visit {
                cost,
                from: cell,
                is_closed: false,
            };
            visits.insert(next, visit);
            let left = estimate(grid, next, goal, diagonals);
            open.push(Reverse((cost + left, left, next.to_array())));
        }
    }
    let back = std::iter::successors(Some(nearest.1), |cell| Some(visits.get(cell)?.from));
    let mut cells: Vec<IVec2> = back.take_while(|cell| *cell != start).collect();
    cells.reverse();
    Path {
        cells,
        arrives: nearest.1 == goal,
    }
}
