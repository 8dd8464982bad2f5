//! A session's network game: begun by the command line or by the game's own rules, and attended to until it is over.

use super::Session;
use crate::net::{Guest, Host, News, Side, Terms, Wire};
use crate::tell;
use backlot_document::{Error, pack, write_atomically};
use backlot_sim::{Game, Replay, Request, Runner};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The pause between two looks at the network, without a window.
const NAP: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(crate) struct Online {
    side: Option<Side>,
    /// Where the replays of mismatches are kept.
    pub folder: Option<PathBuf>,
    pub is_headless: bool,
    /// The command line began it, so there is no game until it has begun, and the program ends with its failure.
    pub is_direct: bool,
    pub failure: Option<String>,
    /// The runner's game is no longer this machine's own.
    is_shared: bool,
    /// A guest's game as it was when it joined, with what had been typed in its lobby.
    left_behind: Option<Game>,
}

/// A code that cannot be guessed, and is easy to read out: it has none of the letters and digits that look alike.
fn new_join_code() -> String {
    const LETTERS: &[u8] = b"ACDEFHJKLMNPQRTUVWXY34679";
    let bytes = renetcode::generate_random_bytes::<6>();
    bytes
        .iter()
        .map(|byte| char::from(LETTERS[usize::from(*byte) % LETTERS.len()]))
        .collect()
}

impl Session {
    /// With no player of its own, it is a server.
    pub(crate) fn host(&mut self, address: &str, code: &str, wanted: u8, plays: bool) -> Result<(), String> {
        let wire = Wire::listen(Wire::resolve(address)?)?;
        tell(&format!("Hosting at {}", wire.address));
        let mut code = code.trim().to_owned();
        // The command line has no lobby to show the status, which would make the hash depend on the port.
        if !self.online.is_direct {
            let place = match wire.address.ip().is_unspecified() {
                true => format!("on port {}", wire.address.port()),
                false => format!("at {}", wire.address),
            };
            let mut status = format!("Hosting {place}");
            // A player who clicks Host has not chosen to let in everyone who can reach the machine.
            if code.is_empty() {
                code = new_join_code();
                status = format!("Code {code} {place}");
                tell(&format!("The join code is {code}"));
                self.notice = Some((status.clone(), self.age));
            }
            self.runner.tell_status(status);
        }
        let (game, room) = (
            pack::fingerprint(&self.document),
            self.document.player_count().max(wanted),
        );
        let (is_watched, is_exact) = (
            !self.online.is_headless,
            self.online.is_headless && self.runner.last_tick() < u64::MAX,
        );
        let terms = Terms {
            game,
            code,
            wanted,
            room,
            plays,
            is_watched,
            is_exact,
        };
        self.online.side = Some(Side::Host(Host::new(wire, terms, &mut self.runner)?.into()));
        (self.online.is_shared, self.online.left_behind) = (true, None);
        self.curtain().iter().filter(|_| wanted > 1).for_each(|text| tell(text));
        Ok(())
    }

    pub(crate) fn join(&mut self, address: &str, code: &str) -> Result<(), String> {
        let (mut host, game) = (Wire::resolve(address)?, pack::fingerprint(&self.document));
        // That is how a host on this machine names itself.
        host.set_ip(if host.ip().is_unspecified() {
            std::net::Ipv4Addr::LOCALHOST.into()
        } else {
            host.ip()
        });
        let guest = Guest::new(
            Wire::towards(host)?,
            host,
            (game, code.trim()),
            !self.online.is_headless,
            &self.runner,
        )?;
        self.online.side = Some(Side::Guest(guest.into()));
        self.online.left_behind = (!self.online.is_direct).then(|| self.runner.game().clone());
        Ok(())
    }

    pub(crate) fn is_online(&self) -> bool {
        self.online.side.is_some()
    }

    /// Whether what the game saves is another machine's.
    pub(super) fn is_guest(&self) -> bool {
        self.online.is_shared && !matches!(self.online.side, Some(Side::Host(_)))
    }

    /// What covers the game, until that has begun.
    pub(super) fn curtain(&self) -> Option<String> {
        self.online.side.as_ref().filter(|_| self.online.is_direct)?.waiting()
    }

    /// Does what the game has asked, and gives the network its time. Returns whether the game is in the network's hands.
    pub(super) fn advance_online(&mut self, seconds: f32) -> bool {
        for request in self.runner.take_requests() {
            // A second try need not wait for the first to fail.
            self.online
                .side
                .take_if(|_| !self.online.is_shared && !matches!(request, Request::Leave { .. }));
            let done = match (request, &mut self.online.side) {
                (Request::Host { address, code }, None) => self.host(&address, &code, 1, true),
                (Request::Join { address, code }, None) => self
                    .join(&address, &code)
                    .map(|()| self.runner.tell_status(format!("Joining {address}"))),
                (Request::Leave { .. }, Some(side)) => {
                    side.close();
                    Ok(())
                }
                _ => Ok(()),
            };
            done.err().into_iter().for_each(|why| self.go_offline(Err(why)));
        }
        let Some(side) = &mut self.online.side else {
            return false;
        };
        let (role, news) = (
            if matches!(side, Side::Host(_)) { "host" } else { "guest" },
            side.advance(&mut self.runner, seconds),
        );
        self.online.is_shared |= side.waiting().is_none();
        if side.is_stalled(&self.runner) {
            self.notice = Some(("Waiting for the host".into(), self.age - super::HINT + 0.2));
        }
        for news in news {
            match news {
                News::Said(text) => tell(&text),
                News::Mismatch(player, replay) => {
                    let kept = self.keep_replay(&format!("mismatch-{player}-{role}.json"), &replay);
                    tell(&format!(
                        "warning: player {player}'s game differed from the host's, and is set right; {kept}"
                    ));
                }
                News::Over(why) => self.go_offline(why),
            }
        }
        self.online.is_shared || self.online.is_direct
    }

    fn keep_replay(&self, name: &str, replay: &Replay) -> String {
        let written = self
            .online
            .folder
            .as_ref()
            .ok_or_else(|| Error::new(name, "there is no folder for it"))
            .and_then(|folder| {
                write_atomically(&folder.join(name), replay.to_json().as_bytes()).map(|()| folder.join(name))
            });
        written.map_or_else(
            |error| format!("its replay is lost: {error}"),
            |file| format!("its replay is {}", file.display()),
        )
    }

    /// Goes back to where a guest joined from, or else to the game's start, where its lobby can show why. A run that must end somewhere ends here instead.
    fn go_offline(&mut self, why: Result<String, String>) {
        self.attend();
        self.online.side = None;
        let is_bounded = self.online.is_headless || self.runner.last_tick() < u64::MAX;
        if (self.online.is_direct && !self.online.is_shared) || (is_bounded && self.online.is_shared) {
            self.runner.settle();
            why.iter()
                .filter(|_| !self.runner.has_stopped())
                .for_each(|text| tell(text));
            (self.has_quit, self.online.failure) = (true, why.err());
            return;
        }
        let (Ok(text) | Err(text)) = why;
        tell(&text);
        self.online.is_direct = false;
        if std::mem::take(&mut self.online.is_shared) {
            self.restart();
        }
        self.notice = Some((text.clone(), self.age));
        self.runner.tell_status(text);
    }

    /// Plays without a window, to the last tick.
    pub(crate) fn run_headless(&mut self) {
        let mut last = Instant::now();
        while !(self.has_quit || (self.runner.has_stopped() && self.curtain().is_none())) {
            let passed = std::mem::replace(&mut last, Instant::now());
            if !self.advance_online((last - passed).as_secs_f32()) {
                if self.is_online() {
                    self.runner.advance((last - passed).as_secs_f32())
                } else {
                    self.runner.step()
                }
            }
            self.attend();
            self.is_online().then(|| std::thread::sleep(NAP));
        }
    }

    /// Takes leave of the others, once they have all that was confirmed.
    pub(crate) fn hang_up(&mut self) {
        self.runner.settle();
        let (Some(mut side), mut last) = (self.online.side.take(), Instant::now()) else {
            return;
        };
        side.close();
        loop {
            let passed = std::mem::replace(&mut last, Instant::now());
            if side
                .advance(&mut self.runner, (last - passed).as_secs_f32())
                .iter()
                .any(|news| matches!(news, News::Over(_)))
            {
                return self.runner.settle();
            }
            std::thread::sleep(NAP);
        }
    }

    fn restart(&mut self) {
        let saves = self.shelf.as_ref().map(|shelf| shelf.kept.clone()).unwrap_or_default();
        let before = self
            .online
            .left_behind
            .take()
            .map(|game| Ok(Runner::new(game, Replay::default())));
        match before.unwrap_or_else(|| Self::runner(&self.document, None, Replay::seeded(fastrand::u32(..)), saves)) {
            Ok(mut runner) => {
                (runner.bindings, runner.by_touch) = (self.runner.bindings.take(), self.runner.by_touch);
                (self.runner, self.picture) = (runner, None);
            }
            Err(error) => (self.has_quit, self.online.failure) = (true, Some(error.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use backlot_document::Store;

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
        host.size = glam::uvec2(320, 180);
        host.host("127.0.0.1:0", typed, 1, true).unwrap();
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
}
