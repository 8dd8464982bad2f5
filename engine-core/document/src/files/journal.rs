//! Changes several files as one: killed at any moment, the folder recovers as wholly old or wholly new.
//!
//! The new contents go to a staging folder first. Renaming the journal into place there is the commit point; all
//! that follows it can be repeated.

use super::parse_json;
use crate::{AssetPath, Error, Result};
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

/// Not under `.backlot`, which may be deleted at any time.
const STAGING: &str = ".backlot-saving";
const JOURNAL: &str = "journal.json";

#[derive(Default, Serialize, Deserialize)]
struct Journal {
    /// The staged file named by each index goes to this path.
    write: Vec<AssetPath>,
    delete: Vec<AssetPath>,
}

/// Called between the steps that touch the disk. Tests fail it to stand for a kill.
type Pause<'a> = &'a mut dyn FnMut() -> Result<()>;

fn at<T>(path: &Path, result: io::Result<T>) -> Result<T> {
    result.map_err(|error| Error::io(path, &error))
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Makes renames in a folder outlast a power cut. Not every system can, and a kill does not need it.
fn sync_folder(folder: &Path) {
    fs::File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// Replaces one file, making its folder if need be, so that it is never seen half written.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let name = path.file_name().ok_or_else(|| Error::new(path.display(), "this is not a file name"))?;
    let temporary = path.with_file_name(format!(".{}.tmp", name.display()));
    let written = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = written.and_then(|()| write_synced(&temporary, bytes)).and_then(|()| fs::rename(&temporary, path));
    if written.is_err() {
        fs::remove_file(&temporary).ok();
    }
    at(path, written)
}

pub(super) fn commit(
    root: &Path,
    write: impl Iterator<Item = (String, Arc<[u8]>)>,
    delete: Vec<String>,
    pause: Pause,
) -> Result<()> {
    recover(root)?;
    let staging = root.join(STAGING);
    at(&staging, unless_absent(fs::remove_dir_all(&staging)))?;
    at(root, fs::create_dir_all(&staging))?;
    let inside = |name: String| AssetPath::try_from(name).map_err(|cause| Error::new(root.display(), cause));
    let mut journal = Journal { write: Vec::new(), delete: delete.into_iter().map(inside).collect::<Result<_>>()? };
    for (index, (name, bytes)) in write.enumerate() {
        pause()?;
        let target = root.join(&name);
        // Whatever would stop a rename must show now, while the old files are still whole.
        at(&target, target.parent().map_or(Ok(()), fs::create_dir_all))?;
        if target.is_dir() {
            return Err(Error::new(target.display(), "a folder is in the way of this file"));
        }
        at(&target, write_synced(&staging.join(index.to_string()), &bytes))?;
        journal.write.push(inside(name)?);
    }
    pause()?;
    write_atomically(&staging.join(JOURNAL), super::to_canonical_json(&journal).as_bytes())?;
    sync_folder(&staging);
    finish(root, &journal, pause)
}

/// Completes a save that was cut short after its commit point.
pub(super) fn recover(root: &Path) -> Result<()> {
    let path = root.join(STAGING).join(JOURNAL);
    if !path.exists() {
        return Ok(());
    }
    finish(root, &parse_json(path.display(), &at(&path, fs::read(&path))?)?, &mut || Ok(()))
}

fn finish(root: &Path, journal: &Journal, pause: Pause) -> Result<()> {
    let staging = root.join(STAGING);
    let staged = |index: usize| staging.join(index.to_string());
    // Deleting comes first and is never repeated once a rename has happened: where letter case is ignored, a deleted
    // path and a written one can be the same file.
    if (0..journal.write.len()).all(|index| staged(index).exists()) {
        for path in journal.delete.iter().map(|name| root.join(name.as_str())) {
            pause()?;
            at(&path, unless_absent(fs::remove_file(&path)))?;
        }
    }
    let mut folders = std::collections::BTreeSet::new();
    for (index, name) in journal.write.iter().enumerate().filter(|(index, _)| staged(*index).exists()) {
        pause()?;
        let path = root.join(name.as_str());
        at(&path, fs::rename(staged(index), &path))?;
        folders.insert(name.folder());
    }
    folders.into_iter().for_each(|folder| sync_folder(&root.join(folder)));
    for name in &journal.delete {
        // Only folders that are now empty go.
        let folders = Path::new(name.as_str()).ancestors().skip(1).filter(|folder| *folder != Path::new(""));
        folders.map(|folder| fs::remove_dir(root.join(folder))).take_while(io::Result::is_ok).count();
    }
    pause()?;
    at(&staging, fs::remove_dir_all(&staging))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kill_at_any_step_leaves_all_old_or_all_new() {
        let mut outcomes = Vec::new();
        for kill_at in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            let files = |names: [&str; 2], text: &str| names.map(|name| (name.to_owned(), Arc::from(text.as_bytes())));
            commit(root, files(["kept", "gone/a"], "old").into_iter(), vec![], &mut || Ok(())).unwrap();

            let mut steps = 0..kill_at;
            let mut pause = || steps.next().map(drop).ok_or(Error::new("", "killed"));
            let saved = commit(root, files(["kept", "new/b"], "new").into_iter(), vec!["gone/a".into()], &mut pause);
            recover(root).unwrap();

            let found = ["kept", "gone/a", "new/b"].map(|name| fs::read_to_string(root.join(name)).unwrap_or_default());
            assert!(found == ["old", "old", ""] || found == ["new", "", "new"], "step {kill_at}: {found:?}");
            outcomes.push(found[0] == "new");
            if saved.is_ok() {
                assert!(!root.join(STAGING).exists() && !root.join("gone").exists());
                break;
            }
        }
        assert_eq!(outcomes, [false, false, false, true, true, true, true, true]);
    }
}
