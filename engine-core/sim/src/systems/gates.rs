//! Works out the expressions that take the place of a component's Only when or Shown when.
//!
//! A picture cannot do that, since an expression may draw a random number. So each step does as it ends, and those who
//! ask go through [`Sim::allows`].

use super::expressions::{self, Context};
use crate::state::{Changed, Sim, Stage, Step, System};
use backlot_document::{Entity, Expression, Form, Id};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Gates {
    /// The entities that have such expressions.
    #[serde(skip)]
    gated: Arc<BTreeSet<Id>>,
}

/// Each with the name of its field.
fn expressions_of(entity: &Entity) -> impl Iterator<Item = (&str, &Expression)> {
    let all = entity
        .components()
        .iter()
        .filter_map(|component| component.expressions());
    all.flat_map(|expressions| expressions.iter())
}

impl System for Gates {
    const NAME: &str = "gates";
    const STEPS: &[Step] = &[(Stage::Present, work_out)];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let ids: Vec<Id> = if changed.is_everything() {
            sim.world.with_uncommon_components().collect()
        } else {
            changed.listed().collect()
        };
        let gated = &mut sim.systems.get_mut::<Self>().gated;
        for id in ids {
            let has_one = sim
                .world
                .scene()
                .get(id)
                .is_some_and(|entity| expressions_of(entity).next().is_some());
            if has_one != gated.contains(&id) && !Arc::make_mut(gated).remove(&id) {
                Arc::make_mut(gated).insert(id);
            }
        }
    }

    fn forget(&mut self, id: Id) {
        if self.gated.contains(&id) {
            Arc::make_mut(&mut self.gated).remove(&id);
        }
    }

    fn begin_scene(sim: &mut Sim) {
        work_out(sim);
    }

    fn after_edit(sim: &mut Sim, changed: &Changed) {
        if sim.get::<Self>().gated.iter().any(|id| changed.contains(*id)) {
            work_out(sim);
        }
    }
}

/// One that fails does not hold, and the designer is told.
fn work_out(sim: &mut Sim) {
    sim.state.holding.clear();
    if sim.get::<Gates>().gated.is_empty() {
        return;
    }
    // No rule is running, so a name such as `score#` is that of the entity's own player.
    let player = sim.pending.player.take();
    for &id in sim.get::<Gates>().gated.clone().iter() {
        let Some(entity) = sim.world.scene().get(id).cloned() else {
            continue;
        };
        for (field, expression) in expressions_of(&entity) {
            match expressions::evaluate(sim, expression, &Context::of(id)) {
                Ok(value) if value.is_on() => _ = sim.state.holding.insert((id, expression.key())),
                Ok(_) => {}
                Err(error) => expressions::report(sim, id, &Form::label(field), &error),
            }
        }
    }
    sim.pending.player = player;
}
