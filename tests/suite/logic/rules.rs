//! Rules: their events and actions, in 2D and 3D, with rewinding.

use crate::gameplay::stepping::{hold, level};
use crate::support::making::{KINDS, Making, Playing};
use crate::support::rigs::assert_close;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::*;
use backlot_document::{Document, Store, check};
use backlot_model::edits::animation::{clips, keying, playback};
use backlot_model::edits::assets::{library, tile_sets};
use backlot_model::edits::components::fields;
use backlot_model::edits::create::{adding, presets};
use backlot_model::edits::project::bindings;
use backlot_model::play::playtest;
use backlot_model::viewport::hits;
use backlot_model::{Editor, Pointer, Preset};
use backlot_sim::{Game, Input, Runner};
use glam::{Vec3, vec2};
use serde_json::{Value, json};

fn give(editor: &mut Editor, name: &str, rules: Value) {
    editor.select([editor.id(name)]);
    editor.perform("AddRules");
    editor.set("Rules", "rules", rules.clone());
    let mut given = json!(editor.entity(name).get::<Rules>().unwrap().rules);
    let mut wanted = json!(serde_json::from_value::<Vec<Rule>>(rules).unwrap());
    for list in [&mut given, &mut wanted] {
        crate::support::repository::remove_item_ids(list);
    }
    assert_eq!(given, wanted);
}

fn adds(variable: &str) -> Value {
    json!([{ "do": "add_to_variable", "variable": variable }])
}

fn count(game: &Game, name: &str) -> i64 {
    game.variables()[name].to_string().parse().unwrap()
}

fn run(game: &mut Game, actions: &[&str], ticks: usize) {
    for _ in 0..ticks {
        game.step(&input(actions));
    }
}

/// A coin lies in the character's way.
fn meadow() -> Editor {
    let mut editor = level(&[[0, 10, 40, 10]]);
    editor.submit(adding::place_sprite(
        &editor,
        &path("images/coin.png"),
        0,
        Pointer::at(cell(6, 9)),
    ));
    editor
}

#[test]
fn each_event_sets_off_its_rule_as_often_as_it_happens() {
    let mut editor = meadow();
    keying::toggle_key(&mut editor, "Transform", "rotation");
    clips::preview_clip(&mut editor, |clip| {
        clip.events.push(backlot_document::Cue {
            name: "ding".into(),
            time: 0.1,
        })
    });
    editor.commit("Event");
    presets::add(&mut editor, Preset::Camera);
    editor.select([editor.id("Character")]);
    editor.submit(fields::add_component(&editor, "Fire"));
    let whens = [
        (json!({ "when": "start" }), 1),
        (json!({ "when": "timer", "seconds": 0.5 }), 3),
        (json!({ "when": "timer", "seconds": 0.5, "once": true }), 1),
        (json!({ "when": "pressed", "action": "camera" }), 2),
        (json!({ "when": "released", "action": "camera" }), 1),
        (json!({ "when": "camera_changed" }), 2),
        (json!({ "when": "touched" }), 1),
        (json!({ "when": "untouched" }), 1),
        (
            json!({ "when": "touched", "by": "entity", "entity": editor.id("Camera") }),
            0,
        ),
        (json!({ "when": "clip_event", "event": "ding" }), 2),
        (json!({ "when": "clip_ended" }), 1),
        (json!({ "when": "variable_changed", "variable": "1" }), 3),
        (
            json!({ "when": "timer", "seconds": 0.5, "in_turn": true, "if": [{ "parameter": "1", "test": "above", "value": 1 }] }),
            2,
        ),
    ];
    let rules = whens.iter().enumerate().map(|(index, (when, _))| {
        let mut rule = when.clone();
        rule["do"] = adds(&index.to_string());
        rule
    });
    give(&mut editor, "Coin", rules.collect());
    let mut game = begin(&editor);
    for (actions, ticks) in [(&["camera"][..], 5), (&["right"], 80), (&["camera"], 10)] {
        run(&mut game, actions, ticks);
    }
    for (index, (when, times)) in whens.iter().enumerate() {
        assert_eq!(count(&game, &index.to_string()), *times, "{when}");
    }
}

#[test]
fn sensor_tiles_send_the_character_back_and_solid_ones_do_not() {
    let mut editor = meadow();
    tile_sets::preview_tile_set(&mut editor, &tile_set(), |set| {
        set.edit_tile(tile(1, 1), |tile| tile.collision = backlot_document::Collision::Sensor)
    });
    editor.commit("Spikes");
    editor.choose(editor.id("Ground"));
    editor.take_stamp(backlot_model::Stamp::of(&tile_set(), [(glam::IVec2::ZERO, tile(1, 1))]));
    editor.click(cell(12, 9));
    let actions = json!([{ "do": "teleport", "who": "other", "to": editor.id("Coin") }, { "do": "add_to_variable", "variable": "hurt" }]);
    give(
        &mut editor,
        "Ground",
        json!([{ "when": "touched", "sensors": true, "do": actions }]),
    );
    let mut game = begin(&editor);
    let way = hold(&mut game, &["right"], 160);
    assert!(count(&game, "hurt") == 2 && way.iter().all(|at| at.x < cell(12, 9).x));
}

#[test]
fn sensor_tiles_with_damage_hurt_what_stands_still_on_them() {
    let mut editor = meadow();
    tile_sets::preview_tile_set(&mut editor, &tile_set(), |set| {
        set.edit_tile(tile(1, 1), |spikes| {
            spikes.collision = backlot_document::Collision::Sensor
        })
    });
    editor.commit("Spikes");
    editor.choose(editor.id("Ground"));
    editor.take_stamp(backlot_model::Stamp::of(&tile_set(), [(glam::IVec2::ZERO, tile(1, 1))]));
    editor.click(cell(12, 9));
    editor.submit(fields::add_component(&editor, "Damage"));
    editor.set("Damage", "only_characters", json!(false));
    for (variable, column) in [("on_spikes", 12), ("on_grass", 16)] {
        presets::add(&mut editor, Preset::Wall);
        editor.set("Collider", "size", json!([16, 20]));
        editor.set("Transform", "position", json!(cell(column, 9)));
        editor.submit(fields::add_component(&editor, "Health"));
        editor.set("Health", "variable", json!(variable));
    }
    let mut game = begin(&editor);
    run(&mut game, &[], 10);
    assert_eq!([count(&game, "on_spikes"), count(&game, "on_grass")], [2, 3]);
}

#[test]
fn actions_set_fields_move_push_hide_say_and_destroy() {
    let mut editor = meadow();
    presets::add(&mut editor, Preset::Wall);
    editor.set("Transform", "position", json!([200, 128]));
    presets::add(&mut editor, Preset::Camera);
    let [wall, camera] = ["Wall", "Camera 2"].map(|name| editor.id(name));
    give(
        &mut editor,
        "Coin",
        json!([{ "when": "touched", "do": [
  { "do": "set_field", "who": "other", "field": { "component": "Sprite", "field": "tint", "value": "#ff0000" } },
  { "do": "push", "who": "other", "by": [0, -300, 0] },
  { "do": "switch_camera", "who": "entity", "entity": camera },
  { "do": "send_message", "message": "open" },
  { "do": "destroy" },
  { "do": "set_variable", "variable": "keys", "amount": 7 },
  { "do": "say", "text": "{keys} keys", "seconds": 0.5 },
 ] }]),
    );
    give(
        &mut editor,
        "Wall",
        json!([{ "when": "message", "message": "open", "do": [{ "do": "move", "by": [64, 0, 0] }, { "do": "hide" }] }]),
    );
    assert_eq!(check(editor.document()), []);
    let mut game = begin(&editor);
    let said = |game: &Game| {
        with_frame(game, [320, 180], |frame| {
            frame.texts().any(|text| text.text == "7 keys")
        })
    };
    let top = hold(&mut game, &["right"], 55)
        .iter()
        .map(|at| at.y)
        .fold(f32::MAX, f32::min);
    assert!(
        said(&game)
            && game.camera() == Some(camera)
            && game.position(editor.id("Coin")).is_none()
            && game.world().scene().is_hidden(wall)
    );
    assert_close(top, 152.0 - 50.0, 1.5);
    assert_close(hold(&mut game, &["right"], 120)[119].x, 251.0, 0.5);
    assert!(
        !said(&game)
            && game
                .world()
                .scene()
                .find("Character")
                .unwrap()
                .get::<Sprite>()
                .unwrap()
                .tint
                .0
                == [255, 0, 0, 255]
    );
}

#[test]
fn a_spawner_in_3d_makes_bodies_with_rules_of_their_own_and_rewinds() {
    let mut editor = room();
    presets::add(&mut editor, Preset::Crate);
    let life = json!([{ "when": "start", "do": [{ "do": "push", "by": [2, 0, 0] }] }, { "when": "timer", "seconds": 1.25, "do": [{ "do": "add_to_variable", "variable": "gone" }, { "do": "destroy" }] }]);
    give(&mut editor, "Crate", life);
    editor.perform("MakePrefab");
    editor.perform("Delete");
    give(
        &mut editor,
        "Floor",
        json!([{ "when": "timer", "seconds": 0.5, "do": [{ "do": "spawn", "prefab": "prefabs/crate.scene.json", "by": [0, 9, 0] }] }]),
    );
    let mut runner = Runner::new(begin(&editor), Default::default());
    runner.allow_rewind(10_000_000);
    let hashes = Vec::from_iter((0..200).map(|_| {
        runner.step();
        runner.game().hash()
    }));
    let picture = runner.game().picture();
    let crates = Vec::from_iter(
        picture
            .scene()
            .descendants(None)
            .filter(|entity| entity.name == "Crate")
            .map(|entity| entity.transform3d().position),
    );
    assert!(count(runner.game(), "gone") == 4 && crates.len() == 2 && picture.space().objects().count() == 3);
    assert_close(crates[1].x - editor.place("Floor").x, 2.0 * 20.0 / 60.0, 0.05);
    for tick in [100, 31, 199] {
        runner.seek(tick);
        assert_eq!(runner.game().hash(), hashes[tick as usize - 1]);
    }
}

#[test]
fn a_shot_plays_a_clip() {
    let mut editor = room();
    editor.perform("AddFirstPerson");
    editor.set("Transform3d", "position", json!([0, 0, 4]));
    editor.set("Transform3d", "rotation", json!([0, 0, 0]));
    editor.block("Door", BlockShape::Box, [0.0; 3], [2.0, 3.0, 0.2]);
    keying::toggle_key(&mut editor, "Transform3d", "position");
    playback::scrub(&mut editor, 1.0);
    editor.set("Transform3d", "position", json!([0, 3, 0]));
    let clip = editor.clip().unwrap().0.clone();
    editor.set("Animator", "clip", json!(null));
    let actions = json!([{ "do": "play_clip", "clip": clip }]);
    give(&mut editor, "Door", json!([{ "when": "shot", "do": actions }]));
    let mut game = begin(&editor);
    run(&mut game, &[], 20);
    assert_eq!(game.position(editor.id("Door")), Some(Vec3::ZERO));
    run(&mut game, &["fire"], 1);
    run(&mut game, &[], 30);
    assert_close(game.position(editor.id("Door")).unwrap().y, 1.5, 0.06);
}

#[test]
fn a_change_of_scene_keeps_the_variables_in_the_editor_and_in_the_exported_game() {
    let mut editor = meadow();
    editor.perform("MakeStartScene");
    give(
        &mut editor,
        "Coin",
        json!([{ "when": "timer", "seconds": 0.5, "do": [{ "do": "set_variable", "variable": "coins", "amount": 40 }, { "do": "change_scene", "scene": "scenes/meadow.scene.json", "effect": "none" }] }]),
    );
    library::rename_asset(&mut editor, &path("scenes/meadow.scene.json"), "Wiese");
    let home = editor.scene_path().cloned();
    let folder = tempfile::tempdir().unwrap();
    editor.perform("PlayGame");
    for _ in 0..40 {
        playtest::advance(&mut editor, 1.0 / 60.0 + 1e-5);
    }
    editor.perform("Pause");
    assert_eq!(hits::pick(&editor, vec2(1208.0, 96.0)), Some(editor.id("Goal")));
    let runner = &editor.playing().unwrap().runner;
    let hash = runner.game().hash();
    // It holds the seed of the run.
    std::fs::write(folder.path().join("run.json"), runner.recording().to_json()).unwrap();
    playtest::seek(&mut editor, 10);
    assert_eq!(editor.scene_path().cloned(), home);
    editor.perform("Stop");
    Store::create(&folder.path().join("game"), editor.document()).unwrap();
    let pack = backlot(folder.path(), &["export", "game", "--target", "pack", "--out", "out"]).json["path"]
        .as_str()
        .unwrap()
        .to_owned();
    let played = crate::support::run(
        &program("backlot-player"),
        folder.path(),
        &[&pack, "--headless", "--ticks", "40", "--input", "run.json"],
    )
    .json;
    assert_eq!(
        [&played["scene"], &played["variables"]["coins"], &played["hash"]],
        [&json!("Wiese"), &json!(40), &json!(format!("{hash:016x}"))]
    );
}

#[test]
fn rules_that_set_each_other_off_without_end_do_not_hang_the_game() {
    let mut editor = meadow();
    let send = json!({ "do": "send_message", "message": "again" });
    give(
        &mut editor,
        "Coin",
        json!([{ "when": "start", "do": [send] }, { "when": "message", "message": "again", "do": [send, send, adds("turns")[0]] }]),
    );
    let mut game = begin(&editor);
    let mut said = Vec::new();
    for _ in 0..5 {
        game.step(&Input::default());
        said.extend(game.notes().iter().map(ToString::to_string));
    }
    assert!((100..250_000).contains(&count(&game, "turns")));
    assert!(
        said.len() == 1 && said[0].contains("limit of 100000 events") && said[0].ends_with("Coin, rule 2"),
        "{said:?}"
    );
}

#[test]
fn spawns_come_up_to_the_limit_and_the_next_is_reported_once() {
    let mut making = Making::new(KINDS[0]);
    making.prefab("burst", json!({}));
    let spawn = json!({ "do": "spawn", "prefab": "scenes/burst.scene.json" });
    for rocket in 0..101 {
        making.rule(
            &format!("Rocket {rocket}"),
            json!({ "when": "start", "do": vec![&spawn; 1000] }),
        );
    }
    let mut game = making.game();
    game.step(&Input::default());
    assert_eq!(game.count("burst"), 100_000);
    assert!(
        game.notes().len() == 1 && game.notes()[0].text.contains("limit of 100000 spawned"),
        "{:?}",
        game.notes()
    );
}

#[test]
fn an_action_that_cannot_be_done_is_reported_once_with_its_entity() {
    let set = json!({ "do": "set_field", "field": { "component": "Sprite", "field": "frame", "value": 1 } });
    for (action, expected) in [
        (set, "Sign: Sign has no Sprite"),
        (json!({ "do": "switch_camera" }), "Sign: Sign is no camera"),
        (json!({ "do": "push", "by": [1, 0, 0] }), "Sign: Sign cannot be pushed"),
        (
            json!({ "do": "enter_state", "state": "Flee" }),
            "Sign: Sign has no Mind with a state \"Flee\"",
        ),
        (
            json!({ "do": "spawn", "prefab": "gone.scene.json" }),
            "Sign: there is no prefab gone.scene.json",
        ),
    ] {
        let mut game = Making::new(KINDS[0])
            .rule("Sign", json!({ "when": "timer", "seconds": 0, "do": [action] }))
            .game();
        game.step(&Input::default());
        assert!(
            game.notes().len() == 1 && game.notes()[0].text.starts_with(expected),
            "{:?}",
            game.notes()
        );
        game.run(&[], 3);
    }
}

#[test]
fn two_slots_that_are_saved_in_one_tick_are_both_kept() {
    let saves = json!([{ "do": "save", "slot": "auto" }, { "do": "save", "slot": "2" }]);
    let mut game = Making::new(KINDS[0])
        .rule("Shrine", json!({ "when": "start", "do": saves }))
        .game();
    assert_eq!(Vec::from_iter(game.run(&[], 1).saves().slots.keys()), ["2", "auto"]);
}

#[test]
fn what_a_rule_names_follows_copies_prefabs_and_renames_and_is_checked() {
    let mut editor = meadow();
    presets::add(&mut editor, Preset::Wall);
    let actions = json!([{ "do": "destroy", "who": "entity", "entity": editor.id("Wall") }, { "do": "set_field", "field": { "component": "Sprite", "field": "image", "value": "images/flag.png" } }]);
    give(
        &mut editor,
        "Coin",
        json!([{ "when": "pressed", "action": "jump", "do": actions }]),
    );
    editor.attempt(|editor| bindings::rename_action(editor, "jump", "hop"));
    library::rename_asset(&mut editor, &path("images/flag.png"), "banner");
    editor.select(["Coin", "Wall"].map(|name| editor.id(name)));
    editor.perform("Duplicate");
    editor.perform("MakePrefab");
    let rule = editor
        .scene()
        .unwrap()
        .entities()
        .filter(|entity| entity.part.is_some())
        .find_map(|entity| entity.get::<Rules>())
        .unwrap()
        .rules[0]
        .clone();
    let wall = editor.scene().unwrap().get(rule.then[0].entity.unwrap()).unwrap();
    assert!(
        rule.action == "hop"
            && wall.part.is_some()
            && wall.has::<Collider>()
            && matches!(&rule.then[1].action, backlot_document::components::Action::SetField { field } if field.value == "images/banner.png")
    );
    let files = editor.document().to_files();
    assert!(Document::from_files(&files).unwrap() == *editor.document() && check(editor.document()).is_empty());
    assert!(
        !String::from_utf8_lossy(&files[editor.scene_path().unwrap().as_str()]).contains("Hello"),
        "defaults are left out"
    );
    editor.select([editor.id("Wall")]);
    editor.perform("Delete");
    assert!(
        check(editor.document())[0]
            .to_string()
            .contains("Coin › Rules › Rules: Entity: the entity that it refers to is gone")
    );
}
