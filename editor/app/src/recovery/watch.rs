//! Minds a project's folder: hears of changes in it, and holds the lock that tells a second editor of the first.

use notify::{EventKind, RecursiveMode, Watcher};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Programs write their files in several steps, so those are read once it has been quiet for so long.
const QUIET: Duration = Duration::from_millis(120);

pub struct Watch {
    pub root: PathBuf,
    /// When something last happened that has not been looked at.
    stirred: Arc<Mutex<Option<Instant>>>,
    /// Without one, the folder is looked at only as the window gets the focus, and before a save.
    _watcher: Option<notify::RecommendedWatcher>,
    _lock: Option<File>,
    pub has_a_rival: bool,
}

impl Watch {
    pub fn new(root: &Path, ctx: &egui::Context) -> Self {
        // Something may have changed since the project was read.
        let stirred = Arc::new(Mutex::new(Some(Instant::now())));
        let shared = stirred.clone();
        let ctx = ctx.clone();
        let top = root.canonicalize().unwrap_or(root.to_owned());
        let watched = top.clone();
        let heard = move |event: notify::Result<notify::Event>| {
            let is_hidden = |path: &PathBuf| {
                path.strip_prefix(&top)
                    .is_ok_and(|relative| relative.as_os_str().as_encoded_bytes().starts_with(b"."))
            };
            if !event.is_ok_and(|event| {
                matches!(event.kind, EventKind::Access(_))
                    || (!event.paths.is_empty() && event.paths.iter().all(is_hidden))
            }) {
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
                ctx.request_repaint();
            }
        };
        let watcher = notify::recommended_watcher(heard)
            .and_then(|mut watcher| watcher.watch(&watched, RecursiveMode::Recursive).map(|()| watcher));
        // A folder that cannot be written has no lock, and needs none.
        let lock = backlot_document::inside(root, ".backlot/lock")
            .ok()
            .filter(|path| !path.is_symlink())
            .and_then(|path| {
                backlot_document::write_atomically(&path.with_file_name(".gitignore"), b"*\n").ok()?;
                File::options().create(true).append(true).open(path).ok()
            });
        let has_a_rival = lock
            .as_ref()
            .is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)));
        Self {
            root: root.to_owned(),
            stirred,
            _watcher: watcher.ok(),
            _lock: lock,
            has_a_rival,
        }
    }

    pub fn stir(&self) {
        *self.stirred.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    /// Whether the folder should be looked at now. It says so once.
    pub fn is_due(&self, ctx: &egui::Context) -> bool {
        let mut stirred = self.stirred.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = stirred.take_if(|then| then.elapsed() >= QUIET).is_some();
        stirred.inspect(|_| ctx.request_repaint_after(QUIET));
        is_due
    }
}
