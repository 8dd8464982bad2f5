//! Imports a source: for the first time, again, or in the place of another.

use super::adopting::adopt_model;
use super::baseline::{hash_of, pack};
use super::links::{empty_link, is_alive, path_of, version, with_source};
use super::memory::Stamp;
use super::merging::{Build, Merged, merge_in, put, take_as_base};
use super::paths;
use super::sources::Sources;
use crate::access::{Access, located};
use crate::builder::placing::Identity;
use crate::builder::{FILE_KEY, Imported, Options};
use crate::{models, source};
use backlot_document::{Asset, AssetKind, AssetPath, Document, Error, Id, Link, LinkedAsset, Patch, Result};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// So many earlier versions of a source are known for what they are.
const MOST_EARLIER: usize = 100;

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

/// The files of one import, as a link stores them.
struct Read {
    files: BTreeMap<String, Option<Id>>,
    saved: u64,
}

impl Sources {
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
                .filter(|(_, linked)| linked.path.as_str().ends_with(AssetKind::TileSet.endings()[0]))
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
