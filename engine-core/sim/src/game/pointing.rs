//! What the pointer is over in the scene, behind the screen UI.

use super::Game;
use crate::Pointer;
use crate::physics::Surface;
use backlot_document::components::{Rules, Trigger};
use backlot_document::{Aabb, Entity, Id, Ray};
use glam::Vec3;

impl Game {
    /// In 2D it starts at the point of the scene that shows there.
    fn ray_through(&self, pointer: Pointer, player: Option<u8>) -> Option<Ray> {
        let (pointer, player) = self.in_pane(pointer, player);
        let (mut world, camera) = (self.world.clone(), self.cameras.of(&self.world, player));
        camera.into_iter().for_each(|id| world.set_stance(id, self.stance(id)));
        world.live = true;
        if world.scene().is_spatial() {
            return Some(
                world
                    .viewpoint_of(camera?, pointer.screen.as_vec2())?
                    .ray(pointer.at.as_vec2()),
            );
        }
        let view = camera
            .and_then(|id| world.flat_view(id, pointer.screen))
            .unwrap_or_else(|| world.overview(pointer.screen));
        Some(Ray {
            origin: view
                .matrix()
                .inverse()
                .transform_point2(pointer.at.as_vec2())
                .extend(0.0),
            direction: Vec3::ZERO,
        })
    }

    /// The point of the scene under the pointer; in 3D, with the collider that it is on.
    pub(super) fn pointed_at(&mut self, pointer: Pointer, player: Option<u8>) -> Option<(Vec3, Option<Id>)> {
        const REACH: f32 = 200.0;
        let Ray { origin, direction } = self.ray_through(pointer, player)?;
        if !self.world.scene().is_spatial() {
            return Some((origin, None));
        }
        self.physics
            .prepare(&self.world, Aabb::spanning(origin, origin + direction * REACH));
        let wanted = |surface: &Surface, _: &dyn Fn() -> Option<crate::Hit>| {
            !surface.character || self.heading_for(surface.owner).is_some()
        };
        self.physics
            .ray(origin, direction, REACH, &wanted)
            .map(|(hit, _)| (hit.point, Some(hit.entity)))
    }

    /// In 2D, the frontmost sprite, shape or collider that listens, or that is under what does.
    pub(super) fn under(&mut self, pointer: Pointer, player: Option<u8>) -> Option<Id> {
        let listens = |entity: &Entity| {
            self.roster.scripted.has(entity.id)
                || entity
                    .get::<Rules>()
                    .is_some_and(|rules| rules.rules.iter().any(|rule| rule.when == Trigger::Clicked))
        };
        let scene = self.world.scene();
        let listening = Vec::from_iter(
            scene
                .descendants(None)
                .filter(|entity| listens(entity))
                .map(|entity| entity.id),
        );
        let (point, hit) = self.pointed_at(Some(pointer).filter(|_| !listening.is_empty())?, player)?;
        let (scene, world) = (self.world.scene(), &self.world);
        let covers = |entity: &&std::sync::Arc<Entity>| {
            let placed = world
                .stance(entity.id)
                .carry(self.stance(entity.id).inverse().carry(point))
                .truncate();
            let outline = || {
                backlot_document::Bounds::around(
                    world
                        .collider_lines(entity.id)
                        .iter()
                        .flat_map(|(ends, _)| ends.map(|end| end.truncate())),
                )
            };
            !scene.is_hidden(entity.id)
                && world
                    .bounds_of(entity.id)
                    .or_else(outline)
                    .is_some_and(|bounds| bounds.contains(placed))
        };
        hit.or_else(|| {
            listening
                .iter()
                .flat_map(|id| scene.branch(*id))
                .filter(covers)
                .last()
                .map(|entity| entity.id)
        })
    }
}
