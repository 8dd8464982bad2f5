//! A project's folder: opens it, and saves only the files that changed.

use super::{PROJECT_FILE, Source, journal, read_document, sources};
use crate::{Document, Error, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Store {
    root: PathBuf,
    /// What each file held when it was last read or written.
    on_disk: BTreeMap<String, Source>,
}

impl Store {
    /// The folder that `path` means: itself, or the one that holds it if it is the project file.
    pub fn root_of(path: &Path) -> &Path {
        let is_project_file = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROJECT_FILE));
        match path.parent() {
            Some(parent) if is_project_file && parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) if is_project_file => parent,
            _ => path,
        }
    }

    /// Whether `path` is a project's folder or its `backlot.json`.
    pub fn is_project(path: &Path) -> bool {
        let root = Self::root_of(path);
        journal::recover(root).is_err() || root.join(PROJECT_FILE).exists()
    }

    pub fn open(path: &Path) -> Result<(Self, Document)> {
        let root = Self::root_of(path);
        fs::metadata(root).map_err(|error| Error::io(root, &error))?;
        journal::recover(root)?;
        if !root.join(PROJECT_FILE).is_file() {
            return Err(Error::new(
                root.display(),
                format!("this is not a project: a folder with {PROJECT_FILE} in it"),
            ));
        }
        let mut names = Vec::new();
        list(root, "", &mut names)?;
        names.sort();
        let read = |name: &str| Ok(fs::read(root.join(name)).map_err(|error| Error::io(name.as_ref(), &error))?.into());
        let document = read_document(&names, &read).map_err(|mut error| {
            error.file = root.join(&error.file).display().to_string();
            error
        })?;
        Ok((Self { root: root.to_owned(), on_disk: sources(&document) }, document))
    }

    /// Saves a document as a new project, in a folder that is absent or holds nothing but hidden files.
    pub fn create(root: &Path, document: &Document) -> Result<Self> {
        if root.exists() {
            let mut names = Vec::new();
            list(root, "", &mut names)?;
            if Self::is_project(root) || !names.is_empty() {
                return Err(Error::new(root.display(), "the folder is not empty; choose a new or empty one"));
            }
        }
        let mut store = Self { root: root.to_owned(), on_disk: BTreeMap::new() };
        store.save(document)?;
        Ok(store)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns how many files were written or deleted.
    pub fn save(&mut self, document: &Document) -> Result<usize> {
        let wanted = sources(document);
        let current = |name: &str, source| {
            self.on_disk.get(name).is_some_and(|old| old.same(source)) && self.root.join(name).is_file()
        };
        let write: Vec<_> = wanted.iter().filter(|(name, source)| !current(name, source)).collect();
        let delete: Vec<_> = self.on_disk.keys().filter(|name| !wanted.contains_key(*name)).cloned().collect();
        let count = write.len() + delete.len();
        if count > 0 {
            let write = write
                .chunks(64)
                .flat_map(|some| super::in_parallel(some, |(name, source)| ((*name).clone(), source.bytes())));
            journal::commit(&self.root, write, delete, &mut || Ok(()))?;
        }
        self.on_disk = wanted;
        Ok(count)
    }
}

/// Every file under `folder`, but for hidden ones and those of another project.
fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) -> Result<()> {
    let fail = |error| Error::io(folder, &error);
    for entry in fs::read_dir(folder).map_err(fail)? {
        let entry = entry.map_err(fail)?;
        let Ok(name) = entry.file_name().into_string() else { continue };
        let path = entry.path();
        if name.starts_with('.') {
            continue;
        }
        // A link to a folder is not followed, since it may lead in a circle.
        if !entry.file_type().map_err(fail)?.is_dir() {
            names.extend(path.is_file().then(|| format!("{prefix}{name}")));
        } else if !path.join(PROJECT_FILE).exists() {
            list(&path, &format!("{prefix}{name}/"), names)?;
        }
    }
    Ok(())
}
