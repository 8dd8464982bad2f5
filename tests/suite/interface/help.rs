//! The tutorial, the tour and the manual.

use crate::drawing::pictures::matches_reference;
use crate::support::driver::Driver;
use crate::support::making::Playing;
use crate::support::*;
use backlot::Startup;
use egui::Key;

/// Does as the page says, and fails if the page names a control that this has not used.
struct Reader {
    app: Driver,
    used: Vec<String>,
}

impl Reader {
    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            // A submenu's name ends in an arrow.
            self.app.click(&if self.app.has(label) {
                (*label).into()
            } else {
                format!("{label} ⏵")
            });
            self.used.push((*label).into());
        }
    }

    fn press(&mut self, keys: &str) {
        match keys.strip_prefix("Ctrl+") {
            Some(key) => self.app.ctrl(Key::from_name(key).unwrap()),
            None => self.app.key(Key::from_name(keys).unwrap()),
        }
        self.used.push(keys.into());
    }

    fn add(&mut self, menu: &[&str], name: &str, to: glam::Vec2) {
        self.click(&[&["Add"], menu].concat());
        self.app.drag_in_scene(self.app.editor().position(name), to);
    }

    fn shoot(&mut self, name: &str) {
        self.app.0.remove_cursor();
        self.app.0.run_steps(200);
        self.app.settle();
        matches_reference(&format!("docs/tutorial/{name}"), &self.app.0.render().unwrap());
    }
}

#[test]
fn the_tutorial_is_true_and_its_pictures_are_current() {
    let mut reader = Reader {
        app: Driver::of(Startup {
            seed: Some(1),
            ..Default::default()
        }),
        used: Vec::new(),
    };
    reader.app.0.set_size([1280.0, 720.0].into());
    reader.app.settle();
    reader.click(&["Empty project", "Ground", "Use the starter tiles", "Rectangle"]);
    reader.app.drag_in_scene(cell(0, 9), cell(19, 10));
    reader.app.drag_in_scene(cell(13, 7), cell(19, 8));
    reader.shoot("ground");

    reader.add(&["Add character"], "Character", cell(2, 8));
    reader.add(&["Add pickup"], "Pickup", cell(5, 8));
    for keys in ["Ctrl+D", "Ctrl+D", "Ctrl+Z"] {
        reader.press(keys);
    }
    reader.add(&["Behaviour", "Add hazard"], "Hazard", cell(10, 8));
    reader.add(&["Add goal"], "Goal", cell(17, 6) - glam::Vec2::Y * 8.0);
    reader.shoot("things");
    reader.click(&["Add", "Screen UI", "Add counter", "Add", "Screen UI", "Add health bar"]);
    reader.shoot("screen");
    reader.press("U");

    reader.press("F5");
    reader.app.hold(Key::ArrowRight, 48);
    reader.press("F7");
    reader.click(&["Character"]);
    reader.app.fill("Jump height", "70");
    reader.press("F7");
    reader.app.0.key_down(Key::ArrowRight);
    reader.app.hold(Key::Space, 40);
    reader.app.0.run_steps(120);
    reader.app.0.key_up(Key::ArrowRight);
    let game = reader.app.editor().playing().unwrap().runner.game().clone();
    assert_eq!(
        (game.value("won"), game.value("coins"), game.value("health")),
        (true.into(), 2.into(), 3.into())
    );
    reader.shoot("won");
    reader.press("F8");
    reader.click(&["Keep"]);

    let folder = tempfile::tempdir().unwrap();
    reader.press("Ctrl+S");
    reader.app.answer(&folder.path().join("Fox"));
    reader.click(&["Export…", "Export to…"]);
    reader.app.answer(&folder.path().join("out"));
    assert!(reader.app.has("Run") && reader.app.editor().is_saved());
    reader.app.key(Key::Escape);
    reader.press("F1");
    let scene = std::fs::read_to_string(folder.path().join("Fox/scenes/level-1.scene.json")).unwrap();
    assert!(scene.contains(r#""jump_height": 70"#));

    let page = std::fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let unused = page
        .split("**")
        .skip(1)
        .step_by(2)
        .filter(|name| !reader.used.iter().any(|used| used == name));
    assert_eq!(Vec::from_iter(unused), ["Jump height", "Run the game"]);
}

#[test]
fn the_tour_comes_with_the_first_project_only_and_can_be_skipped() {
    let config = tempfile::tempdir().unwrap();
    let start = || {
        let mut app = Driver::of(Startup {
            config: Some(config.path().into()),
            ..Default::default()
        });
        app.settle();
        assert!(!app.has("Next"));
        app.click("Empty project");
        app
    };
    let mut app = start();
    app.click("Next");
    app.select("Ground");
    assert!(app.says("2 of 5") && app.has("Use the starter tiles"));
    app.click("Skip the tour");
    assert!(!app.has("Next"));
    let mut app = start();
    assert!(!app.has("Next"));
    app.menu("Help", "Take the tour");
    for _ in 0..4 {
        app.click("Next");
    }
    app.click("Open the tutorial");
    assert!(!app.has("Done") && app.says("Paint the ground"));
}

#[test]
fn the_tutorial_leaves_what_it_names_in_reach_in_a_small_window() {
    let config = tempfile::tempdir().unwrap();
    let mut app = Driver::of(Startup {
        config: Some(config.path().into()),
        ..Default::default()
    });
    app.0.set_size([1280.0, 720.0].into());
    app.settle();
    app.click("Tutorial");
    app.click("Empty project");
    app.click_at(app.row("Ground").center());
    app.click("Use the starter tiles");
    assert!(app.has("Terrains…") && app.says("Paint the ground") && !app.has("Skip the tour"));
    let viewport = app.rect("Viewport");
    let manual = app.rect("The page before");
    assert!(
        viewport.contains_rect(manual) && manual.left() > viewport.center().x - 20.0,
        "{manual:?} {viewport:?}"
    );
    app.click("Close the manual");
    assert!(app.has("Skip the tour"));
}

#[test]
fn f1_opens_the_page_for_what_is_under_the_pointer_and_the_manual_has_links_and_search() {
    let mut app = Driver::platformer();
    let asks = |app: &mut Driver, at: egui::Pos2, heading: &str| {
        app.0.hover_at(at);
        app.key(Key::F1);
        assert!(app.says(heading), "{heading}");
        app.click("Close the manual");
    };
    let viewport = app.rect("Viewport").center();
    let timeline = app.rect("Timeline").center();
    let row = app.row("Ground").center();
    asks(&mut app, row, "Your own components");
    asks(&mut app, timeline, "Paths");
    app.select("Ground");
    asks(&mut app, viewport, "Value layers and rules");
    app.key(Key::F1);
    app.fill("Search the manual", "JOIN code wrong");
    app.click("Network games › A lobby");
    app.scroll_to("saved games");
    app.click("saved games");
    assert!(app.says("Saved games and tables") && !app.says("What is protected"));
    app.click("The page before");
    assert!(app.says("What is protected"));
}
