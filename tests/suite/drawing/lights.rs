//! 2D lights and their shadows.

use super::pictures::{capture, matches_reference};
use crate::support::making::*;
use crate::support::spatial::SpatialGestures;
use crate::support::*;
use backlot_document::components::{AmbientLight, Light2d};
use backlot_document::{Patch, SceneKind};
use backlot_model::tools::tiles::painting;
use backlot_model::viewport::{framing, hits};
use backlot_model::{Editor, Tool};
use backlot_world::{Focus, Frame, View, World, frame};
use glam::{Vec2, uvec2, vec2};
use image::RgbaImage;
use serde_json::{Value, json};

/// At scale 1, with the scene's origin at the top left.
const VIEW: View = View {
    centre: vec2(160.0, 90.0),
    zoom: 1.0,
    size: uvec2(320, 180),
};

fn lit(world: &World, view: View) -> Frame<'_> {
    let focus = Focus {
        lighting: true,
        ..Focus::default()
    };
    frame::editor_frame(world, view, focus)
}

/// A white scene in the dark.
fn night() -> Making {
    let mut making = Making::new(SceneKind::Flat);
    let scene = path("scenes/a.scene.json");
    let mut properties = making.document.scene(&scene).unwrap().properties.clone();
    properties.background = backlot_document::Color::WHITE;
    making.document.apply(&mut Patch::SceneProperties { scene, properties });
    making.add("Night", json!({ "AmbientLight": { "level": 0 } }));
    making
}

fn at(position: [i32; 2], mut components: Value) -> Value {
    components["Transform"]["position"] = json!(position);
    components
}

/// It is as bright at its rim as in its middle, and its shadows are sharp.
fn even(range: i32) -> Value {
    json!({ "range": range, "falloff": 0, "softness": 0 })
}

fn picture(making: &Making) -> RgbaImage {
    capture(&lit(&World::named(&making.document, None).unwrap(), VIEW))
}

fn red_at<const N: usize>(picture: &RgbaImage, places: [[u32; 2]; N]) -> [u8; N] {
    places.map(|[x, y]| picture.get_pixel(x, y).0[0])
}

#[test]
fn lights_fade_over_their_range_and_add_up_over_the_ambient_light() {
    let mut making = night();
    making.add("Night", json!({ "AmbientLight": { "level": 0.2, "color": "#ffffff" } }));
    let red = json!({ "color": "#ff0000", "intensity": 0.6, "range": 80 });
    making.add("Red", at([100, 90], json!({ "Light2d": red })));
    let blue = json!({ "color": "#0000ff", "intensity": 0.4, "range": 100, "falloff": 0 });
    making.add("Blue", at([180, 90], json!({ "Light2d": blue })));
    let picture = picture(&making);
    for (x, wanted) in [
        (5, [51, 51, 51]),
        (60, [128, 51, 51]),
        (100, [204, 51, 153]),
        (270, [51, 51, 153]),
    ] {
        let got = picture.get_pixel(x, 90).0;
        assert!(
            (0..3).all(|part| got[part].abs_diff(wanted[part]) <= 2),
            "{got:?} at {x}"
        );
    }
}

#[test]
fn a_cone_turns_with_its_entity() {
    let mut making = night();
    let cone = json!({ "kind": "cone", "angle": 90, "range": 80, "falloff": 0, "softness": 0 });
    making.add(
        "Lamp",
        at([160, 90], json!({ "Light2d": cone, "Transform": { "rotation": 90 } })),
    );
    let places = [[160, 150], [195, 130], [205, 130], [160, 40], [160, 175]];
    assert_eq!(red_at(&picture(&making), places), [255, 255, 0, 0, 0]);
}

#[test]
fn only_solid_colliders_that_do_not_carry_the_light_cast_shadows() {
    let behind = |collider: Value| {
        let mut making = night();
        making.add("Hero", at([60, 90], json!({ "Collider": { "offset": [20, 0] } })));
        making.add("Hero/Shield", at([40, 0], json!({ "Collider": {} })));
        making.add("Hero/Torch", json!({ "Light2d": even(250) }));
        let path = json!({ "points": [[0, -20, 0], [10, 0, 0], [0, 20, 0], [-10, 0, 0]], "closed": true });
        making.add("Thing", at([160, 90], json!({ "Collider": collider, "Path": path })));
        let [before, behind, beside] = red_at(&picture(&making), [[140, 90], [220, 90], [220, 150]]);
        assert_eq!([before, beside], [255; 2], "{collider}");
        behind
    };
    for shape in ["box", "circle", "capsule", "polygon", "hull", "chain", "path"] {
        assert_eq!(behind(json!({ "shape": shape })), 0, "{shape}");
    }
    for passes in [
        json!({ "sensor": true }),
        json!({ "one_way": true }),
        json!({ "shadows": false }),
    ] {
        assert_eq!(behind(passes.clone()), 255, "{passes}");
    }
}

/// Two rooms with a wall of one brick between them at x = 160, and a pillar and an even light in the left one.
fn rooms() -> Editor {
    let mut editor = blank_layer();
    editor.set_tool(painting::RECTANGLE);
    editor.drag(cell(-3, -3), cell(22, 14));
    editor.set_tool(Tool::ERASER);
    for y in 3..10 {
        editor.drag(cell(1, y), cell(9, y));
        editor.drag(cell(11, y), cell(18, y));
    }
    editor.set_tool(Tool::BRUSH);
    editor.click(cell(4, 5));
    editor.perform("AddLight2d");
    editor.set("Transform", "position", json!([120, 88]));
    for (field, value) in even(300).as_object().unwrap() {
        editor.set("Light2d", field, value.clone());
    }
    editor.select([editor.id("Ambient light")]);
    editor.set("AmbientLight", "level", json!(0));
    editor
}

/// For each place: whether it has its own colours, or is black.
fn seen<const N: usize>(editor: &Editor, places: [[u32; 2]; N]) -> [bool; N] {
    let world = editor.world().unwrap();
    let plain = capture(&frame::editor_frame(world, VIEW, Focus::default()));
    let lit = capture(&frame::editor_frame(world, VIEW, framing::focus(editor)));
    places.map(|[x, y]| {
        let is_seen = (0..3).all(|part| lit.get_pixel(x, y)[part].abs_diff(plain.get_pixel(x, y)[part]) <= 1);
        assert!(
            is_seen || lit.get_pixel(x, y).0 == [0, 0, 0, 255],
            "half lit at {x}, {y}"
        );
        is_seen
    })
}

#[test]
fn solid_tiles_show_their_faces_and_hide_what_is_behind() {
    let mut editor = rooms();
    let [room, face, next_room, rock, behind_pillar] = [[140, 120], [166, 88], [180, 88], [120, 10], [30, 88]];
    assert_eq!(
        seen(&editor, [room, face, next_room, rock, behind_pillar]),
        [true, true, false, false, false]
    );

    editor.choose(editor.id("Ground"));
    editor.set_tool(Tool::ERASER);
    editor.click(cell(10, 5));
    assert_eq!(seen(&editor, [next_room, rock]), [true, false]);
    editor.set("TileLayer", "shadows", json!(false));
    assert_eq!(seen(&editor, [rock, behind_pillar]), [true, true]);
    editor.perform("Undo");
    editor.perform("ShowLighting");
    assert_eq!(seen(&editor, [rock, behind_pillar]), [true, true]);
}

#[test]
fn a_torch_on_a_wall_lights_the_room_on_its_side() {
    let mut editor = rooms();
    editor.select([editor.id("Light")]);
    for (x, wanted) in [
        (160, [true, false]),
        (164, [true, false]),
        (173, [false, true]),
        (176, [false, true]),
    ] {
        editor.set("Transform", "position", json!([x, 96]));
        assert_eq!(seen(&editor, [[130, 120], [220, 120]]), wanted, "at {x}");
    }
}

#[test]
fn a_cave_with_a_torch_is_the_same_in_the_editor_the_game_and_its_pack() {
    let mut editor = rooms();
    editor.set("AmbientLight", "level", json!(0.2));
    editor.select([editor.id("Light")]);
    editor.perform("Delete");
    editor.perform("AddTorch");
    editor.set("Transform", "position", json!([104, 104]));
    editor.set("Light2d", "range", json!(130));
    let scene = editor.scene_path().unwrap().clone();
    let mut properties = editor.scene().unwrap().properties.clone();
    properties.background = backlot_document::Color([0xa0, 0x98, 0x88, 0xff]);
    editor.apply("Floor", vec![Patch::SceneProperties { scene, properties }]);
    editor.perform("AddConeLight");
    editor.set("Transform", "position", json!([290, 64]));
    editor.set("Transform", "rotation", json!(145));
    editor.perform("AddWall");
    editor.set("Transform", "position", json!([244, 96]));
    editor.set("Collider", "shape", json!("circle"));
    editor.select([editor.world().unwrap().camera().unwrap()]);
    editor.set("Transform", "position", json!([160, 90]));

    let game = with_frame(&begin(&editor), [640, 360], capture);
    matches_reference("tests/pictures/cave", &game);
    let view = View {
        zoom: 2.0,
        size: uvec2(640, 360),
        ..VIEW
    };
    assert!(capture(&lit(editor.world().unwrap(), view)) == game);
    let mut document = editor.document().clone();
    let settings = backlot_document::Settings {
        start_scene: editor.scene_path().cloned(),
        ..document.settings().clone()
    };
    document.apply(&mut Patch::Settings(settings.into()));
    let exported = backlot_sim::Game::new(World::named(&unpacked(&packed(&document)), None).unwrap());
    assert!(with_frame(&exported, [640, 360], capture) == game);
}

#[test]
fn what_is_unlit_keeps_its_colours_and_its_place_in_the_drawing_order() {
    let mut making = night();
    making.add(
        "Night",
        json!({ "AmbientLight": { "level": 0.25, "color": "#ffffff" } }),
    );
    let square = |fill: &str| json!({ "kind": "rectangle", "size": [40, 40], "fill": fill });
    making.add("Glow", json!({ "Unlit": {} }));
    making.add("Glow/Lava", at([100, 90], json!({ "DrawnShape": square("#c80000") })));
    making.add("Rock", at([130, 90], json!({ "DrawnShape": square("#500000") })));
    making.add(
        "Halo",
        at(
            [160, 90],
            json!({ "DrawnShape": square("#640000"), "Blend": { "mode": "add" }, "Unlit": {} }),
        ),
    );
    let got = red_at(
        &picture(&making),
        [[20, 90], [100, 90], [115, 90], [145, 90], [170, 90]],
    );
    let wanted = [64, 200, 20, 120, 164];
    assert!(
        got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1),
        "{got:?}"
    );
}

#[test]
fn flicker_goes_by_the_time_alone() {
    let mut making = night();
    making.add(
        "Torch",
        at([160, 90], json!({ "Light2d": { "flicker": 0.5, "falloff": 0 } })),
    );
    let world = World::named(&making.document, None).unwrap();
    let mut frame = lit(&world, VIEW);
    let mut renderer = super::pictures::renderer();
    let levels = [0.0, 0.3, 0.6, 0.9, 0.3].map(|seconds| {
        frame.seconds = seconds;
        red_at(&renderer.capture(&frame).unwrap().0, [[160, 90]])[0]
    });
    assert!(
        levels.iter().all(|level| *level >= 127) && levels[1] == levels[4],
        "{levels:?}"
    );
    assert!(
        levels.iter().max().unwrap() - levels.iter().min().unwrap() > 10,
        "{levels:?}"
    );
}

#[test]
fn a_script_changes_the_ambient_light() {
    let mut making = night();
    making.file(
        "scripts/dawn.rhai",
        "fn on_start() { let night = find(\"Night\"); night.AmbientLight.level = 0.5; }",
    );
    making.add("Dawn", json!({ "scripts/dawn.rhai": {}, "Camera": {} }));
    let mut game = making.game();
    let blue = |game: &backlot_sim::Game| with_frame(game, [32, 18], capture).get_pixel(4, 4).0[2];
    assert_eq!(blue(&game), 0);
    assert!(blue(game.run(&[], 2)).abs_diff(128) <= 1);
}

#[test]
fn a_frame_looks_only_at_the_lights_and_walls_near_the_view() {
    let mut editor = blank_layer();
    editor.set_tool(painting::RECTANGLE);
    editor.drag(cell(0, 8), cell(2047, 2055));
    assert!(lit(editor.world().unwrap(), VIEW).lighting.is_none());

    let mut world = editor.world().unwrap().clone();
    let mut ids = editor.fork_ids();
    for index in 0..5000 {
        let place = backlot_document::components::Transform::at(vec2(index as f32 * 200.0, 60.0));
        let entity = backlot_document::Entity::new(ids.fresh(), "Lamp")
            .with(place)
            .with(Light2d::default());
        let entity = entity.with(backlot_document::components::Collider::default());
        world.put(entity.id, Some(entity.into()), &mut Vec::new());
    }
    // The first frame makes no index.
    lit(&world, VIEW);
    let lighting = lit(&world, VIEW).lighting.unwrap();
    assert!(
        lighting.lamps.len() == 3 && lighting.visited < 1000,
        "{}",
        lighting.visited
    );
}

#[test]
fn the_first_light_brings_the_dark_and_its_handles_set_its_reach() {
    let mut editor = plain_editor();
    let before = editor.document().clone();
    editor.select([editor.id("Hero")]);
    editor.perform("AddConeLight");
    assert!(editor.entity("Ambient light").has::<AmbientLight>() && !editor.can("AddAmbientLight"));
    assert_eq!(editor.entity("Cone light").parent, Some(editor.id("Hero")));

    let from = editor.position("Hero");
    assert_eq!(hits::pick(&editor, from), Some(editor.id("Hero")));
    editor.drag(from + vec2(144.0, 0.0), from + vec2(100.0, 9.0));
    editor.drag(
        from + Vec2::from_angle(30f32.to_radians()) * 100.0,
        from + vec2(100.0, 100.0),
    );
    let light = editor.entity("Cone light").get::<Light2d>().unwrap();
    assert_eq!((light.range, light.angle, editor.steps().0), (100.0, 90.0, 3));
    editor.go_to_step(0);
    assert!(*editor.document() == before);
}
