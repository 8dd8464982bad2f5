//! Runs a tile set's rules, which turn a layer of values into tiles. The result depends only on the values and a seed.

use super::rule::TileRule;
use super::set::TileSet;
use crate::components::AutoTiles;
use crate::spatial::Bounds;
use crate::tiles::{CHUNK, Cell, CellRect, Flips, Stacked, TileId, Tiles, noise};
use glam::{IVec2, UVec2, Vec2, ivec2};
use std::sync::Arc;

/// How far a pattern can look from its centre.
const REACH: i32 = 3;
const SIDE: i32 = CHUNK + 2 * REACH;
const OUTSIDE: i32 = -1;

impl AutoTiles {
    /// The cells that the rules cover, if it has a size.
    pub fn limit(&self) -> Option<CellRect> {
        if self.size.min_element() == 0 {
            return None;
        }
        Some(CellRect {
            min: IVec2::ZERO,
            max: self.size.min(UVec2::splat(8192)).as_ivec2() - 1,
        })
    }
}

/// A rule made ready to try.
#[derive(Debug)]
struct Ready {
    /// Its place among the set's rules.
    index: usize,
    seed: u64,
    /// Each way that it can be flipped.
    variants: Vec<Variant>,
    /// Whether its tiles may be kept in the grid, which is drawn under all stacked tiles.
    in_grid: bool,
}

#[derive(Debug)]
struct Variant {
    /// -1 along each axis that is flipped.
    mirror: IVec2,
    /// The centre comes first.
    demands: Vec<Demand>,
}

/// What a pattern asks of one cell.
#[derive(Debug)]
struct Demand {
    /// From the centre, in the window of values.
    offset: isize,
    wanted: i32,
}

#[derive(Debug)]
pub struct RuleRunner {
    set: Arc<TileSet>,
    rules: Vec<Ready>,
    /// How far the widest of those looks from its centre.
    reach: i32,
    /// The cells that exist, if the layer has a size.
    limit: Option<CellRect>,
    cell_size: Vec2,
}

impl RuleRunner {
    pub fn new(set: &Arc<TileSet>, auto: &AutoTiles, cell_size: Vec2) -> Self {
        let wanted = |(_, rule): &(usize, &TileRule)| {
            let turned_off = !rule.group.is_empty() && auto.without.contains(&rule.group);
            rule.active && rule.is_well_formed() && !turned_off && rule.stamps.iter().any(|stamp| !stamp.is_empty())
        };
        let mut rules: Vec<Ready> = set
            .rules
            .iter()
            .enumerate()
            .filter(wanted)
            .map(|(index, rule)| ready(index, rule, auto.seed))
            .collect();
        for lowest in rules
            .iter_mut()
            .rev()
            .take_while(|ready| set.rules[ready.index].stays_in_cell())
        {
            lowest.in_grid = set.rules[lowest.index].opacity >= 1.0;
        }
        let widest = rules.iter().map(|ready| set.rules[ready.index].side()).max();
        Self {
            set: set.clone(),
            rules,
            reach: widest.unwrap_or(0) as i32 / 2,
            limit: auto.limit(),
            cell_size,
        }
    }

    /// The cells whose tiles depend on the values of some.
    pub fn affected_by(&self, cells: CellRect) -> CellRect {
        cells.grown(self.reach)
    }

    /// The first cells of the chunks that can have tiles, or with `since` of those that may differ from what they were.
    pub fn chunks(&self, values: &Tiles, since: Option<&Tiles>) -> Vec<IVec2> {
        let mut chunks = Vec::new();
        if let (Some(limit), None) = (self.limit, since) {
            let all = CellRect {
                min: IVec2::ZERO,
                max: limit.max / CHUNK,
            };
            chunks.extend(all.cells().map(|at| at * CHUNK));
        } else {
            // A pattern looks past the edge of its chunk.
            let around = CellRect::spanning(-IVec2::ONE, IVec2::ONE);
            for changed in values.differing_chunks(since.unwrap_or(&Tiles::default())) {
                chunks.extend(around.cells().map(|step| changed + step * CHUNK));
            }
        }
        chunks.sort_by_key(|at| (at.y, at.x));
        chunks.dedup();
        chunks
    }

    /// Replaces some cells of `out`, whose first tile set is that of the rules' tiles. They must lie in one chunk.
    pub fn run(&self, values: &Tiles, cells: CellRect, out: &mut Tiles) {
        let seen = cells.grown(REACH);
        let mut window = [OUTSIDE; (SIDE * SIDE) as usize];
        let mut row = [Cell::EMPTY; SIDE as usize];
        let row = &mut row[..seen.size().x as usize];
        for (y, numbers) in (seen.min.y..=seen.max.y).zip(window.chunks_exact_mut(SIDE as usize)) {
            values.read_row(ivec2(seen.min.x, y), row);
            for ((x, cell), number) in (seen.min.x..).zip(&*row).zip(numbers) {
                if self.limit.is_none_or(|limit| limit.contains(ivec2(x, y))) {
                    *number = cell.tile().number() as i32;
                }
            }
        }
        let others = out.stacked(CellRect::of_chunk(cells.min));
        let mut stacked: Vec<Stacked> = others.filter(|tile| !cells.contains(tile.at)).copied().collect();
        let mut found = Vec::new();
        let row = &mut row[..cells.size().x as usize];
        for y in cells.min.y..=cells.max.y {
            row.fill(Cell::EMPTY);
            for (x, cell) in (cells.min.x..).zip(&mut *row) {
                let centre = (ivec2(x, y) - seen.min).dot(ivec2(1, SIDE)) as usize;
                if window[centre] != OUTSIDE {
                    let in_grid = self.place(&window, centre, ivec2(x, y), &mut found);
                    *cell = found.pop_if(|_| in_grid).map_or(Cell::EMPTY, |lowest| lowest.cell);
                    stacked.append(&mut found);
                }
            }
            out.set_row(ivec2(cells.min.x, y), row);
        }
        out.set_stack(cells.min, stacked);
    }

    /// Adds a cell's tiles from the top down, and returns whether the last can go in the grid.
    fn place(&self, window: &[i32], centre: usize, at: IVec2, found: &mut Vec<Stacked>) -> bool {
        let mut in_grid = false;
        for (rank, ready) in self.rules.iter().enumerate() {
            let rule = &self.set.rules[ready.index];
            for Variant { mirror, demands } in &ready.variants {
                let value = |offset| match window[centre.wrapping_add_signed(offset)] {
                    OUTSIDE => rule.outside,
                    value => value,
                };
                // A layer without a size has no end of empty cells, so a pattern must see some value to fit.
                if demands
                    .iter()
                    .all(|demand| self.meets(value(demand.offset), demand.wanted))
                    && (self.limit.is_some() || value(0) > 0 || demands.iter().any(|demand| value(demand.offset) > 0))
                    && rule.applies_at(at, ready.seed)
                {
                    self.stamp(ready, at, *mirror, (self.rules.len() - rank) as u32, found);
                    in_grid = ready.in_grid;
                    if rule.stop {
                        return in_grid;
                    }
                }
            }
        }
        in_grid
    }

    #[inline]
    fn meets(&self, value: i32, demand: i32) -> bool {
        let is = match demand.saturating_abs() {
            TileRule::ANY => value > 0,
            group if group >= TileRule::GROUP => {
                let tile_value = TileId::numbered(value as u32).and_then(|id| self.set.tile(id).value.as_ref());
                tile_value.is_some_and(|tile_value| tile_value.group == (group / TileRule::GROUP) as u32)
            }
            wanted => value == wanted,
        };
        value >= 0 && is == (demand > 0)
    }

    fn stamp(&self, ready: &Ready, at: IVec2, mirror: IVec2, depth: u32, found: &mut Vec<Stacked>) {
        let rule = &self.set.rules[ready.index];
        let roll = |salt: u64| noise(ready.seed ^ salt, at);
        let stamp = &rule.stamps[(roll(2) * rule.stamps.len() as f32) as usize % rule.stamps.len()];
        let Some(bounds) = Bounds::around(stamp.iter().map(|tile| tile.place().as_vec2())) else {
            return;
        };
        let scattered = Vec2::new(roll(3), roll(4)) * (rule.scatter.as_vec2() + 1.0);
        let flips = Flips {
            x: mirror.x < 0,
            y: mirror.y < 0,
            ..Flips::default()
        };
        found.extend(stamp.iter().map(|tile| {
            let place = (tile.place().as_vec2() - bounds.min - rule.pivot * bounds.size()) * self.cell_size;
            let offset = ((place + rule.offset.as_vec2() + scattered.floor()) * mirror.as_vec2())
                .round()
                .as_i16vec2();
            Stacked {
                at,
                cell: Cell::new(0, *tile, flips),
                offset,
                alpha: (rule.opacity * 255.0).round() as u8,
                depth,
            }
        }));
    }
}

fn ready(index: usize, rule: &TileRule, layer_seed: u32) -> Ready {
    let radius = IVec2::splat(rule.side() as i32 / 2);
    let cells = CellRect::spanning(-radius, radius).cells();
    let mut pattern: Vec<_> = cells.zip(&rule.pattern).filter(|(_, wanted)| **wanted != 0).collect();
    pattern.sort_by_key(|(at, _)| at.length_squared());
    let mut variants = Vec::new();
    for mirror in [ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)] {
        if (mirror.x < 0 && !rule.flip_x) || (mirror.y < 0 && !rule.flip_y) {
            continue;
        }
        let offset = |at: IVec2| (at * mirror).dot(ivec2(1, SIDE)) as isize;
        let demands = pattern
            .iter()
            .map(|&(at, &wanted)| Demand {
                offset: offset(at),
                wanted,
            })
            .collect();
        variants.push(Variant { mirror, demands });
    }
    let seed = u64::from(layer_seed) << 35 ^ u64::from(rule.seed) << 3;
    Ready {
        index,
        seed,
        variants,
        in_grid: false,
    }
}
