//! The journal of unsaved work, kept apart from the project.
//!
//! It is a chain of numbered records, each with what an edit touched as it was before and after. Restoring merges those into the
//! project as it then is, so it does not matter whether a last save went through, or whether git has changed the files since.

use super::store::Store;
use crate::assets::Asset;
use crate::base::{AssetPath, Cause, Error, Id, IdSource, Result, owner};
use crate::files::{from_files, whole_files};
use crate::merge::merge_documents;
use crate::project::{Conflict, Document};
use crate::scene::{Entity, Scene};
use crate::storage::{Disk, FileSystem, Files, IfHeld, Lock, Removal, replace_file};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// The last record is written again with each edit, until it has so many bytes.
const FULL: usize = 200_000;

#[derive(Serialize, Deserialize)]
struct Record {
    /// It starts from the saved project, so the records before it no longer count.
    is_first: bool,
    name: String,
    root: Option<OsString>,
    before: Files,
    after: Files,
}

/// A document with only what is different in another: assets, entities with their parents, and regions of tiles.
fn differing_part(document: &Document, other: &Document) -> Document {
    let mut assets = BTreeMap::new();
    for (path, asset) in document.assets() {
        let same_conflicts = conflicts_in(document, path).eq(conflicts_in(other, path));
        match (asset, other.assets.get(path)) {
            (Asset::Scene(scene), Some(Asset::Scene(other))) => {
                let differing = scene.differences(other);
                let is_same = scene.kind == other.kind && scene.properties == other.properties && differing.is_empty();
                if !is_same || !same_conflicts {
                    assets.insert(
                        path.clone(),
                        Asset::Scene(Arc::new(scene_part(scene, other, differing))),
                    );
                }
            }
            (_, other) if same_conflicts && other == Some(asset) => {}
            _ => {
                assets.insert(path.clone(), asset.clone());
            }
        }
    }
    Document {
        assets,
        ..document.clone()
    }
}

fn conflicts_in<'a>(document: &'a Document, path: &'a AssetPath) -> impl Iterator<Item = &'a Conflict> {
    document
        .settings
        .conflicts
        .iter()
        .filter(|conflict| owner(&conflict.file) == path.as_str())
}

/// The `differing` entities of a scene, with those above them in either scene.
fn scene_part(scene: &Scene, other: &Scene, differing: impl IntoIterator<Item = Id>) -> Scene {
    let mut ids = BTreeSet::new();
    for id in differing {
        ids.extend(scene.lineage(id).chain(other.lineage(id)).map(|entity| entity.id));
    }
    let mut part = Scene::default();
    part.kind = scene.kind;
    part.properties = scene.properties.clone();
    for id in ids {
        let Some(entity) = scene.get(id) else { continue };
        let mut entity = Entity::clone(entity);
        if let Some(other) = other.get(id) {
            entity.tiles = entity.tiles.apart_from(&other.tiles);
        }
        part.swap(id, Some(Arc::new(entity)));
    }
    part
}

/// The folder with the records of one editor.
struct Chain {
    files: Arc<dyn FileSystem>,
    folder: PathBuf,
    /// Held for as long as an editor runs or offers to restore the work.
    lock: Option<Lock>,
}

impl Chain {
    fn take_lock(&mut self) -> io::Result<()> {
        self.lock = Some(self.files.lock(&self.folder.join("lock"), IfHeld::Fail)?);
        Ok(())
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.edits"))
    }

    /// Those of its records, the oldest first.
    fn numbers(&self) -> Vec<u64> {
        let entries = self.files.list(&self.folder).unwrap_or_default();
        let mut numbers: Vec<u64> = entries
            .iter()
            .filter_map(|entry| entry.name.strip_suffix(".edits")?.parse().ok())
            .collect();
        numbers.sort_unstable();
        numbers
    }

    fn read(&self, number: u64) -> Result<Record> {
        let path = self.path(number);
        postcard::from_bytes(&self.files.read(&path)?).map_err(|_| Error::of(path.display(), Cause::DamagedRecord))
    }

    fn write(&mut self, number: u64, bytes: &[u8]) -> Result<()> {
        if self.lock.is_none() {
            let locked = self.files.create_folder(&self.folder).and_then(|()| self.take_lock());
            locked.map_err(|error| Error::io(&self.folder, &error))?;
        }
        replace_file(&*self.files, &self.path(number), bytes)
    }

    /// The newest go first, so that what is left is always a chain.
    fn retain(&self, is_kept: impl Fn(u64) -> bool) {
        for number in self.numbers().into_iter().rev() {
            if !is_kept(number) {
                self.files.remove(&self.path(number), Removal::File).ok();
            }
        }
    }

    fn discard(mut self) {
        self.retain(|_| false);
        self.lock = None;
        self.files.remove(&self.folder, Removal::Folder).ok();
    }
}

/// Writes the journal of one open project. Dropping it leaves the journal behind.
pub struct Recorder {
    chain: Chain,
    root: Option<PathBuf>,
    /// What the last record starts from.
    from: Document,
    /// The numbers of the records that count.
    first: u64,
    last: u64,
}

impl Recorder {
    /// `data` is the editor's own folder.
    pub fn new(data: &Path, store: Option<&Store>) -> Self {
        Self::on(Arc::new(Disk), data, store)
    }

    /// [`Recorder::new`] on any file system.
    pub fn on(files: Arc<dyn FileSystem>, data: &Path, store: Option<&Store>) -> Self {
        let folder = data.join("recovery").join(IdSource::random().fresh().to_string());
        let mut recorder = Self {
            chain: Chain {
                files,
                folder,
                lock: None,
            },
            root: None,
            from: Document::new(""),
            first: 0,
            last: 0,
        };
        if let Some(store) = store {
            recorder.start_from(store);
        }
        recorder
    }

    /// The project has been saved, or read again. The old records stand until the next is written.
    pub fn start_from(&mut self, store: &Store) {
        self.root = std::path::absolute(store.root()).ok();
        self.from = store.document().clone();
        self.last += 1;
        self.first = self.last;
    }

    /// With `will_be_saved`, later edits go into another record, so that they can be told from what a save took along.
    pub fn record(&mut self, document: &Document, will_be_saved: bool) -> Result<()> {
        let before = differing_part(&self.from, document);
        let after = differing_part(document, &self.from);
        if before.assets.is_empty() && after.assets.is_empty() && before.settings == after.settings {
            self.chain.retain(|number| (self.first..self.last).contains(&number));
            return Ok(());
        }
        let record = Record {
            is_first: self.last == self.first,
            name: document.settings.name.clone(),
            root: self.root.clone().map(PathBuf::into_os_string),
            before: whole_files(&before),
            after: whole_files(&after),
        };
        let bytes =
            postcard::to_stdvec(&record).map_err(|error| Error::new(self.chain.path(self.last).display(), error))?;
        self.chain.write(self.last, &bytes)?;
        self.chain.retain(|number| (self.first..=self.last).contains(&number));
        if will_be_saved || bytes.len() > FULL {
            self.from = document.clone();
            self.last += 1;
        }
        Ok(())
    }

    /// The work has been saved, or given up.
    pub fn discard(self) {
        self.chain.discard();
    }
}

/// The journal of an editor that ended without saving.
#[non_exhaustive]
pub struct Abandoned {
    /// The project's name, and its folder if it had one.
    pub name: String,
    pub root: Option<PathBuf>,
    pub time: SystemTime,
    chain: Chain,
}

impl Abandoned {
    /// The latest first. While one is held, no other editor finds it.
    pub fn find(data: &Path) -> Vec<Self> {
        Self::find_on(Arc::new(Disk), data)
    }

    /// [`Abandoned::find`] on any file system.
    pub fn find_on(files: Arc<dyn FileSystem>, data: &Path) -> Vec<Self> {
        let recovery = data.join("recovery");
        let mut all = Vec::new();
        for entry in files.list(&recovery).unwrap_or_default() {
            all.extend(Self::claim(Chain {
                files: files.clone(),
                folder: recovery.join(entry.name),
                lock: None,
            }));
        }
        all.sort_by_key(|abandoned| Reverse(abandoned.time));
        all
    }

    /// `None` if its editor still runs, or left no work.
    fn claim(mut chain: Chain) -> Option<Self> {
        chain.take_lock().ok()?;
        let numbers = chain.numbers();
        let Some(&last) = numbers.last() else {
            chain.discard();
            return None;
        };
        let time = chain.files.metadata(&chain.path(last)).ok()?.modified?;
        let (name, root) = match numbers.iter().rev().find_map(|number| chain.read(*number).ok()) {
            Some(record) => (record.name, record.root.map(PathBuf::from)),
            None => ("A project".to_owned(), None),
        };
        Some(Self {
            name,
            root,
            time,
            chain,
        })
    }

    /// The project with the unsaved work in it, and what could not be brought back. `saved` is `None` for one that had no folder.
    pub fn restore(&self, saved: Option<&Document>) -> (Document, Vec<String>) {
        let records: Vec<_> = self
            .chain
            .numbers()
            .into_iter()
            .map(|number| self.chain.read(number))
            .collect();
        let first = records
            .iter()
            .rposition(|record| record.as_ref().is_ok_and(|record| record.is_first));
        let start = saved.cloned().unwrap_or_else(|| Document::new(""));
        let mut document = start.clone();
        let mut notes = Vec::new();
        for record in records.into_iter().skip(first.unwrap_or(0)) {
            let parts =
                record.and_then(|record| Ok((read_part(&record.before, saved)?, read_part(&record.after, saved)?)));
            let (before, after) = match parts {
                Ok(parts) => parts,
                Err(error) => {
                    notes.push(error.to_string());
                    continue;
                }
            };
            let (merged, merge_notes) = merge_documents(&before, &after, &document);
            // A save went through up to here, and what seemed to conflict with it was only older.
            if after.settings.conflicts == before.settings.conflicts && same_but_for_conflicts(&merged, &start) {
                document = start.clone();
            } else {
                document = merged;
                notes.extend(merge_notes);
            }
        }
        (document, notes)
    }

    pub fn discard(self) {
        self.chain.discard();
    }
}

fn read_part(files: &Files, saved: Option<&Document>) -> Result<Document> {
    let mut part = from_files(files)?;
    // A record of format 1 holds too little of its project to derive that one's id from.
    if let Some(saved) = saved {
        let settings = Arc::make_mut(&mut part.settings);
        settings.id = saved.settings.id;
        settings.former_saves.clone_from(&saved.settings.former_saves);
    }
    Ok(part)
}

fn same_but_for_conflicts(a: &Document, b: &Document) -> bool {
    a.assets == b.assets && a.settings.without_conflicts() == b.settings.without_conflicts()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::Failing;

    #[test]
    fn a_record_that_is_killed_at_any_step_leaves_the_one_before() {
        for failing in 0.. {
            let data = tempfile::tempdir().unwrap();
            let disk = Arc::new(Failing::default());
            let mut recorder = Recorder::on(disk.clone(), data.path(), None);
            recorder.record(&Document::new("Old"), false).unwrap();
            disk.fail_at(failing..usize::MAX);
            let recorded = recorder.record(&Document::new("New"), false);
            drop(recorder);

            let (document, notes) = Abandoned::find(data.path())[0].restore(None);
            assert_eq!(document.settings().name, if recorded.is_ok() { "New" } else { "Old" });
            assert!(notes.is_empty());
            if recorded.is_ok() {
                assert!(failing > 4);
                break;
            }
        }
    }
}
