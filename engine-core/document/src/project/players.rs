//! How many players a project is made for.

use super::Document;
use crate::components::PlayerSlot;
use crate::{ComponentType, Entity, Override};

impl Document {
    /// The highest number of any slot in it, or 1.
    pub fn player_count(&self) -> u8 {
        let entities = self.scenes().flat_map(|(_, scene)| scene.entities());
        let highest = entities.flat_map(|entity| slot_numbers(entity)).fold(1, u64::max);
        highest.min(PlayerSlot::MOST.into()) as u8
    }
}

/// The entity's own, and those that it gives the parts of its prefab.
fn slot_numbers(entity: &Entity) -> impl Iterator<Item = u64> {
    let overrides = entity.prefab.iter().flat_map(|instance| &instance.overrides);
    let number = entity.get::<PlayerSlot>().map(|slot| slot.number.into());
    overrides.filter_map(overridden_number).chain(number)
}

fn overridden_number(change: &Override) -> Option<u64> {
    if change.component != PlayerSlot::NAME {
        return None;
    }
    let value = if change.field.is_empty() {
        &change.value["number"]
    } else {
        &change.value
    };
    value.as_u64()
}
