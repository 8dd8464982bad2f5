//! Where the cells of a tile layer lie, for each orientation. The positions are the ones that Tiled uses.

use super::cell::CellRect;
use crate::components::{Orientation, Stagger, TileLayer};
use crate::spatial::Bounds;
use glam::{Affine2, IVec2, Mat2, UVec2, Vec2, ivec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    orientation: Orientation,
    /// The box around one cell.
    size: Vec2,
    /// From a cell's column and row to the top left of its box, before any stagger.
    steps: Mat2,
    /// What the staggered rows or columns are moved by.
    shift: Vec2,
    stagger: Stagger,
    /// A hexagon's straight side, along the axis that it lies on.
    side: Vec2,
}

impl TileLayer {
    pub fn lattice(&self) -> Lattice {
        let mut size = self.cell_size.max(UVec2::ONE).as_vec2();
        let mut shift = Vec2::ZERO;
        let mut side = Vec2::ZERO;
        let steps = match self.orientation {
            Orientation::Orthogonal => Mat2::from_diagonal(size),
            Orientation::Isometric => Mat2::from_cols(size / 2.0, vec2(-size.x, size.y) / 2.0),
            Orientation::Staggered | Orientation::Hexagonal => {
                size = size.max(Vec2::splat(2.0));
                let columns = matches!(self.stagger, Stagger::OddColumns | Stagger::EvenColumns);
                let axis = if columns { Vec2::X } else { Vec2::Y };
                if self.orientation == Orientation::Hexagonal {
                    side = (axis * self.hex_side as f32).min(size);
                }
                // The slopes on both sides of a cell are equally many whole pixels long.
                let slope = ((size - side) / 2.0).floor();
                size = side + 2.0 * slope;
                let half = slope + side;
                shift = half * (1.0 - axis);
                Mat2::from_diagonal(half * axis + size * (1.0 - axis))
            }
        };
        Lattice {
            orientation: self.orientation,
            size,
            steps,
            shift,
            stagger: self.stagger,
            side,
        }
    }
}

impl Lattice {
    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// The box around one cell.
    pub fn cell_size(&self) -> Vec2 {
        self.size
    }

    #[inline]
    fn is_shifted(&self, cell: IVec2) -> bool {
        match self.stagger {
            Stagger::OddRows => cell.y & 1 == 1,
            Stagger::EvenRows => cell.y & 1 == 0,
            Stagger::OddColumns => cell.x & 1 == 1,
            Stagger::EvenColumns => cell.x & 1 == 0,
        }
    }

    /// The top left of the box around a cell.
    #[inline]
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        self.steps * cell.as_vec2() + if self.is_shifted(cell) { self.shift } else { Vec2::ZERO }
    }

    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.corner(cell) + self.size / 2.0
    }

    /// From columns and rows, with cell 0, 0 spanning 0 to 1, to pixels. On a staggered or hexagonal layer it is right
    /// to within half a cell.
    pub fn matrix(&self) -> Affine2 {
        let centre = self.size / 2.0 + self.shift / 2.0;
        Affine2::from_mat2_translation(self.steps, centre - self.steps * Vec2::splat(0.5))
    }

    fn rough_cell(&self, point: Vec2) -> IVec2 {
        self.matrix()
            .inverse()
            .transform_point2(point)
            .floor()
            .as_ivec2()
            .clamp(CellRect::ALL.min, CellRect::ALL.max)
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let rough = self.rough_cell(point);
        if self.shift == Vec2::ZERO {
            return rough;
        }
        let inside = |cell: &IVec2| {
            let outline = self.outline(*cell);
            outline
                .iter()
                .zip(outline.iter().cycle().skip(1))
                .all(|(a, b)| (*b - *a).perp_dot(point - *a) >= 0.0)
        };
        CellRect::spanning(rough - 1, rough + 1)
            .cells()
            .find(inside)
            .unwrap_or(rough)
    }

    /// The corners of a cell, clockwise.
    pub fn outline(&self, cell: IVec2) -> Vec<Vec2> {
        let Vec2 { x: w, y: h } = self.size;
        let Vec2 { x, y } = (self.size - self.side) / 2.0;
        let mut points = match self.orientation {
            Orientation::Orthogonal => Bounds::spanning(Vec2::ZERO, self.size).corners().to_vec(),
            _ => [
                (x, 0.0),
                (w - x, 0.0),
                (w, y),
                (w, h - y),
                (w - x, h),
                (x, h),
                (0.0, h - y),
                (0.0, y),
            ]
            .map(Vec2::from)
            .to_vec(),
        };
        points.dedup();
        points.into_iter().map(|point| point + self.corner(cell)).collect()
    }

    /// The cells that share an edge with this one.
    pub fn neighbours(&self, cell: IVec2) -> Vec<IVec2> {
        if self.shift == Vec2::ZERO {
            return [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X]
                .map(|step| cell + step)
                .to_vec();
        }
        let along = if self.shift.x > 0.0 { IVec2::X } else { IVec2::Y };
        let across = ivec2(along.y, along.x);
        let lean = if self.is_shifted(cell) { along } else { -along };
        let mut steps = vec![across, -across, across + lean, lean - across];
        if self.side != Vec2::ZERO {
            steps.extend([along, -along]);
        }
        steps.into_iter().map(|step| cell + step).collect()
    }

    /// Whether a cell has six neighbours.
    pub fn is_hexagonal(&self) -> bool {
        self.side != Vec2::ZERO
    }

    /// Swaps column and row where it is the columns that are staggered.
    fn as_rows(&self, cell: IVec2) -> IVec2 {
        if self.shift.x > 0.0 {
            cell
        } else {
            ivec2(cell.y, cell.x)
        }
    }

    /// A cell in axial coordinates, in which the same step leads the same way from every cell. The cells that share an
    /// edge are one apart along an axis, and among hexagons also by 1, -1.
    pub fn axial(&self, cell: IVec2) -> IVec2 {
        if self.shift == Vec2::ZERO {
            return cell;
        }
        let IVec2 { x, y } = self.as_rows(cell);
        let half_cells = 2 * x + i32::from(self.is_shifted(cell)) - i32::from(self.is_shifted(IVec2::ZERO));
        ivec2(y + half_cells, y - half_cells) / 2
    }

    /// The other way.
    pub fn cell_of_axial(&self, axial: IVec2) -> IVec2 {
        if self.shift == Vec2::ZERO {
            return axial;
        }
        let half_cells = axial.x - axial.y + i32::from(self.is_shifted(IVec2::ZERO));
        self.as_rows(ivec2(half_cells.div_euclid(2), axial.x + axial.y))
    }

    /// How many columns and rows a cell goes when all are moved as `from` is moved to `to`. Where rows or columns are
    /// staggered, every other one goes a cell further, which keeps a shape whole.
    pub fn step(&self, cell: IVec2, from: IVec2, to: IVec2) -> IVec2 {
        let shifted = |cell| i32::from(self.is_shifted(cell));
        let lag = shifted(cell) + shifted(to) - shifted(from) - shifted(cell + to - from);
        to - from + IVec2::from(self.shift.cmpgt(Vec2::ZERO)) * (lag / 2)
    }

    /// At least the cells that overlap an area.
    pub fn cells_over(&self, area: Bounds) -> CellRect {
        let [a, b, c, d] = area.corners().map(|corner| self.rough_cell(corner));
        let rect = CellRect::spanning(a, c).union(CellRect::spanning(b, d));
        let margin = i32::from(self.shift != Vec2::ZERO);
        CellRect {
            min: rect.min - margin,
            max: rect.max + margin,
        }
    }

    /// The area that a rectangle of cells covers.
    pub fn bounds(&self, cells: CellRect) -> Bounds {
        // The second row and column from each corner may be the staggered ones.
        let near = |low: i32, high: i32| [low, (low + 1).min(high), (high - 1).max(low), high];
        let rim =
            near(cells.min.x, cells.max.x).map(|x| near(cells.min.y, cells.max.y).map(|y| self.corner(ivec2(x, y))));
        let corners = Bounds::around(rim.into_iter().flatten()).unwrap_or(Bounds::UNIT);
        Bounds {
            min: corners.min,
            max: corners.max + self.size,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_near_a_cells_corner_finds_that_cell_and_neighbours_share_an_edge() {
        use {Orientation::*, Stagger::*};
        for orientation in [Orthogonal, Isometric, Staggered, Hexagonal] {
            for stagger in [OddRows, EvenRows, OddColumns, EvenColumns] {
                let lattice = TileLayer {
                    orientation,
                    stagger,
                    cell_size: UVec2::new(32, 20),
                    ..Default::default()
                }
                .lattice();
                for cell in CellRect::spanning(IVec2::splat(-3), IVec2::splat(3)).cells() {
                    let outline = lattice.outline(cell);
                    for corner in &outline {
                        assert_eq!(
                            lattice.cell_at(corner.lerp(lattice.centre(cell), 0.05)),
                            cell,
                            "{lattice:?}"
                        );
                    }
                    let from = ivec2(1, -2);
                    let to = ivec2(4, 1);
                    let moved = lattice.centre(cell + lattice.step(cell, from, to)) - lattice.centre(cell);
                    assert_eq!(moved, lattice.centre(to) - lattice.centre(from));
                    let neighbours = lattice.neighbours(cell);
                    assert_eq!(neighbours.len(), outline.len());
                    assert_eq!(lattice.cell_of_axial(lattice.axial(cell)), cell);
                    for other in neighbours {
                        let step = lattice.axial(other) - lattice.axial(cell);
                        let is_across = lattice.is_hexagonal() && step.x == -step.y && step.x.abs() == 1;
                        assert!(step.length_squared() == 1 || is_across, "{lattice:?}");
                        assert_eq!(
                            lattice
                                .outline(other)
                                .iter()
                                .filter(|point| outline.contains(point))
                                .count(),
                            2
                        );
                    }
                }
            }
        }
    }
}
