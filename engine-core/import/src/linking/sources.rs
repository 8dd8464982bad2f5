//! The imports that the designer asks for: of a new file, of the same one again, and of another in its place.

use super::adopting::adopt_model;
use super::baseline::{hash_of, pack};
use super::memory::{Memory, Stamp};
use super::merging::{Build, Merged, merge_in, put, take_as_base};
use super::paths;
use crate::access::{Access, Confinement, located};
use crate::builder::placing::Identity;
use crate::builder::{FILE_KEY, Imported, Options};
use crate::registry::Importers;
use crate::{models, source};
use backlot_document::{Asset, AssetKind, AssetPath, Document, Error, Id, Link, LinkedAsset, Patch, Result};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// So many earlier versions of a source are known for what they are.
const MOST_EARLIER: usize = 100;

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
    tried: BTreeMap<Id, Id>,
}

/// How a source is to be read.
#[derive(Clone)]
pub(super) struct Reading {
    pub file: PathBuf,
    /// What it holds, if not what is on the disk.
    pub bytes: Option<Arc<[u8]>>,
    pub options: Options,
    /// Whether the user has just named the file. All that it needs may then be read, and is trusted from now on.
    pub is_chosen: bool,
}

/// A hash of all the files of a source.
pub(super) fn version(hashes: impl IntoIterator<Item = Option<Id>>) -> Id {
    let mut hashes: Vec<String> = hashes.into_iter().flatten().map(String::from).collect();
    hashes.sort();
    Id::of(&hashes.concat())
}

fn empty_link(id: Id, source: String, options: Options) -> Link {
    Link {
        id,
        source,
        options: options.into(),
        files: BTreeMap::new(),
        saved: 0,
        earlier: Vec::new(),
        assets: BTreeMap::new(),
        dropped: BTreeSet::new(),
        ids: BTreeMap::new(),
        base: Arc::default(),
    }
}

/// Where a link is stored. Its id tells sources of one name apart.
pub(super) fn path_of(document: &Document, link: &Link) -> AssetPath {
    if let Some((path, _)) = document.links().find(|(_, known)| known.id == link.id) {
        return path.clone();
    }
    let stem: String = link.source_name().chars().take(24).collect();
    AssetPath::for_name(
        AssetKind::Link.folder(),
        &format!("{stem} {}", link.id),
        AssetKind::Link.endings()[0],
    )
}

/// Whether any of its assets is left.
pub(super) fn is_alive(document: &Document, link: &Link) -> bool {
    link.assets
        .values()
        .any(|linked| document.asset(&linked.path).is_some())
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
    fn is_trusted(&self, file: &Path) -> bool {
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
        document
            .links()
            .map(|(_, link)| link)
            .find(|link| self.file(&link.source) == file)
    }

    /// The model of the project that a file is.
    pub(super) fn model_at(&self, document: &Document, file: &Path) -> Option<AssetPath> {
        let path = AssetPath::try_from(paths::stored(self.root.as_deref(), file)).ok()?;
        document.model(&path)?.content().is_ok().then_some(path)
    }

    /// Imports a file and links what it makes. If it has been imported before, that is brought up to date.
    pub fn import(&mut self, file: &Path, document: &Document, options: Options) -> Result<Imported> {
        let mut reading = Reading {
            file: located(file),
            bytes: None,
            options,
            is_chosen: true,
        };
        let own_model = self.model_at(document, &reading.file);
        let link = match self
            .link_to(document, &reading.file)
            .filter(|link| is_alive(document, link))
        {
            Some(link) => Some(Link::clone(link)),
            None => {
                let source = paths::stored(self.root.as_deref(), &reading.file);
                self.link_that_lost(document, &reading.file)
                    .map(|link| with_source(&link, source))
            }
        };
        match (link, own_model) {
            (Some(link), _) => {
                reading.options = options.or(Options::from(&link.options));
                self.update(document, &link, &reading)
            }
            (None, Some(model)) => self.update_from_copy(document, &model, document),
            (None, None) => {
                let id = self.id_for(document, &reading.file);
                // Errors name the file as it was given.
                self.import_first(
                    document,
                    id,
                    &Reading {
                        file: file.to_owned(),
                        ..reading
                    },
                )
            }
        }
    }

    /// Imports an asset's source again, whichever version that is.
    pub fn reimport(&mut self, document: &Document, asset: &AssetPath) -> Result<Imported> {
        let (_, link) = document
            .link_of(asset)
            .ok_or_else(|| Error::new(asset, "it has no source"))?;
        self.update(document, link, &self.reading_of(link))
    }

    /// Makes a file the source of an asset, and of all that came with that.
    pub fn relink(&mut self, document: &Document, asset: &AssetPath, file: &Path) -> Result<Imported> {
        let file = located(file);
        let link = match document.link_of(asset) {
            Some((_, link)) => Link::clone(link),
            None => self.adopt(document, asset, document)?,
        };
        let mut link = with_source(&link, paths::stored(self.root.as_deref(), &file));
        let reading = Reading {
            is_chosen: true,
            ..self.reading_of(&link)
        };

        let first = self
            .importers
            .build(&file, &Document::new(""), &Identity::new(link.id), reading.options)?;
        let kind = document.asset(asset).map(Asset::kind);
        if !first.document.assets().any(|(_, made)| Some(made.kind()) == kind) {
            let noun = kind.map_or("asset", AssetKind::noun);
            return Err(Error::new(
                file.display(),
                format!("it holds no {noun} to take the place of {asset}"),
            ));
        }
        // A lone asset is the one that the file makes, whatever either is called.
        if let Some(made) = &first.imported.asset
            && let Some((key, _)) = first.placed.paths.iter().find(|(_, path)| *path == made)
            && first.document.asset(made).map(Asset::kind) == kind
            && !link.assets.contains_key(key)
        {
            let old = link.assets.extract_if(.., |_, linked| linked.path == *asset).last();
            link.assets.extend(old.map(|(_, linked)| (key.clone(), linked)));
        }
        self.update(document, &link, &reading)
    }

    pub(super) fn reading_of(&self, link: &Link) -> Reading {
        Reading {
            file: self.file(&link.source),
            bytes: None,
            options: Options::from(&link.options),
            is_chosen: false,
        }
    }

    /// The tile sets that imports have made of whole files.
    fn assets_of_files(&self, document: &Document) -> BTreeMap<PathBuf, AssetPath> {
        let mut assets = BTreeMap::new();
        for (_, link) in document.links() {
            for (key, linked) in link
                .assets
                .iter()
                .filter(|(_, linked)| document.tile_set(&linked.path).is_some())
            {
                let mut named = link
                    .files
                    .keys()
                    .filter(|file| file.rsplit('/').next() == key.strip_prefix(FILE_KEY));
                if let (Some(file), None) = (named.next(), named.next()) {
                    assets.insert(self.file(file), linked.path.clone());
                }
            }
        }
        assets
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

    /// Runs some work that imports, and returns the files that it has read too.
    fn read<T>(&mut self, reading: &Reading, work: impl FnOnce(Build) -> Result<T>) -> Result<(T, Read)> {
        let is_free = reading.is_chosen || self.is_trusted(&reading.file);
        let files = RefCell::new(BTreeMap::new());
        let build = |document: &Document, identity: &Identity| {
            let access = Access {
                confinement: (!is_free).then(|| self.confinement()),
                stand_in: reading.bytes.clone().map(|bytes| (reading.file.clone(), bytes)),
                ..Access::default()
            };
            let identity = Identity {
                files: self.assets_of_files(document),
                ..identity.clone()
            };
            let (built, read) = access.during(|| {
                self.importers
                    .build(&reading.file, document, &identity, reading.options)
            });
            files.replace(read);
            built
        };
        let result = work(&build)?;
        let mut files = files.into_inner();
        // An archive is not read whole.
        files
            .entry(located(&reading.file))
            .or_insert_with_key(|main| Some(self.memory_mut().hash(main)?.1));
        if is_free && reading.bytes.is_none() {
            let root = self.root.clone();
            let is_outside = |file: &Path| {
                !root
                    .as_ref()
                    .is_some_and(|root| file.canonicalize().is_ok_and(|real| real.starts_with(root)))
            };
            for file in files.keys().filter(|file| is_outside(file)) {
                self.memory_mut().trust(file);
            }
        }
        let read = Read {
            saved: files
                .keys()
                .filter_map(|file| Stamp::of(file))
                .map(Stamp::milliseconds)
                .max()
                .unwrap_or(0),
            files: files
                .iter()
                .map(|(file, hash)| (paths::stored(self.root.as_deref(), file), *hash))
                .collect(),
        };
        Ok((result, read))
    }

    fn note(&mut self, link: &mut Link, read: Read) {
        let [old, new] = [&link.files, &read.files].map(|files| version(files.values().copied()));
        if old != new {
            link.earlier.retain(|earlier| *earlier != new);
            if !link.files.is_empty() {
                link.earlier.push(old);
            }
            link.earlier.drain(..link.earlier.len().saturating_sub(MOST_EARLIER));
            link.saved = link.saved.max(read.saved);
        }
        link.files = read.files;
        self.memory_mut().matched.insert(link.id, new);
        self.tried.insert(link.id, new);
    }

    pub(super) fn import_first(&mut self, document: &Document, id: Id, reading: &Reading) -> Result<Imported> {
        let (built, read) = self.read(reading, |build| build(document, &Identity::new(id)))?;
        let mut link = empty_link(
            id,
            paths::stored(self.root.as_deref(), &located(&reading.file)),
            reading.options,
        );
        take_as_base(&mut link, &built);
        self.note(&mut link, read);
        let mut imported = built.imported;
        imported
            .patches
            .push(Patch::put_asset(&path_of(document, &link), Asset::Link(Arc::new(link))));
        Ok(imported)
    }

    pub(super) fn update(&mut self, document: &Document, link: &Link, reading: &Reading) -> Result<Imported> {
        let given = reading.options;
        let reading = &Reading {
            options: with_present_units(document, link, given),
            ..reading.clone()
        };
        let (merged, read) = self.read(reading, |build| merge_in(document, link, build, reading.is_chosen))?;
        let Merged {
            document: mut merged,
            mut link,
            mut imported,
        } = merged;
        link.options = given.into();
        // Bytes that stand in for the source say nothing of that.
        if reading.bytes.is_none() {
            self.note(&mut link, read);
        }
        put(
            &mut merged,
            &path_of(document, &link),
            Some(Asset::Link(Arc::new(link))),
        );
        self.importers.read_models(&merged);
        imported.patches = document.patches_to(&merged);
        imported.is_an_update = true;
        Ok(imported)
    }

    /// Reads a model of the project as if it were the file with this name.
    fn reading_of_copy(&self, document: &Document, model: &AssetPath, name: &str, options: Options) -> Reading {
        let folder = self.file(model.folder());
        let bytes = document.model(model).map(|model| model.bytes().clone());
        Reading {
            file: folder.join(format!("{name}{}", model.ending())),
            bytes,
            options,
            is_chosen: false,
        }
    }

    /// A link for an asset that has none, with the asset as its source. `before` has it as its other assets were made from it.
    fn adopt(&mut self, document: &Document, asset: &AssetPath, before: &Document) -> Result<Link> {
        let id = self.id_for(document, &self.file(asset.as_str()));
        let mut link = empty_link(id, asset.to_string(), Options::default());
        let Some(model) = document.model(asset) else {
            let hash = document.asset(asset).and_then(hash_of);
            link.assets.insert(
                String::new(),
                LinkedAsset {
                    path: asset.clone(),
                    former_path: None,
                    hash,
                    is_shared: true,
                },
            );
            link.base = pack(document, [asset]);
            return Ok(link);
        };
        link.options.scale = Some(model.settings().scale);
        link.options.up = Some(model.settings().up);
        let name = models::name_of(Path::new(asset.file_name()));
        let before = if before.model(asset).is_some() {
            before
        } else {
            document
        };
        let reading = self.reading_of_copy(before, asset, asset.stem(), Options::from(&link.options));
        self.read(&reading, |build| adopt_model(document, &mut link, asset, &name, build))?;
        Ok(link)
    }

    /// Brings in the clips, materials and nodes of a model whose file in the project has been written by another program.
    pub(super) fn update_from_copy(
        &mut self,
        document: &Document,
        model: &AssetPath,
        before: &Document,
    ) -> Result<Imported> {
        if let Some((_, link)) = document.link_of(model) {
            let name = source::stem(Path::new(link.source_name()));
            return self.update(
                document,
                link,
                &self.reading_of_copy(document, model, &name, Options::from(&link.options)),
            );
        }
        let mut link = self.adopt(document, model, before)?;
        // A model that was only copied in has none of the materials that an import gives it.
        if document
            .model(model)
            .is_some_and(|model| model.settings().materials.is_empty())
        {
            link.base = pack(document, link.assets.values().map(|linked| &linked.path));
        }
        self.update(document, &link, &self.reading_of(&link))
    }
}

/// The files of one import, as a link stores them.
struct Read {
    files: BTreeMap<String, Option<Id>>,
    saved: u64,
}

/// The designer may have changed a model's scale and up axis since its import. New nodes must come in like the others.
fn with_present_units(document: &Document, link: &Link, mut options: Options) -> Options {
    let mut models = link.assets.values().filter_map(|linked| document.model(&linked.path));
    if let Some(model) = models.next()
        && (options.scale, options.up) == (link.options.scale, link.options.up)
    {
        options.scale = Some(model.settings().scale);
        options.up = Some(model.settings().up);
    }
    options
}

/// The same link to another file.
pub(super) fn with_source(old: &Link, source: String) -> Link {
    let mut link = Link { source, ..old.clone() };
    let names = [old, &link].map(|link| link.source_name().to_owned());
    link.assets = old
        .assets
        .iter()
        .map(|(key, linked)| (rekeyed(key.clone(), &names), linked.clone()))
        .collect();
    if let Some(hash) = link.files.remove(&old.source) {
        link.files.insert(link.source.clone(), hash);
    }
    link
}

/// Keys often hold the name of the source. `names` are the old and the new name of its file.
fn rekeyed(key: String, names: &[String; 2]) -> String {
    let stems = names.each_ref().map(|name| models::name_of(Path::new(name)));
    for [old, new] in [names, &stems] {
        if let Some((kind, rest)) = key.split_once(&format!(" {old}"))
            && (rest.is_empty() || rest.starts_with(' '))
        {
            return format!("{kind} {new}{rest}");
        }
    }
    key
}
