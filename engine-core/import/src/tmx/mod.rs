//! Writes a project as Tiled maps: a TMX for each scene, a TSX for each tile set, the images, and a world.

mod context;
mod layers;
mod map;
mod objects;
mod output;
mod properties;
mod tile_sets;
mod xml;

pub use output::Tmx;

use backlot_document::{Document, Result, to_canonical_json};
use backlot_world::World;
use serde_json::json;

pub fn to_tmx(document: &Document) -> Result<Tmx> {
    let start = document.find_scene(None)?;
    let mut tmx = Tmx::default();
    let mut placed = Vec::new();
    let others = document.scenes().map(|(path, _)| path).filter(|path| *path != start);
    for world in [start]
        .into_iter()
        .chain(others)
        .filter_map(|path| World::new(document, path))
    {
        if world.scene().is_spatial() {
            tmx.warnings.insert(format!(
                "{}: Tiled has no 3D scenes, so it is left out",
                world.scene().properties.name
            ));
            continue;
        }
        let (text, size) = map::write(&world, &mut tmx);
        let file = tmx.add("", world.path().stem(), ".tmx", text.as_bytes());
        let position = world.scene().properties.world_position.map(|at| at.as_ivec2());
        placed.extend(
            position.map(|at| json!({ "fileName": file, "x": at.x, "y": at.y, "width": size.x, "height": size.y })),
        );
        tmx.maps.push(file);
    }
    if tmx.maps.is_empty() {
        return Err(backlot_document::Error::new(
            start,
            "Tiled maps are 2D, and this project has only 3D scenes",
        ));
    }
    if placed.len() > 1 {
        tmx.add(
            "",
            &document.settings().name,
            ".world",
            to_canonical_json(&json!({ "type": "world", "maps": placed })).as_bytes(),
        );
    }
    Ok(tmx)
}
