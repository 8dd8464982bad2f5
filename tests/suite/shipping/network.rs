//! Network games: between processes on loopback, and between the sides of a rehearsal.

use crate::shipping::players::duel;
use crate::support::*;
use backlot_document::{Document, pack};
use backlot_model::Template;
use backlot_player::{Conditions, Rehearsal};
use backlot_sim::{Game, Runner, World};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines};
use std::net::UdpSocket;
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

/// A process that plays, and is ended if a test fails before it does.
struct Side(Child, Lines<BufReader<ChildStderr>>);

impl Side {
    fn start(folder: &Path, game: &str, words: &[&str]) -> Self {
        let mut command = Command::new(program(if game.ends_with(".pack") {
            "backlot-player"
        } else {
            "backlot"
        }));
        command
            .args((!game.ends_with(".pack")).then_some("play"))
            .arg(game)
            .args(words)
            .args(["--headless", "--json", "--saves", "saves"]);
        let mut child = command
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let said = BufReader::new(child.stderr.take().unwrap()).lines();
        Self(child, said)
    }

    /// With the address that the system has given it.
    fn host(folder: &Path, words: &[&str]) -> (Self, String) {
        let mut host = Self::start(folder, "duel", &[&["--host", "127.0.0.1:0"], words].concat());
        let address = host.says("Hosting at ");
        (host, address)
    }

    /// Waits for a line that begins so, and gives the rest of it.
    fn says(&mut self, start: &str) -> String {
        self.1
            .find_map(|line| Some(line.unwrap().strip_prefix(start)?.to_owned()))
            .unwrap_or_else(|| panic!("it never said {start}"))
    }

    fn report(mut self) -> Value {
        let report: Value = serde_json::from_reader(self.0.stdout.take().unwrap()).unwrap();
        let said = Vec::from_iter(self.1.by_ref().map(Result::unwrap)).join("\n");
        assert_eq!(self.0.wait().unwrap().success(), report["error"].is_null(), "{said}");
        assert!(!said.contains("differed") && !said.contains("panicked"), "{said}");
        report
    }
}

impl Drop for Side {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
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
    let (alone, both) = (play("duel", &[]), play("duel", &["--input", "b.json"]));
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

#[test]
fn a_server_has_no_player_takes_a_late_joiner_and_plays_on_past_one_that_is_killed() {
    let folder = folder();
    let here = folder.path();
    let (mut server, address) = Side::host(here, &["--server"]);
    let mut first = Side::start(here, "duel", &["--join", &address]);
    assert_eq!(first.says("You are player "), "1");
    let mut second = Side::start(here, "duel", &["--join", &address]);
    assert_eq!(second.says("You are player "), "2");
    assert_eq!(
        Side::start(here, "duel", &["--join", &address]).report()["error"],
        "The game is full"
    );
    drop(first);
    server.says("Player 1 has left");
    // The game is past its first tick, so it stops with the snapshot.
    let mut third = Side::start(here, "duel", &["--join", &address, "--ticks", "1"]);
    assert_eq!(third.says("You are player "), "1");
    let report = third.report();
    assert_eq!(
        (&report["variables"]["player_1"], &report["variables"]["player_2"]),
        (&json!(false), &json!(true))
    );
    assert!(report["ticks"].as_u64() > Some(60));
    drop(server);
    assert_eq!(second.report()["error"], "The connection to the host is lost");
}

#[test]
fn strangers_are_refused_with_the_reason_and_their_packets_do_no_harm() {
    let folder = folder();
    let here = folder.path();
    assert_eq!(backlot(here, &["new", "other", "--template", "duel"]).status, 0);
    let (host, address) = Side::host(here, &["--players", "2", "--ticks", "200", "--code", "sésame"]);
    let (socket, mut rng) = (UdpSocket::bind("127.0.0.1:0").unwrap(), fastrand::Rng::with_seed(1));
    let mut pester = || {
        for round in 0..1000 {
            let mut junk =
                Vec::from_iter((0..rng.choice([0, 1, 18, 30, 1078, 1400, 1401, 9000]).unwrap()).map(|_| rng.u8(..)));
            junk.iter_mut()
                .zip(b"\0NETCODE 1.02\0BKLTPLAY")
                .take(round % 24)
                .for_each(|(byte, fitting)| *byte = *fitting);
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
    let mut rehearsal = Rehearsal::new(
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
        let (document, mut rng) = (
            template.document(None, &mut editor().fork_ids()).unwrap(),
            fastrand::Rng::with_seed(2),
        );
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
    let run = |game: &mut Rehearsal, frames| (0..frames).for_each(|_| game.advance(1.0 / 60.0));
    let seen = |game: &Rehearsal| {
        [0, 1]
            .map(|at| game.seats()[at].runner.game())
            .map(|seen| seen.position(seen.character_of(2).unwrap()).unwrap().x)
    };
    run(&mut game, 300);
    let (start, [host, guest]) = (seen(&game)[0], [0, 1].map(|at| game.seats()[at].runner.game().ticks()));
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
    (0..120).for_each(|_| game.advance(1.0 / 60.0));
    assert!(game.seats()[0].runner.confirmed().ticks() >= before + 119);
    (0..28).for_each(|_| game.advance(0.25));
    assert_eq!(game.seats()[0].runner.game().character_of(2), None);
    assert_eq!(game.seats()[1].notice().unwrap(), "The connection to the host is lost");
}
