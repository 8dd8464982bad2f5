//! A tick costs what changes in it and a frame what is seen, whatever else the scene holds. Counters show that, not clocks.

use crate::support::crowd::add_idle_things;
use crate::support::making::*;
use backlot_document::SceneKind;
use backlot_sim::Game;
use glam::uvec2;
use serde_json::json;

const TICKS: u64 = 10;

/// A game whose script runs a line in each tick, in which `tick` counts from 1.
fn busy_game(kind: SceneKind, line: &str, idle: usize) -> Game {
    let (camera, collider, turn) = match kind {
        SceneKind::Flat => ("Camera", "Collider", "tick"),
        SceneKind::Spatial => ("Camera3d", "Collider3d", "vec(0, tick, 0)"),
    };
    let line = line.replace("COLLIDER", collider).replace("TURN", turn);
    let code =
        format!("let _shot = ();\nfn on_tick() {{ let tick = get(\"ticks\") + 1; set(\"ticks\", tick); {line} }}");
    let mut making = Making::new(kind);
    making.file("s.rhai", code).add("Director", json!({ "s.rhai": {} }));
    making.prefab("bullet", json!({ collider: {}, "Body": {} }));
    making.at("View", [0.0; 2], json!({ camera: {} }));
    making.solid("Crate", [0.0; 2], [1.0; 2], false, json!({}));
    add_idle_things(&mut making, idle);
    making.game()
}

/// The colliders that are built and the entities that are enrolled, once the game is under way.
fn work_of(kind: SceneKind, line: &str, idle: usize) -> [u64; 2] {
    let mut game = busy_game(kind, line, idle);
    let before = game.run(&[], 2).costs();
    let after = game.run(&[], TICKS as usize).costs();
    [
        after.colliders_built - before.colliders_built,
        after.entities_enrolled - before.entities_enrolled,
    ]
}

#[test]
fn a_tick_builds_and_enrols_only_what_it_changes() {
    let spawning = "if this._shot != () { this._shot.destroy(); } this._shot = spawn_at(\"bullet\", vec(-200, -200));";
    // Each with the colliders that one tick makes anew.
    let lines = [
        ("", 0),
        (spawning, 1),
        ("let it = find(\"Crate\"); it.COLLIDER.friction = 0.5 + tick % 2;", 1),
        ("let it = find(\"Crate\"); it.rotation = TURN;", 1),
        ("let it = find(\"View\"); it.name = \"View\";", 0),
    ];
    for kind in KINDS {
        for (line, colliders) in lines {
            let [built, enrolled] = work_of(kind, line, 2000);
            assert!(built <= colliders * TICKS, "{kind:?}, {line}: {built} colliders");
            assert!(enrolled <= TICKS, "{kind:?}, {line}: {enrolled} entities");
            assert_eq!([built, enrolled], work_of(kind, line, 0), "{kind:?}, {line}");
        }
    }
}

#[test]
fn a_write_to_a_collider_is_counted_and_one_to_a_camera_builds_nothing() {
    let flat = |line| work_of(SceneKind::Flat, line, 2000);
    assert_eq!(
        flat("let it = find(\"Crate\"); it.Collider.size = vec(20 + tick % 2, 20);"),
        [TICKS, TICKS]
    );
    assert_eq!(
        flat("let it = find(\"View\"); it.Camera.height = 200 + tick % 2;"),
        [0, TICKS]
    );
}

#[test]
fn a_frame_visits_no_sprite_that_is_far_out_of_view_and_draws_one_that_comes_into_it() {
    let line = "if tick == 5 { let it = find(\"Idle 7\"); it.position = vec(0, 0); }";
    let mut game = busy_game(SceneKind::Flat, line, 2000);
    let mut picture = game.picture();
    let mut next_frame = || {
        game.run(&[], 1).show(&mut picture, 1.0, true);
        let frame = game.frame(&picture, uvec2(640, 360), 1.0);
        (frame.entities_visited, frame.items.len())
    };
    let frames: Vec<_> = (0..6).map(|_| next_frame()).collect();
    // A world that is drawn only once has no index made for it.
    assert_eq!(frames[1..], [(0, 0), (0, 0), (0, 0), (1, 1), (1, 1)]);
}

#[test]
fn the_hash_tells_games_apart_by_their_chance_and_by_any_field() {
    let hash = |seed, friction: f32| {
        let mut making = Making::new(SceneKind::Flat);
        making.at("Crate", [0.0; 2], json!({ "Collider": { "friction": friction } }));
        making.game().seeded(seed).hash()
    };
    assert_eq!(hash(1, 0.5), hash(1, 0.5));
    assert_ne!(hash(1, 0.5), hash(2, 0.5));
    assert_ne!(hash(1, 0.5), hash(1, 0.6));
}
