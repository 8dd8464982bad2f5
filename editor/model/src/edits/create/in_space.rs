//! The Add menu's ready-made entities for 3D scenes.

use super::adding;
use super::preset::Preset;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::edits::placement;
use crate::viewport::space;
use crate::viewport::surfaces::{self, Spot};
use backlot_document::components::{
    Billboard, Block, BlockShape, Camera3d, Collider3d, Environment, Light, LightKind, Transform3d,
};
use backlot_document::{Color, Entity, Id};
use backlot_sim::components::Pickup;
use glam::{Vec3, vec3};

/// Adds an entity on the surface in the middle of the view, and selects it. A lamp goes over the selection.
pub(super) fn add_in_space(editor: &Editor, preset: Preset) -> EditResult {
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    // A second one would have no effect.
    if preset == Preset::Environment
        && let Some(known) = scene.descendants(None).find(|entity| entity.has::<Environment>())
    {
        return Ok(Transaction::new("Select", Vec::new()).selecting([known.id]));
    }
    let id = editor.fresh_id();
    let spot = surfaces::spot_at(editor, editor.viewport().size / 2.0, |_| true);
    let point = surfaces::snapped_spot(editor, spot, false);
    let at = |name: &str, position: Vec3| Entity::new(id, name).with(Transform3d::at(position).rounded());
    let entity = match preset {
        Preset::Block(shape) => block(editor, id, shape, spot),
        Preset::Light(kind) => light(editor, id, kind, spot),
        Preset::Camera => {
            let view = space::viewpoint(editor);
            Entity::new(id, "Camera")
                .with(Transform3d::at(view.position).turned(view.turn).rounded())
                .with(Camera3d::default())
        }
        Preset::Billboard => at("Billboard", point).with(Billboard::default()),
        Preset::Environment => Entity::new(id, "Environment").with(Environment::default()),
        Preset::Pickup => golden_sensor(
            at("Pickup", point + Vec3::Y * 0.7),
            BlockShape::Sphere,
            Vec3::splat(0.5),
        )
        .with(Pickup::default()),
        Preset::Goal => {
            golden_sensor(at("Goal", point), BlockShape::Cylinder, vec3(1.5, 0.2, 1.5)).with(adding::goal())
        }
        Preset::Wall => at("Wall", point).with(Collider3d {
            size: vec3(4.0, 3.0, 0.5),
            offset: Vec3::Y * 1.5,
            ..Collider3d::default()
        }),
        _ => at("Empty", point),
    };
    adding::add_from_menu(editor, entity, Vec::new())
}

fn block(editor: &Editor, id: Id, shape: BlockShape, spot: Spot) -> Entity {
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
    let mut place = placement::resting(editor, block.extent(), spot, false);
    // A plane lies just clear of what is under it, or the two would flicker.
    if shape == BlockShape::Plane && spot.entity.is_some() {
        place.position.y += 0.01;
    }
    Entity::new(id, format!("{shape:?}")).with(place.rounded()).with(block)
}

fn light(editor: &Editor, id: Id, kind: LightKind, spot: Spot) -> Entity {
    let point = surfaces::snapped_spot(editor, spot, false);
    let selected = editor
        .sole_selected()
        .and_then(|entity| space::branch_box(editor, entity.id));
    let lamp = match selected.filter(|bounds| (0.01..3.0).contains(&bounds.size().max_element())) {
        Some(holder) => holder.centre().with_y(holder.max.y + 0.2),
        None => point + spot.normal * if spot.is_wall() { 0.5 } else { 2.0 },
    };
    let (name, light, place) = match kind {
        LightKind::Point => ("Point light", Light::default(), Transform3d::at(lamp)),
        LightKind::Spot => {
            let downwards = Transform3d {
                rotation: Vec3::X * -90.0,
                ..Transform3d::at(lamp + Vec3::Y)
            };
            (
                "Spot light",
                Light {
                    kind,
                    ..Light::default()
                },
                downwards,
            )
        }
        LightKind::Directional => {
            let (sun, place) = Light::sun();
            (
                "Sun",
                sun,
                Transform3d {
                    position: point + Vec3::Y * 4.0,
                    ..place
                },
            )
        }
    };
    Entity::new(id, name).with(place.rounded()).with(light)
}

fn golden_sensor(entity: Entity, shape: BlockShape, size: Vec3) -> Entity {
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
    entity.with(look).with(reach)
}
