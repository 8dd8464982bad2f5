//! Scenes that hold very much that does nothing, to show what a tick and a frame cost.

use super::making::Making;
use super::path;
use backlot_document::components::{Collider, Collider3d, Sprite, Transform, Transform3d};
use backlot_document::{Asset, AssetKind, Entity, IdSource, Patch, Scene};
use glam::{vec2, vec3};
use std::sync::Arc;

/// Adds so many still, solid things to the first scene, far from its origin. In 2D they are sprites.
pub fn add_idle_things(making: &mut Making, count: usize) {
    let scene_path = path("scenes/a.scene.json");
    let mut scene = Scene::clone(making.document.scene(&scene_path).unwrap());
    let image = making.document.paths(AssetKind::Image).next().cloned();
    let mut ids = IdSource::seeded(2);
    for index in 0..count {
        let column = (index % 300) as f32;
        let row = (index / 300) as f32;
        let mut entity = Entity::new(ids.fresh(), format!("Idle {index}"));
        if scene.is_spatial() {
            entity.set(Transform3d::at(vec3(500.0 + 2.0 * column, 0.0, 2.0 * row)));
            entity.set(Collider3d::default());
        } else {
            entity.set(Transform::at(vec2(8000.0 + 32.0 * column, 32.0 * row)));
            entity.set(Collider::default());
            entity.set(Sprite {
                image: image.clone(),
                ..Sprite::default()
            });
        }
        scene.push(None, entity);
    }
    making
        .document
        .apply(&mut Patch::put_asset(&scene_path, Asset::Scene(Arc::new(scene))));
}
