//! Which entities a click or a box in the viewport means.

use super::{figures, framing, space};
use crate::editor::Editor;
use crate::state::picking::MARKER_RADIUS;
use crate::state::tools::toolbox::Tool;
use backlot_document::components::{Block, Bone, Camera3d, Light, Traits, Transform3d};
use backlot_document::{Aabb, Bounds, Entity, Id, Overlap};
use backlot_world::{Frustum, frame};
use glam::{Affine3A, Vec2, Vec3};
use std::collections::BTreeSet;

/// With more markers than this in view, only the nearest show.
const MOST_MARKERS: usize = 200;

/// Where an entity's marker stands: that of a block that subtracts is in its middle.
fn marker_place(entity: &Entity, matrix: &Affine3A) -> Vec3 {
    matrix.transform_point3(
        entity
            .get::<Block>()
            .map_or(Vec3::ZERO, |block| block.extent().centre()),
    )
}

/// The markers that show, each with its place in the view, the nearest first. Those behind something are left out,
/// unless they are selected, and those of cuts unless blocks are being worked on.
pub(crate) fn shown_markers(editor: &Editor) -> Vec<(Id, Vec2)> {
    let Some(world) = editor.world() else {
        return Vec::new();
    };
    if !editor.view().show_cameras {
        return Vec::new();
    }
    let view = space::viewpoint(editor);
    let blocking_out = editor.tool() == Tool::BLOCK || editor.selected().take(64).any(|entity| entity.has::<Block>());
    let place = |(id, matrix): (Id, &Affine3A)| {
        let entity = world.scene().get(id).filter(|entity| entity.has::<Transform3d>())?;
        // A body or a character is picked by the parts that it shows.
        let shows = |child: Id| world.space().slots_of(child).next().is_some();
        let acts = entity.has::<Block>() || entity.has::<Light>() || entity.has::<Camera3d>();
        if !acts && world.scene().child_ids(Some(id)).take(8).any(shows) {
            return None;
        }
        if !acts && entity.has_trait(Traits::DRAWN) {
            return None;
        }
        let point = (blocking_out || !entity.has::<Block>()).then(|| marker_place(entity, matrix))?;
        let at = view
            .project(point)
            .filter(|at| Bounds::spanning(Vec2::ZERO, view.size).contains(*at))?;
        Some((view.depth(point), id, at, point))
    };
    let mut found: Vec<_> = world.space().marks().filter_map(place).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let shows = |(_, id, at, point): &(f32, Id, Vec2, Vec3)| {
        let ray = view.ray(*at);
        editor.is_carried(*id)
            || space::cast(editor, ray, |_| true).is_none_or(|touch| touch.distance + 0.5 > ray.origin.distance(*point))
    };
    found
        .into_iter()
        .take(MOST_MARKERS)
        .filter(shows)
        .map(|(_, id, at, _)| (id, at))
        .collect()
}

/// A marker, or else the nearest triangle, of an entity that is not locked.
fn pick_in_space(editor: &Editor, at: Vec2) -> Option<Id> {
    let free = |id: Id| editor.scene().is_some_and(|scene| !scene.is_locked(id));
    let marker = shown_markers(editor)
        .into_iter()
        .find(|(id, place)| place.distance(at) <= MARKER_RADIUS && free(*id));
    if let Some((id, _)) = marker {
        return Some(id);
    }
    let view = space::viewpoint(editor);
    let object = space::cast(editor, view.ray(at), free).map(|touch| (touch.id, touch.distance));
    let drawn = frame::drawn_on_ray(editor.world()?, &view, view.ray(at), free);
    let nearest = drawn.into_iter().chain(object).min_by(|(_, a), (_, b)| a.total_cmp(b));
    nearest.map(|(id, _)| id)
}

/// The objects and markers whose middles lie in a box of the view. A floor is then not taken with all that is on it.
fn pick_box_in_space(editor: &Editor, area: Bounds) -> Vec<Id> {
    let Some(world) = editor.world() else {
        return Vec::new();
    };
    let view = space::viewpoint(editor);
    let matrix = view.matrix();
    let mut found = Vec::new();
    let frustum = Frustum::of(&matrix);
    let inside =
        |point: Vec3| area.contains((matrix.project_point3(point).truncate() * Vec2::new(0.5, -0.5) + 0.5) * view.size);
    world.space().visit(
        |bounds| frustum.overlap(bounds),
        |bounds, slot, _| {
            let centre = bounds.centre();
            if inside(centre) && frustum.overlap(&Aabb::spanning(centre, centre)) != Overlap::Outside {
                found.extend(world.space().object(slot).map(|object| object.id));
            }
        },
    );
    for (id, bounds) in frame::drawn_boxes(world, &view) {
        if view.project(bounds.centre()).is_some_and(|at| area.contains(at)) {
            found.push(id);
        }
    }
    found.extend(
        shown_markers(editor)
            .into_iter()
            .filter(|(_, at)| area.contains(*at))
            .map(|(id, _)| id),
    );
    found.retain(|id| !world.scene().is_locked(*id));
    found
}

/// The entity at a point; in 2D, those that are `favoured` come before what is in front of them.
pub(crate) fn entity_at(editor: &Editor, at: Vec2, favoured: &BTreeSet<Id>) -> Option<Id> {
    let stage = editor.stage()?;
    if let Some((bone, _)) = figures::bone_at(editor, at) {
        return Some(bone);
    }
    if editor.is_spatial() {
        pick_in_space(editor, at)
    } else {
        stage
            .index
            .pick(&stage.world, at, framing::eye(editor).zoom, favoured)
            .map(|entity| entity.id)
    }
}

/// The entity that a click at a point would select. An instance is taken whole, unless one of its parts is selected.
pub fn pick(editor: &Editor, at: Vec2) -> Option<Id> {
    let id = entity_at(editor, at, editor.selection())?;
    let opened = editor
        .selected()
        .take(64)
        .any(|entity| entity.part.is_some_and(|part| part.instance == editor.whole(id)));
    Some(if opened || editor.scene()?.get(id)?.has::<Bone>() {
        id
    } else {
        editor.whole(figures::figure_for(editor, id))
    })
}

/// Selects what is at a point even if it is a part of an instance, as a double-click does.
pub fn select_part(editor: &mut Editor, at: Vec2) {
    if !editor.tool().paints() && !editor.tool().is_passing() {
        editor.select(entity_at(editor, at, &BTreeSet::new()));
    }
}

pub(crate) fn pick_box(editor: &Editor, area: Bounds) -> Vec<Id> {
    let found = match editor.stage() {
        Some(stage) if !editor.is_spatial() => stage.index.pick_box(&stage.world, area),
        _ => pick_box_in_space(editor, area),
    };
    found
        .into_iter()
        .map(|id| editor.whole(figures::figure_for(editor, id)))
        .collect()
}
