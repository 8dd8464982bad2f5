//! What Tiled's objects inherit from their tiles and classes, and how tiles are fitted and collide.

use crate::drawing::pictures::{sheet_tile, tiles_in};
use crate::importing::tiled::{Read, import, import_file, map_with, write_map};
use crate::support::*;
use backlot_document::components::{Collider, Flipbook, Sprite, TileLayer, Tint};
use backlot_document::{Collision, Document, Entity, check};
use backlot_world::{World, sprite_rect};
use glam::{Vec2, ivec2, uvec2, vec2};
use image::imageops;
use serde_json::{Value, json};

/// `attributes` and `tiles` go into the tile set.
fn map_of(attributes: &str, tiles: &str, layers: &str) -> String {
    map_with(layers)
        .replace("name=\"Tiles\"", &format!("name=\"Tiles\" {attributes}"))
        .replace("</tileset>", &format!("{tiles}</tileset>"))
}

fn objects(all: &str) -> String {
    format!(r#"<objectgroup id="1" name="Things">{all}</objectgroup>"#)
}

fn own(read: &Read, entity: &str, component: &str) -> Value {
    let entity = read.scene.find(entity).unwrap();
    entity.component(component).unwrap().to_value()
}

fn exported(document: &Document) -> String {
    let files = backlot_import::to_tmx(document).unwrap().files;
    let texts = files.iter().filter(|(name, _)| name.ends_with('x'));
    texts.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect()
}

pub fn project() -> String {
    json!({ "folders": ["maps"], "propertyTypes": [
        { "name": "Mood", "type": "enum", "storageType": "string", "values": ["calm", "wild, at night"], "valuesAsFlags": false },
        { "name": "Look", "type": "class", "members": [
            { "name": "glow", "type": "color", "value": "#ff000000" },
            { "name": "size", "type": "float", "value": 1 },
            { "name": "words", "type": "string", "value": "" },
        ]},
        { "name": "Guard", "type": "class", "members": [
            { "name": "life", "type": "int", "value": 10 },
            { "name": "look", "type": "class", "propertyType": "Look", "value": { "size": 2.5 } },
            { "name": "mood", "type": "string", "propertyType": "Mood", "value": "calm" },
            { "name": "pay", "type": "int", "value": 1 },
            { "name": "rank", "type": "int", "value": 1 },
        ]},
    ]})
    .to_string()
}

/// An object that shows an animated tile of the class Guard, with a floor and a sensor above it.
pub fn guard_map() -> String {
    let tile = r#"<tile id="0" type="Guard">
        <properties><property name="life" type="int" value="20"/><property name="pay" type="int" value="5"/></properties>
        <objectgroup><object x="0" y="8" width="4" height="8"/><object class="sensor" x="0" y="0" width="16" height="8"/></objectgroup>
        <animation><frame tileid="9" duration="100"/><frame tileid="2" duration="250"/></animation></tile>"#;
    let flipped = r#"<object id="4" gid="2147483649" x="32" y="48" width="16" height="16" opacity="0.25">
        <properties><property name="life" type="int" value="30"/></properties></object>"#;
    map_of("", tile, &objects(flipped))
}

#[test]
fn an_objects_values_come_before_its_tiles_and_those_before_its_classs() {
    let folder = tempfile::tempdir().unwrap();
    let map = write_map(&folder.path().join("maps/cave"), "map.tmx", guard_map());
    std::fs::write(folder.path().join("game.tiled-project"), project()).unwrap();
    let read = import_file(&map).unwrap();
    let guard = own(&read, "Guard", "Guard");
    assert_eq!(
        ["life", "pay", "rank", "mood", "look.size"].map(|field| guard[field].clone()),
        [json!(30), json!(5), json!(1), json!("calm"), json!(2.5)]
    );
    let fields = &read.document.settings().components[0].fields;
    let mood = fields.iter().find(|field| field.name == "mood").unwrap();
    assert_eq!(mood.options, ["calm", "wild, at night"]);
    assert!(read.warnings.is_empty() && check(&read.document).is_empty());

    // The project does not list this folder.
    let other = import_file(&write_map(&folder.path().join("other"), "map.tmx", guard_map())).unwrap();
    assert_eq!(own(&other, "Guard", "Guard"), json!({ "life": 30, "pay": 5 }));
}

#[test]
fn members_in_json_get_their_types_from_their_class_and_an_empty_class_is_a_mark() {
    let map = json!({ "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [{ "type": "group", "name": "Sign", "properties": [
        { "name": "look", "type": "class", "propertytype": "Look", "value": { "glow": "#80112233", "words": "1.10" } },
        { "name": "note", "type": "class", "propertytype": "Unknown", "value": { "words": "true" } },
        { "name": "blocks", "type": "class", "propertytype": "Blocks", "value": {} },
    ]}]});
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.tiled-project"), project()).unwrap();
    let read = import_file(&write_map(folder.path(), "map.json", map.to_string())).unwrap();
    assert_eq!(
        own(&read, "Sign", "Properties"),
        json!({ "blocks": true, "look.glow": "#11223380", "look.size": 1.0, "look.words": "1.10", "note.words": "true" })
    );
}

#[test]
fn a_class_that_holds_itself_is_cut_short_with_a_warning() {
    let member = |name| json!({ "name": name, "type": "class", "propertyType": "Guard", "value": {} });
    let class = json!({ "name": "Guard", "type": "class", "members": [member("a"), member("b"), member("c")] });
    let folder = tempfile::tempdir().unwrap();
    let project = json!({ "propertyTypes": [class] }).to_string();
    std::fs::write(folder.path().join("game.tiled-project"), project).unwrap();
    let read = import_file(&write_map(folder.path(), "map.tmx", guard_map())).unwrap();
    assert!(read.warnings[0].contains("hold themselves"));
}

#[test]
fn a_tile_object_plays_and_collides_as_its_tile_does() {
    let read = import("map.tmx", guard_map()).unwrap();
    let guard = read.scene.find("Guard").unwrap();
    let image = read
        .document
        .image(guard.get::<Sprite>().unwrap().image.as_ref().unwrap());
    let image = image.unwrap();
    let clip = image.clip(&guard.get::<Flipbook>().unwrap().clip).unwrap();
    let frames = clip.frames.iter();
    assert_eq!(
        Vec::from_iter(frames.map(|frame| (image.frame(frame.show).unwrap().position, frame.ms))),
        [(uvec2(16, 16), 100), (uvec2(32, 0), 250)]
    );
    assert_eq!(guard.get::<Tint>().unwrap().opacity, 0.25);
    assert!(exported(&read.document).contains("opacity=\"0.25\""));

    // It is flipped, and stands on its position.
    let collides = |entity: &Entity| {
        let collider = entity.get::<Collider>().unwrap();
        (collider.extent().min, collider.extent().max, collider.sensor)
    };
    assert_eq!(collides(guard), (vec2(12.0, -8.0), vec2(16.0, 0.0), false));
    assert_eq!(
        collides(read.scene.children(Some(guard.id)).next().unwrap()),
        (vec2(0.0, -16.0), vec2(16.0, -8.0), true)
    );
}

#[test]
fn each_shape_of_a_tile_keeps_its_own_collision() {
    let read = import("map.tmx", guard_map()).unwrap();
    let set = read.document.tile_set(&path("tilesets/tiles.tileset.json")).unwrap();
    let mut mixed = set.tile(tile(0, 0)).clone();
    assert_eq!(
        [0, 1].map(|shape| mixed.collision_of(shape)),
        [Collision::Solid, Collision::Sensor]
    );
    mixed.remove_shape(0);
    assert_eq!(mixed.collision_of(0), Collision::Sensor);
}

#[test]
fn an_animation_of_separate_images_is_joined_on_one() {
    let folder = tempfile::tempdir().unwrap();
    sheet_tile(1, 1).save(folder.path().join("a.png")).unwrap();
    sheet_tile(3, 4).save(folder.path().join("b.png")).unwrap();
    let tiles = r#"<tile id="0"><image source="a.png"/><animation><frame tileid="1"/><frame tileid="0"/></animation></tile>
        <tile id="1"><image source="b.png"/></tile>"#;
    let map = map_of("", tiles, &objects(r#"<object name="Torch" gid="1"/>"#));
    let map = map.replace(r#"<image source="art/tiles.png"/>"#, "");
    let read = import_file(&write_map(folder.path(), "map.tmx", map)).unwrap();
    let sprite = read.scene.find("Torch").unwrap().get::<Sprite>().unwrap();
    let image = read.document.image(sprite.image.as_ref().unwrap()).unwrap();
    let shown = image.settings().clips[0].frames.iter().map(|frame| {
        let at = image.frame(frame.show).unwrap().position;
        imageops::crop_imm(image.pixels().unwrap(), at.x, at.y, 16, 16).to_image()
    });
    assert!(shown.eq([sheet_tile(3, 4), sheet_tile(1, 1)]));
}

#[test]
fn tiles_are_stretched_or_fitted_to_the_grid_and_to_their_objects() {
    let layers = r#"<layer name="Ground" width="1" height="1"><data encoding="csv">10</data></layer>"#.to_owned()
        + objects(r#"<object name="Wide" gid="10" x="0" y="32" width="64" height="32"/>"#).as_str();
    for (fill, width, left) in [("stretch", 64, 0), ("preserve-aspect-fit", 32, 16)] {
        let map = map_of(&format!(r#"tilerendersize="grid" fillmode="{fill}""#), "", &layers);
        let map = map.replacen(
            r#"tilewidth="16" tileheight="16""#,
            r#"tilewidth="64" tileheight="32""#,
            1,
        );
        let Read { document, scene, .. } = import("map.tmx", map).unwrap();
        let mut expected = image::RgbaImage::new(64, 32);
        let enlarged = imageops::resize(&sheet_tile(1, 1), width, 32, imageops::FilterType::Nearest);
        imageops::overlay(&mut expected, &enlarged, left, 0);
        let world = World::named(&document, None).unwrap();
        assert!(tiles_in(&world, Vec2::ZERO, vec2(64.0, 32.0)) == expected, "{fill}");

        let wide = scene.find("Wide").unwrap();
        let covered = sprite_rect(wide.get().unwrap(), &document).transformed(scene.matrix(Some(wide.id)));
        assert_eq!(
            (covered.min, covered.size()),
            (vec2(left as f32, 0.0), vec2(width as f32, 32.0))
        );
        assert!(exported(&document).contains("tilerendersize=\"grid\""));
    }
}

#[test]
fn hexagons_of_an_odd_height_lie_in_rows_as_in_tiled() {
    let map = map_with(r#"<layer name="Ground"/>"#).replacen(
        r#""orthogonal" width="3" height="2" tilewidth="16" tileheight="16""#,
        r#""hexagonal" hexsidelength="7" tilewidth="16" tileheight="15""#,
        1,
    );
    let read = import("map.tmx", map).unwrap();
    let lattice = read.scene.find("Ground").unwrap().get::<TileLayer>().unwrap().lattice();
    assert_eq!(
        (lattice.corner(ivec2(0, 9)), lattice.cell_size()),
        (vec2(8.0, 99.0), vec2(16.0, 15.0))
    );
}

#[test]
fn the_tiles_that_are_built_into_tiled_are_left_out_with_a_warning() {
    let layers = r#"<tileset firstgid="100" source="qrc:/automap-tiles.tsx"/>
        <layer name="Ground" width="2" height="1"><data encoding="csv">1,101</data></layer>"#;
    let read = import("map.tmx", map_with(layers)).unwrap();
    assert!(read.warnings[0].contains("automap"));
    assert_eq!(read.scene.find("Ground").unwrap().tiles.count(), 1);
}

#[test]
fn a_layers_class_is_exported_as_tiled_reads_it() {
    let layers =
        r#"<layer name="Sea" class="Water"/><objectgroup name="Foes" class="Wave"><object name="Crab"/></objectgroup>"#;
    let text = exported(&import("map.tmx", map_with(layers)).unwrap().document);
    let again = import("map.tmx", text).unwrap();
    assert_eq!(
        (own(&again, "Sea", "Water"), own(&again, "Foes", "Wave")),
        (json!({}), json!({}))
    );
    assert_eq!(again.scene.entities().len(), 3);
}

#[test]
fn layers_and_objects_keep_their_ids_when_they_are_renamed_and_others_come_before_them() {
    let before = import("map.tmx", map_with(&objects(r#"<object id="7" name="Door"/>"#))).unwrap();
    let layers = r#"<group id="2" name="New"/><objectgroup id="1" name="Props"><object id="8" name="Door"/><object id="7" name="Gate"/></objectgroup>"#;
    let after = import("renamed.tmx", map_with(layers)).unwrap();
    let id = |read: &Read, name| read.scene.find(name).unwrap().id;
    assert_eq!(
        [id(&before, "Things"), id(&before, "Door")],
        [id(&after, "Props"), id(&after, "Gate")]
    );
}
