//! Puts the pose at the Timeline's playhead on the stage, and takes it off. Scrubbing never changes the document.

use super::Editor;
use backlot_document::components::Animator;
use backlot_document::{Entity, Id};
use backlot_world::{Rig, animation};
use std::sync::Arc;

/// Takes up the Animator that the selection is under, or else one just under that. With nothing selected, the last stays.
pub(crate) fn fit_timeline(editor: &mut Editor) {
    let of = |entity: &Arc<Entity>| {
        let scene = editor.scene()?;
        let below = || {
            scene
                .children(Some(entity.id))
                .take(16)
                .find(|child| child.has::<Animator>())
        };
        scene.animator_of(entity.id).or_else(below).map(|found| found.id)
    };
    let animator = if editor.selected().next().is_none() {
        editor.animator().map(|last| last.id)
    } else {
        editor.selected().take(8).find_map(of)
    };
    if std::mem::replace(&mut editor.timeline.animator, animator) != animator {
        unpose(editor);
        editor.timeline.clip = None;
        editor.timeline.time = 0.0;
    }
    let clips = editor.clips();
    if editor.timeline.clip.as_ref().is_none_or(|clip| !clips.contains(&clip)) {
        let default_clip = editor
            .animator()
            .and_then(|entity| entity.get::<Animator>()?.clip.as_ref())
            .filter(|clip| clips.contains(clip));
        let clip = default_clip.or(clips.first().copied()).cloned();
        editor.timeline.take_clip(clip);
    }
}

/// Is called when the stage has followed the document, which takes the pose off it.
pub(super) fn follow_timeline(editor: &mut Editor) {
    fit_timeline(editor);
    if editor.timeline.rig.take().is_some() {
        pose(editor);
    }
}

/// Shows the playhead's time on the stage.
pub(crate) fn pose(editor: &mut Editor) {
    let timeline = &mut editor.timeline;
    let (Some(root), Some(clip), Some(stage), None) =
        (timeline.animator, &timeline.clip, &mut editor.stage, &editor.play)
    else {
        return unpose(editor);
    };
    if timeline.rig.is_none() {
        timeline.rig = Rig::new(&stage.world, root);
    }
    if let Some(rig) = &timeline.rig {
        let changed = animation::scrub(&mut stage.world, rig, clip, timeline.time);
        show_pose(editor, changed);
    }
}

/// Shows the scene as it was placed.
pub(crate) fn unpose(editor: &mut Editor) {
    editor.timeline.rig = None;
    editor.timeline.played = None;
    editor.timeline.auto_key = false;
    let changed = editor.stage.as_mut().map(|stage| stage.world.unpose());
    show_pose(editor, changed.unwrap_or_default());
}

fn show_pose(editor: &mut Editor, changed: Vec<Id>) {
    let Some(stage) = editor.stage.as_mut() else {
        return;
    };
    if changed.is_empty() {
        return;
    }
    stage.note(Some(changed));
    if !editor.history.is_open() {
        stage.reindex();
    }
    editor.redrawn += 1;
}
