//! The folder in which a game keeps its files.

use crate::saves::Storage;
use backlot_document::{AssetPath, Error, Result, limits, write_atomically};
use std::path::PathBuf;

pub(super) struct Folder(pub PathBuf);

impl Folder {
    /// That of a game with this name, in the user's data folder.
    pub(super) fn usual(game: &str) -> Option<Self> {
        Some(Self(dirs::data_dir()?.join("backlot-games").join(AssetPath::for_name("", game, "").as_str())))
    }
}

impl Storage for Folder {
    fn names(&self) -> Vec<String> {
        self.0.read_dir().into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }

    fn place(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        limits::read_file(&self.0.join(name))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        write_atomically(&self.0.join(name), text.as_bytes())
    }

    fn rename(&self, name: &str, to: &str) -> Result<()> {
        std::fs::rename(self.0.join(name), self.0.join(to)).map_err(|error| Error::io(&self.0.join(name), &error))
    }
}
