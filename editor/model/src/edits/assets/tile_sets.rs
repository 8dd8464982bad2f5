//! New tile sets, and changes to them.

use super::starters::{self, SAMPLE};
use super::{art_scale, library};
use crate::editor::Editor;
use crate::project::templates::Template;
use backlot_document::components::TileLayer;
use backlot_document::{
    Asset, AssetKind, AssetPath, Collision, Color, Document, Entity, Grid, IdSource, Patch, Scene, TerrainPick,
    TileSet, TileValue,
};
use std::sync::Arc;

/// Colours that are easy to tell apart, for new values and terrains.
const MARKER_COLORS: [u32; 8] = [
    0x4f9fe8, 0xe8605a, 0xe0a050, 0x6fcf6a, 0xb580e8, 0xe8d85a, 0x52d0c8, 0xe888c0,
];

/// Makes a tile set and puts it in the palette. A selected layer that is still empty takes its tile size.
pub fn new_tile_set(editor: &mut Editor, name: &str, image: &AssetPath, grid: Grid) -> AssetPath {
    add_tile_set(
        editor,
        name,
        Arc::new(TileSet {
            image: Some(image.clone()),
            grid,
            ..TileSet::default()
        }),
    )
}

fn add_tile_set(editor: &mut Editor, name: &str, set: Arc<TileSet>) -> AssetPath {
    let grid = set.grid;
    let (path, patch) = library::new_asset(editor, name, &Asset::TileSet(set));
    let empty = |entity: &&Arc<Entity>| entity.has::<TileLayer>() && entity.tiles.is_empty();
    let first_set = editor.document().paths(AssetKind::TileSet).next().is_none();
    let layers = editor.scene().into_iter().flat_map(Scene::entities).filter(empty);
    let layers: Vec<_> = layers
        .map(|layer| layer.id)
        .filter(|id| first_set || editor.selection().contains(id))
        .collect();
    let scale = art_scale::art_scale(editor);
    let adopting = if first_set {
        starters::adopt_tile_size(editor, grid.size.y)
    } else {
        Vec::new()
    };
    editor.preview(adopting);
    let mut patches = editor.changed(&layers, |entity| {
        entity.set(TileLayer {
            cell_size: grid.size,
            ..entity.get().cloned().unwrap_or_default()
        });
    });
    patches.push(patch);
    editor.apply(format!("New tile set {name}"), patches);
    editor.show_tile_set(&path);
    if scale != art_scale::art_scale(editor) {
        editor.view_mut().grid_size = grid.size.min_element();
        editor.view_mut().eyes.clear();
        editor.tell(format!(
            "A metre is now {} pixels; cameras, speeds and gravity are scaled to suit",
            grid.size.y
        ));
    }
    path
}

/// Shows a change to a tile set. A gesture is then open.
pub fn preview_tile_set(editor: &mut Editor, path: &AssetPath, edit: impl FnOnce(&mut TileSet)) {
    if let Some(mut set) = editor.document().tile_set(path).cloned() {
        edit(Arc::make_mut(&mut set));
        editor.preview(vec![Patch::put_asset(path, Asset::TileSet(set))]);
    }
}

/// Copies the platformer's tile set, with its solid tiles and terrains.
pub fn add_starter_tiles(editor: &mut Editor) {
    if let Some(sample) = SAMPLE.as_ref() {
        add_tiles_of(editor, sample);
    }
}

/// Copies the village's tile set, which is seen from above.
pub fn add_top_down_tiles(editor: &mut Editor) {
    if let Ok(sample) = Template::Village.document(None, &mut IdSource::seeded(0)) {
        add_tiles_of(editor, &sample);
    }
}

fn add_tiles_of(editor: &mut Editor, sample: &Document) {
    let Some(set) = sample.paths(AssetKind::TileSet).find_map(|path| sample.tile_set(path)) else {
        return;
    };
    let set = TileSet {
        image: starters::image_from(editor, sample, "tiles"),
        ..TileSet::clone(set)
    };
    let path = add_tile_set(editor, "Starter tiles", Arc::new(set.clone()));
    for ground in TerrainPick::all(&path, &set).into_iter().take(1) {
        editor.take_terrain(ground);
    }
}

pub fn marker_color(index: usize) -> Color {
    Color((MARKER_COLORS[index % MARKER_COLORS.len()] << 8 | 0xff).to_be_bytes())
}

/// Adds a value that is solid if it is the first.
pub fn add_value(set: &mut TileSet) {
    let count = set.values().count();
    let name = if count == 0 {
        "Ground".into()
    } else {
        format!("Value {}", count + 1)
    };
    if let Some(id) = set.next_id() {
        set.edit_tile(id, |tile| {
            tile.value = Some(TileValue {
                name,
                color: marker_color(count),
                group: 0,
            });
            tile.collision = if count == 0 { Collision::Solid } else { Collision::None };
        });
    }
}

/// Makes a tile set without a sheet, to which images are then added one by one.
pub fn new_collection(editor: &mut Editor) -> AssetPath {
    let (path, patch) = library::new_asset(editor, "Collection", &Asset::TileSet(Arc::default()));
    editor.apply("New image collection", vec![patch]);
    path
}
