//! What was saved in each released format still opens, whole, and plays. The fixtures are never edited.

use crate::support::*;
use backlot_document::{
    Animation, Document, Form, Material, ModelSettings, SceneProperties, Settings, State, Store, Tile, TileRule,
};
use backlot_model::builtin_commands;
use backlot_model::edits::entities::tree;
use serde_json::{Value, json};
use std::path::PathBuf;

fn fixture(name: &str) -> PathBuf {
    repository().join("tests/fixtures/format-1").join(name)
}

fn project() -> Document {
    backlot_import::open_project(&fixture("project")).unwrap().1
}

/// Fails unless `new` has all that `old` has. It may have more.
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), _) => {
            for (key, value) in old {
                assert_kept(value, &new[key], &format!("{place} › {key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (old, new) in old.iter().zip(new) {
                assert_kept(old, new, place);
            }
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

fn defaults(document: &Document) -> Value {
    let of = |form: Form| Value::from_iter(form.fields.into_iter().map(|field| (field.name, field.default)));
    let built_in = document
        .registry()
        .descriptors()
        .iter()
        .filter(|descriptor| !descriptor.custom && !descriptor.name.contains('/'));
    json!({
        "components": Value::from_iter(built_in.map(|descriptor| (descriptor.name.clone(), descriptor.default.to_value()))),
        "clip": of(Form::of::<Animation>()), "material": of(Form::of::<Material>()), "model": of(Form::of::<ModelSettings>()), "rule": of(Form::of::<TileRule>()),
        "scene": of(Form::of::<SceneProperties>()), "settings": of(Form::of::<Settings>()), "state": of(Form::of::<State>()), "tile": of(Form::of::<Tile>()),
    })
}

#[test]
fn a_project_with_every_component_opens_and_saves_with_nothing_lost() {
    let saved = project().to_files();
    for (name, bytes) in files_in(&fixture("project")) {
        // A built-in component has taken the name of the fixture's own.
        let upgraded = String::from_utf8_lossy(&bytes).replace("\"Loot\"", "\"OwnLoot\"");
        match serde_json::from_str::<Value>(&upgraded) {
            Ok(mut old) => {
                old.as_object_mut().unwrap().shift_remove("format");
                assert_kept(&old, &serde_json::from_slice(&saved[&name]).unwrap(), &name)
            }
            Err(_) => assert!(saved[&name] == bytes, "{name}"),
        }
    }
}

#[test]
fn a_designers_component_keeps_its_values_when_a_built_in_one_takes_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let line = json!({ "name": "Line", "fields": [{ "name": "width", "kind": "text" }] });
    let set = json!({ "do": "set_field", "field": { "component": "Line", "field": "width", "value": "thin" } });
    let components = json!({
        "Line": { "width": "broad" },
        "Trail": { "undeclared": 1 },
        "Rules": { "rules": [{ "when": "start", "do": [set] }] },
        "s.rhai": {},
    });
    let rope = json!({ "id": "0000000000000001", "name": "Rope", "order": "i", "components": components });
    for (file, content) in [
        (
            "backlot.json",
            json!({ "format": 1, "name": "Old", "components": [line] }).to_string(),
        ),
        (
            "a.scene.json",
            json!({ "kind": "2d", "name": "A", "entities": [rope] }).to_string(),
        ),
        (
            "s.rhai",
            r#"fn on_tick() { set("width", this.Line.width); set("has", this.has("Line")); }"#.into(),
        ),
    ] {
        std::fs::write(folder.path().join(file), content).unwrap();
    }
    let played = backlot(folder.path(), &["play", ".", "--headless", "--ticks", "3"]).json;
    assert_eq!(played["variables"], json!({ "width": "thin", "has": true }));

    let saved = backlot_import::open_project(folder.path()).unwrap().1.to_files();
    let reopened = Document::from_files(&saved).unwrap();
    let rope = reopened.scene(&path("a.scene.json")).unwrap().find("Rope").unwrap();
    assert_eq!(rope.field("OwnLine", "width"), Some(json!("broad")));
    assert_eq!(
        rope.component("OwnTrail").unwrap().to_value(),
        json!({ "undeclared": 1 })
    );
}

/// Files leave defaults out, so a new one would change what they mean.
#[test]
fn every_component_is_still_known_and_has_the_same_defaults() {
    let document = project();
    let old = std::fs::read(fixture("defaults.json")).unwrap();
    let old: Value = serde_json::from_slice(&old).unwrap();
    assert_kept(&old, &defaults(&document), "defaults");
    let scenes = ["2d", "3d"].map(|kind| {
        document
            .scene(&path(&format!("scenes/everything-{kind}.scene.json")))
            .unwrap()
    });
    for name in old["components"].as_object().unwrap().keys() {
        assert!(
            scenes
                .iter()
                .any(|scene| scene.find(name).is_some_and(|entity| entity.component(name).is_some())),
            "{name}"
        );
    }
}

#[test]
fn the_input_file_wins_in_the_project_and_in_the_pack() {
    let here = fixture("");
    let replay = ["--headless", "--input", "win.json"];
    let played = backlot(&here, &[&["play", "project"], &replay[..]].concat()).json;
    assert_eq!(played["scene"], "Ending");
    assert_eq!(
        run(
            &program("backlot-player"),
            &here,
            &[&["game.pack"], &replay[..]].concat()
        )
        .json,
        played
    );
}

#[test]
fn the_saved_games_go_on_where_they_were_saved() {
    let saves = tempfile::tempdir().unwrap();
    for (name, bytes) in files_in(&fixture("saves")).iter() {
        std::fs::write(saves.path().join(name), bytes).unwrap();
    }
    let load = |scene: &str| {
        let options = [
            "--headless",
            "--input",
            "load.json",
            "--saves",
            saves.path().to_str().unwrap(),
        ];
        backlot(
            &fixture(""),
            &[&["play", "project", "--scene", scene], &options[..]].concat(),
        )
        .json
    };
    let village = load("Title");
    let saved = std::fs::read(fixture("saves/slot-1.save.json")).unwrap();
    assert_eq!(village["scene"], "Square");
    assert_kept(
        &serde_json::from_slice::<Value>(&saved).unwrap()["variables"],
        &village["variables"],
        "variables",
    );
    for scene in ["Everything in 2D", "Everything in 3D"] {
        assert_eq!(load(scene)["variables"]["mark"], 7, "{scene}");
    }
}

fn wins_with_its_own_replay(sample: &str) {
    let folder = repository().join("tests/fixtures/format-1-samples").join(sample);
    let played = backlot(&folder, &["play", ".", "--headless", "--input", "replays/win.json"]);
    assert!(
        played.status == 0 && [json!(true), json!(1)].contains(&played.json["variables"]["won"]),
        "{}",
        played.json
    );
    assert_eq!(
        backlot_document::check(&backlot_import::open_project(&folder).unwrap().1),
        []
    );
}

#[test]
fn the_first_releases_2d_samples_still_win_with_their_own_replays() {
    for name in ["platformer", "village", "flytrap", "duel"] {
        wins_with_its_own_replay(name);
    }
}

#[test]
fn the_first_releases_3d_samples_still_win_with_their_own_replays() {
    for name in ["courtyard", "theatre"] {
        wins_with_its_own_replay(name);
    }
}

/// Clones that upgrade with different versions of Backlot must still agree, and so must the saved games made with them.
#[test]
fn the_ids_that_an_upgrade_derives_never_change() {
    let document = project();
    let elder = document
        .scene(&path("scenes/square.scene.json"))
        .unwrap()
        .find("Lantern")
        .unwrap();
    let rule = &elder.get::<backlot_document::components::Rules>().unwrap().rules[0];
    let machine = document.machine(&path("clips/lift.states.json")).unwrap();
    let track = &document.clip(&path("clips/lift.clip.json")).unwrap().tracks[0];
    let scene = document.scene(&path("scenes/square.scene.json")).unwrap().id();
    let ids = json!([
        document.settings().id,
        scene,
        rule.id,
        rule.then[0].id,
        machine.layers[0].states[0].id,
        track.id
    ]);
    let derived = [
        "a00a8f43c0504a21",
        "627d33b86ab01ef1",
        "790df593ab60bd34",
        "8bf20090ef124b59",
        "a4519abee105927e",
        "5c3a7f60c4b9eaf7",
    ];
    assert_eq!(ids, json!(derived));
}

#[test]
fn a_layer_in_regions_and_a_long_one_in_its_scene_open_whole_and_their_cells_stay_in_their_files() {
    let folder = tempfile::tempdir().unwrap();
    let old_files = files_in(&repository().join("tests/fixtures/format-1-regions"));
    for (name, bytes) in &old_files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, bytes).unwrap();
    }
    let (mut store, document) = Store::open(folder.path()).unwrap();
    let mut editor = backlot_model::Editor::new(
        document,
        Default::default(),
        backlot_document::IdSource::seeded(1),
        builtin_commands(),
    );
    let count = |layer: &str| editor.entity(layer).tiles.differing_cells(&Default::default()).len();
    assert_eq!((count("Large"), count("Long")), (80, 20));
    assert_eq!(
        editor.entity("Large").tiles.get(glam::ivec2(608, 96)).tile(),
        tile(0, 0)
    );

    editor.submit(tree::rename(&editor, &[editor.id("Large")], "Ground"));
    store.save(editor.document()).unwrap();
    assert!(files_in(folder.path()).keys().eq(old_files.keys()));
    assert!(Store::open(folder.path()).unwrap().1 == *editor.document());
}
