//! The systems that frame a game: who plays it, which scene it is in, and what it keeps from one run to the next.

pub(crate) mod declaring;
pub(crate) mod players;
pub(crate) mod scenes;
pub(crate) mod storage;
