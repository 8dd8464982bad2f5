//! Where something is and how it is turned, in either kind of scene. A 2D stance has nothing in z, and turns about it.

use crate::World;
use backlot_document::components::{Transform, Transform3d};
use backlot_document::{Entity, Id};
use glam::{Affine3A, Mat3, Quat, Vec3, vec2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stance {
    pub position: Vec3,
    pub turn: Quat,
}

impl Stance {
    /// Without the matrix's scale, shear and mirroring.
    pub(crate) fn of(matrix: &Affine3A, spatial: bool) -> Self {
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

    pub(crate) fn matrix(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.turn, self.position)
    }

    pub(crate) fn inverse(self) -> Self {
        Self {
            position: self.turn.inverse() * -self.position,
            turn: self.turn.inverse(),
        }
    }

    pub(crate) fn carry(self, point: Vec3) -> Vec3 {
        self.position + self.turn * point
    }

    pub(crate) fn shifted(self, by: Vec3) -> Self {
        Self {
            position: self.position + by,
            ..self
        }
    }

    pub(crate) fn lerp(self, to: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(to.position, share),
            turn: self.turn.slerp(to.turn, share),
        }
    }

    /// Degrees anticlockwise from above, from negative z. It holds when looking straight down too.
    pub(crate) fn heading(self) -> f32 {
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
pub(crate) fn looking(look: glam::Vec2) -> Quat {
    Quat::from_rotation_y(look.x.to_radians()) * Quat::from_rotation_x(look.y.to_radians())
}

/// The turn that looks along a way in 3D, without rolling.
pub(crate) fn looking_along(way: Vec3) -> Quat {
    let look = vec2(
        vec2(-way.z, -way.x).to_angle(),
        vec2(way.with_y(0.0).length(), way.y).to_angle(),
    );
    looking(look.map(f32::to_degrees))
}

impl World {
    /// The scene's units in a metre. Rapier's tolerances, and the forces that designers give, are made for metres.
    pub(crate) fn metre(&self) -> f32 {
        self.assets.settings().metre(self.scene.is_spatial())
    }

    pub(crate) fn up(&self) -> Vec3 {
        if self.scene.is_spatial() { Vec3::Y } else { Vec3::NEG_Y }
    }

    pub(crate) fn gravity(&self) -> f32 {
        let settings = self.assets.settings();
        if self.scene.is_spatial() {
            settings.gravity_3d.clamp(0.0, 1e3)
        } else {
            settings.gravity.clamp(0.0, 1e5)
        }
    }

    pub(crate) fn tick(&self) -> f32 {
        self.assets.settings().tick()
    }

    pub(crate) fn position(&self, id: Id) -> Vec3 {
        self.scene.place(Some(id)).translation.into()
    }

    pub(crate) fn stance(&self, id: Id) -> Stance {
        Stance::of(&self.scene.place(Some(id)), self.scene.is_spatial())
    }

    /// The turn that makes something face a way.
    pub(crate) fn facing(&self, way: Vec3) -> Quat {
        if self.scene.is_spatial() {
            looking_along(way)
        } else {
            Quat::from_rotation_z(way.truncate().to_angle())
        }
    }

    /// The change that moves an entity along the scene's axes.
    pub(crate) fn shift_of(&self, entity: &Entity, by: Vec3) -> impl FnOnce(&mut Entity) + use<> {
        let by = entity.parent.map_or(by, |parent| {
            self.scene.place(Some(parent)).inverse().transform_vector3(by)
        });
        let spatial = self.scene.is_spatial();
        move |entity| match spatial {
            _ if !by.is_finite() => {}
            true => entity.set(Transform3d {
                position: entity.transform3d().position + by,
                ..entity.transform3d()
            }),
            false => entity.set(Transform {
                position: entity.transform().position + by.truncate(),
                ..entity.transform()
            }),
        }
    }

    pub(crate) fn set_position(&mut self, id: Id, position: Vec3) {
        self.set_stance(
            id,
            Stance {
                position,
                ..self.stance(id)
            },
        );
    }

    /// The entity keeps its scale.
    pub(crate) fn set_stance(&mut self, id: Id, stance: Stance) {
        if let Some(change) = self.change_to_stance(id, stance) {
            self.change(id, change);
        }
    }

    /// The change that gives an entity a stance, unless it has that already.
    pub(crate) fn change_to_stance(&self, id: Id, stance: Stance) -> Option<impl FnOnce(&mut Entity) + use<>> {
        let entity = self.scene.get(id)?;
        let spatial = self.scene.is_spatial();
        let above = self.scene.place(entity.parent);
        let matrix = above * self.scene.own_place(entity);
        let old = Stance::of(&matrix, spatial);
        let scale = if spatial {
            entity.transform3d().scale
        } else {
            entity.transform().scale.extend(1.0)
        };
        let local = above.inverse() * (stance * old.inverse()).matrix() * matrix * Affine3A::from_scale(scale.recip());
        let position = above.inverse().transform_point3(stance.position);
        let turn = (old.turn != stance.turn && local.is_finite()).then(|| Stance::of(&local, spatial).turn);
        if old == stance || !position.is_finite() {
            return None;
        }
        Some(move |entity: &mut Entity| {
            if spatial {
                let moved = Transform3d {
                    position,
                    ..entity.transform3d()
                };
                entity.set(turn.map_or(moved, |turn| moved.turned(turn)));
            } else {
                let old = entity.transform();
                let rotation = turn.map_or(old.rotation, |turn| (turn * Vec3::X).truncate().to_angle().to_degrees());
                entity.set(Transform {
                    position: position.truncate(),
                    rotation,
                    ..old
                });
            }
        })
    }
}
