//! Expressions: what they come to, as the values of actions, and how they fail.

use crate::support::making::*;
use backlot_document::{CustomComponent, CustomField, CustomKind, SceneKind};
use backlot_sim::{Game, Input};
use fastrand::Rng;
use serde_json::{Value, json};

/// A Chest with variables and fields of each type, and a Troll.
fn stage() -> Game {
    let mut making = Making::new(SceneKind::Flat);
    let variables = json!([
        { "name": "gold", "type": "whole_number", "whole": 7 },
        { "name": "weight", "number": 2.5 },
        { "name": "open", "type": "flag", "flag": true },
        { "name": "label", "type": "text", "text": "Loot" },
        { "name": "lid", "type": "vector", "vector": [3, 4, 0] },
    ]);
    making.settings(|settings| {
        settings.variables =
            serde_json::from_value(json!([{ "name": "level", "type": "whole_number", "whole": 2 }])).unwrap();
        settings.components = vec![CustomComponent {
            name: "Stats".into(),
            fields: vec![CustomField::new("luck", CustomKind::Number)],
        }];
    });
    making.at(
        "Chest",
        [1.0, 0.0],
        json!({ "Variables": { "variables": variables }, "Stats": { "luck": 0.3 } }),
    );
    making.at("Troll", [4.0, 4.0], json!({ "Health": { "full": 9, "grace": 0.1 } }));
    let mut game = making.game();
    game.run(&[], 3);
    game
}

fn value(game: &Game, text: &str) -> Result<Value, String> {
    let outcome = game.evaluate(text, Some(id("Chest")));
    outcome.map(|value| json!(value)).map_err(|error| error.cause())
}

#[test]
fn an_expression_has_fractions_texts_vectors_and_any_field() {
    let game = stage();
    for (text, expected) in [
        ("1/2", json!(0.5)),
        ("gold / 2 + level", json!(5.5)),
        ("floor(8 / 2) + floor(gold / 2)", json!(7)),
        ("clamp(gold, 0, 5)", json!(5)),
        ("label + \": \" + weight * 2", json!("Loot: 5")),
        ("`${label} x${weight * 2}`", json!("Loot x5")),
        ("lid.length()", json!(5.0)),
        ("lid * 2 + vec(1, 0)", json!({ "$vec": [7.0, 8.0, 0.0] })),
        ("if open && gold > 5 { \"rich\" } else { \"poor\" }", json!("rich")),
        ("this.gold + this.Stats.luck", json!(7.3)),
        ("find(\"Troll\").Health.left * 0.5", json!(4.5)),
        ("find(\"Troll\").Health.grace", json!(0.1)),
        ("find(\"Troll\").position.distance(this.position)", json!(80.0)),
        ("[1, 5, 9].filter(|each| each < gold).len()", json!(2)),
        ("get(\"gold\") + get(\"nothing yet\")", json!(7)),
        ("2 ** 3", json!(8)),
    ] {
        assert_eq!(value(&game, text), Ok(expected), "{text}");
    }
}

#[test]
fn an_expression_that_acts_loops_or_is_malformed_is_refused_with_the_cause() {
    let game = stage();
    for (text, cause) in [
        ("gold = 3", "cannot set"),
        ("if open { this.gold += 1 }", "cannot set"),
        ("this.destroy()", "destroy changes the game"),
        ("[1].map(|one| set(\"won\", one))", "set changes the game"),
        ("spawn_at(\"a\", lid)", "spawn_at changes the game"),
        ("loop { }", "without loops"),
        ("1) + (2", "a ) too many"),
        ("(gold + 1", "a ( is not closed"),
        ("gold *", "missing after the last *"),
        ("gold 2", "put an operator between"),
        ("1,5", "a fraction has a point"),
        ("2 ^ 3", "written with **"),
        ("rnadom(1, 2)", "no function rnadom"),
        ("silver + 1", "no variable silver"),
        ("gold / 0", "divides by zero"),
        ("weight / 0", "no number"),
        ("other.Health.left", "part of nothing"),
        ("this.Health.left", "Chest has no Health"),
    ] {
        let outcome = value(&game, text);
        assert!(
            outcome.as_ref().is_err_and(|found| found.contains(cause)),
            "{text}: {outcome:?}"
        );
    }
}

fn random_expression(rng: &mut Rng, depth: u32) -> String {
    const LEAVES: [&str; 21] = [
        "0",
        "1",
        "3",
        "-4",
        "0.1",
        "2.5",
        "9223372036854775807",
        "gold",
        "weight",
        "level",
        "open",
        "label",
        "lid",
        "this.gold",
        "this.position.x",
        "this.Stats.luck",
        "this.Transform.scale",
        "find(\"Troll\").Health.left",
        "find(\"Troll\").Health.grace",
        "time()",
        "other",
    ];
    const OPERATORS: [&str; 16] = [
        "+", "+", "-", "*", "*", "/", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||",
    ];
    if depth == 0 {
        return rng.choice(LEAVES).unwrap().into();
    }
    let [a, b, c] = [(); 3].map(|()| {
        let depth = rng.u32(..depth);
        random_expression(rng, depth)
    });
    match rng.u8(..16) {
        7 => format!(
            "{}({a})",
            rng.choice(["ceil", "sign", "chance", "pick", "len", "to_upper", "to_lower"])
                .unwrap()
        ),
        8 => format!(
            "{}({a}, {b})",
            rng.choice(["pow", "contains", "starts_with", "ends_with", "dot"])
                .unwrap()
        ),
        9 => match rng.u8(..3) {
            0 => format!("lerp({a}, {b}, {c})"),
            1 => format!("pick([{a}, {b}])"),
            _ => format!(
                "(`Ré ${{{a}}}`{})",
                rng.choice(["", ".len()", ".to_upper()", ".contains(label)"]).unwrap()
            ),
        },
        10 => format!(
            "{}.{}",
            rng.choice(["this", "other", "find(\"Troll\")"]).unwrap(),
            rng.choice([
                "name",
                "name.len()",
                "exists",
                "has_tag(label)",
                "nearest(label)",
                "distance_to(this)"
            ])
            .unwrap()
        ),
        0 => format!("{}({a})", rng.choice(["-", "!"]).unwrap()),
        1 => format!(
            "{}({a})",
            rng.choice(["abs", "floor", "round", "sqrt", "sin", "cos"]).unwrap()
        ),
        2 => format!("{}({a}, {b})", rng.choice(["min", "max", "random", "vec"]).unwrap()),
        3 => format!("{}({a}, {b}, {c})", rng.choice(["clamp", "vec"]).unwrap()),
        4 => format!("(if {a} > 1 {{ {b} }} else {{ {c} }})"),
        5 => format!(
            "(lid * {a}).{}",
            rng.choice(["x", "length()", "normalized()", "distance(lid)"]).unwrap()
        ),
        6 => format!("[{a}, {b}]{}", rng.choice(["", "[0]", "[1]", "[2]", "[-1]"]).unwrap()),
        _ => format!("({a} {} {b})", rng.choice(OPERATORS).unwrap()),
    }
}

#[test]
fn the_typed_tree_and_rhai_agree() {
    let game = stage();
    let mut rng = Rng::with_seed(22);
    let mut worked_out = 0;
    for _ in 0..4000 {
        let text = random_expression(&mut rng, 3);
        // The tree has no maps, so Rhai works all of this out.
        let by_rhai = value(&game, &format!("#{{ it: {text} }}.it"));
        assert_eq!(value(&game, &text).ok(), by_rhai.clone().ok(), "{text}: {by_rhai:?}");
        worked_out += usize::from(by_rhai.is_ok());
    }
    assert!(worked_out > 1200, "only {worked_out} had a value");
}

#[test]
fn a_trap_takes_half_of_what_is_left_and_some_more_by_chance() {
    for kind in KINDS {
        let mut lost = std::collections::BTreeSet::new();
        let mut making = Making::with_hero(kind, json!({ "Health": { "full": 21 } }));
        let amount = json!({ "amount": "other.Health.left * 0.5 + random(1, 3)" });
        let rule = json!({ "when": "touched", "do": [{ "do": "hurt", "who": "other", "expressions": amount }] });
        making.sensor("Trap", 2.0, json!({ "Rules": { "rules": [rule] } }));
        for seed in 0..20 {
            let mut game = making.game().seeded(seed * 1000);
            game.run(&["move_x"], 60);
            lost.insert(
                game.evaluate("21 - this.Health.left", Some(id("Hero")))
                    .unwrap()
                    .to_string(),
            );
        }
        assert_eq!(Vec::from_iter(lost), ["11.5", "12.5", "13.5"], "{kind}");
    }
}

#[test]
fn fractions_of_a_hurt_add_up() {
    let mut making = Making::new(SceneKind::Flat);
    let poison = json!({ "when": "timer", "seconds": 0, "do": [{ "do": "hurt", "amount": 0.1 }] });
    making.add(
        "Rat",
        json!({ "Health": { "full": 2, "grace": 0 }, "Rules": { "rules": [poison] } }),
    );
    let mut game = making.game();
    assert_eq!(game.run(&[], 20).count("Rat"), 1);
    assert_eq!(game.run(&[], 1).count("Rat"), 0);
}

#[test]
fn any_value_of_an_action_may_be_an_expression() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        making.prefab("Gem", json!({})).prefab("Rock", json!({}));
        making.at("Door", [0.0; 2], json!({ "Health": {} }));
        let step = making.place([1.5, 0.0]).x;
        let actions = json!([
            { "do": "set_variable", "variable": "name", "expressions": { "amount": "\"Do\" + \"or\"" } },
            { "do": "set_variable", "expressions": { "variable": "\"slot\" + 2", "amount": "1 / 4" } },
            { "do": "move", "who": "entity", "expressions": { "entity": "find(name)", "by": format!("vec({step}, 0) * 2") } },
            { "do": "spawn", "expressions": { "prefab": "if slot2 < 1 { \"Gem\" } else { \"Rock\" }" } },
            { "do": "set_field", "who": "entity", "entity": id("Door"), "field": { "component": "Health", "field": "full", "value": 1 },
              "expressions": { "field": "find(name).Health.full * 2.4" } },
        ]);
        making.at(
            "Wizard",
            [0.0; 2],
            json!({ "Rules": { "rules": [{ "when": "start", "do": actions }] } }),
        );
        let mut game = making.game();
        game.run(&[], 2);
        assert_eq!([game.value("name"), game.value("slot2")], [json!("Door"), json!(0.25)]);
        assert_eq!(game.metres("Door"), [3.0, 0.0]);
        assert_eq!([game.count("Gem"), game.count("Rock")], [1, 0]);
        assert_eq!(
            game.world().scene().get(id("Door")).unwrap().field("Health", "full"),
            Some(json!(7))
        );
    }
}

#[test]
fn a_failing_expression_is_told_once_with_its_entity_and_rule_and_the_other_actions_go_on() {
    let mut making = Making::new(SceneKind::Flat);
    let actions = json!([
        { "do": "move", "expressions": { "by": "score * 2" } },
        { "do": "add_to_variable", "variable": "score" },
    ]);
    making.rule("Cart", json!({ "when": "timer", "seconds": 0, "do": actions }));
    let mut game = making.game();
    let mut told = Vec::new();
    for _ in 0..5 {
        game.step(&Input::default());
        told.extend(game.notes().iter().map(|note| note.text.to_lowercase()));
    }
    assert_eq!(
        told,
        ["cart, rule 1, in score * 2: a vector is needed, and it gives the number 0"]
    );
    assert_eq!(game.value("score"), 5);
}

#[test]
fn a_script_still_divides_whole_numbers_to_a_whole_number() {
    let mut making = Making::new(SceneKind::Flat);
    making.file("scripts/half.rhai", "fn on_start() { set(\"half\", 7 / 2); }");
    making.add("Thing", json!({ "scripts/half.rhai": {} }));
    assert_eq!(making.game().run(&[], 1).value("half"), 3);
}
