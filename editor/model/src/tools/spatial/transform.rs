//! Selecting, moving, rotating and scaling entities in 3D.

use super::gizmo::{Gizmo, Part, REACH};
use super::stroke::metres;
use crate::editor::Editor;
use crate::editor::tool::{Effect, Gesture};
use crate::edits::entities::arrange;
use crate::edits::placement::{rehomed, shifted};
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::tools::gestures::{ANGLE_STEP, BoxSelect, ClickOrDrag, SCALE_STEP, snap_hint, snapped, verb};
use crate::tools::sketch::Sketch;
use crate::viewport::{hits, space, surfaces};
use backlot_document::components::Transform3d;
use backlot_document::{Aabb, Entity, Id, Ray, Scene};
use glam::{Affine3A, Quat, Vec2, Vec3};
use std::sync::Arc;

/// No drag reaches further than this many times the distance at which it began; near the horizon it would not end.
const FURTHEST: f32 = 20.0;
/// Of a larger mesh, only the triangle under the pointer is snapped to.
const MOST_CORNERS: usize = 20_000;

/// The vertex nearest to the pointer, of the wanted object under it.
pub(crate) fn vertex_at(editor: &Editor, at: Vec2, wanted: impl Fn(Id) -> bool) -> Option<Vec3> {
    const AROUND: f32 = 10.0;
    let view = space::viewpoint(editor);
    let space = editor.world()?.space();
    // A corner lies on the outline, so the pointer is as often just beside the object as on it.
    let tries = [
        Vec2::ZERO,
        Vec2::X,
        Vec2::Y,
        Vec2::NEG_X,
        Vec2::NEG_Y,
        Vec2::ONE,
        Vec2::NEG_ONE,
        Vec2::new(1.0, -1.0),
        Vec2::new(-1.0, 1.0),
    ];
    let corners = |touch: backlot_world::Touch| {
        let all = space
            .slots_of(touch.id)
            .flat_map(|slot| space.corners(slot))
            .take(MOST_CORNERS);
        // Of two in line, the one nearer to the surface that is seen wins.
        let away = |corner: Vec3| {
            Some((
                view.project(corner)?.distance(at) + corner.distance(touch.point) / view.unit_at(corner) * 0.2,
                corner,
            ))
        };
        all.chain(touch.corners)
            .filter_map(away)
            .min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let touches = tries
        .into_iter()
        .filter_map(|shift| space::cast(editor, view.ray(at + shift * AROUND), &wanted));
    touches
        .filter_map(corners)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, corner)| corner)
}

fn snaps_vertices(editor: &Editor) -> bool {
    editor.view().vertex_snap && editor.tool() == Tool::MOVE
}

pub(crate) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let clicked = hits::pick(editor, pointer.at);
    let gizmo = if pointer.shift { None } else { Gizmo::of(editor) };
    let press = ClickOrDrag::new(editor, pointer, clicked);
    let vertex = snaps_vertices(editor)
        .then(|| vertex_at(editor, pointer.at, |id| editor.is_carried(id)))
        .flatten();
    // A 3D view is mostly floor, so a drag that starts on something unselected draws a box.
    let grip = match (
        gizmo.and_then(|gizmo| Some((gizmo.part_at(pointer.at)?, gizmo))),
        vertex,
    ) {
        (Some((part, gizmo)), _) => Grip::Handle(Box::new(gizmo), part),
        (None, Some(vertex)) => Grip::Vertex(vertex),
        _ if editor.tool() == Tool::MOVE && !pointer.shift && clicked.is_some_and(|id| editor.is_carried(id)) => {
            let touch = space::cast(editor, space::viewpoint(editor).ray(pointer.at), |id| {
                editor.is_carried(id)
            });
            Grip::Body(
                touch
                    .map(|touch| touch.point)
                    .or(editor.chosen()?.pivot.map(|(pivot, _)| pivot))?,
            )
        }
        _ => return Some(Box::new(BoxSelect::new(press))),
    };
    Some(Box::new(Drag {
        press,
        grip,
        originals: None,
        readout: String::new(),
        landed: None,
    }))
}

pub(crate) fn hover(editor: &Editor, overlay: &mut Overlay) {
    let gizmo = Gizmo::of(editor);
    let at = editor.pointer().map(|pointer| pointer.at);
    let part = gizmo.as_ref().zip(at).and_then(|(gizmo, at)| gizmo.part_at(at));
    if let Some(gizmo) = &gizmo {
        gizmo.draw(part, overlay);
    }
    let vertex = match at {
        Some(at) if snaps_vertices(editor) => vertex_at(editor, at, |id| editor.is_carried(id)),
        _ => None,
    };
    let under = at.and_then(|at| editor.scene()?.get(hits::pick(editor, at)?));
    match (part, vertex, under) {
        (Some(part), ..) => {
            overlay.cursor = Cursor::Grab;
            overlay.hint.push(match (part, editor.tool()) {
                (Part::Centre, Tool::MOVE) => "Drag to move onto the surface under the pointer".into(),
                (_, tool) => format!("Drag to {}", verb(tool).to_lowercase()),
            });
        }
        (_, Some(vertex), _) => {
            Sketch::new(editor, overlay).handle(vertex, Handle::Square, Ink::Selection);
            overlay.say(&["Drag this corner onto a corner of something else"]);
        }
        (.., Some(entity)) => {
            let moves = editor.is_carried(entity.id) && editor.tool() == Tool::MOVE;
            overlay.hint.push(if moves {
                "Drag: slide".into()
            } else {
                format!("Click: select {}", entity.name)
            });
            overlay.say(if entity.prefab.is_some() {
                &["Double-click: select its part"]
            } else {
                &["Shift+click: add or remove"]
            });
            overlay.say(if moves { &[] } else { &["Drag: box select"] });
        }
        _ => overlay.say(&["Drag: box select"]),
    }
    if part.is_none() && vertex.is_none() {
        overlay.say(&[
            "Middle or Alt+drag: orbit",
            "With Shift: pan",
            "Right button and WASD: fly",
        ]);
    }
}

enum Grip {
    Handle(Box<Gizmo>, Part),
    /// A point of the selection, which slides level, or in the plane of a side view.
    Body(Vec3),
    /// A vertex of the selection, which goes onto another.
    Vertex(Vec3),
}

struct Drag {
    press: ClickOrDrag,
    grip: Grip,
    /// The entities as they were, and for a drag over surfaces what they covered. Taken once the drag begins.
    originals: Option<(Vec<Arc<Entity>>, Aabb)>,
    readout: String,
    /// The vertex that has been snapped to.
    landed: Option<Vec3>,
}

impl Drag {
    fn tool(&self) -> Tool {
        if let Grip::Handle(gizmo, _) = &self.grip {
            gizmo.tool
        } else {
            Tool::MOVE
        }
    }

    /// How far the pointer has gone on the plane through a point that faces one of some axes, snapped along the others.
    fn slide(&self, editor: &Editor, pointer: Pointer, through: Vec3, axes: [Vec3; 3], facing: usize) -> Option<Vec3> {
        let view = space::viewpoint(editor);
        let [from, to] = [self.press.start.at, pointer.at].map(|at| view.ray(at).on_plane(through, axes[facing]));
        let by = (to? - from?).clamp_length_max(view.position.distance(through) * FURTHEST);
        Some(
            [1, 2]
                .map(|next| axes[(facing + next) % 3])
                .into_iter()
                .map(|axis| axis * snapped(by.dot(axis), surfaces::snap_step(editor, pointer.ctrl)))
                .sum(),
        )
    }

    fn offset(&mut self, editor: &Editor, pointer: Pointer, covered: Aabb) -> Option<Vec3> {
        let view = space::viewpoint(editor);
        let others = |id| !editor.is_carried(id);
        let facing = if view.forward().y.abs() < 0.1 {
            view.forward().abs().max_position()
        } else {
            1
        };
        match &self.grip {
            Grip::Handle(gizmo, Part::Axis(axis)) => {
                let [from, to] =
                    [self.press.start.at, pointer.at].map(|at| view.ray(at).along_line(gizmo.pivot, gizmo.axes[*axis]));
                let most = view.position.distance(gizmo.pivot) * FURTHEST;
                Some(
                    gizmo.axes[*axis]
                        * snapped(
                            (to? - from?).clamp(-most, most),
                            surfaces::snap_step(editor, pointer.ctrl),
                        ),
                )
            }
            Grip::Handle(gizmo, Part::Plane(axis)) => self.slide(editor, pointer, gizmo.pivot, gizmo.axes, *axis),
            Grip::Handle(gizmo, _) => {
                let spot = surfaces::spot_at(editor, pointer.at, others);
                let behind = covered
                    .corners()
                    .into_iter()
                    .map(|corner| (gizmo.pivot - corner).dot(spot.normal))
                    .fold(0.0, f32::max);
                Some(surfaces::snapped_spot(editor, spot, pointer.ctrl) + spot.normal * behind - gizmo.pivot)
            }
            Grip::Body(point) => self.slide(editor, pointer, *point, Vec3::AXES, facing),
            Grip::Vertex(vertex) => {
                self.landed = vertex_at(editor, pointer.at, others);
                self.landed
                    .map(|onto| onto - vertex)
                    .or_else(|| self.slide(editor, pointer, *vertex, Vec3::AXES, facing))
            }
        }
    }

    /// In degrees.
    fn angle(&self, gizmo: &Gizmo, axis: Vec3, at: Vec2) -> Option<f32> {
        let start = self.press.start.at;
        if axis.dot(gizmo.back()).abs() < 0.3 {
            // A ring seen edge on rolls as the pointer runs along it.
            let along = gizmo.view.turn.inverse() * axis.cross(gizmo.back());
            return Some(((at - start).dot(Vec2::new(along.x, -along.y).normalize_or_zero()) / REACH).to_degrees());
        }
        let [from, to] = [start, at].map(|at| Some(gizmo.view.ray(at).on_plane(gizmo.pivot, axis)? - gizmo.pivot));
        Some(from?.cross(to?).dot(axis).atan2(from?.dot(to?)).to_degrees())
    }

    /// `None` leaves the entities as the last move had them.
    fn changed(
        &mut self,
        editor: &Editor,
        pointer: Pointer,
        entities: &[Arc<Entity>],
        covered: Aabb,
    ) -> Option<Vec<Entity>> {
        let scene = editor.scene()?;
        let step = |coarse, fine| {
            if editor.view().snap != pointer.ctrl {
                coarse
            } else {
                fine
            }
        };
        let arm = |entity: &Entity, pivot: Vec3| {
            scene
                .matrix3d(entity.parent)
                .transform_point3(entity.transform3d().position)
                - pivot
        };
        match &self.grip {
            Grip::Handle(gizmo, Part::Ring(axis)) => {
                let axis = gizmo.axes[*axis];
                let pivot = gizmo.pivot;
                let angle = snapped(self.angle(gizmo, axis, pointer.at)?, step(ANGLE_STEP, 1.0));
                self.readout = format!("{}°", angle + 0.0);
                Some(
                    entities
                        .iter()
                        .map(|entity| turned(scene, entity, arm(entity, pivot), axis, angle.to_radians()))
                        .collect(),
                )
            }
            Grip::Handle(gizmo, part) if gizmo.tool == Tool::SCALE => {
                let outwards = (self.press.start.at - gizmo.centre).normalize_or_zero();
                let (way, axes) = match *part {
                    Part::Axis(axis) => (outwards, Vec3::AXES[axis]),
                    Part::Plane(axis) => (outwards, Vec3::ONE - Vec3::AXES[axis]),
                    _ => (Vec2::new(1.0, -1.0), Vec3::ONE),
                };
                let least = step(SCALE_STEP, 0.01);
                let factor = snapped(1.0 + (pointer.at - self.press.start.at).dot(way) / REACH, least).max(least);
                self.readout = format!("×{factor:.2}");
                let growth = if pointer.shift { Vec3::ONE } else { axes } * (factor - 1.0);
                let scaled = |entity: &Arc<Entity>| {
                    let apart = (0..3)
                        .map(|axis| gizmo.axes[axis] * arm(entity, gizmo.pivot).dot(gizmo.axes[axis]) * growth[axis]);
                    let entity = shifted(scene, entity, apart.sum());
                    let transform = entity.transform3d();
                    entity.with(
                        Transform3d {
                            scale: transform.scale * (1.0 + growth),
                            ..transform
                        }
                        .rounded(),
                    )
                };
                Some(entities.iter().map(scaled).collect())
            }
            _ => {
                if let (Grip::Handle(_, Part::Centre), [only]) = (&self.grip, entities)
                    && let Some(hung) = rehung(editor, only, covered, pointer)
                {
                    return Some(vec![hung]);
                }
                let by = self.offset(editor, pointer, covered)?;
                self.readout = format!("{} m", by.to_array().map(metres).join(", "));
                Some(entities.iter().map(|entity| shifted(scene, entity, by)).collect())
            }
        }
    }
}

/// Something that hangs with its back to a wall, turned to hang on the wall under the pointer.
fn rehung(editor: &Editor, entity: &Entity, covered: Aabb, pointer: Pointer) -> Option<Entity> {
    let scene = editor.scene()?;
    let others = |id| !editor.is_carried(id);
    let old = scene.matrix3d(entity.parent) * entity.transform3d().matrix();
    let origin = Vec3::from(old.translation);
    let front = Vec3::from(old.z_axis).try_normalize()?;
    let depth = covered
        .corners()
        .into_iter()
        .map(|corner| (origin - corner).dot(front))
        .fold(0.0, f32::max);
    let wall = space::cast(
        editor,
        Ray {
            origin: origin + front * 0.2,
            direction: -front,
        },
        others,
    )?;
    let spot = Some(surfaces::spot_at(editor, pointer.at, others))
        .filter(|spot| spot.is_wall() && wall.distance < depth + 0.35)?;
    let outwards = spot.normal.with_y(0.0).normalize();
    let turn = Affine3A::from_rotation_y(outwards.x.atan2(outwards.z) - front.x.atan2(front.z));
    let position = surfaces::snapped_spot(editor, spot, pointer.ctrl) + outwards * (wall.distance - 0.2);
    let place = Affine3A {
        translation: position.into(),
        ..turn * old
    };
    Some(rehomed(
        scene,
        entity,
        place,
        entity.parent,
        scene.matrix3d(entity.parent),
    ))
}

/// `arm` leads from the pivot to the entity.
fn turned(scene: &Scene, entity: &Entity, arm: Vec3, axis: Vec3, angle: f32) -> Entity {
    if angle == 0.0 {
        return entity.clone();
    }
    let above = scene.matrix3d(entity.parent).matrix3;
    let entity = shifted(scene, entity, Quat::from_axis_angle(axis, angle) * arm - arm);
    let transform = entity.transform3d();
    let axis = (above.inverse() * axis).normalize_or(axis);
    entity.with(transform.turned(Quat::from_axis_angle(axis, angle * above.determinant().signum()) * transform.turn()))
}

impl Gesture for Drag {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        if !self.press.is_drag(editor, pointer) {
            return Vec::new();
        }
        let (entities, covered) = self.originals.take().unwrap_or_else(|| {
            let entities = arrange::dragged_entities(editor);
            if !matches!(self.grip, Grip::Handle(_, Part::Centre)) {
                return (entities, Aabb::default());
            }
            let covered = entities
                .iter()
                .filter_map(|entity| space::branch_box(editor, entity.id))
                .reduce(Aabb::union);
            (entities, covered.unwrap_or_default())
        });
        let changed = self.changed(editor, pointer, &entities, covered);
        self.originals = Some((entities, covered));
        match changed {
            Some(changed) => vec![Effect::Patches(editor.put(changed))],
            None => Vec::new(),
        }
    }

    fn release(&mut self, _: &Editor) -> Vec<Effect> {
        if matches!(self.grip, Grip::Body(_)) {
            self.press.release()
        } else {
            Vec::new()
        }
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label(verb(self.tool()))
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        let hot = if let Grip::Handle(_, part) = self.grip {
            Some(part)
        } else {
            None
        };
        if let Some(gizmo) = Gizmo::of(editor) {
            gizmo.draw(hot, overlay);
        }
        if let Some(vertex) = self.landed {
            Sketch::new(editor, overlay).handle(vertex, Handle::Square, Ink::Selection);
        }
        overlay.cursor = Cursor::Move;
        overlay.hint.push(format!("{} {}", verb(self.tool()), self.readout));
        overlay.say(&[snap_hint(editor)]);
        overlay.say(if self.tool() == Tool::SCALE {
            &["Shift: all axes", "Esc: cancel"]
        } else {
            &["Esc: cancel"]
        });
    }
}
