//! A script together with those that it imports, as a project has them.

use super::dialect::{self, imports_in};
use super::error::{DEEPEST_IMPORT, ImportError};
use backlot_document::{AssetKind, AssetPath, Blob, Document};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3Default;

pub(super) struct Source {
    pub path: AssetPath,
    pub text: Blob,
    pub imports: Vec<Import>,
    /// Changes with its text, and with that of any script that it imports.
    pub key: u64,
}

pub(super) struct Import {
    pub line: usize,
    /// The name after `as`, and the script.
    pub module: Result<(String, Arc<Source>), ImportError>,
}

impl Source {
    pub(super) fn new(project: &Document, path: &AssetPath, text: &Blob) -> Arc<Self> {
        let mut finder = Finder {
            project,
            found: BTreeMap::new(),
            importers: Vec::new(),
        };
        finder.source(path, text)
    }

    /// Whether its text has some words, or that of any script that it imports.
    pub(super) fn mentions(&self, words: &str) -> bool {
        let mut seen = BTreeSet::new();
        let mut open = vec![self];
        while let Some(source) = open.pop() {
            if source.text.text().contains(words) {
                return true;
            }
            let modules = source.imports.iter().filter_map(|import| import.module.as_ref().ok());
            open.extend(
                modules
                    .map(|(_, module)| &**module)
                    .filter(|module| seen.insert(module.key)),
            );
        }
        false
    }
}

struct Finder<'a> {
    project: &'a Document,
    found: BTreeMap<AssetPath, Arc<Source>>,
    /// The scripts whose imports are being looked for. Each imports the next.
    importers: Vec<AssetPath>,
}

impl Finder<'_> {
    fn source(&mut self, path: &AssetPath, text: &Blob) -> Arc<Source> {
        if let Some(known) = self.found.get(path) {
            return known.clone();
        }
        let mut hasher = Xxh3Default::new();
        hasher.update(path.as_str().as_bytes());
        hasher.update(&text.key().to_le_bytes());
        self.importers.push(path.clone());
        let mut imports = Vec::new();
        for import in imports_in(text.text()) {
            let line = import.line;
            let module = self.module(import);
            match &module {
                Ok((_, module)) => hasher.update(&module.key.to_le_bytes()),
                Err(error) => hasher.update(error.to_string().as_bytes()),
            }
            imports.push(Import { line, module });
        }
        self.importers.pop();
        let source = Arc::new(Source {
            path: path.clone(),
            text: text.clone(),
            imports,
            key: hasher.digest(),
        });
        self.found.insert(path.clone(), source.clone());
        source
    }

    fn module(&mut self, import: dialect::Import) -> Result<(String, Arc<Source>), ImportError> {
        let (name, alias) = import.names.ok_or(ImportError::Malformed)?;
        let project = self.project;
        let path = project.named(AssetKind::Script, &name);
        let (path, text) = path
            .and_then(|path| Some((path, project.blob(path)?)))
            .ok_or(ImportError::Missing(name))?;
        if let Some(first) = self.importers.iter().position(|importer| importer == path) {
            let circle: Vec<&str> = self.importers[first..]
                .iter()
                .chain([path])
                .map(AssetPath::stem)
                .collect();
            return Err(ImportError::Circle(circle.join(" imports ")));
        }
        if self.importers.len() >= DEEPEST_IMPORT {
            return Err(ImportError::TooDeep);
        }
        Ok((alias, self.source(path, text)))
    }
}
