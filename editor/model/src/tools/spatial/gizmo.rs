//! The handles that move, rotate and scale the selection in 3D. They keep their size on the screen.

use crate::editor::Editor;
use crate::state::picking::distance_to_line;
use crate::state::tools::overlay::{Handle, Ink, Overlay, Shape};
use crate::state::tools::toolbox::Tool;
use crate::tools::sketch::{Sketch, ring};
use crate::viewport::space;
use backlot_world::Viewpoint;
use glam::{Quat, Vec2, Vec3};

/// The length of an axis and the radius of a ring, in points.
pub(super) const REACH: f32 = 84.0;
/// How near to a handle the pointer must be, in points.
const GRIP: f32 = 8.0;
const INKS: [Ink; 3] = [Ink::AxisX, Ink::AxisY, Ink::AxisZ];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Axis(usize),
    /// The plane that faces an axis.
    Plane(usize),
    Ring(usize),
    Centre,
}

#[derive(Clone, Debug)]
pub(crate) struct Gizmo {
    pub tool: Tool,
    pub pivot: Vec3,
    pub axes: [Vec3; 3],
    /// The pivot in the view.
    pub centre: Vec2,
    pub view: Viewpoint,
}

impl Gizmo {
    /// `None` if the tool has no handles, or nothing in view can be moved.
    pub(super) fn of(editor: &Editor) -> Option<Self> {
        let tool = editor.tool();
        let view = space::viewpoint(editor);
        let snaps = tool == Tool::MOVE && editor.view().vertex_snap;
        let (pivot, turn) = editor.chosen()?.pivot?;
        if !matches!(tool, Tool::MOVE | Tool::ROTATE | Tool::SCALE) || snaps {
            return None;
        }
        // Scale works along an entity's own axes.
        let turn = if editor.view().local_axes || tool == Tool::SCALE {
            turn
        } else {
            Quat::IDENTITY
        };
        Some(Self {
            tool,
            pivot,
            axes: Vec3::AXES.map(|axis| turn * axis),
            centre: view.project(pivot)?,
            view,
        })
    }

    /// The length of an axis in the scene.
    fn reach(&self) -> f32 {
        REACH * self.view.unit_at(self.pivot)
    }

    /// Towards the viewer.
    pub(super) fn back(&self) -> Vec3 {
        -self.view.ray(self.centre).direction
    }

    /// Where an axis ends in the view, unless it points at the viewer.
    pub(super) fn tip(&self, axis: usize) -> Option<Vec2> {
        self.view
            .project(self.pivot + self.axes[axis] * self.reach())
            .filter(|tip| tip.distance(self.centre) > REACH * 0.2)
    }

    /// A plane's square, unless it is seen edge on.
    fn square(&self, axis: usize) -> Option<Vec<Vec2>> {
        let [a, b] = [1, 2].map(|next| self.axes[(axis + next) % 3] * self.reach());
        let corners = [(0.24, 0.24), (0.46, 0.24), (0.46, 0.46), (0.24, 0.46)]
            .map(|(u, v)| self.view.project(self.pivot + a * u + b * v));
        let faces_viewer = self.axes[axis].dot(self.back()).abs() > 0.2;
        if faces_viewer {
            corners.into_iter().collect()
        } else {
            None
        }
    }

    /// The half of a ring that faces the viewer, or all of it if it is seen flat on.
    fn arcs(&self, axis: usize) -> Vec<[Vec2; 2]> {
        let points = ring(self.pivot, self.axes[axis], self.reach());
        let in_front = |(a, _): &(&Vec3, &Vec3)| (**a - self.pivot).dot(self.back()) > -0.2 * self.reach();
        let lines = points.iter().zip(points.iter().cycle().skip(1)).filter(in_front);
        lines.filter_map(|(a, b)| self.view.project_line([*a, *b])).collect()
    }

    pub(super) fn part_at(&self, at: Vec2) -> Option<Part> {
        let nearest = |found: &mut dyn Iterator<Item = (f32, Part)>| {
            found
                .filter(|(away, _)| *away <= GRIP)
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        if self.tool == Tool::ROTATE {
            let arcs = |axis| {
                self.arcs(axis)
                    .into_iter()
                    .map(move |line| (distance_to_line(at, line), Part::Ring(axis)))
            };
            return nearest(&mut (0..3).flat_map(arcs)).map(|(_, part)| part);
        }
        let inside = |square: Vec<Vec2>| {
            (0..4)
                .map(|at_| {
                    (square[(at_ + 1) % 4] - square[at_])
                        .perp_dot(at - square[at_])
                        .signum()
                })
                .sum::<f32>()
                .abs()
                == 4.0
        };
        let plane = (0..3)
            .find(|axis| self.square(*axis).is_some_and(inside))
            .map(Part::Plane);
        let axis = |axis| {
            Some((
                distance_to_line(at, [self.centre, self.tip(axis)?.lerp(self.centre, -0.14)]),
                Part::Axis(axis),
            ))
        };
        let centre = (at.distance(self.centre) <= GRIP).then_some(Part::Centre);
        let axis = nearest(&mut (0..3).filter_map(axis)).filter(|(away, _)| plane.is_none() || *away <= GRIP / 2.0);
        centre.or(axis.map(|(_, part)| part)).or(plane)
    }

    pub(super) fn draw(&self, hot: Option<Part>, overlay: &mut Overlay) {
        let ink = |part, usual| if hot == Some(part) { Ink::Selection } else { usual };
        for (axis, usual) in INKS.into_iter().enumerate() {
            if self.tool == Tool::ROTATE {
                let arcs = self.arcs(axis);
                let runs = arcs
                    .chunk_by(|a, b| a[1].distance(b[0]) < 0.5)
                    .map(|run| [run[0][0]].into_iter().chain(run.iter().map(|line| line[1])).collect());
                overlay
                    .shapes
                    .extend(runs.map(|points| Shape::Path(points, ink(Part::Ring(axis), usual))));
                continue;
            }
            if let Some(square) = self.square(axis) {
                let ink = ink(Part::Plane(axis), usual);
                overlay
                    .shapes
                    .extend([Shape::Fill(square.clone(), ink), Shape::Outline(square, ink)]);
            }
            if let Some(tip) = self.tip(axis) {
                let ink = ink(Part::Axis(axis), usual);
                let handle = if self.tool == Tool::MOVE {
                    Handle::Arrow((tip - self.centre).normalize())
                } else {
                    Handle::Square
                };
                overlay
                    .shapes
                    .extend([Shape::Line([self.centre, tip], ink), Shape::Handle(tip, handle, ink)]);
            }
        }
        let handle = if self.tool == Tool::ROTATE {
            Handle::Dot
        } else {
            Handle::Square
        };
        Sketch {
            view: Some(self.view.clone()),
            shapes: &mut overlay.shapes,
        }
        .handle(self.pivot, handle, ink(Part::Centre, Ink::Hover));
    }
}
