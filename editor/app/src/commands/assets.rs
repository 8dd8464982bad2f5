//! New assets.

use super::registry::{Handler, WindowCommands};
use crate::dialogs::Slice;
use crate::pages;
use crate::workspace::Workspace;
use crate::workspace::project::Project;
use backlot_document::{AssetKind, AssetPath};
use backlot_model::Editor;
use backlot_model::editor::menus;
use backlot_model::edits::assets::{materials, themes, tile_sets};
use backlot_model::edits::components::code;
use backlot_model::edits::components::shaders::{self, ShaderStarter};
use backlot_model::edits::create::conversations;

fn new_code(kind: AssetKind) -> Handler {
    opening_text(move |editor| code::new_code(editor, kind))
}

fn new_shader(starter: ShaderStarter) -> Handler {
    opening_text(move |editor| shaders::new_shader(editor, starter))
}

/// Makes a text, and opens it in the code panel.
fn opening_text(make: impl Fn(&mut Editor) -> AssetPath + Send + Sync + 'static) -> Handler {
    Handler::new(move |window| {
        let Some(project) = &mut window.workspace.project else {
            return;
        };
        let path = make(&mut project.editor);
        // A page would cover it.
        project.shared.page = None;
        window.shell.dock.viewport.code.go_to(path, None);
    })
}

fn new_material(project: &mut Project) {
    project.shared.selected_asset = Some(materials::new_material(&mut project.editor));
}

fn new_table(project: &mut Project) {
    let path = code::new_code(&mut project.editor, AssetKind::Table);
    project.shared.page = Some(Box::new(pages::TablePage::new(&path)));
}

fn edit_theme(project: &mut Project) {
    project.shared.selected_asset = Some(themes::own_theme(&mut project.editor));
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
        .add("NewTable", "New table", Handler::in_project(new_table))
        .menu(menus::NEW, 60)
        .keywords("csv data items stats")
        .project_wide();
    commands
        .add("NewDialogue", "New dialogue", opening_text(conversations::new_dialogue))
        .menu(menus::GAMEPLAY, 101)
        .keywords("ink conversation talk npc choices story")
        .unless_playing();
    commands
        .add("EditTheme", "Theme of the screen UI", Handler::in_project(edit_theme))
        .menu(menus::SETTINGS, 34)
        .keywords("style skin look colours font menus")
        .project_wide()
        .unless_playing();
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
        .add(
            "NewVertexShader",
            "New vertex shader",
            new_shader(ShaderStarter::Vertex),
        )
        .menu(menus::EFFECTS, 41)
        .keywords("wgsl wind waving grass flag sway")
        .unless_playing();
    commands
        .add("NewLayerShader", "New layer shader", new_shader(ShaderStarter::Layer))
        .menu(menus::EFFECTS, 42)
        .keywords("wgsl group tiles ripple water")
        .hidden_in_3d()
        .unless_playing();
    commands
        .add(
            "NewScreenShader",
            "New screen shader",
            new_shader(ShaderStarter::Screen),
        )
        .menu(menus::EFFECTS, 43)
        .keywords("wgsl camera post-processing crt vignette scanlines")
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
