//! A game's saved games, its lasting values and its player's settings, as files.
//!
//! Another tab or process may share them, so a run writes only the values that it has changed itself.

use super::storage::Storage;
use super::values::{Change, Values};
use crate::settings::preferences::Preferences;
use backlot_document::{Error, Result, decode_text, parse_json};
use backlot_sim::{Saves, Unsaved, Variable};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const LASTING: &str = "lasting.json";
const PREFERENCES: &str = "settings.json";
const ENDING: &str = ".save.json";

type Lasting = BTreeMap<String, Variable>;

/// What has gone wrong with a file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("{0}")]
    Unread(Error),
    #[error("not saved: {1}")]
    Slot(Unsaved, Error),
    #[error("not saved: {0}")]
    Lasting(Error),
    #[error("not saved: {0}")]
    Preferences(Error),
}

impl SaveError {
    pub(crate) fn for_player(&self) -> &'static str {
        match self {
            Self::Unread(_) => "Some of what was saved could not be read",
            Self::Slot(..) => Unsaved::NOTICE,
            Self::Lasting(_) => "Your progress could not be saved",
            Self::Preferences(_) => "The settings could not be saved",
        }
    }
}

pub(crate) struct SaveFiles {
    storage: Box<dyn Storage>,
    /// What the game had when it was last looked at, or before that what the files hold.
    kept: Saves,
    preferences: Preferences,
    /// The same as they were last written, which their changes are counted from.
    written_lasting: Lasting,
    written_preferences: Preferences,
    /// The lasting values that the file is known to hold.
    stored_lasting: Lasting,
    /// The files whose last write failed.
    failing: BTreeSet<&'static str>,
    errors: Vec<SaveError>,
}

/// Any slot's name as a file's, in any letter case too.
fn file_name(slot: &str) -> String {
    let mut escaped = String::new();
    for byte in slot.bytes() {
        if byte.is_ascii_lowercase() || byte.is_ascii_digit() {
            escaped.push(byte.into());
        } else {
            escaped += &format!("%{byte:02X}");
        }
    }
    format!("slot-{escaped}{ENDING}")
}

fn slot_of(file: &str) -> Option<String> {
    let escaped = file.strip_prefix("slot-")?.strip_suffix(ENDING)?;
    Some(percent_encoding::percent_decode_str(escaped).decode_utf8().ok()?.into())
}

fn fields(preferences: &Preferences) -> Values {
    match serde_json::to_value(preferences) {
        Ok(Value::Object(fields)) => fields,
        _ => Values::new(),
    }
}

impl SaveFiles {
    /// A file that cannot be read is among the errors, and the game goes on without it.
    pub(crate) fn open(storage: impl Storage + 'static) -> Self {
        let mut files = Self {
            storage: Box::new(storage),
            kept: Saves::default(),
            preferences: Preferences::default(),
            written_lasting: Lasting::new(),
            written_preferences: Preferences::default(),
            stored_lasting: Lasting::new(),
            failing: BTreeSet::new(),
            errors: Vec::new(),
        };
        for name in files.storage.names() {
            if let Err(error) = files.load(&name) {
                files.errors.push(SaveError::Unread(error));
            }
        }
        files.written_preferences = files.preferences.clone();
        files.stored_lasting = files.kept.lasting.clone();
        files
    }

    pub(crate) fn saves(&self) -> &Saves {
        &self.kept
    }

    pub(crate) fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    fn read<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<T> {
        parse_json(self.storage.place(name), &self.storage.read(name)?)
    }

    fn load(&mut self, name: &str) -> Result<()> {
        if let Some(slot) = slot_of(name) {
            let bytes = self.storage.read(name)?;
            let text = decode_text(self.storage.place(name), &bytes)?;
            self.kept.slots.insert(slot, text.into());
        } else if name == PREFERENCES {
            self.preferences = self.read(name)?;
        } else if name == LASTING {
            let lasting = self.read(name);
            if lasting.is_err() {
                // The next high score would take the place of a damaged file.
                _ = self.storage.rename(name, "lasting.damaged");
            }
            self.kept.lasting = lasting?;
        }
        Ok(())
    }

    /// Only what changes after this is written. A replay may bring saved games of its own, and those are not.
    pub(crate) fn begin_with(&mut self, saves: &Saves) {
        self.kept = saves.clone();
        self.written_lasting = saves.lasting.clone();
    }

    /// What has gone wrong since this was last asked.
    pub(crate) fn take_errors(&mut self) -> Vec<SaveError> {
        std::mem::take(&mut self.errors)
    }

    /// The lasting values that another run has written since this one last looked.
    pub(crate) fn take_changes_of_others(&mut self) -> Lasting {
        let Ok(stored) = self.read::<Lasting>(LASTING) else {
            return Lasting::new();
        };
        let mut changed = stored.clone();
        changed.retain(|name, value| self.stored_lasting.get(name) != Some(value));
        self.stored_lasting = stored;
        changed
    }

    /// Writes what has changed.
    pub(crate) fn write_changes(&mut self, saves: Option<&Saves>, preferences: &Preferences) {
        if let Some(saves) = saves {
            self.write_saves(saves);
        }
        if *preferences != self.preferences {
            self.preferences = preferences.clone();
            self.write_preferences();
        }
    }

    fn write_saves(&mut self, saves: &Saves) {
        let mut has_changed = saves.unwritten != self.kept.unwritten;
        for (slot, text) in &saves.slots {
            let old = self.kept.slots.get(slot);
            if old.is_some_and(|old| Arc::ptr_eq(old, text)) {
                continue;
            }
            has_changed = true;
            // A network game makes its slots anew from each snapshot.
            if old == Some(text) && !self.kept.unwritten.contains(slot) {
                continue;
            }
            let name = file_name(slot);
            if let Err(error) = self.storage.write(&name, text) {
                let unsaved = Unsaved {
                    slot: slot.clone(),
                    has_earlier: self.storage.names().contains(&name),
                };
                self.errors.push(SaveError::Slot(unsaved, error));
            }
        }
        if saves.lasting != self.kept.lasting {
            has_changed = true;
            self.write_lasting(&saves.lasting);
        }
        if has_changed {
            self.kept = saves.clone();
        }
    }

    fn write_lasting(&mut self, lasting: &Lasting) {
        let mut changed = lasting.clone();
        changed.retain(|name, value| self.written_lasting.get(name) != Some(value));
        let as_change = |(name, value): (&String, &Variable)| Change {
            place: vec![name.clone()],
            value: serde_json::to_value(value).ok(),
        };
        let changes: Vec<Change> = changed.iter().map(as_change).collect();
        if self.change(LASTING, &changes, SaveError::Lasting) {
            self.written_lasting = lasting.clone();
            self.stored_lasting.extend(changed);
        }
    }

    fn write_preferences(&mut self) {
        let before = fields(&self.written_preferences.to_keep());
        let after = fields(&self.preferences.to_keep());
        if self.change(PREFERENCES, &Change::between(&before, &after), SaveError::Preferences) {
            self.written_preferences = self.preferences.clone();
        }
    }

    /// Returns whether it worked. A file that fails again and again is told of once.
    fn change(&mut self, name: &'static str, changes: &[Change], as_error: fn(Error) -> SaveError) -> bool {
        if changes.is_empty() {
            return true;
        }
        match self.storage.change(name, changes) {
            Ok(()) => {
                self.failing.remove(name);
                true
            }
            Err(error) => {
                if self.failing.insert(name) {
                    self.errors.push(as_error(error));
                }
                false
            }
        }
    }
}
