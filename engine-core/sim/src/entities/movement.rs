//! Moves, turns and pushes any entity. A system that moves the entity itself is asked first.

use super::error::ActionError;
use super::lifecycle::{carried_by, refresh_colliders, write_entity};
use crate::physics::{collides, is_character, is_led, moves};
use crate::state::Sim;
use backlot_document::components::{Animator, Body, BodyKind, Path};
use backlot_document::{Entity, Id, traits};
use backlot_world::animation::Route;
use backlot_world::stance::Stance;
use glam::{Affine3A, Quat, Vec3};

fn is_physical(sim: &Sim, part: &Entity) -> bool {
    collides(part) || part.has::<Animator>() || part.has::<Body>() || is_led(part) || is_character(&sim.world, part)
}

fn is_or_carries(sim: &Sim, entity: &Entity, wanted: impl Fn(&Entity) -> bool) -> bool {
    let scene = sim.world.scene();
    wanted(entity) || (scene.has_children(entity.id) && scene.descendants(Some(entity.id)).any(|part| wanted(part)))
}

/// Whether neither the physics nor what follows a path goes by where an entity is.
pub(crate) fn is_bare(sim: &Sim, entity: &Entity) -> bool {
    // Most parts are ruled out by their traits, in one look at their components.
    let may_count = |part: &Entity| part.has_trait(traits![PHYSICAL, GEOMETRY, CHARACTER, COLLIDER, LEADS_BODY]);
    !is_or_carries(sim, entity, |part| {
        may_count(part) && (is_physical(sim, part) || part.has::<Path>())
    })
}

/// Whether it is a body that nothing leads or poses, so that only the physics knows where it is.
pub(crate) fn is_loose(sim: &Sim, entity: &Entity) -> bool {
    let is_posed = entity.has::<Animator>() && moves(&sim.world, entity) != Some(BodyKind::Dynamic);
    sim.physics.stance(entity.id).is_some() && !is_led(entity) && !is_posed
}

/// Whether it is a kinematic body that goes wherever it is sent.
pub(crate) fn is_loose_kinematic(sim: &Sim, id: Id) -> bool {
    let entity = sim.world.scene().get(id);
    entity.is_some_and(|entity| moves(&sim.world, entity) == Some(BodyKind::Kinematic) && is_loose(sim, entity))
}

/// From an entity's own space to the scene's, where it is now.
pub(crate) fn place_now(sim: &Sim, id: Option<Id>) -> Affine3A {
    carried_by(sim, id).matrix() * sim.world.scene().place(id)
}

/// Moves an entity along the scene's axes. A body comes to rest there.
pub(crate) fn shift(sim: &mut Sim, id: Id, by: Vec3) -> Result<(), ActionError> {
    let Some(entity) = sim.world.scene().get(id) else {
        return Ok(());
    };
    if is_bare(sim, entity) {
        sim.world.shift(id, by);
        return Ok(());
    }
    let entity = entity.clone();
    if sim.systems.registrations().any(|system| (system.shift)(sim, id, by)) {
        return Ok(());
    }
    if is_loose(sim, &entity) {
        sim.physics.put(id, sim.stance(id).shifted(by));
        return Ok(());
    }
    if Route::of(&sim.world, id).is_some() {
        return Err(ActionError::OnAPath(entity.name.clone()));
    }

    // Its colliders, or its way, must be made anew. What stood still becomes a body, so that this is needed only once.
    let mut moved = Entity::clone(&entity);
    sim.world.change_to_shift(&entity, by)(&mut moved);
    let is_plain = !is_led(&entity) && !entity.has::<Animator>() && !is_character(&sim.world, &entity);
    let needs_body = !entity.has::<Body>() && is_or_carries(sim, &entity, |part| is_physical(sim, part));
    if sim.mover_of(id) == id && is_plain && needs_body {
        moved.set(Body {
            kind: BodyKind::Kinematic,
            ..Body::default()
        });
    }
    if let Some(now) = sim.physics.stance(id) {
        sim.physics.put(id, now.shifted(by));
    }
    write_entity(sim, moved);
    Ok(())
}

/// As [`shift`], but a body keeps its velocity, and rays meet it in its new place at once.
pub(crate) fn slide(sim: &mut Sim, id: Id, by: Vec3) -> Result<(), ActionError> {
    let velocity = sim.physics.velocity(id);
    shift(sim, id, by)?;
    sim.physics.set_velocity(id, velocity);
    if sim.is_character(id) {
        for system in sim.systems.registrations() {
            (system.after_slide)(sim, id);
        }
    }
    sim.physics.update_colliders(id);
    Ok(())
}

/// Gives any entity a turn in the scene.
pub(crate) fn turn_to(sim: &mut Sim, id: Id, to: Quat) {
    let now = sim.stance(id);
    if sim.world.scene().get(id).is_some_and(|entity| is_bare(sim, entity)) {
        let placed = sim.world.stance(id);
        let turn = (placed.turn * now.turn.inverse() * to).normalize();
        sim.world.set_stance(id, Stance { turn, ..placed });
    } else {
        turn(sim, id, Stance { turn: to, ..now });
    }
}

/// Turns a body, which keeps its velocity.
pub(super) fn turn(sim: &mut Sim, id: Id, to: Stance) {
    let now = sim.stance(id);
    let is_steered = sim
        .systems
        .registrations()
        .any(|system| (system.turn)(sim, id, to.turn));
    if let Some(entity) = sim.world.scene().get(id)
        && !is_steered
        && !is_loose(sim, entity)
    {
        let placed = sim.world.stance(id);
        let turn = (placed.turn * now.turn.inverse() * to.turn).normalize();
        let mut turned = Entity::clone(entity);
        if let Some(change) = sim.world.change_to_stance(id, Stance { turn, ..placed }) {
            change(&mut turned);
        }
        write_entity(sim, turned);
    }
    let velocity = sim.physics.velocity(id);
    sim.physics.put(id, Stance { turn: to.turn, ..now });
    sim.physics.set_velocity(id, velocity);
    sim.physics.update_colliders(id);
}

/// In the scene's units a second.
pub(crate) fn velocity(sim: &Sim, id: Id) -> Vec3 {
    let of_a_system = sim
        .systems
        .registrations()
        .find_map(|system| (system.velocity)(sim, id));
    of_a_system.unwrap_or_else(|| sim.physics.velocity(id))
}

pub(crate) fn set_velocity(sim: &mut Sim, id: Id, velocity: Vec3) -> Result<(), ActionError> {
    let Some(entity) = sim.world.scene().get(id).cloned() else {
        return Ok(());
    };
    if sim
        .systems
        .registrations()
        .any(|system| (system.set_velocity)(sim, id, velocity))
    {
        return Ok(());
    }
    if sim.physics.stance(id).is_none() {
        refresh_colliders(sim);
    }
    if !is_loose(sim, &entity) {
        return Err(ActionError::NoVelocity(entity.name.clone()));
    }
    sim.physics.set_velocity(id, velocity);
    Ok(())
}

/// Adds a speed to a dynamic body. A character or an agent gets it in place of what it had that way.
pub(crate) fn push(sim: &mut Sim, id: Id, speed: Vec3) -> Result<(), ActionError> {
    let Some(entity) = sim.world.scene().get(id).cloned() else {
        return Ok(());
    };
    let Some(way) = speed.try_normalize() else {
        return Ok(());
    };
    if sim.systems.registrations().any(|system| (system.push)(sim, id, speed)) {
        return Ok(());
    }
    if moves(&sim.world, &entity) == Some(BodyKind::Dynamic) && sim.physics.give(id, None, way).is_none() {
        refresh_colliders(sim);
    }
    let Some((_, give)) = sim.physics.give(id, None, way) else {
        return Err(ActionError::Immovable(entity.name.clone()));
    };
    sim.physics.push(id, None, speed / give);
    Ok(())
}
