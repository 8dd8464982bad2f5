//! `backlot info`.

use super::{Outcome, open};
use backlot_document::components::Sprite;
use backlot_document::{Aabb, AssetKind, AssetPath, Blob};
use backlot_player::Report;
use backlot_world::World;
use serde_json::json;
use std::path::Path;

/// One that cannot be played has no length and no peak, and says why.
fn sound(path: &AssetPath, file: &Blob) -> serde_json::Value {
    match backlot_player::peak(file) {
        Ok(peak) => json!({ "path": path, "seconds": file.seconds().unwrap_or(0.0), "peak": peak }),
        Err(why) => json!({ "path": path, "seconds": 0.0, "peak": 0.0, "error": why.to_string() }),
    }
}

pub(super) fn info(project: &Path, scene: Option<&str>, posing: &super::posing::Posing) -> Outcome {
    let document = open(project)?;
    let mut world = World::named(&document, scene)?;
    posing.apply(&mut world)?;
    let name = &world.scene().properties.name;
    let entities = || world.scene().entities();
    let cells: u64 = entities()
        .map(|entity| world.tiles(entity))
        .filter(|tiles| !world.has_values(tiles))
        .map(|tiles| tiles.count())
        .sum();
    let space = world.space();
    let meshes: u64 = space.objects().map(|(_, look)| look.geometry.triangles()).sum();
    let triangles = meshes + 2 * (cells + entities().filter(|entity| entity.has::<Sprite>()).count() as u64);
    let [min, max] = if world.scene().is_spatial() {
        let boxes = entities()
            .flat_map(|entity| space.slots_of(entity.id))
            .filter_map(|slot| space.tight_bounds(slot));
        let bounds = boxes.reduce(Aabb::union).unwrap_or_default();
        [bounds.min, bounds.max].map(|corner| corner.to_array().to_vec())
    } else {
        world
            .bounds()
            .map_or(Default::default(), |bounds| [bounds.min, bounds.max])
            .map(|corner| corner.to_array().to_vec())
    };
    let scenes: Vec<_> = document
        .scenes()
        .map(|(_, scene)| scene.properties.name.as_str())
        .collect();
    let images: std::collections::BTreeSet<_> = entities()
        .filter_map(|entity| entity.get::<Sprite>()?.image.as_ref())
        .collect();
    let clips = images
        .into_iter()
        .filter_map(|path| document.image(path))
        .flat_map(|image| &image.settings().clips);
    let mut seen = std::collections::BTreeSet::new();
    let keyed = super::posing::clips(&world)
        .filter(|(_, path, _)| seen.insert(*path))
        .map(|(.., clip)| (&clip.name, json!(clip.length)));
    let (names, clips): (Vec<_>, Vec<_>) = keyed
        .chain(clips.map(|clip| (&clip.name, json!(clip.seconds()))))
        .map(|(name, seconds)| (name.as_str(), json!({ "name": name, "duration": seconds })))
        .unzip();
    let bone = |entity: &std::sync::Arc<backlot_document::Entity>| {
        Some(json!({ "name": entity.name, "position": world.bone(entity.id)?[0].to_array()[..min.len()] }))
    };
    let bones: Vec<_> = world.scene().descendants(None).filter_map(bone).collect();
    let sounds: Vec<_> = document
        .paths(AssetKind::Sound)
        .filter_map(|path| Some(sound(path, document.blob(path)?)))
        .collect();
    Ok(Report {
        text: format!(
            "Scene     {name}\nEntities  {}\nTiles     {cells}\nTriangles {triangles}\nBounds    {min:?} to {max:?}\nBones     {}\nClips     {}\nSounds    {}\nScenes    {}",
            entities().len(),
            bones.len(),
            names.join(", "),
            sounds.len(),
            scenes.join(", ")
        ),
        json: json!({
            "scene": name,
            "kind": world.scene().kind,
            "scenes": scenes,
            "entities": entities().len(),
            "tile_cells": cells,
            "triangles": triangles,
            "bounds": { "min": min, "max": max },
            "bones": bones,
            "clips": clips,
            "sounds": sounds,
        }),
    })
}
