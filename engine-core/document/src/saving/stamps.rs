//! Tells whether files have changed, without reading them.

use crate::base::{AssetKind, Error, PROJECT_FILE, Result, is_region, owner};
use crate::storage::{Entry, FileSystem};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::UNIX_EPOCH;

/// A file's length, and the nanosecond at which it was last written. A backup lists it as those two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp(u64, u64);

/// By the files' paths in the project.
pub(super) type Stamps = BTreeMap<String, Stamp>;

impl Stamp {
    /// `None` if no file is there.
    pub(super) fn of(files: &dyn FileSystem, path: &Path) -> Option<Self> {
        let metadata = files.metadata(path).ok()?;
        if !metadata.is_file {
            return None;
        }
        let written = metadata.modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Some(Self(metadata.length, written.unwrap_or_default().as_nanos() as u64))
    }
}

/// Those of the files that belong to the project in a folder.
pub(super) fn project_stamps(files: &dyn FileSystem, root: &Path) -> Result<Stamps> {
    let mut stamps = Stamps::new();
    for name in visible_files(files, root)? {
        if (name == PROJECT_FILE || kind_of(&name).is_some())
            && let Some(stamp) = Stamp::of(files, &root.join(&name))
        {
            stamps.insert(name, stamp);
        }
    }
    Ok(stamps)
}

/// That of the asset which a file is, or belongs to.
pub(super) fn kind_of(file: &str) -> Option<AssetKind> {
    if is_region(file) {
        return Some(AssetKind::Scene);
    }
    AssetKind::of(&owner(file)).map(|(kind, _)| kind)
}

/// Every file under a folder, but for hidden ones and those of another project.
pub(super) fn visible_files(files: &dyn FileSystem, root: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    add_files(files, root, "", &mut names)?;
    Ok(names)
}

fn add_files(files: &dyn FileSystem, folder: &Path, prefix: &str, names: &mut Vec<String>) -> Result<()> {
    for Entry { name, is_folder } in files.list(folder).map_err(|error| Error::io(folder, &error))? {
        if name.starts_with('.') {
            continue;
        }
        let path = folder.join(&name);
        // A link to a folder is not followed, since it may lead in a circle.
        if is_folder {
            if !files.exists(&path.join(PROJECT_FILE)) {
                add_files(files, &path, &format!("{prefix}{name}/"), names)?;
            }
        } else if files.is_file(&path) {
            names.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
