//! Asks for files and folders: through the system's dialogs, or the editor's own browser where there are none.

use super::Workspace;
use super::jobs::JobKind;
use crate::dialogs::{Browser, Question, Wanted};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

/// Without a portal or zenity, rfd answers "cancelled" at once. Nobody cancels this fast.
const TOO_FAST: Duration = Duration::from_millis(400);

type Picked = Pin<Box<dyn Future<Output = Option<Vec<rfd::FileHandle>>> + Send>>;

/// Where a file dialog starts: where the last import came from, or beside the open or the latest project.
fn home_folder(workspace: &Workspace, wanted: &Wanted) -> PathBuf {
    match (wanted, workspace.root(), &workspace.last_import) {
        (Wanted::Replay | Wanted::NewReplay, Some(root), _) if root.join("replays").is_dir() => root.join("replays"),
        (Wanted::Replay | Wanted::NewReplay | Wanted::Asset(_), Some(root), _) => root,
        (Wanted::Imports, _, Some(folder)) if folder.is_dir() => folder.clone(),
        _ => {
            let latest = workspace
                .preferences
                .recent
                .first()
                .and_then(|project| project.parent());
            latest
                .map(Path::to_owned)
                .or_else(dirs::document_dir)
                .or_else(dirs::home_dir)
                .or_else(|| std::env::current_dir().ok())
                .unwrap_or_default()
        }
    }
}

pub(super) fn ask_for_one(
    workspace: &mut Workspace,
    question: Question,
    then: impl FnOnce(&mut Workspace, PathBuf) + Send + 'static,
) {
    ask(workspace, question, |workspace, paths| {
        if let Some(path) = paths.into_iter().next() {
            then(workspace, path);
        }
    });
}

/// `then` runs only if something is chosen.
pub(super) fn ask(
    workspace: &mut Workspace,
    question: Question,
    then: impl FnOnce(&mut Workspace, Vec<PathBuf>) + Send + 'static,
) {
    let folder = home_folder(workspace, &question.wanted);
    if !workspace.startup.system_dialogs {
        return workspace.show(Browser::new(question, folder, workspace.reply(then)));
    }
    // macOS wants the dialog made on this thread; it is awaited on another.
    let picked = system_dialog(&question, &folder);
    workspace.jobs.spawn(JobKind::Asking, question.title, move || {
        let started = Instant::now();
        let files = pollster::block_on(picked);
        let took = started.elapsed();
        move |workspace: &mut Workspace| match files {
            Some(files) => then(workspace, files.iter().map(|file| file.path().to_owned()).collect()),
            None if took < TOO_FAST => {
                workspace.startup.system_dialogs = false;
                workspace.show(Browser::new(question, folder, workspace.reply(then)));
            }
            None => {}
        }
    });
}

fn system_dialog(question: &Question, folder: &Path) -> Picked {
    let dialog = rfd::AsyncFileDialog::new()
        .set_title(question.title)
        .set_directory(folder);
    let name = question.wanted.new_name(folder).unwrap_or_default();
    match &question.wanted {
        Wanted::Project => one(dialog
            .add_filter("Backlot project (backlot.json)", &["json"])
            .pick_file()),
        Wanted::Translations => one(dialog.add_filter("CSV or PO", &["csv", "po"]).pick_file()),
        Wanted::NewFolder(_) | Wanted::NewReplay | Wanted::NewFile(_) => one(dialog.set_file_name(name).save_file()),
        Wanted::Asset(kind) => {
            let endings: Vec<_> = kind
                .endings()
                .iter()
                .filter_map(|ending| ending.rsplit('.').next())
                .collect();
            one(dialog.add_filter(kind.noun(), &endings).pick_file())
        }
        Wanted::Replay => one(dialog.add_filter("Replay", &["json"]).pick_file()),
        Wanted::Imports => Box::pin(
            dialog
                .add_filter("All that Backlot imports", &backlot_import::endings())
                .pick_files(),
        ),
    }
}

fn one(picked: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static) -> Picked {
    Box::pin(async { picked.await.map(|file| vec![file]) })
}
