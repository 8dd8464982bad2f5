//! Turns edits of expanded entities into patches for the document, so that no tool needs to know of prefabs.

use super::expand::{inherited, placed};
use super::{Override, Part, Prefabs};
use crate::{AssetPath, Document, Entity, Id, Patch, Registry, Scene, items};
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
        let (mut patches, mut instances, mut parts) = (Vec::new(), BTreeMap::new(), Vec::new());
        for entity in changed {
            match (entity.part, &entity.prefab) {
                (Some(part), _) => parts.push((part, Some(entity))),
                (None, Some(_)) => _ = instances.insert(entity.id, Some(self.stored(document, entity))),
                (None, None) => patches.push(Patch::put(path, entity)),
            }
        }
        for entity in gone {
            match (entity.part, &entity.prefab) {
                (Some(part), _) => parts.push((part, None)),
                (None, Some(_)) => _ = instances.insert(entity.id, None),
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
        let patch = |(id, entity): (Id, Option<Entity>)| Patch::Entity {
            scene: path.clone(),
            id,
            entity: entity.map(Arc::new),
        };
        patches.extend(instances.into_iter().map(patch));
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
        base.components()
            .iter()
            .for_each(|component| instance.remove(component.name()));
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
        let (base, id) = (placed(document, &source, instance.id, original), Some(part.source));
        let Some(edited) = edited else {
            return replace(
                instance,
                &base,
                id,
                vec![(Override::new(id, "", Override::REMOVED, true), true)],
            );
        };
        replace(
            instance,
            &base,
            id,
            all_differences(document.registry(), &base, edited, id),
        );
    }
}

impl Override {
    /// What turns one entity into another, but for its tiles and its place in the tree.
    pub fn between(registry: &Registry, old: &Entity, new: &Entity) -> Vec<Self> {
        let found = all_differences(registry, old, new, None);
        found
            .into_iter()
            .filter(|(_, differs)| *differs)
            .map(|(change, _)| change)
            .collect()
    }
}

/// What [`differences`] finds, with the added components and the entity's own properties.
fn all_differences(registry: &Registry, base: &Entity, edited: &Entity, id: Option<Id>) -> Vec<(Override, bool)> {
    let mut found = differences(registry, base, edited, id);
    let added = edited
        .components()
        .iter()
        .filter(|component| base.component(component.name()).is_none());
    found.extend(added.map(|component| (Override::new(id, component.name(), "", component.to_value()), true)));
    found.extend([
        (
            Override::new(id, "", "name", edited.name.as_str()),
            edited.name != base.name,
        ),
        (
            Override::new(id, "", "hidden", edited.hidden),
            edited.hidden != base.hidden,
        ),
        (
            Override::new(id, "", "locked", edited.locked),
            edited.locked != base.locked,
        ),
    ]);
    found
}

/// The values of the components that `base` has and `edited` has changed, each with whether it differs.
fn differences(registry: &Registry, base: &Entity, edited: &Entity, id: Option<Id>) -> Vec<(Override, bool)> {
    let mut found = Vec::new();
    for old in base.components() {
        let name = old.name();
        let fields = |value: Value| {
            registry
                .get(name)
                .map_or(value.clone(), |descriptor| descriptor.complete(value))
        };
        match edited.component(name) {
            None => found.push((Override::new(id, name, "", Value::Null), true)),
            Some(new) if new == old => {}
            Some(new) => {
                let (old, new) = (fields(old.to_value()), fields(new.to_value()));
                for (field, value) in new.as_object().into_iter().flatten() {
                    if *value == old[field] {
                        found.push((Override::new(id, name, field, value.clone()), false));
                    }
                    for items::Difference { within, value } in items::differences(&old[field], value) {
                        found.push((
                            Override {
                                within,
                                ..Override::new(id, name, field, value)
                            },
                            true,
                        ));
                    }
                }
            }
        }
    }
    found
}

/// Gives one entity of an instance the overrides that differ. An old one stays if its target has gone, or if it still
/// holds although the source has since come to the same value.
fn replace(instance: &mut Entity, base: &Entity, id: Option<Id>, found: Vec<(Override, bool)>) {
    let Some(prefab) = &mut instance.prefab else { return };
    let stays = |old: &&Override| {
        if old.entity != id {
            return true;
        }
        match found.iter().find(|(new, _)| new.address() == old.address()) {
            Some((new, differs)) => !differs && new.value == old.value,
            None => {
                let mut tried = base.clone();
                // An order may be that of added items, which the base lacks.
                let is_an_order = old.within.last().is_some_and(|step| step == items::ORDER);
                !old.apply(&mut tried) || (tried == *base && !is_an_order)
            }
        }
    };
    let new = found.iter().filter(|(_, differs)| *differs).map(|(new, _)| new);
    let mut overrides: Vec<Override> = prefab.overrides.iter().filter(stays).chain(new).cloned().collect();
    overrides.sort_by(Override::order);
    overrides.dedup_by(|a, b| a.address() == b.address());
    if overrides != prefab.overrides {
        Arc::make_mut(prefab).overrides = overrides;
    }
}
