//! Entities under the parts of an instance, and parts that are rearranged.

use crate::support::making::Playing;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{BlockShape, Rules, Shape, Transform};
use backlot_document::{
    Asset, ComponentType, Document, Entity, Id, IdSource, Instance, Patch, Remedy, Scene, Side, check,
};
use backlot_model::edits::animation::playback;
use backlot_model::edits::components::fields;
use backlot_model::edits::entities::tree;
use backlot_model::play::{keeping, playtest};
use backlot_model::{Drop, Editor, Target, ViewState, builtin_commands, export};
use backlot_sim::Game;
use backlot_world::World;
use glam::{Vec2, vec2};
use serde_json::json;
use std::sync::Arc;

pub const ROBOT: &str = "prefabs/robot.scene.json";
pub const YARD: &str = "scenes/yard.scene.json";

fn thing(name: &str, at: Vec2) -> Entity {
    Entity::new(Id::of(name), name).with(Transform::at(at))
}

/// A sword, and a robot at 100, 0: a body with a head and an arm, and on that a hand. Each is 10 right of its parent.
pub fn yard() -> Document {
    let mut robot = Scene::new("Robot");
    let root = robot.push(None, thing("Frame", Vec2::ZERO));
    robot.properties.root = Some(root);
    for (parent, name) in [("Frame", "Body"), ("Body", "Head"), ("Body", "Arm"), ("Arm", "Hand")] {
        robot.push(Some(Id::of(parent)), thing(name, vec2(10.0, 0.0)));
    }
    // It comes before whatever is put beside it.
    robot.change(Id::of("Body"), |body| body.order = "1".to_owned().try_into().unwrap());
    let mut yard = Scene::new("Yard");
    let mut instance = thing("Robot", vec2(100.0, 0.0));
    instance.prefab = Some(Arc::new(Instance {
        source: path(ROBOT),
        overrides: Vec::new(),
    }));
    yard.push(None, instance);
    yard.push(None, thing("Sword", vec2(135.0, 0.0)).with(Shape::default()));

    let mut document = Document::new("Parts");
    for (file, scene) in [(ROBOT, robot), (YARD, yard)] {
        document.apply(&mut Patch::put_asset(&path(file), Asset::Scene(Arc::new(scene))));
    }
    let mut settings = document.settings().clone();
    settings.start_scene = Some(path(YARD));
    document.apply(&mut Patch::Settings(settings.into()));
    document
}

pub fn editing(document: Document, seed: u64) -> Editor {
    let ids = IdSource::seeded(seed);
    let mut editor = Editor::new(document, ViewState::default(), ids, builtin_commands());
    editor.open_scene(&path(YARD));
    editor
}

fn put_under(editor: &mut Editor, child: &str, parent: &str) {
    editor.select([editor.id(child)]);
    editor.submit(tree::reparent(editor, Drop::Into(Some(editor.id(parent)))));
}

fn perform_on(editor: &mut Editor, name: &str, command: &'static str) {
    editor.select([editor.id(name)]);
    assert!(editor.can(command), "{command} on {name}");
    editor.perform(command);
}

fn in_prefab(editor: &mut Editor, edit: impl FnOnce(&mut Editor)) {
    editor.open_scene(&path(ROBOT));
    edit(editor);
    editor.open_scene(&path(YARD));
}

/// The robot holds the sword.
fn armed() -> Editor {
    let mut editor = editing(yard(), 1);
    put_under(&mut editor, "Sword", "Hand");
    editor
}

const ARMED: &str = "Robot(Body(Head Arm(Hand(Sword))))";

fn outline_under(scene: &Scene, parent: Option<Id>) -> String {
    let written = |entity: &Arc<Entity>| match outline_under(scene, Some(entity.id)).as_str() {
        "" => entity.name.clone(),
        children => format!("{}({children})", entity.name),
    };
    scene.children(parent).map(written).collect::<Vec<_>>().join(" ")
}

/// The tree of a project's yard, once that is saved and opened again.
fn saved_outline(document: &Document) -> String {
    let reopened = Document::from_files(&document.to_files()).unwrap();
    outline_under(World::new(&reopened, &path(YARD)).unwrap().scene(), None)
}

#[track_caller]
fn assert_outline(editor: &Editor, wanted: &str) {
    assert_eq!(outline_under(editor.scene().unwrap(), None), wanted);
    assert_eq!(saved_outline(editor.document()), wanted, "once it is reopened");
}

#[test]
fn an_entity_under_a_part_stays_in_place_moves_with_it_and_is_saved_by_its_id() {
    let mut editor = armed();
    assert_outline(&editor, ARMED);
    assert_eq!(editor.position("Sword"), vec2(135.0, 0.0));
    let file = String::from_utf8(editor.document().to_files()[YARD].to_vec()).unwrap();
    assert!(file.contains(&format!("\"parent\": \"{}/{}\"", Id::of("Robot"), Id::of("Hand"))));

    editor.select([editor.id("Arm")]);
    editor.set("Transform", "position", json!([10, 7]));
    assert_eq!(editor.position("Sword"), vec2(135.0, 7.0));
    editor.go_to_step(0);
    assert!(*editor.document() == yard());
    assert_outline(&editor, "Robot(Body(Head Arm(Hand))) Sword");
}

#[test]
fn add_paste_duplicate_and_group_put_things_under_a_part() {
    let mut editor = armed();
    perform_on(&mut editor, "Head", "AddEmpty");
    assert_eq!(editor.position("Empty"), vec2(120.0, 0.0));
    perform_on(&mut editor, "Sword", "Duplicate");
    perform_on(&mut editor, "Sword 2", "Cut");
    perform_on(&mut editor, "Body", "Paste");
    perform_on(&mut editor, "Sword", "Group");
    assert_outline(&editor, "Robot(Body(Head(Empty) Arm(Hand(Group(Sword))) Sword 2))");
    perform_on(&mut editor, "Group", "Ungroup");
    perform_on(&mut editor, "Hand", "Duplicate");
    assert_outline(
        &editor,
        "Robot(Body(Head(Empty) Arm(Hand(Sword) Hand 2(Sword)) Sword 2))",
    );
}

#[test]
fn a_copy_of_an_instance_has_its_own_additions_and_the_same_arrangement() {
    let mut editor = armed();
    put_under(&mut editor, "Hand", "Head");
    perform_on(&mut editor, "Robot", "Duplicate");
    assert_outline(
        &editor,
        "Robot(Body(Head(Hand(Sword)) Arm)) Robot 2(Body(Head(Hand(Sword)) Arm))",
    );
    put_under(&mut editor, "Robot 2", "Arm");
    assert_outline(
        &editor,
        "Robot(Body(Head(Hand(Sword)) Arm(Robot 2(Body(Head(Hand(Sword)) Arm)))))",
    );
    perform_on(&mut editor, "Robot", "Delete");
    assert_eq!(editor.document().scene(&path(YARD)).unwrap().entities().len(), 0);
}

#[test]
fn a_paste_keeps_what_was_under_a_part_that_has_gone_since_the_copying() {
    let mut editor = armed();
    perform_on(&mut editor, "Robot", "Cut");
    in_prefab(&mut editor, |editor| perform_on(editor, "Hand", "Delete"));
    editor.perform("Paste");
    assert_outline(&editor, "Robot(Body(Head Arm) Sword)");
}

#[test]
fn parts_are_rearranged_within_their_instance_and_that_is_reverted_or_applied() {
    let mut editor = armed();
    editor.select([editor.id("Hand")]);
    for outside in [None, Some(editor.id("Sword"))] {
        assert!(!tree::can_drop(&editor, Drop::Into(outside)));
    }
    put_under(&mut editor, "Hand", "Robot");
    put_under(&mut editor, "Body", "Hand");
    perform_on(&mut editor, "Head", "BringToFront");
    let rearranged = "Robot(Hand(Sword Body(Arm Head)))";
    assert_outline(&editor, rearranged);
    assert_eq!(editor.position("Head"), vec2(120.0, 0.0));

    perform_on(&mut editor, "Robot", "RevertOverrides");
    assert_outline(&editor, ARMED);
    editor.perform("Undo");

    // By itself, that would put the body under its own hand.
    let before = editor.document().clone();
    perform_on(&mut editor, "Body", "ApplyOverrides");
    assert!(*editor.document() == before);
    perform_on(&mut editor, "Robot", "ApplyOverrides");
    assert_outline(&editor, rearranged);
    assert!(!editor.can("RevertOverrides"));
    let prefab = editor.document().scene(&path(ROBOT)).unwrap();
    assert_eq!(outline_under(prefab, None), "Frame(Hand(Body(Arm Head)))");
}

#[test]
fn deleting_a_part_takes_what_is_under_it_and_spares_what_was_moved_away() {
    let mut editor = armed();
    put_under(&mut editor, "Hand", "Head");
    perform_on(&mut editor, "Arm", "Delete");
    assert_outline(&editor, "Robot(Body(Head(Hand(Sword))))");
    perform_on(&mut editor, "Head", "Delete");
    assert_outline(&editor, "Robot(Body)");
    assert_eq!(check(editor.document()), []);
}

#[test]
fn what_was_under_a_part_that_is_gone_waits_under_the_instance() {
    let mut editor = armed();
    let prefab = editor.document().asset(&path(ROBOT)).unwrap().clone();
    let bring_back = |editor: &mut Editor| editor.apply("Back", vec![Patch::put_asset(&path(ROBOT), prefab.clone())]);
    in_prefab(&mut editor, |editor| perform_on(editor, "Arm", "Delete"));
    editor.select([editor.id("Sword")]);
    editor.set("Transform", "rotation", json!(45));
    assert_outline(&editor, "Robot(Body(Head) Sword)");
    let problems = check(editor.document());
    assert_eq!(problems.len(), 1);
    assert_eq!(problems[0].remedy, Some(Remedy::ForgetPart(Id::of("Sword"))));

    bring_back(&mut editor);
    assert_outline(&editor, ARMED);
    editor.perform("Undo");
    editor.submit(tree::forget_part(&editor, &path(YARD), Id::of("Sword")));
    assert_eq!(check(editor.document()), []);
    bring_back(&mut editor);
    assert_outline(&editor, "Robot(Body(Head Arm(Hand)) Sword)");
}

#[test]
fn a_move_that_the_prefab_turns_into_a_circle_is_kept_and_reported() {
    let mut editor = armed();
    put_under(&mut editor, "Arm", "Head");
    in_prefab(&mut editor, |editor| put_under(editor, "Head", "Hand"));
    assert_eq!(editor.entity("Arm").parent, Some(editor.id("Body")));
    editor.select([editor.id("Arm")]);
    editor.set("Transform", "rotation", json!(45));
    let problems = check(editor.document());
    assert!(problems.len() == 1 && problems[0].message.contains("Arm was moved under"));

    in_prefab(&mut editor, |editor| put_under(editor, "Head", "Body"));
    assert_outline(&editor, "Robot(Body(Head(Arm(Hand(Sword)))))");
}

/// The armed robot in a further prefab, with a hat on its head in the yard.
fn nested() -> Editor {
    let mut editor = armed();
    perform_on(&mut editor, "Robot", "Group");
    editor.perform("MakePrefab");
    perform_on(&mut editor, "Head", "AddEmpty");
    editor
}

#[test]
fn additions_stay_through_making_a_prefab_and_unpacking_each_level() {
    let mut editor = nested();
    put_under(&mut editor, "Arm", "Head");
    let wanted = "Group(Robot(Body(Head(Empty Arm(Hand(Sword))))))";
    assert_outline(&editor, wanted);
    for instance in ["Group", "Robot"] {
        perform_on(&mut editor, instance, "Unpack");
        assert_outline(&editor, wanted);
    }
    perform_on(&mut editor, "Sword", "MakePrefab");
    assert_outline(&editor, wanted);
    assert_eq!(check(editor.document()), []);
}

#[test]
fn a_part_that_leaves_a_nested_instance_is_not_applied_and_unpacks_that_too() {
    let mut editor = nested();
    put_under(&mut editor, "Arm", "Group");
    let wanted = "Group(Robot(Body(Head(Empty))) Arm(Hand(Sword)))";
    for command in ["ApplyOverrides", "Unpack"] {
        perform_on(&mut editor, "Group", command);
        assert_outline(&editor, wanted);
        assert_eq!(editor.position("Sword"), vec2(135.0, 0.0));
    }
    assert!(editor.entity("Robot").prefab.is_none());
}

#[test]
fn instances_follow_when_their_prefab_makes_or_unpacks_a_prefab_of_its_own() {
    let mut editor = armed();
    put_under(&mut editor, "Head", "Hand");
    let wanted = "Robot(Body(Arm(Hand(Sword Head))))";
    in_prefab(&mut editor, |editor| perform_on(editor, "Arm", "MakePrefab"));
    assert_outline(&editor, wanted);
    in_prefab(&mut editor, |editor| perform_on(editor, "Body", "MakePrefab"));
    in_prefab(&mut editor, |editor| perform_on(editor, "Body", "Unpack"));
    assert_outline(&editor, wanted);
    assert_eq!(check(editor.document()), []);
}

fn merged(base: &Document, mine: impl FnOnce(&mut Editor), theirs: impl FnOnce(&mut Editor)) -> Document {
    let [mut my_editor, mut their_editor] = [2, 3].map(|seed| editing(base.clone(), seed));
    mine(&mut my_editor);
    theirs(&mut their_editor);
    Document::merge(base, my_editor.document(), their_editor.document()).0
}

#[test]
fn a_merge_keeps_an_addition_whatever_the_other_side_does_to_the_instance() {
    let arm = |editor: &mut Editor| put_under(editor, "Sword", "Hand");
    let after = |edit: &dyn Fn(&mut Editor)| saved_outline(&merged(&yard(), arm, edit));
    assert_eq!(
        after(&|editor| put_under(editor, "Hand", "Head")),
        "Robot(Body(Head(Hand(Sword)) Arm))"
    );
    assert_eq!(after(&|editor| perform_on(editor, "Robot", "Unpack")), ARMED);
    assert_eq!(after(&|editor| perform_on(editor, "Robot", "Delete")), ARMED);
    assert_eq!(
        after(&|editor| perform_on(editor, "Arm", "Delete")),
        "Robot(Body(Head) Sword)"
    );
}

#[test]
fn two_parents_for_one_entity_are_a_conflict_that_names_the_parts() {
    let document = merged(
        &yard(),
        |editor| put_under(editor, "Sword", "Hand"),
        |editor| put_under(editor, "Sword", "Head"),
    );
    let conflicts: Vec<_> = document.conflicts().cloned().collect();
    let mut words = conflicts.iter().map(|conflict| conflict.words(Side::Theirs, &document));
    assert!(words.any(|words| words == "Head of Robot"));
    assert_eq!(saved_outline(&document), ARMED);
    assert_eq!(
        saved_outline(&document.resolved(&conflicts, Side::Theirs)),
        "Robot(Body(Head(Sword) Arm(Hand)))"
    );
}

#[test]
fn what_is_put_under_a_part_in_a_game_is_rewound_and_kept() {
    let mut editor = armed();
    editor.perform("PlayScene");
    playtest::advance(&mut editor, 0.1);
    perform_on(&mut editor, "Head", "AddEmpty");
    perform_on(&mut editor, "Robot", "Duplicate");
    playtest::advance(&mut editor, 0.1);
    let wanted = "Robot(Body(Head(Empty) Arm(Hand(Sword)))) Robot 2(Body(Head(Empty) Arm(Hand(Sword))))";
    let now = editor.playing().unwrap().runner.game().ticks();
    for tick in [0, now] {
        playtest::seek(&mut editor, tick);
    }
    assert_eq!(outline_under(editor.scene().unwrap(), None), wanted);
    keeping::keep_tweaks(&mut editor);
    assert_outline(&editor, wanted);
}

#[test]
fn an_exported_game_spawns_saves_and_loads_a_prefab_with_additions() {
    let mut editor = nested();
    let on = |action: &str, then| json!({ "when": "pressed", "action": action, "do": [then] });
    let rules = json!([
        on("use", json!({ "do": "spawn", "prefab": "prefabs/group.scene.json" })),
        on("jump", json!({ "do": "save" })),
        on("fire", json!({ "do": "load" })),
    ]);
    editor.submit(fields::add_component(&editor, Rules::NAME));
    editor.set(Rules::NAME, "rules", rules);
    let project = unpacked(&packed(editor.document()));
    let start = || Game::new(World::named(&project, None).unwrap()).in_project(&project);
    let mut first = start();
    first.run(&[], 1).tap("use").run(&[], 2).tap("jump");
    let mut second = start().with_saves(first.saves().clone());
    second.run(&[], 1).tap("fire");
    for game in [first, second] {
        assert_eq!(
            outline_under(game.world().scene(), None),
            format!("Group(Robot(Body(Head(Empty) Arm(Hand(Sword))))) Group({ARMED})")
        );
    }
}

#[test]
fn a_tiled_map_has_an_addition_where_its_part_puts_it() {
    let mut editor = armed();
    editor.select([editor.id("Arm")]);
    editor.set("Transform", "position", json!([10, 7]));
    let exported = |document: &Document| {
        let folder = tempfile::tempdir().unwrap();
        let map = export(document, &Target::Tmx, folder.path(), &Default::default()).unwrap();
        std::fs::read_to_string(map.path).unwrap()
    };
    let with_instance = exported(editor.document());
    perform_on(&mut editor, "Robot", "Unpack");
    assert!(with_instance.contains("Sword"));
    assert_eq!(with_instance, exported(editor.document()));
}

#[test]
fn a_thing_on_a_bone_of_an_instance_follows_it_in_the_timeline_and_in_the_exported_game() {
    let mut editor = room();
    editor.drop_at("models/knight.glb", [0.0; 3]);
    editor.set("Animator", "states", json!(null));
    editor.set("Animator", "clip", json!("clips/knight-run.clip.json"));
    editor.block("Sword", BlockShape::Box, [-0.35, 0.8, 0.0], [0.05, 0.8, 0.05]);
    editor.select([editor.id("Sword"), editor.id("Right hand")]);
    editor.perform("Attach");
    assert!(editor.entity("Knight").prefab.is_some() && editor.entity("Right hand").part.is_some());
    let [hand, sword] = ["Right hand", "Sword"].map(|name| editor.id(name));
    let rest = editor.place("Sword");
    let grip = rest.distance(editor.place("Right hand"));

    playback::choose_clip(&mut editor, &path("clips/knight-jump.clip.json"));
    assert!(editor.place("Sword").distance(rest) > 0.2);
    assert!((editor.place("Sword").distance(editor.place("Right hand")) - grip).abs() < 1e-3);

    let mut document = editor.document().clone();
    let mut settings = document.settings().clone();
    settings.start_scene = editor.scene_path().cloned();
    document.apply(&mut Patch::Settings(settings.into()));
    let project = unpacked(&packed(&document));
    let mut game = Game::new(World::named(&project, None).unwrap());
    let mut furthest = 0.0_f32;
    for between_steps in 1..=10 {
        let mut picture = game.run(&[], 4).picture();
        game.show(&mut picture, between_steps as f32 / 10.0, false);
        let [hand, sword] = [hand, sword].map(|id| picture.scene().place(Some(id)).translation);
        assert!(
            (hand.distance(sword) - grip).abs() < 1e-3,
            "{hand} has let go of {sword}"
        );
        furthest = furthest.max(rest.distance(sword.into()));
    }
    assert!(furthest > 0.1, "the sword has moved by {furthest}");
}
