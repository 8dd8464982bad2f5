//! What the conditions of rules and the transitions of state machines go by.

use super::characters::Characters;
use crate::session::players::owner;
use crate::state::Sim;
use crate::variable::numbered;
use backlot_document::Id;
use backlot_document::components::TopDown;
use glam::Vec3;

/// A value of the character that holds an entity, or of a system; or else a variable, or an input action.
pub(crate) fn parameter(sim: &Sim, id: Id, holder: Option<Id>, name: &str) -> f32 {
    let of_character = holder.and_then(|holder| {
        let falls = sim.world.component::<TopDown>(holder).is_none();
        sim.get::<Characters>()
            .get(holder)?
            .parameter(name, if falls { sim.world.up() } else { Vec3::ZERO })
    });
    of_character
        .or_else(|| {
            let mut of_systems = sim.systems.registry().parameters.iter();
            of_systems.find_map(|parameter| parameter(sim, id, name))
        })
        .or_else(|| {
            let name = numbered(name, || owner(sim, id));
            // A script's own values hide no input action.
            let undeclared = || {
                let (_, value) = sim.undeclared(id, &name)?;
                let actions = &sim.world.assets().settings().actions;
                actions.iter().all(|action| action.name != name).then_some(value)
            };
            Some(sim.declared_or_shared(Some(id), &name).or_else(undeclared)?.amount() as f32)
        })
        .unwrap_or_else(|| sim.input(owner(sim, id)).axis(name))
}
