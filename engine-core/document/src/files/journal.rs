//! Changes several files as one: killed at any moment, the folder recovers as wholly old or wholly new.
//!
//! The new contents go to a staging folder first. Renaming the journal into place there is the commit point; all
//! that follows it can be repeated.

use super::parse_json;
use crate::{AssetPath, Error, Result, limits};
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Not under `.backlot`, which may be deleted at any time.
const STAGING: &str = ".backlot-saving";
const JOURNAL: &str = "journal.json";

#[derive(Default, Serialize, Deserialize)]
struct Journal {
    /// The staged file named by each index goes to this path.
    write: Vec<String>,
    delete: Vec<String>,
}

/// Every operation of a save goes through it, so that a test can fail any of them.
pub(super) struct Disk<'a>(Box<dyn FnMut() -> io::Result<()> + 'a>);

impl Disk<'_> {
    pub(super) fn real() -> Self {
        Self(Box::new(|| Ok(())))
    }

    /// `path` is for the error.
    fn run<T>(&mut self, path: &Path, operation: impl FnOnce() -> io::Result<T>) -> Result<T> {
        self.0()
            .and_then(|()| operation())
            .map_err(|error| Error::io(path, &error))
    }

    /// Never writes through a link that is in the file's place.
    fn write_new(&mut self, shown: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
        self.run(shown, || unless_absent(fs::remove_file(path)))?;
        let mut file = self.run(shown, || fs::File::create_new(path))?;
        self.run(shown, || file.write_all(bytes))?;
        self.run(shown, || file.sync_all())
    }

    fn replace(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let name = path
            .file_name()
            .ok_or_else(|| Error::new(path.display(), "this is not a file name"))?;
        let temporary = path.with_file_name(format!(".{}.tmp", name.display()));
        self.run(path, || path.parent().map_or(Ok(()), fs::create_dir_all))?;
        let written = self
            .write_new(path, &temporary, bytes)
            .and_then(|()| self.run(path, || fs::rename(&temporary, path)));
        written.inspect_err(|_| _ = self.run(path, || fs::remove_file(&temporary)))
    }

    /// Makes renames in a folder outlast a power cut. Not every system can, and a kill does not need it.
    fn sync_folder(&mut self, folder: &Path) {
        self.run(folder, || fs::File::open(folder)?.sync_all()).ok();
    }
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound {
            Ok(())
        } else {
            Err(error)
        }
    })
}

/// Replaces one file, making its folder if need be, so that it is never seen half written.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    Disk::real().replace(path, bytes)
}

/// Where to write a file of a folder. Fails if its name, or a link on the way, leads out of that.
pub fn inside(root: &Path, name: &str) -> Result<PathBuf> {
    let name = AssetPath::try_from(name.to_owned()).map_err(|cause| Error::new(root.display(), cause))?;
    let (name, path) = (name.as_str(), root.join(name.as_str()));
    // On Windows, a colon names a drive or a stream.
    if cfg!(windows) && name.contains(':') {
        return Err(Error::new(path.display(), "Windows allows no ':' in a name"));
    }
    match name
        .match_indices('/')
        .map(|(end, _)| root.join(&name[..end]))
        .find(|folder| folder.is_symlink())
    {
        Some(link) => Err(Error::new(
            link.display(),
            "this is a link to another folder, and Backlot writes through none",
        )),
        None => Ok(path),
    }
}

/// The same for an asset's file, which is never a hidden one, such as those of git.
fn target(root: &Path, name: &str) -> Result<PathBuf> {
    if name.split('/').any(|part| part.starts_with('.')) {
        return Err(Error::new(
            root.join(name).display(),
            "a hidden file cannot be part of a project",
        ));
    }
    inside(root, name)
}

pub(super) fn commit(
    root: &Path,
    write: impl Iterator<Item = (String, Arc<[u8]>)>,
    delete: Vec<String>,
    disk: &mut Disk,
) -> Result<()> {
    recover_on(root, disk)?;
    let staging = root.join(STAGING);
    disk.run(root, || unless_absent(fs::remove_dir_all(&staging)))?;
    // What was staged in vain would keep a full disk full.
    let journal =
        stage(root, write, delete, disk).inspect_err(|_| _ = disk.run(root, || fs::remove_dir_all(&staging)))?;
    disk.sync_folder(&staging);
    finish(root, &journal, disk)
}

fn stage(
    root: &Path,
    write: impl Iterator<Item = (String, Arc<[u8]>)>,
    delete: Vec<String>,
    disk: &mut Disk,
) -> Result<Journal> {
    let (staging, mut journal) = (
        root.join(STAGING),
        Journal {
            write: Vec::new(),
            delete,
        },
    );
    disk.run(root, || fs::create_dir_all(&staging))?;
    journal
        .delete
        .iter()
        .try_for_each(|name| target(root, name).map(drop))?;
    for (index, (name, bytes)) in write.enumerate() {
        // Whatever would stop a rename must show now, while the old files are still whole.
        let path = target(root, &name)?;
        let folder = path.parent().unwrap_or(root);
        disk.run(&path, || fs::create_dir_all(folder))?;
        if path.is_dir() {
            return Err(Error::new(path.display(), "a folder is in the way of this file"));
        }
        if bytes.len() as u64 > limits::BYTES {
            return Err(Error::new(path.display(), "the file would be over the limit of 1 GiB"));
        }
        if cfg!(unix) && disk.run(folder, || fs::metadata(folder))?.permissions().readonly() {
            return Err(Error::io(folder, &io::ErrorKind::ReadOnlyFilesystem.into()));
        }
        disk.write_new(&path, &staging.join(index.to_string()), &bytes)?;
        journal.write.push(name);
    }
    disk.replace(&staging.join(JOURNAL), super::to_canonical_json(&journal).as_bytes())?;
    Ok(journal)
}

/// Completes a save that was cut short after its commit point.
pub(super) fn recover(root: &Path) -> Result<()> {
    recover_on(root, &mut Disk::real())
}

fn recover_on(root: &Path, disk: &mut Disk) -> Result<()> {
    let name = format!("{STAGING}/{JOURNAL}");
    if !root.join(&name).exists() {
        return Ok(());
    }
    let path = inside(root, &name)?;
    finish(root, &parse_json(path.display(), &limits::read_file(&path)?)?, disk)
}

fn finish(root: &Path, journal: &Journal, disk: &mut Disk) -> Result<()> {
    let staging = root.join(STAGING);
    let staged = |index: usize| staging.join(index.to_string());
    let paths = |names: &[String]| names.iter().map(|name| target(root, name)).collect::<Result<Vec<_>>>();
    let (write, delete) = (paths(&journal.write)?, paths(&journal.delete)?);
    // Deleting comes first and is never repeated once a rename has happened: where letter case is ignored, a deleted
    // path and a written one can be the same file.
    if (0..write.len()).all(|index| staged(index).exists()) {
        delete
            .iter()
            .try_for_each(|path| disk.run(path, || unless_absent(fs::remove_file(path))))?;
    }
    let mut folders = std::collections::BTreeSet::new();
    // A link that was put in place could lead a later rename elsewhere.
    for (index, path) in write.iter().enumerate().filter(|(index, _)| {
        staged(*index)
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
    }) {
        disk.run(path, || fs::rename(staged(index), path))?;
        folders.extend(path.parent());
    }
    folders.into_iter().for_each(|folder| disk.sync_folder(folder));
    for path in &delete {
        // Only folders that are now empty go.
        let folders = path.ancestors().skip(1).take_while(|folder| *folder != root);
        folders
            .map(|folder| disk.run(folder, || fs::remove_dir(folder)))
            .take_while(Result::is_ok)
            .count();
    }
    disk.run(&staging, || fs::remove_dir_all(&staging))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Asset, Document, Patch, Scene, Store};

    fn project(name: &str, scenes: [&str; 2]) -> Document {
        let mut document = Document::new(name);
        for folder in scenes {
            let path = AssetPath::for_name(folder, "a", ".scene.json");
            document.apply(&mut Patch::put_asset(&path, Asset::Scene(Arc::new(Scene::new(name)))));
        }
        document
    }

    #[test]
    fn a_failure_or_a_kill_at_any_operation_leaves_all_old_or_all_new_and_the_next_save_works() {
        let (old, new) = (project("old", ["", "gone/"]), project("new", ["", "fresh/"]));
        for is_a_kill in [false, true] {
            let mut outcomes = Vec::new();
            for failing in 0.. {
                let (folder, mut count) = (tempfile::tempdir().unwrap(), 0);
                let mut store = Store::create(folder.path(), &old).unwrap();
                let fault = || {
                    count += 1;
                    let fails = count == failing + 1 || (is_a_kill && count > failing);
                    if fails {
                        Err(io::ErrorKind::StorageFull.into())
                    } else {
                        Ok(())
                    }
                };
                let saved = store.save_on(&new, &mut Disk(Box::new(fault)));
                let found = Store::open(folder.path()).unwrap().1;
                assert!(found == new || (found == old && saved.is_err()), "operation {failing}");
                assert!(
                    saved
                        .err()
                        .is_none_or(|error| error.cause.starts_with("the disk is full"))
                );
                outcomes.push(found == new);
                store.reread(|_| true).unwrap().save(&new).unwrap();
                assert!(Store::open(folder.path()).unwrap().1 == new && !folder.path().join(STAGING).exists());
                if count <= failing {
                    break;
                }
            }
            assert!(
                outcomes.is_sorted() && !outcomes[20] && outcomes.len() > 30,
                "{outcomes:?}"
            );
        }
    }
}
