//! Reads other tools' files, and writes Tiled's. An import only proposes patches, so one that fails leaves the project
//! as it was.
//!
//! Each format is an [`Importer`], and [`Importers`] holds them. The functions here use the built-in ones.

mod builder;
mod formats;
mod importer;
mod models;
mod names;
mod registry;
mod sniff;
mod source;
mod tmx;

pub use builder::{Builder, Imported, Options};
pub use importer::{Importer, Role};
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

/// Whether an importer has a file's ending.
pub fn is_importable(file: &Path) -> bool {
    BUILT_IN.for_file(file).is_some()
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
