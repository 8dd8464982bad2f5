//! The side that lets players in, and makes each tick's turn of their input.

mod door;

use super::messages::{self, Down, Up, VERSION};
use super::{Clock, News, TIMEOUT, Wire, values};
use backlot_document::InputAction;
use backlot_document::components::PlayerSlot;
use backlot_sim::{Players, Request, Runner};
use door::Door;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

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

pub(crate) struct Terms {
    /// The game's fingerprint.
    pub game: u64,
    pub code: String,
    /// How many players it begins with, and how many it has room for.
    pub wanted: u8,
    pub room: u8,
    /// A server has no player of its own.
    pub plays: bool,
    pub is_watched: bool,
    /// It waits for every input, so that a run is the same each time, and keeps no time once all places have been taken.
    pub is_exact: bool,
}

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

pub(crate) struct Host {
    pub(super) wire: Wire,
    pub(super) clock: Clock,
    door: Door,
    terms: Terms,
    actions: Vec<InputAction>,
    peers: BTreeMap<u64, Peer>,
    own: VecDeque<Vec<i32>>,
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
    pub(crate) fn new(wire: Wire, terms: Terms, runner: &mut Runner) -> Result<Self, String> {
        runner.share(None, terms.plays.then_some(1), terms.is_watched)?;
        let actions = runner.game().world().assets().settings().actions.clone();
        let sent = values::idle(&actions).repeat(PlayerSlot::MOST.into());
        let (clock, peers, own_inputs, players, has_begun, was_full, is_closing, news) = Default::default();
        let (door, since_renewal) = (Door::new(), RENEWING);
        Ok(Self {
            wire,
            clock,
            door,
            terms,
            actions,
            peers,
            own: own_inputs,
            players,
            sent,
            since_renewal,
            is_renewed: false,
            has_begun,
            was_full,
            is_closing,
            news,
        })
    }

    fn members(&self) -> impl Iterator<Item = (u64, &Member)> {
        self.peers.iter().filter_map(|(id, peer)| {
            if let Role::Playing(member) = &peer.role {
                Some((*id, member))
            } else {
                None
            }
        })
    }

    /// Those who are in the game, and with `soon` those who wait for its snapshot too.
    fn seated(&self, soon: bool) -> Players {
        let guests = self
            .members()
            .filter(|(_, member)| soon || member.is_in)
            .map(|(_, member)| member.player);
        guests.chain(self.terms.plays.then_some(1)).collect()
    }

    fn joined(&self) -> u8 {
        self.seated(true).iter().count() as u8
    }

    pub(super) fn waiting(&self) -> Option<String> {
        (!self.has_begun).then(|| {
            format!(
                "Waiting at {}: {} of {} players",
                self.wire.address,
                self.joined(),
                self.terms.wanted
            )
        })
    }

    pub(super) fn close(&mut self) {
        self.is_closing = true;
        for id in Vec::from_iter(self.members().map(|(id, _)| id)) {
            self.part_with(id, &Down::Farewell("The host has ended the game".into()));
        }
    }

    pub(super) fn advance(&mut self, runner: &mut Runner, passed: Duration) -> Vec<News> {
        let before = self.seated(true);
        self.since_renewal += passed;
        self.door.receive(&mut self.wire, passed);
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
            Vec::from_iter(self.members().map(|(id, _)| id))
                .into_iter()
                .for_each(|id| self.door.tell(id, &waiting));
        }
        let now = self.seated(true);
        for player in
            (1..=PlayerSlot::MOST).filter(|player| before.has(*player) != now.has(*player) && !self.is_closing)
        {
            self.news.push(News::Said(format!(
                "Player {player} has {}",
                if now.has(player) { "joined" } else { "left" }
            )));
        }
        self.news.extend(
            self.waiting()
                .filter(|_| now != before && !self.is_closing)
                .map(News::Said),
        );
        self.door.send(&mut self.wire);
        if self.is_closing && self.peers.values().all(|peer| matches!(peer.role, Role::Knocking)) {
            self.door
                .connections()
                .into_iter()
                .for_each(|id| self.door.shut(&mut self.wire, id));
            self.news.push(News::Over(Ok("The game has ended".into())));
        }
        std::mem::take(&mut self.news)
    }

    /// Reads what each connection has sent, and ends those whose time is up.
    fn attend(&mut self, runner: &Runner, passed: Duration) {
        let connected = self.door.connections();
        self.peers.retain(|id, _| connected.contains(id));
        for id in connected {
            let peer = self.peers.entry(id).or_insert(Peer {
                role: Role::Knocking,
                age: Duration::ZERO,
            });
            let is_playing = matches!(peer.role, Role::Playing(_));
            peer.age += if is_playing && !self.has_begun {
                Duration::ZERO
            } else {
                passed
            };
            match peer.role {
                Role::Knocking if peer.age > TIMEOUT => self.door.shut(&mut self.wire, id),
                Role::Parting if peer.age > PARTING || self.door.has_delivered(id) => {
                    self.door.shut(&mut self.wire, id)
                }
                Role::Playing(_) if peer.age > IDLE => {
                    self.part_with(id, &Down::Refused("No input has reached the host".into()))
                }
                _ => self
                    .door
                    .messages(id)
                    .into_iter()
                    .for_each(|message| _ = self.hear(id, message, runner)),
            }
        }
    }

    fn part_with(&mut self, id: u64, why: &Down) {
        self.door.tell(id, why);
        self.peers.insert(
            id,
            Peer {
                role: Role::Parting,
                age: Duration::ZERO,
            },
        );
    }

    fn hear(&mut self, id: u64, message: Up, runner: &Runner) -> Option<()> {
        let Peer { role, age } = self.peers.get_mut(&id)?;
        match (role, message) {
            (Role::Knocking, Up::Hello { version, game, code }) => match self.place_for(&version, game, &code) {
                Ok(player) => self.admit(id, player),
                Err(why) => {
                    self.news.push(News::Said(format!("A guest is refused: {why}")));
                    self.part_with(id, &Down::Refused(why));
                }
            },
            (Role::Playing(member), Up::Input(tick, changes)) if member.is_in => {
                values::apply(&mut member.newest, &changes)?;
                let (confirmed, window) = (runner.confirmed().ticks(), Clock::window(runner));
                // An honest guest stays within a window of what it has been sent.
                (member.next..=confirmed + window).contains(&tick).then_some(())?;
                member.waiting.push_back((tick, member.newest.clone()));
                member.lags &= (confirmed + runner.lead()).saturating_sub(tick) as f32 > PATIENCE * window as f32 * 0.8;
                (member.next, *age) = (tick + 1, Duration::ZERO);
            }
            (Role::Playing(member), Up::Astray) if !member.needs_snapshot => member.needs_snapshot = true,
            _ => {}
        }
        Some(())
    }

    fn place_for(&self, version: &str, game: u64, code: &str) -> Result<u8, String> {
        let free = (1..=self.terms.room).find(|player| !self.seated(true).has(*player));
        let is_wrong = code.to_lowercase() != self.terms.code.to_lowercase();
        match () {
            _ if is_wrong && code.is_empty() => Err("This game needs a join code".into()),
            _ if is_wrong && self.terms.code.is_empty() => Err("This game has no join code; leave it empty".into()),
            _ if is_wrong => Err("The join code is wrong".into()),
            _ if version != VERSION => Err(format!(
                "The host's game runs on Backlot {VERSION}, and yours on another version"
            )),
            _ if game != self.terms.game => Err("The host has a different game, or a different version of it".into()),
            _ if self.is_closing => Err("The game has ended".into()),
            _ => free.ok_or_else(|| "The game is full".into()),
        }
    }

    fn admit(&mut self, id: u64, player: u8) {
        let (newest, lags) = (values::idle(&self.actions), self.has_begun && !self.terms.is_exact);
        let (current, waiting) = (newest.clone(), VecDeque::new());
        let member = Member {
            player,
            newest,
            waiting,
            current,
            next: 0,
            lags,
            is_in: false,
            needs_snapshot: true,
        };
        self.peers.insert(
            id,
            Peer {
                role: Role::Playing(member),
                age: Duration::ZERO,
            },
        );
    }

    fn tell_all(&mut self, message: &Down) {
        for id in Vec::from_iter(self.members().filter(|(_, member)| member.is_in).map(|(id, _)| id)) {
            self.door.tell(id, message);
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
            passed.as_secs_f32() / Clock::tick(runner)
        } else {
            f32::MAX
        };
        self.clock.run(runner, ticks, |_, values| self.own.push_back(values));
        while !self.is_closing && self.confirm(runner).is_some() {
            runner
                .take_requests()
                .into_iter()
                .for_each(|request| self.grant(request));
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
            None if player.is_none() || (player == Some(1) && self.terms.plays) => self.close(),
            None => {}
        }
    }

    /// Sends a snapshot to those who need one, and has the others make theirs.
    fn renew(&mut self, runner: &mut Runner) {
        (self.since_renewal, self.is_renewed) = (Duration::ZERO, true);
        let astray = Vec::from_iter(
            self.members()
                .filter(|(_, member)| member.is_in && member.needs_snapshot)
                .map(|(_, member)| member.player),
        );
        self.news.extend(
            astray
                .into_iter()
                .map(|player| News::Mismatch(player, runner.recording().into())),
        );
        let renewed = runner.renew();
        let (has_changed, deflated) = (
            renewed.is_ok(),
            renewed.and_then(|snapshot| messages::deflate(&snapshot)),
        );
        for id in Vec::from_iter(self.peers.keys().copied()) {
            let Some(Peer {
                role: Role::Playing(member),
                ..
            }) = self.peers.get_mut(&id)
            else {
                continue;
            };
            match (std::mem::take(&mut member.needs_snapshot), &deflated) {
                (true, Ok(deflated)) => {
                    member.is_in = true;
                    self.door.tell(
                        id,
                        &Down::Snapshot {
                            player: member.player,
                            deflated: deflated.clone(),
                            values: self.sent.clone(),
                        },
                    );
                    self.door.tell(id, &Down::Players(self.players.into()));
                }
                (true, Err(why)) => {
                    self.part_with(id, &Down::Refused(format!("The host cannot share its game: {why}")))
                }
                (false, _) if has_changed => self.door.tell(id, &Down::Renew),
                (false, _) => {}
            }
        }
    }

    /// Makes the next turn, unless that must wait.
    fn confirm(&mut self, runner: &mut Runner) -> Option<()> {
        let (tick, lead) = (runner.confirmed().ticks(), runner.lead());
        let is_patient = self.terms.is_exact || (lead as f32) < PATIENCE * Clock::window(runner) as f32;
        let is_awaited = |(_, member): (u64, &Member)| member.is_in && !member.lags && member.next <= tick;
        (!(is_patient && self.members().any(is_awaited))).then_some(())?;

        let idle = values::idle(&self.actions);
        let mut rows = vec![idle.clone(); PlayerSlot::MOST.into()];
        rows[0] = Some(self.own.pop_front()?)
            .filter(|_| self.terms.plays)
            .unwrap_or(idle.clone());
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
        let changes = values::changes(&mut self.sent, &rows.concat());
        self.tell_all(&Down::Turn(
            self.keeps_time().then_some((lead - 1).min(255) as u8),
            changes,
        ));
        runner.confirm(values::to_turn(players, &self.sent, &self.actions));
        self.is_renewed = false;
        if runner.confirmed().ticks().is_multiple_of(TICKS_TO_A_HASH) && self.members().next().is_some() {
            self.tell_all(&Down::Hash(runner.confirmed().hash()));
        }
        Some(())
    }
}
