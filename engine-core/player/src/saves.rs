//! A game's saved games and lasting values, as files in the user's data folder.

use backlot_document::{AssetPath, decode_text, parse_json, write_atomically};
use backlot_sim::Saves;
use std::path::{Path, PathBuf};

const LASTING: &str = "lasting.json";
const ENDING: &str = ".save.json";

pub(crate) struct Shelf {
    folder: PathBuf,
    /// What the files hold.
    pub kept: Saves,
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

fn slot_of(file: &Path) -> Option<String> {
    let escaped = file.file_name()?.to_str()?.strip_prefix("slot-")?.strip_suffix(ENDING)?;
    Some(percent_encoding::percent_decode_str(escaped).decode_utf8().ok()?.into())
}

impl Shelf {
    /// Where a game of this name keeps its files.
    pub(crate) fn usual_folder(game: &str) -> Option<PathBuf> {
        Some(dirs::data_dir()?.join("backlot-games").join(AssetPath::for_name("", game, "").as_str()))
    }

    /// A file that cannot be read is told of, and the game goes on without it.
    pub(crate) fn open(folder: PathBuf) -> Self {
        let mut kept = Saves::default();
        for file in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let bytes = || backlot_document::limits::read_file(&file);
            let outcome = match slot_of(&file) {
                Some(slot) => bytes()
                    .and_then(|bytes| Ok(decode_text(file.display(), &bytes)?.into()))
                    .map(|text| drop(kept.slots.insert(slot, text))),
                None if file.ends_with(LASTING) => bytes()
                    .and_then(|bytes| parse_json(file.display(), &bytes))
                    .map(|all| kept.lasting = all)
                    .inspect_err(|_| {
                        // The next high score would otherwise take its place.
                        std::fs::rename(&file, file.with_extension("damaged")).ok();
                    }),
                None => Ok(()),
            };
            outcome.err().into_iter().for_each(|error| eprintln!("warning: {error}"));
        }
        Self { folder, kept }
    }

    /// Writes what has changed. What fails is told of once.
    pub(crate) fn keep(&mut self, saves: &Saves) {
        let is_new = |(slot, text): &(&String, &std::sync::Arc<str>)| {
            self.kept.slots.get(*slot).is_none_or(|old| !std::sync::Arc::ptr_eq(old, text))
        };
        let slots = saves.slots.iter().filter(is_new).map(|(slot, text)| (file_name(slot), text.to_string()));
        let lasting = (saves.lasting != self.kept.lasting)
            .then(|| (LASTING.to_owned(), serde_json::to_string(&saves.lasting).unwrap_or_default()));
        for (name, text) in Vec::from_iter(slots.chain(lasting)) {
            write_atomically(&self.folder.join(name), text.as_bytes())
                .err()
                .into_iter()
                .for_each(|error| eprintln!("error: not saved: {error}"));
            self.kept = saves.clone();
        }
    }
}
