//! Sliders, toggles, drop-downs and tabs, and the ready menus that are made of them.

use super::*;
use backlot_model::MenuPart;
use backlot_model::edits::create::menu_wiring::add_menu_part;
use backlot_sim::{Replay, Runner};
use serde_json::json;

fn with_parts(making: &Making, parts: &[MenuPart]) -> backlot_model::Editor {
    let mut editor = editor_of(making.document.clone());
    for part in parts {
        editor.select([]);
        add_menu_part(&mut editor, *part);
    }
    assert_eq!(problems(editor.document()), [""; 0]);
    editor
}

fn started(parts: &[MenuPart]) -> Game {
    let mut game = begin(&with_parts(&flat(), parts));
    game.run(&[], 2);
    game
}

#[test]
fn a_slider_goes_by_keys_and_by_dragging() {
    let mut game = started(&[MenuPart::Slider]);
    for way in [1.0, 1.0, 1.0, -1.0] {
        push(&mut game, "move_x", way);
    }
    assert_eq!(game.value("amount"), 2);
    game.point([400, 180], true);
    assert_eq!(game.value("amount"), 5);
    game.point([639, 10], true).point([639, 10], false);
    assert_eq!(game.value("amount"), 10);
}

#[test]
fn a_toggle_a_drop_down_and_tabs_set_their_variables() {
    let mut game = started(&[MenuPart::Toggle]);
    assert_eq!(game.value("option"), false);
    assert_eq!(game.tap("use").value("option"), true);

    let mut game = started(&[MenuPart::Dropdown]);
    assert_eq!(game.value("difficulty"), "Easy");
    game.tap("use");
    push(&mut game, "move_y", -1.0);
    assert_eq!(game.tap("use").value("difficulty"), "Normal");
    click_on(&mut game, "Normal");
    click_on(&mut game, "Hard");
    assert!(game.value("difficulty") == "Hard" && !shows(&game, "Easy"));

    let mut game = started(&[MenuPart::Tabs]);
    assert!(shows(&game, "First page") && !shows(&game, "Second page"));
    click_on(&mut game, "Second");
    assert!(!shows(&game, "First page") && shows(&game, "Second page"));
}

#[test]
fn each_ready_part_is_one_undo_step() {
    use MenuPart::*;
    for part in [
        Column, Row, Grid, List, Slider, Toggle, Dropdown, Tabs, Pause, Options, SaveSlots, Inventory, Shop,
    ] {
        let making = flat();
        let mut editor = with_parts(&making, &[part]);
        assert_ne!(*editor.document(), making.document);
        assert!(
            editor
                .document()
                .settings()
                .actions
                .iter()
                .all(|action| !action.keys.is_empty())
        );
        editor.perform("Undo");
        assert_eq!(*editor.document(), making.document, "{part:?}");
    }
}

#[test]
fn the_options_screen_changes_the_players_volume_by_the_keys_alone() {
    let editor = with_parts(&flat(), &[MenuPart::Options]);
    let mut runner = Runner::new(begin(&editor), Replay::default());
    let mut press = |keys: &[&str]| {
        for key in keys {
            for is_down in [true, false, false] {
                runner.controls.set(key, is_down);
                runner.step();
            }
        }
        (
            runner.options.volume,
            runner.options.music,
            runner.game().words().first().cloned(),
        )
    };
    assert_eq!(press(&["Escape"]), (10, 10, Some("Paused".into())));
    assert_eq!(press(&["ArrowDown", "KeyE"]).2.unwrap(), "Options");
    assert_eq!(
        press(&["ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowLeft"]),
        (8, 9, Some("Options".into()))
    );
    assert_eq!(press(&["Escape"]).2, None);
}

#[test]
fn what_is_bought_in_the_shop_is_in_the_inventory_and_in_a_saved_game() {
    let mut making = flat();
    let set = |variable, amount| json!({ "do": "set_variable", "variable": variable, "amount": amount });
    making.rule(
        "Merchant",
        json!({ "when": "pressed", "action": "fire", "do": [set("coins", 9), set("shopping", 1)] }),
    );
    let mut game = begin(&with_parts(
        &making,
        &[MenuPart::Shop, MenuPart::Inventory, MenuPart::SaveSlots],
    ));
    game.tap("fire");
    for ware in ["Rope", "Lantern", "Potion"] {
        click_on(&mut game, ware);
    }
    assert!(game.value("inventory") == json!(["Rope", "Potion"]) && shows(&game, "You have 1 coin"));
    game.tap("menu").tap("menu");
    click_on(&mut game, "Saved games");
    assert!(!shows(&game, "Load"));
    click_on(&mut game, "Save");
    game.tap("fire");
    click_on(&mut game, "Lantern");
    game.tap("menu").tap("menu");
    click_on(&mut game, "Saved games");
    click_on(&mut game, "Load");
    assert_eq!(game.run(&[], 90).words(), [""; 0]);
    assert_eq!(game.tap("inventory").words(), ["Inventory", "Rope", "Potion", "Back"]);
}
