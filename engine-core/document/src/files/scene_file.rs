//! A scene's file, and the region files that its large tile layers spill into.

use super::Reading;
use super::json::{self, parse_json};
use super::tile_text::{parse_place, place_text, read_chunk, read_stacked, write_chunk, write_stacked};
use crate::{
    AssetPath, CHUNK, Chunk, Entity, Error, Id, Instance, Order, REGION, Region, Registry, Result, Scene, SceneKind,
    SceneProperties, Tiles, limits,
};
use glam::IVec2;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A layer with more chunks than this spills.
const INLINE_CHUNKS: usize = 64;
const MOST_CHUNKS: usize = (limits::CELLS / (CHUNK * CHUNK) as u64) as usize;

fn too_many_cells() -> String {
    format!("it has more than the limit of {} cells", limits::CELLS)
}

#[derive(Deserialize)]
struct SceneFile<'a> {
    kind: SceneKind,
    #[serde(default, borrow)]
    entities: Vec<EntityFile<'a>>,
    #[serde(flatten)]
    properties: Map<String, Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Entity")]
pub(super) struct EntityFile<'a> {
    id: Id,
    #[serde(default)]
    name: String,
    parent: Option<Id>,
    #[serde(default)]
    order: Order,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    locked: bool,
    prefab: Option<Arc<Instance>>,
    #[serde(default)]
    #[serde(borrow)]
    #[schemars(schema_with = "Registry::schema")]
    // Left as text, so that all cores can share the reading of them.
    components: BTreeMap<String, &'a RawValue>,
    #[serde(default)]
    tiles: TilesFile,
}

type Chunks = BTreeMap<String, Vec<String>>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Tiles")]
pub(super) struct TilesFile {
    sets: Vec<AssetPath>,
    chunks: Chunks,
    regions: Vec<String>,
    stacked: Vec<String>,
}

impl TilesFile {
    /// All but the regions.
    fn read(&self) -> std::result::Result<Tiles, String> {
        if self.sets.len() > crate::Cell::SLOTS {
            return Err(format!("it lists more than the limit of {} tile sets", crate::Cell::SLOTS));
        }
        if self.chunks.len() > MOST_CHUNKS {
            return Err(too_many_cells());
        }
        let mut tiles = Tiles::with_sets(self.sets.clone());
        self.chunks.iter().try_for_each(|(place, rows)| read_chunk(&mut tiles, place, rows))?;
        let stacked = self.stacked.iter().map(|text| read_stacked(text, self.sets.len()));
        tiles.stack(stacked.collect::<std::result::Result<Vec<_>, _>>()?);
        Ok(tiles)
    }
}

/// For saved stamps, which never spill.
impl serde::Serialize for Tiles {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        write_tiles(self, false).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tiles {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        TilesFile::deserialize(deserializer)?.read().map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Tiles {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        TilesFile::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        TilesFile::json_schema(generator)
    }
}

fn spills(tiles: &Tiles) -> bool {
    tiles.chunks().nth(INLINE_CHUNKS).is_some()
}

fn region_file(scene: &AssetPath, layer: Id, origin: IVec2) -> String {
    format!("{}{}.tiles/{layer}/{}_{}.json", scene.folder(), scene.stem(), origin.x / REGION, origin.y / REGION)
}

pub(super) fn region_files<'a>(path: &'a AssetPath, scene: &'a Scene) -> impl Iterator<Item = (String, super::Source)> {
    scene.entities().filter(|entity| spills(&entity.tiles)).flat_map(move |entity| {
        let sets: Arc<[AssetPath]> = entity.tiles.sets().into();
        entity.tiles.regions().map(move |(origin, region)| {
            (region_file(path, entity.id, origin), super::Source::Region(origin, region.clone(), sets.clone()))
        })
    })
}

/// Whether two scenes have the same scene file, whatever their region files hold.
pub(super) fn same_file(a: &Scene, b: &Scene) -> bool {
    let same =
        |(a, b): (&Arc<Entity>, &Arc<Entity>)| Arc::ptr_eq(a, b) || write_entity(a, true) == write_entity(b, true);
    (a.kind, &a.properties) == (b.kind, &b.properties)
        && a.entities().len() == b.entities().len()
        && a.entities().zip(b.entities()).all(same)
}

/// Unless it `may_spill`, the value holds all of its tiles.
pub(crate) fn write(scene: &Scene, may_spill: bool) -> Value {
    let mut file = json::joined(json!({ "kind": scene.kind }), json::changed_fields(&scene.properties));
    file["entities"] = scene.entities().map(|entity| write_entity(entity, may_spill)).collect();
    file
}

pub(crate) fn write_entity(entity: &Entity, may_spill: bool) -> Value {
    let components = entity.components().iter().map(|component| {
        let value = match Registry::built_in().get(component.name()) {
            Some(descriptor) => {
                let mut value = json::without(component.to_value(), &descriptor.default.to_value());
                let lists =
                    descriptor.form.fields.iter().filter(|field| matches!(field.kind, crate::FieldKind::List(_)));
                lists.for_each(|field| value.get_mut(&field.name).into_iter().for_each(|own| field.kind.prune(own)));
                value
            }
            None => component.to_value(),
        };
        (component.name().to_owned(), value)
    });
    let mut file = json!({
        "id": entity.id,
        "name": entity.name,
        "parent": entity.parent,
        "order": entity.order,
        "hidden": entity.hidden,
        "locked": entity.locked,
        "prefab": entity.prefab,
    });
    file["components"] = components.collect();
    file["tiles"] = write_tiles(&entity.tiles, may_spill && spills(&entity.tiles));
    json::without(file, &json!({ "hidden": false, "locked": false, "components": {}, "tiles": {} }))
}

fn write_tiles(tiles: &Tiles, spilled: bool) -> Value {
    let mut file = json!({ "sets": tiles.sets() });
    if spilled {
        file["regions"] = tiles.regions().map(|(origin, _)| place_text(origin / REGION)).collect();
    } else {
        file["chunks"] = write_chunks(tiles.chunks());
    }
    file["stacked"] = tiles.stacked(crate::CellRect::ALL).map(write_stacked).collect();
    json::without(file, &json!({ "sets": [], "chunks": {}, "stacked": [] }))
}

fn write_chunks<'a>(chunks: impl Iterator<Item = (IVec2, &'a Arc<Chunk>)>) -> Value {
    chunks.map(|(origin, chunk)| (place_text(origin / CHUNK), write_chunk(chunk))).collect()
}

/// It names its own tile sets, so that it can be merged without its scene.
pub(super) fn write_region(origin: IVec2, region: &Region, sets: &[AssetPath]) -> Value {
    let slots = |(_, chunk): (_, &Arc<Chunk>)| chunk.rows().flatten().map(|cell| cell.key()).max();
    let used = if sets.len() > 1 { region.chunks().filter_map(slots).max().unwrap_or(0) as usize >> 20 } else { 1 };
    json!({ "sets": sets[..used.min(sets.len())], "chunks": write_chunks(region.chunks().map(|(at, chunk)| (origin + at, chunk))) })
}

pub(super) fn read(path: &AssetPath, bytes: &[u8], reading: &Reading) -> Result<Scene> {
    let text = json::decode_text(path, bytes)?;
    let SceneFile { kind, entities, properties } = json::parse_text(path, &text)?;
    if entities.len() > limits::ENTITIES {
        return Err(Error::new(path, format!("it has more than the limit of {} entities", limits::ENTITIES)));
    }
    let mut scene = Scene::default();
    scene.kind = kind;
    scene.properties =
        json::from_value::<SceneProperties>(properties.into()).map_err(|cause| Error::new(path, cause))?;
    for entity in crate::in_parallel(&entities, |file| read_entity(path, file, reading).map(Arc::new)) {
        let entity = entity?;
        if scene.swap(entity.id, Some(entity.clone())).is_some() {
            return Err(fault(path, &entity, "another entity has the same id"));
        }
    }
    let mut in_tree = HashMap::new();
    for entity in scene.descendants(None) {
        let depth = entity.parent.and_then(|parent| in_tree.get(&parent)).map_or(1, |above| above + 1);
        if depth > limits::DEPTH {
            return Err(fault(path, entity, format!("it lies deeper than the limit of {} parents", limits::DEPTH)));
        }
        in_tree.insert(entity.id, depth);
    }
    let orphan = scene.entities().find(|entity| entity.parent.is_some_and(|parent| scene.get(parent).is_none()));
    if let Some(entity) = orphan {
        return Err(fault(path, entity, "its parent is not in the scene"));
    }
    if let Some(entity) = scene.entities().find(|entity| !in_tree.contains_key(&entity.id)) {
        return Err(fault(path, entity, "its parents form a circle"));
    }
    Ok(scene)
}

fn fault(path: &AssetPath, entity: &Entity, cause: impl std::fmt::Display) -> Error {
    Error::new(path, cause).at(format!("entity \"{}\" ({})", entity.name, entity.id))
}

/// One that does not spill.
pub(crate) fn entity_of(path: &AssetPath, value: &Value) -> Result<Entity> {
    read_entity(path, &json::parse_text(path, &value.to_string())?, &Reading::new(&super::nothing))
}

fn read_entity(path: &AssetPath, file: &EntityFile, reading: &Reading) -> Result<Entity> {
    let mut entity = Entity::new(file.id, &file.name);
    (entity.parent, entity.order, entity.hidden, entity.locked) =
        (file.parent, file.order.clone(), file.hidden, file.locked);
    entity.prefab.clone_from(&file.prefab);
    for (name, text) in &file.components {
        let value = serde_json::from_str(text.get()).map_err(|error| error.to_string());
        let component = value.and_then(|value| Registry::built_in().decode(name, value));
        entity.insert(component.map_err(|cause| fault(path, &entity, format!("{name}: {cause}")))?);
    }
    let mut tiles = file.tiles.read().map_err(|cause| fault(path, &entity, cause))?;
    let chunks = std::sync::atomic::AtomicUsize::new(0);
    let regions = crate::in_parallel(&file.tiles.regions, |place| {
        let origin = parse_place(place, REGION).map_err(|cause| fault(path, &entity, cause))?;
        let name = region_file(path, entity.id, origin);
        let own: TilesFile = parse_json(&name, &reading.json(&name)?)?;
        if chunks.fetch_add(own.chunks.len(), std::sync::atomic::Ordering::Relaxed) > MOST_CHUNKS {
            return Err(fault(path, &entity, too_many_cells()));
        }
        let is_outside = |place: &&String| {
            !parse_place(place, CHUNK).is_ok_and(|at| at.div_euclid(IVec2::splat(REGION)) * REGION == origin)
        };
        match own.chunks.keys().find(is_outside) {
            Some(place) => Err(format!("chunk {place} is not in this region")),
            None if !own.stacked.is_empty() || !own.regions.is_empty() => {
                Err("a region holds only sets and chunks".into())
            }
            None => own.read(),
        }
        .map_err(|cause| Error::new(&name, cause))
    });
    let mut is_canonical = file.tiles.regions.is_empty() || file.tiles.chunks.is_empty();
    for region in regions {
        let region = region?;
        is_canonical &= !region.is_empty() && file.tiles.sets.starts_with(region.sets());
        tiles.absorb(region).ok_or_else(|| fault(path, &entity, "its regions use too many tile sets"))?;
    }
    if !is_canonical || spills(&tiles) == file.tiles.regions.is_empty() {
        reading.rewrite(path.as_str());
    }
    entity.tiles = tiles;
    Ok(entity)
}
