//! Turns edits of expanded entities into patches for the document, so that no tool needs to know of prefabs.

use super::expand::{Prefabs, inherited, placed};
use crate::base::{AssetPath, Id, items};
use crate::project::{Document, Patch};
use crate::scene::{Component, Entity, Override, Part, Registry, Scene};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

impl Prefabs {
    /// Patches that make the scene at `path` expand to have `changed` in it, and not `gone`. A part keeps its place in the
    /// tree and its tiles, whatever `changed` says.
    pub fn fold<'a>(
        &self,
        document: &Document,
        path: &AssetPath,
        changed: impl IntoIterator<Item = Entity>,
        gone: impl IntoIterator<Item = &'a Entity>,
    ) -> Vec<Patch> {
        let mut patches = Vec::new();
        let mut instances = BTreeMap::new();
        let mut parts = Vec::new();
        for entity in changed {
            match (entity.part, &entity.prefab) {
                (Some(part), _) => parts.push((part, Some(entity))),
                (None, Some(_)) => {
                    instances.insert(entity.id, Some(self.stored(document, entity)));
                }
                (None, None) => patches.push(Patch::put(path, entity)),
            }
        }
        for entity in gone {
            match (entity.part, &entity.prefab) {
                (Some(part), _) => parts.push((part, None)),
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
        for (part, edited) in parts {
            let stored = || Some(Entity::clone(document.scene(path)?.get(part.instance)?));
            if let Some(instance) = instances.entry(part.instance).or_insert_with(stored) {
                self.fold_part(document, instance, part, edited.as_ref());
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

    fn fold_part(&self, document: &Document, instance: &mut Entity, part: Part, edited: Option<&Entity>) {
        let Some(source) = self.source_of(document, instance) else {
            return;
        };
        let Some(original) = source.get(part.source) else {
            return;
        };
        let base = placed(document, &source, instance.id, original);
        let id = Some(part.source);
        let found = match edited {
            Some(edited) => all_differences(document.registry(), &base, edited, id),
            None => vec![Compared::different(Override::new(id, "", Override::REMOVED, true))],
        };
        replace(instance, &base, id, found);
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
