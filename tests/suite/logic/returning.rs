//! What comes back does so as it was: after a scene has been left, a death, or a tween that is begun anew.

use crate::support::making::*;
use crate::support::tile_maps::*;
use backlot_document::SceneKind;
use backlot_sim::Game;
use serde_json::{Value, json};

/// Crouch begins the scene again, and Use runs some lines.
fn directed(lines: &str) -> Making {
    let mut making = with_tile_sets();
    let code = format!(
        r#"fn on_pressed(action) {{
            if action == "crouch" {{ change_scene("", "", "none", 0); }}
            if action == "use" {{ {lines} }}
        }}"#
    );
    making.file("use.rhai", code).add("Director", json!({ "use.rhai": {} }));
    making
}

fn again(game: &mut Game) -> &mut Game {
    game.tap("crouch").run(&[], 2)
}

fn read(game: &Game, text: &str) -> Value {
    json!(game.evaluate(text, None).unwrap())
}

#[test]
fn one_whose_own_variable_holds_its_health_restarts_with_all_of_it() {
    for mark in ["Traveller", "StayAsLeft"] {
        let hero = json!({
            mark: {},
            "Variables": { "variables": [{ "name": "hp", "type": "whole_number" }] },
            "Health": { "variable": "hp", "at_zero": "restart_scene", "tally": "deaths" },
        });
        let mut game = directed(r#"find("Hero").hurt(9);"#).at("Hero", [0.0; 2], hero).game();
        game.tap("use").run(&[], 200);
        assert_eq!(read(&game, r#"[find("Hero").hp, deaths]"#), json!([3, 1]), "{mark}");
    }
}

#[test]
fn a_fraction_of_health_travels() {
    let hero = json!({ "Traveller": {}, "Health": {} });
    let mut game = directed(r#"find("Hero").hurt(0.5);"#).at("Hero", [0.0; 2], hero).game();
    assert_eq!(read(again(game.tap("use")), r#"find("Hero").Health.left"#), 2.5);
}

#[test]
fn what_bobs_does_not_climb_with_each_visit() {
    let bob = r#"fn on_start() { this.tween_by("position", vec(0, -4), 0.5, #{ repeats: "ping_pong" }); }"#;
    let mut making = directed("");
    making
        .file("bob.rhai", bob)
        .at("Coin", [0.0; 2], json!({ "StayAsLeft": {}, "bob.rhai": {} }));
    let mut game = making.game();
    for _ in 0..4 {
        again(game.run(&[], 22));
        assert!((0.0..=0.25).contains(&game.metres("Coin")[1]));
    }
}

#[test]
fn a_squash_that_is_begun_twice_ends_at_the_first_size() {
    let mut making = directed(r#"find("Blob").tween_from("scale", vec(2, 0.5), 0.3);"#);
    let mut game = making.at("Blob", [0.0; 2], json!({})).game();
    game.tap("use").tap("use").run(&[], 30);
    assert_eq!(read(&game, r#"find("Blob").Transform.scale.x"#), 1.0);
}

#[test]
fn a_travellers_sword_ends_its_thrust_in_the_next_scene() {
    let mut making =
        directed(r#"find("Sword").tween_by("position", vec(20, 0), 0.3, #{ repeats: "there_and_back" });"#);
    making
        .at("Hero", [0.0; 2], json!({ "Traveller": {} }))
        .at("Hero/Sword", [0.0; 2], json!({}));
    let mut game = making.game();
    again(game.tap("use").run(&[], 12)).run(&[], 60);
    assert_eq!(game.metres("Sword"), [0.0; 2]);
}

#[test]
fn a_rope_is_as_long_at_each_visit() {
    let mut making = directed("");
    making.at(
        "Crate",
        [0.0; 2],
        json!({ "StayAsLeft": {}, "Body": {}, "Collider": {} }),
    );
    let rope = json!({ "kind": "rope", "end": [0, -32, 0], "length": 64 });
    let mut game = making.at("Crate/Rope", [0.0; 2], json!({ "Joint": rope })).game();
    for _ in 0..3 {
        let height = again(game.run(&[], 90)).metres("Crate")[1];
        assert!((height + 2.0).abs() < 0.1, "{height}");
    }
}

#[test]
fn a_wave_that_stays_is_not_placed_again() {
    let mut making = directed("");
    making.prefab("Bat", json!({ "StayAsLeft": {} }));
    let spawner = json!({ "prefab": "scenes/Bat.scene.json", "every": 0, "total": 3 });
    let mut game = making
        .at("Nest", [0.0; 2], json!({ "StayAsLeft": {}, "Spawner": spawner }))
        .game();
    assert_eq!(again(game.run(&[], 10)).run(&[], 10).count("Bat"), 3);
}

#[test]
fn waves_come_by_themselves_and_are_counted() {
    let mut making = directed(r#"for bat in tagged("bat") { bat.destroy(); }"#);
    making.prefab("Bat", json!({ "Tags": { "tags": ["bat"] } }));
    let spawner = json!({
        "prefab": "scenes/Bat.scene.json", "every": 0, "total": 2, "waves": 2, "pause": 0.5,
        "wave_count": "wave", "when_cleared": "won",
    });
    let mut game = making.at("Nest", [0.0; 2], json!({ "Spawner": spawner })).game();
    let state = |game: &Game| json!([game.count("Bat"), game.value("wave"), game.value("won")]);
    assert_eq!(state(game.run(&[], 60)), json!([2, 1, false]));
    assert_eq!(state(game.tap("use").run(&[], 20)), json!([0, 1, false]));
    assert_eq!(state(game.run(&[], 20)), json!([2, 2, false]));
    assert_eq!(state(game.tap("use").run(&[], 60)), json!([0, 2, true]));
}

#[test]
fn a_spawned_door_is_locked_though_another_was_opened() {
    let mut making = directed(r#"spawn_at("Gate", vec(0, 0));"#);
    let door = json!({ "variable": "key", "needs_a_key": true });
    making.prefab("Gate", json!({ "Door": door, "Collider": {} }));
    making.at("Hero", [-2.0, 0.0], top_down_hero());
    let give_a_key = json!([{ "do": "set_variable", "variable": "key", "amount": 1 }]);
    let mut game = making.rule("Keys", on("fire", give_a_key)).game();
    assert_eq!(
        game.tap("fire").tap("use").run(&["right"], 90).metres("Gate")[1].round(),
        2.0
    );
    assert_eq!(again(&mut game).tap("use").run(&[], 60).metres("Gate")[1], 0.0);
}

#[test]
fn what_has_walked_off_respawns_at_its_start_and_the_dead_lie_still() {
    for (fate, wanted) in [("respawn", 0.0), ("stay", 4.0)] {
        let mut making = directed(r#"find("Imp").hurt(9);"#);
        let goal = if fate == "stay" { 640 } else { 32 };
        making.file(
            "imp.rhai",
            format!("fn on_start() {{ this.move_towards(vec({goal}, 0), 8); }}"),
        );
        let mut game = making
            .at(
                "Imp",
                [0.0; 2],
                json!({ "imp.rhai": {}, "Health": { "at_zero": fate } }),
            )
            .game();
        assert_eq!(
            game.run(&[], 30).tap("use").run(&[], 30).metres("Imp")[0].round(),
            wanted,
            "{fate}"
        );
    }
}

fn on_a_grid(lines: &str, mut mover: Value) -> Making {
    let mut making = directed(lines);
    mover["GridMover"] = json!({});
    making
        .layer("Map", drawn(&["."]), json!({}))
        .in_cell("It", [0, 0], mover);
    making
}

#[test]
fn a_grid_hero_comes_back_at_its_checkpoint() {
    let hero = json!({ "GridControls": {}, "Collider": { "size": [12, 12] }, "Health": { "at_zero": "respawn" } });
    let mut making = on_a_grid(r#"find("It").hurt(9);"#, hero);
    making.in_cell(
        "Flag",
        [3, 0],
        json!({ "Checkpoint": {}, "Collider": { "size": [12, 12], "sensor": true } }),
    );
    let mut game = making.game();
    assert!(cell_of(game.run(&["right"], 90).run(&[], 30), "It")[0] > 3);
    assert_eq!(cell_of(game.tap("use").run(&[], 5), "It"), [3, 0]);
}

#[test]
fn a_grid_mover_that_stays_still_arrives_where_it_is_sent() {
    let hero = json!({ "GridControls": {}, "StayAsLeft": {} });
    let mut making = on_a_grid(r#"change_scene("", "Gate", "none");"#, hero);
    let mut game = making.in_cell("Gate", [9, 9], json!({})).game();
    assert_eq!(
        cell_of(game.tap("right").run(&[], 30).tap("use").run(&[], 60), "It"),
        [9, 9]
    );
}

#[test]
fn move_towards_on_a_grid_ends_in_the_cell_of_a_place_and_beside_a_quarry() {
    let counts = json!({ "when": "arrived", "do": [{ "do": "add_to_variable", "variable": "arrivals" }] });
    for (target, wanted) in [("vec(82, 8)", [5, 0]), (r#"find("Prey")"#, [7, 0])] {
        let mut making = on_a_grid(
            &format!(r#"find("It").move_towards({target}, 6);"#),
            rules(json!([counts])),
        );
        let mut game = making.in_cell("Prey", [8, 0], json!({ "GridMover": {} })).game();
        assert_eq!(cell_of(game.tap("use").run(&[], 150), "It"), wanted);
        assert_eq!(game.value("arrivals"), 1);
    }
}

#[test]
fn a_grid_mover_is_knocked_back_in_the_middle_of_a_step() {
    let lines = r#"let it = find("It"); it.step(vec(1, 0)); it.knock_back(vec(16, 100), 8);"#;
    let mut game = on_a_grid(lines, json!({})).game();
    assert_eq!(cell_of(game.tap("use").run(&[], 60), "It"), [1, -1]);
}

#[test]
fn a_grid_path_leads_round_a_collider_beyond_what_is_painted() {
    let mut making = on_a_grid(r#"find("It").walk_to(vec(6, 0));"#, json!({}));
    let mut game = making
        .in_cell("Wall", [3, 0], json!({ "Collider": { "size": [16, 80] } }))
        .game();
    assert_eq!(cell_of(game.tap("use").run(&[], 200), "It"), [6, 0]);
}

#[test]
fn a_click_on_one_kind_of_tile_builds_in_the_middle_of_its_cell() {
    let mut making = with_tile_sets();
    making.prefab("Tower", json!({}));
    let spawn = json!({ "do": "spawn", "prefab": "scenes/Tower.scene.json", "at": "cell" });
    let build = json!([{ "when": "clicked", "with_tile": pick('g'), "do": [spawn] }]);
    making.layer("Map", drawn(&[".g"]), rules(build));
    let mut game = making
        .at("Eye", [0.0; 2], json!({ "Camera": { "height": 360 } }))
        .game();
    assert_eq!(game.click([323, 183]).count("Tower"), 0);
    assert_eq!(game.click([339, 183]).metres("Tower"), [1.5, -0.5]);
}

#[test]
fn the_one_axis_that_is_left_to_a_player_goes_both_ways() {
    let mut making = Making::new(SceneKind::Flat);
    making.rule(
        "Scene",
        json!({ "when": "start", "do": [{ "do": "take_control", "except": "move_x" }] }),
    );
    let mut game = making.at("Hero", [0.0; 2], top_down_hero()).game();
    assert!(game.run(&[], 2).run(&["left"], 30).metres("Hero")[0] < -2.0);
}
