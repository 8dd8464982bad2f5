//! Moving towards a target, aiming, knockback, spawning with a direction, and the screen's edge.

use super::*;
use crate::support::rigs::assert_close;

#[test]
fn a_chaser_follows_the_hero_and_stops_short_once() {
    for kind in KINDS {
        let chase = when(
            "start",
            json!([{ "do": "move_towards", "speed": 2, "stop_at": 1, "stays_level": true }]),
        );
        let mut making = Making::with_hero(kind, json!({}));
        making.sensor("Bat", 6.0, with_rules(&[chase, counting("arrived")], json!({})));
        let mut game = making.game();
        assert_at(game.run(&[], 61), "Bat", [4.0, 0.0]);
        let hero = game.run(&["left"], 20).run(&[], 240).metres("Hero")[0];
        assert_at(&game, "Bat", [hero + 1.0, 0.0]);
        assert_eq!(game.value("arrived"), 1);
    }
}

#[test]
fn a_wall_stops_what_moves_towards_a_place_and_it_slides_along_that() {
    for kind in KINDS {
        for (through_walls, end) in [(false, [1.26, 3.0]), (true, [5.0, 3.0])] {
            let mut making = Making::new(kind);
            let place = making.place([5.0, 3.0]);
            let go = json!({ "do": "move_towards", "target": "place", "place": place, "through_walls": through_walls });
            making.solid("Wall", [2.0, -5.0], [1.0, 20.0], false, json!({})).sensor(
                "It",
                0.0,
                with_rules(&[when("start", json!([go]))], json!({})),
            );
            assert_at(making.game().run(&[], 600), "It", end);
        }
    }
}

#[test]
fn a_cutscene_takes_control_walks_the_hero_somewhere_and_gives_control_back_when_its_text_ends() {
    for kind in KINDS {
        let place = Making::new(kind).place([3.0, 0.0]);
        let walk = json!({ "do": "move_towards", "target": "place", "place": place });
        let rules = [
            when("start", json!([{ "do": "take_control", "except": "crouch" }, walk])),
            when("arrived", json!([{ "do": "say", "text": "Here|we are", "seconds": 0 }])),
            when("text_ended", json!([{ "do": "give_control" }])),
            on("crouch", json!([{ "variable": "skipped" }])),
            on("fire", json!([{ "variable": "fired" }])),
        ];
        let mut making = Making::with_hero(kind, with_rules(&rules, json!({})));
        let mut game = making.rule("Bystander", counting("text_ended")).game();
        game.run(&[], 1).run(&["left", "fire"], 90).tap("crouch").tap("use");
        assert_at(game.run(&["left"], 30), "Hero", [3.0, 0.0]);
        assert_eq!([game.value("skipped"), game.value("fired")], [1, 0]);
        assert!(game.tap("use").run(&["left"], 30).metres("Hero")[0] < 1.5, "{kind}");
        assert_eq!(game.value("text_ended"), 0, "only the speaker hears of it");
    }
}

#[test]
fn a_turret_turns_to_its_target_a_little_at_a_time_and_shoots_that() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let aim = json!({ "do": "aim_at", "target": "entity", "target_entity": id("Foe"), "most_turn": 3 });
        let gun = json!({ "Spawner": { "prefab": "scenes/bolt.scene.json", "action": "fire" } });
        making
            .prefab("bolt", json!({ "Projectile": { "speed": 30 } }))
            .solid(
                "Foe",
                [-4.0, 4.0],
                [1.0, 1.0],
                false,
                with_rules(&[counting("shot")], json!({})),
            )
            .at(
                "Turret",
                [0.0; 2],
                with_rules(&[json!({ "when": "timer", "seconds": 0, "do": [aim] })], gun),
            );
        let mut game = making.game();
        assert_eq!(game.run(&[], 5).tap("fire").run(&[], 130).value("shot"), 0, "{kind}");
        assert_eq!(game.tap("fire").run(&[], 30).value("shot"), 1, "{kind}");
    }
}

#[test]
fn knockback_slides_a_plain_entity_a_metre_or_to_the_wall_and_throws_the_hero() {
    for kind in KINDS {
        let away = [on("use", json!([{ "do": "knock_back" }]))];
        let mut making = Making::with_hero(kind, json!({}));
        let from_bat = json!({ "do": "knock_back", "who": "other", "target": "this" });
        making
            .sensor(
                "Bat",
                2.0,
                with_rules(&[away[0].clone(), on("fire", json!([from_bat]))], json!({})),
            )
            .sensor("Rat", -2.0, with_rules(&away, json!({})))
            .solid("Wall", [-3.25, 0.0], [1.0, 2.0], false, json!({}));
        let mut game = making.game();
        game.run(&[], 5).tap("use").run(&[], 30);
        assert_at(&game, "Bat", [3.0, 0.0]);
        assert_at(&game, "Rat", [-2.5, 0.0]);
        let push = json!({ "do": "knock_back", "who": "entity", "entity": id("Hero"), "target": "this" });
        let mut game = making
            .at("Bomb", [1.0, 0.0], with_rules(&[on("use", json!([push]))], json!({})))
            .game();
        let [right, up] = game.run(&[], 5).tap("use").run(&[], 4).metres("Hero");
        assert!(right < -0.2 && up > 0.1, "{kind}: {right}, {up}");
    }
}

#[test]
fn what_is_spawned_has_its_values_before_its_start_and_flies_its_way() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let report = r#"fn on_start() { set("seen", [this.amount, this.Health.full]) }"#;
        let spawn = json!({
            "do": "spawn", "prefab": "scenes/orb.scene.json", "at": "origin", "by": making.place([1.0, 2.0]),
            "direction": "way", "way": making.place([0.0, 5.0]), "launch_speed": 3,
            "values": [{ "name": "amount", "value": "3 + 4" }],
            "fields": [{ "field": { "component": "Health", "field": "full" }, "expressions": { "field": "2 * 5" } }],
        });
        making
            .file("orb.rhai", report)
            .prefab("orb", json!({ "orb.rhai": {}, "Health": {} }))
            .at(
                "Wand",
                [9.0, 9.0],
                with_rules(&[when("start", json!([spawn]))], json!({})),
            );
        let mut game = making.game();
        assert_at(game.run(&[], 61), "orb", [1.0, 5.0]);
        assert_eq!(game.value("seen"), json!([7, 10]));

        let cast =
            r#"fn on_start() { spawn_with("orb", vec(0, 0), #{ amount: "much", "Health.full": 4 }, vec(-1, 0), 2); }"#;
        making
            .file("cast.rhai", cast)
            .at("Wand", [0.0; 2], json!({ "cast.rhai": {} }));
        let mut game = making.game();
        assert_at(game.run(&[], 61), "orb", [-2.0, 0.0]);
        assert_eq!(game.value("seen"), json!(["much", 4]));
    }
}

#[test]
fn what_flies_over_the_screen_enters_and_leaves_it_once_and_what_wraps_comes_back() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let place = making.place([100.0, 0.0]);
        let fly = when(
            "start",
            json!([{ "do": "move_towards", "target": "place", "place": place, "speed": 6 }]),
        );
        let rules = [fly.clone(), counting("entered_screen"), counting("left_screen")];
        with_camera(&mut making)
            .sensor("Bird", -15.0, with_rules(&rules, json!({})))
            .sensor("Rock", 0.0, with_rules(&[fly], json!({ "ScreenWrap": {} })));
        let mut game = making.game();
        let heard = |game: &Game| json!([game.value("entered_screen"), game.value("left_screen")]);
        assert_eq!(heard(game.run(&[], 45)), json!([0, 0]), "{kind}");
        assert_eq!(heard(game.run(&[], 206)), json!([1, 0]), "{kind}");
        // It has gone 25 metres, and a round is the screen's width and its own.
        assert_close(game.metres("Rock")[0], 4.5, 0.11);
        assert_eq!(heard(game.run(&[], 60)), json!([1, 1]), "{kind}");
    }
}

#[test]
fn while_touching_is_heard_in_each_tick_of_a_touch_by_rules_and_scripts() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        let code = r#"fn on_touching(other) { if other.name == "Hero" { set("script", get("script") + 1) } }"#;
        making.file("s.rhai", code);
        making.sensor(
            "Pool",
            0.0,
            with_rules(&[counting("while_touching")], json!({ "s.rhai": {} })),
        );
        let mut game = making.game();
        let before = game.run(&[], 5).value("while_touching").as_i64().unwrap();
        assert_eq!(game.run(&[], 20).value("while_touching"), before + 20);
        let total = game.run(&["right"], 40).value("while_touching");
        assert_eq!(
            [game.run(&[], 20).value("while_touching"), game.value("script")],
            [total.clone(), total]
        );
    }
}
