//! What can be done with the file that the selected asset came from.

use super::registry::{Handler, WindowCommands};
use crate::workspace::project::Project;
use crate::workspace::sources;
use backlot_document::AssetKind;
use backlot_model::editor::menus;

fn has_an_asset(project: &Project) -> bool {
    project.shared.selected_asset.is_some()
}

fn has_a_source(project: &Project) -> bool {
    let selected = project.shared.selected_asset.as_ref();
    selected.is_some_and(|path| project.editor.document().link_of(path).is_some())
}

fn may_have_a_source(project: &Project) -> bool {
    let kind = project
        .shared
        .selected_asset
        .as_ref()
        .and_then(|path| AssetKind::of(path.as_str()));
    has_a_source(project) || kind.is_some_and(|(kind, _)| kind.is_foreign())
}

pub fn register(commands: &mut WindowCommands) {
    let mut add = |id, label, position, keywords, handler: Handler| {
        commands
            .add(id, label, handler)
            .menu(menus::SOURCES, position)
            .keywords(keywords)
            .project_wide()
            .when(|_| false);
    };
    let open = Handler::in_workspace(sources::open_source).also_when(may_have_a_source);
    add(
        "OpenSource",
        "Open in its own program",
        10,
        "external editor aseprite blender tiled source",
        open,
    );
    let show = Handler::in_workspace(sources::show_in_folder).also_when(has_an_asset);
    add(
        "ShowInFolder",
        "Show in folder",
        20,
        "reveal explorer finder file manager",
        show,
    );
    let reimport = Handler::in_workspace(sources::reimport).also_when(has_a_source);
    add("Reimport", "Reimport", 30, "reload refresh update source", reimport);
    let relink = Handler::in_workspace(sources::ask_to_relink).also_when(may_have_a_source);
    add("Relink", "Relink…", 40, "replace source file", relink);
    let unlink = Handler::in_workspace(sources::unlink).also_when(has_a_source);
    add("Unlink", "Unlink", 50, "forget detach source", unlink);
}
