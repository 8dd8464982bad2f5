//! What needs a guest that misbehaves.

use super::messages::{Up, bytes};
use super::*;
use backlot_document::Store;
use backlot_sim::{Game, Replay};
use backlot_world::World;

fn duel(players: u8) -> Rehearsal {
    let document = Store::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../projects/duel").as_ref())
        .unwrap()
        .1;
    let mut game = Rehearsal::in_memory(
        Game::new(World::named(&document, Some("Arena")).unwrap()).in_project(&document),
        players,
    )
    .unwrap();
    run(&mut game, 80);
    game
}

fn run(game: &mut Rehearsal, frames: usize) {
    for _ in 0..frames {
        game.advance(1.0 / 60.0);
    }
}

fn guest(game: &mut Rehearsal, at: usize) -> &mut Guest {
    let Some(Side::Guest(guest)) = &mut game.seats_mut()[at].side else {
        panic!("seat {at} is out")
    };
    guest
}

fn place(game: &Rehearsal, seat: usize, player: u8) -> glam::Vec3 {
    let confirmed = game.seats()[seat].runner.confirmed();
    confirmed.position(confirmed.character_of(player).unwrap()).unwrap()
}

#[test]
fn a_guest_that_has_gone_astray_is_set_right_and_both_sides_have_a_replay_of_it() {
    let mut game = duel(3);
    let start = place(&game, 0, 1);
    let row = guest(&mut game, 1).known_input().len() / 8;
    // It takes the host's player to run right.
    guest(&mut game, 1).known_input()[row - 10] = 1000;
    let mut replays = Vec::new();
    for _ in 0..120 {
        for seat in game.seats_mut() {
            let news = seat.side.as_mut().unwrap().advance(&mut seat.runner, 1.0 / 60.0);
            replays.extend(news.into_iter().filter_map(|item| {
                if let News::Mismatch { player: 2, replay } = item {
                    Some(*replay)
                } else {
                    None
                }
            }));
        }
    }
    let runs = |replay: Replay| replay.into_inputs().any(|input| input.holds("move_x"));
    assert_eq!(Vec::from_iter(replays.into_iter().map(runs)), [true, false]);
    run(&mut game, 90);
    assert_eq!(game.mismatches(), 0);
    assert!((0..3).all(|seat| (place(&game, seat, 1) - start).length() < 0.01));
}

#[test]
fn whatever_a_guest_says_it_moves_no_other_player_and_stops_nobody() {
    let mut game = duel(3);
    let mut rng = fastrand::Rng::with_seed(1);
    let start = [1, 2].map(|player| place(&game, 0, player));
    for _ in 0..200 {
        let tick = game.seats()[2].runner.game().ticks();
        let change = |rng: &mut fastrand::Rng| {
            (
                rng.choice([0, 1, 9, 19, 28, u32::MAX]).unwrap(),
                rng.choice([1, -1000, i32::MIN, 0x11_0000]).unwrap(),
            )
        };
        let changes: Vec<_> = (0..rng.usize(..4)).map(|_| change(&mut rng)).collect();
        let messages = [
            bytes(&Up::Input(
                rng.choice([0, tick, tick + 5000, u64::MAX]).unwrap(),
                changes,
            )),
            bytes(&Up::Hello {
                version: messages::VERSION.into(),
                game: 0,
                code: String::new(),
            }),
            bytes(&Up::Astray),
            (0..rng.choice([0, 3, 20, 2000]).unwrap()).map(|_| rng.u8(..)).collect(),
        ];
        for message in messages {
            guest(&mut game, 2).send_message(message);
        }
        run(&mut game, 1);
    }
    assert!(
        [1, 2]
            .iter()
            .zip(start)
            .all(|(player, start)| (place(&game, 1, *player) - start).length() < 0.01)
    );
    assert!(game.seats()[1].runner.confirmed().ticks() > 220);
    assert_eq!(
        (
            game.mismatches(),
            game.seats()[1].runner.confirmed().players().iter().count()
        ),
        (0, 3)
    );
}

#[test]
fn damaged_and_too_many_packets_from_a_connected_side_harm_no_other() {
    let mut game = duel(3);
    let mut rng = fastrand::Rng::with_seed(1);
    let host = game.seats()[0].side.as_ref().unwrap().transport().address();
    let address = guest(&mut game, 1).transport().address();
    for round in 0..300 {
        let junk: Vec<_> = (0..rng.choice([1, 18, 19, 26, 400]).unwrap())
            .map(|_| rng.u8(..))
            .collect();
        // Once, far more than is read in a second.
        for _ in 0..if round == 50 { 1500 } else { 1 } {
            guest(&mut game, 2).transport_mut().send(host, &junk);
        }
        game.seats_mut()[0]
            .side
            .as_mut()
            .unwrap()
            .transport_mut()
            .send(address, &junk);
        run(&mut game, 1);
    }
    assert_eq!(
        (
            game.mismatches(),
            game.seats()[1].runner.confirmed().players().iter().count()
        ),
        (0, 3)
    );

    // Well sealed, but with a slice that its message has not, and of no known kind.
    for payload in [[2, 1, 0, 0x7f, 0xff, 9, 2, 0x44, 0xb0], [77; 9]] {
        guest(&mut game, 2).send_sealed(&[&payload[..], &[0; 1200]].concat());
        run(&mut game, 10);
    }
    assert_eq!(Vec::from(game.seats()[1].runner.confirmed().players()), [1, 2]);
    assert!(game.seats()[1].runner.confirmed().ticks() > 350 && game.mismatches() == 0);
}
