//! The folder in which a game keeps its files.

use crate::saves::storage::{Inheriting, Storage};
use backlot_document::{AssetPath, Error, Result, Settings, read_file, write_atomically};
use std::path::{Path, PathBuf};

pub(super) struct Folder(pub PathBuf);

impl Folder {
    /// That of a game in the user's data folder. It is found by the game's id, so it stays when the game gets a new name.
    pub(super) fn usual(game: &Settings) -> Option<Inheriting<Self>> {
        Some(Self::within(&dirs::data_dir()?.join("backlot-games"), game))
    }

    fn within(games: &Path, game: &Settings) -> Inheriting<Self> {
        let mut name = AssetPath::for_name("", &game.name, "").to_string();
        if let Some(id) = game.id {
            let ending = format!("-{id}");
            let known = Self(games.to_owned())
                .names()
                .into_iter()
                .filter(|name| name.ends_with(&ending))
                .min();
            name = known.unwrap_or_else(|| format!("{name}{ending}"));
        }
        let former = game.former_saves_folder().map(|former| Self(games.join(former)));
        Inheriting {
            storage: Self(games.join(name)),
            former,
        }
    }
}

impl Storage for Folder {
    fn names(&self) -> Vec<String> {
        self.0
            .read_dir()
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
            .collect()
    }

    fn place(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        read_file(&self.0.join(name))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        write_atomically(&self.0.join(name), text.as_bytes())
    }

    fn rename(&self, name: &str, to: &str) -> Result<()> {
        std::fs::rename(self.0.join(name), self.0.join(to)).map_err(|error| Error::io(&self.0.join(name), &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use backlot_document::Id;

    #[test]
    fn games_of_one_name_save_apart_and_an_upgraded_one_finds_its_old_saves_under_any_name() {
        let games = tempfile::tempdir().unwrap();
        Folder(games.path().join("quest")).write("slot", "old").unwrap();
        let folder = |name: &str, id: &str, former: &str| {
            let game = Settings {
                name: name.into(),
                id: Some(Id::of(id)),
                former_saves: former.into(),
                ..Settings::default()
            };
            Folder::within(games.path(), &game)
        };
        assert!(folder("Quest", "new game", "").names().is_empty());
        assert_eq!(folder("Quest", "upgraded", "quest").read("slot").unwrap(), b"old");
        folder("Quest", "upgraded", "quest").write("slot", "later").unwrap();
        assert_eq!(
            folder("Quest Deluxe", "upgraded", "quest").read("slot").unwrap(),
            b"later"
        );
        assert_eq!(folder("Quest", "its namesake", "quest").read("slot").unwrap(), b"old");
        assert!(folder("Quest", "a stranger", "../quest").names().is_empty());
    }
}
