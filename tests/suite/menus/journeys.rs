//! Menus, dialogue and languages through the real UI.

use super::*;
use crate::support::driver::Driver;
use backlot_document::Store;
use egui::Key;
use serde_json::json;

fn opened(making: &Making) -> (tempfile::TempDir, Driver) {
    let folder = tempfile::tempdir().unwrap();
    Store::create(&folder.path().join("game"), &making.document).unwrap();
    let driver = Driver::start(Some(&folder.path().join("game")));
    (folder, driver)
}

fn text_of(driver: &Driver, file: &str) -> String {
    driver.editor().document().blob(&path(file)).unwrap().text().into()
}

#[test]
fn write_a_dialogue_and_read_it_in_the_preview_and_on_the_map() {
    let (_folder, mut driver) = opened(flat().at("Mira", [0.0, 0.0], json!({})));
    driver.select("Mira");
    driver.command("New dialogue");
    assert!(driver.says("Hello, traveller!") && !driver.says("Take this coin. Now you have 1."));
    driver.click("Any work?");
    driver.settle();
    assert!(driver.says("Take this coin. Now you have 1.") && driver.says("The end"));
    driver.click("Take back the last choice");
    assert!(driver.has("Goodbye"));
    driver.click("Map");
    assert!(driver.rect("Knot greeting").right() < driver.rect("Knot work").left());
    assert_eq!(problems(driver.editor().document()), [""; 0]);
    driver.ctrl(Key::Z);
    assert!(driver.editor().scene().unwrap().find("Dialogue").is_none());
}

#[test]
fn edit_a_table_in_its_grid() {
    let (_folder, mut driver) = opened(&flat());
    driver.command("New table");
    driver.fill("Cell A3", "tea");
    driver.fill("Cell B3", "Hot, and \"green\"");
    driver.fill("Cell C1", "price");
    driver.click("Row 2");
    driver.click("Delete the row");
    assert_eq!(
        text_of(&driver, "tables/table.csv"),
        "name,text,price\ntea,\"Hot, and \"\"green\"\"\"\n"
    );
    driver.ctrl(Key::Z);
    assert!(text_of(&driver, "tables/table.csv").contains("hello"));
}

#[test]
fn translate_a_game_send_it_out_take_it_back_and_see_what_overflows() {
    let mut making = flat();
    making.add(
        "Title",
        json!({ "Widget": { "size": [40, 10], "offset": [40, 40] }, "ScreenText": { "text": "Play" } }),
    );
    let (folder, mut driver) = opened(&making);
    driver.command("Translations…");
    driver.click("Add a language");
    driver.fill("Language code", "german");
    driver.fill("Translation of Play", "Los");
    let translated = |driver: &Driver| {
        driver
            .editor()
            .document()
            .language("de")
            .unwrap()
            .translate("Play")
            .to_owned()
    };
    assert_eq!(translated(&driver), "Los");

    let file = folder.path().join("de.po");
    driver.click("Export PO…");
    driver.answer(&file);
    let longer = "Jetzt das Spiel beginnen";
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("Los", longer)).unwrap();
    driver.click("Import CSV or PO…");
    driver.answer(&file);
    assert_eq!(translated(&driver), longer);

    driver.click("a");
    driver.command("Lay out the screen UI");
    assert!(!driver.has("Text overflows"));
    driver.click("Preview a language");
    driver.click("Deutsch");
    assert!(driver.has("Text overflows"));
    driver.ctrl(Key::S);
    driver.wait();
    let (_, saved) = Store::open(&folder.path().join("game")).unwrap();
    assert_eq!(saved.language("de").unwrap().translate("Play"), longer);
}

#[test]
fn dragging_a_button_in_a_column_changes_their_order() {
    let (_folder, mut driver) = opened(&flat());
    driver.command("Add pause menu");
    let names = |driver: &Driver| {
        let scene = driver.editor().scene().unwrap();
        Vec::from_iter(
            scene
                .children(Some(scene.find("Pause menu").unwrap().id))
                .map(|child| child.name.clone()),
        )
    };
    let screen = driver.rect("Screen");
    let unit = (screen.width() / 320.0).min(screen.height() / 180.0);
    let at = |down: f32| screen.center() + egui::vec2(0.0, down * unit);
    driver.drag(at(-10.0), at(26.0));
    assert_eq!(names(&driver), ["Heading", "Settings", "Quit", "Resume"]);
    driver.ctrl(Key::Z);
    assert_eq!(names(&driver), ["Heading", "Resume", "Settings", "Quit"]);
}

#[test]
fn the_settings_screen_opens_in_the_editors_play() {
    let (_folder, mut driver) = opened(&flat());
    let run = |driver: &Driver| {
        let runner = &driver.editor().playing().unwrap().runner;
        (runner.game().ticks(), runner.options.volume)
    };
    driver.key(Key::F5);
    driver.play_until("some ticks", |driver| run(driver).0 > 3);
    driver.key(Key::Escape);
    let (ticks, _) = run(&driver);
    for key in [Key::ArrowDown, Key::ArrowLeft, Key::ArrowLeft] {
        driver.key(key);
    }
    assert_eq!(run(&driver), (ticks, 8));
    driver.key(Key::Escape);
    driver.play_until("the game to go on", |driver| run(driver).0 > ticks + 3);
    assert_eq!(run(&driver).1, 8);
}
