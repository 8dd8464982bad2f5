//! Moving entities by menu and key: nudging, aligning, dropping to the floor and moving to the view.

use super::placement::shifted;
use crate::Editor;
use crate::editor::Stage;
use backlot_document::components::{Camera, Joint, Transform3d};
use backlot_document::{Aabb, Bounds, Entity, Ray, Scene};
use glam::{Vec2, Vec3, vec3};
use std::sync::Arc;

/// Axis 0 is x and 1 is y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alignment {
    /// Lines up the point `share` of the way across each entity.
    Line { axis: usize, share: f32 },
    /// Spaces the centres evenly between the outermost two.
    Spread { axis: usize },
}

/// The entity moved `by` in the scene's space.
pub(crate) fn moved(scene: &Scene, entity: &Entity, by: Vec2) -> Entity {
    shifted(scene, entity, by.extend(0.0))
}

impl Editor {
    /// The selected entities that a move applies to.
    pub(crate) fn movable(&self) -> Vec<Arc<Entity>> {
        let mut roots = if self.is_spatial() {
            self.selected_tops()
        } else {
            self.selected_roots()
        };
        roots.retain(|entity| self.scene().is_some_and(|scene| !scene.locks(entity)));
        roots
    }

    /// The same with the joints that hold them, which a drag takes along.
    pub(crate) fn dragged(&self) -> Vec<Arc<Entity>> {
        let holds = |joint: &&Entity| {
            let body = joint.get::<Joint>().and_then(|settings| settings.body);
            self.play.is_none()
                && !joint.locked
                && !self.is_carried(joint.id)
                && body.is_some_and(|body| self.is_carried(body))
        };
        self.movable()
            .into_iter()
            .chain(
                self.marked::<Joint>()
                    .into_iter()
                    .filter(holds)
                    .map(|joint| Arc::new(joint.clone())),
            )
            .collect()
    }

    /// The entities with a component that shows nothing, such as a joint: in 2D, those in or near the view.
    pub(crate) fn marked<T: backlot_document::ComponentType>(&self) -> Vec<&Entity> {
        let Some(Stage { world, index, .. }) = &self.stage else {
            return Vec::new();
        };
        let marked = world
            .space()
            .marks()
            .filter_map(|(id, _)| world.scene().get(id))
            .map(|entity| &**entity);
        let near = (!self.is_spatial()).then(|| index.near(world, self.seen().grown(256.0)));
        marked
            .chain(near.into_iter().flatten())
            .filter(|entity| entity.has::<T>())
            .collect()
    }

    pub(crate) fn nudge(&mut self, by: Vec2) {
        if self.edits_marked_tiles() {
            return self.nudge_tiles(by.normalize_or_zero().as_ivec2());
        }
        let Some(scene) = self.scene() else { return };
        self.apply(
            self.label("Nudge"),
            self.put(self.dragged().iter().map(|entity| moved(scene, entity, by))),
        );
    }

    pub(crate) fn align(&mut self, alignment: Alignment) {
        let Some(scene) = self.scene() else { return };
        let with_bounds = |entity: Arc<Entity>| Some((self.branch_bounds(entity.id)?, entity));
        let mut items: Vec<_> = self.movable().into_iter().filter_map(with_bounds).collect();
        let Some(all) = items.iter().map(|(bounds, _)| *bounds).reduce(Bounds::union) else {
            return;
        };
        let (axis, share) = match alignment {
            Alignment::Line { axis, share } => (axis, share),
            Alignment::Spread { axis } => (axis, 0.5),
        };
        let point = |bounds: Bounds| bounds.min.lerp(bounds.max, share)[axis];
        items.sort_by(|a, b| point(a.0).total_cmp(&point(b.0)));
        let (first, last) = (point(items[0].0), point(items[items.len() - 1].0));
        let placed = items.iter().enumerate().map(|(index, (bounds, entity))| {
            let target = match alignment {
                Alignment::Line { .. } => point(all),
                Alignment::Spread { .. } => first + (last - first) * index as f32 / (items.len() - 1).max(1) as f32,
            };
            moved(scene, entity, Vec2::AXES[axis] * (target - point(*bounds)))
        });
        self.apply(self.label("Align"), self.put(placed));
    }

    /// Lowers each selected entity onto what is under it, or onto the ground's plane.
    pub(crate) fn drop_to_floor(&mut self) {
        let Some(scene) = self.scene() else { return };
        let dropped = |entity: &Arc<Entity>| {
            let bounds: Aabb = self.branch_box(entity.id)?;
            // From its middle, so that something half sunk comes up.
            let feet = [
                Vec2::ZERO,
                Vec2::ONE,
                Vec2::NEG_ONE,
                Vec2::new(1.0, -1.0),
                Vec2::new(-1.0, 1.0),
            ];
            let rays = feet.map(|foot| Ray {
                origin: bounds.centre() + vec3(foot.x, 0.0, foot.y) * bounds.size() * 0.35,
                direction: Vec3::NEG_Y,
            });
            let floor = rays
                .into_iter()
                .filter_map(|ray| self.cast(ray, |id| !self.is_carried(id)))
                .map(|touch| touch.point.y);
            Some(shifted(
                scene,
                entity,
                Vec3::Y * (floor.reduce(f32::max).unwrap_or(0.0) - bounds.min.y),
            ))
        };
        self.apply(self.label("Drop"), self.put(self.movable().iter().filter_map(dropped)));
    }

    /// Gives the selection the place of the view's own camera. A 2D camera takes its zoom too.
    pub(crate) fn move_to_view(&mut self) {
        if let Some(scene) = self.scene().filter(|scene| !scene.is_spatial()) {
            let (seen, window) = (self.seen(), self.document().settings().window().as_vec2());
            let height = (window.y * (seen.size() / window).min_element())
                .round()
                .clamp(8.0, 1e5);
            let moved = |entity: &Arc<Entity>| {
                let by = seen.centre().round() - scene.matrix(Some(entity.id)).translation;
                let mut moved = shifted(scene, entity, by.extend(0.0));
                entity.get::<Camera>().into_iter().for_each(|camera| {
                    moved.set(Camera {
                        height,
                        ..camera.clone()
                    })
                });
                moved
            };
            return self.apply(self.label("Move"), self.put(self.movable().iter().map(moved)));
        }
        let (Some(scene), view) = (self.scene(), self.orbit().in_perspective().viewpoint(self.viewport)) else {
            return;
        };
        let moved = |entity: &Arc<Entity>| {
            let local = Transform3d::of(
                scene.matrix3d(entity.parent).inverse() * Transform3d::at(view.position).turned(view.turn).matrix(),
            );
            local.matrix().is_finite().then(|| {
                Entity::clone(entity).with(
                    Transform3d {
                        scale: entity.transform3d().scale,
                        ..local
                    }
                    .rounded(),
                )
            })
        };
        self.apply(self.label("Move"), self.put(self.movable().iter().filter_map(moved)));
    }

    /// Moves the selection along the ground's axes that lie most nearly right and down on the screen.
    pub(crate) fn nudge_in_space(&mut self, way: Vec2, far: bool) {
        let (Some(scene), orbit) = (self.scene(), self.orbit()) else {
            return;
        };
        let level = glam::Quat::from_rotation_y(((orbit.yaw / 90.0).round() * 90.0).to_radians());
        let direction = if orbit.axis().is_some_and(|axis| axis != 1) {
            vec3(way.x, -way.y, 0.0)
        } else {
            vec3(way.x, 0.0, way.y)
        };
        let by = (level * direction).round() * if far { self.view.snap_metres } else { 0.01 };
        self.apply(
            self.label("Nudge"),
            self.put(self.dragged().iter().map(|entity| shifted(scene, entity, by))),
        );
    }
}
