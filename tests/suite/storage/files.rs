//! A project's files: canonical, forgiving to read, and saved sparingly.

use crate::support::*;
use backlot_document::{Document, Files, Store};
use backlot_model::Tool;
use backlot_model::tools::tiles::painting;

const SCENE: &str = "scenes/meadow.scene.json";

fn with_text(file: &str, change: impl Fn(&str) -> String) -> Files {
    let mut files = sample().to_files();
    let text = change(str::from_utf8(&files[file]).unwrap());
    files.insert(file.into(), text.into_bytes().into());
    files
}

#[test]
fn the_samples_are_canonical_and_have_no_problems() {
    for folder in repository()
        .join("projects")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let document = backlot_import::open_project(&folder).unwrap().1;
        let files = document.to_files();
        if blessing() {
            for (name, bytes) in &files {
                backlot_document::write_atomically(&folder.join(name), bytes).unwrap();
            }
        }
        let mut on_disk = files_in(&folder);
        on_disk.retain(|name, _| !name.starts_with("replays/"));
        assert!(files == on_disk, "{}", folder.display());
        assert_eq!(backlot_document::check(&document), []);
    }
}

#[test]
fn a_byte_order_mark_crlf_utf16_and_any_key_order_read_as_the_clean_file() {
    for file in [
        "backlot.json",
        SCENE,
        "tilesets/meadow.tileset.json",
        "images/hero.png.json",
    ] {
        let windows = with_text(file, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let sorted = with_text(file, |text| {
            let mut value: serde_json::Value = serde_json::from_str(text).unwrap();
            value.sort_all_objects();
            value.to_string()
        });
        let mut wide = windows.clone();
        wide.insert(
            file.into(),
            str::from_utf8(&windows[file])
                .unwrap()
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
        );
        assert!(
            [windows, sorted, wide]
                .iter()
                .all(|files| Document::from_files(files).unwrap() == sample()),
            "{file}"
        );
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
        (
            "backlot.json",
            "\"format\": 2",
            "\"format\": 7",
            "backlot.json: the project has format 7",
        ),
        (
            SCENE,
            "\"sensor\": true",
            "\"sensor\": 3",
            "Collider: sensor: invalid type",
        ),
        (SCENE, "\"sensor\": true", "\"senser\": true", "unknown field `senser`"),
        (
            SCENE,
            "\"kind\": \"2d\",",
            "<<<<<<< ours",
            "scenes/meadow.scene.json, line 2, column 3",
        ),
        (SCENE, "images/flag.png", "../flag.png", "entity \"Goal\""),
        (
            SCENE,
            "\"parent\": \"",
            "\"parent\": \"0\", \"x\": \"",
            "unknown field `x`",
        ),
        (SCENE, "4.2", "4,2", "\"4,2\" is not a tile"),
    ] {
        let error = Document::from_files(&with_text(file, |text| text.replacen(from, to, 1)))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(file) && error.contains(expected), "{error}");
    }
}

#[test]
fn a_stroke_on_a_large_layer_saves_one_region_and_its_revision() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = blank_layer();
    editor.set_tool(painting::RECTANGLE);
    editor.drag(cell(-300, -20), cell(300, 300));
    let mut store = Store::create(folder.path(), editor.document()).unwrap();
    assert_eq!(
        files_in(folder.path())
            .keys()
            .filter(|name| name.contains(".tiles/"))
            .count(),
        8,
        "four more are in the scene"
    );
    assert_eq!(store.save(editor.document()).unwrap(), 0);

    editor.set_tool(Tool::ERASER);
    for (at, files) in [(cell(5, 5), 1), (cell(290, 5), 2)] {
        editor.click(at);
        assert_eq!(store.save(editor.document()).unwrap(), files);
    }
    assert_eq!(Store::open(folder.path()).unwrap().1, *editor.document());
    editor.perform("Delete");
    store.save(editor.document()).unwrap();
    assert!(!folder.path().join("layers.tiles").exists());
}

#[test]
fn a_problem_is_of_a_missing_file_by_its_kind_and_never_by_its_words() {
    let lost = path("scenes/lost.scene.json");
    let mut document = backlot_document::Document::new("Game");
    let mut settings = document.settings().clone();
    settings.start_scene = Some(lost.clone());
    settings.next_camera = "what is missing".into();
    document.apply(&mut backlot_document::Patch::Settings(settings.into()));

    let problems = backlot_document::check(&document);
    let [of_the_scene, of_the_action] = &problems[..] else {
        panic!("{problems:?}");
    };
    assert!(of_the_scene.missing_file() == Some(&lost) && of_the_scene.breaks);
    assert!(of_the_action.message.contains(" is missing"));
    assert!(!of_the_action.is_of_a_missing_file() && !of_the_action.breaks);
}
