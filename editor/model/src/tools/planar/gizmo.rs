//! The handles that move, rotate and scale the selection.

use crate::editor::Editor;
use crate::state::tools::overlay::{Handle, Ink, Overlay, Shape, circle};
use crate::state::tools::toolbox::Tool;
use crate::viewport::framing;
use backlot_document::Bounds;
use glam::Vec2;

/// The length of an axis and the radius of the ring, in points.
const REACH: f32 = 56.0;
/// How near to a handle the pointer must be, in points.
const GRIP: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Axis(usize),
    Centre,
    Ring,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gizmo {
    pub tool: Tool,
    pub pivot: Vec2,
    pub axes: [Vec2; 2],
    /// Pixels of the scene for each point on the screen.
    pub unit: f32,
}

impl Gizmo {
    /// `None` if the tool has no handles or nothing can be moved.
    pub(crate) fn of(editor: &Editor) -> Option<Self> {
        let scene = editor.scene()?;
        let tool = editor.tool();
        let placed = editor
            .selected()
            .filter(|entity| !entity.has::<backlot_document::components::Widget>());
        let matrices: Vec<_> = placed
            .filter(|entity| !scene.is_locked(entity.id))
            .map(|entity| scene.matrix(Some(entity.id)))
            .collect();
        let pivot = Bounds::around(matrices.iter().map(|matrix| matrix.translation))?.centre();
        // Scale works along an entity's own axes.
        let axes = match matrices[..] {
            [one] if tool == Tool::SCALE => [one.x_axis.normalize_or(Vec2::X), -one.y_axis.normalize_or(Vec2::Y)],
            _ => [Vec2::X, Vec2::NEG_Y],
        };
        (!matches!(tool, Tool::SELECT | Tool::SHAPE)).then(|| Self {
            tool,
            pivot,
            axes,
            unit: 1.0 / framing::eye(editor).zoom,
        })
    }

    pub(crate) fn part_at(&self, point: Vec2) -> Option<Part> {
        let offset = (point - self.pivot) / self.unit;
        if self.tool == Tool::ROTATE {
            return ((offset.length() - REACH).abs() <= GRIP).then_some(Part::Ring);
        }
        if offset.abs().max_element() <= GRIP {
            return Some(Part::Centre);
        }
        // The inner part of an axis lies over the entity itself, where a drag should move freely.
        let on_axis = |axis: &usize| {
            let along = offset.dot(self.axes[*axis]);
            let across = offset.perp_dot(self.axes[*axis]);
            (REACH / 2.0..=REACH + 1.5 * GRIP).contains(&along) && across.abs() <= GRIP
        };
        (0..2).find(on_axis).map(Part::Axis)
    }

    pub(crate) fn draw(&self, hot: Option<Part>, overlay: &mut Overlay) {
        let ink = |part, usual| if hot == Some(part) { Ink::Selection } else { usual };
        if self.tool == Tool::ROTATE {
            overlay.shapes.push(Shape::Outline(
                circle(self.pivot, Vec2::splat(REACH * self.unit)),
                ink(Part::Ring, Ink::Camera),
            ));
            return overlay.shapes.push(Shape::Handle(
                self.pivot + Vec2::X * REACH * self.unit,
                Handle::Square,
                ink(Part::Ring, Ink::Camera),
            ));
        }
        for (index, (axis, usual)) in self.axes.into_iter().zip([Ink::AxisX, Ink::AxisY]).enumerate() {
            let tip = self.pivot + axis * REACH * self.unit;
            let ink = ink(Part::Axis(index), usual);
            let handle = if self.tool == Tool::MOVE {
                Handle::Arrow(axis)
            } else {
                Handle::Square
            };
            overlay
                .shapes
                .extend([Shape::Line([self.pivot, tip], ink), Shape::Handle(tip, handle, ink)]);
        }
        overlay
            .shapes
            .push(Shape::Handle(self.pivot, Handle::Square, ink(Part::Centre, Ink::Hover)));
    }

    /// The length of an axis in the scene.
    pub(crate) fn reach(&self) -> f32 {
        REACH * self.unit
    }
}
