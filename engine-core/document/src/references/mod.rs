//! Finds and rewrites the places where one part of a project names another.

mod rule_groups;
mod script;
mod tokens;
mod uses;
mod visitor;

pub(crate) use uses::{
    each_reference, hides_action, missing_assets, names_in_use, referenced_assets, rewrite, used_part,
};
pub(crate) use visitor::Visit;
pub use visitor::{Reference, Scope, Visitor};
