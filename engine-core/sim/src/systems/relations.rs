//! How two entities stand to each other: whether they overlap, and whether one can see the other.

use super::behaviours::{Ray, cast_until};
use super::touching::solids_now;
use crate::entities;
use crate::physics::{Form, Solid, Surface, collides};
use crate::state::Sim;
use backlot_document::components::{Agent, TileLayer};
use backlot_document::{Aabb, Collision, Id};
use backlot_world::World;
use backlot_world::chance::random;
use backlot_world::stance::Stance;
use glam::Vec3;
use std::collections::BTreeSet;

pub(crate) fn chance(sim: &mut Sim, percent: f64) -> bool {
    random(&mut sim.state.random) * 100.0 < percent
}

/// The shapes that an entity, and all under it, collides with where it is now.
fn colliders(sim: &Sim, root: Id) -> Vec<Solid> {
    let branch = sim.world.scene().branch(root);
    branch.flat_map(|entity| solids_now(sim, entity.id).0).collect()
}

/// For an entity without colliders: the box of its picture, or else its place.
fn stand_in(sim: &Sim, id: Id) -> Option<Solid> {
    let position = sim.position(id)?;
    let bounds = if sim.world.scene().is_spatial() {
        None
    } else {
        sim.world.bounds_of(id)
    };
    let shift = position - sim.world.position(id);
    let (centre, size) = bounds.map_or((position, Vec3::ZERO), |bounds| {
        (bounds.centre().extend(0.0) + shift, bounds.size().extend(0.0))
    });
    Some(Solid {
        form: Form::Box((size / 2.0).max(Vec3::splat(sim.world.metre() * 1e-3))),
        stance: Stance {
            position: centre,
            ..Stance::default()
        },
    })
}

fn shapes(sim: &Sim, id: Id) -> Vec<Solid> {
    let mut solids = colliders(sim, id);
    if solids.is_empty() {
        solids.extend(stand_in(sim, id));
    }
    solids
}

fn is_in_physics(sim: &Sim, id: Id) -> bool {
    let mut branch = sim.world.scene().branch(id);
    branch.any(|entity| collides(entity) || entity.has::<TileLayer>() || sim.is_character(entity.id))
}

fn meet(a: Aabb, b: Aabb) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}

/// Whether an entity reaches into any of some others.
pub(crate) fn overlaps(sim: &mut Sim, id: Id, others: &[Id]) -> bool {
    // Tiles have no shapes to ask with, but are found by those of the others.
    let is_a_layer = |sim: &Sim, id: Id| sim.world.component::<TileLayer>(id).is_some();
    if is_a_layer(sim, id) {
        return others
            .iter()
            .any(|other| !is_a_layer(sim, *other) && overlaps(sim, *other, &[id]));
    }
    entities::refresh_colliders(sim);
    let solids = shapes(sim, id);
    let mut touched = BTreeSet::new();
    for solid in &solids {
        sim.physics.prepare(&sim.world, solid.bounds());
        for (hit, _) in sim.physics.near(solid, 0.0) {
            if !sim.world.is_within(hit.entity, id) {
                touched.extend(sim.world.scene().lineage(hit.entity).map(|above| above.id));
            }
        }
    }
    let meets_its_picture = |other: Id| {
        stand_in(sim, other).is_some_and(|picture| solids.iter().any(|solid| meet(solid.bounds(), picture.bounds())))
    };
    others
        .iter()
        .any(|other| touched.contains(other) || (!is_in_physics(sim, *other) && meets_its_picture(*other)))
}

/// A figure stands at its feet, from where a line would graze the floor.
fn middle(sim: &Sim, id: Id) -> Option<Vec3> {
    let corners = shapes(sim, id).into_iter().flat_map(|solid| {
        let bounds = solid.bounds();
        [bounds.min, bounds.max]
    });
    Some(sim.world.flatten(Aabb::around(corners)?.centre()))
}

/// Whether nothing solid lies between the middles of two. Characters and agents hide nothing.
pub(crate) fn sees(sim: &mut Sim, id: Id, other: Id) -> bool {
    let (Some(from), Some(to)) = (middle(sim, id), middle(sim, other)) else {
        return false;
    };
    entities::refresh_colliders(sim);
    let ends = [id, other].map(|end| sim.mover_of(end));
    let hides = |world: &World, surface: &Surface| {
        surface.collision == Collision::Solid
            && !surface.character
            && world.nearest::<Agent>(surface.owner).is_none()
            && !ends.iter().any(|end| world.is_within(surface.owner, *end))
    };
    let ray = Ray::on_layer(&sim.world, from, to, "");
    cast_until(sim, ray, hides).is_none()
}
