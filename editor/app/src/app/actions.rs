//! The actions that need more than the editor's model: a dialog, a page, a file or the window.

use super::App;
use crate::dialogs::{self, Message, Retarget, SaveTo, Slice};
use crate::panels::outliner::Outliner;
use crate::preferences::layout::DockLayout;
use crate::shell::help::TUTORIAL;
use crate::workspace::files::{self, after_closing};
use crate::workspace::project::Project;
use crate::workspace::{Workspace, backups, exporting, git, importing, playing};
use crate::{pages, panels, theme};
use backlot_document::AssetKind;
use backlot_model::{Action, Editor, Scope};
use backlot_render::Backend;
use egui::ViewportCommand;

pub fn can(project: Option<&Project>, action: Action) -> bool {
    let Some(project) = project else {
        return action.scope() == Scope::Always;
    };
    let on_asset = matches!(action, Action::Rename | Action::Delete) && project.shared.selected_asset.is_some();
    if project.root().is_none()
        && matches!(
            action,
            Action::CompareWithCommit | Action::UseMergeDriver | Action::DeleteUnusedTiles
        )
    {
        return false;
    }
    // A page hides the scene, so keys must not change it unseen.
    let on_scene = !matches!(action.scope(), Scope::Always | Scope::Project)
        && !matches!(
            action,
            Action::Undo
                | Action::Redo
                | Action::NewScene
                | Action::NewScene3d
                | Action::NewMaterial
                | Action::NewTable
                | Action::NewTileSet
                | Action::CloseScene
                | Action::NewCollection
                | Action::WorldView
                | Action::DefineComponents
                | Action::MakeRulesLive
        );
    (on_asset && project.editor.playing().is_none())
        || (action == Action::Stop && project.together().is_some())
        || (project.editor.can(action) && !(on_scene && project.shared.page.is_some()))
}

pub fn is_on(workspace: &Workspace, action: Action) -> Option<bool> {
    if action == Action::LightTheme {
        Some(workspace.preferences.light)
    } else {
        workspace.editor()?.is_on(action)
    }
}

pub fn quit(workspace: &mut Workspace) {
    workspace.may_quit = true;
    workspace.ctx.send_viewport_cmd(ViewportCommand::Close);
}

/// An action that ends a game waits until the designer has said what to keep of it. Returns whether this one does.
fn asks_to_keep_before(workspace: &mut Workspace, action: Action) -> bool {
    let ends_game = matches!(
        action,
        Action::PlayGame
            | Action::PlayScene
            | Action::PlayFromCursor
            | Action::PlayReplay
            | Action::PlayTogether
            | Action::NewProject
            | Action::OpenProject
            | Action::CloseProject
            | Action::Quit
    );
    if !ends_game {
        return false;
    }
    let Some(project) = &mut workspace.project else {
        return false;
    };
    project.editor.stop();
    let asks = project
        .editor
        .tweaks()
        .is_some_and(|tweaks| tweaks.fresh || action == Action::Quit);
    if asks {
        playing::ask_to_keep(workspace, Some(action));
    }
    asks
}

impl App {
    pub(super) fn perform(&mut self, action: Action) {
        let workspace = &mut self.workspace;
        if !can(workspace.project.as_ref(), action) {
            return;
        }
        if let Some(project) = &mut workspace.project {
            project.finish_editing();
            project.editor.cancel();
            project.editor.rewind_budget = workspace.preferences.rewind_budget();
        }
        if asks_to_keep_before(workspace, action) {
            return;
        }
        match action {
            Action::KeepChanges => playing::ask_to_keep(workspace, None),
            Action::SaveReplay => {
                if self.editor().is_some_and(Editor::is_running) {
                    self.perform(Action::Pause);
                }
                playing::ask_to_save_replay(&mut self.workspace);
            }
            Action::PlayReplay => playing::ask_to_play_replay(workspace),
            Action::Settle => playing::settle_selection(workspace),
            Action::BakeNavigation => playing::bake_navigation(workspace),
            Action::NewProject => after_closing(workspace, files::ask_for_template),
            Action::OpenProject => after_closing(workspace, files::ask_to_open),
            Action::CloseProject => after_closing(workspace, |workspace| workspace.set_project(None)),
            Action::Quit => after_closing(workspace, quit),
            Action::Save => files::save(workspace, SaveTo::OwnFolder, None),
            Action::SaveAs => files::save(workspace, SaveTo::NewFolder, None),
            Action::Backups => backups::offer(workspace),
            Action::CompareWithCommit => git::compare_with_commit(workspace),
            Action::UseMergeDriver => git::use_merge_driver(workspace),
            Action::DeleteUnusedTiles => git::delete_unused_regions(workspace),
            Action::Import => importing::ask_to_import(workspace),
            Action::Export => exporting::ask_to_export(workspace),
            Action::Palette => workspace.show(dialogs::Palette::default()),
            Action::Shortcuts => workspace.show(dialogs::Shortcuts::default()),
            Action::Preferences => workspace.show(dialogs::Preferences),
            Action::Manual => self.shell.help.read_about_pointer(workspace, &self.shell.dock),
            Action::Tutorial => self.shell.help.read(TUTORIAL),
            Action::Tour => self.shell.help.begin_tour(),
            Action::About => workspace.show(Message {
                title: format!("Backlot {}", env!("CARGO_PKG_VERSION")),
                text: format!("It draws with {}.", Backend::describe(workspace.pictures.adapter())),
            }),
            Action::ScriptReference => workspace.show(dialogs::ScriptReference::default()),
            Action::ResetLayout => workspace.preferences.layout = DockLayout::new(&workspace.startup.panels.places()),
            Action::LightTheme => {
                workspace.preferences.light = !workspace.preferences.light;
                workspace.preferences.save();
                theme::set_light(&workspace.ctx, workspace.preferences.light);
            }
            Action::NewScript => self.new_code(AssetKind::Script),
            Action::NewShader => self.new_code(AssetKind::Shader),
            Action::NewTable => self.new_code(AssetKind::Table),
            _ => self.perform_in_project(action),
        }
    }

    fn new_code(&mut self, kind: AssetKind) {
        if let Some(project) = &mut self.workspace.project {
            let path = project.editor.new_code(kind);
            self.open_code(path, None);
        }
    }

    fn perform_in_project(&mut self, action: Action) {
        let workspace = &mut self.workspace;
        let Some(project) = &mut workspace.project else { return };
        let plays_together = project.together().is_some();
        let shows_world = project.page::<pages::WorldPage>().is_some();
        let editor = &mut project.editor;
        let page = &mut project.shared.page;
        let dialogs = &mut workspace.dialogs;
        match (action, project.shared.selected_asset.clone()) {
            (Action::ProjectSettings, _) => *page = Some(Box::new(pages::SettingsPage)),
            (Action::Devices, _) => *page = Some(Box::new(pages::DevicesPage)),
            (Action::PlayTogether, _) => {
                *page = Some(Box::new(pages::TogetherPage::new(editor)));
                workspace.ctx.memory_mut(|memory| memory.stop_text_input());
            }
            (Action::Stop, _) if plays_together => *page = None,
            (Action::InputSettings, _) => *page = Some(Box::new(pages::InputPage::default())),
            (Action::DefineComponents, _) => *page = Some(Box::new(pages::ComponentsPage::default())),
            (Action::WorldView, _) if shows_world => *page = None,
            (Action::WorldView, _) => *page = Some(Box::new(pages::WorldPage::default())),
            (Action::CloseScene, _) if page.is_some() => *page = None,
            (Action::NewCollection, _) => {
                let path = editor.new_collection();
                *page = Some(pages::tile_set(editor.document(), &path));
            }
            (Action::NewMaterial, _) => project.shared.selected_asset = Some(editor.new_material()),
            (Action::Retarget, asset) => dialogs.push(Box::new(Retarget::new(editor, asset.as_ref()))),
            (Action::NewTileSet, image) => dialogs.push(Box::new(Slice::tile_set(editor.document(), image))),
            (Action::Rename, Some(path)) => dialogs.push(Box::new(dialogs::RenameAsset::new(editor.document(), path))),
            (Action::Delete, Some(path)) => dialogs.push(Box::new(dialogs::DeleteAsset::new(editor, path))),
            (Action::Rename, None) => {
                if let Some(outliner) = self.shell.dock.panel_mut::<Outliner>() {
                    outliner.start_renaming(editor);
                }
                workspace.reveal(panels::outliner::ID);
            }
            _ => {
                editor.perform(action);
                follow_up(workspace, action);
            }
        }
    }
}

/// What the window does once the model has done an action.
fn follow_up(workspace: &mut Workspace, action: Action) {
    let Some(project) = &mut workspace.project else { return };
    let editor = &project.editor;
    match action {
        Action::NewMachine => workspace.reveal(panels::states::ID),
        Action::NewClip | Action::SetKey | Action::PoseMode | Action::AutoKey => workspace.reveal(panels::timeline::ID),
        Action::AddWanderer | Action::AddGuard | Action::AddPredator | Action::AddPrey | Action::WayTool
            if editor.navmesh().is_none() && editor.playing().is_none() =>
        {
            workspace.request(Action::BakeNavigation)
        }
        // The window reports Ctrl+V only while the system's clipboard holds some text.
        Action::Copy | Action::Cut => workspace.ctx.copy_text(format!("Backlot: {}", editor.label("copy of"))),
        Action::PlayGame
        | Action::PlayScene
        | Action::PlayFromCursor
        | Action::NewScene
        | Action::NewScene3d
        | Action::Pause
        | Action::Step => {
            project.shared.selected_asset = None;
            project.shared.page = None;
            workspace.ctx.memory_mut(|memory| memory.stop_text_input());
        }
        _ => {}
    }
}
