//! Turns a document into its files.

use super::layout::{DELETED, FOLDER, Layout, SceneLayout};
use super::scene_file;
use crate::assets::{
    Animation, Asset, ImageSettings, Language, Layer, Link, Machine, Material, ModelSettings, RuleGroup, Theme, Tile,
    TileSet,
};
use crate::base::{AssetPath, PROJECT_FILE, is_region, json, settings_file};
use crate::project::{Conflict, Document, Settings};
use crate::scene::Scene;
use crate::storage::Files;
use crate::tiles::{Region, write_region};
use glam::IVec2;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The version of the project format that this build writes, and the newest that it reads.
pub(super) const FORMAT: u64 = 2;

/// What one file is written from. Comparing these tells which files a save can skip.
#[derive(Clone)]
pub(crate) enum Source {
    Settings(Arc<Settings>),
    Scene(Arc<Scene>, Arc<SceneLayout>),
    Region {
        /// Its first cell.
        origin: IVec2,
        cells: Option<Arc<Region>>,
        /// The tile sets of its layer.
        sets: Arc<[AssetPath]>,
    },
    TileSet(Arc<TileSet>),
    Material(Arc<Material>),
    Clip(Arc<Animation>),
    Machine(Arc<Machine>),
    RuleGroup(Arc<RuleGroup>),
    Theme(Arc<Theme>),
    Language(Arc<Language>),
    Link(Arc<Link>),
    /// An image, a model or a blob, as its author saved it.
    Foreign(Arc<[u8]>),
    ImageSettings(ImageSettings),
    ModelSettings(ModelSettings),
    Conflicted(Box<Source>, Vec<Conflict>),
}

/// By the files' paths in the project.
pub(crate) type Sources = BTreeMap<String, Source>;

impl Source {
    /// That of the asset's own file.
    pub(super) fn of(asset: &Asset, layout: &Layout) -> Self {
        match asset {
            Asset::Scene(scene) => Self::Scene(scene.clone(), layout.of(scene)),
            Asset::TileSet(set) => Self::TileSet(set.clone()),
            Asset::Image(image) => Self::Foreign(image.bytes().clone()),
            Asset::Model(model) => Self::Foreign(model.bytes().clone()),
            Asset::Material(material) => Self::Material(material.clone()),
            Asset::Clip(clip) => Self::Clip(clip.clone()),
            Asset::Machine(machine) => Self::Machine(machine.clone()),
            Asset::RuleGroup(group) => Self::RuleGroup(group.clone()),
            Asset::Theme(theme) => Self::Theme(theme.clone()),
            Asset::Language(language) => Self::Language(language.clone()),
            Asset::Link(link) => Self::Link(link.clone()),
            Asset::Blob(blob) => Self::Foreign(blob.bytes().clone()),
        }
    }

    /// Whether both give the same file.
    pub(crate) fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Settings(a), Self::Settings(b)) => a == b,
            (Self::Scene(a, a_layout), Self::Scene(b, b_layout)) => {
                (Arc::ptr_eq(a, b) && a_layout == b_layout) || scene_file::same_file(a, a_layout, b, b_layout)
            }
            (
                Self::Region {
                    cells: a, sets: a_sets, ..
                },
                Self::Region {
                    cells: b, sets: b_sets, ..
                },
            ) => a == b && a_sets.iter().zip(b_sets.iter()).all(|(a, b)| a == b),
            (Self::Conflicted(a, a_conflicts), Self::Conflicted(b, b_conflicts)) => {
                a.same(b) && a_conflicts == b_conflicts
            }
            (Self::TileSet(a), Self::TileSet(b)) => a == b,
            (Self::Material(a), Self::Material(b)) => a == b,
            (Self::Clip(a), Self::Clip(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Machine(a), Self::Machine(b)) => a == b,
            (Self::RuleGroup(a), Self::RuleGroup(b)) => a == b,
            (Self::Theme(a), Self::Theme(b)) => a == b,
            (Self::Language(a), Self::Language(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Link(a), Self::Link(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::ModelSettings(a), Self::ModelSettings(b)) => a == b,
            (Self::Foreign(a), Self::Foreign(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::ImageSettings(a), Self::ImageSettings(b)) => a == b,
            _ => false,
        }
    }

    pub(crate) fn bytes(&self) -> Arc<[u8]> {
        match self {
            Self::Foreign(bytes) => bytes.clone(),
            _ => json::write(&self.value()).into_bytes().into(),
        }
    }

    pub(super) fn value(&self) -> Value {
        match self {
            Self::Foreign(_) => Value::Null,
            Self::Conflicted(source, conflicts) => json::joined(source.value(), json!({ Conflict::KEY: conflicts })),
            Self::Material(material) => json::changed_fields(&**material),
            Self::Clip(clip) => json::changed_fields(&**clip),
            Self::Machine(machine) => machine_value(machine),
            Self::RuleGroup(group) => rule_group_value(group),
            Self::Theme(theme) => json::changed_fields(&**theme),
            Self::Language(language) => json::to_value(&**language),
            Self::Link(link) => json::to_value(&**link),
            Self::ModelSettings(settings) => json::changed_fields(settings),
            Self::Settings(settings) => json::joined(
                json!({ "format": FORMAT }),
                super::scene_file::with_short_variables(&**settings),
            ),
            Self::Scene(scene, layout) => scene_file::write(scene, layout),
            Self::Region { origin, cells, sets } => write_region(*origin, cells.as_deref(), sets),
            Self::TileSet(set) => tile_set_value(set),
            Self::ImageSettings(settings) => json::changed_fields(settings),
        }
    }
}

fn tile_set_value(set: &TileSet) -> Value {
    let mut value = json::changed_fields(set);
    if let Some(tiles) = value.get_mut("tiles") {
        *tiles = set
            .tiles
            .iter()
            .map(|(id, tile)| (id.to_string(), tile_value(tile)))
            .collect();
    }
    if let Some(rules) = value.get_mut("rules") {
        *rules = set.rules.iter().map(json::changed_fields).collect();
    }
    value
}

fn tile_value(tile: &Tile) -> Value {
    let mut value = json::changed_fields(tile);
    // The designer's numbers are not `f32`s, so they go in as they are.
    if let Some(components) = value.get_mut("components") {
        *components = json!(tile.components);
    }
    value
}

/// Its parameters are written even if it has none, since they tell a merge what kind of file it is.
fn rule_group_value(group: &RuleGroup) -> Value {
    let rules = scene_file::write_component(&group.as_component());
    json::joined(json!({ "parameters": group.parameters }), rules)
}

fn machine_value(machine: &Machine) -> Value {
    let mut value = json::changed_fields(&Machine {
        mind: machine.mind,
        ..Machine::default()
    });
    value["name"] = json!(machine.name);
    value["layers"] = machine.layers.iter().map(layer_value).collect();
    value
}

fn layer_value(layer: &Layer) -> Value {
    let mut value = json::changed_fields(layer);
    value["states"] = layer.states.iter().map(json::changed_fields).collect();
    value["transitions"] = layer.transitions.iter().map(json::changed_fields).collect();
    value
}

/// The files of a scene's regions, but for those that could not be read.
pub(crate) fn region_sources<'a>(scene: &'a Scene, layout: &'a Layout) -> impl Iterator<Item = (String, Source)> {
    let readable = layout.files(scene).filter(|(_, _, file)| file.fault.is_none());
    readable.map(|(layer, place, file)| {
        let origin = place.origin();
        let source = Source::Region {
            origin,
            cells: layer.tiles.region(origin).cloned(),
            sets: layer.tiles.sets().into(),
        };
        (file.name.clone(), source)
    })
}

pub(crate) fn sources(document: &Document, layout: &Layout) -> Sources {
    let mut sources = Sources::new();
    sources.insert(PROJECT_FILE.to_owned(), Source::Settings(document.settings.clone()));
    for (path, asset) in document.assets() {
        sources.insert(path.to_string(), Source::of(asset, layout));
        match asset {
            Asset::Scene(scene) => sources.extend(region_sources(scene, layout)),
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

/// Every file of a project in its canonical form.
pub(crate) fn to_files(document: &Document) -> Files {
    let layout = Layout::default().following(&Document::new(""), document);
    sources(document, &layout)
        .into_iter()
        .map(|(name, source)| (name, source.bytes()))
        .collect()
}

/// The files of a project for a program to read: without line breaks, and with all tiles in their scenes' files.
pub(crate) fn whole_files(document: &Document) -> Files {
    let mut files = Files::new();
    for (name, source) in sources(document, &Layout::default()) {
        let bytes = match source {
            Source::Foreign(bytes) => bytes,
            _ => source.value().to_string().as_bytes().into(),
        };
        files.insert(name, bytes);
    }
    files
}

/// What a region's file becomes when its layer is deleted, if it is from format 1. A branch of that format paints
/// without changing the scene, so this file is the only place where git can see that both sides have changed the layer.
pub(crate) fn marked_as_deleted(name: &str, source: &Source) -> Option<Arc<[u8]>> {
    if name.starts_with(FOLDER) || !is_region(name) {
        return None;
    }
    let mut file: Value = serde_json::from_slice(&source.bytes()).ok()?;
    file[DELETED] = true.into();
    Some(json::write(&file).into_bytes().into())
}
