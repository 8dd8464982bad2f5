//! Takes in what others change on disk, and keeps the journal up with the editor.

use super::Workspace;
use super::backups::back_up;
use super::git::repair_merge_drivers;
use super::jobs::JobKind;
use crate::context::Level;
use crate::dialogs::Message;
use crate::panels;
use crate::recovery::{Journal, Watch};
use backlot_document::{AssetKind, Error, Result, Store};
use backlot_model::Editor;
use backlot_model::edits::project::versions;
use egui::{Context, Event};

/// `None` if nothing has changed. A running game keeps its scenes, so those wait for its end.
fn reread(store: &Store, is_playing: bool) -> Option<Result<Store>> {
    if !store.is_outdated() {
        return None;
    }
    let read = store.reread(|kind| !is_playing || kind != AssetKind::Scene);
    Some(read.inspect(|reread| backlot_import::read_models(reread.document())))
}

/// Is called in every frame.
pub fn follow(workspace: &mut Workspace, ctx: &Context) {
    let Some(project) = &mut workspace.project else { return };
    if let Some(data) = &workspace.startup.data {
        let journal = project
            .journal
            .get_or_insert_with(|| Journal::new(data, project.store.as_ref(), ctx.clone()));
        journal.follow(&project.editor, ctx);
        if let Ok(error) = journal.failures.try_recv() {
            return workspace.fail(
                "Unsaved work is not being kept safe",
                format!("{error}.\n\nA crash would now lose what is not saved. Your work is still open."),
            );
        }
    }
    let Some(store) = project.store.as_ref() else { return };
    let Some(watch) = project.watch.as_ref().filter(|watch| watch.root == store.root()) else {
        return begin_watching(workspace, ctx);
    };
    let is_playing = project.editor.playing().is_some();
    if std::mem::replace(&mut project.was_playing, is_playing) && !is_playing
        || ctx.input(|input| input.events.contains(&Event::WindowFocused(true)))
    {
        watch.folder.stir();
        // A merge that dropped the other side's changes has changed no file.
        project.checked = None;
    }
    if project.editor.is_busy()
        || workspace.jobs.has(JobKind::Writing)
        || workspace.jobs.has(JobKind::Reading)
        || !watch.folder.is_due(ctx)
    {
        return;
    }
    // The folder may hold a source too. That is looked at once this job has ended.
    if let Some(linked) = &project.linked {
        linked.watch.stir();
    }
    let store = store.clone();
    workspace
        .jobs
        .spawn(JobKind::Writing, "Reading outside changes", move || {
            let read = reread(&store, is_playing);
            move |workspace: &mut Workspace| {
                let (Some(project), Some(read)) = (&workspace.project, read) else {
                    return;
                };
                if project.root() != Some(store.root()) {
                    return;
                }
                if project.editor.is_busy() || project.editor.playing().is_some() != is_playing {
                    if let Some(watch) = &project.watch {
                        watch.folder.stir();
                    }
                    return;
                }
                if let Err(error) = take_in(workspace, read) {
                    workspace
                        .log
                        .say(Level::Error, format!("Outside changes could not be read: {error}"));
                }
            }
        });
}

fn begin_watching(workspace: &mut Workspace, ctx: &Context) {
    let Some(project) = &mut workspace.project else { return };
    project.watch = None;
    project.watch = project.root().map(|root| Watch::new(root, ctx));
    let document = project.editor.document();
    let has_a_rival = project.watch.as_ref().is_some_and(|watch| watch.has_a_rival);
    if document.conflicts().next().is_some() || !document.damaged().is_empty() {
        workspace.preferences.layout.reveal(panels::problems::ID);
    }
    for note in project.store.iter().flat_map(Store::upgrade_notes) {
        workspace.log.say(Level::Warning, note);
        workspace.preferences.layout.reveal(panels::console::ID);
    }
    let roots = workspace.root().into_iter().collect();
    repair_merge_drivers(workspace, roots);
    if has_a_rival {
        workspace.show(Message {
            title: "This project is open in another editor".into(),
            text: "You can go on. What either of them saves is merged into the other, as a teammate's changes are."
                .into(),
        });
    }
    back_up(workspace);
}

/// Is the first step of a save, so that it overwrites nothing unseen.
pub fn catch_up(workspace: &mut Workspace) -> Result<()> {
    let read = workspace
        .project
        .as_ref()
        .and_then(|project| reread(project.store.as_ref()?, project.editor.playing().is_some()));
    read.map_or(Ok(()), |read| take_in(workspace, read))
}

fn take_in(workspace: &mut Workspace, read: Result<Store>) -> Result<()> {
    let Some(project) = &mut workspace.project else {
        return read.map(drop);
    };
    project.checked = None;
    project.unreadable = read.as_ref().err().map(|error| {
        let message = format!("{}; until it is mended, no outside change is taken in", error.cause());
        let mut problem = backlot_document::Problem::of_file(&error.file, message);
        problem.place = error.place.clone().unwrap_or_default();
        problem
    });
    let new = read?;
    let Some(old) = project.store.replace(new.clone()) else {
        return Ok(());
    };
    if let Some(linked) = &mut project.linked {
        linked.before.get_or_insert_with(|| old.document().clone());
        linked.watch.stir();
    }
    let editor = &mut project.editor;
    let count = |editor: &Editor| editor.document().conflicts().count();
    let conflicts = count(editor);
    let revision = editor.revision();
    let mut warnings = versions::take_outside_changes(editor, old.document(), new.document());
    warnings.extend(
        new.document()
            .damaged()
            .iter()
            .filter(|damage| !old.document().damaged().contains(damage))
            .map(Error::to_string),
    );
    if let Some(journal) = &project.journal {
        journal.start_from(&new, editor.document());
    }
    if editor.revision() != revision {
        workspace
            .log
            .say(Level::Note, "Took in changes that were made outside Backlot");
    }
    if count(editor) > conflicts {
        workspace.log.say(
            Level::Warning,
            "Some outside changes conflict with yours; both are kept, and Problems has the choice",
        );
        workspace.preferences.layout.reveal(panels::problems::ID);
    } else if !warnings.is_empty() {
        workspace.preferences.layout.reveal(panels::console::ID);
    }
    for warning in warnings {
        workspace.log.say(Level::Warning, warning);
    }
    back_up(workspace);
    Ok(())
}

/// Runs the merge of a file that git has made without the driver.
pub fn merge_again(workspace: &mut Workspace, file: String) {
    let Some(root) = workspace.root() else {
        return;
    };
    workspace
        .jobs
        .spawn(JobKind::Writing, format!("Merging {file}"), move || {
            let merged = backlot_model::merge_again(&root, &file);
            move |workspace: &mut Workspace| {
                if let Err(error) = merged.and_then(|()| catch_up(workspace)) {
                    workspace.fail("The file could not be merged", error);
                }
                workspace.check_again();
            }
        });
}
