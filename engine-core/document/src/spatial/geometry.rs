//! Triangles, grouped by material, at several levels of detail.

use super::aabb::{Aabb, Ray};
use super::box_tree::BoxTree;
use super::deformation::Deformation;
use super::partition::Partition;
use super::vertex::Vertex;
use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// The triangles that share a material. Their fronts run anticlockwise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Surface {
    /// The index of its material among the model's.
    pub slot: u32,
    /// The indices of the vertices for each level of detail, the finest first.
    #[serde(with = "super::quantised::levels")]
    pub levels: Vec<Vec<u32>>,
}

impl Surface {
    /// The coarsest that it has stands in for any beyond.
    pub fn level(&self, level: usize) -> &[u32] {
        self.levels.get(level).or(self.levels.last()).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    pub distance: f32,
    pub corners: [Vec3; 3],
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Geometry {
    #[serde(with = "super::quantised::vertices")]
    vertices: Vec<Vertex>,
    surfaces: Vec<Surface>,
    errors: Vec<f32>,
    bounds: Aabb,
    deformation: Option<Deformation>,
    solid: Option<Vec<[Vec3; 3]>>,
    partition: Option<Partition>,
    /// Made for the first ray.
    #[serde(skip)]
    tree: OnceLock<TriangleTree>,
}

impl Geometry {
    /// `errors` says how far each level after the first strays from it. Triangles whose indices lead nowhere are dropped.
    pub fn new(vertices: Vec<Vertex>, mut surfaces: Vec<Surface>, errors: Vec<f32>) -> Self {
        for level in surfaces.iter_mut().flat_map(|surface| &mut surface.levels) {
            let whole = |triangle: &&[u32; 3]| triangle.iter().all(|index| (*index as usize) < vertices.len());
            *level = level.as_chunks().0.iter().filter(whole).flatten().copied().collect();
        }
        surfaces.retain(|surface| !surface.level(0).is_empty());
        let used = surfaces
            .iter()
            .flat_map(|surface| surface.level(0))
            .map(|index| vertices[*index as usize].position);
        Self {
            bounds: Aabb::around(used).unwrap_or_default(),
            vertices,
            surfaces,
            errors,
            deformation: None,
            solid: None,
            partition: None,
            tree: OnceLock::new(),
        }
    }

    #[must_use]
    pub fn deformed_by(self, deformation: Option<Deformation>) -> Self {
        Self { deformation, ..self }
    }

    /// A map collides by other triangles than it shows. The surfaces must be in the order of their slots.
    #[must_use]
    pub fn of_map(self, solid: Vec<[Vec3; 3]>, partition: Option<Partition>) -> Self {
        Self {
            solid: Some(solid),
            partition,
            ..self
        }
    }

    /// The triangles that it collides by, unless those are the ones that it shows.
    pub fn solid(&self) -> Option<&[[Vec3; 3]]> {
        self.solid.as_deref()
    }

    pub fn partition(&self) -> Option<&Partition> {
        self.partition.as_ref()
    }

    pub fn deformation(&self) -> Option<&Deformation> {
        self.deformation.as_ref()
    }

    /// The first triangle that a ray hits, with the vertices at other positions.
    pub fn cast_moved(&self, ray: Ray, positions: &[Vec3]) -> Option<Hit> {
        let hit = |triangle: &[u32; 3]| {
            let corners = triangle.map(|index| positions.get(index as usize).copied().unwrap_or_default());
            Some(Hit {
                distance: meet(ray, corners)?.distance,
                corners,
            })
        };
        let triangles = self.surfaces.iter().flat_map(|surface| surface.level(0).as_chunks().0);
        triangles
            .filter_map(hit)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Several placed geometries as one, with a surface for each material.
    pub(crate) fn merged(parts: &[(&Self, Affine3A)]) -> Self {
        let levels = parts.iter().map(|(part, _)| part.errors.len()).max().unwrap_or(0);
        let mut vertices = Vec::new();
        let mut surfaces = Vec::<Surface>::new();
        let mut errors = vec![0f32; levels];
        for (part, matrix) in parts {
            let first = vertices.len() as u32;
            vertices.extend(part.vertices.iter().map(Vertex::mover(*matrix)));
            let scale = matrix
                .x_axis
                .length()
                .max(matrix.y_axis.length())
                .max(matrix.z_axis.length());
            for (level, error) in errors.iter_mut().enumerate() {
                if let Some(part_error) = part.errors.get(level).or(part.errors.last()) {
                    *error = error.max(part_error * scale);
                }
            }
            let is_mirrored = matrix.matrix3.determinant() < 0.0;
            for surface in &part.surfaces {
                let at = surfaces
                    .iter()
                    .position(|known| known.slot == surface.slot)
                    .unwrap_or(surfaces.len());
                if at == surfaces.len() {
                    surfaces.push(Surface {
                        slot: surface.slot,
                        levels: vec![Vec::new(); levels + 1],
                    });
                }
                for (level, indices) in surfaces[at].levels.iter_mut().enumerate() {
                    for &[a, b, c] in surface.level(level).as_chunks().0 {
                        let triangle = if is_mirrored { [a, c, b] } else { [a, b, c] };
                        indices.extend(triangle.map(|index| index + first));
                    }
                }
            }
        }
        Self::new(vertices, surfaces, errors)
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    /// How far each level of detail after the first strays from it.
    pub fn errors(&self) -> &[f32] {
        &self.errors
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub fn triangles(&self) -> u64 {
        self.surfaces
            .iter()
            .map(|surface| surface.level(0).len() as u64 / 3)
            .sum()
    }

    /// The positions of the triangles' corners; most come several times.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        let indices = self.surfaces.iter().flat_map(|surface| surface.level(0));
        indices.filter_map(|index| Some(self.vertices.get(*index as usize)?.position))
    }

    fn triangle(&self, triangle: Triangle) -> [Vec3; 3] {
        let indices = &self.surfaces[triangle.surface as usize].level(0)[triangle.first as usize..];
        let position = |index: u32| {
            self.vertices
                .get(index as usize)
                .map_or(Vec3::ZERO, |vertex| vertex.position)
        };
        [position(indices[0]), position(indices[1]), position(indices[2])]
    }

    fn triangle_tree(&self) -> TriangleTree {
        let mut triangles = Vec::new();
        for (number, surface) in (0..).zip(&self.surfaces) {
            for at in 0..surface.level(0).len() as u32 / 3 {
                triangles.push(Triangle {
                    surface: number,
                    first: at * 3,
                });
            }
        }
        let boxes = triangles
            .iter()
            .filter_map(|triangle| Aabb::around(self.triangle(*triangle)));
        TriangleTree {
            boxes: BoxTree::new(boxes.zip(0..).collect()),
            triangles,
        }
    }

    /// The first triangle that a ray hits before `limit`. It passes through the backs of surfaces that are not
    /// `two_sided`, which is asked by their slot.
    pub fn cast(&self, ray: Ray, limit: f32, two_sided: impl Fn(u32) -> bool) -> Option<Hit> {
        let tree = self.tree.get_or_init(|| self.triangle_tree());
        let mut nearest = None::<Hit>;
        tree.boxes.cast(ray, limit, |item| {
            let triangle = tree.triangles[item as usize];
            let corners = self.triangle(triangle);
            let Meeting { distance, is_in_front } = meet(ray, corners)?;
            let counts = is_in_front || two_sided(self.surfaces[triangle.surface as usize].slot);
            if counts && distance <= nearest.map_or(limit, |hit| hit.distance) {
                nearest = Some(Hit { distance, corners });
                return Some(distance);
            }
            None
        });
        nearest
    }
}

#[derive(Debug)]
struct TriangleTree {
    /// Its items index the triangles.
    boxes: BoxTree,
    triangles: Vec<Triangle>,
}

#[derive(Clone, Copy, Debug)]
struct Triangle {
    surface: u32,
    /// Where among the surface's indices it begins.
    first: u32,
}

/// Of a ray and a triangle.
struct Meeting {
    distance: f32,
    is_in_front: bool,
}

fn meet(ray: Ray, corners: [Vec3; 3]) -> Option<Meeting> {
    // Keeps a ray from slipping between two triangles.
    const SLACK: f32 = 1e-5;
    let [a, b, c] = corners;
    let ab = b - a;
    let ac = c - a;
    let from = ray.origin - a;
    let p = ray.direction.cross(ac);
    let q = from.cross(ab);
    let facing = ab.dot(p);
    let u = from.dot(p) / facing;
    let v = ray.direction.dot(q) / facing;
    let distance = ac.dot(q) / facing;
    let is_inside = u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK;
    (is_inside && distance >= 0.0).then_some(Meeting {
        distance,
        is_in_front: facing > 0.0,
    })
}

impl Ray {
    /// How far it goes to meet a triangle, from either side.
    pub fn to_triangle(self, corners: [Vec3; 3]) -> Option<f32> {
        Some(meet(self, corners)?.distance)
    }
}
