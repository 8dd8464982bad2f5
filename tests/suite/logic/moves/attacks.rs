//! Melee attacks, loot and waves.

use super::*;
use crate::support::{path, tile, tile_set};
use backlot_document::{Asset, Cell, Flips, Patch, Scene};
use std::sync::Arc;

fn foe(name: &str) -> Value {
    json!({ "Health": { "full": 9, "grace": 0, "variable": name } })
}

/// In 3D a walker faces its way only under a camera that it does not steer.
fn swordsman(kind: SceneKind, rules: &[Value]) -> Making {
    let hero = json!({ "Melee": { "damage": 2 }, "Health": { "variable": "hero", "grace": 0, "full": 9 } });
    let mut making = Making::with_hero(kind, with_rules(rules, hero));
    with_camera(&mut making);
    making
}

#[test]
fn a_swing_follows_the_facing_hurts_each_thing_once_knocks_it_back_and_spares_its_owner() {
    for kind in KINDS {
        let mut making = swordsman(kind, &[counting("swung"), counting("hit")]);
        making
            .sensor("Right", 2.0, foe("right"))
            .sensor("Left", -1.2, foe("left"));
        let mut game = making.game();
        let left = |game: &Game| ["hero", "left", "right"].map(|name| game.value(name));
        game.run(&["right"], 10).run(&[], 10).tap("fire").run(&[], 30);
        assert_eq!(left(&game), [9, 9, 7], "{kind}");
        assert_at(&game, "Right", [3.0, 0.0]);
        game.run(&["left"], 16).run(&[], 10).tap("fire").run(&[], 30);
        assert_eq!(left(&game), [9, 7, 7], "{kind}");
        assert_eq!([game.value("swung"), game.value("hit")], [2, 2]);
    }
}

#[test]
fn a_wall_shields_what_is_behind_it_and_is_not_moved() {
    for kind in KINDS {
        let mut making = swordsman(kind, &[]);
        making
            .solid(
                "Wall",
                [0.8, 0.0],
                [0.2, 3.0],
                false,
                with_rules(&[counting("struck")], json!({})),
            )
            .sensor("Foe", 1.4, foe("foe"));
        let mut game = making.game();
        game.run(&["right"], 20).tap("fire").run(&[], 30);
        assert_eq!([game.value("foe"), game.value("struck")], [9, 1], "{kind}");
        assert_at(&game, "Wall", [0.8, 0.0]);
    }
}

#[test]
fn an_enemy_swings_by_a_rule_after_its_wind_up_and_a_rule_shows_the_damage_as_a_number() {
    for kind in KINDS {
        let values = json!([{ "name": "amount", "value": "hurt_amount()" }]);
        let show = when(
            "hurt",
            json!([{ "do": "spawn", "prefab": "scenes/number.scene.json", "values": values }]),
        );
        let mut making = Making::with_hero(kind, with_rules(&[show], json!({ "Health": { "full": 9 } })));
        let melee = json!({ "action": "", "damage": 3, "wind_up": 0.5, "only_characters": true });
        let rule = on(
            "use",
            json!([{ "do": "aim_at", "stays_level": true }, { "do": "attack" }]),
        );
        making
            .prefab("number", json!({ "WorldText": { "text": "-{amount}" } }))
            .sensor("Orc", 1.2, with_rules(&[rule], json!({ "Melee": melee })))
            .sensor("Friend", 0.7, foe("friend"));
        let mut game = making.game();
        assert_eq!(game.run(&[], 5).tap("use").run(&[], 25).count("number"), 0);
        assert_eq!(game.run(&[], 10).value("friend"), 9);
        assert_eq!(Vec::from_iter(game.picture().drawing.words.values()), ["-3"], "{kind}");
    }
}

/// A hero seen from above, in the middle of the cell 0, 0. Its sheet has a row of eight frames for each way.
fn from_above(more: Value) -> Making {
    let mut making = Making::new(KINDS[0]);
    let mut hero = json!({ "TopDown": {}, "Collider": { "size": [10, 10] }, "Melee": { "stands_still": true } });
    hero.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    making.at("Hero", [0.5, -0.5], hero);
    making
}

#[test]
fn a_tile_layer_hears_once_of_each_tile_in_reach() {
    let mut making = from_above(json!({}));
    let mark = json!([{ "do": "spawn", "prefab": "scenes/leaf.scene.json", "at": "contact" }]);
    making.prefab("leaf", json!({})).at(
        "Grass",
        [0.0; 2],
        with_rules(&[when("struck", mark)], json!({ "TileLayer": { "collides": false } })),
    );
    let scene_path = path("scenes/a.scene.json");
    let mut scene = Scene::clone(making.document.scene(&scene_path).unwrap());
    scene.change(id("Grass"), |layer| {
        let slot = layer.tiles.slot_for(&tile_set()).unwrap();
        for cell in [[0, -1], [0, -2], [0, -3], [1, -1], [-1, 0], [0, 1]] {
            layer
                .tiles
                .set(cell.into(), Cell::new(slot, tile(1, 0), Flips::default()));
        }
    });
    making
        .document
        .apply(&mut Patch::put_asset(&scene_path, Asset::Scene(Arc::new(scene))));
    let mut game = making.game();
    game.run(&["up"], 1).run(&["fire"], 1).run(&[], 30);
    assert_eq!(game.count("leaf"), 1);
    assert_at(&game, "leaf", [0.5, 0.5]);
}

#[test]
fn poses_show_the_swing_and_the_flinch_and_the_swing_holds_the_hero_still() {
    let poses = json!({ "ways": "rows", "has_attack": true, "attack": [4, 6], "has_hurt": true, "hurt": [7, 7] });
    let rules = [on("use", json!([{ "do": "hurt" }]))];
    let more = json!({ "Sprite": { "image": "images/hero.png" }, "Poses": poses, "Health": {} });
    let mut game = from_above(with_rules(&rules, more)).game();
    game.run(&["left"], 1).run(&[], 5);
    let before = game.metres("Hero");
    let mut frames = vec![shown(game.run(&["fire"], 1), "Hero", "Sprite", "frame")];
    frames.extend((0..11).map(|_| shown(game.run(&["right"], 1), "Hero", "Sprite", "frame")));
    assert_eq!(game.metres("Hero"), before);
    frames.push(shown(game.run(&[], 10), "Hero", "Sprite", "frame"));
    frames.push(shown(game.tap("use"), "Hero", "Sprite", "frame"));
    frames.dedup();
    // The third row faces left.
    assert_eq!(frames, [20, 21, 22, 16, 23]);
}

fn looted(kind: SceneKind, loot: Value, ending: Value, count: usize) -> Game {
    let mut making = Making::new(kind);
    making.prefab("coin", json!({})).prefab("gem", json!({}));
    for index in 0..count {
        let components = json!({ "Health": { "full": 1 }, "Loot": loot });
        let components = with_rules(&[when("start", json!([ending]))], components);
        making.at(&format!("Pot {index}"), [3.0, 1.0], components);
    }
    let mut game = making.game();
    game.run(&[], 5);
    game
}

#[test]
fn loot_drops_once_on_a_death_or_a_destruction_where_the_entity_was() {
    for kind in KINDS {
        for (time, ending, coins) in [
            ("dies_or_is_destroyed", "hurt", 2),
            ("dies_or_is_destroyed", "destroy", 2),
            ("dies", "destroy", 0),
            ("a_rule_says", "hurt", 0),
            ("a_rule_says", "drop_loot", 2),
        ] {
            let loot = json!({ "when": time, "drops": [{ "prefab": "scenes/coin.scene.json", "count": 2 }] });
            let game = looted(kind, loot, json!({ "do": ending }), 1);
            assert_eq!(game.count("coin"), coins, "{time}, {ending}");
            if coins > 0 {
                assert_at(&game, "coin", [3.0, 1.0]);
            }
        }
    }
}

#[test]
fn loot_keeps_to_its_chance_and_its_weights() {
    let drops = json!([
        { "prefab": "scenes/coin.scene.json", "weight": 3 },
        { "prefab": "scenes/gem.scene.json" },
        { "weight": 4 }
    ]);
    let loot = json!({ "chance": 50, "picks": 4, "scatter": 1, "drops": drops });
    let game = looted(KINDS[0], loot, json!({ "do": "hurt" }), 400);
    let [coins, gems] = ["coin", "gem"].map(|name| game.count(name));
    assert!(
        (240..360).contains(&coins) && (70..130).contains(&gems),
        "{coins}, {gems}"
    );
}

#[test]
fn a_wave_is_spread_over_its_area_and_the_next_begins_when_its_variable_comes_on_again() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let mortal = with_rules(&[on("fire", json!([{ "do": "destroy" }]))], json!({}));
        let spawner = json!({
            "prefab": "scenes/imp.scene.json", "others": ["scenes/bat.scene.json"], "every": 0.1, "at_once": 3, "at_most": 14,
            "total": 20, "only_when": "fight", "when_cleared": "cleared", "spread": making.place([2.0, 0.0]),
        });
        let switch = [on("use", json!([{ "do": "toggle", "variable": "fight" }]))];
        making.prefab("imp", mortal.clone()).prefab("bat", mortal);
        let mut game = making
            .at("Nest", [10.0, 0.0], with_rules(&switch, json!({ "Spawner": spawner })))
            .game();
        let alive = |game: &Game| game.count("imp") + game.count("bat");
        assert_eq!(alive(game.tap("use").run(&[], 60)), 14);
        assert!(game.count("imp") > 2 && game.count("bat") > 2);
        let spawned = game.world().scene().entities().filter(|entity| entity.prefab.is_some());
        let metre = making.place([1.0, 0.0]).x;
        let across = Vec::from_iter(spawned.map(|entity| game.position(entity.id).unwrap().x / metre - 10.0));
        assert!(across.iter().all(|x| x.abs() <= 2.0), "{across:?}");
        assert!(
            across.iter().any(|x| *x < -0.5) && across.iter().any(|x| *x > 0.5),
            "{across:?}"
        );

        assert_eq!(
            (alive(game.tap("fire").run(&[], 60)), game.value("cleared")),
            (6, json!(false))
        );
        assert_eq!(
            (alive(game.tap("fire").run(&[], 60)), game.value("cleared")),
            (0, json!(true))
        );
        game.tap("use").tap("use").run(&[], 60);
        assert_eq!((alive(&game), game.value("cleared")), (14, json!(false)));
    }
}
