//! Makes an instance's entities from its source and its overrides.

use super::{Override, Part, is_placement};
use crate::{Asset, AssetPath, Document, Entity, FieldKind, Id, Scene, limits};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

#[non_exhaustive]
pub struct Expanded {
    /// The instance, with the components that it takes from its source.
    pub root: Entity,
    /// Each after its parent.
    pub parts: Vec<Entity>,
    /// The overrides whose target has gone. They stay in the document.
    pub lost: Vec<Override>,
}

/// Remembers the sources that it has expanded, so it holds only until one of them changes.
#[derive(Clone, Debug, Default)]
pub struct Prefabs(Arc<Mutex<Sources>>);

#[derive(Debug, Default)]
struct Sources {
    expanded: BTreeMap<AssetPath, Result<Arc<Scene>, String>>,
    sizes: BTreeMap<AssetPath, usize>,
}

impl Prefabs {
    fn known(&self) -> std::sync::MutexGuard<'_, Sources> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The scenes that have been asked for.
    pub fn used(&self) -> Vec<AssetPath> {
        let known = self.known();
        known.expanded.keys().chain(known.sizes.keys()).cloned().collect()
    }

    /// A scene with its own instances expanded, or why it cannot be placed.
    pub fn source(&self, document: &Document, path: &AssetPath) -> Result<Arc<Scene>, String> {
        let path = document.locate(path).map_or(path, |(found, _)| found);
        if let Some(known) = self.known().expanded.get(path) {
            return known.clone();
        }
        let source = match document.scene(path) {
            None => Err(format!(
                "the prefab {path} is missing; put the file back, or delete the instance"
            )),
            Some(_) if document.nests(path, path) => Err(format!(
                "the prefab {path} contains itself; open it, and delete the instance in it"
            )),
            Some(scene) => match self.excess(document, scene) {
                Some(excess) => Err(format!("the prefab {path} {excess}")),
                None => Ok(Arc::new(self.expand_scene(document, scene))),
            },
        };
        self.known().expanded.insert(path.clone(), source.clone());
        source
    }

    /// How many entities a scene has with its prefabs expanded. They are counted without being made.
    pub(crate) fn size(&self, document: &Document, scene: &Scene) -> usize {
        let mut size = scene.entities().len();
        for instance in scene.entities().filter_map(|entity| entity.prefab.as_ref()) {
            let Some((path, Asset::Scene(source))) = document.locate(&instance.source) else {
                continue;
            };
            let known = self.known().sizes.get(path).copied();
            let parts = known.unwrap_or_else(|| {
                // A prefab that contains itself meets this entry, and brings nothing.
                self.known().sizes.insert(path.clone(), 0);
                let parts = self
                    .size(document, source)
                    .saturating_sub(source.properties.root.iter().count());
                self.known().sizes.insert(path.clone(), parts);
                parts
            });
            size = size.saturating_add(parts);
        }
        size
    }

    /// What to say of a scene whose prefabs would take it past the limit. Its instances are then not expanded.
    pub fn excess(&self, document: &Document, scene: &Scene) -> Option<String> {
        let size = self.size(document, scene);
        (size > limits::ENTITIES).then(|| {
            format!(
                "has {size} entities with the parts of its prefabs, and the limit is {}",
                limits::ENTITIES
            )
        })
    }

    /// An instance whose source cannot be had stays as it is.
    pub fn expand_scene(&self, document: &Document, scene: &Scene) -> Scene {
        let mut whole = scene.clone();
        if self.excess(document, scene).is_some() {
            return whole;
        }
        for Expanded { root, parts, .. } in scene
            .entities()
            .filter_map(|entity| self.expand(document, entity, true))
        {
            [root]
                .into_iter()
                .chain(parts)
                .for_each(|entity| drop(whole.swap(entity.id, Some(Arc::new(entity)))));
        }
        whole
    }

    /// `None` if the entity is no instance, or its source cannot be had. Without `parts`, only its root is made.
    pub fn expand(&self, document: &Document, entity: &Entity, parts: bool) -> Option<Expanded> {
        let instance = entity.prefab.as_ref()?;
        let source = self.source(document, &instance.source).ok()?;
        let mut unused = vec![true; instance.overrides.len()];
        let mut customise = |target: &mut Entity, id: Option<Id>| {
            let mut overrides = instance
                .overrides
                .iter()
                .zip(&mut unused)
                .filter(|(change, _)| change.entity == id);
            overrides.try_for_each(|(change, unused)| {
                *unused = !change.removes_entity() && !change.apply(target);
                (!change.removes_entity()).then_some(())
            })
        };

        let mut root = inherited(document, &source, entity.id);
        customise(&mut root, None);
        let (inherits, tiles) = (root.components().to_vec(), root.tiles);
        let mut root = entity.clone();
        inherits
            .into_iter()
            .filter(|component| entity.component(component.name()).is_none())
            .for_each(|component| root.insert(component));
        if root.tiles.sets().is_empty() {
            root.tiles = tiles;
        }

        let (mut made, mut removed) = (Vec::new(), BTreeSet::new());
        let originals = source.descendants(None).take_while(|_| parts);
        for original in originals.filter(|original| Some(original.id) != source.properties.root) {
            let mut part = placed(document, &source, entity.id, original);
            let kept = customise(&mut part, Some(original.id)).is_some();
            match kept && part.parent.is_none_or(|parent| !removed.contains(&parent)) {
                true => made.push(part),
                false => _ = removed.insert(part.id),
            }
        }
        let lost = instance
            .overrides
            .iter()
            .zip(unused)
            .filter(|(_, unused)| *unused && parts);
        Some(Expanded {
            root,
            parts: made,
            lost: lost.map(|(change, _)| change.clone()).collect(),
        })
    }
}

impl Scene {
    /// The id that one of this scene's entities has in an instance of it.
    pub fn id_in(&self, instance: Id, id: Id) -> Id {
        if Some(id) == self.properties.root {
            instance
        } else {
            instance.part(id)
        }
    }
}

/// An entity of the source as it is in an instance, before any override.
pub(super) fn placed(document: &Document, source: &Scene, instance: Id, original: &Entity) -> Entity {
    let mut part = original.clone();
    part.id = source.id_in(instance, original.id);
    part.parent = Some(
        original
            .parent
            .map_or(instance, |parent| source.id_in(instance, parent)),
    );
    part.part = Some(Part {
        instance,
        source: original.id,
    });
    part.redirect(
        document.registry(),
        |kind| *kind == FieldKind::Entity,
        |text| {
            Some(
                source
                    .id_in(instance, text.to_owned().try_into().ok()?)
                    .to_string()
                    .into(),
            )
        },
    );
    part
}

/// What an instance takes from its source's root.
pub(super) fn inherited(document: &Document, source: &Scene, instance: Id) -> Entity {
    let mut bare = Entity::new(instance, "");
    if let Some(root) = source.properties.root.and_then(|root| source.get(root)) {
        let root = placed(document, source, instance, root);
        root.components()
            .iter()
            .filter(|component| !is_placement(component))
            .for_each(|component| bare.insert(component.clone()));
        bare.tiles = root.tiles;
    }
    bare
}
