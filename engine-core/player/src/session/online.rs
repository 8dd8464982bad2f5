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

impl Session {
    /// With no player of its own, it is a server.
    pub(crate) fn host(&mut self, address: &str, code: &str, wanted: u8, plays: bool) -> Result<(), String> {
        let wire = Wire::listen(Wire::resolve(address)?)?;
        let status = format!("Hosting at {}", wire.address);
        tell(&status);
        // There is no lobby to show it otherwise, and it would make the hash depend on the port.
        if !self.online.is_direct {
            let is_open = wire.address.ip().is_unspecified();
            self.runner.tell_status(if is_open { format!("Hosting on port {}", wire.address.port()) } else { status });
        }
        let (game, room) = (pack::fingerprint(&self.document), self.document.player_count().max(wanted));
        let (is_watched, is_exact) =
            (!self.online.is_headless, self.online.is_headless && self.runner.last_tick() < u64::MAX);
        let terms = Terms { game, code: code.into(), wanted, room, plays, is_watched, is_exact };
        self.online.side = Some(Side::Host(Host::new(wire, terms, &mut self.runner)?.into()));
        (self.online.is_shared, self.online.left_behind) = (true, None);
        self.curtain().iter().filter(|_| wanted > 1).for_each(|text| tell(text));
        Ok(())
    }

    pub(crate) fn join(&mut self, address: &str, code: &str) -> Result<(), String> {
        let (mut host, game) = (Wire::resolve(address)?, pack::fingerprint(&self.document));
        // That is how a host on this machine names itself.
        host.set_ip(if host.ip().is_unspecified() { std::net::Ipv4Addr::LOCALHOST.into() } else { host.ip() });
        let guest = Guest::new(Wire::towards(host)?, host, (game, code), !self.online.is_headless, &self.runner)?;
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
            self.online.side.take_if(|_| !self.online.is_shared && !matches!(request, Request::Leave { .. }));
            let done = match (request, &mut self.online.side) {
                (Request::Host { address, code }, None) => self.host(&address, &code, 1, true),
                (Request::Join { address, code }, None) => {
                    self.join(&address, &code).map(|()| self.runner.tell_status(format!("Joining {address}")))
                }
                (Request::Leave { .. }, Some(side)) => {
                    side.close();
                    Ok(())
                }
                _ => Ok(()),
            };
            done.err().into_iter().for_each(|why| self.go_offline(Err(why)));
        }
        let Some(side) = &mut self.online.side else { return false };
        let (role, news) =
            (if matches!(side, Side::Host(_)) { "host" } else { "guest" }, side.advance(&mut self.runner, seconds));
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
        let written =
            self.online.folder.as_ref().ok_or_else(|| Error::new(name, "there is no folder for it")).and_then(
                |folder| write_atomically(&folder.join(name), replay.to_json().as_bytes()).map(|()| folder.join(name)),
            );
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
            why.iter().filter(|_| !self.runner.has_stopped()).for_each(|text| tell(text));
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
                if self.is_online() { self.runner.advance((last - passed).as_secs_f32()) } else { self.runner.step() }
            }
            self.attend();
            self.is_online().then(|| std::thread::sleep(NAP));
        }
    }

    /// Takes leave of the others, once they have all that was confirmed.
    pub(crate) fn hang_up(&mut self) {
        self.runner.settle();
        let (Some(mut side), mut last) = (self.online.side.take(), Instant::now()) else { return };
        side.close();
        loop {
            let passed = std::mem::replace(&mut last, Instant::now());
            if side
                .advance(&mut self.runner, (last - passed).as_secs_f32())
                .iter()
                .any(|own| matches!(own, News::Over(_)))
            {
                return self.runner.settle();
            }
            std::thread::sleep(NAP);
        }
    }

    fn restart(&mut self) {
        let saves = self.shelf.as_ref().map(|own| own.kept.clone()).unwrap_or_default();
        let before = self.online.left_behind.take().map(|game| Ok(Runner::new(game, Replay::default())));
        match before.unwrap_or_else(|| Self::runner(&self.document, None, Replay::default(), saves)) {
            Ok(mut runner) => {
                (runner.bindings, runner.by_touch) = (self.runner.bindings.take(), self.runner.by_touch);
                (self.runner, self.picture) = (runner, None);
            }
            Err(error) => (self.has_quit, self.online.failure) = (true, Some(error.to_string())),
        }
    }
}
