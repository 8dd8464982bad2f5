//! Measures a tick of a game with very many rules, or scripts. docs/performance.md has the method and the figures.

use backlot_document::components::{Rules, Transform, Variables};
use backlot_document::{Asset, AssetKind, AssetPath, Blob, Document, Entity, Id, IdSource, Patch, Scene};
use backlot_sim::components::Health;
use backlot_sim::{Game, Input};
use backlot_world::World;
use serde_json::json;

const SCRIPT: &str = "let speed = 60.0;
fn on_tick(seconds) {
    if this.position.x < 1000.0 { this.position += vec(this.speed * seconds, 0); }
}";

/// Plays 300 ticks of so many entities, and gives the game and the last of them.
fn measure(what: &str, document: &Document, count: usize, furnish: impl Fn(&mut Entity)) -> (Game, Id) {
    let mut ids = IdSource::seeded(1);
    let mut scene = Scene::new("Crowd");
    let all = Vec::from_iter((0..count).map(|_| {
        let mut entity = Entity::new(ids.fresh(), "Thing").with(Transform::default());
        furnish(&mut entity);
        scene.push(None, entity)
    }));
    let mut game = Game::new(World::of(
        document,
        &AssetPath::for_name("", "crowd", ".scene.json"),
        &scene,
    ));
    let mut times = Vec::from_iter((0..300).map(|_| {
        let start = std::time::Instant::now();
        game.step(&Input::default());
        start.elapsed()
    }));
    times.sort();
    println!(
        "{count} entities, each with {what} in every tick: {:.2} ms a tick",
        times[150].as_secs_f64() * 1e3
    );
    (game, all[count - 1])
}

fn measure_expressions(document: &Document) {
    let variables = json!({ "variables": [{ "name": "speed", "number": 1.5 }, { "name": "heat" }] });
    let variables = serde_json::from_value::<Variables>(variables).unwrap();
    let sum = json!({ "amount": "this.Health.left * 0.5 + random(1, 3)" });
    let actions = [
        (
            "a rule that adds an expression to the game's variable",
            json!({ "do": "add_to_variable", "expressions": sum }),
        ),
        (
            "a rule that adds an expression to its own variable",
            json!({ "do": "add_to_variable", "variable": "heat", "expressions": sum }),
        ),
        (
            "a rule that moves it by an expression",
            json!({ "do": "move", "expressions": { "by": "vec(speed, sin(time())) * 2" } }),
        ),
        (
            "a rule that picks from a list",
            json!({ "do": "add_to_variable", "expressions": { "amount": "[speed, 2, 3][random(0, 2)]" } }),
        ),
        (
            "a rule that measures a text",
            json!({ "do": "add_to_variable", "expressions": { "amount": "this.name.len() + speed" } }),
        ),
        (
            "a rule with an expression that is left to Rhai",
            json!({ "do": "add_to_variable", "expressions": { "amount": "this.name.index_of(\"g\") + speed" } }),
        ),
    ];
    for (what, action) in actions {
        let rules = json!({ "rules": [{ "when": "timer", "seconds": 0, "do": [action] }] });
        let rules = serde_json::from_value::<Rules>(rules).unwrap();
        let (game, last) = measure(what, document, 5000, |entity| {
            entity.set(rules.clone());
            entity.set(variables.clone());
            entity.set(Health::default());
        });
        let done = game.evaluate("get(\"score\") + heat + this.position.x", Some(last));
        assert!(done.unwrap().amount() > 700.0);
    }
}

fn main() {
    let mut document = Document::new("Crowd");
    let actions = [
        ("a rule that adds to a variable", json!({ "do": "add_to_variable" })),
        ("a rule that moves it", json!({ "do": "move", "by": [1, 0, 0] })),
    ];
    for (what, action) in actions {
        let rule =
            json!({ "when": "timer", "seconds": 0, "if": [{ "parameter": "lives", "test": "off" }], "do": [action] });
        let rules = serde_json::from_value::<Rules>(json!({ "rules": [rule] })).unwrap();
        let (game, last) = measure(what, &document, 5000, |entity| entity.set(rules.clone()));
        assert_eq!(game.fired(last, 0), Some(300));
    }
    measure_expressions(&document);
    let path = AssetPath::for_name("", "walk", ".rhai");
    document.apply(&mut Patch::put_asset(
        &path,
        Asset::Blob(Blob::new(AssetKind::Script, SCRIPT.as_bytes())),
    ));
    let script = document.registry().decode(path.as_str(), json!({})).unwrap();
    let (game, last) = measure("a script that moves it", &document, 1000, |entity| {
        entity.insert(script.clone())
    });
    assert!((game.position(last).unwrap().x - 300.0).abs() < 0.1);
}
