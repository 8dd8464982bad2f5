//! Handles that each set one value of the selected entity, in 2D and 3D: a collider's sides, a camera's frame, the ends and
//! limits of a joint, where a mover goes, and the height of a jump.

use super::knob::{Click, Held, Knob, Motion};
use super::{lights, motion, path};
use crate::editor::Editor;
use crate::editor::tool::{Effect, Gesture};
use crate::edits::assets::art_scale;
use crate::state::tools::overlay::{Cursor, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::tools::gestures::ClickOrDrag;
use crate::tools::sketch::Sketch;
use crate::viewport::{figures, framing, space, surfaces};
use backlot_document::components::{
    Bone, Camera, Camera3d, Collider, Collider3d, ColliderShape, Joint, JointKind, Platformer, Projection, SolidShape,
    Traits, Walker,
};
use backlot_document::{ComponentType, Entity, FieldKind};
use backlot_sim::jump_arc;
use backlot_world::frame;
use glam::{Affine3A, Vec2, Vec3, vec3};
use std::sync::Arc;

/// How near to a knob the pointer must be, in points.
const GRIP: f32 = 7.0;
/// How far, in metres, a camera's frustum is drawn.
pub(crate) const FRUSTUM: f32 = 3.0;
/// The radius of the arc between a hinge's limits, in metres.
pub(crate) const ARC: f32 = 1.5;

/// A knob on each side of a box. The opposite side stays, and a `round` shape keeps all its sides equal.
fn sides<T: ComponentType + Clone>(
    frame: Affine3A,
    (offset, size, round): (Vec3, Vec3, bool),
    axes: usize,
    least: f32,
    put: fn(&mut T, Vec3, Vec3),
) -> impl Iterator<Item = Knob> {
    let size = if round {
        Vec3::splat(size.to_array()[..axes].iter().copied().fold(f32::MAX, f32::min))
    } else {
        size
    };
    Vec3::AXES
        .into_iter()
        .take(axes)
        .flat_map(|axis| [axis, -axis])
        .map(move |way| {
            let old = size.dot(way.abs());
            let fine = |sides: Vec3| (sides * 1e4).round() / 1e4;
            Knob::of(
                (frame, offset + way * old / 2.0, Motion::Along(way)),
                "collider",
                move |component, to| {
                    let growth = ((to - offset).dot(way) - old / 2.0).max(least - old);
                    put(
                        component,
                        fine(offset + way * growth / 2.0),
                        fine(size + growth * if round { Vec3::ONE } else { way.abs() }),
                    );
                },
            )
        })
}

fn of_collider(entity: &Entity, frame: Affine3A, knobs: &mut Vec<Knob>) {
    if let Some(walker) = entity.get::<Walker>() {
        let frame = Affine3A::from_translation(frame.translation.into());
        knobs.push(Knob::of(
            (frame, Vec3::Y * walker.height, Motion::Along(Vec3::Y)),
            "height",
            |walker: &mut Walker, to| {
                walker.height = to.y.clamp(0.1, 100.0);
            },
        ));
        knobs.extend([Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| {
            let at = way * walker.radius + Vec3::Y * walker.height / 2.0;
            Knob::of(
                (frame, at, Motion::Along(way)),
                "radius",
                move |walker: &mut Walker, to| walker.radius = to.dot(way).clamp(0.05, 50.0),
            )
        }));
    } else if let Some(collider) = entity
        .get::<Collider3d>()
        .filter(|collider| !matches!(collider.shape, SolidShape::Hull | SolidShape::Mesh))
    {
        let shape = (collider.offset, collider.size, collider.shape == SolidShape::Sphere);
        knobs.extend(sides(
            frame,
            shape,
            3,
            0.01,
            |collider: &mut Collider3d, offset, size| (collider.offset, collider.size) = (offset, size),
        ));
    } else if let Some(collider) = entity
        .get::<Collider>()
        .filter(|collider| !collider.has_points() && collider.shape != ColliderShape::Path)
    {
        let shape = (
            collider.offset.extend(0.0),
            collider.size.extend(0.0),
            collider.shape == ColliderShape::Circle,
        );
        knobs.extend(sides(frame, shape, 2, 1.0, |collider: &mut Collider, offset, size| {
            collider.offset = offset.truncate();
            collider.size = size.truncate();
        }));
    }
}

fn of_camera(editor: &Editor, entity: &Entity, knobs: &mut Vec<Knob>) {
    if let Some(seen) = framing::camera_bounds(editor, entity.id) {
        let frame = Affine3A::from_translation(seen.centre().extend(0.0));
        let half = seen.size() / 2.0;
        knobs.extend(seen.corners().map(|corner| {
            Knob::of(
                (frame, (corner - seen.centre()).extend(0.0), Motion::Flat),
                "camera's height",
                move |camera: &mut Camera, to| {
                    camera.height = ((to.truncate().abs() / half).element_sum() * half.y)
                        .round()
                        .clamp(8.0, 1e5);
                },
            )
        }));
    }
    let window = editor.document().settings().window().as_vec2();
    let Some(seen) = editor
        .world()
        .and_then(|world| frame::viewpoint_of(world, entity.id, window))
    else {
        return;
    };
    let frame = Affine3A::from_rotation_translation(seen.turn, seen.position);
    knobs.extend([1.0, -1.0].map(|side| {
        let at = vec3(0.0, seen.half_extent(FRUSTUM).y * side, -FRUSTUM);
        Knob::of(
            (frame, at, Motion::Along(Vec3::Y)),
            "field of view",
            |camera: &mut Camera3d, to| match camera.projection {
                Projection::Perspective => {
                    camera.field_of_view = (2.0 * to.y.abs().atan2(FRUSTUM)).to_degrees().round().clamp(1.0, 170.0)
                }
                Projection::Orthographic => camera.height = (2.0 * to.y.abs()).max(0.01),
            },
        )
    }));
}

/// Where a joint's two limits are, in its own space.
pub(crate) fn limits(editor: &Editor, joint: &Joint) -> Option<[Vec3; 2]> {
    let place = |limit: f32| match joint.kind {
        JointKind::Hinge => Some(Vec2::from_angle(limit.to_radians()).extend(0.0) * ARC * art_scale::metre(editor)),
        JointKind::Slider => Some(Vec3::X * limit),
        JointKind::Wheel => Some(Vec3::Y * limit),
        _ => None,
    };
    if !joint.limited {
        return None;
    }
    Some([place(joint.limits.x)?, place(joint.limits.y)?])
}

/// Where a platformer character's feet are, and the way that it faces.
pub(crate) fn takeoff(entity: &Entity, frame: Affine3A) -> Affine3A {
    let feet = entity
        .get::<Collider>()
        .map(Collider::extent)
        .map_or(Vec2::ZERO, |extent| extent.centre().with_y(extent.max.y));
    let left = entity
        .get::<backlot_document::components::Sprite>()
        .is_some_and(|sprite| sprite.flip_x);
    Affine3A::from_translation(frame.transform_point3(feet.extend(0.0)))
        * Affine3A::from_scale(vec3(if left { -1.0 } else { 1.0 }, 1.0, 1.0))
}

fn knobs(editor: &Editor) -> Vec<Knob> {
    let (Some(world), Some(entity)) = (editor.world(), editor.sole_selected()) else {
        return Vec::new();
    };
    let mut knobs = Vec::new();
    let frame = world.scene().place(Some(entity.id));
    if world.scene().is_locked(entity.id) || !frame.inverse().is_finite() || editor.tool().builds() {
        return knobs;
    }
    if editor.tool() == Tool::SHAPE {
        of_collider(entity, frame, &mut knobs);
    }
    super::drawings::knobs(editor, entity, frame, &mut knobs);
    of_camera(editor, entity, &mut knobs);
    if let Some(light) = entity.get() {
        lights::knobs(light, frame, &mut knobs);
    }
    if let Some(curve) = entity.get() {
        path::knobs(editor, curve, frame, &mut knobs);
    }
    motion::knobs(editor, entity, &mut knobs);
    for (address, field, value) in entity.fields(editor.document().registry(), |kind| *kind == FieldKind::Place) {
        let applies = entity
            .component(&address.component)
            .is_some_and(|component| field.applies(&component.to_value()));
        // In a game a mover is not where its way begins.
        let applies =
            applies && (!editor.is_playing() || address.component != backlot_document::components::Mover::NAME);
        // In a pose, the tip of a bone pulls its limb.
        let applies = applies && !(editor.timeline().is_posing() && address.component == Bone::NAME);
        let Some(at) = serde_json::from_value(value).ok() else {
            continue;
        };
        if !applies {
            continue;
        }
        // It would be in the way of dragging the entity itself.
        if at == Vec3::ZERO && editor.tool() != Tool::SHAPE {
            continue;
        }
        let what = if address.field == "to" {
            "far end".into()
        } else {
            field.label.to_lowercase()
        };
        let motion = if Traits::of(&address.component).contains(Traits::RIGGING) {
            Motion::Fine
        } else {
            Motion::Anywhere
        };
        let set = move |editor: &Editor, mut entity: Entity, to: Vec3| {
            entity
                .set_field(&address.component, &address.field, serde_json::json!(to))
                .ok();
            editor.put([entity])
        };
        knobs.push(Knob::new((frame, at, motion), &what, Box::new(set)));
    }
    if let Some((joint, ends)) = entity
        .get::<Joint>()
        .and_then(|joint| Some((joint, limits(editor, joint)?)))
    {
        let axis = [(JointKind::Slider, Vec3::X), (JointKind::Wheel, Vec3::Y)]
            .into_iter()
            .find(|(kind, _)| *kind == joint.kind);
        let axis = axis.map(|(_, axis)| axis);
        knobs.extend([0, 1].map(|end| {
            Knob::of(
                (frame, ends[end], axis.map_or(Motion::Flat, Motion::Along)),
                "limit",
                move |joint: &mut Joint, to| {
                    joint.limits[end] = axis.map_or(to.truncate().to_angle().to_degrees().round(), |axis| to.dot(axis));
                },
            )
        }));
    }
    let top = jump_arc(world, entity.id, true)
        .into_iter()
        .min_by(|a, b| a.y.total_cmp(&b.y));
    if let Some((top, platformer)) = top.zip(entity.get::<Platformer>())
        && !editor.is_playing()
        && !editor.timeline().is_posing()
    {
        let place = (
            takeoff(entity, frame),
            vec3(top.x, -platformer.jump_height, 0.0),
            Motion::Along(Vec3::Y),
        );
        knobs.push(Knob::of(place, "jump height", |platformer: &mut Platformer, to| {
            platformer.jump_height = (-to.y).clamp(0.0, 5000.0)
        }));
    }
    knobs
}

fn nearest(editor: &Editor, knobs: &[Knob], at: Vec2) -> Option<usize> {
    let zoom = figures::zoom_of_view(editor);
    let away = knobs
        .iter()
        .enumerate()
        .filter_map(|(index, knob)| Some((index, space::in_view(editor, knob.place())?.distance(at) * zoom)));
    away.filter(|(_, away)| *away <= GRIP)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}

fn draw(editor: &Editor, knobs: &[Knob], hot: Option<usize>, overlay: &mut Overlay) {
    let mut sketch = Sketch::new(editor, overlay);
    for (index, knob) in knobs.iter().enumerate() {
        sketch.handle(
            knob.place(),
            knob.handle,
            if hot == Some(index) { Ink::Selection } else { Ink::Hover },
        );
    }
}

fn explain(editor: &Editor, knob: &Knob, overlay: &mut Overlay) {
    overlay.cursor = Cursor::Grab;
    overlay.hint.push(format!("Drag: change the {}", knob.what));
    overlay.say(
        if editor.is_spatial() && matches!(knob.motion, Motion::Anywhere | Motion::Fine) {
            &["With Shift: up and down"]
        } else {
            &[]
        },
    );
}

/// Draws the knobs. Returns whether the pointer is on one.
pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) -> bool {
    let knobs = knobs(editor);
    let hot = editor.pointer().and_then(|pointer| nearest(editor, &knobs, pointer.at));
    draw(editor, &knobs, hot, overlay);
    let Some(knob) = hot.map(|hot| &knobs[hot]) else {
        return false;
    };
    explain(editor, knob, overlay);
    for click in &knob.clicks {
        let keys = match click.held {
            Held::Nothing => "Click",
            Held::Shift => "Shift+click",
            Held::Ctrl => "Ctrl+click",
        };
        overlay.hint.push(format!("{keys}: {}", click.hint));
    }
    true
}

pub(super) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let mut knobs = knobs(editor);
    let index = nearest(editor, &knobs, pointer.at)?;
    let press = ClickOrDrag::new(editor, pointer, None);
    let entity = editor.sole_selected()?.clone();
    Some(Box::new(Turn {
        knob: knobs.swap_remove(index),
        index,
        entity,
        press,
    }))
}

struct Turn {
    knob: Knob,
    index: usize,
    entity: Arc<Entity>,
    press: ClickOrDrag,
}

impl Turn {
    fn click(&self) -> Option<&Click> {
        if self.press.is_dragged() {
            return None;
        }
        self.knob
            .clicks
            .iter()
            .find(|click| click.held == Held::of(self.press.start))
    }
    /// The point under the pointer that the knob could reach, in its frame.
    fn reach(&self, editor: &Editor, at: Vec2, motion: Motion) -> Option<Vec3> {
        let Knob { frame, at: knob_at, .. } = self.knob;
        if !editor.is_spatial() {
            let point = frame.inverse().transform_point3(at.extend(0.0));
            return Some(if let Motion::Along(way) = motion {
                knob_at + (point - knob_at).project_onto(way)
            } else {
                point
            });
        }
        let view = space::viewpoint(editor);
        let place = self.knob.place();
        let point = match motion {
            Motion::Along(way) => {
                let way = frame.transform_vector3(way).try_normalize()?;
                place + way * view.ray(at).along_line(place, way)?
            }
            Motion::Flat => view.ray(at).on_plane(place, frame.transform_vector3(Vec3::Z))?,
            Motion::Anywhere | Motion::Fine => {
                let facing = if view.forward().y.abs() < 0.1 {
                    view.forward().abs().max_position()
                } else {
                    1
                };
                view.ray(at).on_plane(place, Vec3::AXES[facing])?
            }
        };
        Some(
            frame
                .inverse()
                .transform_point3(place + (point - place).clamp_length_max(1000.0)),
        )
    }
}

impl Gesture for Turn {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let spatial = editor.is_spatial();
        let knob_motion = self.knob.motion;
        let lifted = spatial && pointer.shift && matches!(knob_motion, Motion::Anywhere | Motion::Fine);
        let motion = if lifted {
            Motion::Along(self.knob.frame.inverse().transform_vector3(Vec3::Y))
        } else {
            knob_motion
        };
        let [from, to] = [self.press.start.at, pointer.at].map(|at| self.reach(editor, at, motion));
        let Some((from, to)) = from.zip(to) else {
            return Vec::new();
        };
        if !self.press.is_drag(editor, pointer) {
            return Vec::new();
        }
        let step = match (knob_motion, spatial) {
            (Motion::Anywhere, true) => surfaces::snap_step(editor, pointer.ctrl),
            (Motion::Anywhere, false) if editor.view().snap != pointer.ctrl => editor.view().grid_size.max(1) as f32,
            (_, true) => 0.01,
            (_, false) => 1.0,
        };
        let to = ((self.knob.at + ((to - from) / step).round() * step) * 1e3).round() / 1e3;
        vec![Effect::Patches((self.knob.set)(
            editor,
            Entity::clone(&self.entity),
            to,
        ))]
    }

    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        let clicked = |click: &Click| Effect::Patches((click.set)(editor, Entity::clone(&self.entity), self.knob.at));
        self.click().map(clicked).into_iter().collect()
    }

    fn label(&self, editor: &Editor) -> String {
        match self.click() {
            Some(click) => editor.label(click.verb),
            None => editor.label(&format!("Change the {} of", self.knob.what)),
        }
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        draw(editor, &knobs(editor), Some(self.index), overlay);
        explain(editor, &self.knob, overlay);
        overlay.say(&["Esc: cancel"]);
    }
}
