//! Importing Tiled maps, which these tests write themselves around the sample's sheet.

use crate::support::*;
use backlot_document::components::{Parallax, Sprite, Tint};
use backlot_document::{Document, Flips, IdSource, Result, Scene, check};
use base64::Engine;
use glam::{ivec2, vec2};
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Three cells by two: the sheet has eight columns, and the last tile is flipped left to right.
const GIDS: [u32; 6] = [1, 2, 0, 9, 10, 0x8000_0000 | 21];
const TILE_SET: &str =
    r#"<tileset firstgid="1" name="Tiles" tilewidth="16" tileheight="16"><image source="art/tiles.png"/></tileset>"#;

pub fn map_with(layers: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map orientation=\"orthogonal\" width=\"3\" height=\"2\" tilewidth=\"16\" tileheight=\"16\">\n{TILE_SET}\n{layers}\n</map>\n"
    )
}

fn layer(data: &str) -> String {
    format!(r#"<layer name="Ground" width="3" height="2">{data}</layer>"#)
}

fn csv() -> String {
    GIDS.map(|gid| gid.to_string()).join(",")
}

pub fn csv_map() -> String {
    map_with(&layer(&format!("<data encoding=\"csv\">\n{}\n</data>", csv())))
}

fn json_map(layer: &str) -> String {
    let set = r#"{ "firstgid": 1, "name": "Tiles", "tilewidth": 16, "tileheight": 16, "image": "art/tiles.png" }"#;
    format!(
        r#"{{ "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "tilesets": [{set}], "layers": [{{ "type": "tilelayer", "name": "Ground", {layer} }}] }}"#
    )
}

fn packed(compression: &str) -> String {
    let bytes = GIDS.map(u32::to_le_bytes).concat();
    let level = flate2::Compression::default();
    let mut packed = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level)
            .write_all(&bytes)
            .unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level)
            .write_all(&bytes)
            .unwrap(),
        "zstd" => ruzstd::encoding::compress(&bytes[..], &mut packed, ruzstd::encoding::CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    base64::prelude::BASE64_STANDARD.encode(packed)
}

pub fn write_map(folder: &Path, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    std::fs::create_dir_all(folder.join("art")).unwrap();
    std::fs::copy(sample_folder().join("images/tiles.png"), folder.join("art/tiles.png")).unwrap();
    std::fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

pub struct Read {
    pub document: Document,
    pub scene: Scene,
    pub warnings: Vec<String>,
}

pub fn import_file(file: &Path) -> Result<Read> {
    let mut document = Document::new("");
    let mut imported = backlot_import::import(file, &document, &mut IdSource::seeded(1), Default::default())?;
    for patch in &mut imported.patches {
        document.apply(patch);
    }
    let scene = imported
        .scenes
        .first()
        .map(|path| Scene::clone(document.scene(path).unwrap()))
        .unwrap_or_default();
    Ok(Read {
        document,
        scene,
        warnings: imported.warnings,
    })
}

pub fn import(name: &str, text: impl AsRef<[u8]>) -> Result<Read> {
    let folder = tempfile::tempdir().unwrap();
    import_file(&write_map(folder.path(), name, text))
}

pub fn every_form() -> Vec<(&'static str, String)> {
    let elements = GIDS
        .map(|gid| {
            if gid == 0 {
                "<tile/>".into()
            } else {
                format!("<tile gid=\"{gid}\"/>")
            }
        })
        .concat();
    let mut maps = vec![
        ("map.tmx", csv_map()),
        ("map.tmx", map_with(&layer(&format!("<data>{elements}</data>")))),
        ("map.tmj", json_map(&format!(r#""data": [{}]"#, csv()))),
        ("map.tmj", json_map(r#""data": ["1", 2, "0", 9.0, " 10", -2147483627]"#)),
        (
            "map.tmj",
            json_map(r#""chunks": [{ "x": "0", "y": 0, "data": ["1", "2", "0", "9", "10", "2147483669"] }]"#),
        ),
        (
            "map.TMX",
            format!(
                "\u{feff}{}",
                csv_map()
                    .replace('\n', "\r\n")
                    .replace("art/tiles.png", "ART\\Tiles.PNG")
            ),
        ),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(compression);
        let xml = format!(r#"encoding="base64" compression="{compression}""#);
        let json = format!(r#""encoding": "base64", "compression": "{compression}""#);
        maps.extend([
            ("map.tmx", map_with(&layer(&format!("<data {xml}>\n {data}\n</data>")))),
            (
                "map.tmx",
                map_with(&layer(&format!(
                    r#"<data {xml}><chunk x="0" y="0" width="3" height="2">{data}</chunk></data>"#
                ))),
            ),
            ("map.json", json_map(&format!(r#"{json}, "data": "{data}""#))),
            (
                "map.json",
                json_map(&format!(
                    r#"{json}, "chunks": [{{ "x": 0, "y": 0, "width": 3, "height": 2, "data": "{data}" }}]"#
                )),
            ),
        ]);
    }
    maps
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    for (name, text) in every_form() {
        let read = import(name, &text).unwrap();
        let tiles = &read.scene.find("Ground").unwrap().tiles;
        let found = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 1)].map(|(x, y)| tiles.get(ivec2(x, y)).tile());
        assert_eq!(
            (found, tiles.count()),
            ([tile(0, 0), tile(1, 0), tile(0, 1), tile(1, 1), tile(4, 2)], 5),
            "{text}"
        );
        assert_eq!(
            tiles.get(ivec2(2, 1)).flips(),
            Flips {
                x: true,
                ..Flips::default()
            }
        );
        assert!(read.warnings.is_empty() && check(&read.document).is_empty(), "{text}");
    }
}

#[test]
fn an_infinite_map_keeps_its_negative_cells() {
    let chunk = format!(
        r#"<data encoding="csv"><chunk x="-48" y="-16" width="3" height="2">{}</chunk></data>"#,
        csv()
    );
    let read = import("map.tmx", map_with(&layer(&chunk))).unwrap();
    assert_eq!(
        read.scene.find("Ground").unwrap().tiles.bounds().unwrap().min,
        ivec2(-48, -16)
    );
}

#[test]
fn groups_and_tile_objects_become_entities() {
    let objects = r#"<objectgroup name="Things"><object name="Crate" gid="23" x="32" y="48" width="32" height="16" rotation="90"/></objectgroup>"#;
    let group =
        format!(r#"<group name="Back" offsetx="5" opacity="0.5" parallaxx="0.25" visible="0">{objects}</group>"#);
    let Read { scene, document, .. } = import("map.tmx", map_with(&group)).unwrap();
    let back = scene.find("Back").unwrap();
    let thing = scene.find("Crate").unwrap();
    assert_eq!(
        (
            back.hidden,
            back.get::<Tint>().unwrap().opacity,
            back.get::<Parallax>().unwrap().factor
        ),
        (true, 0.5, vec2(0.25, 1.0))
    );
    let transform = thing.transform();
    let sprite = thing.get::<Sprite>().unwrap();
    assert_eq!(
        (
            scene.matrix(Some(thing.id)).translation,
            transform.scale,
            transform.rotation
        ),
        (vec2(37.0, 48.0), vec2(2.0, 1.0), 90.0)
    );
    assert_eq!(
        document
            .image(sprite.image.as_ref().unwrap())
            .unwrap()
            .frame(sprite.frame)
            .unwrap()
            .position,
        glam::uvec2(96, 32)
    );
}

#[test]
fn a_missing_image_is_a_warning_and_a_problem() {
    let read = import(
        "map.tmx",
        csv_map().replace("art/tiles.png\"", "gone.png\" width=\"128\""),
    )
    .unwrap();
    assert!(read.warnings[0].contains("gone.png") && check(&read.document)[0].message.contains("images/gone.png"));
    assert_eq!(
        read.scene.find("Ground").unwrap().tiles.get(ivec2(2, 1)).tile(),
        tile(4, 2)
    );
}

/// A map with a tile set for each image.
fn map_of_images(images: &[&str]) -> String {
    let set = |(number, image): (usize, &&str)| {
        TILE_SET
            .replace("art/tiles.png", image)
            .replace("\"1\"", &format!("\"{number}01\""))
            .replace("Tiles", &format!("Set {number}"))
    };
    map_with("").replace(TILE_SET, &images.iter().enumerate().map(set).collect::<String>())
}

#[test]
fn a_missing_image_is_never_taken_for_another_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let present = |document: &Document, number: usize| {
        let image = document
            .tile_set(&path(&format!("tilesets/set-{number}.tileset.json")))
            .unwrap()
            .image
            .clone()
            .unwrap();
        (document.image(&image).is_some(), image)
    };
    let read = import_file(&write_map(
        folder.path(),
        "a.tmx",
        map_of_images(&["a/tiles.png", "art/tiles.png", "b/tiles.png", "a/tiles.png"]),
    ))
    .unwrap();
    let [a, art, b, again] = [0, 1, 2, 3].map(|number| present(&read.document, number));
    assert!(!a.0 && art.0 && !b.0 && a.1 != b.1 && a == again, "{a:?} {art:?} {b:?}");

    // Nor does a later import take its path.
    let mut document = import_file(&write_map(folder.path(), "b.tmx", map_of_images(&["a/tiles.png"])))
        .unwrap()
        .document;
    let later = write_map(folder.path(), "c.tmx", csv_map());
    for mut patch in backlot_import::import(&later, &document, &mut IdSource::seeded(2), Default::default())
        .unwrap()
        .patches
    {
        document.apply(&mut patch);
    }
    assert!(!present(&document, 0).0 && check(&document).len() == 1);

    // One beside the map stands in for it only if that is not an image of its own.
    std::fs::copy(folder.path().join("art/tiles.png"), folder.path().join("tiles.png")).unwrap();
    for (images, is_found) in [
        (&["a/tiles.png"][..], true),
        (&["a/tiles.png", "tiles.png"], false),
        (&["a/tiles.png", "b/tiles.png"], false),
    ] {
        let read = import_file(&write_map(folder.path(), "d.tmx", map_of_images(images))).unwrap();
        assert_eq!(present(&read.document, 0).0, is_found, "{images:?}");
    }
}

#[test]
fn a_value_of_the_wrong_form_is_named_rather_than_read_as_nothing() {
    let data = format!(r#""data": [{}]"#, csv());
    for (layer, expected) in [
        (
            r#""data": [1, 2, "grass", 4, 5, 6]"#.to_owned(),
            "\"grass\" is no tile number",
        ),
        (r#""data": [1, 2, null, 4, 5, 6]"#.into(), "\"null\" is no tile number"),
        (r#""data": [1, 2, 1.5, 4, 5, 6]"#.into(), "\"1.5\" is no tile number"),
        (
            r#""data": [1, 2, 4294967296, 4, 5, 6]"#.into(),
            "\"4294967296\" is no tile number",
        ),
        (r#""data": [[1, 2, 3], [4, 5, 6]]"#.into(), "is no tile number"),
        (r#""data": []"#.into(), "the layer \"Ground\" has no data"),
        (r#""chunks": { "data": [1] }"#.into(), "\"chunks\" is not a list"),
        (format!(r#"{data}, "width": -3"#), "width is -3"),
        (
            format!(r#"{data}, "offsetx": {{ "px": 3 }}"#),
            "offsetx is not a number",
        ),
        (format!(r#"{data}, "visible": "hidden""#), "neither true nor false"),
        (
            format!(r#"{data}, "properties": [{{ "name": "tint", "type": "color", "value": "red" }}]"#),
            "\"tint\" is not kept",
        ),
        (
            format!(r#"{data} }}, {{ "type": "tiles", "name": "Odd""#),
            "the layer \"Odd\" is left out",
        ),
    ] {
        let said =
            import("map.tmj", json_map(&layer)).map_or_else(|error| error.to_string(), |read| read.warnings.concat());
        assert!(said.contains(expected), "{layer}: {said}");
    }
}

#[test]
fn properties_keep_their_lists_and_fractions() {
    let properties = r#""properties": { "drops": ["key", "gem"], "steps": [1, -2] }, "data": [0, 0, 0, 0, 0, 0]"#;
    let fraction =
        r#"}, { "type": "group", "name": "Odd", "properties": [{ "name": "hp", "type": "int", "value": 1.5 }]"#;
    let read = import("map.tmj", json_map(&format!("{properties} {fraction}"))).unwrap();
    let of = |name: &str| {
        read.scene
            .find(name)
            .unwrap()
            .component("Properties")
            .unwrap()
            .to_value()
    };
    assert_eq!(
        (&of("Ground")["drops"], &of("Ground")["steps"]),
        (&json!(["key", "gem"]), &json!([1, -2]))
    );
    assert_eq!(of("Odd")["hp"], 1.5);
}

#[test]
fn faults_are_named_with_their_place() {
    for (text, expected) in [
        (
            csv_map().replace("9,10,", ""),
            "line 4, layer \"Ground\": the data is cut off: it has 4 cells of 6",
        ),
        (csv_map().replace("9,", "nine,"), "\"nine\" is no tile number"),
        (csv_map().replace("\"csv\"", "\"hex\""), "the encoding \"hex\""),
        (
            csv_map().replace(TILE_SET, r#"<tileset firstgid="1" source="set.tsx"/>"#),
            "set.tsx: no such file or folder (map.tmx needs it)",
        ),
        (
            csv_map().replace("firstgid=\"1\"", "firstgid=\"2\""),
            "the cell at 0, 0 holds tile 1",
        ),
        (csv_map()[..150].to_owned(), "the file is cut off"),
        ("<html/>".to_owned(), "not a file that Backlot imports"),
        (String::new(), "the file is empty"),
    ] {
        let error = import("map.tmx", text).err().unwrap().to_string();
        assert!(error.contains("map.tmx") && error.contains(expected), "{error}");
    }
}

#[test]
fn a_damaged_map_never_panics_and_what_imports_can_be_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(2);
    let mut refused = 0;
    for (name, text) in every_form().into_iter().cycle().take(800) {
        match import_file(&write_map(
            folder.path(),
            name,
            crate::storage::properties::damage(text.as_bytes(), &mut rng),
        )) {
            Ok(read) => assert_eq!(Document::from_files(&read.document.to_files()).unwrap(), read.document),
            Err(error) => refused += usize::from(error.file.ends_with(name)),
        }
    }
    assert!(refused > 400);
}
