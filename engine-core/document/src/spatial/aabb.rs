//! An upright box in metres, and a ray.

use glam::{Affine3A, BVec3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    /// The corners of each side, anticlockwise from outside, in the order -x, +x, -y, +y, -z, +z.
    pub const FACES: [[usize; 4]; 6] = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];

    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points
            .into_iter()
            .map(|point| Self { min: point, max: point })
            .reduce(Self::union)
    }

    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    #[inline]
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The lowest bit of an index picks the side in x, the next in y and the last in z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|at| Vec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), self.max, self.min))
    }

    pub fn edges(self) -> impl Iterator<Item = [Vec3; 2]> {
        let corners = self.corners();
        let from = move |at: usize| {
            [1, 2, 4]
                .into_iter()
                .filter(move |bit| at & bit == 0)
                .map(move |bit| [corners[at], corners[at | bit]])
        };
        (0..8).flat_map(from)
    }

    /// The bounds of this box once it is moved, turned and scaled.
    #[must_use]
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        let centre = matrix.transform_point3(self.centre());
        let half = matrix.matrix3.abs() * (self.size() * 0.5);
        Self {
            min: centre - half,
            max: centre + half,
        }
    }

    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// How much of it is before all of some planes. One that only passes near a corner of that may count as partly in.
    #[inline]
    pub fn within(&self, planes: &[Vec4]) -> Overlap {
        let centre = self.centre().extend(1.0);
        let half = self.size() * 0.5;
        let mut overlap = Overlap::Inside;
        for plane in planes {
            let distance = plane.dot(centre);
            let reach = plane.truncate().abs().dot(half);
            if distance < -reach {
                return Overlap::Outside;
            } else if distance < reach {
                overlap = Overlap::Partly;
            }
        }
        overlap
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// Distances along it count in lengths of `direction`, so they stay the same when it is transformed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    #[must_use]
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        Self {
            origin: matrix.transform_point3(self.origin),
            direction: matrix.transform_vector3(self.direction),
        }
    }

    /// Where it meets a plane, unless that is behind it or edge on.
    pub fn on_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let slope = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / slope;
        (slope.abs() > 1e-4 && distance >= 0.0).then(|| self.at(distance))
    }

    /// How far along a line, whose direction has length 1, it passes nearest. `None` if they are parallel.
    pub fn along_line(self, point: Vec3, direction: Vec3) -> Option<f32> {
        let across = self.direction.cross(direction.cross(self.direction));
        let slope = direction.dot(across);
        (slope.abs() > 1e-5).then(|| (self.origin - point).dot(across) / slope)
    }

    /// A test for how far away boxes begin.
    pub fn entering(self) -> impl Fn(&Aabb) -> Option<f32> {
        // A direction of 0 would give no number for a ray that runs along a side.
        let inverse = self
            .direction
            .map(|step| 1.0 / if step.abs() < 1e-20 { 1e-20 } else { step });
        move |bounds| {
            let slack = (bounds.min.abs() + bounds.max.abs()) * 1e-6 + 1e-9;
            let a = (bounds.min - slack - self.origin) * inverse;
            let b = (bounds.max + slack - self.origin) * inverse;
            let near = a.min(b).max_element().max(0.0);
            let far = a.max(b).min_element();
            (near <= far).then_some(near)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Outside,
    Partly,
    Inside,
}
