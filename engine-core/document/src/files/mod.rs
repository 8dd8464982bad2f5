//! A document as files. docs/file-format.md describes them.

mod journal;
mod json;
pub mod pack;
mod scene_file;
mod store;
mod tile_text;

pub use journal::write_atomically;
pub use json::{decode_text, parse_json, to_canonical_json};
pub(crate) use json::{from_value, to_value};
pub use store::Store;

use crate::{
    Animation, Asset, AssetKind, AssetPath, Document, Error, Image, ImageSettings, Machine, Material, Model,
    ModelSettings, Region, Result, Scene, Settings, TileSet,
};
use glam::IVec2;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub const PROJECT_FILE: &str = "backlot.json";
/// The version of the project format that this build writes, and the newest that it reads.
const FORMAT: u64 = 1;

/// The contents of a project's files, by their path in it.
pub type Files = BTreeMap<String, Arc<[u8]>>;

/// What one file is written from. Comparing these tells which files a save can skip.
#[derive(Clone)]
enum Source {
    Settings(Arc<Settings>),
    Scene(Arc<Scene>),
    Region(IVec2, Arc<Region>),
    TileSet(Arc<TileSet>),
    Material(Arc<Material>),
    Clip(Arc<Animation>),
    Machine(Arc<Machine>),
    /// An image, a model or a blob, as its author saved it.
    Foreign(Arc<[u8]>),
    ImageSettings(ImageSettings),
    ModelSettings(ModelSettings),
}

impl Source {
    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Settings(a), Self::Settings(b)) => a == b,
            (Self::Scene(a), Self::Scene(b)) => Arc::ptr_eq(a, b) || scene_file::same_file(a, b),
            (Self::Region(_, a), Self::Region(_, b)) => a == b,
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
        let value = match self {
            Self::Foreign(bytes) => return bytes.clone(),
            Self::Material(material) => json::changed_fields(&**material),
            Self::Clip(clip) => json::changed_fields(&**clip),
            Self::Machine(machine) => machine_value(machine),
            Self::ModelSettings(settings) => json::changed_fields(settings),
            Self::Settings(settings) => json::joined(json!({ "format": FORMAT }), json::changed_fields(&**settings)),
            Self::Scene(scene) => scene_file::write(scene),
            Self::Region(origin, region) => scene_file::write_region(*origin, region),
            Self::TileSet(set) => tile_set_value(set),
            Self::ImageSettings(settings) => json::changed_fields(settings),
        };
        json::write(&value).into_bytes().into()
    }
}

fn tile_set_value(set: &TileSet) -> Value {
    let mut value = json::changed_fields(set);
    if let Some(tiles) = value.get_mut("tiles") {
        let written = |(id, tile): (&crate::TileId, &crate::Tile)| {
            let mut value = json::changed_fields(tile);
            // The designer's numbers are not `f32`s, so they go in as they are.
            value.get_mut("components").into_iter().for_each(|components| *components = json!(tile.components));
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
    json!({ "name": machine.name, "layers": Vec::from_iter(machine.layers.iter().map(layer)) })
}

fn settings_file(asset: &AssetPath) -> String {
    format!("{asset}.json")
}

/// The settings that lie beside an image or a model.
fn read_beside<T: Default + serde::de::DeserializeOwned>(asset: &AssetPath, names: &[String], read: Read) -> Result<T> {
    let beside = settings_file(asset);
    if names.binary_search(&beside).is_ok() { read_values(&beside, &read(&beside)?) } else { Ok(T::default()) }
}

fn read_values<T: serde::de::DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    from_value(parse_json(name, bytes)?).map_err(|cause| Error::new(name, cause))
}

fn sources(document: &Document) -> BTreeMap<String, Source> {
    let mut sources = BTreeMap::from([(PROJECT_FILE.to_owned(), Source::Settings(document.settings.clone()))]);
    for (path, asset) in document.assets() {
        let source = match asset {
            Asset::Scene(scene) => {
                let regions = scene_file::region_files(path, scene);
                sources.extend(regions.map(|(file, origin, region)| (file, Source::Region(origin, region.clone()))));
                Source::Scene(scene.clone())
            }
            Asset::TileSet(set) => Source::TileSet(set.clone()),
            Asset::Image(image) => {
                if *image.settings() != ImageSettings::default() {
                    sources.insert(settings_file(path), Source::ImageSettings(image.settings().clone()));
                }
                Source::Foreign(image.bytes().clone())
            }
            Asset::Model(model) => {
                if *model.settings() != ModelSettings::default() {
                    sources.insert(settings_file(path), Source::ModelSettings(model.settings().clone()));
                }
                Source::Foreign(model.bytes().clone())
            }
            Asset::Material(material) => Source::Material(material.clone()),
            Asset::Clip(clip) => Source::Clip(clip.clone()),
            Asset::Machine(machine) => Source::Machine(machine.clone()),
            Asset::Blob(blob) => Source::Foreign(blob.bytes().clone()),
        };
        sources.insert(path.to_string(), source);
    }
    sources
}

/// Reads one file of a project. Errors name it by its path in the project.
type Read<'a> = &'a (dyn Fn(&str) -> Result<Arc<[u8]>> + Sync);

/// Maps items in their order, on all cores where there are threads.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Asking the system takes several of its calls.
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let cores = CORES.min(items.len() / 4);
    if cores < 2 {
        return items.iter().map(work).collect();
    }
    // Each takes every so many items, since heavy ones lie together.
    let share = |first: usize| items.iter().skip(first).step_by(cores).map(&work).collect::<Vec<_>>().into_iter();
    let mut shares: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|first| scope.spawn(move || share(first))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    (0..items.len()).filter_map(|index| shares[index % cores].next()).collect()
}

fn read_settings(bytes: &[u8]) -> Result<Settings> {
    let mut value: Value = parse_json(PROJECT_FILE, bytes)?;
    let fail = |cause: String| Err(Error::new(PROJECT_FILE, cause));
    match value.as_object_mut().and_then(|fields| fields.remove("format")?.as_u64()) {
        Some(FORMAT) => from_value(value).or_else(fail),
        Some(newer) if newer > FORMAT => fail(format!(
            "the project has format {newer}, and this Backlot reads up to format {FORMAT}; update Backlot"
        )),
        _ => fail("this is not a Backlot project: it names no known \"format\"".into()),
    }
}

/// `names` is sorted.
fn read_document(names: &[String], read: Read) -> Result<Document> {
    let settings = Arc::new(read_settings(&read(PROJECT_FILE)?)?);
    let mut assets = BTreeMap::new();
    for name in names {
        let Some((kind, _)) = AssetKind::of(name) else { continue };
        let path = AssetPath::try_from(name.clone()).map_err(|cause| Error::new(name, cause))?;
        let bytes = read(name)?;
        let asset = match kind {
            AssetKind::Scene => Asset::Scene(Arc::new(scene_file::read(&path, &bytes, read)?)),
            AssetKind::TileSet => Asset::TileSet(Arc::new(parse_json(name, &bytes)?)),
            AssetKind::Clip => Asset::Clip(Arc::new(parse_json(name, &bytes)?)),
            AssetKind::Machine => Asset::Machine(Arc::new(parse_json(name, &bytes)?)),
            AssetKind::Image => Asset::Image(Image::new(bytes, read_beside::<ImageSettings>(&path, names, read)?)),
            AssetKind::Model => Asset::Model(Model::new(bytes, read_beside(&path, names, read)?)),
            AssetKind::Material => Asset::Material(Arc::new(read_values(name, &bytes)?)),
            AssetKind::Sound | AssetKind::Font | AssetKind::Script | AssetKind::Shader | AssetKind::Table => {
                Asset::Blob(crate::Blob::new(kind, bytes))
            }
        };
        assets.insert(path, asset);
    }
    Ok(Document::from_parts(settings, assets))
}

impl Document {
    /// Every file of the project in its canonical form.
    pub fn to_files(&self) -> Files {
        sources(self).into_iter().map(|(name, source)| (name, source.bytes())).collect()
    }

    pub fn from_files(files: &Files) -> Result<Self> {
        let read = |name: &str| files.get(name).cloned().ok_or_else(|| Error::new(name, "the file is missing"));
        read_document(&files.keys().cloned().collect::<Vec<_>>(), &read)
    }
}
