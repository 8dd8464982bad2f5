//! Reads a project's files into a document. A file that cannot be read is noted, and the rest are read all the same.

use super::regions::{LayerLayout, Layout, SceneLayout, take_in_unlisted};
use super::{
    FORMAT, Files, PROJECT_FILE, Source, decode_text, from_value, migration, owner, parse_json, scene_file,
    settings_file,
};
use crate::{
    Asset, AssetKind, AssetPath, Blob, Component, Conflict, Document, Error, Id, Image, Model, NewIds, Result, Settings,
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

/// Reads one file of a project. Errors name it by its path in the project.
pub(super) type Read<'a> = &'a (dyn Fn(&str) -> Result<Arc<[u8]>> + Sync);

pub(crate) fn nothing(name: &str) -> Result<Arc<[u8]>> {
    Err(Error::new(name, "the file is missing"))
}

/// What the next save has to do, whatever the designer changes.
#[derive(Clone, Default)]
pub(super) struct Chores {
    /// The files and scenes that are not as a save would write them, as a merge or an older format leaves them.
    pub to_rewrite: BTreeSet<String>,
    /// The files of regions whose cells now belong to other files.
    pub taken_in: BTreeSet<String>,
    /// The texts that were converted to UTF-8.
    pub converted: BTreeSet<String>,
}

#[derive(Default)]
struct Notes {
    conflicts: Vec<Conflict>,
    layouts: BTreeMap<AssetPath, SceneLayout>,
    chores: Chores,
}

/// A project, and how its files lie.
pub(super) struct Found {
    pub document: Document,
    pub layout: Layout,
    pub chores: Chores,
}

pub(crate) struct Reading<'a> {
    read: Read<'a>,
    notes: Mutex<Notes>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(read: Read<'a>) -> Self {
        Self {
            read,
            notes: Mutex::default(),
        }
    }

    fn notes(&self) -> std::sync::MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn rewrite(&self, file: &str) {
        self.notes().chores.to_rewrite.insert(file.to_owned());
    }

    pub(super) fn note_taken_in(&self, file: &str) {
        self.notes().chores.taken_in.insert(file.to_owned());
    }

    pub(super) fn note_conflicts(&self, conflicts: Vec<Conflict>) {
        self.notes().conflicts.extend(conflicts);
    }

    pub(super) fn note_layout(&self, scene: &AssetPath, layer: Id, layout: LayerLayout) {
        self.notes()
            .layouts
            .entry(scene.clone())
            .or_default()
            .insert(layer, layout);
    }

    /// One of Backlot's own files, and apart from that its conflicts.
    pub(super) fn json_and_conflicts(&self, name: &str) -> Result<(Arc<[u8]>, Vec<Conflict>)> {
        let bytes = (self.read)(name)?;
        let text = decode_text(name, &bytes)?;
        if let Some(at) = text.find("\n<<<<<<< ") {
            let cause = "git has left its conflict marks in it; docs/teams.md says how to merge it again";
            return Err(Error::new(name, cause).at(format!("line {}", text[..at].split('\n').count() + 1)));
        }
        if !text.contains(&format!("\"{}\"", Conflict::KEY)) {
            return Ok((bytes.clone(), Vec::new()));
        }
        let mut value = parse_json(name, &bytes)?;
        let conflicts = Conflict::take_from(name, &mut value)?;
        let rest = if conflicts.is_empty() {
            bytes.clone()
        } else {
            super::json::write(&value).as_bytes().into()
        };
        Ok((rest, conflicts))
    }

    fn json(&self, name: &str) -> Result<Arc<[u8]>> {
        let (bytes, conflicts) = self.json_and_conflicts(name)?;
        self.note_conflicts(conflicts);
        Ok(bytes)
    }

    fn values<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        from_value(parse_json(name, &self.json(name)?)?).map_err(|cause| Error::new(name, cause))
    }

    /// The settings that lie beside an image or a model.
    fn beside<T: Default + DeserializeOwned>(&self, asset: &AssetPath, names: &[String]) -> Result<T> {
        let beside = settings_file(asset);
        if names.binary_search(&beside).is_ok() {
            self.values(&beside)
        } else {
            Ok(T::default())
        }
    }

    fn asset(&self, path: &AssetPath, kind: AssetKind, names: &[String], format: u64) -> Result<Asset> {
        let name = path.as_str();
        let mut asset = match kind {
            AssetKind::Scene => {
                let mut scene = scene_file::read(path, &self.json(name)?, self)?;
                if crate::merge::settle_cells(path, &mut scene, &mut self.notes().conflicts) {
                    self.rewrite(name);
                }
                return Ok(Asset::Scene(Arc::new(scene)));
            }
            AssetKind::TileSet => Asset::TileSet(Arc::new(parse_json(name, &self.json(name)?)?)),
            AssetKind::Clip => Asset::Clip(Arc::new(parse_json(name, &self.json(name)?)?)),
            AssetKind::Machine => Asset::Machine(Arc::new(parse_json(name, &self.json(name)?)?)),
            AssetKind::Image => Asset::Image(Image::new((self.read)(name)?, self.beside(path, names)?)),
            AssetKind::Model => Asset::Model(Model::new((self.read)(name)?, self.beside(path, names)?)),
            AssetKind::Material => Asset::Material(Arc::new(self.values(name)?)),
            AssetKind::Sound | AssetKind::Font | AssetKind::Script | AssetKind::Shader | AssetKind::Table => {
                Asset::Blob(Blob::new(kind, (self.read)(name)?))
            }
        };
        if format == 1
            && let Some(converted) = migration::as_utf8(path, &asset)
        {
            asset = converted;
            self.rewrite(name);
            self.notes().chores.converted.insert(name.to_owned());
        }
        asset.identify(&mut NewIds::Derived);
        Ok(asset)
    }

    /// `names` is sorted. What is not `wanted` is as in `known`, and so is what cannot be read.
    pub(super) fn project(
        self,
        names: &[String],
        (known, known_layout): (&Document, &Layout),
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Found> {
        let (settings, format) = settings(parse_json(PROJECT_FILE, &self.json(PROJECT_FILE)?)?)?;
        let mut assets = known.assets.clone();
        assets.retain(|path, _| !wanted(path.as_str()));
        let mut damaged = known.damaged.to_vec();
        damaged.retain(|error| !wanted(&owner(&error.file)));
        let mut read_anew = BTreeSet::new();
        for name in names.iter().filter(|name| wanted(name)) {
            let Some((kind, _)) = AssetKind::of(name) else { continue };
            let Some(path) = AssetPath::try_from(name.clone())
                .ok()
                .filter(|path| path.as_str() == name)
            else {
                damaged.push(Error::new(name, "a project's file cannot have such a name; rename it"));
                continue;
            };
            let old = known.assets.get(&path);
            let asset = match self.asset(&path, kind, names, format) {
                Ok(new) => {
                    read_anew.insert(name.as_str());
                    // The old one has its pixels or its triangles at hand.
                    old.filter(|old| **old == new).cloned().or(Some(new))
                }
                Err(error) => {
                    damaged.push(error);
                    old.cloned()
                }
            };
            assets.extend(asset.map(|asset| (path, asset)));
        }
        let was_read = |name: &str| read_anew.contains(name);

        let mut document = Document::from_parts(Arc::new(settings), assets);
        respell_code(&mut document);
        if format == 1 {
            migration::identify_project(&mut document);
            self.rewrite(PROJECT_FILE);
        }
        let layout = self.layout(&document, known_layout, was_read);
        take_in_unlisted(&self, &mut document, &layout, names, was_read);

        let Notes {
            mut conflicts, chores, ..
        } = std::mem::take(&mut *self.notes());
        let is_fresh = |conflict: &Conflict| conflict.file == PROJECT_FILE || was_read(&owner(&conflict.file));
        let has_its_asset =
            |conflict: &&Conflict| conflict.asset().is_some_and(|path| document.assets.contains_key(&path));
        conflicts.retain(is_fresh);
        conflicts.extend(
            known
                .settings
                .conflicts
                .iter()
                .filter(has_its_asset)
                .filter(|old| !is_fresh(old))
                .cloned(),
        );
        conflicts.sort_by(Conflict::order);
        for (_, scene) in document.scenes().filter(|(path, _)| was_read(path.as_str())) {
            damaged.extend(layout.faults(scene).map(|(_, fault)| fault.clone()));
        }
        Arc::make_mut(&mut document.settings).conflicts = conflicts;
        document.damaged = damaged.into();
        Ok(Found {
            document,
            layout,
            chores,
        })
    }

    /// A scene whose file was copied lists the regions of its original, and is given files of its own by the next save.
    fn layout(&self, document: &Document, known: &Layout, was_read: impl Fn(&str) -> bool) -> Layout {
        let mut layout = known.clone();
        let mut scenes: Vec<_> = document.scenes().collect();
        scenes.sort_by_key(|(path, _)| path.as_str().len());
        let mut claimed = BTreeSet::new();
        for (path, scene) in scenes {
            if was_read(path.as_str()) {
                layout.set(scene, self.notes().layouts.remove(path).unwrap_or_default());
            }
            if layout.file_names(scene).any(|name| claimed.contains(name)) {
                layout.set(scene, SceneLayout::new());
                self.rewrite(path.as_str());
            }
            claimed.extend(layout.file_names(scene).cloned());
        }
        layout
    }
}

/// A script or a shader is a component that is named by its path. macOS spells the accents in file names its own way,
/// so entities are given the spelling that the file has here.
fn respell_code(document: &mut Document) {
    let has_accents = |(path, asset): (&AssetPath, &Asset)| asset.kind().is_code() && !path.as_str().is_ascii();
    if !document.assets().any(has_accents) {
        return;
    }
    let spelling = |component: &Component| {
        let path = component
            .code(AssetKind::Script)
            .or_else(|| component.code(AssetKind::Shader))?;
        document
            .locate(&path)
            .map(|(found, _)| found.clone())
            .filter(|found| *found != path)
    };
    let mut patches = Vec::new();
    for (path, scene) in document.scenes() {
        for entity in scene
            .entities()
            .filter(|entity| entity.components().iter().any(|part| spelling(part).is_some()))
        {
            let mut respelled = crate::Entity::clone(entity);
            for component in entity.components() {
                if let Some(name) = spelling(component) {
                    respelled.remove(component.name());
                    respelled.insert(Component::untyped(name.as_str(), component.to_value()));
                }
            }
            patches.push(crate::Patch::put(path, respelled));
        }
    }
    for mut patch in patches {
        document.apply(&mut patch);
    }
}

/// With the format of the project.
fn settings(mut value: Value) -> Result<(Settings, u64)> {
    let fail = |cause: String| Error::new(PROJECT_FILE, cause);
    match value
        .as_object_mut()
        .and_then(|fields| fields.remove("format")?.as_u64())
    {
        Some(format @ 1..=FORMAT) => Ok((from_value(value).map_err(fail)?, format)),
        Some(newer) if newer > FORMAT => Err(fail(format!(
            "the project has format {newer}, and this Backlot reads up to format {FORMAT}; update Backlot"
        ))),
        _ => Err(fail(
            "this is not a Backlot project: it names no known \"format\"".into(),
        )),
    }
}

/// For each kind of JSON file but scenes and regions: a value in its canonical form, or `None` if it is of another kind.
pub(crate) fn canonical(value: &Value) -> [Option<Value>; 7] {
    fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
        from_value(value.clone()).ok()
    }
    let identified = |mut asset: Asset| {
        asset.identify(&mut NewIds::Derived);
        Source::of(&asset, &Layout::default())
    };
    let sources = [
        settings(value.clone())
            .ok()
            .map(|(settings, _)| Source::Settings(Arc::new(settings))),
        read(value).map(Asset::TileSet).map(identified),
        read(value).map(Asset::Clip).map(identified),
        read(value).map(Asset::Machine).map(identified),
        read(value).map(Source::Material),
        read(value).map(Source::ImageSettings),
        read(value).map(Source::ModelSettings),
    ];
    sources.map(|source| Some(source?.value()))
}

impl Document {
    /// Fails if any file cannot be read.
    pub fn from_files(files: &Files) -> Result<Self> {
        let read = |name: &str| files.get(name).cloned().map_or_else(|| nothing(name), Ok);
        let document = Self::read(&Vec::from_iter(files.keys().cloned()), &read)?;
        document.damaged.first().cloned().map_or(Ok(document), Err)
    }

    /// The settings, and the assets that `names` lists in their order, from wherever `read` finds a file by its path.
    pub fn read(names: &[String], read: Read) -> Result<Self> {
        Ok(Reading::new(read)
            .project(names, (&Self::new(""), &Layout::default()), |_| true)?
            .document)
    }
}

/// One that lists no regions.
pub(crate) fn scene_of(path: &AssetPath, value: &Value) -> Result<crate::Scene> {
    scene_file::read(path, value.to_string().as_bytes(), &Reading::new(&nothing))
}
