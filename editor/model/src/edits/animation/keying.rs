//! Setting keys: by the diamond beside a field, and by command.

use super::clips;
use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, keyframes, menus, posing};
use backlot_document::components::{Bone, Transform, Transform3d};
use backlot_document::{Animation, Asset, ComponentType, Entity, Patch, Track};
use std::sync::Arc;

/// What the diamond beside a field shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyMark {
    Plain,
    /// It has keys, at other times.
    Tracked,
    Keyed,
}

/// Of the first selected entity. `None` if the field cannot be keyed just now.
pub fn key_mark(editor: &Editor, component: &str, field: &str) -> Option<KeyMark> {
    let entity = editor.selected().next()?;
    if editor.is_playing() {
        return None;
    }
    let (Some((_, clip)), Some(target)) = (editor.clip(), keyframes::target_of(editor, entity)) else {
        return Some(KeyMark::Plain);
    };
    Some(
        match clip
            .tracks
            .iter()
            .find(|track| keyframes::is_for(track, target, component, field))
        {
            Some(track) if track.key_at(editor.timeline().time).is_some() => KeyMark::Keyed,
            Some(_) => KeyMark::Tracked,
            None => KeyMark::Plain,
        },
    )
}

/// Keys a field of the selection at the playhead, or takes that key away.
pub fn toggle_key(editor: &mut Editor, component: &str, field: &str) {
    if key_mark(editor, component, field) != Some(KeyMark::Keyed) {
        key_fields(editor, |_, _| vec![(component.into(), field.into())]);
        return editor.commit(editor.label("Key"));
    }
    let time = editor.timeline().time;
    let targets: Vec<String> = editor
        .selected()
        .filter_map(|entity| keyframes::target_of(editor, entity))
        .map(str::to_owned)
        .collect();
    editor.timeline_mut().keys.clear();
    clips::preview_clip(editor, |clip| {
        for track in &mut clip.tracks {
            if targets
                .iter()
                .any(|target| keyframes::is_for(track, target, component, field))
                && let Some(at) = track.key_at(time)
            {
                Arc::make_mut(track).keys.remove(at);
            }
        }
        clip.tracks.retain(|track| !track.keys.is_empty());
    });
    editor.commit(editor.label("Remove a key of"));
}

/// Keys the fields of the selection that have tracks; without any, a bone's rotation or else the position.
fn set_key(editor: &mut Editor) {
    let transform = if editor.is_spatial() {
        Transform3d::NAME
    } else {
        Transform::NAME
    };
    key_fields(editor, |entity, tracks| match tracks {
        [] => vec![(
            transform.into(),
            if entity.has::<Bone>() { "rotation" } else { "position" }.into(),
        )],
        _ => tracks
            .iter()
            .map(|track| (track.component.clone(), track.field.clone()))
            .collect(),
    });
    editor.commit(editor.label("Key"));
}

/// `fields` chooses them for each selected entity, given its tracks. The first key brings an Animator and a clip. A gesture is
/// then open.
pub(super) fn key_fields(editor: &mut Editor, fields: impl Fn(&Entity, &[&Arc<Track>]) -> Vec<(String, String)>) {
    let has_a_target = editor
        .selected()
        .any(|entity| keyframes::target_of(editor, entity).is_some());
    if !has_a_target || editor.clip().is_none() {
        clips::preview_new_clip(editor, None, true);
    }
    posing::pose(editor);
    let (Some(world), Some((path, clip))) = (editor.world(), editor.clip()) else {
        return editor.cancel();
    };
    let mut clip = Animation::clone(clip);
    let mut renamed = Vec::new();
    for shown in editor.selected() {
        let (Some(rest), Some(target)) = (world.at_rest(shown.id), keyframes::target_of(editor, shown)) else {
            continue;
        };
        let mut stored = Entity::clone(rest);
        let tracks: Vec<_> = clip.tracks.iter().filter(|track| track.target == target).collect();
        for (component, field) in fields(shown, &tracks) {
            keyframes::key_value(editor, &mut clip, &mut stored, shown, &component, &field);
        }
        if stored != **rest {
            renamed.push(stored);
        }
    }
    let mut patches = editor.put_stored(renamed);
    patches.push(Patch::put_asset(path, Asset::Clip(Arc::new(clip))));
    editor.timeline_mut().keys.clear();
    editor.preview(patches);
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("SetKey", "Set a key")
        .menu(menus::KEYING, 20)
        .keys(&["K"])
        .keywords("keyframe animation timeline")
        .unless_playing()
        .when(Editor::has_selection)
        .run(set_key);
}
