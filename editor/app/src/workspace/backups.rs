//! Makes a backup whenever the project's files change, and compares with one or restores from it.

use super::Workspace;
use super::jobs::JobKind;
use crate::context::Level;
use crate::dialogs::{self, BackupUse, ChosenBackup};
use backlot_document::{Backups, Document, Patch};
use backlot_model::Editor;
use backlot_model::play::playtest;
use std::time::SystemTime;

fn backups(workspace: &Workspace) -> Option<Backups> {
    Some(Backups::of(
        workspace.startup.data.as_ref()?,
        workspace.project.as_ref()?.root()?,
    ))
}

pub(super) fn back_up(workspace: &mut Workspace) {
    let Some(backups) = backups(workspace) else { return };
    let Some(store) = workspace.project.as_ref().and_then(|project| project.store.clone()) else {
        return;
    };
    workspace.jobs.spawn(JobKind::Backing, "Making a backup", move || {
        let taken = backups.take(&store, SystemTime::now());
        |workspace: &mut Workspace| {
            if let Err(error) = taken {
                workspace
                    .log
                    .say(Level::Warning, format!("No backup was made: {error}"));
            }
        }
    });
}

pub fn offer(workspace: &mut Workspace) {
    let all = backups(workspace).map(|backups| backups.list()).unwrap_or_default();
    workspace.show(dialogs::Backups::new(&all, workspace.reply(read)));
}

fn read(workspace: &mut Workspace, chosen: ChosenBackup) {
    let Some(backups) = backups(workspace) else { return };
    workspace.jobs.spawn(JobKind::Reading, "Reading the backup", move || {
        let read = backups.read(&chosen.backup).inspect(backlot_import::read_models);
        move |workspace: &mut Workspace| match read {
            Ok(document) => put_to_use(workspace, chosen, document),
            Err(error) => workspace.fail("The backup could not be read", error),
        }
    });
}

fn put_to_use(workspace: &mut Workspace, chosen: ChosenBackup, backup: Document) {
    let Some(project) = &mut workspace.project else { return };
    for error in backup.damaged() {
        workspace.log.say(Level::Warning, format!("In the backup, {error}"));
    }
    let editor = &mut project.editor;
    match chosen.purpose {
        BackupUse::CompareScene => compare(editor, chosen.name, backup),
        BackupUse::RestoreScene => restore_scene(editor, chosen.name, backup),
        BackupUse::RestoreDamaged => restore_damaged(editor, chosen.name, backup),
        BackupUse::RestoreAll => restore(editor, chosen.name, backup, |_| true),
    }
}

fn compare(editor: &mut Editor, name: String, backup: Document) {
    editor.compare(name, editor.scene_path().and_then(|path| backup.scene(path)).cloned());
}

/// What cannot be read of the backup stays as it is.
fn restore(editor: &mut Editor, name: String, backup: Document, wanted: impl Fn(&Patch) -> bool) {
    let mut patches = editor.document().patches_to(&backup);
    patches.retain(|patch| {
        wanted(patch) && (backup.damaged().is_empty() || !matches!(patch, Patch::Asset { asset: None, .. }))
    });
    playtest::stop(editor);
    editor.apply(format!("Restore {name}"), patches);
}

fn restore_scene(editor: &mut Editor, name: String, backup: Document) {
    let path = editor.edited_scene().cloned();
    restore(editor, format!("the scene from {name}"), backup, |patch| match patch {
        Patch::Entity { scene, .. }
        | Patch::SceneProperties { scene, .. }
        | Patch::Asset {
            path: scene,
            asset: Some(_),
        } => Some(scene) == path.as_ref(),
        _ => false,
    });
}

fn restore_damaged(editor: &mut Editor, name: String, backup: Document) {
    let document = editor.document().clone();
    restore(
        editor,
        format!("damaged files from {name}"),
        backup,
        |patch| match patch {
            Patch::Asset { path, asset: Some(_) } => document.damage_of(path).is_some(),
            // A scene that has lost the file of a region is open, without those cells.
            Patch::Entity {
                scene,
                entity: Some(layer),
                ..
            } => document.damage_of(scene).is_some() && !layer.tiles.is_empty(),
            _ => false,
        },
    );
}
