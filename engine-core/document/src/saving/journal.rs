//! Changes several files as one: killed at any moment, the folder recovers as wholly old or wholly new.
//!
//! The new contents go to a staging folder first. Renaming the journal into place there is the commit point; all
//! that follows it can be repeated.

use crate::base::{Cause, Error, Result, limits, parse_json, to_canonical_json};
use crate::storage::{FileSystem, Removal, path_inside, remove_if_present, replace_file, write_new};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Not under `.backlot`, which may be deleted at any time.
pub(super) const STAGING: &str = ".backlot-saving";
pub(super) const JOURNAL: &str = "journal.json";

#[derive(Default, Serialize, Deserialize)]
struct Journal {
    /// The staged file named by each index goes to this path.
    write: Vec<String>,
    delete: Vec<String>,
}

/// A file to write, with its path in the project.
#[derive(Clone)]
pub(super) struct NewFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

pub(super) fn commit(
    files: &dyn FileSystem,
    root: &Path,
    write: impl Iterator<Item = NewFile>,
    delete: Vec<String>,
) -> Result<()> {
    recover(files, root)?;
    let staging = root.join(STAGING);
    remove_if_present(files, &staging, Removal::Folder).map_err(|error| Error::io(root, &error))?;
    let journal = match stage(files, root, write, delete) {
        Ok(journal) => journal,
        Err(error) => {
            // What was staged in vain would keep a full disk full.
            files.remove(&staging, Removal::Folder).ok();
            return Err(error);
        }
    };
    files.sync_folder(&staging).ok();
    finish(files, root, &journal)
}

/// Completes a save that was cut short after its commit point.
pub(super) fn recover(files: &dyn FileSystem, root: &Path) -> Result<()> {
    let name = format!("{STAGING}/{JOURNAL}");
    if !files.exists(&root.join(&name)) {
        return Ok(());
    }
    let path = path_inside(files, root, &name)?;
    let journal = parse_json(path.display(), &files.read(&path)?)?;
    finish(files, root, &journal)
}

/// Where to write an asset's file, which is never a hidden one, such as those of git.
fn target(files: &dyn FileSystem, root: &Path, name: &str) -> Result<PathBuf> {
    if name.split('/').any(|part| part.starts_with('.')) {
        return Err(Error::of(root.join(name).display(), Cause::HiddenFile));
    }
    path_inside(files, root, name)
}

fn targets(files: &dyn FileSystem, root: &Path, names: &[String]) -> Result<Vec<PathBuf>> {
    names.iter().map(|name| target(files, root, name)).collect()
}

fn stage(
    files: &dyn FileSystem,
    root: &Path,
    write: impl Iterator<Item = NewFile>,
    delete: Vec<String>,
) -> Result<Journal> {
    let staging = root.join(STAGING);
    files.create_folder(&staging).map_err(|error| Error::io(root, &error))?;
    targets(files, root, &delete)?;
    let mut journal = Journal {
        write: Vec::new(),
        delete,
    };
    for (index, file) in write.enumerate() {
        let path = prepare_target(files, root, &file)?;
        write_new(files, &staging.join(index.to_string()), &file.bytes).map_err(|error| Error::io(&path, &error))?;
        journal.write.push(file.name);
    }
    replace_file(files, &staging.join(JOURNAL), to_canonical_json(&journal).as_bytes())?;
    Ok(journal)
}

/// Whatever would stop a rename must show now, while the old files are still whole.
fn prepare_target(files: &dyn FileSystem, root: &Path, file: &NewFile) -> Result<PathBuf> {
    let path = target(files, root, &file.name)?;
    let folder = path.parent().unwrap_or(root);
    files.create_folder(folder).map_err(|error| Error::io(&path, &error))?;
    if files.metadata(&path).is_ok_and(|metadata| metadata.is_folder) {
        return Err(Error::of(path.display(), Cause::FolderInTheWay));
    }
    if file.bytes.len() as u64 > limits::BYTES {
        return Err(Error::of(path.display(), Cause::WouldBeTooLarge));
    }
    if cfg!(unix) {
        let metadata = files.metadata(folder).map_err(|error| Error::io(folder, &error))?;
        if metadata.is_read_only {
            return Err(Error::of(folder.display(), Cause::ReadOnly));
        }
    }
    Ok(path)
}

fn finish(files: &dyn FileSystem, root: &Path, journal: &Journal) -> Result<()> {
    let staging = root.join(STAGING);
    let staged = |index: usize| staging.join(index.to_string());
    let write = targets(files, root, &journal.write)?;
    let delete = targets(files, root, &journal.delete)?;

    // Deleting comes first and is never repeated once a rename has happened: where letter case is ignored, a deleted
    // path and a written one can be the same file.
    if (0..write.len()).all(|index| files.exists(&staged(index))) {
        for path in &delete {
            remove_if_present(files, path, Removal::File).map_err(|error| Error::io(path, &error))?;
        }
    }
    let mut folders = BTreeSet::new();
    for (index, path) in write.iter().enumerate() {
        let staged = staged(index);
        // A link that was put in place could lead a later rename elsewhere.
        if files.is_file(&staged) && !files.is_link(&staged) {
            files.rename(&staged, path).map_err(|error| Error::io(path, &error))?;
            folders.extend(path.parent());
        }
    }
    for folder in folders {
        files.sync_folder(folder).ok();
    }
    for path in &delete {
        remove_empty_folders_above(files, root, path);
    }
    files
        .remove(&staging, Removal::Folder)
        .map_err(|error| Error::io(&staging, &error))
}

fn remove_empty_folders_above(files: &dyn FileSystem, root: &Path, path: &Path) {
    for folder in path.ancestors().skip(1) {
        if folder == root || files.remove(folder, Removal::EmptyFolder).is_err() {
            break;
        }
    }
}
