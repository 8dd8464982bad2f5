//! Who is in the game, what belongs to each, and what rules ask of the network.

use crate::entities::{self, fresh_world};
use crate::input::Players;
use crate::state::{Changed, Edit, Event, Scope, Sim, Stage, Step, System};
use crate::variable::Variable;
use backlot_document::Id;
use backlot_document::components::{ActionKind, Device, PlayerSlot, Rule, Traits, Trigger};
use backlot_world::World;
use backlot_world::cameras::Aim;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a rule or a script wants of whoever runs the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    Host {
        address: String,
        code: String,
    },
    Join {
        address: String,
        code: String,
    },
    /// With no player, the network game ends for all.
    Leave {
        player: Option<u8>,
    },
}

/// Those who play, whatever the scene.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Party {
    online: Option<Players>,
    /// How many play at this machine, if a rule has said.
    local: Option<u8>,
    /// Those that the rules have heard of.
    told: Players,
    /// Those of the last step.
    #[serde(skip)]
    requests: Vec<Request>,
}

impl System for Party {
    const NAME: &str = "party";
    const SCOPE: Scope = Scope::Run;
    const STEPS: &[Step] = &[(Stage::Begin, seat_players)];
}

impl Party {
    /// Of a scene with these slots.
    fn present(&self, slots: Players) -> Players {
        self.online
            .or(self.local.map(|count| (1..=count).collect()))
            .unwrap_or(slots.with(1))
    }

    /// Who is in the network game, if it is one.
    pub(crate) fn online(&self) -> Option<Players> {
        self.online
    }

    pub(crate) fn requests(&self) -> &[Request] {
        &self.requests
    }

    pub(crate) fn ask(&mut self, request: Request) {
        if self.requests.len() < usize::from(PlayerSlot::MOST) {
            self.requests.push(request);
        }
    }

    pub(crate) fn set_local_count(&mut self, count: i32) {
        self.local = Some(count.clamp(1, PlayerSlot::MOST.into()) as u8);
    }
}

/// The places that a scene has for players.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Seats {
    /// The players whose belongings have been taken out of the scene.
    absent: Players,
    /// The player of each camera that has had one. It stays theirs when what it followed is gone.
    cameras: BTreeMap<Id, u8>,
    /// The players that anything belongs to.
    #[serde(skip)]
    slots: Players,
    /// Whether a rule is about players or the network.
    #[serde(skip)]
    is_lobby: bool,
}

impl System for Seats {
    const NAME: &str = "seats";

    fn prepare(sim: &mut Sim, changed: &Changed) {
        if !changed.is_everything() {
            return;
        }
        let slots = slots_in(&sim.world);
        let gone = slots.without(sim.get::<Party>().present(slots));
        for id in belongings(&sim.world, gone) {
            entities::destroy(sim, id);
        }
        let seats = sim.get_mut::<Self>();
        seats.absent = seats.absent.and(gone);
    }

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let world = &sim.world;
        let seats = sim.systems.get_mut::<Self>();
        // A player whose character has died is still there.
        seats.slots = slots_in(world).and(seats.slots.without(seats.absent));
        let owner = |camera: Id| owner_of(world, camera).or(seats.cameras.get(&camera).copied());
        let cameras = world
            .with_trait(Traits::CAMERA)
            .filter(|id| Aim::of(world, *id).is_some());
        seats.cameras = cameras.filter_map(|id| Some((id, owner(id)?))).collect();
        if changed.is_everything() {
            seats.is_lobby = world.with_rules().any(|id| is_about_players(world, id));
        } else {
            seats.is_lobby |= changed.listed().any(|id| is_about_players(world, id));
        }
    }

    fn begin_scene(sim: &mut Sim) {
        count_players(sim, Players::default());
    }

    fn load(&mut self, saved: Self) {
        self.absent = self.absent.and(saved.absent);
        self.cameras = saved.cameras;
    }

    fn after_load(sim: &mut Sim) {
        count_players(sim, Players::default());
    }
}

impl Seats {
    /// The players that anything belongs to, or did before they left.
    pub(crate) fn all(&self) -> Players {
        self.slots.and(self.absent)
    }

    pub(crate) fn camera_owners(&self) -> &BTreeMap<Id, u8> {
        &self.cameras
    }
}

fn is_about_players(world: &World, id: Id) -> bool {
    let mut actions = world.rules_of(id).flat_map(Rule::actions);
    actions.any(|listed| {
        matches!(
            listed.action.kind(),
            ActionKind::SetPlayers | ActionKind::Host | ActionKind::Join
        )
    })
}

/// The player that an entity belongs to: by its own slot, by one above it, or for a camera by what it follows.
pub fn owner_of(world: &World, id: Id) -> Option<u8> {
    let by_slot = |id| world.nearest::<PlayerSlot>(id).map(|(_, slot)| slot.player());
    by_slot(id).or_else(|| by_slot(Aim::of(world, id)?.target?))
}

/// The same in a game, which knows when nothing belongs to anyone.
pub(crate) fn owner(sim: &Sim, id: Id) -> Option<u8> {
    if sim.get::<Seats>().slots.is_empty() {
        None
    } else {
        owner_of(&sim.world, id)
    }
}

/// Those who are in the game.
pub(crate) fn present(sim: &Sim) -> Players {
    sim.get::<Party>().present(sim.get::<Seats>().all())
}

/// Those who see this machine's screen.
pub(crate) fn viewers(sim: &Sim) -> Players {
    match sim.setup.viewer {
        Some(player) => Players::default().with(player),
        None => present(sim),
    }
}

pub(crate) fn device_of(world: &World, player: u8) -> Device {
    let slots = world.all::<PlayerSlot>().filter(|(_, slot)| slot.player() == player);
    slots
        .map(|(_, slot)| slot.device)
        .find(|device| *device != Device::Automatic)
        .unwrap_or(Device::Automatic)
}

fn characters(world: &World) -> impl Iterator<Item = Id> {
    let is_character = |id: &Id| {
        world
            .scene()
            .get(*id)
            .is_some_and(|entity| crate::physics::is_steered(world, entity))
    };
    world.with_trait(Traits::CHARACTER).filter(is_character)
}

/// A player's first character, by their ids.
pub(crate) fn character_of(sim: &Sim, player: u8) -> Option<Id> {
    characters(&sim.world)
        .filter(|id| owner(sim, *id) == Some(player))
        .min()
}

/// The characters that go through a door together: those of players, or else the first.
pub(crate) fn travellers(world: &World) -> Vec<Id> {
    let owned: Vec<Id> = characters(world).filter(|id| owner_of(world, *id).is_some()).collect();
    if owned.is_empty() {
        characters(world).take(1).collect()
    } else {
        owned
    }
}

/// Puts what has a spawn point there.
pub(crate) fn go_to_spawn_points(world: &mut World) {
    let mut moves = Vec::new();
    for (entity, slot) in world.all::<PlayerSlot>() {
        if let Some(point) = slot.spawn_point.filter(|id| world.scene().get(*id).is_some()) {
            moves.push((entity.id, world.position(point)));
        }
    }
    for (id, to) in moves {
        world.set_position(id, to);
    }
}

fn slots_in(world: &World) -> Players {
    world.all::<PlayerSlot>().map(|(_, slot)| slot.player()).collect()
}

/// With parents before their children.
fn belongings(world: &World, players: Players) -> Vec<Id> {
    if players.is_empty() {
        return Vec::new();
    }
    let ids = world.scene().descendants(None).map(|entity| entity.id);
    ids.filter(|id| owner_of(world, *id).is_some_and(|player| players.has(player)))
        .collect()
}

pub(crate) fn set_network_status(sim: &mut Sim, text: String) {
    sim.state.variables.set("network", Variable::Text(text));
}

/// Brings in those who have come, and takes out those who have gone.
fn seat_players(sim: &mut Sim) {
    let party = sim.systems.get_mut::<Party>();
    party.requests.clear();
    party.online = sim.turn.online;
    if let Some(text) = sim.turn.status.clone() {
        set_network_status(sim, text);
    }

    let present = present(sim);
    let Seats { slots, absent, .. } = *sim.get();
    take_out(sim, slots.without(present));
    bring_back(sim, absent.without(absent.without(present)));

    let told = std::mem::replace(&mut sim.get_mut::<Party>().told, present);
    for (trigger, players) in [
        (Trigger::PlayerLeft, told.without(present)),
        (Trigger::PlayerJoined, present.without(told)),
    ] {
        for player in players.iter() {
            let event = Event::new(trigger)
                .by(character_of(sim, player))
                .of_player(Some(player));
            sim.state.events.push(event);
        }
    }
    count_players(sim, told);
}

fn take_out(sim: &mut Sim, players: Players) {
    if players.is_empty() {
        return;
    }
    let mut ids = belongings(&sim.world, players);
    let cameras = sim.get::<Seats>().cameras.iter();
    ids.extend(cameras.filter(|(_, owner)| players.has(**owner)).map(|(id, _)| *id));
    let changed = Changed::of(&sim.world, ids.iter().copied());
    entities::rest(sim, &changed);
    for id in ids {
        entities::destroy(sim, id);
    }
    let seats = sim.get_mut::<Seats>();
    seats.absent = seats.absent.and(players);
    entities::enrol(sim, &changed);
}

fn bring_back(sim: &mut Sim, players: Players) {
    if players.is_empty() {
        return;
    }
    let seats = sim.get_mut::<Seats>();
    seats.absent = seats.absent.without(players);
    let Some(mut placed) = fresh_world(sim, sim.world.path()) else {
        return;
    };
    go_to_spawn_points(&mut placed);

    let mut ids = Vec::new();
    let mut edits = Vec::new();
    let is_there = |id: Id| sim.world.scene().get(id).is_some();
    for entity in belongings(&placed, players)
        .into_iter()
        .filter_map(|id| placed.scene().get(id))
    {
        if !is_there(entity.id)
            && entity
                .parent
                .is_none_or(|parent| ids.contains(&parent) || is_there(parent))
        {
            ids.push(entity.id);
            edits.push(Edit::Entity {
                id: entity.id,
                old: None,
                new: Some(entity.clone()),
            });
        }
    }
    entities::edit(sim, &edits);
    for &id in &ids {
        sim.state.born.insert(id, sim.state.age);
        sim.state.events.push(Event::new(Trigger::Start).to(id));
    }
    let arrived = Changed::of(&sim.world, ids);
    for system in sim.systems.registrations() {
        (system.arrive)(sim, &arrived);
    }
}

/// Keeps the variables that a lobby shows, in a game that has a use for them.
fn count_players(sim: &mut Sim, before: Players) {
    let present = present(sim);
    let Party { online, local, .. } = *sim.get();
    let seats = sim.get::<Seats>();
    let slots = seats.all();
    if slots.is_empty() && online.is_none() && local.is_none() && !seats.is_lobby {
        return;
    }
    let variables = &mut sim.state.variables;
    for player in present.and(slots).and(before).iter() {
        variables.set(
            crate::variable::numbered("player_#", || Some(player)),
            Variable::Flag(present.has(player)),
        );
    }
    variables.set("online", Variable::Flag(online.is_some()));
    variables.set("players", Variable::Count(present.iter().count() as i64));
    variables.declare("network", Variable::Text(String::new()));
}

/// What a name means in an expression. There `score` also stands for `score#`, since a bare name cannot have a `#`.
pub(crate) fn variable_or_players(sim: &Sim, this: Option<Id>, name: &str) -> Option<Variable> {
    sim.variable(this, name).or_else(|| {
        let player = sim.pending.player.or_else(|| owner(sim, this?)).unwrap_or(1);
        sim.shared_variable(&format!("{}{player}", name.trim_end_matches('#')))
    })
}
