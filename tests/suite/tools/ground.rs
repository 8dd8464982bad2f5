//! Ground without tiles: drawing it, reshaping it, how it looks and what it does in a game.

use crate::drawing::pictures::{capture, matches_reference};
use crate::support::making::*;
use crate::support::spatial::SpatialGestures;
use crate::support::*;
use backlot_document::components::{Ground, Path};
use backlot_document::{SceneKind, check};
use backlot_model::viewport::{framing, hits};
use backlot_model::{Editor, Eye, Pointer, Tool};
use backlot_world::{Focus, View, frame};
use glam::{Vec2, uvec2, vec2};
use serde_json::{Value, json};
use std::sync::Arc;

/// The scene's tile layer has the plain name.
const FIRST: &str = "Ground 2";

fn empty() -> Editor {
    let mut editor = blank_layer();
    editor.select([]);
    let eye = Eye {
        centre: vec2(160.0, 96.0),
        zoom: 3.0,
    };
    framing::set_eye(&mut editor, eye);
    editor
}

fn shift_click(editor: &mut Editor, at: Vec2) {
    let pointer = Pointer {
        shift: true,
        ..Pointer::at(at)
    };
    editor.stroke(pointer, at, false);
}

/// Each point with whether it is a corner.
fn draw(editor: &mut Editor, points: &[(i32, i32, bool)]) {
    editor.select([]);
    editor.perform("GroundTool");
    for &(x, y, is_corner) in points {
        let at = vec2(x as f32, y as f32);
        if is_corner {
            shift_click(editor, at)
        } else {
            editor.click(at)
        }
    }
}

/// A hill and a valley between two corners, on a flat bottom.
const LAND: [(i32, i32, bool); 7] = [
    (16, 112, true),
    (80, 80, false),
    (144, 128, false),
    (208, 96, true),
    (208, 160, true),
    (16, 160, true),
    (16, 112, true),
];

/// In the scene, with a `c` for each corner.
fn points(editor: &Editor) -> Vec<String> {
    let path = editor.entity(FIRST).get::<Path>().unwrap();
    let describe = |(index, point): (usize, &glam::Vec3)| {
        let at = editor.position(FIRST) + point.truncate();
        format!("{} {}{}", at.x, at.y, if path.is_corner(index) { "c" } else { "" })
    };
    path.points.iter().enumerate().map(describe).collect()
}

#[test]
fn clicks_draw_ground_a_step_each_and_the_first_point_closes_it() {
    let mut editor = empty();
    let (before, steps) = (editor.document().clone(), editor.steps().0);
    draw(&mut editor, &LAND);
    assert_eq!(
        points(&editor),
        ["16 112c", "80 80", "144 128", "208 96c", "208 160c", "16 160c"]
    );
    assert!(editor.entity(FIRST).get::<Path>().unwrap().closed && editor.tool() == Tool::MOVE);
    assert_eq!(editor.steps().0, steps + 7);
    assert!(check(editor.document()).is_empty(), "{:?}", check(editor.document()));

    editor.select([]);
    assert_eq!(hits::pick(&editor, vec2(80.0, 120.0)), Some(editor.id(FIRST)));
    assert_eq!(hits::pick(&editor, vec2(150.0, 100.0)), None);
    editor.go_to_step(steps);
    assert!(*editor.document() == before);
}

#[test]
fn a_drag_bends_a_new_point_and_a_second_click_on_it_ends_an_open_line() {
    let mut editor = empty();
    draw(&mut editor, &[(18, 94, false)]);
    editor.drag(vec2(96.0, 64.0), vec2(126.0, 54.0));
    editor.press(Pointer::at(vec2(160.0, 64.0)), false);
    editor.cancel();
    editor.click(vec2(96.0, 64.0));
    assert_eq!(points(&editor), ["16 96", "96 64"]);
    let path = editor.entity(FIRST).get::<Path>().unwrap();
    assert!(path.handle(1).truncate() == vec2(30.0, -10.0) && !path.closed && editor.tool() == Tool::MOVE);
}

#[test]
fn points_are_dragged_added_removed_and_made_corners_in_a_step_each() {
    let mut editor = empty();
    draw(&mut editor, &LAND);
    let steps = editor.steps().0;
    editor.drag(vec2(80.0, 80.0), vec2(82.0, 62.0));
    editor.drag(vec2(112.0, 160.0), vec2(112.0, 192.0));
    shift_click(&mut editor, vec2(144.0, 128.0));
    editor.click(vec2(208.0, 128.0));
    let with_ctrl = Pointer {
        ctrl: true,
        ..Pointer::at(vec2(16.0, 160.0))
    };
    editor.stroke(with_ctrl, with_ctrl.at, false);
    let wanted = [
        "16 112c", "80 64", "208 96c", "208 128c", "208 160c", "112 192c", "16 160",
    ];
    assert_eq!(
        (points(&editor), editor.steps().0),
        (wanted.map(String::from).into(), steps + 5)
    );

    // As the Inspector removes one.
    let mut listed = editor.entity(FIRST).field("Path", "points").unwrap();
    listed.as_array_mut().unwrap().remove(1);
    editor.set("Path", "points", listed);
    assert_eq!(points(&editor), [&wanted[..1], &wanted[2..]].concat());
}

#[test]
fn ground_has_a_fill_edges_by_their_slope_and_caps_and_is_made_anew_only_when_it_changes() {
    let mut editor = empty();
    draw(&mut editor, &LAND);
    // Anticlockwise, with a hollow.
    let island = [
        (240, 48, false),
        (240, 128, false),
        (304, 128, false),
        (272, 96, true),
        (304, 48, false),
    ];
    draw(&mut editor, &[&island[..], &island[..1]].concat());
    draw(
        &mut editor,
        &[(176, 48, false), (128, 32, false), (80, 48, false), (32, 16, false)],
    );
    editor.perform("Deselect");
    let view = View {
        centre: vec2(168.0, 90.0),
        zoom: 2.0,
        size: uvec2(640, 360),
    };
    matches_reference(
        "tests/pictures/ground",
        &capture(&frame::editor_frame(editor.world().unwrap(), view, Focus::default())),
    );

    let spline = |editor: &Editor| editor.world().unwrap().spline(editor.entity(FIRST)).unwrap();
    let made = spline(&editor);
    editor.select([editor.id(FIRST)]);
    editor.drag(vec2(100.0, 140.0), vec2(132.0, 140.0));
    assert!(editor.position(FIRST).x == 48.0 && Arc::ptr_eq(&made, &spline(&editor)));
    editor.set("Ground", "overhang", json!(1));
    assert_eq!(spline(&editor).bounds.unwrap().max.y, 48.0 + 4.0);
    assert_eq!(
        editor.entity("Ground 3").get::<Ground>().unwrap().fill,
        Some(path("images/earth.png"))
    );
}

fn ground(points: &[[i32; 2]], corners: &[bool], closed: bool) -> Value {
    let points: Vec<_> = points.iter().map(|[x, y]| [*x, *y, 0]).collect();
    let path = json!({ "points": points, "corners": corners, "closed": closed });
    json!({ "Transform": {}, "Path": path, "Ground": {}, "Collider": { "shape": "path" } })
}

#[test]
fn a_character_runs_over_hills_and_through_valleys_without_a_hitch() {
    let hills = [
        [-40, 0],
        [60, 0],
        [150, -40],
        [240, 20],
        [300, 10],
        [380, -30],
        [470, 0],
        [600, 0],
        [300, 150],
    ];
    for shape in ["box", "capsule"] {
        for closed in [true, false] {
            let mut making = Making::new(SceneKind::Flat);
            making.add("Land", ground(&hills[..8 + usize::from(closed)], &[], closed));
            let body = json!({ "shape": shape, "size": [10, 16], "offset": [0, -8] });
            making.at(
                "Hero",
                [0.0, 1.0],
                json!({ "Platformer": { "speed": 90 }, "Collider": body }),
            );
            let mut game = making.game();
            game.run(&[], 40);
            for (way, sign) in [("right", 1.0), ("left", -1.0)] {
                game.run(&[way], 30);
                for tick in 0..300 {
                    let before = game.metres("Hero");
                    let now = game.run(&[way], 1).metres("Hero");
                    let pixels = (now[0] - before[0]) * 16.0 * sign;
                    assert!(
                        pixels > 1.3,
                        "a {shape} went {pixels} px {way} at {now:?} in tick {tick}"
                    );
                    assert!((-1.6..2.7).contains(&now[1]), "a {shape} left the ground at {now:?}");
                }
            }
        }
    }
}

#[test]
fn a_crate_slides_over_the_joins_of_level_ground() {
    let mut making = Making::new(SceneKind::Flat);
    let mut land = ground(
        &[[-40, 0], [900, 0], [600, 90], [300, 30], [100, 120]],
        &[true, true],
        true,
    );
    land["Collider"]["friction"] = json!(0);
    making.add("Land", land);
    making.file("scripts/push.rhai", "fn on_start() { this.velocity = vec(120, 0); }");
    making.at(
        "Crate",
        [0.0, 0.5],
        json!({ "Collider": {}, "Body": {}, "scripts/push.rhai": {} }),
    );
    let [right, up] = making.game().run(&[], 360).metres("Crate");
    assert!(right > 43.0 && (up - 0.5).abs() < 0.05, "{right}, {up}");
}

#[test]
fn the_hollow_of_concave_ground_is_free_to_fall_into_and_to_find_a_path_in() {
    let cup = [
        [0, 0],
        [32, 0],
        [32, 64],
        [96, 64],
        [96, 0],
        [128, 0],
        [128, 96],
        [0, 96],
    ];
    let mut making = Making::new(SceneKind::Flat);
    making.add("Cup", ground(&cup, &[true; 8], true));
    making.at(
        "Ball",
        [4.0, 1.0],
        json!({ "Collider": { "shape": "circle" }, "Body": {} }),
    );
    let mut game = making.game();
    assert!((game.run(&[], 90).metres("Ball")[1] + 3.5).abs() < 0.05);

    let obstacles = backlot_sim::obstacles(game.world()).unwrap();
    let area: f32 = obstacles
        .iter()
        .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
        .sum();
    assert!((area - (8.0 * 6.0 - 4.0 * 4.0)).abs() < 0.5, "{area} m²");
}
