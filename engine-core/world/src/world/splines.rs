//! Keeps the spline of each 2D path until its Path or its Ground changes.

use super::World;
use crate::spline::Spline;
use backlot_document::components::{Collider, ColliderShape, Ground, Path};
use backlot_document::{Bounds, Component, ComponentType, Entity, Id};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug)]
struct Made {
    path: Component,
    ground: Option<Component>,
    spline: Arc<Spline>,
}

/// The copies of a world share it, as a game and its picture do. They have the same pictures too, or it is made anew.
#[derive(Clone, Debug, Default)]
pub(super) struct SplineCache(Arc<Mutex<BTreeMap<Id, Made>>>);

impl World {
    /// The outline of an entity's Path in a 2D scene, with the ground on it.
    pub fn spline(&self, entity: &Entity) -> Option<Arc<Spline>> {
        let points = entity.get::<Path>()?;
        let path = entity.component(Path::NAME)?;
        let ground = entity.component(Ground::NAME);
        let mut cache = self.splines.0.lock().unwrap_or_else(PoisonError::into_inner);
        match cache.get(&entity.id) {
            Some(made) if made.path == *path && made.ground.as_ref() == ground => return Some(made.spline.clone()),
            // Those of entities that are gone are dropped each time that the cache has doubled.
            None if cache.len().is_power_of_two() => cache.retain(|id, _| self.scene.get(*id).is_some()),
            _ => {}
        }
        let spline = Arc::new(Spline::new(points, entity.get(), &self.assets));
        let made = Made {
            path: path.clone(),
            ground: ground.cloned(),
            spline: spline.clone(),
        };
        cache.insert(entity.id, made);
        Some(spline)
    }

    /// What an entity's ground covers in its own space.
    pub fn ground_rect(&self, entity: &Entity) -> Option<Bounds> {
        entity.get::<Ground>()?;
        self.spline(entity)?.bounds
    }

    /// The same for its collider, in a 2D scene.
    pub fn collider_rect(&self, entity: &Entity) -> Option<Bounds> {
        let collider = entity.get::<Collider>()?;
        if collider.shape == ColliderShape::Path {
            self.spline(entity)?.bounds
        } else {
            Some(collider.extent())
        }
    }
}
