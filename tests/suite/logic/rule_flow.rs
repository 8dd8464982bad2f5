//! The conditions of rules, and the flow among their actions: branches, loops and waits.

use crate::support::making::*;
use crate::support::repository::in_format_1;
use crate::support::*;
use backlot_document::{Document, IdSource, SceneKind, check};
use backlot_model::edits::components::fields;
use backlot_model::{Editor, ViewState, builtin_commands};
use backlot_sim::{Game, Input, Runner, Saves};
use backlot_world::World;
use serde_json::{Value, json};

pub fn add(variable: &str) -> Value {
    json!({ "do": "add_to_variable", "variable": variable })
}

pub fn add_up(variable: &str, amount: &str) -> Value {
    json!({ "do": "add_to_variable", "variable": variable, "expressions": { "amount": amount } })
}

pub fn wait(seconds: f32) -> Value {
    json!({ "do": "wait", "seconds": seconds })
}

pub fn on(action: &str, then: Value) -> Value {
    json!({ "when": "pressed", "action": action, "do": then })
}

fn rules(list: Value) -> Value {
    json!({ "Rules": { "rules": list } })
}

fn tags(list: &[&str]) -> Value {
    json!({ "Tags": { "tags": list } })
}

pub fn editing(making: &Making) -> Editor {
    Editor::new(
        making.document.clone(),
        ViewState::default(),
        IdSource::seeded(9),
        builtin_commands(),
    )
}

/// Jump saves, and Fire loads.
pub fn add_a_menu(making: &mut Making) {
    making.add(
        "Menu",
        rules(json!([
            on("jump", json!([{ "do": "save" }])),
            on("fire", json!([{ "do": "load" }]))
        ])),
    );
}

/// In the game as it is exported.
pub fn loaded(document: &Document, saves: Saves) -> Game {
    let pack = unpacked(&packed(document));
    let mut game = Game::new(World::named(&pack, None).unwrap())
        .in_project(&pack)
        .with_saves(saves);
    game.run(&[], 1).tap("fire");
    game
}

/// "If off, turn on" and "if on, turn off".
fn switching(event: &Value) -> [Value; 2] {
    [("off", 1), ("on", 0)].map(|(test, amount)| {
        let mut rule = event.clone();
        rule["if"] = json!([{ "parameter": "lamp", "test": test }]);
        rule["do"] = json!([{ "do": "set_variable", "variable": "lamp", "amount": amount }]);
        rule
    })
}

#[test]
fn the_rules_of_one_event_all_test_before_any_acts() {
    let send = on("use", json!([{ "do": "send_message", "message": "flip" }]));
    for event in [
        json!({ "when": "pressed", "action": "use" }),
        json!({ "when": "message", "message": "flip" }),
    ] {
        let [first, second] = switching(&event);
        let mut making = Making::new(SceneKind::Flat);
        let mut game = making
            .rule("On", first)
            .rule("Sender", send.clone())
            .rule("Off", second)
            .game();
        assert_eq!([0; 3].map(|_| game.tap("use").value("lamp")), [1, 0, 1], "{event}");
    }
    let timers = rules(json!(switching(&json!({ "when": "timer", "seconds": 0 }))));
    let mut game = Making::new(SceneKind::Flat).add("Blinker", timers).game();
    assert_eq!([0; 3].map(|_| game.run(&[], 1).value("lamp")), [1, 0, 1]);

    for kind in KINDS {
        let [first, second] = switching(&json!({ "when": "touched" }));
        let mut making = Making::with_hero(kind, json!({}));
        making.at("Switch", [0.0; 2], rules(json!([second])));
        making.sensor("Switch/Plate", 2.0, rules(json!([first])));
        assert_eq!(making.game().run(&["right"], 60).value("lamp"), 1);
    }
}

#[test]
fn the_timers_of_two_entities_are_two_events() {
    let take =
        json!({ "when": "timer", "seconds": 0, "if": [{ "parameter": "taken", "test": "off" }], "do": [add("taken")] });
    let mut game = Making::new(SceneKind::Flat)
        .rule("A", take.clone())
        .rule("B", take)
        .game();
    assert_eq!(game.run(&[], 2).value("taken"), 1);
}

#[test]
fn a_project_of_format_1_goes_on_testing_in_turn() {
    let mut making = Making::new(SceneKind::Flat);
    let [first, mut second] = switching(&json!({ "when": "pressed", "action": "use" }));
    second["do"].as_array_mut().unwrap().push(add("both"));
    making.rule("On", first).rule("Off", second);
    let upgraded = Document::from_files(&in_format_1(&making.document)).unwrap();
    making.document = Document::from_files(&upgraded.to_files()).unwrap();
    let mut game = making.game();
    assert_eq!(["lamp", "both"].map(|name| game.tap("use").value(name)), [0, 2]);
}

/// Whether a condition holds for an entity at the origin, by which of its two lists a rule does.
fn holds(making: &Making, condition: &Value) -> bool {
    let mut making = making.clone();
    let rule = json!({ "when": "timer", "seconds": 0.1, "if": [condition], "do": [add("yes")], "else": [add("no")] });
    making.sensor("Asker", 0.0, rules(json!([rule])));
    let mut game = making.game();
    game.run(&[], 6);
    assert_ne!(game.value("yes"), game.value("no"), "{condition}");
    game.value("yes") == 1
}

#[test]
fn values_are_compared_and_conditions_are_joined() {
    let making = Making::new(SceneKind::Flat);
    let compare =
        |left: &str, is: &str, right: &str| json!({ "kind": "compare", "left": left, "is": is, "right": right });
    for (is, expected) in [
        ("equal", [false, true, false]),
        ("not_equal", [true, false, true]),
        ("below", [true, false, false]),
        ("at_most", [true, true, false]),
        ("above", [false, false, true]),
        ("at_least", [false, true, true]),
    ] {
        let found = ["1.5", "4.0 / 2.0", "3"].map(|left| holds(&making, &compare(left, is, "2")));
        assert_eq!(found, expected, "{is}");
    }
    let yes = compare("this.name", "equal", "\"Asker\"");
    let no = json!({ "kind": "expression", "expression": "1 > 2" });
    let broken = json!({ "kind": "expression", "expression": "other.name" });
    for (condition, expected) in [
        (json!({ "kind": "all", "of": [yes, no] }), false),
        (
            json!({ "kind": "any", "of": [no, { "kind": "all", "of": [yes, yes] }] }),
            true,
        ),
        (json!({ "kind": "none", "of": [no, no] }), true),
        (json!({ "kind": "any", "not": true, "of": [yes, broken] }), false),
        (json!({ "kind": "chance", "percent": "100" }), true),
        (json!({ "kind": "chance", "percent": "0" }), false),
    ] {
        assert_eq!(holds(&making, &condition), expected, "{condition}");
    }
}

#[test]
fn a_condition_that_cannot_be_tested_is_named_and_neither_list_is_done() {
    let condition = json!({ "kind": "compare", "left": "\"a\"", "is": "below", "right": "1" });
    let rule = json!({ "when": "timer", "seconds": 0, "name": "Odd", "if": [condition], "do": [add("n")], "else": [add("n")] });
    let mut game = Making::new(SceneKind::Flat).rule("Sign", rule).game();
    game.step(&Input::default());
    assert!(
        game.notes()[0].text.starts_with("Sign, rule \"Odd\", cannot tell"),
        "{:?}",
        game.notes()
    );
    assert_eq!(game.run(&[], 2).value("n"), 0);
}

#[test]
fn chance_comes_about_as_often_as_it_says() {
    let quarter = json!({ "do": "if", "if": [{ "kind": "chance", "percent": "25" }], "then": [add("n")] });
    let rule = json!({ "when": "start", "do": [{ "do": "repeat", "times": 4000, "then": [quarter] }] });
    let count = Making::new(SceneKind::Flat)
        .rule("Dice", rule)
        .game()
        .run(&[], 1)
        .value("n");
    assert!((900..1100).contains(&count.as_i64().unwrap()), "{count}");
}

#[test]
fn distance_overlap_and_sight_are_asked_of_entities_and_tags_in_rules_and_expressions() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        making.solid("Wall", [3.0, -2.0], [0.5, 6.0], false, json!({}));
        making
            .sensor("Close", 0.3, tags(&["close"]))
            .sensor("Left", -4.0, tags(&["far"]));
        making.sensor("Hidden", 6.0, tags(&["far", "hidden"]));
        let metre = making.place([1.0, 0.0]).x;
        let about = |kind: &str, tag: &str, metres: f32| json!({ "kind": kind, "target": "tagged", "target_tag": tag, "within": format!("{:?}", metres * metre) });
        let asked = |text: &str| json!({ "kind": "expression", "expression": text });
        for (condition, expected) in [
            (about("distance", "far", 4.1), true),
            (about("distance", "far", 3.9), false),
            (about("overlap", "close", 0.0), true),
            (about("overlap", "far", 0.0), false),
            (about("sight", "far", 0.0), true),
            (about("sight", "hidden", 0.0), false),
            (
                json!({ "kind": "sight", "target": "entity", "target_entity": id("Wall") }),
                true,
            ),
            (json!({ "kind": "distance", "within": "9999" }), false),
            (
                json!({ "kind": "has_tag", "who": "entity", "entity": id("Hidden"), "tag": "hidden" }),
                true,
            ),
            (asked("this.sees(find(\"Left\")) && !this.sees(find(\"Hidden\"))"), true),
            (
                asked("this.overlaps(find(\"Close\")) && tagged(\"far\").len() == 2"),
                true,
            ),
            (
                asked(&format!("this.distance_to(find(\"Left\")) == {:?}", 4.0 * metre)),
                true,
            ),
        ] {
            assert_eq!(holds(&making, &condition), expected, "{kind} {condition}");
        }
    }
}

#[test]
fn a_touch_is_told_by_its_tag_and_a_character_is_seen_over_the_floor() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, tags(&["hero"]));
        let by = |tag: &str| json!({ "when": "touched", "by": "tagged", "tag": tag, "do": [add(tag)] });
        let looks =
            json!({ "when": "timer", "seconds": 0.1, "once": true, "if": [{ "kind": "sight" }], "do": [add("seen")] });
        making.sensor("Plate", 3.0, rules(json!([by("hero"), by("ghost"), looks])));
        let mut game = making.game();
        assert_eq!(game.run(&[], 7).value("seen"), 1);
        game.run(&["right"], 60);
        assert_eq!(["hero", "ghost"].map(|name| game.value(name)), [1, 0]);
    }
}

#[test]
fn for_each_goes_through_tags_and_components_as_they_are_now() {
    let mut making = Making::new(SceneKind::Flat);
    making.prefab("bat", tags(&["enemy"]));
    making
        .at("A", [1.0, 0.0], tags(&["enemy"]))
        .at("B", [2.0, 0.0], tags(&["enemy"]));
    making.at("C", [3.0, 0.0], json!({ "Health": {} }));
    let each = |then: Value| json!({ "do": "for_each", "with_tag": "enemy", "then": then });
    let mut far_ones = each(json!([{ "do": "destroy", "who": "item" }]));
    far_ones["if"] = json!([{ "kind": "expression", "expression": "item.position.x > 20" }]);
    let actions = json!([
        { "do": "spawn", "prefab": "scenes/bat.scene.json" },
        { "do": "remove_tag", "who": "entity", "entity": id("A"), "tag": "enemy" },
        { "do": "for_each", "among": "component", "with_component": "Health", "then": [{ "do": "add_tag", "who": "item", "tag": "enemy" }] },
        each(json!([{ "do": "repeat", "times": 2, "then": [add_up("inner", "index")] }, add_up("sum", "item.position.x * (index + 1)")])),
        far_ones,
    ]);
    making.at("Boss", [0.0; 2], rules(json!([on("use", actions)])));
    assert_eq!(check(&making.document), []);
    let mut game = making.game();
    game.tap("use");
    assert_eq!(
        [game.value("sum").as_f64(), game.value("inner").as_f64()],
        [Some(32.0 + 48.0 * 2.0), Some(3.0)]
    );
    assert_eq!(["A", "B", "C", "bat"].map(|name| game.count(name)), [1, 0, 0, 1]);

    making.rule("Lost", on("use", json!([{ "do": "hide", "who": "item" }])));
    assert!(check(&making.document)[0].message.contains("outside a For each"));
}

#[test]
fn a_sequence_waits_in_loops_and_branches_and_rewinds() {
    let gate = json!({ "do": "wait_until", "if": [{ "parameter": "use" }] });
    let body = json!([add_up("n", "index + 1"), { "do": "if", "if": [{ "parameter": "never" }], "else": [wait(0.5)] }]);
    let more = json!({ "do": "while", "if": [{ "parameter": "n", "test": "below", "value": 9 }], "then": [add("n")] });
    let actions = json!([{ "do": "repeat", "times": 3, "then": body }, gate, more, { "do": "end_rule" }, add("never")]);
    let mut making = Making::new(SceneKind::Flat);
    making.rule("Scene", json!({ "when": "start", "do": actions }));
    let mut game = making.game();
    assert_eq!(
        [30, 1, 29, 1, 200].map(|ticks| game.run(&[], ticks).value("n")),
        [1, 3, 3, 6, 6]
    );
    game.tap("use");
    assert_eq!(["n", "never"].map(|name| game.value(name)), [9, 0]);

    let mut runner = Runner::new(making.game(), Default::default());
    runner.allow_rewind(10_000_000);
    let hashes = Vec::from_iter((0..100).map(|_| {
        runner.step();
        runner.game().hash()
    }));
    for tick in [40, 20, 99] {
        runner.seek(tick);
        assert_eq!(runner.game().hash(), hashes[tick as usize - 1]);
    }
}

#[test]
fn a_rule_that_is_set_off_while_it_waits_runs_again_or_ignores_it_or_restarts() {
    for (if_waiting, expected) in [("run_again", [1, 2]), ("ignore", [1, 1]), ("restart", [0, 1])] {
        let mut rule = on("use", json!([wait(0.5), add("n")]));
        rule["if_waiting"] = if_waiting.into();
        let mut game = Making::new(SceneKind::Flat).rule("Bell", rule).game();
        game.tap("use").run(&[], 10).tap("use");
        assert_eq!(
            [20, 20].map(|ticks| game.run(&[], ticks).value("n")),
            expected,
            "{if_waiting}"
        );
    }
}

#[test]
fn a_wait_ends_with_its_entity_unless_the_rule_has_destroyed_that_itself() {
    let mut making = Making::new(SceneKind::Flat);
    add_a_menu(&mut making);
    making.rule("Victim", json!({ "when": "start", "do": [wait(0.5), add("victim")] }));
    let kill = json!({ "do": "destroy", "who": "entity", "entity": id("Victim") });
    making.rule(
        "Potion",
        on("use", json!([kill, { "do": "destroy" }, wait(0.5), add("potion")])),
    );
    let saves = making.game().tap("use").tap("jump").saves().clone();
    let mut game = loaded(&making.document, saves);
    game.run(&[], 40);
    assert_eq!(["victim", "potion"].map(|name| game.value(name)), [0, 1]);
}

#[test]
fn a_waiting_rule_keeps_its_other_and_its_item_through_a_saved_game_and_an_update() {
    let mut making = Making::with_hero(SceneKind::Flat, json!({}));
    add_a_menu(&mut making);
    making
        .at("A", [0.0, 9.0], tags(&["lamp"]))
        .at("B", [0.0, 9.0], tags(&["lamp"]));
    let each = json!({ "do": "for_each", "with_tag": "lamp", "then": [wait(1.0), { "do": "destroy", "who": "item" }] });
    let rule =
        json!({ "when": "touched", "once": true, "do": [add("begun"), each, { "do": "destroy", "who": "other" }] });
    making.sensor("Trap", 0.0, rules(json!([rule])));
    let saves = making.game().run(&[], 90).tap("jump").saves().clone();

    let mut editor = editing(&making);
    editor.select([id("Trap")]);
    fields::preview_field(&mut editor, "Rules", "rules", |old| {
        let mut rule = old[0].clone();
        rule["do"][1]["then"].as_array_mut().unwrap().insert(1, add("new"));
        rule["do"].as_array_mut().unwrap().insert(0, add("passed"));
        json!([on("use", json!([])), rule])
    });
    editor.commit("Update");
    let mut game = loaded(editor.document(), saves);
    assert_eq!(["A", "B", "Hero"].map(|name| game.count(name)), [0, 1, 1]);
    game.run(&[], 40);
    assert_eq!(["B", "Hero"].map(|name| game.count(name)), [0, 0]);
    assert_eq!(["begun", "passed", "new"].map(|name| game.value(name)), [1, 0, 1]);
}

#[test]
fn a_pause_holds_the_waits_of_the_game_but_not_those_of_its_menu() {
    let mut making = Making::new(SceneKind::Flat);
    making.add("Pause", json!({ "Widget": { "shown_when": "menu", "pauses": true } }));
    making.rule("Bomb", json!({ "when": "start", "do": [wait(0.5), add("boom")] }));
    let set = |amount: i32| json!({ "do": "set_variable", "variable": "menu", "amount": amount });
    making.rule("Opener", on("use", json!([set(1), wait(1.0), set(0)])));
    let mut game = making.game();
    game.run(&[], 2).tap("use").run(&[], 65);
    assert_eq!(["menu", "boom"].map(|name| game.value(name)), [0, 0]);
    assert_eq!(game.run(&[], 30).value("boom"), 1);
}

#[test]
fn a_rule_that_freezes_time_can_wait_and_thaw_it() {
    let time = |scale: f32| json!({ "do": "slow_time", "time_scale": scale, "lasts": 0 });
    let mut making = Making::new(SceneKind::Flat);
    making.rule("Clock", json!({ "when": "timer", "seconds": 0, "do": [add("ticks")] }));
    let mut game = making
        .rule("Spell", on("use", json!([time(0.0), wait(0.5), time(1.0)])))
        .game();
    assert_eq!(game.tap("use").run(&[], 39).value("ticks"), 11);
}

#[test]
fn a_timer_works_out_its_time_for_each_turn() {
    let rule = json!({ "when": "timer", "expressions": { "seconds": "0.5 * (n + 1)" }, "do": [add("n")] });
    let mut game = Making::new(SceneKind::Flat).rule("Clock", rule).game();
    assert_eq!(
        [29, 1, 30, 59, 1].map(|ticks| game.run(&[], ticks).value("n")),
        [0, 1, 2, 2, 3]
    );
}

#[test]
fn a_rule_that_loops_for_ever_is_stopped_and_named_and_one_that_is_off_does_nothing() {
    let mut making = Making::new(SceneKind::Flat);
    let endless = json!({ "when": "timer", "seconds": 0, "name": "Spin", "do": [add("begun"), { "do": "while" }] });
    let off = json!({ "when": "timer", "seconds": 0, "off": true, "do": [add("ticks")] });
    making.add(
        "Top",
        rules(json!([endless, off, { "when": "timer", "seconds": 0, "do": [add("ticks")] }])),
    );
    let mut game = making.game();
    game.step(&Input::default());
    assert!(
        game.notes()[0].text.starts_with("Top, rule \"Spin\", was stopped"),
        "{:?}",
        game.notes()
    );
    game.run(&[], 4);
    assert_eq!(["begun", "ticks"].map(|name| game.value(name)), [1, 5]);
}

#[test]
fn steps_that_are_nested_are_saved_merged_and_renamed_like_any() {
    let mut making = Making::new(SceneKind::Flat);
    let flag =
        json!({ "do": "set_field", "field": { "component": "Sprite", "field": "image", "value": "images/flag.png" } });
    let inner = json!({ "do": "if", "if": [{ "kind": "any", "of": [{ "parameter": "use" }] }], "then": [add("a")], "else": [flag] });
    making.rule("Sign", on("fire", json!([{ "do": "repeat", "then": [inner] }])));
    let change = |edit: fn(&mut Value)| {
        move |editor: &mut Editor| {
            editor.select([id("Sign")]);
            fields::preview_field(editor, "Rules", "rules", |old| {
                let mut rules = old.clone();
                edit(&mut rules[0]["do"][0]["then"][0]);
                rules
            });
            editor.commit("Rules");
        }
    };
    making.document = crate::storage::merging::merged(
        &editing(&making),
        change(|step| step["then"][0]["amount"] = 7.into()),
        change(|step| step["then"].as_array_mut().unwrap().insert(0, add("b"))),
    );
    let mut editor = editing(&making);
    editor.attempt(|editor| backlot_model::edits::project::bindings::rename_action(editor, "use", "talk"));
    backlot_model::edits::assets::library::rename_asset(&mut editor, &path("images/flag.png"), "banner");
    let files = editor.document().to_files();
    let text = String::from_utf8_lossy(&files["scenes/a.scene.json"]).into_owned();
    assert!(text.contains("images/banner.png") && !text.contains("Hello"), "{text}");
    making.document = Document::from_files(&files).unwrap();
    assert!(making.document == *editor.document() && making.document.conflicts().count() == 0);
    let mut game = making.game();
    game.run(&["fire", "talk"], 1);
    assert_eq!(["a", "b"].map(|name| game.value(name)), [21, 3]);
}
