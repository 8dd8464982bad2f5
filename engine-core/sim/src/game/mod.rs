//! A game as those outside this crate have it: they step it, ask it questions, and draw it.

mod dropping;
mod opening;
mod progress;
mod registry;
mod showing;

pub use dropping::settled;
pub(crate) use opening::Opening;
pub use progress::{Costs, Game};
