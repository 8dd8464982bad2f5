//! Rolling copies of a project's files, kept apart from it. Each content is stored once, under its hash.

use super::stamps::Stamp;
use super::store::Store;
use crate::base::{AssetPath, Cause, Error, Result, is_region, owner, parse_json};
use crate::files::read_document;
use crate::project::Document;
use crate::storage::{Disk, FileSystem, IfHeld, ReadWith, Removal, replace_file};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// So many of the latest backups stay, and the last one of so many hours and days.
const KEPT_LATEST: usize = 20;
const KEPT_HOURS: usize = 24;
const KEPT_DAYS: usize = 30;
const MS_IN_AN_HOUR: u64 = 3_600_000;

fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

/// A file's stamp and the hash of its content, which a backup lists as a pair.
#[derive(Clone, Serialize, Deserialize)]
struct Version(Stamp, String);

impl Version {
    fn stamp(&self) -> Stamp {
        self.0
    }

    fn hash(&self) -> &str {
        &self.1
    }
}

#[derive(Clone)]
pub struct Backup {
    /// In milliseconds, which also name its file.
    time: u64,
    files: BTreeMap<String, Version>,
}

impl Backup {
    pub fn time(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_millis(self.time)
    }

    /// The assets that are not the same in another.
    pub fn changes(&self, other: &Self) -> BTreeSet<String> {
        let mut changed = BTreeSet::new();
        for name in self.files.keys().chain(other.files.keys()) {
            // A scene's own file changes with its regions.
            if !is_region(name) && self.hash_of(name) != other.hash_of(name) {
                changed.insert(owner(name));
            }
        }
        changed
    }

    fn hash_of(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(Version::hash)
    }
}

#[derive(Clone)]
pub struct Backups {
    files: Arc<dyn FileSystem>,
    folder: PathBuf,
}

impl Backups {
    /// Those of the project at `root`, in the editor's own `data` folder.
    pub fn of(data: &Path, root: &Path) -> Self {
        let root = root.canonicalize().unwrap_or(root.to_owned());
        let name = AssetPath::for_name("", &root.file_name().unwrap_or_default().to_string_lossy(), "");
        let hash = hash(root.as_os_str().as_encoded_bytes());
        Self::on(
            Arc::new(Disk),
            data.join("backups").join(format!("{name}-{}", &hash[..12])),
        )
    }

    /// Those in one folder of any file system.
    pub fn on(files: Arc<dyn FileSystem>, folder: PathBuf) -> Self {
        Self { files, folder }
    }

    fn contents(&self) -> PathBuf {
        self.folder.join("contents")
    }

    fn content(&self, hash: &str) -> PathBuf {
        self.contents().join(hash)
    }

    fn manifest(&self, time: u64) -> PathBuf {
        self.folder.join(format!("{time}.json"))
    }

    /// The latest first.
    pub fn list(&self) -> Vec<Backup> {
        let entries = self.files.list(&self.folder).unwrap_or_default();
        let mut all: Vec<Backup> = entries
            .iter()
            .filter_map(|entry| self.read_manifest(&entry.name))
            .collect();
        all.sort_by_key(|backup| Reverse(backup.time));
        all
    }

    fn read_manifest(&self, name: &str) -> Option<Backup> {
        let time = name.strip_suffix(".json")?.parse().ok()?;
        let bytes = self.files.read(&self.folder.join(name)).ok()?;
        Some(Backup {
            time,
            files: parse_json(name, &bytes).ok()?,
        })
    }

    /// Copies the files as the store knows them, unless they are as in the last backup or have changed again already.
    pub fn take(&self, store: &Store, now: SystemTime) -> Result<()> {
        let fail = |error| Error::io(&self.folder, &error);
        self.files.create_folder(&self.folder).map_err(fail)?;
        let _lock = self.files.lock(&self.folder.join("lock"), IfHeld::Wait).map_err(fail)?;

        let mut all = self.list();
        let last = all.first();
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        let mut new = Backup {
            time: last.map_or(now, |last| now.max(last.time + 1)),
            files: BTreeMap::new(),
        };
        for (name, &stamp) in store.stamps() {
            if let Some(old) = last.and_then(|last| last.files.get(name))
                && old.stamp() == stamp
                && self.files.exists(&self.content(old.hash()))
            {
                new.files.insert(name.clone(), old.clone());
                continue;
            }
            let path = store.root().join(name);
            let bytes = store.files().read(&path);
            if Stamp::of(store.files(), &path) != Some(stamp) {
                return Ok(());
            }
            // What cannot be read is among the project's problems.
            let Ok(bytes) = bytes else { continue };
            let hash = hash(&bytes);
            if !self.files.exists(&self.content(&hash)) {
                replace_file(&*self.files, &self.content(&hash), &bytes)?;
            }
            new.files.insert(name.clone(), Version(stamp, hash));
        }
        if last.is_some_and(|last| last.changes(&new).is_empty()) {
            return Ok(());
        }
        let manifest = serde_json::to_vec(&new.files).unwrap_or_default();
        replace_file(&*self.files, &self.manifest(new.time), &manifest)?;
        all.insert(0, new);
        self.remove_old(&all);
        Ok(())
    }

    /// `all` has the latest first. What cannot be removed now goes the next time.
    fn remove_old(&self, all: &[Backup]) {
        let mut kept: BTreeSet<u64> = all.iter().take(KEPT_LATEST).map(|backup| backup.time).collect();
        for (count, span) in [(KEPT_HOURS, MS_IN_AN_HOUR), (KEPT_DAYS, 24 * MS_IN_AN_HOUR)] {
            let spans = all.chunk_by(|a, b| a.time / span == b.time / span);
            kept.extend(spans.take(count).map(|backups| backups[0].time));
        }
        let mut used = HashSet::new();
        for backup in all {
            if kept.contains(&backup.time) {
                used.extend(backup.files.values().map(Version::hash));
            } else {
                self.files.remove(&self.manifest(backup.time), Removal::File).ok();
            }
        }
        for entry in self.files.list(&self.contents()).unwrap_or_default() {
            if !used.contains(entry.name.as_str()) {
                self.files.remove(&self.content(&entry.name), Removal::File).ok();
            }
        }
    }

    pub fn read(&self, backup: &Backup) -> Result<Document> {
        let copies = ReadWith(|name: &str| {
            let Some(wanted) = backup.hash_of(name) else {
                return Err(Error::of(name, Cause::Missing));
            };
            match self.files.read(&self.content(wanted)) {
                Ok(bytes) if hash(&bytes) == wanted => Ok(bytes),
                _ => Err(Error::of(name, Cause::DamagedBackup)),
            }
        });
        let names: Vec<String> = backup.files.keys().cloned().collect();
        read_document(&copies, &names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::Failing;

    #[test]
    fn a_backup_that_is_killed_at_any_step_is_whole_or_absent() {
        for failing in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let store = Store::create(&folder.path().join("game"), &Document::new("Game")).unwrap();
            let disk = Arc::new(Failing::default());
            let backups = Backups::on(disk.clone(), folder.path().join("backups"));
            disk.fail_at(failing..usize::MAX);
            let taken = backups.take(&store, UNIX_EPOCH);

            assert_eq!(backups.list().len(), usize::from(taken.is_ok()), "step {failing}");
            if taken.is_ok() {
                assert_eq!(backups.read(&backups.list()[0]).unwrap(), *store.document());
                assert!(failing > 10);
                break;
            }
        }
    }
}
