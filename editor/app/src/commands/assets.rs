//! New assets.

use super::registry::{Handler, WindowCommands};
use crate::dialogs::Slice;
use crate::pages;
use crate::workspace::Workspace;
use crate::workspace::project::Project;
use backlot_document::AssetKind;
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
}
