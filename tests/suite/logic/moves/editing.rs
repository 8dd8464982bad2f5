//! The same in the editor: presets, the gizmo of a melee attack, ids, renames, and a game that quits.

use super::*;
use crate::support::driver::Driver;
use crate::support::{Gestures, begin};
use backlot_document::components::Loot;
use backlot_document::{IdSource, check};
use backlot_model::edits::assets::library;
use backlot_model::play::playtest;
use backlot_model::{Editor, Ink, Shape, ViewState, builtin_commands, overlays};

fn editing(making: &Making) -> Editor {
    Editor::new(
        making.document.clone(),
        ViewState::default(),
        IdSource::seeded(9),
        builtin_commands(),
    )
}

#[test]
fn each_preset_is_one_undo_step_and_plays_without_a_problem() {
    for kind in KINDS {
        for (command, component) in [
            ("AddWaveSpawner", "Spawner"),
            ("AddMelee", "Melee"),
            ("AddLoot", "Loot"),
            ("AddDraggable", "Draggable"),
            ("AddScreenWrap", "ScreenWrap"),
        ] {
            let mut editor = editing(&Making::with_hero(kind, json!({})));
            let before = editor.document().clone();
            editor.perform(command);
            assert!(
                editor.sole_selected().unwrap().component(component).is_some(),
                "{command}"
            );
            // Only the designer knows what a spawner is to make.
            let wanted = usize::from(component == "Spawner");
            assert_eq!(check(editor.document()).len(), wanted, "{command}");
            begin(&editor).run(&["fire"], 30);
            editor.perform("Undo");
            assert!(*editor.document() == before, "{command}");
        }
    }
}

#[test]
fn a_melee_attack_goes_on_the_hero_and_shows_its_reach() {
    let mut editor = editing(&Making::with_hero(KINDS[0], json!({})));
    editor.perform("AddMelee");
    assert!(editor.entity("Hero").component("Melee").is_some());
    let shapes = overlays::overlay(&editor).shapes;
    let reach = shapes.iter().find_map(|shape| match shape {
        Shape::Outline(corners, Ink::Contact) => backlot_document::Bounds::around(corners.iter().copied()),
        _ => None,
    });
    assert_eq!(reach.map(|reach| [reach.min.x, reach.max.x]), Some([0.0, 24.0]));
}

#[test]
fn drops_have_ids_and_follow_their_prefab() {
    let mut making = Making::new(KINDS[0]);
    let drops = json!([{ "prefab": "scenes/coin.scene.json" }, { "prefab": "scenes/coin.scene.json" }]);
    making
        .prefab("coin", json!({}))
        .at("Pot", [0.0; 2], json!({ "Loot": { "drops": drops } }));
    let mut editor = editing(&making);
    let coin = crate::support::path("scenes/coin.scene.json");
    let renamed = library::rename_asset(&mut editor, &coin, "Penny");
    let drops = &editor.entity("Pot").get::<Loot>().unwrap().drops;
    assert!(drops[0].id.is_some() && drops[0].id != drops[1].id);
    assert!(renamed.as_ref() != Some(&coin) && drops[1].prefab == renamed);
}

#[test]
fn a_game_that_quits_stops_playing() {
    let mut making = Making::new(KINDS[0]);
    let mut editor = editing(making.rule("It", when("timer", json!([{ "do": "quit" }]))));
    editor.perform("PlayGame");
    for quarter in 1..=5 {
        assert!(editor.is_playing() || quarter == 5);
        playtest::advance(&mut editor, 0.25);
    }
    assert!(!editor.is_playing());
}

#[test]
fn a_designer_gives_the_hero_a_sword_and_a_crate_its_loot() {
    let mut driver = Driver::platformer();
    driver.command("Add melee attack");
    assert!(driver.says("Melee attack"));
    driver.command("Add loot drop");
    driver.scroll_to("Add a drop");
    driver.click("Add a drop");
    let drops = &driver.editor().sole_selected().unwrap().get::<Loot>().unwrap().drops;
    assert!(drops.len() == 2 && drops.iter().all(|drop| drop.id.is_some()));
}
