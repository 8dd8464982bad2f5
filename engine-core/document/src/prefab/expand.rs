//! Makes an instance's entities from its source and its overrides.

use super::arrange::{Move, arrange};
use crate::assets::Asset;
use crate::base::{AssetPath, Id, limits};
use crate::components::{Transform, Transform3d};
use crate::project::Document;
use crate::scene::{Component, Entity, FieldKind, Instance, Override, Part, Scene};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[non_exhaustive]
pub struct Expanded {
    /// The instance, with the components that it takes from its source.
    pub root: Entity,
    /// Each after its parent.
    pub parts: Vec<Entity>,
    /// The overrides whose target has gone, or that would put a part under itself. They stay in the document.
    pub lost: Vec<Override>,
}

/// Remembers the sources that it has expanded, so it holds only until one of them changes.
#[derive(Clone, Debug, Default)]
pub struct Prefabs(Arc<Mutex<Sources>>);

#[derive(Debug, Default)]
struct Sources {
    expanded: BTreeMap<AssetPath, Result<Arc<Scene>, PrefabError>>,
    sizes: BTreeMap<AssetPath, usize>,
}

/// Why a prefab cannot be placed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PrefabError {
    #[error("the prefab {0} is missing; put the file back, or delete the instance")]
    Missing(AssetPath),
    #[error("the prefab {0} contains itself; open it, and delete the instance in it")]
    ContainsItself(AssetPath),
    #[error("the prefab {0} {1}")]
    TooLarge(AssetPath, Excess),
}

/// Of a scene whose prefabs would take it past the limit. Its words follow the scene's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "has {entities} entities with the parts of its prefabs, and the limit is {}",
    limits::ENTITIES
)]
pub struct Excess {
    pub entities: usize,
}

impl Prefabs {
    fn known(&self) -> MutexGuard<'_, Sources> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The scenes that have been asked for.
    pub fn used(&self) -> Vec<AssetPath> {
        let known = self.known();
        known.expanded.keys().chain(known.sizes.keys()).cloned().collect()
    }

    /// A scene with its own instances expanded.
    pub fn source(&self, document: &Document, path: &AssetPath) -> Result<Arc<Scene>, PrefabError> {
        let path = document.locate(path).map_or(path, |(found, _)| found);
        if let Some(known) = self.known().expanded.get(path) {
            return known.clone();
        }
        let source = match document.scene(path) {
            None => Err(PrefabError::Missing(path.clone())),
            Some(_) if document.nests(path, path) => Err(PrefabError::ContainsItself(path.clone())),
            Some(scene) => match self.excess(document, scene) {
                Some(excess) => Err(PrefabError::TooLarge(path.clone(), excess)),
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

    /// Whether a scene's prefabs would take it past the limit. Its instances are then not expanded.
    pub fn excess(&self, document: &Document, scene: &Scene) -> Option<Excess> {
        let entities = self.size(document, scene);
        (entities > limits::ENTITIES).then_some(Excess { entities })
    }

    /// An instance whose source cannot be had stays as it is.
    pub fn expand_scene(&self, document: &Document, scene: &Scene) -> Scene {
        let mut whole = scene.clone();
        if self.excess(document, scene).is_some() {
            return whole;
        }
        for entity in scene.entities() {
            let Some(expanded) = self.expand(document, entity, true) else {
                continue;
            };
            for entity in [expanded.root].into_iter().chain(expanded.parts) {
                whole.swap(entity.id, Some(Arc::new(entity)));
            }
        }
        for entity in scene.entities() {
            if let Some(part) = whole.part_awaited_by(entity) {
                whole.change(entity.id, |entity| entity.set_parent(Some(part)));
            }
        }
        whole
    }

    /// `None` if the entity is no instance, or its source cannot be had. Unless `with_parts`, only its root is made.
    pub fn expand(&self, document: &Document, entity: &Entity, with_parts: bool) -> Option<Expanded> {
        let instance = entity.prefab.as_ref()?;
        let source = self.source(document, &instance.source).ok()?;
        let mut overrides = Overrides::of(instance);

        let mut from_source = inherited(document, &source, entity.id);
        overrides.apply(None, &mut from_source);
        let mut root = entity.clone();
        for component in from_source.components() {
            if entity.component(component.name()).is_none() {
                root.insert(component.clone());
            }
        }
        if root.tiles.sets().is_empty() {
            root.tiles = from_source.tiles;
        }
        if !with_parts {
            return Some(Expanded {
                root,
                parts: Vec::new(),
                lost: Vec::new(),
            });
        }

        let mut parts = Vec::new();
        let mut moves = Vec::new();
        let mut removed = BTreeSet::new();
        for original in source.descendants(None) {
            if Some(original.id) == source.properties.root {
                continue;
            }
            let mut part = placed(document, &source, entity.id, original);
            let is_kept = overrides.apply(Some(original.id), &mut part);
            let has_lost_parent = part.parent.is_some_and(|parent| removed.contains(&parent));
            let moved_by = overrides.move_of(original.id);
            if !is_kept || (has_lost_parent && moved_by.is_none()) {
                removed.insert(part.id);
                continue;
            }
            if has_lost_parent {
                part.set_parent(Some(entity.id));
            }
            if let Some((index, change)) = moved_by {
                let parent = change.new_parent();
                moves.push(Move {
                    part: part.id,
                    parent: parent.map_or(entity.id, |parent| source.id_in(entity.id, parent)),
                    override_index: index,
                });
            }
            parts.push(part);
        }
        for refused in arrange(entity.id, &mut parts, moves) {
            overrides.is_used[refused.override_index] = false;
        }
        Some(Expanded {
            root,
            parts,
            lost: overrides.unused(),
        })
    }
}

impl Scene {
    /// The part that a stored entity goes under, if this expanded scene has it.
    pub fn part_awaited_by(&self, stored: &Entity) -> Option<Id> {
        let part = self.get(stored.awaited_part()?)?;
        part.part.map(|_| part.id)
    }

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
    let in_instance = |text: &str| {
        let id = Id::try_from(text.to_owned()).ok()?;
        Some(source.id_in(instance, id).to_string().into())
    };
    part.redirect(document.registry(), |kind| *kind == FieldKind::Entity, in_instance);
    part
}

/// What an instance takes from its source's root.
pub(super) fn inherited(document: &Document, source: &Scene, instance: Id) -> Entity {
    let mut bare = Entity::new(instance, "");
    if let Some(root) = source.properties.root.and_then(|root| source.get(root)) {
        let root = placed(document, source, instance, root);
        for component in root.components() {
            if !is_placement(component) {
                bare.insert(component.clone());
            }
        }
        bare.tiles = root.tiles;
    }
    bare
}

/// An instance has its own place, whatever its source says.
fn is_placement(component: &Component) -> bool {
    component.get::<Transform>().is_some() || component.get::<Transform3d>().is_some()
}

/// The overrides of an instance while it is expanded.
struct Overrides<'a> {
    all: &'a [Override],
    is_used: Vec<bool>,
}

impl<'a> Overrides<'a> {
    fn of(instance: &'a Instance) -> Self {
        Self {
            all: &instance.overrides,
            is_used: vec![false; instance.overrides.len()],
        }
    }

    /// Gives an entity those that are for `id`. Returns false if one of them removes it.
    fn apply(&mut self, id: Option<Id>, entity: &mut Entity) -> bool {
        for (change, is_used) in self.all.iter().zip(&mut self.is_used) {
            if change.entity != id {
                continue;
            }
            if change.removes_entity() {
                *is_used = true;
                return false;
            }
            *is_used = change.moves_entity() || change.apply(entity);
        }
        true
    }

    /// The one that gives a part another parent, with its index.
    fn move_of(&self, id: Id) -> Option<(usize, &'a Override)> {
        let mut all = self.all.iter().enumerate();
        all.find(|(_, change)| change.entity == Some(id) && change.moves_entity())
    }

    fn unused(&self) -> Vec<Override> {
        let unused = self.all.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used);
        unused.map(|(change, _)| change.clone()).collect()
    }
}
