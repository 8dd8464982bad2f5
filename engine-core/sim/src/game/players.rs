//! Who is in the game, what belongs to each, and what rules ask of the network.

use super::rules::Event;
use super::{Edit, Game};
use crate::physics::is_character;
use crate::{Players, Turn, Variable, World};
use backlot_document::Id;
use backlot_document::components::{Deed, DeedKind, Device, PlayerSlot, Trigger};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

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

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Party {
    pub online: Option<Players>,
    /// How many play at this machine, if a rule has said.
    local: Option<u8>,
    /// Those that the rules have heard of.
    told: Players,
}

/// A variable's name, with a player's number for a `#` at its end.
pub(crate) fn numbered(name: &str, player: impl FnOnce() -> Option<u8>) -> Cow<'_, str> {
    name.strip_suffix('#')
        .map_or(name.into(), |stem| format!("{stem}{}", player().unwrap_or(1)).into())
}

/// The same for each name in a text's braces.
pub(crate) fn numbered_text(text: &str, player: impl FnOnce() -> Option<u8>) -> Cow<'_, str> {
    if text.contains("#}") {
        text.replace("#}", &format!("{}}}", player().unwrap_or(1))).into()
    } else {
        text.into()
    }
}

impl World {
    /// The player that an entity belongs to: by its own slot, by one above it, or for a camera by what it follows.
    pub fn owner(&self, id: Id) -> Option<u8> {
        let marked = |id| {
            self.scene()
                .lineage(id)
                .find_map(|above| above.get().map(PlayerSlot::player))
        };
        marked(id).or_else(|| marked(crate::cameras::Aim::of(self, self.scene().get(id)?)?.target?))
    }

    /// Puts what has a spawn point there.
    pub(super) fn go_to_spawn_points(&mut self) {
        let spot = |slot: &PlayerSlot| slot.spawn_point.filter(|id| self.scene().get(*id).is_some());
        let moves = self
            .all()
            .filter_map(|(entity, slot)| Some((entity.id, self.position(spot(slot)?))));
        Vec::from_iter(moves)
            .into_iter()
            .for_each(|(id, to)| self.set_position(id, to));
    }

    /// The players that anything belongs to.
    pub(super) fn slots(&self) -> Players {
        self.all::<PlayerSlot>().map(|(_, slot)| slot.player()).collect()
    }

    /// With parents before their children.
    pub(super) fn belongings(&self, players: Players) -> Vec<Id> {
        let ids = self
            .scene()
            .descendants(None)
            .take_while(|_| !players.is_empty())
            .map(|entity| entity.id);
        ids.filter(|id| self.owner(*id).is_some_and(|player| players.has(player)))
            .collect()
    }

    /// The characters that go through a door together: those of players, or else the first.
    pub(super) fn travellers(&self) -> Vec<Id> {
        let all = || {
            self.scene()
                .descendants(None)
                .filter(|entity| is_character(self, entity))
                .map(|entity| entity.id)
        };
        let owned = Vec::from_iter(all().filter(|id| self.owner(*id).is_some()));
        if owned.is_empty() {
            all().take(1).collect()
        } else {
            owned
        }
    }
}

impl Party {
    /// Of a scene with these slots.
    pub(super) fn present(&self, slots: Players) -> Players {
        self.online
            .or(self.local.map(|count| (1..=count).collect()))
            .unwrap_or(slots.with(1))
    }
}

impl Game {
    /// Those who are in the game.
    pub fn players(&self) -> Players {
        self.carried.party.present(self.roster.slots.and(self.absent))
    }

    pub(crate) fn owner(&self, id: Id) -> Option<u8> {
        if self.roster.slots.is_empty() {
            None
        } else {
            self.world.owner(id)
        }
    }

    pub(crate) fn device_of(&self, player: u8) -> Device {
        let slots = self
            .world
            .all::<PlayerSlot>()
            .filter(|(_, slot)| slot.player() == player);
        slots
            .map(|(_, slot)| slot.device)
            .find(|device| *device != Device::Automatic)
            .unwrap_or(Device::Automatic)
    }

    /// A player's first character.
    pub fn character_of(&self, player: u8) -> Option<Id> {
        self.characters
            .keys()
            .copied()
            .find(|id| self.owner(*id) == Some(player))
    }

    /// Chooses whose picture and sound it gives; with none, those of all. That has no effect on a step.
    pub(crate) fn show_to(&mut self, player: Option<u8>) {
        self.carried.viewer = player;
    }

    /// Those who see this machine's screen.
    pub(super) fn viewers(&self) -> Players {
        self.carried
            .viewer
            .map_or(self.players(), |player| Players::default().with(player))
    }

    pub(crate) fn requests(&self) -> &[Request] {
        &self.carried.requests
    }

    pub(crate) fn set_status(&mut self, text: String) {
        self.variables.insert("network".into(), Variable::Text(text));
    }

    /// The actions that are about players and the network.
    pub(super) fn ask(&mut self, deed: &Deed, player: Option<u8>) {
        let filled = |text: &str| {
            crate::variable::filled(text, self.world.assets(), &self.variables)
                .trim()
                .to_owned()
        };
        let request = match deed.kind {
            DeedKind::Host => Request::Host {
                address: filled(&deed.listen_at),
                code: filled(&deed.code),
            },
            DeedKind::Join => Request::Join {
                address: filled(&deed.address),
                code: filled(&deed.code),
            },
            DeedKind::Leave => Request::Leave { player },
            _ => return self.carried.party.local = Some(deed.amount.clamp(1, PlayerSlot::MOST.into()) as u8),
        };
        let has_room = self.carried.requests.len() < usize::from(PlayerSlot::MOST);
        self.carried.requests.extend(has_room.then_some(request));
    }

    /// Begins a step: brings in those who have come, and takes out those who have gone.
    pub(super) fn seat_players(&mut self, turn: &Turn) {
        self.carried.requests.clear();
        self.carried.party.online = turn.online;
        turn.status.iter().for_each(|text| self.set_status(text.clone()));
        let present = self.players();
        let (gone, back) = (
            self.roster.slots.without(present),
            self.absent.without(self.absent.without(present)),
        );
        if !gone.is_empty() {
            self.stand_down();
            self.world
                .belongings(gone)
                .into_iter()
                .chain(self.cameras.owned_by(gone))
                .for_each(|id| self.destroy(id));
            self.absent = self.absent.and(gone);
            self.enrol();
        }
        if !back.is_empty() {
            self.absent = self.absent.without(back);
            self.bring_back(back);
        }
        let told = std::mem::replace(&mut self.carried.party.told, present);
        for (trigger, players) in [
            (Trigger::PlayerLeft, told.without(present)),
            (Trigger::PlayerJoined, present.without(told)),
        ] {
            for player in players.iter() {
                let event = Event::by(trigger, self.character_of(player)).of(Some(player));
                self.logic.waiting.push(event);
            }
        }
        self.count_players(told);
    }

    fn bring_back(&mut self, players: Players) -> Option<()> {
        let mut placed = self.fresh_world(self.world.path())?;
        placed.go_to_spawn_points();
        let mut ids = Vec::new();
        for id in placed
            .belongings(players)
            .into_iter()
            .filter(|id| self.world.scene().get(*id).is_none())
        {
            let parent = placed.scene().get(id)?.parent;
            let has_place =
                parent.is_none_or(|parent| ids.contains(&parent) || self.world.scene().get(parent).is_some());
            ids.extend(has_place.then_some(id));
        }
        let edit = |id: &Id| Edit::Entity {
            id: *id,
            old: None,
            new: placed.scene().get(*id).cloned(),
        };
        self.edit(&Vec::from_iter(ids.iter().map(edit)));
        for id in ids {
            self.logic.born.insert(id, self.logic.age);
            self.logic.waiting.push(Event::new(Trigger::Start, Some(id), ""));
            self.heal(id);
        }
        Some(())
    }

    /// Keeps the variables that a lobby shows, in a game that has a use for them.
    pub(super) fn count_players(&mut self, before: Players) {
        let (present, slots) = (self.players(), self.roster.slots.and(self.absent));
        let Party { online, local, .. } = self.carried.party;
        if !slots.is_empty() || online.is_some() || local.is_some() || self.roster.listeners.is_lobby {
            let flags = present
                .and(slots)
                .and(before)
                .iter()
                .map(|player| (format!("player_{player}"), present.has(player)));
            let flags = flags.chain([("online".into(), online.is_some())]);
            self.variables
                .extend(flags.map(|(name, is)| (name, Variable::Flag(is))));
            self.variables
                .insert("players".into(), Variable::Count(present.iter().count() as i64));
            self.variables
                .entry("network".into())
                .or_insert(Variable::Text(String::new()));
        }
    }
}
