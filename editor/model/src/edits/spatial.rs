//! The Add menu's ready-made entities for 3D scenes.

use crate::{Editor, Preset};
use backlot_document::components::{
    Billboard, Block, BlockShape, Camera3d, Collider3d, Environment, Light, LightKind, Pickup, Transform3d,
};
use backlot_document::{Color, Entity};
use glam::{Vec3, vec3};

impl Editor {
    /// Adds an entity on the surface in the middle of the view, and selects it. A lamp goes over the selection.
    pub(super) fn add_in_space(&mut self, preset: Preset) {
        // A second one would have no effect.
        let known = self
            .scene()
            .filter(|_| preset == Preset::Environment)
            .and_then(|scene| scene.descendants(None).find(|entity| entity.has::<Environment>()));
        if let Some(id) = known.map(|entity| entity.id) {
            return self.select([id]);
        }
        let (id, spot, view) = (
            self.ids.fresh(),
            self.spot(self.viewport / 2.0, |_| true),
            self.viewpoint(),
        );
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
                let block = Block {
                    shape,
                    size,
                    ..Block::default()
                };
                // A plane lies just clear of what is under it, or the two would flicker.
                let clear = if shape == BlockShape::Plane && spot.entity.is_some() {
                    Vec3::Y * 0.01
                } else {
                    Vec3::ZERO
                };
                let place = self.resting(block.extent(), spot, false);
                Entity::new(id, format!("{shape:?}"))
                    .with(
                        Transform3d {
                            position: place.position + clear,
                            ..place
                        }
                        .rounded(),
                    )
                    .with(block)
            }
            Preset::Light(LightKind::Point) => at("Point light", lamp).with(Light::default()),
            Preset::Light(LightKind::Spot) => Entity::new(id, "Spot light")
                .with(
                    Transform3d {
                        rotation: Vec3::X * -90.0,
                        ..Transform3d::at(lamp + Vec3::Y)
                    }
                    .rounded(),
                )
                .with(Light {
                    kind: LightKind::Spot,
                    ..Light::default()
                }),
            Preset::Light(LightKind::Directional) => {
                let (sun, place) = Light::sun();
                Entity::new(id, "Sun")
                    .with(
                        Transform3d {
                            position: point + Vec3::Y * 4.0,
                            ..place
                        }
                        .rounded(),
                    )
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
                let look = Block {
                    shape,
                    size,
                    texture_size: 0.0,
                    tint: Color([0xff, 0xd8, 0x40, 0xff]),
                    ..Block::default()
                };
                let reach = Collider3d {
                    size,
                    offset: Vec3::Y * size.y / 2.0,
                    sensor: true,
                    ..Collider3d::default()
                };
                let new = at(&format!("{preset:?}"), point + Vec3::Y * lift)
                    .with(look)
                    .with(reach);
                if preset == Preset::Goal {
                    new.with(super::create::goal())
                } else {
                    new.with(Pickup::default())
                }
            }
            Preset::Wall => at("Wall", point).with(Collider3d {
                size: vec3(4.0, 3.0, 0.5),
                offset: Vec3::Y * 1.5,
                ..Collider3d::default()
            }),
            _ => at("Empty", point),
        };
        self.add_entity(self.stepped_aside(entity), Vec::new());
        self.select([id]);
    }
}
