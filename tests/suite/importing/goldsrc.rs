//! GoldSrc models, on one that the tests write; and blends, bone sliders and hit boxes.

use crate::importing::models::{imported, refusal};
use crate::support::bytes::{Bytes, bytes};
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{HitBox, Mesh};
use backlot_document::{Alpha, Playback, check};
use backlot_model::edits::animation::{keying, playback};
use backlot_model::edits::components::{bodies, fields};
use backlot_model::edits::create::presets;
use backlot_model::{Editor, Preset, builtin_commands};
use backlot_sim::Variable;
use backlot_sim::components::Health;
use backlot_world::Finish;
use serde_json::json;

fn header(kind: &[u8]) -> Bytes {
    bytes().raw(kind).ints(&[10]).zeros(236)
}

/// The frames of both bones, in which the head's height has these values, in tenths.
fn nodding(values: &[i16]) -> Bytes {
    bytes()
        .zeros(12)
        .shorts(&[0, 0, 12, 0, 0, 0])
        .raw(&[values.len() as u8, 3])
        .shorts(values)
}

/// A post with a head 40 units up, and its companions for textures and for one sequence.
pub fn files() -> [Vec<u8>; 3] {
    let mut main_file = header(b"IDST");
    let bone = |name, parent, height| {
        bytes()
            .text(name, 32)
            .ints(&[parent, 0, -1, -1, -1, -1, -1, -1])
            .floats(&[0.0, 0.0, height, 0.0, 0.0, 0.0])
            .floats(&[0.1; 6])
            .0
    };
    let bones = main_file.add(Bytes([bone("Root", -1, 0.0), bone("Head", 0, 40.0)].concat()));
    let controller = main_file.add(bytes().ints(&[1, 0x20]).floats(&[-90.0, 90.0]).ints(&[0, 0]));
    let boxes = main_file.add(
        bytes()
            .ints(&[0, 2])
            .floats(&[-5.0, -5.0, 0.0, 5.0, 5.0, 30.0])
            .ints(&[1, 1])
            .floats(&[-5.0, -5.0, 0.0, 5.0, 5.0, 30.0]),
    );
    let event = main_file.add(bytes().ints(&[1, 1004, 0]).text("step", 64));
    let still = main_file.add(bytes().zeros(24));
    let walk = main_file.add(nodding(&[0, 100]));
    let aim = main_file.add(bytes().zeros(24).raw(&nodding(&[200]).0));
    let sequence = |name, [looping, events, blends, data, group]: [i32; 5], far: f32| {
        let head = bytes()
            .text(name, 32)
            .floats(&[10.0])
            .ints(&[looping, 0, 0, events, event, 3, 0, 0, 0, 0])
            .floats(&[far, 0.0, 0.0]);
        head.zeros(32)
            .ints(&[blends, data])
            .zeros(28)
            .ints(&[group])
            .zeros(16)
            .0
    };
    let all = [
        ("idle", [1, 0, 1, still, 0], 0.0),
        ("walk", [1, 1, 1, walk, 0], 20.0),
        ("aim", [0, 0, 2, aim, 0], 0.0),
        ("wave", [0, 0, 1, 244, 1], 0.0),
    ];
    let sequences = main_file.add(Bytes(
        all.into_iter()
            .flat_map(|(name, numbers, far)| sequence(name, numbers, far))
            .collect(),
    ));

    let points = main_file.add(bytes().floats(&[
        0.0, -5.0, 0.0, 0.0, -5.0, 30.0, 0.0, 5.0, 30.0, 0.0, 5.0, 0.0, 1.0, 0.0, 0.0,
    ]));
    let mut model = |name, bone: u8, count: i16, order: [i16; 4]| {
        let bones = main_file.add(bytes().raw(&[bone; 4]));
        let corners = order.map(|at| [at, 0, at / 2 * 2, at % 3]);
        let strip = main_file.add(bytes().shorts(&[count]).shorts(corners.as_flattened()).shorts(&[0]));
        let mesh = main_file.add(bytes().ints(&[2, strip, 0, 0, 0]));
        bytes()
            .text(name, 64)
            .ints(&[0, 0, 1, mesh, 4, bones, points, 1, bones, points + 48, 0, 0])
            .0
    };
    let models = [
        model("trunk", 0, -4, [0, 1, 2, 3]),
        model("bare", 1, 4, [0, 1, 3, 2]),
        bytes().text("blank", 112).0,
        model("cap", 1, 4, [0, 1, 3, 2]),
    ];
    let models = main_file.add(Bytes(models.concat()));
    let part = |name, count, first: i32| bytes().text(name, 64).ints(&[count, 1, models + first * 112]).0;
    let parts = main_file.add(Bytes(
        [part("body", 1, 0), part("heads", 1, 1), part("hats", 2, 2)].concat(),
    ));
    let attachment = main_file.add(bytes().zeros(32).ints(&[0, 1]).floats(&[10.0, 0.0, 0.0]).zeros(36));
    main_file.set(140, &[2, bones, 1, controller, 2, boxes, 4, sequences]);
    main_file.set(204, &[3, parts, 1, attachment]);

    let mut pictures = header(b"IDST");
    let pixels = pictures.add(bytes().raw(&[0, 1, 1, 255]).raw(&[200, 40, 40, 40, 40, 200]).zeros(762));
    let textures = pictures.add(
        bytes()
            .text("Plain.bmp", 64)
            .ints(&[0, 2, 2, pixels])
            .text("Holed.bmp", 64)
            .ints(&[0x40, 2, 2, pixels]),
    );
    let skins = pictures.add(bytes().shorts(&[0, 1]));
    pictures.set(180, &[2, textures, pixels, 1, 2, skins]);
    [main_file.0, pictures.0, header(b"IDSQ").raw(&nodding(&[-100]).0).0]
}

pub fn post() -> Editor {
    let [model, pictures, group] = files();
    let (editor, warnings) = imported(&[("Post.MDL", &model), ("postt.mdl", &pictures), ("post01.mdl", &group)]);
    assert_eq!((warnings, check(editor.document())), (Vec::new(), Vec::new()));
    editor
}

fn head_at(editor: &mut Editor, clip: &str, time: f32) -> f32 {
    playback::choose_clip(editor, &path(&format!("clips/post-{clip}.clip.json")));
    playback::scrub(editor, time);
    (editor.place("Head").y / 0.0254 * 10.0).round() / 10.0
}

#[test]
fn a_model_stands_upright_in_metres_with_its_parts_skins_and_attachments() {
    let mut editor = post();
    assert_near(editor.place("Attachment 1"), [0.0, 40.0 * 0.0254, -0.254]);
    assert_eq!(
        editor.shoot([0.0, 0.3, -2.0], glam::Vec3::Z),
        Some(("body".into(), 2.0))
    );
    let corners: Vec<_> = editor
        .world()
        .unwrap()
        .space()
        .objects()
        .flat_map(|(_, look)| look.geometry.corners())
        .collect();
    assert!(
        corners.len() == 12
            && corners
                .chunks(3)
                .all(|triangle| (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).x > 0.0)
    );
    assert_eq!(
        (
            editor.entity("hats").hidden,
            &*editor.entity("hats").get::<Mesh>().unwrap().part
        ),
        (true, "cap")
    );
    let alpha = |editor: &Editor| {
        let (_, look) = editor
            .world()
            .unwrap()
            .space()
            .objects()
            .find(|(object, _)| object.id == editor.id("body"))
            .unwrap();
        assert!(matches!(look.finishes[..], [Finish::Asset(_)]));
        let material = look.finishes[0].material(editor.document());
        (
            material.alpha,
            editor
                .document()
                .image(material.texture.as_ref().unwrap())
                .unwrap()
                .pixels()
                .unwrap()
                .get_pixel(1, 1)[3],
        )
    };
    assert_eq!(alpha(&editor), (Alpha::Opaque, 255));
    editor.select([editor.id("body")]);
    editor.set("Mesh", "skin", json!(1));
    assert_eq!(alpha(&editor), (Alpha::CutOut, 0));
}

#[test]
fn the_inspector_offers_a_models_skins() {
    let folder = tempfile::tempdir().unwrap();
    backlot_document::Store::create(&folder.path().join("post"), post().document()).unwrap();
    let mut app = crate::support::driver::Driver::start(Some(&folder.path().join("post")));
    app.fill("Filter", "body");
    app.select("body");
    app.fill("Skin", "1");
    assert_eq!(app.editor().entity("body").get::<Mesh>().unwrap().skin, 1);
}

#[test]
fn sequences_are_clips_with_events_a_ground_speed_and_blends() {
    let mut editor = post();
    let walk = editor
        .document()
        .clip(&path("clips/post-walk.clip.json"))
        .unwrap()
        .clone();
    assert_eq!(
        (walk.length, walk.playback, &*walk.events[0].name, walk.events[0].time),
        (0.2, Playback::Loop, "event 1004 step", 0.1)
    );
    assert!((walk.pace - 2.54).abs() < 1e-4);
    editor.select([editor.id("Post")]);
    assert_eq!(
        [("walk", 0.05), ("walk", 0.2), ("wave", 0.0), ("aim", 0.0)].map(|(clip, time)| head_at(
            &mut editor,
            clip,
            time
        )),
        [45.0, 50.0, 30.0, 40.0]
    );
    editor.set("Animator", "blend", json!([0.25, 0]));
    assert_eq!(head_at(&mut editor, "aim", 0.0), 45.0);
}

#[test]
fn a_controller_is_a_slider_that_can_be_keyed_and_does_the_same_in_the_game() {
    let mut editor = post();
    editor.select([editor.id("Controller 0")]);
    playback::scrub(&mut editor, 0.0);
    keying::toggle_key(&mut editor, "BoneSlider", "value");
    playback::scrub(&mut editor, 0.2);
    editor.set("BoneSlider", "value", json!(180));
    for (time, side) in [(0.0, [0.0, -1.0]), (0.05, [-1.0, -1.0]), (0.15, [-1.0, 0.0])] {
        playback::scrub(&mut editor, time);
        let side = glam::Vec2::from(side).normalize() * 0.254;
        assert_near(editor.place("Attachment 1"), [side.x, 1.016, side.y]);
    }
    let mut game = begin(&editor);
    for _ in 0..9 {
        game.step(&Default::default());
    }
    assert_near(
        game.picture()
            .scene()
            .matrix3d(Some(editor.id("Attachment 1")))
            .translation
            .into(),
        [-0.254, 1.016, 0.0],
    );
}

#[test]
fn fire_tells_the_body_part_and_passes_the_collider_between_hit_boxes() {
    let mut editor = post();
    editor.perform("NewScene3d");
    presets::add(&mut editor, Preset::Agent(backlot_document::components::MindKind::Prey));
    editor.set("Transform3d", "position", json!([0, 0, -4]));
    editor.set("Health", "full", json!(10));
    editor.submit(bodies::set_body(&editor, &path("scenes/post.scene.json")));
    editor.select([editor.id("Hit box: head")]);
    editor.set("HitBox", "damage", json!(4));
    editor.select([]);
    presets::add(&mut editor, Preset::Empty);
    editor.submit(fields::add_component(&editor, "Fire"));
    let gun = editor.id("Empty");
    let prey = editor.id("Prey");
    assert!(editor.entity("Prey").has::<Health>());
    for (height, part, left) in [(0.4, "chest", 9), (0.85, "", 10), (1.4, "head", 6)] {
        editor.set("Transform3d", "position", json!([0, height, 0]));
        let mut game = begin(&editor);
        game.step(&input(&["fire"]));
        assert_eq!(
            (&game.variables()["hit_part"], game.shots().next().unwrap().by),
            (&Variable::Text(part.into()), gun)
        );
        let mut runner = backlot_sim::Runner::new(game, Default::default());
        runner.prompt("this.health_left", Some(prey));
        assert_eq!(runner.take_notes()[0].text, left.to_string());
    }
}

#[test]
fn any_skeleton_takes_hit_boxes() {
    let mut editor = Editor::new(
        courtyard(),
        Default::default(),
        backlot_document::IdSource::seeded(1),
        builtin_commands(),
    );
    editor.select([editor.id("Hips")]);
    editor.perform("AddHitBoxes");
    assert_eq!(
        editor
            .entity("Left shin")
            .get::<HitBox>()
            .map(|hit_box| (&*hit_box.part, hit_box.size.y)),
        Some(("left shin", 0.36))
    );
    editor.perform("Undo");
    assert!(!editor.entity("Left shin").has::<HitBox>());
}

#[test]
fn missing_companions_are_warned_of_and_damage_is_refused_with_its_cause() {
    let [model, pictures, group] = files();
    let (editor, warnings) = imported(&[("post.mdl", &model)]);
    assert!(
        warnings[0].contains("postT.mdl")
            && warnings[1].contains("post01.mdl")
            && editor.document().clip(&path("clips/post-walk.clip.json")).is_some()
    );
    for (file, words) in [
        (&pictures[..], "without the T"),
        (&group, "without the number"),
        (&model[..900], "cut short"),
        (b"IDPO", "not a GoldSrc model"),
    ] {
        assert!(refusal(&[("a.mdl", file)]).contains(words), "{words}");
    }
}
