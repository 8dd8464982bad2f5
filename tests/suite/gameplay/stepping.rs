//! The simulation: how the character moves, and that the same input gives the same game.

use crate::support::*;
use backlot_model::edits::assets::tile_sets;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_model::tools::tiles::painting;
use backlot_model::{Editor, Preset};
use backlot_sim::{Game, Runner, Variable};
use backlot_world::World;
use glam::Vec2;

/// Rectangles of solid cells, with the character standing in cell 2, 9.
pub fn level(solids: &[[i32; 4]]) -> Editor {
    let mut editor = blank_layer();
    editor.set_tool(painting::RECTANGLE);
    for [x1, y1, x2, y2] in solids.iter() {
        editor.drag(cell(*x1, *y1), cell(*x2, *y2));
    }
    presets::add(&mut editor, Preset::Character);
    fields::preview_field(&mut editor, "Transform", "position", |_| serde_json::json!(cell(2, 9)));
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
        game.step(&input(actions));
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
            assert!(
                (step.x - sign * 110.0 / 60.0).abs() < 0.1 && (pair[1].y - 152.0).abs() < 0.2,
                "{pair:?}"
            );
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
    assert!(
        (peak(40) - 56.0).abs() < 0.5 && peak(3) < 35.0,
        "{} {}",
        peak(40),
        peak(3)
    );
}

#[test]
fn walls_and_ceilings_stop_the_character_without_holding_it() {
    let mut game = start(&level(&[[0, 10, 9, 10], [6, 0, 6, 9], [0, 7, 3, 7]]));
    let bumped = hold(&mut game, &["jump"], 40);
    assert!(bumped.iter().all(|at| at.y > 8.0 * 16.0 + 5.9));
    assert!((hold(&mut game, &["right"], 60)[59].x - 91.0).abs() < 0.2);
    let along_wall = hold(&mut game, &["right", "jump"], 60);
    assert!(
        along_wall.iter().any(|at| at.y < 97.0) && along_wall[59].y > 151.0,
        "{along_wall:?}"
    );
}

#[test]
fn falling_out_of_the_level_returns_to_the_start() {
    let path = hold(&mut start(&level(&[[0, 10, 3, 10]])), &["right"], 80);
    let fell = path.iter().position(|at| at.y > 240.0).unwrap();
    assert!(path[fell..].contains(&cell(2, 9)));
}

/// Paints one tile of the sample's sheet over a rectangle of cells.
fn lay(editor: &mut Editor, (column, row): (u32, u32), [x1, y1, x2, y2]: [i32; 4]) {
    editor.choose(editor.id("Ground"));
    editor.take_stamp(backlot_model::Stamp::of(
        &tile_set(),
        [(glam::IVec2::ZERO, tile(column, row))],
    ));
    editor.drag(cell(x1, y1), cell(x2, y2));
}

#[test]
fn slopes_are_walked_up_and_down_without_leaving_the_ground_or_sliding() {
    let mut editor = level(&[[0, 10, 30, 10], [6, 9, 9, 9], [7, 8, 8, 8]]);
    for [x, y] in [[5, 9], [6, 8]] {
        lay(&mut editor, (5, 6), [x, y, x, y]);
    }
    lay(&mut editor, (6, 6), [9, 8, 9, 8]);
    editor.take_stamp(backlot_model::Stamp::of(&tile_set(), [(glam::IVec2::ZERO, tile(5, 6))]));
    editor.perform("FlipX");
    editor.click(cell(10, 9));
    let mut game = start(&editor);
    let mut path = hold(&mut game, &["right"], 30);
    let resting = hold(&mut game, &[], 30);
    assert!(
        resting[10].distance(resting[29]) < 0.01 && resting[29].y < 145.0,
        "{resting:?}"
    );
    path.extend(hold(&mut game, &["right"], 70));
    for at in &path {
        // The hill under whichever of its feet is the higher; it is 10 px wide.
        let height = (at.x + 5.0 - 80.0).min(176.0 - (at.x - 5.0)).clamp(0.0, 32.0);
        assert!((152.0 - height - at.y).abs() < 0.5, "{at}");
    }
    assert!(path.last().unwrap().x > 200.0);
}

#[test]
fn a_one_way_tile_is_jumped_through_and_stood_on() {
    let mut editor = level(&[[0, 10, 9, 10]]);
    lay(&mut editor, (5, 3), [0, 7, 4, 7]);
    lay(&mut editor, (5, 3), [6, 9, 6, 9]);
    assert!((hold(&mut start(&editor), &["jump"], 90)[89].y - 104.0).abs() < 0.2);
    assert!(
        hold(&mut start(&editor), &["right"], 60)[59].x > 130.0,
        "nor does it block from the side"
    );
}

#[test]
fn tiles_can_be_slippery_springy_or_sensors() {
    let with = |edit: fn(&mut backlot_document::Tile)| {
        let mut editor = level(&[[0, 10, 40, 10]]);
        tile_sets::preview_tile_set(&mut editor, &tile_set(), |set| set.edit_tile(tile(4, 2), edit));
        editor.commit("Edit");
        start(&editor)
    };
    let skid = |mut game: Game| -hold(&mut game, &["right"], 90)[89].x + hold(&mut game, &[], 90)[89].x;
    assert!(skid(with(|_| {})) < 6.0 && skid(with(|tile| tile.friction = 0.1)) > 35.0);

    let mut game = with(|tile| tile.bounce = 0.9);
    hold(&mut game, &["jump"], 45);
    assert!(hold(&mut game, &[], 40).iter().any(|at| at.y < 115.0));

    let mut game = with(|tile| (tile.collision, tile.variable) = (backlot_document::Collision::Sensor, "wet".into()));
    assert_eq!(game.variables()["wet"], Variable::Flag(true));
    hold(&mut game, &[], 14);
    assert_eq!(game.variables()["wet"], Variable::Flag(false));
}

#[test]
fn the_camera_follows_and_stays_within_the_level() {
    let document = sample();
    let mut game = Game::new(World::new(&document, document.find_scene(None).unwrap()).unwrap());
    let seen = |game: &Game| with_frame(game, [1280, 720], |frame| frame.view.bounds());
    assert_eq!((seen(&game).min.x, seen(&game).max.y), (0.0, 240.0));
    for input in win("meadow").into_inputs() {
        game.step(&input);
    }
    assert!(
        seen(&game).max.x == 1280.0
            && seen(&game).contains(game.world().scene().find("Hero").unwrap().transform().position)
    );
    assert!(with_frame(&game, [320, 180], |frame| frame
        .texts()
        .any(|text| text.text == "You made it!")));
}

#[test]
fn a_snapshot_and_any_frame_rate_give_the_same_game() {
    let editor = editor();
    let inputs = Vec::from_iter(win("meadow").into_inputs());
    let mut game = Game::new(editor.world().unwrap().clone());
    for input in inputs[..200].iter() {
        game.step(input);
    }
    let mut snapshot = game.clone();
    for input in &inputs[200..] {
        let before = game.hash();
        game.step(input);
        snapshot.step(input);
        assert!(game.hash() == snapshot.hash() && game.hash() != before);
    }
    let mut runner = Runner::new(Game::new(editor.world().unwrap().clone()), win("meadow"));
    let mut rng = fastrand::Rng::with_seed(1);
    runner.stop_at(inputs.len() as u64);
    while !runner.has_stopped() {
        runner.advance(rng.f32() / 10.0);
    }
    assert_eq!(
        (runner.game().hash(), runner.game().variables()["won"].clone()),
        (game.hash(), Variable::Flag(true))
    );
}

#[test]
fn a_tap_between_two_ticks_counts() {
    let mut editor = level(&[[0, 10, 5, 10]]);
    editor.perform("PlayScene");
    let runner = &mut editor.playing_mut().unwrap().runner;
    runner.advance(0.1);
    runner.controls.set("Space", true);
    runner.controls.set("Space", false);
    runner.advance(0.1);
    assert!(
        runner
            .game()
            .world()
            .scene()
            .find("Character")
            .unwrap()
            .transform()
            .position
            .y
            < 140.0
    );
}
