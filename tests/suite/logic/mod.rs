//! Rules, expressions, variables and scripts, in whole small games.

mod expressions;
mod memory;
mod moves;
mod returning;
pub mod rule_flow;
pub mod rule_groups;
mod rules;
mod script_language;
mod script_writes;
mod scripts;
mod values;
pub mod variables;
