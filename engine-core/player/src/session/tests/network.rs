//! Sessions that host and join on loopback.

use super::*;
use crate::session::online::{Launch, Party};
use backlot_document::{Entity, Patch};

fn lobby() -> Session {
    let duel = Store::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../projects/duel").as_ref())
        .unwrap()
        .1;
    Session::new(duel, None, Replay::default(), None, None).unwrap()
}

fn status(session: &Session) -> String {
    session.report()["variables"]["network"].as_str().unwrap().to_owned()
}

/// With the code and the address that it shows.
fn hosting(typed: &str) -> (Session, String, String) {
    let mut host = lobby();
    host.resize(glam::uvec2(320, 180));
    host.host("127.0.0.1:0", typed, Party::HOST_ALONE).unwrap();
    for _ in 0..10 {
        host.advance(1.0 / 60.0, false);
    }
    let status = status(&host);
    assert!(host.frame().texts().any(|text| text.text.contains(&status)));
    let (code, address) = status.strip_prefix("Code ").unwrap().split_once(" at ").unwrap();
    (host, code.to_owned(), address.to_owned())
}

#[test]
fn a_lobby_with_no_code_makes_one_shows_it_and_lets_in_only_those_who_have_it() {
    let (mut host, code, address) = hosting("");
    assert!(code.len() == 6 && code != hosting(" ").1);
    for (typed, refusal) in [
        ("", Some("This game needs a join code")),
        ("oak", Some("The join code is wrong")),
        (&format!("{} ", code.to_lowercase()), None),
    ] {
        let mut guest = lobby();
        guest.join(&address, typed).unwrap();
        for _ in 0..60 {
            host.advance(1.0 / 60.0, false);
            guest.advance(1.0 / 60.0, false);
        }
        assert_eq!(
            host.report()["variables"]["players"],
            if refusal.is_some() { 1 } else { 2 }
        );
        if let Some(refusal) = refusal {
            assert_eq!(status(&guest), refusal);
        }
    }
}

#[test]
fn the_duels_lobby_hosts_refuses_joins_starts_and_leaves() {
    let mut document = Store::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../projects/duel").as_ref())
        .unwrap()
        .1;
    let mut files = document.to_files();
    let lobby = String::from_utf8(files["scenes/lobby.scene.json"].to_vec()).unwrap();
    files.insert(
        "scenes/lobby.scene.json".into(),
        lobby
            .replace(r#""do": "host","#, r#""do": "host", "listen_at": "127.0.0.1:0","#)
            .into_bytes()
            .into(),
    );
    document = Document::from_files(&files).unwrap();
    let mut both = [(); 2].map(|()| Session::new(document.clone(), None, Replay::default(), None, None).unwrap());
    let run = |both: &mut [Session; 2], frames| {
        for _ in 0..frames {
            for session in both.iter_mut() {
                session.advance(1.0 / 60.0, false);
            }
        }
    };
    let click = |both: &mut [Session; 2], at: usize, place: [f32; 2]| {
        both[at].resize(UVec2::new(320, 180));
        both[at].point(Some(place.into()));
        both[at].tap(&["MouseLeft"]);
        run(both, 4);
    };
    let fill = |both: &mut [Session; 2], at: usize, place, text: &str| {
        click(both, at, place);
        both[at].type_in(text);
        run(both, 10);
    };
    let state = |session: &Session| {
        (
            session.report()["scene"].as_str().unwrap().to_owned(),
            session.report()["variables"]["network"].as_str().unwrap().to_owned(),
        )
    };
    let [address, code] = [[160.0, 80.0], [160.0, 97.0]];
    let [host, join] = [[110.0, 118.0], [210.0, 118.0]];
    fill(&mut both, 0, code, "oak\r");
    click(&mut both, 0, host);
    click(&mut both, 1, join);
    assert_eq!(state(&both[1]).1, "No address is given");
    let hosting = state(&both[0]).1;
    fill(&mut both, 1, address, hosting.strip_prefix("Hosting at ").unwrap());
    click(&mut both, 1, join);
    run(&mut both, 60);
    assert_eq!(state(&both[1]), ("Lobby".into(), "This game needs a join code".into()));
    fill(&mut both, 1, code, "oak");
    click(&mut both, 1, join);
    run(&mut both, 60);
    assert_eq!(
        (&*state(&both[1]).0, &both[0].report()["variables"]["players"]),
        ("Room", &json!(2))
    );
    click(&mut both, 1, [160.0, 70.0]);
    run(&mut both, 60);
    assert!(both.iter().all(|session| state(session).0 == "Arena"));
    click(&mut both, 1, [300.0, 9.0]);
    run(&mut both, 30);
    assert_eq!(state(&both[1]), ("Lobby".into(), "You have left the game".into()));
    assert_eq!(both[0].report()["variables"]["said"], "Player 2 has left");
    click(&mut both, 0, [300.0, 9.0]);
    run(&mut both, 30);
    assert!(state(&both[0]).0 == "Lobby" && !both[0].is_online());
}

/// As the command line starts one for a network game.
fn headless() -> Session {
    let mut session = Session::new(sample("duel"), Some("Arena"), Replay::default(), None, None).unwrap();
    session.set_launch(Launch {
        is_headless: true,
        is_direct: true,
        replay_folder: None,
    });
    session
}

fn play(sessions: &mut [&mut Session], seconds: usize) {
    for _ in 0..seconds * 20 {
        for session in &mut *sessions {
            session.advance(0.05, false);
        }
    }
}

#[test]
fn a_save_that_the_host_cannot_write_is_told_to_every_sides_game() {
    let mut village = sample("village");
    let square = village.find_scene(Some("Square")).unwrap().clone();
    let rules = json!({ "rules": [
        { "when": "timer", "seconds": 2, "once": true, "do": [{ "do": "save" }] },
        { "when": "message", "message": "save_failed", "do": [{ "do": "add_to_variable", "variable": "failures" }] },
    ] });
    let mut entity = Entity::clone(village.scene(&square).unwrap().find("Folk").unwrap());
    entity.insert(village.registry().decode("Rules", rules).unwrap());
    village.apply(&mut Patch::put(&square, entity));

    let full = Memory::default();
    full.1.set(true);
    let mut host = begin(village.clone(), Some("Square"), full);
    let party = Party {
        players: 2,
        host_plays: true,
    };
    host.host("127.0.0.1:0", "", party).unwrap();
    host.advance(0.05, false);
    let status = status(&host);
    let (code, address) = status.strip_prefix("Code ").unwrap().split_once(" at ").unwrap();
    let mut guest = begin(village, Some("Square"), Memory::default());
    guest.join(address, code).unwrap();
    play(&mut [&mut host, &mut guest], 4);
    for side in [&host, &guest] {
        assert_eq!(
            [side.variable("failures"), side.variable("saved_1")],
            [json!(1), json!(false)]
        );
    }
}

#[test]
fn a_server_plays_on_past_a_guest_that_is_killed_and_a_guest_ends_when_the_server_is() {
    let mut server = headless();
    server
        .host(
            "127.0.0.1:0",
            "",
            Party {
                players: 1,
                host_plays: false,
            },
        )
        .unwrap();
    let waiting = server.network.curtain().unwrap();
    let (address, _) = waiting.strip_prefix("Waiting at ").unwrap().split_once(": ").unwrap();
    let guest = || {
        let mut guest = headless();
        guest.join(address, "").unwrap();
        guest
    };
    let seated = |session: &Session| Vec::from(session.runner().confirmed().players());
    let mut first = guest();
    play(&mut [&mut server, &mut first], 1);
    let mut second = guest();
    play(&mut [&mut server, &mut first, &mut second], 2);
    assert_eq!(seated(&second), [1, 2]);

    drop(first);
    play(&mut [&mut server, &mut second], 10);
    assert_eq!(seated(&second), [2]);

    let mut third = guest();
    third.runner_mut().stop_at(1);
    play(&mut [&mut server, &mut second, &mut third], 1);
    assert_eq!([third.variable("player_1"), third.variable("player_2")], [false, true]);
    assert!(third.runner().confirmed().ticks() > 60);
    assert_eq!(seated(&second), [1, 2]);

    drop(server);
    play(&mut [&mut second], 10);
    assert!(second.has_quit());
    assert_eq!(
        second.take_network_failure().unwrap().to_string(),
        "The connection to the host is lost"
    );
}
