//! The app: the order of a frame, and the requests that are carried out at its end.

mod input;

use crate::commands::registry::{Window, WindowCommands};
use crate::context::{Level, Request};
use crate::dialogs::Message;
use crate::input::pacing::Pacing;
use crate::media::{Pictures, ThumbnailCosts};
use crate::panels::assets::Assets;
use crate::shell::Shell;
use crate::workspace::jobs::JobKind;
use crate::workspace::project::Project;
use crate::workspace::{
    Startup, Workspace, checking, files, git, importing, outside_changes, playing, restoring, searching, sources,
};
use crate::{commands, panels, theme};
use backlot_document::{AssetPath, Id, Problem, Remedy};
use backlot_model::edits::animation::playback;
use backlot_model::edits::assets::exporting;
use backlot_model::edits::entities::tree;
use backlot_model::edits::project::versions;
use backlot_model::edits::tiles::layers;
use backlot_model::viewport::space;
use backlot_model::{CommandId, Editor};
use backlot_render::Backend;
use egui::{Context, CursorGrab, Pos2, Ui, ViewportCommand};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

/// The part of each frame that goes to the automatic tiles that a large edit left waiting.
const RULES_SHARE: Duration = Duration::from_millis(8);

#[derive(Debug, thiserror::Error)]
#[error("the window has no wgpu device")]
pub struct NoDevice;

pub struct App {
    workspace: Workspace,
    shell: Shell,
    commands: WindowCommands,
    keyboard: input::Keyboard,
    pacing: Pacing,
    title: String,
    holds_mouse: bool,
}

impl App {
    pub fn new(context: &eframe::CreationContext, startup: Startup) -> Result<Self, NoDevice> {
        let ctx = context.egui_ctx.clone();
        theme::install(&ctx);
        let state = context.wgpu_render_state.clone().ok_or(NoDevice)?;
        let lost = startup.lost_device.clone();
        let woken = ctx.clone();
        state.device.set_device_lost_callback(move |_, _| {
            lost.store(true, Ordering::Relaxed);
            woken.request_repaint();
        });
        let mut pictures = Pictures::new(&ctx, state);
        pictures.drafts = startup.drafts && Backend::is_slow(pictures.adapter());
        let commands = commands::all();
        let mut workspace = Workspace::new(&ctx, startup, pictures, commands.shared());
        theme::set_light(&ctx, workspace.preferences.light);
        begin(&mut workspace);
        Ok(Self {
            shell: Shell::new(&workspace),
            commands,
            workspace,
            keyboard: input::Keyboard::default(),
            pacing: Pacing::default(),
            title: String::new(),
            holds_mouse: false,
        })
    }

    /// The sides of the game that Play together shows.
    pub fn seats(&self) -> &[backlot_player::Seat] {
        self.workspace
            .project
            .as_ref()
            .and_then(Project::together)
            .map_or(&[], |page| page.seats())
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.workspace.editor()
    }

    /// Whether all work on other threads has been taken in.
    pub fn is_settled(&self) -> bool {
        self.workspace.jobs.is_idle()
            && self.workspace.requests.is_empty()
            && !self.has_waiting_chunks()
            && !self.shell.dock.viewport.game.scouting
            && !self.workspace.pictures.is_behind()
            && !self.shell.sounds.is_behind()
    }

    pub fn thumbnail_costs(&self) -> ThumbnailCosts {
        self.workspace.pictures.thumbnail_costs()
    }

    /// Where a point of the scene is on the screen.
    pub fn screen_position(&self, point: glam::Vec3) -> Option<Pos2> {
        Some(
            self.shell
                .dock
                .viewport
                .lens()?
                .to_screen(space::in_view(self.editor()?, point)?),
        )
    }

    fn has_waiting_chunks(&self) -> bool {
        self.editor()
            .and_then(Editor::world)
            .is_some_and(|world| world.waiting_chunks() > 0)
    }

    /// Goes on with what the editor does by itself: automatic tiles, and a clip that plays.
    fn advance(&mut self, ctx: &Context) {
        let Some(project) = &mut self.workspace.project else {
            return;
        };
        let start = Instant::now();
        while layers::run_rules(&mut project.editor) > 0 && start.elapsed() < RULES_SHARE {}
        if project.editor.timeline().is_running() {
            playback::advance_clip(&mut project.editor, ctx.input(|input| input.stable_dt));
            ctx.request_repaint();
        }
    }

    /// Ends a widget's edit once it is no longer dragged or typed in.
    fn settle_edit(&mut self, ctx: &Context) {
        let Some(project) = &mut self.workspace.project else {
            return;
        };
        if let Some(notice) = project.editor.take_notice() {
            self.workspace.log.say(Level::Warning, notice);
            ctx.request_repaint();
        }
        let Some(edit) = &project.open_edit else { return };
        let is_typed_in = edit.focus == ctx.memory(egui::Memory::focused) && ctx.text_edit_focused();
        if !is_typed_in && !ctx.input(|input| input.pointer.any_down()) {
            project.finish_editing();
            ctx.request_repaint();
        }
    }

    /// Passes on what the game says and sounds, and lets it hold the mouse.
    fn attend_to_game(&mut self, ctx: &Context) {
        let workspace = &mut self.workspace;
        let viewport = &mut self.shell.dock.viewport;
        for note in playing::take_notes(workspace) {
            if let Some((path, line)) = &note.place
                && let Some(text) = workspace.editor().and_then(|editor| editor.document().blob(path))
            {
                viewport.code.note_failure(text.key(), *line, &note.text);
            }
            if note.is_error {
                workspace.reveal(panels::console::ID);
            }
            workspace.log.add_note(note);
        }
        if let Some(project) = &mut workspace.project {
            if viewport.code.follow_halt(&project.editor) {
                ctx.request_repaint();
            }
            project.shared.shows_code = viewport.code.open.is_some() && project.shared.page.is_none();
        }
        if playing::has_fresh_changes(workspace) {
            playing::ask_to_keep(workspace, None);
        }
        let heard = workspace.project.as_ref().map(playing::sounds).unwrap_or_default();
        if self.shell.sounds.play(ctx, workspace.editor(), heard) {
            workspace
                .log
                .say(Level::Note, "No sound device was found, so sounds play in silence");
        }
        let holds_mouse = viewport.game.end_frame();
        if holds_mouse != self.holds_mouse {
            self.holds_mouse = holds_mouse;
            // Each platform has only one of the two ways to hold it.
            let held = if cfg!(target_os = "macos") {
                CursorGrab::Locked
            } else {
                CursorGrab::Confined
            };
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(if holds_mouse {
                held
            } else {
                CursorGrab::None
            }));
        }
    }

    fn perform(&mut self, id: CommandId) {
        let mut window = Window {
            workspace: &mut self.workspace,
            shell: &mut self.shell,
        };
        self.commands.perform(&mut window, id);
    }

    fn carry_out(&mut self, request: Request) {
        let workspace = &mut self.workspace;
        match request {
            Request::Do(id) => self.perform(id),
            Request::Show(dialog) => workspace.dialogs.push(dialog),
            Request::Reveal(panel) => workspace.reveal(panel),
            Request::Note(note) => workspace.log.add_note(note),
            Request::Locate(path) => importing::ask_to_locate(workspace, path),
            Request::Remedy(Remedy::AlwaysExport, file) => self.with_project(|project| {
                let paths = AssetPath::try_from(file).into_iter().collect();
                project
                    .editor
                    .submit(exporting::mark_always_export(&project.editor, &paths, true));
            }),
            Request::Remedy(Remedy::AddFont, letters) => crate::workspace::translating::offer_fonts(workspace, letters),
            Request::Remedy(Remedy::ChooseEncoding, file) => importing::ask_for_encoding(workspace, file),
            Request::Remedy(Remedy::KeepDropped, file) => {
                if let Some(project) = &mut workspace.project {
                    project.editor.submit(versions::keep_dropped(&project.editor, &file));
                }
            }
            Request::Remedy(Remedy::DeclareVariable, name) => crate::workspace::checking::declare(workspace, &name),
            Request::Remedy(Remedy::MergeAgain, file) => outside_changes::merge_again(workspace, file),
            Request::Remedy(Remedy::UpdateNames, _) => {
                self.with_project(|project| project.editor.attempt(versions::update_stale_names))
            }
            Request::Remedy(Remedy::ForgetPart(id), file) => self.with_project(|project| {
                if let Ok(scene) = AssetPath::try_from(file) {
                    project.editor.submit(tree::forget_part(&project.editor, &scene, id));
                }
            }),
            Request::Page(page) => self.with_project(|project| {
                if page.is_some() {
                    project.shared.selected_asset = None;
                }
                project.shared.page = page;
            }),
            Request::Inspect(asset) => self.with_project(|project| project.shared.selected_asset = Some(asset)),
            Request::DeselectAsset => self.with_project(|project| project.shared.selected_asset = None),
            Request::Code(path, line) => self.open_code(path, line),
            Request::GoTo(problem) => self.go_to(&problem),
            Request::GoToUse(found) => match &found.asset {
                Some(asset) => self.go_into(asset, found.entity, found.line),
                None => self.perform("ProjectSettings"),
            },
            Request::RevealFolder(folder) => self.reveal_folder(&folder),
            Request::ShowFolder(folder) => {
                self.reveal_folder(&folder);
                self.with_project(|project| project.shared.library.folder = Some(folder));
            }
        }
    }

    fn with_project(&mut self, change: impl FnOnce(&mut Project)) {
        if let Some(project) = &mut self.workspace.project {
            change(project);
        }
    }

    fn open_code(&mut self, path: AssetPath, line: Option<usize>) {
        // A page would cover it.
        self.with_project(|project| project.shared.page = None);
        self.shell.dock.viewport.code.go_to(path, line);
    }

    fn reveal_folder(&mut self, folder: &AssetPath) {
        if let Some(panel) = self.shell.dock.panel_mut::<Assets>() {
            panel.reveal_folder(folder);
        }
    }

    /// Selects a problem's cause: an entity, an asset, or the settings.
    fn go_to(&mut self, problem: &Problem) {
        self.with_project(|project| project.shared.selected_asset = None);
        match &problem.asset {
            Some(asset) => self.go_into(asset, problem.entity, problem.line()),
            None if problem.is_a_loss() => self.perform("Devices"),
            None if problem.file == backlot_document::PROJECT_FILE => self.perform("ProjectSettings"),
            None => {}
        }
    }

    /// Selects an asset or one of its entities, or shows one of its lines.
    fn go_into(&mut self, asset: &AssetPath, entity: Option<Id>, line: Option<usize>) {
        let Some(project) = &mut self.workspace.project else {
            return;
        };
        if let Some(entity) = entity {
            project.editor.open_scene(asset);
            project.editor.select([entity]);
            project.shared.selected_asset = None;
            project.shared.page = None;
            self.perform("FrameSelection");
        } else if project.editor.document().rule_group(asset).is_some() {
            backlot_model::edits::rules::groups::open_group(&mut project.editor, Some(asset.clone()));
            self.workspace.reveal(crate::panels::rules::ID);
        } else {
            project.shared.selected_asset = Some(asset.clone());
            if line.is_some() {
                self.open_code(asset.clone(), line);
            }
        }
    }

    fn update_title(&mut self, ctx: &Context) {
        let title = match &self.workspace.project {
            Some(project) if project.editor.is_saved() => format!("{} – Backlot", project.name()),
            Some(project) => format!("{} • – Backlot", project.name()),
            None => "Backlot".to_owned(),
        };
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// What is done once, as the editor starts.
fn begin(workspace: &mut Workspace) {
    restoring::offer(workspace);
    git::repair_merge_drivers(workspace, workspace.preferences.recent.clone());
    if let Some(notice) = workspace.startup.backend.fallback_notice(workspace.pictures.adapter()) {
        tracing::warn!("{notice}");
        workspace.log.say(Level::Warning, &notice);
        workspace.show(Message {
            title: "Another graphics API is in use".into(),
            text: format!("{notice}. Edit › Preferences has the choice."),
        });
    }
    match workspace.startup.project.take() {
        Some(folder) if folder.is_dir() => files::open(workspace, folder),
        Some(file) => importing::take_dropped(workspace, vec![file]),
        None => {}
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        // Nothing can be drawn any more. The journal has the work, and the editor starts again.
        if self.workspace.startup.lost_device.load(Ordering::Relaxed) {
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.workspace.take_finished_jobs();
        self.shell.dock.follow(&self.workspace);
        self.read_input(&ctx);
        self.advance(&ctx);

        self.workspace.pictures.next_frame();
        self.shell
            .show(ui, &mut self.workspace, &self.commands, frame.info().cpu_usage);
        self.shell.dock.follow(&self.workspace);

        self.keyboard.end_frame(&ctx);
        self.settle_edit(&ctx);
        checking::follow(&mut self.workspace);
        self.attend_to_game(&ctx);
        if self.has_waiting_chunks() {
            ctx.request_repaint();
        }
        for request in std::mem::take(&mut self.workspace.requests) {
            ctx.request_repaint();
            self.carry_out(request);
        }
        let revision = |workspace: &Workspace| Some(workspace.project.as_ref()?.editor.revision());
        let drawn = revision(&self.workspace);
        searching::follow(&mut self.workspace);
        outside_changes::follow(&mut self.workspace, &ctx);
        sources::follow(&mut self.workspace, &ctx);
        if revision(&self.workspace) != drawn {
            ctx.request_repaint();
        }
        self.update_title(&ctx);
        if self.workspace.startup.quits && !self.workspace.jobs.has(JobKind::Reading) {
            self.workspace.quit();
        }
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.pacing.pace(&mut input.events) {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self) {
        // Unless the designer chose to quit, the journal stays for the next start.
        if self.workspace.may_quit {
            self.workspace.set_project(None);
        } else {
            self.workspace.project = None;
        }
    }
}
