//! Adding, picking and reshaping text, shapes and lines.

use crate::support::driver::Driver;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::*;
use backlot_model::edits::components::fields;
use backlot_model::{Editor, Pointer, Tool};
use glam::{Vec2, Vec3, vec2, vec3};
use serde_json::json;

/// Adds an entity by a command, and puts it at the origin of an empty 2D scene.
fn flat_with(command: &'static str) -> Editor {
    let mut editor = plain_editor();
    editor.perform("NewScene");
    editor.perform(command);
    editor.set("Transform", "position", json!([0, 0]));
    editor.set_tool(Tool::SELECT);
    editor
}

fn picked(editor: &mut Editor, at: Vec2) -> Vec<String> {
    editor.select([]);
    editor.click(at);
    editor.names()
}

#[test]
fn a_click_picks_a_shape_a_line_or_a_text_only_where_it_is_drawn() {
    for (command, name, hit, miss) in [
        ("AddDrawnEllipse", "Ellipse", vec2(-10.0, 0.0), vec2(-15.5, -15.5)),
        ("AddDrawnPolygon", "Polygon", vec2(-10.0, 14.0), vec2(-14.0, -14.0)),
        ("AddLine", "Line", vec2(40.0, 1.0), vec2(40.0, 12.0)),
        ("AddWorldText", "Text", vec2(-12.0, 0.0), vec2(-30.0, 0.0)),
    ] {
        let mut editor = flat_with(command);
        assert_eq!(picked(&mut editor, hit), [name]);
        assert_ne!(picked(&mut editor, miss), [name]);
    }
}

#[test]
fn handles_move_add_and_remove_a_lines_points_and_size_a_rectangle() {
    let mut editor = flat_with("AddLine");
    let points = |editor: &Editor| editor.entity("Line").get::<Line>().unwrap().points.clone();
    editor.drag(vec2(64.0, 0.0), vec2(64.0, 32.0));
    editor.drag(vec2(32.0, 16.0), vec2(32.0, -32.0));
    assert_eq!(
        points(&editor),
        [Vec3::ZERO, vec3(32.0, -32.0, 0.0), vec3(64.0, 32.0, 0.0)]
    );
    let with_shift = Pointer {
        shift: true,
        ..Pointer::at(vec2(32.0, -32.0))
    };
    editor.stroke(with_shift, with_shift.at, false);
    assert_eq!(points(&editor).len(), 2);
    editor.perform("Undo");
    assert_eq!(points(&editor).len(), 3);

    let mut editor = flat_with("AddDrawnRectangle");
    editor.drag(vec2(16.0, 0.0), vec2(40.0, 3.0));
    editor.drag(vec2(-40.0, -16.0), vec2(-40.0, -10.0));
    let shape = editor.entity("Rectangle").get::<DrawnShape>().unwrap();
    assert_eq!((shape.size, shape.corner_radius), (vec2(80.0, 32.0), 6.0));
    editor.submit(fields::add_component(&editor, "Body"));
    assert_eq!(
        editor.entity("Rectangle").get::<Collider>().unwrap().size,
        vec2(80.0, 32.0)
    );
}

#[test]
fn in_3d_they_come_in_metres_and_are_picked_before_what_is_behind_them() {
    for (command, name) in [
        ("AddDrawnEllipse", "Ellipse"),
        ("AddLine", "Line"),
        ("AddWorldText", "Text"),
    ] {
        let mut editor = room();
        editor.perform(command);
        editor.set("Transform3d", "position", json!([0, 2, 0]));
        let [hit, miss] = [[0.3, 2.0, 0.0], [-1.6, 2.0, 0.0]].map(|point| editor.on(point));
        assert_eq!(picked(&mut editor, hit), [name]);
        assert_ne!(picked(&mut editor, miss), [name]);
    }
    let mut editor = room();
    editor.perform("AddLine");
    editor.set("Transform3d", "position", json!([0, 2, 0]));
    editor.drag3([4.0, 2.0, 0.0], [4.0, 2.0, 2.0]);
    assert_near(editor.entity("Line").get::<Line>().unwrap().points[1], [4.0, 0.0, 2.0]);
}

#[test]
fn new_particles_take_their_place_in_the_order_and_a_trail_goes_on_the_selection() {
    let mut editor = flat_with("AddParticles");
    editor.perform("AddTrail");
    let emitter = editor.sole_selected().unwrap();
    assert!(emitter.has::<Trail>() && !emitter.get::<Particles>().unwrap().on_top);
}

#[test]
fn a_text_is_added_from_the_menu_and_typed_in_the_inspector() {
    let mut app = Driver::platformer();
    app.command("Add text in the world");
    assert!(app.has("On top") && !app.has("Face camera"));
    app.fill("Size", "24");
    assert_eq!(app.editor().entity("Text").get::<WorldText>().unwrap().size, 24.0);
    app.command("New screen shader");
    assert!(app.has("Darkness") && app.editor().entity("Screen shader").has::<ScreenEffect>());
}
