//! Making and changing an Animator's clips.

use super::playback;
use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{self, Transaction};
use crate::editor::{Editor, keyframes, menus, posing};
use crate::edits::assets::library;
use crate::edits::components::minds;
use backlot_document::components::{Animator, Mind};
use backlot_document::{Animation, Asset, AssetPath, Entity, Id, Machine, Patch, unique_name};
use std::sync::Arc;

/// Shows a change to the Timeline's clip. A gesture is then open.
pub fn preview_clip(editor: &mut Editor, edit: impl FnOnce(&mut Animation)) {
    if let Some((path, mut clip)) = editor.clip().map(|(path, clip)| (path.clone(), clip.clone())) {
        edit(Arc::make_mut(&mut clip));
        library::preview_asset(editor, &path, Asset::Clip(clip));
    }
}

/// Patches that change an entity's Animator, which it gets if it has none.
pub(super) fn with_animator(editor: &Editor, id: Id, change: impl FnOnce(&mut Animator)) -> Vec<Patch> {
    let Some(entity) = editor.world().and_then(|world| world.at_rest(id)) else {
        return Vec::new();
    };
    let mut animator = entity.get().cloned().unwrap_or_default();
    change(&mut animator);
    editor.put_stored([Entity::clone(entity).with(animator)])
}

/// Gives the Timeline's Animator a clip, and takes that up. If there is none, or `for_selection` none that can move the
/// selection, that gets one; several share one on their parent. A gesture is then open.
pub(super) fn preview_new_clip(editor: &mut Editor, clip: Option<Animation>, for_selection: bool) {
    let first = editor.selected().next();
    let parent = first.and_then(|first| first.parent).filter(|parent| {
        editor.selection().len() > 1 && editor.selected().all(|selected| selected.parent == Some(*parent))
    });
    let is_animated = |entity| keyframes::target_of(editor, entity).is_some();
    let known = if for_selection && !editor.selected().any(|entity| is_animated(entity)) {
        None
    } else {
        editor.animator()
    };
    let Some(root) = known
        .or(parent.and_then(|parent| editor.scene()?.get(parent)))
        .or(first)
    else {
        return;
    };
    let mut clip = clip.unwrap_or_else(|| Animation {
        name: if editor.clips().is_empty() { &root.name } else { "Clip" }.into(),
        ..Animation::default()
    });
    clip.name = unique_name(&clip.name, |name| {
        editor
            .clips()
            .iter()
            .any(|path| editor.document().clip(path).is_some_and(|clip| clip.name == name))
    });
    let file = if clip.name.starts_with(&root.name) {
        clip.name.clone()
    } else {
        format!("{} {}", root.name, clip.name)
    };
    let path = editor.document().free_path("clips/", &file, ".clip.json");
    let mut patches = with_animator(editor, root.id, |animator| animator.take_clip(&path));
    patches.push(Patch::put_asset(&path, Asset::Clip(Arc::new(clip))));
    editor.preview(patches);
    playback::choose_clip(editor, &path);
}

fn new_clip(editor: &mut Editor, copy: bool) {
    let clip = match editor.clip() {
        Some((_, clip)) if copy => Some(Animation::clone(clip)),
        _ => None,
    };
    preview_new_clip(editor, clip, false);
    editor.commit(if copy { "Copy the clip" } else { "New clip" });
}

/// Pose mode needs a clip to key, so one is made if need be.
fn begin_posing(editor: &mut Editor) {
    if editor.clip().is_none() {
        new_clip(editor, false);
    }
    posing::pose(editor);
}

/// Patches that make the Timeline's clip the one that its Animator plays in the game.
pub(super) fn autoplay_clip(editor: &Editor) -> Vec<Patch> {
    let (Some(root), Some((path, _))) = (editor.animator(), editor.clip()) else {
        return Vec::new();
    };
    with_animator(editor, root.id, |animator| {
        if let Some(old) = animator.clip.replace(path.clone()) {
            animator.take_clip(&old);
        }
        animator.range.clone_from(&editor.timeline().range);
    })
}

fn is_autoplayed(editor: &Editor) -> bool {
    let played = editor.animator().and_then(|root| root.get::<Animator>()?.clip.as_ref());
    editor.clip().is_some_and(|(path, _)| played == Some(path))
}

fn can_animate(editor: &Editor) -> bool {
    editor.has_selection() || editor.animator().is_some()
}

fn toggle_posing(editor: &mut Editor) {
    if editor.timeline().is_posing() {
        posing::unpose(editor);
    } else {
        begin_posing(editor);
    }
}

/// Gives an entity, or the Animator that it is under, a clip or a state machine.
pub(crate) fn give_motion(editor: &mut Editor, id: Id, path: &AssetPath) {
    if editor.document().machine(path).is_some_and(|machine| machine.mind) {
        return editor.submit(minds::give_mind(editor, id, path));
    }
    let root = editor
        .scene()
        .and_then(|scene| scene.animator_of(id))
        .map_or(id, |root| root.id);
    let is_clip = editor.document().clip(path).is_some();
    let patches = with_animator(editor, root, |animator| {
        if is_clip {
            animator.take_clip(path)
        } else {
            animator.states = Some(path.clone())
        }
    });
    editor.apply(transaction::label_for(editor, "Animate", &[root]), patches);
    editor.select([root]);
    if is_clip {
        playback::choose_clip(editor, path);
    }
}

/// Selects an entity that plays a clip or a state machine, in the scene in view if there is one.
pub fn open_motion(editor: &mut Editor, path: &AssetPath) -> Result<(), Refusal> {
    let plays = |entity: &&Arc<Entity>| {
        let has = |animator: &Animator| {
            animator.states.as_ref() == Some(path) || editor.document().clips_of(animator).contains(&path)
        };
        entity.get().is_some_and(has)
            || entity
                .get::<Mind>()
                .is_some_and(|mind| mind.states.as_ref() == Some(path))
    };
    let here = editor.scene_path().zip(
        editor
            .animator()
            .filter(plays)
            .or_else(|| editor.scene()?.entities().find(plays)),
    );
    let found = here.or_else(|| {
        editor
            .document()
            .scenes()
            .find_map(|(scene, content)| Some((scene, content.entities().find(plays)?)))
    });
    let (scene, id) = found
        .map(|(scene, entity)| (scene.clone(), entity.id))
        .ok_or(Refusal::UnusedMotion)?;
    editor.open_scene(&scene);
    editor.select([id]);
    if editor.document().clip(path).is_some() {
        playback::choose_clip(editor, path);
    }
    Ok(())
}

// The state machine

pub fn machine(editor: &Editor) -> Option<(&AssetPath, &Arc<Machine>)> {
    let path = editor
        .document()
        .locate(editor.animator()?.get::<Animator>()?.states.as_ref()?)?
        .0;
    Some((path, editor.document().machine(path)?))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("PoseMode", "Pose mode")
        .menu(menus::KEYING, 10)
        .keys(&["Shift+K"])
        .unless_playing()
        .when(can_animate)
        .checked(|editor| editor.timeline().is_posing())
        .run(toggle_posing);
    commands
        .add("AutoKey", "Auto-key")
        .menu(menus::KEYING, 30)
        .keys(&["Ctrl+K"])
        .unless_playing()
        .when(can_animate)
        .checked(|editor| editor.timeline().auto_key)
        .run(begin_posing)
        .run(|editor| editor.timeline_mut().auto_key ^= true);
    commands
        .add("NewClip", "New clip")
        .menu(menus::CLIPS, 10)
        .keywords("keyframe animation timeline")
        .unless_playing()
        .when(can_animate)
        .run(|editor| new_clip(editor, false));
    commands
        .add("CopyClip", "Copy the clip")
        .menu(menus::CLIPS, 20)
        .unless_playing()
        .when(playback::has_clip)
        .run(|editor| new_clip(editor, true));
    commands
        .add("AutoplayClip", "Play this clip in the game")
        .menu(menus::CLIPS, 30)
        .unless_playing()
        .when(playback::has_clip)
        .when(|editor| machine(editor).is_none())
        .checked(is_autoplayed)
        .edit(|editor| Ok(Transaction::new("Choose the clip that plays", autoplay_clip(editor))));
}
