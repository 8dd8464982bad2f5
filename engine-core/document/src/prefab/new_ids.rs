//! Makes the instances of a prefab follow when entities in it get new ids, as by Make a prefab or Unpack.

use super::expand::Prefabs;
use crate::base::{AssetPath, Id};
use crate::project::{Document, Patch};
use crate::scene::{Entity, FieldKind, Override, Scene};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

impl Prefabs {
    /// Patches for the scenes that hold the prefab at `path`, however deep. `new_ids` is keyed by the old ones. Overrides, what
    /// is under parts, and references to parts all follow.
    pub fn follow_new_ids(document: &Document, path: &AssetPath, new_ids: &HashMap<Id, Id>) -> Vec<Patch> {
        let sizes = Self::default();
        let mut followed = document.clone();
        let mut waiting = vec![(path.clone(), new_ids.clone())];
        while let Some((prefab, new_ids)) = waiting.pop() {
            for (path, scene) in document.scenes() {
                let instances = instances_of(document, scene, &prefab);
                if instances.is_empty() || document.nests(path, path) || sizes.excess(document, scene).is_some() {
                    continue;
                }
                let mut new_part_ids = HashMap::new();
                for instance in &instances {
                    new_part_ids.extend(
                        new_ids
                            .iter()
                            .map(|(old, new)| (instance.part(*old), instance.part(*new))),
                    );
                }
                let mut patches = Vec::new();
                for old in followed.scene(path).into_iter().flat_map(|scene| scene.entities()) {
                    let mut new = Entity::clone(old);
                    follow_in_entity(&mut new, &instances, &new_ids);
                    new.redirect(
                        document.registry(),
                        |kind| *kind == FieldKind::Entity,
                        |text| {
                            Some(
                                new_part_ids
                                    .get(&Id::try_from(text.to_owned()).ok()?)?
                                    .to_string()
                                    .into(),
                            )
                        },
                    );
                    if new != **old {
                        patches.push(Patch::put(path, new));
                    }
                }
                for mut patch in patches {
                    followed.apply(&mut patch);
                }
                waiting.push((path.clone(), new_part_ids));
            }
        }
        document.patches_to(&followed)
    }
}

fn instances_of(document: &Document, scene: &Scene, prefab: &AssetPath) -> BTreeSet<Id> {
    let is_one = |entity: &&Arc<Entity>| {
        let source = entity
            .prefab
            .as_ref()
            .and_then(|instance| document.locate(&instance.source));
        source.is_some_and(|(path, _)| path == prefab)
    };
    scene.entities().filter(is_one).map(|entity| entity.id).collect()
}

fn follow_in_entity(entity: &mut Entity, instances: &BTreeSet<Id>, new_ids: &HashMap<Id, Id>) {
    let follow = |old: Id| new_ids.get(&old).copied().unwrap_or(old);
    if entity.parent.is_some_and(|parent| instances.contains(&parent)) {
        entity.parent_part = entity.parent_part.map(follow);
    }
    if instances.contains(&entity.id)
        && let Some(instance) = &mut entity.prefab
    {
        let overrides = &mut Arc::make_mut(instance).overrides;
        for change in overrides.iter_mut() {
            change.entity = change.entity.map(follow);
            if change.moves_entity()
                && let Some(parent) = change.new_parent()
            {
                change.value = follow(parent).to_string().into();
            }
        }
        overrides.sort_by(Override::order);
        overrides.dedup_by(|a, b| a.address() == b.address());
    }
}
