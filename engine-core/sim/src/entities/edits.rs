//! Makes edits to a running game: a designer's, and those that the writes of a step come to.

use super::lifecycle::{enrol, prepare, rebuild, rest};
use crate::physics::moves;
use crate::state::{Changed, Edit, InPlace, Sim};
use backlot_document::components::{BodyKind, FollowPath, Joint};
use backlot_document::{AssetPath, Document, Entity, Id, Prefabs, Scene};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A designer's edits. They are made again whenever their scene is entered.
pub(crate) fn take_edits(sim: &mut Sim, edits: &[Edit]) {
    let mut in_project = BTreeSet::new();
    for edit in edits {
        if let Edit::Project(project, _) = edit {
            in_project.extend(take_scenes(sim, project));
        }
    }
    for edit in edits {
        if edited_id(edit).is_some_and(|id| !in_project.contains(&id)) && !edit.is_a_toss(&sim.world) {
            Arc::make_mut(&mut sim.setup.edits).push((sim.world.path().clone(), edit.clone()));
        }
    }
    edit(sim, edits);
}

/// Finds scenes and prefabs in another version of the project from now on. Returns the entities of the present scene that
/// differ in it.
fn take_scenes(sim: &mut Sim, new: &Arc<Document>) -> BTreeSet<Id> {
    let Some(old) = sim
        .setup
        .project
        .as_mut()
        .map(|old| std::mem::replace(old, new.clone()))
    else {
        return BTreeSet::new();
    };
    let addresses = |project: &Document| Vec::from_iter(project.scenes().map(|(_, scene)| Arc::as_ptr(scene)));
    if addresses(&old) == addresses(new) {
        return BTreeSet::new();
    }
    let differing = |path: &AssetPath| {
        let [old, new] = [&old, new].map(|project| {
            let scene = project.scene(path);
            scene.map_or_else(Scene::default, |scene| Prefabs::default().expand_scene(project, scene))
        });
        BTreeSet::from_iter(old.differences(&new))
    };
    // An entity that was put in whole, as a replay does, would hide its new version.
    let mut by_scene = BTreeMap::new();
    Arc::make_mut(&mut sim.setup.edits).retain(|(scene, edit)| {
        let Edit::Entity { id, old: None, .. } = edit else {
            return true;
        };
        let changed = by_scene.entry(scene.clone()).or_insert_with(|| differing(scene));
        !changed.contains(id)
    });
    differing(sim.world.path())
}

pub(crate) fn edit(sim: &mut Sim, edits: &[Edit]) {
    if !edits.is_empty() {
        edit_with(sim, edits, &[], &[]);
    }
}

fn edited_id(edit: &Edit) -> Option<Id> {
    match edit {
        Edit::Entity { id, .. } => Some(*id),
        Edit::Project(..) | Edit::Run(..) => None,
    }
}

/// The same for a world in which some entities have left their parents already, and some have been spawned.
pub(super) fn edit_with(sim: &mut Sim, edits: &[Edit], reparented: &[(Id, Option<Id>)], spawned: &[Id]) {
    let changes_project = edits.iter().any(|edit| matches!(edit, Edit::Project(..)));
    let moved = || reparented.iter().map(|(id, _)| *id);
    let edited = || edits.iter().filter_map(edited_id).chain(moved());
    let mut changed = if changes_project {
        Changed::everything()
    } else {
        Changed::of(&sim.world, edited())
    };
    for (_, old_parent) in reparented {
        changed.add_parent(&sim.world, *old_parent);
    }
    for edit in edits {
        if let Edit::Entity { new: Some(new), .. } = edit {
            changed.add_parent(&sim.world, new.parent);
        }
    }

    if reparented.is_empty()
        && let Some(in_place) = in_place(edits, spawned)
    {
        changed.set_in_place(in_place);
    }
    if !reparented.is_empty() || edits.iter().any(Edit::is_physical) {
        add_what_is_measured_from(&sim.world, edited(), &mut changed);
    }

    // The rest pose that a rig knows is relative to the old parent.
    let as_placed: Vec<Entity> = moved()
        .filter_map(|id| Some(Entity::clone(sim.world.scene().get(id)?)))
        .collect();
    rest(sim, &changed);
    sim.world.replace(as_placed);

    let mut touched: Vec<Id> = moved().collect();
    let mut tossed = Vec::new();
    for edit in edits {
        match edit {
            Edit::Project(project, properties) => {
                sim.world.take_project(&Arc::new(project.without_scenes()), properties)
            }
            Edit::Entity { id, .. } => tossed.extend(edit_entity(sim, *id, edit, &mut touched).map(|to| (*id, to))),
            Edit::Run(..) => {}
        }
    }
    changed.add(&sim.world, edited().chain(spawned.iter().copied()));
    prepare(sim, &changed);
    let cut_anew = sim.world.catch_up(&touched);
    sim.world.run_rules(usize::MAX, Vec2::ZERO);

    let mut physical: Vec<Id> = edits
        .iter()
        .filter(|edit| edit.is_physical())
        .filter_map(edited_id)
        .collect();
    let ruled: Vec<Id> = physical
        .iter()
        .flat_map(|id| sim.world.fed_by(*id))
        .map(|layer| layer.id)
        .collect();
    physical.extend(moved().chain(ruled).chain(cut_anew));
    let mut reshaped = if changes_project {
        Changed::everything()
    } else {
        Changed::default()
    };
    reshaped.add(&sim.world, physical);
    rebuild(sim, &reshaped);
    for (id, stance) in tossed {
        sim.physics.put(id, stance);
    }
    enrol(sim, &changed);
    for system in sim.systems.registrations() {
        (system.after_edit)(sim, &reshaped);
    }
}

/// `None` unless the edits only change fields, or entities that have just been spawned.
fn in_place(edits: &[Edit], spawned: &[Id]) -> Option<InPlace> {
    let spawned: BTreeSet<Id> = spawned.iter().copied().collect();
    let mut written = BTreeSet::new();
    for edit in edits {
        if spawned.contains(&edited_id(edit)?) {
            continue;
        }
        if let Edit::Entity {
            old: Some(old),
            new: Some(new),
            ..
        } = edit
            && old.order != new.order
        {
            return None;
        }
        written.extend(
            edit.changed_components()?
                .iter()
                .map(|component| component.name().to_owned()),
        );
    }
    Some(InPlace { spawned, written })
}

/// Joints and routes are made from where their ends were placed, so a rig that holds one must be at rest then.
fn add_what_is_measured_from(world: &World, edited: impl Iterator<Item = Id>, changed: &mut Changed) {
    for (entity, joint) in world.all::<Joint>() {
        for end in [Some(entity.id), joint.body, joint.to] {
            changed.add_parent(world, end);
        }
    }
    for follower in edited.filter_map(|id| world.component::<FollowPath>(id)) {
        changed.add_parent(world, follower.path);
    }
}

/// Returns where the entity's body is to be put. A dynamic one keeps its old place in the world, which its joints go by.
fn edit_entity(sim: &mut Sim, id: Id, edit: &Edit, touched: &mut Vec<Id>) -> Option<Stance> {
    let world = &mut sim.world;
    let is_dynamic = |world: &World| {
        world
            .scene()
            .get(id)
            .is_some_and(|entity| moves(world, entity) == Some(BodyKind::Dynamic))
    };
    let live = if is_dynamic(world) {
        sim.physics.stance(id)
    } else {
        None
    };
    let placed = world.stance(id);
    if let Some(live) = live {
        world.set_stance(id, live);
    }
    let seen = world.stance(id);
    apply(world, id, edit, touched);

    if live.is_none() || world.scene().get(id).is_none() {
        return None;
    }
    let wanted = world.stance(id);
    if is_dynamic(world) {
        world.set_stance(id, placed);
    }
    (wanted != seen).then_some(wanted)
}

fn apply(world: &mut World, id: Id, edit: &Edit, touched: &mut Vec<Id>) {
    let new = edit.onto(world.assets().registry(), world.scene().get(id).map(|entity| &**entity));
    // At another time than that of the edit, its new parent may be under it.
    if new.as_ref().is_none_or(|new| world.can_go_under(id, new.parent)) {
        world.put(id, new.map(Arc::new), touched);
    }
}

/// A scene of a project, with a designer's edits.
pub(crate) fn placed_world(project: &Document, edits: &[(AssetPath, Edit)], path: &AssetPath) -> Option<World> {
    let mut world = World::new(project, project.locate(path)?.0)?;
    let mut touched = Vec::new();
    for (scene, edit) in edits {
        if scene == world.path()
            && let Some(id) = edited_id(edit)
        {
            apply(&mut world, id, edit, &mut touched);
        }
    }
    world.catch_up(&touched);
    Some(world)
}

/// A scene as it was placed, with what the editor has changed since the game began.
pub(crate) fn fresh_world(sim: &Sim, path: &AssetPath) -> Option<World> {
    placed_world(sim.setup.project.as_ref()?, &sim.setup.edits, path)
}
