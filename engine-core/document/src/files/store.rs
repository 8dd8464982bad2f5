//! A project's folder: opens it, tells what others have changed in it, and saves only the files that the editor changed.

use super::journal::{self, Disk};
use super::reading::{Chores, Found};
use super::regions::{Layout, is_region, layer_of, marked_as_deleted};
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
    let written = found
        .modified()
        .ok()
        .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    Some((found.len(), written.unwrap_or_default().as_nanos() as u64))
}

#[derive(Clone)]
pub struct Store {
    root: PathBuf,
    /// The project as it was last read or written, and what each file held then.
    document: Document,
    on_disk: BTreeMap<String, Source>,
    pub(super) stamps: BTreeMap<String, Stamp>,
    layout: Layout,
    chores: Chores,
    put_aside: Vec<[String; 2]>,
}

impl Store {
    /// The folder that `path` means: itself, or the one that holds it if it is the project file.
    pub fn root_of(path: &Path) -> &Path {
        let is_project_file = path
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(PROJECT_FILE));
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
        let store = Self::empty(root).reread(|_| true).map_err(|error| Error {
            file: root.join(&error.file).display().to_string(),
            ..error
        })?;
        Ok((store.clone(), store.document))
    }

    fn empty(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            document: Document::new(""),
            on_disk: BTreeMap::new(),
            stamps: BTreeMap::new(),
            layout: Layout::default(),
            chores: Chores::default(),
            put_aside: Vec::new(),
        }
    }

    /// The project as it was last read or written.
    pub fn document(&self) -> &Document {
        &self.document
    }

    fn present_stamps(&self) -> Result<BTreeMap<String, Stamp>> {
        let mut names = Vec::new();
        list(&self.root, "", &mut names)?;
        names.retain(|name| name == PROJECT_FILE || kind_of(name).is_some());
        Ok(names
            .into_iter()
            .filter_map(|name| stamp(&self.root.join(&name)).map(|stamp| (name, stamp)))
            .collect())
    }

    /// Whether someone else has changed its files since. A project that is gone has not been changed: a save puts it back.
    pub fn is_outdated(&self) -> bool {
        self.present_stamps()
            .is_ok_and(|now| now.contains_key(PROJECT_FILE) && now != self.stamps)
    }

    /// The same with the settings, and the changed assets of the wanted kinds, read again.
    pub fn reread(&self, wanted: impl Fn(AssetKind) -> bool) -> Result<Self> {
        journal::recover(&self.root)?;
        let mut stamps = self.present_stamps()?;
        let waits = |name: &str| kind_of(name).is_some_and(|kind| !wanted(kind));
        stamps.retain(|name, _| !waits(name));
        stamps.extend(self.stamps.clone().into_iter().filter(|(name, _)| waits(name)));
        let differs = |name: &&String| stamps.get(*name) != self.stamps.get(*name);
        let mut changed = BTreeSet::new();
        for name in stamps.keys().chain(self.stamps.keys()).filter(differs) {
            changed.insert(owner(name));
            changed.extend(layer_of(&self.document, name).map(|(scene, _)| scene.to_string()));
        }
        for (path, scene) in self.document.scenes() {
            if self.layout.file_names(scene).any(|name| differs(&name)) {
                changed.insert(path.to_string());
            }
        }
        let read = |name: &str| {
            Ok(limits::read_file(&self.root.join(name))
                .map_err(|error| Error::new(name, error.cause))?
                .into())
        };
        let names = Vec::from_iter(stamps.keys().cloned());
        let Found {
            document,
            layout,
            mut chores,
        } = Reading::new(&read).project(&names, (&self.document, &self.layout), |name| changed.contains(name))?;
        chores
            .to_rewrite
            .extend(self.chores.to_rewrite.difference(&changed).cloned());
        chores
            .converted
            .extend(self.chores.converted.difference(&changed).cloned());
        chores
            .taken_in
            .extend(self.chores.taken_in.iter().filter(|name| !differs(name)).cloned());
        let on_disk = sources(&document, &layout);
        Ok(Self {
            root: self.root.clone(),
            document,
            on_disk,
            stamps,
            layout,
            chores,
            put_aside: Vec::new(),
        })
    }

    /// What the designer should hear about the upgrade from an older format, which the next save stores.
    pub fn upgrade_notes(&self) -> Vec<String> {
        let note = |name| {
            format!(
                "{name} is not UTF-8. It is read as Windows-1252, as before, and saved as UTF-8. If its letters are \
                 wrong, import the original again and choose its encoding"
            )
        };
        self.chores.converted.iter().map(note).collect()
    }

    /// The files of regions that belong to no layer of the project as it was last saved.
    pub fn unused_regions(&self) -> Vec<String> {
        let scenes = self.document.scenes();
        let listed: BTreeSet<&String> = scenes.flat_map(|(_, scene)| self.layout.file_names(scene)).collect();
        let is_unused =
            |name: &&String| is_region(name) && !listed.contains(name) && layer_of(&self.document, name).is_none();
        // A scene that cannot be read does not say which files it needs.
        let has_damage = self
            .document
            .damaged()
            .iter()
            .any(|error| kind_of(&error.file) == Some(AssetKind::Scene));
        self.stamps
            .keys()
            .filter(|name| !has_damage && is_unused(name))
            .cloned()
            .collect()
    }

    /// Returns how many there were.
    pub fn delete_unused_regions(&mut self) -> Result<usize> {
        let unused = self.unused_regions();
        journal::commit(&self.root, std::iter::empty(), unused.clone(), &mut Disk::real())?;
        self.stamps.retain(|name, _| !unused.contains(name));
        Ok(unused.len())
    }

    /// Saves a document as a new project, in a folder that is absent or holds nothing but hidden files.
    pub fn create(root: &Path, document: &Document) -> Result<Self> {
        if root.exists() {
            let mut names = Vec::new();
            list(root, "", &mut names)?;
            if Self::is_project(root) || !names.is_empty() {
                return Err(Error::new(
                    root.display(),
                    "the folder is not empty; choose a new or empty one",
                ));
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

    /// The regions that could not be read, by the names of their files.
    fn region_faults(&self) -> BTreeMap<&String, &Error> {
        self.document
            .scenes()
            .flat_map(|(_, scene)| self.layout.faults(scene))
            .collect()
    }

    /// The files that a save of `wanted` writes or deletes, but for those of damaged assets.
    fn files_to_change(
        &self,
        document: &Document,
        layout: &Layout,
        wanted: &BTreeMap<String, Source>,
    ) -> BTreeSet<String> {
        let differs = |name: &&String| match (self.on_disk.get(*name), wanted.get(*name)) {
            (Some(old), Some(new)) => !old.same(new) || !self.root.join(name).is_file(),
            _ => true,
        };
        let mut touched: BTreeSet<String> = wanted
            .keys()
            .chain(self.on_disk.keys())
            .filter(differs)
            .cloned()
            .collect();
        touched.extend(
            self.chores
                .to_rewrite
                .iter()
                .filter(|name| wanted.contains_key(*name))
                .cloned(),
        );
        for (_, scene) in document
            .scenes()
            .filter(|(path, _)| self.chores.to_rewrite.contains(path.as_str()))
        {
            touched.extend(layout.sources(scene).map(|(name, _)| name));
        }
        // Another branch may paint on a layer that is deleted here, and keeping that layer takes all its files.
        if super::is_in_git(&self.root) {
            touched.retain(|name| wanted.contains_key(name) || !is_region(name));
        }
        touched.extend(self.chores.taken_in.iter().cloned());
        touched
    }

    pub(super) fn save_on(&mut self, document: &Document, disk: &mut Disk) -> Result<usize> {
        let layout = self.layout.following(&self.document, document);
        let wanted = sources(document, &layout);
        let mut touched = self.files_to_change(document, &layout, &wanted);

        let region_faults = self.region_faults();
        let mut errors = self.document.damaged.to_vec();
        errors.retain(|error| region_faults.values().all(|fault| *fault != error));
        let damaged: BTreeSet<String> = errors.iter().map(|error| owner(&error.file)).collect();
        let replaced: BTreeSet<String> = touched
            .iter()
            .map(|name| owner(name))
            .filter(|name| damaged.contains(name))
            .collect();
        let beside = wanted
            .keys()
            .chain(self.stamps.keys())
            .filter(|name| replaced.contains(&owner(name)));
        touched.extend(beside.cloned());

        let (mut aside, mut names) = (Vec::new(), Vec::new());
        for name in &touched {
            let path = self.root.join(name);
            let Some(now) = stamp(&path) else { continue };
            // Where letter case is ignored, a file that is renamed is there under both names.
            let is_known =
                |(other_name, known): (&String, &Stamp)| *known == now && crate::names::same(other_name, name);
            if self.stamps.get(name) != Some(&now) && !self.stamps.iter().any(is_known) {
                return Err(Error::new(
                    path.display(),
                    "something else has just changed this file; try again",
                ));
            }
            if damaged.contains(&owner(name)) || region_faults.contains_key(name) {
                let copy = crate::unique_name(&format!("{name}.damaged"), |copy| self.root.join(copy).exists());
                names.push([name.clone(), copy.clone()]);
                aside.push((copy, Arc::from(limits::read_file(&path)?)));
            }
        }
        let left_behind = self
            .on_disk
            .iter()
            .filter(|(name, _)| !wanted.contains_key(*name) && !touched.contains(*name));
        let marked: Vec<_> = left_behind
            .filter_map(|(name, source)| Some((name.clone(), marked_as_deleted(name, source)?)))
            .collect();
        if !touched.is_empty() {
            let (write, delete): (Vec<_>, _) = touched.iter().cloned().partition(|name| wanted.contains_key(name));
            let write = write
                .chunks(64)
                .flat_map(|some| crate::in_parallel(some, |name| (name.clone(), wanted[name].bytes())));
            journal::commit(
                &self.root,
                aside.into_iter().chain(marked.clone()).chain(write),
                delete,
                disk,
            )?;
        }
        self.stamps.retain(|name, _| !touched.contains(name));
        let written = touched
            .iter()
            .filter(|name| wanted.contains_key(*name))
            .chain(marked.iter().map(|(name, _)| name));
        self.stamps
            .extend(written.filter_map(|name| Some((name.clone(), stamp(&self.root.join(name))?))));
        errors.retain(|error| !replaced.contains(&owner(&error.file)));
        errors.extend(
            document
                .scenes()
                .flat_map(|(_, scene)| layout.faults(scene))
                .map(|(_, fault)| fault.clone()),
        );
        self.document = Document {
            damaged: errors.into(),
            ..document.clone()
        };
        self.on_disk = wanted;
        self.layout = layout;
        self.chores = Chores::default();
        self.put_aside = names;
        Ok(touched.len())
    }
}

/// That of the asset which a file is, or belongs to.
fn kind_of(file: &str) -> Option<AssetKind> {
    if is_region(file) {
        Some(AssetKind::Scene)
    } else {
        AssetKind::of(&owner(file)).map(|(kind, _)| kind)
    }
}

/// Every file under `folder`, but for hidden ones and those of another project.
fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) -> Result<()> {
    let fail = |error| Error::io(folder, &error);
    for entry in fs::read_dir(folder).map_err(fail)? {
        let entry = entry.map_err(fail)?;
        let Ok(name) = entry.file_name().into_string() else {
            continue;
        };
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
