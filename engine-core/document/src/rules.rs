//! Pattern rules, which turn a layer of values into tiles. The result depends only on the values and a seed.

use crate::components::{AutoTiles, choice, component};
use crate::{CHUNK, Cell, CellRect, Flips, Stacked, TileId, TileSet, Tiles, noise};
use glam::{IVec2, UVec2, Vec2, ivec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

choice!(Checker { No, Rows, Columns });

component! {
    /// Places tiles wherever the values around a cell fit a pattern.
    Rule {
        #[schemars(extend("x-row" = false))]
        id: Option<crate::Id> = None,
        /// A layer can turn off all the rules of a group.
        group: String = String::new(),
        /// A rule that is off places nothing.
        #[schemars(title = "On")]
        active: bool = true,
        /// How likely it is to apply where the pattern fits.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        chance: f32 = 1.0,
        /// Also tries the pattern mirrored left to right, with its tiles.
        #[schemars(title = "Flip X")]
        flip_x: bool = false,
        /// Also tries the pattern mirrored top to bottom, with its tiles.
        #[schemars(title = "Flip Y")]
        flip_y: bool = false,
        /// Later rules leave the cell alone. Turn this off for a rule that only adds a detail.
        #[schemars(title = "Final")]
        stop: bool = true,
        /// The point of a stamp that lies on the cell: 0, 0 is its top left tile and 1, 1 its bottom right.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 1)), extend("x-step" = 0.01))]
        pivot: Vec2 = Vec2::ZERO,
        /// Shifts the tiles, in pixels.
        #[schemars(with = "[i32; 2]", inner(range(min = -256, max = 256)), extend("x-step" = 0.2))]
        offset: IVec2 = IVec2::ZERO,
        /// Shifts them further by chance, by up to so many pixels right and down.
        #[schemars(with = "[u32; 2]", inner(range(max = 256)), extend("x-step" = 0.2))]
        scatter: UVec2 = UVec2::ZERO,
        /// 0 is invisible and 1 is unchanged.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        opacity: f32 = 1.0,
        /// Applies only in every so many columns and rows.
        #[schemars(with = "[u32; 2]", inner(range(min = 1, max = 1024)), extend("x-step" = 0.1))]
        every: UVec2 = UVec2::ONE,
        /// The column and row that this is counted from.
        #[schemars(with = "[i32; 2]", inner(range(min = -1024, max = 1024)), extend("x-step" = 0.1))]
        from: IVec2 = IVec2::ZERO,
        /// Shifts every other row or column of that by one cell.
        checker: Checker = Checker::No,
        /// Applies only in random patches about so many cells across. 0 is everywhere.
        #[schemars(range(min = 0, max = 1000), extend("x-step" = 0.1))]
        patches: f32 = 0.0,
        /// The value that cells outside the layer's size count as. With -1, no pattern that looks at one fits.
        #[schemars(range(min = -1, max = 999), extend("x-step" = 0.1))]
        outside: i32 = -1,
        /// A square of odd side up to 7, row by row. See [`Rule::ANY`].
        #[schemars(extend("x-row" = false))]
        pattern: Vec<i32> = vec![0, 0, 0, 0, 1, 0, 0, 0, 0],
        /// Stamps, of which one is picked by chance. Their tiles lie as they do on the sheet.
        #[schemars(extend("x-row" = false))]
        stamps: Vec<Vec<TileId>> = Vec::new(),
        /// Makes its chances differ from those of other rules, whatever their order.
        #[schemars(extend("x-row" = false))]
        seed: u32 = 0,
    }
}

/// How far a pattern can look from its centre.
const REACH: i32 = 3;
const SIDE: i32 = CHUNK + 2 * REACH;
const OUTSIDE: i32 = -1;

impl Rule {
    /// In a pattern, 0 takes any cell, a value's number wants that value, a multiple of `GROUP` wants any value of that
    /// group, and `ANY` wants any value at all. A negative number forbids the same.
    pub const ANY: i32 = 1_000_001;
    pub const GROUP: i32 = 1000;

    pub fn side(&self) -> usize {
        self.pattern.len().isqrt()
    }

    pub fn is_well_formed(&self) -> bool {
        [1, 9, 25, 49].contains(&self.pattern.len())
    }

    /// Grows or shrinks the pattern about its centre.
    pub fn resize(&mut self, side: usize) {
        let shift = (self.side() as i32 - side as i32) / 2;
        let old = CellRect::spanning(IVec2::ZERO, IVec2::splat(self.side() as i32 - 1));
        let kept = |at: IVec2| {
            if old.contains(at) {
                self.pattern.get((at.y * old.size().x + at.x) as usize).copied()
            } else {
                None
            }
        };
        let cells = CellRect::spanning(IVec2::ZERO, IVec2::splat(side as i32 - 1)).cells();
        self.pattern = cells.map(|at| kept(at + shift).unwrap_or(0)).collect();
    }

    /// Whether each of its tiles fills exactly the cell that it matched.
    fn stays_in_cell(&self) -> bool {
        self.offset == IVec2::ZERO && self.scatter == UVec2::ZERO && self.stamps.iter().all(|stamp| stamp.len() == 1)
    }

    fn applies_at(&self, at: IVec2, seed: u64) -> bool {
        let every = self.every.clamp(UVec2::ONE, UVec2::splat(1024)).as_ivec2();
        let counted = match self.checker {
            Checker::No => at.wrapping_sub(self.from),
            Checker::Rows => ivec2(at.x + (at.y.div_euclid(every.y) & 1), at.y.wrapping_sub(self.from.y)),
            Checker::Columns => ivec2(at.x.wrapping_sub(self.from.x), at.y + (at.x.div_euclid(every.x) & 1)),
        };
        counted.rem_euclid(every) == IVec2::ZERO
            && (self.chance >= 1.0 || noise(seed, at) < self.chance)
            && (self.patches <= 0.0 || smooth_noise(seed ^ 1, at.as_vec2() / self.patches.max(1.0)) >= 0.5)
    }
}

fn smooth_noise(seed: u64, at: Vec2) -> f32 {
    let (corner, share) = (
        at.floor().as_ivec2(),
        (at - at.floor()).map(|t| t * t * (3.0 - 2.0 * t)),
    );
    let row = |y| noise(seed, corner + ivec2(0, y)) * (1.0 - share.x) + noise(seed, corner + ivec2(1, y)) * share.x;
    row(0) * (1.0 - share.y) + row(1) * share.y
}

impl AutoTiles {
    /// The cells that the rules cover, if it has a size.
    pub fn limit(&self) -> Option<CellRect> {
        (self.size.min_element() > 0).then(|| CellRect {
            min: IVec2::ZERO,
            max: self.size.min(UVec2::splat(8192)).as_ivec2() - 1,
        })
    }
}

/// A rule made ready to try.
struct Ready<'a> {
    rule: &'a Rule,
    seed: u64,
    /// Each way that it can be flipped, with its demands as offsets into the window of values. The centre comes first.
    variants: Vec<(IVec2, Vec<(isize, i32)>)>,
    /// Whether its tiles may be kept in the grid, which is drawn under all stacked tiles.
    in_grid: bool,
}

pub struct RuleRunner<'a> {
    set: &'a TileSet,
    rules: Vec<Ready<'a>>,
    /// The cells that exist, if the layer has a size.
    limit: Option<CellRect>,
    cell_size: Vec2,
}

impl<'a> RuleRunner<'a> {
    pub fn new(set: &'a TileSet, auto: &AutoTiles, cell_size: Vec2) -> Self {
        let wanted = |rule: &&Rule| {
            let turned_off = !rule.group.is_empty() && auto.without.contains(&rule.group);
            rule.active && rule.is_well_formed() && !turned_off && rule.stamps.iter().any(|stamp| !stamp.is_empty())
        };
        let mut rules: Vec<Ready> = set
            .rules
            .iter()
            .filter(wanted)
            .map(|rule| ready(rule, auto.seed))
            .collect();
        let lowest = rules.iter_mut().rev().take_while(|ready| ready.rule.stays_in_cell());
        lowest.for_each(|ready| ready.in_grid = ready.rule.opacity >= 1.0);
        Self {
            set,
            rules,
            limit: auto.limit(),
            cell_size,
        }
    }

    /// The first cells of the chunks that can have tiles, or with `since` of those that may differ from what they were.
    pub fn chunks(&self, values: &Tiles, since: Option<&Tiles>) -> Vec<IVec2> {
        let mut chunks: Vec<IVec2> = match (self.limit, since) {
            (Some(limit), None) => CellRect {
                min: IVec2::ZERO,
                max: limit.max / CHUNK,
            }
            .cells()
            .map(|at| at * CHUNK)
            .collect(),
            _ => {
                let around = |at: IVec2| {
                    CellRect::spanning(-IVec2::ONE, IVec2::ONE)
                        .cells()
                        .map(move |step| at + step * CHUNK)
                };
                values
                    .differing_chunks(since.unwrap_or(&Tiles::default()))
                    .into_iter()
                    .flat_map(around)
                    .collect()
            }
        };
        chunks.sort_by_key(|at| (at.y, at.x));
        chunks.dedup();
        chunks
    }

    /// Replaces one chunk of `out`, whose first tile set is that of the rules' tiles.
    pub fn run(&self, values: &Tiles, origin: IVec2, out: &mut Tiles) {
        let (mut window, mut row) = (Vec::with_capacity((SIDE * SIDE) as usize), [Cell::EMPTY; SIDE as usize]);
        for start in (0..SIDE).map(|y| origin - REACH + ivec2(0, y)) {
            values.read_row(start, &mut row);
            let inside = |x| self.limit.is_none_or(|limit| limit.contains(start + ivec2(x, 0)));
            window.extend((0..).zip(row).map(|(x, cell)| {
                if inside(x) {
                    cell.tile().number() as i32
                } else {
                    OUTSIDE
                }
            }));
        }
        let (mut stacked, mut found) = (Vec::new(), Vec::new());
        for y in 0..CHUNK {
            let mut cells = [Cell::EMPTY; CHUNK as usize];
            for (x, cell) in (0..).zip(&mut cells) {
                let centre = ((y + REACH) * SIDE + x + REACH) as usize;
                if window[centre] != OUTSIDE {
                    let in_grid = self.place(&window, centre, origin + ivec2(x, y), &mut found);
                    *cell = found.pop_if(|_| in_grid).map_or(Cell::EMPTY, |lowest| lowest.cell);
                    stacked.append(&mut found);
                }
            }
            out.set_row(origin + ivec2(0, y), &cells);
        }
        out.set_stack(origin, stacked);
    }

    /// Adds a cell's tiles from the top down, and returns whether the last can go in the grid.
    fn place(&self, window: &[i32], centre: usize, at: IVec2, found: &mut Vec<Stacked>) -> bool {
        let mut in_grid = false;
        for (rank, ready) in self.rules.iter().enumerate() {
            for (mirror, demands) in &ready.variants {
                let value = |offset| match window[centre.wrapping_add_signed(offset)] {
                    OUTSIDE => ready.rule.outside,
                    value => value,
                };
                // A layer without a size has no end of empty cells, so a pattern must see some value to fit.
                if demands
                    .iter()
                    .all(|(offset, demand)| self.meets(value(*offset), *demand))
                    && (self.limit.is_some() || value(0) > 0 || demands.iter().any(|(offset, _)| value(*offset) > 0))
                    && ready.rule.applies_at(at, ready.seed)
                {
                    self.stamp(ready, at, *mirror, (self.rules.len() - rank) as u32, found);
                    in_grid = ready.in_grid;
                    if ready.rule.stop {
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
            Rule::ANY => value > 0,
            group if group >= Rule::GROUP => {
                let tile_value = TileId::numbered(value as u32).and_then(|id| self.set.tile(id).value.as_ref());
                tile_value.is_some_and(|tile_value| tile_value.group == (group / Rule::GROUP) as u32)
            }
            wanted => value == wanted,
        };
        value >= 0 && is == (demand > 0)
    }

    fn stamp(&self, ready: &Ready, at: IVec2, mirror: IVec2, depth: u32, found: &mut Vec<Stacked>) {
        let (rule, roll) = (ready.rule, |salt: u64| noise(ready.seed ^ salt, at));
        let stamp = &rule.stamps[(roll(2) * rule.stamps.len() as f32) as usize % rule.stamps.len()];
        let Some(bounds) = crate::Bounds::around(stamp.iter().map(|tile| tile.place().as_vec2())) else {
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

fn ready(rule: &Rule, layer_seed: u32) -> Ready<'_> {
    let radius = IVec2::splat(rule.side() as i32 / 2);
    let mut demands: Vec<_> = CellRect::spanning(-radius, radius)
        .cells()
        .zip(&rule.pattern)
        .filter(|(_, demand)| **demand != 0)
        .collect();
    demands.sort_by_key(|(at, _)| at.length_squared());
    let ways = [
        (true, ivec2(1, 1)),
        (rule.flip_x, ivec2(-1, 1)),
        (rule.flip_y, ivec2(1, -1)),
        (rule.flip_x && rule.flip_y, ivec2(-1, -1)),
    ];
    let variant = |(_, mirror): (bool, IVec2)| {
        (
            mirror,
            demands
                .iter()
                .map(|(at, demand)| ((at * mirror).dot(ivec2(1, SIDE)) as isize, **demand))
                .collect(),
        )
    };
    let seed = u64::from(layer_seed) << 35 ^ u64::from(rule.seed) << 3;
    Ready {
        rule,
        seed,
        variants: ways.into_iter().filter(|(allowed, _)| *allowed).map(variant).collect(),
        in_grid: false,
    }
}
