//! Network games: between processes on loopback, and between the sides of a rehearsal.

use crate::shipping::players::duel;
use crate::support::process::Process;
use crate::support::*;
use backlot_document::{Document, pack};
use backlot_model::Template;
use backlot_player::{Conditions, Rehearsal};
use backlot_sim::{Game, Runner};
use backlot_world::World;
use serde_json::{Value, json};
use std::net::UdpSocket;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// A process that plays, and is ended if a test fails before it does.
struct Side(Process);

impl Side {
    fn start(folder: &Path, game: &str, words: &[&str]) -> Self {
        let is_pack = game.ends_with(".pack");
        let mut command = Command::new(program(if is_pack { "backlot-player" } else { "backlot" }));
        if !is_pack {
            command.arg("play");
        }
        command
            .arg(game)
            .args(words)
            .args(["--headless", "--json", "--saves", "saves"]);
        Self(Process::start(command.current_dir(folder)))
    }

    /// With the address that the system has given it.
    fn host(folder: &Path, words: &[&str]) -> (Self, String) {
        let mut host = Self::start(folder, "duel", &[&["--host", "127.0.0.1:0"], words].concat());
        let address = host.says("Hosting at ");
        (host, address)
    }

    /// Waits for a line that begins so, and gives the rest of it.
    fn says(&mut self, start: &str) -> String {
        self.0.says(start)
    }

    fn report(self) -> Value {
        let output = self.0.finish();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.success(), report["error"].is_null(), "{said}");
        assert!(!said.contains("differed") && !said.contains("panicked"), "{said}");
        report
    }
}

/// With the duel, and two input files.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(backlot(folder.path(), &["new", "duel", "--template", "duel"]).status, 0);
    for (name, way) in [("a.json", 1), ("b.json", -1)] {
        let input = json!([{ "ticks": 60, "axes": { "move_x": way } }, { "ticks": 45, "hold": ["jump", "fire"], "axes": { "move_x": way } }, { "ticks": 200, "hold": ["fire"] }]);
        std::fs::write(
            folder.path().join(name),
            json!({ "format": 1, "input": input }).to_string(),
        )
        .unwrap();
    }
    folder
}

#[test]
fn a_host_and_a_client_with_different_input_end_with_the_same_hash_and_their_recordings_give_it_again() {
    let folder = folder();
    let here = folder.path();
    let pack = backlot(here, &["export", "duel", "--target", "pack", "--out", "out"]).json["path"]
        .as_str()
        .unwrap()
        .to_owned();
    let play = |game: &str, second: &[&str]| {
        let (host, address) = Side::host(
            here,
            &[
                "--players",
                "2",
                "--ticks",
                "300",
                "--input",
                "a.json",
                "--record",
                "host.json",
            ],
        );
        let guest = Side::start(
            here,
            game,
            &[
                &["--join", &address, "--ticks", "300", "--record", "guest.json"],
                second,
            ]
            .concat(),
        );
        let report = host.report();
        assert_eq!(guest.report(), report);
        report
    };
    let alone = play("duel", &[]);
    let both = play("duel", &["--input", "b.json"]);
    assert_eq!(
        (&both["ticks"], &both["scene"], &both["variables"]["players"]),
        (&json!(300), &json!("Arena"), &json!(2))
    );
    assert_ne!(both["hash"], alone["hash"]);
    for file in ["host.json", "guest.json"] {
        assert_eq!(
            backlot(here, &["play", "duel", "--headless", "--input", file]).json,
            both
        );
    }
    assert_eq!(play(&pack, &["--input", "b.json"])["hash"], both["hash"]);
}

/// What follows when a side is killed takes seconds to show, so the player's own tests try that in simulated time.
#[test]
fn a_server_has_no_player_takes_a_late_joiner_and_gives_its_place_to_the_next() {
    let folder = folder();
    let here = folder.path();
    let (mut server, address) = Side::host(here, &["--server"]);
    let mut first = Side::start(here, "duel", &["--join", &address]);
    assert_eq!(first.says("You are player "), "1");
    // The game is past its first tick, so it stops with the snapshot.
    let mut late = Side::start(here, "duel", &["--join", &address, "--ticks", "1"]);
    assert_eq!(late.says("You are player "), "2");
    let variables = &late.report()["variables"];
    assert_eq!([&variables["player_1"], &variables["player_2"]], [true, false]);
    server.says("Player 2 has left");
    let mut next = Side::start(here, "duel", &["--join", &address]);
    assert_eq!(next.says("You are player "), "2");
    assert_eq!(
        Side::start(here, "duel", &["--join", &address]).report()["error"],
        "The game is full"
    );
}

#[test]
fn strangers_are_refused_with_the_reason_and_their_packets_do_no_harm() {
    let folder = folder();
    let here = folder.path();
    assert_eq!(backlot(here, &["new", "other", "--template", "duel"]).status, 0);
    let (host, address) = Side::host(here, &["--players", "2", "--ticks", "200", "--code", "sésame"]);
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pester = || {
        for round in 0..1000 {
            let mut junk: Vec<_> = (0..rng.choice([0, 1, 18, 30, 1078, 1400, 1401, 9000]).unwrap())
                .map(|_| rng.u8(..))
                .collect();
            for (byte, fitting) in junk.iter_mut().zip(b"\0NETCODE 1.02\0BKLTPLAY").take(round % 24) {
                *byte = *fitting;
            }
            socket.send_to(&junk, &address).unwrap();
        }
    };
    pester();
    let join =
        |game: &str, code: &str| Side::start(here, game, &["--join", &address, "--ticks", "200", "--code", code]);
    assert_eq!(join("duel", "").report()["error"], "This game needs a join code");
    assert_eq!(join("duel", "barley").report()["error"], "The join code is wrong");
    assert_eq!(
        join("other", "sésame").report()["error"],
        "The host has a different game, or a different version of it"
    );
    let taken = Side::start(here, "duel", &["--host", &address]).report();
    assert!(
        taken["error"]
            .as_str()
            .unwrap()
            .starts_with(&format!("Cannot listen at {address}"))
    );
    let mut guest = join("duel", "sésame");
    guest.says("You are player 2");
    pester();
    let report = host.report();
    assert_eq!((&report["ticks"], &guest.report()), (&json!(200), &report));
}

#[test]
fn every_sample_is_the_same_game_as_its_pack() {
    let print = |template: &Template| {
        let document = template.document(None, &mut editor().fork_ids()).unwrap();
        assert_eq!(
            pack::fingerprint(&unpacked(&packed(&document.used()))),
            pack::fingerprint(&document),
            "{template:?}"
        );
        pack::fingerprint(&document)
    };
    assert_eq!(
        std::collections::BTreeSet::from_iter(Template::ALL.iter().map(print)).len(),
        Template::ALL.len()
    );
}

#[test]
fn a_clone_with_other_line_ends_is_the_same_game() {
    let triangle = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }],
    });
    // It has scripts and shaders, and so keeps every asset.
    let mut files = Template::Flytrap
        .document(None, &mut editor().fork_ids())
        .unwrap()
        .to_files();
    let more = [
        ("lines.csv", "name,text\nsign,\"One\ntwo\"\n".to_owned()),
        ("room.obj", crate::importing::models::ROOM.replace("\r\n", "\n")),
        ("triangle.gltf", format!("{triangle:#}")),
    ];
    files.extend(more.map(|(name, text)| (name.into(), text.into_bytes().into())));
    let print = |endings: &[&str], from: &str, to: &str| {
        let mut files = files.clone();
        for (_, bytes) in files
            .iter_mut()
            .filter(|(name, _)| endings.iter().any(|ending| name.ends_with(ending)))
        {
            *bytes = str::from_utf8(bytes).unwrap().replace(from, to).into_bytes().into();
        }
        let document = Document::from_files(&files).unwrap();
        backlot_import::read_models(&document);
        assert!(
            ["room.obj", "triangle.gltf"]
                .iter()
                .all(|name| document.model(&path(name)).unwrap().content().is_ok())
        );
        pack::fingerprint(&document)
    };
    let usual = print(&[], "", "");
    assert_eq!(
        print(&[".json", ".rhai", ".wgsl", ".csv", ".obj", ".gltf"], "\n", "\r\n"),
        usual
    );
    for ending in [".rhai", ".wgsl", ".csv"] {
        assert_ne!(print(&[ending], "e", "a"), usual, "{ending}");
    }
}

fn rehearse(document: &Document, scene: &str, players: u8, millis: u64, loss: f32) -> Rehearsal {
    let mut rehearsal = Rehearsal::in_memory(
        Game::new(World::named(document, Some(scene)).unwrap()).in_project(document),
        players,
    )
    .unwrap();
    rehearsal.conditions = Conditions {
        delay: Duration::from_millis(millis),
        loss,
    };
    rehearsal
}

/// Each seat presses and lets go of keys at random.
fn romp(rehearsal: &mut Rehearsal, frames: usize, rng: &mut fastrand::Rng) {
    for _ in 0..frames {
        for seat in rehearsal
            .seats_mut()
            .iter_mut()
            .filter(|_| rng.u8(..8) == 0)
            .collect::<Vec<_>>()
        {
            seat.runner.controls.set(
                rng.choice(["KeyA", "KeyD", "KeyW", "Space", "KeyF"]).unwrap(),
                rng.bool(),
            );
        }
        rehearsal.advance(1.0 / 60.0);
    }
}

/// What its recording leads to at a tick.
fn hash_at(runner: &Runner, tick: u64) -> u64 {
    let mut again = Runner::new(runner.confirmed().clone(), runner.recording());
    while again.game().ticks() < tick {
        again.step();
    }
    again.game().hash()
}

#[test]
fn players_come_and_go_on_a_bad_network_and_every_side_keeps_the_same_game() {
    for (template, scene) in [
        (Template::Duel, "Arena"),
        (Template::Flytrap, "Garden"),
        (Template::Courtyard, "Courtyard"),
        (Template::Theatre, "Theatre"),
    ] {
        let document = template.document(None, &mut editor().fork_ids()).unwrap();
        let mut rng = fastrand::Rng::with_seed(2);
        let mut game = rehearse(&document, scene, 3, 30, 0.1);
        romp(&mut game, 100, &mut rng);
        game.leave(1);
        romp(&mut game, 30, &mut rng);
        assert_eq!(
            Vec::from(game.seats()[2].runner.confirmed().players()),
            [1, 3],
            "{scene}"
        );
        game.join(1).unwrap();
        romp(&mut game, 110, &mut rng);
        let late = game.seats()[1].runner.confirmed();
        assert_eq!(
            (game.seats()[1].player(), Vec::from(late.players()), game.mismatches()),
            (Some(2), vec![1, 2, 3], 0),
            "{scene}"
        );
        assert!(late.ticks() > 150);
        assert_eq!(hash_at(&game.seats()[0].runner, late.ticks()), late.hash(), "{scene}");
    }
}

#[test]
fn your_own_character_answers_at_once_and_the_others_see_it_later() {
    let mut game = rehearse(&duel(), "Arena", 2, 150, 0.0);
    let run = |game: &mut Rehearsal, frames| {
        for _ in 0..frames {
            game.advance(1.0 / 60.0);
        }
    };
    let seen = |game: &Rehearsal| {
        [0, 1]
            .map(|at| game.seats()[at].runner.game())
            .map(|seen| seen.position(seen.character_of(2).unwrap()).unwrap().x)
    };
    run(&mut game, 300);
    let start = seen(&game)[0];
    let [host, guest] = [0, 1].map(|at| game.seats()[at].runner.game().ticks());
    assert!(host.abs_diff(guest) <= 3, "their clocks are at {host} and {guest}");
    game.seats_mut()[1].runner.controls.set("KeyA", true);
    run(&mut game, 2);
    assert!(seen(&game)[0] == start && seen(&game)[1] < start);
    let deepest = (0..20)
        .map(|_| (run(&mut game, 1), game.seats()[0].rolled_back()).1)
        .max()
        .unwrap();
    game.seats_mut()[1].runner.controls.set("KeyA", false);
    run(&mut game, 60);
    assert!((6..=14).contains(&deepest), "{deepest}");
    assert!(seen(&game)[0] == seen(&game)[1] && seen(&game)[0] < start - 30.0);
    assert!(!game.seats()[1].runner.game().is_split());
}

#[test]
fn a_silent_guest_holds_nobody_up_and_then_loses_its_place() {
    let mut game = rehearse(&duel(), "Arena", 2, 0, 0.0);
    romp(&mut game, 60, &mut fastrand::Rng::with_seed(3));
    let before = game.seats()[0].runner.game().ticks();
    game.conditions.loss = 1.0;
    for _ in 0..120 {
        game.advance(1.0 / 60.0);
    }
    assert!(game.seats()[0].runner.confirmed().ticks() >= before + 119);
    for _ in 0..28 {
        game.advance(0.25);
    }
    assert_eq!(game.seats()[0].runner.game().character_of(2), None);
    assert_eq!(game.seats()[1].notice().unwrap(), "The connection to the host is lost");
}
