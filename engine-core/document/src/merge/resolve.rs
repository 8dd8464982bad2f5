//! Settles conflicts, by putting the chosen side's values in their places.

use super::file::complete_settings;
use super::lists::sort_keys;
use super::project::files_of_part;
use super::values::set_at;
use crate::assets::Asset;
use crate::base::{AssetPath, Id, parse_json};
use crate::files::{SceneLayout, from_files, scene_file};
use crate::project::{Conflict, Document, NewIds, NoPlace, Patch, Side};
use crate::scene::{Entity, Scene};
use serde_json::{Value, json};
use std::sync::Arc;

/// Where a value has no place any more, its conflict stays; and choosing mine then leaves things as they are.
pub(crate) fn resolve(document: &Document, chosen: &[Conflict], side: Side) -> Document {
    let mut resolved = document.clone();
    let mut done = Vec::new();
    for conflict in chosen {
        if settle(&mut resolved, conflict, conflict.value(side)).is_ok() || side == Side::Mine {
            done.push(conflict);
        }
    }
    done.sort_by(|a, b| a.order(b));
    let mut waiting = document.settings.conflicts.clone();
    waiting.retain(|conflict| done.binary_search_by(|other| other.order(conflict)).is_err());
    Arc::make_mut(&mut resolved.settings).conflicts = waiting;
    // A choice may have deleted what other conflicts are about.
    Arc::make_mut(&mut resolved.settings).conflicts = resolved.conflicts().cloned().collect();
    resolved
}

fn settle(document: &mut Document, conflict: &Conflict, value: Option<&Value>) -> Result<(), NoPlace> {
    let path = conflict.asset();
    if let Some(path) = &path
        && let Some(Asset::Scene(scene)) = document.assets.get_mut(path)
    {
        return settle_in_scene(path, Arc::make_mut(scene), conflict, value);
    }
    let mut files = files_of_part(document, path.as_ref());
    let mut file = match files.get(&conflict.file) {
        Some(bytes) => parse_json(&conflict.file, bytes).map_err(|_| NoPlace)?,
        None => json!({}),
    };
    if path.is_none() {
        complete_settings(&mut file);
    }
    set_at(&mut file, "", &conflict.at, value.cloned())?;
    for track in file
        .get_mut("tracks")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        if let Some(Value::Array(keys)) = track.get_mut("keys") {
            sort_keys(keys);
        }
    }
    files.insert(conflict.file.clone(), file.to_string().as_bytes().into());
    let mut settled = from_files(&files).map_err(|_| NoPlace)?;
    let mut patch = match path {
        Some(path) => Patch::put_asset(&path, settled.assets.remove(&path).ok_or(NoPlace)?),
        None => Patch::Settings(settled.settings),
    };
    document.apply(&mut patch);
    Ok(())
}

fn settle_in_scene(
    path: &AssetPath,
    scene: &mut Scene,
    conflict: &Conflict,
    value: Option<&Value>,
) -> Result<(), NoPlace> {
    let Some(id) = conflict.entity() else {
        return settle_property(path, scene, &conflict.at, value);
    };
    // Another choice may have deleted it.
    let Some(old) = scene.get(id).cloned() else {
        return Ok(());
    };
    if conflict.is_of_a_whole_entity() {
        if value.is_none() {
            let branch: Vec<Id> = scene.branch(id).map(|entity| entity.id).collect();
            for id in branch {
                scene.swap(id, None);
            }
        }
        return Ok(());
    }
    if conflict.cell().is_some() {
        return conflict.paint(scene, value.ok_or(NoPlace)?);
    }
    settle_in_entity(path, scene, &old, &conflict.at[2..], value)
}

fn settle_property(path: &AssetPath, scene: &mut Scene, at: &[String], value: Option<&Value>) -> Result<(), NoPlace> {
    let mut bare = Scene::default();
    bare.kind = scene.kind;
    bare.properties = scene.properties.clone();
    let mut file = scene_file::write(&bare, &SceneLayout::new());
    set_at(&mut file, "", at, value.cloned())?;
    let settled = scene_file::scene_of(path, &file).map_err(|_| NoPlace)?;
    scene.kind = settled.kind;
    scene.properties = settled.properties;
    Ok(())
}

/// `at` is counted from the entity.
fn settle_in_entity(
    path: &AssetPath,
    scene: &mut Scene,
    old: &Entity,
    at: &[String],
    value: Option<&Value>,
) -> Result<(), NoPlace> {
    let mut bare = old.clone();
    let tiles = std::mem::take(&mut bare.tiles);
    let mut file = scene_file::write_entity(&bare, None);
    set_at(&mut file, "", at, value.cloned())?;
    let mut new = scene_file::entity_of(path, &file).map_err(|_| NoPlace)?;
    if new.id != old.id || new.parent == Some(old.id) {
        return Err(NoPlace);
    }
    new.tiles = tiles;
    new.identify(&mut NewIds::Derived);
    if let Some(parent) = new.parent {
        let parent = scene.get(parent).ok_or(NoPlace)?;
        // To go under one of its own, it lets go of that.
        if scene.lineage(parent.id).any(|above| above.id == old.id) {
            let mut parent = Entity::clone(parent);
            parent.parent = old.parent;
            parent.parent_part = old.parent_part;
            scene.swap(parent.id, Some(Arc::new(parent)));
        }
    }
    scene.swap(old.id, Some(Arc::new(new)));
    Ok(())
}
