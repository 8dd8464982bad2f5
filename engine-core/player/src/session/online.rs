//! A session's network game: begun by the command line or by the game's own rules, and attended to until it is over.

use super::local::{LocalGame, new_runner};
use crate::error::PlayError;
use crate::net::{Ending, Guest, Host, NetError, News, Side, Terms, Ticket, Transport};
use backlot_document::{Error, pack, write_atomically};
use backlot_sim::{Game, Replay, Request, Runner};
use std::net::Ipv4Addr;
use std::path::PathBuf;

/// How the command line has started the program.
#[derive(Default)]
pub(crate) struct Launch {
    /// Where the replays of mismatches are kept.
    pub replay_folder: Option<PathBuf>,
    pub is_headless: bool,
    /// It hosts or joins at once, so there is no game until that has begun, and the program ends with its failure.
    pub is_direct: bool,
}

/// Who a host waits for.
#[derive(Clone, Copy)]
pub(crate) struct Party {
    /// The game begins with so many.
    pub players: u8,
    /// A server has no player of its own.
    pub host_plays: bool,
}

impl Party {
    /// A host in a lobby begins by itself.
    pub(super) const HOST_ALONE: Self = Self {
        players: 1,
        host_plays: true,
    };
}

#[derive(Default)]
pub(super) struct Network {
    launch: Launch,
    side: Option<Side>,
    failure: Option<PlayError>,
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

impl Network {
    pub(super) fn new(launch: Launch) -> Self {
        Self {
            launch,
            ..Self::default()
        }
    }

    pub(super) fn host(
        &mut self,
        local: &mut LocalGame,
        address: &str,
        code: &str,
        party: Party,
    ) -> Result<(), NetError> {
        let transport = Transport::listen(Transport::resolve(address)?)?;
        let address = transport.address();
        tracing::info!("Hosting at {address}");
        let mut code = code.trim().to_owned();
        // The command line has no lobby to show the status, which would make the hash depend on the port.
        if !self.launch.is_direct {
            let place = if address.ip().is_unspecified() {
                format!("on port {}", address.port())
            } else {
                format!("at {address}")
            };
            // A player who clicks Host has not chosen to let in everyone who can reach the machine.
            if code.is_empty() {
                code = new_join_code();
                tracing::info!("The join code is {code}");
                local.show_status(format!("Code {code} {place}"));
            } else {
                local.runner.tell_status(format!("Hosting {place}"));
            }
        }
        let terms = Terms {
            game: pack::fingerprint(&local.document),
            code,
            wanted: party.players,
            room: local.document.player_count().max(party.players),
            plays: party.host_plays,
            is_watched: !self.launch.is_headless,
            is_exact: self.launch.is_headless && local.runner.last_tick() < u64::MAX,
        };
        let host = Host::new(transport, terms, &mut local.runner)?;
        self.side = Some(Side::Host(host.into()));
        self.is_shared = true;
        self.left_behind = None;
        if party.players > 1
            && let Some(waiting) = self.curtain()
        {
            tracing::info!("{waiting}");
        }
        Ok(())
    }

    pub(super) fn join(&mut self, local: &LocalGame, address: &str, code: &str) -> Result<(), NetError> {
        let mut host = Transport::resolve(address)?;
        // That is how a host on this machine names itself.
        if host.ip().is_unspecified() {
            host.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let ticket = Ticket {
            host,
            game: pack::fingerprint(&local.document),
            code: code.trim().into(),
        };
        let guest = Guest::new(
            Transport::towards(host)?,
            ticket,
            !self.launch.is_headless,
            &local.runner,
        )?;
        self.side = Some(Side::Guest(guest.into()));
        self.left_behind = if self.launch.is_direct {
            None
        } else {
            Some(local.runner.game().clone())
        };
        Ok(())
    }

    pub(super) fn is_online(&self) -> bool {
        self.side.is_some()
    }

    /// Whether what the game saves is another machine's.
    pub(super) fn is_guest(&self) -> bool {
        self.is_shared && !matches!(self.side, Some(Side::Host(_)))
    }

    /// What covers the game, until that has begun.
    pub(super) fn curtain(&self) -> Option<String> {
        if !self.launch.is_direct {
            return None;
        }
        self.side.as_ref()?.waiting()
    }

    /// Hands over the connection, for saying goodbye.
    pub(super) fn take_side(&mut self) -> Option<Side> {
        self.side.take()
    }

    /// What has ended the program, if the network has.
    pub(super) fn take_failure(&mut self) -> Option<PlayError> {
        self.failure.take()
    }

    /// Does what the game has asked, and gives the network its time. Returns whether the game is in the network's hands.
    pub(super) fn advance(&mut self, local: &mut LocalGame, seconds: f32) -> bool {
        for request in local.runner.take_requests() {
            if let Err(error) = self.grant(local, request) {
                self.go_offline(local, Ending::Failed(error));
            }
        }
        let Some(side) = &mut self.side else {
            return false;
        };
        let role = if matches!(side, Side::Host(_)) { "host" } else { "guest" };
        let all_news = side.advance(&mut local.runner, seconds);
        self.is_shared |= side.waiting().is_none();
        if side.is_stalled(&local.runner) {
            local.hud.notify_for("Waiting for the host", 0.2);
        }
        for news in all_news {
            match news {
                News::Said(text) => tracing::info!("{text}"),
                News::Mismatch { player, replay } => {
                    let kept = match self.write_replay(&format!("mismatch-{player}-{role}.json"), &replay) {
                        Ok(file) => format!("its replay is {}", file.display()),
                        Err(error) => format!("its replay is lost: {error}"),
                    };
                    tracing::warn!("player {player}'s game differed from the host's, and is set right; {kept}");
                }
                News::Over(ending) => self.go_offline(local, ending),
            }
        }
        self.is_shared || self.launch.is_direct
    }

    fn grant(&mut self, local: &mut LocalGame, request: Request) -> Result<(), NetError> {
        // A second try need not wait for the first to fail.
        if !self.is_shared && !matches!(request, Request::Leave { .. }) {
            self.side = None;
        }
        match (request, &mut self.side) {
            (Request::Host { address, code }, None) => self.host(local, &address, &code, Party::HOST_ALONE)?,
            (Request::Join { address, code }, None) => {
                self.join(local, &address, &code)?;
                local.runner.tell_status(format!("Joining {address}"));
            }
            (Request::Leave { .. }, Some(side)) => side.close(),
            _ => {}
        }
        Ok(())
    }

    fn write_replay(&self, name: &str, replay: &Replay) -> Result<PathBuf, Error> {
        let Some(folder) = &self.launch.replay_folder else {
            return Err(Error::new(name, "there is no folder for it"));
        };
        let file = folder.join(name);
        write_atomically(&file, replay.to_json().as_bytes())?;
        Ok(file)
    }

    /// Goes back to a lobby, which can show why. A run that has no lobby, or must end somewhere, ends here instead.
    fn go_offline(&mut self, local: &mut LocalGame, ending: Ending) {
        local.flush(self.is_guest());
        self.side = None;
        let is_bounded = self.launch.is_headless || local.runner.last_tick() < u64::MAX;
        let ends_run = if self.is_shared {
            is_bounded
        } else {
            self.launch.is_direct
        };
        if ends_run {
            local.runner.settle();
            local.has_quit = true;
            match ending {
                Ending::Farewell(_) if local.runner.has_stopped() => {}
                Ending::Farewell(text) => tracing::info!("{text}"),
                Ending::Failed(error) => self.failure = Some(error.into()),
            }
            return;
        }
        tracing::info!("{ending}");
        self.launch.is_direct = false;
        if std::mem::take(&mut self.is_shared)
            && let Err(error) = self.restart(local)
        {
            local.has_quit = true;
            self.failure = Some(error.into());
        }
        local.show_status(ending.to_string());
    }

    /// Goes back to where a guest joined from, or else to the game's start.
    fn restart(&mut self, local: &mut LocalGame) -> Result<(), Error> {
        let mut runner = match self.left_behind.take() {
            Some(game) => Runner::new(game, Replay::default()),
            None => new_runner(
                &local.document,
                None,
                Replay::seeded(fastrand::u32(..)),
                local.autosave.saves(),
            )?,
        };
        runner.bindings = local.runner.bindings.take();
        runner.options = local.runner.options;
        runner.by_touch = local.runner.by_touch;
        local.runner = runner;
        local.picture = None;
        Ok(())
    }
}
