//! Playing together, replays, and keeping the changes of a run.

use super::registry::{Ending, Handler, WindowCommands};
use crate::pages::TogetherPage;
use crate::workspace::project::Project;
use crate::workspace::{Workspace, playing};
use backlot_model::editor::menus;
use backlot_model::{Editor, Scope};

fn has_a_scene(editor: &Editor) -> bool {
    editor.document().scenes().next().is_some()
}

fn play_together(workspace: &mut Workspace) {
    let Some(project) = &mut workspace.project else { return };
    project.shared.page = Some(Box::new(TogetherPage::new(&project.editor)));
    workspace.ctx.memory_mut(|memory| memory.stop_text_input());
}

fn plays_together(project: &Project) -> bool {
    project.together().is_some()
}

fn stop(project: &mut Project) {
    if plays_together(project) {
        project.shared.page = None;
    } else {
        project.editor.perform("Stop");
    }
}

fn save_replay(workspace: &mut Workspace) {
    if let Some(project) = &mut workspace.project
        && project.editor.is_running()
    {
        project.editor.perform("Pause");
        workspace.show_scene();
    }
    playing::ask_to_save_replay(workspace);
}

pub fn register(commands: &mut WindowCommands) {
    commands
        .add(
            "PlayTogether",
            "Play together",
            Handler::in_workspace(play_together).ends(Ending::Game),
        )
        .menu(menus::PLAYING, 40)
        .keys(&["Shift+F5"])
        .keywords("multiplayer network online co-op split screen host join")
        .scope(Scope::Project)
        .when(has_a_scene);
    commands
        .add(
            "SaveReplay",
            "Save the run as a replay…",
            Handler::in_workspace(save_replay),
        )
        .menu(menus::RUNS, 20)
        .scope(Scope::Project)
        .when(Editor::is_playing);
    commands
        .add(
            "PlayReplay",
            "Play a replay…",
            Handler::in_workspace(playing::ask_to_play_replay).ends(Ending::Game),
        )
        .menu(menus::RUNS, 30)
        .scope(Scope::Project)
        .when(has_a_scene);
    let keep = Handler::in_workspace(|workspace| playing::ask_to_keep(workspace, None));
    commands
        .add("KeepChanges", "Keep changes from the last run…", keep)
        .menu(menus::RUNS, 40)
        .scope(Scope::Project)
        .unless_playing()
        .when(|editor| editor.playtests().tweaks.is_some());
    for id in ["PlayGame", "PlayScene", "PlayFromCursor"] {
        commands.take_over(id, Handler::after(id, Workspace::show_scene).ends(Ending::Game));
    }
    commands.follow_up(&["Pause", "Step"], Workspace::show_scene);
    commands.take_over("Stop", Handler::in_project(stop).also_when(plays_together));
}
