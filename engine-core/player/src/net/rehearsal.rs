//! A network game whose sides all run in one process, to try one out alone.

use super::guest::{Guest, Ticket};
use super::host::{Host, Terms};
use super::news::{NetError, News};
use super::side::Side;
use super::transport::{Conditions, Mailboxes, Transport};
use backlot_document::components::PlayerSlot;
use backlot_sim::{Game, Replay, Runner};
use backlot_world::{Frame, World};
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
            Side::Guest(guest) => guest.player(),
        }
    }

    pub fn is_connected(&self) -> bool {
        self.side.is_some()
    }

    /// What it waits for, or why it is out; `None` while it plays.
    pub fn notice(&self) -> Option<String> {
        match &self.side {
            Some(side) if side.waiting().is_some() => Some("Connecting".into()),
            Some(_) => None,
            None => Some(self.why.clone()),
        }
    }

    /// The bytes that it has sent and received, with the headers of IPv4 and UDP.
    pub fn traffic(&self) -> [u64; 2] {
        self.side.as_ref().map_or([0; 2], |side| side.transport().traffic())
    }

    /// The ticks that it took back in the last frame.
    pub fn rolled_back(&self) -> usize {
        self.side.as_ref().map_or(0, |side| side.clock().rolled_back())
    }

    pub fn frame(&mut self, size: UVec2) -> Frame<'_> {
        let game = self.runner.game();
        let blend = self.runner.blend();
        let picture = self.picture.get_or_insert_with(|| game.picture());
        game.show(picture, blend, true);
        self.runner.frame(picture, size, blend)
    }
}

/// The first seat hosts.
pub struct Rehearsal {
    pub conditions: Conditions,
    seats: Vec<Seat>,
    game: Game,
    /// With none, it plays over sockets on loopback.
    memory: Option<Mailboxes>,
    host: SocketAddr,
    ports: u16,
    mismatches: usize,
}

impl Rehearsal {
    /// It opens no socket. The game must be [in its project](Game::in_project).
    pub fn in_memory(game: Game, players: u8) -> Result<Self, NetError> {
        Self::begin(game, players, Some(Mailboxes::default()))
    }

    /// The same over real sockets, which only this machine can reach.
    pub fn on_loopback(game: Game, players: u8) -> Result<Self, NetError> {
        Self::begin(game, players, None)
    }

    fn begin(game: Game, players: u8, memory: Option<Mailboxes>) -> Result<Self, NetError> {
        let wanted = players.clamp(1, PlayerSlot::MOST);
        let mut seat = Seat::new(&game);
        let mut rehearsal = Self {
            conditions: Conditions::default(),
            seats: Vec::new(),
            game,
            memory,
            host: (Ipv4Addr::LOCALHOST, 0).into(),
            ports: 0,
            mismatches: 0,
        };
        let transport = rehearsal.new_transport()?;
        rehearsal.host = transport.address();
        let terms = Terms {
            game: 0,
            code: String::new(),
            wanted,
            room: wanted,
            plays: true,
            is_watched: true,
            is_exact: false,
        };
        seat.side = Some(Side::Host(Host::new(transport, terms, &mut seat.runner)?.into()));
        rehearsal.seats.push(seat);
        for at in 1..usize::from(wanted) {
            rehearsal.seats.push(Seat::new(&rehearsal.game));
            rehearsal.join(at)?;
        }
        Ok(rehearsal)
    }

    fn new_transport(&mut self) -> Result<Transport, NetError> {
        self.ports = self.ports.wrapping_add(1);
        match &self.memory {
            Some(memory) => Ok(Transport::in_memory(memory, self.ports)),
            None => Transport::towards(self.host),
        }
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
    pub fn join(&mut self, at: usize) -> Result<(), NetError> {
        if self.seats.get(at).is_none_or(Seat::is_connected) {
            return Err(NetError::SeatTaken);
        }
        let mut seat = Seat::new(&self.game);
        let ticket = Ticket {
            host: self.host,
            game: 0,
            code: String::new(),
        };
        let guest = Guest::new(self.new_transport()?, ticket, true, &seat.runner)?;
        seat.side = Some(Side::Guest(guest.into()));
        self.seats[at] = seat;
        Ok(())
    }

    pub fn leave(&mut self, at: usize) {
        if let Some(seat) = self.seats.get_mut(at)
            && let Some(side) = &mut seat.side
        {
            side.close();
        }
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
            side.transport_mut().set_conditions(conditions);
            let is_guest = matches!(side, Side::Guest(_));
            for news in side.advance(&mut seat.runner, seconds) {
                match news {
                    News::Mismatch { .. } => self.mismatches += usize::from(is_guest),
                    News::Over(ending) => {
                        seat.side = None;
                        seat.why = ending.to_string();
                    }
                    News::Said(_) => {}
                }
            }
        }
    }
}
