//! Setting a game up and tuning it, through the real interface.

use crate::support::driver::Driver;
use crate::support::*;
use backlot_document::check;
use backlot_document::components::{Camera, Collider, Platformer};
use backlot_sim::{Game, Variable};
use egui::{Event, Key, PointerButton};
use glam::vec2;

fn game(app: &Driver) -> &Game {
    app.editor().playing().unwrap().runner.game()
}

#[test]
fn rebind_jump_see_a_conflict_and_test_it() {
    let mut app = Driver::platformer();
    app.menu("Project", "Input and keys…");
    app.click("Replace Space of jump");
    app.key(Key::W);
    assert!(app.says("W is also bound to move_y"));
    app.click("Replace W of jump");
    // The key that an AZERTY keyboard has in the place of Q.
    app.0.event(Event::Key {
        key: Key::A,
        physical_key: Some(Key::Q),
        pressed: true,
        repeat: false,
        modifiers: Default::default(),
    });
    app.settle();
    assert!(!app.says("also bound") && app.has("jump is at 1"));
    app.0.key_up(Key::Q);
    app.click("Bind a control to jump");
    let area = app
        .rect("Press a key or a gamepad control, or click or scroll here")
        .center();
    for down in [true, false] {
        app.button(area, PointerButton::Secondary, down);
    }
    app.fill("Name of action 5", "hop");
    assert_eq!(
        app.editor().document().settings().actions[4].keys,
        ["KeyQ", "PadSouth", "Period", "MouseRight"]
    );
    assert_eq!(check(app.editor().document()), []);

    app.key(Key::F5);
    app.hold(Key::Space, 15);
    assert!(app.editor().position("Hero").y > 183.0);
    app.hold(Key::Q, 15);
    assert!(app.editor().position("Hero").y < 154.0);
}

#[test]
fn add_a_second_camera_preview_it_and_switch_to_it() {
    let mut app = Driver::platformer();
    app.menu("Add", "Add camera");
    app.fill("Height", "360");
    app.click("Camera preview");
    assert!(app.says("Looking through Camera 2"));
    app.key(Key::Escape);
    assert!(app.has("Viewport") && app.editor().entity("Camera 2").get::<Camera>().unwrap().height == 360.0);
    app.key(Key::F5);
    app.hold(Key::V, 3);
    assert_eq!(game(&app).camera(), Some(app.editor().id("Camera 2")));
}

#[test]
fn reshape_a_collider_and_put_it_on_a_layer_of_its_own() {
    let mut app = Driver::platformer();
    app.menu("Project", "Project settings…");
    app.scroll_to("Add layer");
    app.click("Add layer");
    app.click("layer meets Default");
    app.select("Hero");
    app.click("Platformer");

    app.click("Reshape");
    app.drag_in_scene(vec2(72.0, 178.0), vec2(72.0, 170.0));
    app.click("Layer");
    app.click("layer");
    app.menu("Project", "Project settings…");
    app.scroll_to("Add layer");
    app.fill("Name of layer 2", "ghost");
    let collider = app.editor().entity("Hero").get::<Collider>().unwrap();
    assert_eq!((collider.size, &*collider.layer), (vec2(10.0, 22.0), "ghost"));
    app.key(Key::F5);
    app.0.run_steps(15);
    assert!(app.editor().position("Hero").y > 200.0, "it falls through the ground");
}

#[test]
fn miss_a_jump_rewind_raise_the_jump_and_keep_it() {
    let mut app = Driver::platformer();
    app.select("Hero");
    app.fill("Jump height", "1");
    app.key(Key::F5);
    app.0.key_down(Key::D);
    app.play_until("the hero to reach the edge", |app| {
        app.editor().position("Hero").x >= 188.0
    });
    let takeoff = game(&app).ticks();
    app.hold(Key::Space, 30);
    app.0.run_steps(10);
    app.0.key_up(Key::D);
    app.click("Pause");
    let bar = app.rect("Time");
    app.drag(bar.center(), bar.left_center() + egui::vec2(40.0, 0.0));
    assert!((1..takeoff).contains(&game(&app).ticks()));
    let lowest = |app: &Driver| {
        app.editor().playing().unwrap().runner.trail()[1]
            .concat()
            .iter()
            .map(|at| at.y)
            .fold(0.0, f32::max)
    };
    assert!(lowest(&app) > 220.0);
    app.fill("Jump height", "40");
    assert!(lowest(&app) < 185.0);
    app.0.run_steps(200);
    assert!(!app.0.ctx.has_requested_repaint(), "a paused game is idle");

    app.click("Stop");
    assert!(app.has("Keep Hero: Platformer › Jump height: 1 → 40"));
    app.key(Key::Escape);
    app.menu("Project", "Keep changes from the last run…");
    app.click("Keep");
    assert_eq!(
        (
            app.editor().entity("Hero").get::<Platformer>().unwrap().jump_height,
            app.editor().position("Hero")
        ),
        (40.0, vec2(72.0, 184.0))
    );
}

#[test]
fn closing_in_a_changed_game_asks_first_and_a_run_is_saved_and_played_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = Driver::platformer();
    app.key(Key::F5);
    app.hold(Key::D, 50);
    app.click("Save the run as a replay…");
    app.answer(&folder.path().join("Ma partie"));
    let ticks = game(&app).ticks();
    let hash = game(&app).hash();
    app.menu("Project", "Play a replay…");
    app.answer(&folder.path().join("Ma partie.json"));
    app.play_until("the end of the replay", |app| game(app).ticks() >= ticks);
    assert_eq!(
        (game(&app).hash(), game(&app).variables()["coins"].clone()),
        (hash, Variable::Count(3))
    );

    app.select("Hero");
    app.fill("Jump height", "80");

    app.menu("File", "Close project");
    app.click("Keep");
    assert!(app.says("Save your changes?"));
}

#[test]
fn a_3d_game_is_made_from_the_add_menu_and_won_with_the_mouse() {
    let mut app = Driver::start(None);
    app.click("Empty 3D project");
    app.menu("Add", "Add first-person character");
    app.fill("Rotation Y", "0");
    let feet = app.editor().entity("Player").transform3d().position;
    app.click("Add");
    app.click("Physics");
    app.click("Add target for Fire");
    for (field, value) in [
        ("Position X", feet.x),
        ("Position Y", 0.0),
        ("Position Z", feet.z - 4.0),
    ] {
        app.fill(field, &value.to_string());
    }
    app.key(Key::F5);
    let view = app.rect("Game").center();
    app.click_at(view);
    assert!(
        game(&app).shots().next().is_none(),
        "the first click only takes the mouse"
    );
    app.0.event(Event::MouseMoved(egui::vec2(0.0, 70.0)));
    app.settle();
    app.click_at(view);
    assert_eq!(game(&app).variables()["won"], Variable::Flag(true));
    app.key(Key::Escape);
    app.click("Stop");
    assert!(app.editor().playing().is_none());
}
