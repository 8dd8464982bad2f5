//! Where a 3D scene is seen from, and the volume that is seen.

use backlot_document::components::{Camera3d, Projection};
use backlot_document::{Aabb, Bounds, Overlap, Ray};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec4};

#[derive(Clone, Debug, PartialEq)]
pub struct Viewpoint {
    pub position: Vec3,
    pub turn: Quat,
    pub camera: Camera3d,
    /// The picture's size. Points on it count from its top left.
    pub size: Vec2,
}

impl Viewpoint {
    /// Cuts away what is as near as the body of the character that it looks out of.
    pub fn see_past_body(&mut self) {
        self.camera.near = self.camera.near.max(0.5).min(self.camera.far / 2.0);
    }

    /// The view of a camera that `matrix` places. Values that would show nothing are mended.
    pub fn through(camera: &Camera3d, matrix: &Affine3A, size: Vec2) -> Self {
        let turn = Some(matrix.to_scale_rotation_translation().1.normalize()).filter(|turn| turn.is_finite());
        let near = camera.near.max(1e-4);
        let camera = Camera3d {
            field_of_view: camera.field_of_view.clamp(1.0, 170.0),
            height: camera.height.max(1e-3),
            far: camera.far.max(near * 1.01),
            near,
            ..*camera
        };
        Self {
            position: matrix.translation.into(),
            turn: turn.unwrap_or_default(),
            camera,
            size,
        }
    }

    /// Shows all of `bounds` from the front right and above.
    pub fn framing(bounds: Aabb, size: Vec2) -> Self {
        let turn = Quat::from_rotation_y(0.6) * Quat::from_rotation_x(-0.42);
        let mut view = Self {
            position: bounds.centre(),
            turn,
            camera: Camera3d {
                field_of_view: 35.0,
                ..Default::default()
            },
            size,
        };
        let distance = view.distance_to_fit(bounds).max(1e-3);
        view.position -= view.forward() * distance;
        (view.camera.near, view.camera.far) = (distance / 100.0, distance * 10.0);
        view
    }

    /// How far from the centre of `bounds` a perspective view with this turn must stand to show all of it.
    pub fn distance_to_fit(&self, bounds: Aabb) -> f32 {
        let slopes = self.slopes() / 1.08;
        let needed = |corner: Vec3| {
            let corner = self.turn.inverse() * (corner - bounds.centre());
            (corner.truncate().abs() / slopes).max_element() + corner.z
        };
        bounds.corners().into_iter().map(needed).fold(0.0, f32::max)
    }

    pub fn is_flat(&self) -> bool {
        self.camera.projection == Projection::Orthographic
    }

    pub fn forward(&self) -> Vec3 {
        self.turn * Vec3::NEG_Z
    }

    fn slopes(&self) -> Vec2 {
        let way = Vec2::from_angle(self.camera.field_of_view.to_radians() / 2.0);
        vec2(self.size.x / self.size.y, 1.0) * (way.y / way.x)
    }

    /// Half the width and height of what is seen at a depth.
    pub fn half_extent(&self, depth: f32) -> Vec2 {
        if self.is_flat() {
            self.size * (self.camera.height / 2.0 / self.size.y)
        } else {
            self.slopes() * depth
        }
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.position).dot(self.forward())
    }

    /// The metres that one unit of the picture spans at a point.
    pub fn unit_at(&self, point: Vec3) -> f32 {
        2.0 * self.half_extent(self.depth(point).max(self.camera.near)).y / self.size.y
    }

    /// To clip space, where the depth runs from 1 at the near plane to 0 at the far one; floats are finest near 0.
    pub fn matrix(&self) -> Mat4 {
        let Camera3d { near, far, .. } = self.camera.clone();
        let scale = self.half_extent(1.0).recip();
        let (z, w) = if self.is_flat() {
            (
                vec4(0.0, 0.0, 1.0 / (far - near), 0.0),
                vec4(0.0, 0.0, far / (far - near), 1.0),
            )
        } else {
            (
                vec4(0.0, 0.0, near / (far - near), -1.0),
                vec4(0.0, 0.0, near * far / (far - near), 0.0),
            )
        };
        Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, z, w)
            * Mat4::from_quat(self.turn.inverse())
            * Mat4::from_translation(-self.position)
    }

    /// The point of the scene that shows at a point of the picture, at a depth.
    pub fn point_at(&self, point: Vec2, depth: f32) -> Vec3 {
        let across = (point / self.size * 2.0 - 1.0) * vec2(1.0, -1.0) * self.half_extent(depth);
        self.position + self.turn * across.extend(-depth)
    }

    /// The corners of what is seen at a depth, clockwise from the top left.
    pub fn corners_at(&self, depth: f32) -> [Vec3; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| self.point_at(share * self.size, depth))
    }

    /// It starts on the near plane, and counts in metres.
    pub fn ray(&self, point: Vec2) -> Ray {
        let away = (self.point_at(point, 1.0) - self.position).normalize_or(self.forward());
        Ray {
            origin: self.point_at(point, self.camera.near),
            direction: if self.is_flat() { self.forward() } else { away },
        }
    }

    /// `None` for a point nearer than the near plane.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let local = self.turn.inverse() * (point - self.position);
        let across = local.truncate() / self.half_extent(-local.z) * vec2(1.0, -1.0);
        (-local.z >= self.camera.near * 0.999).then(|| (across + 1.0) / 2.0 * self.size)
    }

    /// The part of the picture that a box may cover.
    pub fn on_screen(&self, bounds: Aabb) -> Bounds {
        let ends = bounds.edges().filter_map(|edge| self.project_line(edge)).flatten();
        Bounds::around(ends).unwrap_or(Bounds::spanning(Vec2::ZERO, Vec2::ZERO))
    }

    /// The part of a line that lies beyond the near plane.
    pub fn project_line(&self, [a, b]: [Vec3; 2]) -> Option<[Vec2; 2]> {
        let beyond = |point| self.depth(point) - self.camera.near * 1.01;
        let cut = |from: Vec3, to: Vec3| match (beyond(from), beyond(to)) {
            (here, there) if here < 0.0 && there > 0.0 => from.lerp(to, here / (here - there)),
            _ => from,
        };
        Some([self.project(cut(a, b))?, self.project(cut(b, a))?])
    }
}

/// The volume between six planes.
#[derive(Clone, Copy, Debug)]
pub struct Frustum([Vec4; 6]);

impl Frustum {
    /// What a matrix takes into clip space.
    pub fn of(matrix: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    #[inline]
    pub fn overlap(&self, bounds: &Aabb) -> Overlap {
        bounds.within(&self.0)
    }

    /// The part of a convex polygon that lies in it.
    pub(super) fn cut(&self, corners: Vec<Vec3>) -> Vec<Vec3> {
        self.0.iter().fold(corners, |corners, plane| {
            if corners.iter().any(|corner| plane.dot(corner.extend(1.0)) < 0.0) {
                backlot_document::polygon::before(&corners, *plane)
            } else {
                corners
            }
        })
    }
}
