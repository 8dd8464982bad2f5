//! Keys, curves, clips and state machines, in the editor and in the game.

use crate::gameplay::stepping::{hold, level};
use crate::support::rigs::assert_close;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::*;
use backlot_document::{Condition, Cue, Document, Ease, Key, Playback, Stretch, Test, Track, check};
use backlot_model::edits::animation::{clips, keying, keys, machines, playback, strips};
use backlot_model::edits::components::fields;
use backlot_model::edits::create::{adding, presets};
use backlot_model::edits::entities::tree;
use backlot_model::{Editor, KeyMark, Pointer, Preset, Template, builtin_commands};
use backlot_sim::{Game, Input, Variable};
use backlot_world::World;
use glam::{Quat, Vec3, Vec4, vec2};
use serde_json::json;

fn change_clip(editor: &mut Editor, change: impl FnOnce(&mut backlot_document::Animation)) {
    clips::preview_clip(editor, change);
    editor.commit("Clip");
}

fn times(editor: &Editor, track: usize) -> Vec<f32> {
    editor.clip().unwrap().1.tracks[track]
        .keys
        .iter()
        .map(|key| key.time)
        .collect()
}

/// A lift under the character, which rises 64 px in a second.
fn lift() -> Editor {
    let mut editor = level(&[[0, 20, 9, 20]]);
    presets::add(&mut editor, Preset::Wall);
    editor.submit(tree::rename(&editor, &[editor.id("Wall")], "Lift"));
    editor.set("Collider", "size", json!([64, 16]));
    editor.set("Transform", "position", json!([40, 168]));
    keying::toggle_key(&mut editor, "Transform", "position");
    playback::scrub(&mut editor, 1.0);
    editor.drag(vec2(40.0, 168.0), vec2(40.0, 104.0));
    editor
}

/// Every entity, at every tick of a clip's first round and beyond.
fn assert_scrubbing_is_playing(editor: &mut Editor) {
    let mut game = begin(editor);
    let clip = editor.clip().unwrap().1.clone();
    let root = editor.animator().unwrap().id;
    for tick in 1..150 {
        game.step(&Input::default());
        let mut played = game.world().clone();
        played.all_bones = true;
        game.show(&mut played, 1.0, false);
        playback::scrub(
            editor,
            clip.time_at(clip.span(""), f64::from(tick) * f64::from(clip.speed) / 60.0),
        );
        let scrubbed = editor.world().unwrap();
        for entity in scrubbed.scene().branch(root) {
            let [a, b] = [scrubbed, &played].map(|world| world.scene().place(Some(entity.id)));
            assert!(a.abs_diff_eq(b, 5e-3), "{} at tick {tick}: {a} and {b}", entity.name);
            assert_eq!(
                entity.get::<Sprite>(),
                played.scene().get(entity.id).unwrap().get::<Sprite>(),
                "at tick {tick}"
            );
        }
        let palettes = scrubbed.space().palette().iter().zip(played.space().palette());
        assert!(
            palettes.into_iter().all(|(a, b)| a.abs_diff_eq(*b, 2e-3)),
            "the skin at tick {tick}"
        );
    }
}

#[test]
fn scrubbing_to_a_time_gives_the_pose_of_playing_to_it() {
    let mut lift = lift();
    change_clip(&mut lift, |clip| {
        (clip.playback, clip.speed) = (Playback::BackAndForth, 1.3);
        std::sync::Arc::make_mut(&mut clip.tracks[0]).bend(0, 1, Vec4::new(90.0, 20.0, 0.0, 0.0));
    });
    assert_scrubbing_is_playing(&mut lift);

    let mut figure = crate::editing::skeletons::figure();
    figure.select([figure.id("Left shin bone")]);
    figure.perform("AddReach");
    figure.perform("SetKey");
    playback::scrub(&mut figure, 0.7);
    figure.set("Transform", "position", json!([14, 50]));
    figure.select([figure.id("Body")]);
    figure.perform("AutoKey");
    figure.set("Sprite", "tint", json!("#213141"));
    assert_scrubbing_is_playing(&mut figure);

    let mut knight = room();
    knight.drop_at("models/knight.glb", [1.0, 0.0, 2.0]);
    knight.set("Animator", "states", json!(null));
    playback::choose_clip(&mut knight, &path("clips/knight-run.clip.json"));
    knight.perform("AutoplayClip");
    assert!(!knight.world().unwrap().space().palette().is_empty());
    assert_scrubbing_is_playing(&mut knight);
}

#[test]
fn scrubbing_changes_nothing_and_an_edit_without_a_track_goes_to_the_rest_pose() {
    let mut editor = lift();
    let document = editor.document().clone();
    let steps = editor.steps();
    playback::scrub(&mut editor, 0.5);
    assert_eq!(
        (
            editor.position("Lift"),
            keying::key_mark(&editor, "Transform", "position")
        ),
        (vec2(40.0, 136.0), Some(KeyMark::Tracked))
    );
    assert!(*editor.document() == document && editor.steps() == steps);
    editor.set("Transform", "rotation", json!(10));
    editor.perform("PoseMode");
    assert_eq!(
        editor.entity("Lift").transform(),
        Transform {
            rotation: 10.0,
            ..Transform::at(vec2(40.0, 168.0))
        }
    );
    assert_eq!(editor.clip().unwrap().1.tracks.len(), 1);
}

#[test]
fn a_keyed_lift_carries_the_character_and_its_copy_rises_in_its_own_place() {
    let mut editor = lift();
    change_clip(&mut editor, |clip| clip.playback = Playback::Once);
    editor.perform("Duplicate");
    editor.set("Transform", "position", json!([200, 168]));
    let mut game = begin(&editor);
    assert_close(hold(&mut game, &[], 90).last().unwrap().y, 88.0, 0.5);
    assert!(
        game.position(editor.id("Lift 2"))
            .unwrap()
            .abs_diff_eq(Vec3::new(200.0, 104.0, 0.0), 0.01)
    );
    assert_eq!(
        Document::from_files(&editor.document().to_files()).unwrap(),
        *editor.document()
    );
}

#[test]
fn each_kind_of_curve_has_its_shape_and_turns_take_the_right_way() {
    let mut track = Track {
        width: 1,
        keys: vec![Key::new(0.0, Vec4::ZERO), Key::new(2.0, Vec4::X * 720.0)],
        ..Track::new("", "Transform", "rotation")
    };
    for (ease, share) in [
        (Ease::Step, 0.0),
        (Ease::Linear, 0.25),
        (Ease::In, 0.0625),
        (Ease::Out, 0.4375),
        (Ease::InOut, 0.15625),
    ] {
        track.keys[0].ease = ease;
        assert_close(track.sample(0.5).numbers.x, 720.0 * share, 1e-3);
        let mut bent = track.clone();
        if let Some((slope, _)) = track.handle(0, 1) {
            bent.bend(0, 1, slope);
        }
        assert_close(bent.sample(0.5).numbers.x, 720.0 * share, 1e-3);
    }
    let mut editor = room();
    editor.block("Door", BlockShape::Box, [0.0; 3], [1.0; 3]);
    editor.set("Transform3d", "rotation", json!([0, 170, 0]));
    keying::toggle_key(&mut editor, "Transform3d", "rotation");
    playback::scrub(&mut editor, 1.0);
    editor.set("Transform3d", "rotation", json!([0, -150, 0]));
    playback::scrub(&mut editor, 0.25);
    assert!(
        editor
            .entity("Door")
            .transform3d()
            .turn()
            .dot(Quat::from_rotation_y(std::f32::consts::PI))
            .abs()
            > 0.99999
    );
}

#[test]
fn any_field_of_any_component_takes_a_key() {
    for mut editor in [editor(), room()] {
        let kind = editor.scene().unwrap().kind;
        let registry = editor.document().registry().clone();
        for descriptor in registry
            .descriptors()
            .iter()
            .filter(|descriptor| descriptor.suits(kind))
        {
            presets::add(&mut editor, Preset::Empty);
            editor.submit(fields::add_component(&editor, &descriptor.name));
            (descriptor.name == "Animator").then(|| editor.perform("NewClip"));
            editor.set("Morph", "weights", json!([0.5]));
            for field in &descriptor.form.fields {
                let before = editor.sole_selected().unwrap().field(&descriptor.name, &field.name);
                keying::toggle_key(&mut editor, &descriptor.name, &field.name);
                assert_eq!(
                    keying::key_mark(&editor, &descriptor.name, &field.name),
                    Some(KeyMark::Keyed),
                    "{}.{}",
                    descriptor.name,
                    field.name
                );
                assert_eq!(
                    editor.sole_selected().unwrap().field(&descriptor.name, &field.name),
                    before,
                    "{}.{}",
                    descriptor.name,
                    field.name
                );
            }
        }
        assert_eq!(
            Document::from_files(&editor.document().to_files()).unwrap(),
            *editor.document()
        );
    }
}

#[test]
fn a_keyed_collider_changes_in_the_game() {
    let mut editor = lift();
    change_clip(&mut editor, |clip| {
        (clip.tracks, clip.playback) = (Vec::new(), Playback::Once)
    });
    editor.perform("AutoKey");
    editor.set("Collider", "sensor", json!(true));
    let way = hold(&mut begin(&editor), &[], 130);
    assert!(way[55].y < 153.0 && way[129].y > 300.0);
}

#[test]
fn keys_are_moved_stretched_copied_to_another_bone_and_deleted() {
    let mut editor = editor();
    editor.select([editor.id("Tail")]);
    let before = editor.document().clone();
    editor.timeline_mut().focused = true;
    keys::select_keys(&mut editor, [1, 2], [0.5, 2.0]);
    keys::preview_key_times(&mut editor, [0.8, 1.6], [0.4, 1.2]);
    keys::preview_key_times(&mut editor, [0.8, 1.6], [1.0, 3.0]);
    editor.commit("Stretch");
    assert_eq!(
        [0, 1, 2].map(|track| times(&editor, track)),
        [[0.0, 0.8, 1.6], [0.0, 1.0, 3.0], [0.0, 1.0, 3.0]]
    );
    editor.timeline_mut().keys.retain(|(track, _)| *track == 1);
    editor.perform("Cut");
    editor.select([editor.id("Left leg")]);
    playback::scrub(&mut editor, 0.5);
    editor.perform("Paste");
    assert_eq!(
        (
            times(&editor, 1),
            times(&editor, 3),
            editor.entity("Left leg").transform().rotation
        ),
        (vec![0.0], vec![0.5, 2.5], -16.0)
    );
    editor.perform("Delete");
    assert!(editor.clip().unwrap().1.tracks.len() == 3 && editor.scene().unwrap().find("Left leg").is_some());
    editor.go_to_step(0);
    assert!(*editor.document() == before);
}

#[test]
fn tracks_follow_a_rename_and_outlive_their_target() {
    let mut editor = editor();
    editor.submit(tree::rename(&editor, &[editor.id("Tail")], "Brush"));
    assert_eq!(check(editor.document()), []);
    editor.select([editor.id("Brush")]);
    editor.perform("Delete");
    let problems = check(editor.document());
    assert!(
        problems.len() == 3 && problems[0].to_string().contains("has keys for \"Brush\""),
        "{problems:?}"
    );
    playback::scrub(&mut editor, 0.4);
    editor.perform("Undo");
    assert!(check(editor.document()).is_empty() && editor.entity("Brush").transform().rotation != 0.0);
}

#[test]
fn events_and_the_end_are_told_once_each_round_and_a_range_plays_alone() {
    for (playback, range, told) in [
        (Playback::Once, "", [1, 1]),
        (Playback::Loop, "", [4, 3]),
        (Playback::BackAndForth, "", [3, 1]),
        (Playback::Loop, "Top", [0, 6]),
    ] {
        let mut editor = lift();
        change_clip(&mut editor, |clip| {
            (clip.playback, clip.end_event) = (playback, "ended".into());
            clip.events.push(Cue {
                name: "bell".into(),
                time: 0.25,
            });
            clip.ranges.push(Stretch {
                name: "Top".into(),
                from: 0.5,
                to: 1.0,
            });
        });
        editor.set("Animator", "range", json!(range));
        let mut game = begin(&editor);
        hold(&mut game, &[], 205);
        let count = |name| game.variables().get(name).cloned().unwrap_or(Variable::Count(0));
        assert_eq!(
            ["bell", "ended"].map(count),
            told.map(Variable::Count),
            "{playback:?} {range}"
        );
    }
}

#[test]
fn a_strip_of_frames_plays_in_the_game() {
    let mut editor = level(&[[0, 10, 9, 10]]);
    editor.submit(adding::place_sprite(
        &editor,
        &path("images/coin.png"),
        0,
        Pointer::at(cell(8, 4)),
    ));
    strips::preview_strip(&mut editor, &[(2, 0.1), (0, 0.3), (3, 0.1)]);
    editor.commit("Strip");
    assert_eq!(
        (strips::frame_strip(&editor).len(), editor.clip().unwrap().1.length),
        (3, 0.5)
    );
    let mut game = begin(&editor);
    let frames = [3, 15, 9, 6].map(|ticks| {
        hold(&mut game, &[], ticks);
        game.picture()
            .scene()
            .find("Coin")
            .unwrap()
            .get::<Sprite>()
            .unwrap()
            .frame
    });
    assert_eq!(frames, [2, 0, 3, 2]);
}

#[test]
fn a_motion_paths_key_is_dragged_in_the_viewport() {
    let mut editor = lift();
    playback::scrub(&mut editor, 0.0);
    editor.drag(vec2(40.0, 104.0), vec2(72.0, 104.0));
    playback::scrub(&mut editor, 1.0);
    assert_eq!(
        (editor.position("Lift"), times(&editor, 0)),
        (vec2(72.0, 104.0), vec![0.0, 1.0])
    );
}

#[test]
fn a_path_is_followed_at_a_steady_speed_and_carries_the_character() {
    let mut editor = level(&[[0, 20, 9, 20]]);
    presets::add(&mut editor, Preset::Wall);
    editor.set("Collider", "size", json!([64, 16]));
    editor.set("Transform", "position", json!([40, 168]));
    editor.perform("AddPath");
    editor.drag(vec2(136.0, 168.0), vec2(216.0, 168.0));
    let mut game = begin(&editor);
    let id = editor.id("Wall");
    for _ in 0..300 {
        let before = game.position(id).unwrap();
        game.step(&Input::default());
        assert_close(game.position(id).unwrap().distance(before), 32.0 / 60.0, 0.005);
    }
    assert!(
        (game.position(editor.id("Character")).unwrap() - game.position(id).unwrap()).abs_diff_eq(Vec3::Y * -16.0, 1.0)
    );
}

#[test]
fn the_hero_fades_between_idle_run_and_jump_faces_its_way_and_rides_the_lift() {
    let editor = editor();
    let mut game = begin(&editor);
    let [hero, lift] = ["Hero", "Lift"].map(|name| editor.id(name));
    let mut states = |actions: &[&str], ticks| {
        for _ in 0..ticks {
            game.step(&input(actions));
        }
        (
            game.states_of(hero).remove(0),
            game.picture().scene().get(hero).unwrap().transform().scale.x,
        )
    };
    assert_eq!(states(&[], 20), (vec![(0, 1.0)], 1.0));
    let (fading, _) = states(&["left"], 3);
    assert!(
        fading[0].0 == 1 && fading[1].0 == 0 && (fading[0].1 + fading[1].1 - 1.0).abs() < 1e-6 && fading[1].1 > 0.1
    );
    assert_eq!(states(&["left"], 10), (vec![(1, 1.0)], -1.0));
    assert_eq!(states(&["right", "jump"], 10), (vec![(2, 1.0)], 1.0));

    let mut game = begin(&editor);
    let mut ridden = Vec::new();
    for input in win("meadow").into_inputs() {
        game.step(&input);
        let rides = game
            .contacts()
            .any(|contact| contact.entities.contains(&hero) && contact.entities.contains(&lift));
        if rides {
            ridden.extend(game.position(hero).map(|at| at.y));
        }
    }
    assert!(
        ridden.len() > 30 && ridden[0] - ridden[ridden.len() - 1] > 20.0,
        "{ridden:?}"
    );
}

#[test]
fn the_knights_head_turns_on_a_masked_layer_while_he_runs() {
    let turns = |weight: f32| {
        let mut editor = Editor::new(
            Template::Courtyard.document(None, &mut editor().fork_ids()).unwrap(),
            Default::default(),
            editor().fork_ids(),
            builtin_commands(),
        );
        editor.select([editor.id("Player")]);
        machines::preview_machine(&mut editor, |machine| {
            machine.layers[1].weight = weight;
            // Without the mask, this would stop the legs.
            machine.layers[1].states[0].clip = Some(path("clips/knight-crouch.clip.json"));
            machine.layers[0].transitions[2].when = vec![Condition::new("move_y", Test::On, 0.0)];
        });
        let mut game = Game::new(World::clone(editor.world().unwrap()));
        for _ in 0..30 {
            game.step(&input(&["up"]));
        }
        let mut picture = game.world().clone();
        picture.all_bones = true;
        game.show(&mut picture, 1.0, false);
        ["Head", "Left thigh"].map(|name| picture.scene().find(name).unwrap().transform3d().rotation.x)
    };
    let [none, half, whole] = [0.0, 0.5, 1.0].map(turns);
    for (got, wanted) in [(none, -8.0), (half, -19.0), (whole, -30.0)] {
        assert_close(got[0], wanted, 0.1);
    }
    assert!(none[1] == whole[1] && none[1].abs() > 5.0);
}

#[test]
fn a_lift_that_leaps_back_to_its_start_throws_nobody() {
    let way = hold(&mut begin(&lift()), &[], 200);
    assert!(
        way.windows(2).all(|pair| pair[0].distance(pair[1]) < 6.0)
            && way.iter().all(|at| (86.0..153.0).contains(&at.y)),
        "{way:?}"
    );
}

#[test]
fn a_lift_may_get_its_collider_after_its_keys_and_a_dynamic_body_is_a_problem() {
    let mut editor = lift();
    editor.submit(fields::remove_component(&editor, "Collider"));
    editor.submit(fields::add_component(&editor, "Collider"));
    assert_close(
        hold(&mut begin(&editor), &[], 55)[54].y,
        152.0 - 64.0 * 55.0 / 60.0,
        1.5,
    );
    editor.submit(fields::add_component(&editor, "Body"));
    assert_eq!(check(editor.document()), []);
    editor.set("Body", "kind", json!("dynamic"));
    assert!(check(editor.document())[0].to_string().contains("make that kinematic"));
}

#[test]
fn an_animators_own_keys_change_its_speed_and_lead_on_to_another_clip() {
    let mut editor = lift();
    change_clip(&mut editor, |clip| clip.playback = Playback::Once);
    let rise = editor.clip().unwrap().0.clone();
    let id = editor.id("Lift");
    playback::scrub(&mut editor, 0.0);
    keying::toggle_key(&mut editor, "Animator", "speed");
    editor.set("Animator", "speed", json!(2));
    let mut game = begin(&editor);
    hold(&mut game, &[], 15);
    assert_close(game.position(id).unwrap().y, 136.0, 1.5);

    editor.perform("NewClip");
    let aside = editor.clip().unwrap().0.clone();
    keying::toggle_key(&mut editor, "Transform", "position");
    editor.set("Transform", "position", json!([90, 168]));
    playback::choose_clip(&mut editor, &rise);
    keying::toggle_key(&mut editor, "Animator", "clip");
    playback::scrub(&mut editor, 1.0);
    editor.set("Animator", "clip", json!(aside));
    assert_eq!(editor.clip().unwrap().0, &rise);
    let mut game = begin(&editor);
    hold(&mut game, &[], 25);
    assert_eq!(game.position(id).unwrap().x, 40.0);
    hold(&mut game, &[], 10);
    assert_eq!(game.position(id).unwrap().truncate(), vec2(90.0, 168.0));
}

#[test]
fn scrubbing_moves_what_follows_a_path_as_the_game_does() {
    let mut editor = lift();
    editor.select([]);
    presets::add(&mut editor, Preset::Wall);
    editor.perform("AddPath");
    let id = editor.id("Wall");
    let placed = editor.position("Wall");
    let mut game = begin(&editor);
    hold(&mut game, &[], 45);
    editor.select([editor.id("Lift"), id]);
    playback::scrub(&mut editor, 0.75);
    assert!(editor.position("Wall").distance(placed) > 20.0);
    assert!(
        editor
            .position("Wall")
            .abs_diff_eq(game.position(id).unwrap().truncate(), 0.01)
    );
    editor.set("Collider", "sensor", json!(true));
    editor.perform("PoseMode");
    assert_eq!(editor.position("Wall"), placed);
}

#[test]
fn an_imported_character_that_turns_with_its_path_goes_head_first() {
    let mut editor = room();
    editor.drop_at("prefabs/knight.scene.json", [0.0; 3]);
    let knight = editor.id("Knight");
    editor.perform("AddPath");
    editor.select([knight]);
    SpatialGestures::set(&mut editor, "FollowPath", "turn", json!(true));
    let mut game = begin(&editor);
    let mut place_after = |ticks| {
        for _ in 0..ticks {
            game.step(&Input::default());
        }
        game.picture().scene().place(Some(knight))
    };
    let first = place_after(20);
    let second = place_after(1);
    let way = (second.translation - first.translation).normalize();
    // A figure in glTF faces positive z.
    assert!(
        way.dot(second.z_axis) > 0.95,
        "it goes {way} and faces {}",
        second.z_axis
    );
}
