//! Shapes, and the designer's own components.

use crate::support::*;
use backlot_document::components::{Shape, ShapeKind};
use backlot_document::{CustomField, CustomKind, check};
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_model::edits::project::custom;
use backlot_model::viewport::hits;
use backlot_model::{Editor, Pointer, Preset};
use glam::vec2;
use serde_json::json;

fn with_shape(kind: ShapeKind) -> (Editor, glam::Vec2) {
    let mut editor = blank_layer();
    presets::add(&mut editor, Preset::Shape(kind));
    let origin = editor.position(&format!("{kind:?}"));
    (editor, origin)
}

#[test]
fn a_polygons_points_are_moved_added_and_removed() {
    let (mut editor, origin) = with_shape(ShapeKind::Polygon);
    editor.drag(origin + vec2(32.0, -32.0), origin + vec2(47.0, -50.0));
    editor.drag(origin + vec2(32.0, 0.0), origin + vec2(32.0, 32.0));
    editor.stroke(
        Pointer {
            shift: true,
            ..Pointer::at(origin)
        },
        origin,
        false,
    );
    assert_eq!(
        editor.entity("Polygon").get::<Shape>().unwrap().points,
        [vec2(48.0, -48.0), vec2(64.0, 0.0), vec2(32.0, 32.0)]
    );
}

#[test]
fn a_rectangle_is_resized_by_a_corner_and_picked_by_its_line() {
    let (mut editor, origin) = with_shape(ShapeKind::Rectangle);
    editor.drag(origin, origin - vec2(64.0, 32.0));
    let size = editor.entity("Rectangle").get::<Shape>().unwrap().size;
    assert_eq!(
        (editor.position("Rectangle"), size),
        (origin - vec2(64.0, 32.0), vec2(96.0, 64.0))
    );
    editor.select([]);
    assert_eq!(
        [vec2(-40.0, -10.0), vec2(-63.0, -10.0)].map(|at| hits::pick(&editor, origin + at)),
        [None, Some(editor.id("Rectangle"))]
    );
}

/// The goal has a Door, with a list of entities, a point and a choice.
fn with_door() -> Editor {
    let mut editor = editor();
    let index = custom::define_component(&mut editor);
    custom::rename_component(&mut editor, index, "Portal");
    let choice = CustomField {
        options: vec!["red".into(), "blue".into()],
        ..CustomField::new("Key", CustomKind::Choice)
    };
    let fields = [
        CustomField {
            list: true,
            ..CustomField::new("Opens", CustomKind::Entity)
        },
        CustomField::new("Exit", CustomKind::Point),
        choice,
    ];
    for (at, field) in fields.into_iter().enumerate() {
        editor.submit(custom::add_field(&editor, index));
        custom::change_field(&mut editor, index, at, Some(field));
    }
    editor.select([editor.id("Goal")]);
    editor.submit(fields::add_component(&editor, "Portal"));
    fields::preview_field(&mut editor, "Portal", "Opens", |_| json!([null]));
    fields::preview_field(&mut editor, "Portal", "Key", |_| json!("blue"));
    editor.commit("Fill in");
    editor
}

#[test]
fn references_are_picked_in_the_viewport_checked_and_follow_copies() {
    let mut editor = with_door();
    editor.pick_for("Portal", "Opens", "/0");
    editor.click(editor.position("Hero"));
    assert_eq!(
        (editor.entity("Goal").field("Portal", "Opens"), editor.names()),
        (Some(json!([editor.id("Hero")])), vec!["Goal".into()])
    );
    editor.drag(editor.position("Goal"), editor.position("Goal") + vec2(40.0, 16.0));
    assert_eq!(editor.entity("Goal").field("Portal", "Exit"), Some(json!([40.0, 16.0])));

    editor.select([editor.id("Goal"), editor.id("Hero")]);
    editor.perform("Duplicate");
    assert_eq!(
        editor.entity("Goal 2").field("Portal", "Opens"),
        Some(json!([editor.id("Hero 2")]))
    );
    editor.select([editor.id("Hero 2")]);
    editor.perform("Delete");
    assert_eq!(check(editor.document())[0].place, "Goal 2 › Portal › Opens");
}

#[test]
fn values_follow_changes_to_their_definition() {
    let mut editor = with_door();
    let steps = editor.steps().0;
    let before = editor.document().clone();
    let renamed = CustomField {
        options: vec!["red".into(), "azure".into()],
        ..CustomField::new("Colour", CustomKind::Choice)
    };
    custom::change_field(&mut editor, 0, 2, Some(renamed));
    custom::change_field(&mut editor, 0, 0, None);
    custom::rename_component(&mut editor, 0, "Gate");
    assert_eq!(
        editor.entity("Goal").component("Gate").unwrap().to_value(),
        json!({ "Colour": "azure" })
    );
    custom::undefine_component(&mut editor, 0);
    assert!(editor.entity("Goal").component("Gate").is_none() && editor.document().registry().get("Gate").is_none());
    editor.go_to_step(steps);
    assert!(*editor.document() == before && editor.document().registry().get("Portal").is_some());
}
