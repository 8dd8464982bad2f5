//! A game's saved games, its lasting values and its player's settings, as files.

use crate::preferences::Preferences;
use crate::tell;
use backlot_document::{Result, decode_text, parse_json};
use backlot_sim::Saves;
use std::sync::Arc;

const LASTING: &str = "lasting.json";
const PREFERENCES: &str = "settings.json";
const ENDING: &str = ".save.json";

/// A folder, or what a browser has in place of one.
pub(crate) trait Storage {
    fn names(&self) -> Vec<String>;
    /// What errors call a file.
    fn place(&self, name: &str) -> String;
    fn read(&self, name: &str) -> Result<Vec<u8>>;
    fn write(&self, name: &str, text: &str) -> Result<()>;
    fn rename(&self, name: &str, to: &str) -> Result<()>;
}

pub(crate) struct Shelf {
    storage: Box<dyn Storage>,
    /// What the files hold.
    pub kept: Saves,
    pub preferences: Preferences,
}

/// Any slot's name as a file's, in any letter case too.
fn file_name(slot: &str) -> String {
    let byte = |own: u8| {
        if own.is_ascii_lowercase() || own.is_ascii_digit() {
            char::from(own).to_string()
        } else {
            format!("%{own:02X}")
        }
    };
    format!("slot-{}{ENDING}", String::from_iter(slot.bytes().map(byte)))
}

fn slot_of(file: &str) -> Option<String> {
    let escaped = file.strip_prefix("slot-")?.strip_suffix(ENDING)?;
    Some(percent_encoding::percent_decode_str(escaped).decode_utf8().ok()?.into())
}

impl Shelf {
    /// A file that cannot be read is told of, and the game goes on without it.
    pub(crate) fn open(storage: impl Storage + 'static) -> Self {
        let mut shelf =
            Self { storage: Box::new(storage), kept: Saves::default(), preferences: Preferences::default() };
        for name in shelf.storage.names() {
            shelf.take(&name).err().into_iter().for_each(|error| tell(&format!("warning: {error}")));
        }
        shelf
    }

    fn take(&mut self, name: &str) -> Result<()> {
        let (place, bytes) = (self.storage.place(name), || self.storage.read(name));
        match (slot_of(name), name) {
            (Some(slot), _) => drop(self.kept.slots.insert(slot, decode_text(place, &bytes()?)?.into())),
            (_, PREFERENCES) => self.preferences = parse_json(place, &bytes()?)?,
            // The next high score would take the place of a damaged file.
            (_, LASTING) => {
                self.kept.lasting =
                    parse_json(place, &bytes()?).inspect_err(|_| drop(self.storage.rename(name, "lasting.damaged")))?
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&self, name: &str, text: &str) {
        self.storage.write(name, text).err().into_iter().for_each(|error| tell(&format!("error: not saved: {error}")));
    }

    /// Writes what has changed. What fails is told of once.
    pub(crate) fn keep(&mut self, saves: Option<&Saves>, preferences: &Preferences) {
        saves.into_iter().for_each(|saves| self.keep_saves(saves));
        if *preferences != self.preferences {
            self.preferences = preferences.clone();
            self.write(PREFERENCES, &serde_json::to_string_pretty(preferences).unwrap_or_default());
        }
    }

    fn keep_saves(&mut self, saves: &Saves) {
        let is_new =
            |(slot, text): &(&String, &Arc<str>)| self.kept.slots.get(*slot).is_none_or(|old| !Arc::ptr_eq(old, text));
        let slots = saves.slots.iter().filter(is_new).map(|(slot, text)| (file_name(slot), text.to_string()));
        let lasting = (saves.lasting != self.kept.lasting)
            .then(|| (LASTING.to_owned(), serde_json::to_string(&saves.lasting).unwrap_or_default()));
        for (name, text) in Vec::from_iter(slots.chain(lasting)) {
            self.write(&name, &text);
            self.kept = saves.clone();
        }
    }
}
