//! Cells that rules and scripts read and set, and all that follows them.

use crate::support::making::*;
use crate::support::tile_maps::*;
use crate::support::*;
use backlot_document::{
    Asset, Cell, CellRect, CustomComponent, CustomField, CustomKind, Document, IdSource, Patch, TileSet, check,
};
use backlot_model::edits::assets::library;
use backlot_model::edits::project::navmesh;
use backlot_model::{Editor, ViewState, builtin_commands};
use backlot_sim::{Game, Runner};
use backlot_world::World;
use glam::{IVec2, Vec3, ivec2, vec3};
use serde_json::{Value, json};
use std::sync::Arc;

/// Runs some lines, with the layer Map as `map`, for each press of Use.
fn on_use(making: &mut Making, lines: &str) {
    let code =
        format!("fn on_pressed(action) {{ if action != \"use\" {{ return; }} let map = find(\"Map\"); {lines} }}");
    making.file("use.rhai", code).add("Director", json!({ "use.rhai": {} }));
}

fn editor_of(making: &Making) -> Editor {
    Editor::new(
        making.document.clone(),
        ViewState::default(),
        IdSource::seeded(3),
        builtin_commands(),
    )
}

fn game_of(document: &Document) -> Game {
    Game::new(World::named(document, None).unwrap()).in_project(document)
}

fn set_tile(tile: &str, [x, y]: [i32; 2]) -> Value {
    json!({ "do": "set_tile", "tile": tile, "counted_from": "layer", "cell": [x, y, 0] })
}

fn with_saving(making: &mut Making) {
    making.add(
        "Menu",
        rules(json!([
            on("jump", json!([{ "do": "save" }])),
            on("fire", json!([{ "do": "load" }]))
        ])),
    );
}

#[test]
fn a_script_sets_fills_and_reads_cells_and_a_tiles_own_fields() {
    let mut making = with_tile_sets();
    making.settings(|settings| {
        settings.components.push(CustomComponent {
            name: "Treasure".into(),
            fields: vec![CustomField::new("gold", CustomKind::WholeNumber)],
        });
    });
    let mut set = TileSet::clone(making.document.tile_set(&play_tiles()).unwrap());
    set.edit_tile(tile(4, 0), |tile| {
        _ = tile.components.insert("Treasure".into(), json!({ "gold": 7 }))
    });
    making
        .document
        .apply(&mut Patch::put_asset(&play_tiles(), Asset::TileSet(Arc::new(set))));
    making.layer("Map", drawn(&["#g?.", "...."]), json!({}));
    let lines = r#"
        set("names", [map.tile(vec(0, 0)), map.tile(vec(2, 0)), map.tile(vec(9, 9)), tile_at(vec(24, 8))]);
        let data = map.tile_data(vec(2, 0));
        set("data", [data.Treasure.gold, data.solid, map.tile_data(vec(0, 0)).solid, map.tile_data(vec(9, 9))]);
        map.set_tile(vec(3, 0), data.id);
        map.set_tile(vec(1, 0), "");
        map.fill_tiles(vec(2, 2), vec(1, 1), "grass");
        set("grass", map.cells_with("grass").map(|cell| `${cell.x.to_int()},${cell.y.to_int()}`));
        set("rows", map.used_cells()[1].y);"#;
    on_use(&mut making, lines);
    let mut game = making.game();
    game.tap("use");
    assert_eq!(game.value("names"), json!(["wall", "Treasure", "", "grass"]));
    assert_eq!(game.value("data"), json!([7, false, true, null]));
    assert_eq!(game.value("grass"), json!(["1,1", "2,1", "1,2", "2,2"]));
    assert_eq!(game.value("rows"), json!(2.0));
    assert_eq!(shown(&game, "Map", [4, 3]), ["# ??", ".gg.", " gg "]);
}

#[test]
fn cells_and_positions_convert_on_every_lattice_of_a_layer_that_is_moved_and_turned() {
    for (orientation, neighbours) in [("orthogonal", 4), ("isometric", 4), ("staggered", 4), ("hexagonal", 6)] {
        let mut making = with_tile_sets();
        let layer = json!({ "orientation": orientation, "cell_size": [32, 20] });
        let place = json!({ "position": [100, -40], "rotation": 30, "scale": [2, 2] });
        making.layer("Map", drawn(&["."]), json!({ "TileLayer": layer, "Transform": place }));
        let lines = r#"
            let wrong = 0;
            for x in -3..4 { for y in -3..4 {
                if map.cell_at(map.cell_position(vec(x, y)) + vec(3, -3)) != vec(x, y) { wrong += 1; }
            } }
            set("wrong", wrong);
            set("neighbours", map.neighbours(vec(2, 3)).len());
            set("first", tile_at(vec(100, -40) + vec(32, 20).rotated(30)));"#;
        on_use(&mut making, lines);
        let mut game = making.game();
        game.tap("use");
        let found = ["wrong", "neighbours", "first"].map(|name| game.value(name));
        assert_eq!(found, [json!(0), json!(neighbours), json!("floor")], "{orientation}");
    }
}

#[test]
fn what_cannot_be_set_is_an_error_that_says_why() {
    for (line, cause) in [
        ("map.set_tile(vec(0, 0), \"lava\");", "there is no tile \"lava\""),
        ("this.set_tile(vec(0, 0), \"wall\");", "Director is no tile layer"),
        (
            "map.fill_tiles(vec(0, 0), vec(9000, 9000), \"wall\");",
            "too many to fill",
        ),
        ("map.set_tile(vec(1e8, 0), \"wall\");", "is no cell"),
        (
            "find(\"Hill\").set_tile(vec(0, 0), \"wall\");",
            "Hill is a layer of values",
        ),
    ] {
        let mut making = with_tile_sets();
        making.layer("Map", drawn(&["."]), json!({}));
        making.layer(
            "Hill",
            square(play_values(), 1, |_| earth()),
            json!({ "AutoTiles": { "rules": play_values() } }),
        );
        on_use(&mut making, line);
        let mut game = making.game();
        game.step(&input(&["use"]));
        assert!(
            game.notes().iter().any(|note| note.text.contains(cause)),
            "{:?}",
            game.notes()
        );
    }
}

#[test]
fn a_rule_fills_cells_counted_from_its_entity_and_follows_a_renamed_tile_set_into_an_export() {
    let mut making = with_tile_sets();
    making.layer("Map", drawn(&["....", "....", "...."]), json!({}));
    let fill = json!({ "do": "fill_tiles", "tile": pick('#'), "cell": [1, 0, 0], "cells": [2, 2, 0] });
    making.in_cell(
        "Mason",
        [1, 1],
        rules(json!([on("use", json!([fill, { "do": "set_tile" }]))])),
    );
    let mut editor = editor_of(&making);
    library::rename_asset(&mut editor, &play_tiles(), "Dungeon");
    assert!(editor.document().asset(&play_tiles()).is_none());
    let mut game = game_of(&unpacked(&packed(editor.document())));
    assert_eq!(shown(game.tap("use"), "Map", [4, 3]), ["....", ". ##", "..##"]);

    making.rule(
        "Lost",
        on("use", json!([set_tile("tilesets/gone.tileset.json#0.0", [0, 0])])),
    );
    let problems = check(&making.document);
    assert!(
        problems
            .iter()
            .any(|problem| problem.message.contains("gone.tileset.json is missing"))
    );
}

#[test]
fn a_terrain_gets_the_tiles_that_the_editor_would_paint_and_mends_its_edges() {
    let mut making = with_tile_sets();
    making.layer("Map", drawn(&[]), json!({}));
    let lines = r#"
        map.fill_tiles(vec(0, 0), vec(2, 2), "Rock");
        map.set_tile(vec(1, 0), "");
        map.set_tile(vec(2, 2), "floor");"#;
    on_use(&mut making, lines);
    let mut game = making.game();
    let tiles = game.tap("use").world().scene().find("Map").unwrap().tiles.clone();
    // The layout has a block of 3 × 3, a column to its right and a row below, from the set's second row on.
    let expected = [
        ([0, 0], (3, 1)),
        ([2, 0], (3, 1)),
        ([1, 1], (1, 1)),
        ([2, 1], (2, 3)),
        ([1, 2], (2, 3)),
    ];
    for (at, (column, row)) in expected {
        assert_eq!(tiles.get(at.into()).tile(), tile(column, row), "{at:?}");
    }
}

#[test]
fn automatic_tiles_follow_as_if_the_layer_had_been_painted_so() {
    let mut rng = fastrand::Rng::with_seed(5);
    let changes: Vec<(IVec2, bool)> = (0..200)
        .map(|_| (ivec2(rng.i32(26..38), rng.i32(26..38)), rng.bool()))
        .collect();
    let making_with = |changes: &[(IVec2, bool)]| {
        let mut making = with_tile_sets();
        let mut values = square(play_values(), 40, |at| if at.y > 30 { earth() } else { Cell::EMPTY });
        for (at, is_earth) in changes {
            values.set(*at, if *is_earth { earth() } else { Cell::EMPTY });
        }
        making.layer("Map", values, json!({ "AutoTiles": { "rules": play_values() } }));
        making
    };
    let mut making = making_with(&[]);
    let line = |(at, is_earth): &(IVec2, bool)| {
        format!(
            "map.set_tile(vec({}, {}), \"{}\");",
            at.x,
            at.y,
            if *is_earth { "earth" } else { "" }
        )
    };
    on_use(&mut making, &changes.iter().map(line).collect::<String>());
    let mut game = making.game();
    let before = shown(&game, "Map", [40, 40]);
    let after = shown(game.tap("use"), "Map", [40, 40]);
    assert_eq!(after, shown(&making_with(&changes).game(), "Map", [40, 40]));
    assert_ne!(after, before);
}

#[test]
fn collision_follows_any_changes_on_square_and_on_hexagonal_cells() {
    for orientation in ["orthogonal", "hexagonal"] {
        let mut making = with_tile_sets();
        let tiles = square(play_tiles(), 40, |at| cell_with(if at.x % 7 < 4 { '#' } else { '.' }));
        making.layer("Map", tiles, json!({ "TileLayer": { "orientation": orientation } }));
        let lines = r#"for i in 0..20 {
            map.set_tile(vec(random(24, 39), random(24, 39)), ["wall", "wall", "", "floor", "grass"][random(0, 4)]);
        }"#;
        on_use(&mut making, lines);
        let mut game = making.game();
        for _ in 0..8 {
            let layer = game.world().scene().find("Map").unwrap().clone();
            let lattice = layer
                .get::<backlot_document::components::TileLayer>()
                .unwrap()
                .lattice();
            for at in CellRect::spanning(IVec2::splat(20), IVec2::splat(41)).cells() {
                let middle = lattice.centre(at).extend(0.0);
                let is_hit = game.cast([middle, middle + Vec3::X], 0.0, "").is_some();
                assert_eq!(is_hit, layer.tiles.get(at) == cell_with('#'), "{orientation} {at}");
            }
            game.tap("use");
        }
    }
}

#[test]
fn a_sleeping_body_falls_as_the_tile_under_it_goes() {
    let mut making = with_tile_sets();
    making.layer("Map", drawn(&["   ", "###", "   ", "###"]), json!({}));
    making.in_cell("Crate", [1, 0], json!({ "Body": {}, "Collider": { "size": [12, 12] } }));
    making.rule("Trap", on("use", json!([set_tile("", [1, 1])])));
    let mut game = making.game();
    assert_eq!(cell_of(game.run(&[], 300), "Crate"), [1, 0]);
    assert_eq!(cell_of(game.tap("use").run(&[], 60), "Crate"), [1, 2]);
}

#[test]
fn changing_a_cell_costs_the_same_on_a_small_and_on_a_huge_map() {
    let work = |side: i32, is_ruled: bool| {
        let mut making = with_tile_sets();
        let (set, cell, name) = if is_ruled {
            (play_values(), earth(), "earth")
        } else {
            (play_tiles(), cell_with('#'), "wall")
        };
        let mut components = json!({});
        if is_ruled {
            components["AutoTiles"] = json!({ "rules": set });
        }
        making.layer(
            "Map",
            square(set, side, |at| if at.y > 9 { cell } else { Cell::EMPTY }),
            components,
        );
        making.in_cell("Hero", [20, 8], top_down_hero());
        let lines =
            format!("map.set_tile(vec(20, 20), if map.tile(vec(20, 20)) == \"\" {{ \"{name}\" }} else {{ \"\" }});");
        on_use(&mut making, &lines);
        let mut game = making.game();
        let before = game.run(&[], 2).costs();
        let after = game.tap("use").tap("use").costs();
        [
            after.cells_repainted - before.cells_repainted,
            after.colliders_built - before.colliders_built,
            after.entities_enrolled - before.entities_enrolled,
        ]
    };
    for (is_ruled, cells) in [(false, 2), (true, 20)] {
        let [repainted, built, enrolled] = work(64, is_ruled);
        assert_eq!([repainted, enrolled], [cells, 0]);
        assert!((2..=8).contains(&built), "{built}");
        assert_eq!(
            work(if is_ruled { 512 } else { 2048 }, is_ruled),
            [repainted, built, enrolled]
        );
    }
}

#[test]
fn cells_are_in_the_hash_and_in_snapshots_and_reach_one_who_joins() {
    let game_setting = |letter| {
        let mut making = with_tile_sets();
        making.layer("Map", drawn(&["..."]), json!({}));
        let set = json!({ "do": "set_tile", "counted_from": "layer", "expressions": { "tile": "row(\"picks\", \"a\").tile" } });
        making.file("picks.csv", format!("name,tile\na,{}\n", pick(letter)));
        making.rule("Mason", on("use", json!([set])));
        making.game()
    };
    let [mut walled, mut planted] = ['#', 'g'].map(game_setting);
    assert_eq!(walled.run(&[], 1).hash(), planted.run(&[], 1).hash());
    let mut earlier = walled.clone();
    assert_ne!(walled.tap("use").hash(), planted.tap("use").hash());
    assert_eq!(shown(&earlier, "Map", [3, 1]), ["..."]);
    assert_eq!(earlier.tap("use").hash(), walled.hash());

    let snapshot = Runner::new(walled, Default::default()).renew().unwrap();
    let mut guest = Runner::new(planted, Default::default());
    guest.share(Some(snapshot), Some(2), false).unwrap();
    assert_eq!(shown(guest.game(), "Map", [3, 1]), ["#.."]);
}

#[test]
fn a_saved_game_holds_only_the_changed_cells_which_outlive_an_update_of_the_map() {
    let mut making = with_tile_sets();
    making.layer(
        "Map",
        square(play_tiles(), 200, |at| {
            cell_with(['.', 'x', 'g'][(at.x * at.y % 3) as usize])
        }),
        json!({}),
    );
    making.rule(
        "Mason",
        on("use", json!([set_tile(&pick('#'), [0, 0]), set_tile("", [1, 0])])),
    );
    with_saving(&mut making);
    let saves = making.game().tap("use").tap("jump").saves().clone();
    assert!(saves.slots["1"].len() < 4000, "{}", saves.slots["1"].len());

    making.repaint(id("Map"), |tiles| tiles.set_row(IVec2::ZERO, &[cell_with('g'); 3]));
    let mut editor = editor_of(&making);
    library::rename_asset(&mut editor, &play_tiles(), "Dungeon");
    let mut game = game_of(editor.document()).with_saves(saves);
    assert_eq!(shown(game.tap("fire"), "Map", [4, 1]), ["# g."]);
    assert!(
        game.cast([vec3(8.0, -8.0, 0.0), vec3(8.0, 8.0, 0.0)], 0.0, "")
            .is_some()
    );
}

/// A walled room with an agent in its first cell, baked.
fn with_an_agent(making: &mut Making, side: i32, is_wall: impl Fn(IVec2) -> bool) {
    let is_solid = |at: IVec2| at.min_element() == 0 || at.max_element() == side - 1 || is_wall(at);
    making.layer(
        "Map",
        square(play_tiles(), side, |at| cell_with(if is_solid(at) { '#' } else { '.' })),
        json!({}),
    );
    making.in_cell(
        "Dog",
        [1, 1],
        json!({ "Agent": { "run": 8 }, "Collider": { "size": [10, 10] } }),
    );
    making.add("Navigation", json!({ "Navigation": {} }));
    making.document = navmesh::bake_navigation(&making.document).unwrap().0;
}

#[test]
fn an_agent_takes_a_passage_that_is_dug_and_goes_round_a_wall_that_is_built_also_after_loading() {
    let mut making = with_tile_sets();
    with_an_agent(&mut making, 14, |at| (5..=7).contains(&at.x));
    let lines = r#"
        map.fill_tiles(vec(5, 2), vec(7, 2), "floor");
        map.fill_tiles(vec(9, 1), vec(9, 10), "wall");
        this.after(0.5, "go");
    } fn on_timer() { find("Dog").go_to(vec(11.5 * 16, 1.5 * 16), "run");"#;
    on_use(&mut making, lines);
    with_saving(&mut making);
    let mut game = making.game();
    game.tap("use").run(&[], 90).tap("jump");
    for mut game in [
        game.clone(),
        making.game().with_saves(game.saves().clone()).tap("fire").clone(),
    ] {
        let mut lowest = 0;
        for _ in 0..400 {
            let at = cell_of(game.run(&[], 1), "Dog");
            assert_ne!(
                game.world().scene().find("Map").unwrap().tiles.get(at.into()),
                cell_with('#'),
                "{at:?}"
            );
            lowest = lowest.max(at[1]);
        }
        assert_eq!((cell_of(&game, "Dog"), lowest), ([11, 1], 11));
    }
}

#[test]
fn after_any_changes_the_navmesh_joins_the_cells_that_the_grid_joins() {
    for seed in 0..4 {
        let mut making = with_tile_sets();
        with_an_agent(&mut making, 20, |at| {
            at != IVec2::ONE && backlot_document::noise(seed, at) < 0.3
        });
        // It would stop rays, wherever the navmesh puts it.
        let destroy = json!([{ "do": "destroy", "who": "entity", "entity": id("Dog") }]);
        making.rule("Catcher", json!({ "when": "start", "do": destroy }));
        let lines = r#"
            for i in 0..15 { map.set_tile(vec(random(1, 18), random(2, 18)), ["wall", "floor", "floor"][random(0, 2)]); }
            let open = map.cells_with("floor");
            for i in 0..25 {
                let ends = [0, 1].map(|end| open[random(0, open.len() - 1)]);
                let on_grid = map.grid_path(ends[0], ends[1]) != ();
                let way = path(map.cell_position(ends[0]), map.cell_position(ends[1]));
                let last = map.cell_position(ends[0]);
                let on_mesh = way != () && way[-1].distance(map.cell_position(ends[1])) < 4.0;
                // The baker leaves out islands of a cell or two, and a path from one of those begins beyond its walls.
                let is_large = |cell| open.some(|far| far.distance(cell) > 3.0 && far.distance(cell) < 4.5 && map.grid_path(cell, far) != ());
                if on_mesh && is_large.call(ends[0]) {
                    for corner in way { if ray(last, corner) != () { set("through", `${ends} ${last} ${corner}`); } last = corner; }
                }
                if on_grid != on_mesh && is_large.call(ends[0]) && is_large.call(ends[1]) { set("differ", `${ends} ${on_grid}`); }
                if on_mesh { set("joined", get("joined") + 1); }
            }"#;
        on_use(&mut making, lines);
        let mut game = making.game().seeded(seed);
        assert!(game.run(&[], 2).world().find("Dog").is_none());
        for _ in 0..8 {
            game.tap("use");
        }
        assert_eq!(
            [game.value("differ"), game.value("through")],
            [Value::Null, Value::Null],
            "seed {seed}"
        );
        assert!(game.value("joined").as_i64() > Some(50));
    }
}
