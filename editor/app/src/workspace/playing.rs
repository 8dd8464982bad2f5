//! The work around a game: replays, the changes to keep, settling and baking.

use super::Workspace;
use super::jobs::JobKind;
use super::pickers::ask_for_one;
use super::project::Project;
use crate::context::Level;
use crate::dialogs::{Keep, Question, Wanted};
use backlot_document::write_atomically;
use backlot_model::edits::entities::settling;
use backlot_model::edits::project::navmesh;
use backlot_model::play::playtest;
use backlot_model::{CommandId, Editor};
use backlot_sim::{Heard, Note, Replay};
use std::path::Path;

/// Asks which of the changes that were made in the last game to keep, and then does a command.
pub fn ask_to_keep(workspace: &mut Workspace, then: Option<CommandId>) {
    if let Some(editor) = workspace.editor_mut()
        && let Some(tweaks) = &mut editor.playtests_mut().tweaks
    {
        tweaks.fresh = false;
        let dialog = Keep::new(tweaks, then);
        workspace.show(dialog);
    }
}

/// Whether a game has left changes that have not been asked about.
pub fn has_fresh_changes(workspace: &Workspace) -> bool {
    workspace
        .editor()
        .and_then(|editor| editor.playtests().tweaks.as_ref())
        .is_some_and(|tweaks| tweaks.fresh)
}

/// Takes what the game has said since the last frame.
pub fn take_notes(workspace: &mut Workspace) -> Vec<Note> {
    let Some(project) = &mut workspace.project else {
        return Vec::new();
    };
    for report in playtest::take_reports(&mut project.editor) {
        workspace.log.say(Level::Note, report);
    }
    if project.editor.playing().is_none() {
        project.shared.settings_screen = Default::default();
    }
    let mut notes = project.together_mut().map(|page| page.take_notes()).unwrap_or_default();
    if let Some(play) = project.editor.playing_mut() {
        notes.extend(play.runner.take_notes());
        let requests = play.runner.take_requests();
        if requests
            .iter()
            .any(|request| !matches!(request, backlot_sim::Request::Leave { .. }))
        {
            play.runner.tell_status("Export the game to host or join".into());
            let advice = "The editor opens no network. Project › Play together tries a network game, and an exported one can host and join";
            workspace.log.say(Level::Note, advice);
        }
    }
    notes
}

/// What the game makes heard just now.
pub fn sounds(project: &Project) -> Vec<Heard> {
    let mut sounds = Vec::new();
    if project.editor.is_running()
        && let Some(play) = project.editor.playing()
    {
        sounds = play.runner.game().sounds();
        project.shared.settings_screen.adjust_sounds(&mut sounds, &play.runner);
        for sound in &mut sounds {
            sound.pitch *= play.speed;
        }
    }
    if let Some(page) = project.together() {
        sounds.extend(page.sounds());
    }
    Heard::fit(&mut sounds, project.findings.fit.quality.sound);
    sounds
}

pub fn settle_selection(workspace: &mut Workspace) {
    let Some(editor) = workspace.editor() else { return };
    let work = settling::settle_job(editor);
    let label = editor.label("Settling");
    workspace.jobs.spawn(JobKind::Reading, label, move || {
        let settled = work();
        move |workspace: &mut Workspace| {
            if let Some(editor) = workspace.editor_mut() {
                settling::take_settled(editor, &settled);
            }
        }
    });
}

pub fn bake_navigation(workspace: &mut Workspace) {
    let Some(work) = workspace.editor_mut().and_then(navmesh::bake_job) else {
        return;
    };
    workspace.jobs.cancel(JobKind::Baking);
    workspace.jobs.spawn(JobKind::Baking, "Baking the navmesh", move || {
        let baked = work();
        move |workspace: &mut Workspace| {
            if let Some(editor) = workspace.editor_mut() {
                navmesh::take_baked(editor, baked);
            }
        }
    });
}

pub fn ask_to_save_replay(workspace: &mut Workspace) {
    let Some(play) = workspace.editor().and_then(Editor::playing) else {
        return;
    };
    let replay = play.runner.recording();
    let question = Question {
        title: "Save the run as a replay",
        verb: "Save",
        wanted: Wanted::NewReplay,
    };
    ask_for_one(workspace, question, move |workspace, mut file| {
        if file.extension().is_none() {
            file.set_extension("json");
        }
        match write_atomically(&file, replay.to_json().as_bytes()) {
            Ok(()) => workspace.log.say(
                Level::Note,
                format!("Saved {} ticks to {}", replay.ticks(), file.display()),
            ),
            Err(error) => workspace.fail("The replay was not saved", error),
        }
    });
}

pub fn ask_to_play_replay(workspace: &mut Workspace) {
    let question = Question {
        title: "Play a replay",
        verb: "Play",
        wanted: Wanted::Replay,
    };
    ask_for_one(workspace, question, |workspace, file| play_replay(workspace, &file));
}

fn play_replay(workspace: &mut Workspace, file: &Path) {
    let Some(project) = &mut workspace.project else { return };
    let bytes = backlot_document::read_file(file);
    match bytes.and_then(|bytes| Replay::parse(file.display(), &bytes, project.editor.document())) {
        Ok(replay) => {
            project.shared.page = None;
            project.editor.attempt(|editor| playtest::play_game(editor, replay));
        }
        Err(error) => workspace.fail("The replay could not be played", error),
    }
}
