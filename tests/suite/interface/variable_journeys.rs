//! The Variables panel, the field of an expression, and sums in the fields of numbers.

use crate::support::Gestures;
use crate::support::driver::Driver;
use crate::support::making::*;
use backlot_document::{SceneKind, Store};
use egui::Key;
use serde_json::{Value, json};

fn open(folder: &tempfile::TempDir, rule: Value) -> Driver {
    let mut making = Making::new(SceneKind::Flat);
    making.at("Bat", [0.0; 2], json!({ "Health": {}, "Rules": { "rules": [rule] } }));
    making.settings(|settings| settings.variables.clear());
    Store::create(folder.path(), &making.document).unwrap();
    let mut app = Driver::start(Some(folder.path()));
    app.select("Bat");
    app
}

fn in_game(app: &Driver, text: &str) -> String {
    let game = app.editor().playing().unwrap().runner.game();
    game.evaluate(text, Some(id("Bat"))).unwrap().to_string()
}

#[test]
fn variables_are_declared_renamed_watched_and_changed_in_their_panel() {
    let folder = tempfile::tempdir().unwrap();
    let action = json!({ "do": "set_variable", "variable": "total", "expressions": { "amount": "bonus * 2" } });
    let mut app = open(&folder, json!({ "when": "timer", "seconds": 0, "do": [action] }));
    app.click("Problems (1)");
    app.click("Declare it");
    app.fill("First value of bonus", "7/2");
    app.fill("Name of bonus", "extra");
    app.click("Declare total");
    app.click("Add to the entity");
    app.enter("asleep");
    app.scroll_to("Type of asleep");
    app.click("Type of asleep");
    app.click("Flag");
    app.click("First value of asleep");
    assert_eq!(backlot_document::check(app.editor().document()), []);

    app.key(Key::F5);
    app.key(Key::F7);
    assert_eq!(in_game(&app, "`${total} ${asleep}`"), "7 true");
    app.fill("Search the variables", "extra");
    app.fill("Value of extra", "10");
    app.key(Key::F10);
    assert_eq!(in_game(&app, "total"), "20");
    app.key(Key::F8);
    assert_eq!(app.editor().document().settings().variables[0].number, 3.5);
    app.click("Remove extra");
    assert!(!app.has("Name of extra"));
    app.ctrl(Key::Z);
    assert!(app.has("Name of extra"));
}

#[test]
fn an_expression_is_clicked_together_completed_and_checked_as_it_is_typed() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = open(&folder, json!({ "when": "start" }));
    let written = |app: &Driver| {
        let rules = app.editor().entity("Bat").field("Rules", "rules").unwrap();
        rules[0]["do"][0]["expressions"]["amount"].clone()
    };
    let type_in = |app: &mut Driver, text: &str| {
        app.0.event(egui::Event::Text(text.into()));
        app.settle();
    };
    app.click("Open the Rules panel");
    app.click("score");
    app.click("Amount as an expression");
    assert_eq!(written(&app), "1");
    app.click("Put in this");
    type_in(&mut app, "Hea");
    for label in ["Put in Health", "Put in left", "Divided by"] {
        app.click(label);
    }
    assert!(app.says("a value is missing after the last /"));
    app.click("Put in 2");
    app.click("Plus");
    type_in(&mut app, "sco");
    assert!(app.says("nothing declares or sets the variable \"sco\""));

    app.key(Key::Tab);
    app.key(Key::Enter);
    assert_eq!(written(&app), "this.Health.left / 2 + score");
    assert!(!app.has("Plus"));

    app.click("Amount as an expression");
    assert_eq!(written(&app), Value::Null);
    app.ctrl(Key::Z);
    app.key(Key::Escape);
    app.key(Key::F5);
    assert_eq!(in_game(&app, "score"), "1.5");
}

#[test]
fn a_number_field_takes_its_own_unit_and_refuses_another() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = open(&folder, json!({}));
    let grace = |app: &Driver| app.editor().entity("Bat").field("Health", "grace").unwrap();
    app.fill("Grace", "2s*3");
    assert_eq!(grace(&app), 6);
    app.click("Grace");
    app.ctrl(Key::A);
    for typed in ["2", "m*3"] {
        app.0.event(egui::Event::Text(typed.into()));
        app.0.run_steps(3);
    }
    assert!(app.says("This field is in s, and not in m"));
    app.key(Key::Enter);
    assert_eq!(grace(&app), 6);
}
