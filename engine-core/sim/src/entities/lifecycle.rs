//! A scene's beginning, and entities that are spawned, replaced and destroyed.

use super::error::{ActionError, MOST_SPAWNED};
use crate::physics::{self, collides, is_led, moves};
use crate::state::{Changed, Edit, Pending, Sim};
use backlot_document::components::{BodyKind, Transform, Transform3d};
use backlot_document::{AssetPath, Entity, Id, IdSource, Instance, Order};
use backlot_world::stance::Stance;
use backlot_world::{Destroyed, World};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// Makes it a game of another world, with what outlives a scene.
pub(crate) fn begin_scene(sim: &mut Sim, mut world: World) {
    world.unpose();
    world.run_rules(usize::MAX, Vec2::ZERO);
    sim.physics = physics::empty(&world);
    sim.world = world;
    sim.pending = Pending::default();
    sim.state.leave_scene();
    sim.notes.leave_scene();
    for (_, state) in sim.systems.states_mut() {
        state.leave_scene();
    }

    let everything = Changed::everything();
    prepare(sim, &everything);
    sim.physics.build(&sim.world);
    enrol(sim, &everything);
    for system in sim.systems.registrations() {
        (system.begin_scene)(sim);
    }
}

pub(super) fn prepare(sim: &mut Sim, changed: &Changed) {
    for system in sim.systems.registrations() {
        (system.prepare)(sim, changed);
    }
}

/// Has each system take in some entities. Those that were known carry on as they were.
pub(crate) fn enrol(sim: &mut Sim, changed: &Changed) {
    let count = if changed.is_everything() {
        sim.world.scene().entities().len()
    } else {
        changed.listed().count()
    };
    sim.entities_enrolled += count as u64;
    for system in sim.systems.registrations() {
        (system.enrol)(sim, changed);
    }
}

/// Puts some entities back as they are without a clip's pose, until they are next enrolled.
pub(crate) fn rest(sim: &mut Sim, changed: &Changed) {
    for system in sim.systems.registrations() {
        (system.rest)(sim, changed);
    }
}

/// Makes the bodies and colliders of some entities anew.
pub(crate) fn rebuild(sim: &mut Sim, changed: &Changed) {
    if changed.is_everything() {
        sim.physics.build(&sim.world);
    } else {
        let mut ids: Vec<Id> = changed
            .listed()
            .filter(|id| sim.world.scene().get(*id).is_none())
            .collect();
        ids.extend(changed.in_order(&sim.world));
        sim.physics.update(&sim.world, &ids);
    }
    for system in sim.systems.registrations() {
        (system.after_rebuild)(sim, changed);
    }
}

/// Places a prefab. It collides at once, and the systems take it in as the step ends.
pub(crate) fn spawn(sim: &mut Sim, prefab: &AssetPath, at: Vec3) -> Result<Id, ActionError> {
    let missing = || ActionError::NoPrefab(prefab.clone());
    let project = sim.setup.project.clone().ok_or_else(missing)?;
    let source = project.scene(prefab).ok_or_else(missing)?;
    let scene = sim.world.scene();
    if source.kind != scene.kind {
        return Err(ActionError::OtherKind(prefab.clone()));
    }
    if sim.state.born.len() >= MOST_SPAWNED {
        return Err(ActionError::TooManySpawned(prefab.clone()));
    }

    sim.state.spawned = sim.state.spawned.wrapping_add(1);
    let id = IdSource::seeded(sim.state.spawned).fresh().named("spawned");
    let mut root = Entity::new(id, &source.properties.name);
    root.order = Order::after(scene.children(None).next_back().map(|last| &last.order));
    root.prefab = Some(Arc::new(Instance {
        source: prefab.clone(),
        overrides: Vec::new(),
    }));
    if scene.is_spatial() {
        root.set(Transform3d::at(at));
    } else {
        root.set(Transform::at(at.truncate()));
    }
    let expanded = sim.world.prefabs().expand(&project, &root, true).ok_or_else(missing)?;
    let mut touched = Vec::new();
    for entity in std::iter::once(expanded.root).chain(expanded.parts) {
        sim.state.born.insert(entity.id, sim.state.age);
        sim.pending.spawned.push(entity.id);
        sim.world.put(entity.id, Some(Arc::new(entity)), &mut touched);
    }
    prepare(sim, &Changed::of(&sim.world, [id]));
    let cut_anew = sim.world.catch_up(&touched);
    sim.physics.add(&sim.world, id);
    rebuild_each(sim, cut_anew);
    Ok(id)
}

/// Removes an entity and all under it, at once. To let the step's rules hear of it first, make it [doomed](Pending::doomed).
pub(crate) fn destroy(sim: &mut Sim, id: Id) {
    let lightened = dynamic_body_with(sim, id);
    let Destroyed { ids, cut_anew } = sim.world.destroy(id);
    for gone in ids {
        sim.physics.remove(gone);
        sim.state.born.remove(&gone);
        sim.state.entity_variables.forget(gone);
        for (_, state) in sim.systems.states_mut() {
            state.forget(gone);
        }
    }
    rebuild_each(sim, cut_anew.into_iter().chain(lightened));
}

/// The dynamic body that has colliders in the branch of an entity under it.
fn dynamic_body_with(sim: &Sim, part: Id) -> Option<Id> {
    let scene = sim.world.scene();
    let body = scene.get(sim.body_of(scene.get(part)?.parent?)?)?;
    let is_dynamic = moves(&sim.world, body) == Some(BodyKind::Dynamic);
    (is_dynamic && scene.branch(part).any(|entity| collides(entity))).then_some(body.id)
}

fn rebuild_each(sim: &mut Sim, ids: impl IntoIterator<Item = Id>) {
    let changed = Changed::of(&sim.world, ids);
    if changed.listed().next().is_some() {
        rebuild(sim, &changed);
    }
}

/// Puts a changed entity in the place of the one with its id. It shows at once to whatever reads next, and the systems follow
/// as the step ends.
pub(crate) fn write_entity(sim: &mut Sim, mut new: Entity) {
    let id = new.id;
    let Some(old) = sim.world.scene().get(id).cloned() else {
        return;
    };
    if new == *old {
        return;
    }
    // A kinematic body that becomes another kind, or is no longer led, stays where it has got to.
    let is_kinematic = |entity: &Entity| moves(&sim.world, entity) == Some(BodyKind::Kinematic);
    if is_kinematic(&old) && (!is_kinematic(&new) || (is_led(&old) && !is_led(&new))) {
        bring_up_to_date(sim, &mut new);
    }
    for system in sim.systems.registrations() {
        (system.before_write)(sim, &old, &new);
    }
    let edit = Edit::Entity {
        id,
        old: Some(old.clone()),
        new: Some(Arc::new(new.clone())),
    };
    if edit.is_physical() {
        sim.pending.stale.insert(id);
    }
    sim.pending.written.entry(id).or_insert(old);
    sim.world.replace([new]);
}

/// Has the colliders of tiles follow the cells that have changed.
pub(crate) fn refresh_cells(sim: &mut Sim) {
    for ((layer, _), cells) in std::mem::take(&mut sim.pending.stale_cells) {
        sim.physics.update_cells(&sim.world, layer, cells);
    }
}

/// For what needs the colliders and the bodies before the step ends.
pub(crate) fn refresh_colliders(sim: &mut Sim) {
    refresh_cells(sim);
    if sim.pending.stale.is_empty() {
        return;
    }
    let mut stale: Vec<Id> = std::mem::take(&mut sim.pending.stale).into_iter().collect();
    let cut_anew = sim.world.catch_up(&stale);
    stale.extend(cut_anew);
    rebuild(sim, &Changed::of(&sim.world, stale));
}

/// From the scene as it was placed to the scene as it is, for what rides on an entity.
pub(super) fn carried_by(sim: &Sim, parent: Option<Id>) -> Stance {
    parent.map_or(Stance::default(), |parent| {
        sim.stance(parent) * sim.world.stance(parent).inverse()
    })
}

/// Gives a body's entity the Transform of where the body is, which the world does not keep.
pub(crate) fn bring_up_to_date(sim: &Sim, entity: &mut Entity) {
    let Some(now) = sim.physics.stance(entity.id) else {
        return;
    };
    let Some(change) = sim
        .world
        .change_to_stance(entity.id, carried_by(sim, entity.parent).inverse() * now)
    else {
        return;
    };
    change(entity);
    if sim.world.scene().is_spatial() {
        let transform = entity.transform3d().rounded();
        entity.set(Transform3d {
            rotation: (transform.rotation * 1e3).round() / 1e3,
            ..transform
        });
    } else {
        entity.set(entity.transform().rounded());
    }
}
