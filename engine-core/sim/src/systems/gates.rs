//! The fields that let something be only while a variable is on, or an expression holds: Only when, and Shown when.

use super::expressions::{self, Context};
use crate::state::Sim;
use backlot_document::{Expression, Expressions, Form, Id};

/// Whether a behaviour's Only when lets it act now.
pub(crate) fn only_when(sim: &mut Sim, this: Id, gate: Gate) -> bool {
    match gate {
        Gate::Settled(is_open) => is_open,
        Gate::Expression(expression) => holds(sim, this, ONLY_WHEN, &expression),
    }
}

const ONLY_WHEN: &str = "only_when";

/// An Only when, as far as it can be told while its component is borrowed.
pub(crate) enum Gate {
    Settled(bool),
    Expression(Expression),
}

impl Gate {
    pub(crate) fn of(sim: &Sim, this: Id, variable: &str, expressions: &Expressions) -> Self {
        match expressions.get(ONLY_WHEN) {
            Some(expression) => Self::Expression(expression.clone()),
            None => Self::Settled(sim.allows(this, variable)),
        }
    }
}

/// One that fails does not hold, and the designer is told.
pub(crate) fn holds(sim: &mut Sim, this: Id, field: &str, expression: &Expression) -> bool {
    // No rule is running, so a name such as `score#` is that of the entity's own player.
    let player = sim.pending.player.take();
    let outcome = expressions::evaluate(sim, expression, &Context::of(this));
    sim.pending.player = player;
    match outcome {
        Ok(value) => value.is_on(),
        Err(error) => {
            expressions::report(sim, this, &Form::label(field), &error);
            false
        }
    }
}
