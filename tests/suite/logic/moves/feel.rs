//! Slowed time, flashes, the cursor, rumble and quitting.

use super::*;
use crate::support::rigs::assert_close;
use crate::support::{packed, with_frame};
use backlot_document::components::CursorShape;
use backlot_player::Rehearsal;
use backlot_sim::{Replay, Runner};
use backlot_world::Piece;

fn slowing(kind: SceneKind, time_scale: f32, lasts: f32) -> Making {
    let slow = on(
        "use",
        json!([{ "do": "slow_time", "time_scale": time_scale, "lasts": lasts }]),
    );
    Making::with_hero(kind, with_rules(&[slow], json!({})))
}

#[test]
fn slowed_time_takes_its_share_of_the_steps_for_so_many_real_ticks() {
    for kind in KINDS {
        for (scale, metres) in [(0.0, 0.0), (0.1, 0.5), (0.25, 1.25)] {
            let mut game = slowing(kind, scale, 1.0).game();
            let before = game.run(&["right"], 30).run(&["right", "use"], 1).metres("Hero")[0];
            assert_close(game.run(&["right"], 60).metres("Hero")[0] - before, metres, 0.01);
            assert_close(game.run(&["right"], 60).metres("Hero")[0] - before, metres + 5.0, 0.01);
        }
    }
}

#[test]
fn slow_motion_is_shown_smoothly() {
    let mut game = slowing(KINDS[0], 0.25, 0.0).game();
    game.run(&["right"], 30).run(&["right", "use"], 5);
    let mut picture = game.picture();
    let mut shown = Vec::new();
    for _ in 0..12 {
        game.run(&["right"], 1).show(&mut picture, 0.5, true);
        shown.push(picture.position(id("Hero")).x);
    }
    for pair in shown.windows(2) {
        assert_close(pair[1] - pair[0], 80.0 / 60.0 / 4.0, 0.001);
    }
}

#[test]
fn a_jump_that_is_tapped_in_a_hit_stop_is_made_after_it() {
    for kind in KINDS {
        let mut game = slowing(kind, 0.0, 0.2).game();
        game.run(&[], 20).tap("use").tap("jump").run(&[], 9);
        assert_close(game.metres("Hero")[1], 0.0, 0.03);
        assert!(game.run(&[], 5).metres("Hero")[1] > 0.2, "{kind}");
    }
}

#[test]
fn a_saved_game_holds_slowed_time_and_a_journey() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let go = json!({ "do": "move_towards", "target": "place", "place": making.place([50.0, 0.0]), "speed": 6 });
        let slow = json!({ "do": "slow_time", "time_scale": 0.5, "lasts": 1 });
        let rules = [when("start", json!([go, slow]))];
        let mut game = with_a_menu(&mut making)
            .at("It", [0.0; 2], with_rules(&rules, json!({})))
            .game();
        let first = game.run(&[], 20).run(&["jump"], 100).metres("It");
        assert_close(first[0], 8.9, 0.01);
        assert_eq!(game.run(&["crouch"], 100).metres("It"), first);
    }
}

#[test]
fn a_flash_changes_only_the_picture_and_for_its_time() {
    for (kind, look, component, field) in [
        (KINDS[0], json!({ "Sprite": {} }), "Tint", "color"),
        (KINDS[1], json!({ "Block": {} }), "Block", "tint"),
    ] {
        let rules = [
            on(
                "use",
                json!([{ "do": "flash", "tint": "#00ff00", "lasts": 0.15, "flashes": 2 }]),
            ),
            on("fire", json!([{ "do": "flash", "blink": true }])),
        ];
        let mut game = Making::new(kind).at("It", [0.0; 2], with_rules(&rules, look)).game();
        let before = game.world().scene().find("It").cloned();
        let lit = (0..12).map(|_| shown(game.run(&["use"], 1), "It", component, field) == "#00ff00");
        let lit: String = lit.map(|is_lit| if is_lit { '#' } else { '.' }).collect();
        assert_eq!(lit, "###...###...");
        assert!(game.tap("fire").picture().scene().find("It").unwrap().hidden);
        assert_eq!(game.world().scene().find("It").cloned(), before);
    }
}

#[test]
fn the_cursor_is_a_shape_or_an_image_at_the_pointer() {
    let image =
        json!({ "do": "set_cursor", "cursor": "image", "cursor_image": "images/coin.png", "hotspot": [0.5, 0.5] });
    let rules = [on("use", json!([{ "do": "set_cursor" }])), on("fire", json!([image]))];
    let mut game = Making::new(KINDS[0]).add("It", with_rules(&rules, json!({}))).game();
    assert_eq!(game.cursor(), CursorShape::Arrow);
    assert_eq!(game.tap("use").cursor(), CursorShape::Hand);
    assert_eq!(game.tap("fire").point([100, 50], false).cursor(), CursorShape::Hidden);
    with_frame(&game, [640, 360], |frame| {
        let Some(Piece::Image { area, .. }) = frame.screen.last() else {
            panic!("no cursor is drawn");
        };
        assert_eq!([area.centre(), area.size()], [[100.0, 50.0].into(), [32.0; 2].into()]);
    });
}

#[test]
fn a_rumble_is_felt_once_however_the_game_is_rewound() {
    let mut making = Making::new(KINDS[0]);
    making.rule(
        "It",
        when("timer", json!([{ "do": "rumble", "strength": 0.5, "lasts": 0.25 }])),
    );
    let mut runner = Runner::new(making.game(), Replay::default());
    runner.allow_rewind(10_000_000);
    for _ in 0..70 {
        runner.step();
    }
    runner.seek(10);
    runner.seek(70);
    let felt = runner.take_rumbles();
    assert_eq!(
        Vec::from_iter(felt.iter().map(|felt| [felt.strength, felt.seconds])),
        [[0.5, 0.25]]
    );
}

#[test]
fn in_a_network_game_only_the_player_concerned_rumbles_and_quits() {
    let mut making = Making::new(KINDS[0]);
    making.rule("It", on("use", json!([{ "do": "rumble" }, { "do": "quit" }])));
    let mut rehearsal = Rehearsal::in_memory(making.game(), 2).unwrap();
    rehearsal.conditions.delay = std::time::Duration::from_millis(100);
    for frame in 0..240 {
        rehearsal.seats_mut()[1].runner.controls.set("KeyE", frame > 120);
        rehearsal.advance(1.0 / 60.0);
    }
    let felt = rehearsal.seats_mut().iter_mut();
    let felt = felt.map(|seat| (seat.runner.take_rumbles().len(), seat.runner.has_quit()));
    assert_eq!(Vec::from_iter(felt), [(0, false), (1, true)]);
}

#[test]
fn quitting_ends_a_run_without_a_window() {
    let mut making = Making::new(KINDS[0]);
    making
        .file("s.rhai", "fn on_tick() { if time() > 0.99 { quit() } }")
        .add("It", json!({ "s.rhai": {} }));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.pack"), packed(&making.document)).unwrap();
    let player = crate::support::program("backlot-player");
    let ran = crate::support::run(&player, folder.path(), &["game.pack", "--headless", "--ticks", "600"]);
    assert_eq!((ran.status, &ran.json["ticks"]), (0, &json!(60)), "{}", ran.errors);
}
