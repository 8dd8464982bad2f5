//! Pushing and pulling the faces of the selected block.

use super::gizmo::Gizmo;
use super::stroke::metres;
use crate::editor::Editor;
use crate::editor::tool::{Effect, Gesture};
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::tools::gestures::{snap_hint, snapped};
use crate::tools::sketch::Sketch;
use crate::viewport::{space, surfaces};
use backlot_document::Entity;
use backlot_document::components::{Block, BlockShape, Transform3d};
use glam::{Affine3A, Vec2, Vec3};
use std::sync::Arc;

/// How near to a handle the pointer must be, in points.
const GRIP: f32 = 8.0;
const THINNEST: f32 = 0.01;

/// An axis, and 1 or -1 for its side.
type Side = (usize, f32);

#[derive(Clone)]
struct Subject {
    entity: Arc<Entity>,
    block: Block,
    matrix: Affine3A,
}

impl Subject {
    fn of(editor: &Editor) -> Option<Self> {
        let has_handles = matches!(editor.tool(), Tool::SELECT | Tool::BLOCK)
            || (editor.tool() == Tool::MOVE && !editor.view().vertex_snap);
        let scene = editor.scene()?;
        if !has_handles {
            return None;
        }
        let entity = editor
            .sole_selected()
            .filter(|entity| !scene.is_locked(entity.id) && !scene.is_hidden(entity.id))?;
        Some(Self {
            entity: entity.clone(),
            block: entity.get::<Block>()?.clone(),
            matrix: scene.matrix3d(Some(entity.id)),
        })
    }

    fn middle(&self, (axis, side): Side) -> Vec3 {
        let extent = self.block.extent();
        self.matrix
            .transform_point3(extent.centre() + Vec3::AXES[axis] * extent.size() * side / 2.0)
    }

    /// Those that can be dragged from here, with their places in the view, the nearest first.
    fn handles(&self, editor: &Editor) -> Vec<(Side, Vec2)> {
        let view = space::viewpoint(editor);
        let pivot = Gizmo::of(editor).map(|gizmo| gizmo.centre);
        let handle = |side @ (axis, _): Side| {
            let at = view
                .project(self.middle(side))
                .filter(|at| pivot.is_none_or(|pivot| pivot.distance(*at) > 2.0 * GRIP))?;
            let way = self.matrix.transform_vector3(Vec3::AXES[axis]).try_normalize()?;
            (way.dot(view.ray(at).direction).abs() < 0.97 && (axis != 1 || self.block.shape != BlockShape::Plane))
                .then_some((side, at))
        };
        let mut handles: Vec<_> = (0..3)
            .flat_map(|axis| [(axis, 1.0), (axis, -1.0)])
            .filter_map(handle)
            .collect();
        handles.sort_by(|a, b| view.depth(self.middle(a.0)).total_cmp(&view.depth(self.middle(b.0))));
        handles
    }

    fn side_at(&self, editor: &Editor, at: Vec2) -> Option<Side> {
        let near = self
            .handles(editor)
            .into_iter()
            .filter(|(_, handle)| handle.distance(at) <= GRIP);
        near.min_by(|a, b| {
            (a.1.distance(at) / 2.0)
                .floor()
                .total_cmp(&(b.1.distance(at) / 2.0).floor())
        })
        .map(|(side, _)| side)
    }

    fn draw(&self, editor: &Editor, hot: Option<Side>, overlay: &mut Overlay) {
        let mut sketch = Sketch::new(editor, overlay);
        if let Some((axis, side)) = hot {
            let mut face = self.block.extent();
            (face.min[axis], face.max[axis]) = if side > 0.0 {
                (face.max[axis], face.max[axis])
            } else {
                (face.min[axis], face.min[axis])
            };
            sketch.cuboid(face, &self.matrix, Ink::Hover);
        }
        for (side, _) in self.handles(editor).into_iter().rev() {
            sketch.handle(
                self.middle(side),
                Handle::Knob,
                if hot == Some(side) { Ink::Selection } else { Ink::Hover },
            );
        }
    }
}

pub(crate) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let subject = Subject::of(editor)?;
    if pointer.shift {
        return None;
    }
    Some(Box::new(Pull {
        side: subject.side_at(editor, pointer.at)?,
        subject,
        start: pointer.at,
        moved: false,
    }))
}

/// Returns whether the pointer is on a handle.
pub(crate) fn hover(editor: &Editor, overlay: &mut Overlay) -> bool {
    let Some(subject) = Subject::of(editor) else {
        return false;
    };
    let hot = editor.pointer().and_then(|pointer| subject.side_at(editor, pointer.at));
    subject.draw(editor, hot, overlay);
    overlay.cursor = Cursor::Grab;
    overlay.say(&["Drag: push or pull this face"]);
    hot.is_some()
}

struct Pull {
    subject: Subject,
    side: Side,
    start: Vec2,
    moved: bool,
}

impl Gesture for Pull {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        self.moved |= pointer.at.distance(self.start) > 3.0;
        let Subject { entity, block, matrix } = &self.subject;
        let (axis, side) = self.side;
        let view = space::viewpoint(editor);
        let way = matrix.transform_vector3(Vec3::AXES[axis] * side);
        let [from, to] =
            [self.start, pointer.at].map(|at| view.ray(at).along_line(self.subject.middle(self.side), way.normalize()));
        let Some((from, to)) = from.zip(to) else {
            return Vec::new();
        };
        if !self.moved {
            return Vec::new();
        }
        let step = surfaces::snap_step(editor, pointer.ctrl);
        let mut size = block.size;
        let length = snapped(size[axis] * way.length() + to - from, step).max(step.max(THINNEST)) / way.length();
        size[axis] = (length.clamp(THINNEST, 1e5) * 1e4).round() / 1e4;
        // The opposite face stays. The entity stands in the middle of the base, so only the top leaves it where it is.
        let share = if axis == 1 { side.min(0.0) } else { side / 2.0 };
        let transform = entity.transform3d();
        let position = transform
            .matrix()
            .transform_point3(Vec3::AXES[axis] * (size[axis] - block.size[axis]) * share);
        let changed = Entity::clone(entity)
            .with(Block { size, ..block.clone() })
            .with(Transform3d { position, ..transform }.rounded());
        vec![Effect::Patches(editor.put([changed]))]
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label("Resize")
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        let Some(now) = Subject::of(editor) else { return };
        now.draw(editor, Some(self.side), overlay);
        overlay.cursor = Cursor::Move;
        overlay
            .hint
            .push(format!("{} m", now.block.size.to_array().map(metres).join(" × ")));
        overlay.say(&[snap_hint(editor), "Esc: cancel"]);
    }
}
