//! Triangles, grouped by material, at several levels of detail.

use super::aabb::{Aabb, Ray};
use super::box_tree::BoxTree;
use super::deformation::Deformation;
use super::partition::Partition;
use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// 0, 0 is an image's top left.
    pub uv: Vec2,
    /// sRGB, with straight alpha.
    pub color: [u8; 4],
    /// Its place on a light map, in 65,535ths.
    pub light_uv: [u16; 2],
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self {
            position,
            normal,
            uv,
            color: [u8::MAX; 4],
            light_uv: [0; 2],
        }
    }

    /// A function that moves vertices by a matrix.
    pub fn mover(matrix: Affine3A) -> impl Fn(&Self) -> Self {
        let normals = matrix.matrix3.inverse().transpose();
        move |vertex| Self {
            position: matrix.transform_point3(vertex.position),
            normal: (normals * vertex.normal).normalize_or(vertex.normal),
            ..*vertex
        }
    }
}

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
    /// Made for the first ray. Its items index the list beside it: a surface, and where in it a triangle begins.
    #[serde(skip)]
    tree: OnceLock<(BoxTree, Vec<(u32, u32)>)>,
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
                distance: meet(ray, corners)?.0,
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
            let mirrored = matrix.matrix3.determinant() < 0.0;
            vertices.extend(part.vertices.iter().map(Vertex::mover(*matrix)));
            let scale = [matrix.x_axis, matrix.y_axis, matrix.z_axis]
                .map(|axis| axis.length())
                .into_iter()
                .fold(0.0, f32::max);
            for (level, error) in errors.iter_mut().enumerate() {
                *error = error.max(
                    part.errors
                        .get(level)
                        .or(part.errors.last())
                        .map_or(0.0, |error| error * scale),
                );
            }
            for surface in &part.surfaces {
                let at = surfaces
                    .iter()
                    .position(|known| known.slot == surface.slot)
                    .unwrap_or_else(|| {
                        surfaces.push(Surface {
                            slot: surface.slot,
                            levels: vec![Vec::new(); levels + 1],
                        });
                        surfaces.len() - 1
                    });
                for (level, indices) in surfaces[at].levels.iter_mut().enumerate() {
                    let turned = |[a, b, c]: &[u32; 3]| if mirrored { [*a, *c, *b] } else { [*a, *b, *c] };
                    indices.extend(
                        surface
                            .level(level)
                            .as_chunks()
                            .0
                            .iter()
                            .flat_map(turned)
                            .map(|index| index + first),
                    );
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

    fn triangle(&self, (surface, first): (u32, u32)) -> [Vec3; 3] {
        let indices = &self.surfaces[surface as usize].level(0)[first as usize..];
        [0, 1, 2].map(|corner| {
            self.vertices
                .get(indices[corner] as usize)
                .map_or(Vec3::ZERO, |vertex| vertex.position)
        })
    }

    /// The first triangle that a ray hits before `limit`. It passes through the backs of surfaces that are not
    /// `two_sided`, which is asked by their slot.
    pub fn cast(&self, ray: Ray, limit: f32, two_sided: impl Fn(u32) -> bool) -> Option<Hit> {
        let (tree, triangles) = self.tree.get_or_init(|| {
            let firsts = |(index, surface): (u32, &Surface)| {
                (0..surface.level(0).len() as u32 / 3).map(move |at| (index, at * 3))
            };
            let triangles: Vec<_> = (0..).zip(&self.surfaces).flat_map(firsts).collect();
            let boxes = triangles
                .iter()
                .filter_map(|triangle| Aabb::around(self.triangle(*triangle)));
            (BoxTree::new(boxes.zip(0..).collect()), triangles)
        });
        let mut nearest = None::<Hit>;
        tree.cast(ray, limit, |item| {
            let triangle = triangles[item as usize];
            let corners = self.triangle(triangle);
            let (distance, front) = meet(ray, corners)?;
            let counts = front || two_sided(self.surfaces[triangle.0 as usize].slot);
            (counts && distance <= nearest.map_or(limit, |hit| hit.distance))
                .then(|| nearest.insert(Hit { distance, corners }).distance)
        });
        nearest
    }
}

/// The distance to a triangle, and whether it is met from the front.
fn meet(ray: Ray, [a, b, c]: [Vec3; 3]) -> Option<(f32, bool)> {
    // Keeps a ray from slipping between two triangles.
    const SLACK: f32 = 1e-5;
    let ab = b - a;
    let ac = c - a;
    let from = ray.origin - a;
    let p = ray.direction.cross(ac);
    let q = from.cross(ab);
    let facing = ab.dot(p);
    let u = from.dot(p) / facing;
    let v = ray.direction.dot(q) / facing;
    let distance = ac.dot(q) / facing;
    (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0).then_some((distance, facing > 0.0))
}
