//! The journal of unsaved work, kept apart from the project.
//!
//! It is a chain of numbered records, each with what an edit touched as it was before and after. Restoring merges those into the
//! project as it then is, so it does not matter whether a last save went through, or whether git has changed the files since.

use super::{Files, Store, write_atomically};
use crate::{Asset, Document, Entity, Error, IdSource, Result, Scene, limits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// The last record is written again with each edit, until it is this large.
const FULL: usize = 200_000;

#[derive(Serialize, Deserialize)]
struct Record {
    /// It starts from the saved project, so the records before it no longer count.
    is_first: bool,
    name: String,
    root: Option<std::ffi::OsString>,
    before: Files,
    after: Files,
}

/// The two with only what differs: assets, entities with their parents, and regions of tiles.
fn pared(both: [&Document; 2]) -> [Document; 2] {
    let conflicts = |side: usize, path: &str| {
        Vec::from_iter(
            both[side]
                .settings
                .conflicts
                .iter()
                .filter(|conflict| super::owner(&conflict.file) == path),
        )
    };
    [0, 1].map(|side| {
        let part = |(path, asset): (&crate::AssetPath, &Asset)| {
            let has_news = conflicts(0, path.as_str()) != conflicts(1, path.as_str());
            let part = match (asset, both[1 - side].assets.get(path)) {
                (Asset::Scene(scene), Some(Asset::Scene(other))) => {
                    let part = pared_scene(scene, other);
                    let is_same = (scene.kind, &scene.properties) == (other.kind, &other.properties)
                        && scene.differences(other).is_empty();
                    (has_news || !is_same).then(|| Asset::Scene(Arc::new(part)))
                }
                (_, other) => (has_news || other != Some(asset)).then(|| asset.clone()),
            };
            Some((path.clone(), part?))
        };
        Document {
            assets: both[side].assets.iter().filter_map(part).collect(),
            ..both[side].clone()
        }
    })
}

fn pared_scene(scene: &Scene, other: &Scene) -> Scene {
    let mut part = Scene::default();
    (part.kind, part.properties) = (scene.kind, scene.properties.clone());
    let lineages = scene
        .differences(other)
        .into_iter()
        .flat_map(|id| scene.lineage(id).chain(other.lineage(id)));
    for entity in BTreeSet::from_iter(lineages.map(|entity| entity.id))
        .into_iter()
        .filter_map(|id| scene.get(id))
    {
        let mut entity = Entity::clone(entity);
        if let Some(other) = other.get(entity.id) {
            entity.tiles = entity.tiles.apart_from(&other.tiles);
        }
        part.swap(entity.id, Some(Arc::new(entity)));
    }
    part
}

fn records(folder: &Path) -> Vec<(u64, PathBuf)> {
    let numbered = |entry: fs::DirEntry| {
        Some((
            entry.file_name().to_str()?.strip_suffix(".edits")?.parse().ok()?,
            entry.path(),
        ))
    };
    let mut all = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().filter_map(numbered));
    all.sort();
    all
}

/// Held for as long as an editor runs. The system lets go of it however that ends.
fn lock(folder: &Path) -> std::io::Result<fs::File> {
    let file = fs::File::create(folder.join("lock"))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(std::io::ErrorKind::WouldBlock.into()),
        // Some network drives have no locks.
        _ => Ok(file),
    }
}

/// Writes the journal of one open project. Dropping it leaves the journal behind.
pub struct Recorder {
    folder: PathBuf,
    lock: Option<fs::File>,
    root: Option<PathBuf>,
    /// What the last record starts from, that record's number, and the first's.
    from: Document,
    last: u64,
    first: u64,
}

impl Recorder {
    /// `data` is the editor's own folder.
    pub fn new(data: &Path, store: Option<&Store>) -> Self {
        let folder = data.join("recovery").join(IdSource::random().fresh().to_string());
        let mut recorder = Self {
            folder,
            lock: None,
            root: None,
            from: Document::new(""),
            last: 0,
            first: 0,
        };
        store.into_iter().for_each(|store| recorder.start_from(store));
        recorder
    }

    /// The project has been saved, or read again. The old records stand until the next is written.
    pub fn start_from(&mut self, store: &Store) {
        (self.root, self.from) = (std::path::absolute(store.root()).ok(), store.document().clone());
        (self.first, self.last) = (self.last + 1, self.last + 1);
    }

    /// With `will_be_saved`, later edits go into another record, so that they can be told from what a save took along.
    pub fn record(&mut self, document: &Document, will_be_saved: bool) -> Result<()> {
        let [before, after] = pared([&self.from, document]);
        let (is_first, path) = (
            self.last == self.first,
            self.folder.join(format!("{}.edits", self.last)),
        );
        let is_empty = before.assets.is_empty() && after.assets.is_empty() && before.settings == after.settings;
        let needless = |(number, _): &(u64, PathBuf), last: u64| *number < self.first || *number > last;
        if is_empty {
            // The newest go first, so that what is left is always a chain.
            let gone = records(&self.folder)
                .into_iter()
                .rev()
                .filter(|record| is_first || needless(record, self.last - 1));
            gone.for_each(|(_, path)| _ = fs::remove_file(path));
            return Ok(());
        }
        let (name, root) = (
            document.settings.name.clone(),
            self.root.clone().map(PathBuf::into_os_string),
        );
        let record = Record {
            is_first,
            name,
            root,
            before: before.to_whole_files(),
            after: after.to_whole_files(),
        };
        let bytes = postcard::to_stdvec(&record).map_err(|error| Error::new(path.display(), error))?;
        if self.lock.is_none() {
            let locked = fs::create_dir_all(&self.folder).and_then(|()| lock(&self.folder));
            self.lock = Some(locked.map_err(|error| Error::io(&self.folder, &error))?);
        }
        write_atomically(&path, &bytes)?;
        records(&self.folder)
            .into_iter()
            .filter(|record| needless(record, self.last))
            .for_each(|(_, path)| _ = fs::remove_file(path));
        if will_be_saved || bytes.len() > FULL {
            (self.from, self.last) = (document.clone(), self.last + 1);
        }
        Ok(())
    }

    /// The work has been saved, or given up.
    pub fn discard(self) {
        discard(&self.folder, self.lock);
    }
}

fn discard(folder: &Path, lock: Option<fs::File>) {
    records(folder)
        .into_iter()
        .rev()
        .for_each(|(_, path)| _ = fs::remove_file(path));
    drop(lock);
    fs::remove_dir_all(folder).ok();
}

/// The journal of an editor that ended without saving.
#[non_exhaustive]
pub struct Abandoned {
    /// The project's name, and its folder if it had one.
    pub name: String,
    pub root: Option<PathBuf>,
    pub time: SystemTime,
    folder: PathBuf,
    lock: fs::File,
}

fn read(path: &Path) -> Result<Record> {
    postcard::from_bytes(&limits::read_file(path)?)
        .map_err(|_| Error::new(path.display(), "this record of unsaved work is damaged"))
}

impl Abandoned {
    /// The latest first. While one is held, no other editor finds it.
    pub fn find(data: &Path) -> Vec<Self> {
        let found = |folder: PathBuf| {
            let (lock, all) = (lock(&folder).ok()?, records(&folder));
            let Some((_, last)) = all.last() else {
                discard(&folder, Some(lock));
                return None;
            };
            let time = last.metadata().and_then(|metadata| metadata.modified()).ok()?;
            let known = all.iter().rev().find_map(|(_, path)| read(path).ok());
            let (name, root) = known.map_or(("A project".into(), None), |record| {
                (record.name, record.root.map(PathBuf::from))
            });
            Some(Self {
                name,
                root,
                time,
                folder,
                lock,
            })
        };
        let folders = data.join("recovery").read_dir().into_iter().flatten().flatten();
        let mut all = Vec::from_iter(folders.filter_map(|entry| found(entry.path())));
        all.sort_by_key(|abandoned| std::cmp::Reverse(abandoned.time));
        all
    }

    /// The project with the unsaved work in it, and what could not be brought back. `saved` is `None` for one that had no folder.
    pub fn restore(&self, saved: Option<&Document>) -> (Document, Vec<String>) {
        let mut chain = Vec::from_iter(records(&self.folder).iter().map(|(_, path)| read(path)));
        chain.drain(
            ..chain
                .iter()
                .rposition(|record| record.as_ref().is_ok_and(|record| record.is_first))
                .unwrap_or(0),
        );
        let start = saved.cloned().unwrap_or_else(|| Document::new(""));
        let (mut document, mut notes) = (start.clone(), Vec::new());
        for record in chain {
            let read = record.and_then(|record| {
                Ok([
                    Document::from_files(&record.before)?,
                    Document::from_files(&record.after)?,
                ])
            });
            let Ok([mut before, mut after]) = read.map_err(|error| notes.push(error.to_string())) else {
                continue;
            };
            // A record of format 1 holds too little of its project to derive that one's id from.
            for part in [&mut before, &mut after] {
                if let Some(saved) = saved.map(Document::settings) {
                    let settings = Arc::make_mut(&mut part.settings);
                    settings.id = saved.id;
                    settings.former_saves.clone_from(&saved.former_saves);
                }
            }
            let (merged, said) = Document::merge(&before, &after, &document);
            // A save went through up to here, and what seemed to conflict with it was only older.
            let is_saved = merged.assets == start.assets
                && after.settings.conflicts == before.settings.conflicts
                && *start.settings
                    == crate::Settings {
                        conflicts: start.settings.conflicts.clone(),
                        ..merged.settings().clone()
                    };
            document = if is_saved { start.clone() } else { merged };
            notes.extend(said.into_iter().filter(|_| !is_saved));
        }
        (document, notes)
    }

    pub fn discard(self) {
        discard(&self.folder, Some(self.lock));
    }
}
