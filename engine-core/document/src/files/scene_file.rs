//! A scene's file.

use super::layout::{LayerLayout, SceneLayout};
use super::migration;
use super::notes::Reading;
use super::regions::read_regions;
use crate::base::{AssetPath, Cause, Error, Id, MIN_SHARE, Order, Result, decode_text, json, limits};
use crate::project::NewIds;
use crate::scene::{Component, Entity, FieldKind, Instance, Parent, Registry, Scene, SceneKind};
use crate::storage::Files;
use crate::tiles::{TilesFile, write_tiles};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::sync::Arc;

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
    parent: Option<Parent>,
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

/// Whether two scenes have the same scene file, whatever their region files hold.
pub(super) fn same_file(a: &Scene, a_layout: &SceneLayout, b: &Scene, b_layout: &SceneLayout) -> bool {
    if a.kind != b.kind || a.properties != b.properties || a.entities().len() != b.entities().len() {
        return false;
    }
    a.entities().zip(b.entities()).all(|(a, b)| {
        let a_layout = a_layout.get(&a.id);
        let b_layout = b_layout.get(&b.id);
        (Arc::ptr_eq(a, b) && a_layout == b_layout) || write_entity(a, a_layout) == write_entity(b, b_layout)
    })
}

/// A layer that the layout does not list is written with all its cells.
pub(crate) fn write(scene: &Scene, layout: &SceneLayout) -> Value {
    let mut file = json::joined(json!({ "kind": scene.kind }), with_short_variables(&scene.properties));
    file["entities"] = scene
        .entities()
        .map(|entity| write_entity(entity, layout.get(&entity.id)))
        .collect();
    file
}

pub(crate) fn write_entity(entity: &Entity, layout: Option<&LayerLayout>) -> Value {
    let mut file = json!({
        "id": entity.id,
        "name": entity.name,
        "parent": Parent::of(entity),
        "order": entity.order,
        "hidden": entity.hidden,
        "locked": entity.locked,
        "prefab": entity.prefab,
    });
    let components = entity.components().iter();
    file["components"] = components
        .map(|component| (component.name(), write_component(component)))
        .collect();
    let listings = layout.into_iter().flat_map(LayerLayout::listings);
    let regions = listings.map(|listing| listing.to_string()).collect();
    file["tiles"] = write_tiles(&entity.tiles, regions, |at| {
        layout.is_none_or(|layout| !layout.has_file_for(at))
    });
    json::without(
        file,
        &json!({ "hidden": false, "locked": false, "components": {}, "tiles": {} }),
    )
}

/// A built-in one is written without its defaults.
pub(super) fn write_component(component: &Component) -> Value {
    let Some(descriptor) = Registry::built_in().get(component.name()) else {
        return component.to_value();
    };
    let mut value = json::without(component.to_value(), &descriptor.default.to_value());
    for field in &descriptor.form.fields {
        if matches!(field.kind, FieldKind::List(_))
            && let Some(list) = value.get_mut(&field.name)
        {
            field.kind.prune(list);
        }
    }
    value
}

pub(super) fn read(path: &AssetPath, bytes: &[u8], reading: &Reading) -> Result<Scene> {
    let text = decode_text(path, bytes)?;
    let file: SceneFile = json::parse_text(path, &text)?;
    if file.entities.len() > limits::ENTITIES {
        return Err(Error::of(path, Cause::TooManyEntities));
    }
    let mut scene = Scene::default();
    scene.kind = file.kind;
    scene.properties = json::from_value(file.properties.into()).map_err(|error| Error::of(path, error))?;
    let is_format_1 = scene.properties.id.is_none();
    scene.properties.id = Some(scene.id());
    scene.identify(&mut NewIds::Derived);

    let read_one = |file: &EntityFile| {
        let mut entity = read_entity(path, file, reading, is_format_1)?;
        if is_format_1 {
            if let Some(renamed) = reading.namesakes.renamed(&entity) {
                entity = renamed;
                reading.rewrite(path.as_str());
            }
            migration::upgrade_rules(&mut entity);
            super::declaring::forget_subjects_of_variables(&mut entity);
        }
        entity.identify(&mut NewIds::Derived);
        Ok(Arc::new(entity))
    };
    // All are collected, so that the error is always that of the first entity at fault.
    let entities: Vec<Result<_>> = file.entities.par_iter().with_min_len(MIN_SHARE).map(read_one).collect();
    for entity in entities {
        let entity = entity?;
        if scene.swap(entity.id, Some(entity.clone())).is_some() {
            return Err(fault(path, &entity, Cause::DuplicateId));
        }
    }
    check_tree(path, &scene)?;
    Ok(scene)
}

fn check_tree(path: &AssetPath, scene: &Scene) -> Result<()> {
    let mut depths = HashMap::new();
    for entity in scene.descendants(None) {
        let above = entity.parent.and_then(|parent| depths.get(&parent));
        let depth = above.map_or(1, |above| above + 1);
        if depth > limits::DEPTH {
            return Err(fault(path, entity, Cause::TooDeep));
        }
        depths.insert(entity.id, depth);
    }
    let is_orphan = |entity: &Entity| entity.parent.is_some_and(|parent| scene.get(parent).is_none());
    if let Some(entity) = scene.entities().find(|entity| is_orphan(entity)) {
        return Err(fault(path, entity, Cause::MissingParent));
    }
    if let Some(entity) = scene.entities().find(|entity| !depths.contains_key(&entity.id)) {
        return Err(fault(path, entity, Cause::ParentCycle));
    }
    Ok(())
}

fn fault(path: &AssetPath, entity: &Entity, cause: impl Into<Cause>) -> Error {
    Error::of(path, cause).at(format!("entity \"{}\" ({})", entity.name, entity.id))
}

/// One that lists no regions.
pub(crate) fn scene_of(path: &AssetPath, value: &Value) -> Result<Scene> {
    read(path, value.to_string().as_bytes(), &Reading::new(&Files::new()))
}

/// One that lists no regions.
pub(crate) fn entity_of(path: &AssetPath, value: &Value) -> Result<Entity> {
    let text = value.to_string();
    read_entity(
        path,
        &json::parse_text(path, &text)?,
        &Reading::new(&Files::new()),
        false,
    )
}

fn read_entity(path: &AssetPath, file: &EntityFile, reading: &Reading, is_format_1: bool) -> Result<Entity> {
    let mut entity = Entity::new(file.id, &file.name);
    entity.parent = file.parent.map(|parent| parent.entity);
    entity.parent_part = file.parent.and_then(|parent| parent.part);
    entity.order = file.order.clone();
    entity.hidden = file.hidden;
    entity.locked = file.locked;
    entity.prefab.clone_from(&file.prefab);
    for (name, text) in &file.components {
        let is_a_namesake = is_format_1 && reading.namesakes.has(name);
        let component = read_component(name, text, is_a_namesake).map_err(|cause| fault(path, &entity, cause))?;
        entity.insert(component);
    }
    entity.tiles = file.tiles.read().map_err(|error| fault(path, &entity, error))?;
    if !file.tiles.chunks.is_empty() || !file.tiles.regions.is_empty() {
        let layout =
            read_regions(reading, path, &mut entity, &file.tiles).map_err(|error| fault(path, &entity, error))?;
        reading
            .notes()
            .layouts
            .entry(path.clone())
            .or_default()
            .insert(entity.id, layout);
    }
    Ok(entity)
}

fn read_component(name: &str, text: &RawValue, is_a_namesake: bool) -> std::result::Result<Component, Cause> {
    let fail = |error: &dyn Display| Cause::BadComponent {
        component: name.to_owned(),
        message: error.to_string(),
    };
    let value = serde_json::from_str(text.get()).map_err(|error| fail(&error))?;
    if is_a_namesake {
        return Ok(Component::untyped(name, value));
    }
    Registry::built_in().decode(name, value).map_err(|error| fail(&error))
}

/// The fields that differ from their defaults, and the same of each variable that it declares.
pub(super) fn with_short_variables<T: serde::Serialize + Default>(declarer: &T) -> Value {
    let mut value = json::changed_fields(declarer);
    let field = Registry::built_in().field("Variables", "variables");
    if let Some((field, list)) = field.zip(value.get_mut("variables")) {
        field.kind.prune(list);
    }
    value
}
