//! Conversations in Ink.

use super::*;
use backlot_model::edits::create::presets;
use backlot_model::edits::project::variables::{self, Declarer};
use backlot_model::language::{Passage, Route, read_dialogue};
use backlot_model::{Editor, Preset, ScreenPart};
use backlot_sim::{Replay, Runner};
use serde_json::json;

const SHOP: &str = "VAR gold = 0
-> shop
=== shop ===
Mira: {Hello|Again}! You have {gold}.
* {gold >= 3} [Tea] -> tea
+ [Bye] -> END
=== tea ===
~ gold -= 3
Mira: Enjoy. # send: sold
-> END
";

fn merchant(source: &str) -> Making {
    let mut making = flat();
    making.file("dialogues/mira.ink", source);
    making.settings(|settings| {
        let first = backlot_document::Variable::Count(5);
        let mut gold = backlot_document::components::Declaration::new("gold", &first);
        gold.id = Some(id("gold"));
        settings.variables.push(gold);
    });
    let count = |variable| json!({ "do": "add_to_variable", "variable": variable });
    let rules = [
        json!({ "when": "pressed", "action": "fire", "do": [{ "do": "talk", "dialogue": "dialogues/mira.ink" }, count("talks")] }),
        json!({ "when": "message", "message": "sold", "do": [count("sales")] }),
        json!({ "when": "pressed", "action": "reload", "do": [{ "do": "save" }] }),
    ];
    making.settings(|settings| {
        settings
            .actions
            .push(backlot_document::InputAction::new("reload", false))
    });
    making.add("Mira", json!({ "Rules": { "rules": rules } }));
    making
}

fn with_box(making: &Making) -> Editor {
    let mut editor = editor_of(making.document.clone());
    presets::add(&mut editor, Preset::Screen(ScreenPart::Dialogue));
    editor
}

#[test]
fn a_conversation_reads_and_writes_variables_and_its_rule_waits_for_its_end() {
    let editor = with_box(&merchant(SHOP));
    assert_eq!(problems(editor.document()), [""; 0]);
    let mut game = begin(&editor);
    assert_eq!(game.run(&[], 2).words(), [""; 0]);
    assert_eq!(
        game.tap("fire").run(&[], 60).words(),
        ["Mira", "Hello! You have 5.", "Tea", "Bye"]
    );
    assert_eq!(game.tap("use").run(&[], 30).words(), ["Mira", "Enjoy."]);
    assert_eq!(["gold", "sales", "talks"].map(|name| game.value(name)), [2, 1, 0]);
    assert_eq!(game.tap("use").run(&[], 3).words(), [""; 0]);
    assert_eq!(game.value("talks"), 1);
    assert_eq!(
        game.tap("fire").run(&[], 60).words(),
        ["Mira", "Again! You have 2.", "Bye"]
    );
    click_on(&mut game, "Bye");
    assert_eq!(game.run(&[], 3).value("talks"), 2);
}

#[test]
fn a_conversation_rewinds_and_survives_a_saved_game() {
    let mut making = merchant(SHOP);
    making.rule(
        "Loader",
        json!({ "when": "message", "message": "sold", "do": [{ "do": "load" }] }),
    );
    let mut game = begin(&with_box(&making));
    let asking = game.tap("fire").run(&[], 60).tap("reload").words();
    game.tap("use").run(&[], 90);
    assert_eq!((game.words(), game.value("gold")), (asking.clone(), json!(5)));
    click_on(&mut game, "Bye");
    assert_eq!(game.run(&[], 3).value("talking"), false);

    let editor = with_box(&merchant(SHOP));
    let input = json!({ "format": 1, "input": [{ "ticks": 2, "hold": ["fire"] }, { "ticks": 60 }, { "ticks": 2, "hold": ["use"] }, { "ticks": 30 }] });
    let replay = Replay::parse("input", input.to_string().as_bytes(), editor.document()).unwrap();
    let mut runner = Runner::new(begin(&editor), replay);
    runner.allow_rewind(1 << 24);
    for _ in 0..94 {
        runner.step();
    }
    let end = runner.game().hash();
    runner.seek(60);
    assert_eq!((runner.game().words(), runner.game().value("gold")), (asking, json!(5)));
    runner.seek(94);
    assert_eq!((runner.game().hash(), runner.game().value("gold")), (end, json!(2)));
}

#[test]
fn faults_are_problems_with_their_lines() {
    let broken = with_box(&merchant(&SHOP.replace("-> tea", "-> cocoa")));
    let found = problems(broken.document());
    assert!(
        found.len() == 1 && found[0].starts_with("dialogues/mira.ink, line 5") && found[0].contains("cocoa"),
        "{found:?}"
    );
    let without_a_box = problems(&merchant(SHOP).document);
    assert!(
        without_a_box.len() == 1 && without_a_box[0].contains("nothing shows them"),
        "{without_a_box:?}"
    );
}

#[test]
fn an_included_file_may_lead_back_into_the_one_that_includes_it() {
    let (first, second) = SHOP.split_at(SHOP.find("=== tea").unwrap());
    let mut making = merchant(&format!("INCLUDE tea.ink\n{first}"));
    making.file("dialogues/tea.ink", second.replace("-> END", "-> shop"));
    let editor = with_box(&making);
    assert_eq!(problems(&editor.document().used()), [""; 0]);
    let mut game = begin(&editor);
    game.tap("fire")
        .run(&[], 60)
        .tap("use")
        .run(&[], 30)
        .tap("use")
        .run(&[], 60);
    assert!(shows(&game, "Again! You have 2."));
}

#[test]
fn a_dialogue_that_goes_round_for_ever_is_stopped_and_named() {
    let mut game = begin(&with_box(&merchant("-> a\n=== a ===\n-> b\n=== b ===\n-> a\n")));
    game.step(&input(&["fire"]));
    let note = game.notes().iter().find(|note| note.is_error).unwrap().to_string();
    assert!(note.contains("mira.ink") && note.contains("limit"), "{note}");
    assert_eq!(game.run(&[], 2).value("talking"), false);
}

#[test]
fn a_renamed_variable_is_followed_into_the_dialogue_and_its_translation() {
    let mut making = merchant(SHOP);
    add_language(
        &mut making,
        "de",
        &[("Hello! You have {gold}.", "Hallo! Du hast {gold}."), ("Tea", "Tee")],
    );
    let mut editor = with_box(&making);
    let last = editor.document().settings().variables.len() - 1;
    editor.submit(variables::rename(&editor, Declarer::Game, last, "cash"));
    let source = editor.document().blob(&path("dialogues/mira.ink")).unwrap().text();
    assert_eq!(source, SHOP.replace("gold", "cash"));
    making.document = editor.document().clone();
    assert_eq!(
        speaking(&making, "de").tap("fire").run(&[], 60).words(),
        ["Mira", "Hallo! Du hast 5.", "Tee", "Bye"]
    );
}

#[test]
fn the_preview_follows_a_route_from_the_values_that_it_is_given() {
    let document = merchant(SHOP).document;
    let mut route = Route::default();
    let read = |route: &Route| read_dialogue(&document, &path("dialogues/mira.ink"), route);
    assert_eq!(read(&route).choices, ["Tea", "Bye"]);
    route.picks.push(0);
    let effects = [Passage::Effect("gold = 2".into()), Passage::Effect("sends sold".into())];
    assert_eq!(read(&route).passages[2..4], effects);
    route = Route::default();
    route.values.insert("gold".into(), backlot_document::Variable::Count(1));
    assert_eq!(read(&route).choices, ["Bye"]);
}

#[test]
fn a_new_dialogue_begins_as_the_hero_uses_its_speaker() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        making.at("Mira", [0.5, 0.5], json!({}));
        let mut editor = editor_of(making.document.clone());
        editor.select([id("Mira")]);
        backlot_model::edits::create::conversations::new_dialogue(&mut editor);
        assert_eq!(problems(editor.document()), [""; 0]);
        let mut game = begin(&editor);
        game.run(&[], 10).tap("use").run(&[], 60).tap("use").run(&[], 90);
        assert_eq!(game.words(), ["Mira", "Take this coin. Now you have 1."]);
        assert_eq!(game.tap("use").run(&[], 5).words(), [""; 0]);
    }
}

#[test]
fn choices_that_come_before_any_line_show() {
    let mut game = begin(&with_box(&merchant("* [Yes] -> END\n* [No] -> END\n")));
    assert_eq!(game.tap("fire").run(&[], 10).words(), [" ", "Yes", "No"]);
}

#[test]
fn a_pause_menu_takes_the_presses_from_a_line_that_waits_whichever_was_added_first() {
    let mut making = merchant("One.\nTwo.\n");
    let mut editor = editor_of(making.document.clone());
    backlot_model::edits::create::menu_wiring::add_menu_part(&mut editor, backlot_model::MenuPart::Pause);
    making.document = editor.document().clone();
    let mut game = begin(&with_box(&making));
    game.tap("fire").run(&[], 30).tap("menu");
    assert_eq!(game.words()[..2], ["One.", "Paused"]);
    click_on(&mut game, "Resume");
    assert_eq!(game.run(&[], 30).words(), ["One."]);
    assert_eq!(game.tap("use").run(&[], 30).words(), ["Two."]);
}

#[test]
fn a_dialogue_that_is_begun_where_it_says_nothing_is_a_problem() {
    let found = problems(with_box(&merchant(&SHOP.replace("-> shop\n", ""))).document());
    assert!(
        found.len() == 1 && found[0].contains("begins it at the top"),
        "{found:?}"
    );
}

#[test]
fn a_dialogue_compiles_up_to_its_limits_and_is_refused_past_them() {
    type Shape = fn(usize) -> String;
    let shapes: [(usize, Shape); 6] = [
        (24, |count| format!("{}a{}", "{true:".repeat(count), "}".repeat(count))),
        (24, |count| {
            format!("{}a\n{}", "{true:\n".repeat(count), "}\n".repeat(count))
        }),
        (24, |count| {
            format!("~ temp x = {}1{}", "(".repeat(count), ")".repeat(count))
        }),
        (24, |count| {
            (1..=count).map(|level| "* ".repeat(level) + "a\n").collect()
        }),
        (99, |count| format!("~ temp x = {}1", "1 + ".repeat(count))),
        (60, |count| "* a\n- b\n".repeat(count)),
    ];
    for (most, shape) in shapes {
        let fault = |count| backlot_sim::check_dialogue(&merchant(&shape(count)).document, &path("dialogues/mira.ink"));
        assert_eq!(fault(most), Ok(()));
        for count in [most + 1, 3000] {
            let error = fault(count).unwrap_err();
            assert!(error.line.is_some() && error.cause.contains("the limit of"), "{error}");
        }
    }
}
