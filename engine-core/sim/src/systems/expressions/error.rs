//! Why an expression has no value.

use crate::systems::scripts::Failure;
use backlot_document::Expression;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Rhai(#[from] Failure),
    #[error("{0}")]
    Syntax(String),
    #[error("a {0} is not closed")]
    NotClosed(String),
    #[error("there is a {0} too many")]
    NotOpened(String),
    #[error("a value is missing after the last {0}")]
    EndsEarly(String),
    #[error("two values follow each other; put an operator between them, or quotes round a text")]
    NoOperator,
    #[error("a comma goes between the arguments of a function; a fraction has a point, as in 1.5")]
    Comma,
    #[error("a power is written with **, as in 2 ** 3")]
    Caret,
    #[error("Rhai keeps the word {0} for itself; a variable of that name is get(\"{0}\")")]
    Reserved(String),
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
pub struct ExpressionError {
    expression: Expression,
    /// Boxed, so that the result of each value that is worked out stays small.
    cause: Box<Cause>,
}

impl ExpressionError {
    pub(super) fn new(expression: &Expression, cause: Cause) -> Self {
        Self {
            expression: expression.clone(),
            cause: Box::new(cause),
        }
    }

    /// What is wrong, for a place where the expression is in view.
    pub fn cause(&self) -> String {
        self.cause.to_string()
    }

    /// The name in it that means nothing, if that is what is wrong.
    pub fn unknown_name(&self) -> Option<&str> {
        match &*self.cause {
            Cause::Rhai(Failure::UnknownName(name)) => Some(name),
            _ => None,
        }
    }

    pub(super) fn expression(&self) -> &Expression {
        &self.expression
    }
}
