//! The actions that need more than the editor's model: a dialog, a page, a file or the window.

use super::App;
use crate::dialogs;
use crate::pages::Page;
use crate::project::Request;
use crate::shell::dock::{Layout, Pane};
use backlot_document::AssetKind;
use backlot_model::{Action, Scope};
use egui::ViewportCommand;

impl App {
    pub(crate) fn can(&self, action: Action) -> bool {
        let Some(project) = &self.project else {
            return action.scope() == Scope::Always;
        };
        let on_asset = matches!(action, Action::Rename | Action::Delete) && project.panels.assets.selected.is_some();
        if project.store.is_none()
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
            || (project.editor.can(action) && !(on_scene && project.page.is_some()))
    }

    pub(crate) fn is_on(&self, action: Action) -> Option<bool> {
        if action == Action::LightTheme {
            Some(self.preferences.light)
        } else {
            self.editor()?.is_on(action)
        }
    }

    pub(crate) fn perform(&mut self, action: Action) {
        if !self.can(action) {
            return;
        }
        if let Some(project) = &mut self.project {
            project.finish_editing();
            project.editor.cancel();
            project.editor.rewind_budget = self.preferences.rewind_budget();
        }
        if self.asks_to_keep_before(action) {
            return;
        }
        match action {
            Action::KeepChanges => self.show(dialogs::Keep { then: None }),
            Action::SaveReplay => self.ask_to_save_replay(),
            Action::PlayReplay => self.ask_to_play_replay(),
            Action::Settle => self.settle_selection(),
            Action::BakeNavigation => self.bake_navigation(),
            Action::NewProject => self.after_closing(|app| app.show(dialogs::NewProject)),
            Action::OpenProject => self.after_closing(Self::ask_to_open),
            Action::CloseProject => self.after_closing(|app| app.set_project(None)),
            Action::Quit => self.after_closing(|app| {
                app.may_quit = true;
                app.ctx.send_viewport_cmd(ViewportCommand::Close);
            }),
            Action::Save | Action::SaveAs => self.save(action == Action::SaveAs, None),
            Action::Backups => self.show(dialogs::Backups::new(self)),
            Action::CompareWithCommit => self.compare_with_commit(),
            Action::UseMergeDriver => self.use_merge_driver(),
            Action::DeleteUnusedTiles => self.delete_unused_regions(),
            Action::Import => self.ask_to_import(),
            Action::Export => self.show(dialogs::Export::new(self)),
            Action::Palette => self.show(dialogs::Palette::default()),
            Action::Shortcuts => self.show(dialogs::Shortcuts::default()),
            Action::Preferences => self.show(dialogs::Preferences),
            Action::Manual => self.read_about_pointer(),
            Action::Tutorial => self.read(crate::help::TUTORIAL),
            Action::Tour => self.begin_tour(),
            Action::About => self.show(dialogs::Message {
                title: format!("Backlot {}", env!("CARGO_PKG_VERSION")),
                text: format!(
                    "It draws with {}.",
                    backlot_render::Backend::describe(self.pictures.adapter())
                ),
            }),
            Action::ScriptReference => self.show(dialogs::ScriptReference::default()),
            Action::ResetLayout => self.preferences.layout = Layout::default(),
            Action::LightTheme => {
                self.preferences.light ^= true;
                self.save_preferences();
                self.apply_theme();
            }
            _ => self.perform_in_project(action),
        }
    }

    fn perform_in_project(&mut self, action: Action) {
        let Some(project) = &mut self.project else { return };
        let (editor, asset) = (&mut project.editor, project.panels.assets.selected.clone());
        match (action, asset) {
            (Action::ProjectSettings, _) => project.page = Some(Page::Settings),
            (Action::Devices, _) => project.page = Some(Page::Devices),
            (Action::PlayTogether, _) => {
                project.page = Some(Page::Together(crate::pages::TogetherPage::new(editor).into()));
                self.ctx.memory_mut(|memory| memory.stop_text_input());
            }
            (Action::Stop, _) if matches!(project.page, Some(Page::Together(_))) => project.page = None,
            (Action::InputSettings, _) => project.page = Some(Page::Input(Default::default())),
            (Action::DefineComponents, _) => project.page = Some(Page::Components(Default::default())),
            (Action::WorldView, _) => {
                project.page = (!matches!(project.page, Some(Page::World(_)))).then(|| Page::World(Default::default()))
            }
            (Action::Retarget, asset) => self
                .dialogs
                .push(Box::new(dialogs::Retarget::new(editor, asset.as_ref()))),
            (Action::NewMaterial, _) => project.panels.assets.selected = Some(editor.new_material()),
            (Action::NewScript, _) => project.new_code(AssetKind::Script),
            (Action::NewShader, _) => project.new_code(AssetKind::Shader),
            (Action::NewTable, _) => project.new_code(AssetKind::Table),
            (Action::NewCollection, _) => {
                let path = editor.new_collection();
                project.page = Some(Page::tile_set(editor.document(), &path));
            }
            (Action::NewTileSet, image) => self
                .dialogs
                .push(Box::new(dialogs::Slice::tile_set(editor.document(), image))),
            (Action::Rename, Some(path)) => self
                .dialogs
                .push(Box::new(dialogs::RenameAsset::new(editor.document(), path))),
            (Action::Delete, Some(path)) => self.dialogs.push(Box::new(dialogs::DeleteAsset::new(editor, path))),
            (Action::Rename, None) => {
                project.panels.outliner.start_renaming(editor);
                self.preferences.layout.reveal(Pane::Outliner);
            }
            (Action::CloseScene, _) if project.page.is_some() => project.page = None,
            _ => {
                editor.perform(action);
                match action {
                    Action::NewMachine => self.preferences.layout.reveal(Pane::States),
                    Action::NewClip | Action::SetKey | Action::PoseMode | Action::AutoKey => {
                        self.preferences.layout.reveal(Pane::Timeline)
                    }
                    Action::AddWanderer
                    | Action::AddGuard
                    | Action::AddPredator
                    | Action::AddPrey
                    | Action::WayTool
                        if editor.navmesh().is_none() && editor.playing().is_none() =>
                    {
                        self.requests.push(Request::Do(Action::BakeNavigation))
                    }
                    _ => {}
                }
                if matches!(action, Action::Copy | Action::Cut) {
                    // The window reports Ctrl+V only while the system's clipboard holds some text.
                    self.ctx.copy_text(format!("Backlot: {}", editor.label("copy of")));
                }
                let starts = matches!(action, Action::PlayGame | Action::PlayScene | Action::PlayFromCursor);
                if starts
                    || matches!(
                        action,
                        Action::NewScene | Action::NewScene3d | Action::Pause | Action::Step
                    )
                {
                    project.panels.assets.selected = None;
                    project.page = None;
                    self.ctx.memory_mut(|memory| memory.stop_text_input());
                }
            }
        }
    }
}
