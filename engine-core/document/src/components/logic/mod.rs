//! Rules, their conditions and actions, and variables.

mod action;
mod action_record;
mod action_value;
mod condition;
mod moves;
mod rule;
mod rule_condition;
mod variables;

pub use action::{Action, ActionKind, RuleAction};
pub use action_record::{Among, Assignment, Subject};
pub use action_value::ActionValue;
pub use condition::*;
pub use moves::*;
pub use rule::*;
pub use rule_condition::*;
pub use variables::*;
