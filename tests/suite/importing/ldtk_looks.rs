//! How LDtk's tiles, entities and backgrounds are placed and filled, and the files that a level can come from.

use crate::drawing::pictures::{sheet_tile, tiles_in};
use crate::importing::ldtk::{level, project};
use crate::importing::tiled::{Read, import, import_file, write_map};
use backlot_document::check;
use backlot_document::components::{Sprite, Tint};
use backlot_world::World;
use glam::{Vec2, vec2};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

/// With the tile in column 1 and row 1 of the sheet in one cell. `definition` is that of the layer.
fn with_one_tile(grid: u32, mut definition: Value) -> Value {
    let layer = json!({ "__identifier": "Tiles", "__type": "Tiles", "__gridSize": grid, "layerDefUid": 5, "__tilesetDefUid": 1,
        "gridTiles": [{ "px": [grid, grid], "src": [16, 16] }] });
    let mut project = project(json!({ "identifier": "Cave", "pxWid": 64, "pxHei": 32, "layerInstances": [layer] }));
    definition["uid"] = 5.into();
    project["defs"]["layers"] = json!([definition]);
    project
}

fn shows_at(read: &Read, tile: &RgbaImage, x: i64, y: i64) -> bool {
    let mut expected = RgbaImage::new(64, 64);
    imageops::overlay(&mut expected, tile, x, y);
    let world = World::named(&read.document, None).unwrap();
    tiles_in(&world, Vec2::ZERO, Vec2::splat(64.0)) == expected
}

/// What an entity's sprite shows, before it is scaled.
fn picture(read: &Read, name: &str) -> RgbaImage {
    let sprite = read.scene.find(name).unwrap().get::<Sprite>().unwrap();
    let image = read.document.image(sprite.image.as_ref().unwrap()).unwrap();
    let rect = image.frame(sprite.frame).unwrap();
    let pixels = image.pixels().unwrap();
    imageops::crop_imm(pixels, rect.position.x, rect.position.y, rect.size.x, rect.size.y).to_image()
}

#[test]
fn a_tile_of_another_size_shares_its_layers_pivot_with_its_cell() {
    for (grid, x, y) in [(8, 4, 0), (32, 40, 48)] {
        let project = with_one_tile(grid, json!({ "tilePivotX": 0.5, "tilePivotY": 1 }));
        let read = import("game.ldtk", project.to_string()).unwrap();
        assert!(shows_at(&read, &sheet_tile(1, 1), x, y), "{grid}");
    }
}

#[test]
fn parallax_shrinks_a_layer_about_the_levels_middle_unless_that_is_turned_off() {
    for (scaling, scale, position) in [(true, 0.75, vec2(8.0, 4.0)), (false, 1.0, Vec2::ZERO)] {
        let definition = json!({ "parallaxFactorX": 0.25, "parallaxFactorY": 0.25, "parallaxScaling": scaling });
        let read = import("game.ldtk", with_one_tile(16, definition).to_string()).unwrap();
        let transform = read.scene.find("Tiles").unwrap().transform();
        assert_eq!((transform.scale, transform.position), (Vec2::splat(scale), position));
    }
}

#[test]
fn a_tile_that_is_cut_off_by_its_sheets_edge_is_drawn_as_far_as_it_goes() {
    let folder = tempfile::tempdir().unwrap();
    let part = imageops::crop_imm(&sheet_tile(1, 1), 0, 0, 12, 5).to_image();
    let mut sheet = RgbaImage::new(28, 21);
    imageops::replace(&mut sheet, &part, 16, 16);
    sheet.save(folder.path().join("cut.png")).unwrap();
    let mut project = with_one_tile(16, json!({}));
    project["defs"]["tilesets"] =
        json!([{ "uid": 1, "identifier": "Cut", "relPath": "cut.png", "tileGridSize": 16, "pxWid": 28, "pxHei": 21 }]);
    let read = import_file(&write_map(folder.path(), "game.ldtk", project.to_string())).unwrap();
    assert!(shows_at(&read, &part, 16, 16) && check(&read.document).is_empty());
}

/// An entity whose pivot is its bottom right, and whose tile is in column 1 and row 1.
fn door(mode: &str, width: u32, height: u32) -> Read {
    let mut project = project(level());
    project["defs"]["entities"] =
        json!([{ "uid": 7, "tileRenderMode": mode, "tileOpacity": 0.5, "nineSliceBorders": [1, 2, 3, 4] }]);
    project["levels"][0]["layerInstances"][0]["entityInstances"] = json!([{ "__identifier": "Door", "defUid": 7, "px": [0, 0],
        "__pivot": [1, 1], "width": width, "height": height, "__tile": { "tilesetUid": 1, "x": 16, "y": 16, "w": 16, "h": 16 } }]);
    import("game.ldtk", project.to_string()).unwrap()
}

#[test]
fn an_entitys_tile_fills_it_as_its_render_mode_says() {
    let tile = sheet_tile(1, 1);
    let from = |columns: Vec<u32>, rows: Vec<u32>| {
        RgbaImage::from_fn(columns.len() as u32, rows.len() as u32, |x, y| {
            tile[(columns[x as usize], rows[y as usize])]
        })
    };
    let nine_slices = from(
        (0..14).chain(4..8).chain(14..16).collect(),
        (0..13).chain(1..3).chain(13..16).collect(),
    );
    for (mode, [width, height], expected, scale) in [
        (
            "Repeat",
            [20, 8],
            from((0..16).chain(0..4).collect(), (0..8).collect()),
            1.0,
        ),
        ("NineSlice", [20, 18], nine_slices, 1.0),
        (
            "FullSizeCropped",
            [10, 40],
            from((6..16).collect(), (0..16).collect()),
            1.0,
        ),
        ("Cover", [32, 8], from((0..16).collect(), (12..16).collect()), 2.0),
    ] {
        let read = door(mode, width, height);
        let entity = read.scene.find("Door").unwrap();
        assert!(picture(&read, "Door") == expected, "{mode}");
        assert_eq!(
            (entity.transform().scale, entity.get::<Tint>().unwrap().opacity),
            (Vec2::splat(scale), 0.5)
        );
    }
    assert!(door("Repeat", 1_000_000, 1_000_000).warnings[0].contains("too large"));
}

#[test]
fn a_repeated_background_fills_its_level_from_its_pivot() {
    let folder = tempfile::tempdir().unwrap();
    let tile = sheet_tile(1, 1);
    tile.save(folder.path().join("sky.png")).unwrap();
    let level = json!({ "identifier": "Cave", "pxWid": 40, "pxHei": 20, "layerInstances": [],
        "bgRelPath": "sky.png", "bgPos": "Repeat", "bgPivotX": 1, "bgPivotY": 0 });
    let read = import_file(&write_map(folder.path(), "game.ldtk", project(level).to_string())).unwrap();
    assert!(picture(&read, "Background") == RgbaImage::from_fn(40, 20, |x, y| tile[((x + 8) % 16, y % 16)]));
}

#[test]
fn a_project_may_end_in_json() {
    let read = import("game.json", project(level()).to_string()).unwrap();
    assert_eq!(read.scene.properties.name, "Cave");
}

#[test]
fn a_lone_level_takes_its_tile_sets_and_its_place_from_the_project_beside_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut cave = level();
    cave["iid"] = "second".into();
    let file = write_map(&folder.path().join("game"), "Cave.ldtkl", cave.to_string());
    assert!(import_file(&file).err().unwrap().to_string().contains("no game.ldtk"));

    let mut project = project(Value::Null);
    project["worldLayout"] = "LinearHorizontal".into();
    project["levels"] =
        json!([{ "iid": "first", "pxWid": 100, "externalRelPath": "game/Gone.ldtkl" }, { "iid": "second" }]);
    write_map(folder.path(), "game.ldtk", project.to_string());
    let read = import_file(&file).unwrap();
    assert_eq!(
        (read.document.scenes().count(), read.scene.properties.world_position),
        (1, Some(vec2(132.0, 0.0)))
    );
    assert!(read.scene.find("Walls tiles").unwrap().tiles.count() > 0 && check(&read.document).is_empty());
}

#[test]
fn ids_outlast_a_rename_and_a_new_order() {
    let mut cave = level();
    cave["iid"] = "cave".into();
    let before = import("game.ldtk", project(cave.clone()).to_string()).unwrap();
    cave["identifier"] = "Grotto".into();
    let layers = cave["layerInstances"].as_array_mut().unwrap();
    layers[0]["entityInstances"].as_array_mut().unwrap().reverse();
    layers.reverse();
    let after = import("game.ldtk", project(cave).to_string()).unwrap();
    for entity in before.scene.entities() {
        assert_eq!(after.scene.get(entity.id).unwrap().name, entity.name);
    }
}
