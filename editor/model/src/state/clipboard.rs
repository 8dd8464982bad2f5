//! What was last copied: entities or tiles.

use crate::tiles::stamp::Stamp;
use backlot_document::{AssetPath, Entity, SceneKind};
use glam::Affine3A;
use std::sync::Arc;

/// An entity with all that is under it, and where it was in its scene.
#[derive(Clone)]
pub(crate) struct Branch {
    pub(crate) entities: Vec<Arc<Entity>>,
    pub(crate) matrix: Affine3A,
}

#[derive(Clone, Default)]
pub(crate) enum Clipboard {
    #[default]
    Empty,
    Entities {
        from: AssetPath,
        kind: SceneKind,
        branches: Vec<Branch>,
    },
    Tiles(Stamp),
}
