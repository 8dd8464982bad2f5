//! Where a project's sources are on this machine, and which of them this user has chosen.

use super::links::is_alive;
use super::memory::Memory;
use super::paths;
use crate::access::{Confinement, located};
use crate::builder::Options;
use crate::registry::Importers;
use backlot_document::{Asset, AssetPath, Document, Id, Link, Patch, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The sources of one user's copy of a project. It is cheap to clone, for work on another thread.
#[derive(Clone, Default)]
pub struct Sources {
    pub(super) importers: Importers,
    /// The project's folder, without symbolic links in its path.
    pub(super) root: Option<PathBuf>,
    /// The folder in which this user's memory of each project is kept.
    data: Option<PathBuf>,
    pub(super) memory: Arc<Memory>,
    /// The version of each source that was last tried in this run, so that neither an undo nor an error is repeated.
    pub(super) tried: BTreeMap<Id, Id>,
}

impl Sources {
    /// `root` is the project's folder, which need not exist yet. Without `data`, nothing is remembered after this run.
    pub fn open(root: Option<&Path>, data: Option<&Path>) -> Self {
        let root = root.map(|root| root.canonicalize().unwrap_or_else(|_| located(root)));
        let mut sources = Self {
            root,
            data: data.map(Path::to_owned),
            ..Self::default()
        };
        if let Some(file) = sources.memory_file() {
            sources.memory = Arc::new(Memory::load(&file));
        }
        sources
    }

    fn memory_file(&self) -> Option<PathBuf> {
        let project = Id::of_bytes(self.root.as_ref()?.as_os_str().as_encoded_bytes());
        Some(self.data.as_ref()?.join("sources").join(format!("{project}.json")))
    }

    /// Stores what has been learnt, and takes in what another run has come to trust meanwhile.
    pub fn remember(&mut self) -> Result<()> {
        let Some(file) = self.memory_file() else { return Ok(()) };
        let stored = Memory::load(&file);
        if !stored.trusted.is_subset(&self.memory.trusted) {
            Arc::make_mut(&mut self.memory_mut().trusted).extend(stored.trusted.iter().cloned());
        }
        if stored == *self.memory {
            Ok(())
        } else {
            self.memory.save(&file)
        }
    }

    /// It says so once for each version.
    pub(super) fn is_untried(&mut self, source: Id, version: Id) -> bool {
        self.tried.insert(source, version) != Some(version)
    }

    pub(super) fn memory_mut(&mut self) -> &mut Memory {
        Arc::make_mut(&mut self.memory)
    }

    /// The same for the project as it is saved in another folder, with the patches that make its links hold there.
    pub fn moved_to(&self, root: &Path, document: &Document) -> (Self, Vec<Patch>) {
        let mut moved = Self::open(Some(root), self.data.as_deref());
        moved.memory = Arc::new(Memory::default());
        moved.memory_mut().trusted = self.memory.trusted.clone();
        let mut patches = Vec::new();
        for (path, link) in document.links() {
            let mut rebase = |stored: &String| {
                // Assets go along, and all other files stay.
                if AssetPath::try_from(stored.clone()).is_ok_and(|path| document.asset(&path).is_some()) {
                    return stored.clone();
                }
                let file = self.file(stored);
                if self.confinement().allows(&file) && self.is_trusted(&self.file(&link.source)) {
                    moved.memory_mut().trust(&file);
                }
                paths::stored(moved.root.as_deref(), &file)
            };
            let files = link.files.iter().map(|(file, hash)| (rebase(file), *hash)).collect();
            let link = Link {
                source: rebase(&link.source),
                files,
                ..Link::clone(link)
            };
            patches.push(Patch::put_asset(path, Asset::Link(Arc::new(link))));
        }
        (moved, patches)
    }

    /// Where a path of a link leads.
    pub(super) fn file(&self, stored: &str) -> PathBuf {
        paths::resolved(self.root.as_deref(), stored)
    }

    pub(super) fn confinement(&self) -> Confinement {
        Confinement {
            root: self.root.clone(),
            trusted: self.memory.trusted.clone(),
        }
    }

    /// Whether it lies outside the project, where no teammate writes, and this user has chosen it.
    pub(super) fn is_trusted(&self, file: &Path) -> bool {
        self.memory.trusted.contains(file) && !self.root.as_ref().is_some_and(|root| file.starts_with(root))
    }

    /// The file to open or to show for an asset: its source if that is here, or else its own file.
    pub fn file_of(&self, document: &Document, asset: &AssetPath) -> Option<PathBuf> {
        let source = document.link_of(asset).map(|(_, link)| self.file(&link.source));
        let stored = self.root.as_ref().map(|root| root.join(asset.as_str()));
        // The system would run a program that a stranger's link names.
        let is_safe = |file: &PathBuf| {
            self.confinement().allows(file)
                && file
                    .canonicalize()
                    .is_ok_and(|real| real.is_file() && self.importers.has_ending(&real))
        };
        source.into_iter().chain(stored).find(is_safe)
    }

    /// The options with which a file was imported, if it was.
    pub fn options_of(&self, document: &Document, file: &Path) -> Option<Options> {
        self.link_to(document, &located(file))
            .map(|link| Options::from(&link.options))
    }

    pub(super) fn link_to<'a>(&self, document: &'a Document, file: &Path) -> Option<&'a Arc<Link>> {
        let source = paths::stored(self.root.as_deref(), file);
        document
            .links()
            .map(|(_, link)| link)
            .find(|link| link.source == source)
    }

    /// The model of the project that a file is.
    pub(super) fn model_at(&self, document: &Document, file: &Path) -> Option<AssetPath> {
        let path = AssetPath::try_from(paths::stored(self.root.as_deref(), file)).ok()?;
        document.model(&path)?.content().is_ok().then_some(path)
    }

    /// The link whose source is gone from where it was, and had the bytes of this file.
    pub(super) fn link_that_lost(&mut self, document: &Document, file: &Path) -> Option<Arc<Link>> {
        let (_, hash) = self.memory_mut().hash(file)?;
        let is_gone = |link: &Link| {
            let old = self.file(&link.source);
            // A teammate's art may lie elsewhere, and the place that the link names is not looked at.
            if self.confinement().allows(&old) {
                !old.exists()
            } else {
                old.file_name() == file.file_name()
            }
        };
        let mut links = document.links().map(|(_, link)| link);
        links
            .find(|link| link.files.get(&link.source) == Some(&Some(hash)) && is_gone(link) && is_alive(document, link))
            .cloned()
    }

    /// An id for the first import of a file. Two designers who import the same file make the same assets of it, which merge.
    pub(super) fn id_for(&self, document: &Document, file: &Path) -> Id {
        let mut id = self
            .link_to(document, file)
            .map_or(Id::of(&paths::stored(self.root.as_deref(), file)), |link| link.id);
        while document
            .links()
            .any(|(_, link)| link.id == id && is_alive(document, link))
        {
            id = id.named("next");
        }
        id
    }
}
