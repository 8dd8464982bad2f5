//! The Add menu's ready-made entities for 3D scenes, and setting entities down.

use super::placement::shifted;
use crate::{Editor, Preset};
use backlot_document::components::{
    Billboard, Block, BlockShape, Camera, Camera3d, Collider3d, Environment, Light, LightKind, Pickup, Transform3d,
};
use backlot_document::{Aabb, Color, Entity, Ray};
use glam::{Vec2, Vec3, vec3};
use std::sync::Arc;

impl Editor {
    /// Adds an entity on the surface in the middle of the view, and selects it. A lamp goes over the selection.
    pub(super) fn add_in_space(&mut self, preset: Preset) {
        // A second one would have no effect.
        let known = self
            .scene()
            .filter(|_| preset == Preset::Environment)
            .and_then(|scene| scene.descendants(None).find(|own| own.has::<Environment>()));
        if let Some(id) = known.map(|own| own.id) {
            return self.select([id]);
        }
        let (id, spot, view) = (self.ids.fresh(), self.spot(self.viewport / 2.0, |_| true), self.viewpoint());
        let point = self.snapped_spot(spot, false);
        let at = |name: &str, position: Vec3| Entity::new(id, name).with(Transform3d::at(position).rounded());
        let held = self
            .sole_selected()
            .and_then(|entity| self.branch_box(entity.id))
            .filter(|bounds| (0.01..3.0).contains(&bounds.size().max_element()));
        let lamp = held.map_or(point + spot.normal * if spot.is_wall() { 0.5 } else { 2.0 }, |bounds| {
            bounds.centre().with_y(bounds.max.y + 0.2)
        });
        let entity = match preset {
            Preset::Block(shape) => {
                let size = match shape {
                    BlockShape::Ramp | BlockShape::Stairs => vec3(2.0, 1.5, 3.0),
                    BlockShape::Plane => vec3(4.0, 1.0, 4.0),
                    _ => Vec3::splat(2.0),
                };
                let block = Block { shape, size, ..Block::default() };
                // A plane lies just clear of what is under it, or the two would flicker.
                let clear =
                    if shape == BlockShape::Plane && spot.entity.is_some() { Vec3::Y * 0.01 } else { Vec3::ZERO };
                let place = self.resting(block.extent(), spot, false);
                Entity::new(id, format!("{shape:?}"))
                    .with(Transform3d { position: place.position + clear, ..place }.rounded())
                    .with(block)
            }
            Preset::Light(LightKind::Point) => at("Point light", lamp).with(Light::default()),
            Preset::Light(LightKind::Spot) => Entity::new(id, "Spot light")
                .with(Transform3d { rotation: Vec3::X * -90.0, ..Transform3d::at(lamp + Vec3::Y) }.rounded())
                .with(Light { kind: LightKind::Spot, ..Light::default() }),
            Preset::Light(LightKind::Directional) => {
                let (sun, place) = Light::sun();
                Entity::new(id, "Sun")
                    .with(Transform3d { position: point + Vec3::Y * 4.0, ..place }.rounded())
                    .with(sun)
            }
            Preset::Camera => Entity::new(id, "Camera")
                .with(Transform3d::at(view.position).turned(view.turn).rounded())
                .with(Camera3d::default()),
            Preset::Billboard => at("Billboard", point).with(Billboard::default()),
            Preset::Environment => Entity::new(id, "Environment").with(Environment::default()),

            Preset::Pickup | Preset::Goal => {
                let (shape, size, lift) = if preset == Preset::Goal {
                    (BlockShape::Cylinder, vec3(1.5, 0.2, 1.5), 0.0)
                } else {
                    (BlockShape::Sphere, Vec3::splat(0.5), 0.7)
                };
                let look =
                    Block { shape, size, texture_size: 0.0, tint: Color([0xff, 0xd8, 0x40, 0xff]), ..Block::default() };
                let reach = Collider3d { size, offset: Vec3::Y * size.y / 2.0, sensor: true, ..Collider3d::default() };
                let new = at(&format!("{preset:?}"), point + Vec3::Y * lift).with(look).with(reach);
                if preset == Preset::Goal { new.with(super::create::goal()) } else { new.with(Pickup::default()) }
            }
            Preset::Wall => at("Wall", point).with(Collider3d {
                size: vec3(4.0, 3.0, 0.5),
                offset: Vec3::Y * 1.5,
                ..Collider3d::default()
            }),
            _ => at("Empty", point),
        };
        self.add_entity(entity, Vec::new());
        self.select([id]);
    }

    /// Lowers each selected entity onto what is under it, or onto the ground's plane.
    pub(crate) fn drop_to_floor(&mut self) {
        let Some(scene) = self.scene() else { return };
        let dropped = |entity: &Arc<Entity>| {
            let bounds: Aabb = self.branch_box(entity.id)?;
            // From its middle, so that something half sunk comes up.
            let feet = [Vec2::ZERO, Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
            let rays = feet.map(|foot| Ray {
                origin: bounds.centre() + vec3(foot.x, 0.0, foot.y) * bounds.size() * 0.35,
                direction: Vec3::NEG_Y,
            });
            let floor =
                rays.into_iter().filter_map(|ray| self.cast(ray, |id| !self.is_carried(id))).map(|touch| touch.point.y);
            Some(shifted(scene, entity, Vec3::Y * (floor.reduce(f32::max).unwrap_or(0.0) - bounds.min.y)))
        };
        self.apply(self.label("Drop"), self.put(self.movable().iter().filter_map(dropped)));
    }

    /// Gives the selection the place of the view's own camera. A 2D camera takes its zoom too.
    pub(crate) fn move_to_view(&mut self) {
        if let Some(scene) = self.scene().filter(|scene| !scene.is_spatial()) {
            let (seen, window) = (self.seen(), self.document().settings().window().as_vec2());
            let height = (window.y * (seen.size() / window).min_element()).round().clamp(8.0, 1e5);
            let moved = |entity: &Arc<Entity>| {
                let by = seen.centre().round() - scene.matrix(Some(entity.id)).translation;
                let mut moved = shifted(scene, entity, by.extend(0.0));
                entity.get::<Camera>().into_iter().for_each(|camera| moved.set(Camera { height, ..camera.clone() }));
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
                Entity::clone(entity).with(Transform3d { scale: entity.transform3d().scale, ..local }.rounded())
            })
        };
        self.apply(self.label("Move"), self.put(self.movable().iter().filter_map(moved)));
    }

    /// Moves the selection along the ground's axes that lie most nearly right and down on the screen.
    pub(crate) fn nudge_in_space(&mut self, way: Vec2, far: bool) {
        let (Some(scene), orbit) = (self.scene(), self.orbit()) else { return };
        let level = glam::Quat::from_rotation_y(((orbit.yaw / 90.0).round() * 90.0).to_radians());
        let own =
            if orbit.axis().is_some_and(|axis| axis != 1) { vec3(way.x, -way.y, 0.0) } else { vec3(way.x, 0.0, way.y) };
        let by = (level * own).round() * if far { self.view.snap_metres } else { 0.01 };
        self.apply(self.label("Nudge"), self.put(self.dragged().iter().map(|entity| shifted(scene, entity, by))));
    }
}
