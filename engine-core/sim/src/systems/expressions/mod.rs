//! Works out expressions: Rhai, with the functions of scripts, in which a bare name is a variable.

mod action_values;
mod compiling;
mod context;
mod error;

pub(crate) use action_values::{number_of, report, work_out};
pub(crate) use context::Context;
pub(crate) use error::ExpressionError;

use crate::state::Sim;
use crate::variable::Variable;
use backlot_document::Expression;

/// It changes nothing in the game, but for drawing random numbers. An empty expression comes to nothing.
pub(crate) fn evaluate(sim: &mut Sim, expression: &Expression, context: &Context) -> Result<Variable, ExpressionError> {
    compiling::evaluate(sim, expression, context).map_err(|cause| ExpressionError::new(expression, cause))
}
