//! Paths on the grid, and grid movers.

use crate::support::making::*;
use crate::support::tile_maps::*;
use crate::support::*;
use backlot_document::components::{GridMover, TileLayer};
use backlot_document::{CellRect, noise};
use backlot_sim::Game;
use glam::{IVec2, ivec2};
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};

/// A step takes ten ticks.
fn hero(mover: Value) -> Value {
    json!({ "GridMover": mover, "GridControls": {}, "Collider": { "size": [12, 12] } })
}

fn a_crate() -> Value {
    json!({ "GridMover": { "pushable": true }, "Collider": { "size": [12, 12] } })
}

fn walk<'a>(game: &'a mut Game, ways: &[&str]) -> &'a mut Game {
    for way in ways {
        game.run(&[way], 1).run(&[], 10);
    }
    game
}

fn count(variable: &str) -> Value {
    json!([{ "do": "add_to_variable", "variable": variable }])
}

#[test]
fn a_path_is_as_short_as_a_flood_finds_on_every_lattice() {
    let lattices = [
        ("orthogonal", "odd_rows"),
        ("isometric", "odd_rows"),
        ("staggered", "even_rows"),
        ("hexagonal", "odd_rows"),
        ("hexagonal", "even_columns"),
    ];
    for (seed, (orientation, stagger)) in (0..).zip(lattices) {
        let field = CellRect::spanning(IVec2::splat(2), IVec2::splat(13));
        let start = ivec2(7, 7);
        let is_open = |at: IVec2| at == start || (field.contains(at) && noise(seed, at) > 0.25);
        let settings = json!({ "orientation": orientation, "stagger": stagger });
        let lattice = serde_json::from_value::<TileLayer>(settings.clone()).unwrap().lattice();
        let mut steps = HashMap::from([(start, 0)]);
        let mut open = VecDeque::from([start]);
        while let Some(at) = open.pop_front() {
            for next in lattice.neighbours(at) {
                if is_open(next) && !steps.contains_key(&next) {
                    steps.insert(next, steps[&at] + 1);
                    open.push_back(next);
                }
            }
        }
        let code = r#"fn on_start() {
            let lengths = [];
            for y in 2..14 { for x in 2..14 {
                let cells = this.grid_path(vec(7, 7), vec(x, y));
                lengths.push(if cells == () { -1 } else { cells.len() });
            } }
            set("lengths", lengths);
        }"#;
        let mut making = with_tile_sets();
        let tiles = square(play_tiles(), 16, |at| cell_with(if is_open(at) { '.' } else { '#' }));
        making
            .file("paths.rhai", code)
            .layer("Map", tiles, json!({ "TileLayer": settings, "paths.rhai": {} }));
        let expected: Vec<i32> = field.cells().map(|at| steps.get(&at).copied().unwrap_or(-1)).collect();
        assert!(steps.len() > 30);
        assert_eq!(
            making.game().run(&[], 1).value("lengths"),
            json!(expected),
            "{orientation}"
        );
    }
}

#[test]
fn a_path_with_diagonals_cuts_no_corner() {
    let code = r#"fn on_start() {
        set("open", this.grid_path(vec(0, 2), vec(2, 4), true).len());
        set("round", this.grid_path(vec(0, 0), vec(1, 1), true).len());
    }"#;
    let mut making = with_tile_sets();
    making.file("paths.rhai", code).layer(
        "Map",
        drawn(&[".#.", "...", "...", "...", "..."]),
        json!({ "paths.rhai": {} }),
    );
    let mut game = making.game();
    game.run(&[], 1);
    assert_eq!([game.value("open"), game.value("round")], [2, 2]);
}

#[test]
fn a_mover_steps_smoothly_one_cell_for_a_tap_and_stops_at_a_wall_which_it_is_told_of_once() {
    let mut making = with_tile_sets();
    making.layer("Map", drawn(&["....#", "....."]), json!({}));
    let mut hero = hero(json!({}));
    hero["Rules"] =
        json!({ "rules": [{ "when": "stepped", "do": count("steps") }, { "when": "blocked", "do": count("bumps") }] });
    making.in_cell("Hero", [0, 0], hero);
    let mut game = making.game();
    assert!((game.run(&["right"], 1).run(&[], 4).metres("Hero")[0] - 1.0).abs() < 0.01);
    assert!((game.run(&[], 20).metres("Hero")[0] - 1.5).abs() < 0.01);
    assert_eq!(cell_of(game.run(&["right"], 100), "Hero"), [3, 0]);
    assert_eq!([game.value("steps"), game.value("bumps")], [3, 1]);
    // A tap during a step is not lost.
    game.run(&[], 1).tap("down").tap("right").run(&[], 30);
    assert_eq!(cell_of(&game, "Hero"), [4, 1]);
}

#[test]
fn a_mover_pushes_as_many_crates_as_it_may_and_none_into_a_wall() {
    for (pushes, hero_at, crates) in [(0, 0, [1, 3]), (1, 1, [2, 3]), (2, 3, [4, 5])] {
        let mut making = with_tile_sets();
        making.layer("Map", drawn(&["......#"]), json!({}));
        making.in_cell("Hero", [0, 0], hero(json!({ "pushes": pushes })));
        making
            .in_cell("Near", [1, 0], a_crate())
            .in_cell("Far", [3, 0], a_crate());
        let mut game = making.game();
        game.run(&["right"], 100);
        let columns = ["Hero", "Near", "Far"].map(|name| cell_of(&game, name)[0]);
        assert_eq!(columns, [hero_at, crates[0], crates[1]], "{pushes}");
    }
}

#[test]
fn a_steered_mover_takes_pickups_opens_a_door_and_goes_through_an_exit() {
    let mut making = with_tile_sets();
    making
        .layer("Map", drawn(&["....."]), json!({}))
        .in_cell("Hero", [0, 0], hero(json!({})));
    let sensor = json!({ "sensor": true, "size": [12, 12] });
    making.in_cell(
        "Key",
        [1, 0],
        json!({ "Pickup": { "variable": "keys" }, "Collider": sensor }),
    );
    let door = json!({ "variable": "keys", "needs_a_key": true, "travel": 0.2 });
    making.in_cell("Door", [2, 0], json!({ "Door": door, "Collider": {} }));
    let exit = json!({ "scene": "scenes/b.scene.json", "transition": "none" });
    making.in_cell("Exit", [4, 0], json!({ "SceneExit": exit, "Collider": sensor }));
    making.scene("b");
    let mut game = making.game();
    assert_eq!(walk(&mut game, &["right"]).value("keys"), 1);
    assert_eq!(cell_of(walk(&mut game, &["right"]), "Hero"), [1, 0]);
    assert_eq!(game.run(&["right"], 60).world().path().as_str(), "scenes/b.scene.json");
}

#[test]
fn a_mover_walks_to_an_entity_round_walls_and_finds_another_way_when_one_is_built_in_it() {
    let mut making = with_tile_sets();
    making.layer(
        "Map",
        drawn(&["#######", "#.....#", "#.###.#", "#.....#", "#######"]),
        json!({}),
    );
    making.in_cell("Bone", [5, 1], json!({}));
    let wall = json!({ "do": "set_tile", "tile": pick('#'), "counted_from": "layer", "cell": [4, 1, 0] });
    let mut dog = rules(json!([
        { "when": "start", "do": [{ "do": "walk_to_cell", "walk_to": id("Bone") }] },
        { "when": "stepped", "do": count("steps") },
        on("use", json!([wall])),
    ]));
    dog["GridMover"] = json!({});
    making.in_cell("Dog", [1, 1], dog);
    let mut game = making.game();
    assert_eq!(game.clone().run(&[], 200).value("steps"), 4);
    game.run(&[], 5).tap("use").run(&[], 200);
    assert_eq!((cell_of(&game, "Dog"), game.value("steps")), ([5, 1], json!(12)));
    assert_eq!(game.parameter(id("Dog"), "arrived"), 1.0);
}

#[test]
fn four_keys_reach_the_four_sides_of_a_diamond_and_two_keys_the_slanted_sides_of_a_hexagon() {
    let cases: [(&str, &[&str], [f32; 2]); 4] = [
        ("isometric", &["up"], [16.0, -8.0]),
        ("staggered", &["left"], [-16.0, -8.0]),
        ("hexagonal", &["right"], [32.0, 0.0]),
        ("hexagonal", &["left", "down"], [-16.0, 12.0]),
    ];
    for (orientation, keys, by) in cases {
        let mut making = with_tile_sets();
        let layer = json!({ "orientation": orientation, "cell_size": [32, 16] });
        making
            .layer("Map", drawn(&["."]), json!({ "TileLayer": layer }))
            .in_cell("Hero", [3, 3], hero(json!({})));
        let mut game = making.game();
        let from = game.run(&[], 1).position(id("Hero")).unwrap();
        let to = game.run(keys, 1).run(&[], 20).position(id("Hero")).unwrap();
        assert_eq!((to - from).round().truncate().to_array(), by, "{orientation} {keys:?}");
    }
}

#[test]
fn a_script_undoes_pushes_and_a_saved_game_goes_on_in_the_middle_of_one() {
    let code = r#"
        let _history = [];
        fn on_start() { this._history = [all_with("GridMover").map(|mover| mover.cell())]; }
        fn on_stepped() {
            this._history.push(all_with("GridMover").map(|mover| mover.cell()));
            set("won", find("Box").is_on_tile("goal"));
        }
        fn on_pressed(action) {
            if action == "jump" { save(1); }
            if action == "fire" { load(1); }
            if action != "use" || this.is_stepping() { return; }
            this._history.pop();
            for (mover, index) in all_with("GridMover") { mover.put_in_cell(this._history[-1][index]); }
        }"#;
    let mut making = with_tile_sets();
    let mut hero = hero(json!({ "pushes": 1 }));
    hero["undo.rhai"] = json!({});
    making.file("undo.rhai", code).layer("Map", drawn(&["...x"]), json!({}));
    making.in_cell("Hero", [0, 0], hero).in_cell("Box", [1, 0], a_crate());
    let mut game = making.game();
    walk(game.run(&[], 1), &["right", "right"]);
    assert!(game.is_on("won"));
    game.tap("use");
    assert_eq!(["Hero", "Box"].map(|name| cell_of(&game, name)), [[1, 0], [2, 0]]);

    let saves = game.tap("right").tap("jump").saves().clone();
    let mut loaded = making.game().with_saves(saves);
    loaded.tap("fire").run(&[], 20);
    assert_eq!(["Hero", "Box"].map(|name| cell_of(&loaded, name)), [[2, 0], [3, 0]]);
}

#[test]
fn the_add_menu_makes_a_character_and_a_crate_that_it_pushes() {
    let mut editor = blank_layer();
    editor.perform("AddGridCharacter");
    let hero = editor.selected().next().unwrap().id;
    editor.perform("AddGridCrate");
    let pushed = editor.selected().next().unwrap().id;
    assert!(editor.world().unwrap().component::<GridMover>(pushed).unwrap().pushable);
    let mut game = begin(&editor);
    let before = game.run(&[], 1).position(pushed).unwrap();
    walk(&mut game, &["right"]);
    assert!(game.position(hero).unwrap().distance(before) < 0.01);
    assert!((game.position(pushed).unwrap().x - before.x - 16.0).abs() < 0.01);
}

#[test]
fn a_grid_mover_shoots_and_strikes_the_way_that_it_went_and_a_rule_answers_to_the_tile_that_it_steps_on() {
    let mut making = with_tile_sets();
    let erase = |when: &str, tile: char| json!({ "when": when, "with_tile": pick(tile), "do": [{ "do": "set_tile" }] });
    let on_map = rules(json!([erase("shot", '#'), erase("struck", 'g')]));
    making.layer("Map", drawn(&[".gg", "x..", "xgg", "g..", "#.#"]), on_map);
    let mut hero = hero(json!({}));
    hero["Fire"] = json!({});
    hero["Melee"] = json!({ "action": "use", "reach": 1.0 });
    hero["Rules"] = json!({ "rules": [{ "when": "stepped", "with_tile": pick('x'), "do": count("goals") }] });
    making.in_cell("Hero", [0, 0], hero);
    let mut game = making.game();
    walk(&mut game, &["down", "up", "down", "down"])
        .tap("fire")
        .tap("use")
        .run(&[], 30);
    assert_eq!(shown(&game, "Map", [3, 5]), [".gg", "x..", "xgg", " ..", " .#"]);
    assert_eq!(game.value("goals"), 3);
}
