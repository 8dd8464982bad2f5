//! Changes to a scene's tree: reparent, reorder, group, rename, hide and lock.

use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{self, EditResult, Transaction, label};
use crate::editor::{Editor, menus, posing};
use crate::edits::placement::{self, Drop, empty_at, rehomed, reparented};
use backlot_document::components::{Transform, Transform3d};
use backlot_document::{Aabb, AssetPath, Entity, Id, Order, Patch};
use std::collections::{BTreeMap, BTreeSet};

/// Whether the selection cannot be taken from where it is: a part of a prefab stays within its instance, and a game keeps
/// its tree.
pub(super) fn is_pinned(editor: &Editor) -> bool {
    editor.is_playing()
        || editor
            .selected()
            .any(|entity| entity.part.is_some_and(|part| !editor.is_carried(part.instance)))
}

/// Whether the selection can go there: nothing can go under itself, and a part stays within its instance.
pub fn can_drop(editor: &Editor, drop: Drop) -> bool {
    let (Drop::Before(id) | Drop::After(id) | Drop::Into(Some(id))) = drop else {
        return !is_pinned(editor);
    };
    let Some(target) = editor.scene().and_then(|scene| scene.get(id)) else {
        return false;
    };
    let parent = if drop == Drop::Into(Some(id)) {
        Some(id)
    } else {
        target.parent
    };
    let is_carried = |entity: &Entity| entity.parent.is_some_and(|parent| editor.is_carried(parent));
    !editor.is_playing()
        && !editor.is_carried(id)
        && editor
            .selected()
            .all(|entity| can_go_under(editor, entity, parent) || is_carried(entity))
}

/// A part can go only under its instance, or under another part of that.
pub(crate) fn can_go_under(editor: &Editor, entity: &Entity, parent: Option<Id>) -> bool {
    entity
        .part
        .is_none_or(|part| parent.is_some_and(|parent| editor.whole(parent) == part.instance))
}

/// Leaves an entity under an instance for good, since the part that it was under is gone.
pub fn forget_part(editor: &Editor, path: &AssetPath, id: Id) -> EditResult {
    editor.refuse_while_playing()?;
    let stored = editor.document().scene(path).and_then(|scene| scene.get(id));
    let mut entity = Entity::clone(stored.ok_or(Refusal::NothingToEdit)?);
    entity.parent_part = None;
    let label = format!("Leave {} where it is", entity.name);
    Ok(Transaction::new(label, vec![Patch::put(path, entity)]))
}

/// Moves the selection in the tree, keeping it where it is in the scene.
pub fn reparent(editor: &Editor, drop: Drop) -> EditResult {
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    if !can_drop(editor, drop) {
        return Err(Refusal::NothingToEdit);
    }
    let roots = editor.selected_roots();
    let (parent, orders) = placement::place(scene, drop, roots.len(), editor.selection());
    let verb = if roots.iter().all(|root| root.parent == parent) {
        "Reorder"
    } else {
        "Reparent"
    };
    let entities = roots.iter().zip(orders).map(|(root, order)| {
        let mut entity = reparented(scene, root, parent);
        entity.order = order;
        entity
    });
    Ok(Transaction::new(label(verb, &roots), editor.put(entities)))
}

/// Moves the selection among its siblings, by one or `all_the_way`.
fn reorder(editor: &Editor, forward: bool, all_the_way: bool) -> EditResult {
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for root in editor.selected_roots() {
        families.entry(root.parent).or_default().push(root);
    }
    let mut entities = Vec::new();
    for (parent, roots) in families {
        let mut siblings: Vec<Id> = scene.children(parent).map(|sibling| sibling.id).collect();
        if !forward {
            siblings.reverse();
        }
        let mut ahead = siblings
            .into_iter()
            .skip_while(|id| !editor.selection().contains(id))
            .filter(|id| !editor.selection().contains(id));
        let Some(passed) = (if all_the_way { ahead.last() } else { ahead.next() }) else {
            continue;
        };
        let drop = if forward {
            Drop::After(passed)
        } else {
            Drop::Before(passed)
        };
        for (root, order) in roots
            .iter()
            .zip(placement::place(scene, drop, roots.len(), editor.selection()).1)
        {
            let mut entity = Entity::clone(root);
            entity.order = order;
            entities.push(entity);
        }
    }
    Ok(Transaction::new(editor.label("Reorder"), editor.put(entities)))
}

fn group(editor: &Editor) -> EditResult {
    let id = editor.fresh_id();
    let roots = editor.selected_roots();
    let Some((scene, front)) = editor.scene().zip(roots.last()) else {
        return Err(Refusal::NothingToEdit);
    };
    let places =
        Aabb::around(roots.iter().map(|root| scene.place(Some(root.id)).translation.into())).unwrap_or_default();
    let above = scene.place(front.parent);
    let centre = Some(
        above
            .inverse()
            .transform_point3(places.centre().with_y(if scene.is_spatial() {
                places.min.y
            } else {
                places.centre().y
            })),
    );
    let centre = centre.filter(|at| at.is_finite()).unwrap_or_default();
    let mut group = empty_at(
        scene,
        id,
        editor.free_entity_name("Group"),
        if scene.is_spatial() { centre } else { centre.round() },
    );
    let above = above * scene.own_place(&group);
    group.parent = front.parent;
    group.order = front.order.clone();
    let members = roots
        .iter()
        .zip(Order::between(None, None, roots.len()))
        .map(|(root, order)| {
            let mut entity = rehomed(scene, root, scene.place(Some(root.id)), Some(id), above);
            entity.order = order;
            entity
        });
    Ok(Transaction::new(label("Group", &roots), editor.put([group].into_iter().chain(members))).selecting([id]))
}

/// Lifts the children of each selected entity up beside it. A bare group is then removed.
fn ungroup(editor: &Editor) -> EditResult {
    let Some((path, scene)) = editor.scene_path().zip(editor.scene()) else {
        return Err(Refusal::NothingToEdit);
    };
    let mut patches = Vec::new();
    let mut freed = Vec::new();
    for group in editor
        .selected_roots()
        .iter()
        .filter(|root| scene.has_children(root.id) && root.prefab.is_none())
    {
        let children: Vec<_> = scene.children(Some(group.id)).collect();
        let (parent, orders) = placement::place(scene, Drop::After(group.id), children.len(), &BTreeSet::new());
        for (child, order) in children.into_iter().zip(orders) {
            let mut entity = reparented(scene, child, parent);
            entity.order = order;
            freed.push(entity.id);
            patches.extend(editor.put([entity]));
        }
        if group
            .components()
            .iter()
            .all(|component| component.get::<Transform>().is_some() || component.get::<Transform3d>().is_some())
        {
            patches.push(Patch::Entity {
                scene: path.clone(),
                id: group.id,
                entity: None,
            });
        }
    }
    Ok(Transaction::new(editor.label("Ungroup"), patches).selecting(freed))
}

pub fn rename(editor: &Editor, ids: &[Id], name: &str) -> EditResult {
    let label = format!("Rename to {name}");
    Ok(Transaction::new(
        label,
        editor.changed(ids, |entity| name.clone_into(&mut entity.name)),
    ))
}

/// Shows a new name for the selection. A gesture is then open.
pub fn preview_name(editor: &mut Editor, name: &str) {
    editor.preview(editor.changed(editor.selection(), |entity| name.clone_into(&mut entity.name)));
}

pub fn set_hidden(editor: &Editor, ids: &[Id], hidden: bool) -> EditResult {
    Ok(Transaction::new(
        transaction::label_for(editor, if hidden { "Hide" } else { "Show" }, ids),
        editor.changed(ids, |entity| entity.hidden = hidden),
    ))
}

pub fn set_locked(editor: &Editor, ids: &[Id], locked: bool) -> EditResult {
    Ok(Transaction::new(
        transaction::label_for(editor, if locked { "Lock" } else { "Unlock" }, ids),
        editor.changed(ids, |entity| entity.locked = locked),
    ))
}

fn can_group(editor: &Editor) -> bool {
    editor.has_selection() && !is_pinned(editor)
}

fn can_reorder(editor: &Editor) -> bool {
    editor.has_selection() && !editor.is_playing()
}

fn can_ungroup(editor: &Editor) -> bool {
    let Some(scene) = editor.scene() else { return false };
    !is_pinned(editor)
        && editor
            .selected()
            .any(|group| group.prefab.is_none() && scene.has_children(group.id))
}

fn toggle_hidden(editor: &Editor) -> EditResult {
    let ids: Vec<Id> = editor.selection().iter().copied().collect();
    set_hidden(editor, &ids, editor.selected().any(|entity| !entity.hidden))
}

fn toggle_locked(editor: &Editor) -> EditResult {
    let ids: Vec<Id> = editor.selection().iter().copied().collect();
    set_locked(editor, &ids, editor.selected().any(|entity| !entity.locked))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("Group", "Group")
        .menu(menus::GROUPING, 10)
        .keys(&["Ctrl+G"])
        .when(can_group)
        .run(posing::unpose)
        .edit(group);
    commands
        .add("Ungroup", "Ungroup")
        .menu(menus::GROUPING, 20)
        .keys(&["Ctrl+Shift+G"])
        .when(can_ungroup)
        .run(posing::unpose)
        .edit(ungroup);
    commands
        .add("Hide", "Hide or show")
        .menu(menus::GROUPING, 30)
        .keys(&["H"])
        .when(Editor::has_selection)
        .edit(toggle_hidden);
    commands
        .add("Lock", "Lock or unlock")
        .menu(menus::GROUPING, 40)
        .keys(&["Ctrl+L"])
        .when(Editor::has_selection)
        .edit(toggle_locked);
    commands
        .add("BringToFront", "Bring to front")
        .menu(menus::ORDER, 10)
        .keys(&["End"])
        .when(can_reorder)
        .edit(|editor| reorder(editor, true, true));
    commands
        .add("BringForward", "Bring forward")
        .menu(menus::ORDER, 20)
        .keys(&["PageDown"])
        .when(can_reorder)
        .edit(|editor| reorder(editor, true, false));
    commands
        .add("SendBackward", "Send backward")
        .menu(menus::ORDER, 30)
        .keys(&["PageUp"])
        .when(can_reorder)
        .edit(|editor| reorder(editor, false, false));
    commands
        .add("SendToBack", "Send to back")
        .menu(menus::ORDER, 40)
        .keys(&["Home"])
        .when(can_reorder)
        .edit(|editor| reorder(editor, false, true));
}
