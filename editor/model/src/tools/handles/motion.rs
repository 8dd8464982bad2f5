//! The overlay of where things go: the path of a keyed position, paths to follow, and in 3D the onion skin.

use super::knob::{Knob, Motion, Setter};
use crate::editor::{Editor, keyframes};

use crate::edits::entities::arrange;
use crate::state::tools::overlay::{Handle, Ink, Overlay};
use crate::tools::sketch::Sketch;
use crate::viewport::{figures, onion_skin, space};
use backlot_document::components::{Bone, Ground, Path, Traits};
use backlot_document::{Asset, Color, Ease, Entity, Patch, Track};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

/// A track with more keys than this is captured, and gets no knobs.
const MOST_KNOBS: usize = 64;
/// How many seconds of a motion path show on each side of the playhead.
const REACH: f32 = 5.0;

/// Takes where a knob has been dragged to.
type Bend = Box<dyn Fn(&mut Track, Vec3) + Send>;

/// The selected entity's track for its position while that is posed, with its index and the space that its keys are in.
fn position_track(editor: &Editor) -> Option<(usize, &Track, Affine3A)> {
    let world = editor.world()?;
    let entity = editor.sole_selected()?;
    if !editor.timeline().is_posing() {
        return None;
    }
    let target = keyframes::target_of(editor, entity)?;
    let wanted = |(_, track): &(usize, &Arc<Track>)| {
        track.target == target && track.field == "position" && Traits::of(&track.component).contains(Traits::TRANSFORM)
    };
    let (index, track) = editor.clip()?.1.tracks.iter().enumerate().find(wanted)?;
    let origin = if track.is_relative() {
        world.scene().own_place(world.at_rest(entity.id)?).translation.into()
    } else {
        Vec3::ZERO
    };
    Some((
        index,
        track,
        world.scene().place(entity.parent) * Affine3A::from_translation(origin),
    ))
}

pub(super) fn knobs(editor: &Editor, entity: &Entity, knobs: &mut Vec<Knob>) {
    let Some((index, track, frame)) = position_track(editor).filter(|(_, track, _)| track.keys.len() <= MOST_KNOBS)
    else {
        return;
    };
    // A knob on the entity itself would take the drag that is meant for that.
    let here = editor
        .scene()
        .and_then(|scene| space::in_view(editor, scene.place(Some(entity.id)).translation.into()));
    let is_clear = |place: Vec3| {
        space::in_view(editor, frame.transform_point3(place))
            .zip(here)
            .is_some_and(|(a, b)| a.distance(b) * figures::zoom_of_view(editor) > 16.0)
    };
    for (at, key) in track.keys.iter().enumerate() {
        let point = key.value.numbers.truncate();
        let mut knob = |place: Vec3, motion, what: &str, change: Bend| {
            let set: Setter = Box::new(move |editor, _, to| {
                let Some((path, mut clip)) = editor.clip().map(|(path, clip)| (path, clip.clone())) else {
                    return Vec::new();
                };
                if let Some(track) = Arc::make_mut(&mut clip).tracks.get_mut(index) {
                    change(Arc::make_mut(track), to);
                }
                vec![Patch::put_asset(path, Asset::Clip(clip))]
            });
            if is_clear(place) {
                knobs.push(Knob::new((frame, place, motion), what, set));
            }
        };
        knob(
            point,
            Motion::Anywhere,
            "key",
            Box::new(move |track, to| track.keys[at].value.numbers = to.extend(0.0)),
        );
        let bends = |(side, _): &(usize, _)| track.keys[at + side - 1].ease == Ease::Bezier;
        for (side, (slope, reach)) in (0..2)
            .filter_map(|side| Some((side, track.handle(at, side)?)))
            .filter(bends)
        {
            // A flat handle would lie on its key.
            let beside = track.keys[at + 2 * side - 1].value.numbers.truncate();
            let arm = Some(slope.truncate() * reach)
                .filter(|arm| *arm != Vec3::ZERO)
                .unwrap_or((beside - point) / 6.0);
            if arm != Vec3::ZERO {
                knob(
                    point + arm,
                    Motion::Fine,
                    "curve",
                    Box::new(move |track, to| track.bend(at, side, ((to - point) / reach).extend(0.0))),
                );
            }
        }
    }
}

pub(crate) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(scene) = editor.scene() else {
        return;
    };
    let mut sketch = Sketch::new(editor, overlay);
    let others = arrange::entities_with::<Path>(editor).into_iter().filter(|entity| {
        editor.view().show_cameras && !editor.selection().contains(&entity.id) && !entity.has::<Ground>()
    });
    for (entity, path) in editor
        .selected()
        .take(64)
        .map(|entity| &**entity)
        .chain(others.take(64))
        .filter_map(|entity| Some((entity, entity.get::<Path>()?)))
    {
        let frame = scene.place(Some(entity.id));
        let selected = editor.selection().contains(&entity.id);
        sketch.path(
            &path
                .line()
                .into_iter()
                .map(|at| frame.transform_point3(at))
                .collect::<Vec<_>>(),
            if selected { Ink::Future } else { Ink::Camera },
        );
        if selected {
            for (index, point) in path.points.iter().enumerate() {
                let shows = [index > 0, index + 1 < path.points.len()].map(|inner| f32::from(inner || path.closed));
                sketch.line(
                    [-shows[0], shows[1]].map(|side| frame.transform_point3(point + path.handle(index) * side)),
                    Ink::Guide,
                );
            }
        }
    }
    if let Some(((_, track, frame), (_, clip))) = position_track(editor).zip(editor.clip()) {
        let from = (editor.timeline().time() - REACH).max(0.0);
        let to = (editor.timeline().time() + REACH).min(clip.length);
        let points: Vec<_> = (0..=120)
            .map(|step| {
                frame.transform_point3(
                    track
                        .numbers_at(from + (to - from) * step as f32 / 120.0, false)
                        .truncate(),
                )
            })
            .collect();
        sketch.path(&points, Ink::Future);
        for point in points.iter().step_by(6) {
            sketch.handle(*point, Handle::Dot, Ink::Future);
        }
    }
    onion_skin(editor, &mut sketch);
}

/// Bones as lines, and what else moves as boxes.
fn onion_skin(editor: &Editor, sketch: &mut Sketch) {
    let world = editor.world().filter(|world| world.scene().is_spatial());
    let (Some(world), Some(rig), Some((clip, _))) = (world, editor.timeline().rig(), editor.clip()) else {
        return;
    };
    for (time, tint) in onion_skin::onion_times(editor) {
        let ink = Ink::Own(Color(
            (tint.with_w(tint.w * 2.0) * 255.0).to_array().map(|part| part as u8),
        ));
        for (id, place) in rig.places(world, Some(clip), time) {
            let now = world.scene().place(Some(id));
            match world.scene().get(id).and_then(|entity| entity.get::<Bone>()) {
                Some(bone) => sketch.line([place.translation.into(), place.transform_point3(bone.tip)], ink),
                None if place.abs_diff_eq(now, 1e-3) || world.space().slots_of(id).next().is_none() => {}
                None => {
                    if let Some(bounds) = space::branch_box(editor, id) {
                        sketch.cuboid(bounds, &(place * now.inverse()), ink);
                    }
                }
            }
        }
    }
}
