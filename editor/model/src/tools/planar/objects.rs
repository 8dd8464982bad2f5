//! The tools for entities: select, move, rotate and scale.

use super::gizmo::{Gizmo, Part};
use crate::editor::Editor;
use crate::editor::tool::{Effect, Gesture};
use crate::edits::entities::arrange;
use crate::edits::placement::moved;
use crate::state::picking::{is_backdrop, outline};
use crate::state::tools::overlay::{Cursor, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::tools::gestures::{self, ANGLE_STEP, BoxSelect, ClickOrDrag, SCALE_STEP, snap_hint, snapped};
use crate::viewport::{figures, framing, hits};
use backlot_document::{Entity, Id};
use glam::{Vec2, vec2};
use std::sync::Arc;

pub(crate) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let scene = editor.scene()?;
    let gizmo = Gizmo::of(editor);
    // With Shift a click adds to the selection, so the handles step aside.
    let part = match gizmo {
        Some(gizmo) if !pointer.shift => gizmo.part_at(pointer.at),
        _ => None,
    };
    let clicked = hits::pick(editor, pointer.at);
    let grabs = |id: &Id| {
        editor.is_carried(*id) && editor.tool() == Tool::MOVE
            || scene.get(*id).is_some_and(|entity| !is_backdrop(entity))
    };
    let press = ClickOrDrag::new(editor, pointer, clicked);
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

pub(crate) fn hover(editor: &Editor, overlay: &mut Overlay) {
    let Some(world) = editor.world() else { return };
    let gizmo = Gizmo::of(editor);
    let at = editor.pointer().map(|pointer| pointer.at);
    let part = gizmo.zip(at).and_then(|(gizmo, at)| gizmo.part_at(at));
    let under = match at {
        Some(at) if part.is_none() => hits::pick(editor, at).and_then(|id| world.scene().get(id)),
        _ => None,
    };
    if let Some(entity) = under.filter(|entity| !is_backdrop(entity) && !editor.selection().contains(&entity.id))
        && let Some(bounds) = outline(entity, world)
    {
        overlay.outline(bounds, world.scene().matrix(Some(entity.id)), Ink::Hover);
    }
    if let Some(gizmo) = gizmo {
        gizmo.draw(part, overlay);
    }
    match (part, under) {
        (Some(_), _) => {
            overlay.cursor = Cursor::Grab;
            overlay
                .hint
                .push(format!("Drag to {}", gestures::verb(editor.tool()).to_lowercase()));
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

/// Moves, rotates or scales the selection.
struct Transform {
    press: ClickOrDrag,
    /// The handle that was grabbed; without one, the entity itself is being moved.
    handle: Option<(Gizmo, Part)>,
    /// An entity that the press selects.
    to_select: Option<Id>,
    /// The entities as they were, and the point of them that snaps. Taken once the drag begins.
    originals: Option<(Vec<Arc<Entity>>, Vec2)>,
    readout: String,
}

impl Transform {
    fn new(press: ClickOrDrag, handle: Option<(Gizmo, Part)>, to_select: Option<Id>) -> Self {
        Self {
            press,
            handle,
            to_select,
            originals: None,
            readout: String::new(),
        }
    }

    fn tool(&self) -> Tool {
        self.handle.map_or(Tool::MOVE, |(gizmo, _)| gizmo.tool)
    }

    /// The bottom left corner snaps, so that a sprite stands in its cell.
    fn take_originals(&self, editor: &Editor) -> (Vec<Arc<Entity>>, Vec2) {
        let entities = arrange::dragged_entities(editor);
        let grabbed = entities
            .iter()
            .find(|entity| Some(entity.id) == self.press.clicked)
            .or(entities.first());
        // A platform on its way, or in a pose, is off the grid, so it goes by whole steps.
        let grabbed =
            grabbed.filter(|entity| !editor.is_playing() || !entity.has::<backlot_document::components::Mover>());
        let bounds = match grabbed {
            // The pictures of ground stand out of its points, which are what lies on the grid.
            Some(entity) if entity.has::<backlot_document::components::Ground>() => None,
            Some(entity) if !editor.timeline().is_posing() => framing::branch_bounds(editor, entity.id),
            _ => None,
        };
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
                && !figures::figure_bones(editor).is_empty()
        };
        let invert = if editor.selected().next().is_some_and(is_part) {
            pointer.ctrl != editor.view().snap
        } else {
            pointer.ctrl
        };
        (framing::snap_point(editor, corner + drag, invert) - corner) * axis.map_or(Vec2::ONE, |axis| Vec2::AXES[axis])
    }
}

impl Gesture for Transform {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        if let Some(id) = self.to_select.take() {
            let mut selection = if pointer.shift {
                self.press.before.clone()
            } else {
                Default::default()
            };
            selection.insert(id);
            return vec![Effect::Select(selection)];
        }
        let Some(scene) = editor.scene() else {
            return Vec::new();
        };
        if !self.press.is_drag(editor, pointer) {
            return Vec::new();
        }
        let (entities, corner) = self.originals.take().unwrap_or_else(|| self.take_originals(editor));
        let snap = |value: f32, step: f32, fine: f32| {
            snapped(value, if editor.view().snap != pointer.ctrl { step } else { fine })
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
            Some((gizmo, part)) if gizmo.tool == Tool::SCALE => {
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
        editor.label(gestures::verb(self.tool()))
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        if let Some(gizmo) = Gizmo::of(editor) {
            gizmo.draw(self.handle.map(|(_, part)| part), overlay);
        }
        overlay.cursor = Cursor::Move;
        overlay
            .hint
            .push(format!("{} {}", gestures::verb(self.tool()), self.readout));
        overlay.say(&[snap_hint(editor)]);
        match self.tool() {
            Tool::MOVE => overlay.say(&["Shift: one axis"]),
            Tool::SCALE => overlay.say(&["Shift: both axes"]),
            _ => {}
        }
        overlay.say(&["Esc: cancel"]);
    }
}
