//! What one user's copy of a project knows of its sources. It is kept outside the project, where no stranger can write it.

use backlot_document::{AssetPath, Id, Result, parse_json, read_file, write_atomically};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    length: u64,
    /// In nanoseconds since 1970.
    written: u64,
}

impl Stamp {
    /// `None` if no file is there.
    pub(super) fn of(file: &Path) -> Option<Self> {
        let metadata = file.metadata().ok().filter(std::fs::Metadata::is_file)?;
        let written = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Self {
            length: metadata.len(),
            written: written.as_nanos() as u64,
        })
    }

    pub(super) fn milliseconds(self) -> u64 {
        self.written / 1_000_000
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    /// The files outside the project that this user has imported or chosen.
    pub trusted: Arc<BTreeSet<PathBuf>>,
    /// For each link, the version that it had when its source here was last the same.
    pub matched: BTreeMap<Id, Id>,
    /// For some links, the version that was imported, and another one here that makes the same assets.
    pub equivalent: BTreeMap<Id, [Id; 2]>,
    /// Saves reading a file again that has not changed.
    hashes: BTreeMap<PathBuf, (Stamp, Id)>,
    /// The project folder's files that may be sources. `None` until it has first been looked at.
    pub files: Option<BTreeMap<String, Stamp>>,
    /// What each asset is known by, wherever it is moved.
    pub assets: BTreeMap<AssetPath, Id>,
}

impl Memory {
    /// One that cannot be read is empty, and so trusts nothing.
    pub(super) fn load(file: &Path) -> Self {
        read_file(file)
            .and_then(|bytes| parse_json(file.display(), &bytes))
            .unwrap_or_default()
    }

    pub(super) fn save(&self, file: &Path) -> Result<()> {
        let bytes = serde_json::to_vec(self).map_err(|error| backlot_document::Error::new(file.display(), error))?;
        write_atomically(file, &bytes)
    }

    pub(super) fn trust(&mut self, file: &Path) {
        Arc::make_mut(&mut self.trusted).extend(file.canonicalize().into_iter().chain([file.to_owned()]));
    }

    /// `None` if the file cannot be read.
    pub(super) fn hash(&mut self, file: &Path) -> Option<(Stamp, Id)> {
        let stamp = Stamp::of(file)?;
        if self.hashes.get(file).is_none_or(|(known, _)| *known != stamp) {
            self.hashes
                .insert(file.to_owned(), (stamp, Id::of_bytes(&read_file(file).ok()?)));
        }
        self.hashes.get(file).copied()
    }
}
