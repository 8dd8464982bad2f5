//! Where something is and how it is turned, in either kind of scene. A 2D stance has nothing in z, and turns about it.

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3, vec2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    pub position: Vec3,
    pub turn: Quat,
}

impl Stance {
    /// Without the matrix's scale, shear and mirroring.
    pub fn of(matrix: &Affine3A, spatial: bool) -> Self {
        if matrix.matrix3 == Mat3A::IDENTITY {
            return Self {
                position: matrix.translation.into(),
                turn: Quat::IDENTITY,
            };
        }
        let x = Vec3::from(matrix.x_axis).normalize_or(Vec3::X);
        let z = if spatial {
            x.cross(matrix.y_axis.into()).normalize_or(x.any_orthonormal_vector())
        } else {
            Vec3::Z
        };
        Self {
            position: matrix.translation.into(),
            turn: Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize(),
        }
    }

    pub fn matrix(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.turn, self.position)
    }

    #[must_use]
    pub fn inverse(self) -> Self {
        Self {
            position: self.turn.inverse() * -self.position,
            turn: self.turn.inverse(),
        }
    }

    pub fn carry(self, point: Vec3) -> Vec3 {
        self.position + self.turn * point
    }

    #[must_use]
    pub fn shifted(self, by: Vec3) -> Self {
        Self {
            position: self.position + by,
            ..self
        }
    }

    #[must_use]
    pub fn lerp(self, to: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(to.position, share),
            turn: self.turn.slerp(to.turn, share),
        }
    }

    /// Degrees anticlockwise from above, from negative z. It holds when looking straight down too.
    pub fn heading(self) -> f32 {
        let right = self.turn * Vec3::X;
        vec2(right.x, -right.z).to_angle().to_degrees()
    }
}

impl std::ops::Mul for Stance {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self {
            position: self.carry(inner.position),
            turn: self.turn * inner.turn,
        }
    }
}

/// The turn that looks so many degrees left and up.
pub fn looking(look: glam::Vec2) -> Quat {
    Quat::from_rotation_y(look.x.to_radians()) * Quat::from_rotation_x(look.y.to_radians())
}

/// The turn that looks along a way in 3D, without rolling.
pub fn looking_along(way: Vec3) -> Quat {
    let look = vec2(
        vec2(-way.z, -way.x).to_angle(),
        vec2(way.with_y(0.0).length(), way.y).to_angle(),
    );
    looking(look.map(f32::to_degrees))
}
