//! What rapier calls during a step: for contacts that are not to hold, and to tell of those that begin and end.

use super::{faces, point, rapier, vector};
use crate::physics::Surface;
use backlot_document::Collision;
use glam::Vec3;
use rapier::dynamics::{SoftBodySet, SoftBodyTearEvent};
use rapier::prelude::{
    ColliderSet, CollisionEvent, ContactModificationContext, ContactPair, EventHandler, PhysicsHooks, RigidBodySet,
};
use std::sync::{Mutex, PoisonError};

/// A body that reaches less than this, in pixels, past the corner of a tile is not stopped by its side. Merged runs of
/// tiles still meet at the borders of chunks.
const SEAM: f32 = 0.6;

pub(super) struct Hooks<'a> {
    pub surfaces: &'a [Surface],
    pub up: Vec3,
}

impl PhysicsHooks for Hooks<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let colliders = [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
        let Some(contact) = context.rigid_mut() else { return };
        let normal = point(*contact.normal);
        let [a, b] = colliders.map(|collider| collider.compute_aabb());
        let shared = point(a.maxs.min(b.maxs) - a.mins.max(b.mins));
        let lets_pass = |(collider, outwards): (&rapier::prelude::Collider, Vec3)| {
            let surface = &self.surfaces[collider.user_data as usize];
            let rise = outwards.dot(self.up);
            let on_seam = (normal.x.abs() > 0.99 && shared.y < SEAM) || (normal.y.abs() > 0.99 && shared.x < SEAM);
            match surface.collision {
                // A character weighs on what it stands on, and must not pin it.
                _ if surface.character => rise < -0.5,
                Collision::OneWay | Collision::Ladder => {
                    rise < 0.6 || contact.solver_contacts.iter().any(|touch| touch.dist < -4.0)
                }
                _ if surface.joined => {
                    let other = colliders[usize::from(std::ptr::eq(collider, colliders[0]))];
                    skims(collider, other, outwards)
                }
                _ => surface.tile && on_seam && is_broad(&a, &b, normal),
            }
        };
        // The limbs of a ragdoll begin inside each other.
        let limbs = colliders
            .iter()
            .all(|collider| self.surfaces[collider.user_data as usize].bone);
        if limbs || colliders.into_iter().zip([normal, -normal]).any(lets_pass) {
            contact.solver_contacts.clear();
        }
    }
}

/// Whether something that a piece of a path would push `outwards` is only sliding on to another of its faces, from the piece
/// beside it.
fn skims(piece: &rapier::prelude::Collider, other: &rapier::prelude::Collider, outwards: Vec3) -> bool {
    let (Some(ours), Some(theirs)) = (piece.shape().as_support_map(), other.shape().as_support_map()) else {
        return false;
    };
    let is_skimmed = |face: Vec3| {
        let top = ours.support_point(piece.position(), vector(face));
        let bottom = theirs.support_point(other.position(), vector(-face));
        face.dot(outwards).abs() < 0.7 && point(top - bottom).dot(face) < SEAM
    };
    faces(piece).into_iter().any(is_skimmed)
}

/// Whether both are thicker than a seam across the normal; a line is not, and must still hold.
fn is_broad(a: &rapier::prelude::Aabb, b: &rapier::prelude::Aabb, normal: Vec3) -> bool {
    let across = usize::from(normal.x.abs() > 0.5);
    [a, b].iter().all(|aabb| point(aabb.extents())[across] > 2.0 * SEAM)
}

#[derive(Default)]
pub(super) struct Events(Mutex<Vec<CollisionEvent>>);

impl Events {
    pub(super) fn take(self) -> Vec<CollisionEvent> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EventHandler for Events {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(event);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
