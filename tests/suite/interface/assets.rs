//! The Assets panel, by mouse and keys.

use crate::support::driver::Driver;
use crate::support::library::{large_library, wheel_down, write_files};
use crate::support::*;
use backlot_document::{Document, Store};
use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::{NodeT, Queryable, by};

/// At 1280×720, with the panel expanded.
fn library(document: &Document) -> (Driver, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    write_files(document, folder.path());
    let mut app = Driver::start(Some(folder.path()));
    app.0.set_size([1280.0, 720.0].into());
    app.settle();
    app.click("Expand Assets");
    (app, folder)
}

fn click_with(app: &mut Driver, keys: Modifiers, label: &str) {
    app.0.event(Event::ModifiersChanged(keys));
    app.click(label);
    app.0.event(Event::ModifiersChanged(Modifiers::NONE));
    app.settle();
}

fn menu_of(app: &mut Driver, label: &str, item: &str) {
    let at = app.rect(label).center();
    app.button(at, PointerButton::Secondary, true);
    app.button(at, PointerButton::Secondary, false);
    app.settle();
    app.click(item);
}

fn drag(app: &mut Driver, from: &str, to: &str) {
    app.drag(app.rect(from).center(), app.rect(to).center());
}

/// The names of the assets of a kind that are laid out.
fn shown(app: &Driver, kind: &str) -> Vec<String> {
    let ending = format!(" ({kind})");
    let labels = app.0.query_all(by()).filter_map(|node| node.accesskit_node().label());
    labels
        .filter_map(|label| Some(label.strip_suffix(&ending)?.to_owned()))
        .collect()
}

#[test]
fn folders_are_made_filled_moved_renamed_and_reopened() {
    let (mut app, folder) = library(&sample());
    for name in ["fox", "later"] {
        app.menu("Add an asset", "New folder…");
        app.enter(name);
    }
    app.menu("Add an asset", "New folder…");
    app.enter("images");
    assert!(app.says("images is there already"));
    app.click("Cancel");

    app.click("fox-arm (image)");
    click_with(&mut app, Modifiers::SHIFT, "fox-tail (image)");
    click_with(&mut app, Modifiers::COMMAND, "fox-leg (image)");
    assert!(app.says("4 assets"));
    drag(&mut app, "fox-body (image)", "fox (folder)");
    drag(&mut app, "fox (folder)", "images (folder)");
    app.click("images/fox (folder)");
    assert_eq!(shown(&app, "image"), ["fox-arm", "fox-body", "fox-head", "fox-tail"]);
    app.key(Key::F2);
    app.enter("Red fox");
    assert!(app.has("images/Red fox (folder)") && shown(&app, "image").len() == 4);
    assert_eq!(app.editor().steps(), (5, 5));

    app.ctrl(Key::S);
    drop(app);
    assert!(folder.path().join("images/Red fox/fox-arm.png").exists());
    assert!(Store::open(folder.path()).unwrap().1.missing().is_empty());
    let mut app = Driver::start(Some(folder.path()));
    app.click("Folders");
    app.click("later (folder)");
    assert!(app.says("This folder is empty"));
    app.key(Key::Delete);
    app.click("Delete");
    assert!(!app.has("later (folder)") && app.has("Meadow (scene)"));
}

#[test]
fn uses_are_visited_replaced_and_told_of_before_a_deletion() {
    let (mut app, _folder) = library(&sample());
    let the_use = "scenes/meadow.scene.json: Head fur, Sprite.image";
    menu_of(&mut app, "fox-head (image)", "Find uses");
    assert!(app.has("1 use of fox-head.png"));
    app.click(the_use);
    assert_eq!(app.editor().names(), ["Head fur"]);
    app.click("Back to the assets");

    menu_of(&mut app, "fox-head (image)", "Delete");
    assert!(app.says("It is used in one place") && app.has(the_use));
    app.click("Cancel");
    menu_of(&mut app, "fox-head (image)", "Replace everywhere…");
    app.click("Replace with");
    app.click("images/crate.png");
    app.click("Replace");
    let image = |app: &Driver| app.editor().entity("Head fur").field("Sprite", "image").unwrap();
    assert_eq!(image(&app), "images/crate.png");

    app.command("Only unused assets");
    assert_eq!(shown(&app, "image"), ["fox-head", "hero"]);
    app.click("hero (image)");
    app.ctrl(Key::A);
    app.key(Key::Delete);
    assert!(app.says("Nothing uses them"));
    app.key(Key::Enter);
    assert!(app.says("Everything here is in use"));
    app.ctrl(Key::Z);
    app.ctrl(Key::Z);
    assert_eq!(image(&app), "images/fox-head.png");
    assert_eq!(shown(&app, "image"), ["hero"]);
}

#[test]
fn the_search_the_filter_the_list_and_the_size_change_what_shows() {
    let (mut app, _folder) = library(&sample());
    app.fill("Search assets", "HERO");
    assert_eq!((shown(&app, "image").len(), shown(&app, "clip").len()), (1, 3));
    app.menu("Filter by kind", "Clips");
    app.key(Key::Escape);
    assert_eq!((shown(&app, "image").len(), shown(&app, "clip").len()), (0, 3));

    let clip = format!("{} (clip)", shown(&app, "clip")[0]);
    let small = app.rect(&clip);
    let slider = app.rect("Thumbnail size");
    app.drag(slider.center(), slider.right_center());
    assert!(app.rect(&clip).width() > 2.0 * small.width());
    app.click("Show as a list");
    assert!(app.rect(&clip).aspect_ratio() > 4.0);

    assert!(!app.has("Filter"));
    app.click("Shrink Assets");
    assert!(app.has("Filter") && app.has("Folders"));
}

#[test]
fn nothing_shifts_when_an_asset_is_added() {
    let (mut app, _folder) = library(&sample());
    let places = |app: &Driver| ["Meadow (scene)", "coin (image)", "tiles (image)"].map(|label| app.rect(label));
    let before = places(&app);
    app.0.hover_at(before[1].center());
    app.drop_file(&repository().join("projects/courtyard/images/grass.png"));
    app.command("New material");
    assert!(app.has("grass (image)") && app.has("Material (material)"));
    assert_eq!(places(&app), before);
}

#[test]
fn an_animated_model_is_one_thing_that_is_placed_with_its_bones_and_keeps_its_settings() {
    let mut app = Driver::start(None);
    app.click("Empty 3D project");
    let level = app.editor().scene_path().unwrap().file_name().to_owned();
    app.drop_file(&repository().join("projects/courtyard/models/knight.glb"));
    app.click("Expand Assets");
    assert_eq!((shown(&app, "model").len(), shown(&app, "prefab").len()), (1, 0));
    app.click("knight (model)");
    assert!(app.has("Preview") && app.has("Scale") && app.has("Open its prefab"));
    let scene = shown(&app, "scene").remove(0);
    menu_of(&mut app, &format!("{scene} (scene)"), "Open scene");
    assert_eq!(app.editor().scene_path().unwrap().file_name(), level);
    app.drag(app.rect("knight (model)").center(), app.at3(glam::Vec3::X * 2.0));
    assert!(app.editor().sole_selected().unwrap().prefab.is_some());
}

#[test]
fn a_sound_is_played_from_its_thumbnail() {
    let (mut app, _folder) = library(&sample());
    let sounds = files_in(&repository().join("projects/platformer/sounds"));
    let (longest, _) = sounds.iter().max_by_key(|(_, bytes)| bytes.len()).unwrap();
    app.drop_file(&repository().join("projects/platformer/sounds").join(longest));
    let name = shown(&app, "sound").remove(0);
    let at = app.rect(&format!("Listen to {name}")).center();
    app.grab(at, at);
    app.button(at, PointerButton::Primary, false);
    app.0.step();
    assert!(app.has(&format!("Stop {name}")));
}

#[test]
fn of_20000_assets_only_those_in_view_cost_anything() {
    let (mut app, _folder) = library(&large_library(20_000, 2));
    let costs = |app: &Driver| app.0.state().thumbnail_costs();
    assert!(costs(&app).made < 100, "{:?}", costs(&app));
    let catalog = app.editor().catalog().clone();

    app.fill("Search assets", "thing");
    app.0.hover_at(app.rect("thing-00007 (image)").center());
    for _ in 0..20 {
        app.0.event(wheel_down(700.0));
        app.0.run_steps(10);
        app.settle();
        assert!((20..60).contains(&shown(&app, "image").len()));
    }
    let after = costs(&app);
    assert!((600..2000).contains(&after.made) && after.kept <= 512, "{after:?}");

    app.fill("Search assets", "thing 19998");
    assert_eq!(shown(&app, "image"), ["thing-19998"]);
    assert!(std::sync::Arc::ptr_eq(&catalog, app.editor().catalog()));
}
