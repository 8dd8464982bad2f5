//! What the reading of a project finds besides its assets: conflicts, how its layers lie, and what the next save must do.

use super::layout::SceneLayout;
use super::namesakes::Namesakes;
use crate::base::{AssetPath, Cause, Error, Result, decode_text, from_value, json, parse_json};
use crate::project::Conflict;
use crate::storage::FileSystem;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What the next save has to do, whatever the designer changes.
#[derive(Clone, Default)]
pub(crate) struct Chores {
    /// The files and scenes that are not as a save would write them, as a merge or an older format leaves them.
    pub to_rewrite: BTreeSet<String>,
    /// The files of regions whose cells now belong to other files.
    pub taken_in: BTreeSet<String>,
    /// The texts that were converted to UTF-8.
    pub converted: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct Notes {
    pub conflicts: Vec<Conflict>,
    pub layouts: BTreeMap<AssetPath, SceneLayout>,
    pub chores: Chores,
}

/// One of Backlot's own files, and apart from that its conflicts.
pub(super) struct JsonFile {
    pub bytes: Arc<[u8]>,
    pub conflicts: Vec<Conflict>,
}

/// The files of a project that is being read, and the notes that all cores take meanwhile.
pub(super) struct Reading<'a> {
    files: &'a dyn FileSystem,
    notes: Mutex<Notes>,
    pub namesakes: Namesakes,
}

impl<'a> Reading<'a> {
    /// `files` has each file under its path in the project.
    pub(super) fn new(files: &'a dyn FileSystem) -> Self {
        Self {
            files,
            notes: Mutex::default(),
            namesakes: Namesakes::default(),
        }
    }

    pub(super) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the next save write a file, whether it has changed or not.
    pub(super) fn rewrite(&self, file: &str) {
        self.notes().chores.to_rewrite.insert(file.to_owned());
    }

    pub(super) fn bytes(&self, name: &str) -> Result<Arc<[u8]>> {
        self.files.read(Path::new(name))
    }

    pub(super) fn json_and_conflicts(&self, name: &str) -> Result<JsonFile> {
        let mut bytes = self.bytes(name)?;
        let text = decode_text(name, &bytes)?;
        if let Some(at) = text.find("\n<<<<<<< ") {
            let line = text[..at].split('\n').count() + 1;
            return Err(Error::of(name, Cause::ConflictMarks).at(format!("line {line}")));
        }
        if !text.contains(&format!("\"{}\"", Conflict::KEY)) {
            return Ok(JsonFile {
                bytes,
                conflicts: Vec::new(),
            });
        }
        let mut value = parse_json(name, &bytes)?;
        let conflicts = Conflict::take_from(name, &mut value)?;
        if !conflicts.is_empty() {
            bytes = json::write(&value).as_bytes().into();
        }
        Ok(JsonFile { bytes, conflicts })
    }

    /// One of Backlot's own files. Its conflicts go into the notes.
    pub(super) fn json(&self, name: &str) -> Result<Arc<[u8]>> {
        let file = self.json_and_conflicts(name)?;
        self.notes().conflicts.extend(file.conflicts);
        Ok(file.bytes)
    }

    /// Its errors name the line at fault.
    pub(super) fn parse<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        parse_json(name, &self.json(name)?)
    }

    /// Its errors name the field at fault.
    pub(super) fn fields<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        from_value(self.parse(name)?).map_err(|error| Error::of(name, error))
    }
}
