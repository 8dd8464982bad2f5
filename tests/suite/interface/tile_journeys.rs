//! The tile set editor, the rule editor, own components and the world view, through the real interface.

use crate::support::driver::Driver;
use crate::support::*;
use backlot_document::{Collision, TileSet};
use backlot_model::tools::tiles::painting;
use backlot_model::viewport::framing;
use egui::Key;
use glam::{ivec2, vec2};
use serde_json::json;

fn palette_set(app: &Driver) -> &TileSet {
    app.editor()
        .document()
        .tile_set(app.editor().brush().set().unwrap())
        .unwrap()
}

#[test]
fn make_a_terrain_from_a_bare_sheet_paint_a_cave_draw_a_slope_and_play() {
    let mut app = Driver::start(None);
    app.click("Empty project");
    app.drop_file(&sample_folder().join("images/tiles.png"));
    app.click("Make a tile set…");
    app.click("Make tile set");
    app.select("Ground");
    app.click("Set up a terrain…");
    app.click("16 edges, block first");
    app.click_at(app.sheet_tile("Tiles of the set", 0, 0));

    app.click("Tiles and collision");
    app.click_at(app.sheet_tile("Tiles of the set", 5, 6));
    let shape = app.rect("Collision shape");
    for corner in [
        shape.left_bottom(),
        shape.right_top(),
        shape.right_bottom(),
        shape.left_bottom(),
    ] {
        app.click_at(corner);
    }
    let slope = palette_set(&app).tile(tile(5, 6));
    assert_eq!(
        (slope.collision, &slope.shapes[0][..]),
        (
            Collision::Solid,
            &[vec2(0.0, 16.0), vec2(16.0, 0.0), vec2(16.0, 16.0)][..]
        )
    );

    app.select("Ground");
    app.click("Terrain Ground");
    app.key(Key::P);
    app.drag_in_scene(cell(4, 2), cell(17, 9));
    app.key(Key::E);
    for y in 4..=7 {
        app.drag_in_scene(cell(6, y), cell(if y == 7 { 13 } else { 16 }, y));
    }
    assert_eq!(
        app.editor().entity("Ground").tiles.get(ivec2(8, 8)).tile(),
        tile(1, 0),
        "the cave's floor has grass"
    );
    app.click_at(app.sheet_tile("Tile palette", 5, 6));
    app.drag_in_scene(cell(13, 7), cell(13, 7));
    app.menu("Add", "Add character");
    app.key(Key::F5);
    app.hold(Key::ArrowRight, 90);
    let at = app
        .editor()
        .playing()
        .unwrap()
        .runner
        .game()
        .world()
        .scene()
        .find("Character")
        .unwrap()
        .transform()
        .position;
    assert!(at.distance(vec2(17.0 * 16.0 - 5.0, 7.0 * 16.0 - 8.0)) < 0.5, "{at}");
}

#[test]
fn animate_tiles_and_save_a_stamp() {
    let mut app = Driver::platformer();
    app.select("Ground");
    app.drag(
        app.sheet_tile("Tile palette", 4, 4),
        app.sheet_tile("Tile palette", 5, 5),
    );
    let tree = app.editor().brush().stamp().clone();
    app.click("Save the stamp");
    app.click_at(app.sheet_tile("Tile palette", 0, 0));
    app.click("Saved stamp 1");
    assert_eq!(*app.editor().brush().stamp(), tree);

    app.click("Edit this tile set");
    app.drag(
        app.sheet_tile("Tiles of the set", 4, 2),
        app.sheet_tile("Tiles of the set", 5, 2),
    );
    app.click("Animate these tiles");
    app.click("Add frames");
    app.click_at(app.sheet_tile("Tiles of the set", 7, 2));
    app.fill("Frame 3 time", "500");
    let frames: Vec<_> = palette_set(&app)
        .tile(tile(4, 2))
        .animation
        .iter()
        .map(|frame| (frame.show, frame.ms))
        .collect();
    assert_eq!(frames, [(tile(4, 2), 150), (tile(5, 2), 150), (tile(7, 2), 500)]);
}

#[test]
fn paint_values_and_write_rules_for_them() {
    let mut app = Driver::platformer();
    app.menu("Add", "Add value layer with rules");
    app.drag_in_scene(cell(3, 5), cell(3, 6));
    app.click("Edit values and rules");
    app.click("Add a rule");
    app.click_at(app.sheet_tile("Tiles to place", 3, 1));
    app.click("Add a rule");
    for _ in 0..2 {
        app.click("Pattern cell 2, 1");
    }
    app.click_at(app.sheet_tile("Tiles to place", 3, 0));
    let tiles = app.editor().world().unwrap().tiles(app.editor().entity("Value layer"));
    assert_eq!([5, 6].map(|y| tiles.get(ivec2(3, y)).tile()), [tile(3, 0), tile(3, 1)]);
}

#[test]
fn define_a_component_and_fill_it_in() {
    let mut app = Driver::platformer();
    app.menu("Project", "Your own components…");
    app.click("New component");
    app.fill("Name of the component", "Guard");
    app.click("Add field");
    app.fill("Name of field 1", "Watches");
    app.click("Kind of field 1");
    app.click("Entity");
    app.click("Field 1 is a list");
    app.select("Goal");
    app.click("Flipbook");
    app.click("Collider");
    app.click("Sprite");
    app.add_component("Guard");
    app.click("Add to Watches");
    app.click("Pick Watches 1 in the viewport");
    app.click_at(app.at(app.editor().position("Hero")));
    assert_eq!(
        app.editor().entity("Goal").field("Guard", "Watches"),
        Some(json!([app.editor().id("Hero")]))
    );
}

#[test]
fn arrange_scenes_in_the_world_and_move_by_the_minimap() {
    let mut app = Driver::platformer();
    app.click_at(app.rect("Minimap").right_center() - egui::vec2(2.0, 0.0));
    assert!(framing::eye(app.editor()).centre.x > 1200.0 && app.editor().steps() == (0, 0));
    app.ctrl(Key::N);
    app.click("World view");
    let from = app.rect("Level 1 in the world");
    let to = app.rect("Meadow in the world");
    app.drag(from.center(), to.center_bottom() + egui::vec2(0.0, from.height()));
    let moved = app.rect("Level 1 in the world");
    let fixed = app.rect("Meadow in the world");
    assert!(fixed == to && moved.top() > fixed.bottom() && app.editor().steps().0 == 2);
    app.ctrl(Key::Z);
    assert_eq!(app.rect("Level 1 in the world"), from);
}

#[test]
fn a_key_in_the_same_frame_as_a_click_goes_by_what_was_clicked() {
    let mut app = Driver::platformer();
    let pos = app.row("Ground").center();
    let modifiers = egui::Modifiers::NONE;
    app.button(pos, egui::PointerButton::Primary, true);
    app.0.input_mut().events.extend([
        egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed: false,
            modifiers,
        },
        egui::Event::Key {
            key: Key::R,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        },
    ]);
    app.settle();
    assert_eq!(app.editor().tool(), painting::MARQUEE);
}

#[test]
fn a_click_in_the_outliner_takes_the_inspector_back_from_an_asset() {
    let mut app = Driver::platformer();
    app.select("Ground");
    app.fill("Search assets", "hero");
    app.click("hero (image)");
    assert!(!app.has("Tile palette"));
    app.select("Ground");
    assert!(app.has("Tile palette"));
}

#[test]
fn pick_the_tiles_of_a_rule_with_the_mouse_and_cut_grass_with_a_grid_character() {
    use crate::support::tile_maps::{drawn, rules, shown, with_tile_sets};
    let mut making = with_tile_sets();
    let rule = json!({ "when": "touched_tile", "do": [{ "do": "set_tile" }] });
    making.layer("Map", drawn(&[".gg#"]), rules(json!([rule])));
    let hero = json!({ "GridMover": {}, "GridControls": {}, "Collider": { "size": [10, 10] } });
    making.in_cell("Hero", [0, 0], hero);
    let folder = tempfile::tempdir().unwrap();
    backlot_document::Store::create(folder.path(), &making.document).unwrap();
    let mut app = Driver::start(Some(folder.path()));

    app.select("Map");
    app.command("Keep the selection as it is left");
    assert!(
        app.editor()
            .entity("Map")
            .has::<backlot_document::components::StayAsLeft>()
    );
    app.scroll_to("Open the Rules panel");
    app.click("Open the Rules panel");
    for (word, row, column) in [("a tile", "With tile", 1), ("nothing", "Tile", 3)] {
        app.click(word);
        app.click(row);
        assert_eq!(
            app.rect("Tiles to pick from").width() % (8.0 * 16.0),
            0.0,
            "the sheet is not stretched"
        );
        app.click_at(app.sheet_tile("Tiles to pick from", column, 0));
        app.key(Key::Escape);
    }
    assert!(app.has("grass") && app.has("goal"));
    app.key(Key::F5);
    app.hold(Key::D, 60);
    assert_eq!(
        shown(app.editor().playing().unwrap().runner.game(), "Map", [4, 1]),
        [".xx#"]
    );
}
