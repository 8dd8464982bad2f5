//! Making prefabs and unpacking them.

use super::{overrides, tree};
use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus, posing};
use crate::edits::placement::rehomed;
use crate::viewport::space;
use backlot_document::components::{Mesh, Transform, Transform3d};
use backlot_document::{Asset, AssetKind, Entity, FieldKind, Id, Instance, Order, Part, Patch, Prefabs, Scene};
use glam::{Vec2, Vec3};
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

fn is_reference(kind: &FieldKind) -> bool {
    *kind == FieldKind::Entity
}

fn id_of(text: &str) -> Option<Id> {
    text.to_owned().try_into().ok()
}

/// Moves the selection into a new prefab, and leaves an instance in its place.
fn make_prefab(editor: &mut Editor) {
    let fresh = editor.fresh_id();
    let roots = editor.selected_roots();
    // Several go under a new root, where the largest stands.
    let size =
        |entity: &&Arc<Entity>| space::branch_box(editor, entity.id).map_or(0.0, |bounds| bounds.size().length());
    let Some(main) = roots.iter().rev().max_by(|a, b| size(a).total_cmp(&size(b))) else {
        return;
    };
    let (Some(path), Some(scene)) = (editor.scene_path(), editor.scene()) else {
        return;
    };
    let document = editor.document();
    let Some(stored) = document.scene(path) else { return };
    let (mut instance, members) = instance_and_members(scene, stored, &roots, main, fresh);
    let mut prefab = Scene::new(document.free_name(AssetKind::Scene, &main.name));
    prefab.kind = scene.kind;
    prefab.properties.root = Some(instance.id);

    let before: Vec<Arc<Entity>> = roots.iter().flat_map(|top| scene.branch(top.id)).cloned().collect();
    let moved: HashMap<Id, Id> = before
        .iter()
        .map(|entity| (entity.id, prefab.id_in(instance.id, entity.id)))
        .collect();
    let mut patches = Vec::new();
    for mut member in members {
        patches.push(Patch::Entity {
            scene: path.clone(),
            id: member.id,
            entity: None,
        });
        member.redirect(document.registry(), is_reference, |text| {
            (!moved.contains_key(&id_of(text)?)).then_some(Value::Null)
        });
        prefab.swap(member.id, Some(Arc::new(member)));
    }
    let name = prefab.properties.name.clone();
    let id = instance.id;
    let source = document.free_path("prefabs/", &name, AssetKind::Scene.endings()[0]);
    instance.prefab = Some(Arc::new(Instance {
        source: source.clone(),
        overrides: Vec::new(),
    }));
    patches.push(Patch::put_asset(&source, Asset::Scene(Arc::new(prefab))));
    patches.push(Patch::put(path, instance));
    editor.preview(patches);
    follow_in_instances(editor, moved.clone());

    // References into the prefab follow it, and those out of it become overrides.
    let mut relinked = relinked_entities(editor, &moved);
    relinked.extend(before.iter().filter_map(|old| with_old_references(editor, old, &moved)));
    editor.apply(format!("Make the prefab {name}"), editor.put(relinked));
    editor.select([id]);
}

/// The entity that takes the place of `roots`, where `main` stands; and the entities of their prefab, its root first.
fn instance_and_members(
    scene: &Scene,
    stored: &Scene,
    roots: &[Arc<Entity>],
    main: &Entity,
    fresh: Id,
) -> (Entity, Vec<Entity>) {
    let is_alone = roots.len() == 1;
    let mut instance = Entity::new(if is_alone { main.id } else { fresh }, &main.name);
    if let Some(main) = stored.get(main.id) {
        instance.parent = main.parent;
        instance.parent_part = main.parent_part;
    }
    instance.order = main.order.clone();
    let mut root = match stored.get(main.id) {
        Some(root) if is_alone => Entity::clone(root),
        _ => instance.clone(),
    };
    if scene.is_spatial() {
        let place = main.transform3d();
        instance.set(Transform3d {
            scale: if is_alone { place.scale } else { Vec3::ONE },
            ..place
        });
        root.set(Transform3d::default());
    } else {
        let place = main.transform();
        instance.set(Transform {
            scale: if is_alone { place.scale } else { Vec2::ONE },
            ..place
        });
        root.set(Transform::default());
    }
    instance.hidden = std::mem::take(&mut root.hidden);
    instance.locked = std::mem::take(&mut root.locked);
    root.set_parent(None);
    root.order = Order::default();

    let above = scene.place(main.parent) * scene.own_place(&instance);
    let mut members = vec![root];
    for (top, order) in roots.iter().zip(Order::between(None, None, roots.len())) {
        if !is_alone && let Some(member) = stored.get(top.id) {
            let mut member = rehomed(scene, member, scene.place(Some(top.id)), Some(instance.id), above);
            member.order = order;
            members.push(member);
        }
        members.extend(stored.descendants(Some(top.id)).map(|below| Entity::clone(below)));
    }
    (instance, members)
}

/// The part that an entity has become, with the references that it had, if it lost any on its way into the prefab.
fn with_old_references(editor: &Editor, old: &Entity, moved: &HashMap<Id, Id>) -> Option<Entity> {
    let registry = editor.document().registry();
    let now = editor.scene()?.get(moved[&old.id])?;
    let mut followed = old.clone();
    followed.redirect(registry, is_reference, |text| {
        Some(moved.get(&id_of(text)?)?.to_string().into())
    });
    let mut new = Entity::clone(now);
    for (address, _, value) in followed.fields(registry, is_reference) {
        new.set_field(&address.component, &address.field, value).ok();
    }
    (new != **now).then_some(new)
}

/// The entities of the scene in view that refer to one whose id has changed, with the new one.
fn relinked_entities(editor: &Editor, moved: &HashMap<Id, Id>) -> Vec<Entity> {
    let relink = |old: &Arc<Entity>| {
        let mut new = Entity::clone(old);
        new.redirect(editor.document().registry(), is_reference, |text| {
            Some(moved.get(&id_of(text)?)?.to_string().into())
        });
        (new != **old).then_some(new)
    };
    editor
        .scene()
        .into_iter()
        .flat_map(Scene::entities)
        .filter_map(relink)
        .collect()
}

/// The scene in view may be a prefab, whose instances know its entities by their ids.
fn follow_in_instances(editor: &mut Editor, mut new_ids: HashMap<Id, Id>) {
    new_ids.retain(|old, new| old != new);
    if !new_ids.is_empty()
        && let Some(path) = editor.scene_path()
    {
        editor.preview(Prefabs::follow_new_ids(editor.document(), path, &new_ids));
    }
}

fn can_unpack(editor: &Editor, entity: &Entity) -> bool {
    let source = |instance: &Instance| {
        editor
            .world()
            .is_some_and(|world| world.prefabs().source(editor.document(), &instance.source).is_ok())
    };
    entity.part.is_none()
        && entity
            .prefab
            .as_deref()
            .map_or_else(|| model_nodes(editor, entity).len() > 1, source)
}

/// The entities that the nodes of an entity's whole model would be.
fn model_nodes(editor: &Editor, entity: &Entity) -> Vec<Entity> {
    let Some((mesh, path)) = entity
        .get::<Mesh>()
        .filter(|mesh| mesh.part.is_empty())
        .and_then(|mesh| Some((mesh, mesh.model.as_ref()?)))
    else {
        return Vec::new();
    };
    let mut nodes = editor
        .document()
        .model(path)
        .map(|model| model.entities(path, entity.id))
        .unwrap_or_default();
    for node in &mut nodes {
        if let Some(old) = node.get::<Mesh>().cloned() {
            node.set(Mesh {
                part: old.part,
                ..mesh.clone()
            });
        }
    }
    nodes
}

/// Turns instances into ordinary entities, and whole models into an entity for each of their nodes.
fn unpack(editor: &mut Editor) {
    let label = editor.label("Unpack");
    let chosen = editor.selected().filter(|entity| can_unpack(editor, entity));
    for id in chosen.map(|entity| entity.id).collect::<Vec<_>>() {
        // Unpacking another may have given its parent a new id.
        let Some(entity) = editor.scene().and_then(|scene| scene.get(id)).cloned() else {
            continue;
        };
        if entity.prefab.is_some() {
            unpack_instance(editor, &entity);
        } else {
            let mut bare = Entity::clone(&entity);
            bare.remove(<Mesh as backlot_document::ComponentType>::NAME);
            editor.preview(editor.put([bare].into_iter().chain(model_nodes(editor, &entity))));
        }
    }
    editor.commit(label);
}

/// Prefabs nested in it stay instances, unless a part has been moved out of one.
fn unpack_instance(editor: &mut Editor, instance: &Entity) {
    let (Some(world), Some(prefab)) = (editor.world(), &instance.prefab) else {
        return;
    };
    let document = editor.document();
    let Ok(source) = world.prefabs().source(document, &prefab.source) else {
        return;
    };
    let scene = world.scene();
    let broken = broken_instances(scene, instance.id, &source);
    let mut changed = added_children(scene, instance.id);
    let mut gone = Vec::new();
    let mut moved = HashMap::new();
    let mut root = instance.clone();
    root.prefab = None;
    for original in source.entities() {
        let is_flattened = broken.contains(&original.part.map_or(original.id, |inner| inner.instance));
        if Some(original.id) == source.properties.root {
            root.prefab = if is_flattened { None } else { original.prefab.clone() };
            continue;
        }
        let id = source.id_in(instance.id, original.id);
        let inner = if is_flattened { None } else { original.part };
        let part = inner.map(|inner| Part {
            instance: source.id_in(instance.id, inner.instance),
            source: inner.source,
        });
        moved.extend(part.map(|part| (id, part.instance.part(part.source))));
        let mut entity = Entity::clone(scene.get(id).unwrap_or(original));
        entity.part = part;
        if is_flattened {
            entity.prefab = None;
        }
        if scene.get(id).is_some() {
            changed.push(entity);
        } else if part.is_some() {
            gone.push(entity);
        }
    }
    changed.push(root);
    editor.preview(world.prefabs().fold(document, world.path(), scene, changed, &gone));
    if !moved.is_empty() {
        editor.preview(editor.put(relinked_entities(editor, &moved)));
        follow_in_instances(editor, moved);
    }
}

/// The instances in a source that have lost a part to the rest of it, by an override of this instance of the source.
fn broken_instances(scene: &Scene, instance: Id, source: &Scene) -> BTreeSet<Id> {
    let mut broken = BTreeSet::new();
    for original in source.entities() {
        let Some(inner) = original.part else { continue };
        let Some(parent) = scene.get(instance.part(original.id)).and_then(|shown| shown.parent) else {
            continue;
        };
        let parent_in_source = if parent == instance {
            source.properties.root
        } else {
            scene.get(parent).and_then(|parent| Some(parent.part?.source))
        };
        let holder = parent_in_source
            .and_then(|parent| source.get(parent))
            .map(|parent| parent.part.map_or(parent.id, |other| other.instance));
        if holder != Some(inner.instance) {
            broken.insert(inner.instance);
        }
    }
    broken
}

/// The entities that have been put under an instance's parts, or that wait for one. None of them waits any longer.
fn added_children(scene: &Scene, instance: Id) -> Vec<Entity> {
    let is_ours = |id: Id| {
        scene
            .get(id)
            .and_then(|entity| entity.part)
            .is_some_and(|part| part.instance == instance)
    };
    let mut added = Vec::new();
    for entity in scene.descendants(Some(instance)).filter(|entity| entity.part.is_none()) {
        let is_waiting = entity.parent == Some(instance) && entity.parent_part.is_some();
        if is_waiting || entity.parent.is_some_and(is_ours) {
            let mut entity = Entity::clone(entity);
            entity.parent_part = None;
            added.push(entity);
        }
    }
    added
}

fn open_prefab(editor: &mut Editor) {
    let source = editor
        .selected()
        .find_map(|entity| overrides::prefab_of(editor, entity))
        .cloned();
    if let Some(source) = source {
        editor.open_scene(&source);
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("MakePrefab", "Make a prefab")
        .menu(menus::PREFAB, 10)
        .keys(&["Ctrl+P"])
        .when(Editor::has_selection)
        .when(|editor| !tree::is_pinned(editor))
        .run(posing::unpose)
        .run(make_prefab);
    commands
        .add("OpenPrefab", "Open the prefab")
        .menu(menus::PREFAB, 20)
        .when(|editor| {
            editor
                .selected()
                .any(|entity| overrides::prefab_of(editor, entity).is_some())
        })
        .run(open_prefab);
    commands
        .add("Unpack", "Unpack")
        .menu(menus::PREFAB, 50)
        .unless_playing()
        .when(|editor| editor.selected().any(|entity| can_unpack(editor, entity)))
        .run(posing::unpose)
        .run(unpack);
}
