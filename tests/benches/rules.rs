//! Measures a tick of a game with very many rules. docs/performance.md has the method and the figures.

use backlot_document::components::{Rules, Transform};
use backlot_document::{AssetPath, Document, Entity, IdSource, Scene};
use backlot_sim::{Game, Input, World};
use serde_json::json;

fn main() {
    let deeds = [
        ("adds to a variable", json!({ "do": "add_to_variable" })),
        ("moves its entity", json!({ "do": "move", "by": [1, 0, 0] })),
    ];
    for (what, deed) in deeds {
        let rule =
            json!({ "when": "timer", "seconds": 0, "if": [{ "parameter": "lives", "test": "off" }], "do": [deed] });
        let (rules, mut ids, mut scene) = (
            serde_json::from_value::<Rules>(json!({ "rules": [rule] })).unwrap(),
            IdSource::seeded(1),
            Scene::new("Rules"),
        );
        let all = Vec::from_iter((0..5000).map(|_| {
            scene.push(None, Entity::new(ids.fresh(), "Thing").with(Transform::default()).with(rules.clone()))
        }));
        let mut game =
            Game::new(World::of(&Document::new("Rules"), &AssetPath::for_name("", "rules", ".scene.json"), &scene));
        let mut times = Vec::from_iter((0..300).map(|_| {
            let start = std::time::Instant::now();
            game.step(&Input::default());
            start.elapsed()
        }));
        times.sort();
        assert!(all.iter().all(|id| game.fired(*id, 0) == Some(300)));
        println!(
            "5,000 entities, each with a rule that {what} in every tick: {:.2} ms a tick",
            times[150].as_secs_f64() * 1e3
        );
    }
}
