//! What rules and scripts write to entities.
//!
//! A write shows at once to whatever reads next. What follows from it, such as new colliders and rigs, is made once, as the
//! step ends.

use super::edits::edit_with;
use super::error::ActionError;
use super::lifecycle::{bring_up_to_date, carried_by, destroy, enrol, refresh_cells, write_entity};
use super::movement::{is_bare, slide, turn};
use crate::state::{Changed, Edit, Event, InPlace, Pending, Sim, Stage, Step, System, listens};
use backlot_document::components::{Assignment, Traits, Transform, Transform3d, Trigger};
use backlot_document::{Component, Entity, Id, Order, limits};
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Has the game follow what was spawned, destroyed and written in a step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Settling;

impl System for Settling {
    const NAME: &str = "settling";
    const STEPS: &[Step] = &[(Stage::Settle, settle)];
}

fn settle(sim: &mut Sim) {
    refresh_cells(sim);
    let Pending {
        mut spawned,
        doomed,
        written,
        reparented,
        to_save,
        to_load,
        ..
    } = std::mem::take(&mut sim.pending);
    sim.pending = Pending {
        to_save,
        to_load,
        ..Pending::default()
    };
    for id in doomed {
        destroy(sim, id);
    }
    spawned.retain(|id| sim.world.scene().get(*id).is_some());

    if !written.is_empty() || !reparented.is_empty() {
        let edits: Vec<Edit> = written
            .into_values()
            .filter_map(|before| take_back(sim, before))
            .collect();
        edit_with(sim, &edits, &reparented, &spawned);
    } else if !spawned.is_empty() {
        let mut changed = Changed::of(&sim.world, spawned.iter().copied());
        changed.set_in_place(InPlace {
            spawned: spawned.iter().copied().collect(),
            ..InPlace::default()
        });
        enrol(sim, &changed);
    }

    let listening = spawned
        .into_iter()
        .filter(|id| sim.world.scene().get(*id).is_some_and(|entity| listens(entity)));
    let starts: Vec<Event> = listening.map(|id| Event::new(Trigger::Start).to(id)).collect();
    sim.state.events.splice(..0, starts);
}

/// Turns the writes to an entity into an edit, since that is made to the entity at rest, with no clip's pose on it. The tree
/// stays as it now is.
fn take_back(sim: &mut Sim, before: Arc<Entity>) -> Option<Edit> {
    let new = sim.world.scene().get(before.id)?.clone();
    let mut old = Arc::unwrap_or_clone(before);
    old.parent = new.parent;
    old.order = new.order.clone();
    sim.world.replace([old.clone()]);
    Some(Edit::Entity {
        id: new.id,
        old: Some(Arc::new(old)),
        new: Some(new),
    })
}

/// Sets one field of a component.
pub(crate) fn assign(sim: &mut Sim, id: Id, assignment: &Assignment) -> Result<(), ActionError> {
    let Assignment {
        component,
        field,
        value,
    } = assignment;
    let Some(old) = sim.world.scene().get(id).cloned() else {
        return Ok(());
    };
    let mut new = Entity::clone(&old);
    let descriptor = sim.world.assets().registry().get(component);
    let is_transform = descriptor.is_some_and(|descriptor| descriptor.traits().contains(Traits::TRANSFORM));
    if is_transform && field != "scale" && sim.physics.stance(id).is_some() {
        bring_up_to_date(sim, &mut new);
        let live = new.clone();
        new.set_field(component, field, value.clone())?;
        return place_body(sim, &live, &new);
    }
    new.set_field(component, field, value.clone())?;
    let traits = new.component(component).map(Component::traits).unwrap_or_default();
    if traits.contains(Traits::READ_AFRESH) || (is_transform && is_bare(sim, &old)) {
        sim.world.replace([new]);
    } else {
        write_entity(sim, new);
    }
    Ok(())
}

/// Moves or turns a body from one Transform to another. It keeps its velocity.
fn place_body(sim: &mut Sim, live: &Entity, wanted: &Entity) -> Result<(), ActionError> {
    let scene = sim.world.scene();
    let [from, to] = [live, wanted].map(|entity| {
        let matrix = scene.place(entity.parent) * scene.own_place(entity);
        carried_by(sim, entity.parent) * Stance::of(&matrix, scene.is_spatial())
    });
    if from.turn != to.turn {
        turn(sim, live.id, to);
    }
    if from.position != to.position {
        slide(sim, live.id, to.position - from.position)?;
    }
    Ok(())
}

/// Puts an entity last under another, or at the top of the scene. It stays where it is.
pub(crate) fn reparent(sim: &mut Sim, id: Id, parent: Option<Id>) -> Result<(), ActionError> {
    let scene = sim.world.scene();
    let Some(entity) = scene.get(id).filter(|entity| entity.parent != parent) else {
        return Ok(());
    };
    if !sim.world.can_go_under(id, parent) {
        return Err(ActionError::UnderItself(entity.name.clone()));
    }
    if parent.is_some_and(|parent| scene.lineage(parent).count() >= limits::DEPTH) {
        return Err(ActionError::TooDeep);
    }
    let mut moved = Entity::clone(entity);
    moved.parent = parent;
    moved.order = Order::after(scene.children(parent).next_back().map(|last| &last.order));

    // The world keeps a body where it was placed, and anything else relative to what carries it.
    let mut place = scene.place(Some(id));
    if sim.physics.stance(id).is_none() {
        place = (carried_by(sim, parent).inverse() * carried_by(sim, entity.parent)).matrix() * place;
    }
    let local = scene.place(parent).inverse() * place;
    if !local.is_finite() {
        return Err(ActionError::FlatParent);
    }
    let (scale, turn, position) = local.to_scale_rotation_translation();
    let transform = if scene.is_spatial() {
        Component::new(
            Transform3d {
                position,
                scale,
                ..entity.transform3d()
            }
            .turned(turn.normalize())
            .rounded(),
        )
    } else {
        let rotation = (turn * Vec3::X).truncate().to_angle().to_degrees();
        Component::new(
            Transform {
                position: position.truncate(),
                rotation,
                scale: scale.truncate(),
            }
            .rounded(),
        )
    };
    // Keys of an Animator's position, and the way of what is led, go by the place that this gives it.
    if let Some(before) = sim.pending.written.get_mut(&id) {
        Arc::make_mut(before).insert(transform.clone());
    }
    moved.insert(transform);
    sim.pending.reparented.push((id, entity.parent));
    sim.pending.stale.insert(id);
    sim.world.replace([moved]);
    Ok(())
}
