//! Writes a project as Tiled maps: a TMX for each scene, a TSX for each tile set, the images, and a world.

mod layers;
mod map;
mod objects;
mod tile_sets;
mod xml;

use backlot_document::{AssetPath, Document, Files, Result, to_canonical_json};
use backlot_sim::World;
use serde_json::json;
use std::collections::BTreeSet;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Tmx {
    pub files: Files,
    /// The names of the maps among them, the start scene's first.
    pub maps: Vec<String>,
    /// What Tiled has no place for.
    pub warnings: BTreeSet<String>,
}

impl Tmx {
    /// Adds a file under a name that is safe and still free, unless the same is there already. Returns the name.
    fn add(&mut self, folder: &str, name: &str, ending: &str, bytes: &[u8]) -> String {
        let stem: String = AssetPath::for_name("", name, "").as_str().chars().take(40).collect();
        let names = (1..).map(|number| {
            if number == 1 {
                format!("{folder}{stem}{ending}")
            } else {
                format!("{folder}{stem}-{number}{ending}")
            }
        });
        let is_map = ending == ".tmx";
        let file = { names }
            .find(|file| self.files.get(file).is_none_or(|known| !is_map && **known == *bytes))
            .unwrap_or_default();
        self.files.entry(file.clone()).or_insert_with(|| bytes.into());
        file
    }

    /// Copies an image, and returns its name. One that is missing keeps its path.
    fn add_image(&mut self, path: &AssetPath, document: &Document) -> String {
        document.image(path).map_or(path.to_string(), |image| {
            self.add("images/", path.stem(), path.ending(), image.bytes())
        })
    }
}

pub fn to_tmx(document: &Document) -> Result<Tmx> {
    let (start, mut tmx, mut placed) = (document.find_scene(None)?, Tmx::default(), Vec::new());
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
