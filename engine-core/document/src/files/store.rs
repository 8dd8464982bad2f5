//! A project's folder: opens it, tells what others have changed in it, and saves only the files that the editor changed.

use super::journal::{self, Disk};
use super::{PROJECT_FILE, Reading, Source, owner, sources};
use crate::{AssetKind, Document, Error, Result, limits};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file's length, and the nanosecond at which it was last written.
pub(super) type Stamp = (u64, u64);

pub(super) fn stamp(path: &Path) -> Option<Stamp> {
    let found = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let written = found.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    Some((found.len(), written.unwrap_or_default().as_nanos() as u64))
}

#[derive(Clone)]
pub struct Store {
    root: PathBuf,
    /// The project as it was last read or written, and what each file held then.
    document: Document,
    on_disk: BTreeMap<String, Source>,
    pub(super) stamps: BTreeMap<String, Stamp>,
    /// The scenes whose files must all be written anew once one of them is.
    to_rewrite: BTreeSet<String>,
    put_aside: Vec<[String; 2]>,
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

    /// A damaged asset does not stop it; [`Document::damaged`] lists those.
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
        let store = Self::empty(root)
            .reread(|_| true)
            .map_err(|error| Error { file: root.join(&error.file).display().to_string(), ..error })?;
        Ok((store.clone(), store.document))
    }

    fn empty(root: &Path) -> Self {
        let (on_disk, stamps, to_rewrite) = Default::default();
        Self { root: root.to_owned(), document: Document::new(""), on_disk, stamps, to_rewrite, put_aside: Vec::new() }
    }

    /// The project as it was last read or written.
    pub fn document(&self) -> &Document {
        &self.document
    }

    fn present_stamps(&self) -> Result<BTreeMap<String, Stamp>> {
        let mut names = Vec::new();
        list(&self.root, "", &mut names)?;
        names.retain(|name| name == PROJECT_FILE || AssetKind::of(&owner(name)).is_some());
        Ok(names.into_iter().filter_map(|name| stamp(&self.root.join(&name)).map(|stamp| (name, stamp))).collect())
    }

    /// Whether someone else has changed its files since. A project that is gone has not been changed: a save puts it back.
    pub fn is_outdated(&self) -> bool {
        self.present_stamps().is_ok_and(|now| now.contains_key(PROJECT_FILE) && now != self.stamps)
    }

    /// The same with the settings, and the changed assets of the wanted kinds, read again.
    pub fn reread(&self, wanted: impl Fn(AssetKind) -> bool) -> Result<Self> {
        journal::recover(&self.root)?;
        let mut stamps = self.present_stamps()?;
        let waits = |name: &str| AssetKind::of(&owner(name)).is_some_and(|(kind, _)| !wanted(kind));
        stamps.retain(|name, _| !waits(name));
        stamps.extend(self.stamps.clone().into_iter().filter(|(name, _)| waits(name)));
        let changed =
            stamps.keys().chain(self.stamps.keys()).filter(|name| stamps.get(*name) != self.stamps.get(*name));
        let changed = BTreeSet::from_iter(changed.map(|name| owner(name)));
        let read = |name: &str| {
            Ok(limits::read_file(&self.root.join(name)).map_err(|error| Error::new(name, error.cause))?.into())
        };
        let names = Vec::from_iter(stamps.keys().cloned());
        let (document, mut to_rewrite) =
            Reading::new(&read).document(&names, &self.document, |name| changed.contains(name))?;
        to_rewrite.extend(self.to_rewrite.difference(&changed).cloned());
        Ok(Self {
            root: self.root.clone(),
            on_disk: sources(&document),
            document,
            stamps,
            to_rewrite,
            put_aside: Vec::new(),
        })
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
        let mut store = Self::empty(root);
        store.save(document)?;
        super::write_git_files(root)?;
        Ok(store)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The damaged files that the last save replaced, each with the name of the copy that it kept.
    pub fn put_aside(&self) -> &[[String; 2]] {
        &self.put_aside
    }

    /// Returns how many files were written or deleted. It refuses to replace what someone else has changed, and puts a damaged
    /// file aside as `NAME.damaged`.
    pub fn save(&mut self, document: &Document) -> Result<usize> {
        self.save_on(document, &mut Disk::real())
    }

    pub(super) fn save_on(&mut self, document: &Document, disk: &mut Disk) -> Result<usize> {
        let wanted = sources(document);
        let differs = |name: &String| {
            self.on_disk
                .get(name)
                .zip(wanted.get(name))
                .is_none_or(|(old, new)| !old.same(new) || !self.root.join(name).is_file())
        };
        let mut touched =
            BTreeSet::from_iter(wanted.keys().chain(self.on_disk.keys()).filter(|name| differs(name)).cloned());
        let damaged = BTreeSet::from_iter(self.document.damaged.iter().map(|error| owner(&error.file)));
        let anew = BTreeSet::from_iter(
            touched.iter().map(|name| owner(name)).filter(|own| self.to_rewrite.contains(own) || damaged.contains(own)),
        );
        touched.extend(
            wanted
                .keys()
                .chain(self.stamps.keys())
                .filter(|name| !anew.is_empty() && anew.contains(&owner(name)))
                .cloned(),
        );
        let (mut aside, mut names) = (Vec::new(), Vec::new());
        for name in &touched {
            let path = self.root.join(name);
            let Some(now) = stamp(&path) else { continue };
            // Where letter case is ignored, a file that is renamed is there under both names.
            let is_known = |(own, known): (&String, &Stamp)| *known == now && crate::names::same(own, name);
            if self.stamps.get(name) != Some(&now) && !self.stamps.iter().any(is_known) {
                return Err(Error::new(path.display(), "something else has just changed this file; try again"));
            }
            if damaged.contains(&owner(name)) {
                let copy = crate::unique_name(&format!("{name}.damaged"), |copy| self.root.join(copy).exists());
                names.push([name.clone(), copy.clone()]);
                aside.push((copy, Arc::from(limits::read_file(&path)?)));
            }
        }
        if !touched.is_empty() {
            let (write, delete): (Vec<_>, _) = touched.iter().cloned().partition(|name| wanted.contains_key(name));
            let write =
                write.chunks(64).flat_map(|some| crate::in_parallel(some, |name| (name.clone(), wanted[name].bytes())));
            journal::commit(&self.root, aside.into_iter().chain(write), delete, disk)?;
        }
        self.stamps.retain(|name, _| !touched.contains(name));
        let written = touched.iter().filter(|name| wanted.contains_key(*name));
        self.stamps.extend(written.filter_map(|name| Some((name.clone(), stamp(&self.root.join(name))?))));
        self.to_rewrite.retain(|scene| !anew.contains(scene));
        let damaged =
            self.document.damaged.iter().filter(|error| !anew.contains(&owner(&error.file))).cloned().collect();
        (self.on_disk, self.document, self.put_aside) = (wanted, Document { damaged, ..document.clone() }, names);
        Ok(touched.len())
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
