//! Rigging a cut-out figure, posing it, bending sprites, and ragdolls.

use crate::gameplay::stepping::level;
use crate::support::rigs::assert_close;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::check;
use backlot_document::components::*;
use backlot_model::edits::animation::playback;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::adding;
use backlot_model::edits::entities::tree;
use backlot_model::tools::skeleton::weights;
use backlot_model::viewport::framing;
use backlot_model::{Editor, Eye, Pointer};
use backlot_sim::Input;
use backlot_world::{World, frame};
use glam::{Vec2, Vec3, vec2};
use serde_json::json;

/// A body at 200, 40 over two legs of two 32 px planks each, side by side. The bones have taken the sprites along.
pub fn figure() -> Editor {
    let mut editor = level(&[[0, 10, 30, 10]]);
    framing::set_eye(
        &mut editor,
        Eye {
            centre: vec2(200.0, 80.0),
            zoom: 4.0,
        },
    );
    let parts = [
        ("Left thigh", 184.0, 72.0),
        ("Body", 200.0, 40.0),
        ("Left shin", 184.0, 104.0),
        ("Right thigh", 216.0, 72.0),
        ("Right shin", 216.0, 104.0),
    ];
    for (name, x, y) in parts {
        editor.submit(adding::place_sprite(
            &editor,
            &path("images/crate.png"),
            0,
            Pointer::at(vec2(x, y)),
        ));
        editor.submit(tree::rename(&editor, &Vec::from_iter(editor.selection().clone()), name));
        editor.set("Transform", "position", json!([x, y]));
        editor.set("Transform", "scale", json!([0.5, 2]));
    }
    editor.perform("BoneTool");
    editor.drag(vec2(200.0, 56.0), vec2(200.0, 24.0));
    for x in [184.0, 216.0] {
        editor.drag(vec2(x, 56.0), vec2(x, 88.0));
        editor.click(vec2(x, 120.0));
    }
    editor.perform("Deselect");
    editor
}

fn ends(world: &World, name: &str) -> [Vec3; 2] {
    world.bone(world.scene().find(name).unwrap().id).unwrap()
}

fn tip(editor: &Editor, name: &str) -> Vec2 {
    ends(editor.world().unwrap(), name)[1].truncate()
}

#[test]
fn drawn_bones_take_their_sprites_along_in_the_order_that_those_were_drawn() {
    let editor = figure();
    let lineage = Vec::from_iter(
        editor
            .scene()
            .unwrap()
            .lineage(editor.id("Right shin"))
            .map(|above| &*above.name),
    );
    assert_eq!(
        lineage,
        [
            "Right shin",
            "Right shin bone",
            "Right thigh bone",
            "Body bone",
            "Skeleton"
        ]
    );
    assert!(editor.position("Right shin").abs_diff_eq(vec2(216.0, 104.0), 1e-3));
    assert_eq!(
        ["Left thigh", "Body", "Left shin", "Right shin"].map(|name| editor
            .entity(name)
            .get::<Sprite>()
            .unwrap()
            .depth),
        [0, 1, 2, 4]
    );
}

#[test]
fn pulling_a_tip_bends_the_limb_keys_it_and_keeps_its_lengths() {
    let mut editor = figure();
    editor.perform("PoseMode");
    playback::scrub(&mut editor, 0.5);
    editor.drag(vec2(184.0, 120.0), vec2(160.0, 96.0));
    assert!(
        tip(&editor, "Left shin bone").distance(vec2(160.0, 96.0)) < 0.01
            && tip(&editor, "Body bone").distance(vec2(200.0, 24.0)) < 0.01
    );
    assert_close(tip(&editor, "Left thigh bone").distance(vec2(160.0, 96.0)), 32.0, 0.01);
    assert_eq!(
        Vec::from_iter(
            editor
                .clip()
                .unwrap()
                .1
                .tracks
                .iter()
                .map(|track| (&*track.field, track.keys.len()))
        ),
        [("rotation", 2); 2]
    );

    editor.perform("SwapSides");
    assert!(
        tip(&editor, "Right shin bone").distance(vec2(192.0, 96.0)) < 0.01
            && tip(&editor, "Left shin bone").distance(vec2(184.0, 120.0)) < 0.01
    );
    editor.perform("MirrorPose");
    assert!(tip(&editor, "Left shin bone").distance(vec2(208.0, 96.0)) < 0.01);
    editor.drag(vec2(200.0, 36.0), vec2(220.0, 56.0));
    assert!(
        tip(&editor, "Body bone").distance(vec2(232.0, 56.0)) < 0.01,
        "a drag on a bone turns it"
    );
    editor.perform("PoseMode");
    assert!(tip(&editor, "Left shin bone").distance(vec2(184.0, 120.0)) < 0.01);
}

#[test]
fn every_constraint_reaches_keeps_lengths_and_is_still_out_of_reach_in_2d_and_3d() {
    for (spatial, kind) in [false, true]
        .into_iter()
        .flat_map(|spatial| ["two_bones", "chain", "look_at"].map(|kind| (spatial, kind)))
    {
        let (mut editor, [lower, upper], transform) = if spatial {
            (room(), ["Left forearm", "Left arm"], "Transform3d")
        } else {
            (figure(), ["Left shin bone", "Left thigh bone"], "Transform")
        };
        spatial.then(|| editor.drop_at("models/knight.glb", [0.0; 3]));
        editor.select([editor.id(lower)]);
        editor.perform("AddReach");
        let target = editor.sole_selected().unwrap().id;
        editor.select([editor.id(lower)]);
        editor.set("Reach", "kind", json!(kind));
        editor.set("Reach", "bones", json!(2));
        editor.set("Reach", "iterations", json!(60));
        let rest = [upper, lower].map(|name| ends(editor.world().unwrap(), name));
        let root = rest[0][0];
        let length = rest[0][0].distance(rest[1][1]);
        for far in [0.7, 3.0] {
            let goal = root + Vec3::new(0.6, 0.5, if spatial { 0.6 } else { 0.0 }).normalize() * length * far;
            let local = editor
                .scene()
                .unwrap()
                .place(editor.scene().unwrap().get(target).unwrap().parent)
                .inverse()
                .transform_point3(goal);
            editor.select([target]);
            editor.set(
                transform,
                "position",
                json!(local.to_array()[..2 + usize::from(spatial)]),
            );
            editor.select([editor.id(lower)]);
            editor.select([editor.animator().unwrap().id]);
            for field in ["states", "clip"] {
                editor.set("Animator", field, json!(null));
            }
            let mut game = begin(&editor);
            let mut seen = Vec::new();
            for _ in 0..5 {
                game.step(&Input::default());
                let mut picture = game.world().clone();
                picture.all_bones = true;
                game.show(&mut picture, 1.0, false);
                seen.push([upper, lower].map(|name| ends(&picture, name)));
            }
            assert!(seen.iter().all(|pose| *pose == seen[0]), "{kind} jitters");
            let [_, [knee, foot]] = seen[0];
            assert_close(knee.distance(root), rest[1][0].distance(root), length * 1e-3);
            assert_close(knee.distance(foot), rest[1][0].distance(rest[1][1]), length * 1e-3);
            match kind {
                "look_at" => assert!((foot - knee).angle_between(goal - knee) < 0.01),
                _ => assert!(
                    foot.distance(root + (goal - root).clamp_length_max(length)) < length * 0.02,
                    "{kind} at {far}: {foot} for {goal}"
                ),
            }
        }
    }
}

#[test]
fn a_pole_chooses_the_knees_side_and_limits_stop_it() {
    let mut editor = figure();
    editor.select([editor.id("Left shin bone")]);
    editor.perform("AddReach");
    editor.set("Transform", "position", json!([-16, 40]));
    editor.select([editor.id("Left shin bone")]);
    editor.perform("PoseMode");
    for (pole, side) in [("Character", -1.0), ("Right thigh", 1.0)] {
        editor.set("Reach", "pole", json!(editor.id(pole)));
        assert_close((tip(&editor, "Left thigh bone").x - 184.0) * side, 24.98, 0.05);
    }
    editor.set("Bone", "limited", json!(true));
    editor.set("Bone", "limits", json!([0, 30]));
    assert_close(editor.entity("Left shin bone").transform().rotation, 30.0, 0.01);
}

#[test]
fn a_sprite_bends_with_its_bones_and_the_brush_changes_their_pull() {
    let mut editor = level(&[[0, 10, 9, 10]]);
    framing::set_eye(
        &mut editor,
        Eye {
            centre: vec2(200.0, 80.0),
            zoom: 4.0,
        },
    );
    editor.submit(adding::place_sprite(
        &editor,
        &path("images/plank.png"),
        0,
        Pointer::at(vec2(200.0, 80.0)),
    ));
    editor.set("Transform", "position", json!([200, 80]));
    editor.perform("BoneTool");
    editor.drag(vec2(170.0, 80.0), vec2(200.0, 80.0));
    editor.click(vec2(230.0, 80.0));
    editor.perform("Deselect");
    editor.select([editor.id("Plank")]);
    editor.perform("MakeMesh");
    let corners = |editor: &Editor| {
        Vec::from_iter(
            frame::facets(editor.world().unwrap(), editor.entity("Plank"))
                .into_iter()
                .flat_map(|facet| facet.corners),
        )
    };
    let flat = corners(&editor);
    editor.perform("PoseMode");
    editor.drag(vec2(215.0, 80.0), vec2(200.0, 50.0));
    for (was, now) in flat
        .iter()
        .zip(corners(&editor))
        .filter(|(was, _)| (was.x - 200.0).abs() > 20.0)
    {
        let wanted = if was.x < 200.0 {
            *was
        } else {
            vec2(200.0, 80.0) - (was - vec2(200.0, 80.0)).perp()
        };
        assert!(now.distance(wanted) < 0.6, "{was} went to {now}");
    }
    let view = backlot_world::View {
        centre: vec2(200.0, 64.0),
        zoom: 3.0,
        size: [300, 240].into(),
    };
    crate::drawing::pictures::matches_reference(
        "tests/pictures/bent-sprite",
        &crate::drawing::pictures::capture(&frame::editor_frame(editor.world().unwrap(), view, Default::default())),
    );

    editor.select([editor.id("Plank")]);
    editor.set_tool(weights::WEIGHTS);
    (editor.weights_mut().radius, editor.weights_mut().strength) = (4000.0, 1.0);
    editor.weights_mut().bone = editor
        .entity("Plank")
        .get::<Deform>()
        .unwrap()
        .bones
        .iter()
        .position(|id| *id == Some(editor.id("Plank bone")))
        .unwrap();
    editor.click(vec2(200.0, 70.0));
    assert!(
        flat.iter()
            .zip(corners(&editor))
            .all(|(was, now)| was.distance(now) < 0.5)
    );
}

#[test]
fn an_object_and_another_skeleton_attach_to_a_bone() {
    let mut editor = room();
    editor.drop_at("models/knight.glb", [0.0; 3]);
    editor.block("Sword", BlockShape::Box, [-0.35, 0.8, 0.0], [0.05, 0.8, 0.05]);
    editor.perform("Attach");
    assert_eq!(editor.entity("Sword").parent, Some(editor.id("Right hand")));
    playback::choose_clip(&mut editor, &path("clips/knight-jump.clip.json"));
    assert!(editor.place("Sword").y > 1.0 && editor.place("Sword").distance(editor.place("Right hand")) < 0.1);

    let mut editor = figure();
    editor.select([]);
    editor.perform("BoneTool");
    editor.drag(vec2(230.0, 10.0), vec2(260.0, 10.0));
    editor.perform("Deselect");
    editor.select(["Skeleton 2", "Body bone"].map(|name| editor.id(name)));
    editor.perform("Attach");
    editor.select([editor.id("Body bone")]);
    editor.set("Transform", "position", json!([10, 0]));
    assert!(tip(&editor, "Bone").distance(vec2(270.0, 10.0)) < 0.01 && check(editor.document()).is_empty());
}

#[test]
fn a_ragdoll_falls_in_a_heap_and_stays_joined() {
    let mut flat = figure();
    flat.select([flat.id("Skeleton")]);
    let mut spatial = room();
    spatial.drop_at("models/knight.glb", [0.0; 3]);
    for (mut editor, [upper, lower, top], slack) in [
        (flat, ["Left thigh bone", "Left shin bone", "Body bone"], 1.0),
        (spatial, ["Left thigh", "Left shin", "Head"], 0.04),
    ] {
        editor.submit(fields::add_component(&editor, "Ragdoll"));
        editor.set("Ragdoll", "when", json!("fire"));
        let mut game = begin(&editor);
        let height = |game: &backlot_sim::Game| {
            let at = ends(&game.picture(), top)[0];
            if editor.is_spatial() { at.y } else { 160.0 - at.y }
        };
        for _ in 0..10 {
            game.step(&Input::default());
        }
        let standing = height(&game);
        game.step(&input(&["fire"]));
        let mut copy = game.clone();
        for _ in 0..400 {
            for game in [&mut game, &mut copy] {
                game.step(&Input::default());
            }
        }
        assert!(
            (0.0..standing * 0.7).contains(&height(&game)) && game.hash() == copy.hash(),
            "{} of {standing}",
            height(&game)
        );
        assert!(ends(&game.picture(), upper)[1].distance(ends(&game.picture(), lower)[0]) < slack);
    }
    // The hero's character ends with it.
    let mut editor = editor();
    editor.select([editor.id("Hero")]);
    editor.submit(fields::add_component(&editor, "Ragdoll"));
    editor.set("Ragdoll", "when", json!("jump"));
    let mut game = begin(&editor);
    for _ in 0..90 {
        game.step(&input(&["jump", "right"]));
    }
    assert!(
        game.position(editor.id("Head"))
            .unwrap()
            .distance(Vec3::new(72.0, 188.0, 0.0))
            < 30.0
    );
}

#[test]
fn a_second_character_is_a_whole_copy_of_the_figure_and_a_skin_keeps_a_renamed_joint_and_misses_a_deleted_one() {
    let mut editor = editor();
    editor.perform("AddCharacter");
    let count = |name: &str| editor.scene().unwrap().branch(editor.id(name)).count();
    assert_eq!((count("Character"), check(editor.document())), (count("Hero"), vec![]));

    let mut editor = room();
    editor.open_scene(&path("prefabs/knight.scene.json"));
    editor.submit(tree::rename(&editor, &[editor.id("Cape")], "Cloak"));
    assert_eq!(check(editor.document()), []);
    editor.select([editor.id("Cloak")]);
    editor.perform("Delete");
    assert!(
        check(editor.document())
            .iter()
            .any(|problem| problem.message.contains("needs a bone named \"Cape\""))
    );
}

#[test]
fn swapping_sides_moves_a_lone_target_too() {
    let mut editor = figure();
    editor.select([editor.id("Left shin bone")]);
    editor.perform("AddReach");
    editor.perform("PoseMode");
    editor.drag(vec2(216.0, 120.0), vec2(236.0, 100.0));
    editor.perform("SwapSides");
    assert!(tip(&editor, "Left shin bone").distance(vec2(204.0, 100.0)) < 0.05);
}

#[test]
fn a_figure_with_a_ragdoll_falls_over_when_it_is_shot() {
    let mut editor = room();
    editor.perform("AddFirstPerson");
    editor.set("Transform3d", "position", json!([0, 0, 4]));
    editor.set("Transform3d", "rotation", json!([0, 0, 0]));
    editor.drop_at("models/knight.glb", [0.0; 3]);
    editor.perform("AddRagdoll");
    let mut game = begin(&editor);
    for tick in 0..240 {
        game.step(&input(if tick == 5 { &["fire"] } else { &[] }));
    }
    let head = game.position(editor.id("Head")).unwrap();
    assert!(
        head.y < 0.45 && head.z < -0.8 && check(editor.document()).is_empty(),
        "{head}"
    );
}
