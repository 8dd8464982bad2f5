//! Asks for files and folders: through the system's dialogs, or the editor's own browser where there are none.

use crate::App;
use crate::dialogs::Browser;
use crate::jobs::Kind;
use std::path::PathBuf;
use std::pin::Pin;
use std::time::{Duration, Instant};

/// Without a portal or zenity, rfd answers "cancelled" at once. Nobody cancels this fast.
const TOO_FAST: Duration = Duration::from_millis(400);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    Project,
    /// A folder that need not exist yet, with a name to suggest.
    NewFolder(String),
    Imports,
    Replay,
    NewReplay,
    /// One file of this kind.
    Asset(backlot_document::AssetKind),
}

impl Wanted {
    /// The name to suggest, for something that need not exist yet.
    pub fn new_name(&self, folder: &std::path::Path) -> Option<String> {
        let free = || backlot_document::unique_name("run", |name| folder.join(format!("{name}.json")).exists());
        match self {
            Self::NewFolder(name) => Some(name.clone()),
            Self::NewReplay => Some(format!("{}.json", free())),
            _ => None,
        }
    }
}

pub struct Question {
    pub title: &'static str,
    /// What the button that answers it says.
    pub verb: &'static str,
    pub wanted: Wanted,
    pub answer: Answer,
}

pub type Answer = Box<dyn FnOnce(&mut App, Vec<PathBuf>) + Send>;

impl App {
    /// Where a file dialog starts: where the last import came from, or beside the open or the latest project.
    fn home_folder(&self, wanted: &Wanted) -> PathBuf {
        let latest = self
            .preferences
            .recent
            .first()
            .and_then(|project| Some(project.parent()?.to_owned()));
        let root = self.project.as_ref().and_then(|project| project.root());
        if let Some(root) = root.filter(|_| matches!(wanted, Wanted::Replay | Wanted::NewReplay)) {
            return Some(root.join("replays"))
                .filter(|folder| folder.is_dir())
                .unwrap_or(root.to_owned());
        }
        if let (Some(root), Wanted::Asset(_)) = (root, wanted) {
            return root.to_owned();
        }
        self.last_import
            .clone()
            .filter(|folder| *wanted == Wanted::Imports && folder.is_dir())
            .or(latest)
            .or(dirs::document_dir())
            .or(dirs::home_dir())
            .or(std::env::current_dir().ok())
            .unwrap_or_default()
    }

    pub(crate) fn ask(&mut self, question: Question) {
        let folder = self.home_folder(&question.wanted);
        if !self.startup.system_dialogs {
            return self.show(Browser::new(question, folder));
        }
        // macOS wants the dialog made on this thread; it is awaited on another.
        let dialog = rfd::AsyncFileDialog::new()
            .set_title(question.title)
            .set_directory(&folder);
        let name = question.wanted.new_name(&folder).unwrap_or_default();
        let picked: Pin<Box<dyn Future<Output = Option<Vec<rfd::FileHandle>>> + Send>> = match &question.wanted {
            Wanted::Project => one(dialog
                .add_filter("Backlot project (backlot.json)", &["json"])
                .pick_file()),
            Wanted::NewFolder(_) | Wanted::NewReplay => one(dialog.set_file_name(name).save_file()),
            Wanted::Asset(kind) => {
                let endings = Vec::from_iter(kind.endings().iter().filter_map(|ending| ending.rsplit('.').next()));
                one(dialog.add_filter(kind.noun(), &endings).pick_file())
            }
            Wanted::Replay => one(dialog.add_filter("Replay", &["json"]).pick_file()),
            Wanted::Imports => Box::pin(
                dialog
                    .add_filter("All that Backlot imports", backlot_import::EXTENSIONS)
                    .pick_files(),
            ),
        };
        self.jobs.spawn(Kind::Asking, question.title, move || {
            let started = Instant::now();
            let (files, took) = (pollster::block_on(picked), started.elapsed());
            move |app: &mut App| match files {
                Some(files) => (question.answer)(app, files.iter().map(|file| file.path().to_owned()).collect()),
                None if took < TOO_FAST => {
                    app.startup.system_dialogs = false;
                    app.ask(question);
                }
                None => {}
            }
        });
    }
}

fn one<T>(
    picked: impl Future<Output = Option<T>> + Send + 'static,
) -> Pin<Box<dyn Future<Output = Option<Vec<T>>> + Send>> {
    Box::pin(async { picked.await.map(|file| vec![file]) })
}
