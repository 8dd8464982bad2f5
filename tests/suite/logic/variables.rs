//! The variables of entities, scenes and games, as a game plays.

use crate::support::making::*;
use crate::support::*;
use backlot_document::{Patch, SceneKind};
use backlot_sim::{Game, Input, Replay, Runner};
use serde_json::{Value, json};

pub fn declare_in_game(making: &mut Making, variables: Value) {
    making.settings(|settings| settings.variables = serde_json::from_value(variables).unwrap());
}

pub fn declare_in_scene(making: &mut Making, scene: &str, variables: Value) {
    let scene = path(&format!("scenes/{scene}.scene.json"));
    let mut properties = making.document.scene(&scene).unwrap().properties.clone();
    properties.variables = serde_json::from_value(variables).unwrap();
    making.document.apply(&mut Patch::SceneProperties { scene, properties });
}

pub fn whole(name: &str, first: i32) -> Value {
    json!({ "name": name, "type": "whole_number", "whole": first })
}

fn on(action: &str, then: Value) -> Value {
    json!({ "when": "pressed", "action": action, "do": then })
}

fn add(variable: &str, amount: f32) -> Value {
    json!({ "do": "add_to_variable", "variable": variable, "amount": amount })
}

fn of(game: &Game, entity: &str, name: &str) -> Value {
    json!(game.entity_variables(id(entity)).get(name))
}

#[test]
fn behaviours_use_the_variable_that_is_declared_above_them() {
    let mut making = Making::with_hero(SceneKind::Flat, json!({}));
    let declares = json!({ "Variables": { "variables": [{ "name": "open", "type": "flag" }, whole("hp", 0)] } });
    for (room, right) in [("Near", 2.0), ("Far", -20.0)] {
        making.add(room, declares.clone());
        making.sensor(
            &format!("{room}/{room} lever"),
            right,
            json!({ "Switch": { "variable": "open" } }),
        );
        let door = json!({ "Door": { "variable": "open" }, "Health": { "full": 4, "variable": "hp" } });
        making.solid(
            &format!("{room}/{room} door"),
            [right * 10.0, 0.0],
            [1.0, 1.0],
            false,
            door,
        );
    }
    making.rule(
        "Trap",
        on(
            "use",
            json!([{ "do": "hurt", "who": "entity", "entity": id("Far door") }]),
        ),
    );
    let mut game = making.game();
    game.run(&["right"], 90).tap("use");
    let height = |name: &str| game.position(id(name)).unwrap().y.round();
    assert_eq!([height("Near door"), height("Far door")], [-32.0, 0.0]);
    assert_eq!([of(&game, "Near", "hp"), of(&game, "Far", "hp")], [4, 3]);
    assert_eq!(game.value("open"), false);
}

/// The game, the scene and a Bat each have an `hp`. Use takes one from whichever a rule means, and Fire changes the scene.
fn with_three_scopes() -> Making {
    let mut making = Making::new(SceneKind::Flat);
    let hurt = on("use", json!([add("hp", -1.0)]));
    let go_to = |scene: &str| {
        on(
            "fire",
            json!([{ "do": "change_scene", "scene": scene, "effect": "none" }]),
        )
    };
    let keep = [
        on("jump", json!([{ "do": "save" }])),
        on("crouch", json!([{ "do": "load" }])),
    ];
    making.add("Bat", json!({ "Variables": { "variables": [whole("hp", 3)] } }));
    making.add("Bat/Wing", json!({ "Rules": { "rules": [hurt] } }));
    making.add(
        "Room",
        json!({ "Rules": { "rules": [hurt, go_to("scenes/b.scene.json"), keep[0], keep[1]] } }),
    );
    making.scene("b");
    making.add(
        "Hall",
        json!({ "Rules": { "rules": [hurt, go_to("scenes/a.scene.json")] } }),
    );
    declare_in_game(&mut making, json!([whole("hp", 100)]));
    declare_in_scene(&mut making, "a", json!([whole("hp", 10)]));
    making
}

#[test]
fn a_name_means_the_entitys_then_the_scenes_then_the_games_and_only_the_games_lasts() {
    let mut game = with_three_scopes().game();
    game.tap("use");
    assert_eq!([of(&game, "Bat", "hp"), game.value("hp")], [2, 9]);
    game.tap("fire").tap("use").tap("use");
    assert_eq!(game.value("hp"), 98);
    game.tap("fire");
    assert_eq!([of(&game, "Bat", "hp"), game.value("hp")], [3, 10]);
    assert_eq!(game.tap("fire").value("hp"), 98);
}

#[test]
fn all_scopes_are_saved_in_the_exported_game() {
    let mut making = with_three_scopes();
    making.document = unpacked(&packed(&making.document));
    let mut game = making.game();
    game.tap("fire").tap("use").tap("fire").tap("use").tap("jump");
    let mut later = making.game().with_saves(game.saves().clone());
    later.tap("crouch");
    assert_eq!([of(&later, "Bat", "hp"), later.value("hp")], [2, 9]);
    assert_eq!(later.tap("fire").value("hp"), 99);
}

#[test]
fn all_scopes_rewind() {
    let mut making = Making::new(SceneKind::Flat);
    let rule = json!({ "when": "timer", "seconds": 0, "do": [add("age", 1.0), add("time", 1.0)] });
    making.add(
        "Tree",
        json!({ "Variables": { "variables": [whole("age", 0)] }, "Rules": { "rules": [rule] } }),
    );
    declare_in_scene(&mut making, "a", json!([whole("time", 5)]));
    let mut runner = Runner::new(making.game(), Replay::seeded(1));
    runner.allow_rewind(1 << 24);
    for _ in 0..50 {
        runner.step();
    }
    runner.seek(20);
    assert_eq!(
        [of(runner.game(), "Tree", "age"), runner.game().value("time")],
        [20, 25]
    );
}

#[test]
fn a_value_is_made_to_fit_the_type_or_else_refused() {
    let mut making = Making::new(SceneKind::Flat);
    let set =
        |name: &str, text: &str| json!({ "do": "set_variable", "variable": name, "expressions": { "amount": text } });
    let actions = json!([
        add("coins", 1.6),
        add("fuel", 0.1),
        set("lit", "3"),
        set("sign", "4 * 3"),
        { "do": "add_to_variable", "variable": "bag", "expressions": { "amount": "\"key\"" } },
        set("aim", "\"up\""),
    ]);
    making.rule("Setter", json!({ "when": "start", "do": actions }));
    let typed = [
        ("fuel", "number"),
        ("lit", "flag"),
        ("sign", "text"),
        ("bag", "list"),
        ("aim", "vector"),
    ];
    let declared = typed.map(|(name, kind)| json!({ "name": name, "type": kind }));
    declare_in_game(&mut making, declared.into_iter().chain([whole("coins", 1)]).collect());
    let mut game = making.game();
    game.step(&Input::default());
    assert_eq!(
        json!(["coins", "fuel", "lit", "sign", "bag"].map(|name| game.value(name))),
        json!([3, 0.1, true, "12", ["key"]])
    );
    assert!(
        game.notes()[0]
            .text
            .contains("aim holds a vector, and cannot be set to the text \"up\"")
    );
}

#[test]
fn a_variable_that_nothing_has_set_reads_as_its_first_value() {
    let mut making = Making::new(SceneKind::Flat);
    making.file(
        "scripts/ask.rhai",
        "fn on_start() { set(\"asked\", get(\"lit\") == false); }",
    );
    making.add(
        "Sign",
        json!({ "Widget": {}, "ScreenText": { "text": "{coins} {lit}" }, "scripts/ask.rhai": {} }),
    );
    declare_in_game(
        &mut making,
        json!([whole("coins", 0), { "name": "lit", "type": "flag" }]),
    );
    let mut game = making.game();
    assert_eq!(game.run(&[], 2).words(), ["0 false"]);
    assert_eq!(json!(game.variables()), json!({ "asked": true }));
}

#[test]
fn toggle_turns_a_variable_on_and_off() {
    let mut making = Making::new(SceneKind::Flat);
    let toggles = ["lamp", "count"].map(|name| json!({ "do": "toggle", "variable": name }));
    making.rule("Switch", on("use", json!(toggles)));
    declare_in_game(&mut making, json!([{ "name": "lamp", "type": "flag", "flag": true }]));
    let mut game = making.game();
    assert_eq!(
        json!([game.tap("use").value("lamp"), game.value("count")]),
        json!([false, 1])
    );
    assert_eq!(
        json!([game.tap("use").value("lamp"), game.value("count")]),
        json!([true, 0])
    );
}

#[test]
fn a_rule_sets_the_others_or_a_named_entitys_variable_and_passes_over_an_other_without_one() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({ "Variables": { "variables": [whole("keys", 0)] } }));
        let actions = json!([
            { "do": "add_to_variable", "who": "other", "variable": "keys", "amount": 2 },
            { "do": "add_to_variable", "who": "other", "variable": "score" },
            { "do": "set_variable", "who": "entity", "entity": id("Gate"), "variable": "keys", "amount": 7 },
        ]);
        making.add("Gate", json!({ "Variables": { "variables": [whole("keys", 0)] } }));
        making.sensor(
            "Key",
            2.0,
            json!({ "Rules": { "rules": [{ "when": "touched", "do": actions }] } }),
        );
        declare_in_game(&mut making, json!([whole("score", 5)]));
        let mut game = making.game();
        game.run(&["move_x"], 60);
        assert_eq!(
            [
                of(&game, "Hero", "keys"),
                of(&game, "Gate", "keys"),
                game.value("score")
            ],
            [2, 7, 5]
        );
    }
}

#[test]
fn variable_changed_hears_the_one_that_its_name_means() {
    let mut making = Making::new(SceneKind::Flat);
    let count = |name: &str| json!({ "when": "variable_changed", "variable": "hp", "do": [add(name, 1.0)] });
    let hurt = |action: &str| on(action, json!([add("hp", -1.0), add("hp", -1.0)]));
    for (name, rules) in [
        ("Bat", json!([count("bat"), hurt("use")])),
        ("Rat", json!([count("rat")])),
    ] {
        making.add(
            name,
            json!({ "Variables": { "variables": [whole("hp", 9)] }, "Rules": { "rules": rules } }),
        );
    }
    making.add("Room", json!({ "Rules": { "rules": [count("room"), hurt("fire")] } }));
    declare_in_scene(&mut making, "a", json!([whole("hp", 9)]));
    let mut game = making.game();
    game.tap("use").tap("fire").tap("fire");
    assert_eq!(["bat", "rat", "room"].map(|name| game.value(name)), [1, 0, 2]);
}

#[test]
fn texts_and_scripts_see_an_entitys_variables_and_a_script_still_makes_one() {
    let mut making = Making::new(SceneKind::Flat);
    making.file(
        "scripts/grow.rhai",
        "fn on_start() { this.hp += 1.2; set(\"fresh\", this.hp); }",
    );
    making.add(
        "Bat",
        json!({ "Variables": { "variables": [whole("hp", 3)] }, "scripts/grow.rhai": {} }),
    );
    making.add(
        "Bat/Label",
        json!({ "Widget": {}, "ScreenText": { "text": "{hp} of {most}, {fresh}" } }),
    );
    declare_in_scene(&mut making, "a", json!([whole("most", 5)]));
    assert_eq!(making.game().run(&[], 2).words(), ["4 of 5, 4"]);
}
