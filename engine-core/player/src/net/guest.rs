//! The side that joins: it sends its own input, follows the host's turns, and keeps its clock with the host's.

use super::clock::Clock;
use super::messages::{self, CHANNEL, Down, PROTOCOL, SEND_INTERVAL, TIMEOUT, Up, VERSION};
use super::news::{Ending, NetError, News};
use super::transport::Transport;
use super::values;
use backlot_document::{InputAction, guarded};
use backlot_sim::{Players, Runner, Unsaved};
use renet::RenetClient;
use renetcode::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient};
use std::net::SocketAddr;
use std::time::Duration;

/// How long it knocks, since its host may start after it.
const KNOCKING: Duration = Duration::from_secs(15);
/// By so many seconds behind the host, it leaps instead of hurrying.
const FAR_BEHIND: f32 = 0.25;

/// Where a guest goes, and what it shows there.
pub(crate) struct Ticket {
    pub host: SocketAddr,
    /// The fingerprint of its game.
    pub game: u64,
    pub code: String,
}

pub(crate) struct Guest {
    transport: Transport,
    clock: Clock,
    channel: RenetClient,
    netcode: NetcodeClient,
    host: SocketAddr,
    is_watched: bool,
    actions: Vec<InputAction>,
    player: Option<u8>,
    waiting: String,
    /// Its own last input; and the players and all their input, as the last turn had them.
    sent: Vec<i32>,
    players: Players,
    all: Vec<i32>,
    /// The saves that have failed at the host, for the next turn.
    unsaved: Vec<Unsaved>,
    /// By how many ticks its clock is behind the host's, if that keeps time.
    behind: Option<f32>,
    is_astray: bool,
    has_connected: bool,
    age: Duration,
    unsent: Duration,
    ending: Option<Ending>,
    news: Vec<News>,
}

/// With no secret that only players have, the token's key is the open one.
fn knock(host: SocketAddr) -> Result<NetcodeClient, NetError> {
    let id = u64::from_le_bytes(renetcode::generate_random_bytes());
    let timeout = TIMEOUT.as_secs() as i32;
    let connect_token = ConnectToken::generate(
        Duration::ZERO,
        PROTOCOL,
        u32::MAX.into(),
        id,
        timeout,
        vec![host],
        None,
        &[0; 32],
    )
    .map_err(|error| NetError::Handshake(error.into()))?;
    NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token })
        .map_err(|error| NetError::Handshake(error.into()))
}

impl Guest {
    pub(crate) fn new(
        transport: Transport,
        ticket: Ticket,
        is_watched: bool,
        runner: &Runner,
    ) -> Result<Self, NetError> {
        let actions = runner.game().world().assets().settings().actions.clone();
        let hello = Up::Hello {
            version: VERSION.into(),
            game: ticket.game,
            code: ticket.code,
        };
        let mut channel = RenetClient::new(messages::channels());
        channel.send_message(CHANNEL, messages::bytes(&hello));
        Ok(Self {
            transport,
            clock: Clock::default(),
            channel,
            netcode: knock(ticket.host)?,
            host: ticket.host,
            is_watched,
            player: None,
            waiting: format!("Joining {}", ticket.host),
            sent: values::idle(&actions),
            actions,
            players: Players::default(),
            all: Vec::new(),
            unsaved: Vec::new(),
            behind: None,
            is_astray: false,
            has_connected: false,
            age: Duration::ZERO,
            unsent: Duration::ZERO,
            ending: None,
            news: Vec::new(),
        })
    }

    /// Its number, once it is in the game.
    pub(super) fn player(&self) -> Option<u8> {
        self.player
    }

    pub(super) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(super) fn transport(&self) -> &Transport {
        &self.transport
    }

    pub(super) fn transport_mut(&mut self) -> &mut Transport {
        &mut self.transport
    }

    pub(super) fn waiting(&self) -> Option<String> {
        match self.player {
            Some(_) => None,
            None => Some(self.waiting.clone()),
        }
    }

    pub(super) fn close(&mut self) {
        self.ending
            .get_or_insert(Ending::Farewell("You have left the game".into()));
    }

    pub(super) fn advance(&mut self, runner: &mut Runner, passed: Duration) -> Vec<News> {
        self.receive(passed);
        if self.player.is_some() {
            self.clock.owe(passed.as_secs_f32() / Clock::tick_seconds(runner));
        }
        while self.ending.is_none()
            && !(self.player.is_some() && runner.has_stopped())
            && let Some(bytes) = self.channel.receive_message(CHANNEL)
        {
            if let Err(error) = self.hear(&bytes, runner) {
                self.ending = Some(Ending::Failed(NetError::CannotFollow(error.into())));
            }
        }
        if self.player.is_some() {
            // The host acts on those.
            runner.take_requests();
            self.play(runner, passed);
        }
        if self.ending.is_none()
            && let Err(error) = self.check_connection()
            && !runner.has_stopped()
        {
            self.ending = Some(Ending::Failed(error));
        }
        self.send();
        if let Some(ending) = self.ending.take() {
            // Nothing answers it, so it is sent more than once.
            for _ in 0..3 {
                if let Ok((to, packet)) = self.netcode.disconnect() {
                    self.transport.send(to, packet);
                }
            }
            self.news.push(News::Over(ending));
        }
        std::mem::take(&mut self.news)
    }

    fn receive(&mut self, passed: Duration) {
        self.age += passed;
        self.unsent += passed;
        self.channel.update(passed);
        if let Some((packet, to)) = self.netcode.update(passed) {
            self.transport.send(to, packet);
        }
        for (from, mut packet) in self.transport.receive(passed) {
            if from != self.host {
                continue;
            }
            guarded(|| {
                if let Some(payload) = self.netcode.process_packet(&mut packet) {
                    self.channel.process_packet(payload);
                }
            });
        }
        self.has_connected |= self.netcode.is_connected();
    }

    /// Knocks again if the last try has timed out.
    fn check_connection(&mut self) -> Result<(), NetError> {
        if let Some(reason) = self.channel.disconnect_reason() {
            return Err(NetError::ConnectionFailed(reason));
        }
        match self.netcode.disconnect_reason() {
            Some(_) if self.has_connected => return Err(NetError::ConnectionLost),
            Some(DisconnectReason::ConnectionDenied) => return Err(NetError::Full),
            _ if !self.has_connected && self.age > KNOCKING => return Err(NetError::NoAnswer(self.host)),
            Some(_) => self.netcode = knock(self.host)?,
            None => {}
        }
        Ok(())
    }

    fn send(&mut self) {
        if !self.netcode.is_connected() || self.unsent < SEND_INTERVAL {
            return;
        }
        self.unsent = Duration::ZERO;
        for payload in self.channel.get_packets_to_send() {
            if let Ok((to, packet)) = self.netcode.generate_payload_packet(&payload) {
                self.transport.send(to, packet);
            }
        }
    }

    fn hear(&mut self, bytes: &[u8], runner: &mut Runner) -> Result<(), NetError> {
        match postcard::from_bytes(bytes).map_err(|error| NetError::DamagedMessage(error.into()))? {
            Down::Refused(why) => self.ending = Some(Ending::Failed(NetError::Refused(messages::plain(&why)))),
            Down::Farewell(why) => self.ending = Some(Ending::Farewell(messages::plain(&why))),
            Down::Waiting { joined, wanted } => {
                self.waiting = format!("Waiting at {}: {joined} of {wanted} players", self.host);
            }
            Down::Snapshot {
                player,
                deflated,
                values,
            } => {
                let snapshot = messages::inflate(&deflated)?;
                runner
                    .share(Some(snapshot), Some(player), self.is_watched)
                    .map_err(NetError::snapshot)?;
                if self.player.is_none() {
                    self.news.push(News::Said(format!("You are player {player}")));
                }
                self.player = Some(player);
                self.all = values;
                self.is_astray = false;
            }
            _ if self.player.is_none() => return Err(NetError::NoSnapshot),
            // If that fails here and did not there, the next hash shows it.
            Down::Renew => _ = runner.renew(),
            Down::Players(players) => self.players = players.into(),
            Down::Unsaved(slots) => {
                let unsaved = slots
                    .into_iter()
                    .map(|(slot, has_earlier)| Unsaved { slot, has_earlier });
                self.unsaved = unsaved.collect();
            }
            Down::Turn(lead, changes) => {
                values::apply(&mut self.all, &changes)?;
                let turn = values::to_turn(self.players, &self.all, &self.actions);
                runner.confirm(turn.with_unsaved(std::mem::take(&mut self.unsaved)));
                self.compare_clocks(lead, runner);
            }
            Down::Hash(hash) if !self.is_astray && hash != runner.confirmed().hash() => {
                self.is_astray = true;
                self.news.push(News::Mismatch {
                    player: self.player.unwrap_or(0),
                    replay: runner.recording().into(),
                });
                self.channel.send_message(CHANNEL, messages::bytes(&Up::Astray));
            }
            Down::Hash(_) => {}
        }
        Ok(())
    }

    /// `host_lead` is how far the host's clock was past the turn that has just come.
    fn compare_clocks(&mut self, host_lead: Option<u8>, runner: &Runner) {
        let Some(host_lead) = host_lead else {
            self.behind = None;
            return;
        };
        let latency = self.channel.rtt() as f32 / 2.0 / Clock::tick_seconds(runner);
        let measured = f32::from(host_lead) + latency - runner.lead() as f32 - self.clock.owed();
        self.behind = Some(self.behind.map_or(measured, |old| old + (measured - old) / 30.0));
    }

    fn play(&mut self, runner: &mut Runner, passed: Duration) {
        let tick = Clock::tick_seconds(runner);
        let ticks = passed.as_secs_f32() / tick;
        let behind = self.behind.unwrap_or(0.0);
        // It hurries or lingers, and the more the further it is out.
        let more = if behind * tick > FAR_BEHIND {
            behind
        } else {
            ticks * (behind * tick * 2.0).clamp(-0.5, 0.2)
        };
        self.behind = self.behind.map(|old| old - more);
        let ticks = if self.is_watched { more } else { f32::MAX };
        self.clock.run(runner, ticks, |tick, input| {
            let changes = values::changes(&mut self.sent, &input);
            self.channel
                .send_message(CHANNEL, messages::bytes(&Up::Input(tick, changes)));
        });
        self.clock.show(runner);
    }
}

/// The ways in which tests have a guest misbehave.
#[cfg(test)]
impl Guest {
    pub(super) fn known_input(&mut self) -> &mut [i32] {
        &mut self.all
    }

    pub(super) fn send_message(&mut self, bytes: Vec<u8>) {
        self.channel.send_message(CHANNEL, bytes);
    }

    pub(super) fn send_sealed(&mut self, payload: &[u8]) {
        let (to, packet) = self.netcode.generate_payload_packet(payload).unwrap();
        self.transport.send(to, packet);
    }
}
