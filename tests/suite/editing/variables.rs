//! Variables and expressions in a project: renames, problems, prefabs, merges, the migration, and completion.

use crate::logic::variables::{declare_in_game, declare_in_scene, whole};
use crate::support::making::*;
use crate::support::repository::in_format_1;
use crate::support::*;
use backlot_document::components::Rules;
use backlot_document::{
    Document, Entity, IdSource, Instance, Patch, Remedy, SceneKind, VariableNames, VariableReader, check,
};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::fields;
use backlot_model::edits::entities::{overrides, tree};
use backlot_model::edits::project::bindings;
use backlot_model::edits::project::variables::{self, Declarer};
use backlot_model::language::{Surroundings, complete, expression_problems, fault_in};
use backlot_model::{Editor, Overrides, ViewState, builtin_commands};
use serde_json::{Value, json};
use std::sync::Arc;

const LEVEL: &str = "scenes/a.scene.json";

/// Saved and opened, so that all has its ids.
fn editing(making: &Making) -> Editor {
    let document = Document::from_files(&making.document.to_files()).unwrap();
    Editor::new(document, ViewState::default(), IdSource::seeded(3), builtin_commands())
}

fn setting(text: &str) -> Value {
    json!({ "rules": [{ "when": "start", "do": [{ "do": "set_variable", "variable": "out", "expressions": { "amount": text } }] }] })
}

fn expression(editor: &Editor, entity: &str, field: &str) -> String {
    let rules = &editor.entity(entity).get::<Rules>().unwrap().rules;
    rules[0].then[0]
        .expressions
        .get(field)
        .map_or(String::new(), ToString::to_string)
}

#[test]
fn a_renamed_variable_is_followed_only_where_the_name_meant_it() {
    let mut making = Making::new(SceneKind::Flat);
    let own_hp = json!({ "variables": [whole("hp", 3)] });
    making.add(
        "Bat",
        json!({ "Variables": own_hp, "Rules": setting("hp + this.hp + other.hp") }),
    );
    making.add("Rat", json!({ "Variables": own_hp, "Rules": setting("hp") }));
    making.add(
        "Room",
        json!({ "Rules": setting("hp + [1].map(|hp2| hp2)[0] + \"hp\".len()") }),
    );
    making.add("Sign", json!({ "Widget": {}, "ScreenText": { "text": "{hp}" } }));
    making.file("scripts/s.rhai", "fn on_start() { print(get(\"hp\") + this.hp); }");
    declare_in_game(&mut making, json!([whole("hp", 100)]));
    let mut editor = editing(&making);
    let before = editor.document().clone();
    let all = |editor: &Editor| ["Bat", "Rat", "Room"].map(|name| expression(editor, name, "amount"));

    editor.submit(variables::rename(&editor, Declarer::Entity(id("Bat")), 0, "blood"));
    assert_eq!(all(&editor)[..2], ["blood + this.blood + other.hp", "hp"]);
    editor.submit(variables::rename(&editor, Declarer::Game, 0, "life left"));
    assert_eq!(
        all(&editor)[1..],
        ["hp", "get(\"life left\") + [1].map(|hp2| hp2)[0] + \"hp\".len()"]
    );
    assert_eq!(
        editor.entity("Sign").field("ScreenText", "text").unwrap(),
        "{life left}"
    );
    editor.submit(variables::rename(&editor, Declarer::Entity(id("Rat")), 0, "fur"));
    assert_eq!(all(&editor)[..2], ["blood + this.blood + other.fur", "fur"]);
    let script = editor.document().blob(&path("scripts/s.rhai")).unwrap();
    assert_eq!(script.text(), "fn on_start() { print(get(\"life left\") + this.fur); }");

    assert_eq!(editor.steps().0, 3);
    editor.go_to_step(0);
    assert!(*editor.document() == before);
}

#[test]
fn an_expression_follows_entities_assets_and_input_actions_and_its_assets_are_exported() {
    let mut making = Making::new(SceneKind::Flat);
    making
        .prefab("Gem", json!({}))
        .file("tables/loot.csv", "name,worth\ngem,5\n");
    making.add("Door", json!({}));
    let spawn = json!({ "do": "spawn", "expressions": {
        "prefab": "if held(\"jump\") { \"Gem\" } else { \"Gem\" }",
        "by": "find(\"Door\").position * row(\"loot\", \"gem\").worth",
    } });
    making.rule("Chest", json!({ "when": "start", "do": [spawn] }));
    let mut editor = editing(&making);
    let gem = path("scenes/Gem.scene.json");
    assert_eq!(editor.document().uses_of(&[gem.clone()].into()).len(), 1);
    assert!(!editor.document().unused().contains(&gem));

    editor.submit(tree::rename(&editor, &[id("Door")], "Gate"));
    library::rename_asset(&mut editor, &gem, "Ruby").unwrap();
    library::rename_asset(&mut editor, &path("tables/loot.csv"), "prices").unwrap();
    bindings::rename_action(&mut editor, "jump", "hop").unwrap();
    assert_eq!(
        expression(&editor, "Chest", "prefab"),
        "if held(\"hop\") { \"Ruby\" } else { \"Ruby\" }"
    );
    assert_eq!(
        expression(&editor, "Chest", "by"),
        "find(\"Gate\").position * row(\"prices\", \"gem\").worth"
    );

    making.document = unpacked(&packed(editor.document()));
    assert_eq!(making.game().run(&[], 2).count("Ruby"), 1);
}

#[test]
fn problems_lists_bad_expressions_and_names_that_nothing_declares_or_sets() {
    let mut making = Making::new(SceneKind::Flat);
    making.file("scripts/s.rhai", "fn on_start() { set(\"made\", 1); }");
    making.add(
        "Bat",
        json!({ "Variables": { "variables": [whole("hp", 3)] }, "Rules": setting("hp") }),
    );
    making.add("Coin", json!({ "Collider": {}, "Pickup": {} }));
    making.add(
        "Fine",
        json!({ "Rules": setting("coins + made + out + tide + other.hp + other.Health.left") }),
    );
    for (name, text) in [
        ("A", "hp"),
        ("B", "1 +"),
        ("C", "other.Health.lfet"),
        ("D", "other.hq"),
        ("E", "find(\"Cat\")"),
    ] {
        making.add(name, json!({ "Rules": setting(text) }));
    }
    making.rule(
        "F",
        json!({ "when": "start", "if": [{ "parameter": "coinz" }, { "parameter": "jump" }], "do": [] }),
    );
    declare_in_scene(&mut making, "a", json!([whole("tide", 0)]));
    let mut problems = [check(&making.document), expression_problems(&making.document)].concat();
    problems.sort_by_key(|problem| problem.place.clone());
    let expected = [
        ("A", "sets the variable \"hp\""),
        ("B", "a value is missing"),
        ("C", "Health has no field lfet"),
        ("D", "a component \"hq\""),
        ("E", "named \"Cat\""),
        ("F", "sets the variable \"coinz\""),
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for (problem, (entity, words)) in problems.iter().zip(expected) {
        assert!(
            problem.entity == Some(id(entity)) && problem.message.contains(words),
            "{problem}"
        );
    }
    assert_eq!(problems[5].remedy, Some(Remedy::DeclareVariable));
}

fn edit_action(editor: &mut Editor, entity: &str, edit: impl Fn(&mut Value)) {
    editor.select([editor.id(entity)]);
    fields::preview_field(editor, "Rules", "rules", |old| {
        let mut rules = old.clone();
        edit(&mut rules[0]["do"][0]);
        rules
    });
    editor.commit("Rules");
}

#[test]
fn an_instance_overrides_one_first_value_and_one_expression_and_the_rest_follows_the_prefab() {
    let mut making = Making::new(SceneKind::Flat);
    let action = json!({ "do": "set_variable", "expressions": { "variable": "\"a\"", "amount": "hp" } });
    making.prefab(
        "Bat",
        json!({ "Variables": { "variables": [whole("hp", 3), whole("wings", 2)] }, "Rules": { "rules": [{ "when": "start", "do": [action] }] } }),
    );
    let mut instance = Entity::new(id("Boss"), "Boss");
    instance.prefab = Some(Arc::new(Instance {
        source: path("scenes/Bat.scene.json"),
        overrides: Vec::new(),
    }));
    making.document.apply(&mut Patch::put(&path(LEVEL), instance));
    let mut editor = editing(&making);
    let boss = Declarer::Entity(id("Boss"));
    let mut stronger = variables::declarations(&editor, boss)[0].clone();
    stronger.whole = 30;
    variables::preview(&mut editor, boss, 0, stronger);
    editor.commit("Change hp");
    edit_action(&mut editor, "Boss", |action| {
        action["expressions"]["amount"] = "hp + wings".into()
    });
    let found = overrides::overrides(&editor, editor.entity("Boss"), Overrides::All);
    assert_eq!(
        Vec::from_iter(found.iter().map(|change| &change.value)),
        [&json!("hp + wings"), &json!(30)]
    );

    editor.open_scene(&path("scenes/Bat.scene.json"));
    edit_action(&mut editor, "Bat", |action| {
        action["expressions"]["variable"] = "\"b\"".into()
    });
    editor.submit(variables::rename(&editor, Declarer::Entity(id("Bat")), 0, "blood"));
    editor.open_scene(&path(LEVEL));
    assert_eq!(expression(&editor, "Boss", "amount"), "blood + wings");
    making.document = Document::from_files(&editor.document().to_files()).unwrap();
    assert_eq!(making.game().run(&[], 1).value("b"), 32);
}

#[test]
fn two_branches_merge_their_variables_and_their_expressions_of_one_action() {
    let mut making = Making::new(SceneKind::Flat);
    making.rule("Horn", json!({ "when": "start", "do": [{ "do": "play_sound" }] }));
    declare_in_game(&mut making, json!([whole("score", 0)]));
    let [base, mut ours, mut theirs] = [(); 3].map(|()| editing(&making));
    edit_action(&mut ours, "Horn", |action| {
        action["expressions"]["level"] = "1 / 2".into()
    });
    edit_action(&mut theirs, "Horn", |action| {
        action["expressions"]["pitch"] = "random(1, 2)".into()
    });
    ours.submit(variables::rename(&ours, Declarer::Game, 0, "points"));
    let mut higher = variables::declarations(&theirs, Declarer::Game)[0].clone();
    higher.whole = 5;
    variables::preview(&mut theirs, Declarer::Game, 0, higher);
    theirs.commit("Change score");
    theirs.submit(variables::add(&theirs, Declarer::Scene));

    let (merged, notes) = Document::merge(base.document(), ours.document(), theirs.document());
    assert!(notes.is_empty() && merged.conflicts().next().is_none());
    making.document = merged;
    let merged = editing(&making);
    assert_eq!(
        ["level", "pitch"].map(|field| expression(&merged, "Horn", field)),
        ["1 / 2", "random(1, 2)"]
    );
    assert_eq!(
        json!(["points", "value"].map(|name| making.game().value(name))),
        json!([5, 0.0])
    );
}

#[test]
fn format_1_gets_the_variables_that_it_sets_declared_and_plays_as_it_did() {
    let mut making = Making::new(SceneKind::Flat);
    making.add("Lever", json!({ "Collider": {}, "Switch": { "variable": "open" } }));
    making.add("Hero", json!({ "Health": { "variable": "hearts" } }));
    // The action was once a Hurt on the Other.
    let count = json!({ "do": "add_to_variable", "who": "other", "variable": "visits" });
    making.rule(
        "Counter",
        json!({ "when": "start", "if": [{ "parameter": "typo", "test": "off" }], "do": [count] }),
    );
    declare_in_game(&mut making, json!([]));
    let files = in_format_1(&making.document);
    let [one, another] = [(); 2].map(|()| Document::from_files(&files).unwrap());
    let saved: Value = serde_json::from_slice(&one.to_files()["backlot.json"]).unwrap();
    let id = |name: &str| backlot_document::Id::of(&format!("[\"variable\",\"{name}\"]"));
    assert_eq!(
        saved["variables"],
        json!([
            { "id": id("open"), "name": "open", "type": "flag" },
            { "id": id("visits"), "name": "visits", "type": "whole_number" },
        ])
    );
    assert!(one == another);
    making.document = one;
    let mut game = making.game();
    assert_eq!([game.run(&[], 1).value("visits"), game.value("hearts")], [1, 3]);
}

#[test]
fn completion_offers_what_fits_at_the_cursor_and_the_check_knows_the_same_names() {
    let mut making = Making::new(SceneKind::Flat);
    making.add(
        "Bat",
        json!({ "Variables": { "variables": [whole("hp", 3)] }, "Health": {} }),
    );
    making.add("Old Door", json!({}));
    declare_in_game(&mut making, json!([whole("high score", 0)]));
    let document = &making.document;
    let scene = &**document.scene(&path(LEVEL)).unwrap();
    let around = Surroundings {
        document,
        names: &VariableNames::of(document),
        reader: VariableReader {
            scene: Some(scene),
            entity: scene.get(id("Bat")).map(|entity| &**entity),
        },
        locals: &["speed".to_owned()],
        is_a_script: false,
    };
    for (typed, completed) in [
        ("1 + h|", "1 + hp|"),
        ("hig|", "get(\"high score\")|"),
        ("spe|", "speed|"),
        ("rand|", "random(|)"),
        ("old|", "find(\"Old Door\").|"),
        ("this.Hea|", "this.Health.|"),
        ("other.Health.|", "other.Health.left|"),
        ("this.position.len|", "this.position.length()|"),
        ("held(\"ju|)", "held(\"jump\")|"),
        ("find(\"Ol|\")", "find(\"Old Door\")|"),
    ] {
        let cursor = typed.find('|').unwrap();
        let mut text = typed.replace('|', "");
        let completion = complete(&text[..cursor], around);
        let cursor = completion.accept(&completion.suggestions[0], &mut text, cursor);
        text.insert(cursor, '|');
        assert_eq!(text, completed);
    }
    assert_eq!(complete("this.destr", around).suggestions, []);
    assert_eq!(fault_in("hp * speed + this.Health.left", around), None);
    assert!(fault_in("hq", around).unwrap().contains("\"hq\""));
}
