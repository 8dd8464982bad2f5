//! Exports the game on another thread, and runs what that has made.

use super::Workspace;
use super::jobs::JobKind;
use super::pickers::ask_for_one;
use super::project::LastExport;
use crate::checks::export::{ExportKind, Refusal, checked_export};
use crate::context::Level;
use crate::dialogs::export::{Destination, Done, Export, Order, Running, Stopped};
use crate::dialogs::{Question, Wanted};
use backlot_document::Error;
use backlot_document::pack::Progress;
use backlot_model::{Exported, Preview, Target};
use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn ask_to_export(workspace: &mut Workspace) {
    let last = workspace
        .project
        .as_ref()
        .and_then(|project| project.last_export.clone());
    let last = last.map(|last| (last.kind, last.folder));
    let reply = workspace.reply(
        |workspace,
         Order {
             kind,
             target,
             destination,
         }| match destination {
            Destination::Folder(folder) => export(workspace, kind, target, folder),
            Destination::Ask { suggested } => {
                let question = Question {
                    title: "Name a folder for the game",
                    verb: "Export",
                    wanted: Wanted::NewFolder(suggested),
                };
                ask_for_one(workspace, question, move |workspace, folder| {
                    export(workspace, kind, target, folder)
                });
            }
        },
    );
    let mut dialog = Export::new(last, workspace.startup.player.clone(), reply);
    let problems = workspace.project.iter().flat_map(|project| &project.findings.problems);
    let left_out = problems.filter(|problem| problem.remedy == Some(backlot_document::Remedy::AlwaysExport));
    dialog.left_out = left_out.filter_map(|problem| problem.asset.clone()).collect();
    workspace.show(dialog);
}

fn export(workspace: &mut Workspace, kind: ExportKind, target: Target, folder: PathBuf) {
    let Some(project) = &mut workspace.project else { return };
    project.finish_editing();
    project.last_export = Some(LastExport {
        kind,
        folder: folder.clone(),
    });
    let document = project.editor.document().clone();
    let progress = Arc::new(Progress::default());
    workspace.show(Running(Arc::downgrade(&progress)));
    workspace.jobs.spawn(JobKind::Writing, "Exporting", move || {
        let outcome = checked_export(&document, &target, &folder, &progress);
        move |workspace: &mut Workspace| report(workspace, kind, outcome)
    });
}

fn report(workspace: &mut Workspace, kind: ExportKind, outcome: Result<Exported, Refusal>) {
    workspace
        .dialogs
        .retain(|dialog| !(&**dialog as &dyn Any).is::<Running>());
    match outcome {
        Ok(exported) => {
            for warning in &exported.warnings {
                workspace.log.say(Level::Warning, warning);
            }
            workspace
                .log
                .say(Level::Note, format!("Exported {}", exported.path.display()));
            let run = workspace.reply(move |workspace, path: PathBuf| {
                let started = if kind.system().is_some() {
                    run_game(workspace, &path)
                } else {
                    serve(workspace, &path)
                };
                if let Err(error) = started {
                    workspace.fail("The game could not be started", error);
                }
            });
            workspace.show(Done::new(kind, exported, run));
        }
        Err(Refusal::Problems(problems)) => workspace.show(Stopped(problems)),
        Err(Refusal::Failed(error)) => {
            // The folder may be the cause, so the next export asks for one.
            if let Some(project) = &mut workspace.project {
                project.last_export = None;
            }
            workspace.fail("The game was not exported", error);
        }
    }
}

fn run_game(workspace: &Workspace, path: &Path) -> Result<(), Error> {
    let mut command = std::process::Command::new(path);
    command
        .args(["--backend", &workspace.preferences.backend.name()])
        .stdout(std::process::Stdio::null());
    let mut game = command.spawn().map_err(|error| Error::io(path, &error))?;
    std::thread::spawn(move || game.wait());
    Ok(())
}

fn serve(workspace: &mut Workspace, path: &Path) -> Result<(), Error> {
    let Some(project) = &mut workspace.project else {
        return Ok(());
    };
    // Saved games belong to an address, so the last one's port is taken again.
    let port = project.preview.take().map_or(0, |last| last.port());
    let preview = Preview::start(path, port).or_else(|_| Preview::start(path, 0))?;
    let address = project.preview.insert(preview).address();
    workspace.log.say(
        Level::Note,
        format!("The game is at {address} while this project is open"),
    );
    if workspace.startup.system_dialogs {
        std::thread::spawn(move || webbrowser::open(&address));
    }
    Ok(())
}
