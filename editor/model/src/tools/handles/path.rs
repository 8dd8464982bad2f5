//! The handles of a Path: its points, the bends of its curves, and the places between them for new points.

use super::knob::{Click, Held, Knob, Motion};
use crate::editor::Editor;
use crate::edits::assets::art_scale;
use crate::state::tools::overlay::Handle;
use backlot_document::components::{Path, PathPoint};
use glam::{Affine3A, Vec3};

fn point_knob(path: &Path, index: usize, frame: Affine3A) -> Knob {
    let mut knob = Knob::of(
        (frame, path.points[index], Motion::Anywhere),
        "point",
        move |edited: &mut Path, to| edited.points[index] = to,
    );
    let is_corner = path.is_corner(index);
    let (hint, verb) = if is_corner {
        ("make it smooth", "Smooth a point of")
    } else {
        ("make it a corner", "Make a corner in")
    };
    knob.clicks
        .push(Click::of(Held::Ctrl, hint, verb, move |edited: &mut Path| {
            edited.edit_points(|points| {
                points[index].is_corner = !is_corner;
                points[index].handle = Vec3::ZERO;
            });
        }));
    // It keeps the points that give it a line, or an inside.
    if path.points.len() > 2 + usize::from(path.closed) {
        knob.clicks.push(Click::of(
            Held::Shift,
            "remove it",
            "Remove a point from",
            move |edited: &mut Path| {
                edited.edit_points(|points| {
                    points.remove(index);
                });
            },
        ));
    }
    if is_corner {
        knob.handle = Handle::Square;
    }
    knob
}

/// A point between two corners is one too.
fn new_point_knob(editor: &Editor, path: &Path, curve: usize, frame: Affine3A) -> Knob {
    let step = if editor.is_spatial() { 0.01 } else { 1.0 };
    let middle = (path.point(curve, 0.5) / step).round() * step;
    let is_corner = path.is_corner(curve) && path.is_corner((curve + 1) % path.points.len());
    let insert = move |edited: &mut Path, position: Vec3| {
        let point = PathPoint {
            position,
            is_corner,
            ..PathPoint::default()
        };
        edited.edit_points(|points| points.insert(curve + 1, point));
    };
    let mut knob = Knob::of((frame, middle, Motion::Anywhere), "shape, with a new point", insert);
    knob.handle = Handle::Dot;
    knob.clicks.push(Click::of(
        Held::Nothing,
        "add a point",
        "Add a point to",
        move |edited| insert(edited, middle),
    ));
    knob
}

pub(super) fn knobs(editor: &Editor, path: &Path, frame: Affine3A, knobs: &mut Vec<Knob>) {
    // Of knobs at one place, the first is taken.
    knobs.extend((0..path.points.len()).map(|index| point_knob(path, index, frame)));
    for (index, point) in path.points.iter().copied().enumerate() {
        let sides = [(-1.0, index > 0), (1.0, index + 1 < path.points.len())];
        for (side, is_inner) in sides {
            if (is_inner || path.closed) && !path.is_corner(index) {
                let mut knob = Knob::of(
                    (frame, point + path.handle(index) * side, Motion::Fine),
                    "curve",
                    move |edited: &mut Path, to| {
                        edited.edit_points(|points| points[index].handle = (to - point) * side)
                    },
                );
                knob.handle = Handle::Dot;
                knobs.push(knob);
            }
        }
    }
    knobs.extend((0..path.curves()).map(|curve| new_point_knob(editor, path, curve, frame)));

    if let Some(last) = path.points.last()
        && !path.closed
    {
        let index = path.points.len() - 1;
        let onwards = path.handle(index).try_normalize();
        let onwards = onwards.unwrap_or((last - path.points[index.saturating_sub(1)]).normalize_or(Vec3::X));
        knobs.push(Knob::of(
            (
                frame,
                (last + onwards * art_scale::metre(editor)).round(),
                Motion::Anywhere,
            ),
            "length, with a new point",
            |edited: &mut Path, to| edited.points.push(to),
        ));
    }
}
