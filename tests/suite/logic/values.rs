//! Where values go that have no declared home, and what becomes of them at their limits and after a rename.

use super::rule_flow::{add, add_up, editing, on, wait};
use crate::support::making::*;
use crate::support::*;
use backlot_document::{Rename, Renamed, SceneKind, check};
use backlot_model::edits::assets::library;
use backlot_model::edits::project::variables::{self, Declarer};
use backlot_sim::{Input, Saves, Variable};
use serde_json::{Value, json};

fn on_use(then: Value) -> Making {
    let mut making = Making::new(SceneKind::Flat);
    making.rule("It", on("use", then));
    making
}

fn declare(making: &mut Making, declarations: Value) -> &mut Making {
    making.settings(|settings| settings.variables = serde_json::from_value(declarations).unwrap())
}

#[test]
fn a_rule_changes_the_field_of_its_entitys_script() {
    let mut making = Making::new(SceneKind::Flat);
    let gun = json!({ "gun.rhai": {}, "Rules": { "rules": [on("use", json!([add("ammo")]))] } });
    let mut game = making.file("gun.rhai", "let ammo = 10;").add("Gun", gun).game();
    assert_eq!(
        json!(game.tap("use").evaluate("this.ammo", Some(id("Gun"))).unwrap()),
        11
    );
    assert_eq!(game.value("ammo"), Value::Null);
}

#[test]
fn a_number_goes_at_the_end_of_a_text() {
    let mut making = on_use(json!([add_up("code", "7")]));
    declare(&mut making, json!([{ "name": "code", "type": "text" }]));
    assert_eq!(making.game().tap("use").tap("use").value("code"), "77");
}

#[test]
fn a_list_that_is_put_into_itself_is_stopped() {
    let mut making = on_use(json!([{ "do": "repeat", "times": 60, "then": [add_up("bag", "bag")] }]));
    let mut game = declare(&mut making, json!([{ "name": "bag", "type": "list" }])).game();
    game.step(&Input::holding(&["use"]));
    assert!(
        game.notes()
            .iter()
            .any(|note| note.text.contains("bag would pass the limit")),
        "{:?}",
        game.notes()
    );
}

#[test]
fn what_is_rounded_is_whole_and_three_tenths_are_point_three() {
    let compare = json!({ "kind": "compare", "left": "0.1 + 0.1 + 0.1", "right": "0.3" });
    let mut making = Making::new(SceneKind::Flat);
    let mut game = making
        .rule("It", json!({ "when": "start", "if": [compare], "do": [add("equal")] }))
        .game();
    assert_eq!(game.run(&[], 1).value("equal"), 1);
    for rounded in ["floor(3 / 2)", "round(0.8)", "ceil(0.2)"] {
        assert_eq!(
            game.evaluate(&format!(r#"["a", "b"][{rounded}]"#), None)
                .unwrap()
                .to_string(),
            "b"
        );
    }
}

#[test]
fn get_reads_a_variable_of_each_player() {
    let mut making = on_use(json!([add_up("high score#", "3")]));
    making.file(
        "count.rhai",
        r#"fn on_start() { add_to("coins#", 2); set("seen", get("coins#")); }"#,
    );
    let mut game = making.add("Counter", json!({ "count.rhai": {} })).game();
    assert_eq!(
        json!(game.tap("use").evaluate(r#"get("high score")"#, None).unwrap()),
        3
    );
    assert_eq!(game.value("seen"), 2);
}

#[test]
fn a_script_that_has_just_been_spawned_gets_its_message_after_its_start() {
    let mut making = Making::new(SceneKind::Flat);
    making.file(
        "foe.rhai",
        r#"fn on_start() { set("heard", "start"); } fn on_message(name) { add_to("heard", name); }"#,
    );
    making.file(
        "lair.rhai",
        r#"fn on_start() { spawn_at("Foe", vec(0, 0)).send(", go"); }"#,
    );
    making
        .prefab("Foe", json!({ "foe.rhai": {} }))
        .add("Lair", json!({ "lair.rhai": {} }));
    assert_eq!(making.game().run(&[], 3).value("heard"), "start, go");
}

#[test]
fn a_rule_spawns_after_it_has_destroyed_its_entity() {
    let spawn = json!({ "do": "spawn", "prefab": "scenes/Heir.scene.json", "at": "origin" });
    let mut game = on_use(json!([{ "do": "destroy" }, wait(0.1), spawn]))
        .prefab("Heir", json!({}))
        .game();
    assert_eq!(game.tap("use").run(&[], 10).count("Heir"), 1);
}

#[test]
fn the_assets_that_pick_chooses_among_follow_a_rename() {
    let spawn = json!({ "do": "spawn", "expressions": { "prefab": r#"pick(["Bat", "Rat"])"# } });
    let mut editor = editing(on_use(json!([spawn])).prefab("Bat", json!({})).prefab("Rat", json!({})));
    library::rename_asset(&mut editor, &path("scenes/Rat.scene.json"), "Mole");
    let rules = editor.entity("It").field("Rules", "rules").unwrap();
    assert_eq!(rules[0]["do"][0]["expressions"]["prefab"], r#"pick(["Bat", "Mole"])"#);
}

#[test]
fn a_parameter_of_a_new_group_hides_no_variable() {
    let hide = json!({ "do": "hide", "who": "entity", "entity": id("Key") });
    let rule = json!({ "when": "start", "if": [{ "parameter": "key" }], "do": [hide, add("opened")] });
    let mut making = Making::new(SceneKind::Flat);
    making.add("Key", json!({})).rule("Lock", rule);
    let mut editor = editing(&making);
    editor.select([id("Lock")]);
    editor.perform("MakeRuleGroup");
    making.document = editor.document().clone();
    assert_eq!(making.game().run(&[], 2).value("opened"), 0);
}

#[test]
fn a_lasting_value_outlives_its_rename_and_each_player_has_one() {
    let mut making = on_use(json!([add("best#")]));
    declare(&mut making, json!([{ "name": "top" }]));
    making.settings(|settings| settings.lasting = vec!["top".into(), "best#".into()]);
    let mut editor = editing(&making);
    editor.submit(variables::rename(&editor, Declarer::Game, 0, "record"));
    making.document = editor.document().clone();
    let mut saves = Saves::default();
    saves.lasting.insert("top".into(), Variable::Count(5));
    let mut game = making.game().with_saves(saves);
    assert_eq!(
        json!(game.tap("use").saves().lasting),
        json!({ "best1": 1, "record": 5 })
    );
}

#[test]
fn a_rule_that_a_merge_brings_with_a_variables_old_name_is_a_problem() {
    let mut making = on_use(json!([add("score")]));
    declare(&mut making, json!([{ "name": "points" }]));
    making
        .document
        .remember(id("rename"), Rename::new(Renamed::Variable, "score", "points"));
    let problems = check(&making.document);
    assert!(
        matches!(&problems[..], [problem] if problem.message.contains("points")),
        "{problems:?}"
    );
}
