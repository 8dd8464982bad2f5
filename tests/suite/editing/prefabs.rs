//! Prefabs: making, nesting, overriding and unpacking, in both kinds of scene.

use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{Camera, Light};
use backlot_document::{Document, Files, Id, check};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_model::edits::dropping;
use backlot_model::edits::entities::{overrides, tree};
use backlot_model::viewport::hits;
use backlot_model::{Editor, Overrides, Pointer, Preset};
use backlot_sim::Game;
use backlot_world::World;
use glam::vec2;
use serde_json::json;

const TORCH: &str = "prefabs/torch.scene.json";
const LEVEL: &str = "scenes/level-1.scene.json";

/// Three instances of a prefab that is a lantern with a light over it.
fn torches() -> Editor {
    let mut editor = room();
    editor.drop_at("models/lantern.glb", [-3.0, 0.0, 0.0]);
    editor.submit(tree::rename(&editor, &[editor.id("Lantern")], "Torch"));
    editor.perform("AddPointLight");
    editor.select([editor.id("Torch"), editor.id("Point light")]);
    editor.perform("MakePrefab");
    for x in [0.0, 3.0] {
        editor.drop_at(TORCH, [x, 0.0, 0.0]);
    }
    editor
}

fn light_of(editor: &Editor, instance: &str) -> Id {
    editor
        .scene()
        .unwrap()
        .branch(editor.id(instance))
        .find(|part| part.has::<Light>())
        .unwrap()
        .id
}

fn ranges(editor: &Editor) -> Vec<f32> {
    editor
        .scene()
        .unwrap()
        .descendants(None)
        .filter(|entity| entity.name == "Point light")
        .map(|light| light.get::<Light>().unwrap().range)
        .collect()
}

fn set_range(editor: &mut Editor, instance: &str, range: f32) {
    editor.select([light_of(editor, instance)]);
    editor.set("Light", "range", json!(range));
}

fn in_source(editor: &mut Editor, edit: impl FnOnce(&mut Editor)) {
    editor.open_scene(&path(TORCH));
    editor.select([editor.id("Point light")]);
    edit(editor);
    editor.open_scene(&path(LEVEL));
}

#[test]
fn making_one_leaves_everything_where_it_was_in_one_step() {
    let mut editor = room();
    editor.drop_at("models/stall.glb", [2.0, 0.0, 1.0]);
    editor.set("Transform3d", "rotation", json!([0, 40, 0]));
    editor.drop_at("models/barrel.glb", [-3.0, 0.0, 2.0]);
    editor.select([editor.id("Stall"), editor.id("Barrel")]);
    let before = editor.document().clone();
    let bounds = editor.world().unwrap().space().bounds();
    editor.perform("MakePrefab");
    assert_eq!(
        editor.document().scene(&path(LEVEL)).unwrap().entities().len(),
        5,
        "four from the start, and the instance"
    );
    assert_near(editor.place("Barrel"), [-3.0, 0.0, 2.0]);
    assert_near(
        editor.world().unwrap().space().bounds().unwrap().max,
        bounds.unwrap().max.into(),
    );
    editor.perform("Undo");
    assert_eq!(*editor.document(), before);
}

#[test]
fn instances_follow_their_source_but_for_what_they_override() {
    let mut editor = torches();
    set_range(&mut editor, "Torch 2", 3.0);
    in_source(&mut editor, |editor| {
        editor.set("Light", "range", json!(20));
        editor.set("Light", "intensity", json!(7));
    });
    assert_eq!(ranges(&editor), [20.0, 3.0, 20.0]);
    let light = editor.scene().unwrap().get(light_of(&editor, "Torch 2")).unwrap();
    assert_eq!(
        (
            light.get::<Light>().unwrap().intensity,
            overrides::overrides(&editor, light, Overrides::All).len()
        ),
        (7.0, 1)
    );

    let reopened = Document::from_files(&editor.document().to_files()).unwrap();
    assert_eq!(
        World::new(&reopened, &path(LEVEL)).unwrap().scene(),
        editor.scene().unwrap()
    );
}

#[test]
fn revert_and_apply_work_on_one_field_or_on_all() {
    let mut editor = torches();
    set_range(&mut editor, "Torch 2", 3.0);
    editor.set("Light", "intensity", json!(9));
    editor.submit(overrides::revert_overrides(
        &editor,
        Overrides::Field("Light", "intensity"),
    ));
    assert_eq!(
        editor.sole_selected().unwrap().get::<Light>().unwrap(),
        &Light {
            range: 3.0,
            ..Light::default()
        }
    );

    editor.select([editor.id("Torch 2")]);
    editor.perform("ApplyOverrides");
    assert_eq!((ranges(&editor), editor.can("RevertOverrides")), (vec![3.0; 3], false));
    editor.perform("Undo");
    assert_eq!(ranges(&editor), [8.0, 3.0, 8.0]);
    editor.perform("RevertOverrides");
    assert_eq!(ranges(&editor), [8.0; 3]);
}

#[test]
fn an_override_stays_when_the_source_comes_to_the_same_value() {
    let mut editor = torches();
    set_range(&mut editor, "Torch 2", 3.0);
    in_source(&mut editor, |editor| editor.set("Light", "range", json!(3)));
    editor.select([light_of(&editor, "Torch 2")]);
    editor.set("Light", "intensity", json!(1));
    in_source(&mut editor, |editor| editor.set("Light", "range", json!(5)));
    assert_eq!(ranges(&editor), [5.0, 3.0, 5.0]);
}

#[test]
fn an_override_whose_target_has_gone_is_kept_and_reported() {
    let mut editor = torches();
    set_range(&mut editor, "Torch 2", 3.0);
    in_source(&mut editor, |editor| {
        editor.submit(fields::remove_component(editor, "Light"))
    });
    editor.select([editor.id("Torch 2")]);
    editor.perform("StepLeft");
    let problems = check(editor.document());
    assert!(
        problems.len() == 1
            && problems[0]
                .to_string()
                .contains("Torch 2 › Prefab: what the override of Light range"),
        "{problems:?}"
    );
    in_source(&mut editor, |editor| {
        editor.submit(fields::add_component(editor, "Light"))
    });
    assert_eq!(ranges(&editor), [8.0, 3.0, 8.0]);
}

#[test]
fn a_part_can_be_deleted_and_a_copy_keeps_the_overrides() {
    let mut editor = torches();
    editor.select([light_of(&editor, "Torch")]);
    assert!(!editor.can("Group") && !tree::can_drop(&editor, backlot_model::Drop::Into(None)));
    editor.perform("Delete");
    set_range(&mut editor, "Torch 3", 2.0);
    editor.select([editor.id("Torch 3")]);
    editor.perform("Duplicate");
    assert_eq!(ranges(&editor), [8.0, 2.0, 2.0]);
    assert_eq!(
        overrides::prefab_of(&editor, editor.entity("Torch 4")),
        Some(&path(TORCH))
    );
}

/// The same, with the first two inside a further prefab, and the second's range overridden there.
fn nested() -> Editor {
    let mut editor = torches();
    set_range(&mut editor, "Torch 2", 3.0);
    editor.select([editor.id("Torch"), editor.id("Torch 2")]);
    editor.perform("Group");
    editor.perform("MakePrefab");
    editor
}

#[test]
fn nested_instances_follow_too_and_unpacking_opens_one_level() {
    let mut editor = nested();
    in_source(&mut editor, |editor| editor.set("Light", "range", json!(20)));
    assert_eq!(ranges(&editor), [20.0, 3.0, 20.0]);
    set_range(&mut editor, "Torch", 4.0);
    editor.select([editor.id("Group")]);
    editor.perform("Unpack");
    assert_eq!(ranges(&editor), [4.0, 3.0, 20.0]);
    assert_eq!(
        [
            overrides::prefab_of(&editor, editor.entity("Group")),
            overrides::prefab_of(&editor, editor.entity("Torch"))
        ],
        [None, Some(&path(TORCH))]
    );

    editor.select([editor.id("Torch 3")]);
    editor.perform("Unpack");
    in_source(&mut editor, |editor| editor.set("Light", "range", json!(1)));
    assert_eq!(
        (ranges(&editor), check(editor.document())),
        (vec![4.0, 3.0, 20.0], vec![])
    );
}

#[test]
fn a_prefab_that_would_contain_itself_is_refused() {
    let mut editor = nested();
    editor.perform("Copy");
    editor.open_scene(&path(TORCH));
    let before = editor.document().clone();
    for source in [TORCH, "prefabs/group.scene.json", LEVEL] {
        editor.attempt(|editor| dropping::drop_asset(editor, &path(source), 0, Pointer::at(vec2(400.0, 300.0))));
        assert!(editor.take_notice().unwrap().contains("itself"), "{source}");
    }
    editor.perform("Paste");
    assert!(editor.take_notice().unwrap().contains("itself") && *editor.document() == before);
}

#[test]
fn a_circle_of_prefabs_that_a_merge_left_is_a_problem_and_no_hang() {
    let scene =
        |other: &str| json!({ "kind": "2d", "entities": [{ "id": "1", "name": "In", "prefab": { "source": other } }] });
    let files = [
        ("backlot.json", json!({ "format": 1 })),
        ("a.scene.json", scene("b.scene.json")),
        ("b.scene.json", scene("A.scene.json")),
    ];
    let document = Document::from_files(&Files::from(
        files.map(|(name, value)| (name.into(), value.to_string().into_bytes().into())),
    ))
    .unwrap();
    assert_eq!(World::named(&document, None).unwrap().scene().entities().len(), 1);
    assert!(
        check(&document).len() == 2
            && check(&document)
                .iter()
                .all(|problem| problem.message.contains("contains itself"))
    );
}

#[test]
fn renames_reach_sources_and_overrides_and_the_pack_keeps_what_only_an_override_uses() {
    let mut editor = torches();
    let mesh = editor
        .scene()
        .unwrap()
        .children(Some(editor.id("Torch 2")))
        .next()
        .unwrap()
        .id;
    editor.select([mesh]);
    editor.set("Mesh", "model", json!("models/rock.glb"));
    for old in [
        TORCH,
        "models/rock.glb",
        "materials/painted.material.json",
        "images/wall.png",
    ] {
        library::rename_asset(&mut editor, &path(old), "Other").unwrap();
    }
    assert_eq!((check(editor.document()), ranges(&editor).len()), (vec![], 3));
    let packed = unpacked(&packed(editor.document()));
    assert!(
        packed.model(&path("models/other.glb")).unwrap().content().is_ok()
            && packed.model(&path("models/tree.glb")).is_none()
    );
}

#[test]
fn a_click_takes_the_instance_and_a_double_click_its_part() {
    let mut editor = torches();
    editor.select([]);
    let at = editor.on(editor
        .scene()
        .unwrap()
        .matrix3d(Some(light_of(&editor, "Torch 2")))
        .translation);
    editor.click(at);
    assert_eq!(editor.names(), ["Torch 2"]);
    hits::select_part(&mut editor, at);
    assert_eq!(editor.names(), ["Point light"]);
}

#[test]
fn in_2d_a_character_and_coins_made_into_prefabs_still_win_the_game() {
    let mut editor = editor();
    let coins = editor
        .scene()
        .unwrap()
        .entities()
        .find(|entity| entity.has::<backlot_sim::components::Pickup>())
        .unwrap()
        .parent
        .unwrap();
    for id in [editor.id("Hero"), coins] {
        editor.select([id]);
        editor.perform("MakePrefab");
    }
    let replay = std::fs::read(sample_folder().join("replays/win.json")).unwrap();
    let play = |document: &Document| {
        let mut game = Game::new(World::named(document, None).unwrap());
        for input in backlot_sim::Replay::parse("win", &replay, document)
            .unwrap()
            .into_inputs()
        {
            game.step(&input);
        }
        game.variables().clone()
    };
    assert_eq!(
        (play(editor.document()), check(editor.document())),
        (play(&sample()), vec![])
    );

    editor.attempt(|editor| {
        dropping::drop_asset(
            editor,
            &path("prefabs/hero.scene.json"),
            0,
            Pointer::at(vec2(65.0, 30.0)),
        )
    });
    editor.set("Collider", "one_way", json!(true));
    assert_eq!(editor.position("Hero 2"), vec2(64.0, 32.0));
    assert_eq!(
        ["Hero", "Hero 2"].map(|name| editor
            .entity(name)
            .get::<backlot_document::components::Collider>()
            .unwrap()
            .one_way),
        [false, true]
    );
    assert_eq!(hits::pick(&editor, vec2(64.0, 32.0)), Some(editor.id("Hero 2")));
}

#[test]
fn references_into_out_of_and_within_a_prefab_hold() {
    let mut editor = editor();
    presets::add(&mut editor, Preset::Empty);
    let target = editor.id("Empty");
    let camera = editor.world().unwrap().camera().unwrap();
    let within = editor
        .scene()
        .unwrap()
        .get(camera)
        .unwrap()
        .get::<Camera>()
        .unwrap()
        .stay_within;
    editor.select([camera]);
    editor.set("Camera", "follow", json!(target));
    presets::add(&mut editor, Preset::Camera);
    editor.submit(tree::rename(
        &editor,
        &Vec::from_iter(editor.selection().clone()),
        "Outside",
    ));
    editor.set("Camera", "follow", json!(target));
    editor.select([camera, target]);
    editor.perform("MakePrefab");
    editor.perform("Duplicate");

    let scene = editor.scene().unwrap();
    for inner in scene
        .entities()
        .filter(|entity| entity.part.is_some() && entity.has::<Camera>())
    {
        let Camera {
            follow, stay_within, ..
        } = inner.get().unwrap();
        assert_eq!(
            (scene.get(follow.unwrap()).unwrap().parent, *stay_within),
            (inner.parent, within)
        );
    }
    let followed = editor.entity("Outside").get::<Camera>().unwrap().follow.unwrap();
    assert!(within.is_some() && scene.get(followed).unwrap().part.is_some() && check(editor.document()).is_empty());
}
