//! Folders, moving, uses and replacing: in an editor without a window, and by `backlot find` and `backlot rename`.

use crate::support::making::Making;
use crate::support::spatial::courtyard;
use crate::support::*;
use backlot_document::{Document, IdSource, Match, MoveError, SceneKind, Store, check};
use backlot_model::edits::assets::{library, organising};
use backlot_model::{Editor, Refusal, ViewState, builtin_commands};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;

const SCRIPT: &str = "fn on_start() {\n    spawn_at(\"scenes/Bat.scene.json\", vec(0, 0));\n    let next = \"Owl\";\n}";

/// Scene "a" has a Chest that shows a crate and a Door to scene "b". Its script spawns a Bat, and has the Owl's name in a
/// variable. Nothing leads to the Moth, the only one to show the plank.
fn game() -> Document {
    let mut making = Making::new(SceneKind::Flat);
    making.prefab("Bat", json!({ "Sprite": { "image": "images/coin.png" } }));
    making.prefab("Owl", json!({}));
    making.prefab("Moth", json!({ "Sprite": { "image": "images/plank.png" } }));
    making.file("scripts/main.rhai", SCRIPT);
    making.add(
        "Chest",
        json!({ "Sprite": { "image": "images/crate.png" }, "scripts/main.rhai": {} }),
    );
    making.add("Door", json!({ "SceneExit": { "scene": "scenes/b.scene.json" } }));
    making.scene("b");
    making.document
}

fn editing(document: Document) -> Editor {
    Editor::new(document, ViewState::default(), IdSource::seeded(3), builtin_commands())
}

fn uses(document: &Document, asset: &str) -> Vec<String> {
    let found = document.uses_of(&BTreeSet::from([path(asset)]));
    found.iter().map(Match::to_string).collect()
}

#[test]
fn uses_are_found_in_entities_scripts_tile_sets_and_the_settings() {
    let document = game();
    for (asset, place) in [
        ("images/crate.png", "scenes/a.scene.json: Chest, Sprite.image"),
        ("scripts/main.rhai", "scenes/a.scene.json: Chest, script"),
        ("scenes/Bat.scene.json", "scripts/main.rhai: line 2"),
        ("scenes/a.scene.json", "backlot.json: start_scene"),
        ("images/tiles.png", "tilesets/meadow.tileset.json: image"),
    ] {
        assert_eq!(uses(&document, asset), [place]);
    }
}

#[test]
fn what_only_unused_assets_use_is_unused_and_what_a_script_may_name_is_not() {
    let unused = game().unused();
    for asset in ["scenes/Moth.scene.json", "images/plank.png", "images/sky.png"] {
        assert!(unused.contains(&path(asset)), "{asset}");
    }
    for asset in [
        "scenes/b.scene.json",
        "scenes/Owl.scene.json",
        "images/coin.png",
        "scripts/main.rhai",
    ] {
        assert!(!unused.contains(&path(asset)), "{asset}");
    }
}

#[test]
fn a_moved_folder_takes_uses_tabs_and_empty_folders_along_in_one_step() {
    let mut editor = editing(game());
    editor.submit(organising::new_folder(&editor, &path("scenes/later")));
    editor.open_scene(&path("scenes/b.scene.json"));
    let before = editor.document().clone();
    organising::move_folder(&mut editor, &path("scenes"), &path("world/places")).unwrap();

    let document = editor.document();
    assert_eq!(document.settings().folders, [path("world/places/later")]);
    assert_eq!(document.settings().start_scene, Some(path("world/places/a.scene.json")));
    let script = document.blob(&path("scripts/main.rhai")).unwrap();
    assert!(script.text().contains("spawn_at(\"world/places/Bat.scene.json\""));
    assert_eq!(document.missing(), BTreeSet::new());
    let tabs = |folder: &str| ["a", "b"].map(|name| path(&format!("{folder}/{name}.scene.json")));
    assert_eq!(editor.tabs(), tabs("world/places"));
    assert_eq!(editor.scene_path(), Some(&path("world/places/b.scene.json")));

    editor.perform("Undo");
    assert!(*editor.document() == before);
    assert_eq!(editor.tabs(), tabs("scenes"));
}

#[test]
fn a_move_that_would_lose_or_hide_something_is_refused() {
    let mut editor = editor();
    let mut refusal = |to: &str| match organising::move_folder(&mut editor, &path("images"), &path(to)) {
        Err(Refusal::Move(error)) => error,
        other => panic!("{to}: {other:?}"),
    };
    assert_eq!(refusal("clips"), MoveError::Taken(path("clips")));
    assert_eq!(refusal("images/inner"), MoveError::IntoItself(path("images")));
    assert!(matches!(refusal(".git/images"), MoveError::Hidden(_)));
    for like_a_file in ["art.png", "layers.tiles/art", "backlot.json"] {
        assert!(matches!(refusal(like_a_file), MoveError::LikeAFile(_)));
    }
    for unportable in ["Clips/images", "what?", "aux"] {
        assert!(matches!(refusal(unportable), MoveError::Unportable { .. }));
    }
    assert_eq!(editor.steps(), (0, 0));
    organising::move_folder(&mut editor, &path("images"), &path("Images")).unwrap();
    assert_eq!(check(editor.document()), []);
}

#[test]
fn replacing_reaches_fields_and_scripts_and_needs_a_like_asset() {
    let mut editor = editing(game());
    let mut replace = |old: &str, new: &str| organising::replace_everywhere(&mut editor, &path(old), &path(new));
    replace("images/crate.png", "images/flag.png").unwrap();
    replace("scenes/Bat.scene.json", "scenes/Moth.scene.json").unwrap();
    for unlike in ["images/sky.png", "scenes/b.scene.json"] {
        let refused = replace("scenes/Moth.scene.json", unlike);
        assert!(matches!(refused, Err(Refusal::UnlikeAssets { .. })));
    }
    let document = editor.document();
    assert_eq!(
        uses(document, "images/flag.png"),
        ["scenes/a.scene.json: Chest, Sprite.image"]
    );
    assert_eq!(uses(document, "scenes/Moth.scene.json"), ["scripts/main.rhai: line 2"]);
    assert!(uses(document, "images/crate.png").is_empty());
    assert_eq!(editor.steps(), (2, 2));
}

#[test]
fn a_model_and_its_imported_prefab_are_listed_renamed_moved_and_deleted_as_one() {
    let mut editor = editing(courtyard());
    let called = |editor: &Editor, name: &str| -> Vec<String> {
        let entries = editor.catalog().entries().iter();
        let found =
            entries.filter(|entry| entry.name.eq_ignore_ascii_case(name) && entry.path.ending() != ".states.json");
        found.map(|entry| entry.path.to_string()).collect()
    };
    assert_eq!(called(&editor, "knight"), ["models/knight.glb"]);

    let model = library::rename_asset(&mut editor, &path("models/knight.glb"), "Squire").unwrap();
    assert_eq!(called(&editor, "squire"), ["models/squire.glb"]);
    organising::move_assets(&mut editor, &[model].into(), Some(&path("people"))).unwrap();
    let people = organising::assets_in(editor.document(), &path("people"));
    assert_eq!(
        people,
        ["people/squire.glb", "people/squire.scene.json"].map(path).into()
    );
    assert_eq!(editor.document().missing(), BTreeSet::new());

    editor.submit(organising::delete_assets(&editor, &[path("people/squire.glb")].into()));
    assert!(!editor.document().folders().contains(&path("people")));
    assert_eq!(editor.steps(), (3, 3));
}

#[test]
fn numbers_in_names_are_sorted_by_their_value() {
    let mut making = Making::new(SceneKind::Flat);
    for name in ["Step10", "step2", "step03", "stab"] {
        making.file(&format!("scripts/{name}.rhai"), "");
    }
    let catalog = backlot_model::Catalog::new(&making.document);
    let scripts = catalog.entries().iter().filter(|entry| entry.path.ending() == ".rhai");
    let names: Vec<&str> = scripts.map(|entry| entry.name.as_str()).collect();
    assert_eq!(names, ["stab", "step2", "step03", "Step10"]);
}

#[test]
fn editing_entities_does_not_list_the_assets_anew() {
    let mut editor = editor();
    let catalog = editor.catalog().clone();
    editor.select([editor.id("Lift")]);
    editor.perform("Delete");
    assert!(Arc::ptr_eq(&catalog, editor.catalog()));
    editor.perform("NewScene");
    assert_eq!(editor.catalog().entries().len(), catalog.entries().len() + 1);
}

fn places(answer: &Value) -> Vec<String> {
    let place = |found: &Value| {
        format!(
            "{}: {}",
            found["file"].as_str().unwrap(),
            found["place"].as_str().unwrap()
        )
    };
    answer["matches"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn backlot_find_gives_names_values_lines_and_uses() {
    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), &game()).unwrap();
    let find = |text: &str| {
        let ran = backlot(folder.path(), &["find", ".", text]);
        assert_eq!(ran.status, 0);
        places(&ran.json)
    };
    assert_eq!(find("cHEST"), ["scenes/a.scene.json: Chest"]);
    assert_eq!(find("let next"), ["scripts/main.rhai: line 3"]);
    assert_eq!(
        find("crate"),
        ["images/crate.png: path", "scenes/a.scene.json: Chest, Sprite.image"]
    );
    assert_eq!(find("images/crate.png"), ["scenes/a.scene.json: Chest, Sprite.image"]);
    assert!(find("images/sky.png").is_empty() && find("zebra").is_empty());
}

#[test]
fn backlot_find_names_a_designers_own_field_where_it_is_defined_and_set() {
    let folder = tempfile::tempdir().unwrap();
    let cargo = json!({ "name": "Cargo", "fields": [{ "name": "weight", "kind": "number" }] });
    let chest =
        json!({ "id": "0000000000000001", "name": "Chest", "order": "i", "components": { "Cargo": { "weight": 4 } } });
    for (file, content) in [
        (
            "backlot.json",
            json!({ "format": 2, "name": "Hoard", "components": [cargo] }),
        ),
        (
            "a.scene.json",
            json!({ "kind": "2d", "name": "A", "entities": [chest] }),
        ),
    ] {
        std::fs::write(folder.path().join(file), content.to_string()).unwrap();
    }
    assert_eq!(
        places(&backlot(folder.path(), &["find", ".", "weight"]).json),
        [
            "backlot.json: components.Cargo.fields.weight.name",
            "a.scene.json: Chest, Cargo.weight"
        ]
    );
}

#[test]
fn backlot_rename_moves_files_with_their_settings_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    Store::create(root, &game()).unwrap();
    let rename = |old: &str, new: &str| backlot(root, &["rename", ".", old, new]);
    let files = files_in(root);
    for (old, new) in [
        ("images/coin.png", "images/flag.png"),
        ("images/coin.png", "images/FLAG.png"),
        ("images/coin.png", "images/coin.wav"),
        ("images/coin.png", "../coin.png"),
        ("images/none.png", "images/other.png"),
        ("images", "clips"),
    ] {
        assert_eq!(rename(old, new).status, 1, "{new}");
    }
    assert!(files_in(root) == files);

    assert_eq!(
        rename("images/coin.png", "loot/gold.png").json["changed"],
        json!(["backlot.json", "loot/gold.png", "scenes/Bat.scene.json"])
    );
    assert!(root.join("loot/gold.png.json").exists() && !root.join("images/coin.png.json").exists());
    assert_eq!(rename("images/flag.png", "loot").status, 0);
    assert_eq!(rename("scripts/", "code").status, 0);
    assert!(root.join("loot/flag.png").exists() && !root.join("scripts").exists());
    let document = Store::open(root).unwrap().1;
    assert_eq!(
        uses(&document, "code/main.rhai"),
        ["scenes/a.scene.json: Chest, script"]
    );
    assert_eq!(document.missing(), BTreeSet::new());
}
