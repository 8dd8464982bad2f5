//! A network game whose sides all run in one process, to try one out alone.

use super::wire::Mailboxes;
use super::{Conditions, Guest, Host, News, Side, Terms, Wire};
use backlot_document::components::PlayerSlot;
use backlot_sim::{Frame, Game, Replay, Runner, World};
use glam::UVec2;
use std::net::{Ipv4Addr, SocketAddr};

/// One machine.
pub struct Seat {
    pub runner: Runner,
    pub(super) side: Option<Side>,
    /// Why it is not in the game.
    why: String,
    picture: Option<World>,
}

impl Seat {
    fn new(game: &Game) -> Self {
        Self {
            runner: Runner::new(game.clone(), Replay::default()),
            side: None,
            why: String::new(),
            picture: None,
        }
    }

    /// Its number, once it is in the game.
    pub fn player(&self) -> Option<u8> {
        match self.side.as_ref()? {
            Side::Host(_) => Some(1),
            Side::Guest(guest) => guest.player,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.side.is_some()
    }

    /// What it waits for, or why it is out; `None` while it plays.
    pub fn notice(&self) -> Option<String> {
        self.side.as_ref().map_or(Some(self.why.clone()), |side| {
            side.waiting().map(|_| "Connecting".into())
        })
    }

    /// The bytes that it has sent and received, with the headers of IPv4 and UDP.
    pub fn traffic(&self) -> [u64; 2] {
        match &self.side {
            Some(Side::Host(host)) => host.wire.traffic,
            Some(Side::Guest(guest)) => guest.wire.traffic,
            None => [0; 2],
        }
    }

    /// The ticks that it took back in the last frame.
    pub fn rolled_back(&self) -> usize {
        match &self.side {
            Some(Side::Host(host)) => host.clock.rolled_back,
            Some(Side::Guest(guest)) => guest.clock.rolled_back,
            None => 0,
        }
    }

    pub fn frame(&mut self, size: UVec2) -> Frame<'_> {
        let (game, blend) = (self.runner.game(), self.runner.blend());
        let picture = self.picture.get_or_insert_with(|| game.picture());
        game.show(picture, blend, true);
        self.runner.frame(picture, size, blend)
    }
}

/// The first seat hosts.
pub struct Rehearsal {
    pub conditions: Conditions,
    pub(super) seats: Vec<Seat>,
    game: Game,
    /// With none, it plays over sockets on loopback.
    memory: Option<Mailboxes>,
    pub(super) host: SocketAddr,
    ports: u16,
    mismatches: usize,
}

impl Rehearsal {
    /// It opens no socket. The game must be [in its project](Game::in_project).
    pub fn new(game: Game, players: u8) -> Result<Self, String> {
        Self::begin(game, players, Some(Mailboxes::default()))
    }

    /// The same over real sockets, which only this machine can reach.
    pub fn on_loopback(game: Game, players: u8) -> Result<Self, String> {
        Self::begin(game, players, None)
    }

    fn begin(game: Game, players: u8, memory: Option<Mailboxes>) -> Result<Self, String> {
        let (wanted, (conditions, seats, ports, mismatches)) = (players.clamp(1, PlayerSlot::MOST), Default::default());
        let mut rehearsal = Self {
            conditions,
            seats,
            game,
            memory,
            host: (Ipv4Addr::LOCALHOST, 0).into(),
            ports,
            mismatches,
        };
        let (mut seat, wire) = (Seat::new(&rehearsal.game), rehearsal.wire()?);
        rehearsal.host = wire.address;
        let terms = Terms {
            game: 0,
            code: String::new(),
            wanted,
            room: wanted,
            plays: true,
            is_watched: true,
            is_exact: false,
        };
        seat.side = Some(Side::Host(Host::new(wire, terms, &mut seat.runner)?.into()));
        rehearsal.seats.push(seat);
        for at in 1..usize::from(wanted) {
            rehearsal.seats.push(Seat::new(&rehearsal.game));
            rehearsal.join(at)?;
        }
        Ok(rehearsal)
    }

    pub(super) fn wire(&mut self) -> Result<Wire, String> {
        self.ports = self.ports.wrapping_add(1);
        self.memory.as_ref().map_or_else(
            || Wire::towards(self.host),
            |memory| Ok(Wire::in_memory(memory, self.ports)),
        )
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn seats_mut(&mut self) -> &mut [Seat] {
        &mut self.seats
    }

    /// How often a guest's game has differed from the host's.
    pub fn mismatches(&self) -> usize {
        self.mismatches
    }

    /// Has a seat that is out join the running game.
    pub fn join(&mut self, at: usize) -> Result<(), String> {
        let (mut seat, wire) = (Seat::new(&self.game), self.wire()?);
        seat.side = Some(Side::Guest(
            Guest::new(wire, self.host, (0, ""), true, &seat.runner)?.into(),
        ));
        *self
            .seats
            .get_mut(at)
            .filter(|old| old.side.is_none())
            .ok_or("That seat is not free")? = seat;
        Ok(())
    }

    pub fn leave(&mut self, at: usize) {
        self.seats
            .get_mut(at)
            .and_then(|seat| seat.side.as_mut())
            .into_iter()
            .for_each(Side::close);
    }

    pub fn advance(&mut self, seconds: f32) {
        // The seats get their numbers in order, before anything is lost.
        let has_begun = self.seats.first().is_some_and(|host| host.notice().is_none());
        let conditions = if has_begun {
            self.conditions
        } else {
            Conditions::default()
        };
        for seat in &mut self.seats {
            let Some(side) = &mut seat.side else { continue };
            side.wire().conditions = conditions;
            let is_guest = matches!(side, Side::Guest(_));
            for news in side.advance(&mut seat.runner, seconds) {
                match news {
                    News::Mismatch(..) => self.mismatches += usize::from(is_guest),
                    News::Over(Ok(why) | Err(why)) => (seat.side, seat.why) = (None, why),
                    News::Said(_) => {}
                }
            }
        }
    }
}
