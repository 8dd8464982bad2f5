//! New, Open and Save: what each asks, the work that it hands to a job, and what follows.

use super::backups::back_up;
use super::jobs::JobKind;
use super::outside_changes::catch_up;
use super::pickers::ask_for_one;
use super::project::Project;
use super::{Task, Workspace};
use crate::context::Level;
use crate::dialogs::{NewProject, NotSaved, Question, SaveTo, Unsaved, UnsavedChoice, Wanted};
use backlot_document::{AssetPath, IdSource, Patch, Result, Store};
use backlot_import::Sources;
use backlot_model::Template;
use backlot_model::edits::settings;
use std::path::{Path, PathBuf};

pub(super) fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

/// Does something that drops the open project, once its work is saved or given up.
pub fn after_closing(workspace: &mut Workspace, then: impl FnOnce(&mut Workspace) + Send + 'static) {
    if workspace.jobs.has(JobKind::Writing) {
        return workspace
            .after_writing
            .push(Box::new(|workspace| after_closing(workspace, then)));
    }
    let Some(project) = workspace.project.as_ref().filter(|project| !project.editor.is_saved()) else {
        return then(workspace);
    };
    let reply = workspace.reply(|workspace, choice| match choice {
        UnsavedChoice::Save => save(workspace, SaveTo::OwnFolder, Some(Box::new(then))),
        UnsavedChoice::Discard => then(workspace),
    });
    workspace.show(Unsaved::new(project.name(), reply));
}

fn opened(workspace: &mut Workspace, title: &str, result: Result<Project>) {
    match result {
        Ok(project) => workspace.set_project(Some(project)),
        Err(error) => workspace.fail(title, error),
    }
}

/// Opens a template as a project that has no folder until it is saved.
pub fn open_copy(workspace: &mut Workspace, template: Template) {
    let document = template.document(None, &mut IdSource::random());
    opened(
        workspace,
        "The template could not be opened",
        document.map(Project::unsaved),
    );
}

pub fn ask_for_template(workspace: &mut Workspace) {
    workspace.show(NewProject::new(workspace.reply(create)));
}

fn create(workspace: &mut Workspace, template: Template) {
    let question = Question {
        title: "Name a folder for the new project",
        verb: "Create",
        wanted: Wanted::NewFolder("My game".into()),
    };
    ask_for_one(workspace, question, move |workspace, folder| {
        let made = template.create(&folder, &mut IdSource::random());
        opened(
            workspace,
            "The project could not be made",
            made.map(|(store, document)| Project::stored(store, document)),
        );
    });
}

pub fn ask_to_open(workspace: &mut Workspace) {
    let question = Question {
        title: "Open a project",
        verb: "Open",
        wanted: Wanted::Project,
    };
    ask_for_one(workspace, question, open);
}

pub fn open(workspace: &mut Workspace, path: PathBuf) {
    let label = format!("Opening {}", file_name(Store::root_of(&path)));
    workspace.jobs.spawn(JobKind::Reading, label, move || {
        let project = backlot_import::open_project(&path).map(|(store, document)| Project::stored(store, document));
        |workspace: &mut Workspace| opened(workspace, "The project could not be opened", project)
    });
}

/// Saves, asking for a folder if need be. `then` runs only if that succeeds.
pub fn save(workspace: &mut Workspace, to: SaveTo, then: Option<Task>) {
    let Some(project) = &workspace.project else { return };
    if project.store.is_some() && to == SaveTo::OwnFolder {
        return write(workspace, None, then);
    }
    let question = Question {
        title: "Name a folder for the project",
        verb: "Save",
        wanted: Wanted::NewFolder(AssetPath::for_name("", project.name(), "").to_string()),
    };
    ask_for_one(workspace, question, |workspace, folder| {
        write(workspace, Some(folder), then)
    });
}

fn write(workspace: &mut Workspace, new_folder: Option<PathBuf>, then: Option<Task>) {
    if workspace.jobs.has(JobKind::Writing) {
        return workspace
            .after_writing
            .push(Box::new(|workspace| write(workspace, new_folder, then)));
    }
    if let Err(error) = catch_up(workspace)
        && new_folder.is_none()
    {
        return written(workspace, Err(error), then);
    }
    let Some(project) = &mut workspace.project else { return };
    if let Some(folder) = &new_folder
        && project.name() == Template::UNTITLED
    {
        let settings = backlot_document::Settings {
            name: file_name(folder),
            ..project.editor.document().settings().clone()
        };
        settings::preview_settings(&mut project.editor, settings);
        project.editor.commit("Name the project");
    }
    // Links lead from the project's folder, so a copy in another has others. The editor gets those once that is written.
    let mut document = project.editor.document().clone();
    let moving = new_folder.as_ref().zip(project.linked.as_ref());
    let moved = moving.map(|(folder, linked)| linked.sources.moved_to(folder, &document));
    for patch in moved.iter().flat_map(|(_, patches)| patches) {
        document.apply(&mut patch.clone());
    }
    let store = project.store.clone();
    // Edits made while the job runs count from here.
    project.editor.set_saved(true);
    let sealing = project.journal.as_ref().map(|journal| journal.seal(&document));
    workspace.jobs.spawn(JobKind::Writing, "Saving", move || {
        if let Some(sealing) = sealing {
            sealing.wait();
        }
        let saved = match (new_folder, store) {
            (folder, Some(mut store)) if folder.as_ref().is_none_or(|folder| folder == store.root()) => {
                store.save(&document).map(|_| store)
            }
            (folder, _) => Store::create(&folder.unwrap_or_default(), &document),
        };
        move |workspace: &mut Workspace| {
            if saved.is_ok()
                && let Some((sources, patches)) = moved
            {
                take_moved_links(workspace, sources, patches);
            }
            written(workspace, saved, then);
        }
    });
}

fn take_moved_links(workspace: &mut Workspace, sources: Sources, patches: Vec<Patch>) {
    let Some(project) = &mut workspace.project else { return };
    if let Some(linked) = &mut project.linked {
        linked.take(sources);
    }
    let was_saved = project.editor.is_saved();
    project.editor.apply("Link the sources from the new folder", patches);
    project.editor.set_saved(was_saved);
}

fn written(workspace: &mut Workspace, saved: Result<Store>, then: Option<Task>) {
    let Some(project) = &mut workspace.project else { return };
    match saved {
        Ok(store) => {
            workspace.preferences.remember(store.root());
            workspace
                .log
                .say(Level::Note, format!("Saved {}", store.root().display()));
            for [file, copy] in store.put_aside() {
                workspace.log.say(
                    Level::Warning,
                    format!("{file} could not be read, so that text is kept as {copy}"),
                );
            }
            project.editor.take_damage(store.document());
            if let Some(journal) = &project.journal {
                journal.start_from(&store, project.editor.document());
            }
            project.store = Some(store);
            workspace.preferences.save();
            workspace.remember_view();
            back_up(workspace);
            if let Some(then) = then {
                then(workspace);
            }
        }
        Err(error) => {
            project.editor.set_saved(false);
            workspace
                .log
                .say(Level::Error, format!("The project was not saved: {error}"));
            let retry = workspace.reply(|workspace, to| save(workspace, to, then));
            workspace.show(NotSaved::new(error, retry));
        }
    }
}
