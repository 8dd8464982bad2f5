//! Rule groups: rules that many entities share, each with its own values for the parameters.

use super::rule_flow::{add, add_a_menu, add_up, editing, loaded, on, wait};
use crate::support::making::*;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::Rules;
use backlot_document::{Asset, Document, ParameterKind, Patch, SceneKind, check};
use backlot_model::edits::assets::library;
use backlot_model::edits::rules::{self, groups};
use backlot_model::{Editor, RuleOwner};
use serde_json::{Value, json};
use std::sync::Arc;

const GROUP: &str = "rules/guard.rules.json";

fn put_group(making: &mut Making, group: Value) {
    let asset = Asset::RuleGroup(Arc::new(serde_json::from_value(group).unwrap()));
    making.document.apply(&mut Patch::put_asset(&path(GROUP), asset));
}

#[test]
fn say_fills_in_a_parameter_in_braces() {
    let mut making = Making::new(SceneKind::Flat);
    let parameters = json!([{ "name": "price", "kind": "whole_number", "default": 5 }]);
    let rules = json!([{ "when": "start", "do": [{ "do": "say", "text": "That is {price} coins" }] }]);
    put_group(&mut making, json!({ "parameters": parameters, "rules": rules }));
    making.add("Baker", json!({ GROUP: { "price": 7 } }));
    assert!(check(&making.document).is_empty(), "{:?}", check(&making.document));
    let mut game = making.game();
    game.run(&[], 1);
    assert_eq!(game.evaluate("said", None).unwrap().to_string(), "That is 7 coins");
}

/// Two plates on the Hero's way. Each pays once, half a second after it is touched, and removes its own door.
pub fn guarded(kind: SceneKind) -> Making {
    let mut making = Making::with_hero(kind, json!({}));
    add_a_menu(&mut making);
    making.prefab("spark", json!({}));
    let actions = json!([
        wait(0.5),
        add_up("gold", "pay"),
        { "do": "spawn", "prefab": "scenes/spark.scene.json" },
        { "do": "destroy", "who": "entity", "entity": "d" },
    ]);
    put_group(
        &mut making,
        json!({
            "parameters": [{ "name": "pay", "kind": "whole_number", "default": 5 }, { "id": "d", "name": "door", "kind": "entity" }],
            "rules": [{ "when": "touched", "once": true, "if": [{ "parameter": "pay" }], "do": actions }],
        }),
    );
    making
        .at("Door 1", [0.0, 9.0], json!({}))
        .at("Door 2", [0.0, 9.0], json!({}));
    making.sensor("Plate 1", 1.0, json!({ GROUP: { "door": id("Door 1") } }));
    making.sensor("Plate 2", 8.0, json!({ GROUP: { "door": id("Door 2"), "pay": 100 } }));
    making
}

fn plays_as_guarded(making: &Making) {
    assert_eq!(check(&making.document), []);
    let mut game = making.game();
    assert_eq!(game.run(&["right"], 60).value("gold"), 5);
    assert_eq!(["Door 1", "Door 2"].map(|name| game.count(name)), [0, 1]);
    assert_eq!(game.run(&["right"], 90).value("gold"), 105);
    assert_eq!(["Door 2", "spark"].map(|name| game.count(name)), [0, 2]);
}

#[test]
fn each_entity_plays_a_group_with_its_own_values_also_when_saved_and_exported() {
    for kind in KINDS {
        let mut making = guarded(kind);
        plays_as_guarded(&making);
        assert!(Document::from_files(&making.document.to_files()).unwrap() == making.document);
        making.document = unpacked(&packed(&making.document));
        plays_as_guarded(&making);
    }
}

#[test]
fn a_group_and_its_parameters_are_renamed_and_a_saved_game_follows() {
    let mut making = guarded(SceneKind::Flat);
    let saves = making.game().run(&["right"], 25).tap("jump").saves().clone();
    let mut editor = editing(&making);
    editor.attempt(|editor| groups::rename_parameter(editor, &path(GROUP), 0, "door"));
    assert!(editor.take_notice().unwrap().contains("cannot be named"));
    editor.attempt(|editor| groups::rename_parameter(editor, &path(GROUP), 0, "wage"));
    library::rename_asset(&mut editor, &path(GROUP), "plate");

    making.document = editor.document().clone();
    plays_as_guarded(&making);
    let mut game = loaded(&making.document, saves);
    assert_eq!(game.value("gold"), 0);
    assert_eq!(game.run(&[], 40).value("gold"), 5);
}

#[test]
fn what_a_group_names_is_found_renamed_and_checked() {
    let making = guarded(SceneKind::Flat);
    let uses = making.document.uses_of(&[path("scenes/spark.scene.json")].into());
    assert_eq!(
        Vec::from_iter(uses.iter().map(|found| found.asset.clone())),
        [Some(path(GROUP))]
    );
    let mut editor = editing(&making);
    library::rename_asset(&mut editor, &path("scenes/spark.scene.json"), "flash");
    assert_eq!(check(editor.document()), []);

    editor.attempt(|editor| groups::change_parameter(editor, &path(GROUP), 1, None));
    let problems = check(editor.document());
    assert!(
        problems.len() == 1 && problems[0].file == GROUP && problems[0].message.contains("no parameter"),
        "{problems:?}"
    );
    editor.perform("Undo");
    editor.attempt(|editor| groups::change_parameter(editor, &path(GROUP), 0, Some(ParameterKind::Flag)));
    assert_eq!(editor.entity("Plate 2").field(GROUP, "pay"), None);
}

#[test]
fn two_people_change_one_group_and_both_changes_stay() {
    let set = |place: &'static [&str], field: &'static str, value: Value| {
        move |editor: &mut Editor| {
            let place = Vec::from_iter(place.iter().map(ToString::to_string));
            rules::preview_field(editor, &RuleOwner::Group(path(GROUP)), &place, field, |_| value);
            editor.commit("Rules");
        }
    };
    let merged = crate::storage::merging::merged(
        &editing(&guarded(SceneKind::Flat)),
        set(&["0"], "name", "Pay".into()),
        set(&["0", "do", "0"], "seconds", 2.into()),
    );
    let rule = json!(merged.rule_group(&path(GROUP)).unwrap().rules[0]);
    assert_eq!(json!([rule["name"], rule["do"][0]["seconds"]]), json!(["Pay", 2.0]));
}

#[test]
fn a_group_is_made_from_rules_and_the_entities_that_they_name_become_parameters() {
    let mut making = Making::new(SceneKind::Flat);
    making
        .at("Big door", [5.0, 0.0], json!({}))
        .at("Key", [0.0; 2], json!({}));
    let bring = json!([{ "do": "teleport", "who": "entity", "entity": id("Key"), "to": id("Big door") }]);
    making.add(
        "Lever",
        json!({ "Rules": { "rules": [on("use", bring), on("use", json!([add("pulls")]))] } }),
    );
    making.at("Gate", [9.0, 0.0], json!({}));
    let mut editor = editing(&making);
    editor.select([id("Lever")]);
    let first = editor.entity("Lever").get::<Rules>().unwrap().rules[0].id.unwrap();
    editor.rule_desk_mut().chosen = vec![(RuleOwner::Entity(id("Lever")), first)];
    editor.perform("MakeRuleGroup");
    assert_eq!(editor.entity("Lever").get::<Rules>().unwrap().rules.len(), 1);
    assert_eq!(check(editor.document()), []);
    assert_eq!(begin(&editor).tap("use").metres("Key"), [5.0, 0.0]);

    editor.set("rules/lever.rules.json", "big_door", json!(id("Gate")));
    let mut game = begin(&editor);
    assert_eq!(
        (game.tap("use").metres("Key"), game.value("pulls")),
        ([9.0, 0.0], json!(1))
    );
    editor.go_to_step(0);
    assert!(*editor.document() == making.document);
}
