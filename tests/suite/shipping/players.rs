//! Several players at one machine: their input, their screens and what belongs to them.

use crate::drawing::pictures::{capture, matches_reference};
use crate::support::driver::Driver;
use crate::support::making::*;
use crate::support::*;
use backlot_document::components::{Device, PlayerSlot};
use backlot_document::{Document, InputAction, SceneKind, Split};
use backlot_model::edits::assets::library;
use backlot_model::{Template, builtin_commands};
use backlot_sim::{Controls, Game, Input, Players, Replay, Runner, Turn, owner_of};
use backlot_world::World;
use egui::Key;
use serde_json::{Value, json};

pub fn duel() -> Document {
    Template::Duel.document(None, &mut editor().fork_ids()).unwrap()
}

/// The Hero, and a Rival five metres to its right; each with a camera, and with `more`.
fn pair(kind: SceneKind, more: Value) -> Making {
    let slot = |number: u8| {
        let mut components = more.clone();
        components["PlayerSlot"] = json!({ "number": number });
        components
    };
    let mut making = Making::with_hero(kind, slot(1));
    let mut rival = slot(2);
    let hero = making.game().world().scene().find("Hero").unwrap().clone();
    for component in hero
        .components()
        .iter()
        .filter(|component| ["Platformer", "Collider", "Walker"].contains(&component.name()))
    {
        rival[component.name()] = component.to_value();
    }
    making.at("Rival", [5.0, 0.02], rival);
    for name in ["Hero", "Rival"] {
        let camera = match kind {
            SceneKind::Flat => {
                json!({ "Camera": { "follow": id(name), "smoothing": 0, "dead_zone": [0, 0], "look_ahead": 0 } })
            }
            _ => json!({ "Camera3d": { "mode": "orbit", "target": id(name) } }),
        };
        making.at(&format!("{name}'s camera"), [0.0, 2.0], camera);
    }
    making
}

fn turns<'a>(game: &'a mut Game, turn: &Turn, ticks: usize) -> &'a mut Game {
    for _ in 0..ticks {
        game.take_turn(turn);
    }
    assert!(game.notes().iter().all(|note| !note.is_error), "{:?}", game.notes());
    game
}

fn second(actions: &[&str]) -> Turn {
    Turn::default().with(2, input(actions))
}

fn online(players: &[u8]) -> Turn {
    Turn::online(Players::from(players.to_vec()))
}

#[test]
fn each_player_steers_only_their_own_character() {
    for kind in KINDS {
        let mut game = pair(kind, json!({})).game();
        turns(&mut game, &second(&["right"]), 30);
        assert!(
            game.metres("Hero")[0].abs() < 0.01 && game.metres("Rival")[0] > 6.5,
            "{kind:?}"
        );
        let rival = turns(&mut game, &Turn::default(), 30).metres("Rival");
        game.run(&["left"], 30);
        assert!(
            game.metres("Hero")[0] < -1.5 && (game.metres("Rival")[0] - rival[0]).abs() < 0.01,
            "{kind:?}"
        );
    }
}

#[test]
fn a_split_screen_gives_each_a_camera_and_screen_ui_and_a_shared_one_follows_their_middle() {
    let mut making = pair(SceneKind::Flat, json!({ "Health": { "variable": "health#" } }));
    let label =
        |number| json!({ "Widget": {}, "ScreenText": { "text": "{health#}" }, "PlayerSlot": { "number": number } });
    making
        .add("Ours", label(1))
        .add("Theirs", label(2))
        .add("Common", json!({ "Widget": {}, "ScreenText": { "text": "All" } }));
    making.rule(
        "Rival/Pain",
        json!({ "when": "pressed", "action": "fire", "do": [{ "do": "hurt" }] }),
    );
    let seen = |making: &Making| {
        let mut game = making.game();
        turns(game.tap("fire"), &second(&["fire"]), 2);
        with_frame(&game, [640, 360], |frame| {
            let frames = frame.insets.iter().map(|(_, inner)| inner).chain([frame]);
            let words = |shown: &backlot_world::Frame| {
                shown
                    .texts()
                    .map(|text| text.text.clone())
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            frames
                .map(|shown| (shown.view.size.to_array(), shown.view.centre.x, words(shown)))
                .collect::<Vec<_>>()
        })
    };
    let all = ([640, 360], 0.0, "All".to_owned());
    assert_eq!(
        seen(&making),
        [([320, 360], 0.0, "3".into()), ([320, 360], 80.0, "2".into()), all]
    );
    assert_eq!(
        seen(making.settings(|settings| settings.split = Split::Stacked))[1].0,
        [640, 180]
    );
    assert_eq!(
        seen(making.settings(|settings| settings.split = Split::Shared)),
        [([640, 360], 40.0, "3 2 All".into())]
    );
}

#[test]
fn a_counter_of_nobodys_shows_each_their_own_and_a_shared_screen_stacks_the_players_boxes() {
    let mut making = pair(SceneKind::Flat, json!({}));
    let label = |number| json!({ "Widget": {}, "ScreenText": { "text": "Me" }, "PlayerSlot": { "number": number } });
    making.add("Ours", label(1)).add("Theirs", label(2));
    making.add("Counter", json!({ "Widget": {}, "ScreenText": { "text": "{coins#}" } }));
    making.rule(
        "Gift",
        json!({ "when": "start", "do": [{ "variable": "coins1" }, { "variable": "coins2", "amount": 7 }] }),
    );
    let seen = |making: &Making| {
        with_frame(making.game().run(&[], 2), [640, 360], |frame| {
            let texts = frame
                .insets
                .iter()
                .map(|(_, inner)| inner)
                .chain([frame])
                .flat_map(|shown| shown.texts());
            texts.map(|text| (text.text.clone(), text.area)).collect::<Vec<_>>()
        })
    };
    assert_eq!(
        Vec::from_iter(seen(&making).into_iter().map(|(text, _)| text)),
        ["Me", "1", "Me", "7"]
    );
    let shared = seen(making.settings(|settings| settings.split = Split::Shared));
    assert!(shared[1].1.min.y > shared[0].1.max.y, "{shared:?}");
}

#[test]
fn the_duels_split_screen_looks_right() {
    let document = duel();
    let mut game = Game::new(World::named(&document, None).unwrap()).in_project(&document);
    matches_reference(
        "tests/pictures/lobby",
        &with_frame(game.run(&[], 1), [640, 360], capture),
    );
    for turn in win("duel").into_turns().skip(1).take(400) {
        game.take_turn(&turn);
    }
    matches_reference("tests/pictures/split-screen", &with_frame(&game, [640, 360], capture));
}

#[test]
fn what_belongs_to_a_player_comes_and_goes_with_them_and_rules_and_scripts_hear_of_it() {
    for kind in KINDS {
        let mut making = pair(kind, json!({}));
        making.at("Gate", [-9.0, 0.02], json!({})).at(
            "Third",
            [3.0, 0.0],
            json!({ "PlayerSlot": { "number": 3, "spawn_point": id("Gate") } }),
        );
        making.rule(
            "Greeter",
            json!({ "when": "player_joined", "do": [{ "variable": "visits#" }] }),
        );
        making
            .file(
                "s.rhai",
                r#"fn on_player_left(number) { set("gone", [number, players()]) }"#,
            )
            .add("Watcher", json!({ "s.rhai": {} }));
        let mut game = making.game();
        turns(&mut game, &online(&[1]), 2);
        assert_eq!(
            ["Rival", "Rival's camera", "Third"].map(|name| game.count(name)),
            [0; 3]
        );
        turns(&mut game, &online(&[1, 2, 3]).with(2, input(&["right"])), 30);
        assert!(game.metres("Rival")[0] > 6.5 && game.metres("Third")[0] == -9.0 && game.count("Rival's camera") == 1);
        turns(&mut game, &online(&[1, 3]), 2);
        assert_eq!(
            (game.count("Rival"), game.value("gone"), game.value("player_2")),
            (0, json!([2, [1, 3]]), json!(false))
        );
        turns(&mut game, &online(&[1, 2, 3]), 2);
        assert_eq!(game.metres("Rival")[0], 5.0);
        assert_eq!(
            ["visits1", "visits2", "players"].map(|name| game.value(name)),
            [json!(1), json!(2), json!(3)]
        );
    }
}

#[test]
fn a_rule_says_how_many_play_and_that_holds_in_the_next_scene_and_in_a_saved_game() {
    let mut making = pair(SceneKind::Flat, json!({}));
    let on = |action: &str, then: Value| json!({ "when": "pressed", "action": action, "do": [then] });
    making
        .rule("Alone", on("use", json!({ "do": "set_players", "amount": 1 })))
        .rule("Again", on("fire", json!({ "do": "change_scene", "effect": "none" })));
    making
        .rule("Save", on("crouch", json!({ "do": "save" })))
        .rule("Load", on("fly", json!({ "do": "load" })));
    making.rule("Both", on("camera", json!({ "do": "set_players", "amount": 2 })));
    let mut game = making.game();
    assert!(game.is_split());
    assert_eq!((game.tap("use").count("Rival"), game.is_split()), (0, false));
    assert_eq!(game.tap("fire").tap("crouch").count("Rival"), 0);
    assert_eq!(game.tap("camera").tap("fly").run(&[], 1).count("Rival"), 1);
}

#[test]
fn a_player_whose_character_is_gone_keeps_their_place_and_their_view() {
    for name in ["Hero", "Rival"] {
        let mut making = pair(SceneKind::Flat, json!({}));
        let then = json!([{ "do": "destroy", "who": "entity", "entity": id(name) }, { "do": "spawn", "prefab": "scenes/Grave.scene.json" }]);
        let mut game = making
            .prefab("Grave", json!({}))
            .rule("Doom", json!({ "when": "start", "do": then }))
            .game();
        assert_eq!(
            (
                game.run(&[], 3).count(name),
                game.count("Grave"),
                game.value("players"),
                game.is_split()
            ),
            (0, 1, json!(2), true)
        );
    }
}

#[test]
fn a_pickup_counts_for_the_player_who_takes_it() {
    let mut making = pair(SceneKind::Flat, json!({}));
    making.sensor("Coin", 7.0, json!({ "Pickup": { "variable": "coins#" } }));
    let rule = json!({ "when": "variable_changed", "variable": "coins#", "if": [{ "parameter": "coins#" }], "do": [{ "do": "say", "text": "{coins#} for you" }] });
    let mut game = making.rule("Crier", rule).game();
    turns(&mut game, &second(&["right"]), 40);
    assert_eq!(
        ["coins1", "coins2", "said"].map(|name| game.value(name)),
        [json!(0), json!(1), json!("1 for you")]
    );
}

#[test]
fn keys_and_gamepads_are_shared_out() {
    use Device::*;
    // Each control asks for something else.
    let got = |devices: &[Device], pads: usize| {
        let mut controls = Controls::default();
        for key in ["Space", "Slash"] {
            controls.set(key, true);
        }
        for (pad, button) in controls.pads(pads).iter_mut().zip(["PadEast", "PadNorth"]) {
            pad.set(button, true);
        }
        let names = [("jump", 'L'), ("fire", 'R'), ("crouch", '1'), ("camera", '2')];
        let heard = |input: &Input| {
            names
                .iter()
                .filter(|(action, _)| input.holds(action))
                .map(|(_, name)| name)
                .collect::<String>()
        };
        controls
            .take_inputs(devices, &InputAction::starters(), 0.1)
            .iter()
            .map(heard)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(got(&[Automatic], 2), "LR12");
    assert_eq!(
        [0, 1, 2].map(|pads| got(&[Automatic; 2], pads)),
        ["L R", "LR 1", "LR1 2"]
    );
    assert_eq!([1, 2].map(|pads| got(&[Automatic; 3], pads)), ["L R 1", "LR 1 2"]);
    assert_eq!(got(&[Gamepad, Keyboard, Automatic], 2), "1 LR 2");
    assert_eq!(got(&[RightKeys, Automatic], 0), "R L");
}

#[test]
fn a_field_takes_what_is_typed_from_the_game_until_enter() {
    let mut making = Making::with_hero(SceneKind::Flat, json!({}));
    making.add(
        "Field",
        json!({ "Widget": {}, "ScreenText": { "text": "{name}" }, "Button": { "types_into": "name" } }),
    );
    let mut game = making.game();
    game.step(&Input::default().with_typed("no"));
    game.tap("use");
    for text in ["dé", "x\u{8}e"] {
        game.step(&input(&["right", "use"]).with_typed(text));
    }
    assert_eq!((game.words(), game.metres("Hero")[0]), (vec!["dée_".into()], 0.0));
    game.run(&[], 1).step(&input(&["use"]).with_typed("\n"));
    assert!(game.run(&["use"], 3).run(&["right"], 30).metres("Hero")[0] > 1.0);
    assert_eq!(game.words(), ["dée"]);
}

#[test]
fn a_recording_of_two_players_rewinds_and_plays_again() {
    let making = pair(SceneKind::Flat, json!({}));
    let mut runner = Runner::new(making.game(), Replay::default());
    runner.allow_rewind(1 << 24);
    for key in ["KeyA", "ArrowRight", "Period"] {
        runner.controls.set(key, true);
        for _ in 0..15 {
            runner.step();
        }
    }
    let hash = runner.game().hash();
    let text = runner.recording().to_json();
    assert!(runner.game().metres("Hero")[0] < -2.0 && runner.game().metres("Rival")[1] > 1.0);
    for tick in [7, 45] {
        runner.seek(tick);
    }
    let mut again = making.game();
    let parse = |text: &str| Replay::parse("r.json", text.as_bytes(), &backlot_document::Document::new(""));
    for turn in parse(&text).unwrap().into_turns() {
        again.take_turn(&turn);
    }
    assert_eq!([runner.game().hash(), again.hash()], [hash; 2]);
    let refusal = parse(&text.replace("\"2\"", "\"9\"")).unwrap_err().to_string();
    assert!(
        refusal.contains("input[1]") && refusal.contains("from 2 to 8"),
        "{refusal}"
    );
}

#[test]
fn add_player_copies_the_character_its_camera_and_its_hearts_in_one_step() {
    let document = Template::Platformer.document(None, &mut editor().fork_ids()).unwrap();
    let mut editor = backlot_model::Editor::new(
        document.clone(),
        Default::default(),
        editor().fork_ids(),
        builtin_commands(),
    );
    editor.open_scene(&path("scenes/meadow.scene.json"));
    for _ in 0..2 {
        editor.perform("AddPlayer");
    }
    assert_eq!(
        (
            editor.document().player_count(),
            backlot_document::check(editor.document())
        ),
        (3, vec![])
    );
    let world = editor.world().unwrap();
    let owners = |name: &str| {
        let all = world
            .scene()
            .entities()
            .filter(|entity| entity.component(name).is_some());
        Players::from_iter(all.map(|entity| owner_of(world, entity.id).unwrap()))
            .iter()
            .count()
    };
    assert_eq!(["Platformer", "Camera", "Bar"].map(owners), [3; 3]);
    let mut game = begin(&editor);
    assert!(game.run(&[], 1).is_split() && game.value("health3") == json!(3));
    editor.go_to_step(0);
    assert!(*editor.document() == document);
}

#[test]
fn a_designer_adds_a_player_and_a_lobby_and_plays_in_split_screen_and_together() {
    let mut app = Driver::platformer();
    app.menu("Add", "Add player");
    let slots: Vec<_> = app
        .editor()
        .scene()
        .unwrap()
        .descendants(None)
        .filter(|entity| entity.has::<PlayerSlot>())
        .map(|entity| entity.id)
        .collect();
    assert_eq!(slots.len(), 2);
    let places = |game: &Game| [1, 2].map(|player| game.position(game.character_of(player).unwrap()).unwrap().x);
    app.key(Key::F5);
    let start = places(app.editor().playing().unwrap().runner.game());
    app.hold(Key::ArrowRight, 20);
    let now = places(app.editor().playing().unwrap().runner.game());
    assert!(now[0] == start[0] && now[1] > start[1] + 20.0, "{start:?} {now:?}");

    app.menu("Project", "Play together");
    let are_in = |app: &Driver| {
        app.0
            .state()
            .seats()
            .iter()
            .filter(|seat| seat.notice().is_none())
            .count()
    };
    app.fill("Delay", "80");
    app.fill("Loss", "10");
    app.wait_for("both sides", |app| are_in(app) == 2);
    app.click("Screen 2");
    app.hold(Key::D, 20);
    app.0.run_steps(60);
    let [host, guest] = [0, 1].map(|at| places(app.0.state().seats()[at].runner.game()));
    assert!(
        host == guest && host[0] == start[0] && host[1] > start[1] + 20.0,
        "{host:?} {guest:?}"
    );
    assert!(app.0.state().seats()[1].runner.lead() >= 9);
    app.click("Leave on screen 2");
    app.wait_for("the guest to go", |app| {
        app.0.state().seats()[0].runner.game().character_of(2).is_none()
    });
    app.click("Join on screen 2");
    app.wait_for("the guest to come back", |app| are_in(app) == 2);
    app.click("4 players");
    app.wait_for("four sides", |app| are_in(app) == 4);
    app.key(Key::F8);
    assert!(app.0.state().seats().is_empty());

    app.command("Add lobby");
    assert_eq!(backlot_document::check(app.editor().document()), []);
    let mut game = begin(app.editor());
    assert_eq!(places(game.run(&["right"], 10)), start);
    assert!(
        game.clone()
            .run(&[], 1)
            .tap("use")
            .run(&[], 2)
            .words()
            .iter()
            .all(|text| text != "Host")
    );
    let shows = |game: &Game| ["Host", "Leave"].map(|word| game.words().iter().any(|text| text == word));
    assert_eq!(
        [shows(&game), shows(turns(&mut game, &online(&[1]), 3))],
        [[true, false], [false, true]]
    );
}

#[test]
fn the_network_scene_follows_a_rename() {
    let mut editor = backlot_model::Editor::new(duel(), Default::default(), editor().fork_ids(), builtin_commands());
    let arena = editor.document().settings().network_scene.clone().unwrap();
    let renamed = library::rename_asset(&mut editor, &arena, "Pit");
    assert!(renamed.is_some() && editor.document().settings().network_scene == renamed);
}
