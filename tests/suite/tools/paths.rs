//! Drawing a path for things to follow.

use crate::support::making::*;
use crate::support::*;
use backlot_document::SceneKind;
use backlot_document::components::{Ground, Path};
use backlot_model::viewport::{framing, space};
use backlot_model::{Editor, Eye, Tool};
use backlot_sim::components::Spawner;
use glam::{Vec3, vec2, vec3};
use serde_json::json;

fn waypoints(editor: &Editor) -> Vec<Vec3> {
    let entity = editor.entity("Path");
    let place = editor.scene().unwrap().place(Some(entity.id));
    let points = &entity.get::<Path>().unwrap().points;
    points.iter().map(|point| place.transform_point3(*point)).collect()
}

#[test]
fn clicks_draw_the_path_of_the_selected_spawner_a_step_each() {
    let mut making = Making::new(SceneKind::Flat);
    making.at("Nest", [0.0; 2], json!({ "Spawner": {} }));
    let mut editor = editor_of(making.document.clone());
    let eye = Eye {
        centre: vec2(64.0, 32.0),
        zoom: 3.0,
    };
    framing::set_eye(&mut editor, eye);
    editor.select([id("Nest")]);
    editor.perform("PathTool");
    let clicked = [vec3(16.0, 16.0, 0.0), vec3(96.0, 16.0, 0.0), vec3(96.0, 64.0, 0.0)];
    for point in clicked {
        editor.click(point.truncate());
    }
    editor.click(clicked[2].truncate());
    assert_eq!((waypoints(&editor), editor.tool()), (clicked.into(), Tool::MOVE));
    let path = editor.entity("Path");
    assert!(!path.has::<Ground>());
    assert_eq!(editor.entity("Nest").get::<Spawner>().unwrap().path, Some(path.id));

    editor.perform("Undo");
    assert_eq!(waypoints(&editor), clicked[..2]);
    editor.perform("Undo");
    editor.perform("Undo");
    assert!(*editor.document() == making.document);
}

#[test]
fn in_3d_the_waypoints_lie_on_the_floor() {
    let mut editor = editor_of(Making::new(SceneKind::Spatial).document);
    editor.perform("PathTool");
    let clicked = [vec3(0.0, 0.0, 0.0), vec3(2.0, 0.0, 0.0), vec3(2.0, 0.0, -2.0)];
    for point in clicked {
        editor.click(space::viewpoint(&editor).project(point).unwrap());
    }
    assert_eq!(waypoints(&editor), clicked);
}
