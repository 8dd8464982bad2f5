//! Rays against a 3D level's collision: which polygons lie inside something solid, and where an agent can jump.

use backlot_document::components::{Navigation, Stride};
use backlot_document::{Aabb, Geometry, Ray, Surface, Vertex, polygon};
use backlot_sim::{Navmesh, Spot};
use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

/// Jumps are tried so many metres apart along an edge.
const SPACING: f32 = 2.0;

pub(crate) struct Ground<'a> {
    geometry: Geometry,
    settings: &'a Navigation,
}

impl<'a> Ground<'a> {
    pub(super) fn new(triangles: &[[Vec3; 3]], settings: &'a Navigation) -> Self {
        let vertices: Vec<_> = triangles
            .iter()
            .flatten()
            .map(|corner| Vertex::new(*corner, Vec3::Y, Vec2::ZERO))
            .collect();
        let surface = Surface {
            slot: 0,
            levels: vec![(0..vertices.len() as u32).collect()],
        };
        Self {
            geometry: Geometry::new(vertices, vec![surface], Vec::new()),
            settings,
        }
    }

    /// The floor that a point of the navmesh stands for.
    pub(super) fn under(&self, point: Vec3) -> Vec3 {
        let ray = Ray {
            origin: point + Vec3::Y * 0.5,
            direction: Vec3::NEG_Y,
        };
        self.geometry
            .cast(ray, 1.3, |_| false)
            .map_or(point, |hit| ray.at(hit.distance))
    }

    /// Whether a point has the backs of faces over it and on every side.
    pub(super) fn holds(&self, point: Vec3) -> bool {
        let meets_back = |direction: Vec3| {
            let hit = self.geometry.cast(
                Ray {
                    origin: point,
                    direction,
                },
                f32::MAX,
                |_| true,
            );
            hit.is_some_and(|hit| polygon::area(hit.corners.into_iter()).dot(direction) > 0.0)
        };
        // A wall that stands on it, or leans on it, shows its front in the same plane.
        [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .filter(|direction| meets_back(*direction))
            .count()
            >= 3
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.geometry
            .cast(
                Ray {
                    origin: from,
                    direction: to - from,
                },
                1.0,
                |_| true,
            )
            .is_none()
    }

    /// Up, across and down again, with room for its head and its shoulders.
    fn has_room(&self, from: Vec3, to: Vec3) -> bool {
        let top = from.y.max(to.y);
        let aside = (to - from).cross(Vec3::Y).normalize_or_zero() * self.settings.radius * 0.8;
        let low = top + 0.3;
        let high = top + self.settings.height;
        let across =
            |(shift, height): (Vec3, f32)| self.is_clear(from.with_y(height) + shift, to.with_y(height) + shift);
        [
            (Vec3::ZERO, low),
            (Vec3::ZERO, high),
            (aside, low.midpoint(high)),
            (-aside, low.midpoint(high)),
        ]
        .into_iter()
        .all(across)
            && [from, to]
                .into_iter()
                .all(|end| self.is_clear(end + Vec3::Y * 0.2, end.with_y(high)))
    }

    /// The nearest place to land on, straight out from the edge of the mesh.
    fn landing(&self, mesh: &Navmesh, from: Vec3, out: Vec3) -> Option<Spot> {
        let Navigation {
            radius,
            jump_up,
            jump_down,
            jump_across,
            ..
        } = *self.settings;
        let reaches = (0..)
            .map(|at| 2.9 * radius + at as f32 * 0.25)
            .take_while(|reach| *reach <= 3.0 * radius + jump_across);
        reaches.map(|far| from + out * far).find_map(|probe| {
            let column = Aabb::spanning(probe - Vec3::Y * (jump_down + 0.5), probe + Vec3::Y * (jump_up + 0.5));
            let is_there = |spot: &Spot| {
                spot.at.xz().distance(probe.xz()) < 1e-3
                    && mesh.polygons()[spot.polygon as usize].stride == Stride::Walk
            };
            let spots = mesh.spots_in(column).into_iter().filter(is_there).map(|spot| Spot {
                at: self.under(spot.at),
                ..spot
            });
            let spots = spots.filter(|spot| {
                (-jump_down - 0.02..=jump_up + 0.02).contains(&(spot.at.y - from.y)) && self.has_room(from, spot.at)
            });
            spots.max_by(|a, b| a.at.y.total_cmp(&b.at.y))
        })
    }

    /// Only those that save a long way round.
    pub(super) fn add_jumps(&self, mesh: &mut Navmesh) {
        let mut edges = Vec::new();
        for (polygon, shape) in (0..)
            .zip(mesh.polygons())
            .filter(|(_, shape)| shape.stride == Stride::Walk)
        {
            edges.extend(
                shape
                    .edges()
                    .filter(|(_, beyond)| beyond.is_none())
                    .map(|(ends, _)| (polygon, ends)),
            );
        }
        for (polygon, [a, b]) in edges
            .into_iter()
            .filter(|(_, [a, b])| a.distance(*b) >= self.settings.radius)
        {
            let count = (a.distance(b) / SPACING).ceil();
            let out = vec3(b.z - a.z, 0.0, a.x - b.x).normalize_or_zero();
            for share in (0..count as u32).map(|at| (at as f32 + 0.5) / count) {
                let from = Spot {
                    at: self.under(a.lerp(b, share)),
                    polygon,
                };
                if let Some(to) = self
                    .landing(mesh, from.at, out)
                    .filter(|to| !mesh.joins(from, *to, from.at.distance(to.at) + 9.0))
                {
                    mesh.add_jump(from, to);
                }
            }
        }
    }
}
