//! The tools for entities: select, move, rotate and scale.

use super::gizmo::{Gizmo, Part};
use super::{Cursor, Effect, Gesture, Ink, Overlay, Pointer, Shape, Tool, snap_hint, snapped};
use crate::Editor;
use crate::edits::moved;
use crate::picking::{is_backdrop, outline};
use backlot_document::{Bounds, Entity, Id};
use glam::{Affine2, Vec2, vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

/// How far, in points, the pointer must go before a press becomes a drag.
const DRAG_START: f32 = 4.0;
pub(super) const ANGLE_STEP: f32 = 15.0;
pub(super) const SCALE_STEP: f32 = 0.25;

pub(super) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let scene = editor.scene()?;
    let gizmo = Gizmo::of(editor);
    // With Shift a click adds to the selection, so the handles step aside.
    let part = gizmo
        .filter(|_| !pointer.shift)
        .and_then(|gizmo| gizmo.part_at(pointer.at));
    let clicked = editor.pick(pointer.at);
    let grabs = |id: &Id| {
        editor.is_carried(*id) && editor.tool() == Tool::Move
            || scene.get(*id).is_some_and(|entity| !is_backdrop(entity))
    };
    let press = Press::new(editor, pointer, clicked);
    Some(match (gizmo.zip(part), clicked.filter(grabs)) {
        (Some((gizmo, part)), _) => Box::new(Transform::new(press, Some((gizmo, part)), None)),
        (None, Some(id)) => Box::new(Transform::new(
            press,
            None,
            Some(id).filter(|id| !editor.is_carried(*id)),
        )),
        (None, None) => Box::new(BoxSelect::new(press)),
    })
}

pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) {
    let Some(world) = editor.world() else { return };
    let (gizmo, at) = (Gizmo::of(editor), editor.pointer().map(|pointer| pointer.at));
    let part = gizmo.zip(at).and_then(|(gizmo, at)| gizmo.part_at(at));
    let under = at
        .filter(|_| part.is_none())
        .and_then(|at| world.scene().get(editor.pick(at)?));
    if let Some(entity) = under.filter(|entity| !is_backdrop(entity) && !editor.selection.contains(&entity.id)) {
        outline(entity, world)
            .into_iter()
            .for_each(|bounds| overlay.outline(bounds, world.scene().matrix(Some(entity.id)), Ink::Hover));
    }
    gizmo.into_iter().for_each(|gizmo| gizmo.draw(part, overlay));
    match (part, under) {
        (Some(_), _) => {
            overlay.cursor = Cursor::Grab;
            overlay
                .hint
                .push(format!("Drag to {}", verb(editor.tool()).to_lowercase()));
        }
        (None, Some(entity)) => {
            overlay.hint.push(format!("Click: select {}", entity.name));
            overlay.say(&[
                if entity.prefab.is_some() {
                    "Double-click: select its part"
                } else {
                    "Shift+click: add or remove"
                },
                if is_backdrop(entity) {
                    "Drag: box select"
                } else {
                    "Drag: move"
                },
            ]);
        }
        (None, None) => overlay.say(&["Drag: box select", "Middle or Space+drag: pan", "Wheel: zoom"]),
    }
}

pub(super) fn verb(tool: Tool) -> &'static str {
    match tool {
        Tool::Rotate => "Rotate",
        Tool::Scale => "Scale",
        _ => "Move",
    }
}

/// A press that is a click unless the pointer goes far enough.
pub(super) struct Press {
    pub start: Pointer,
    clicked: Option<Id>,
    before: BTreeSet<Id>,
    dragged: bool,
}

impl Press {
    pub(super) fn new(editor: &Editor, start: Pointer, clicked: Option<Id>) -> Self {
        Self {
            start,
            clicked,
            before: editor.selection.clone(),
            dragged: false,
        }
    }

    pub(super) fn is_drag(&mut self, editor: &Editor, pointer: Pointer) -> bool {
        let zoom = editor.zoom_of_view();
        self.dragged |= pointer.at.distance(self.start.at) * zoom >= DRAG_START;
        self.dragged
    }

    pub(super) fn release(&self) -> Vec<Effect> {
        let clicked = BTreeSet::from_iter(self.clicked);
        let selection = if self.start.shift {
            &self.before ^ &clicked
        } else {
            clicked
        };
        Vec::from_iter((!self.dragged).then_some(Effect::Select(selection)))
    }
}

pub(super) struct BoxSelect {
    press: Press,
    end: Vec2,
}

impl BoxSelect {
    pub(super) fn new(press: Press) -> Self {
        Self {
            end: press.start.at,
            press,
        }
    }
}

impl Gesture for BoxSelect {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        self.end = pointer.at;
        if !self.press.is_drag(editor, pointer) {
            return Vec::new();
        }
        let kept = self.press.before.iter().copied().filter(|_| self.press.start.shift);
        vec![Effect::Select(
            kept.chain(editor.pick_box(Bounds::spanning(self.press.start.at, self.end)))
                .collect(),
        )]
    }

    fn release(&mut self, _: &Editor) -> Vec<Effect> {
        self.press.release()
    }

    fn label(&self, _: &Editor) -> String {
        "Select".into()
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        // The other views of a 3D scene have no pointer, and no box.
        if editor.pointer().is_none() {
            return;
        }
        let rect = Bounds::spanning(self.press.start.at, self.end);
        overlay.shapes.push(Shape::Fill(rect.corners().into(), Ink::Selection));
        overlay.outline(rect, Affine2::IDENTITY, Ink::Selection);
        overlay.say(&["Release to select", "Esc: cancel"]);
    }
}

/// Moves, rotates or scales the selection.
struct Transform {
    press: Press,
    /// The handle that was grabbed; without one, the entity itself is being moved.
    handle: Option<(Gizmo, Part)>,
    /// An entity that the press selects.
    to_select: Option<Id>,
    /// The entities as they were, and the point of them that snaps. Taken once the drag begins.
    originals: Option<(Vec<Arc<Entity>>, Vec2)>,
    readout: String,
}

impl Transform {
    fn new(press: Press, handle: Option<(Gizmo, Part)>, to_select: Option<Id>) -> Self {
        Self {
            press,
            handle,
            to_select,
            originals: None,
            readout: String::new(),
        }
    }

    fn tool(&self) -> Tool {
        self.handle.map_or(Tool::Move, |(gizmo, _)| gizmo.tool)
    }

    /// The bottom left corner snaps, so that a sprite stands in its cell.
    fn take_originals(&self, editor: &Editor) -> (Vec<Arc<Entity>>, Vec2) {
        let entities = editor.dragged();
        let grabbed = entities
            .iter()
            .find(|entity| Some(entity.id) == self.press.clicked)
            .or(entities.first());
        // A platform on its way, or in a pose, is off the grid, so it goes by whole steps.
        let grabbed =
            grabbed.filter(|entity| editor.play.is_none() || !entity.has::<backlot_document::components::Mover>());
        let bounds = grabbed
            .filter(|_| !editor.timeline.is_posing())
            .and_then(|entity| editor.branch_bounds(entity.id));
        (
            entities,
            bounds.map_or(Vec2::ZERO, |bounds| vec2(bounds.min.x, bounds.max.y)),
        )
    }

    fn offset(&self, editor: &Editor, pointer: Pointer, corner: Vec2) -> Vec2 {
        let drag = pointer.at - self.press.start.at;
        let axis = match self.handle {
            Some((_, Part::Axis(axis))) => Some(axis),
            _ => pointer.shift.then(|| drag.abs().max_position()),
        };
        // The parts of a figure are finer than the grid, so for them Ctrl turns it on.
        let is_part = |entity: &Arc<Entity>| {
            entity
                .parent
                .and_then(|parent| editor.scene()?.animator_of(parent))
                .is_some()
                && !editor.skeleton().is_empty()
        };
        let invert = if editor.selected().next().is_some_and(is_part) {
            pointer.ctrl != editor.view.snap
        } else {
            pointer.ctrl
        };
        (editor.snapped(corner + drag, invert) - corner) * axis.map_or(Vec2::ONE, |axis| Vec2::AXES[axis])
    }
}

impl Gesture for Transform {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        if let Some(id) = self.to_select.take() {
            let kept = self.press.before.iter().copied().filter(|_| pointer.shift);
            return vec![Effect::Select(kept.chain([id]).collect())];
        }
        let Some(scene) = editor.scene().filter(|_| self.press.is_drag(editor, pointer)) else {
            return Vec::new();
        };
        let (entities, corner) = self.originals.take().unwrap_or_else(|| self.take_originals(editor));
        let snap = |value: f32, step: f32, fine: f32| {
            snapped(value, if editor.view.snap != pointer.ctrl { step } else { fine })
        };
        let place = |entity: &Entity| {
            scene
                .matrix(entity.parent)
                .transform_point2(entity.transform().position)
        };
        let changed: Vec<Entity> = match self.handle {
            Some((gizmo, Part::Ring)) => {
                let angle = snap(
                    (self.press.start.at - gizmo.pivot)
                        .angle_to(pointer.at - gizmo.pivot)
                        .to_degrees(),
                    ANGLE_STEP,
                    1.0,
                );
                self.readout = format!("{angle}°");
                let turn = |entity: &Arc<Entity>| {
                    let arm = place(entity) - gizmo.pivot;
                    let entity = moved(scene, entity, Vec2::from_angle(angle.to_radians()).rotate(arm) - arm);
                    let mut transform = entity.transform();
                    transform.rotation += angle * scene.matrix(entity.parent).matrix2.determinant().signum();
                    entity.with(transform.rounded())
                };
                entities.iter().map(turn).collect()
            }
            Some((gizmo, part)) if gizmo.tool == Tool::Scale => {
                let (way, axes) = match part {
                    Part::Axis(axis) if !pointer.shift => (gizmo.axes[axis], Vec2::AXES[axis]),
                    Part::Axis(axis) => (gizmo.axes[axis], Vec2::ONE),
                    _ => (gizmo.axes[0] + gizmo.axes[1], Vec2::ONE),
                };
                let factor = snap(
                    1.0 + (pointer.at - self.press.start.at).dot(way) / gizmo.reach(),
                    SCALE_STEP,
                    0.01,
                );
                // A scale of zero could never be dragged back.
                let factor = if factor == 0.0 {
                    snap(SCALE_STEP, SCALE_STEP, 0.01)
                } else {
                    factor
                };
                self.readout = format!("×{factor:.2}");
                let growth = axes * (factor - 1.0);
                let scale = |entity: &Arc<Entity>| {
                    let entity = moved(scene, entity, (place(entity) - gizmo.pivot) * growth);
                    let mut transform = entity.transform();
                    transform.scale *= 1.0 + growth;
                    entity.with(transform.rounded())
                };
                entities.iter().map(scale).collect()
            }
            _ => {
                let by = self.offset(editor, pointer, corner);
                self.readout = format!("{:+}, {:+}", by.x.round(), by.y.round());
                entities.iter().map(|entity| moved(scene, entity, by)).collect()
            }
        };
        self.originals = Some((entities, corner));
        vec![Effect::Patches(editor.put(changed))]
    }

    fn release(&mut self, _: &Editor) -> Vec<Effect> {
        if self.handle.is_some() && self.press.clicked.is_none() {
            Vec::new()
        } else {
            self.press.release()
        }
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label(verb(self.tool()))
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        Gizmo::of(editor)
            .into_iter()
            .for_each(|gizmo| gizmo.draw(self.handle.map(|(_, part)| part), overlay));
        overlay.cursor = Cursor::Move;
        overlay.hint.push(format!("{} {}", verb(self.tool()), self.readout));
        overlay.say(&[snap_hint(editor)]);
        match self.tool() {
            Tool::Move => overlay.say(&["Shift: one axis"]),
            Tool::Scale => overlay.say(&["Shift: both axes"]),
            _ => {}
        }
        overlay.say(&["Esc: cancel"]);
    }
}
