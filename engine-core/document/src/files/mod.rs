//! A document as files. docs/file-format.md describes them.

mod backups;
mod git;
mod journal;
pub(crate) mod json;
mod migration;
pub mod pack;
mod reading;
#[cfg(not(target_family = "wasm"))]
mod recovery;
pub(crate) mod regions;
pub(crate) mod scene_file;
mod schema;
mod store;
pub(crate) mod tile_text;
mod tiles_file;

pub use backups::{Backup, Backups};
pub use git::{is_in_git, write_git_files};
pub use journal::{inside, write_atomically};
pub use json::{decode_text, decode_text_as, parse_json, to_canonical_json};
pub(crate) use json::{from_value, to_value};
pub(crate) use reading::{Reading, canonical, nothing, scene_of};
#[cfg(not(target_family = "wasm"))]
pub use recovery::{Abandoned, Recorder};
pub use schema::schemas;
pub use store::Store;

use crate::{
    Animation, Asset, AssetKind, AssetPath, Conflict, Document, ImageSettings, Machine, Material, ModelSettings,
    Region, Scene, Settings, TileSet,
};
use glam::IVec2;
use regions::{Layout, SceneLayout};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const PROJECT_FILE: &str = "backlot.json";
/// The version of the project format that this build writes, and the newest that it reads.
const FORMAT: u64 = 2;

/// The contents of a project's files, by their path in it.
pub type Files = BTreeMap<String, Arc<[u8]>>;

/// What one file is written from. Comparing these tells which files a save can skip.
#[derive(Clone)]
enum Source {
    Settings(Arc<Settings>),
    Scene(Arc<Scene>, Arc<SceneLayout>),
    /// With its first cell, and the tile sets of its layer.
    Region(IVec2, Option<Arc<Region>>, Arc<[AssetPath]>),
    TileSet(Arc<TileSet>),
    Material(Arc<Material>),
    Clip(Arc<Animation>),
    Machine(Arc<Machine>),
    /// An image, a model or a blob, as its author saved it.
    Foreign(Arc<[u8]>),
    ImageSettings(ImageSettings),
    ModelSettings(ModelSettings),
    Conflicted(Box<Source>, Vec<Conflict>),
}

impl Source {
    /// That of the asset's own file.
    fn of(asset: &Asset, layout: &Layout) -> Self {
        match asset {
            Asset::Scene(scene) => Self::Scene(scene.clone(), layout.of(scene)),
            Asset::TileSet(set) => Self::TileSet(set.clone()),
            Asset::Image(image) => Self::Foreign(image.bytes().clone()),
            Asset::Model(model) => Self::Foreign(model.bytes().clone()),
            Asset::Material(material) => Self::Material(material.clone()),
            Asset::Clip(clip) => Self::Clip(clip.clone()),
            Asset::Machine(machine) => Self::Machine(machine.clone()),
            Asset::Blob(blob) => Self::Foreign(blob.bytes().clone()),
        }
    }

    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Settings(a), Self::Settings(b)) => a == b,
            (Self::Scene(a, old), Self::Scene(b, new)) => {
                (Arc::ptr_eq(a, b) && old == new) || scene_file::same_file((a, old), (b, new))
            }
            (Self::Region(_, a, old), Self::Region(_, b, new)) => {
                a == b && old.iter().zip(&**new).all(|(old, new)| old == new)
            }
            (Self::Conflicted(a, old), Self::Conflicted(b, new)) => a.same(b) && old == new,
            (Self::TileSet(a), Self::TileSet(b)) => a == b,
            (Self::Material(a), Self::Material(b)) => a == b,
            (Self::Clip(a), Self::Clip(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Machine(a), Self::Machine(b)) => a == b,
            (Self::ModelSettings(a), Self::ModelSettings(b)) => a == b,
            (Self::Foreign(a), Self::Foreign(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::ImageSettings(a), Self::ImageSettings(b)) => a == b,
            _ => false,
        }
    }

    fn bytes(&self) -> Arc<[u8]> {
        if let Self::Foreign(bytes) = self {
            bytes.clone()
        } else {
            json::write(&self.value()).into_bytes().into()
        }
    }

    fn value(&self) -> Value {
        match self {
            Self::Foreign(_) => Value::Null,
            Self::Conflicted(source, conflicts) => json::joined(source.value(), json!({ Conflict::KEY: conflicts })),
            Self::Material(material) => json::changed_fields(&**material),
            Self::Clip(clip) => json::changed_fields(&**clip),
            Self::Machine(machine) => machine_value(machine),
            Self::ModelSettings(settings) => json::changed_fields(settings),
            Self::Settings(settings) => json::joined(json!({ "format": FORMAT }), json::changed_fields(&**settings)),
            Self::Scene(scene, layout) => scene_file::write(scene, layout),
            Self::Region(origin, region, sets) => tiles_file::write_region(*origin, region.as_deref(), sets),
            Self::TileSet(set) => tile_set_value(set),
            Self::ImageSettings(settings) => json::changed_fields(settings),
        }
    }
}

fn tile_set_value(set: &TileSet) -> Value {
    let mut value = json::changed_fields(set);
    if let Some(tiles) = value.get_mut("tiles") {
        let written = |(id, tile): (&crate::TileId, &crate::Tile)| {
            let mut value = json::changed_fields(tile);
            // The designer's numbers are not `f32`s, so they go in as they are.
            value
                .get_mut("components")
                .into_iter()
                .for_each(|components| *components = json!(tile.components));
            (id.to_string(), value)
        };
        *tiles = set.tiles.iter().map(written).collect();
    }
    if let Some(rules) = value.get_mut("rules") {
        *rules = set.rules.iter().map(json::changed_fields).collect();
    }
    value
}

fn machine_value(machine: &Machine) -> Value {
    let layer = |layer: &crate::Layer| {
        let mut value = json::changed_fields(layer);
        value["states"] = layer.states.iter().map(json::changed_fields).collect();
        value["transitions"] = layer.transitions.iter().map(json::changed_fields).collect();
        value
    };
    let mut value = json::changed_fields(&Machine {
        mind: machine.mind,
        ..Machine::default()
    });
    (value["name"], value["layers"]) = (json!(machine.name), machine.layers.iter().map(layer).collect());
    value
}

fn settings_file(asset: &AssetPath) -> String {
    format!("{asset}.json")
}

/// The asset that a file is, or belongs to. For a region's file it is the folder of such files.
pub(crate) fn owner(file: &str) -> String {
    let has_settings = |asset: &&str| matches!(AssetKind::of(asset), Some((AssetKind::Image | AssetKind::Model, _)));
    regions::folder_of(file)
        .or(file.strip_suffix(".json").filter(has_settings))
        .unwrap_or(file)
        .to_owned()
}

fn sources(document: &Document, layout: &Layout) -> BTreeMap<String, Source> {
    let mut sources = BTreeMap::from([(PROJECT_FILE.to_owned(), Source::Settings(document.settings.clone()))]);
    for (path, asset) in document.assets() {
        sources.insert(path.to_string(), Source::of(asset, layout));
        match asset {
            Asset::Scene(scene) => sources.extend(layout.sources(scene)),
            Asset::Image(image) if *image.settings() != ImageSettings::default() => {
                sources.insert(settings_file(path), Source::ImageSettings(image.settings().clone()));
            }
            Asset::Model(model) if *model.settings() != ModelSettings::default() => {
                sources.insert(settings_file(path), Source::ModelSettings(model.settings().clone()));
            }
            _ => {}
        }
    }
    for conflict in &document.settings.conflicts {
        match sources.get_mut(&conflict.file) {
            Some(Source::Conflicted(_, all)) => all.push(conflict.clone()),
            Some(source) => *source = Source::Conflicted(Box::new(source.clone()), vec![conflict.clone()]),
            None => {}
        }
    }
    sources
}

impl Document {
    /// Every file of the project in its canonical form.
    pub fn to_files(&self) -> Files {
        let layout = Layout::default().following(&Self::new(""), self);
        sources(self, &layout)
            .into_iter()
            .map(|(name, source)| (name, source.bytes()))
            .collect()
    }

    /// The same with all tiles in their scenes' files.
    pub(crate) fn to_whole_files(&self) -> Files {
        let bytes = |source: Source| match source {
            Source::Foreign(bytes) => bytes,
            _ => source.value().to_string().as_bytes().into(),
        };
        sources(self, &Layout::default())
            .into_iter()
            .map(|(name, source)| (name, bytes(source)))
            .collect()
    }
}
