//! Every control has a name for a screen reader, can be reached by keyboard, and lies within a small window.

use crate::support::driver::Driver;
use egui::Key;
use egui::accesskit::{Action, Role};
use egui_kittest::kittest::{NodeT, Queryable, by};
use std::collections::BTreeSet;

/// Adds what is wrong with the controls that show now.
fn audit(app: &mut Driver, place: &str, faults: &mut BTreeSet<String>) {
    let screen = app.0.ctx.content_rect();
    for node in app.0.query_all(by()) {
        let control = node.accesskit_node();
        let data = node.accesskit_node().data().clone();
        if !data.supports_action(Action::Click)
            || matches!(
                control.role(),
                Role::Label | Role::GenericContainer | Role::Window | Role::ScrollBar | Role::Splitter
            )
        {
            continue;
        }
        // The dock's own handles: the gaps between panels, and the bars behind their tabs.
        if control.role() == Role::Unknown && (node.rect().size().min_elem() <= 12.0 || node.rect().height() == 32.0) {
            continue;
        }
        let name = control.label().unwrap_or_default();
        let mut fault = |is: bool, what: &str| {
            if is {
                faults.insert(format!("{place}: {:?} {name:?} {what}", control.role()));
            }
        };
        fault(
            !name.chars().any(char::is_alphanumeric),
            &format!("at {:?} has no name", node.rect()),
        );
        fault(
            !data.supports_action(Action::Focus) && control.role() != Role::Canvas,
            "takes no focus",
        );
        fault(
            node.rect().right() > screen.right() + 1.0,
            "is off the right of the window",
        );
    }
    if let Some(folder) = std::env::var_os("SHOTS") {
        app.0
            .render()
            .unwrap()
            .save(std::path::Path::new(&folder).join(format!("{place}.png")))
            .unwrap();
    }
}

/// At 1280×720, in the light theme. `SHOTS` names a folder for a picture of each place.
fn tour(template: &str, places: &[&str]) {
    let mut app = Driver::start(None);
    let mut faults = BTreeSet::new();
    app.0.set_size([1280.0, 720.0].into());
    app.command("Light theme");
    audit(&mut app, "Start", &mut faults);
    app.click(template);
    assert!(app.rect("Viewport").area() > 0.43 * 1280.0 * 720.0);
    for place in places {
        match place.split_once(' ').unwrap_or_default() {
            ("select", name) => {
                app.fill("Filter", name);
                app.select(name);
            }
            ("tab", label) => app.click_at(app.0.get_by_role_and_label(Role::Tab, label).rect().center()),
            (_, command) => app.command(command),
        }
        audit(&mut app, &format!("{template} {place}"), &mut faults);
        if place.starts_with("ask") {
            app.key(Key::Escape);
        }
    }
    assert!(faults.is_empty(), "{}", Vec::from_iter(faults).join("\n"));
}

#[test]
fn in_2d() {
    tour(
        "Platformer",
        &[
            "select Ground",
            "select Coin 2",
            "select Lift",
            "select Hero",
            "tab States",
            "tab Console",
            "tab Problems",
            "tab History",
            "do Add lobby",
            "do New script",
            "do Project settings",
            "do Input and keys",
            "do Devices",
            "do Your own components",
            "do World view",
            "ask Export",
            "ask Preferences",
            "ask Keyboard shortcuts",
            "ask Script reference",
            "do Play together",
            "do Play this scene",
            "do Pause",
            "do Manual",
        ],
    );
}

#[test]
fn in_3d() {
    tour(
        "Theatre",
        &[
            "do Add box",
            "do Add point light",
            "do Add third-person character",
            "do Add predator",
            "tab States",
            "do New material",
            "do Four views",
        ],
    );
}

#[test]
fn tab_and_enter_alone_open_a_template_and_a_menu() {
    let mut app = Driver::start(None);
    let press = |app: &mut Driver, label: &str| {
        let has_focus = |app: &Driver| app.0.query_all_by_label(label).any(|node| node.is_focused());
        assert!(
            (0..200).any(|_| (app.0.key_press(Key::Tab), app.0.run_steps(2), has_focus(app)).2),
            "Tab never reaches {label}"
        );
        app.key(Key::Enter);
    };
    for label in [
        "Empty project",
        "Ground",
        "Use the starter tiles",
        "Add",
        "Add character",
    ] {
        press(&mut app, label);
    }
    assert!(app.editor().scene().unwrap().find("Character").is_some());
}

#[test]
fn the_side_panels_stay_usable_on_a_1080p_screen_at_200_percent() {
    let mut app = Driver::start(None);
    let mut faults = BTreeSet::new();
    app.0.set_pixels_per_point(2.0).run_steps(2);
    app.0.set_size([960.0, 510.0].into());
    app.settle();
    app.click("Empty project");
    app.command("Add character");
    audit(&mut app, "200 percent", &mut faults);
    assert_eq!(faults, BTreeSet::new());
    assert!(app.rect("Position X").width() > 60.0 && app.rect("Add an asset").right() < app.rect("Viewport").left());
}
