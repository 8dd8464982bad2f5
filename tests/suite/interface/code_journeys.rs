//! The code panel: finding, completion, help and breakpoints; and the assets that a script asks for.

use crate::support::driver::Driver;
use crate::support::*;
use backlot_document::Store;
use egui::{Event, Key};

/// With the script of the Goal open, and the cursor at its end.
fn with_script(code: &str) -> Driver {
    let mut app = Driver::platformer();
    app.select("Goal");
    app.menu("Add", "New script");
    app.click("Code");
    app.ctrl(Key::A);
    app.0.event(Event::Paste(code.into()));
    app.0.run_steps(50);
    app.settle();
    app
}

fn script(app: &Driver) -> &str {
    app.editor().document().blob(&path("scripts/goal.rhai")).unwrap().text()
}

fn type_in(app: &mut Driver, text: &str) {
    for letter in text.chars() {
        app.0.event(Event::Text(letter.into()));
        app.0.run_steps(2);
    }
}

#[test]
fn find_a_word_and_replace_it() {
    let mut app = with_script("let pace = 1; // Pace é\nfn on_tick() { this.pace += this.pace; }");
    app.ctrl(Key::F);
    type_in(&mut app, "pace");
    assert!(app.says("1 of 4"));
    app.key(Key::Enter);
    assert!(app.says("2 of 4"));
    app.click("Match the letter case");
    assert!(app.says("2 of 3"));
    app.click("Show Replace");
    app.click("Replace with");
    type_in(&mut app, "speed");
    app.click("Replace");
    assert!(script(&app).ends_with("this.speed += this.pace; }"));
    app.click("Replace all");
    assert_eq!(
        script(&app),
        "let speed = 1; // Pace é\nfn on_tick() { this.speed += this.speed; }"
    );
    app.click("Close the search");
    app.command("Undo");
    assert!(script(&app).starts_with("let pace") && !app.has("Find"));
}

#[test]
fn the_quote_and_the_bracket_that_are_there_are_typed_over() {
    let mut app = with_script("let a = find(\"\")");
    app.key(Key::ArrowLeft);
    app.key(Key::ArrowLeft);
    type_in(&mut app, "Zed\"); abs(2);");
    app.settle();
    assert_eq!(script(&app), "let a = find(\"Zed\"); abs(2);");
}

#[test]
fn complete_names_and_read_the_help_at_the_cursor() {
    let mut app = with_script("let pace = 1;\nfn on_tick() {\n");
    type_in(&mut app, "this.pa");
    assert!(app.has("Put in pace") && app.has("Put in parent"));
    app.key(Key::Escape);
    assert!(!app.has("Put in parent") && script(&app).ends_with("this.pa"));
    type_in(&mut app, "c");
    app.key(Key::Enter);
    type_in(&mut app, " = rando");
    app.key(Key::Tab);
    type_in(&mut app, "1, ");
    assert!(app.says("random(from, to)"));
    type_in(&mut app, "2); find(\"Go");
    app.click("Put in Goal");
    assert!(
        script(&app).contains("this.pace = random(1, 2); find(\"Goal"),
        "{}",
        script(&app)
    );
}

#[test]
fn halt_at_a_breakpoint_look_at_the_variables_and_go_on() {
    let mut app = with_script("let pace = 3;\nfn on_tick() {\n    let sum = this.pace + 1;\n    set(\"sum\", sum);\n}");
    let gutter = app.rect("Breakpoints");
    let row = app
        .0
        .ctx
        .fonts_mut(|fonts| fonts.row_height(&egui::FontId::monospace(12.5)));
    let third_line = gutter.center_top() + egui::vec2(0.0, 2.5 * row);
    app.click_at(third_line);
    app.click("Close the code");
    app.key(Key::F5);
    assert!(!app.editor().is_running() && app.says("Halted before line 3 of goal.rhai"));
    assert!(app.has("this = Goal") && app.has("pace = 3") && !app.has("sum = 4"));
    app.click("Step over");
    assert!(app.has("sum = 4") && app.has("on_tick, line 4 of goal.rhai"));
    app.click_at(third_line);
    app.click("Continue");
    assert!(app.editor().is_running() && !app.says("Halted"));
}

#[test]
fn playing_warns_of_an_asset_that_an_export_would_lack() {
    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), &crate::shipping::script_assets::noisy_game()).unwrap();
    let mut app = Driver::start(Some(folder.path()));
    let is_exported = |app: &Driver| {
        app.editor()
            .document()
            .used()
            .asset(&path("sounds/steps/step1.wav"))
            .is_some()
    };
    app.key(Key::F5);
    app.hold(Key::Space, 3);
    app.wait_for("the warning", |app| app.has("Problems (1)"));
    app.click("Problems (1)");
    assert!(app.says("sounds/steps/step1.wav: the game has asked for it") && !is_exported(&app));
    app.click("Always export");
    app.key(Key::F8);
    assert!(is_exported(&app) && !app.has("Problems (1)"));

    app.command("Export…");
    app.click("Do not always export sounds/steps/step1.wav");
    assert!(!is_exported(&app));
    app.click("Always export");
    app.click("Search the list");
    type_in(&mut app, "steps");
    app.click("sounds/steps");
    assert!(is_exported(&app));
}
