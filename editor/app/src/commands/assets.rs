//! New assets, and renaming or deleting the selected one.

use super::registry::{Handler, Window, WindowCommands};
use crate::dialogs::{DeleteAsset, RenameAsset, Slice};
use crate::pages;
use crate::panels::outliner::{self, Outliner};
use crate::workspace::Workspace;
use crate::workspace::project::Project;
use backlot_document::AssetKind;
use backlot_model::Editor;
use backlot_model::editor::menus;
use backlot_model::edits::assets::{materials, tile_sets};
use backlot_model::edits::components::code;

fn new_code(kind: AssetKind) -> Handler {
    Handler::new(move |window| {
        let Some(project) = &mut window.workspace.project else {
            return;
        };
        let path = code::new_code(&mut project.editor, kind);
        // A page would cover it.
        project.shared.page = None;
        window.shell.dock.viewport.code.go_to(path, None);
    })
}

fn new_material(project: &mut Project) {
    project.shared.selected_asset = Some(materials::new_material(&mut project.editor));
}

fn new_collection(project: &mut Project) {
    let path = tile_sets::new_collection(&mut project.editor);
    project.shared.page = Some(pages::tile_set(project.editor.document(), &path));
}

fn new_tile_set(workspace: &mut Workspace) {
    let Some(project) = &workspace.project else { return };
    workspace.show(Slice::tile_set(
        project.editor.document(),
        project.shared.selected_asset.clone(),
    ));
}

fn means_an_asset(project: &Project) -> bool {
    project.shared.selected_asset.is_some() && !project.editor.is_playing()
}

fn rename(window: &mut Window) {
    let workspace = &mut *window.workspace;
    let Some(project) = &mut workspace.project else { return };
    if let Some(path) = project.shared.selected_asset.clone() {
        let dialog = RenameAsset::new(project.editor.document(), path);
        return workspace.show(dialog);
    }
    if let Some(outliner) = window.shell.dock.panel_mut::<Outliner>() {
        outliner.start_renaming(&project.editor);
    }
    workspace.reveal(outliner::ID);
}

fn delete(workspace: &mut Workspace) {
    let Some(project) = &mut workspace.project else { return };
    let Some(path) = project.shared.selected_asset.clone() else {
        return project.editor.perform("Delete");
    };
    let dialog = DeleteAsset::new(&project.editor, path);
    workspace.show(dialog);
}

pub fn register(commands: &mut WindowCommands) {
    commands
        .add("NewMaterial", "New material", Handler::in_project(new_material))
        .menu(menus::NEW, 50)
        .project_wide();
    commands
        .add("NewTable", "New table", new_code(AssetKind::Table))
        .menu(menus::NEW, 60)
        .keywords("csv data dialogue stats")
        .project_wide();
    commands
        .add("NewScript", "New script", new_code(AssetKind::Script))
        .menu(menus::GAMEPLAY, 100)
        .keywords("rhai code program")
        .unless_playing();
    commands
        .add("NewShader", "New shader", new_code(AssetKind::Shader))
        .menu(menus::EFFECTS, 40)
        .keywords("wgsl custom material")
        .unless_playing();
    commands
        .add("NewTileSet", "New tile set…", Handler::in_workspace(new_tile_set))
        .menu(menus::TILE_SETS, 10)
        .project_wide()
        .hidden_in_3d();
    commands
        .add(
            "NewCollection",
            "New image collection",
            Handler::in_project(new_collection),
        )
        .menu(menus::TILE_SETS, 20)
        .project_wide()
        .hidden_in_3d();
    commands
        .add("Rename", "Rename", Handler::new(rename).also_when(means_an_asset))
        .menu(menus::CLIPBOARD, 60)
        .keys(&["F2"])
        .when(Editor::has_selection);
    commands.take_over("Delete", Handler::in_workspace(delete).also_when(means_an_asset));
}
