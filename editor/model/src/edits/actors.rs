//! The Add menu's ready-made things that move: 3D characters, bodies, platforms and joints.

use super::placement::empty_at;
use super::tree::{Drop, place};
use crate::{Editor, Preset};
use backlot_document::components::{
    Block, BlockShape, Body, BodyKind, Camera3d, CameraMode, Collider, Fire, Joint, JointKind, Mover, Transform3d,
    Walker,
};
use backlot_document::{Aabb, Color, ComponentType, Entity, Id};
use glam::{Vec3, vec2, vec3};
use std::sync::Arc;

impl Editor {
    /// A metre to the right and a metre up, in the scene's units.
    pub(crate) fn metres(&self) -> (Vec3, Vec3) {
        let metre = self.document().settings().metre(self.is_spatial());
        (
            Vec3::X * metre,
            Vec3::Y * if self.is_spatial() { metre } else { -metre },
        )
    }

    /// Where something new goes: in 3D, on the surface in the middle of the view.
    pub(super) fn middle(&self) -> Vec3 {
        if !self.is_spatial() {
            return self.snapped(self.eye().centre, false).extend(0.0);
        }
        let spot = self.spot(self.viewport / 2.0, |_| true);
        let point = self.snapped_spot(spot, false);
        if !spot.is_wall() {
            return point;
        }
        let before = backlot_document::Ray {
            origin: point + spot.normal,
            direction: Vec3::NEG_Y,
        };
        self.cast(before, |_| true).map_or(before.origin, |floor| floor.point)
    }

    /// A loose box, a target, a moving platform or a ladder.
    pub(super) fn add_prop(&mut self, preset: Preset) {
        let (id, middle) = (self.ids.fresh(), self.middle());
        let has_sprite = preset != Preset::Ladder && self.scene().is_some_and(|scene| !scene.is_spatial());
        let sprite = has_sprite.then(|| self.starter_sprite(if preset == Preset::Platform { "lift" } else { "crate" }));
        let Some(scene) = self.scene() else { return };
        let (name, spatial, components): (_, _, &[&str]) = match preset {
            Preset::Platform => ("Platform", vec3(2.5, 0.25, 2.5), &[Mover::NAME]),
            Preset::Target => ("Target", vec3(0.6, 1.2, 0.2), &[Body::NAME]),
            Preset::Ladder => ("Ladder", Vec3::ONE, &[]),
            _ => ("Crate", Vec3::ONE, &[Body::NAME]),
        };
        let mut entity = empty_at(scene, id, name, middle);
        if scene.is_spatial() {
            entity.set(Block {
                size: spatial,
                texture_size: 0.0,
                tint: Color(match preset {
                    Preset::Platform => [0x90, 0xc8, 0xff, 0xff],
                    Preset::Target => [0xff, 0x70, 0x60, 0xff],
                    _ => [0xff, 0xc8, 0x80, 0xff],
                }),
                ..Block::default()
            });
        } else if let Some(sprite) = sprite {
            entity.set(sprite);
        } else {
            entity.set(Collider {
                size: vec2(1.0, 4.0) * self.metres().0.x,
                ladder: true,
                ..Collider::default()
            });
        }
        self.fit_starter(&mut entity);
        components.iter().for_each(|name| self.furnish(&mut entity, name));
        (preset == Preset::Target).then(|| entity.set(super::gameplay::target_health()));
        self.add_entity(self.stepped_aside(entity), Vec::new());
        self.select([id]);
    }

    /// A walker with a body to see and a camera. It goes first in the Outliner, so that the game begins with that camera.
    pub(super) fn add_walker(&mut self, mode: CameraMode) {
        let ([id, body, visor, camera], middle) = ([(); 4].map(|()| self.ids.fresh()), self.middle());
        let (Some(scene), heading) = (self.scene(), (self.orbit().yaw / 15.0).round() * 15.0) else {
            return;
        };
        let stance = Transform3d {
            rotation: Vec3::Y * heading,
            ..Transform3d::at(middle)
        }
        .rounded();
        let part = |part_id: Id, name: &str, at: Vec3, (shape, size): (BlockShape, Vec3), tint: [u8; 4]| {
            let block = Block {
                shape,
                size,
                texture_size: 0.0,
                tint: Color(tint),
                solid: false,
                ..Block::default()
            };
            let mut part = Entity::new(part_id, name).with(Transform3d::at(at)).with(block);
            part.parent = Some(id);
            part
        };
        let body = part(
            body,
            "Body",
            Vec3::ZERO,
            (BlockShape::Cylinder, vec3(0.7, 1.8, 0.7)),
            [0x70, 0xb0, 0xff, 0xff],
        );
        let mut visor = part(
            visor,
            "Visor",
            vec3(0.0, 1.5, -0.25),
            (BlockShape::Box, vec3(0.5, 0.2, 0.3)),
            [0x30, 0x38, 0x50, 0xff],
        );
        visor.parent = Some(body.id);
        let (name, offset) = if mode == CameraMode::Orbit {
            ("Shoulder camera", Vec3::X * 0.7)
        } else {
            ("Eye camera", Vec3::ZERO)
        };
        let lens = Camera3d {
            mode,
            target: Some(id),
            offset,
            field_of_view: 65.0,
            ..Camera3d::default()
        };
        let mut camera = Entity::new(camera, self.free_entity_name(name))
            .with(Transform3d::at(vec3(0.0, 1.6, 0.0)))
            .with(lens);
        camera.parent = Some(id);
        let walker = Entity::new(id, self.free_entity_name("Player"))
            .with(stance)
            .with(Walker::default())
            .with(Fire::default());
        let mut walker = self.at_home(walker);
        self.give_health_if_needed(&mut walker);
        if let Some(first) = scene.children(self.home()).next() {
            walker.order = place(scene, Drop::Before(first.id), 1, &Default::default())
                .1
                .pop()
                .unwrap_or_default();
        }
        self.apply(format!("Add {}", walker.name), self.put([walker, body, visor, camera]));
        self.select([id]);
    }

    /// Joins one selected entity to the world, or two to each other. What it holds becomes a body if it is none.
    pub(super) fn add_joint(&mut self, kind: JointKind) {
        let (id, mut held, (right, up)) = (self.ids.fresh(), self.selected_roots(), self.metres());
        let Some(scene) = self.scene() else { return };
        let is_loose = |entity: &Arc<Entity>| entity.get::<Body>().is_some_and(|body| body.kind == BodyKind::Dynamic);
        // Of two, the loose one is held, or else the smaller, as a wheel is by a cart.
        let extent = |entity: &Arc<Entity>| match scene.is_spatial() {
            true => self
                .branch_box(entity.id)
                .map(|all| (all.centre(), all.size().length())),
            false => self
                .branch_bounds(entity.id)
                .map(|all| (all.centre().extend(0.0), all.size().length())),
        };
        held.sort_by_cached_key(|entity| (!is_loose(entity), extent(entity).map(|(_, size)| size.to_bits())));
        let Some((body, (at, _))) = held.first().and_then(|body| Some((body, extent(body)?))) else {
            return;
        };
        let other = held.get(1).and_then(extent).map(|(there, _)| there - at);
        let end = other.unwrap_or(if kind == JointKind::Pulley {
            right * 4.0
        } else {
            up * 4.0
        });
        let lift = up * 4.0 + up.normalize() * end.dot(up.normalize()).max(0.0);
        let limits = if kind == JointKind::Hinge {
            vec2(-30.0, 30.0)
        } else {
            vec2(-1.0, 1.0) * right.x
        };
        let [end, first_wheel, second_wheel] = [end, lift, lift + end.with_y(0.0)].map(|at| (at * 1e3).round() / 1e3);
        let (body_id, to) = (Some(body.id), held.get(1).map(|other| other.id));
        let joint = Joint {
            kind,
            body: body_id,
            to,
            end,
            first_wheel,
            second_wheel,
            limits,
            ..Joint::default()
        };
        let mut body = Entity::clone(body);
        let mut anchor = empty_at(scene, id, format!("{kind:?}"), at).with(joint);
        // A hinge on an upright slab makes a door: it stands on an edge, and the door comes to rest.
        let is_door = |all: &Aabb| kind == JointKind::Hinge && all.size().y > 3.0 * all.size().x.min(all.size().z);
        if let Some(all) = self
            .branch_box(body.id)
            .filter(|all| scene.is_spatial() && is_door(all))
        {
            let across = if all.size().x > all.size().z { Vec3::X } else { Vec3::Z };
            anchor.set(
                Transform3d {
                    rotation: Vec3::X * -90.0,
                    ..Transform3d::at(at - across * all.size() / 2.0)
                }
                .rounded(),
            );
            body.set(body.get().cloned().unwrap_or(Body {
                drag: 2.0,
                gravity: 0.0,
                ..Body::default()
            }));
        }
        self.furnish(&mut body, Body::NAME);
        self.add_entity(anchor, vec![body]);
        self.select([id]);
    }
}
