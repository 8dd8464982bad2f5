//! A scene's file.

use super::json::{self, decode_text};
use super::regions::{LayerLayout, SceneLayout, read_regions};
use super::tiles_file::{TilesFile, write_tiles};
use super::{Reading, migration};
use crate::{
    AssetPath, Entity, Error, Id, Instance, NewIds, Order, Registry, Result, Scene, SceneKind, SceneProperties, limits,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, HashMap};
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

/// Whether two scenes have the same scene file, whatever their region files hold.
pub(super) fn same_file((a, a_layout): (&Scene, &SceneLayout), (b, b_layout): (&Scene, &SceneLayout)) -> bool {
    let same = |(a, b): (&Arc<Entity>, &Arc<Entity>)| {
        let (a_layout, b_layout) = (a_layout.get(&a.id), b_layout.get(&b.id));
        (Arc::ptr_eq(a, b) && a_layout == b_layout) || write_entity(a, a_layout) == write_entity(b, b_layout)
    };
    (a.kind, &a.properties) == (b.kind, &b.properties)
        && a.entities().len() == b.entities().len()
        && a.entities().zip(b.entities()).all(same)
}

/// A layer that the layout does not list is written with all its cells.
pub(crate) fn write(scene: &Scene, layout: &SceneLayout) -> Value {
    let mut file = json::joined(json!({ "kind": scene.kind }), json::changed_fields(&scene.properties));
    file["entities"] = scene
        .entities()
        .map(|entity| write_entity(entity, layout.get(&entity.id)))
        .collect();
    file
}

pub(crate) fn write_entity(entity: &Entity, layout: Option<&LayerLayout>) -> Value {
    let components = entity.components().iter().map(|component| {
        let value = match Registry::built_in().get(component.name()) {
            Some(descriptor) => {
                let mut value = json::without(component.to_value(), &descriptor.default.to_value());
                let lists = descriptor
                    .form
                    .fields
                    .iter()
                    .filter(|field| matches!(field.kind, crate::FieldKind::List(_)));
                lists.for_each(|field| {
                    value
                        .get_mut(&field.name)
                        .into_iter()
                        .for_each(|field_value| field.kind.prune(field_value))
                });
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
    file["tiles"] = write_tiles(&entity.tiles, layout);
    json::without(
        file,
        &json!({ "hidden": false, "locked": false, "components": {}, "tiles": {} }),
    )
}

pub(super) fn read(path: &AssetPath, bytes: &[u8], reading: &Reading) -> Result<Scene> {
    let text = decode_text(path, bytes)?;
    let SceneFile {
        kind,
        entities,
        properties,
    } = json::parse_text(path, &text)?;
    if entities.len() > limits::ENTITIES {
        return Err(Error::new(
            path,
            format!("it has more than the limit of {} entities", limits::ENTITIES),
        ));
    }
    let mut scene = Scene::default();
    scene.kind = kind;
    scene.properties =
        json::from_value::<SceneProperties>(properties.into()).map_err(|cause| Error::new(path, cause))?;
    let is_format_1 = scene.properties.id.is_none();
    scene.properties.id = Some(scene.id());
    let read = |file: &EntityFile| {
        let mut entity = read_entity(path, file, reading)?;
        if is_format_1 {
            migration::number_once_rules(&mut entity);
        }
        entity.identify(&mut NewIds::Derived);
        Ok(Arc::new(entity))
    };
    for entity in crate::in_parallel(&entities, read) {
        let entity = entity?;
        if scene.swap(entity.id, Some(entity.clone())).is_some() {
            return Err(fault(path, &entity, "another entity has the same id"));
        }
    }
    let mut in_tree = HashMap::new();
    for entity in scene.descendants(None) {
        let depth = entity
            .parent
            .and_then(|parent| in_tree.get(&parent))
            .map_or(1, |above| above + 1);
        if depth > limits::DEPTH {
            return Err(fault(
                path,
                entity,
                format!("it lies deeper than the limit of {} parents", limits::DEPTH),
            ));
        }
        in_tree.insert(entity.id, depth);
    }
    let orphan = scene
        .entities()
        .find(|entity| entity.parent.is_some_and(|parent| scene.get(parent).is_none()));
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

/// One that lists no regions.
pub(crate) fn entity_of(path: &AssetPath, value: &Value) -> Result<Entity> {
    read_entity(
        path,
        &json::parse_text(path, &value.to_string())?,
        &Reading::new(&super::nothing),
    )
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
    entity.tiles = file.tiles.read().map_err(|cause| fault(path, &entity, cause))?;
    if !file.tiles.chunks.is_empty() || !file.tiles.regions.is_empty() {
        let layout = read_regions(reading, path, &mut entity, &file.tiles);
        reading.note_layout(path, entity.id, layout.map_err(|cause| fault(path, &entity, cause))?);
    }
    Ok(entity)
}
