//! The state of a game, and the [`System`] trait by which it is extended. Nothing here knows of any system.

mod changed;
mod edit;
mod events;
mod notes;
mod pace;
mod shared;
mod sim;

pub(crate) use changed::{Changed, InPlace};
pub use edit::Edit;
pub(crate) use events::{Contact, Event, listens};
pub use notes::Note;
pub(crate) use shared::{Pending, RunState, SharedState};
pub(crate) use sim::{
    AnySystem, Parameter, Registration, Registry, Scope, Showing, Sim, Stage, Steering, Step, System, ticks_in,
};
