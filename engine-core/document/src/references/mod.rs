//! Finds and rewrites the places where one part of a project names another.

mod expression;
mod prose;
mod rule_groups;
mod script;
mod tokens;
mod uses;
mod visitor;

pub use expression::spelled;
pub use script::argument_of;
pub use tokens::{Token, TokenKind, tokenize};
pub(crate) use uses::engine_variables;
pub(crate) use uses::{each_reference, hides_action, missing_assets, names_in_use, referenced_assets, rewrite};
pub(crate) use visitor::Visit;
pub use visitor::{Reference, Scope, Visitor};
