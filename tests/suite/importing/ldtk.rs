//! Importing an LDtk project, which these tests write themselves.

use crate::drawing::pictures::{sheet_tile, tiles_in};
use crate::importing::tiled::{Read, import, import_file, write_map};
use crate::support::*;
use backlot_document::components::AutoTiles;
use backlot_document::{IdSource, check};
use backlot_model::tools::tiles::painting;
use backlot_model::{Editor, builtin_commands};
use glam::{Vec2, ivec2, vec2};
use image::imageops;
use serde_json::{Value, json};

pub fn level() -> Value {
    let baked = |x, column: u32, row: u32, f| json!({ "px": [x, 0], "src": [column * 16, row * 16], "f": f, "a": 1 });
    let field = |name, kind, value| json!({ "__identifier": name, "__type": kind, "__value": value });
    let fields = [
        field("Loot", "Array<LocalEnum.Item>", json!(["Gem"])),
        field("Patrol", "Point", json!({ "cx": 2, "cy": 0 })),
        field("Friend", "EntityRef", json!({ "entityIid": "b" })),
    ];
    let entity = |name, iid, fields: &[Value]| json!({ "__identifier": name, "iid": iid, "px": [8, 16], "__pivot": [0.5, 1], "width": 16, "height": 16, "fieldInstances": fields });
    json!({ "identifier": "Cave", "worldX": 256, "worldY": -32, "pxWid": 48, "pxHei": 16, "layerInstances": [
        { "__identifier": "Things", "__type": "Entities", "__gridSize": 16, "layerDefUid": 3, "entityInstances": [entity("Mob", "a", &fields), entity("Camera", "b", &[])] },
        { "__identifier": "Walls", "__type": "IntGrid", "__gridSize": 16, "__cWid": 3, "__cHei": 1, "layerDefUid": 2, "__tilesetDefUid": 1,
          "intGridCsv": [1, 1, 0], "autoLayerTiles": [baked(0, 1, 1, 0), baked(20, 3, 4, 0), baked(16, 4, 2, 1), baked(0, 2, 4, 0)] },
    ]})
}

pub fn project(level: Value) -> Value {
    let rule = json!({ "uid": 9, "size": 1, "pattern": [1], "tileRectsIds": [[22]] });
    json!({ "levels": [level], "defs": {
        "tilesets": [{ "uid": 1, "identifier": "Meadow", "relPath": "art/tiles.png", "tileGridSize": 16, "__cWid": 8 }],
        "enums": [{ "identifier": "Item", "values": [{ "id": "Key" }, { "id": "Gem" }] }],
        "layers": [{ "uid": 2, "__type": "IntGrid", "identifier": "Walls", "gridSize": 16, "tilesetDefUid": 1,
            "intGridValues": [{ "value": 1, "identifier": "Rock", "color": "#112233" }], "autoRuleGroups": [{ "name": "Base", "rules": [rule] }] }],
    }})
}

fn opened() -> Editor {
    Editor::new(
        import("game.ldtk", project(level()).to_string()).unwrap().document,
        Default::default(),
        IdSource::seeded(1),
        builtin_commands(),
    )
}

#[test]
fn it_shows_the_baked_tiles_in_their_order_until_the_rules_are_made_live() {
    let mut editor = opened();
    let mut expected = image::RgbaImage::new(48, 16);
    for (x, tile) in [
        (0, sheet_tile(1, 1)),
        (20, sheet_tile(3, 4)),
        (16, imageops::flip_horizontal(&sheet_tile(4, 2))),
        (0, sheet_tile(2, 4)),
    ] {
        imageops::overlay(&mut expected, &tile, x, 0);
    }
    assert!(tiles_in(editor.world().unwrap(), Vec2::ZERO, vec2(48.0, 16.0)) == expected);
    assert_eq!(
        (
            check(editor.document()),
            editor.scene().unwrap().properties.world_position
        ),
        (vec![], Some(vec2(256.0, -32.0)))
    );

    editor.perform("MakeRulesLive");
    editor.choose(editor.id("Walls"));
    editor.click(cell(2, 0));
    let world = editor.world().unwrap();
    let layer = editor.entity("Walls tiles");
    assert!(
        layer.get::<AutoTiles>().unwrap().live
            && (0..3).all(|x| world.tiles(layer).get(ivec2(x, 0)).tile() == tile(6, 2))
    );
}

#[test]
fn stacked_tiles_move_and_are_erased_with_their_cells() {
    let mut editor = opened();
    let before = tiles_in(editor.world().unwrap(), Vec2::ZERO, vec2(48.0, 16.0));
    editor.choose(editor.id("Walls tiles"));
    editor.set_tool(painting::MARQUEE);
    editor.drag(cell(0, 0), cell(2, 0));
    editor.drag(cell(0, 0), cell(0, 3));
    assert!(tiles_in(editor.world().unwrap(), vec2(0.0, 48.0), vec2(48.0, 16.0)) == before);
    editor.perform("Delete");
    assert!(editor.entity("Walls tiles").tiles.is_empty());
}

#[test]
fn entities_get_components_with_their_fields() {
    let editor = opened();
    let expected = json!({ "Friend": editor.id("Camera"), "Loot": ["Gem"], "Patrol": [40.0, 8.0] });
    assert_eq!(editor.entity("Mob").component("Mob").unwrap().to_value(), expected);
    assert!(
        editor.entity("Camera").component("Camera (own)").is_some(),
        "a built-in component keeps its name"
    );
}

#[test]
fn external_levels_and_several_worlds_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let mut project =
        project(json!({ "identifier": "Cave", "pxHei": 16, "layerInstances": null, "externalRelPath": "Cave.ldtkl" }));
    let world = json!({ "levels": project["levels"].take() });
    project["worlds"] = json!([world, world]);
    let file = write_map(folder.path(), "game.ldtk", project.to_string());
    assert!(
        import_file(&file)
            .err()
            .unwrap()
            .to_string()
            .contains("Cave.ldtkl: no such file")
    );
    std::fs::write(folder.path().join("cave.ldtkl"), level().to_string()).unwrap();
    let Read { document, .. } = import_file(&file).unwrap();
    let found: Vec<_> = document
        .scenes()
        .map(|(_, scene)| (scene.find("Mob").is_some(), scene.properties.world_position.unwrap().y))
        .collect();
    assert_eq!(found, [(true, 528.0), (true, 0.0)]);
}

#[test]
fn a_damaged_project_never_panics() {
    let text = project(level()).to_string();
    let mut rng = fastrand::Rng::with_seed(1);
    let folder = tempfile::tempdir().unwrap();
    let mut read = 0;
    for _ in 0..600 {
        if let Ok(Read { document, .. }) = import_file(&write_map(
            folder.path(),
            "game.ldtk",
            crate::storage::properties::damage(text.as_bytes(), &mut rng),
        )) {
            assert_eq!(
                backlot_document::Document::from_files(&document.to_files()).unwrap(),
                document
            );
            Editor::new(document, Default::default(), IdSource::seeded(1), builtin_commands()).perform("MakeRulesLive");
            read += 1;
        }
    }
    assert!(read > 100);
}

#[test]
fn numbers_in_quotes_are_read_as_numbers() {
    fn quote(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.to_string().into(),
            Value::Array(items) => {
                for item in items {
                    quote(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    quote(field);
                }
            }
            _ => {}
        }
    }
    let mut quoted = project(level());
    quote(&mut quoted);
    let [clean, quoted] =
        [project(level()), quoted].map(|json| import("game.ldtk", json.to_string()).unwrap().document);
    assert_eq!(quoted, clean);
}

#[test]
fn a_value_of_the_wrong_form_is_named_rather_than_read_as_nothing() {
    for (pointer, value, expected) in [
        (
            "/worldX",
            json!("left"),
            "levels › 0 › worldX: \"left\" is not a number",
        ),
        (
            "/layerInstances/1/intGridCsv",
            json!("1,1,0"),
            "intGridCsv: \"1,1,0\" is not a list of numbers",
        ),
        ("/layerInstances/1/intGridCsv/1", json!(-1), "-1 is no value for a cell"),
        (
            "/layerInstances/1/autoLayerTiles/0/src",
            json!(null),
            "src: null is not a pair of numbers",
        ),
        (
            "/layerInstances/1/__tilesetDefUid",
            json!(77),
            "the tiles of \"Walls tiles\" are left out",
        ),
        (
            "/layerInstances/0/entityInstances",
            json!({}),
            "is not a list of objects",
        ),
        (
            "/layerInstances/0/entityInstances/0/fieldInstances/0/__value",
            json!("Gem"),
            "\"Gem\" is not a list",
        ),
    ] {
        let mut level = level();
        *level.pointer_mut(pointer).unwrap() = value;
        let read = import("game.ldtk", project(level).to_string());
        let said = read.map_or_else(|error| error.to_string(), |read| read.warnings.concat());
        assert!(said.contains(expected), "{pointer}: {said}");
    }
}
