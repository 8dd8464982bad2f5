//! The side that lets players in, and makes each tick's turn of their input.

mod connections;
mod terms;

pub(crate) use terms::Terms;

use super::clock::Clock;
use super::messages::{self, Down, TIMEOUT, Up};
use super::news::{Ending, NetError, News};
use super::transport::Transport;
use super::values::{self, Changes};
use backlot_document::InputAction;
use backlot_document::components::PlayerSlot;
use backlot_sim::{Players, Request, Runner};
use connections::Connections;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;
use terms::Refusal;

/// How long a tick waits for a player's input. After that, the game goes on with the last that has come.
const PATIENCE: f32 = 0.5;
/// A player who sends no input for this long lets go of everything; and after the second, is dropped.
const LETTING_GO: Duration = Duration::from_secs(1);
const IDLE: Duration = Duration::from_secs(30);
/// How long a last message is given to arrive.
const PARTING: Duration = Duration::from_secs(3);
/// The least time between two snapshots, since each makes every side build its game anew.
const RENEWING: Duration = Duration::from_secs(1);
const TICKS_TO_A_HASH: u64 = 30;

enum Role {
    Knocking,
    Playing(Member),
    Parting,
}

struct Member {
    player: u8,
    /// Its newest input, which changes are to; those that wait for their ticks; and the one in use.
    newest: Vec<i32>,
    waiting: VecDeque<(u64, Vec<i32>)>,
    current: Vec<i32>,
    /// The first tick that it has sent nothing for.
    next: u64,
    /// Ticks do not wait for it, until it has caught up.
    lags: bool,
    is_in: bool,
    needs_snapshot: bool,
}

struct Peer {
    role: Role,
    /// Since it took that role, or last sent input.
    age: Duration,
}

impl Member {
    /// Returns whether the input was for a tick that it may be for.
    fn take_input(&mut self, tick: u64, changes: &Changes, runner: &Runner) -> bool {
        let confirmed = runner.confirmed().ticks();
        let window = Clock::window(runner);
        // An honest guest stays within a window of what it has been sent.
        if values::apply(&mut self.newest, changes).is_err() || !(self.next..=confirmed + window).contains(&tick) {
            return false;
        }
        self.waiting.push_back((tick, self.newest.clone()));
        let behind = (confirmed + runner.lead()).saturating_sub(tick);
        self.lags &= behind as f32 > PATIENCE * window as f32 * 0.8;
        self.next = tick + 1;
        true
    }
}

impl Peer {
    fn new(role: Role) -> Self {
        Self {
            role,
            age: Duration::ZERO,
        }
    }

    fn member(&self) -> Option<&Member> {
        match &self.role {
            Role::Playing(member) => Some(member),
            Role::Knocking | Role::Parting => None,
        }
    }
}

pub(crate) struct Host {
    transport: Transport,
    clock: Clock,
    connections: Connections,
    terms: Terms,
    actions: Vec<InputAction>,
    peers: BTreeMap<u64, Peer>,
    /// This machine's input for the ticks that are not yet confirmed.
    local_input: VecDeque<Vec<i32>>,
    /// The players and all their input, as the last turn had them.
    players: Players,
    sent: Vec<i32>,
    since_renewal: Duration,
    /// A recording has room for one renewal before each turn.
    is_renewed: bool,
    has_begun: bool,
    was_full: bool,
    is_closing: bool,
    news: Vec<News>,
}

impl Host {
    pub(crate) fn new(transport: Transport, terms: Terms, runner: &mut Runner) -> Result<Self, NetError> {
        runner
            .share(None, terms.local_player(), terms.is_watched)
            .map_err(NetError::snapshot)?;
        let actions = runner.game().world().assets().settings().actions.clone();
        Ok(Self {
            transport,
            clock: Clock::default(),
            connections: Connections::new(),
            terms,
            sent: values::idle(&actions).repeat(PlayerSlot::MOST.into()),
            actions,
            peers: BTreeMap::new(),
            local_input: VecDeque::new(),
            players: Players::default(),
            since_renewal: RENEWING,
            is_renewed: false,
            has_begun: false,
            was_full: false,
            is_closing: false,
            news: Vec::new(),
        })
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

    fn members(&self) -> impl Iterator<Item = (u64, &Member)> {
        self.peers.iter().filter_map(|(id, peer)| Some((*id, peer.member()?)))
    }

    fn member_ids(&self) -> Vec<u64> {
        self.members().map(|(id, _)| id).collect()
    }

    /// Those who are in the game, and with `soon` those who wait for its snapshot too.
    fn seated(&self, soon: bool) -> Players {
        let guests = self
            .members()
            .filter(|(_, member)| soon || member.is_in)
            .map(|(_, member)| member.player);
        guests.chain(self.terms.local_player()).collect()
    }

    fn joined(&self) -> u8 {
        self.seated(true).iter().count() as u8
    }

    pub(super) fn waiting(&self) -> Option<String> {
        if self.has_begun {
            return None;
        }
        let address = self.transport.address();
        Some(format!(
            "Waiting at {address}: {} of {} players",
            self.joined(),
            self.terms.wanted
        ))
    }

    pub(super) fn close(&mut self) {
        self.is_closing = true;
        for id in self.member_ids() {
            self.part_with(id, &Down::Farewell("The host has ended the game".into()));
        }
    }

    pub(super) fn advance(&mut self, runner: &mut Runner, passed: Duration) -> Vec<News> {
        let before = self.seated(true);
        self.since_renewal += passed;
        self.connections.receive(&mut self.transport, passed);
        self.attend(runner, passed);
        self.has_begun |= self.joined() >= self.terms.wanted;
        self.was_full |= self.joined() >= self.terms.room;
        if self.has_begun && !self.is_closing {
            self.play(runner, passed);
        } else if self.seated(true) != before {
            let waiting = Down::Waiting {
                joined: self.joined(),
                wanted: self.terms.wanted,
            };
            for id in self.member_ids() {
                self.connections.tell(id, &waiting);
            }
        }
        if !self.is_closing {
            self.report_changes(before);
        }
        self.connections.send(&mut self.transport);
        if self.is_closing && self.peers.values().all(|peer| matches!(peer.role, Role::Knocking)) {
            for id in self.connections.ids() {
                self.connections.disconnect(&mut self.transport, id);
            }
            self.news
                .push(News::Over(Ending::Farewell("The game has ended".into())));
        }
        std::mem::take(&mut self.news)
    }

    /// Says who has joined or left.
    fn report_changes(&mut self, before: Players) {
        let now = self.seated(true);
        if now == before {
            return;
        }
        for player in 1..=PlayerSlot::MOST {
            if before.has(player) != now.has(player) {
                let change = if now.has(player) { "joined" } else { "left" };
                self.news.push(News::Said(format!("Player {player} has {change}")));
            }
        }
        self.news.extend(self.waiting().map(News::Said));
    }

    /// Reads what each connection has sent, and ends those whose time is up.
    fn attend(&mut self, runner: &Runner, passed: Duration) {
        let connected = self.connections.ids();
        self.peers.retain(|id, _| connected.contains(id));
        for id in connected {
            let peer = self.peers.entry(id).or_insert(Peer::new(Role::Knocking));
            // A player has no input to send until the game has begun.
            if self.has_begun || peer.member().is_none() {
                peer.age += passed;
            }
            match peer.role {
                Role::Knocking if peer.age > TIMEOUT => self.connections.disconnect(&mut self.transport, id),
                Role::Parting if peer.age > PARTING || self.connections.has_delivered(id) => {
                    self.connections.disconnect(&mut self.transport, id);
                }
                Role::Playing(_) if peer.age > IDLE => self.refuse(id, &Refusal::Idle),
                _ => {
                    for message in self.connections.messages(id) {
                        self.hear(id, message, runner);
                    }
                }
            }
        }
    }

    fn part_with(&mut self, id: u64, last_message: &Down) {
        self.connections.tell(id, last_message);
        self.peers.insert(id, Peer::new(Role::Parting));
    }

    fn refuse(&mut self, id: u64, refusal: &Refusal) {
        self.part_with(id, &Down::Refused(refusal.to_string()));
    }

    fn hear(&mut self, id: u64, message: Up, runner: &Runner) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        match (&mut peer.role, message) {
            (Role::Knocking, Up::Hello { version, game, code }) => match self.place_for(&version, game, &code) {
                Ok(player) => self.admit(id, player),
                Err(refusal) => {
                    self.news.push(News::Said(format!("A guest is refused: {refusal}")));
                    self.refuse(id, &refusal);
                }
            },
            (Role::Playing(member), Up::Input(tick, changes)) if member.is_in => {
                let is_taken = member.take_input(tick, &changes, runner);
                if is_taken {
                    peer.age = Duration::ZERO;
                }
            }
            (Role::Playing(member), Up::Astray) => member.needs_snapshot = true,
            _ => {}
        }
    }

    fn place_for(&self, version: &str, game: u64, code: &str) -> Result<u8, Refusal<'static>> {
        self.terms.check(version, game, code)?;
        if self.is_closing {
            return Err(Refusal::Ended);
        }
        let seated = self.seated(true);
        (1..=self.terms.room)
            .find(|player| !seated.has(*player))
            .ok_or(Refusal::Full)
    }

    fn admit(&mut self, id: u64, player: u8) {
        let member = Member {
            player,
            newest: values::idle(&self.actions),
            waiting: VecDeque::new(),
            current: values::idle(&self.actions),
            next: 0,
            lags: self.has_begun && !self.terms.is_exact,
            is_in: false,
            needs_snapshot: true,
        };
        self.peers.insert(id, Peer::new(Role::Playing(member)));
    }

    fn tell_all(&mut self, message: &Down) {
        for (id, peer) in &self.peers {
            if peer.member().is_some_and(|member| member.is_in) {
                self.connections.tell(*id, message);
            }
        }
    }

    fn keeps_time(&self) -> bool {
        !(self.terms.is_exact && self.was_full)
    }

    fn play(&mut self, runner: &mut Runner, passed: Duration) {
        let is_needed = self.members().any(|(_, member)| member.needs_snapshot) || runner.wants_renewal();
        if is_needed && self.since_renewal >= RENEWING && !self.is_renewed {
            self.renew(runner);
        }
        let ticks = if self.keeps_time() {
            passed.as_secs_f32() / Clock::tick_seconds(runner)
        } else {
            f32::MAX
        };
        self.clock
            .run(runner, ticks, |_, input| self.local_input.push_back(input));
        while !self.is_closing
            && !self.must_wait(runner)
            && let Some(local_input) = self.local_input.pop_front()
        {
            self.confirm(runner, local_input);
            for request in runner.take_requests() {
                self.grant(request);
            }
        }
        self.clock.show(runner);
    }

    fn grant(&mut self, request: Request) {
        let Request::Leave { player } = request else { return };
        let guest = self
            .members()
            .find(|(_, member)| Some(member.player) == player)
            .map(|(id, _)| id);
        match guest {
            Some(id) => self.part_with(id, &Down::Farewell("You have left the game".into())),
            None if player.is_none() || player == self.terms.local_player() => self.close(),
            None => {}
        }
    }

    /// Sends a snapshot to those who need one, and has the others make theirs.
    fn renew(&mut self, runner: &mut Runner) {
        self.since_renewal = Duration::ZERO;
        self.is_renewed = true;
        for member in self.peers.values().filter_map(Peer::member) {
            if member.is_in && member.needs_snapshot {
                self.news.push(News::Mismatch {
                    player: member.player,
                    replay: runner.recording().into(),
                });
            }
        }
        let snapshot = runner.renew().map_err(NetError::snapshot);
        let has_changed = snapshot.is_ok();
        let deflated = snapshot.and_then(|snapshot| messages::deflate(&snapshot));
        for id in self.member_ids() {
            let Some(Role::Playing(member)) = self.peers.get_mut(&id).map(|peer| &mut peer.role) else {
                continue;
            };
            if !std::mem::take(&mut member.needs_snapshot) {
                if has_changed {
                    self.connections.tell(id, &Down::Renew);
                }
                continue;
            }
            match &deflated {
                Ok(deflated) => {
                    member.is_in = true;
                    let snapshot = Down::Snapshot {
                        player: member.player,
                        deflated: deflated.clone(),
                        values: self.sent.clone(),
                    };
                    self.connections.tell(id, &snapshot);
                    self.connections.tell(id, &Down::Players(self.players.into()));
                }
                Err(error) => self.refuse(id, &Refusal::CannotShare(error)),
            }
        }
    }

    /// Whether the next turn waits for a guest's input.
    fn must_wait(&self, runner: &Runner) -> bool {
        let tick = runner.confirmed().ticks();
        let is_patient = self.terms.is_exact || (runner.lead() as f32) < PATIENCE * Clock::window(runner) as f32;
        is_patient
            && self
                .members()
                .any(|(_, member)| member.is_in && !member.lags && member.next <= tick)
    }

    /// Makes the next turn.
    fn confirm(&mut self, runner: &mut Runner, local_input: Vec<i32>) {
        let tick = runner.confirmed().ticks();
        let lead = runner.lead();
        let mut rows = vec![values::idle(&self.actions); PlayerSlot::MOST.into()];
        if self.terms.plays {
            rows[0] = local_input;
        }
        for peer in self.peers.values_mut() {
            let Role::Playing(member) = &mut peer.role else {
                continue;
            };
            values::forget_typed(&mut member.current);
            while let Some((_, values)) = member.waiting.pop_front_if(|(due, _)| *due <= tick) {
                member.current = values;
            }
            member.lags |= member.next <= tick && !self.terms.is_exact;
            if peer.age < LETTING_GO || member.next > tick {
                rows[usize::from(member.player) - 1].clone_from(&member.current);
            }
        }
        let players = self.seated(false);
        if std::mem::replace(&mut self.players, players) != players {
            self.tell_all(&Down::Players(players.into()));
        }
        let unsaved = runner.take_unsaved();
        if !unsaved.is_empty() {
            let slots = unsaved
                .iter()
                .map(|unsaved| (unsaved.slot.clone(), unsaved.has_earlier));
            self.tell_all(&Down::Unsaved(slots.collect()));
        }
        let changes = values::changes(&mut self.sent, &rows.concat());
        self.tell_all(&Down::Turn(
            self.keeps_time().then_some((lead - 1).min(255) as u8),
            changes,
        ));
        runner.confirm(values::to_turn(players, &self.sent, &self.actions).with_unsaved(unsaved));
        self.is_renewed = false;
        if runner.confirmed().ticks().is_multiple_of(TICKS_TO_A_HASH) && self.members().next().is_some() {
            self.tell_all(&Down::Hash(runner.confirmed().hash()));
        }
    }
}
