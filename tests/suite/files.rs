//! A project's files: canonical, forgiving to read, and saved sparingly.

use crate::support::*;
use backlot_document::{Document, Files, Store};
use backlot_model::{Action, Tool};

const SCENE: &str = "scenes/meadow.scene.json";

fn with_text(file: &str, change: impl Fn(&str) -> String) -> Files {
    let mut files = sample().to_files();
    let text = change(str::from_utf8(&files[file]).unwrap());
    files.insert(file.into(), text.into_bytes().into());
    files
}

#[test]
fn the_sample_is_canonical_and_has_no_problems() {
    let mut on_disk = files_in(&sample_folder());
    on_disk.retain(|name, _| !name.starts_with("replays/"));
    assert!(sample().to_files() == on_disk);
    assert_eq!(backlot_document::check(&sample()), []);
}

#[test]
fn a_byte_order_mark_crlf_utf16_and_any_key_order_read_as_the_clean_file() {
    for file in ["backlot.json", SCENE, "tilesets/meadow.tileset.json", "images/hero.png.json"] {
        let windows = with_text(file, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let sorted = with_text(file, |text| {
            let mut value: serde_json::Value = serde_json::from_str(text).unwrap();
            value.sort_all_objects();
            value.to_string()
        });
        let mut wide = windows.clone();
        wide.insert(
            file.into(),
            str::from_utf8(&windows[file]).unwrap().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        );
        assert!([windows, sorted, wide].iter().all(|files| Document::from_files(files).unwrap() == sample()), "{file}");
    }
}

#[test]
fn an_unknown_component_survives() {
    let files = with_text(SCENE, |text| {
        text.replacen(
            "\"Pickup\": {}",
            "\"Later\": {\n          \"x\": 0.1234567890123\n        },\n        \"Pickup\": {}",
            1,
        )
    });
    assert!(files != sample().to_files() && Document::from_files(&files).unwrap().to_files() == files);
}

#[test]
fn errors_name_the_file_the_place_and_the_cause() {
    for (file, from, to, expected) in [
        ("backlot.json", "\"format\": 1", "\"format\": 7", "backlot.json: the project has format 7"),
        (SCENE, "\"sensor\": true", "\"sensor\": 3", "Collider: sensor: invalid type"),
        (SCENE, "\"sensor\": true", "\"senser\": true", "unknown field `senser`"),
        (SCENE, "\"kind\": \"2d\",", "<<<<<<< ours", "scenes/meadow.scene.json, line 2, column 3"),
        (SCENE, "images/flag.png", "../flag.png", "entity \"Goal\""),
        (SCENE, "\"parent\": \"", "\"parent\": \"0\", \"x\": \"", "unknown field `x`"),
        (SCENE, "4.2", "4,2", "\"4,2\" is not a tile"),
    ] {
        let error = Document::from_files(&with_text(file, |text| text.replacen(from, to, 1))).unwrap_err().to_string();
        assert!(error.starts_with(file) && error.contains(expected), "{error}");
    }
}

#[test]
fn a_stroke_on_a_large_layer_saves_one_region() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), blank_layer());
    editor.set_tool(Tool::Rectangle);
    editor.drag(cell(-300, -20), cell(300, 300));
    let mut store = Store::create(folder.path(), editor.document()).unwrap();
    assert_eq!(files_in(folder.path()).keys().filter(|name| name.contains(".tiles/")).count(), 12);
    assert_eq!(store.save(editor.document()).unwrap(), 0);

    editor.set_tool(Tool::Eraser);
    editor.click(cell(5, 5));
    assert_eq!(store.save(editor.document()).unwrap(), 1);
    assert_eq!(Store::open(folder.path()).unwrap().1, *editor.document());
    editor.perform(Action::Delete);
    store.save(editor.document()).unwrap();
    assert!(!folder.path().join("scenes/level-1.tiles").exists());
}
