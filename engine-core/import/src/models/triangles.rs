//! Makes a geometry from loose triangles: shares their vertices, and simplifies them into levels of detail.

use backlot_document::{Aabb, Geometry, Surface, Vertex};
use glam::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_LOCK_BORDER, SIMPLIFY_PERMISSIVE, SIMPLIFY_SPARSE,
    SIMPLIFY_VERTEX_PROTECT, SimplifyTarget, VertexData, simplify_with_attributes,
};
use std::collections::{BTreeMap, HashMap};

/// Fewer triangles than this are not worth a coarser level.
const FEWEST: usize = 64;
const MOST_LEVELS: usize = 6;
/// How far a level may stray, as a share of the geometry's size.
const MOST_STRAY: f32 = 0.15;

#[derive(Default)]
pub(crate) struct Triangles {
    vertices: Vec<Vertex>,
    known: HashMap<[u32; 11], u32>,
    /// For each vertex, the number that it was added with.
    pub sources: Vec<u32>,
    /// By material slot.
    indices: BTreeMap<u32, Vec<u32>>,
}

fn bits(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

impl Triangles {
    /// A corner without a normal gets the triangle's.
    pub(crate) fn add(&mut self, slot: u32, corners: [Vertex; 3]) {
        self.add_numbered(slot, corners, [0; 3]);
    }

    /// Corners with different numbers are not shared.
    pub(crate) fn add_numbered(&mut self, slot: u32, corners: [Vertex; 3], numbers: [u32; 3]) {
        let [a, b, c] = corners.map(|corner| corner.position);
        let flat = (b - a).cross(c - a).normalize_or(Vec3::Y);
        let indices = [0, 1, 2]
            .map(|at| (corners[at], numbers[at]))
            .map(|(mut vertex, number)| {
                vertex.normal = vertex.normal.normalize_or(flat);
                vertex.uv = if vertex.uv.is_finite() {
                    vertex.uv
                } else {
                    glam::Vec2::ZERO
                };
                // Rounding lets the two triangles of a flat quad share their normal.
                let [x, y, z] = bits(vertex.position);
                let [i, j, k] = bits((vertex.normal * 4096.0).round());
                let key = [
                    x,
                    y,
                    z,
                    i,
                    j,
                    k,
                    vertex.uv.x.to_bits(),
                    vertex.uv.y.to_bits(),
                    u32::from_le_bytes(vertex.color),
                    u32::from(vertex.light_uv[0]) << 16 | u32::from(vertex.light_uv[1]),
                    number,
                ];
                *self.known.entry(key).or_insert_with(|| {
                    self.vertices.push(vertex);
                    self.sources.push(number);
                    self.vertices.len() as u32 - 1
                })
            });
        self.indices.entry(slot).or_default().extend(indices);
    }

    /// `None` if there are none. What bends must not be `simplified`: a straight limb would lose its elbow.
    pub(crate) fn finish(self, simplified: bool) -> Option<Geometry> {
        let size = Aabb::around(self.vertices.iter().map(|vertex| vertex.position))?
            .size()
            .max_element();
        let mut surfaces: Vec<_> = self
            .indices
            .into_iter()
            .map(|(slot, indices)| Surface {
                slot,
                levels: vec![indices],
            })
            .collect();
        let errors = if simplified && size.is_normal() && size < 1e12 {
            simplify(&self.vertices, &mut surfaces, size)
        } else {
            Vec::new()
        };
        Some(Geometry::new(self.vertices, surfaces, errors))
    }
}

/// Marks the vertices where the texture or the colour has a seam, which must stay. A crease in the shading may go.
fn seams(vertices: &[Vertex]) -> Vec<u8> {
    let mut places = HashMap::new();
    for vertex in vertices {
        let paint = (vertex.uv, vertex.light_uv, vertex.color);
        let (first, torn) = places.entry(bits(vertex.position)).or_insert((paint, false));
        *torn |= *first != paint;
    }
    vertices
        .iter()
        .map(|vertex| {
            if places[&bits(vertex.position)].1 {
                SIMPLIFY_VERTEX_PROTECT
            } else {
                0
            }
        })
        .collect()
}

/// Adds levels to the surfaces, each with about a third of the triangles of the last. Returns how far they stray.
fn simplify(vertices: &[Vertex], surfaces: &mut [Surface], size: f32) -> Vec<f32> {
    let count = |surfaces: &[Surface], level| surfaces.iter().map(|surface| surface.level(level).len()).sum::<usize>();
    if count(surfaces, 0) < 3 * FEWEST {
        return Vec::new();
    }
    let positions: Vec<f32> = vertices.iter().flat_map(|vertex| vertex.position.to_array()).collect();
    let normals: Vec<f32> = vertices.iter().flat_map(|vertex| vertex.normal.to_array()).collect();
    let data = VertexData {
        positions: &positions,
        count: vertices.len(),
        stride: 12,
    };
    let seams = seams(vertices);
    let attributes = Attributes {
        data: &normals,
        stride: 12,
        weights: &[0.1; 3],
        count: 3,
    };
    // Where two materials meet, both keep their edge, or a crack would open.
    let border = if surfaces.len() > 1 { SIMPLIFY_LOCK_BORDER } else { 0 };
    let options = SIMPLIFY_SPARSE | SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_PERMISSIVE | border;
    let mut errors: Vec<f32> = Vec::new();
    while errors.len() < MOST_LEVELS && count(surfaces, errors.len()) >= 3 * FEWEST {
        let coarser = |surface: &Surface| {
            let finer = surface.level(errors.len());
            let target = SimplifyTarget {
                target_index_count: finer.len() / 9 * 3,
                target_error: size * MOST_STRAY,
                options,
            };
            let mut indices = vec![0; finer.len()];
            let (kept, error) =
                simplify_with_attributes(&mut indices, finer, &data, &attributes, Some(&seams), &target);
            indices.truncate(kept);
            (indices, error)
        };
        let (levels, strays): (Vec<_>, Vec<f32>) = surfaces.iter().map(coarser).unzip();
        if !(1..count(surfaces, errors.len()) * 4 / 5).contains(&levels.iter().map(Vec::len).sum()) {
            break;
        }
        for (surface, level) in surfaces.iter_mut().zip(levels) {
            surface.levels.push(level);
        }
        errors.push(errors.last().unwrap_or(&0.0) + strays.into_iter().fold(size * 1e-5, f32::max));
    }
    errors
}
