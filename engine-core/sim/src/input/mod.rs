//! What players do: their controls, the actions that those stand for, and a turn of all players.

mod actions;
mod controls;
mod options;
mod turn;

pub use actions::{Input, Pointer};
pub use controls::Controls;
pub(crate) use options::Adjustment;
pub use options::Options;
pub(crate) use turn::Inputs;
pub use turn::{Players, Turn, Unsaved};
