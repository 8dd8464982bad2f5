//! Finds the connected cells that hold the same as one of them, for the fill tool and the magic wand.

use backlot_document::components::Orientation;
use backlot_document::{Area, Cell, CellRect, Lattice, Span, Tiles};
use glam::{IVec2, ivec2};

/// For each cell of `limit`, whether it matches and is not yet taken. Rows are read when first reached.
struct Open<'a> {
    tiles: &'a Tiles,
    limit: CellRect,
    wanted: Cell,
    rows: Vec<Vec<bool>>,
}

impl Open<'_> {
    fn row(&mut self, y: i32) -> &mut [bool] {
        let Some(row) = usize::try_from(y - self.limit.min.y)
            .ok()
            .and_then(|index| self.rows.get_mut(index))
        else {
            return &mut [];
        };
        if row.is_empty() {
            let mut cells = vec![Cell::EMPTY; self.limit.size().x as usize];
            self.tiles.read_row(ivec2(self.limit.min.x, y), &mut cells);
            row.extend(cells.iter().map(|cell| *cell == self.wanted));
        }
        row
    }
}

pub(crate) fn flood(tiles: &Tiles, lattice: &Lattice, start: IVec2, limit: CellRect) -> Area {
    let mut open = Open {
        tiles,
        limit,
        wanted: tiles.get(start),
        rows: vec![Vec::new(); limit.size().y as usize],
    };
    // On the other lattices, cells side by side in a row need not share an edge.
    let by_rows = matches!(lattice.orientation(), Orientation::Orthogonal | Orientation::Isometric);
    let mut seeds = vec![start];
    let mut spans = Vec::new();
    let origin = limit.min.x;
    while let Some(seed) = seeds.pop() {
        let row = open.row(seed.y);
        let x = (seed.x - origin) as usize;
        if row.get(x) != Some(&true) {
            continue;
        }
        let run = |cells: &mut dyn Iterator<Item = &bool>| {
            if by_rows {
                cells.take_while(|open| **open).count()
            } else {
                0
            }
        };
        let left = x - run(&mut row[..x].iter().rev());
        let right = x + run(&mut row[x + 1..].iter());
        row[left..=right].fill(false);
        spans.push(Span {
            y: seed.y,
            left: origin + left as i32,
            right: origin + right as i32,
        });
        if !by_rows {
            seeds.extend(lattice.neighbours(seed));
            continue;
        }
        for y in [seed.y - 1, seed.y + 1] {
            let beside = open.row(y).get(left..=right).unwrap_or_default();
            let starts = (0..beside.len()).filter(|x| beside[*x] && (*x == 0 || !beside[x - 1]));
            seeds.extend(starts.map(|x| ivec2(origin + (left + x) as i32, y)));
        }
    }
    Area::from_spans(spans)
}
