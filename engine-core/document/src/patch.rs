//! Patches: the only way a document changes. Applying one swaps its value with the document's, so applying it
//! again undoes it.

use crate::{Asset, AssetPath, Document, Entity, Id, Scene, SceneProperties, Settings};
use std::mem::swap;
use std::sync::Arc;

/// `None` stands for absence: it deletes, and it is what a patch holds after it has created something.
#[derive(Clone, Debug)]
pub enum Patch {
    Settings(Arc<Settings>),
    Asset { path: AssetPath, asset: Option<Asset> },
    SceneProperties { scene: AssetPath, properties: SceneProperties },
    Entity { scene: AssetPath, id: Id, entity: Option<Arc<Entity>> },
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
        Self::Entity { scene: scene.clone(), id: entity.id, entity: Some(Arc::new(entity)) }
    }

    pub fn put_asset(path: &AssetPath, asset: Asset) -> Self {
        Self::Asset { path: path.clone(), asset: Some(asset) }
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
        match patch {
            Patch::Settings(settings) => {
                swap(&mut self.settings, settings);
                if self.settings.components != settings.components {
                    self.registry = Arc::new(crate::Registry::with(&self.settings.components, &self.assets));
                }
            }
            Patch::Asset { path, asset } => {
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

    fn scene_mut(&mut self, path: &AssetPath) -> Option<&mut Scene> {
        if let Asset::Scene(scene) = self.assets.get_mut(path)? { Some(Arc::make_mut(scene)) } else { None }
    }
}
