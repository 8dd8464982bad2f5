//! Moving entities and giving them new parents, in either kind of scene. A 2D place is a 3D one with nothing in z.

use backlot_document::components::{Transform, Transform3d, Widget};
use backlot_document::{Entity, Id, Order, Scene};
use glam::{Affine2, Affine3A, Vec3};

/// A new entity with nothing but a position.
pub(crate) fn empty_at(scene: &Scene, id: Id, name: impl Into<String>, position: Vec3) -> Entity {
    match scene.is_spatial() {
        true => Entity::new(id, name).with(Transform3d::at(position).rounded()),
        false => Entity::new(id, name).with(Transform::at(position.truncate())),
    }
}

/// The key that puts a new child after all that a parent has.
pub(crate) fn last_order(scene: &Scene, parent: Option<Id>) -> Order {
    Order::after(scene.children(parent).next_back().map(|last| &last.order))
}

/// The entity moved `by` in the scene's space. Screen UI has no place there.
pub(crate) fn shifted(scene: &Scene, entity: &Entity, by: Vec3) -> Entity {
    let local_shift = entity
        .parent
        .map_or(by, |_| scene.place(entity.parent).inverse().transform_vector3(by));
    let (flat, spatial) = (entity.transform(), entity.transform3d());
    match scene.is_spatial() {
        _ if by == Vec3::ZERO || entity.has::<Widget>() || !(spatial.position + local_shift).is_finite() => {
            entity.clone()
        }
        true => entity.clone().with(
            Transform3d {
                position: spatial.position + local_shift,
                ..spatial
            }
            .rounded(),
        ),
        false => entity.clone().with(
            Transform {
                position: flat.position + local_shift.truncate(),
                ..flat
            }
            .rounded(),
        ),
    }
}

/// The entity under a new parent, which `above` places, still where `place` had it in the scene.
pub(crate) fn rehomed(
    scene: &Scene,
    entity: &Entity,
    place: Affine3A,
    (parent, above): (Option<Id>, Affine3A),
) -> Entity {
    let (mut entity, local) = (entity.clone(), above.inverse() * place);
    entity.parent = parent;
    if !local.is_finite() {
        return entity;
    }
    if scene.is_spatial() {
        let old = entity.transform3d();
        if !local.abs_diff_eq(old.matrix(), 1e-5) {
            let only_moved = local.matrix3.abs_diff_eq(old.matrix().matrix3, 1e-5);
            entity.set(
                if only_moved {
                    Transform3d {
                        position: local.translation.into(),
                        ..old
                    }
                } else {
                    Transform3d::of(local)
                }
                .rounded(),
            );
        }
        return entity;
    }
    let (old, local) = (
        entity.transform(),
        Affine2::from_cols(
            local.x_axis.truncate(),
            local.y_axis.truncate(),
            local.translation.truncate(),
        ),
    );
    if !local.abs_diff_eq(old.matrix(), 1e-4) {
        let (scale, angle, position) = match local.matrix2.abs_diff_eq(old.matrix().matrix2, 1e-5) {
            true => (old.scale, old.rotation.to_radians(), local.translation),
            false => local.to_scale_angle_translation(),
        };
        entity.set(
            Transform {
                position,
                rotation: angle.to_degrees(),
                scale,
            }
            .rounded(),
        );
    }
    entity
}

/// The same for an entity of the scene, and a parent that is in it.
pub(crate) fn reparented(scene: &Scene, entity: &Entity, parent: Option<Id>) -> Entity {
    rehomed(
        scene,
        entity,
        scene.place(Some(entity.id)),
        (parent, scene.place(parent)),
    )
}
