//! Writes one file safely: never half of it, and never outside its folder.

use super::disk::Disk;
use super::file_system::{FileSystem, Removal};
use crate::base::{AssetPath, Cause, Error, Result};
use std::io;
use std::path::{Path, PathBuf};

/// Replaces one file on the disk, making its folder if need be, so that it is never seen half written.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(&Disk, path, bytes)
}

/// Where on the disk to write a file of a folder. Fails if its name, or a link on the way, leads out of that.
pub fn inside(root: &Path, name: &str) -> Result<PathBuf> {
    path_inside(&Disk, root, name)
}

/// [`write_atomically`] on any file system.
pub(crate) fn replace_file(files: &dyn FileSystem, path: &Path, bytes: &[u8]) -> Result<()> {
    let Some(name) = path.file_name() else {
        return Err(Error::of(path.display(), Cause::NotAFileName));
    };
    let fail = |error| Error::io(path, &error);
    if let Some(folder) = path.parent() {
        files.create_folder(folder).map_err(fail)?;
    }
    let temporary = path.with_file_name(format!(".{}.tmp", name.display()));
    let written = write_new(files, &temporary, bytes).and_then(|()| files.rename(&temporary, path));
    if written.is_err() {
        files.remove(&temporary, Removal::File).ok();
    }
    written.map_err(fail)
}

/// Never writes through a link that is in the file's place.
pub(crate) fn write_new(files: &dyn FileSystem, path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove_if_present(files, path, Removal::File)?;
    files.create_file(path, bytes)
}

pub(crate) fn remove_if_present(files: &dyn FileSystem, path: &Path, what: Removal) -> io::Result<()> {
    match files.remove(path, what) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// [`inside`] on any file system.
pub(crate) fn path_inside(files: &dyn FileSystem, root: &Path, name: &str) -> Result<PathBuf> {
    let name = AssetPath::try_from(name.to_owned()).map_err(|error| Error::of(root.display(), error))?;
    let name = name.as_str();
    let path = root.join(name);
    // On Windows, a colon names a drive or a stream.
    if cfg!(windows) && name.contains(':') {
        return Err(Error::of(path.display(), Cause::ColonInName));
    }
    for (end, _) in name.match_indices('/') {
        let folder = root.join(&name[..end]);
        if files.is_link(&folder) {
            return Err(Error::of(folder.display(), Cause::LinkInPath));
        }
    }
    Ok(path)
}
