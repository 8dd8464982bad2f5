//! Looking at a 3D scene, and picking, moving and placing in it, by gestures.

use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{Billboard, Block, BlockShape, Mesh};
use backlot_model::edits::dropping;
use backlot_model::edits::entities::tree;
use backlot_model::tools::spatial::kit;
use backlot_model::viewport::{hits, space};
use backlot_model::{Drop, Editor, Handle, Ink, Landing, Pointer, Shape, Tool, overlays};
use glam::{Vec2, Vec3, vec2, vec3};
use serde_json::json;

/// A room with a crate at the origin, selected.
fn with_crate() -> Editor {
    let mut editor = room();
    editor.drop_at("models/crate.glb", [0.0; 3]);
    editor
}

/// The line of one of the gizmo's axes, in the view.
fn axis(editor: &Editor, wanted: Ink) -> [Vec2; 2] {
    let line = |shape| {
        if let Shape::Line(ends, ink) = shape {
            (ink == wanted).then_some(ends)
        } else {
            None
        }
    };
    overlays::overlay(editor).shapes.into_iter().find_map(line).unwrap()
}

/// Grabs an axis near its tip, and drags as if the scene's point there moved `by`.
fn pull(editor: &mut Editor, ink: Ink, way: Vec3, by: Vec3) {
    editor.hover(None);
    let pivot = editor.place(&editor.names()[0]);
    let [from, tip] = axis(editor, ink);
    let grip = pivot
        + way
            * space::viewpoint(editor)
                .ray(from.lerp(tip, 0.9))
                .along_line(pivot, way)
                .unwrap();
    editor.drag(editor.on(grip), editor.on(grip + by));
}

#[test]
fn an_axis_moves_along_itself_in_steps_and_keeps_its_size_on_screen() {
    let mut editor = with_crate();
    pull(&mut editor, Ink::AxisX, Vec3::X, vec3(2.1, 0.0, 0.0));
    pull(&mut editor, Ink::AxisY, Vec3::Y, vec3(0.0, 1.4, 0.0));
    assert_near(editor.place("Crate"), [2.0, 1.5, 0.0]);
    assert_eq!(editor.step_label(editor.steps().0 - 1), Some("Move Crate"));

    editor.perform("FrameSelection");
    let lengths = [1.0, 30.0].map(|factor| {
        let mut orbit = space::orbit(&editor);
        orbit.zoom(factor, editor.place("Crate"));
        space::set_orbit(&mut editor, orbit);
        editor.hover(None);
        let [from, to] = axis(&editor, Ink::AxisY);
        from.distance(to)
    });
    assert!((lengths[0] - lengths[1]).abs() < 1.0, "{lengths:?}");
}

#[test]
fn local_axes_follow_the_entity_and_escape_takes_a_drag_back() {
    let mut editor = with_crate();
    editor.set("Transform3d", "rotation", json!([0, 90, 0]));
    editor.perform("LocalAxes");
    pull(&mut editor, Ink::AxisX, Vec3::NEG_Z, vec3(0.0, 0.0, -3.0));
    assert_near(editor.place("Crate"), [0.0, 0.0, -3.0]);

    let steps = editor.steps();
    let [_, tip] = axis(&editor, Ink::AxisY);
    editor.press(Pointer::at(tip), false);
    editor.hover(Some(Pointer::at(tip - Vec2::Y * 60.0)));
    assert!(editor.place("Crate").y > 1.0);
    editor.cancel();
    assert_eq!((editor.place("Crate").y, editor.steps()), (0.0, steps));
}

#[test]
fn a_plane_handle_moves_along_two_axes() {
    let mut editor = with_crate();
    let square = |shape| {
        if let Shape::Fill(corners, Ink::AxisY) = shape {
            Some(corners[0].midpoint(corners[2]))
        } else {
            None
        }
    };
    let grip = overlays::overlay(&editor).shapes.into_iter().find_map(square).unwrap();
    let point = space::viewpoint(&editor)
        .ray(grip)
        .on_plane(Vec3::ZERO, Vec3::Y)
        .unwrap();
    editor.drag(grip, editor.on(point + vec3(-2.0, 0.0, 3.0)));
    assert_near(editor.place("Crate"), [-2.0, 0.0, 3.0]);
}

#[test]
fn a_ring_turns_the_selection_about_its_middle() {
    let mut editor = room();
    editor.drop_at("models/crate.glb", [-2.0, 0.0, 0.0]);
    editor.drop_at("models/barrel.glb", [2.0, 0.0, 0.0]);
    editor.select([editor.id("Crate"), editor.id("Barrel")]);
    editor.set_tool(Tool::ROTATE);
    let radius = 84.0 * space::viewpoint(&editor).unit_at(Vec3::ZERO);
    // Anticlockwise from above is positive.
    editor.drag(
        editor.on(vec3(0.6, 0.0, 0.8) * radius),
        editor.on(vec3(0.8, 0.0, -0.62) * radius),
    );
    assert_near(editor.place("Barrel"), [0.0, 0.0, -2.0]);
    assert_near(editor.entity("Crate").transform3d().rotation, [0.0, 90.0, 0.0]);
}

#[test]
fn scale_works_on_one_axis_or_with_the_centre_on_all() {
    let mut editor = with_crate();
    editor.set_tool(Tool::SCALE);
    let [centre, tip] = axis(&editor, Ink::AxisY);
    editor.drag(tip, tip + (tip - centre).normalize() * 84.0);
    assert_near(editor.entity("Crate").transform3d().scale, [1.0, 2.0, 1.0]);
    editor.drag(centre, centre + vec2(21.0, -21.0));
    assert_near(editor.entity("Crate").transform3d().scale, [1.5, 3.0, 1.5]);
}

#[test]
fn picking_is_by_triangles_and_skips_what_is_locked_or_hidden() {
    let mut editor = room();
    editor.block("Ramp", BlockShape::Ramp, [0.0; 3], [4.0, 4.0, 4.0]);
    editor.select([]);
    editor.perform("RightView");
    let name = |editor: &Editor, point: [f32; 3]| {
        hits::pick(editor, editor.on(point)).map(|id| editor.scene().unwrap().get(id).unwrap().name.clone())
    };
    assert_eq!(name(&editor, [0.0, 1.8, 0.0]).as_deref(), Some("Ramp"));
    assert_eq!(
        name(&editor, [0.0, 2.2, 0.0]),
        None,
        "inside its box, and above its slope"
    );
    editor.perform("TopView");
    editor.submit(tree::set_locked(&editor, &[editor.id("Ramp")], true));
    assert_eq!(name(&editor, [0.0; 3]).as_deref(), Some("Floor"));
    editor.submit(tree::set_hidden(&editor, &[editor.id("Floor")], true));
    assert_eq!(name(&editor, [0.0; 3]), None);
}

#[test]
fn a_box_takes_what_stands_on_the_floor_and_not_the_floor() {
    let mut editor = room();
    for at in [[3.0, 0.0, 3.0], [5.0, 0.0, 3.0], [-5.0, 0.0, 3.0]] {
        editor.drop_at("models/barrel.glb", at);
    }
    editor.select([]);
    editor.perform("TopView");
    editor.drag3([2.0, 0.0, 2.0], [7.0, 0.0, 5.0]);
    assert_eq!(editor.names(), ["Barrel", "Barrel 2"]);
}

#[test]
fn an_axis_view_is_orthographic_until_it_is_orbited() {
    let mut editor = room();
    for (action, name, forward) in [
        ("TopView", "Top", [0.0, -1.0, 0.0]),
        ("BackView", "Back", [0.0, 0.0, 1.0]),
        ("LeftView", "Left", [1.0, 0.0, 0.0]),
    ] {
        editor.perform(action);
        assert_eq!(space::orbit(&editor).name(), name);
        assert_near(space::viewpoint(&editor).forward(), forward);
    }
    assert!(editor.on([0.0, 1.0, 2.0]).distance(editor.on([9.0, 1.0, 2.0])) < 0.01);
    let mut orbit = space::orbit(&editor);
    orbit.orbit(vec2(20.0, 20.0));
    assert_eq!(orbit.name(), "Perspective");
}

#[test]
fn a_drop_lands_on_the_surface_as_its_preview_did() {
    let mut editor = room();
    editor.block("Wall", BlockShape::Box, [0.0; 3], [2.0, 3.0, 6.0]);
    let Landing::Place(_, shown) = dropping::landing(
        &editor,
        &path("models/crate.glb"),
        0,
        Pointer::at(editor.on([0.1, 3.0, 1.1])),
    ) else {
        panic!()
    };
    editor.drop_at("models/crate.glb", [0.1, 3.0, 1.1]);
    assert_near(editor.place("Crate"), [0.0, 3.0, 1.0]);
    assert_near(shown.translation.into(), [0.0, 3.0, 1.0]);

    editor.drop_at("models/lantern.glb", [1.0, 2.0, -1.0]);
    assert_near(editor.place("Lantern"), [1.0, 2.0, -1.0]);
    assert_near(editor.entity("Lantern").transform3d().rotation, [0.0, 90.0, 0.0]);
}

#[test]
fn an_image_textures_a_block_unless_it_has_holes_and_a_material_goes_on_a_model() {
    let mut editor = with_crate();
    editor.drop_at("images/grass.png", [4.0, 0.0, 4.0]);
    assert_eq!(
        editor.entity("Floor").get::<Block>().unwrap().material,
        Some(path("materials/grass.material.json"))
    );
    editor.drop_at("images/ivy.png", [4.0, 0.0, 4.0]);
    assert!(editor.entity("Ivy").has::<Billboard>());
    editor.drop_at("materials/iron.material.json", [0.0, 1.0, 0.0]);
    assert_eq!(
        editor.entity("Crate").get::<Mesh>().unwrap().material,
        Some(path("materials/iron.material.json"))
    );
}

#[test]
fn drop_to_floor_finds_the_highest_thing_below() {
    let mut editor = room();
    editor.block("Table", BlockShape::Box, [3.0, 0.0, 0.0], [2.0, 1.25, 2.0]);
    for (x, height) in [(3.0, 1.25), (-3.0, 0.0), (40.0, 0.0)] {
        editor.block("Ball", BlockShape::Sphere, [x, 5.0, 0.0], [1.0; 3]);
        editor.perform("DropToFloor");
        assert_near(editor.place("Ball"), [x, height, 0.0]);
        editor.perform("Delete");
    }
}

#[test]
fn vertex_snap_puts_a_corner_on_a_corner() {
    let mut editor = room();
    editor.block("Fixed", BlockShape::Box, [3.13, 0.0, 0.07], [2.0; 3]);
    editor.block("Moved", BlockShape::Box, [-3.0, 0.0, 0.0], [2.0; 3]);
    editor.perform("VertexSnap");
    editor.drag(
        editor.on([-2.0, 0.0, 1.0]) + vec2(-2.0, -3.0),
        editor.on([4.13, 2.0, 1.07]) + vec2(-2.0, 2.0),
    );
    assert_near(editor.place("Moved"), [3.13, 2.0, 0.07]);
}

#[test]
fn a_new_parent_leaves_an_entity_where_it_was() {
    let mut editor = room();
    editor.block("Turned", BlockShape::Box, [1.0, 2.0, 3.0], [1.0; 3]);
    editor.set("Transform3d", "rotation", json!([30, 45, 0]));
    editor.set("Transform3d", "scale", json!([2, 2, 2]));
    editor.drop_at("models/crate.glb", [-4.0, 0.0, 0.0]);
    let matrix = |editor: &Editor| editor.scene().unwrap().matrix3d(Some(editor.id("Crate")));
    let before = matrix(&editor);
    editor.submit(tree::reparent(&editor, Drop::Into(Some(editor.id("Turned")))));
    assert!(editor.entity("Crate").parent.is_some() && matrix(&editor).abs_diff_eq(before, 1e-3));
    editor.perform("Group");
    assert!(matrix(&editor).abs_diff_eq(before, 1e-3));
}

#[test]
fn a_block_is_dragged_out_and_its_faces_pushed_and_pulled() {
    let mut editor = room();
    editor.placing_mut().block.height = 2.0;
    editor.perform("BlockTool");
    editor.drag3([-1.0, 0.0, -1.0], [3.1, 0.0, 1.0]);
    assert_near(editor.place("Box"), [1.0, 0.0, 0.0]);
    assert_near(editor.size_of("Box"), [4.0, 2.0, 2.0]);
    assert!(
        overlays::overlay(&editor)
            .shapes
            .iter()
            .any(|shape| matches!(shape, Shape::Handle(_, Handle::Knob, _)))
    );

    editor.drag3([1.0, 2.0, 0.0], [1.0, 3.5, 0.0]);
    editor.drag3([3.0, 1.75, 0.0], [2.0, 1.75, 0.0]);
    assert_near(editor.size_of("Box"), [3.0, 3.5, 2.0]);
    assert_eq!(
        editor.shoot([-5.0, 1.0, 0.0], Vec3::X),
        Some(("Box".into(), 4.0)),
        "the opposite face stays"
    );
}

#[test]
fn ramps_and_stairs_rise_the_way_that_they_are_dragged() {
    for shape in [BlockShape::Ramp, BlockShape::Stairs] {
        for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let mut editor = room();
            editor.placing_mut().block.height = 2.0;
            editor.placing_mut().block.shape = shape;
            editor.perform("BlockTool");
            let across = way.cross(Vec3::Y);
            editor.drag3((-across).into(), (way * 4.0 + across).into());
            let height = |along: f32| {
                10.0 - editor
                    .shoot((way * along + Vec3::Y * 10.0).into(), Vec3::NEG_Y)
                    .unwrap()
                    .1
            };
            let wanted = if shape == BlockShape::Ramp {
                [0.3, 1.7]
            } else {
                [0.5, 1.75]
            };
            assert!(
                vec2(height(0.6), height(3.4)).abs_diff_eq(wanted.into(), 0.01),
                "{shape:?} towards {way}"
            );
        }
    }
}

#[test]
fn a_doorway_is_cut_through_a_wall_and_spares_the_floor() {
    let mut editor = room();
    editor.block("Wall", BlockShape::Box, [0.0; 3], [8.0, 4.0, 0.5]);
    editor.select([]);
    editor.perform("CutBlocks");
    editor.drag3([-1.0, 2.5, 0.25], [1.0, 0.2, 0.25]);
    let through = |editor: &Editor, x, y| editor.shoot([x, y, 5.0], Vec3::NEG_Z).is_none();
    assert_eq!(
        [(0.0, 0.05), (0.9, 2.4), (1.1, 1.0), (0.0, 2.6)].map(|(x, y)| through(&editor, x, y)),
        [true, true, false, false]
    );
    for (way, name, distance) in [
        (Vec3::X, "Wall", 1.0),
        (Vec3::Y, "Wall", 1.5),
        (Vec3::NEG_Y, "Floor", 1.0),
    ] {
        assert_eq!(
            editor.shoot([0.0, 1.0, 0.0], way),
            Some((name.into(), distance)),
            "the hole is lined"
        );
    }

    editor.set("Transform3d", "position", json!([2.5, 0, 0]));
    assert_eq!([0.0, 2.5].map(|x| through(&editor, x, 1.0)), [false, true]);
    editor.perform("Delete");
    assert!(!through(&editor, 2.5, 1.0));
}

#[test]
fn a_cut_block_is_closed_and_holds_the_volume_that_is_left() {
    let mut editor = room();
    editor.submit(tree::set_hidden(&editor, &[editor.id("Floor")], true));
    // Two holes that overlap, with three sides in common; one is mirrored.
    for (x, mirror) in [(0.0, 1), (0.5, -1)] {
        editor.block("Hole", BlockShape::Box, [x, 1.0, 0.0], [1.0, 1.0, 9.0]);
        editor.set("Block", "subtract", json!(true));
        editor.set("Transform3d", "scale", json!([mirror, 1, 1]));
    }
    editor.block("Cube", BlockShape::Box, [0.0; 3], [4.0; 3]);
    let (object, look) = editor.world().unwrap().space().objects().next().unwrap();
    let corners = Vec::from_iter(
        look.geometry
            .corners()
            .map(|corner| object.matrix.transform_point3(corner) + vec3(7.0, 3.0, 5.0)),
    );
    let volume: f32 = corners
        .as_chunks()
        .0
        .iter()
        .map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0)
        .sum();
    assert!((volume - (64.0 - 1.5 * 4.0)).abs() < 0.01, "{volume}");
}

fn placed(editor: &Editor, group: &str) -> Vec<(Vec3, f32)> {
    let children = editor.scene().unwrap().children(Some(editor.id(group)));
    children
        .map(|piece| (piece.transform3d().position, piece.transform3d().rotation.y))
        .collect()
}

#[test]
fn the_grid_brush_fills_cells_and_rings_a_room_with_walls() {
    let mut editor = room();
    editor.perform("KitTool");
    kit::take_piece(&mut editor, &path("models/crate.glb"));
    (editor.placing_mut().kit.cell, editor.placing_mut().kit.anchor) = (2.0, backlot_model::Anchor::Cells);
    for _ in 0..2 {
        editor.drag3([0.5, 0.0, 0.5], [5.5, 0.0, 3.5]);
    }
    assert_eq!(placed(&editor, "Crate group").len(), 6, "painting twice adds nothing");
    assert_near(placed(&editor, "Crate group")[5].0, [5.0, 0.0, 3.0]);
    editor.stroke(
        Pointer {
            shift: true,
            ..Pointer::at(editor.on([1.0, 0.0, 1.0]))
        },
        editor.on([1.0, 0.0, 3.0]),
        false,
    );
    assert_eq!(placed(&editor, "Crate group").len(), 4);

    kit::take_piece(&mut editor, &path("models/bench.glb"));
    assert_eq!(
        (editor.placing().kit.anchor, editor.placing().kit.cell),
        (backlot_model::Anchor::Cells, 2.0),
        "it is as low as a floor"
    );
    editor.placing_mut().kit.anchor = backlot_model::Anchor::Edges;
    editor.drag3([0.2, 0.0, 0.1], [5.8, 0.0, 4.2]);
    let walls = placed(&editor, "Bench group");
    assert!(
        walls.len() == 10
            && walls.contains(&(vec3(3.0, 0.0, 4.0), 0.0))
            && walls.contains(&(vec3(6.0, 0.0, 1.0), 90.0))
    );
    editor.perform("Undo");
    assert!(editor.scene().unwrap().find("Bench group").is_none());
}

#[test]
fn the_scatter_brush_keeps_its_spacing_and_varies_turn_and_scale() {
    let mut editor = room();
    editor.block("Stage", BlockShape::Box, [0.0; 3], [16.0, 1.0, 16.0]);
    editor.perform("ScatterTool");
    kit::take_piece(&mut editor, &path("models/bush.glb"));
    (
        editor.placing_mut().scatter.radius,
        editor.placing_mut().scatter.spacing,
    ) = (3.0, 1.0);
    let steps = editor.steps().0;
    editor.drag3([-2.0, 1.0, 0.0], [2.0, 1.0, 0.0]);
    let bushes = Vec::from_iter(
        editor
            .scene()
            .unwrap()
            .children(Some(editor.id("Bush group")))
            .map(|bush| bush.transform3d()),
    );
    assert!(bushes.len() > 12 && editor.steps().0 == steps + 1);
    for (index, bush) in bushes.iter().enumerate() {
        assert!((bush.position.y - 1.0).abs() < 1e-3 && (0.8..=1.2).contains(&bush.scale.x));
        assert!(
            bushes[..index]
                .iter()
                .all(|other| other.position.distance(bush.position) > 0.999)
        );
    }
    assert!(
        bushes
            .iter()
            .any(|bush| bush.scale != bushes[0].scale && bush.rotation != bushes[0].rotation)
    );
    editor.stroke(
        Pointer {
            shift: true,
            ..Pointer::at(editor.on([-2.0, 1.0, 0.0]))
        },
        editor.on([2.0, 1.0, 0.0]),
        false,
    );
    assert_eq!(placed(&editor, "Bush group"), []);
}

#[test]
fn a_cut_belongs_to_its_wall_and_a_lantern_turns_onto_another() {
    let mut editor = room();
    editor.block("Back", BlockShape::Box, [0.0, 0.0, -3.0], [8.0, 3.0, 0.5]);
    editor.block("Side", BlockShape::Box, [-4.0, 0.0, 0.0], [0.5, 3.0, 6.0]);
    editor.select([]);
    editor.perform("CutBlocks");
    editor.drag3([1.0, 0.1, -2.75], [2.0, 2.0, -2.75]);
    assert_eq!(editor.entity("Cut").parent, Some(editor.id("Back")));
    editor.perform("MoveTool");
    assert_eq!(editor.is_on("CutBlocks"), Some(false));

    editor.drop_at("prefabs/lantern.scene.json", [-1.0, 2.0, -2.75]);
    editor.drag3([-1.0, 2.0, -2.75], [-3.75, 2.0, 1.0]);
    assert_near(editor.place("Lantern"), [-3.75, 2.0, 1.0]);
    assert_near(editor.entity("Lantern").transform3d().rotation, [0.0, 90.0, 0.0]);
}

#[test]
fn scattered_copies_keep_clear_of_walls() {
    let mut editor = room();
    editor.block("Wall", BlockShape::Box, [0.0, 0.0, -1.25], [20.0, 4.0, 0.5]);
    kit::take_piece(&mut editor, &path("models/crate.glb"));
    editor.perform("ScatterTool");
    editor.placing_mut().scatter.spacing = 0.3;
    editor.drag3([0.0, 0.0, -0.5], [1.0, 1.0, -1.0]);
    let places = Vec::from_iter(
        editor
            .scene()
            .unwrap()
            .children(Some(editor.id("Crate group")))
            .map(|copy| copy.transform3d().position),
    );
    assert!(
        places.len() > 10 && places.iter().all(|at| at.y == 0.0 && at.z > -0.55),
        "{places:?}"
    );
}
