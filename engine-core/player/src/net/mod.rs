//! Playing over a network. Every side runs the same game, and only input travels: each guest sends its own to the host, and the
//! host sends back each tick's whole turn. renet makes those arrive, and renetcode connects the two.

mod clock;
mod guest;
mod host;
mod messages;
mod news;
mod rehearsal;
mod side;
#[cfg(test)]
mod tests;
mod transport;
mod values;

pub(crate) use guest::{Guest, Ticket};
pub(crate) use host::{Host, Terms};
pub use news::NetError;
pub(crate) use news::{Ending, News};
pub use rehearsal::{Rehearsal, Seat};
pub(crate) use side::Side;
pub use transport::Conditions;
pub(crate) use transport::Transport;
