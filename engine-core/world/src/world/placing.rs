//! Where entities are, in the same terms for 2D and 3D.

use super::World;
use crate::stance::{Stance, looking_along};
use backlot_document::components::{Bone, Transform, Transform3d};
use backlot_document::{Aabb, Entity, Id};
use glam::{Affine3A, Quat, Vec3, vec3};

impl World {
    /// The scene's units in a metre. Rapier's tolerances, and the forces that designers give, are made for metres.
    pub fn metre(&self) -> f32 {
        self.assets.settings().metre(self.scene.is_spatial())
    }

    pub fn up(&self) -> Vec3 {
        if self.scene.is_spatial() { Vec3::Y } else { Vec3::NEG_Y }
    }

    pub fn gravity(&self) -> f32 {
        let settings = self.assets.settings();
        if self.scene.is_spatial() {
            settings.gravity_3d.clamp(0.0, 1e3)
        } else {
            settings.gravity.clamp(0.0, 1e5)
        }
    }

    /// The seconds that a step takes.
    #[inline]
    pub fn tick(&self) -> f32 {
        self.assets.settings().tick()
    }

    /// A vector that the scene can take: in 2D, without its z.
    pub fn flatten(&self, vector: Vec3) -> Vec3 {
        if self.scene.is_spatial() {
            vector
        } else {
            vector.with_z(0.0)
        }
    }

    /// A way in an entity's own space, in the scene's.
    pub fn way_in_scene(&self, id: Id, local: Vec3) -> Vec3 {
        self.scene.place(Some(id)).transform_vector3(self.flatten(local))
    }

    /// From the scene's space to that of navmeshes, which is in metres with y up.
    pub fn to_navmesh(&self, point: Vec3) -> Vec3 {
        if self.scene.is_spatial() {
            point
        } else {
            vec3(point.x, 0.0, point.y) / self.metre()
        }
    }

    /// The other way.
    pub fn off_navmesh(&self, point: Vec3) -> Vec3 {
        if self.scene.is_spatial() {
            point
        } else {
            vec3(point.x, point.z, 0.0) * self.metre()
        }
    }

    pub fn position(&self, id: Id) -> Vec3 {
        self.scene.place(Some(id)).translation.into()
    }

    pub fn stance(&self, id: Id) -> Stance {
        Stance::of(&self.scene.place(Some(id)), self.scene.is_spatial())
    }

    /// The turn that makes something face a way.
    pub fn facing(&self, way: Vec3) -> Quat {
        if self.scene.is_spatial() {
            looking_along(way)
        } else {
            Quat::from_rotation_z(way.truncate().to_angle())
        }
    }

    /// Where a bone begins and ends in the scene.
    pub fn bone(&self, id: Id) -> Option<[Vec3; 2]> {
        let tip = self.component::<Bone>(id)?.tip;
        let place = self.scene.place(Some(id));
        Some([place.translation.into(), place.transform_point3(self.flatten(tip))])
    }

    pub fn bones(&self) -> impl Iterator<Item = (Id, [Vec3; 2])> {
        self.all::<Bone>()
            .filter_map(|(entity, _)| Some((entity.id, self.bone(entity.id)?)))
    }

    /// What a 3D scene covers; if it shows nothing, what its bones do.
    pub fn spatial_bounds(&self) -> Option<Aabb> {
        self.space
            .bounds()
            .or_else(|| Aabb::around(self.bones().flat_map(|(_, ends)| ends)))
    }

    /// The change that moves an entity along the scene's axes.
    pub fn change_to_shift(&self, entity: &Entity, by: Vec3) -> impl FnOnce(&mut Entity) + use<> {
        let by = match entity.parent {
            Some(parent) => self.scene.place(Some(parent)).inverse().transform_vector3(by),
            None => by,
        };
        let spatial = self.scene.is_spatial();
        move |entity| {
            if !by.is_finite() {
                return;
            }
            if spatial {
                let old = entity.transform3d();
                entity.set(Transform3d {
                    position: old.position + by,
                    ..old
                });
            } else {
                let old = entity.transform();
                entity.set(Transform {
                    position: old.position + by.truncate(),
                    ..old
                });
            }
        }
    }

    pub fn shift(&mut self, id: Id, by: Vec3) {
        if let Some(entity) = self.scene.get(id) {
            self.change_in_place(id, self.change_to_shift(entity, by));
        }
    }

    pub fn set_position(&mut self, id: Id, position: Vec3) {
        self.set_stance(
            id,
            Stance {
                position,
                ..self.stance(id)
            },
        );
    }

    /// The entity keeps its scale.
    pub fn set_stance(&mut self, id: Id, stance: Stance) {
        if let Some(change) = self.change_to_stance(id, stance) {
            self.change_in_place(id, change);
        }
    }

    /// The change that gives an entity a stance, unless it has that already.
    pub fn change_to_stance(&self, id: Id, stance: Stance) -> Option<impl FnOnce(&mut Entity) + use<>> {
        let entity = self.scene.get(id)?;
        let spatial = self.scene.is_spatial();
        let above = self.scene.place(entity.parent);
        let matrix = above * self.scene.own_place(entity);
        let old = Stance::of(&matrix, spatial);
        if old == stance {
            return None;
        }
        let position = above.inverse().transform_point3(stance.position);
        if !position.is_finite() {
            return None;
        }
        let mut turn = None;
        if old.turn != stance.turn {
            let scale = if spatial {
                entity.transform3d().scale
            } else {
                entity.transform().scale.extend(1.0)
            };
            let local =
                above.inverse() * (stance * old.inverse()).matrix() * matrix * Affine3A::from_scale(scale.recip());
            turn = local.is_finite().then(|| Stance::of(&local, spatial).turn);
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
