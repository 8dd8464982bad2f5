//! The app: holds the open project, and lays out a frame.

mod actions;
mod input;

use crate::dialogs::{self, Dialog};
use crate::jobs::{Finish, Jobs, Kind};
use crate::panels::{Console, Level};
use crate::pictures::Pictures;
use crate::preferences::Preferences;
use crate::problems::check;
use crate::project::{Project, Request};
use crate::{shell, theme};
use backlot_document::Remedy;
use backlot_model::Editor;
use backlot_player::Pads;
use egui::{Context, ViewportCommand};
use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How the editor is started.
#[derive(Default)]
pub struct Startup {
    pub project: Option<PathBuf>,
    /// The folder for preferences; without one nothing is remembered.
    pub config: Option<PathBuf>,
    /// The folder for journals of unsaved work and for backups; without one there are none.
    pub data: Option<PathBuf>,
    /// Is set if the editor ends because its graphics device is gone.
    pub lost_device: Arc<AtomicBool>,
    /// Whether to try the system's file dialogs before the editor's own.
    pub system_dialogs: bool,
    /// The player to export with, rather than the one that would be found.
    pub player: Option<PathBuf>,
    /// The editor's own file. Git's merge driver is pointed at it in the projects that use one.
    pub program: Option<PathBuf>,
    /// The graphics API that was asked for.
    pub backend: backlot_render::Backend,
    /// Makes the ids of new entities the same in every run.
    pub seed: Option<u64>,
    /// Whether a slow adapter draws 3D views at half their size while they move.
    pub drafts: bool,
    /// It closes after the first frame that shows its project.
    pub quits: bool,
}

pub struct App {
    pub(crate) startup: Startup,
    pub(crate) preferences: Preferences,
    pub(crate) project: Option<Project>,
    pub(crate) pictures: Pictures,
    pub(crate) console: Console,
    pub(crate) help: crate::help::Help,
    pub(crate) jobs: Jobs,
    pub(crate) listening: crate::listening::Listening,
    /// Looked for when a game or the Input page first wants them.
    pub(crate) pads: LazyCell<Pads>,
    /// What waits for a save or an export to end.
    pub(crate) after_writing: Vec<Finish>,
    /// The last is on top.
    pub(crate) dialogs: Vec<Box<dyn Dialog>>,
    pub(crate) requests: Vec<Request>,
    /// The folder that the last imported file was in.
    pub(crate) last_import: Option<PathBuf>,
    pub(crate) ctx: Context,
    title: String,
    may_quit: bool,
    pacing: crate::pacing::Pacing,
    pub(crate) holds_mouse: bool,
    /// Space is down over a 2D view, and no button has been since.
    space_taps: bool,
    /// Shortcuts that came in the same frame as a click. They wait until the panels have taken that in.
    chords: Vec<String>,
    /// Whether a widget or a popup had the keyboard when the last frame ended. egui lets go of both on Escape before
    /// the app sees that key.
    keyboard_taken: (bool, bool),
}

impl App {
    pub fn new(context: &eframe::CreationContext, startup: Startup) -> Result<Self, &'static str> {
        let ctx = context.egui_ctx.clone();
        theme::install(&ctx);
        let mut app = Self {
            preferences: Preferences::load(startup.config.as_deref()),
            pictures: Pictures::new(
                &ctx,
                context
                    .wgpu_render_state
                    .clone()
                    .ok_or("the window has no wgpu device")?,
            ),
            project: None,
            console: Console::default(),
            help: Default::default(),
            jobs: Jobs::new(&ctx),
            listening: Default::default(),
            pads: LazyCell::new(Pads::default),
            after_writing: Vec::new(),
            dialogs: Vec::new(),
            requests: Vec::new(),
            last_import: None,
            title: String::new(),
            may_quit: false,
            pacing: Default::default(),
            holds_mouse: false,
            space_taps: false,
            chords: Vec::new(),
            keyboard_taken: (false, false),
            startup,
            ctx,
        };
        app.apply_theme();
        if let Some(state) = &context.wgpu_render_state {
            let (lost, ctx) = (app.startup.lost_device.clone(), app.ctx.clone());
            state.device.set_device_lost_callback(move |_, _| {
                lost.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            });
        }
        app.offer_recovery();
        app.repair_merge_drivers(app.preferences.recent.clone());
        app.pictures.drafts = app.startup.drafts && backlot_render::Backend::is_slow(app.pictures.adapter());
        if let Some(notice) = app.startup.backend.fallback_notice(app.pictures.adapter()) {
            eprintln!("warning: {notice}");
            app.console.say(Level::Warning, &notice);
            app.show(dialogs::Message {
                title: "Another graphics API is in use".into(),
                text: format!("{notice}. Edit › Preferences has the choice."),
            });
        }
        if let Some(path) = app.startup.project.take() {
            if path.is_dir() {
                app.open(path)
            } else {
                app.take_dropped(vec![path])
            }
        }
        Ok(app)
    }

    /// The sides of the game that Play together shows.
    pub fn seats(&self) -> &[backlot_player::Seat] {
        self.project
            .as_ref()
            .and_then(Project::together)
            .map_or(&[], |page| page.seats())
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.project.as_ref().map(|project| &project.editor)
    }

    /// Whether all work on other threads has been taken in.
    pub fn is_settled(&self) -> bool {
        let waiting = self
            .editor()
            .and_then(Editor::world)
            .is_some_and(|world| world.waiting_chunks() > 0);
        let scouting = self
            .project
            .as_ref()
            .is_some_and(|project| project.viewport.game.scouting);
        self.jobs.is_idle()
            && self.requests.is_empty()
            && !waiting
            && !scouting
            && !self.pictures.is_behind()
            && !self.listening.is_behind()
    }

    /// Where a point of the scene is on the screen.
    pub fn screen_position(&self, point: glam::Vec3) -> Option<egui::Pos2> {
        Some(
            self.project
                .as_ref()?
                .viewport
                .lens?
                .to_screen(self.editor()?.in_view(point)?),
        )
    }

    pub(crate) fn show(&mut self, dialog: impl Dialog + 'static) {
        self.dialogs.push(Box::new(dialog));
        self.ctx.request_repaint();
    }

    pub(crate) fn fail(&mut self, title: &str, error: impl std::fmt::Display) {
        self.console
            .say(Level::Error, format!("{title}: {error}").replace("\n\n", " "));
        self.show(dialogs::Message {
            title: title.to_owned(),
            text: error.to_string(),
        });
    }

    pub(crate) fn job_died(&mut self, label: &str, kind: Kind) {
        if let Some(project) = self.project.as_mut().filter(|_| kind == Kind::Writing) {
            project.editor.set_saved(false);
        }
        self.fail(
            &format!("{label} failed"),
            "Backlot met a fault of its own. Your work is still open.",
        );
    }

    pub(crate) fn save_preferences(&self) {
        self.preferences.save(self.startup.config.as_deref());
    }

    fn apply_theme(&self) {
        self.ctx.set_theme(if self.preferences.light {
            egui::Theme::Light
        } else {
            egui::Theme::Dark
        });
    }

    /// Ends a widget's edit once it is no longer dragged or typed in, and looks for problems in what has changed.
    fn settle(&mut self, ctx: &Context) {
        let focus = ctx.memory(egui::Memory::focused);
        self.keyboard_taken = (ctx.text_edit_focused(), egui::Popup::is_any_open(ctx));
        let Some(project) = &mut self.project else { return };
        if let Some(notice) = project.editor.take_notice().filter(|notice| !notice.is_empty()) {
            self.console.say(Level::Warning, notice);
            ctx.request_repaint();
        }
        let over = |began: &Option<egui::Id>| *began != focus || !ctx.text_edit_focused();
        if project.editing.as_ref().is_some_and(|(_, began)| over(began))
            && !ctx.input(|input| input.pointer.any_down())
        {
            project.finish_editing();
            ctx.request_repaint();
        }
        if let Some(due) = project.check_again_at {
            ctx.request_repaint_after(due.saturating_duration_since(Instant::now()));
            if project.check_again_at.take_if(|due| *due <= Instant::now()).is_some() {
                project.checked = None;
            }
        }
        let device = project.editor.device();
        let wanted = Some((project.editor.revision(), device.clone()));
        if project.checked != wanted && !project.editor.is_busy() && !self.jobs.has(Kind::Quiet) {
            project.checked = wanted;
            let document = project.editor.document().clone();
            let root = project.root().map(std::path::Path::to_owned);
            let unreadable = project.unreadable.clone();
            self.jobs.spawn(Kind::Quiet, "Checking the project", move || {
                let (mut problems, fit) = (
                    check(&document),
                    device
                        .map(|profile| backlot_document::Fit::new(&document, &profile))
                        .unwrap_or_default(),
                );
                let missing = if problems.is_empty() {
                    Default::default()
                } else {
                    document.missing()
                };
                let git = root.map(|root| backlot_model::git_findings(&root)).unwrap_or_default();
                let has_old_names = problems
                    .iter()
                    .any(|problem| problem.remedy == Some(Remedy::UpdateNames));
                let would_lose_work = has_old_names || !git.problems.is_empty();
                let waits_for_git = !git.problems.is_empty() || !git.waiting.is_empty();
                problems.splice(..0, unreadable.into_iter().chain(git.problems).chain(git.waiting));
                problems.extend(fit.losses.iter().cloned());
                move |app: &mut App| {
                    if let Some(project) = &mut app.project {
                        if would_lose_work && problems.first() != project.problems.first() {
                            app.preferences.layout.reveal(crate::shell::dock::Pane::Problems);
                        }
                        // `git add` changes no file that is watched.
                        project.check_again_at = waits_for_git.then(|| Instant::now() + Duration::from_secs(3));
                        (project.problems, project.missing, project.viewport.fit) = (problems, missing, fit);
                    }
                }
            });
        }
    }

    /// Gives a part of each frame to the automatic tiles that a large edit left waiting.
    fn run_rules(&mut self) {
        const SHARE: Duration = Duration::from_millis(8);
        let (Some(project), start) = (&mut self.project, Instant::now()) else {
            return;
        };
        while project.editor.run_rules() > 0 && start.elapsed() < SHARE {}
    }

    fn run_clip(&mut self) {
        if let Some(project) = self
            .project
            .as_mut()
            .filter(|project| project.editor.timeline.is_running())
        {
            project.editor.advance_clip(self.ctx.input(|input| input.stable_dt));
            self.ctx.request_repaint();
        }
    }

    fn carry_out_requests(&mut self) {
        for request in std::mem::take(&mut self.requests) {
            self.ctx.request_repaint();
            match (request, &mut self.project) {
                (Request::Do(action), _) => self.perform(action),
                (Request::Show(dialog), _) => self.dialogs.push(dialog),
                (Request::Locate(path), _) => self.ask_to_locate(path),
                (Request::Remedy(Remedy::ChooseEncoding, file), _) => self.ask_for_encoding(file),
                (Request::Remedy(Remedy::MergeAgain, file), _) => self.merge_again(file),
                (Request::Remedy(Remedy::UpdateNames, _), Some(project)) => project.editor.update_stale_names(),
                (Request::Remedy(Remedy::UpdateNames, _), None) => {}
                (Request::Reveal(pane), _) => self.preferences.layout.reveal(pane),
                (Request::Page(page), Some(project)) => {
                    project.panels.assets.selected.take_if(|_| page.is_some());
                    project.page = page;
                }
                (Request::Inspect(asset), Some(project)) => project.panels.assets.selected = Some(asset),
                (Request::Code(path, line), Some(project)) => project.open_code(path, line),
                (Request::Page(_) | Request::Inspect(_) | Request::Code(..), None) => {}
            }
        }
    }

    fn update_title(&mut self) {
        let title = self.project.as_ref().map_or("Backlot".to_owned(), |project| {
            format!(
                "{}{} – Backlot",
                project.name(),
                if project.editor.is_saved() { "" } else { " •" }
            )
        });
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        // Nothing can be drawn any more. The journal has the work, and the editor starts again.
        if self.startup.lost_device.load(Ordering::Relaxed) {
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.jobs.finished().into_iter().for_each(|finish| finish(self));
        self.project.iter_mut().for_each(|project| project.editor.land_baked());
        if !self.jobs.has(Kind::Writing) {
            std::mem::take(&mut self.after_writing)
                .into_iter()
                .for_each(|waiting| waiting(self));
        }
        self.read_input(&ctx);
        self.run_rules();
        self.run_clip();
        self.pictures.next_frame();
        shell::show(self, ui, frame.info().cpu_usage);
        self.show_help(&ctx);
        dialogs::show(self, &ctx);
        crate::widgets::ring_focus(ui);
        self.settle(&ctx);
        self.attend_to_game(&ctx);
        if self
            .editor()
            .and_then(Editor::world)
            .is_some_and(|world| world.waiting_chunks() > 0)
        {
            ctx.request_repaint();
        }
        self.carry_out_requests();
        self.keep_work(&ctx);
        self.update_title();
        if self.startup.quits && !self.jobs.has(Kind::Reading) {
            self.may_quit = true;
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.pacing.pace(&mut input.events) {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self) {
        // Unless the designer chose to quit, the journal stays for the next start.
        if self.may_quit {
            self.set_project(None)
        } else {
            self.project = None
        }
    }
}
