//! Keying, scrubbing and rigging through the real interface.

use crate::editing::parts;
use crate::support::driver::Driver;
use crate::support::spatial::SpatialGestures;
use crate::support::*;
use backlot_document::components::{Bone, Mesh, Sprite};
use backlot_document::{Ease, Store, check};
use backlot_model::Editor;
use backlot_model::edits::create::adding;
use backlot_model::viewport::framing;
use backlot_world::World;
use egui::{Key, PointerButton, Pos2, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{Vec3, vec2};

/// A time of a clip that is shown whole, in a row of keys; row 0 has those of all tracks.
fn spot(app: &Driver, time: f32, row: f32) -> Pos2 {
    let ruler = app.rect("Ruler");
    let length = app.editor().clip().unwrap().1.length;
    pos2(
        ruler.left() + ruler.width() * (time / length + 0.03) / 1.28,
        ruler.bottom() + 20.0 * row + 10.0,
    )
}

fn scrub(app: &mut Driver, time: f32) {
    app.drag(spot(app, 0.0, -1.0), spot(app, time, -1.0));
}

fn times(app: &Driver) -> Vec<f32> {
    app.editor().clip().unwrap().1.tracks[0]
        .keys
        .iter()
        .map(|key| key.time)
        .collect()
}

fn open(editor: &Editor, folder: &std::path::Path) -> Driver {
    Store::create(folder, editor.document()).unwrap();
    editor.view().save(folder).unwrap();
    Driver::start(Some(folder))
}

#[test]
fn key_a_lift_scrub_it_move_its_keys_bend_its_curve_and_reopen_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = crate::gameplay::stepping::level(&[[0, 10, 9, 10]]);
    editor.submit(adding::place_sprite(
        &editor,
        &path("images/lift.png"),
        0,
        backlot_model::Pointer::at(vec2(192.0, 156.0)),
    ));
    framing::set_eye(
        &mut editor,
        backlot_model::Eye {
            centre: vec2(192.0, 130.0),
            zoom: 3.0,
        },
    );
    let mut app = open(&editor, folder.path());
    let rest = editor.position("Lift");
    app.select("Lift");
    app.click("Key Position");
    scrub(&mut app, 1.0);
    app.drag_in_scene(rest, rest - vec2(0.0, 48.0));
    let steps = app.editor().steps();
    let height = |app: &Driver| rest.y - app.editor().position("Lift").y;
    scrub(&mut app, 0.5);
    assert_eq!((height(&app), app.editor().steps()), (24.0, steps));
    app.key(Key::Period);
    assert_eq!(height(&app).round(), 26.0);
    app.key(Key::Comma);
    app.key(Key::K);
    assert_eq!(times(&app), [0.0, 0.5, 1.0]);

    app.drag(spot(&app, 0.5, 1.0), spot(&app, 0.3, 1.0));
    assert_eq!(times(&app), [0.0, 0.3, 1.0]);
    app.drag(spot(&app, 0.15, 3.0), spot(&app, 1.1, 1.0));
    app.drag(
        spot(&app, 1.0, 0.0) + egui::vec2(11.0, 0.0),
        spot(&app, 0.8, 0.0) + egui::vec2(11.0, 0.0),
    );
    assert_eq!(times(&app), [0.0, 0.3, 0.8]);
    app.click_at(spot(&app, 0.3, 1.0));
    app.key(Key::Delete);
    assert_eq!(times(&app), [0.0, 0.8]);

    app.click("Curves");
    scrub(&mut app, 0.4);
    let handle = app.rect("Handle after key 1").center();
    app.drag(handle, handle + egui::vec2(0.0, -40.0));
    assert!(height(&app) > 28.0 && app.editor().clip().unwrap().1.tracks[0].keys[0].ease == Ease::Bezier);
    app.key(Key::Space);
    assert!(app.editor().timeline().is_running() && app.editor().timeline().time() > 0.42);
    app.key(Key::Space);
    app.0.run_steps(200);
    assert!(!app.0.ctx.has_requested_repaint());

    for down in [true, false] {
        app.button(spot(&app, 0.6, -1.0), PointerButton::Secondary, down);
    }
    app.settle();
    app.click("Add an event here");
    app.fill("Name of event 1", "bell");
    app.ctrl(Key::S);
    let saved = Store::open(folder.path()).unwrap().1;
    assert!(
        saved == *app.editor().document()
            && saved.clip(app.editor().clip().unwrap().0).unwrap().events[0].name == "bell"
    );
}

#[test]
fn rig_a_figure_pose_it_and_put_a_motion_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = crate::editing::skeletons::figure();
    while editor.scene().unwrap().find("Skeleton").is_some() {
        assert!(editor.can("Undo"), "the skeleton outlasts the history");
        editor.perform("Undo");
    }
    framing::set_eye(
        &mut editor,
        backlot_model::Eye {
            centre: vec2(200.0, 72.0),
            zoom: 4.0,
        },
    );
    let mut app = open(&editor, &folder.path().join("game"));
    app.click("Draw bones");
    app.drag_in_scene(vec2(200.0, 56.0), vec2(200.0, 24.0));
    app.drag_in_scene(vec2(184.0, 56.0), vec2(184.0, 88.0));
    app.click_at(app.at(vec2(184.0, 120.0)));
    app.click("Pose");
    scrub(&mut app, 0.5);
    app.drag_in_scene(vec2(184.0, 120.0), vec2(160.0, 96.0));
    let foot = |app: &Driver| {
        app.editor()
            .world()
            .unwrap()
            .bone(app.editor().id("Left shin bone"))
            .unwrap()[1]
            .truncate()
    };
    assert!(foot(&app).distance(vec2(160.0, 96.0)) < 0.5 && app.has("Left thigh bone › Rotation"));
    app.click("Rest");
    assert!(foot(&app).distance(vec2(184.0, 120.0)) < 0.01);

    std::fs::write(folder.path().join("kick.bvh"), crate::importing::motions::KICK).unwrap();
    app.drop_file(&folder.path().join("kick.bvh"));
    assert!(app.says("3 of 3 follow"));
    app.click("Make the clip");
    scrub(&mut app, 0.5);
    assert!(foot(&app).x > 215.0 && check(app.editor().document()).is_empty());
}

#[test]
fn add_a_state_and_a_transition_and_see_them_light_up() {
    let mut app = Driver::platformer();
    app.select("Hero");
    app.click_at(app.0.get_by_role_and_label(egui::Role::Tab, "States").rect().center());
    app.click("Add a state");
    app.click("Idle");
    app.fill("Name of the state", "Cheer");
    app.drag(
        app.rect("New transition from Any state").center(),
        app.rect("State Cheer").center(),
    );
    app.click("Add a condition");
    app.click("Parameter 1");
    app.click("coins");
    for _ in 0..3 {
        app.click("Try it sooner than the one before");
    }
    app.key(Key::F5);
    let lit = |app: &Driver| {
        let on = |name: &&str| {
            app.0.get_by_label(&format!("State {name}")).accesskit_node().toggled()
                == Some(egui::accesskit::Toggled::True)
        };
        ["Idle", "Run", "Jump", "Cheer"].into_iter().find(on)
    };
    app.hold(Key::D, 15);
    assert_eq!(lit(&app), Some("Run"));
    app.hold(Key::D, 35);
    assert_eq!(lit(&app), Some("Cheer"));
}

#[test]
fn click_frames_into_a_strip_and_reorder_them() {
    let mut app = Driver::platformer();
    app.select("Goal");
    app.click("New clip");
    app.click("Frames");
    for frame in ["Add frame 1", "Add frame 2", "Add frame 0"] {
        app.click(frame);
    }
    app.drag(
        app.rect("Picture 3 of the clip").center(),
        app.rect("Picture 1 of the clip").center(),
    );
    app.fill("Milliseconds of picture 2", "300");
    app.click("Picture 3 of the clip");
    assert_eq!(
        (times(&app), app.editor().entity("Goal").get::<Sprite>().unwrap().frame),
        (vec![0.0, 0.1, 0.4], 2)
    );
}

#[test]
fn place_an_animated_model_put_a_sword_in_its_hand_and_play() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = Driver::start(None);
    app.click("Empty 3D project");
    app.drop_file(&repository().join("projects/courtyard/models/knight.glb"));
    app.drag(app.rect("knight (model)").center(), app.at3(Vec3::ZERO));
    assert!(app.says("Instance of knight"));
    app.menu("File", "New material");
    let chest = app.at3(app.editor().place("Spine") + Vec3::Y * 0.15);
    app.drag(app.rect("Material (material)").center(), chest);
    assert!(app.editor().entity("Skin").get::<Mesh>().unwrap().material.is_some());
    app.command("Add box");
    app.select("Box");
    app.key(Key::F2);
    app.enter("Sword");
    app.command("Attach to the nearest bone");
    let parent = |app: &Driver| {
        let editor = app.editor();
        let parent = editor.entity("Sword").parent.unwrap();
        editor.scene().unwrap().get(parent).unwrap().clone()
    };
    assert!(parent(&app).has::<Bone>() && parent(&app).part.is_some());

    app.fill("Filter", "d");
    app.drag(app.row("Sword").center(), app.row("Right hand").center());
    assert_eq!(parent(&app).name, "Right hand");
    app.select("Right hand");
    app.key(Key::F2);
    app.enter("Sword hand");
    assert!(app.says("Part of knight ·"));

    app.ctrl(Key::S);
    app.answer(&folder.path().join("game"));
    let saved = backlot_import::open_project(&folder.path().join("game")).unwrap().1;
    assert_eq!(check(&saved), []);
    let world = World::named(&saved, None).unwrap();
    assert!(world.scene() == app.editor().scene().unwrap() && app.editor().entity("knight").prefab.is_some());

    let grip = |app: &Driver| app.editor().place("Sword").distance(app.editor().place("Sword hand"));
    let (rest, grip_at_rest) = (app.editor().place("Sword"), grip(&app));
    app.key(Key::F5);
    app.play_until("the sword to move", |app| {
        app.editor().place("Sword").distance(rest) > 0.005
    });
    assert!((grip(&app) - grip_at_rest).abs() < 1e-3);
}

#[test]
fn problems_offers_to_leave_an_entity_whose_part_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = parts::editing(parts::yard(), 1);
    editor.select([editor.id("Hand")]);
    editor.perform("AddEmpty");
    editor.open_scene(&path(parts::ROBOT));
    editor.select([editor.id("Hand")]);
    editor.perform("Delete");
    let mut app = open(&editor, folder.path());
    app.click("Problems (1)");
    assert!(app.says("the part of Robot that it was under is gone"));
    app.click("Leave it there");
    assert_eq!(check(app.editor().document()), []);
}
