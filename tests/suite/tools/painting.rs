//! The tile tools, by gestures. In the maps, a digit is the tile's column on the sheet.

use crate::support::*;
use backlot_document::Flips;
use backlot_model::edits::assets::tile_sets;
use backlot_model::tools::tiles::painting;
use backlot_model::viewport::framing;
use backlot_model::{Editor, Pointer, Stamp, Tool, overlays};
use glam::ivec2;

fn hold(editor: &mut Editor, columns: &[u32]) {
    editor.take_stamp(Stamp::of(
        &tile_set(),
        (0..).zip(columns).map(|(x, column)| (ivec2(x, 0), tile(*column, 2))),
    ));
}

fn draw(editor: &mut Editor, tool: Tool, from: (i32, i32), to: (i32, i32)) {
    editor.set_tool(tool);
    editor.drag(cell(from.0, from.1), cell(to.0, to.1));
}

#[test]
fn a_fast_stroke_leaves_no_gaps_and_is_one_step() {
    let mut editor = blank_layer();
    let steps = editor.steps().0;
    draw(&mut editor, Tool::BRUSH, (0, 0), (5, 0));
    editor.stroke(
        Pointer {
            shift: true,
            ..Pointer::at(cell(5, 2))
        },
        cell(5, 2),
        false,
    );
    draw(&mut editor, Tool::ERASER, (1, 0), (2, 0));
    assert_eq!(editor.map(6, 3), ["4..444", ".....4", ".....4"]);
    draw(&mut editor, Tool::ERASER, (1, 0), (2, 0));
    assert_eq!(
        editor.steps().0,
        steps + 3,
        "a stroke that changes nothing is not recorded"
    );
}

#[test]
fn shapes_repeat_the_stamp() {
    let mut editor = blank_layer();
    hold(&mut editor, &[1, 2]);
    draw(&mut editor, painting::RECTANGLE, (4, 1), (0, 0));
    hold(&mut editor, &[3]);
    draw(&mut editor, painting::ELLIPSE, (6, 0), (10, 4));
    draw(&mut editor, painting::LINE, (0, 2), (2, 4));
    assert_eq!(
        editor.map(11, 5),
        [
            "12121..333.",
            "12121.33333",
            "3.....33333",
            ".3....33333",
            "..3....333."
        ]
    );
}

#[test]
fn fill_stays_inside_walls_and_inside_the_view() {
    let mut editor = blank_layer();
    draw(&mut editor, painting::RECTANGLE, (0, 0), (4, 3));
    draw(&mut editor, Tool::ERASER, (1, 1), (3, 1));
    draw(&mut editor, Tool::ERASER, (1, 2), (1, 2));
    hold(&mut editor, &[6]);
    draw(&mut editor, painting::FILL, (2, 1), (2, 1));
    assert_eq!(editor.map(6, 4), ["44444.", "46664.", "46444.", "44444."]);
    draw(&mut editor, painting::FILL, (8, 8), (8, 8));
    let filled = editor.tile_layer().unwrap().tiles.bounds().unwrap().size().as_vec2() * 16.0;
    let seen = framing::visible_area(&editor).size();
    assert!(
        filled.cmpge(seen).all() && filled.cmple(seen + 32.0).all(),
        "{filled} {seen}"
    );
}

#[test]
fn the_right_button_captures_a_stamp_and_the_preview_shows_it() {
    let mut editor = blank_layer();
    hold(&mut editor, &[1, 2, 3]);
    editor.click(cell(1, 0));
    hold(&mut editor, &[7]);
    editor.stroke(Pointer::at(cell(1, 0)), cell(2, 0), true);
    editor.hover(Some(Pointer::at(cell(1, 2))));
    let ghost = overlays::overlay(&editor).ghost.unwrap().tiles;
    assert_eq!((ghost.count(), ghost.get(ivec2(0, 2)).tile()), (2, tile(2, 2)));
    editor.click(cell(1, 2));
    assert_eq!(editor.map(3, 3), ["123", "...", "23."]);
    draw(&mut editor, painting::PICKER, (0, 0), (0, 0));
    assert_eq!(
        (editor.tool(), editor.brush().stamp().cells().next().unwrap().1.tile()),
        (Tool::BRUSH, tile(1, 2))
    );
}

#[test]
fn a_stamp_turns_and_flips_with_its_tiles() {
    let mut editor = blank_layer();
    hold(&mut editor, &[1, 2, 3]);
    let original = editor.brush().stamp().clone();
    editor.perform("TurnRight");
    editor.click(cell(0, 1));
    assert_eq!(editor.map(1, 3), ["1", "2", "3"]);
    // Tiled's flags for a quarter turn clockwise.
    assert_eq!(
        editor.tile_layer().unwrap().tiles.get(ivec2(0, 0)).flips(),
        Flips::from_bits(0xa000_0000)
    );
    for action in ["TurnRight", "FlipX", "FlipY"] {
        editor.perform(action);
    }
    assert_eq!(*editor.brush().stamp(), original);
}

#[test]
fn selected_cells_move_flip_and_limit_painting() {
    let mut editor = blank_layer();
    hold(&mut editor, &[1, 2, 3]);
    editor.click(cell(1, 0));
    draw(&mut editor, painting::MARQUEE, (0, 0), (1, 0));
    draw(&mut editor, painting::MARQUEE, (0, 0), (2, 1));
    editor.perform("FlipX");
    assert_eq!(editor.map(5, 2), ["..3..", "..21."]);
    hold(&mut editor, &[5]);
    draw(&mut editor, painting::RECTANGLE, (0, 0), (4, 1));
    assert_eq!(editor.map(5, 2), ["..3..", "..55."]);
}

#[test]
fn the_wand_selects_and_cut_tiles_paste_into_another_scene() {
    let mut editor = blank_layer();
    draw(&mut editor, Tool::BRUSH, (0, 0), (2, 0));
    draw(&mut editor, Tool::BRUSH, (4, 0), (4, 0));
    draw(&mut editor, painting::WAND, (1, 0), (1, 0));
    editor.perform("Cut");
    assert_eq!(editor.map(5, 1), ["....4"]);
    editor.perform("NewScene");
    editor.choose(editor.id("Ground"));
    editor.perform("Paste");
    editor.click(cell(2, 0));
    assert_eq!(editor.map(5, 1), [".444."]);
}

#[test]
fn a_random_brush_goes_by_the_weights() {
    let mut editor = blank_layer();
    tile_sets::preview_tile_set(&mut editor, &tile_set(), |set| {
        set.tiles.get_mut(&tile(1, 2)).unwrap().weight = 3.0;
        set.tiles.get_mut(&tile(3, 2)).unwrap().weight = 0.0;
    });
    editor.commit("Weigh");
    hold(&mut editor, &[1, 2, 3]);
    editor.perform("RandomBrush");
    draw(&mut editor, painting::RECTANGLE, (0, 0), (39, 39));
    let count = |digit| editor.map(40, 40).concat().matches(digit).count();
    assert!(
        (1130..1270).contains(&count('1')) && count('1') + count('2') == 1600,
        "{}",
        count('1')
    );
}

#[test]
fn a_locked_layer_is_not_painted() {
    let mut editor = blank_layer();
    editor.perform("Lock");
    editor.click(cell(0, 0));
    assert_eq!(editor.map(1, 1), ["."]);
    assert!(overlays::overlay(&editor).hint[0].contains("locked"));
}
