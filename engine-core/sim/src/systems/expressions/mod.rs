//! Works out expressions: Rhai, with the functions of scripts, in which a bare name is a variable.

mod action_values;
mod compiling;
mod context;
mod error;
mod functions;
mod lowering;
mod operators;
mod syntax;
mod typed;

pub(crate) use action_values::{needs_working_out, number_of, report, work_out};
pub(crate) use context::Context;
pub use error::ExpressionError;

use crate::state::Sim;
use crate::variable::Variable;
use backlot_document::Expression;
use compiling::with_program;

/// It changes nothing in the game, but for drawing random numbers. An empty expression comes to nothing.
pub(crate) fn evaluate(sim: &mut Sim, expression: &Expression, context: &Context) -> Result<Variable, ExpressionError> {
    with_program(expression, |program, engine| {
        let seed = sim.state.random;
        if let Some(value) = program.typed_value(sim, context) {
            return Ok(value);
        }
        sim.state.random = seed;
        program.run(engine, Some(sim), context)
    })
}

/// Finds what is wrong with an expression wherever it stands. Its names are not looked up.
pub fn check_expression(text: &str) -> Result<(), ExpressionError> {
    with_program(&text.into(), |_, _| Ok(()))
}

/// The number that an expression comes to without a game, such as `16 * 3`.
pub fn calculate(text: &str) -> Result<f64, ExpressionError> {
    with_program(&text.into(), |program, engine| {
        action_values::as_number(&program.run(engine, None, &Context::default())?)
    })
}
