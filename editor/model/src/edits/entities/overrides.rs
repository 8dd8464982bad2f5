//! The values in which an instance differs from its prefab: listing them, reverting them, and applying them to it.

use crate::editor::command::{Commands, register_commands};
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use backlot_document::components::{Traits, Transform, Transform3d};
use backlot_document::{AssetPath, Entity, FieldKind, Id, Override, Patch, Scene};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Some of an entity's overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrides<'a> {
    /// For an instance, those of its parts too.
    All,
    /// That of one field of a component, or with an empty name that of the whole component.
    Field(&'a str, &'a str),
    /// Those at or under one place within a field that is a list, such as one value of a rule.
    Within(&'a str, &'a str, &'a [String]),
}

/// The instance that an entity is, or is a part of, as the document holds it. A game knows nothing of prefabs.
fn stored_instance<'a>(editor: &'a Editor, entity: &Entity) -> Option<&'a Arc<Entity>> {
    let id = entity
        .part
        .map(|part| part.instance)
        .or(entity.prefab.as_ref().map(|_| entity.id))?;
    editor
        .document()
        .scene(editor.scene_path()?)?
        .get(id)
        .filter(|stored| stored.prefab.is_some() && !editor.is_playing())
}

/// The prefab that an entity is an instance or a part of.
pub fn prefab_of<'a>(editor: &'a Editor, entity: &Entity) -> Option<&'a AssetPath> {
    Some(&stored_instance(editor, entity)?.prefab.as_ref()?.source)
}

/// A component that an instance has of its own counts as one.
pub fn overrides(editor: &Editor, entity: &Entity, which: Overrides) -> Vec<Override> {
    let Some(stored) = stored_instance(editor, entity) else {
        return Vec::new();
    };
    let components = stored
        .components()
        .iter()
        .filter(|component| component.get::<Transform>().is_none() && component.get::<Transform3d>().is_none());
    let additions = components.map(|added| Override::new(None, added.name(), "", added.to_value()));
    let id = entity.part.map(|part| part.source);
    let wanted = |change: &Override| match which {
        Overrides::All => id.is_none() || change.entity == id,
        Overrides::Field(component, field) => {
            (change.entity, &*change.component, &*change.field) == (id, component, field)
        }
        Overrides::Within(component, field, within) => {
            (change.entity, &*change.component, &*change.field) == (id, component, field)
                && change.within.starts_with(within)
        }
    };
    stored
        .prefab
        .iter()
        .flat_map(|instance| instance.overrides.clone())
        .chain(additions)
        .filter(wanted)
        .collect()
}

/// The selection's instances, each with those of its overrides.
fn selected_overrides(editor: &Editor, which: Overrides) -> BTreeMap<Id, (Entity, Vec<Override>)> {
    let mut found = BTreeMap::new();
    for (entity, stored) in editor
        .selected()
        .filter_map(|entity| Some((entity, stored_instance(editor, entity)?)))
    {
        found
            .entry(stored.id)
            .or_insert_with(|| (Entity::clone(stored), Vec::new()))
            .1
            .extend(overrides(editor, entity, which));
    }
    found
}

fn without_overrides(editor: &Editor, mut instance: Entity, overrides: &[Override]) -> Option<Patch> {
    Arc::make_mut(instance.prefab.as_mut()?)
        .overrides
        .retain(|change| !overrides.contains(change));
    for change in overrides
        .iter()
        .filter(|change| change.entity.is_none() && change.field.is_empty())
    {
        instance.remove(&change.component);
    }
    Some(Patch::put(editor.scene_path()?, instance))
}

/// Gives the selection its prefab's values again.
pub fn revert_overrides(editor: &Editor, which: Overrides) -> EditResult {
    let found = selected_overrides(editor, which).into_values();
    let label = editor.label("Revert");
    Ok(Transaction::new(
        label,
        found
            .filter_map(|(instance, overrides)| without_overrides(editor, instance, &overrides))
            .collect(),
    ))
}

/// Gives the prefab the selection's values, so that every instance has them.
pub fn apply_overrides(editor: &mut Editor, which: Overrides) {
    let label = editor.label("Apply the changes of");
    for (instance, overrides) in selected_overrides(editor, which).into_values() {
        // Parents come first, from the top down, so that the prefab is a tree after each of them.
        let (mut moves, others): (Vec<_>, Vec<_>) = overrides.into_iter().partition(Override::moves_entity);
        moves.sort_by_cached_key(|change| {
            let part = instance.id.part(change.entity?);
            Some(editor.scene()?.lineage(part).count())
        });
        let mut applied = Vec::new();
        let mut unmoved = BTreeSet::new();
        for change in moves {
            if let Some(patches) = move_patches(editor, &instance, &change) {
                editor.preview(patches);
                applied.push(change);
            } else {
                unmoved.insert(change.entity);
            }
        }
        for change in others {
            let is_relative = change.reorders_entity() || Traits::of(&change.component).contains(Traits::TRANSFORM);
            if is_relative && unmoved.contains(&change.entity) {
                continue;
            }
            if let Some(patches) = prefab_patches(editor, &instance, &change) {
                editor.preview(patches);
                applied.push(change);
            }
        }
        editor.preview(without_overrides(editor, instance, &applied).into_iter().collect());
    }
    editor.commit(label);
}

/// The path of an instance's prefab, and that with its own instances expanded.
fn source_of<'a>(editor: &'a Editor, instance: &Entity) -> Option<(&'a AssetPath, Arc<Scene>)> {
    let document = editor.document();
    let path = document.locate(&instance.prefab.as_ref()?.source)?.0;
    Some((path, editor.world()?.prefabs().source(document, path).ok()?))
}

/// Patches that give a part its new parent in the prefab. `None` if it would be under itself there, or would leave a nested
/// instance.
fn move_patches(editor: &Editor, instance: &Entity, change: &Override) -> Option<Vec<Patch>> {
    let world = editor.world()?;
    let (path, source) = source_of(editor, instance)?;
    let mut target = Entity::clone(source.get(change.entity?)?);
    let parent = change.new_parent().or(source.properties.root);
    let shown_parent = world.scene().get(source.id_in(instance.id, target.id))?.parent;
    if shown_parent != Some(parent.map_or(instance.id, |parent| source.id_in(instance.id, parent))) {
        return None;
    }
    if parent.is_some_and(|parent| source.lineage(parent).any(|above| above.id == target.id)) {
        return None;
    }
    if let Some(part) = target.part {
        let parent = source.get(parent?)?;
        if parent.part.map_or(parent.id, |other| other.instance) != part.instance {
            return None;
        }
    }
    target.set_parent(parent);
    Some(world.prefabs().fold(editor.document(), path, &source, [target], []))
}

/// Patches that put any other override into the instance's prefab. `None` if that has no place for it, as for a reference to
/// something outside the instance.
fn prefab_patches(editor: &Editor, instance: &Entity, change: &Override) -> Option<Vec<Patch>> {
    let world = editor.world()?;
    let document = editor.document();
    let (path, source) = source_of(editor, instance)?;
    let mut target = Entity::clone(source.get(change.entity.or(source.properties.root)?)?);
    if change.removes_entity() {
        let gone = || source.branch(target.id).map(|entity| &**entity);
        // The instance may have moved one of them to safety, in a way that could not be applied.
        if gone().any(|entity| world.scene().get(source.id_in(instance.id, entity.id)).is_some()) {
            return None;
        }
        return Some(world.prefabs().fold(document, path, &source, [], gone()));
    }
    if !change.apply(&mut target) {
        return None;
    }
    let refers_outside = std::cell::Cell::new(false);
    let into_prefab = |text: &str| {
        let id = Id::try_from(text.to_owned())
            .ok()
            .filter(|id| source.get(*id).is_none() || *id == instance.id)?;
        let inside = match world.scene().get(id)?.part {
            Some(part) if part.instance == instance.id => Some(part.source),
            _ if id == instance.id => source.properties.root,
            _ => None,
        };
        refers_outside.set(refers_outside.get() || inside.is_none());
        Some(inside?.to_string().into())
    };
    target.redirect(document.registry(), |kind| *kind == FieldKind::Entity, into_prefab);
    if refers_outside.get() {
        return None;
    }
    Some(world.prefabs().fold(document, path, &source, [target], []))
}

fn selection_has_overrides(editor: &Editor) -> bool {
    editor
        .selected()
        .any(|entity| !overrides(editor, entity, Overrides::All).is_empty())
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("ApplyOverrides", "Apply changes to the prefab")
        .menu(menus::PREFAB, 30)
        .when(selection_has_overrides)
        .run(|editor| apply_overrides(editor, Overrides::All));
    commands
        .add("RevertOverrides", "Revert to the prefab")
        .menu(menus::PREFAB, 40)
        .when(selection_has_overrides)
        .edit(|editor| revert_overrides(editor, Overrides::All));
}
