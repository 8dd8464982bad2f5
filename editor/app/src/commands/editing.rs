//! What the window adds to editing: work on other threads, dialogs, and bringing the right panel to the front.

use super::registry::{Handler, WindowCommands};
use crate::dialogs::Retarget;
use crate::panels;
use crate::workspace::project::Project;
use crate::workspace::{Workspace, playing};
use backlot_model::Editor;
use backlot_model::editor::menus;
use backlot_model::edits::project::navmesh;
use backlot_model::viewport::figures;

/// In 2D a skeleton is made if there is none.
fn can_retarget(editor: &Editor) -> bool {
    editor.scene().is_some_and(|scene| !scene.is_spatial()) || figures::has_skeleton(editor)
}

fn retarget(workspace: &mut Workspace) {
    let Some(project) = &workspace.project else { return };
    workspace.show(Retarget::new(&project.editor, project.shared.selected_asset.as_ref()));
}

fn close_page_or_scene(project: &mut Project) {
    if project.shared.page.take().is_none() {
        project.editor.perform("CloseScene");
    }
}

fn bake_if_needed(workspace: &mut Workspace) {
    if workspace
        .editor()
        .is_some_and(|editor| navmesh::current_navmesh(editor).is_none() && !editor.is_playing())
    {
        workspace.request("BakeNavigation");
    }
}

/// The window reports Ctrl+V only while the system's clipboard holds some text.
fn fill_system_clipboard(workspace: &mut Workspace) {
    if let Some(editor) = workspace.editor() {
        workspace.ctx.copy_text(format!("Backlot: {}", editor.label("copy of")));
    }
}

pub fn register(commands: &mut WindowCommands) {
    commands
        .add(
            "Retarget",
            "Put a motion on the skeleton…",
            Handler::in_workspace(retarget),
        )
        .menu(menus::CLIPS, 60)
        .keywords("bvh mocap retarget bone map")
        .unless_playing()
        .when(can_retarget);
    commands.take_over("Settle", Handler::in_workspace(playing::settle_selection));
    commands.take_over("BakeNavigation", Handler::in_workspace(playing::bake_navigation));
    commands.take_over("CloseScene", Handler::in_project(close_page_or_scene));
    commands.follow_up(&["NewScene", "NewScene3d"], Workspace::show_scene);
    commands.follow_up(&["Copy", "Cut"], fill_system_clipboard);
    commands.follow_up(
        &["AddWanderer", "AddGuard", "AddPredator", "AddPrey", "WayTool"],
        bake_if_needed,
    );
    commands.follow_up(&["AddRules", "MakeRuleGroup", "NewRuleGroup"], |workspace| {
        workspace.reveal(panels::rules::ID)
    });
    commands.follow_up(&["NewMachine"], |workspace| workspace.reveal(panels::states::ID));
    commands.follow_up(&["NewClip", "SetKey", "PoseMode", "AutoKey"], |workspace| {
        workspace.reveal(panels::timeline::ID)
    });
}
