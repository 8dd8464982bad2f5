//! A game takes in only the entities that change. All that depends on those must follow too.

use crate::support::making::*;
use crate::support::rigs::assert_close;
use backlot_document::SceneKind;
use glam::vec3;
use serde_json::json;

/// Adds a Director, whose script runs some code in each tick, in which `tick` counts from 1.
fn direct(making: &mut Making, code: &str) {
    let code = format!("fn on_tick() {{ let tick = get(\"ticks\") + 1; set(\"ticks\", tick); {code} }}");
    making.file("s.rhai", code).add("Director", json!({ "s.rhai": {} }));
}

#[test]
fn a_destroyed_joint_lets_go() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        making.solid("Load", [0.0, 5.0], [1.0; 2], false, json!({ "Body": {} }));
        making.at(
            "Hook",
            [0.0, 6.0],
            json!({ "Joint": { "kind": "hinge", "body": id("Load") } }),
        );
        direct(&mut making, r#"if tick == 30 { find("Hook").destroy(); }"#);
        let mut game = making.game();
        assert_close(game.run(&[], 29).metres("Load")[1], 5.0, 0.05);
        assert!(game.run(&[], 60).metres("Load")[1] < 2.0, "{kind:?}");
    }
}

#[test]
fn a_follower_goes_along_when_a_script_moves_its_path() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let end = making.place([10.0, 0.0]);
        let up = making.place([0.0, 3.0]).y;
        making.at("Rail", [0.0; 2], json!({ "Path": { "points": [[0, 0, 0], end] } }));
        making.at(
            "Cart",
            [0.0; 2],
            json!({ "FollowPath": { "path": id("Rail"), "speed": end.x / 10.0 } }),
        );
        direct(
            &mut making,
            &format!("if tick == 5 {{ let rail = find(\"Rail\"); rail.position = vec(0, {up:?}); }}"),
        );
        let [right, up] = making.game().run(&[], 60).metres("Cart");
        assert_close(right, 1.0, 0.05);
        assert_close(up, 3.0, 0.01);
    }
}

#[test]
fn a_cut_that_is_spawned_opens_a_wall_until_it_is_destroyed() {
    let mut making = Making::new(SceneKind::Spatial);
    making.prefab("hole", json!({ "Block": { "size": [2, 2, 2], "subtract": true } }));
    making.at("Wall", [0.0; 2], json!({ "Block": { "size": [1, 6, 6] } }));
    direct(
        &mut making,
        r#"if tick == 2 { spawn_at("hole", vec(0, 1, 0)); } if tick == 4 { find("hole").destroy(); }"#,
    );
    let mut game = making.game();
    let mut is_blocked = || {
        game.run(&[], 1)
            .cast([vec3(-3.0, 1.5, 0.0), vec3(3.0, 1.5, 0.0)], 0.0, "")
            .is_some()
    };
    assert_eq!([(); 4].map(|()| is_blocked()), [true, false, false, true]);
}

#[test]
fn a_rule_that_is_spawned_does_not_hear_of_changes_from_before_it_came() {
    let mut making = Making::with_hero(SceneKind::Flat, json!({}));
    let counting = json!({ "when": "variable_changed", "variable": "coins", "do": [{ "do": "add_to_variable", "variable": "heard" }] });
    making.prefab("ear", json!({ "Rules": { "rules": [counting] } }));
    making.sensor("Coin", 0.0, json!({ "Pickup": { "variable": "coins" } }));
    making.at(
        "Nest",
        [5.0, 0.0],
        json!({ "Spawner": { "prefab": "scenes/ear.scene.json", "every": 0.5 } }),
    );
    let mut game = making.game();
    game.run(&[], 100);
    assert!(game.count("ear") > 1);
    assert_eq!([game.value("coins"), game.value("heard")], [json!(1), json!(0)]);
}

#[test]
fn scripts_and_rules_run_once_each_in_a_tick_that_both_spawns_and_writes() {
    let mut making = Making::new(SceneKind::Flat);
    let counting = json!({ "when": "timer", "seconds": 0, "do": [{ "do": "add_to_variable", "variable": "ruled" }] });
    making.file(
        "count.rhai",
        r#"fn on_tick() { set("scripted", get("scripted") + 1); }"#,
    );
    let counter = json!({ "Rules": { "rules": [counting] }, "count.rhai": {}, "Collider": {} });
    making.prefab("later", counter.clone()).at("First", [0.0; 2], counter);
    direct(
        &mut making,
        r#"let first = find("First"); first.Collider.size = vec(tick, 8);
        if tick == 5 { let later = spawn_at("later", vec(99, 0)); later.Collider.size = vec(4, 4); }"#,
    );
    let mut game = making.game();
    game.run(&[], 10);
    assert_eq!([game.value("ruled"), game.value("scripted")], [json!(15), json!(15)]);
}
