//! The commands of the Assets panel: for the selected assets, for folders, and for what the panel shows.

use super::registry::{Handler, Window, WindowCommands};
use crate::dialogs::{DeleteAssets, MoveAssets, NameFolder, RenameAsset, ReplaceAsset};
use crate::panels::assets::{self, Assets};
use crate::panels::outliner::{self, Outliner};
use crate::workspace::Workspace;
use crate::workspace::jobs::JobKind;
use crate::workspace::project::Project;
use backlot_document::AssetPath;
use backlot_model::Editor;
use backlot_model::editor::menus;
use backlot_model::edits::assets::{exporting, organising};
use std::collections::BTreeSet;

fn has_asset(project: &Project) -> bool {
    project.shared.selected_asset.is_some()
}

fn means_an_asset(project: &Project) -> bool {
    has_asset(project) && !project.editor.is_playing()
}

fn has_folder(project: &Project) -> bool {
    project.shared.library.folder.is_some() && !project.editor.is_playing()
}

fn means_a_folder(project: &Project) -> bool {
    has_folder(project) && project.shared.library.is_folder_selected && !has_asset(project)
}

fn means_either(project: &Project) -> bool {
    means_an_asset(project) || means_a_folder(project)
}

fn rename(window: &mut Window) {
    let workspace = &mut *window.workspace;
    let Some(project) = &mut workspace.project else { return };
    if means_a_folder(project) {
        return rename_folder(workspace);
    }
    // With nothing selected, the Outliner and the Inspector show the scene itself.
    let scene = project.editor.scene_path().filter(|_| !project.editor.has_selection());
    if let Some(path) = project.shared.selected_asset.as_ref().or(scene).cloned() {
        let dialog = RenameAsset::new(project.editor.document(), path);
        return workspace.show(dialog);
    }
    if let Some(outliner) = window.shell.dock.panel_mut::<Outliner>() {
        outliner.start_renaming(&project.editor);
    }
    workspace.reveal(outliner::ID);
}

/// Asks once the uses have been found.
fn ask_to_delete(workspace: &mut Workspace, mut dialog: DeleteAssets) {
    let Some(editor) = workspace.editor() else { return };
    let document = editor.document().clone();
    let all = editor.catalog().with_prefabs(&dialog.paths);
    workspace.jobs.spawn(JobKind::Reading, "Looking for uses", move || {
        dialog.uses = document.uses_of(&all);
        move |workspace: &mut Workspace| workspace.show(dialog)
    });
}

fn delete(workspace: &mut Workspace) {
    let Some(project) = &mut workspace.project else { return };
    if means_a_folder(project) {
        return delete_folder(workspace);
    }
    if !has_asset(project) {
        return project.editor.perform("Delete");
    }
    let dialog = DeleteAssets {
        paths: project.shared.selected_assets(),
        folder: None,
        uses: Vec::new(),
    };
    ask_to_delete(workspace, dialog);
}

fn select_all(window: &mut Window) {
    let Some(project) = &mut window.workspace.project else {
        return;
    };
    match window.shell.dock.panel_mut::<Assets>() {
        Some(panel) if has_asset(project) || means_a_folder(project) => panel.select_all(&mut project.shared),
        _ => project.editor.perform("SelectAll"),
    }
}

fn find_uses(workspace: &mut Workspace) {
    let Some(project) = &mut workspace.project else { return };
    project.shared.library.uses_of = Some(project.shared.selected_assets());
    workspace.reveal(assets::ID);
}

fn replace(workspace: &mut Workspace) {
    let Some(project) = &workspace.project else { return };
    if let Some(path) = project.shared.selected_asset.clone() {
        workspace.show(ReplaceAsset::new(&project.editor, path));
    }
}

fn move_assets(workspace: &mut Workspace) {
    let Some(project) = &workspace.project else { return };
    workspace.show(MoveAssets::new(project.shared.selected_assets()));
}

fn new_folder(workspace: &mut Workspace) {
    let Some(project) = &workspace.project else { return };
    workspace.show(NameFolder::new_in(project.shared.library.folder.clone()));
}

fn rename_folder(workspace: &mut Workspace) {
    let Some(project) = &workspace.project else { return };
    if let Some(folder) = project.shared.library.folder.clone() {
        workspace.show(NameFolder::renaming(folder));
    }
}

fn delete_folder(workspace: &mut Workspace) {
    let Some(project) = &workspace.project else { return };
    let Some(folder) = project.shared.library.folder.clone() else {
        return;
    };
    let dialog = DeleteAssets {
        paths: organising::assets_in(project.editor.document(), &folder),
        folder: Some(folder),
        uses: Vec::new(),
    };
    ask_to_delete(workspace, dialog);
}

/// The selected assets, or else the folder that is shown.
fn selected_or_folder(project: &Project) -> BTreeSet<AssetPath> {
    let assets = project.shared.selected_assets();
    if assets.is_empty() {
        project.shared.library.folder.iter().cloned().collect()
    } else {
        assets
    }
}

fn is_always_exported(project: &Project) -> bool {
    let marks = &project.editor.document().settings().always_export;
    let paths = selected_or_folder(project);
    !paths.is_empty() && paths.iter().all(|path| marks.contains(path))
}

fn toggle_always_export(project: &mut Project) {
    let paths = selected_or_folder(project);
    let edit = exporting::mark_always_export(&project.editor, &paths, !is_always_exported(project));
    project.editor.submit(edit);
}

fn toggle_unused(workspace: &mut Workspace) {
    let Some(project) = &mut workspace.project else { return };
    project.shared.library.only_unused ^= true;
    project.shared.library.uses_of = None;
    workspace.reveal(assets::ID);
}

fn shows_unused(workspace: &Workspace) -> bool {
    let project = workspace.project.as_ref();
    project.is_some_and(|project| project.shared.library.only_unused)
}

/// For a command that applies only by what is selected in the window, which the model does not know.
fn never(_: &Editor) -> bool {
    false
}

pub fn register(commands: &mut WindowCommands) {
    commands
        .add("Rename", "Rename", Handler::new(rename).also_when(means_either))
        .menu(menus::CLIPBOARD, 60)
        .keys(&["F2"])
        .when(|editor| editor.has_selection() || (editor.has_scene() && !editor.is_playing()));
    commands.take_over("Delete", Handler::in_workspace(delete).also_when(means_either));
    commands.take_over("SelectAll", Handler::new(select_all).also_when(means_either));

    let handler = |run: fn(&mut Workspace), applies| Handler::in_workspace(run).also_when(applies);
    commands
        .add("FindUses", "Find uses", handler(find_uses, has_asset))
        .menu(menus::ASSETS, 10)
        .keywords("asset references owners dependencies where")
        .when(never);
    commands
        .add("ReplaceAsset", "Replace everywhere…", handler(replace, means_an_asset))
        .menu(menus::ASSETS, 20)
        .keywords("asset swap references")
        .when(never);
    commands
        .add("MoveAssets", "Move to folder…", handler(move_assets, means_an_asset))
        .menu(menus::ASSETS, 30)
        .keywords("asset")
        .when(never);
    let mark = Handler::in_project(toggle_always_export)
        .also_when(|project| !selected_or_folder(project).is_empty())
        .checked(|workspace| workspace.project.as_ref().is_some_and(is_always_exported));
    commands
        .add("AlwaysExport", "Always export", mark)
        .menu(menus::ASSETS, 35)
        .keywords("asset folder include keep script")
        .when(never);
    commands
        .add("NewFolder", "New folder…", Handler::in_workspace(new_folder))
        .menu(menus::ASSETS, 40)
        .keywords("asset directory")
        .project_wide()
        .unless_playing();
    commands
        .add("RenameFolder", "Rename folder…", handler(rename_folder, has_folder))
        .menu(menus::ASSETS, 50)
        .when(never);
    commands
        .add("DeleteFolder", "Delete folder…", handler(delete_folder, has_folder))
        .menu(menus::ASSETS, 60)
        .when(never);
    let unused = Handler::in_workspace(toggle_unused).checked(shows_unused);
    commands
        .add("UnusedAssets", "Only unused assets", unused)
        .menu(menus::ASSETS, 70)
        .keywords("orphan clean up")
        .project_wide();
    let expand = Handler::in_workspace(|workspace| workspace.preferences.layout.toggle_expanded(assets::ID));
    let expand = expand.checked(|workspace| workspace.preferences.layout.is_expanded());
    commands
        .add("ExpandAssets", "Expand Assets", expand)
        .menu(menus::ASSETS, 80)
        .keywords("panel browser library maximise")
        .project_wide();
}
