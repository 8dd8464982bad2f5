//! Turns edits of expanded entities into patches for the document, so that no tool needs to know of prefabs.

use super::expand::{Prefabs, inherited, placed};
use crate::base::{AssetPath, Id, items};
use crate::project::{Document, Patch};
use crate::scene::{Component, Entity, Override, Part, Registry, Scene};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

impl Prefabs {
    /// Patches that make the scene at `path`, which now expands to `shown`, have `changed` in it and not `gone`. A part keeps
    /// its tiles, whatever `changed` says, and its parent unless the new one is its instance or another part of that.
    pub fn fold<'a>(
        &self,
        document: &Document,
        path: &AssetPath,
        shown: &Scene,
        changed: impl IntoIterator<Item = Entity>,
        gone: impl IntoIterator<Item = &'a Entity>,
    ) -> Vec<Patch> {
        let changed: Vec<Entity> = changed.into_iter().collect();
        let roles = Roles::of(shown, &changed);
        let mut patches = Vec::new();
        let mut instances = BTreeMap::new();
        let mut parts = Vec::new();
        for mut entity in changed {
            if let Some(part) = entity.part {
                parts.push((part, entity));
                continue;
            }
            roles.store_parent(&mut entity);
            if entity.prefab.is_some() {
                instances.insert(entity.id, Some(self.stored(document, entity)));
            } else {
                patches.push(Patch::put(path, entity));
            }
        }
        let mut gone_parts = BTreeSet::new();
        for entity in gone {
            match (entity.part, &entity.prefab) {
                (Some(part), _) => {
                    gone_parts.insert(part);
                }
                (None, Some(_)) => {
                    instances.insert(entity.id, None);
                }
                (None, None) => patches.push(Patch::Entity {
                    scene: path.clone(),
                    id: entity.id,
                    entity: None,
                }),
            }
        }
        let stored = |id: Id| Some(Entity::clone(document.scene(path)?.get(id)?));
        for (part, edited) in parts {
            if let Some(instance) = instances.entry(part.instance).or_insert_with(|| stored(part.instance)) {
                self.fold_part(document, instance, part, &edited, &roles);
            }
        }
        for part in &gone_parts {
            if let Some(instance) = instances.entry(part.instance).or_insert_with(|| stored(part.instance)) {
                self.remove_part(document, instance, *part, &gone_parts);
            }
        }
        for (id, entity) in instances {
            patches.push(Patch::Entity {
                scene: path.clone(),
                id,
                entity: entity.map(Arc::new),
            });
        }
        patches
    }

    fn source_of(&self, document: &Document, instance: &Entity) -> Option<Arc<Scene>> {
        self.source(document, &instance.prefab.as_ref()?.source).ok()
    }

    /// An expanded instance as the document holds it.
    fn stored(&self, document: &Document, mut instance: Entity) -> Entity {
        let Some(source) = self.source_of(document, &instance) else {
            return instance;
        };
        let base = inherited(document, &source, instance.id);
        let found = differences(document.registry(), &base, &instance, None);
        for component in base.components() {
            instance.remove(component.name());
        }
        if !base.tiles.sets().is_empty() {
            instance.tiles = Default::default();
        }
        replace(&mut instance, &base, None, found);
        instance
    }

    fn fold_part(&self, document: &Document, instance: &mut Entity, part: Part, edited: &Entity, roles: &Roles) {
        let Some(source) = self.source_of(document, instance) else {
            return;
        };
        let Some(original) = source.get(part.source) else {
            return;
        };
        let base = placed(document, &source, instance.id, original);
        let id = Some(part.source);
        let mut found = all_differences(document.registry(), &base, edited, id);
        found.push(Compared {
            change: Override::new(id, "", Override::ORDER, String::from(edited.order.clone())),
            differs: edited.order != base.order,
        });
        found.extend(roles.compare_parent(part, &base, edited));
        replace(instance, &base, id, found);
    }

    fn remove_part(&self, document: &Document, instance: &mut Entity, part: Part, gone: &BTreeSet<Part>) {
        let Some(source) = self.source_of(document, instance) else {
            return;
        };
        let Some(original) = source.get(part.source) else {
            return;
        };
        let id = Some(part.source);
        let is_a_move = |change: &Override| change.entity == id && change.moves_entity();
        let is_moved = instance
            .prefab
            .iter()
            .any(|prefab| prefab.overrides.iter().any(is_a_move));
        let goes_with_parent = original
            .parent
            .is_some_and(|source| gone.contains(&Part { source, ..part }));
        if is_moved || !goes_with_parent {
            let base = placed(document, &source, instance.id, original);
            let removal = Override::new(id, "", Override::REMOVED, true);
            replace(instance, &base, id, vec![Compared::different(removal)]);
        }
    }
}

#[derive(Clone, Copy)]
enum Role {
    Plain,
    Instance,
    Part(Part),
}

impl Role {
    fn of(entity: &Entity) -> Self {
        match (entity.part, &entity.prefab) {
            (Some(part), _) => Self::Part(part),
            (None, Some(_)) => Self::Instance,
            (None, None) => Self::Plain,
        }
    }
}

/// What each entity of a scene is once an edit is made. That decides how its children are stored.
struct Roles<'a> {
    shown: &'a Scene,
    /// The edit may add these, or make something else of them.
    changed: HashMap<Id, Role>,
}

impl<'a> Roles<'a> {
    fn of(shown: &'a Scene, changed: &[Entity]) -> Self {
        let changed = changed.iter().map(|entity| (entity.id, Role::of(entity))).collect();
        Self { shown, changed }
    }

    fn of_parent(&self, child: &Entity) -> Option<Role> {
        let parent = child.parent?;
        let shown = || self.shown.get(parent).map(|parent| Role::of(parent));
        self.changed.get(&parent).copied().or_else(shown)
    }

    /// What is under a part is stored under its instance.
    fn store_parent(&self, entity: &mut Entity) {
        match self.of_parent(entity) {
            Some(Role::Part(part)) => {
                entity.parent = Some(part.instance);
                entity.parent_part = Some(part.source);
            }
            // It may be waiting for a part that is gone.
            Some(Role::Instance) => {}
            Some(Role::Plain) | None => entity.parent_part = None,
        }
    }

    /// `None` if the edit leaves the part under what it is shown under, so that an override which cannot be followed stays.
    fn compare_parent(&self, part: Part, base: &Entity, edited: &Entity) -> Option<Compared> {
        let shown = self.shown.get(edited.id);
        if shown.is_some_and(|shown| shown.part == edited.part && shown.parent == edited.parent) {
            return None;
        }
        let parent = match self.of_parent(edited)? {
            Role::Part(parent) if parent.instance == part.instance => Some(parent.source),
            Role::Instance if edited.parent == Some(part.instance) => None,
            _ => return None,
        };
        Some(Compared {
            change: Override::new(Some(part.source), "", Override::PARENT, parent.map(String::from)),
            differs: base.parent != Some(parent.map_or(part.instance, |parent| part.instance.part(parent))),
        })
    }
}

impl Override {
    /// What turns one entity into another, but for its tiles and its place in the tree.
    pub fn between(registry: &Registry, old: &Entity, new: &Entity) -> Vec<Self> {
        let found = all_differences(registry, old, new, None);
        found
            .into_iter()
            .filter(|found| found.differs)
            .map(|found| found.change)
            .collect()
    }
}

/// What [`differences`] finds, with the added components and the entity's own properties.
fn all_differences(registry: &Registry, base: &Entity, edited: &Entity, id: Option<Id>) -> Vec<Compared> {
    let mut found = differences(registry, base, edited, id);
    for component in edited.components() {
        if base.component(component.name()).is_none() {
            found.push(Compared::different(Override::new(
                id,
                component.name(),
                "",
                component.to_value(),
            )));
        }
    }
    let mut property = |name: &str, value: Value, differs: bool| {
        found.push(Compared {
            change: Override::new(id, "", name, value),
            differs,
        });
    };
    property("name", edited.name.as_str().into(), edited.name != base.name);
    property("hidden", edited.hidden.into(), edited.hidden != base.hidden);
    property("locked", edited.locked.into(), edited.locked != base.locked);
    found
}

/// One value of an edited entity, as an override.
struct Compared {
    change: Override,
    /// Whether the source has another value.
    differs: bool,
}

impl Compared {
    fn different(change: Override) -> Self {
        Self { change, differs: true }
    }
}

/// The values of the components that `base` has and `edited` has changed.
fn differences(registry: &Registry, base: &Entity, edited: &Entity, id: Option<Id>) -> Vec<Compared> {
    let mut found = Vec::new();
    for old in base.components() {
        let name = old.name();
        let Some(new) = edited.component(name) else {
            found.push(Compared::different(Override::new(id, name, "", Value::Null)));
            continue;
        };
        if new == old {
            continue;
        }
        let all_fields = |component: &Component| match registry.get(name) {
            Some(descriptor) => descriptor.complete(component.to_value()),
            None => component.to_value(),
        };
        let old = all_fields(old);
        let new = all_fields(new);
        for (field, value) in new.as_object().into_iter().flatten() {
            if *value == old[field] {
                found.push(Compared {
                    change: Override::new(id, name, field, value.clone()),
                    differs: false,
                });
            }
            for items::Difference { within, value } in items::differences(&old[field], value) {
                found.push(Compared::different(Override {
                    within,
                    ..Override::new(id, name, field, value)
                }));
            }
        }
    }
    found
}

/// Gives one entity of an instance the overrides that differ. An old one stays if its target has gone, or if it still
/// holds although the source has since come to the same value.
fn replace(instance: &mut Entity, base: &Entity, id: Option<Id>, found: Vec<Compared>) {
    let Some(prefab) = &mut instance.prefab else { return };
    let stays = |old: &&Override| {
        if old.entity != id {
            return true;
        }
        match found.iter().find(|new| new.change.address() == old.address()) {
            Some(Compared { change: new, differs }) => !differs && new.value == old.value,
            None if old.moves_entity() => !found.iter().any(|new| new.change.removes_entity()),
            None => {
                let mut tried = base.clone();
                // An order may be that of added items, which the base lacks.
                let is_an_order = old.within.last().is_some_and(|step| step == items::ORDER);
                !old.apply(&mut tried) || (tried == *base && !is_an_order)
            }
        }
    };
    let new = found.iter().filter(|new| new.differs).map(|new| &new.change);
    let mut overrides: Vec<Override> = prefab.overrides.iter().filter(stays).chain(new).cloned().collect();
    overrides.sort_by(Override::order);
    overrides.dedup_by(|a, b| a.address() == b.address());
    if overrides != prefab.overrides {
        Arc::make_mut(prefab).overrides = overrides;
    }
}
