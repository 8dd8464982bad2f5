//! Figures in the viewport: which bones show, and when a figure is picked whole.

use super::{framing, space};
use crate::editor::{Editor, keyframes};
use crate::state::picking::distance_to_line;
use crate::state::play;
use backlot_document::components::{Bone, Sprite, Traits};
use backlot_document::{Entity, Id, Scene};
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How near to a bone the pointer must be, in points.
pub(crate) const GRIP: f32 = 7.0;
/// A bone that is shorter on the screen cannot be picked.
pub(crate) const SHORTEST: f32 = 12.0;
const MOST_SHOWN: usize = 1000;

pub(crate) fn figure_bones(editor: &Editor) -> Vec<&Arc<Entity>> {
    editor
        .scene()
        .zip(editor.animator())
        .map(|(scene, root)| bones_of(scene, root.id))
        .unwrap_or_default()
}

/// Points on the screen for each unit of the pointer.
pub(crate) fn zoom_of_view(editor: &Editor) -> f32 {
    if editor.is_spatial() {
        1.0
    } else {
        framing::eye(editor).zoom
    }
}

/// Whether something under the Timeline's Animator is selected, so that its parts are being worked on.
fn is_in_figure(editor: &Editor) -> bool {
    editor
        .selected()
        .take(64)
        .any(|entity| keyframes::target_of(editor, entity).is_some_and(|name| !name.is_empty()))
}

/// A figure is taken whole, with the character that it is on, unless its parts are being worked on.
pub(crate) fn figure_for(editor: &Editor, id: Id) -> Id {
    let figure = |scene: &Scene| {
        let root = scene
            .animator_of(id)
            .filter(|root| scene.children(Some(root.id)).any(|child| child.has::<Bone>()))?;
        let is_open = editor.animator().is_some_and(|animator| animator.id == root.id)
            && (is_in_figure(editor) || editor.timeline().is_posing());
        (!is_open).then(|| {
            scene
                .lineage(root.id)
                .find(|above| play::is_steered(above))
                .unwrap_or(root)
                .id
        })
    };
    editor.scene().and_then(figure).unwrap_or(id)
}

/// The bones that show, with their ends in the view: those of the selected figure, and of any that has nothing else to show.
pub(crate) fn shown_bones(editor: &Editor) -> Vec<(Id, [Vec2; 2])> {
    let Some((world, scene)) = editor.world().zip(editor.scene()) else {
        return Vec::new();
    };
    let all = editor.view().show_bones || editor.tool().rigs();
    let mut known = BTreeMap::new();
    let is_at_work = !editor.selection().is_empty() || editor.timeline().is_posing();
    let chosen = if is_at_work {
        editor.animator().map(|root| root.id)
    } else {
        None
    };
    let shows = |entity: &Arc<Entity>| entity.has::<Sprite>() || entity.has_trait(Traits::GEOMETRY);
    let is_bare = |root: Id| !scene.branch(root).take(256).any(shows);
    let mut is_shown = |id: Id| {
        let root = scene
            .animator_of(id)
            .or(scene.lineage(id).take_while(|above| above.has::<Bone>()).last())
            .map_or(id, |root| root.id);
        *known
            .entry(root)
            .or_insert_with(|| all || chosen == Some(root) || editor.is_carried(root) || is_bare(root))
    };
    let figure_bones: Vec<_> = figure_bones(editor)
        .into_iter()
        .filter_map(|bone| Some((bone.id, world.bone(bone.id)?)))
        .collect();
    let others = world
        .bones()
        .take(MOST_SHOWN)
        .filter(|(id, _)| figure_bones.iter().all(|(known, _)| known != id));
    let bones = figure_bones
        .iter()
        .copied()
        .chain(others)
        .filter(|(id, _)| (is_shown(*id) || editor.selection().contains(id)) && !scene.is_hidden(*id));
    let view = editor.is_spatial().then(|| space::viewpoint(editor));
    let bones: Vec<_> = bones
        .filter_map(|(id, ends)| {
            Some((
                id,
                view.as_ref()
                    .map_or(Some(ends.map(Vec3::truncate)), |view| view.project_line(ends))?,
            ))
        })
        .collect();
    // A small figure that is only being placed must not be hidden, nor taken apart by a drag.
    let is_large = || {
        bones
            .iter()
            .any(|(_, [from, to])| from.distance(*to) * zoom_of_view(editor) > 3.0 * SHORTEST)
    };
    let is_wanted = all
        || editor.timeline().is_posing()
        || is_in_figure(editor)
        || known.iter().any(|(root, shown)| *shown && is_bare(*root));
    if is_wanted || is_large() { bones } else { Vec::new() }
}

/// The bone at a point of the view, and whether that is on its tip.
pub(crate) fn bone_at(editor: &Editor, at: Vec2) -> Option<(Id, bool)> {
    let scene = editor.scene()?;
    let zoom = zoom_of_view(editor);
    let mut bones = shown_bones(editor);
    bones.retain(|(id, [from, to])| from.distance(*to) * zoom >= SHORTEST && !scene.is_locked(*id));
    let nearest = |away: &dyn Fn([Vec2; 2]) -> f32| {
        bones
            .iter()
            .map(|(id, ends)| (*id, away(*ends) * zoom))
            .filter(|(_, away)| *away <= GRIP)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(id, _)| id)
    };
    nearest(&|[_, tip]| tip.distance(at))
        .map(|id| (id, true))
        .or_else(|| nearest(&|ends| distance_to_line(at, ends)).map(|id| (id, false)))
}

pub(crate) fn bones_of(scene: &Scene, root: Id) -> Vec<&Arc<Entity>> {
    scene.figure(root).filter(|entity| entity.has::<Bone>()).collect()
}

pub fn has_skeleton(editor: &Editor) -> bool {
    !figure_bones(editor).is_empty()
}
