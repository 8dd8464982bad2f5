//! What the editor keeps about the navmesh of the scene in view.

use crate::navigation::source::BakeError;
use backlot_document::{AssetPath, Component, Id};
use backlot_sim::Navmesh;
use std::cell::RefCell;
use std::sync::Arc;

/// What a bake has made for an entity, or why it has made nothing.
pub struct Baked {
    pub(crate) scene: AssetPath,
    pub(crate) entity: Id,
    pub(crate) outcome: Result<String, BakeError>,
}

#[derive(Default)]
pub(crate) struct Navigating {
    /// It waits here while the designer is in a gesture or in a game.
    pub(crate) baked: Option<Baked>,
    /// The mesh of a component.
    pub(crate) read: RefCell<Option<(Component, Option<Arc<Navmesh>>)>>,
    /// The ends that the path tool has been given, in the scene.
    pub ends: Vec<glam::Vec3>,
}
