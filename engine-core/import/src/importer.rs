//! What a foreign format implements.

use crate::builder::Builder;
use crate::source;
use backlot_document::{Reader, Result};
use std::path::{Path, PathBuf};

/// Whether a file is taken when its whole folder is imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is taken, and brings the parts that it needs: a map or a model.
    Whole,
    /// It is taken only from a folder that has no wholes: an image or a tile set.
    Part,
    /// It is always taken.
    Standalone,
    /// It is never taken.
    Skipped,
}

/// Reads the files of one format.
pub trait Importer: Send + Sync {
    /// What people call the format.
    fn name(&self) -> &str;

    /// Those of its files, in lower case and without the dot.
    fn endings(&self) -> &[&str];

    /// Whether the content of a file is of this format. It decides among the importers that share an ending, such as `json`.
    fn recognises(&self, _file: &Path) -> bool {
        true
    }

    /// Adds what `file` holds, and all that this needs. If it fails, nothing that it has added is kept. It may be called
    /// twice for one import.
    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()>;

    fn role(&self, _file: &Path) -> Role {
        Role::Standalone
    }

    /// The files that come in with `file`, and that the import of their folder is not to take a second time.
    fn parts(&self, _file: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether it is given the files whose endings no importer has.
    fn tries_other_endings(&self) -> bool {
        false
    }

    /// The bytes of an image, for a file of this format that a map or a model names as one.
    fn read_picture(&self, file: &Path) -> Result<Vec<u8>> {
        source::read(file)
    }

    /// For a format whose files a project keeps as models, what reads those when it opens.
    fn model_reader(&self) -> Option<Reader> {
        None
    }
}
