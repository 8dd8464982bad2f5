//! The places in which a game can keep its files.

use super::values::{Change, Values};
use backlot_document::{Error, Result, parse_json};
use std::collections::BTreeSet;

/// A folder, or what a browser has in place of one.
pub(crate) trait Storage {
    fn names(&self) -> Vec<String>;
    /// What errors call a file.
    fn place(&self, name: &str) -> String;
    fn read(&self, name: &str) -> Result<Vec<u8>>;
    fn write(&self, name: &str, text: &str) -> Result<()>;
    fn rename(&self, name: &str, to: &str) -> Result<()>;

    /// A file that is absent or damaged has none.
    fn read_values(&self, name: &str) -> Result<Values> {
        if !self.names().iter().any(|other| other == name) {
            return Ok(Values::new());
        }
        Ok(parse_json(self.place(name), &self.read(name)?).unwrap_or_default())
    }

    /// Changes some values of a file, and leaves those that other runs of the game have written.
    fn change(&self, name: &str, changes: &[Change]) -> Result<()> {
        let mut values = self.read_values(name)?;
        for change in changes {
            change.apply(&mut values);
        }
        self.write(name, &serde_json::to_string_pretty(&values).unwrap_or_default())
    }
}

/// Stands for storage that cannot be had, with the reason.
pub(crate) struct Nowhere(pub &'static str);

impl Storage for Nowhere {
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn place(&self, name: &str) -> String {
        name.into()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        Err(Error::new(name, self.0))
    }

    fn write(&self, name: &str, _: &str) -> Result<()> {
        Err(Error::new(name, self.0))
    }

    fn rename(&self, name: &str, _: &str) -> Result<()> {
        Err(Error::new(name, self.0))
    }
}

/// A game's own storage, and behind that the one which it had in format 1. Games of one name shared that one, so it is
/// only read.
pub(crate) struct Inheriting<S> {
    pub storage: S,
    pub former: Option<S>,
}

impl<S: Storage> Inheriting<S> {
    fn holder(&self, name: &str) -> &S {
        let has = |storage: &S| storage.names().iter().any(|other| other == name);
        match &self.former {
            Some(former) if has(former) && !has(&self.storage) => former,
            _ => &self.storage,
        }
    }
}

impl<S: Storage> Storage for Inheriting<S> {
    fn names(&self) -> Vec<String> {
        let names: BTreeSet<String> = self.former.iter().chain([&self.storage]).flat_map(S::names).collect();
        names.into_iter().collect()
    }

    fn place(&self, name: &str) -> String {
        self.holder(name).place(name)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.holder(name).read(name)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        self.storage.write(name, text)
    }

    fn rename(&self, name: &str, to: &str) -> Result<()> {
        self.storage.rename(name, to)
    }
}
