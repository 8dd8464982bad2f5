//! Only when and Shown when as expressions, and what spawners and overhead bars keep in a saved game.

use super::*;
use backlot_document::check;

fn earning(making: &mut Making) -> &mut Making {
    making.rule(
        "Mine",
        on(
            "use",
            json!([{ "do": "add_to_variable", "variable": "gold", "amount": 30 }]),
        ),
    )
}

fn messages(making: &Making) -> Vec<String> {
    let problems = check(&making.document).into_iter();
    problems
        .map(|problem| format!("{}: {}", problem.place, problem.message))
        .collect()
}

#[test]
fn a_box_shows_while_its_expression_holds_and_so_it_does_after_a_load() {
    let mut making = Making::new(SceneKind::Flat);
    let offer = |text: &str, when: &str| json!({ "Widget": { "expressions": { "shown_when": when } }, "ScreenText": { "text": text } });
    making
        .add("Offer", offer("Buy", "gold >= 50"))
        .add("Hint", offer("Dig", "gold < 50"));
    let mut game = with_a_menu(with_camera(earning(&mut making))).game();
    assert_eq!(game.run(&[], 1).words(), ["Dig"]);
    assert_eq!(game.tap("use").tap("jump").words(), ["Dig"]);
    assert_eq!(game.run(&["use"], 1).words(), ["Buy"]);
    assert_eq!(game.run(&["crouch"], 1).words(), ["Dig"]);
}

#[test]
fn a_spawner_waits_for_its_expression() {
    let mut making = Making::new(SceneKind::Flat);
    let spawner = json!({ "prefab": "scenes/Bat.scene.json", "every": 9, "expressions": { "only_when": "gold > 40" } });
    making
        .prefab("Bat", json!({}))
        .at("Nest", [0.0; 2], json!({ "Spawner": spawner }));
    let mut game = earning(&mut making).game();
    assert_eq!(game.tap("use").run(&[], 5).count("Bat"), 0);
    assert_eq!(game.tap("use").run(&[], 5).count("Bat"), 1);
}

#[test]
fn a_spawner_without_a_prefab_and_an_unknown_name_in_a_condition_are_problems() {
    let mut making = Making::new(SceneKind::Flat);
    making.prefab("Bat", json!({}));
    making.at(
        "Full",
        [0.0; 2],
        json!({ "Spawner": { "others": ["scenes/Bat.scene.json"] } }),
    );
    making.at("Empty", [0.0; 2], json!({ "Spawner": {} }));
    making.add(
        "Offer",
        json!({ "Widget": { "expressions": { "shown_when": "glod > 1" } } }),
    );
    let mut found = messages(&making);
    found.sort();
    assert_eq!(
        found,
        [
            "Empty › Spawner › Prefab: nothing happens without one; choose it",
            "Offer › Screen box: nothing declares or sets the variable \"glod\"; declare it, or correct the name",
        ]
    );
}

#[test]
fn waves_go_on_from_a_saved_game_as_they_would_have() {
    let mut making = Making::new(SceneKind::Flat);
    let short_lived = json!({ "when": "timer", "seconds": 0.5, "do": [{ "do": "destroy" }] });
    making.prefab("Bat", with_rules(&[short_lived], json!({})));
    let spawner = json!({
        "prefab": "scenes/Bat.scene.json", "every": 0.2, "total": 3, "waves": 3, "pause": 0.4,
        "wave_count": "wave", "when_cleared": "won",
    });
    let mut game = with_a_menu(making.at("Nest", [0.0; 2], json!({ "Spawner": spawner }))).game();
    let course = |game: &mut Game| -> Vec<Value> {
        let step = |_| json!([game.run(&[], 1).count("Bat"), game.value("wave"), game.value("won")]);
        (0..200).map(step).collect()
    };
    let first = course(game.run(&[], 95).run(&["jump"], 1));
    assert_eq!((&first[0][1], &first[199]), (&json!(2), &json!([0, 3, true])));
    assert_eq!(course(game.run(&["crouch"], 1)), first);
}

#[test]
fn an_overhead_bar_shows_what_a_saved_game_had_left() {
    let mut making = Making::new(SceneKind::Flat);
    let troll = json!({ "Health": { "full": 4, "grace": 0 }, "OverheadBar": {}, "DrawnShape": {} });
    making.at(
        "Troll",
        [0.0; 2],
        with_rules(&[on("use", json!([{ "do": "hurt" }]))], troll),
    );
    let mut game = with_a_menu(with_camera(&mut making)).game();
    let picture = |game: &Game| crate::support::with_frame(game, [320, 180], crate::drawing::pictures::capture);
    let saved = picture(game.tap("use").run(&[], 60).tap("jump"));
    assert!(picture(game.tap("use").run(&[], 60)) != saved);
    assert!(picture(game.tap("crouch")) == saved);
}

#[test]
fn a_projectiles_life_counts_from_when_it_is_made_one() {
    let mut making = Making::new(SceneKind::Flat);
    making.file(
        "scripts/throw.rhai",
        "fn on_pressed(action) { this.add(\"Projectile\"); }",
    );
    let mut game = making.at("Pot", [0.0; 2], json!({ "scripts/throw.rhai": {} })).game();
    assert_eq!(game.run(&[], 300).tap("use").run(&[], 170).count("Pot"), 1);
    assert_eq!(game.run(&[], 20).count("Pot"), 0);
}
