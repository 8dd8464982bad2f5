//! Hears of changes in some folders.

use notify::{EventKind, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Programs write their files in several steps, so those are read once it has been quiet for so long.
const QUIET: Duration = Duration::from_millis(120);

pub struct FolderWatch {
    ctx: egui::Context,
    /// When something last happened that has not been looked at.
    stirred: Arc<Mutex<Option<Instant>>>,
    /// Without one, the folders are looked at only as the window gets the focus, and before a save.
    watcher: Option<notify::RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

impl FolderWatch {
    /// It is due at once, since something may have changed before it began.
    pub fn new(ctx: &egui::Context) -> Self {
        Self {
            ctx: ctx.clone(),
            stirred: Arc::new(Mutex::new(Some(Instant::now()))),
            watcher: None,
            folders: BTreeSet::new(),
        }
    }

    fn start(&mut self, folders: BTreeSet<PathBuf>, mode: RecursiveMode) {
        let stirred = self.stirred.clone();
        let ctx = self.ctx.clone();
        let tops = folders.clone();
        let heard = move |event: notify::Result<notify::Event>| {
            let is_hidden = |path: &PathBuf| {
                let mut within = tops.iter().filter_map(|top| path.strip_prefix(top).ok());
                within.any(|relative| relative.as_os_str().as_encoded_bytes().starts_with(b"."))
            };
            let is_nothing = |event: notify::Event| {
                matches!(event.kind, EventKind::Access(_))
                    || (!event.paths.is_empty() && event.paths.iter().all(is_hidden))
            };
            if !event.is_ok_and(is_nothing) {
                *stirred.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
                ctx.request_repaint();
            }
        };
        self.watcher = notify::recommended_watcher(heard).ok();
        if let Some(watcher) = &mut self.watcher {
            for folder in &folders {
                // One that is gone cannot be watched.
                _ = watcher.watch(folder, mode);
            }
        }
        self.folders = folders;
    }

    /// Watches one folder with all that is in it.
    pub fn set_tree(&mut self, root: &Path) {
        self.start(
            [root.canonicalize().unwrap_or(root.to_owned())].into(),
            RecursiveMode::Recursive,
        );
    }

    /// Watches the files that lie directly in some folders.
    pub fn set_folders(&mut self, folders: BTreeSet<PathBuf>) {
        if folders != self.folders {
            self.start(folders, RecursiveMode::NonRecursive);
            self.stir();
        }
    }

    pub fn stir(&self) {
        *self.stirred.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        self.ctx.request_repaint_after(QUIET);
    }

    /// Whether the folders should be looked at now. It says so once.
    pub fn is_due(&self, ctx: &egui::Context) -> bool {
        let mut stirred = self.stirred.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = stirred.take_if(|then| then.elapsed() >= QUIET).is_some();
        if stirred.is_some() {
            ctx.request_repaint_after(QUIET);
        }
        is_due
    }
}
