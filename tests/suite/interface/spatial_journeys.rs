//! Building a 3D scene through the real interface.

use crate::support::driver::Driver;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{Block, Light};
use backlot_model::viewport::space;
use backlot_world::World;
use egui::{Key, PointerButton, vec2};
use glam::{Vec3, vec3};

fn empty_3d() -> Driver {
    let mut app = Driver::start(None);
    app.click("Empty 3D project");
    app
}

fn drag_asset(app: &mut Driver, label: &str, to: Vec3) {
    app.drag(app.rect(label).center(), app.at3(to));
}

#[test]
fn a_wall_with_a_doorway_and_lanterns_from_a_prefab_is_saved_and_reopened() {
    let mut app = empty_3d();
    let folder = tempfile::tempdir().unwrap();
    app.click("Draw blocks");
    app.fill("Height", "4");
    app.drag(app.at3(vec3(-6.0, 0.0, -0.5)), app.at3(vec3(6.0, 0.0, 0.0)));
    app.click("Cut a hole");
    app.drag(app.at3(vec3(-1.0, 2.5, 0.0)), app.at3(vec3(1.0, 0.1, 0.0)));
    assert_eq!(app.editor().shoot([0.0, 1.0, 3.0], Vec3::NEG_Z), None);
    app.key(Key::Escape);

    app.drop_file(&repository().join("projects/courtyard/models/lantern.glb"));
    drag_asset(&mut app, "lantern (model)", vec3(-3.0, 2.0, 0.0));
    app.add_component("Light");
    app.key(Key::Escape);
    app.select("Lantern");
    app.ctrl(Key::P);
    drag_asset(&mut app, "Lantern (prefab)", vec3(3.0, 2.0, 0.0));
    assert_near(app.editor().place("Lantern 2"), [3.0, 2.0, 0.0]);
    app.fill("Range", "3");
    assert!(app.says("Instance of Lantern · 1 override") && app.has("Range is overridden"));

    app.click("Open");
    app.select("Lantern");
    app.fill("Intensity", "9");
    app.ctrl(Key::S);
    app.answer(&folder.path().join("game"));
    let document = backlot_import::open_project(&folder.path().join("game")).unwrap().1;
    let world = World::named(&document, None).unwrap();
    let light = |name| {
        world
            .scene()
            .find(name)
            .unwrap()
            .get::<Light>()
            .map(|light| (light.intensity, light.range))
    };
    assert_eq!(
        [light("Lantern"), light("Lantern 2")],
        [Some((9.0, 8.0)), Some((9.0, 3.0))]
    );

    app.click("Close Lantern");
    app.select("Lantern 2");
    app.click("Range is overridden");
    app.click("Revert this");
    assert_eq!(app.editor().entity("Lantern 2").get::<Light>().unwrap().range, 8.0);
}

#[test]
fn the_mouse_orbits_pans_and_flies_without_touching_the_scene() {
    let mut app = empty_3d();
    let centre = app.rect("Viewport").center();
    let first = space::orbit(app.editor());
    let mut steer = |button, key: Option<Key>| {
        app.button(centre, button, true);
        if let Some(key) = key {
            app.hold(key, 20);
        } else {
            for step in 1..=4 {
                app.0.hover_at(centre + vec2(20.0, 0.0) * step as f32);
                app.0.step();
            }
        }
        app.button(
            centre + vec2(if key.is_none() { 80.0 } else { 0.0 }, 0.0),
            button,
            false,
        );
        app.settle();
        (space::orbit(app.editor()), space::viewpoint(app.editor()).position)
    };
    let (orbited, eye) = steer(PointerButton::Middle, None);
    assert!(orbited.target == first.target && orbited.yaw < first.yaw - 10.0);
    let (looked, same_eye) = steer(PointerButton::Secondary, None);
    assert!(looked.yaw < orbited.yaw - 10.0 && same_eye.distance(eye) < 0.01);
    let (_, raised) = steer(PointerButton::Secondary, Some(Key::E));
    assert!(
        raised.y > eye.y + 1.0 && app.editor().tool() == backlot_model::Tool::MOVE,
        "E flies, and is no shortcut"
    );
    assert!(app.editor().steps().0 == 0 && app.editor().selection().is_empty() && !app.has("Add box"));

    app.click("Top view");
    assert!(app.has("Top"));
    app.click("Four views");
    assert!(app.has("Front") && app.has("Right"));
    app.click_at(app.rect("Viewport 2").center() + vec2(-30.0, 30.0));
    assert_eq!(
        (space::pane(app.editor()), app.editor().names()),
        (1, vec!["Floor".into()])
    );
}

#[test]
fn a_material_is_made_edited_and_dropped_on_a_block() {
    let mut app = empty_3d();
    app.menu("File", "New material");
    assert!(app.has("Preview"));
    app.fill("Metallic", "1");
    drag_asset(&mut app, "Material (material)", Vec3::ZERO);
    let used = app
        .editor()
        .entity("Floor")
        .get::<Block>()
        .unwrap()
        .material
        .clone()
        .unwrap();
    assert_eq!(app.editor().document().material(&used).unwrap().metallic, 1.0);
    for _ in 0..2 {
        app.ctrl(Key::Z);
    }
    assert_eq!(app.editor().document().material(&used).unwrap().metallic, 0.0);
}

#[test]
fn every_3d_component_has_its_rows_and_the_menus_offer_only_what_suits() {
    let mut app = empty_3d();
    for descriptor in sample()
        .registry()
        .descriptors()
        .iter()
        .filter(|known| known.kind == Some(backlot_document::SceneKind::Spatial))
        .skip(1)
    {
        app.menu("Add", "Add empty entity");
        app.click("Add component");
        assert!(!app.has("Sprite"));
        app.enter(&descriptor.label);
        for field in descriptor
            .form
            .fields
            .iter()
            .filter(|field| field.applies(&descriptor.default.to_value()))
        {
            if (descriptor.name.as_str(), field.name.as_str()) == ("Mesh", "skin") {
                assert!(!app.has("Skin"), "only a model with several skins offers them");
                continue;
            }
            assert!(
                app.has(&field.label)
                    || app.has(&format!("Add to {}", field.label))
                    || app.has(&format!("{} Z", field.label)),
                "{}.{}",
                descriptor.name,
                field.name
            );
        }
        app.key(Key::Delete);
    }
    app.click("Add");
    assert!(app.has("Add stairs") && !app.has("Add tile layer"));
}
