//! Why an expression has no value.

use crate::systems::scripts::Failure;
use backlot_document::Expression;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Rhai(#[from] Failure),
    #[error("{0}")]
    Syntax(String),
    #[error("it has more than the limit of {0} characters")]
    TooLong(usize),
    #[error("an expression only gives a value, and cannot set one; to compare two, write ==")]
    Assignment,
    #[error("an expression is one value, without loops or statements; write a script for those")]
    Statement,
    #[error("{0} changes the game, which an expression may not; use an action for that")]
    Acts(String),
    #[error("there is no function {0}")]
    NoFunction(String),
    #[error("{wanted} is needed, and it gives {given}")]
    WrongType { wanted: &'static str, given: String },
    #[error("{given} does not suit {field}")]
    Unsuited { field: String, given: String },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("in {expression}: {cause}")]
pub(crate) struct ExpressionError {
    expression: Expression,
    cause: Cause,
}

impl ExpressionError {
    pub(super) fn new(expression: &Expression, cause: Cause) -> Self {
        Self {
            expression: expression.clone(),
            cause,
        }
    }

    pub(super) fn expression(&self) -> &Expression {
        &self.expression
    }
}
