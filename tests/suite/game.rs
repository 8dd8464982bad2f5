//! The simulation: how the character moves, and that the same input gives the same game.

use crate::support::*;
use backlot_model::{Action, Editor, Preset, Tool};
use backlot_sim::{Game, Input, Replay, Runner, Variable, World};
use glam::{Vec2, uvec2};

/// Rectangles of solid cells, with the character standing in cell 2, 9.
pub fn level(solids: &[[i32; 4]]) -> Editor {
    let mut editor = blank_layer();
    editor.set_tool(Tool::Rectangle);
    solids.iter().for_each(|[x1, y1, x2, y2]| editor.drag(cell(*x1, *y1), cell(*x2, *y2)));
    editor.add(Preset::Character);
    editor.preview_field("Transform", "position", |_| serde_json::json!(cell(2, 9)));
    editor.commit("Place");
    editor
}

pub fn start(editor: &Editor) -> Game {
    let mut game = Game::new(editor.world().unwrap().clone());
    hold(&mut game, &[], 5);
    game
}

/// The character's position after each tick.
pub fn hold(game: &mut Game, actions: &[&str], ticks: usize) -> Vec<Vec2> {
    let step = |_| {
        game.step(&Input::holding(actions));
        game.world().scene().find("Character").unwrap().transform().position
    };
    (0..ticks).map(step).collect()
}

#[test]
fn running_over_seams_and_chunk_borders_never_snags() {
    for (way, sign) in [("right", 1.0), ("left", -1.0)] {
        let path = hold(&mut start(&level(&[[-400, 10, 400, 10]])), &[way], 3000);
        for pair in path[10..].windows(2) {
            let step = pair[1] - pair[0];
            assert!((step.x - sign * 110.0 / 60.0).abs() < 0.1 && (pair[1].y - 152.0).abs() < 0.2, "{pair:?}");
        }
    }
}

#[test]
fn a_jump_reaches_its_height_and_a_tap_less() {
    let peak = |held| {
        let mut game = start(&level(&[[0, 10, 5, 10]]));
        let path = [hold(&mut game, &["jump"], held), hold(&mut game, &[], 60)].concat();
        assert!((path.last().unwrap().y - 152.0).abs() < 0.2, "it lands again");
        152.0 - path.iter().map(|at| at.y).fold(f32::MAX, f32::min)
    };
    assert!((peak(40) - 56.0).abs() < 0.5 && peak(3) < 35.0, "{} {}", peak(40), peak(3));
}

#[test]
fn walls_and_ceilings_stop_the_character_without_holding_it() {
    let mut game = start(&level(&[[0, 10, 9, 10], [6, 0, 6, 9], [0, 7, 3, 7]]));
    let bumped = hold(&mut game, &["jump"], 40);
    assert!(bumped.iter().all(|at| at.y > 8.0 * 16.0 + 5.9));
    assert!((hold(&mut game, &["right"], 60)[59].x - 91.0).abs() < 0.2);
    let along_wall = hold(&mut game, &["right", "jump"], 60);
    assert!(along_wall.iter().any(|at| at.y < 97.0) && along_wall[59].y > 151.0, "{along_wall:?}");
}

#[test]
fn falling_out_of_the_level_returns_to_the_start() {
    let path = hold(&mut start(&level(&[[0, 10, 3, 10]])), &["right"], 80);
    let fell = path.iter().position(|at| at.y > 240.0).unwrap();
    assert!(path[fell..].contains(&cell(2, 9)));
}

#[test]
fn the_camera_follows_and_stays_within_the_level() {
    let document = sample();
    let mut game = Game::new(World::new(&document, document.find_scene(None).unwrap()).unwrap());
    let seen = |game: &Game| game.frame(uvec2(1280, 720), 1.0).view.bounds();
    assert_eq!((seen(&game).min.x, seen(&game).max.y), (0.0, 240.0));
    win().into_inputs().for_each(|input| game.step(&input));
    assert!(
        seen(&game).max.x == 1280.0
            && seen(&game).contains(game.world().scene().find("Hero").unwrap().transform().position)
    );
    assert!(game.frame(uvec2(320, 180), 1.0).texts.iter().any(|text| text.text == "You made it!"));
}

fn win() -> Replay {
    Replay::parse(
        "win",
        &std::fs::read(sample_folder().join("replays/win.json")).unwrap(),
        &sample().settings().actions,
    )
    .unwrap()
}

#[test]
fn a_snapshot_and_any_frame_rate_give_the_same_game() {
    let (editor, inputs) = (editor(), Vec::from_iter(win().into_inputs()));
    let mut game = Game::new(editor.world().unwrap().clone());
    inputs[..200].iter().for_each(|input| game.step(input));
    let mut snapshot = game.clone();
    for input in &inputs[200..] {
        let before = game.hash();
        game.step(input);
        snapshot.step(input);
        assert!(game.hash() == snapshot.hash() && game.hash() != before);
    }
    let (mut runner, mut rng) =
        (Runner::new(Game::new(editor.world().unwrap().clone()), win()), fastrand::Rng::with_seed(1));
    runner.stop_at(inputs.len() as u64);
    while !runner.has_stopped() {
        runner.advance(rng.f32() / 10.0);
    }
    assert_eq!((runner.game().hash(), runner.game().variables()["won"]), (game.hash(), Variable::Flag(true)));
}

#[test]
fn a_tap_between_two_ticks_counts() {
    let mut editor = level(&[[0, 10, 5, 10]]);
    editor.perform(Action::PlayScene);
    let runner = &mut editor.playing_mut().unwrap().runner;
    runner.advance(0.1);
    runner.keyboard.set("Space", true);
    runner.keyboard.set("Space", false);
    runner.advance(0.1);
    assert!(runner.game().world().scene().find("Character").unwrap().transform().position.y < 140.0);
}
