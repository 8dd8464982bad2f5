//! What the editor does with git: comparing a scene with the last commit, and looking after the merge driver.

use super::Workspace;
use super::jobs::JobKind;
use super::project::Project;
use crate::context::Level;
use crate::dialogs::Message;
use backlot_document::Error;
use backlot_model::Editor;
use std::path::PathBuf;
use std::sync::Mutex;

pub fn compare_with_commit(workspace: &mut Workspace) {
    let Some(root) = workspace.root() else { return };
    let Some(path) = workspace.editor().and_then(Editor::scene_path).cloned() else {
        return;
    };
    workspace
        .jobs
        .spawn(JobKind::Reading, "Reading the last commit", move || {
            let found = backlot_model::committed_scene(&root, &path);
            |workspace: &mut Workspace| match (found, &mut workspace.project) {
                (Ok(scene), Some(project)) => project.editor.compare("the last commit".into(), scene),
                (Err(error), _) => workspace.fail("There is nothing to compare with", error),
                _ => {}
            }
        });
}

pub fn delete_unused_regions(workspace: &mut Workspace) {
    if workspace.jobs.has(JobKind::Writing) {
        return workspace.after_writing.push(Box::new(delete_unused_regions));
    }
    let Some(store) = workspace.project.as_mut().and_then(|project| project.store.as_mut()) else {
        return;
    };
    match store.delete_unused_regions() {
        Ok(0) => workspace.log.say(Level::Note, "No deleted layer has left files behind"),
        Ok(count) => workspace
            .log
            .say(Level::Note, format!("Deleted {count} files of layers that are gone")),
        Err(error) => workspace.fail("The files could not be deleted", error),
    }
}

pub fn use_merge_driver(workspace: &mut Workspace) {
    let Some(root) = workspace.project.as_ref().and_then(Project::root) else {
        return;
    };
    let editor = std::env::current_exe().map_err(|error| Error::new("backlot", error));
    match editor.and_then(|editor| backlot_model::use_merge_driver(root, &editor)) {
        Ok(()) => workspace.show(Message {
            title: "Git now merges with Backlot".into(),
            text: "Commit .gitattributes, and ask each teammate to choose this once in their own clone.".into(),
        }),
        Err(error) => workspace.fail("Git was not set up", error),
    }
}

/// Git knows the driver by its path, which changes when Backlot is moved or updated.
pub fn repair_merge_drivers(workspace: &mut Workspace, roots: Vec<PathBuf>) {
    let Some(editor) = workspace.startup.program.clone() else {
        return;
    };
    workspace
        .jobs
        .spawn(JobKind::Backing, "Checking git's settings", move || {
            // Git lets one program at a time change its settings.
            static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
            let _turn = ONE_AT_A_TIME.lock();
            let repair = |root: PathBuf| (backlot_model::repair_merge_driver(&root, &editor), root);
            let results: Vec<_> = roots.into_iter().map(repair).collect();
            move |workspace: &mut Workspace| {
                for (result, root) in results {
                    match result {
                        Ok(None) => continue,
                        Ok(Some(old)) => workspace.log.say(
                            Level::Note,
                            format!(
                                "Git now merges {} with this Backlot, in place of {}",
                                root.display(),
                                old.display()
                            ),
                        ),
                        Err(error) => workspace
                            .log
                            .say(Level::Warning, format!("Git's merge driver was not mended: {error}")),
                    }
                    workspace.check_again();
                }
            }
        });
}
