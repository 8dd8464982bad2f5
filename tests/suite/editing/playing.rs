//! A game in the editor: rewinding it, changing it, and keeping the changes.

use crate::support::spatial::SpatialGestures;
use crate::support::*;
use backlot_document::components::{Platformer, Sprite};
use backlot_model::edits::create::presets;
use backlot_model::edits::{dropping, settings};
use backlot_model::play::{keeping, playtest};
use backlot_model::{Editor, Pointer, Preset};
use backlot_sim::{Game, Runner};
use backlot_world::World;
use glam::{Vec3, vec2};
use serde_json::json;

fn runner(editor: &mut Editor) -> &mut Runner {
    &mut editor.playing_mut().unwrap().runner
}

fn hold(editor: &mut Editor, keys: &[&str], ticks: u64) {
    let end = runner(editor).game().ticks() + ticks;
    for key in keys.iter() {
        runner(editor).controls.set(key, true);
    }
    while runner(editor).game().ticks() < end {
        playtest::advance(editor, 1.0 / 120.0);
    }
    for key in keys.iter() {
        runner(editor).controls.set(key, false);
    }
}

/// The trail's points from now on, up to a fall out of the level.
fn future(editor: &mut Editor) -> Vec<Vec3> {
    while runner(editor).look_ahead(50) {}
    runner(editor).trail()[1][0].clone()
}

/// A jump at a gap of seven cells has been missed, and the game is rewound to before it.
fn missed_jump() -> Editor {
    let mut editor = crate::gameplay::stepping::level(&[[0, 10, 5, 10], [13, 10, 40, 10]]);
    editor.perform("PlayScene");
    hold(&mut editor, &["KeyD"], 32);
    hold(&mut editor, &["KeyD", "Space"], 50);
    hold(&mut editor, &["KeyD"], 40);
    playtest::seek(&mut editor, 20);
    editor
}

fn clears(editor: &mut Editor) -> bool {
    future(editor).iter().all(|at| at.y < 153.0)
}

#[test]
fn any_tick_is_reached_again_within_the_budget() {
    for budget in [256_000_000, 1_000_000] {
        let mut runner = Runner::new(Game::new(World::named(&sample(), None).unwrap()), win("meadow"));
        runner.allow_rewind(budget);
        let mut hashes = vec![runner.game().hash()];
        for _ in 0..4000 {
            runner.step();
            hashes.push(runner.game().hash());
            assert!(runner.rewind_bytes() <= budget);
        }
        assert!(*runner.reach().start() <= 400, "a minute is kept");
        for tick in [3999, 400, 401, 2222, 4000, 555, 554] {
            runner.seek(tick);
            assert_eq!(
                (runner.game().ticks(), runner.game().hash()),
                (tick, hashes[tick as usize])
            );
        }
    }
}

#[test]
fn a_higher_jump_clears_the_gap_in_the_trail_and_is_kept() {
    let mut editor = missed_jump();
    let placed = editor.document().clone();
    let steps = editor.playing().map(|_| editor.steps());
    assert!(steps == Some((0, 0)) && !clears(&mut editor));
    editor.set("Platformer", "jump_height", json!(110));
    assert!(clears(&mut editor) && *editor.document() == placed);
    let foreseen = future(&mut editor)[90];
    editor.perform("Undo");
    assert!(!clears(&mut editor));
    editor.perform("Redo");
    for _ in 0..90 {
        editor.perform("Step");
    }
    assert_eq!(editor.position("Character"), foreseen.truncate());

    editor.drag(
        editor.position("Character"),
        editor.position("Character") - vec2(32.0, 32.0),
    );
    editor.perform("Stop");
    let offered = Vec::from_iter(
        editor
            .playtests_mut()
            .tweaks
            .as_mut()
            .unwrap()
            .list
            .iter()
            .map(|tweak| (tweak.what.split(':').next().unwrap().to_owned(), tweak.wanted)),
    );
    assert_eq!(
        offered,
        [
            ("Platformer › Jump height".into(), true),
            ("Transform › Position".into(), false)
        ]
    );
    keeping::keep_tweaks(&mut editor);
    assert_eq!(
        (
            editor.entity("Character").get::<Platformer>().unwrap().jump_height,
            editor.position("Character")
        ),
        (110.0, cell(2, 9))
    );
    editor.perform("Undo");
    assert!(*editor.document() == placed);
}

#[test]
fn a_block_added_and_moved_in_the_past_catches_the_trail() {
    let mut editor = missed_jump();
    presets::add(&mut editor, Preset::Wall);
    editor.set("Collider", "size", json!([112, 16]));
    editor.set("Transform", "position", json!([152, 24]));
    assert!(!clears(&mut editor));
    editor.press(Pointer::at(vec2(152.0, 24.0)), false);
    editor.hover(Some(Pointer::at(vec2(152.0, 168.0))));
    assert!(clears(&mut editor), "during the drag");
    editor.cancel();
    assert!(!clears(&mut editor));
    editor.drag(vec2(152.0, 24.0), vec2(152.0, 168.0));
    editor.perform("Stop");
    keeping::keep_tweaks(&mut editor);
    assert_eq!(editor.position("Wall"), vec2(152.0, 168.0));
}

#[test]
fn resuming_in_the_past_replaces_the_input_and_brings_later_changes_back() {
    let mut editor = missed_jump();
    playtest::seek(&mut editor, 60);
    editor.set("Platformer", "speed", json!(60));
    playtest::seek(&mut editor, 10);
    assert_eq!(editor.entity("Character").get::<Platformer>().unwrap().speed, 110.0);
    editor.perform("Pause");
    hold(&mut editor, &["KeyA"], 10);
    assert_eq!(
        (
            *runner(&mut editor).reach().end(),
            runner(&mut editor).recording().ticks()
        ),
        (20, 20)
    );
    assert_eq!(editor.entity("Character").get::<Platformer>().unwrap().speed, 60.0);
}

#[test]
fn slow_motion_settings_and_tiles_change_the_running_game() {
    let mut editor = missed_jump();
    let chosen_settings = backlot_document::Settings {
        gravity: 300.0,
        ..editor.document().settings().clone()
    };
    settings::preview_settings(&mut editor, chosen_settings);
    editor.commit("Gravity");
    assert!(clears(&mut editor) && editor.document().settings().gravity == 300.0);
    editor.perform("Undo");
    assert!(!clears(&mut editor) && editor.document().settings().gravity == 900.0);

    editor.choose(editor.id("Ground"));
    editor.drag(cell(6, 10), cell(12, 10));
    assert!(clears(&mut editor));
    editor.perform("Pause");
    editor.playing_mut().unwrap().speed = 0.25;
    for _ in 0..41 {
        playtest::advance(&mut editor, 1.0 / 60.0);
    }
    assert_eq!(runner(&mut editor).game().ticks(), 30);
    editor.perform("Stop");
    assert!(editor.entity("Ground").tiles.get([8, 10].into()).is_empty());
    keeping::keep_tweaks(&mut editor);
    assert!(!editor.entity("Ground").tiles.get([8, 10].into()).is_empty());
}

#[test]
fn what_the_game_did_is_not_kept_with_a_change() {
    let mut editor = plain_editor();
    editor.perform("PlayGame");
    hold(&mut editor, &["KeyD"], 50);
    assert!(editor.scene().unwrap().find("Coin").is_none());
    editor.select([editor.id("Hero")]);
    editor.set("Sprite", "tint", json!("#ff0000"));
    editor.select([editor.id("Crates")]);
    editor.perform("Delete");
    editor.perform("Stop");
    assert_eq!(
        Vec::from_iter(
            editor
                .playtests_mut()
                .tweaks
                .as_mut()
                .unwrap()
                .list
                .iter()
                .map(|tweak| &*tweak.subject)
        ),
        ["Crates", "Hero"]
    );
    keeping::keep_tweaks(&mut editor);
    let hero = editor.entity("Hero");
    let scene = editor.scene().unwrap();
    assert_eq!(
        (
            hero.get::<Sprite>().unwrap().frame,
            hero.get::<Sprite>().unwrap().tint.0,
            editor.position("Hero")
        ),
        (0, [255, 0, 0, 255], vec2(72.0, 184.0))
    );
    assert!(scene.find("Coin").is_some() && scene.find("Crate 2").is_none());
}

#[test]
fn prefabs_are_placed_and_overridden_in_a_game_that_began_at_the_cursor() {
    let mut editor = crate::support::spatial::room();
    editor.drop_at("prefabs/target.scene.json", [3.0, 0.0, 0.0]);
    editor.perform("AddFirstPerson");
    editor.hover(Some(Pointer::at(editor.on([-4.0, 0.0, 2.0]))));
    editor.perform("PlayFromCursor");
    hold(&mut editor, &[], 30);
    assert!(editor.place("Player").abs_diff_eq([-4.0, 0.0, 2.0].into(), 0.03));
    editor.perform("Pause");
    editor.select([editor.id("Post")]);
    editor.set("Block", "tint", json!("#00ff00"));
    let pointer = Pointer::at(editor.viewport().size * vec2(0.5, 0.9));
    editor.attempt(|editor| dropping::drop_asset(editor, &path("prefabs/tower.scene.json"), 0, pointer));
    let count = editor.scene().unwrap().entities().len();
    editor.open_scene(&path("prefabs/tower.scene.json"));
    assert!(editor.take_notice().is_some() && !editor.can("NewScene"));

    editor.perform("Stop");
    keeping::keep_tweaks(&mut editor);
    assert_eq!(editor.scene().unwrap().entities().len(), count);
    assert_eq!(
        [editor.entity("Target"), editor.entity("Tower")].map(|entity| entity.prefab.as_ref().unwrap().overrides.len()),
        [1, 0]
    );
}

#[test]
fn watching_plays_the_recorded_input_and_pauses_at_its_end() {
    let mut editor = missed_jump();
    editor.set("Platformer", "jump_height", json!(110));
    editor.perform("Watch");
    for _ in 0..200 {
        playtest::advance(&mut editor, 1.0 / 60.0);
    }
    assert!(!editor.is_running() && !editor.can("Watch") && runner(&mut editor).game().ticks() == 122);
    assert!(editor.position("Character").x > cell(13, 0).x);
}
