//! Making 2D things suit the size of the project's art. Defaults and starter pictures are made for tiles of 16 pixels.

use crate::Editor;
use backlot_document::components::{Camera, Platformer, TopDown, Transform};
use backlot_document::{Entity, Patch, Settings};
use std::sync::Arc;

/// Tiles of this size or more are taken for painted art.
const PAINTED: f32 = 64.0;

/// Multiplies the lengths and speeds of one component, or of all.
pub(crate) fn scale_fields(entity: &mut Entity, by: f32, only: Option<&str>) {
    let has = |name: &str| only.is_none_or(|only| only == name);
    if let Some(platformer) = entity.get::<Platformer>().filter(|_| has("Platformer")).cloned() {
        let [speed, jump_height, climb_speed] =
            [platformer.speed, platformer.jump_height, platformer.climb_speed].map(|value| (value * by).min(5000.0));
        entity.set(Platformer {
            speed,
            jump_height,
            climb_speed,
            ..platformer
        });
    }
    if let Some(top_down) = entity.get::<TopDown>().filter(|_| has("TopDown")).cloned() {
        entity.set(TopDown {
            speed: (top_down.speed * by).min(5000.0),
            ..top_down
        });
    }
    if let Some(camera) = entity.get::<Camera>().filter(|_| has("Camera")).cloned() {
        entity.set(Camera {
            height: (camera.height * by).max(8.0),
            dead_zone: camera.dead_zone * by,
            offset: camera.offset * by,
            ..camera
        });
    }
}

impl Editor {
    /// How many times as large as the defaults things are in this project's 2D scenes.
    pub(crate) fn art_scale(&self) -> f32 {
        self.document().settings().metre(false) / Settings::default().metre
    }

    /// Enlarges a new entity that shows a starter picture to match the project's own art.
    pub(super) fn fit_starter(&self, entity: &mut Entity) {
        if self.art_scale() != 1.0 && self.shows_starter(entity) && entity.transform().scale == glam::Vec2::ONE {
            entity.set(Transform {
                scale: glam::Vec2::splat(self.art_scale()),
                ..entity.transform()
            });
        }
    }

    /// Patches that make a tile of this height the metre of a project that has only starter pictures so far, with all that
    /// is in its 2D scenes.
    pub(super) fn adopting(&self, tile: u32) -> Vec<Patch> {
        let (settings, metre) = (self.document().settings(), (tile as f32).clamp(1.0, 512.0));
        let flat = || self.document().scenes().filter(|(_, scene)| !scene.is_spatial());
        let entities = || flat().flat_map(|(path, scene)| scene.entities().map(move |entity| (path, entity)));
        let is_own_art = |entity: &Entity| {
            !entity.tiles.is_empty()
                || entity.prefab.is_some()
                || (entity.component("Sprite").is_some() && !self.shows_starter(entity))
        };
        if metre == settings.metre
            || settings.metre != Settings::default().metre
            || entities().any(|(_, entity)| is_own_art(entity))
        {
            return Vec::new();
        }
        let by = metre / settings.metre;
        let scaled = |(path, old): (_, &Arc<Entity>)| {
            let (mut new, place) = (Entity::clone(old), old.transform());
            scale_fields(&mut new, by, None);
            if old.has::<Transform>() && old.parent.is_none() {
                let is_solid = ["Sprite", "Collider"].iter().any(|name| old.component(name).is_some());
                new.set(Transform {
                    position: place.position * by,
                    scale: place.scale * if is_solid { by } else { 1.0 },
                    ..place
                });
            }
            Patch::put(path, new)
        };
        let settings = Settings {
            metre,
            gravity: settings.gravity * by,
            pixel_art: metre < PAINTED,
            ..settings.clone()
        };
        entities()
            .map(scaled)
            .chain([Patch::Settings(Arc::new(settings))])
            .collect()
    }
}
