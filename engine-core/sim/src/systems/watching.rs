//! The events that must be looked for in every tick: while touching, the pointer's coming and going, and the screen's edge.
//! Only the entities that wait for one cost anything.

use super::bodies::Bodies;
use super::extents::{Screen, extent};
use super::touching::contact_between;
use super::{rules, scripts, ui};
use crate::physics::Phase;
use crate::session::players;
use crate::state::{Changed, Event, Sim, Stage, Step, System};
use backlot_document::Id;
use backlot_document::components::Trigger;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The entities that wait for each kind of event.
#[derive(Clone, Default)]
struct Waiting {
    touch: BTreeSet<Id>,
    pointer: BTreeSet<Id>,
    screen: BTreeSet<Id>,
}

impl Waiting {
    const TRIGGERS: [&[Trigger]; 3] = [
        &[Trigger::WhileTouching],
        &[Trigger::PointerEntered, Trigger::PointerLeft],
        &[Trigger::EnteredScreen, Trigger::LeftScreen],
    ];

    /// Says for each of the [`Self::TRIGGERS`] whether an entity waits for it.
    fn set(this: &mut Arc<Self>, id: Id, waits: [bool; 3]) {
        if [&this.touch, &this.pointer, &this.screen].map(|ids| ids.contains(&id)) == waits {
            return;
        }
        let Self { touch, pointer, screen } = Arc::make_mut(this);
        for (ids, waits) in [touch, pointer, screen].into_iter().zip(waits) {
            if waits {
                ids.insert(id);
            } else {
                ids.remove(&id);
            }
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Watching {
    /// Each with the player whose pointer is over it.
    hovered: BTreeSet<(Id, u8)>,
    on_screen: BTreeSet<Id>,
    #[serde(skip)]
    waiting: Arc<Waiting>,
}

impl System for Watching {
    const NAME: &str = "watching";
    const STEPS: &[Step] = &[
        (Stage::Animate, watch_pointers),
        (Stage::Behave, watch_touches),
        (Stage::Behave, watch_screens),
    ];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let ids: Vec<Id> = if changed.is_everything() {
            sim.get_mut::<Self>().waiting = Arc::default();
            sim.world.with_uncommon_components().collect()
        } else {
            changed.listed().collect()
        };
        for id in ids {
            let waits_for = |trigger: &Trigger| {
                rules::waits_for(&sim.world, id, *trigger) || scripts::handles(&sim.world, id, *trigger)
            };
            let waits = Waiting::TRIGGERS.map(|triggers| triggers.iter().any(waits_for));
            Waiting::set(&mut sim.get_mut::<Self>().waiting, id, waits);
        }
    }

    fn forget(&mut self, id: Id) {
        self.hovered.retain(|(hovered, _)| *hovered != id);
        self.on_screen.remove(&id);
        Waiting::set(&mut self.waiting, id, [false; 3]);
    }
}

fn watch_touches(sim: &mut Sim) {
    let waiting = &sim.get::<Watching>().waiting.touch;
    if waiting.is_empty() {
        return;
    }
    let mut told = BTreeSet::new();
    let mut events = Vec::new();
    for touch in sim.get::<Bodies>().contacts().filter(|touch| touch.phase != Phase::End) {
        let [a, b] = touch.entities;
        let sensor = touch.sensor;
        for (touched, other) in [(a, b), (b, a)] {
            for above in sim.world.scene().lineage(touched) {
                if waiting.contains(&above.id) && told.insert((above.id, other, sensor)) {
                    let contact = contact_between(sim, [touched, other], sensor);
                    let event = Event::new(Trigger::WhileTouching).to(above.id).by(Some(other));
                    events.push(Event {
                        sensor,
                        ..event.at(Some(contact))
                    });
                }
            }
        }
    }
    sim.state.events.append(&mut events);
}

fn watch_pointers(sim: &mut Sim) {
    let waiting = sim.get::<Watching>().waiting.clone();
    if waiting.pointer.is_empty() {
        return;
    }
    let candidates: Vec<Id> = waiting.pointer.iter().copied().collect();
    let mut hovered = BTreeSet::new();
    for player in players::present(sim).iter() {
        let Some(pointer) = sim.input(Some(player)).pointer else {
            continue;
        };
        let under = ui::box_under(sim, pointer, Some(player), &candidates)
            .or_else(|| Some(ui::entity_under(sim, pointer, Some(player), &candidates)?.0));
        let above = under.into_iter().flat_map(|id| sim.world.scene().lineage(id));
        let heard = above.filter(|above| waiting.pointer.contains(&above.id));
        hovered.extend(heard.map(|above| (above.id, player)));
    }
    let before = std::mem::replace(&mut sim.get_mut::<Watching>().hovered, hovered.clone());
    for (trigger, with, without) in [
        (Trigger::PointerLeft, &before, &hovered),
        (Trigger::PointerEntered, &hovered, &before),
    ] {
        let event = |(id, player): &(Id, u8)| Event::new(trigger).to(*id).of_player(Some(*player));
        sim.state.events.extend(with.difference(without).map(event));
    }
}

fn watch_screens(sim: &mut Sim) {
    let waiting = sim.get::<Watching>().waiting.clone();
    if waiting.screen.is_empty() {
        return;
    }
    let screens = Screen::all(sim);
    for &id in &waiting.screen {
        let bounds = extent(sim, id);
        // Without a camera, the whole scene is shown.
        let is_seen = screens.is_empty() || screens.iter().any(|screen| screen.shows(bounds));
        let on_screen = &mut sim.get_mut::<Watching>().on_screen;
        if is_seen && on_screen.insert(id) {
            sim.state.events.push(Event::new(Trigger::EnteredScreen).to(id));
        } else if !is_seen && on_screen.remove(&id) {
            sim.state.events.push(Event::new(Trigger::LeftScreen).to(id));
        }
    }
}
