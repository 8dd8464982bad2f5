//! The ready behaviours: what most games need, without a rule. Each is one file, which holds its component, its state and what
//! it does, and registers itself. `door.rs` is a good one to start from.

mod casting;
mod checkpoint;
mod damage;
mod door;
mod draggable;
mod fire;
pub(crate) mod health;
mod loot;
mod melee;
mod overhead_bar;
mod patrol;
mod pickup;
mod projectile;
mod scene_exit;
mod spawner;
mod switch;
mod wrap;

pub(crate) use casting::{Ray, cast_past, cast_until, overlapping};
pub use checkpoint::Checkpoint;
pub use damage::Damage;
pub use door::Door;
pub use draggable::Draggable;
pub use fire::Shot;
pub(crate) use fire::{Guns, aims_by_camera};
pub(crate) use loot::{drop_as_destroyed, drop_loot};
pub use melee::{Melee, melee_reach};
pub(crate) use melee::{attack, slashes, swing_of};
pub use overhead_bar::OverheadBar;
pub(crate) use overhead_bar::overhead_bars;
pub use patrol::Patrol;
pub(crate) use patrol::patrol_look;
pub use pickup::Pickup;
pub use projectile::Projectile;
pub(crate) use projectile::launch;
pub use scene_exit::SceneExit;
pub use spawner::Spawner;
pub use switch::{Switch, SwitchKind};
pub use wrap::ScreenWrap;

use super::bodies::Bodies;
use crate::physics::{Contact, Phase};
use crate::state::{Registration, Sim, Stage, Step, System};
use backlot_document::components::Navigation;
use backlot_document::{ComponentType, Descriptor, Extension, Id};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// Something touches a behaviour's entity, or anything under it.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// The entity with the collider that is touched.
    pub part: Id,
    pub other: Id,
    /// Whether that is a character.
    pub by_character: bool,
    /// Whether one of the two is a sensor.
    pub sensor: bool,
    /// Whether they did not touch in the last step.
    pub begins: bool,
}

/// A system that brings a component of its own. With [`register_behaviour`], that component is in the Inspector, in files and
/// in scripts, and the system is in every game.
pub(crate) trait Behaviour: System {
    type Component: ComponentType;
    /// Its place among the behaviours, in a step and in the Inspector. Those with the same go by their names.
    const ORDER: u32 = 1000;

    /// Is called in each step for each touch, with the nearest entity that has the component.
    const ON_TOUCH: Option<OnTouch<Self::Component>> = None;
}

pub(crate) type OnTouch<Component> = fn(&mut Sim, Id, &Component, Touch);

/// The constants and functions of one [`Behaviour`].
pub(crate) struct Entry {
    order: u32,
    component: &'static str,
    key: backlot_document::ComponentKey,
    descriptor: fn() -> Descriptor,
    registration: fn() -> Registration,
    on_touch: Option<fn(&mut Sim, Touch)>,
}

fn tell_of_touch<T: Behaviour>(sim: &mut Sim, touch: Touch) {
    if let Some(on_touch) = T::ON_TOUCH
        && let Some((id, component)) = sim.world.nearest::<T::Component>(touch.part)
    {
        let component = component.clone();
        on_touch(sim, id, &component, touch);
    }
}

impl Entry {
    const fn of<T: Behaviour>() -> Self {
        Self {
            order: T::ORDER,
            component: <T::Component as ComponentType>::NAME,
            key: <T::Component as ComponentType>::KEY,
            descriptor: || Descriptor::of::<T::Component>(None),
            registration: Registration::of::<T>,
            on_touch: if T::ON_TOUCH.is_some() {
                Some(tell_of_touch::<T>)
            } else {
                None
            },
        }
    }
}

inventory::collect!(Entry);

macro_rules! register_behaviour {
    ($behaviour:ty) => {
        inventory::submit!($crate::systems::behaviours::Entry::of::<$behaviour>());
    };
}
use register_behaviour;

/// The linker gives them in no order, and a game must be the same everywhere.
static ALL: LazyLock<Vec<&Entry>> = LazyLock::new(|| {
    let mut entries: Vec<&Entry> = inventory::iter::<Entry>.into_iter().collect();
    entries.sort_by_key(|entry| (entry.order, entry.component));
    entries
});

inventory::submit!(Extension {
    after: Navigation::NAME,
    descriptors: || ALL.iter().map(|entry| (entry.descriptor)()).collect(),
});

/// The systems of all behaviours, in their order.
pub(crate) fn registrations() -> impl Iterator<Item = Registration> {
    let first = [Registration::of::<Touches>(), Registration::of::<loot::Looting>()];
    first.into_iter().chain(ALL.iter().map(|entry| (entry.registration)()))
}

/// Tells the behaviours of what touches them.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Touches;

impl System for Touches {
    const NAME: &str = "touches";
    const STEPS: &[Step] = &[(Stage::Behave, tell_of_touches)];
}

fn tell_of_touches(sim: &mut Sim) {
    let in_use = ALL
        .iter()
        .filter(|entry| entry.on_touch.is_some() && sim.world.has_any(entry.key));
    let hearers: Vec<_> = in_use.filter_map(|entry| entry.on_touch).collect();
    if hearers.is_empty() {
        return;
    }
    let contacts = sim
        .get::<Bodies>()
        .contacts()
        .filter(|contact| contact.phase != Phase::End);
    for contact in contacts.collect::<Vec<Contact>>() {
        let [a, b] = contact.entities;
        for (part, other) in [(a, b), (b, a)] {
            let touch = Touch {
                part,
                other,
                by_character: sim.is_character(other),
                sensor: contact.sensor,
                begins: contact.phase == Phase::Begin,
            };
            for on_touch in &hearers {
                on_touch(sim, touch);
            }
        }
    }
}
