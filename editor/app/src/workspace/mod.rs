//! The open project and the work on it that takes more than a frame: opening, saving, importing, exporting, recovering.
//!
//! Each module here is a few functions over the [`Workspace`], which is all that a finished job or an answered dialog
//! is given. It knows nothing of the window's input, its menus, or the state of the panels.

pub mod backups;
pub mod checking;
pub mod exporting;
pub mod files;
pub mod git;
pub mod importing;
pub mod jobs;
pub mod outside_changes;
mod pickers;
pub mod playing;
pub mod project;
pub mod restoring;
pub mod searching;
pub mod sources;
pub mod translating;

use crate::context::{Dialog, Level, Log, Reply, Request};
use crate::dialogs::Message;
use crate::media::Pictures;
use crate::panels::PanelRegistry;
use crate::preferences::Preferences;
use crate::preferences::layout::PanelId;
use backlot_document::IdSource;
use backlot_model::edits::project::navmesh;
use backlot_model::{CommandId, Commands, Editor};
use egui::{Context, ViewportCommand};
use jobs::{JobKind, Jobs};
use project::Project;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Receiver, Sender, channel};

pub type OpenFile = Box<dyn Fn(&std::path::Path)>;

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
    /// Opens a file or a folder in place of the system.
    pub open_file: Option<OpenFile>,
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
    /// The panels that the dock is to have.
    pub panels: PanelRegistry,
}

/// What is to be done on the window's thread, once a job has ended or a question has been answered.
pub type Task = Box<dyn FnOnce(&mut Workspace) + Send>;

pub struct Workspace {
    pub ctx: Context,
    pub startup: Startup,
    /// The model's commands and the window's. The open project's editor has them too.
    pub commands: Arc<Commands>,
    pub preferences: Preferences,
    pub project: Option<Project>,
    pub pictures: Pictures,
    pub log: Log,
    pub jobs: Jobs<Self>,
    /// The last is on top.
    pub dialogs: Vec<Box<dyn Dialog>>,
    pub requests: Vec<Request>,
    /// The designer has chosen to quit, and has said what becomes of unsaved work.
    pub may_quit: bool,
    /// What waits for a save or an export to end.
    after_writing: Vec<Task>,
    /// The folder that the last imported file was in.
    last_import: Option<PathBuf>,
    answer_sender: Sender<Task>,
    answers: Receiver<Task>,
}

impl Workspace {
    pub fn new(ctx: &Context, startup: Startup, pictures: Pictures, commands: Arc<Commands>) -> Self {
        let mut preferences = Preferences::load(startup.config.as_deref());
        preferences.keys.commands = commands.clone();
        preferences.layout.fit_to(&startup.panels.places());
        let (answer_sender, answers) = channel();
        Self {
            ctx: ctx.clone(),
            startup,
            commands,
            preferences,
            project: None,
            pictures,
            log: Log::default(),
            jobs: Jobs::new(ctx),
            dialogs: Vec::new(),
            requests: Vec::new(),
            may_quit: false,
            after_writing: Vec::new(),
            last_import: None,
            answer_sender,
            answers,
        }
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.project.as_ref().map(|project| &project.editor)
    }

    fn editor_mut(&mut self) -> Option<&mut Editor> {
        self.project.as_mut().map(|project| &mut project.editor)
    }

    /// The open project's folder, once it has one.
    fn root(&self) -> Option<PathBuf> {
        Some(self.project.as_ref()?.root()?.to_owned())
    }

    pub fn request(&mut self, id: CommandId) {
        self.requests.push(Request::Do(id));
    }

    /// Brings the scene back into view, in place of a page and the selected asset, and gives it the keys.
    pub fn show_scene(&mut self) {
        if let Some(project) = &mut self.project {
            project.shared.selected_asset = None;
            project.shared.library.is_folder_selected = false;
            project.shared.page = None;
        }
        self.ctx.memory_mut(|memory| memory.stop_text_input());
    }

    pub fn quit(&mut self) {
        self.may_quit = true;
        self.ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    pub fn reveal(&mut self, panel: PanelId) {
        self.preferences.layout.reveal(panel);
    }

    pub fn show(&mut self, dialog: impl Dialog) {
        self.dialogs.push(Box::new(dialog));
        self.ctx.request_repaint();
    }

    pub fn fail(&mut self, title: &str, error: impl std::fmt::Display) {
        self.log
            .say(Level::Error, format!("{title}: {error}").replace("\n\n", " "));
        self.show(Message {
            title: title.to_owned(),
            text: error.to_string(),
        });
    }

    /// For a dialog to answer through. `then` runs right after that has drawn.
    fn reply<T: Send + 'static>(&self, then: impl FnOnce(&mut Self, T) + Send + 'static) -> Reply<T> {
        let sender = self.answer_sender.clone();
        Reply::new(move |answer| {
            sender.send(Box::new(move |workspace| then(workspace, answer))).ok();
        })
    }

    pub fn take_answers(&mut self) {
        while let Ok(task) = self.answers.try_recv() {
            task(self);
        }
    }

    pub fn take_finished_jobs(&mut self) {
        for ended in self.jobs.take_ended() {
            match ended {
                jobs::Ended::Finished(task) => task(self),
                jobs::Ended::Panicked { label, kind } => self.job_died(&label, kind),
            }
        }
        if let Some(editor) = self.editor_mut() {
            navmesh::land_baked(editor);
        }
        if !self.jobs.has(JobKind::Writing) {
            for task in std::mem::take(&mut self.after_writing) {
                task(self);
            }
        }
    }

    fn job_died(&mut self, label: &str, kind: JobKind) {
        tracing::error!("{label} failed");
        if kind == JobKind::Writing
            && let Some(editor) = self.editor_mut()
        {
            editor.set_saved(false);
        }
        self.fail(
            &format!("{label} failed"),
            "Backlot met a fault of its own. Your work is still open.",
        );
    }

    /// Closes the open project, without asking, and opens another.
    pub fn set_project(&mut self, mut project: Option<Project>) {
        self.remember_view();
        if let Some(project) = &mut project {
            project.editor.set_commands(self.commands.clone());
            if let Some(seed) = self.startup.seed {
                project.editor.set_ids(IdSource::seeded(seed));
            }
        }
        self.jobs.cancel(JobKind::Quiet);
        self.jobs.cancel(JobKind::Baking);
        self.jobs.cancel(JobKind::Linking);
        let closed = std::mem::replace(&mut self.project, project);
        if let Some(journal) = closed.and_then(|closed| closed.journal) {
            journal.discard();
        }
        self.pictures.forget_project();
        if let Some(root) = self.root() {
            self.preferences.remember(&root);
        }
        self.preferences.save();
    }

    /// Keeps the view, and a picture for the start screen, beside the project.
    fn remember_view(&mut self) {
        let Some(project) = &self.project else { return };
        let Some(root) = project.root() else { return };
        // Both can be made again, so a folder that is read-only or gone is no error.
        if root.exists() && project.editor.view().save(root).is_ok() {
            self.pictures.save_cover(&project.editor, root);
        }
    }

    /// Has the project's problems looked for anew, although it has not changed.
    fn check_again(&mut self) {
        if let Some(project) = &mut self.project {
            project.checked = None;
        }
    }
}
