//! Opening, saving and closing projects; their versions; importing and exporting.

use super::registry::{Ending, Handler, WindowCommands};
use crate::dialogs::SaveTo;
use crate::workspace::files::{self, after_closing};
use crate::workspace::{Workspace, backups, exporting, git, importing};
use backlot_model::Scope;
use backlot_model::editor::menus;

/// Does something once the designer has said what becomes of the open project.
fn closing(then: fn(&mut Workspace), ending: Ending) -> Handler {
    Handler::in_workspace(move |workspace| after_closing(workspace, then)).ends(ending)
}

fn register_projects(commands: &mut WindowCommands) {
    commands
        .add(
            "NewProject",
            "New project…",
            closing(files::ask_for_template, Ending::Game),
        )
        .menu(menus::NEW, 10)
        .keys(&["Ctrl+Shift+N"])
        .scope(Scope::Always);
    commands
        .add(
            "OpenProject",
            "Open project…",
            closing(files::ask_to_open, Ending::Game),
        )
        .menu(menus::NEW, 20)
        .keys(&["Ctrl+O"])
        .scope(Scope::Always);
    let save = |to| Handler::in_workspace(move |workspace| files::save(workspace, to, None));
    commands
        .add("Save", "Save", save(SaveTo::OwnFolder))
        .menu(menus::SAVING, 10)
        .keys(&["Ctrl+S"])
        .scope(Scope::Project);
    commands
        .add("SaveAs", "Save as…", save(SaveTo::NewFolder))
        .menu(menus::SAVING, 20)
        .keys(&["Ctrl+Shift+S"])
        .scope(Scope::Project);
    commands
        .add("Import", "Import…", Handler::in_workspace(importing::ask_to_import))
        .menu(menus::EXCHANGE, 10)
        .keys(&["Ctrl+I"])
        .keywords(
            "bvh tiled tmx ldtk aseprite image map model gltf glb fbx vox obj quake bsp pk3 goldsrc mdl sound wav ogg font csv",
        )
        .scope(Scope::Always)
        .unless_playing();
    commands
        .add("Export", "Export…", Handler::in_workspace(exporting::ask_to_export))
        .menu(menus::EXCHANGE, 20)
        .keys(&["Ctrl+E"])
        .keywords("tiled tmx pack build")
        .scope(Scope::Project);
    let close = closing(|workspace| workspace.set_project(None), Ending::Game);
    commands
        .add("CloseProject", "Close project", close)
        .menu(menus::CLOSING, 20)
        .scope(Scope::Project);
    commands
        .add("Quit", "Quit", closing(Workspace::quit, Ending::Editor))
        .menu(menus::CLOSING, 30)
        .keys(&["Ctrl+Q"])
        .scope(Scope::Always);
}

fn register_versions(commands: &mut WindowCommands) {
    let in_folder = |run: fn(&mut Workspace)| Handler::in_workspace(run).needs_folder();
    commands
        .add("Backups", "Backups…", Handler::in_workspace(backups::offer))
        .menu(menus::VERSIONS, 10)
        .keywords("restore compare history versions recover")
        .scope(Scope::Project);
    commands
        .add(
            "CompareWithCommit",
            "Compare with the last commit",
            in_folder(git::compare_with_commit),
        )
        .menu(menus::VERSIONS, 20)
        .keywords("git team driver diff");
    commands
        .add(
            "UseMergeDriver",
            "Let git merge with Backlot",
            in_folder(git::use_merge_driver),
        )
        .menu(menus::VERSIONS, 30)
        .keywords("git team driver diff")
        .scope(Scope::Project);
    commands
        .add(
            "DeleteUnusedTiles",
            "Delete the files of deleted layers",
            in_folder(git::delete_unused_regions),
        )
        .menu(menus::VERSIONS, 40)
        .scope(Scope::Project);
}

pub fn register(commands: &mut WindowCommands) {
    register_projects(commands);
    register_versions(commands);
}
