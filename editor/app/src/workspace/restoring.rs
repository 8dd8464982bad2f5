//! Restores the unsaved work that an editor left in its journal.

use super::Workspace;
use super::files::after_closing;
use super::jobs::JobKind;
use super::project::Project;
use crate::context::Level;
use crate::dialogs::{self, Message};
use crate::recovery::Journal;
use backlot_document::{Abandoned, Backups, Result};
use std::path::Path;

struct Restored {
    project: Project,
    notes: Vec<String>,
}

pub fn offer(workspace: &mut Workspace) {
    let found = workspace
        .startup
        .data
        .as_deref()
        .map(Abandoned::find)
        .unwrap_or_default();
    if !found.is_empty() {
        let reply =
            workspace.reply(|workspace, chosen| after_closing(workspace, |workspace| restore(workspace, chosen)));
        workspace.show(dialogs::Recover::new(found, reply));
    }
}

fn restore(workspace: &mut Workspace, abandoned: Abandoned) {
    let data = workspace.startup.data.clone().unwrap_or_default();
    workspace.jobs.cancel(JobKind::Reading);
    workspace
        .jobs
        .spawn(JobKind::Reading, format!("Restoring {}", abandoned.name), move || {
            let restored = replay_journal(&abandoned, &data);
            move |workspace: &mut Workspace| match restored {
                Ok(restored) => open(workspace, restored, abandoned, &data),
                Err(error) => workspace.fail(
                    "The work could not be restored",
                    format!("{error}.\n\nIt is kept, and will be offered again at the next start."),
                ),
            }
        });
}

fn open(workspace: &mut Workspace, restored: Restored, abandoned: Abandoned, data: &Path) {
    let Restored { mut project, notes } = restored;
    let journal = Journal::new(data, project.store.as_ref(), workspace.ctx.clone());
    // The old journal goes only once the new one holds the work.
    if journal.seal(project.editor.document()).wait() {
        abandoned.discard();
    }
    project.journal = Some(journal);
    workspace.set_project(Some(project));
    workspace.log.say(Level::Note, "Restored the unsaved work");
    if !notes.is_empty() {
        workspace.show(Message {
            title: "The work was restored".into(),
            text: notes.join("\n\n"),
        });
    }
}

/// A project whose folder cannot be opened is put together from its last backup, and has no folder until it is saved.
fn replay_journal(abandoned: &Abandoned, data: &Path) -> Result<Restored> {
    let mut store = None;
    let mut saved = None;
    let mut notes = Vec::new();
    if let Some(root) = abandoned.root.as_deref() {
        match backlot_import::open_project(root) {
            Ok((opened, document)) => {
                store = Some(opened);
                saved = Some(document);
            }
            Err(error) => {
                let backups = Backups::of(data, root);
                saved = Some(backups.read(backups.list().first().ok_or_else(|| error.clone())?)?);
                notes.push(format!(
                    "{error}. The work was put on top of the last backup instead; save it to a new folder."
                ));
            }
        }
    }
    let (document, said) = abandoned.restore(saved.as_ref());
    backlot_import::read_models(&document);
    notes.extend(said);
    let mut project = match (store, saved) {
        (Some(store), Some(saved)) => Project::stored(store, saved),
        _ => Project::unsaved(document.clone()),
    };
    project.editor.become_like("Restore unsaved work", &document);
    if project.store.is_none() {
        project.editor.set_saved(false);
    }
    Ok(Restored { project, notes })
}
