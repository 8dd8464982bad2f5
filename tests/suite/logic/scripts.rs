//! Scripts: what they reach, how they fail, and that rewinding and saved games bring back what they remember.

use crate::support::driver::Driver;
use crate::support::making::*;
use crate::support::rigs::assert_close;
use crate::support::spatial::SpatialGestures;
use crate::support::*;
use backlot_document::{AssetKind, Document, Store};
use backlot_model::edits::animation::{keying, playback};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::code;
use backlot_sim::{Game, Replay, Runner, check_script};
use egui::Key;
use serde_json::{Value, json};

fn scripted(code: &str) -> Making {
    let mut making = Making::new(KINDS[0]);
    making
        .file("s.rhai", code)
        .at("It", [0.0; 2], json!({ "s.rhai": {}, "Sprite": {} }));
    making
}

/// What the Console would show.
fn notes(game: &mut Game, ticks: usize) -> Vec<String> {
    let step = |_| {
        game.step(&input(&[]));
        Vec::from_iter(game.notes().iter().map(ToString::to_string))
    };
    (0..ticks).flat_map(step).collect()
}

const COUNTER: &str = r#"
let count = 0;
let seen = [];
fn on_start() { this.after(1, "ring"); }
fn on_timer(name) { set(name, time()); }
fn on_tick() {
    this.count += 1;
    this.seen.push(#{ roll: random(1, 1000), at: this.position });
    this.position += vec(1, 0);
    if this.count % 20 == 0 { let drop = spawn_at("drop", this.position); drop.mark = this.count; }
    set("state", [this.count, this.seen.len(), this.seen[-1].roll, this.seen[0].at.x]);
}
fn on_pressed(action) { if action == "use" { save("A/b"); } else if action == "fire" { load("A/b"); } }
"#;

fn counter() -> Making {
    let mut making = scripted(COUNTER);
    making
        .prefab("drop", json!({ "Body": {}, "Collider": {} }))
        .floor(json!({}));
    making
}

#[test]
fn rewinding_restores_what_scripts_remember() {
    let mut runner = Runner::new(counter().game(), Replay::default());
    runner.allow_rewind(50_000_000);
    let mut states = vec![(runner.game().hash(), Value::Null, Value::Null)];
    for _ in 0..100 {
        runner.step();
        states.push((
            runner.game().hash(),
            runner.game().value("state"),
            runner.game().value("ring"),
        ));
    }
    assert_eq!(
        (&states[100].1[0], &states[100].1[1], &states[59].2),
        (&json!(100), &json!(100), &Value::Null)
    );
    for tick in [37, 80, 3, 100, 61] {
        runner.seek(tick);
        assert_eq!(
            (
                runner.game().hash(),
                runner.game().value("state"),
                runner.game().value("ring")
            ),
            states[tick as usize]
        );
    }
}

#[test]
fn a_saved_game_restores_scripts_bodies_and_the_hero_in_another_run() {
    let making = counter();
    let mut first = making.game();
    first.run(&["right"], 44).run(&["use"], 1).run(&[], 30);
    let mut second = making.game().with_saves(first.saves().clone());
    assert_eq!(second.value("saved_A/b"), true);
    second.run(&["left"], 70).run(&["fire"], 1).run(&[], 30);
    assert_eq!((second.variables(), second.count("drop")), (first.variables(), 3));
    for entity in first.world().scene().entities() {
        assert!(
            first
                .position(entity.id)
                .unwrap()
                .abs_diff_eq(second.position(entity.id).unwrap(), 0.5),
            "{}",
            entity.name
        );
    }
    assert_eq!((second.ticks(), second.clock()), (101, 75));
}

#[test]
fn the_player_keeps_saves_and_lasting_values_in_files_and_survives_damaged_ones() {
    let mut making = scripted(
        r#"fn on_tick() { if time() > 0.02 { return; } set("runs", get("runs") + 1); if get("saved_A/b") == true { load("A/b") } else { set("first", get("runs")); save("A/b") } }"#,
    );
    making.settings(|settings| settings.lasting = vec!["runs".into()]);
    let folder = tempfile::tempdir().unwrap();
    Store::create(&folder.path().join("game"), &making.document).unwrap();
    let play = || {
        backlot(
            folder.path(),
            &["play", "game", "--headless", "--ticks", "3", "--saves", "data"],
        )
    };
    assert_eq!(
        [play(), play()].map(|ran| ran.json["variables"].clone())[1],
        json!({ "first": 1, "runs": 2, "saved_A/b": true })
    );
    assert_eq!(
        Vec::from_iter(files_in(&folder.path().join("data")).into_keys()),
        ["lasting.json", "slot-%41%2Fb.save.json"]
    );
    std::fs::write(
        folder.path().join("data/slot-%41%2Fb.save.json"),
        "{\"format\": 1, \"scene\"",
    )
    .unwrap();
    let ran = play();
    assert!(
        ran.status == 0 && ran.errors.contains("slot A/b") && ran.json["variables"]["runs"] == 3,
        "{}",
        ran.errors
    );
}

#[test]
fn every_event_reaches_its_function_in_2d_and_3d() {
    let names = "start tick timer pressed released touched untouched hurt died variable_changed message".split(' ');
    let code: String = names
        .clone()
        .map(|name| format!("fn on_{name}() {{ this.heard(\"{name}\") }}\n"))
        .collect();
    let code = code
        + r#"fn heard(name) { set(name, true); if name == "start" { send("x"); this.after(0.1, "t"); } if name == "untouched" { this.hurt(9) } }"#;
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        let mut game = making
            .file("s.rhai", &code)
            .sensor("It", 2.0, json!({ "s.rhai": {}, "Health": {} }))
            .game();
        game.tap("use").run(&["right"], 60);
        for name in names.clone() {
            assert_eq!(game.value(name), true, "{name} in {kind}");
        }
    }
}

#[test]
fn a_script_reads_and_sets_every_field_of_every_component() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let descriptors = Vec::from_iter(
            making
                .document
                .registry()
                .descriptors()
                .iter()
                .filter(|descriptor| descriptor.suits(kind))
                .cloned(),
        );
        let mut code = String::from("fn on_start() {\n");
        for (at, descriptor) in descriptors.iter().enumerate() {
            making.at(
                &descriptor.name,
                [at as f32 * 5.0, 0.0],
                json!({ &descriptor.name: {} }),
            );
            // Expressions are the designer's, and no value of the game's.
            for field in descriptor
                .form
                .fields
                .iter()
                .filter(|field| field.name != "expressions")
            {
                code += &format!(
                    "let part = find(\"{0}\").{0}; part[\"{1}\"] = part[\"{1}\"];\n",
                    descriptor.name, field.name
                )
            }
        }
        let mut game = making
            .file("s.rhai", code + "set(\"done\", true) }")
            .add("It", json!({ "s.rhai": {} }))
            .game();
        let before = game.world().scene().clone();
        game.step(&Default::default());
        let notes = Vec::from_iter(game.notes().iter().map(|note| &note.text[..22]));
        assert_eq!(
            (game.value("done"), notes),
            (json!(true), vec!["Agent is on no navmesh"])
        );
        assert!(descriptors.iter().all(|descriptor| {
            [&before, game.world().scene()]
                .map(|scene| {
                    scene
                        .get(id(&descriptor.name))
                        .expect(&descriptor.name)
                        .component(&descriptor.name)
                })
                .windows(2)
                .all(|pair| pair[0] == pair[1])
        }));
    }
    let mut game = scripted(r##"fn on_start() { this.Sprite.tint = "#ff0000"; this.Sprite.image = "coin"; this.Sprite.anchor.x = 0; this.rotation += 45; }"##).game();
    let entity = game.run(&[], 1).world().scene().get(id("It")).unwrap().clone();
    assert_eq!(
        ["tint", "image", "anchor"].map(|name| entity.field("Sprite", name).unwrap()),
        [json!("#ff0000"), json!("images/coin.png"), json!([0, 0.5])]
    );
    assert_eq!(entity.transform().rotation, 45.0);
}

#[test]
fn a_solid_that_a_script_moves_carries_the_hero() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        let step = making.place([0.02, 0.0]).x;
        let mut game = making
            .file(
                "s.rhai",
                format!("fn on_tick() {{ find(\"Floor\").move(vec({step}, 0)) }}"),
            )
            .add("It", json!({ "s.rhai": {} }))
            .game();
        assert_close(game.run(&[], 100).metres("Floor")[0], 2.0, 0.01);
        assert_close(game.metres("Hero")[0], 2.0, 0.2);
    }
}

#[test]
fn an_endless_loop_stops_that_script_with_its_line_and_the_game_goes_on() {
    let mut making = scripted("\nfn on_tick() {\n  try { loop { } } catch { }\n}");
    making
        .add("Twin", json!({ "s.rhai": {} }))
        .file("t.rhai", r#"fn on_tick() { set("n", get("n") + 1) }"#)
        .add("Other", json!({ "t.rhai": {} }));
    let mut game = making.game();
    let said = notes(&mut game, 50);
    assert!(
        said.len() == 1 && said[0].starts_with("s.rhai, line 2: it ran for too long"),
        "{said:?}"
    );
    assert_eq!(game.value("n"), 50);
}

#[test]
fn thousands_of_messages_in_one_tick_all_arrive() {
    let code = r#"fn on_start() { for at in 0..5000 { send("ping"); } } fn on_message(name) { set("heard", get("heard") + 1); }"#;
    assert_eq!(scripted(code).game().run(&[], 1).value("heard"), 5000);
}

#[test]
fn lines_that_are_left_out_and_an_unknown_action_are_told_of() {
    let said = notes(
        &mut scripted("fn on_start() { for at in 0..500 { print(at); } }").game(),
        2,
    );
    assert!(
        said.len() == 101 && said[100].contains("the rest are left out"),
        "{:?}",
        said.last()
    );
    let said = notes(
        &mut scripted(r#"fn on_tick() { held("jumb"); held("jump"); }"#).game(),
        5,
    );
    assert!(said.len() == 1 && said[0].contains("\"jumb\""), "{said:?}");
}

#[test]
fn random_whole_numbers_reach_both_ends_in_either_order() {
    let code = r#"fn on_start() { let seen = #{}; for at in 0..200 { seen[`${random(3, 1)}`] = 1; } set("seen", seen.keys()); }"#;
    assert_eq!(scripted(code).game().run(&[], 1).value("seen"), json!(["1", "2", "3"]));
}

#[test]
fn rows_gives_all_of_a_table_of_a_megabyte() {
    let lines = (0..20_000).map(|at| format!("line{at},The road to the north is closed.,guard,gate,sad,{at}\n"));
    let table = "name,text,who,place,mood,order\n".to_owned() + String::from_iter(lines).as_str();
    let mut making = scripted(
        r#"fn on_start() { let all = rows("lines"); let sum = 0; for row in all { sum += row.order; } set("read", [all.len(), all[19999].name, sum]); }"#,
    );
    let read = making.file("lines.csv", table).game().run(&[], 1).value("read");
    assert_eq!(read, json!([20_000, "line19999", 199_990_000]));
}

#[test]
fn a_script_reaches_no_file_and_cannot_take_all_time_or_memory() {
    for line in [
        r#"import "backlot" as x;"#,
        r#"eval("1")"#,
        r#"open_file("x")"#,
        "timestamp()",
        "sleep(100)",
        "fn_()",
        r#"let s = "x"; loop { s += s }"#,
        "let a = [1]; loop { a += a }",
        "this.position = vec(1e30, 0) * 1e30",
        "this.x = || 1",
        r#"spawn_at("nothing", vec(0, 0))"#,
        "this.Sprite.frame = \"x\"",
        "on_start()",
    ] {
        let said = notes(&mut scripted(&format!("\nfn on_start() {{ {line} }}")).game(), 2);
        assert!(
            said.len() == 1 && said[0].starts_with("s.rhai, line 2: "),
            "{line}: {said:?}"
        );
    }
}

#[test]
fn faults_are_found_at_their_lines_in_any_encoding() {
    let fault = |text: &str| check_script(&scripted(text).document, &path("s.rhai"));
    assert_eq!(fault("\u{feff}let title = \"é\";\r\nfn on_tick(seconds) {}\r\n"), None);
    for (text, line, words) in [
        ("let a = 1;\r\nlet b = ;", 2, "Unexpected"),
        ("\n\nfn on_tik() {}", 3, "on_tick"),
        ("fn on_start(a) {}", 1, "on_start()"),
        ("let position = 1;", 1, "its own"),
        ("loop {}", 1, "too long"),
        ("\nlet _hero = find(\"Hero\");", 2, "on_start"),
    ] {
        assert!(
            fault(text).is_some_and(|(at, cause)| at == line && cause.contains(words)),
            "{text}: {:?}",
            fault(text)
        );
    }
}

#[test]
fn tables_read_as_spreadsheets_save_them() {
    let clean = "name,hp,line\nslime,2.5,\"Hé, \"\"you\"\"; {coins}!\"\n";
    let european = "name;hp;line\r\nSlime;2,5;\"Hé, \"\"you\"\"; {coins}!\"\r\n;;\r\n";
    for bytes in [
        clean.as_bytes(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).as_bytes(),
        european.as_bytes(),
    ] {
        let mut making = scripted(
            r#"fn on_start() { set("coins", row("Foes", "slime").hp * 2 + rows("foes").len()); say("{foes.slime.line}", 1) }"#,
        );
        assert_eq!(
            making.file("foes.csv", bytes).game().run(&[], 2).words(),
            ["Hé, \"you\"; 6!"]
        );
    }
    let problems = backlot_document::check(&Making::new(KINDS[0]).file("t.csv", "a,b\n1,2\n1,2,3").document);
    assert!(problems[0].to_string().starts_with("t.csv, line 3: it has 3 cells"));
}

#[test]
fn a_table_shows_whether_its_marks_part_thousands_or_decimals() {
    for (text, wanted) in [
        ("name,hp,speed\nbat,\"1,200\",0.25", "1200"),
        ("name;hp;speed\nbat;1.200;0,25", "1200"),
        ("name;hp;speed\nbat;1,200;0,25", "1.2"),
        ("name,hp\nbat,1.200", "1.2"),
        ("sep=;\nname;hp\nbat;\u{2212}1\u{a0}200,5", "-1200.5"),
        ("name;hp\nbat;1.200.000", "1200000"),
        ("name;hp\nbat;1,2,3", "1,2,3"),
    ] {
        let mut making = scripted(r#"fn on_start() { say("" + row("foes", "bat").hp, 1) }"#);
        assert_eq!(
            making.file("foes.csv", text).game().run(&[], 2).words(),
            [wanted],
            "{text}"
        );
    }
    let problems = backlot_document::check(&Making::new(KINDS[0]).file("t.csv", "a;b\nx;2\ny;1,200").document);
    assert!(
        problems[0]
            .to_string()
            .starts_with("t.csv, line 3: 1,200 can be read in two ways")
    );
}

#[test]
fn declared_fields_are_keyed_and_follow_a_rename_into_the_pack() {
    let mut editor = editor();
    editor.select([editor.id("Goal")]);
    let file = code::new_code(&mut editor, AssetKind::Script);
    code::preview_text(
        &mut editor,
        &file,
        "/// Tip\nlet speed = 1.5; // a; b\nlet n = 2;\nlet on = true;\nlet say = \"a;b\";\nlet c = \"#102030\";\nlet to = vec(1, 2);\nlet e = entity();\nlet s = sound();\nlet _own = 1;\nlet list = [];\nfn on_tick() { set(\"v\", this.speed) }",
    );
    editor.commit("Type");
    let form = editor.document().registry().get(file.as_str()).unwrap().form.clone();
    assert_eq!(
        Value::from_iter(form.fields.iter().map(|field| field.default.clone())),
        json!([1.5, 2, true, "a;b", "#102030", [1.0, 2.0, 0.0], null, null])
    );
    assert_eq!(form.fields[0].doc, "Tip");
    keying::toggle_key(&mut editor, file.as_str(), "speed");
    playback::scrub(&mut editor, 1.0);
    editor.set(file.as_str(), "speed", json!(3.5));
    editor.perform("PoseMode");
    library::rename_asset(&mut editor, &file, "Wave").unwrap();
    assert_eq!(backlot_document::check(editor.document()), []);
    assert_eq!(
        Document::from_files(&editor.document().to_files()).unwrap(),
        *editor.document()
    );
    let packed = unpacked(&packed(editor.document()));
    assert_close(
        Game::new(backlot_world::World::named(&packed, None).unwrap())
            .run(&[], 30)
            .value("v")
            .as_f64()
            .unwrap() as f32,
        2.5,
        0.01,
    );
}

#[test]
fn write_a_script_see_its_fault_change_it_while_playing_and_use_the_prompt() {
    let mut app = Driver::platformer();
    app.select("Goal");
    app.menu("Add", "New script");
    assert!(app.has("Speed") && app.says("No faults"));
    let write = |app: &mut Driver, code: &str| {
        app.fill("Code", code);
        app.0.run_steps(50);
        app.settle();
    };
    write(&mut app, "let lift = 1;\nfn on_tick() { oops( }");
    assert!(app.says("Line 2: ") && app.has("Problems (1)") && app.has("Lift") && !app.has("Speed"));
    write(&mut app, "fn on_tick() { set(\"v\", 1) }");
    app.key(Key::F5);
    let value = |app: &Driver, name| app.editor().playing().unwrap().runner.game().value(name);
    assert_eq!(value(&app, "v"), 1);
    write(&mut app, "fn on_tick() { set(\"v\", 2); print(`at ${this}`) }");
    assert_eq!(value(&app, "v"), 2);
    app.click("Console");
    app.key(Key::F7);
    app.fill("Prompt", "set(\"w\", 40); get(\"w\") + 2");
    assert!(app.has("42") && app.has("at Goal") && value(&app, "w") == 40);
    app.key(Key::F8);
    assert!(
        app.editor()
            .document()
            .blob(&path("scripts/goal.rhai"))
            .unwrap()
            .text()
            .contains("\"v\", 2")
    );
}
