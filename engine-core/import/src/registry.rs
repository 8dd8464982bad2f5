//! The importers that are known, and the import of a file or a folder through them.

use crate::builder::missing::MissingImages;
use crate::builder::{Builder, Imported, KnownFormats, Options};
use crate::importer::{Importer, Role};
use crate::{formats, source};
use backlot_document::{AssetKind, Document, Error, IdSource, Result, Store, limits};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Of the files and folders that are looked at when a folder is imported.
const MOST_ENTRIES: usize = 5000;

/// By default it has the built-in ones. It is cheap to clone.
#[derive(Clone)]
pub struct Importers(Vec<Arc<dyn Importer>>);

impl Default for Importers {
    fn default() -> Self {
        Self(formats::built_in())
    }
}

impl Importers {
    /// It takes over any ending that an earlier one has too.
    pub fn add(&mut self, importer: impl Importer + 'static) {
        self.0.push(Arc::new(importer));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &dyn Importer> {
        self.0.iter().map(|importer| &**importer as &dyn Importer)
    }

    /// Those of all the files that can be imported, without their dot.
    pub fn endings(&self) -> Vec<&str> {
        let mut all = Vec::new();
        for ending in self.iter().flat_map(|importer| importer.endings()) {
            if !all.contains(ending) {
                all.push(*ending);
            }
        }
        all
    }

    /// The one that has a file's ending, in any letter case. Of several, it is the last that recognises the file; if none
    /// does, the first is left to say what is wrong with it.
    pub fn for_file(&self, file: &Path) -> Option<&dyn Importer> {
        let name = file.file_name()?.to_string_lossy().to_ascii_lowercase();
        let has_ending = |ending: &&str| name.strip_suffix(ending).is_some_and(|stem| stem.ends_with('.'));
        let candidates: Vec<&dyn Importer> = self
            .iter()
            .filter(|importer| importer.endings().iter().any(has_ending))
            .collect();
        if let [only] = candidates[..] {
            return Some(only);
        }
        let recognising = candidates.iter().rfind(|importer| importer.recognises(file));
        recognising.or(candidates.first()).copied()
    }

    /// Reads `file` and all that it needs, as additions to `document`.
    pub fn import(&self, file: &Path, document: &Document, ids: &mut IdSource, options: Options) -> Result<Imported> {
        let link = ids.fresh();
        let mut builder = Builder::new(document, link, options, self, MissingImages::default());
        self.read(file, &mut builder)?;
        if let Some(missing) = builder.missing().for_second_try() {
            builder = Builder::new(document, link, options, self, missing);
            self.read(file, &mut builder)?;
        }
        Ok(builder.finish())
    }

    fn read(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        if let Some((kind, ending)) = AssetKind::of(&file.to_string_lossy())
            && ending.ends_with(".json")
        {
            let cause = format!(
                "this is already a Backlot {}; copy it into the project's folder",
                kind.noun()
            );
            return Err(Error::new(file.display(), cause));
        }
        let fallback = || self.iter().rfind(|importer| importer.tries_other_endings());
        let Some(importer) = self.for_file(file).or_else(fallback) else {
            return Err(builder.unknown_format(file));
        };
        importer.import(file, builder)?;
        if builder.has_too_deep_a_scene() {
            let cause = format!("its parts lie deeper than the limit of {} parents", limits::DEPTH);
            return Err(Error::new(file.display(), cause));
        }
        Ok(())
    }

    /// What importing a folder takes, from the folders in it too. Each file's [`Role`] decides.
    pub fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut taken = Vec::new();
        let mut parts = Vec::new();
        let mut has_wholes = false;
        for file in visible_files(folder)? {
            let role = self
                .for_file(&file)
                .map_or(Role::Skipped, |importer| importer.role(&file));
            has_wholes |= role == Role::Whole;
            match role {
                Role::Whole | Role::Standalone => taken.push(file),
                Role::Part => parts.push(file),
                Role::Skipped => {}
            }
        }
        if !has_wholes {
            taken.extend(parts);
        }
        taken.sort();
        Ok(taken)
    }

    /// Reads the triangles of a project's models. One that cannot be read is listed among the project's problems.
    pub fn read_models(&self, document: &Document) {
        let mut unread = Vec::new();
        for path in document.paths(AssetKind::Model) {
            if let Some(model) = document.model(path)
                && let Some(importer) = self.for_file(Path::new(path.as_str()))
                && let Some(reader) = importer.model_reader()
            {
                unread.push((model, reader));
            }
        }
        // A 2D project need not start the threads.
        if !unread.is_empty() {
            unread
                .into_par_iter()
                .for_each(|(model, reader)| model.read_with(reader));
        }
    }
}

impl KnownFormats for Importers {
    fn endings(&self) -> Vec<&str> {
        Importers::endings(self)
    }

    fn read_picture(&self, file: &Path) -> Result<Vec<u8>> {
        match self.for_file(file) {
            Some(importer) => importer.read_picture(file),
            None => source::read(file),
        }
    }
}

/// The files under a folder, but for hidden ones and those of Backlot projects.
fn visible_files(root: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = vec![root.to_owned()];
    let mut files = Vec::new();
    let mut seen = 0;
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().map_err(|error| Error::io(&folder, &error))?.flatten() {
            seen += 1;
            if seen > MOST_ENTRIES {
                let cause = format!("it holds more than {MOST_ENTRIES} files; choose a folder within it");
                return Err(Error::new(root.display(), cause));
            }
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            let path = entry.path();
            if path.is_file() {
                files.push(path);
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !Store::is_project(&path) {
                folders.push(path);
            }
        }
    }
    Ok(files)
}
