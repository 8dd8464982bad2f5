//! Patches: the only way a document changes. Applying one swaps its value with the document's, so applying it
//! again undoes it.

use crate::{Asset, AssetPath, Document, Entity, Id, NewIds, Scene, SceneProperties, Settings};
use std::mem::swap;
use std::sync::Arc;

/// `None` stands for absence: it deletes, and it is what a patch holds after it has created something.
#[derive(Clone, Debug)]
pub enum Patch {
    Settings(Arc<Settings>),
    Asset {
        path: AssetPath,
        asset: Option<Asset>,
    },
    SceneProperties {
        scene: AssetPath,
        properties: SceneProperties,
    },
    Entity {
        scene: AssetPath,
        id: Id,
        entity: Option<Arc<Entity>>,
    },
}

/// What a patch touches. The world and every cache follow these.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    Settings,
    Asset(AssetPath),
    SceneProperties(AssetPath),
    Entity(AssetPath, Id),
}

impl Patch {
    pub fn put(scene: &AssetPath, entity: Entity) -> Self {
        Self::Entity {
            scene: scene.clone(),
            id: entity.id,
            entity: Some(Arc::new(entity)),
        }
    }

    pub fn put_asset(path: &AssetPath, asset: Asset) -> Self {
        Self::Asset {
            path: path.clone(),
            asset: Some(asset),
        }
    }

    pub fn change(&self) -> Change {
        match self {
            Self::Settings(_) => Change::Settings,
            Self::Asset { path, .. } => Change::Asset(path.clone()),
            Self::SceneProperties { scene, .. } => Change::SceneProperties(scene.clone()),
            Self::Entity { scene, id, .. } => Change::Entity(scene.clone(), *id),
        }
    }
}

impl Document {
    /// Swaps the patch's value with the document's. A patch for a scene that does not exist does nothing.
    pub fn apply(&mut self, patch: &mut Patch) {
        patch.identify(&mut NewIds::Derived);
        match patch {
            Patch::Settings(settings) => {
                swap(&mut self.settings, settings);
                if self.settings.components != settings.components {
                    self.registry = Arc::new(crate::Registry::with(&self.settings.components, &self.assets));
                }
            }
            Patch::Asset { path, asset } => {
                if let Some(Asset::Scene(new)) = asset {
                    while self
                        .scenes()
                        .any(|(other, scene)| other != path && scene.id() == new.id())
                    {
                        Arc::make_mut(new).properties.id = Some(new.id().named(path.as_str()));
                    }
                }
                *asset = match asset.take() {
                    Some(new) => self.assets.insert(path.clone(), new),
                    None => self.assets.remove(path),
                };
                if crate::AssetKind::of(path.as_str()).is_some_and(|(kind, _)| kind.is_code()) {
                    self.registry = Arc::new(crate::Registry::with(&self.settings.components, &self.assets));
                }
            }
            Patch::SceneProperties { scene, properties } => {
                if let Some(scene) = self.scene_mut(scene) {
                    properties.id = properties.id.or(scene.properties.id);
                    swap(&mut scene.properties, properties);
                }
            }
            Patch::Entity { scene, id, entity } => {
                if let Some(scene) = self.scene_mut(scene) {
                    *entity = scene.swap(*id, entity.take());
                }
            }
        }
    }

    /// Whether the document already holds the patch's value.
    pub fn holds(&self, patch: &Patch) -> bool {
        match patch {
            Patch::Settings(settings) => self.settings == *settings,
            Patch::Asset { path, asset } => self.assets.get(path) == asset.as_ref(),
            Patch::SceneProperties { scene, properties } => {
                self.scene(scene).is_some_and(|scene| scene.properties == *properties)
            }
            Patch::Entity { scene, id, entity } => {
                self.scene(scene).is_some_and(|scene| scene.get(*id) == entity.as_ref())
            }
        }
    }

    /// The patches that make it the same as another. It costs little if that began as a clone of this.
    pub fn patches_to(&self, other: &Self) -> Vec<Patch> {
        let mut patches =
            Vec::from_iter((self.settings != other.settings).then(|| Patch::Settings(other.settings.clone())));
        let gone = self.assets.keys().filter(|path| !other.assets.contains_key(path));
        patches.extend(gone.map(|path| Patch::Asset {
            path: path.clone(),
            asset: None,
        }));
        for (path, asset) in &other.assets {
            match (self.assets.get(path), asset) {
                (Some(Asset::Scene(old)), Asset::Scene(new)) if old.kind == new.kind => {
                    let properties = || Patch::SceneProperties {
                        scene: path.clone(),
                        properties: new.properties.clone(),
                    };
                    patches.extend((old.properties != new.properties).then(properties));
                    let entity = |id| Patch::Entity {
                        scene: path.clone(),
                        id,
                        entity: new.get(id).cloned(),
                    };
                    patches.extend(old.differences(new).into_iter().map(entity));
                }
                (old, _) => patches.extend((old != Some(asset)).then(|| Patch::put_asset(path, asset.clone()))),
            }
        }
        patches
    }

    fn scene_mut(&mut self, path: &AssetPath) -> Option<&mut Scene> {
        if let Asset::Scene(scene) = self.assets.get_mut(path)? {
            Some(Arc::make_mut(scene))
        } else {
            None
        }
    }
}
