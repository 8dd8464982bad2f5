//! Measures a network game of eight players, and a rollback. docs/performance.md has the method and the figures.

use backlot_document::IdSource;
use backlot_model::{Editor, Template, builtin_commands};
use backlot_player::{Conditions, Rehearsal};
use backlot_sim::{Game, Input, Players, Replay, Runner, Turn};
use backlot_world::World;
use std::time::{Duration, Instant};

const MINUTE: u32 = 60 * 60;
const FRAMES: u32 = 10 * MINUTE;

/// The duel's arena with so many foxes. The match has no end, since the game would stand still there.
fn arena(players: u8) -> Game {
    let document = Template::Duel.document(None, &mut IdSource::seeded(1)).unwrap();
    let mut editor = Editor::new(document, Default::default(), IdSource::seeded(2), builtin_commands());
    editor.open_scene(&editor.document().find_scene(Some("Arena")).unwrap().clone());
    for name in ["Grey fox", "Grey's camera", "Grey's hearts", "Referee"] {
        editor.select(editor.scene().unwrap().find(name).map(|entity| entity.id));
        editor.perform("Delete");
    }
    for _ in 1..players {
        editor.perform("AddPlayer");
    }
    assert_eq!(editor.document().player_count(), players);
    Game::new(World::named(editor.document(), Some("Arena")).unwrap()).in_project(editor.document())
}

fn crowd() {
    let mut game = Rehearsal::on_loopback(arena(8), 8).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    game.conditions = Conditions {
        delay: Duration::from_millis(100),
        loss: 0.05,
    };
    while game.seats().iter().any(|seat| seat.notice().is_some()) {
        game.advance(1.0 / 60.0);
        for seat in game.seats().iter() {
            assert!(seat.is_connected(), "{:?}", seat.notice());
        }
    }
    let mut depths = Vec::new();
    for frame in 0..FRAMES {
        for (at, seat) in game.seats_mut().iter_mut().enumerate() {
            if rng.u8(..12) == 0 {
                seat.runner
                    .controls
                    .set(rng.choice(["KeyA", "KeyD", "Space", "KeyF"]).unwrap(), rng.bool());
            }
            // Half of them never hold their stick still.
            let (x, y) = (frame as f32 / 40.0 + at as f32).sin_cos();
            let pads = seat.runner.controls.pads(at % 2);
            for pad in pads.iter_mut() {
                pad.set_axis("PadLeftStickX", x);
                pad.set_axis("PadLeftStickY", y);
            }
        }
        game.advance(1.0 / 60.0);
        depths.push(game.seats()[1].rolled_back());
        if frame % MINUTE == 0 {
            eprintln!("Playing minute {} of {}", frame / MINUTE + 1, FRAMES / MINUTE);
        }
    }
    let seats = game.seats();
    let seconds = f64::from(FRAMES) / 60.0;
    assert!(
        seats
            .iter()
            .all(|seat| seat.runner.confirmed().players().iter().count() == 8)
    );
    let [up, down] = seats[1..]
        .iter()
        .map(|seat| seat.traffic())
        .max_by_key(|[up, down]| up + down)
        .unwrap()
        .map(|bytes| bytes as f64 / seconds / 1e3);
    depths.retain(|depth| *depth > 0);
    depths.sort_unstable();
    println!(
        "8 players, 100 ms each way, 5% loss: {} ticks confirmed, {} mismatches; the busiest client sends {up:.1} and receives {down:.1} kB/s",
        seats.iter().map(|seat| seat.runner.confirmed().ticks()).min().unwrap(),
        game.mismatches(),
    );
    println!(
        "… a client rolls back: in {:.0}% of frames, by {} ticks in the median and {} at most",
        depths.len() as f64 / f64::from(FRAMES) * 100.0,
        depths[depths.len() / 2],
        depths[depths.len() - 1],
    );
}

fn rollback(players: u8) {
    let mut runner = Runner::new(arena(players), Replay::default());
    let all = Players::from_iter(1..=players);
    runner.share(None, Some(1), true).unwrap();
    let input_at = |tick: u64| Input::holding(&["fire"]).with_axis("move_x", (tick as f32 / 50.0).sin());
    for tick in 0..8 {
        runner.go_ahead(input_at(tick));
    }
    runner.guess(0.0);
    let mut times = Vec::from_iter((0..2000).map(|tick| {
        let other = Input::holding(if tick % 2 == 0 { &["fire"] } else { &["fire", "jump"] })
            .with_axis("move_x", (tick as f32 / 70.0).cos());
        runner.go_ahead(input_at(tick + 8));
        runner.guess(0.0);
        runner.confirm(
            (2..=players).fold(Turn::online(all).with(1, input_at(tick)), |turn, player| {
                turn.with(player, other.clone())
            }),
        );
        let start = Instant::now();
        assert_eq!(runner.guess(0.0), 8);
        start.elapsed().as_secs_f64() * 1e3
    }));
    times.sort_by(f64::total_cmp);
    println!(
        "A rollback of 8 ticks with {players} players: {:.2} ms, and {:.2} ms for the slowest in a hundred",
        times[1000], times[1980]
    );
}

fn main() {
    [2, 8].into_iter().for_each(rollback);
    crowd();
}
