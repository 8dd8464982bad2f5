//! The ready behaviours, each in 2D and in 3D.

use crate::support::making::*;
use crate::support::rigs::assert_close;
use serde_json::json;

#[test]
fn damage_hurts_once_in_each_grace_and_the_hero_respawns_at_the_checkpoint() {
    for kind in KINDS {
        let died = json!({ "when": "died", "do": [{ "variable": "deaths" }] });
        let mut making = Making::with_hero(
            kind,
            json!({ "Health": { "full": 2, "variable": "hp", "at_zero": "respawn" }, "Rules": { "rules": [died] } }),
        );
        making.sensor("Flag", 2.0, json!({ "Checkpoint": {} })).sensor(
            "Spikes",
            5.0,
            json!({ "Damage": { "knockback": 0 } }),
        );
        let mut game = making.game();
        game.run(&["right"], 58).run(&[], 40);
        assert_eq!([game.value("hp"), game.value("deaths")], [1, 0], "{kind}");
        game.run(&[], 30);
        assert_eq!([game.value("hp"), game.value("deaths")], [2, 1], "{kind}");
        assert_close(game.metres("Hero")[0], 2.0, 0.05);
    }
}

#[test]
fn a_pickup_heals_no_further_than_full_and_a_fall_hurts() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({ "Health": { "variable": "hp" } }));
        let mut game = making
            .sensor("Heart", 1.0, json!({ "Pickup": { "variable": "hp", "amount": 5 } }))
            .game();
        assert_eq!(
            (game.run(&["right"], 30).value("hp"), game.count("Heart")),
            (json!(3), 0)
        );
        assert_eq!(game.run(&["right"], 370).run(&[], 200).value("hp"), 2, "{kind}");
    }
}

#[test]
fn a_door_opens_while_its_plate_is_stood_on_and_a_locked_one_takes_a_key_for_good() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        making
            .sensor("Plate", -2.0, json!({ "Switch": { "kind": "while_touched" } }))
            .solid("Door", [-6.0, 0.0], [0.5, 2.0], false, json!({ "Door": {} }));
        making.solid(
            "Gate",
            [2.0, 0.0],
            [0.5, 2.0],
            false,
            json!({ "Door": { "variable": "key", "needs_a_key": true } }),
        );
        making
            .sensor(
                "Key",
                -4.0,
                json!({ "Pickup": { "variable": "key", "stays_taken": true } }),
            )
            .sensor("Exit", 5.0, json!({ "SceneExit": { "transition": "none" } }));
        let mut game = making.game();
        assert!(game.run(&["right"], 60).run(&[], 10).metres("Hero")[0] < 1.6);
        while game.value("switch") != true {
            game.run(&["left"], 1);
        }
        assert_close(game.run(&[], 40).metres("Door")[1], 2.0, 0.01);
        assert_close(game.run(&["left"], 30).run(&[], 40).metres("Door")[1], 0.0, 0.01);
        assert_eq!(game.value("key"), 1);
        while game.metres("Hero")[0] < 3.0 {
            game.run(&["right"], 1);
            assert!(game.ticks() < 600);
        }
        game.run(&["right"], 22).run(&[], 5);
        assert!(game.metres("Hero")[0] < 1.0, "the scene has begun again");
        assert_eq!(
            (game.value("key"), game.count("Key"), game.metres("Gate")[1].round()),
            (json!(0), 0, 2.0),
            "{kind}"
        );
    }
}

#[test]
fn a_patrol_turns_at_a_wall_and_at_a_ledge_and_is_stomped() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({ "Health": { "variable": "hp" } }));
        making.solid("Wall", [24.0, 0.0], [1.0, 2.0], false, json!({})).solid(
            "Guard",
            [27.0, 0.0],
            [1.0, 1.0],
            true,
            json!({ "Patrol": { "speed": 3 } }),
        );
        making.solid(
            "Bug",
            [-2.0, 0.0],
            [1.5, 0.5],
            true,
            json!({ "Damage": { "stompable": true }, "Health": { "full": 1, "tally": "squashed" } }),
        );
        let mut game = making.game();
        game.run(&[], 5).run(&["left", "jump"], 24);
        let way = Vec::from_iter((0..400).map(|_| game.run(&[], 1).metres("Guard")[0]));
        assert_close(way.iter().copied().fold(99.0, f32::min), 25.0, 0.15);
        assert_close(way.iter().copied().fold(0.0, f32::max), 29.5, 0.15);
        assert_eq!(
            (game.count("Bug"), game.value("squashed"), game.value("hp")),
            (0, json!(1), json!(3)),
            "{kind}"
        );
    }
}

#[test]
fn a_spawner_keeps_to_its_limit_and_a_guns_projectiles_hurt_what_they_hit() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        making
            .prefab("drop", json!({}))
            .prefab("bolt", json!({ "Projectile": { "speed": 30 } }));
        making.at(
            "Nest",
            [0.0, 9.0],
            json!({ "Spawner": { "prefab": "scenes/drop.scene.json", "every": 0.1, "at_most": 4 } }),
        );
        making.at(
            "Gun",
            [0.0, 1.0],
            json!({ "Spawner": { "prefab": "scenes/bolt.scene.json", "every": 0.5, "action": "fire" } }),
        );
        // A 3D entity faces its negative z.
        let foe = json!({ "Health": { "full": 2, "grace": 0, "when_all": "won" } });
        if kind == KINDS[0] {
            making.solid("Foe", [6.0, 0.0], [1.0, 2.0], false, foe)
        } else {
            making.add(
                "Foe",
                json!({ "Transform3d": { "position": [0, 1, -6] }, "Collider3d": {}, "Health": foe["Health"] }),
            )
        };
        let mut game = making.game();
        assert_eq!(["drop", "bolt"].map(|name| game.run(&[], 30).count(name)), [4, 0]);
        assert_eq!(
            (
                game.run(&["fire"], 3).count("bolt"),
                game.run(&["fire"], 20).count("bolt"),
                game.count("Foe")
            ),
            (1, 0, 1)
        );
        assert_eq!(
            (game.run(&["fire"], 30).count("Foe"), game.value("won")),
            (0, json!(true)),
            "{kind}"
        );
    }
}

#[test]
fn an_exit_fades_out_and_in_and_puts_the_hero_at_its_place_without_going_straight_back() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        making.sensor(
            "Exit",
            1.0,
            json!({ "SceneExit": { "scene": "scenes/b.scene.json", "arrive_at": "Back", "seconds": 1 } }),
        );
        let mut game = making
            .scene("b")
            .floor(json!({}))
            .sensor("Back", 7.0, json!({ "SceneExit": { "scene": "scenes/a.scene.json" } }))
            .game();
        let cover = |game: &backlot_sim::Game| {
            crate::support::with_frame(game, [64, 36], |frame| match frame.screen.last() {
                Some(backlot_world::Piece::Image { tint, .. }) => tint.w,
                _ => 0.0,
            })
        };
        while cover(&game) == 0.0 && game.ticks() < 60 {
            game.run(&["right"], 1);
        }
        let covers =
            Vec::from_iter((0..90).map(|_| (cover(game.run(&[], 1)), game.world().scene().properties.name.clone())));
        assert_eq!(
            (
                covers.iter().find(|(_, scene)| scene == "b").unwrap().0,
                covers[89].clone()
            ),
            (1.0, (0.0, "b".into()))
        );
        assert!(
            (55..=60).contains(&covers.iter().filter(|(cover, _)| *cover > 0.0).count()),
            "{covers:?}"
        );
        assert_close(game.metres("Hero")[0], 7.0, 0.01);
    }
}

#[test]
fn a_damage_sensor_hurts_what_stands_still_in_it_once_in_each_grace() {
    for kind in KINDS {
        for is_sensor in [false, true] {
            let mut making = Making::new(kind);
            let fire = json!({ "Damage": { "only_characters": false }, "Health": { "variable": "fire" } });
            making.solid("Fire", [0.0, 0.0], [2.0, 2.0], true, fire);
            making.solid(
                "Crate",
                [0.5, 0.0],
                [1.0, 1.0],
                is_sensor,
                json!({ "Health": { "full": 5, "variable": "near" } }),
            );
            making.solid(
                "Barrel",
                [4.0, 0.0],
                [1.0, 1.0],
                is_sensor,
                json!({ "Health": { "full": 5, "variable": "far" } }),
            );
            let mut game = making.game();
            game.run(&[], 90);
            assert_eq!(
                ["near", "far", "fire"].map(|name| game.value(name)),
                [3, 5, 3],
                "{kind}"
            );
        }
    }
}

#[test]
fn a_damage_sensor_that_the_hero_carries_hurts_a_crate_and_not_the_hero() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({ "Health": { "variable": "hero" } }));
        making.solid(
            "Hero/Sword",
            [0.5, 0.2],
            [2.0, 0.5],
            true,
            json!({ "Damage": { "only_characters": false } }),
        );
        making.solid(
            "Crate",
            [4.0, 0.0],
            [1.0, 1.0],
            false,
            json!({ "Health": { "variable": "crate" } }),
        );
        let mut game = making.game();
        assert_eq!(game.run(&[], 10).value("crate"), 3);
        game.run(&["right"], 50);
        assert_eq!([game.value("crate"), game.value("hero")], [2, 3], "{kind}");
    }
}

#[test]
fn a_body_in_a_damage_sensor_is_hurt_once_in_a_tick() {
    let mut making = Making::new(KINDS[0]);
    making.solid(
        "Fire",
        [0.0, 0.0],
        [2.0, 2.0],
        true,
        json!({ "Damage": { "only_characters": false } }),
    );
    let health = json!({ "full": 100, "grace": 0, "variable": "left" });
    making.solid(
        "Crate",
        [0.0, 0.5],
        [1.0, 1.0],
        false,
        json!({ "Body": { "gravity": 0 }, "Health": health }),
    );
    assert_eq!(making.game().run(&[], 10).value("left"), 90);
}
