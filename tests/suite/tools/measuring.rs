//! The measuring tool.

use crate::support::spatial::*;
use crate::support::*;
use backlot_model::{Editor, Pointer, Shape, Tool, overlays};
use glam::vec2;
use serde_json::json;

/// The lines of the label that holds the measure.
fn reading(editor: &Editor) -> Vec<String> {
    let mut labels = overlays::overlay(editor)
        .shapes
        .into_iter()
        .filter_map(|shape| match shape {
            Shape::Label(_, text, _) if text.contains("\ndx") => Some(text),
            _ => None,
        });
    labels.next().unwrap_or_default().lines().map(str::to_owned).collect()
}

#[test]
fn a_drag_reads_in_pixels_tiles_and_metres_and_changes_nothing() {
    let mut editor = blank_layer();
    editor.set("TileLayer", "cell_size", json!([8, 8]));
    let steps = editor.steps();
    editor.perform("MeasureTool");
    editor.drag(vec2(2.0, -3.0), vec2(63.0, -50.0));
    assert_eq!(
        reading(&editor),
        [
            "80 px, 10 tiles, 5 m, -36.87°",
            "dx 64 px, 8 tiles, 4 m",
            "dy -48 px, -6 tiles, -3 m"
        ]
    );

    let exactly_and_straight = Pointer {
        ctrl: true,
        shift: true,
        at: vec2(2.0, 3.0),
    };
    editor.stroke(exactly_and_straight, vec2(3.0, 23.0), false);
    assert_eq!(
        reading(&editor)[..2],
        ["20 px, 2.5 tiles, 1.25 m, 90°", "dx 0 px, 0 tiles, 0 m"]
    );

    editor.perform("Deselect");
    assert!(editor.tool() == Tool::MOVE && reading(&editor).is_empty() && editor.steps() == steps);
}

#[test]
fn in_3d_it_measures_between_surfaces() {
    let mut editor = room();
    editor.block(
        "Step",
        backlot_document::components::BlockShape::Box,
        [2.0, 0.0, 0.0],
        [2.0, 1.0, 2.0],
    );
    editor.perform("MeasureTool");
    editor.drag3([0.03, 0.0, 2.04], [2.02, 1.0, 0.03]);
    assert_eq!(reading(&editor), ["3 m, slope 19.47°", "dx 2 m", "dy 1 m", "dz -2 m"]);
}
