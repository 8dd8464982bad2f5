//! Edits while a game plays. Those of its entities go to the game alone; those of settings and assets go to the document
//! as always, and the game takes them over.

use super::Editor;
use super::refusal::Refusal;
use crate::state::play::{self, Play, Step};
use crate::state::stage::Stage;
use backlot_document::{AssetKind, Document, Entity, Id, Patch, Prefabs};
use backlot_sim::{Edit, Runner};
use std::collections::HashSet;
use std::sync::Arc;

/// A game holds entities as they are seen, so a new instance comes with its parts, and what is for those goes under them.
pub(super) fn put_live(editor: &Editor, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
    let Some(world) = editor.world() else { return Vec::new() };
    let mut patches = Vec::new();
    let mut brought = HashSet::new();
    for mut entity in entities {
        if let Some(part) = entity.awaited_part().filter(|part| brought.contains(part)) {
            entity.set_parent(Some(part));
        }
        let mut parts = Vec::new();
        if entity.part.is_none()
            && world.scene().get(entity.id).is_none()
            && let Some(expanded) = world.prefabs().expand(editor.document(), &entity, true)
        {
            brought.extend(expanded.parts.iter().map(|part| part.id));
            parts.extend(expanded.parts);
        }
        patches.push(Patch::put(world.path(), entity));
        patches.extend(parts.into_iter().map(|part| Patch::put(world.path(), part)));
    }
    patches
}

pub(super) fn preview_live(editor: &mut Editor, patches: Vec<Patch>) {
    let Some(world) = editor.world() else {
        return;
    };
    if patches.is_empty() {
        return;
    }
    let edit = |patch: &Patch| match patch {
        Patch::Entity { scene, id, entity } if scene == world.path() => Some(Edit::Entity {
            id: *id,
            old: world.scene().get(*id).cloned(),
            new: entity.clone(),
        }),
        _ => None,
    };
    let leaves_entities = |patch: &Patch| match patch {
        Patch::Asset { path, .. } => AssetKind::of(path.as_str()).is_none_or(|(kind, _)| kind != AssetKind::Scene),
        patch => !matches!(patch, Patch::Entity { .. }),
    };
    if let Some(edits) = patches.iter().map(edit).collect() {
        edit_game(editor, edits);
    } else if patches.iter().all(leaves_entities) {
        let changes = editor.history.preview(patches);
        editor.follow(&changes);
        edit_game(editor, project_edit(editor).into_iter().collect());
    } else {
        editor.tell(Refusal::Playing.to_string());
    }
}

/// Makes the document the same as another, and has the game follow.
pub(crate) fn become_like_live(editor: &mut Editor, label: String, other: &Document) {
    let Some(path) = editor.scene_path().cloned() else {
        return;
    };
    let expanded = |document: &Document| {
        document
            .scene(&path)
            .map(|scene| Prefabs::default().expand_scene(document, scene))
            .unwrap_or_default()
    };
    let old = expanded(editor.document());
    let new = expanded(other);
    let changes = editor.history.preview(editor.document().patches_to(other));
    editor.follow(&changes);

    // Each comes after its parent, and goes before it.
    let mut ids: Vec<Id> = new
        .descendants(None)
        .map(|entity| entity.id)
        .filter(|id| old.get(*id) != new.get(*id))
        .collect();
    let gone: Vec<Id> = old
        .descendants(None)
        .map(|entity| entity.id)
        .filter(|id| new.get(*id).is_none())
        .collect();
    ids.extend(gone.into_iter().rev());
    let edit = |id: Id| Edit::Entity {
        id,
        old: old.get(id).cloned(),
        new: new.get(id).cloned(),
    };
    edit_game(
        editor,
        project_edit(editor)
            .into_iter()
            .chain(ids.into_iter().map(edit))
            .collect(),
    );
    editor.record(label);
    if let Some(step) = editor.play.as_mut().and_then(|play| play.steps.last_mut())
        && !changes.is_empty()
    {
        step.is_kept = true;
    }
}

fn project_edit(editor: &Editor) -> Option<Edit> {
    let properties = editor.document().scene(editor.scene_path()?)?.properties.clone();
    Some(Edit::Project(Arc::new(editor.document().clone()), properties))
}

fn edit_game(editor: &mut Editor, edits: Vec<Edit>) {
    if let Some(play) = &mut editor.play {
        play.runner.preview(edits);
    }
    restage(editor);
}

pub(super) fn commit_live(editor: &mut Editor, label: String, in_document: bool) {
    let Some(play) = editor.play.as_mut().filter(|play| play.runner.is_editing()) else {
        return;
    };
    let mut edits = play.runner.commit();
    edits.retain(|edit| matches!(edit, Edit::Entity { old, new, .. } if old != new));
    if in_document || !edits.is_empty() {
        play.steps.truncate(play.done);
        play.steps.push(Step {
            label,
            scene: play.runner.game().world().path().clone(),
            edits,
            in_document,
            is_kept: false,
        });
        play.done += 1;
    }
    restage(editor);
}

pub(super) fn cancel_live(editor: &mut Editor) {
    if let Some(play) = editor.play.as_mut().filter(|play| play.runner.is_editing()) {
        play.runner.cancel();
        restage(editor);
    }
}

/// Undoing is one more edit of the game, at the present tick.
pub(super) fn go_to_live_step(editor: &mut Editor, steps: usize) {
    while let Some(play) = editor
        .play
        .as_mut()
        .filter(|play| play.done != steps.min(play.steps.len()))
    {
        let back = steps < play.done;
        let step = &play.steps[play.done - usize::from(back)];
        if !step.edits.is_empty() && step.scene != *play.runner.game().world().path() {
            editor.notice = Some(format!(
                "That change was made in {}; rewind to there to take it back",
                step.scene
            ));
            break;
        }
        let mut edits = if back {
            step.edits.iter().rev().map(Edit::reversed).collect()
        } else {
            step.edits.clone()
        };
        let in_document = step.in_document;
        let next = |done: usize| if back { done - 1 } else { done + 1 };
        play.done = next(play.done);
        if in_document {
            let changes = editor.history.go_to(next(editor.history.done()));
            editor.follow(&changes);
            edits.extend(project_edit(editor));
        }
        edit_game(editor, edits);
        if let Some(play) = &mut editor.play {
            play.runner.commit();
        }
    }
    restage(editor);
}

/// The trail stays with the last selected entity that roams, so that it shows what moving a platform does to a jump.
pub(super) fn trace_selection(editor: &mut Editor) {
    let roaming = editor
        .sole_selected()
        .filter(|entity| play::roams(entity))
        .map(|entity| entity.id);
    if let Some(play) = &mut editor.play
        && roaming.is_some()
    {
        play.runner.trace(roaming);
    }
}

/// Brings the stage's picture up to date with the game.
pub(crate) fn restage(editor: &mut Editor) {
    let (Some(play), Some(stage)) = (&mut editor.play, &mut editor.stage) else {
        return;
    };
    if stage.world.path() != play.runner.game().world().path() {
        let traced = play::first_steered(play.runner.game().world().scene());
        play.runner.trace(traced);
    }
    let through = !play.shows_tools() || play.followed.is_some();
    stage.world.all_bones = play.shows_tools();
    let changed = play.runner.game().show(&mut stage.world, play.blend(), through);
    stage.note(Some(changed));
    if !play.runner.is_editing() {
        if play.shows_tools() {
            stage.reindex();
        }
        editor.selection.retain(|id| stage.world.scene().get(*id).is_some());
    }
    editor.redrawn += 1;
}

/// Puts a game on the stage, and parks the document's scene.
pub(crate) fn begin_play(editor: &mut Editor, mut runner: Runner, traced: Option<Id>) {
    let parked = editor.stage.replace(Stage::unindexed(runner.game().picture()));
    runner.allow_rewind(editor.playtests.rewind_budget);
    runner.trace(traced);
    editor.play = Some(Play::new(runner, parked, &editor.view));
    editor.viewport.looking_through = false;
    restage(editor);
    editor.select(editor.selection.clone());
}

/// Takes it off again, with the views as they were, and keeps what it saved.
pub(crate) fn end_play(editor: &mut Editor) {
    let Some(play) = editor.play.take() else { return };
    let saves = play.runner.game().saves().clone();
    editor.playtests.saves.slots.extend(saves.slots);
    editor.playtests.saves.lasting.extend(saves.lasting);
    editor.stage = play.parked;
    editor.view.eyes = play.eyes_before;
    editor.view.orbits = play.orbits_before;
    editor.redrawn += 1;
    editor.select(editor.selection.clone());
}
