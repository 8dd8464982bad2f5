//! Files that are held in memory, as those of an unpacked pack are. They can only be read.

use super::file_system::FileSystem;
use crate::base::{Cause, Error, Result};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// The contents of a project's files, by their path in it.
pub type Files = BTreeMap<String, Arc<[u8]>>;

impl FileSystem for Files {
    fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        match path.to_str().and_then(|name| self.get(name)) {
            Some(bytes) => Ok(bytes.clone()),
            None => Err(Error::of(path.display(), Cause::Missing)),
        }
    }
}
