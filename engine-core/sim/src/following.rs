//! Keeps a world in step with the document, at the cost of what changed: expands its prefabs, and tells what is derived
//! from its entities.

use crate::generated::Generated;
use crate::{Space, World};
use backlot_document::components::{AutoTiles, Bone, FollowPath, Monitor, Particles, ScreenEffect, Widget};
use backlot_document::{AssetKind, Change, Document, Entity, Id, Prefabs, Scene, SceneProperties};
use std::sync::Arc;

fn is_notable(entity: &Entity) -> bool {
    entity.has::<FollowPath>()
        || entity.has::<Widget>()
        || entity.has::<Particles>()
        || entity.has::<ScreenEffect>()
        || entity.has::<Monitor>()
        || entity.has::<backlot_document::components::PlayerSlot>()
        || entity.has::<backlot_document::components::Agent>()
        || entity.has::<backlot_document::components::Navigation>()
        || crate::frame::shader_of(entity).is_some()
}

impl World {
    /// Returns the entities that have changed, come or gone, or `None` if any may have.
    pub fn follow(&mut self, document: &Document, changes: &[Change]) -> Option<Vec<Id>> {
        let Some(source) = document.scene(self.path()) else {
            return Some(Vec::new());
        };
        let mut touched = self.unpose();
        let (sources, mut edited) = (self.prefabs.used(), Vec::new());
        let (mut anew, mut assets_changed, mut looks_changed) = (false, false, false);
        for change in changes {
            match change {
                Change::Entity(path, _) | Change::SceneProperties(path) if sources.contains(path) => anew = true,
                Change::Entity(path, id) if path == self.path() => edited.push(*id),
                Change::SceneProperties(path) if path == self.path() => {
                    self.scene.properties = source.properties.clone()
                }
                Change::Entity(..) | Change::SceneProperties(_) => {}
                Change::Settings => (assets_changed, anew) = (true, anew || !sources.is_empty()),
                Change::Asset(path) => match AssetKind::of(path.as_str()).map(|(kind, _)| kind) {
                    Some(AssetKind::Scene) => anew |= path == self.path() || !sources.is_empty(),
                    kind => {
                        (assets_changed, looks_changed) = (
                            true,
                            looks_changed
                                || !matches!(kind, Some(AssetKind::Material | AssetKind::Clip | AssetKind::Machine))
                                    && !kind.is_some_and(AssetKind::is_blob),
                        )
                    }
                },
            }
        }
        if assets_changed {
            self.assets = Arc::new(document.without_scenes());
        }
        if anew {
            self.expand(document, source);
        } else {
            edited
                .into_iter()
                .for_each(|id| self.take(document, id, source.get(id), &mut touched));
            if looks_changed {
                self.space = Arc::new(Space::new(&self.scene, &self.assets));
            }
            self.catch_up(if looks_changed { &[] } else { &touched });
        }
        (!anew && !looks_changed).then_some(touched)
    }

    /// Brings what is derived from the entities up to date with some that have changed, come or gone.
    pub(crate) fn catch_up(&mut self, touched: &[Id]) {
        if self.scene.is_spatial() && !touched.is_empty() {
            Arc::make_mut(&mut self.space).update(&self.scene, &self.assets, touched);
        }
        self.generate();
    }

    /// Takes over a project's settings and assets while it is played.
    pub(crate) fn take_project(&mut self, assets: &Arc<Document>, properties: &SceneProperties) {
        (self.assets, self.scene.properties) = (assets.clone(), properties.clone());
        self.space = Arc::new(Space::new(&self.scene, &self.assets));
    }

    pub(crate) fn expand(&mut self, document: &Document, source: &Scene) {
        self.prefabs = Prefabs::default();
        self.scene = self.prefabs.expand_scene(document, source);
        let all = |has: fn(&Entity) -> bool| {
            Arc::new(
                self.scene
                    .entities()
                    .filter(|entity| has(entity))
                    .map(|entity| entity.id)
                    .collect(),
            )
        };
        (self.bones, self.notables) = (all(Entity::has::<Bone>), all(is_notable));
        self.space = Arc::new(Space::new(&self.scene, &self.assets));
        let mut old = Arc::unwrap_or_clone(std::mem::take(&mut self.generated));
        let ruled = self.scene.entities().filter(|entity| entity.has::<AutoTiles>());
        self.generated = Arc::new(
            ruled
                .map(|entity| (entity.id, old.remove(&entity.id).flatten()))
                .collect(),
        );
        self.generate();
    }

    fn generate(&mut self) {
        Arc::make_mut(&mut self.generated).retain(|id, generated| {
            let entity = self.scene.get(*id).filter(|entity| entity.has::<AutoTiles>());
            *generated = entity.and_then(|entity| Generated::of(entity, &self.scene, &self.assets, generated.take()));
            entity.is_some()
        });
    }

    /// Takes over one entity of the document, with the parts that it brings if it is an instance.
    fn take(&mut self, document: &Document, id: Id, stored: Option<&Arc<Entity>>, touched: &mut Vec<Id>) {
        let old = self.scene.get(id).and_then(|old| old.prefab.clone());
        let same_parts = old == stored.and_then(|new| new.prefab.clone());
        let mut owners = Vec::from_iter((old.is_some() && !same_parts).then_some(id));
        while let Some(owner) = owners.pop() {
            let parts = self
                .scene
                .children(Some(owner))
                .filter(|child| child.part.is_some_and(|part| part.instance == id));
            for part in Vec::from_iter(parts.map(|part| part.id)) {
                self.put(part, None, touched);
                owners.push(part);
            }
        }
        let Some(expanded) = stored.and_then(|stored| self.prefabs.expand(document, stored, !same_parts)) else {
            return self.put(id, stored.cloned(), touched);
        };
        for entity in [expanded.root].into_iter().chain(expanded.parts) {
            self.put(entity.id, Some(Arc::new(entity)), touched);
        }
    }

    pub(crate) fn put(&mut self, id: Id, entity: Option<Arc<Entity>>, touched: &mut Vec<Id>) {
        if entity.as_ref().is_some_and(|entity| entity.has::<AutoTiles>()) {
            Arc::make_mut(&mut self.generated).entry(id).or_default();
        }
        if entity.as_ref().is_some_and(|entity| entity.has::<Bone>()) {
            Arc::make_mut(&mut self.bones).insert(id);
        }
        if entity.as_ref().is_some_and(|entity| is_notable(entity)) {
            Arc::make_mut(&mut self.notables).insert(id);
        }
        let parent = entity.as_ref().and_then(|new| new.parent);
        let left = self.scene.swap(id, entity).and_then(|old| old.parent);
        touched.push(id);
        // An entity with nothing to show has a marker only while it has no children.
        let flipped = |above: &Id| parent != left && self.scene.child_ids(Some(*above)).nth(1).is_none();
        touched.extend([parent, left].into_iter().flatten().filter(flipped));
    }
}
