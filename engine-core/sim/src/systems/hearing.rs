//! Whom an event is for and about. Rules and scripts both go by this.

use crate::session::players::owner;
use crate::state::{Event, Sim};
use backlot_document::Id;
use backlot_document::components::Trigger;

/// Rules that each send two messages to each other would otherwise fill any memory.
pub(super) const MOST_WAITING: usize = 100_000;

/// Whether more events wait than can be delivered. Each entity has room for one besides, such as its start.
pub(super) fn is_flooded(sim: &Sim) -> bool {
    sim.state.events.len() > MOST_WAITING + sim.world.scene().entities().len()
}

/// The Other of an event: a camera is itself, and a part of a character or a body stands for the whole.
pub(super) fn other_of(sim: &Sim, event: &Event) -> Option<Id> {
    let other = event.other?;
    Some(if event.trigger == Trigger::CameraChanged {
        other
    } else {
        sim.mover_of(other)
    })
}

/// The player that an event is about, for an entity that hears of it: who has done it, or else whose the entity is, or else
/// whose the other one.
pub(super) fn concerned_player(sim: &Sim, id: Id, other: Option<Id>, player: Option<u8>) -> Option<u8> {
    player.or_else(|| owner(sim, id)).or_else(|| owner(sim, other?))
}

/// What belongs to a player does not hear of the keys and variables of another. Nor does an entity hear of a variable that its
/// own hides.
pub(super) fn is_for(sim: &Sim, id: Id, event: &Event) -> bool {
    if event.trigger == Trigger::VariableChanged && event.to.is_none() && sim.declarer(id, &event.name).is_some() {
        return false;
    }
    let is_private = matches!(
        event.trigger,
        Trigger::Pressed | Trigger::Released | Trigger::VariableChanged
    );
    !is_private || event.player.is_none() || owner(sim, id).is_none_or(|owner| Some(owner) == event.player)
}
