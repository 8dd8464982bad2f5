//! Measures a frame of scrolling a long list. docs/performance.md has the method and the figures.

use backlot_document::{Asset, AssetKind, AssetPath, Blob, Document, Entity, IdSource, Patch, Scene};
use backlot_sim::{Game, Input, Pointer};
use backlot_world::World;
use glam::{ivec2, uvec2};
use serde_json::json;
use std::time::Instant;

/// Each row is a button that lays out a name and a price.
fn shop(rows: usize, word: &str) -> Game {
    let mut document = Document::new("Shop");
    let lines: String = (0..rows).map(|row| format!("{word} {row},{}\n", row % 90)).collect();
    let table = Blob::new(AssetKind::Table, format!("name,price\n{lines}").into_bytes());
    document.apply(&mut Patch::put_asset(
        &AssetPath::for_name("", "wares", ".csv"),
        Asset::Blob(table),
    ));
    let mut ids = IdSource::seeded(1);
    let mut scene = Scene::new("Shop");
    let mut add = |parent, components: serde_json::Value| {
        let mut entity = Entity::new(ids.fresh(), "Box");
        for (name, fields) in components.as_object().unwrap() {
            entity.insert(document.registry().decode(name, fields.clone()).unwrap());
        }
        Some(scene.push(parent, entity))
    };
    let list = add(
        None,
        json!({ "Widget": { "stretch": "both" }, "Container": { "scrolls": true, "gap": 1 }, "List": { "table": "wares.csv" } }),
    );
    let row = add(
        list,
        json!({ "Widget": { "size": [80, 12], "stretch": "across" }, "Container": { "flow": "row" }, "Button": {}, "ScreenImage": { "style": "button" } }),
    );
    add(
        row,
        json!({ "Widget": { "size": [80, 10], "stretch": "across" }, "ScreenText": { "text": "{item}" } }),
    );
    add(
        row,
        json!({ "Widget": { "size": [30, 10] }, "ScreenText": { "text": "{item.price}" } }),
    );
    Game::new(World::of(
        &document,
        &AssetPath::for_name("", "shop", ".scene.json"),
        &scene,
    ))
}

fn main() {
    let screen = uvec2(1280, 720);
    for (rows, word, font) in [
        (1000, "Potion", "the pixel font"),
        (1000, "Зелье", "shaped text"),
        (10_000, "Potion", "the pixel font"),
    ] {
        let mut game = shop(rows, word);
        let pointer = Pointer {
            at: ivec2(600, 300),
            screen,
            down: false,
            wheel: -1,
        };
        let mut picture = game.picture();
        let mut times = Vec::from_iter((0..300).map(|_| {
            let start = Instant::now();
            game.step(&Input::default().with_pointer(Some(pointer)));
            game.show(&mut picture, 1.0, true);
            let frame = game.frame(&picture, screen, 1.0);
            let glyphs: usize = frame
                .texts()
                .map(|text| text.lay_out().map_or(0, |laid| laid.stamps.len()))
                .sum();
            assert!(glyphs > 100);
            start.elapsed()
        }));
        times.sort();
        println!(
            "A list of {rows} rows in {font}: {:.2} ms a frame",
            times[150].as_secs_f64() * 1e3
        );
    }
}
