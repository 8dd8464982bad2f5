//! Minds a project's folder: hears of changes in it, and holds the lock that tells a second editor of the first.

use super::FolderWatch;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

pub struct Watch {
    pub root: PathBuf,
    pub folder: FolderWatch,
    _lock: Option<File>,
    pub has_a_rival: bool,
}

impl Watch {
    pub fn new(root: &Path, ctx: &egui::Context) -> Self {
        let mut folder = FolderWatch::new(ctx);
        folder.set_tree(root);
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
            folder,
            _lock: lock,
            has_a_rival,
        }
    }
}
