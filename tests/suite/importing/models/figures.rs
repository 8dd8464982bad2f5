//! The entities that are made of a model's nodes: their ids, and how they follow its settings.

use super::gltf::{imported_gltf, triangle};
use super::{imported, imported_with};
use crate::importing::motions::rigged;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::Mesh;
use backlot_document::{Id, Model, ModelSettings, UpAxis, check};
use backlot_import::{Options, UNITS_ENTITY};
use backlot_model::Editor;
use backlot_model::edits::animation::playback;
use backlot_model::edits::assets::models;
use glam::Vec3;
use serde_json::{Value, json};

/// The id and the part of each entity that has a Mesh, from left to right.
fn identities(editor: &Editor) -> Vec<(Id, String)> {
    let scene = editor.scene().unwrap();
    let mut meshes: Vec<_> = scene.entities().filter(|entity| entity.has::<Mesh>()).collect();
    meshes.sort_by(|a, b| a.transform3d().position.x.total_cmp(&b.transform3d().position.x));
    meshes
        .iter()
        .map(|entity| (entity.id, entity.get::<Mesh>().unwrap().part.clone()))
        .collect()
}

/// Vehicles, each with a wheel at some x. Their meshes have no names.
fn vehicles(all: &[(&str, f32)]) -> Value {
    let mut file = triangle();
    let nodes = all.iter().enumerate().flat_map(|(at, (name, x))| {
        [
            json!({ "name": name, "children": [2 * at + 1] }),
            json!({ "name": "Wheel", "mesh": at, "translation": [x, 0, 0] }),
        ]
    });
    file["nodes"] = nodes.collect();
    file["meshes"] = vec![file["meshes"][0].clone(); all.len()].into();
    file
}

#[test]
fn namesakes_keep_their_ids_and_parts_when_nodes_are_added_and_reordered() {
    let (before, _) = imported_gltf(&vehicles(&[("Cart", 1.0), ("Wagon", 2.0)]));
    let (after, _) = imported_gltf(&vehicles(&[("Truck", 3.0), ("Wagon", 2.0), ("Cart", 1.0)]));
    assert_eq!(identities(&before), identities(&after)[..2]);
    assert_eq!(after.entity("Wheel (Wagon)").parent, Some(after.id("Wagon")));
    assert_eq!(check(after.document()), []);

    let obj = |objects: &[&str]| {
        let groups = objects
            .iter()
            .map(|name| format!("o {name}\ng Body\nf 1 2 3\ng Wheel\nf 3 2 1\n"));
        imported(&[(
            "a.obj",
            format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", String::from_iter(groups)).as_bytes(),
        )])
        .0
    };
    let [before, after] = [obj(&["Cart", "Wagon"]), obj(&["Truck", "Wagon", "Cart"])];
    for name in ["Wheel", "Wheel (Wagon)"] {
        assert_eq!(
            (before.id(name), before.entity(name).parent),
            (after.id(name), after.entity(name).parent)
        );
    }
}

#[test]
fn a_model_of_format_1_keeps_the_names_that_its_scenes_know() {
    let mut document = backlot_document::Document::new("");
    let bytes = vehicles(&[("Cart", 1.0), ("Wagon", 2.0)]).to_string().into_bytes();
    let model = Model::new(bytes, ModelSettings::default());
    document.apply(&mut backlot_document::Patch::put_asset(
        &path("a.gltf"),
        backlot_document::Asset::Model(model.clone()),
    ));
    backlot_import::read_models(&document);
    let content = model.content().unwrap();
    assert_eq!(content.nodes()[3].name, "Wheel 4");
    assert_eq!(Vec::from_iter(content.part_names()), ["Wheel", "Wheel 2"]);
}

#[test]
fn a_figure_has_the_same_ids_at_any_scale() {
    let file = rigged().to_string();
    let mut options = Options::default();
    options.scale = Some(0.01);
    let [plain, scaled] =
        [Options::default(), options].map(|options| imported_with(&[("a.gltf", file.as_bytes())], options).unwrap().0);
    assert_eq!(plain.id("Mast"), scaled.id("Mast"));
}

/// Changes a model's settings as a drag in the Inspector does.
fn resize(editor: &mut Editor, model: &str, scale: f32, up: UpAxis) {
    let old = editor.document().model(&path(model)).unwrap().settings().clone();
    for scale in [scale * 0.7, scale] {
        models::preview_settings(
            editor,
            &path(model),
            ModelSettings {
                scale,
                up,
                ..old.clone()
            },
        );
    }
    editor.commit("Change");
}

#[test]
fn scale_and_up_axis_resize_a_placed_figure_and_its_motion_in_one_step() {
    let (mut editor, _) = imported_gltf(&rigged());
    editor.perform("NewScene3d");
    editor.drop_at("models/a.gltf", [0.0; 3]);
    let before = editor.document().clone();
    resize(&mut editor, "models/a.gltf", 0.5, UpAxis::Z);
    let clip = path("clips/a-linear.clip.json");
    playback::choose_clip(&mut editor, &clip);
    playback::scrub(&mut editor, 1.0);
    let space = editor.world().unwrap().space();
    let corners = space.slots_of(editor.id("Sail")).flat_map(|slot| space.corners(slot));
    let highest = corners.max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    // In the file, the clip has taken this corner to 4, 0, 1.
    assert_near(highest - editor.place(UNITS_ENTITY), [2.0, 0.5, 0.0]);
    editor.perform("Undo");
    assert!(*editor.document() == before);
}

#[test]
fn a_figure_of_format_1_is_resized_too_and_so_is_an_unpacked_copy() {
    let mut editor = room();
    editor.drop_at("models/knight.glb", [0.0; 3]);
    assert!(editor.scene().unwrap().find(UNITS_ENTITY).is_none());
    let shin = editor.place("Right shin");
    resize(&mut editor, "models/knight.glb", 2.0, UpAxis::Y);
    assert_near(editor.place("Right shin"), (shin * 2.0).into());
    editor.perform("Unpack");
    resize(&mut editor, "models/knight.glb", 3.0, UpAxis::Y);
    assert_near(editor.place("Right shin"), (shin * 3.0).into());
    assert_eq!(check(editor.document()), []);
}

#[test]
fn the_prefab_of_a_still_model_follows_its_scale_and_up_axis() {
    let (mut editor, _) = imported(&[("spike.obj", b"v 0 0 0\nv 100 0 0\nv 0 0 300\nf 1 2 3\n")]);
    resize(&mut editor, "models/spike.obj", 0.01, UpAxis::Z);
    let bounds = editor.world().unwrap().space().bounds().unwrap();
    assert_near(bounds.max, [1.0, 3.0, 0.0]);
    assert_near(bounds.min, Vec3::ZERO.into());
}
