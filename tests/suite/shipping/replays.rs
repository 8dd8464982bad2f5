//! Recordings: each holds all that its run took from outside, so that it plays the same again.

use crate::support::making::*;
use crate::support::spatial::SpatialGestures;
use crate::support::*;
use backlot_document::{AssetKind, Document, IdSource, SceneKind, Settings, Store};
use backlot_model::edits::components::code;
use backlot_model::edits::create::presets;
use backlot_model::edits::project::versions;
use backlot_model::edits::settings;
use backlot_model::play::{keeping, playtest};
use backlot_model::{Editor, Pointer, Preset, ViewState, builtin_commands};
use backlot_sim::{Game, Replay, Runner, Unsaved};
use backlot_world::World;
use glam::vec2;
use serde_json::{Value, json};

fn runner(editor: &mut Editor) -> &mut Runner {
    &mut editor.playing_mut().unwrap().runner
}

fn hold(editor: &mut Editor, key: &str, ticks: u64) {
    let end = runner(editor).game().ticks() + ticks;
    runner(editor).controls.set(key, true);
    while runner(editor).game().ticks() < end {
        playtest::advance(editor, 1.0 / 120.0);
    }
    runner(editor).controls.set(key, false);
}

fn parse(text: &str) -> backlot_document::Result<Replay> {
    Replay::parse("run.json", text.as_bytes(), &backlot_document::Document::new(""))
}

/// At its end.
fn replayed(document: &Document, text: &str) -> Runner {
    let replay = parse(text).unwrap();
    let game = Game::new(World::named(document, replay.scene()).unwrap()).in_project(document);
    let mut runner = Runner::new(game, replay);
    while runner.is_replaying() {
        runner.step();
    }
    runner
}

/// A level with a script that rolls a die as it starts.
fn dice() -> Editor {
    let mut editor = crate::gameplay::stepping::level(&[[0, 10, 5, 10], [13, 10, 40, 10]]);
    editor.select([editor.id("Character")]);
    let script = code::new_code(&mut editor, AssetKind::Script);
    code::preview_text(
        &mut editor,
        &script,
        r#"fn on_start() { set("roll", random(1, 1000000000)); } fn on_tick() { set("sum", get("sum") + 1); }"#,
    );
    editor.commit("Type");
    editor
}

#[test]
fn each_run_in_the_editor_has_its_own_chance_which_its_recording_repeats() {
    let mut editor = dice();
    let mut rolls = Vec::new();
    for _ in 0..2 {
        editor.perform("PlayScene");
        hold(&mut editor, "KeyD", 3);
        let roll = runner(&mut editor).game().value("roll");
        let text = runner(&mut editor).recording().to_json();
        editor.attempt(|editor| playtest::play_game(editor, parse(&text).unwrap()));
        hold(&mut editor, "KeyD", 3);
        assert_eq!(runner(&mut editor).game().value("roll"), roll);
        editor.perform("Stop");
        rolls.push(roll);
    }
    assert_ne!(rolls[0], rolls[1]);
}

#[test]
fn headless_runs_and_input_files_without_a_seed_draw_the_same_numbers_each_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut making = Making::new(KINDS[0]);
    making
        .file("s.rhai", r#"fn on_start() { set("roll", random(0.0, 1.0)); }"#)
        .add("It", json!({ "s.rhai": {} }));
    Store::create(&folder.path().join("game"), &making.document).unwrap();
    let roll = |options: &[&str]| -> Value {
        backlot(folder.path(), &[&["play", "game", "--headless"], options].concat()).json["variables"]["roll"].clone()
    };
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("old.json", r#"{ "format": 1, "input": [{ "ticks": 1 }] }"#);
    write(
        "seeded.json",
        r#"{ "format": 2, "seed": 4000000000, "input": [{ "ticks": 1 }] }"#,
    );
    let unseeded = making.game().run(&[], 1).value("roll");
    assert_eq!(
        [roll(&["--ticks", "1"]), roll(&["--input", "old.json"])],
        [unseeded.clone(), unseeded.clone()]
    );
    let seeded = roll(&["--input", "seeded.json", "--record", "again.json"]);
    assert_ne!(seeded, unseeded);
    assert_eq!(roll(&["--input", "again.json"]), seeded);
}

#[test]
fn a_run_with_every_kind_of_live_edit_plays_the_same_whether_or_not_they_were_kept() {
    let mut editor = dice();
    let before = editor.document().clone();
    let script = before.paths(AssetKind::Script).next().unwrap().clone();
    editor.hover(Some(Pointer::at(vec2(24.0, 100.0))));
    editor.perform("PlayFromCursor");
    editor.set("Platformer", "speed", json!(60.1));
    hold(&mut editor, "KeyD", 10);
    let settings = Settings {
        gravity: 300.0,
        ..editor.document().settings().clone()
    };
    settings::preview_settings(&mut editor, settings);
    editor.commit("Gravity");
    hold(&mut editor, "KeyD", 20);
    code::preview_text(
        &mut editor,
        &script,
        r#"fn on_tick() { set("sum", get("sum") + 100); }"#,
    );
    editor.commit("Type");
    hold(&mut editor, "Space", 20);
    code::prompt(&mut editor, r#"set("typed", random(1, 1000000))"#);
    editor.perform("Pause");
    presets::add(&mut editor, Preset::Wall);
    editor.set("Transform", "position", json!([180, 150]));
    editor.choose(editor.id("Ground"));
    editor.drag(cell(6, 10), cell(12, 10));
    editor.perform("Pause");
    hold(&mut editor, "KeyD", 200);
    assert_eq!(runner(&mut editor).game().value("sum"), 30 + 220 * 100);
    let hash = runner(&mut editor).game().hash();
    let text = runner(&mut editor).recording().to_json();

    keeping::keep_tweaks(&mut editor);
    assert!(editor.scene().unwrap().find("Wall").is_some());
    for document in [&before, editor.document()] {
        let again = replayed(document, &text);
        assert_eq!(again.game().hash(), hash);
        assert_eq!(
            replayed(&before, &again.recording().to_json()).game().hash(),
            hash,
            "recorded once more"
        );
    }
    let refusal = parse(&text.replace("\"pack\": \"", "\"pack\": \"!"))
        .unwrap_err()
        .to_string();
    assert_eq!(refusal, "run.json, edited: the assets that it holds are damaged");
}

/// A hall whose patrol stands at `x`, a cellar and a prefab. Each says its `version` as it starts.
fn versioned(version: u32, x: f32) -> Document {
    let says = |variable: &str| {
        let action = json!({ "do": "set_variable", "variable": variable, "amount": version });
        json!({ "Rules": { "rules": [{ "when": "start", "do": [action] }] } })
    };
    let on = |action: &str, then: Value| json!({ "when": "pressed", "action": action, "do": [then] });
    let to = |scene: &str| json!({ "do": "change_scene", "scene": format!("scenes/{scene}.scene.json"), "seconds": 0 });
    let mut making = Making::new(SceneKind::Flat);
    making.prefab("Bat", says("bat"));
    making.scene("cellar").add("Sign", says("cellar"));
    making.rule("Stairs", on("use", to("hall")));
    making.scene("hall").rule("Hatch", on("use", to("cellar")));
    making.rule(
        "Nest",
        on("fire", json!({ "do": "spawn", "prefab": "scenes/Bat.scene.json" })),
    );
    making.add(
        "Guard",
        json!({ "Transform": { "position": [x, 0] }, "Patrol": { "speed": 0 } }),
    );
    making.document
}

#[test]
fn a_source_that_comes_in_during_play_reaches_prefabs_and_other_scenes_and_its_recording() {
    let (old, new) = (versioned(1, 10.0), versioned(2, 30.0));
    let mut editor = Editor::new(
        old.clone(),
        ViewState::default(),
        IdSource::seeded(1),
        builtin_commands(),
    );
    editor.open_scene(&path("scenes/hall.scene.json"));
    editor.perform("PlayScene");
    let press = |editor: &mut Editor, key: &str| {
        hold(editor, key, 2);
        hold(editor, "KeyP", 30);
    };
    press(&mut editor, "KeyF");
    assert_eq!(runner(&mut editor).game().value("bat"), 1);

    versions::take_update(&mut editor, "Bring in".into(), &new);
    press(&mut editor, "KeyF");
    press(&mut editor, "KeyE");
    press(&mut editor, "KeyE");
    let game = runner(&mut editor).game().clone();
    assert_eq!([game.value("bat"), game.value("cellar")], [2, 2]);
    assert_eq!(game.position(id("Guard")).unwrap().x, 30.0);

    let text = runner(&mut editor).recording().to_json();
    for document in [&old, &new] {
        assert_eq!(replayed(document, &text).game().hash(), game.hash());
    }
}

#[test]
fn a_recording_holds_its_scene_its_saved_games_and_what_storage_told_it() {
    let code = r#"fn on_pressed(action) { if action == "use" { set("mark", 0.1 + 0.2); save(1); } else { load(1); save(2); } }
        fn on_message(name) { set(name, true); }"#;
    let mut making = Making::new(KINDS[0]);
    making.settings(|settings| settings.lasting = vec!["best".into()]);
    making
        .file("s.rhai", code)
        .scene("b")
        .add("It", json!({ "s.rhai": {} }));
    let game = || Game::new(World::named(&making.document, Some("b")).unwrap()).in_project(&making.document);
    let saves = game().tap("use").saves().clone();

    let mut first = Runner::new(game().with_saves(saves), Replay::default());
    first.controls.set("KeyF", true);
    first.step();
    first.tell_unsaved(Unsaved {
        slot: "2".into(),
        has_earlier: false,
    });
    first.tell_lasting([("best".into(), backlot_sim::Variable::Number(1.0 / 3.0))].into());
    first.step();
    let expected =
        json!({ "best": 1.0 / 3.0, "mark": 0.1 + 0.2, "save_failed": true, "saved_1": true, "saved_2": false });
    assert_eq!(json!(first.game().variables()), expected);
    assert_eq!(
        json!(
            replayed(&making.document, &first.recording().to_json())
                .game()
                .variables()
        ),
        expected
    );
}

#[test]
fn a_saved_game_does_not_claim_another_slot_that_is_gone() {
    let code = r#"fn on_pressed(action) { if action == "fire" { load("jump") } else { save(action) } }"#;
    let mut making = Making::new(KINDS[0]);
    making.file("s.rhai", code).add("It", json!({ "s.rhai": {} }));
    let mut saves = making.game().tap("use").tap("jump").saves().clone();
    saves.slots.remove("use");
    let mut game = making.game().with_saves(saves);
    assert_eq!(json!(game.tap("fire").variables()), json!({ "saved_jump": true }));
}

#[test]
fn a_load_that_fails_sends_a_message() {
    let mut making = Making::new(KINDS[0]);
    making.rule("Menu", json!({ "when": "start", "do": [{ "do": "load" }] }));
    making.rule(
        "Sign",
        json!({ "when": "message", "message": "load_failed", "do": [{ "variable": "heard" }] }),
    );
    let mut game = making.game();
    game.step(&Default::default());
    assert_eq!(game.notes()[0].for_player, Some("There is no saved game to load"));
    assert_eq!(game.run(&[], 1).value("heard"), 1);
}
