//! Where entities go, in the scene and in its tree. A 2D place is a 3D one with nothing in z.

use crate::editor::Editor;
use crate::viewport::surfaces::{self, Spot};
use crate::viewport::{framing, space};
use backlot_document::components::{Transform, Transform3d, Widget};
use backlot_document::{Aabb, Entity, Id, Order, Scene};
use glam::{Affine2, Affine3A, Vec2, Vec3};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The parent for new entities: the root of a prefab, and otherwise none.
pub(crate) fn default_parent(editor: &Editor) -> Option<Id> {
    editor
        .scene()
        .and_then(|scene| scene.properties.root.filter(|root| scene.get(*root).is_some()))
}

/// A new entity as the last child of that.
pub(crate) fn under_default_parent(editor: &Editor, entity: Entity) -> Entity {
    let Some(scene) = editor.scene() else {
        return entity;
    };
    let home = default_parent(editor);
    let mut entity = rehomed(scene, &entity, scene.own_place(&entity), home, scene.place(home));
    entity.order = last_order(scene, home);
    entity
}

/// The part of an instance that is all the selection. What is added or pasted goes under it.
pub(crate) fn selected_part(editor: &Editor) -> Option<Id> {
    let selected = editor.sole_selected()?;
    selected.part.map(|_| selected.id)
}

/// A new entity as the last child of a parent, at its origin. It keeps its size and its heading in the scene.
pub(crate) fn at_origin_of(scene: &Scene, entity: &Entity, parent: Id) -> Entity {
    let above = scene.place(Some(parent));
    let mut place = scene.own_place(entity);
    place.translation = above.translation;
    let mut entity = rehomed(scene, entity, place, Some(parent), above);
    entity.order = last_order(scene, Some(parent));
    entity
}

/// A new entity with nothing but a position.
pub(crate) fn empty_at(scene: &Scene, id: Id, name: impl Into<String>, position: Vec3) -> Entity {
    if scene.is_spatial() {
        Entity::new(id, name).with(Transform3d::at(position).rounded())
    } else {
        Entity::new(id, name).with(Transform::at(position.truncate()))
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
    let flat = entity.transform();
    let spatial = entity.transform3d();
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
pub(crate) fn rehomed(scene: &Scene, entity: &Entity, place: Affine3A, parent: Option<Id>, above: Affine3A) -> Entity {
    let mut entity = entity.clone();
    let local = above.inverse() * place;
    entity.set_parent(parent);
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
    let old = entity.transform();
    let local = Affine2::from_cols(
        local.x_axis.truncate(),
        local.y_axis.truncate(),
        local.translation.truncate(),
    );
    if !local.abs_diff_eq(old.matrix(), 1e-4) {
        let (scale, angle, position) = if local.matrix2.abs_diff_eq(old.matrix().matrix2, 1e-5) {
            (old.scale, old.rotation.to_radians(), local.translation)
        } else {
            local.to_scale_angle_translation()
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
pub(super) fn reparented(scene: &Scene, entity: &Entity, parent: Option<Id>) -> Entity {
    rehomed(scene, entity, scene.place(Some(entity.id)), parent, scene.place(parent))
}

/// Where dragged Outliner rows go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drop {
    Before(Id),
    After(Id),
    /// As the last children of an entity, or of the scene.
    Into(Option<Id>),
}

/// The parent that a drop means, and keys for `count` entities there. Those in `leaving` do not count as neighbours.
pub(super) fn place(scene: &Scene, drop: Drop, count: usize, leaving: &BTreeSet<Id>) -> (Option<Id>, Vec<Order>) {
    let (parent, beside) = match drop {
        Drop::Before(id) | Drop::After(id) => (scene.get(id).and_then(|entity| entity.parent), scene.get(id)),
        Drop::Into(parent) => (parent, None),
    };
    let comes_first = |sibling: &&Arc<Entity>| {
        beside.is_none_or(|beside| {
            (&sibling.order, sibling.id) < (&beside.order, beside.id) || drop == Drop::After(sibling.id)
        })
    };
    let staying = || scene.children(parent).filter(|sibling| !leaving.contains(&sibling.id));
    let before = staying().rfind(comes_first);
    let after = beside.and_then(|_| staying().find(|sibling| !comes_first(sibling)));
    (
        parent,
        Order::between(
            before.map(|entity| &entity.order),
            after.map(|entity| &entity.order),
            count,
        ),
    )
}

/// The entity moved `by` in the scene's space.
pub(crate) fn moved(scene: &Scene, entity: &Entity, by: Vec2) -> Entity {
    shifted(scene, entity, by.extend(0.0))
}

/// Where something new goes: in 3D, on the surface in the middle of the view.
pub(super) fn middle_of_view(editor: &Editor) -> Vec3 {
    if !editor.is_spatial() {
        return framing::snap_point(editor, framing::eye(editor).centre, false).extend(0.0);
    }
    let spot = surfaces::spot_at(editor, editor.viewport().size / 2.0, |_| true);
    let point = surfaces::snapped_spot(editor, spot, false);
    if !spot.is_wall() {
        return point;
    }
    let before = backlot_document::Ray {
        origin: point + spot.normal,
        direction: Vec3::NEG_Y,
    };
    space::cast(editor, before, |_| true).map_or(before.origin, |floor| floor.point)
}

/// Stands something of this extent on a floor, or hangs it on a wall with its front outwards.
pub(super) fn resting(editor: &Editor, extent: Aabb, spot: Spot, invert_snap: bool) -> Transform3d {
    // A kit's floor reaches a little below its origin on purpose.
    let lift = |sunk: f32| if sunk > 0.15 { sunk } else { 0.0 };
    let point = surfaces::snapped_spot(editor, spot, invert_snap);
    match spot.entity {
        Some(_) if spot.is_wall() => {
            let outwards = spot.normal.with_y(0.0).normalize();
            let rotation = Vec3::Y * (outwards.x.atan2(outwards.z).to_degrees() * 100.0).round() / 100.0;
            Transform3d {
                rotation,
                ..Transform3d::at(point + outwards * lift(-extent.min.z))
            }
        }
        Some(_) if spot.normal.y < 0.0 => Transform3d::at(point - Vec3::Y * extent.max.y.max(0.0)),
        _ => Transform3d::at(point + Vec3::Y * lift(-extent.min.y)),
    }
}

/// The order of one new entity that is dropped there.
pub(super) fn order_at(scene: &Scene, drop: Drop) -> Order {
    let (_, mut orders) = place(scene, drop, 1, &BTreeSet::new());
    orders.pop().unwrap_or_default()
}
