//! The handles of a 2D light, and the outline of what it reaches.

use super::knob::{Knob, Motion};
use crate::editor::Editor;
use crate::state::tools::overlay::{Ink, Overlay, Shape, circle};
use backlot_document::components::{Light2d, LightShape};
use glam::{Affine3A, Quat, Vec2, Vec3};

/// A light turns with its entity, but does not grow with it.
fn unscaled(frame: Affine3A) -> Affine3A {
    let turn = Quat::from_rotation_z(frame.x_axis.truncate().to_angle());
    Affine3A::from_rotation_translation(turn, frame.translation.into())
}

/// The point of a cone's arc that lies a share of the way from its middle to its edge.
fn on_arc(light: &Light2d, share: f32) -> Vec3 {
    Vec2::from_angle(light.angle.to_radians() / 2.0 * share).extend(0.0) * light.range
}

pub(super) fn knobs(light: &Light2d, frame: Affine3A, knobs: &mut Vec<Knob>) {
    let frame = unscaled(frame);
    let ways: &[Vec3] = match light.kind {
        LightShape::Point => &[Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y],
        LightShape::Cone => &[Vec3::X],
    };
    for &way in ways {
        knobs.push(Knob::of(
            (frame, way * light.range, Motion::Along(way)),
            "range",
            move |light: &mut Light2d, to| light.range = to.dot(way).clamp(1.0, 5000.0),
        ));
    }
    if light.kind == LightShape::Cone {
        for side in [-1.0, 1.0] {
            knobs.push(Knob::of(
                (frame, on_arc(light, side), Motion::Flat),
                "cone's width",
                |light: &mut Light2d, to| {
                    light.angle = (2.0 * to.truncate().to_angle().abs().to_degrees())
                        .round()
                        .clamp(1.0, 359.0);
                },
            ));
        }
    }
}

pub(crate) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(scene) = editor.scene().filter(|scene| !scene.is_spatial()) else {
        return;
    };
    for entity in editor.selected().take(64) {
        let Some(light) = entity.get::<Light2d>() else { continue };
        let frame = unscaled(scene.place(Some(entity.id)));
        let outline = match light.kind {
            LightShape::Point => circle(frame.translation.truncate(), Vec2::splat(light.range)),
            LightShape::Cone => {
                let arc = (-24..=24).map(|step| on_arc(light, step as f32 / 24.0));
                arc.chain([Vec3::ZERO])
                    .map(|point| frame.transform_point3(point).truncate())
                    .collect()
            }
        };
        overlay.shapes.push(Shape::Outline(outline, Ink::Light));
    }
}
