//! Patches: the only way a document changes. Applying one swaps its value with the document's, so applying it
//! again undoes it.

use super::settings::Settings;
use crate::assets::Asset;
use crate::base::{AssetPath, Id};
use crate::scene::{Entity, SceneProperties};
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
