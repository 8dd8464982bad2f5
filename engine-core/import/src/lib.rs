//! Reads other tools' files, and writes Tiled's. An import only proposes patches, so one that fails leaves the project
//! as it was.
//!
//! Each format is an [`Importer`], and [`Importers`] holds them. The functions here use the built-in ones.

mod access;
mod builder;
mod formats;
mod images;
mod importer;
mod linking;
mod models;
mod names;
mod registry;
mod sniff;
mod source;
mod tmx;

pub use builder::{Builder, Imported, Options, UNITS_ENTITY};
pub use importer::{Importer, Role};
pub use linking::{SourceState, Sources, Update};
pub use models::figure_units;
pub use registry::Importers;
pub use source::ENCODINGS;
pub use tmx::{Tmx, to_tmx};

use backlot_document::{Document, IdSource, Result, Store};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static BUILT_IN: LazyLock<Importers> = LazyLock::new(Importers::default);

/// The endings of all files that can be imported.
pub fn endings() -> Vec<&'static str> {
    BUILT_IN.endings()
}

/// Whether an importer has a file's ending. The file is not read.
pub fn is_importable(file: &Path) -> bool {
    BUILT_IN.with_ending_of(file).next().is_some()
}

/// With each folder replaced by the files that importing it takes.
pub fn files_of(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(files_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

/// See [`Importers::files_in`].
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    BUILT_IN.files_in(folder)
}

/// See [`Importers::import`].
pub fn import(file: &Path, document: &Document, ids: &mut IdSource, options: Options) -> Result<Imported> {
    BUILT_IN.import(file, document, ids, options)
}

/// See [`Importers::read_models`].
pub fn read_models(document: &Document) {
    BUILT_IN.read_models(document);
}

/// Opens a project, and reads its models.
pub fn open_project(path: &Path) -> Result<(Store, Document)> {
    let (store, document) = Store::open(path)?;
    read_models(&document);
    Ok((store, document))
}
