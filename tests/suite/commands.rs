//! The command line, through the built programs.

use crate::support::making::{KINDS, Making};
use crate::support::*;
use serde_json::json;
use std::fs;

#[test]
fn the_platformers_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("platformer", "Ending");
}

#[test]
fn the_villages_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("village", "Ending");
}

#[test]
fn the_adventures_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("adventure", "Ending");
}

#[test]
fn the_puzzles_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("puzzle", "Ending");
}

#[test]
fn the_flytraps_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("flytrap", "Ending");
}

#[test]
fn the_duels_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("duel", "Arena");
}

#[test]
fn the_courtyards_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("courtyard", "Courtyard");
}

#[test]
fn the_theatres_replay_wins_everywhere() {
    wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack("theatre", "Theatre");
}

fn wins_with_one_hash_in_play_in_the_moved_export_and_in_the_pack(template: &str, scene: &str) {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    assert_eq!(
        backlot(here, &["new", "Mon jeu $(é)", "--template", template]).status,
        0
    );
    fs::copy(here.join("Mon jeu $(é)/replays/win.json"), here.join("win.json")).unwrap();
    let replay = ["--headless", "--input", "win.json"];
    assert_eq!(backlot(here, &["check", "Mon jeu $(é)"]).json["problems"], json!([]));
    assert_eq!(backlot(here, &["bake", "Mon jeu $(é)"]).json["scenes"], json!([]));
    let played = backlot(here, &[&["play", "Mon jeu $(é)"], &replay[..]].concat()).json;
    assert_eq!(
        (
            [json!(true), json!(1)].contains(&played["variables"]["won"]),
            &played["ticks"],
            &played["scene"]
        ),
        (true, &json!(win(template).ticks().min(7200)), &json!(scene))
    );

    let export = |target| {
        backlot(here, &["export", "Mon jeu $(é)", "--target", target, "--out", target]).json["path"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let desktop = export("desktop");
    let pack = export("pack");
    assert_eq!(files_in(&here.join("desktop")).len(), 1);
    fs::remove_dir_all(here.join("Mon jeu $(é)")).unwrap();
    let moved = here.join(format!("moved{}", std::env::consts::EXE_SUFFIX));
    fs::rename(desktop, &moved).unwrap();
    assert_eq!(run(&moved, here, &replay).json, played);
    assert_eq!(
        run(&program("backlot-player"), here, &[&[&*pack], &replay[..]].concat()).json,
        played
    );
    assert_ne!(
        run(&moved, here, &["--headless", "--ticks", "600"]).json["variables"]["won"],
        json!(true)
    );
}

#[test]
fn import_info_render_and_check() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    crate::importing::tiled::write_map(here, "map.tmx", crate::importing::tiled::csv_map());
    assert_eq!(
        backlot(here, &["import", "map.tmx", "--into", "game"]).json,
        json!({ "scenes": ["map"], "warnings": [] })
    );
    crate::importing::tiled::write_map(&here.join("other"), "map.tmx", crate::importing::tiled::csv_map());
    assert_eq!(
        backlot(here, &["import", "other/map.tmx", "--into", "game"]).json["scenes"],
        json!(["map 2"])
    );
    assert_eq!(
        files_in(&here.join("game")).len(),
        7,
        "each map has a link, and the second shares the first one's tile set and image"
    );
    let info = backlot(here, &["info", "game", "--scene", "map 2"]).json;
    assert_eq!(
        (&info["tile_cells"], &info["bounds"]["max"]),
        (&json!(5), &json!([48.0, 32.0]))
    );
    assert_eq!(
        backlot(here, &["render", "game", "--tiles-only", "--out", "out/map.png"]).json["triangles_drawn"],
        10
    );
    assert_eq!(image::image_dimensions(here.join("out/map.png")).unwrap(), (48, 32));

    assert_eq!(backlot(here, &["check", "game"]).json["problems"], json!([]));
    fs::remove_file(here.join("game/images/tiles.png")).unwrap();
    let checked = backlot(here, &["check", "game"]);
    assert!(
        checked.status == 1 && checked.errors.contains("images/tiles.png is missing"),
        "{}",
        checked.errors
    );
    assert_eq!(
        backlot(here, &["render", "game", "--out", "map.png", "--size", "64x64"]).status,
        0
    );
}

#[test]
fn bad_input_exits_with_1_names_the_file_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    backlot(here, &["new", "game"]);
    fs::write(
        here.join("cut.png"),
        &fs::read(sample_folder().join("images/hero.png")).unwrap()[..90],
    )
    .unwrap();
    fs::write(here.join("notes.txt"), "hello").unwrap();
    fs::write(
        here.join("run.json"),
        r#"{ "format": 1, "input": [{ "ticks": 1, "hold": ["swim"] }] }"#,
    )
    .unwrap();
    let before = files_in(here);
    for (words, expected) in [
        (
            &["import", "absent.tmx", "--into", "other"][..],
            "absent.tmx: no such file",
        ),
        (
            &["import", "cut.png", "--into", "game"],
            "cut.png: the image is damaged",
        ),
        (
            &["import", "notes.txt", "--into", "game"],
            "notes.txt: this is not a file that Backlot imports",
        ),
        (&["new", "game"], "game: the folder is not empty"),
        (
            &["info", "game", "--scene", "Cave"],
            "no scene \"Cave\"; there are \"Dusk\", \"Ending\"",
        ),
        (&["info", "."], "not a project"),
        (
            &["play", "game", "--headless", "--input", "run.json"],
            "run.json, input[0]: the game has no action \"swim\"",
        ),
        (
            &["render", "game", "--out", "a.png", "--camera", "Hero"],
            "no camera named \"Hero\"",
        ),
    ] {
        let ran = backlot(here, words);
        assert!(
            ran.status == 1 && ran.errors.contains(expected),
            "{words:?}: {}",
            ran.errors
        );
    }
    assert!(files_in(here) == before);
}

#[test]
fn without_a_player_export_says_how_to_get_one_in_a_line() {
    let folder = tempfile::tempdir().unwrap();
    let alone = folder.path().join(program("backlot").file_name().unwrap());
    fs::hard_link(program("backlot"), &alone)
        .or_else(|_| fs::copy(program("backlot"), &alone).map(drop))
        .unwrap();
    let mut command = std::process::Command::new(alone);
    command
        .arg("export")
        .arg(sample_folder())
        .arg("--out")
        .arg(folder.path())
        .env("PATH", "")
        .env_remove("BACKLOT_PLAYER");
    let errors = String::from_utf8(output_of(&mut command).stderr).unwrap();
    assert!(
        errors.lines().count() == 1 && errors.contains("run `scripts/build`"),
        "{errors}"
    );
}

#[test]
fn the_player_links_neither_egui_nor_the_importers() {
    let mut tree = std::process::Command::new(env!("CARGO"));
    tree.args([
        "tree",
        "--locked",
        "--package",
        "backlot-player",
        "--edges",
        "normal",
        "--prefix",
        "none",
    ]);
    let crates = String::from_utf8(output_of(tree.current_dir(repository())).stdout).unwrap();
    assert!(
        crates.contains("rapier2d") && !crates.contains("egui") && !crates.contains("backlot-import"),
        "{crates}"
    );
}

#[test]
fn a_headless_run_fails_if_a_script_does_or_a_save_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("file"), "in the way").unwrap();
    let play = |name: &str, code: &str| {
        let mut making = Making::new(KINDS[0]);
        making
            .file("actor.rhai", code)
            .add("Actor", json!({ "actor.rhai": {} }));
        backlot_document::Store::create(&here.join(name), &making.document).unwrap();
        backlot(
            here,
            &["play", name, "--headless", "--ticks", "5", "--saves", "file/saves"],
        )
    };
    let sound = play("sound", r#"fn on_start() { print("hello"); }"#);
    assert_eq!((sound.status, &sound.json["error"]), (0, &json!(null)));

    let broken = play(
        "broken",
        "fn on_start() {\n set(\"a\", 1);\n find(\"Nobody\").move(vec(1, 0));\n}",
    );
    assert_eq!((broken.status, &broken.json["variables"]["a"]), (1, &json!(1)));
    assert_eq!(broken.json["error"], "the script actor.rhai failed at line 3");

    let unsaved = play(
        "unsaved",
        "fn on_start() { save(1); } fn on_message(name) { set(name, true); }",
    );
    assert_eq!(
        (unsaved.status, &unsaved.json["variables"]),
        (1, &json!({ "save_failed": true, "saved_1": false }))
    );
}

#[test]
fn a_games_log_is_bare_lines_on_standard_error() {
    let folder = tempfile::tempdir().unwrap();
    let mut making = Making::new(KINDS[0]);
    making
        .file("actor.rhai", "fn on_start() {\n print(\"hello\");\n throw \"oops\";\n}")
        .add("Actor", json!({ "actor.rhai": {} }));
    backlot_document::Store::create(&folder.path().join("game"), &making.document).unwrap();
    let errors = backlot(folder.path(), &["play", "game", "--headless", "--ticks", "2"]).errors;
    let lines: Vec<&str> = errors.lines().collect();
    assert!(lines[0].ends_with("hello") && !lines[0].contains("INFO"), "{errors}");
    assert!(lines[1].starts_with("error: ") && lines[1].contains("oops"), "{errors}");
}

#[test]
fn render_draws_the_moment_that_an_input_file_leads_to() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    assert_eq!(backlot(here, &["new", "game", "--template", "platformer"]).status, 0);
    let picture = |more: &[&str]| {
        let words = [&["render", "game", "--out", "a.png", "--size", "160x90"], more].concat();
        assert_eq!(backlot(here, &words).status, 0);
        std::fs::read(here.join("a.png")).unwrap()
    };
    let replay = ["--input", "game/replays/win.json"];
    let standing = picture(&["--ticks", "120"]);
    let running = picture(&[&replay[..], &["--ticks", "120"]].concat());
    assert!(standing != running && running != picture(&replay));
    assert!(picture(&[]) == picture(&[&replay[..], &["--ticks", "0"]].concat()));
}
