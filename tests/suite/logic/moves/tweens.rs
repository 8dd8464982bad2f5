//! Tweens.

use super::*;
use crate::support::input;
use crate::support::rigs::assert_close;

fn sliding(making: &Making, to: [f32; 2], mut tween: Value) -> Value {
    tween["do"] = "tween".into();
    tween["field"] = position(making, to);
    tween
}

/// How far right something has got after each quarter of a second, on a tween of a second from 1 to 5.
fn quarters<const N: usize>(tween: Value) -> [f32; N] {
    let mut making = Making::new(KINDS[0]);
    let rule = when("start", json!([sliding(&making, [5.0, 0.0], tween)]));
    let mut game = making.at("It", [1.0, 0.0], with_rules(&[rule], json!({}))).game();
    game.run(&[], 1);
    [(); N].map(|()| (game.run(&[], 15).metres("It")[0] * 100.0).round() / 100.0)
}

#[test]
fn each_curve_has_its_usual_shape() {
    // The shares are those of Robert Penner's equations.
    for (curve, easing, shares) in [
        ("linear", "in", [0.25, 0.5, 0.75]),
        ("quad", "in", [0.0625, 0.25, 0.5625]),
        ("quad", "out", [0.4375, 0.75, 0.9375]),
        ("cubic", "in_out", [0.0625, 0.5, 0.9375]),
        ("sine", "out", [0.383, 0.707, 0.924]),
        ("expo", "in", [0.0055, 0.031, 0.177]),
        ("circ", "in", [0.032, 0.134, 0.339]),
        ("back", "out", [0.817, 1.088, 1.064]),
        ("elastic", "out", [0.912, 1.016, 1.006]),
        ("bounce", "out", [0.473, 0.766, 0.973]),
    ] {
        let found = quarters::<5>(json!({ "curve": curve, "easing": easing }));
        for (found, share) in found.into_iter().zip(shares.into_iter().chain([1.0, 1.0])) {
            assert!((found - (1.0 + 4.0 * share)).abs() < 0.011, "{curve} {easing}: {found}");
        }
    }
}

#[test]
fn a_tween_goes_by_or_from_its_value_and_repeats() {
    let linear = |key: &str, value: &str| quarters(json!({ "curve": "linear", "seconds": 0.5, key: value }));
    assert_eq!(linear("how", "by"), [3.5, 6.0, 6.0, 6.0, 6.0]);
    assert_eq!(linear("how", "by_minus"), [-1.5, -4.0, -4.0, -4.0, -4.0]);
    assert_eq!(linear("how", "from"), [3.0, 1.0, 1.0, 1.0, 1.0]);
    assert_eq!(linear("repeats", "there_and_back"), [3.0, 5.0, 3.0, 1.0, 1.0]);
    assert_eq!(linear("repeats", "ping_pong"), [3.0, 5.0, 3.0, 1.0, 3.0]);
    assert_eq!(linear("repeats", "loop"), [3.0, 5.0, 3.0, 5.0, 3.0]);
}

#[test]
fn a_new_tween_replaces_the_old_and_only_one_that_ends_is_heard_of_by_its_name() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let go = |name: &str, to| json!([sliding(&making, to, json!({ "curve": "linear", "tween": name }))]);
        let heard = |name: &str| json!({ "when": "tween_ended", "tween": name, "do": [{ "variable": name }] });
        let rules = [
            on("use", go("out", [6.0, 0.0])),
            on("fire", go("up", [0.0, 3.0])),
            on("jump", json!([{ "do": "stop_tween", "tween": "out" }])),
            heard("out"),
            heard("up"),
        ];
        let mut game = making.at("It", [0.0; 2], with_rules(&rules, json!({}))).game();
        game.run(&["use"], 30).run(&["fire"], 90);
        assert_at(&game, "It", [0.0, 3.0]);
        game.run(&["use"], 30).run(&["jump"], 90);
        assert_at(&game, "It", [3.0, 1.5]);
        assert_eq!([game.value("out"), game.value("up")], [0, 1]);
    }
}

#[test]
fn a_tweened_platform_carries_the_hero_and_stops_at_its_end_with_its_collider_made_once() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        let rule = on(
            "use",
            json!([sliding(&making, [2.0, -0.5], json!({ "easing": "in_out" }))]),
        );
        making.solid("Raft", [0.0, -0.5], [2.0, 0.51], false, with_rules(&[rule], json!({})));
        let mut game = making.game();
        let built = game.run(&[], 10).run(&["use"], 5).costs().colliders_built;
        game.run(&[], 120);
        assert_at(&game, "Raft", [2.0, -0.5]);
        assert_close(game.metres("Hero")[0], 2.0, 0.1);
        assert_eq!(game.costs().colliders_built, built, "{kind}");
    }
}

#[test]
fn colours_whole_numbers_and_a_missing_tint_are_tweened_and_a_saved_game_takes_them_up() {
    let tween = |component: &str, field: &str, value: Value| json!({ "do": "tween", "curve": "linear", "field": { "component": component, "field": field, "value": value } });
    let all = json!([
        tween("Tint", "opacity", json!(0)),
        tween("Sprite", "tint", json!("#ff3701")),
        tween("Health", "full", json!(13))
    ]);
    let mut making = Making::new(KINDS[0]);
    let components = with_rules(&[on("use", all)], json!({ "Sprite": {}, "Health": {} }));
    let mut game = with_a_menu(&mut making).at("It", [0.0; 2], components).game();
    let values = |game: &Game| {
        let fields = [("Tint", "opacity"), ("Sprite", "tint"), ("Health", "full")];
        json!(fields.map(|(component, field)| shown(game, "It", component, field)))
    };
    game.run(&["use"], 15).run(&["jump"], 60);
    assert_eq!(values(&game), json!([0, "#ff3701", 13]));
    game.run(&["crouch"], 16);
    assert_eq!(values(&game), json!([0.5, "#ff9b80", 8]));
}

#[test]
fn behind_a_menu_only_the_screens_tweens_go_on() {
    let mut making = Making::new(KINDS[0]);
    let slide = when("start", json!([sliding(&making, [5.0, 0.0], json!({}))]));
    let offset = json!({ "component": "Widget", "field": "offset", "value": [40, 0] });
    let open = when("start", json!([{ "do": "tween", "field": offset }]));
    making
        .at("It", [0.0; 2], with_rules(&[slide], json!({})))
        .add("Menu", with_rules(&[open], json!({ "Widget": { "pauses": true } })));
    let mut game = making.game();
    game.run(&[], 70);
    assert_at(&game, "It", [0.0, 0.0]);
    assert_eq!(shown(&game, "Menu", "Widget", "offset"), json!([40, 0]));
}

#[test]
fn a_field_that_cannot_be_tweened_is_a_problem_and_an_error() {
    let mut making = Making::new(KINDS[0]);
    let flip = json!({ "component": "Sprite", "field": "flip_x", "value": true });
    let rule = when("start", json!([{ "do": "tween", "field": flip }]));
    let mut game = making
        .at("It", [0.0; 2], with_rules(&[rule], json!({ "Sprite": {} })))
        .game();
    game.step(&input(&[]));
    assert!(
        game.notes()[0]
            .text
            .contains("Sprite.flip_x is no number, vector or colour")
    );
    let problems = backlot_document::check(&making.document);
    assert!(
        format!("{problems:?}").contains("Flip X is no number, vector or colour"),
        "{problems:?}"
    );
}

#[test]
fn a_script_tweens_its_own_field_and_hears_of_the_end() {
    let code = r#"
let glow = 0.0;
fn on_start() {
    this.tween("glow", 0.3, 0.5, #{ curve: "back", name: "lit" });
    this.tween_by("position", vec(-2, 0), 0.25);
}
fn on_tween_ended(name) { if name == "lit" { set("glow", this.glow); set("x", this.position.x); } }
"#;
    for kind in KINDS {
        let mut making = Making::new(kind);
        let mut game = making
            .file("s.rhai", code)
            .at("It", [0.0; 2], json!({ "s.rhai": {} }))
            .game();
        assert_eq!([game.run(&[], 31).value("glow"), game.value("x")], [0.3, -2.0]);
    }
    let mut making = Making::new(KINDS[0]);
    making.file(
        "s.rhai",
        r#"fn on_start() { this.tween("scale", vec(2, 2), 1, #{ ease: "in" }) }"#,
    );
    let mut game = making.at("It", [0.0; 2], json!({ "s.rhai": {} })).game();
    game.step(&input(&[]));
    assert!(
        game.notes()[0].text.contains("no option \"ease\""),
        "{:?}",
        game.notes()
    );
}
