//! Reads a project's files into a document. A file that cannot be read is noted, and the rest are read all the same.

use super::layout::{Layout, SceneLayout};
use super::namesakes::{self, Namesakes};
use super::notes::{Chores, Reading};
use super::regions::{settle_cells, take_in_unlisted};
use super::writing::{FORMAT, Source};
use super::{migration, scene_file};
use crate::assets::{Asset, Blob, Image, Model};
use crate::base::{AssetKind, AssetPath, Cause, Error, PROJECT_FILE, Result, from_value, owner, settings_file};
use crate::project::{Conflict, Document, NewIds, Patch, Settings};
use crate::scene::{Component, Entity};
use crate::storage::{FileSystem, Files};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A project, and how its files lie.
pub(crate) struct Found {
    pub document: Document,
    pub layout: Layout,
    pub chores: Chores,
}

/// Fails if any file cannot be read.
pub(crate) fn from_files(files: &Files) -> Result<Document> {
    let names: Vec<String> = files.keys().cloned().collect();
    let document = read_document(files, &names)?;
    match document.damaged.first() {
        Some(error) => Err(error.clone()),
        None => Ok(document),
    }
}

/// The settings, and the assets that `names` lists in their order.
pub(crate) fn read_document(files: &dyn FileSystem, names: &[String]) -> Result<Document> {
    let found = read_project(files, names, &Document::new(""), &Layout::default(), |_| true)?;
    Ok(found.document)
}

/// `names` is sorted. What is not `wanted` is as in `known`, and so is what cannot be read.
pub(crate) fn read_project(
    files: &dyn FileSystem,
    names: &[String],
    known: &Document,
    known_layout: &Layout,
    wanted: impl Fn(&str) -> bool,
) -> Result<Found> {
    let mut reading = Reading::new(files);
    let (settings, format) = read_settings(reading.parse(PROJECT_FILE)?)?;
    if format > 1 {
        reading.namesakes = Namesakes::renamed_in(&settings);
    }
    let mut assets = known.assets.clone();
    assets.retain(|path, _| !wanted(path.as_str()));
    let mut damaged = known.damaged.to_vec();
    damaged.retain(|error| !wanted(&owner(&error.file)));
    let mut read_anew = BTreeSet::new();
    for name in names.iter().filter(|name| wanted(name)) {
        let Some((kind, _)) = AssetKind::of(name) else { continue };
        let path = match AssetPath::try_from(name.clone()) {
            Ok(path) if path.as_str() == name => path,
            _ => {
                damaged.push(Error::of(name, Cause::BadFileName));
                continue;
            }
        };
        let old = known.assets.get(&path);
        match read_asset(&reading, &path, kind, names, format) {
            Ok(new) => {
                read_anew.insert(name.as_str());
                // The old one has its pixels or its triangles at hand.
                assets.insert(path, old.filter(|old| **old == new).cloned().unwrap_or(new));
            }
            Err(error) => {
                damaged.push(error);
                if let Some(old) = old {
                    assets.insert(path, old.clone());
                }
            }
        }
    }
    let was_read = |name: &str| read_anew.contains(name);

    let mut document = Document::from_parts(Arc::new(settings), assets);
    respell_code(&mut document);
    if format == 1 {
        namesakes::rename_in_assets(&mut document, &reading);
        migration::keep_whole_export(&mut document);
        super::declaring::declare_variables(&mut document);
        migration::identify_project(&mut document);
        reading.rewrite(PROJECT_FILE);
    }
    let layout = found_layout(&reading, &document, known_layout, was_read);
    take_in_unlisted(&reading, &mut document, &layout, names, was_read);
    for (path, scene) in document.scenes() {
        if was_read(path.as_str()) {
            damaged.extend(layout.faults(scene).map(|(_, fault)| fault.clone()));
        }
    }
    document.damaged = damaged.into();

    let notes = std::mem::take(&mut *reading.notes());
    let conflicts = present_conflicts(&document, notes.conflicts, &known.settings.conflicts, was_read);
    Arc::make_mut(&mut document.settings).conflicts = conflicts;
    Ok(Found {
        document,
        layout,
        chores: notes.chores,
    })
}

/// Those `found` in the files that were read, and the `old` ones of the other assets.
fn present_conflicts(
    document: &Document,
    mut found: Vec<Conflict>,
    old: &[Conflict],
    was_read: impl Fn(&str) -> bool,
) -> Vec<Conflict> {
    let is_fresh = |conflict: &Conflict| conflict.file == PROJECT_FILE || was_read(&owner(&conflict.file));
    found.retain(is_fresh);
    for conflict in old {
        let has_its_asset = conflict.asset().is_some_and(|path| document.assets.contains_key(&path));
        if has_its_asset && !is_fresh(conflict) {
            found.push(conflict.clone());
        }
    }
    found.sort_by(Conflict::order);
    found
}

fn read_asset(reading: &Reading, path: &AssetPath, kind: AssetKind, names: &[String], format: u64) -> Result<Asset> {
    let name = path.as_str();
    let mut asset = match kind {
        AssetKind::Scene => {
            let mut scene = scene_file::read(path, &reading.json(name)?, reading)?;
            if settle_cells(path, &mut scene, &mut reading.notes().conflicts) {
                reading.rewrite(name);
            }
            return Ok(Asset::Scene(Arc::new(scene)));
        }
        AssetKind::TileSet => Asset::TileSet(reading.parse(name)?),
        AssetKind::Clip => Asset::Clip(reading.parse(name)?),
        AssetKind::Machine => Asset::Machine(reading.parse(name)?),
        AssetKind::RuleGroup => Asset::RuleGroup(reading.fields(name)?),
        AssetKind::Link => Asset::Link(reading.parse(name)?),
        AssetKind::Image => Asset::Image(Image::new(reading.bytes(name)?, settings_beside(reading, path, names)?)),
        AssetKind::Model => Asset::Model(Model::new(reading.bytes(name)?, settings_beside(reading, path, names)?)),
        AssetKind::Material => Asset::Material(reading.fields(name)?),
        AssetKind::Theme => Asset::Theme(reading.fields(name)?),
        AssetKind::Language => Asset::Language(reading.parse(name)?),
        AssetKind::Sound
        | AssetKind::Font
        | AssetKind::Script
        | AssetKind::Shader
        | AssetKind::Table
        | AssetKind::Dialogue => Asset::Blob(Blob::new(kind, reading.bytes(name)?)),
    };
    if format == 1
        && let Some(converted) = migration::as_utf8(path, &asset)
    {
        asset = converted;
        reading.rewrite(name);
        reading.notes().chores.converted.insert(name.to_owned());
    }
    asset.identify(&mut NewIds::Derived);
    Ok(asset)
}

/// The settings that lie beside an image or a model.
fn settings_beside<T: Default + DeserializeOwned>(reading: &Reading, asset: &AssetPath, names: &[String]) -> Result<T> {
    let name = settings_file(asset);
    if names.binary_search(&name).is_ok() {
        reading.fields(&name)
    } else {
        Ok(T::default())
    }
}

/// A scene whose file was copied lists the regions of its original, and is given files of its own by the next save.
fn found_layout(reading: &Reading, document: &Document, known: &Layout, was_read: impl Fn(&str) -> bool) -> Layout {
    let mut layout = known.clone();
    let mut scenes: Vec<_> = document.scenes().collect();
    scenes.sort_by_key(|(path, _)| path.as_str().len());
    let mut claimed = BTreeSet::new();
    for (path, scene) in scenes {
        if was_read(path.as_str()) {
            layout.set(scene, reading.notes().layouts.remove(path).unwrap_or_default());
        }
        if layout.file_names(scene).any(|name| claimed.contains(name)) {
            layout.set(scene, SceneLayout::new());
            reading.rewrite(path.as_str());
        }
        claimed.extend(layout.file_names(scene).cloned());
    }
    layout
}

/// A script or a shader is a component that is named by its path. macOS spells the accents in file names its own way,
/// so entities are given the spelling that the file has here.
fn respell_code(document: &mut Document) {
    let has_accents = document
        .assets()
        .any(|(path, asset)| asset.kind().is_component() && !path.as_str().is_ascii());
    if !has_accents {
        return;
    }
    let other_spelling = |component: &Component| {
        let path = component
            .code(AssetKind::Script)
            .or_else(|| component.code(AssetKind::Shader))
            .or_else(|| component.code(AssetKind::RuleGroup))?;
        let (found, _) = document.locate(&path)?;
        (*found != path).then_some(found)
    };
    let mut patches = Vec::new();
    for (path, scene) in document.scenes() {
        for entity in scene.entities() {
            let mut respelled = None;
            for component in entity.components() {
                if let Some(name) = other_spelling(component) {
                    let respelled = respelled.get_or_insert_with(|| Entity::clone(entity));
                    respelled.remove(component.name());
                    respelled.insert(Component::untyped(name.as_str(), component.to_value()));
                }
            }
            if let Some(respelled) = respelled {
                patches.push(Patch::put(path, respelled));
            }
        }
    }
    for mut patch in patches {
        document.apply(&mut patch);
    }
}

/// With the format of the project.
fn read_settings(mut value: Value) -> Result<(Settings, u64)> {
    let format = value
        .as_object_mut()
        .and_then(|fields| fields.remove("format")?.as_u64());
    match format {
        Some(format @ 1..=FORMAT) => {
            let mut settings: Settings = from_value(value).map_err(|error| Error::of(PROJECT_FILE, error))?;
            if format == 1 {
                namesakes::rename_in_settings(&mut settings);
            }
            settings.identify(&mut NewIds::Derived);
            Ok((settings, format))
        }
        Some(found) if found > FORMAT => Err(Error::of(
            PROJECT_FILE,
            Cause::NewerFormat {
                found,
                supported: FORMAT,
            },
        )),
        _ => Err(Error::of(PROJECT_FILE, Cause::UnknownFormat)),
    }
}

/// The kinds of JSON file besides scenes and regions. Git gives a merge only the contents of one, so each kind is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Settings,
    TileSet,
    Clip,
    Machine,
    Material,
    ImageSettings,
    ModelSettings,
    RuleGroup,
    Theme,
    Language,
}

impl FileKind {
    pub(crate) const ALL: [Self; 10] = [
        Self::Settings,
        Self::TileSet,
        Self::Clip,
        Self::Machine,
        Self::Material,
        Self::ImageSettings,
        Self::ModelSettings,
        Self::RuleGroup,
        Self::Theme,
        Self::Language,
    ];

    /// A file as a save would write it, or `None` if it is of another kind.
    pub(crate) fn canonical(self, file: &Value) -> Option<Value> {
        let file = file.clone();
        let identified = |mut asset: Asset| {
            asset.identify(&mut NewIds::Derived);
            Source::of(&asset, &Layout::default())
        };
        let source = match self {
            Self::Settings => Source::Settings(Arc::new(read_settings(file).ok()?.0)),
            Self::TileSet => identified(Asset::TileSet(from_value(file).ok()?)),
            Self::Clip => identified(Asset::Clip(from_value(file).ok()?)),
            Self::Machine => identified(Asset::Machine(from_value(file).ok()?)),
            Self::RuleGroup => identified(Asset::RuleGroup(from_value(file).ok()?)),
            Self::Theme => Source::Theme(from_value(file).ok()?),
            Self::Language => Source::Language(from_value(file).ok()?),
            Self::Material => Source::Material(from_value(file).ok()?),
            Self::ImageSettings => Source::ImageSettings(from_value(file).ok()?),
            Self::ModelSettings => Source::ModelSettings(from_value(file).ok()?),
        };
        Some(source.value())
    }
}
