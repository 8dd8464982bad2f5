//! The object tools and the Edit menu, by gestures.

use crate::support::*;
use backlot_document::check;
use backlot_document::components::Camera;
use backlot_model::edits::assets::library;
use backlot_model::edits::entities::tree;
use backlot_model::viewport::{framing, hits};
use backlot_model::{Drop, Editor, Pointer, Tool};
use glam::{Vec2, vec2};

fn select(editor: &mut Editor, names: &[&str]) {
    editor.select(names.iter().map(|name| editor.id(name)).collect::<Vec<_>>());
}

fn top_level(editor: &Editor) -> Vec<&str> {
    editor
        .scene()
        .unwrap()
        .children(None)
        .map(|entity| entity.name.as_str())
        .collect()
}

#[test]
fn click_shift_click_and_box_select() {
    let mut editor = plain_editor();
    editor.click(editor.position("Hero"));
    let shift_click = |editor: &mut Editor, at| {
        editor.stroke(
            Pointer {
                shift: true,
                ..Pointer::at(at)
            },
            at,
            false,
        )
    };
    shift_click(&mut editor, cell(7, 11));
    assert_eq!(editor.names(), ["Coin", "Hero"]);
    shift_click(&mut editor, cell(4, 11));
    assert_eq!(editor.names(), ["Coin"]);
    // It starts on the ground, which must not be dragged away.
    editor.drag(cell(9, 13), cell(8, 11));
    assert_eq!(editor.names(), ["Coin 2", "Coin 3"]);
    editor.click(cell(5, 4));
    assert_eq!(
        (editor.names().len(), editor.steps()),
        (0, (0, 0)),
        "the backdrop is locked, and selecting is no edit"
    );
}

#[test]
fn moving_snaps_unless_ctrl_is_held_and_escape_takes_it_back() {
    let mut editor = plain_editor();
    let start = editor.position("Hero");
    editor.drag(start, start + vec2(19.0, -30.0));
    assert_eq!(editor.position("Hero"), start + vec2(16.0, -32.0));
    editor.perform("Undo");
    editor.stroke(
        Pointer {
            ctrl: true,
            ..Pointer::at(start)
        },
        start + vec2(19.0, -30.0),
        false,
    );
    assert_eq!(editor.position("Hero"), start + vec2(19.0, -30.0));
    editor.perform("Undo");

    editor.press(Pointer::at(start), false);
    editor.hover(Some(Pointer::at(start + 64.0)));
    assert_eq!(editor.position("Hero"), start + 64.0);
    editor.cancel();
    editor.release();
    assert_eq!((editor.position("Hero"), editor.steps().0), (start, 0));
}

#[test]
fn handles_move_along_an_axis_rotate_and_scale() {
    let mut editor = plain_editor();
    select(&mut editor, &["Hero"]);
    let start = editor.position("Hero");
    let reach = 56.0 / framing::eye(&editor).zoom;
    editor.drag(start + vec2(reach, 0.0), start + vec2(reach + 32.0, 50.0));
    let pivot = start + vec2(32.0, 0.0);
    assert_eq!(editor.position("Hero"), pivot);
    editor.set_tool(Tool::SCALE);
    editor.drag(pivot + vec2(reach, 0.0), pivot + vec2(2.0 * reach, 0.0));
    editor.set_tool(Tool::ROTATE);
    editor.drag(pivot + vec2(reach, 0.0), pivot + vec2(1.0, reach));
    let transform = editor.entity("Hero").transform();
    assert_eq!(
        (transform.scale, transform.rotation, editor.steps().0),
        (vec2(2.0, 1.0), 90.0, 3)
    );
}

#[test]
fn a_locked_or_hidden_entity_is_not_picked() {
    for action in ["Lock", "Hide"] {
        let mut editor = plain_editor();
        select(&mut editor, &["Coins"]);
        editor.perform(action);
        assert_eq!(hits::pick(&editor, cell(7, 11)), None);
        editor.perform(action);
        assert_eq!(hits::pick(&editor, cell(7, 11)), Some(editor.id("Coin")));
    }
}

#[test]
fn pasting_into_another_scene_keeps_references_among_the_copies() {
    let mut editor = plain_editor();
    select(&mut editor, &["Hero", "Camera"]);
    editor.perform("Copy");
    let original = editor.id("Hero");
    editor.perform("NewScene");
    editor.perform("Paste");
    assert_eq!(editor.names(), ["Camera 2", "Hero"]);
    let camera = editor.entity("Camera 2").get::<Camera>().unwrap();
    assert_eq!((camera.follow, camera.stay_within), (Some(editor.id("Hero")), None));
    assert!(editor.id("Hero") != original && check(editor.document()).is_empty());
}

#[test]
fn grouping_and_reparenting_keep_things_in_place() {
    let mut editor = plain_editor();
    let places = |editor: &Editor| ["Hero", "Goal"].map(|name| editor.position(name));
    let before = places(&editor);
    select(&mut editor, &["Hero", "Goal"]);
    editor.perform("Group");
    assert_eq!(
        (places(&editor), editor.entity("Hero").parent),
        (before, Some(editor.id("Group")))
    );
    assert!(!tree::can_drop(&editor, Drop::Into(Some(editor.id("Hero")))));
    editor.perform("Ungroup");
    assert_eq!(
        (places(&editor), &top_level(&editor)[7..9]),
        (before, &["Goal", "Hero"][..])
    );
}

#[test]
fn reorder_duplicate_and_delete() {
    let mut editor = plain_editor();
    select(&mut editor, &["Goal"]);
    editor.perform("BringForward");
    editor.perform("Duplicate");
    assert_eq!(top_level(&editor)[6..10], ["See-saw", "Hero", "Goal", "Goal 2"]);
    editor.perform("SendToBack");
    assert_eq!(top_level(&editor)[0], "Goal 2");
    select(&mut editor, &["Coins"]);
    editor.perform("Delete");
    assert!(editor.scene().unwrap().find("Coin 5").is_none());
}

#[test]
fn align_lines_up_edges_and_spread_evens_gaps() {
    let mut editor = plain_editor();
    select(&mut editor, &["Hero", "Coin", "Goal"]);
    editor.perform("AlignTop");
    editor.perform("SpreadAcross");
    let [hero, coin, goal]: [Vec2; 3] = ["Hero", "Coin", "Goal"].map(|name| editor.position(name));
    assert_eq!(
        (hero.y - 8.0, coin.y - 8.0, coin.x - hero.x),
        (goal.y - 16.0, goal.y - 16.0, goal.x - coin.x)
    );
}

#[test]
fn renaming_assets_rewrites_every_reference_in_one_step() {
    let mut editor = plain_editor();
    let original = editor.document().clone();
    for old in [
        "images/tiles.png",
        "images/coin.png",
        "tilesets/meadow.tileset.json",
        "scenes/meadow.scene.json",
    ] {
        let new = library::rename_asset(&mut editor, &path(old), "Été: ../ 2?").unwrap();
        assert!(new.stem().starts_with("été-2"), "{new}");
    }
    assert_eq!((check(editor.document()), editor.steps().0), (vec![], 4));
    assert_eq!(editor.scene().unwrap().properties.name, "Été: ../ 2?");
    editor.go_to_step(0);
    assert_eq!((editor.document(), editor.tabs().len()), (&original, 1));
}

#[test]
fn undoing_a_delete_selects_what_comes_back() {
    let mut editor = editor();
    let goal = editor.id("Goal");
    editor.select([goal]);
    for action in ["Delete", "Undo"] {
        editor.perform(action);
    }
    assert_eq!(Vec::from_iter(editor.selection().clone()), [goal]);
}
