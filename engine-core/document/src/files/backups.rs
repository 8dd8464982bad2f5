//! Rolling copies of a project's files, kept apart from it. Each content is stored once, under its hash.

use super::store::{Stamp, stamp};
use super::{Store, parse_json, write_atomically};
use crate::{AssetPath, Document, Error, Result, limits};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// So many of the latest stay, and of so many spans of so many seconds, the last of each.
const LATEST: usize = 20;
const SPANS: [(usize, u64); 2] = [(24, 3600), (30, 86_400)];

fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

#[derive(Clone)]
pub struct Backups(PathBuf);

#[derive(Clone)]
pub struct Backup {
    /// In milliseconds, which also name its file.
    time: u64,
    files: BTreeMap<String, (Stamp, String)>,
}

impl Backup {
    pub fn time(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_millis(self.time)
    }

    /// The assets that are not the same in another.
    pub fn changes(&self, other: &Self) -> BTreeSet<String> {
        let differs =
            |name: &&String| self.files.get(*name).map(|file| &file.1) != other.files.get(*name).map(|file| &file.1);
        // A scene's own file changes with its regions.
        let names = self
            .files
            .keys()
            .chain(other.files.keys())
            .filter(|name| !super::regions::is_region(name));
        names.filter(differs).map(|name| super::owner(name)).collect()
    }
}

impl Backups {
    /// Those of the project at `root`, in the editor's own `data` folder.
    pub fn of(data: &Path, root: &Path) -> Self {
        let root = root.canonicalize().unwrap_or(root.to_owned());
        let name = AssetPath::for_name("", &root.file_name().unwrap_or_default().to_string_lossy(), "");
        Self(
            data.join("backups")
                .join(format!("{name}-{}", &hash(root.as_os_str().as_encoded_bytes())[..12])),
        )
    }

    fn content(&self, hash: &str) -> PathBuf {
        self.0.join("contents").join(hash)
    }

    fn manifest(&self, time: u64) -> PathBuf {
        self.0.join(format!("{time}.json"))
    }

    /// The latest first.
    pub fn list(&self) -> Vec<Backup> {
        let read = |entry: fs::DirEntry| {
            let time = entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok()?;
            Some(Backup {
                time,
                files: parse_json("", &limits::read_file(&entry.path()).ok()?).ok()?,
            })
        };
        let mut all = Vec::from_iter(self.0.read_dir().into_iter().flatten().flatten().filter_map(read));
        all.sort_by_key(|backup| std::cmp::Reverse(backup.time));
        all
    }

    /// Copies the files as the store knows them, unless they are as in the last backup or have changed again already.
    pub fn take(&self, store: &Store, now: SystemTime) -> Result<()> {
        let lock = fs::create_dir_all(&self.0).and_then(|()| fs::File::create(self.0.join("lock")));
        let _held = lock
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| Error::io(&self.0, &error))?;
        let (mut all, now) = (
            self.list(),
            now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64,
        );
        let mut new = Backup {
            time: all.first().map_or(now, |last| now.max(last.time + 1)),
            files: BTreeMap::new(),
        };
        for (name, known) in &store.stamps {
            let same = all
                .first()
                .and_then(|last| last.files.get(name))
                .filter(|(old, hash)| old == known && self.content(hash).exists());
            if let Some(same) = same {
                new.files.insert(name.clone(), same.clone());
                continue;
            }
            let path = store.root().join(name);
            let bytes = limits::read_file(&path);
            if stamp(&path) != Some(*known) {
                return Ok(());
            }
            // What cannot be read is among the project's problems.
            let Ok(bytes) = bytes else { continue };
            let hash = hash(&bytes);
            if !self.content(&hash).exists() {
                write_atomically(&self.content(&hash), &bytes)?;
            }
            new.files.insert(name.clone(), (*known, hash));
        }
        if all.first().is_some_and(|last| last.changes(&new).is_empty()) {
            return Ok(());
        }
        write_atomically(
            &self.manifest(new.time),
            &serde_json::to_vec(&new.files).unwrap_or_default(),
        )?;
        all.insert(0, new);
        self.thin(all);
        Ok(())
    }

    fn thin(&self, all: Vec<Backup>) {
        let mut kept = BTreeSet::from_iter(all.iter().take(LATEST).map(|backup| backup.time));
        for (count, seconds) in SPANS {
            let spans = all.chunk_by(|a, b| a.time / 1000 / seconds == b.time / 1000 / seconds);
            kept.extend(spans.take(count).map(|span| span[0].time));
        }
        let (kept, old): (Vec<_>, Vec<_>) = all.iter().partition(|backup| kept.contains(&backup.time));
        old.iter()
            .for_each(|backup| _ = fs::remove_file(self.manifest(backup.time)));
        let used: HashSet<_> = kept
            .iter()
            .flat_map(|backup| backup.files.values())
            .map(|(_, hash)| self.content(hash))
            .collect();
        let stored = self
            .content("")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        stored
            .filter(|path| !used.contains(path))
            .for_each(|path| _ = fs::remove_file(path));
    }

    pub fn read(&self, backup: &Backup) -> Result<Document> {
        let read = |name: &str| {
            let Some((_, wanted)) = backup.files.get(name) else {
                return super::nothing(name);
            };
            let bytes = limits::read_file(&self.content(wanted))
                .ok()
                .filter(|bytes| hash(bytes) == *wanted);
            Ok(bytes
                .ok_or_else(|| Error::new(name, "its copy in the backup is damaged"))?
                .into())
        };
        Document::read(&Vec::from_iter(backup.files.keys().cloned()), &read)
    }
}
