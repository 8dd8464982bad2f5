//! A rule for automatic tiles: a pattern of values, and the tiles that it places where that fits.

use crate::base::Id;
use crate::components::{choice, component};
use crate::tiles::{CellRect, TileId, noise};
use glam::{IVec2, UVec2, Vec2, ivec2};

choice!(Checker { No, Rows, Columns });

component! {
    /// Places tiles wherever the values around a cell fit a pattern.
    #[schemars(rename = "Rule")]
    TileRule {
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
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

impl TileRule {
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
    pub(super) fn stays_in_cell(&self) -> bool {
        self.offset == IVec2::ZERO && self.scatter == UVec2::ZERO && self.stamps.iter().all(|stamp| stamp.len() == 1)
    }

    pub(super) fn applies_at(&self, at: IVec2, seed: u64) -> bool {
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
    let corner = at.floor().as_ivec2();
    let share = (at - at.floor()).map(|t| t * t * (3.0 - 2.0 * t));
    let row = |y| noise(seed, corner + ivec2(0, y)) * (1.0 - share.x) + noise(seed, corner + ivec2(1, y)) * share.x;
    row(0) * (1.0 - share.y) + row(1) * share.y
}
