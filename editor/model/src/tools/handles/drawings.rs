//! The knobs of a drawn shape: its sides and its corner radius. In 3D, also the points of a polygon or a line.

use super::knob::{Knob, Motion};
use crate::editor::Editor;
use crate::state::tools::toolbox::Tool;
use crate::viewport::space;
use backlot_document::components::{DrawnKind, DrawnShape, Line, Traits};
use backlot_document::{ComponentType, Entity};
use backlot_world::drawing::shape_extent;
use backlot_world::frame;
use glam::{Affine3A, Vec2, Vec3};

/// With more points than this, knobs would only hide the line.
const MOST_POINTS: usize = 256;

pub(super) fn knobs(editor: &Editor, entity: &Entity, frame: Affine3A, knobs: &mut Vec<Knob>) {
    if let Some(shape) = entity.get::<DrawnShape>() {
        let frame = if editor.is_spatial() {
            frame::sheet_place(&frame, shape.face_camera, &space::viewpoint(editor))
        } else {
            frame
        };
        let shapes_it = editor.tool() == Tool::SHAPE && !entity.has_trait(Traits::COLLIDER);
        if shape.kind == DrawnKind::Polygon && editor.is_spatial() {
            of_polygon(shape, frame, knobs);
        } else if shape.kind != DrawnKind::Polygon && (editor.tool() == Tool::SELECT || shapes_it) {
            // With the other tools they would be in the way of the gizmo, or of a collider's knobs.
            of_sides(shape, frame, knobs);
        }
    }
    if let Some(line) = entity.get::<Line>()
        && editor.is_spatial()
    {
        let set = |line: &mut Line, edit: &dyn Fn(&mut Vec<Vec3>)| edit(&mut line.points);
        of_points(&line.points, line.closed, (frame, Motion::Anywhere), set, knobs);
        // The first point is often where the entity is, and would take the drag that is meant for that.
        if editor.tool() != Tool::SELECT && editor.tool() != Tool::SHAPE {
            knobs.retain(|knob| knob.at != Vec3::ZERO);
        }
    }
}

/// A side moves, and the point that lies at the entity's position stays.
fn of_sides(shape: &DrawnShape, frame: Affine3A, knobs: &mut Vec<Knob>) {
    let Some(rect) = shape_extent(shape) else { return };
    for (axis, what) in ["width", "height"].into_iter().enumerate() {
        for side in [0.0, 1.0] {
            let share = side - shape.anchor[axis];
            if share.abs() < 0.05 {
                continue;
            }
            let mut at = rect.centre();
            at[axis] = share * shape.size[axis];
            knobs.push(Knob::of(
                (frame, at.extend(0.0), Motion::Along(Vec3::AXES[axis])),
                what,
                move |shape: &mut DrawnShape, to| shape.size[axis] = (to[axis] / share).max(0.0),
            ));
        }
    }
    if shape.kind == DrawnKind::Rectangle {
        let most = rect.size().min_element() / 2.0;
        let at = rect.min + Vec2::Y * shape.corner_radius.min(most * 0.7);
        knobs.push(Knob::of(
            (frame, at.extend(0.0), Motion::Along(Vec3::Y)),
            "corner radius",
            move |shape: &mut DrawnShape, to| shape.corner_radius = (to.y - rect.min.y).max(0.0).min(most),
        ));
    }
}

fn of_polygon(shape: &DrawnShape, frame: Affine3A, knobs: &mut Vec<Knob>) {
    let lifted = |shape: &DrawnShape| Vec::from_iter(shape.points.iter().map(|point| point.extend(0.0)));
    let set = move |shape: &mut DrawnShape, edit: &dyn Fn(&mut Vec<Vec3>)| {
        let mut points = lifted(shape);
        edit(&mut points);
        shape.points = points.into_iter().map(Vec3::truncate).collect();
    };
    of_points(&lifted(shape), true, (frame, Motion::Flat), set, knobs);
}

/// A knob on each point, and one between each two that adds a point. `set` lets an edit change a component's points.
fn of_points<T: ComponentType>(
    points: &[Vec3],
    closed: bool,
    (frame, motion): (Affine3A, Motion),
    set: impl Fn(&mut T, &dyn Fn(&mut Vec<Vec3>)) + Copy + Send + 'static,
    knobs: &mut Vec<Knob>,
) {
    for (index, point) in points.iter().copied().enumerate().take(MOST_POINTS) {
        knobs.push(Knob::of((frame, point, motion), "point", move |component, to| {
            set(component, &|points| points[index] = to);
        }));
        let next = if closed {
            points.get((index + 1) % points.len())
        } else {
            points.get(index + 1)
        };
        if let Some(next) = next {
            knobs.push(Knob::of(
                (frame, point.midpoint(*next), motion),
                "shape, with a new point",
                move |component, to| set(component, &|points| points.insert(index + 1, to)),
            ));
        }
    }
}
