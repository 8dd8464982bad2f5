//! Where touches and shots happen: their point, their normal and their cell.

use crate::support::making::*;
use crate::support::tile_maps::*;
use serde_json::{Value, json};

fn vector(value: &Value) -> [f64; 2] {
    [0, 1].map(|axis| {
        value["$vec"][axis]
            .as_f64()
            .unwrap_or_else(|| panic!("{value} is no vector"))
    })
}

#[test]
fn walking_from_one_sensor_cell_to_the_next_is_heard_of_and_a_rule_cuts_the_one_that_was_touched() {
    let mut making = with_tile_sets();
    let count = |variable: &str| json!({ "do": "add_to_variable", "variable": variable });
    let cut = json!({ "when": "touched_tile", "with_tile": pick('g'), "do": [{ "do": "set_tile", "tile": pick('x') }, count("cut")] });
    let bumps = json!({ "when": "touched_tile", "if": [{ "kind": "expression", "expression": "contact_tile() == \"wall\"" }], "do": [count("bumps")] });
    making.layer(
        "Map",
        drawn(&["#gggg#", "#.ggg#", "#gggg#"]),
        rules(json!([cut, bumps])),
    );
    making.in_cell("Hero", [1, 1], top_down_hero());
    let mut game = making.game();
    game.run(&["right"], 90);
    assert_eq!(shown(&game, "Map", [6, 3]), ["#gggg#", "#.xxx#", "#gggg#"]);
    assert_eq!([game.value("cut"), game.value("bumps")], [3, 1]);
}

#[test]
fn a_layer_is_touched_once_while_each_of_its_cells_is_told_of_with_its_point_and_normal() {
    let mut making = with_tile_sets();
    making.layer("Map", drawn(&["", "######"]), json!({}));
    let code = r#"
        fn on_start() { set("cells", []); }
        fn on_touched() { set("touches", get("touches") + 1); set("first", contact_cell()); }
        fn on_touched_tile(layer) {
            set("cells", get("cells") + [contact_cell().x.to_int()]);
            set("normal", contact_normal());
            set("point", contact_point());
            set("layer", layer.name + contact_layer().name + contact_tile_data().name);
        }"#;
    let hero = json!({ "Platformer": { "speed": 80 }, "Collider": { "size": [10, 10] }, "feel.rhai": {} });
    making.file("feel.rhai", code).in_cell("Hero", [0, 0], hero);
    let mut game = making.game();
    game.run(&[], 20).run(&["right"], 45);
    assert_eq!(
        [game.value("touches"), game.value("cells")],
        [json!(1), json!([0, 1, 2, 3, 4])]
    );
    assert_eq!(
        [vector(&game.value("first")), vector(&game.value("normal"))],
        [[0.0, 1.0], [0.0, -1.0]]
    );
    let [x, y] = vector(&game.value("point"));
    assert!((64.0..=80.0).contains(&x) && (y - 16.0).abs() < 0.1, "{x}, {y}");
    assert_eq!(game.value("layer"), "MapMapwall");
}

#[test]
fn a_click_on_a_layer_says_which_cell_it_was_on() {
    let mut making = with_tile_sets();
    let build = json!({ "when": "clicked", "do": [{ "do": "set_tile", "tile": pick('#') }] });
    making.layer("Map", drawn(&["ggg", "ggg"]), rules(json!([build])));
    making.in_cell("Camera", [2, 1], json!({ "Camera": {} }));
    let mut game = making.game();
    game.click([320, 180]);
    assert_eq!(shown(&game, "Map", [3, 2]), ["ggg", "gg#"]);
}

#[test]
fn a_shot_and_a_sword_say_which_cell_they_hit() {
    let erase = |when: &str, tile: char| json!({ "when": when, "with_tile": pick(tile), "do": [{ "do": "set_tile" }] });
    let mut making = with_tile_sets();
    making.layer(
        "Map",
        drawn(&[".xx.##"]),
        rules(json!([erase("shot", '#'), erase("struck", 'x')])),
    );
    let mut hero = top_down_hero();
    hero["Fire"] = json!({});
    hero["Melee"] = json!({ "action": "use", "reach": 1.2 });
    making.in_cell("Hero", [0, 0], hero);
    let mut game = making.game();
    assert_eq!(shown(game.tap("right").tap("fire"), "Map", [6, 1]), [".xx. #"]);
    assert_eq!(shown(game.tap("use").run(&[], 20), "Map", [6, 1]), [". x. #"]);
}

#[test]
fn two_bodies_hear_of_the_same_point_with_opposite_normals() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let code = "fn on_touched() { set(this.name, contact_normal()); set(\"at \" + this.name, contact_point()); }";
        making.file("feel.rhai", code);
        making.solid("Floor", [0.0, -1.0], [10.0, 1.0], false, json!({ "feel.rhai": {} }));
        making.solid(
            "Crate",
            [2.0, 1.0],
            [1.0, 1.0],
            false,
            json!({ "Body": {}, "feel.rhai": {} }),
        );
        let mut game = making.game();
        game.run(&[], 60);
        let up = f64::from(making.place([0.0, 1.0]).y.signum());
        assert!((vector(&game.value("Crate"))[1] - up).abs() < 0.01, "{kind:?}");
        assert!((vector(&game.value("Floor"))[1] + up).abs() < 0.01, "{kind:?}");
        assert_eq!(game.value("at Crate"), game.value("at Floor"));
        let metre = f64::from(making.place([1.0, 0.0]).x);
        let [x, y] = vector(&game.value("at Floor")).map(|part| part / metre);
        assert!((x - 2.0).abs() < 0.51 && y.abs() < 0.05, "{kind:?}: {x}, {y}");
    }
}
