//! The Rules panel, through the real interface.

use crate::logic::rule_flow::{add, on, wait};
use crate::support::driver::Driver;
use crate::support::making::{Making, id};
use crate::support::*;
use backlot_document::components::{ActionKind, Rules};
use backlot_document::{Entity, Instance, Patch, SceneKind, Store};
use backlot_model::edits::entities::overrides;
use backlot_model::edits::rules;
use backlot_model::sentences::{Sentence, form_at, offers};
use backlot_model::{Overrides, RuleOwner};
use egui::Key;
use serde_json::json;

fn open(making: &Making) -> (Driver, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), &making.document).unwrap();
    (Driver::start(Some(folder.path())), folder)
}

fn sentences(editor: &backlot_model::Editor, name: &str) -> Vec<String> {
    let list = rules::rules_of(editor, &RuleOwner::Entity(editor.id(name))).unwrap();
    let json = rules::as_json(list);
    let sentence = |index| Sentence::of(editor.document(), editor.scene(), &json[index], index).to_string();
    (0..list.len()).map(sentence).collect()
}

/// Beside its words.
fn choose(app: &mut Driver, rule: &str) {
    let row = app.rect(rule);
    app.click_at(row.right_center() - egui::vec2(60.0, 0.0));
}

#[test]
fn a_rule_is_built_from_the_lists_and_plays() {
    let mut making = Making::with_hero(SceneKind::Flat, json!({}));
    making.sensor("Coin", 2.0, json!({}));
    let (mut app, _folder) = open(&making);
    app.select("Coin");
    app.menu("Add", "Add rules to the selection");
    app.click("score");
    app.key(Key::Tab);
    let focused = app
        .0
        .ctx
        .memory(egui::Memory::focused)
        .and_then(|id| app.0.ctx.read_response(id));
    assert_eq!(
        focused.unwrap().layer_id.order,
        egui::Order::Foreground,
        "Tab goes to the popover's rows"
    );
    app.fill("Amount", "5");
    app.key(Key::Escape);
    app.click("Add a condition");
    app.enter("random");
    app.click("Remove the condition");
    app.click("Add an action");
    app.click("Wait");
    app.fill("For", "0.1");
    app.key(Key::Escape);
    app.click("Add an action");
    app.enter("hide");
    app.click("Choose another action");
    app.enter("destroy");
    app.key(Key::Escape);
    assert_eq!(
        sentences(app.editor(), "Coin"),
        ["When touched by a character: add 5 to score, then wait 0.1 s, then destroy this"]
    );
    app.key(Key::F5);
    app.hold(Key::D, 60);
    assert_eq!(
        json!(app.editor().playing().unwrap().runner.game().variables()["score"]),
        5
    );
    assert!(app.editor().scene().unwrap().find("Coin").is_none());
}

#[test]
fn rules_are_named_turned_off_reordered_copied_searched_and_grouped() {
    let mut making = Making::new(SceneKind::Flat);
    let both = json!([on("use", json!([add("keys")])), on("jump", json!([add("hops")]))]);
    making
        .add("Lever", json!({ "Rules": { "rules": both } }))
        .add("Gate", json!({}));
    let (mut app, _folder) = open(&making);
    let list_of = |app: &Driver, name: &str| app.editor().entity(name).get::<Rules>().map(|list| list.rules.clone());
    app.select("Lever");
    app.click("Open the Rules panel");
    app.menu("More for Rule 2", "Name the rule");
    app.enter("Hop");
    app.click("Hop is on");
    let [from, to] = ["Hop", "Rule 1"].map(|rule| app.rect(rule).right_center() - egui::vec2(60.0, 0.0));
    app.drag(from, to);
    let first = &list_of(&app, "Lever").unwrap()[0];
    assert!(first.name == "Hop" && first.off);
    app.click("Fold Hop");
    assert!(!app.has("hops") && app.has("keys"));

    choose(&mut app, "Rule 2");
    app.menu("Edit", "Cut");
    app.select("Gate");
    app.click("Paste rules");
    assert_eq!(sentences(app.editor(), "Gate"), ["When use is pressed: add 1 to keys"]);
    assert_eq!(list_of(&app, "Lever").unwrap().len(), 1);

    app.fill("Search the rules", "hops");
    app.click("Search the whole scene");
    assert!(app.has("Rules of Lever") && !app.has("Rules of Gate"));
    app.click("Search the rules");
    app.ctrl(Key::A);
    app.key(Key::Backspace);
    app.click("Rules of the whole scene");

    app.menu("Rule groups", "Make a group from these rules");
    app.click("Add a parameter");
    app.fill("Parameter name", "reward");
    app.fill("Default", "3");
    app.key(Key::Escape);
    app.fill("Reward", "8");
    assert_eq!(list_of(&app, "Gate"), None);
    assert_eq!(
        app.editor()
            .entity("Gate")
            .field("rules/gate.rules.json", "reward")
            .unwrap(),
        8.0
    );
}

#[test]
fn a_word_that_is_changed_on_an_instance_is_one_override_and_is_reverted() {
    let mut making = Making::new(SceneKind::Flat);
    let rule = on("use", json!([{ "do": "repeat", "then": [add("gold"), wait(2.0)] }]));
    making.prefab("Chest", json!({ "Rules": { "rules": [rule] } }));
    let mut instance = Entity::new(id("Box"), "Box");
    instance.prefab = Some(std::sync::Arc::new(Instance {
        source: path("scenes/Chest.scene.json"),
        overrides: Vec::new(),
    }));
    making
        .document
        .apply(&mut Patch::put(&path("scenes/a.scene.json"), instance));
    let (mut app, _folder) = open(&making);
    let values = |app: &Driver| {
        let all = overrides::overrides(app.editor(), app.editor().entity("Box"), Overrides::All);
        Vec::from_iter(all.into_iter().map(|change| change.value))
    };
    app.select("Box");
    app.click("Open the Rules panel");
    app.click("2 s");
    app.fill("For", "4");
    assert_eq!(values(&app), [4]);
    app.menu("For is overridden", "Revert this");
    assert!(values(&app).is_empty() && app.has("2 s"));
}

#[test]
fn a_rule_reads_as_a_sentence() {
    let mut making = Making::new(SceneKind::Flat);
    making.add("Door", json!({}));
    let near = json!({ "kind": "distance", "who": "item", "within": "40", "target": "this" });
    let either = json!({ "kind": "any", "of": [{ "parameter": "key" }, { "kind": "compare", "left": "a", "is": "at_least", "right": "2", "not": true }] });
    let each = json!({ "do": "for_each", "with_tag": "enemy", "if": [near], "then": [{ "do": "hurt", "who": "item", "expressions": { "amount": "a * 2" } }] });
    let list = json!([
        { "when": "touched", "once": true, "if": [either], "do": [{ "do": "hide", "who": "entity", "entity": id("Door") }], "else": [{ "do": "say", "text": "Locked" }] },
        { "when": "timer", "do": [each, wait(0.5)] },
    ]);
    making.add("Sign", json!({ "Rules": { "rules": list } }));
    assert_eq!(
        sentences(&crate::logic::rule_flow::editing(&making), "Sign"),
        [
            "When touched by a character, once, if any of (key is on or not a ≥ 2): hide Door; else: say “Locked” for 1 s",
            "Every 1 s: for each with the tag enemy where the item is within 40 px of this: hurt the item by a * 2; wait 0.5 s",
        ]
    );
}

#[test]
fn every_kind_of_event_condition_and_action_is_offered_and_can_be_added() {
    let mut making = Making::new(SceneKind::Flat);
    making.rule("Sign", on("use", json!([])));
    let mut editor = crate::logic::rule_flow::editing(&making);
    let owner = RuleOwner::Entity(id("Sign"));
    for list in [&["0", "if"][..], &["0", "do"], &[]] {
        let list = Vec::from_iter(list.iter().map(ToString::to_string));
        for offer in offers(form_at(editor.document(), &list).unwrap()) {
            let before = sentences(&editor, "Sign");
            editor.submit(rules::add_item(
                &editor,
                &owner,
                &list,
                rules::new_item(&editor, &list, &offer.kind),
            ));
            let after = sentences(&editor, "Sign");
            assert_ne!(after, before, "{}", offer.kind);
        }
    }
    let first = &editor.entity("Sign").get::<Rules>().unwrap().rules[0];
    assert!(
        first
            .then
            .iter()
            .any(|listed| listed.action.kind() == ActionKind::Leave)
    );
}

#[test]
fn a_selected_tower_shows_its_range() {
    let mut making = Making::new(SceneKind::Flat);
    let near = json!({ "kind": "distance", "within": "48" });
    making.at(
        "Tower",
        [0.0; 2],
        json!({ "Rules": { "rules": [{ "when": "timer", "if": [near] }] } }),
    );
    making.at(
        "Stump",
        [0.0; 2],
        json!({ "Rules": { "rules": [{ "when": "timer" }] } }),
    );
    let mut editor = crate::logic::rule_flow::editing(&making);
    let [tower, stump] = ["Tower", "Stump"].map(|name| {
        editor.select([id(name)]);
        backlot_model::overlays::overlay(&editor).shapes.len()
    });
    assert!(tower > stump, "{tower} {stump}");
}

#[test]
fn a_tower_defence_gets_its_tiles_its_lose_screen_and_a_prefab_by_dragging() {
    let mut making = Making::new(SceneKind::Flat);
    making
        .prefab("Creep", json!({}))
        .at("Gate", [0.0; 2], json!({ "Spawner": {} }));
    let (mut app, _folder) = open(&making);
    app.select("Gate");
    app.drag(app.rect("Creep (prefab)").center(), app.rect("Prefab").center());
    assert_eq!(
        app.editor().entity("Gate").field("Spawner", "prefab").unwrap(),
        "scenes/Creep.scene.json"
    );
    app.command("Add lose screen");
    assert_eq!(
        app.editor()
            .entity("Lose screen")
            .field("Widget", "shown_when")
            .unwrap(),
        "lost"
    );

    let mut app = Driver::start(None);
    app.click("Empty project");
    app.select("Ground");
    app.click("Use the top-down starter tiles");
    assert!(app.says("Path") && app.says("Water"));
}

#[test]
fn shown_when_becomes_an_expression_that_follows_a_rename() {
    let mut making = Making::new(SceneKind::Flat);
    let declared = json!({ "variables": [{ "name": "gold" }] });
    making.add(
        "Offer",
        json!({ "Widget": { "shown_when": "gold" }, "Variables": declared }),
    );
    let (mut app, _folder) = open(&making);
    app.select("Offer");
    app.scroll_to("Shown when as an expression");
    app.click("Shown when as an expression");
    let condition = |editor: &backlot_model::Editor| editor.entity("Offer").field("Widget", "expressions").unwrap();
    assert_eq!(condition(app.editor()), json!({ "shown_when": "gold" }));
    app.fill("Shown when expression", "gold >= 50");

    let mut editor = editor_of(app.editor().document().clone());
    let declarer = backlot_model::edits::project::variables::Declarer::Entity(id("Offer"));
    editor.submit(backlot_model::edits::project::variables::rename(
        &editor, declarer, 0, "coins",
    ));
    assert_eq!(condition(&editor), json!({ "shown_when": "coins >= 50" }));
}

#[test]
fn f2_renames_the_scene_while_nothing_is_selected_and_a_new_action_waits_for_its_name() {
    let (mut app, _folder) = open(&Making::new(SceneKind::Flat));
    app.key(Key::F2);
    app.enter("Cellar");
    assert_eq!(app.editor().scene().unwrap().properties.name, "Cellar");

    app.command("Input");
    app.click("Add action");
    app.enter("dash");
    assert_eq!(app.editor().document().settings().actions[0].name, "dash");
}
