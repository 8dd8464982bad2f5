//! A project's folder: opens it, tells what others have changed in it, and saves only the files that the editor changed.

use super::git::{add_git_lines, is_in_repository, update_attributes};
use super::journal;
use super::journal::NewFile;
use super::stamps::{Stamp, Stamps, kind_of, project_stamps, visible_files};
use crate::base::{AssetKind, Cause, Error, MIN_SHARE, PROJECT_FILE, Result, is_region, names, owner, unique_name};
use crate::files::{
    Chores, Found, Layout, Sources, layer_of, marked_as_deleted, read_project, region_sources, sources,
};
use crate::project::Document;
use crate::storage::{Disk, FileSystem, ReadWith};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// So many files are made ready at a time, which bounds the memory that a save takes.
const BATCH: usize = 64;

#[derive(Clone)]
pub struct Store {
    files: Arc<dyn FileSystem>,
    root: PathBuf,
    /// The project as it was last read or written, and what each file held then.
    document: Document,
    on_disk: Sources,
    stamps: Stamps,
    layout: Layout,
    chores: Chores,
    put_aside: Vec<[String; 2]>,
}

/// The files that could not be read.
struct Damage<'a> {
    /// Those of whole assets.
    errors: Vec<Error>,
    /// The assets that those errors are about.
    assets: BTreeSet<String>,
    /// The files of single regions.
    regions: BTreeSet<&'a String>,
}

/// A copy of a damaged file that a save replaces.
struct DamagedCopy {
    original: String,
    copy: NewFile,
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
        holds_project(&Disk, Self::root_of(path))
    }

    /// The paths of all files in a project's folder, its own or not, but for hidden ones.
    pub fn files_in(root: &Path) -> Result<Vec<String>> {
        visible_files(&Disk, root)
    }

    /// Whether a file of that folder holds the project's settings, those of an asset, or cells of a layer.
    pub fn is_own_file(name: &str) -> bool {
        name == PROJECT_FILE || owner(name) != name
    }

    /// A damaged asset does not stop it; [`Document::damaged`] lists those.
    pub fn open(path: &Path) -> Result<(Self, Document)> {
        let store = Self::open_on(Arc::new(Disk), path)?;
        let document = store.document.clone();
        Ok((store, document))
    }

    /// [`Store::open`] on any file system.
    pub fn open_on(files: Arc<dyn FileSystem>, path: &Path) -> Result<Self> {
        let root = Self::root_of(path);
        files.metadata(root).map_err(|error| Error::io(root, &error))?;
        journal::recover(&*files, root)?;
        if !files.is_file(&root.join(PROJECT_FILE)) {
            return Err(Error::of(root.display(), Cause::NotAProject));
        }
        Self::empty(files, root).reread(|_| true).map_err(|error| {
            let file = root.join(&error.file);
            error.in_file(file.display())
        })
    }

    /// Saves a document as a new project, in a folder that is absent or holds nothing but hidden files.
    pub fn create(root: &Path, document: &Document) -> Result<Self> {
        Self::create_on(Arc::new(Disk), root, document)
    }

    /// [`Store::create`] on any file system.
    pub fn create_on(files: Arc<dyn FileSystem>, root: &Path, document: &Document) -> Result<Self> {
        if files.exists(root) {
            let names = visible_files(&*files, root)?;
            if holds_project(&*files, Self::root_of(root)) || !names.is_empty() {
                return Err(Error::of(root.display(), Cause::FolderNotEmpty));
            }
        }
        let mut store = Self::empty(files, root);
        store.save(document)?;
        add_git_lines(&*store.files, root)?;
        Ok(store)
    }

    fn empty(files: Arc<dyn FileSystem>, root: &Path) -> Self {
        Self {
            files,
            root: root.to_owned(),
            document: Document::new(""),
            on_disk: Sources::new(),
            stamps: Stamps::new(),
            layout: Layout::default(),
            chores: Chores::default(),
            put_aside: Vec::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The project as it was last read or written.
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub(super) fn files(&self) -> &dyn FileSystem {
        &*self.files
    }

    /// Those that the files had when they were last read or written.
    pub(super) fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    /// The damaged files that the last save replaced, each with the name of the copy that it kept.
    pub fn put_aside(&self) -> &[[String; 2]] {
        &self.put_aside
    }

    /// Whether someone else has changed its files since. A project that is gone has not been changed: a save puts it back.
    pub fn is_outdated(&self) -> bool {
        project_stamps(self.files(), &self.root).is_ok_and(|now| now.contains_key(PROJECT_FILE) && now != self.stamps)
    }

    /// The same with the settings, and the changed assets of the wanted kinds, read again.
    pub fn reread(&self, wanted: impl Fn(AssetKind) -> bool) -> Result<Self> {
        journal::recover(self.files(), &self.root)?;
        let mut stamps = project_stamps(self.files(), &self.root)?;
        let waits = |name: &str| kind_of(name).is_some_and(|kind| !wanted(kind));
        stamps.retain(|name, _| !waits(name));
        for (name, stamp) in &self.stamps {
            if waits(name) {
                stamps.insert(name.clone(), *stamp);
            }
        }

        let differs = |name: &String| stamps.get(name) != self.stamps.get(name);
        let mut changed = BTreeSet::new();
        for name in stamps.keys().chain(self.stamps.keys()).filter(|name| differs(name)) {
            changed.insert(owner(name));
            if let Some((scene, _)) = layer_of(&self.document, name) {
                changed.insert(scene.to_string());
            }
        }
        for (path, scene) in self.document.scenes() {
            if self.layout.file_names(scene).any(differs) {
                changed.insert(path.to_string());
            }
        }

        let folder = ReadWith(|name: &str| {
            self.files
                .read(&self.root.join(name))
                .map_err(|error| error.in_file(name))
        });
        let names: Vec<String> = stamps.keys().cloned().collect();
        let Found {
            document,
            layout,
            mut chores,
        } = read_project(&folder, &names, &self.document, &self.layout, |name| {
            changed.contains(name)
        })?;
        // What was left to do for a file that has not been read again is still to do.
        let old = &self.chores;
        chores.to_rewrite.extend(old.to_rewrite.difference(&changed).cloned());
        chores.converted.extend(old.converted.difference(&changed).cloned());
        chores
            .taken_in
            .extend(old.taken_in.iter().filter(|name| !differs(name)).cloned());
        Ok(Self {
            files: self.files.clone(),
            root: self.root.clone(),
            on_disk: sources(&document, &layout),
            document,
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
        // A scene that cannot be read does not say which files it needs.
        let is_of_a_scene = |error: &Error| kind_of(&error.file) == Some(AssetKind::Scene);
        if self.document.damaged().iter().any(is_of_a_scene) {
            return Vec::new();
        }
        let scenes = self.document.scenes();
        let listed: BTreeSet<&String> = scenes.flat_map(|(_, scene)| self.layout.file_names(scene)).collect();
        let is_unused =
            |name: &&String| is_region(name) && !listed.contains(name) && layer_of(&self.document, name).is_none();
        self.stamps.keys().filter(is_unused).cloned().collect()
    }

    /// Returns how many there were.
    pub fn delete_unused_regions(&mut self) -> Result<usize> {
        let unused = self.unused_regions();
        journal::commit(self.files(), &self.root, std::iter::empty(), unused.clone())?;
        self.stamps.retain(|name, _| !unused.contains(name));
        Ok(unused.len())
    }

    /// Returns how many files were written or deleted. It refuses to replace what someone else has changed, and puts a damaged
    /// file aside as `NAME.damaged`.
    pub fn save(&mut self, document: &Document) -> Result<usize> {
        let layout = self.layout.following(&self.document, document);
        let wanted = sources(document, &layout);
        let mut touched = self.files_to_change(document, &layout, &wanted);

        // A damaged asset is replaced with all its files.
        let damage = self.damage();
        let mut replaced: BTreeSet<String> = touched.iter().map(|name| owner(name)).collect();
        replaced.retain(|asset| damage.assets.contains(asset));
        for name in wanted.keys().chain(self.stamps.keys()) {
            if replaced.contains(&owner(name)) {
                touched.insert(name.clone());
            }
        }

        let copies = self.check_and_copy(&touched, &damage)?;
        let mut errors = damage.errors;
        if touched.iter().any(|name| kind_of(name) == Some(AssetKind::Link)) {
            update_attributes(self.files(), &self.root)?;
        }
        let marked = self.marked_regions(&wanted, &touched);
        let (write, delete): (Vec<_>, Vec<_>) = touched.iter().cloned().partition(|name| wanted.contains_key(name));
        if !touched.is_empty() {
            let new_files = copies
                .iter()
                .map(|damaged| damaged.copy.clone())
                .chain(marked.iter().cloned())
                .chain(write.chunks(BATCH).flat_map(|batch| serialize(batch, &wanted)));
            journal::commit(self.files(), &self.root, new_files, delete)?;
        }

        self.stamps.retain(|name, _| !touched.contains(name));
        for name in write.into_iter().chain(marked.into_iter().map(|file| file.name)) {
            if let Some(stamp) = Stamp::of(self.files(), &self.root.join(&name)) {
                self.stamps.insert(name, stamp);
            }
        }
        errors.retain(|error| !replaced.contains(&owner(&error.file)));
        for (_, scene) in document.scenes() {
            errors.extend(layout.faults(scene).map(|(_, fault)| fault.clone()));
        }
        self.document = Document {
            damaged: errors.into(),
            ..document.clone()
        };
        self.on_disk = wanted;
        self.layout = layout;
        self.chores = Chores::default();
        self.put_aside = copies
            .into_iter()
            .map(|damaged| [damaged.original, damaged.copy.name])
            .collect();
        Ok(touched.len())
    }

    /// The files that a save of `wanted` writes or deletes, but for those of damaged assets.
    fn files_to_change(&self, document: &Document, layout: &Layout, wanted: &Sources) -> BTreeSet<String> {
        let mut touched = BTreeSet::new();
        for (name, new) in wanted {
            let is_unchanged = self.on_disk.get(name).is_some_and(|old| old.same(new));
            if !is_unchanged || self.chores.to_rewrite.contains(name) || !self.files.is_file(&self.root.join(name)) {
                touched.insert(name.clone());
            }
        }
        for (path, scene) in document.scenes() {
            if self.chores.to_rewrite.contains(path.as_str()) {
                touched.extend(region_sources(scene, layout).map(|(name, _)| name));
            }
        }
        // Another branch may paint on a layer that is deleted here, and keeping that layer takes all its files.
        let keeps_regions = is_in_repository(self.files(), &self.root);
        for name in self.on_disk.keys() {
            let stays = wanted.contains_key(name) || (keeps_regions && is_region(name));
            if !stays {
                touched.insert(name.clone());
            }
        }
        touched.extend(self.chores.taken_in.iter().cloned());
        touched
    }

    fn damage(&self) -> Damage<'_> {
        let scenes = self.document.scenes();
        let faults: BTreeMap<&String, &Error> = scenes.flat_map(|(_, scene)| self.layout.faults(scene)).collect();
        let mut errors = self.document.damaged().to_vec();
        errors.retain(|error| faults.values().all(|fault| *fault != error));
        Damage {
            assets: errors.iter().map(|error| owner(&error.file)).collect(),
            errors,
            regions: faults.into_keys().collect(),
        }
    }

    /// Fails if someone else has changed one of the files. Returns copies of those that are damaged.
    fn check_and_copy(&self, touched: &BTreeSet<String>, damage: &Damage) -> Result<Vec<DamagedCopy>> {
        let mut copies = Vec::new();
        for name in touched {
            let path = self.root.join(name);
            let Some(now) = Stamp::of(self.files(), &path) else {
                continue;
            };
            // Where letter case is ignored, a file that is renamed is there under both names.
            let is_known = self.stamps.get(name) == Some(&now)
                || self
                    .stamps
                    .iter()
                    .any(|(other, known)| *known == now && names::same(other, name));
            if !is_known {
                return Err(Error::of(path.display(), Cause::ChangedOutside));
            }
            if damage.assets.contains(&owner(name)) || damage.regions.contains(name) {
                let copy = NewFile {
                    name: unique_name(&format!("{name}.damaged"), |copy| {
                        self.files.exists(&self.root.join(copy))
                    }),
                    bytes: self.files.read(&path)?,
                };
                copies.push(DamagedCopy {
                    original: name.clone(),
                    copy,
                });
            }
        }
        Ok(copies)
    }

    /// The files of format 1 that a deleted layer leaves behind, each marked as deleted.
    fn marked_regions(&self, wanted: &Sources, touched: &BTreeSet<String>) -> Vec<NewFile> {
        let mut marked = Vec::new();
        for (name, source) in &self.on_disk {
            if !wanted.contains_key(name)
                && !touched.contains(name)
                && let Some(bytes) = marked_as_deleted(name, source)
            {
                marked.push(NewFile {
                    name: name.clone(),
                    bytes,
                });
            }
        }
        marked
    }
}

/// A folder whose last save cannot be completed holds one too.
fn holds_project(files: &dyn FileSystem, root: &Path) -> bool {
    journal::recover(files, root).is_err() || files.exists(&root.join(PROJECT_FILE))
}

fn serialize(names: &[String], sources: &Sources) -> Vec<NewFile> {
    let file = |name: &String| NewFile {
        name: name.clone(),
        bytes: sources[name].bytes(),
    };
    names.par_iter().with_min_len(MIN_SHARE).map(file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::Asset;
    use crate::base::AssetPath;
    use crate::project::Patch;
    use crate::saving::journal::{JOURNAL, STAGING};
    use crate::scene::Scene;
    use crate::storage::{Failing, Operation};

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
        let old = project("old", ["", "gone/"]);
        let new = project("new", ["", "fresh/"]);
        for is_a_kill in [false, true] {
            let mut outcomes = Vec::new();
            for failing in 0.. {
                let folder = tempfile::tempdir().unwrap();
                let disk = Arc::new(Failing::default());
                let mut store = Store::create_on(disk.clone(), folder.path(), &old).unwrap();
                disk.fail_at(failing..if is_a_kill { usize::MAX } else { failing + 1 });
                let saved = store.save(&new);
                let has_failed = disk.steps() > failing;
                disk.fail_at(0..0);

                let found = Store::open(folder.path()).unwrap().1;
                assert!(found == new || (found == old && saved.is_err()), "operation {failing}");
                assert!(saved.err().is_none_or(|error| *error.cause() == Cause::DiskFull));
                outcomes.push(found == new);
                store.reread(|_| true).unwrap().save(&new).unwrap();
                assert!(Store::open(folder.path()).unwrap().1 == new && !folder.path().join(STAGING).exists());
                if !has_failed {
                    break;
                }
            }
            assert!(
                outcomes.is_sorted() && !outcomes[20] && outcomes.len() > 30,
                "{outcomes:?}"
            );
        }
    }

    #[test]
    fn a_save_touches_the_project_only_once_its_journal_would_outlast_a_power_cut() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let staging = root.join(STAGING);
        let disk = Arc::new(Failing::default());
        let mut store = Store::create_on(disk.clone(), root, &project("old", ["", "gone/"])).unwrap();
        disk.fail_at(0..0);
        store.save(&project("new", ["", "fresh/"])).unwrap();

        let done = disk.done();
        let place = |operation: &Operation| done.iter().position(|other| other == operation).unwrap();
        let order = [
            Operation::CreateFile(staging.join("2")),
            Operation::RenameTo(staging.join(JOURNAL)),
            Operation::SyncFolder(staging.clone()),
            Operation::Remove(root.join("gone/a.scene.json")),
            Operation::RenameTo(root.join("a.scene.json")),
            Operation::RenameTo(root.join("fresh/a.scene.json")),
            Operation::SyncFolder(root.to_owned()),
            Operation::SyncFolder(root.join("fresh")),
            Operation::Remove(staging),
        ];
        assert!(order.iter().map(place).is_sorted(), "{done:?}");
    }
}
