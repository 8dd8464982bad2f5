//! The faces of a model's voxels that show, with those of one colour joined into rectangles.

use super::palette::Palette;
use crate::models::budget::Budget;
use crate::models::fault::Fault;
use crate::models::triangles::Triangles;
use backlot_document::{Geometry, Vertex};
use glam::{Mat3, Vec2, Vec3};

/// Metres.
pub(super) const VOXEL: f32 = 0.1;
/// From the file's axes to the scene's.
pub(super) const AXES: Mat3 = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);
/// What the vertices and indices of a rectangle cost.
const VALUES_OF_RECTANGLE: usize = 24;

/// The voxels of one model. It serves the next too, so that a model costs what it has and not what it spans.
pub(super) struct Grid {
    /// 0 is empty, and any other is a colour counted from 1.
    cells: Vec<u8>,
}

/// Faces of one colour in one plane. The fields are in the order that brings together those which can be joined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rectangle {
    layer: u8,
    /// The first and the last.
    columns: [u8; 2],
    color: u8,
    rows: [u8; 2],
}

fn cell([x, y, z]: [u8; 3]) -> usize {
    usize::from(x) | usize::from(y) << 8 | usize::from(z) << 16
}

impl Grid {
    pub(super) fn new() -> Self {
        Self {
            cells: vec![0; 1 << 24],
        }
    }

    fn color(&self, place: [u8; 3]) -> Option<u8> {
        self.cells[cell(place)].checked_sub(1)
    }

    /// In metres from `pivot`, which is in voxels. `None` if it has none.
    pub(super) fn geometry(
        &mut self,
        model: &dot_vox::Model,
        pivot: Vec3,
        palette: &Palette,
        budget: &Budget,
    ) -> Result<Option<Geometry>, Fault> {
        let mut places = Vec::new();
        for voxel in &model.voxels {
            let place = [voxel.x, voxel.y, voxel.z];
            if std::mem::replace(&mut self.cells[cell(place)], voxel.i.saturating_add(1)) == 0 {
                places.push(place);
            }
        }
        let mut triangles = Triangles::default();
        for axis in 0..3 {
            for step in [-1, 1] {
                let rectangles = joined(self.open_faces(&places, axis, step, palette));
                budget.spend(rectangles.len() * VALUES_OF_RECTANGLE)?;
                for rectangle in rectangles {
                    let entry = palette.entries[usize::from(rectangle.color)];
                    let normal = AXES * Vec3::AXES[axis] * f32::from(step);
                    let [a, b, c, d] = rectangle.corners(axis, step).map(|corner| Vertex {
                        color: entry.color,
                        ..Vertex::new(AXES * (corner - pivot) * VOXEL, normal, Vec2::ZERO)
                    });
                    triangles.add(entry.slot, [a, b, c]);
                    triangles.add(entry.slot, [a, c, d]);
                }
            }
        }
        for place in places {
            self.cells[cell(place)] = 0;
        }
        Ok(triangles.finish(true))
    }

    /// Those that look a `step` along an axis, and that no neighbour hides.
    fn open_faces(&self, places: &[[u8; 3]], axis: usize, step: i8, palette: &Palette) -> Vec<Rectangle> {
        let is_clear = |color: u8| palette.entries[usize::from(color)].is_clear;
        let face = |place: &[u8; 3]| {
            let color = self.color(*place)?;
            let neighbour = place[axis].checked_add_signed(step).and_then(|layer| {
                let mut beside = *place;
                beside[axis] = layer;
                self.color(beside)
            });
            if neighbour.is_some_and(|neighbour| !is_clear(neighbour) || is_clear(color)) {
                return None;
            }
            Some(Rectangle {
                layer: place[axis],
                columns: [place[(axis + 1) % 3]; 2],
                color,
                rows: [place[(axis + 2) % 3]; 2],
            })
        };
        places.iter().filter_map(face).collect()
    }
}

/// Joins faces down their columns, and then the strips that this gives across.
fn joined(mut faces: Vec<Rectangle>) -> Vec<Rectangle> {
    for _ in 0..2 {
        faces.sort_unstable();
        faces.dedup_by(|next, last| {
            let follows = (next.layer, next.columns, next.color) == (last.layer, last.columns, last.color)
                && last.rows[1].checked_add(1) == Some(next.rows[0]);
            if follows {
                last.rows[1] = next.rows[1];
            }
            follows
        });
        for face in &mut faces {
            std::mem::swap(&mut face.columns, &mut face.rows);
        }
    }
    faces
}

impl Rectangle {
    /// In voxels, anticlockwise from outside.
    fn corners(self, axis: usize, step: i8) -> [Vec3; 4] {
        let edges = |[first, last]: [u8; 2]| [f32::from(first), f32::from(last) + 1.0];
        let [left, right] = edges(self.columns);
        let [bottom, top] = edges(self.rows);
        let mut corners = [(left, bottom), (right, bottom), (right, top), (left, top)].map(|(column, row)| {
            let mut corner = Vec3::ZERO;
            corner[axis] = f32::from(self.layer) + f32::from(step.max(0));
            corner[(axis + 1) % 3] = column;
            corner[(axis + 2) % 3] = row;
            corner
        });
        if step < 0 {
            corners.reverse();
        }
        corners
    }
}
