//! What the gestures of 2D and 3D share: telling a click from a drag, box selection and snapping.

use crate::editor::Editor;
use crate::editor::tool::{Effect, Gesture};
use crate::state::tools::overlay::{Ink, Overlay, Shape};
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::viewport::{figures, hits};
use backlot_document::{Bounds, Id};
use glam::{Affine2, Vec2};
use std::collections::BTreeSet;

/// How far, in points, the pointer must go before a press becomes a drag.
const DRAG_START: f32 = 4.0;
pub(super) const ANGLE_STEP: f32 = 15.0;
pub(super) const SCALE_STEP: f32 = 0.25;

pub(super) fn snapped(value: f32, step: f32) -> f32 {
    (value / step).round() * step
}

pub(super) fn snap_hint(editor: &Editor) -> &'static str {
    if editor.view().snap {
        "Ctrl: no snap"
    } else {
        "Ctrl: snap"
    }
}

pub(super) fn verb(tool: Tool) -> &'static str {
    match tool {
        Tool::ROTATE => "Rotate",
        Tool::SCALE => "Scale",
        _ => "Move",
    }
}

/// A press that is a click unless the pointer goes far enough.
pub(crate) struct ClickOrDrag {
    pub start: Pointer,
    pub clicked: Option<Id>,
    pub before: BTreeSet<Id>,
    dragged: bool,
}

impl ClickOrDrag {
    pub(super) fn new(editor: &Editor, start: Pointer, clicked: Option<Id>) -> Self {
        Self {
            start,
            clicked,
            before: editor.selection().clone(),
            dragged: false,
        }
    }

    pub(super) fn is_drag(&mut self, editor: &Editor, pointer: Pointer) -> bool {
        let zoom = figures::zoom_of_view(editor);
        self.dragged |= pointer.at.distance(self.start.at) * zoom >= DRAG_START;
        self.dragged
    }

    pub(super) fn is_dragged(&self) -> bool {
        self.dragged
    }

    pub(super) fn release(&self) -> Vec<Effect> {
        if self.dragged {
            return Vec::new();
        }
        let clicked: BTreeSet<Id> = self.clicked.into_iter().collect();
        let selection = if self.start.shift {
            &self.before ^ &clicked
        } else {
            clicked
        };
        vec![Effect::Select(selection)]
    }
}

pub(crate) struct BoxSelect {
    press: ClickOrDrag,
    end: Vec2,
}

impl BoxSelect {
    pub(super) fn new(press: ClickOrDrag) -> Self {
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
        let mut selection = if self.press.start.shift {
            self.press.before.clone()
        } else {
            Default::default()
        };
        selection.extend(hits::pick_box(editor, Bounds::spanning(self.press.start.at, self.end)));
        vec![Effect::Select(selection)]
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
