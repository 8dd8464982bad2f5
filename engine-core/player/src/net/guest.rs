//! The side that joins: it sends its own input, follows the host's turns, and keeps its clock with the host's.

use super::messages::{self, CHANNEL, Down, PROTOCOL, Up, VERSION};
use super::{Clock, News, SENDING, TIMEOUT, Wire, values};
use backlot_document::{InputAction, guarded};
use backlot_sim::{Players, Runner};
use renet::RenetClient;
use renetcode::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient};
use std::net::SocketAddr;
use std::time::Duration;

/// How long it knocks, since its host may start after it.
const KNOCKING: Duration = Duration::from_secs(15);
/// By so many seconds behind the host, it leaps instead of hurrying.
const FAR_BEHIND: f32 = 0.25;

pub(crate) struct Guest {
    pub(super) wire: Wire,
    pub(super) clock: Clock,
    pub(super) channel: RenetClient,
    pub(super) netcode: NetcodeClient,
    host: SocketAddr,
    is_watched: bool,
    actions: Vec<InputAction>,
    pub(super) player: Option<u8>,
    waiting: String,
    /// Its own last input; and the players and all their input, as the last turn had them.
    sent: Vec<i32>,
    players: Players,
    pub(super) all: Vec<i32>,
    /// By how many ticks its clock is behind the host's, if that keeps time.
    behind: Option<f32>,
    is_astray: bool,
    has_connected: bool,
    age: Duration,
    unsent: Duration,
    over: Option<Result<String, String>>,
    news: Vec<News>,
}

/// With no secret that only players have, the token's key is the open one.
fn knock(host: SocketAddr) -> Result<NetcodeClient, String> {
    let (id, timeout) = (
        u64::from_le_bytes(renetcode::generate_random_bytes()),
        TIMEOUT.as_secs() as i32,
    );
    let token = ConnectToken::generate(
        Duration::ZERO,
        PROTOCOL,
        u32::MAX.into(),
        id,
        timeout,
        vec![host],
        None,
        &[0; 32],
    );
    let connect_token = token.map_err(|error| error.to_string())?;
    NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token })
        .map_err(|error| error.to_string())
}

impl Guest {
    /// `game` is the fingerprint of the runner's game.
    pub(crate) fn new(
        wire: Wire,
        host: SocketAddr,
        (game, code): (u64, &str),
        is_watched: bool,
        runner: &Runner,
    ) -> Result<Self, String> {
        let actions = runner.game().world().assets().settings().actions.clone();
        let mut channel = RenetClient::new(messages::channels());
        channel.send_message(
            CHANNEL,
            messages::bytes(&Up::Hello {
                version: VERSION.into(),
                game,
                code: code.into(),
            }),
        );
        let (clock, player, players, all, behind, is_astray, has_connected, age, unsent, over, news) =
            Default::default();
        let (netcode, waiting, sent) = (knock(host)?, format!("Joining {host}"), values::idle(&actions));
        Ok(Self {
            wire,
            clock,
            channel,
            netcode,
            host,
            is_watched,
            actions,
            player,
            waiting,
            sent,
            players,
            all,
            behind,
            is_astray,
            has_connected,
            age,
            unsent,
            over,
            news,
        })
    }

    pub(super) fn waiting(&self) -> Option<String> {
        self.player.is_none().then(|| self.waiting.clone())
    }

    pub(super) fn close(&mut self) {
        self.over.get_or_insert(Ok("You have left the game".into()));
    }

    pub(super) fn advance(&mut self, runner: &mut Runner, passed: Duration) -> Vec<News> {
        self.receive(passed);
        self.clock.owed += self.player.map_or(0.0, |_| passed.as_secs_f32() / Clock::tick(runner));
        while self.over.is_none()
            && !(self.player.is_some() && runner.has_stopped())
            && let Some(bytes) = self.channel.receive_message(CHANNEL)
        {
            let heard = postcard::from_bytes(&bytes)
                .map_err(|error| error.to_string())
                .and_then(|message| self.hear(message, runner));
            self.over = heard
                .err()
                .map(|why| Err(format!("The host's game cannot be followed: {why}")))
                .or(self.over.take());
        }
        if self.player.is_some() {
            // The host acts on those.
            runner.take_requests();
            self.play(runner, passed);
        }
        self.over = self
            .over
            .take()
            .or_else(|| self.fault().filter(|_| !runner.has_stopped()).map(Err));
        self.send();
        if let Some(over) = self.over.clone() {
            // Nothing answers it, so it is sent more than once.
            for _ in 0..3 {
                self.netcode
                    .disconnect()
                    .into_iter()
                    .for_each(|(to, packet)| self.wire.send(to, packet));
            }
            self.news.push(News::Over(over));
        }
        std::mem::take(&mut self.news)
    }

    fn receive(&mut self, passed: Duration) {
        (self.age, self.unsent) = (self.age + passed, self.unsent + passed);
        self.channel.update(passed);
        self.netcode
            .update(passed)
            .into_iter()
            .for_each(|(packet, to)| self.wire.send(to, packet));
        for (_, mut packet) in self
            .wire
            .receive(passed)
            .into_iter()
            .filter(|(from, _)| *from == self.host)
        {
            guarded(|| {
                self.netcode
                    .process_packet(&mut packet)
                    .map(|payload| self.channel.process_packet(payload))
            });
        }
        self.has_connected |= self.netcode.is_connected();
    }

    fn fault(&mut self) -> Option<String> {
        if let Some(why) = self.channel.disconnect_reason() {
            return Some(format!("The connection to the host has failed: {why}"));
        }
        match self.netcode.disconnect_reason() {
            Some(_) if self.has_connected => Some("The connection to the host is lost".into()),
            Some(DisconnectReason::ConnectionDenied) => Some("The game is full".into()),
            _ if !self.has_connected && self.age > KNOCKING => Some(format!("No host answers at {}", self.host)),
            Some(_) => knock(self.host).map(|again| self.netcode = again).err(),
            None => None,
        }
    }

    fn send(&mut self) {
        if self.netcode.is_connected() && self.unsent >= SENDING {
            self.unsent = Duration::ZERO;
            for payload in self.channel.get_packets_to_send() {
                self.netcode
                    .generate_payload_packet(&payload)
                    .into_iter()
                    .for_each(|(to, packet)| self.wire.send(to, packet));
            }
        }
    }

    fn hear(&mut self, message: Down, runner: &mut Runner) -> Result<(), String> {
        match message {
            Down::Refused(why) => self.over = Some(Err(messages::plain(&why))),
            Down::Farewell(why) => self.over = Some(Ok(messages::plain(&why))),
            Down::Waiting { joined, wanted } => {
                self.waiting = format!("Waiting at {}: {joined} of {wanted} players", self.host)
            }
            Down::Snapshot {
                player,
                deflated,
                values,
            } => {
                runner.share(Some(messages::inflate(&deflated)?), Some(player), self.is_watched)?;
                self.news.extend(
                    self.player
                        .is_none()
                        .then(|| News::Said(format!("You are player {player}"))),
                );
                (self.player, self.all, self.is_astray) = (Some(player), values, false);
            }
            _ if self.player.is_none() => return Err("it has sent no snapshot".into()),
            // If that fails here and did not there, the next hash shows it.
            Down::Renew => _ = runner.renew(),
            Down::Players(players) => self.players = players.into(),
            Down::Turn(lead, changes) => {
                values::apply(&mut self.all, &changes).ok_or("a turn is damaged")?;
                runner.confirm(values::to_turn(self.players, &self.all, &self.actions));
                let way = self.channel.rtt() as f32 / 2.0 / Clock::tick(runner);
                let behind = lead.map(|lead| f32::from(lead) + way - runner.lead() as f32 - self.clock.owed);
                self.behind = behind.map(|now| self.behind.map_or(now, |old| old + (now - old) / 30.0));
            }
            Down::Hash(hash) if !self.is_astray && hash != runner.confirmed().hash() => {
                self.is_astray = true;
                self.news
                    .push(News::Mismatch(self.player.unwrap_or(0), runner.recording().into()));
                self.channel.send_message(CHANNEL, messages::bytes(&Up::Astray));
            }
            Down::Hash(_) => {}
        }
        Ok(())
    }

    fn play(&mut self, runner: &mut Runner, passed: Duration) {
        let tick = Clock::tick(runner);
        let (ticks, behind) = (passed.as_secs_f32() / tick, self.behind.unwrap_or(0.0));
        // It hurries or lingers, and the more the further it is out.
        let more = if behind * tick > FAR_BEHIND {
            behind
        } else {
            ticks * (behind * tick * 2.0).clamp(-0.5, 0.2)
        };
        self.behind = self.behind.map(|old| old - more);
        self.clock
            .run(runner, if self.is_watched { more } else { f32::MAX }, |tick, new| {
                self.channel.send_message(
                    CHANNEL,
                    messages::bytes(&Up::Input(tick, values::changes(&mut self.sent, &new))),
                );
            });
        self.clock.show(runner);
    }
}
