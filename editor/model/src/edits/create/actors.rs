//! The Add menu's ready-made things that move: 3D characters, bodies, platforms and joints.

use super::adding;
use super::preset::Preset;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::edits::assets::{art_scale, starters};
use crate::edits::components::furnishing;
use crate::edits::placement::{self, Drop, empty_at};
use crate::viewport::{framing, space};
use backlot_document::components::{
    Block, BlockShape, Body, BodyKind, Camera3d, CameraMode, Collider, Fire, Joint, JointKind, Mover, Transform3d,
    Walker,
};
use backlot_document::{Aabb, Color, ComponentType, Entity, Id};
use glam::{Vec3, vec2, vec3};
use std::sync::Arc;

/// A loose box, a target, a moving platform or a ladder.
pub(super) fn add_prop(editor: &mut Editor, preset: Preset) {
    let id = editor.fresh_id();
    let middle = placement::middle_of_view(editor);
    let has_sprite = preset != Preset::Ladder && editor.scene().is_some_and(|scene| !scene.is_spatial());
    let sprite =
        has_sprite.then(|| starters::starter_sprite(editor, if preset == Preset::Platform { "lift" } else { "crate" }));
    let Some(scene) = editor.scene() else { return };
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
            size: vec2(1.0, 4.0) * art_scale::metre(editor),
            ladder: true,
            ..Collider::default()
        });
    }
    starters::fit_starter(editor, &mut entity);
    for name in components {
        furnishing::furnish(editor, &mut entity, name);
    }
    if preset == Preset::Target {
        entity.set(furnishing::target_health());
    }
    let entity = adding::stepped_aside(editor, entity);
    editor.submit(adding::add_entity(editor, entity, Vec::new()));
}

/// A walker with a body to see and a camera. It goes first in the Outliner, so that the game begins with that camera.
pub(super) fn add_walker(editor: &Editor, mode: CameraMode) -> EditResult {
    let [id, body, visor, camera] = [(); 4].map(|()| editor.fresh_id());
    let middle = placement::middle_of_view(editor);
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let heading = (space::orbit(editor).yaw / 15.0).round() * 15.0;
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
    let mut camera = Entity::new(camera, editor.free_entity_name(name))
        .with(Transform3d::at(vec3(0.0, 1.6, 0.0)))
        .with(lens);
    camera.parent = Some(id);
    let walker = Entity::new(id, editor.free_entity_name("Player"))
        .with(stance)
        .with(Walker::default())
        .with(Fire::default());
    let mut walker = placement::under_default_parent(editor, walker);
    furnishing::give_health_if_needed(editor, &mut walker);
    if let Some(first) = scene.children(placement::default_parent(editor)).next() {
        walker.order = placement::order_at(scene, Drop::Before(first.id));
    }
    let label = format!("Add {}", walker.name);
    Ok(Transaction::new(label, editor.put([walker, body, visor, camera])).selecting([id]))
}

/// Joins one selected entity to the world, or two to each other. What it holds becomes a body if it is none.
pub(super) fn add_joint(editor: &Editor, kind: JointKind) -> EditResult {
    let id = editor.fresh_id();
    let mut held = editor.selected_roots();
    let (right, up) = art_scale::metre_axes(editor);
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let is_loose = |entity: &Arc<Entity>| entity.get::<Body>().is_some_and(|body| body.kind == BodyKind::Dynamic);
    // Of two, the loose one is held, or else the smaller, as a wheel is by a cart.
    let extent = |entity: &Arc<Entity>| {
        if scene.is_spatial() {
            space::branch_box(editor, entity.id).map(|all| (all.centre(), all.size().length()))
        } else {
            framing::branch_bounds(editor, entity.id).map(|all| (all.centre().extend(0.0), all.size().length()))
        }
    };
    held.sort_by_cached_key(|entity| (!is_loose(entity), extent(entity).map(|(_, size)| size.to_bits())));
    let Some((body, (at, _))) = held.first().and_then(|body| Some((body, extent(body)?))) else {
        return Err(Refusal::NothingToEdit);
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
    let body_id = Some(body.id);
    let to = held.get(1).map(|other| other.id);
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
    if let Some(all) = space::branch_box(editor, body.id).filter(|all| scene.is_spatial() && is_door(all)) {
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
    furnishing::furnish(editor, &mut body, Body::NAME);
    adding::add_entity(editor, anchor, vec![body])
}
