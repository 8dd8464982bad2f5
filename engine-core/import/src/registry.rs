//! The importers that are known, and the import of a file or a folder through them.

use crate::builder::missing::MissingImages;
use crate::builder::placing::Identity;
use crate::builder::{Builder, Built, Imported, KnownFormats, Options};
use crate::importer::{Importer, Role};
use crate::{formats, source};
use backlot_document::{AssetKind, Document, Error, IdSource, Result, Store, limits, parse_json};
use rayon::prelude::*;
use serde::de::IgnoredAny;
use std::collections::HashSet;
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
    /// Where an earlier one has an ending too, this one takes over the files that it recognises.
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

    /// Those that have a file's ending, in any letter case.
    pub fn with_ending_of(&self, file: &Path) -> impl DoubleEndedIterator<Item = &dyn Importer> {
        let name = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_ascii_lowercase();
        let is_its_ending = move |ending: &&str| name.strip_suffix(ending).is_some_and(|stem| stem.ends_with('.'));
        self.iter()
            .filter(move |importer| importer.endings().iter().any(&is_its_ending))
    }

    /// Whether any has a file's ending. The file is not looked at.
    pub(crate) fn has_ending(&self, file: &Path) -> bool {
        self.with_ending_of(file).next().is_some()
    }

    /// The one that has a file's ending. Where several have it, the one that recognises the content.
    pub fn for_file(&self, file: &Path) -> Option<&dyn Importer> {
        let candidates: Vec<&dyn Importer> = self.with_ending_of(file).collect();
        match candidates[..] {
            [only] => Some(only),
            _ => candidates.into_iter().rfind(|importer| importer.recognises(file)),
        }
    }

    /// The importer to give a file to, or the reason why there is none.
    fn choose(&self, file: &Path, builder: &Builder) -> Result<&dyn Importer> {
        if let Some(importer) = self.for_file(file) {
            return Ok(importer);
        }
        let names: Vec<&str> = self.with_ending_of(file).map(Importer::name).collect();
        if names.is_empty() {
            let fallback = self.iter().rfind(|importer| importer.tries_other_endings());
            return fallback.ok_or_else(|| builder.unknown_format(file));
        }
        // A file that is missing or damaged is not recognised either, and that is then the thing to say.
        check_syntax(file, &source::read_text(file, builder.options().encoding)?)?;
        let cause = format!(
            "this is not a file that Backlot imports; one with this ending must hold one of these formats: {}",
            names.join(", ")
        );
        Err(Error::new(file.display(), cause))
    }

    /// Reads `file` and all that it needs, as additions to `document`. [`Sources`](crate::Sources) links them to it too.
    pub fn import(&self, file: &Path, document: &Document, ids: &mut IdSource, options: Options) -> Result<Imported> {
        Ok(self
            .build(file, document, &Identity::new(ids.fresh()), options)?
            .imported)
    }

    pub(crate) fn build(
        &self,
        file: &Path,
        document: &Document,
        identity: &Identity,
        options: Options,
    ) -> Result<Built> {
        let mut builder = Builder::new(document, identity, options, self, MissingImages::default());
        self.read(file, &mut builder)?;
        if let Some(missing) = builder.missing().for_second_try() {
            builder = Builder::new(document, identity, options, self, missing);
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
        self.choose(file, builder)?.import(file, builder)?;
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
        let mut brought = HashSet::new();
        for file in visible_files(folder)? {
            let Some(importer) = self.for_file(&file) else {
                continue;
            };
            let role = importer.role(&file);
            if role != Role::Skipped {
                brought.extend(importer.parts(&file).iter().filter_map(|part| part.canonicalize().ok()));
            }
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
        taken.retain(|file| !file.canonicalize().is_ok_and(|file| brought.contains(&file)));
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

fn check_syntax(file: &Path, text: &str) -> Result<()> {
    if source::ends_with(file, &["json"]) {
        parse_json::<IgnoredAny>(file.display(), text.as_bytes())?;
    } else if source::ends_with(file, &["xml"]) {
        source::parse_xml(file, text)?;
    }
    Ok(())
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
