//! The handles and commands that set up colliders, cameras, joints and movers.

use crate::support::rigs::assert_close;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::*;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::{adding, presets};
use backlot_model::viewport::framing;
use backlot_model::{Pointer, Preset, Tool};
use backlot_sim::{Game, Input, jump_arc};
use glam::{Vec3, vec2};
use serde_json::json;

#[test]
fn a_colliders_sides_and_points_are_dragged_and_it_fits_its_sprite() {
    let mut editor = editor();
    editor.select([editor.id("Goal")]);
    editor.set_tool(Tool::SHAPE);
    let collider = |editor: &backlot_model::Editor| editor.entity("Goal").get::<Collider>().unwrap().clone();
    editor.drag(vec2(1215.0, 96.0), vec2(1225.0, 99.0));
    assert_eq!(
        (collider(&editor).size, collider(&editor).offset),
        (vec2(24.0, 32.0), vec2(5.0, 0.0))
    );

    editor.perform("TraceCollider");
    let traced = collider(&editor);
    assert!(traced.shape == ColliderShape::Polygon && (5..=24).contains(&traced.points.len()) && traced.sensor);
    let corner = editor.position("Goal") + traced.points[0];
    editor.drag(corner, corner - vec2(5.0, 3.0));
    assert_eq!(collider(&editor).points[0], traced.points[0] - vec2(5.0, 3.0));

    editor.select([editor.id("Pivot")]);
    editor.perform("FitCollider");
    assert_eq!(editor.entity("Pivot").get::<Collider>().unwrap().size, vec2(14.0, 10.0));
    assert_eq!(editor.steps().0, 4);
}

#[test]
fn a_3d_collider_fits_its_model_and_its_top_is_pulled() {
    let mut editor = room();
    editor.drop_at("models/crate.glb", [0.0; 3]);
    editor.submit(fields::add_component(&editor, "Collider3d"));
    let collider = |editor: &backlot_model::Editor| editor.entity("Crate").get::<Collider3d>().unwrap().clone();
    assert!(
        collider(&editor).size.abs_diff_eq(Vec3::ONE, 0.05)
            && collider(&editor).offset.abs_diff_eq(Vec3::Y * 0.5, 0.03)
    );
    editor.set_tool(Tool::SHAPE);
    let old = collider(&editor);
    let top = collider(&editor).offset + Vec3::Y * collider(&editor).size.y / 2.0;
    editor.drag3(top.into(), (top + Vec3::Y).into());
    assert_near(collider(&editor).size - old.size, [0.0, 1.0, 0.0]);
    assert_near(collider(&editor).offset - old.offset, [0.0, 0.5, 0.0]);
}

#[test]
fn handles_set_a_cameras_frame_a_jump_and_a_movers_way() {
    let mut editor = editor();
    editor.select([editor.id("Camera")]);
    editor.drag(vec2(320.0, 240.0), vec2(480.0, 330.0));
    assert_eq!(editor.entity("Camera").get::<Camera>().unwrap().height, 360.0);
    framing::set_eye(
        &mut editor,
        backlot_model::Eye {
            centre: vec2(500.0, 100.0),
            zoom: 4.0,
        },
    );
    editor.viewport_mut().size = vec2(1280.0, 900.0);
    editor.perform("MoveToView");
    assert_eq!(
        (
            editor.position("Camera"),
            editor.entity("Camera").get::<Camera>().unwrap().height
        ),
        (vec2(500.0, 100.0), 180.0)
    );

    editor.select([editor.id("Hero")]);
    let top = jump_arc(editor.world().unwrap(), editor.id("Hero"), true)
        .into_iter()
        .min_by(|a, b| a.y.total_cmp(&b.y))
        .unwrap();
    editor.drag(vec2(72.0, 192.0) + top, vec2(72.0, 172.0) + top);
    assert_eq!(editor.entity("Hero").get::<Platformer>().unwrap().jump_height, 76.0);

    let mut editor = room();
    presets::add(&mut editor, Preset::Platform);
    editor.set("Transform3d", "position", json!([0, 1, 0]));
    editor.drag3([4.0, 1.0, 0.0], [4.0, 1.0, -2.0]);
    editor.stroke(
        Pointer {
            shift: true,
            ..Pointer::at(editor.on([4.0, 1.0, -2.0]))
        },
        editor.on([4.0, 4.0, -2.0]),
        false,
    );
    assert_near(editor.entity("Platform").get::<Mover>().unwrap().to, [4.0, 3.0, -2.0]);
}

#[test]
fn a_joint_from_the_menu_holds_the_selection_and_its_end_is_dragged() {
    let mut editor = crate::gameplay::stepping::level(&[[0, 30, 30, 30]]);
    editor.submit(adding::place_sprite(
        &editor,
        &path("images/crate.png"),
        0,
        Pointer::at(cell(10, 10)),
    ));
    editor.perform("AddRope");
    let at = editor.position("Crate");
    let id = editor.id("Crate");
    editor.drag(at - vec2(0.0, 64.0), at + vec2(48.0, -64.0));
    let mut game = Game::new(editor.world().unwrap().clone());
    for _ in 0..40 {
        game.step(&Input::default());
    }
    let now = game.position(id).unwrap().truncate();
    assert!(now.x > at.x + 40.0, "it swings: {now}");
    assert_close(now.distance(at + vec2(48.0, -64.0)), 80.0, 0.5);
}

#[test]
fn settling_drops_only_the_selection_in_one_step() {
    let mut editor = room();
    for (name, y) in [("Low", 2.0), ("High", 5.0), ("Other", 9.0)] {
        editor.block(name, BlockShape::Box, [0.0, y, 0.0], [1.0; 3]);
    }
    editor.submit(fields::add_component(&editor, "Body"));
    editor.block("Lost", BlockShape::Box, [50.0, 1.0, 0.0], [1.0; 3]);
    let before = editor.document().clone();
    editor.select(["Low", "High", "Lost"].map(|name| editor.id(name)));
    editor.perform("Settle");
    for (name, y) in [("Low", 0.0), ("High", 1.0), ("Other", 9.0), ("Lost", 1.0)] {
        assert_close(editor.place(name).y, y, 0.02);
    }
    assert!(!editor.entity("Low").has::<Body>() && editor.take_notice().unwrap().contains("nothing to land on"));
    editor.perform("Undo");
    assert!(*editor.document() == before);
}

#[test]
fn a_crate_takes_its_first_picture_at_its_own_size_and_its_rope_along() {
    let mut editor = crate::gameplay::stepping::level(&[[0, 30, 30, 30]]);
    presets::add(&mut editor, Preset::Crate);
    editor.set("Sprite", "image", json!("images/crate.png"));
    let crate_entity = editor.entity("Crate");
    assert_eq!(
        (
            crate_entity.transform().scale,
            crate_entity.get::<Collider>().unwrap().size
        ),
        (vec2(1.0, 1.0), vec2(16.0, 16.0))
    );
    editor.perform("AddRope");
    editor.select([editor.id("Crate")]);
    let at = editor.position("Crate");
    editor.drag(at, at + vec2(32.0, 0.0));
    assert!(editor.position("Rope") == editor.position("Crate") && editor.position("Rope").x > at.x + 16.0);
}

#[test]
fn a_hinge_on_an_upright_slab_makes_a_door() {
    let mut editor = room();
    editor.block("Door", BlockShape::Box, [0.0, 0.1, 0.0], [1.0, 2.0, 0.1]);
    editor.perform("AddHinge");
    assert_near(editor.place("Hinge"), [-0.5, 1.1, 0.0]);
    assert_near(editor.entity("Hinge").transform3d().turn() * Vec3::Z, [0.0, 1.0, 0.0]);
}

#[test]
fn a_snout_does_not_hang_on_a_one_way_platform() {
    let mut editor = crate::gameplay::stepping::level(&[[0, 14, 30, 14]]);
    let points = [[-4, 8], [-4, -8], [14, -8], [14, -2], [4, -2], [4, 8]];
    editor.select([editor.id("Character")]);
    editor.set("Collider", "shape", json!("polygon"));
    editor.set("Collider", "points", json!(points));
    presets::add(&mut editor, Preset::Wall);
    editor.set("Collider", "one_way", json!(true));
    editor.set("Collider", "size", json!([32, 4]));
    editor.set("Transform", "position", json!([cell(2, 9).x + 24.0, 180]));
    let mut game = Game::new(editor.world().unwrap().clone());
    for _ in 0..60 {
        game.step(&Input::default());
    }
    assert_close(game.position(editor.id("Character")).unwrap().y, 216.0, 0.2);
}
