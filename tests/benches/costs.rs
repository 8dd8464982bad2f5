//! Measures whether ticks and frames cost what the scene holds. docs/performance.md has the method and the figures.
#![allow(dead_code, reason = "it shares the tests' helpers, and needs only some")]

mod measure;
#[path = "../suite/support/mod.rs"]
mod support;

use backlot_document::components::Block;
use backlot_document::{Asset, AssetKind, Blob, Cell, Flips, Patch, SceneKind};
use backlot_render::{Gpu, Renderer};
use backlot_sim::Game;
use backlot_world::World;
use eframe::wgpu;
use glam::uvec2;
use measure::{median, seconds};
use serde_json::json;
use support::crowd::add_idle_things;
use support::making::{Making, Playing};
use support::tile_maps::{cell_with, earth, play_tiles, play_values, square, top_down_hero, with_tile_sets};
use support::{path, repository, tile};

const FEW: usize = 1_000;
const MANY: usize = 100_000;

/// A game whose script runs a line in each tick, in which `tick` counts from 1.
fn busy_game(line: &str, idle: usize) -> Game {
    let code =
        format!("let _shot = ();\nfn on_tick() {{ let tick = get(\"ticks\") + 1; set(\"ticks\", tick); {line} }}");
    let mut making = Making::new(SceneKind::Flat);
    making.file("s.rhai", code).add("Director", json!({ "s.rhai": {} }));
    making.prefab("bullet", json!({ "Collider": {}, "Body": {} }));
    making.at("View", [0.0; 2], json!({ "Camera": {} }));
    add_idle_things(&mut making, idle);
    making.solid("Crate", [0.0; 2], [1.0; 2], false, json!({}));
    making.game()
}

fn tick_millis(mut game: Game) -> f64 {
    median((0..101).map(|_| 1e3 * seconds(|| _ = game.run(&[], 1))).collect())
}

fn ticks() {
    let works = [
        (
            "spawns a bullet and removes the last",
            "if this._shot != () { this._shot.destroy(); } this._shot = spawn_at(\"bullet\", vec(-200, -200));",
        ),
        (
            "writes a Camera's field",
            "let it = find(\"View\"); it.Camera.height = 200 + tick % 2;",
        ),
        (
            "writes a Collider's field",
            "let it = find(\"Crate\"); it.Collider.size = vec(20 + tick % 2, 20);",
        ),
        ("finds an entity by its name", "find(\"Crate\");"),
    ];
    for (work, line) in works {
        let [few, many] = [FEW, MANY].map(|idle| tick_millis(busy_game(line, idle)));
        println!("A tick that {work}: {few:.3} ms beside {FEW} idle objects, {many:.3} ms beside {MANY}");
    }
}

/// Whole ticks, in which a script digs a cell beside a character or fills it again.
fn changing_a_cell() {
    const SIDE: i32 = 2048;
    let layers = [
        ("tiles", play_tiles(), cell_with('#'), "wall"),
        (
            "a terrain",
            play_tiles(),
            Cell::new(0, tile(1, 2), Flips::default()),
            "Rock",
        ),
        ("values with rules", play_values(), earth(), "earth"),
    ];
    for (kind, set, cell, name) in layers {
        let change =
            format!("map.set_tile(vec(20, 10), if map.tile(vec(20, 10)) == \"\" {{ \"{name}\" }} else {{ \"\" }});");
        let [still, changing] = ["", &change].map(|line| {
            let mut making = with_tile_sets();
            let tiles = square(set.clone(), SIDE, |at| if at.y > 9 { cell } else { Cell::EMPTY });
            let rules = json!({ "AutoTiles": { "rules": set } });
            making.layer("Map", tiles, if set == play_values() { rules } else { json!({}) });
            making.in_cell("Hero", [20, 8], top_down_hero());
            making.file("s.rhai", format!("fn on_tick() {{ let map = find(\"Map\"); {line} }}"));
            tick_millis(making.add("Director", json!({ "s.rhai": {} })).game())
        });
        println!("A tick that changes a cell of {SIDE}² of {kind}: {changing:.3} ms, and {still:.3} ms with no change");
    }
}

fn turning_a_block() {
    let (_, mut document) = backlot_import::open_project(&repository().join("projects/courtyard")).unwrap();
    let game_of = |document: &_| Game::new(World::named(document, None).unwrap()).in_project(document);
    let still = tick_millis(game_of(&document));

    let code = "fn on_tick() { this.rotation += vec(0, 1, 0); }";
    let script = Blob::new(AssetKind::Script, code.as_bytes());
    document.apply(&mut Patch::put_asset(&path("turn.rhai"), Asset::Blob(script)));
    let scene = document.find_scene(None).unwrap().clone();
    let mut entities = document.scene(&scene).unwrap().descendants(None);
    let mut block = (**entities.find(|entity| entity.has::<Block>()).unwrap()).clone();
    drop(entities);
    block.insert(document.registry().decode("turn.rhai", json!({})).unwrap());
    document.apply(&mut Patch::put(&scene, block));
    let turning = tick_millis(game_of(&document));
    println!("A tick of the courtyard: {still:.2} ms, and {turning:.2} ms with a script that turns a block");
}

/// The two games take turns, so that both meet the same noise.
fn frames() {
    let gpu = Gpu::headless(Default::default()).unwrap();
    let size = uvec2(1280, 720);
    let mut players = [0, MANY].map(|idle| {
        let mut game = busy_game("", idle);
        let mut picture = game.picture();
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Renderer::FORMAT);
        let target = renderer.create_target(size).create_view(&Default::default());

        let device = &gpu.device;
        move || {
            game.run(&[], 1).show(&mut picture, 1.0, true);
            renderer.draw(&game.frame(&picture, size, 1.0), &target);
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
    });
    let rounds: Vec<[f64; 2]> = (0..301)
        .map(|_| players.each_mut().map(|play| 1e3 * seconds(play)))
        .collect();
    let [empty, full] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
    println!(
        "A frame with {MANY} sprites out of view: {full:.2} ms, and {empty:.2} ms with none; {:.2}×",
        full / empty
    );
}

fn main() {
    ticks();
    changing_a_cell();
    turning_a_block();
    frames();
}
