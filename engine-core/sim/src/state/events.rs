//! What happens in a game, for rules and scripts to hear of.

use crate::physics::{Hit, cell_of_hit};
use crate::variable::Variable;
use backlot_document::components::Trigger;
use backlot_document::{AssetKind, Entity, Id};
use backlot_world::World;
use glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Event {
    pub trigger: Trigger,
    /// The entity that it happened to, or `None` if it is for all.
    pub to: Option<Id>,
    pub other: Option<Id>,
    /// The event's, variable's, message's, action's or timer's name.
    pub name: String,
    /// For a touch, whether one of the two is a sensor.
    pub sensor: bool,
    /// The player who has done it.
    #[serde(default)]
    pub player: Option<u8>,
    /// What a message carries.
    #[serde(default)]
    pub value: Variable,
    /// For a touch or a shot, where the two met.
    #[serde(default)]
    pub contact: Option<Contact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub point: Vec3,
    /// It points from the other to the entity that hears of it.
    pub normal: Vec3,
    /// The tile layer and its cell, if one of the two is a layer.
    #[serde(default)]
    pub cell: Option<(Id, IVec2)>,
}

impl Contact {
    /// Of a ray or a shape, as that hears of it.
    pub(crate) fn of_hit(world: &World, hit: &Hit) -> Self {
        Self {
            point: hit.point,
            normal: hit.normal,
            cell: cell_of_hit(world, hit).map(|cell| (hit.entity, cell)),
        }
    }

    /// As the other hears of it.
    pub(crate) fn reversed(self) -> Self {
        Self {
            normal: -self.normal,
            ..self
        }
    }
}

impl Event {
    pub(crate) fn new(trigger: Trigger) -> Self {
        Self {
            trigger,
            to: None,
            other: None,
            name: String::new(),
            sensor: false,
            player: None,
            value: Variable::Nothing,
            contact: None,
        }
    }

    pub(crate) fn named(trigger: Trigger, name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::new(trigger)
        }
    }

    pub(crate) fn message(name: &str, value: &Variable) -> Self {
        Self {
            value: value.clone(),
            ..Self::named(Trigger::Message, name)
        }
    }

    pub(crate) fn to(self, id: Id) -> Self {
        Self { to: Some(id), ..self }
    }

    pub(crate) fn by(self, other: Option<Id>) -> Self {
        Self { other, ..self }
    }

    pub(crate) fn at(self, contact: Option<Contact>) -> Self {
        Self { contact, ..self }
    }

    /// The tile layer that its contact is with.
    pub(crate) fn layer(&self) -> Option<Id> {
        Some(self.contact?.cell?.0)
    }

    pub(crate) fn of_player(self, player: Option<u8>) -> Self {
        Self { player, ..self }
    }
}

/// Whether an entity has rules or a script.
pub(crate) fn listens(entity: &Entity) -> bool {
    entity.has_rules() || entity.has_code(AssetKind::Script)
}
