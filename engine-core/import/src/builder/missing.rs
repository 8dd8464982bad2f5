//! Keeps an image that cannot be found from being taken for another of its name.

use crate::{access, source};
use backlot_document::{AssetPath, Document};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct MissingImages {
    /// The path that is held free for each.
    pub(super) places: BTreeMap<PathBuf, AssetPath>,
    /// In lower case, the paths that the project names and does not have.
    dangling: OnceCell<BTreeSet<String>>,
    /// For each file that was read, the names of the folders that it was said to be in.
    claims: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The files that stand in for no other.
    contested: BTreeSet<PathBuf>,
}

fn folder_name(file: &Path) -> String {
    let folder = source::folder(file);
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl MissingImages {
    /// The file that `from` means. One of its name beside `from` stands in for a missing one, unless it is another image.
    pub(crate) fn resolve(&mut self, from: &Path, reference: &str) -> PathBuf {
        let written = source::folder(from).join(reference.replace('\\', "/"));
        let found = source::resolve(from, reference);
        if !access::allows(&written) {
            return written;
        }
        let Ok(file) = found.canonicalize() else { return found };
        let claim = folder_name(&written);
        if self.contested.contains(&file) && claim != folder_name(&found) {
            return written;
        }
        self.claims.entry(file).or_default().insert(claim);
        found
    }

    /// If one file has been taken for images of different folders, what a second try must begin with.
    pub(crate) fn for_second_try(&self) -> Option<Self> {
        let contested = self.claims.iter().filter(|(_, folders)| folders.len() > 1);
        let contested: BTreeSet<_> = contested.map(|(file, _)| file.clone()).collect();
        if contested.is_empty() {
            return None;
        }
        Some(Self {
            contested,
            ..Self::default()
        })
    }

    /// Whether a path belongs to a missing image of this import, or to a file that `project` lacks.
    pub(crate) fn holds(&self, path: &AssetPath, project: &Document) -> bool {
        let dangling = self.dangling.get_or_init(|| {
            let named = project.assets().flat_map(|(_, asset)| project.references(asset));
            named
                .filter(|path| project.locate(path).is_none())
                .map(|path| path.as_str().to_lowercase())
                .collect()
        });
        dangling.contains(&path.as_str().to_lowercase()) || self.places.values().any(|place| place == path)
    }
}
