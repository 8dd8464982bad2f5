//! Finds a project's problems: broken references, invalid values, and what it loses on a device.

mod assets;
mod entities;
mod fitting;
mod lookup;
mod problem;
mod project;
mod rules;
mod values;
mod variables;

pub use fitting::{Fit, Quality};
pub use problem::{Problem, ProblemKind, Remedy};
pub use project::check;
pub use variables::{Reader, VariableNames, check_expressions};
