//! Which screen boxes are turned on, by their Shown when.

use crate::session::players::owner;
use crate::state::{Changed, Sim, Stage, Step, System};
use crate::systems::gates;
use crate::variable::numbered;
use backlot_document::components::Widget;
use backlot_document::{Entity, Id};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A picture cannot work an expression out, since that may draw a random number. So each step does, as it ends.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Visibility {
    /// For each box with an expression, whether that holds.
    holds: BTreeMap<Id, bool>,
}

impl System for Visibility {
    const NAME: &str = "visibility";
    const STEPS: &[Step] = &[(Stage::Present, work_out)];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let ids: Vec<Id> = if changed.is_everything() {
            sim.world
                .with::<Widget>()
                .chain(sim.get::<Self>().holds.keys().copied())
                .collect()
        } else {
            changed.listed().collect()
        };
        for id in ids {
            let has_one = sim.world.component::<Widget>(id).and_then(Widget::condition).is_some();
            let holds = &mut sim.get_mut::<Self>().holds;
            if has_one {
                holds.entry(id).or_default();
            } else {
                holds.remove(&id);
            }
        }
    }

    fn forget(&mut self, id: Id) {
        self.holds.remove(&id);
    }

    fn begin_scene(sim: &mut Sim) {
        work_out(sim);
    }

    fn after_edit(sim: &mut Sim, _: &Changed) {
        work_out(sim);
    }
}

fn work_out(sim: &mut Sim) {
    let mut all = std::mem::take(&mut sim.get_mut::<Visibility>().holds);
    for (id, holds) in &mut all {
        let condition = sim.world.component::<Widget>(*id).and_then(Widget::condition).cloned();
        *holds = condition.is_some_and(|condition| gates::holds(sim, *id, "shown_when", &condition));
    }
    sim.get_mut::<Visibility>().holds = all;
}

/// Whether a box's own variable, or its expression, lets it show.
pub(crate) fn is_turned_on(sim: &Sim, entity: &Entity, widget: &Widget) -> bool {
    if widget.condition().is_some() {
        return sim.get::<Visibility>().holds.get(&entity.id) == Some(&true);
    }
    widget.shown_when.is_empty() || sim.is_on(entity.id, &numbered(&widget.shown_when, || owner(sim, entity.id)))
}
