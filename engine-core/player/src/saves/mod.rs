//! What outlives a run of a game, and where that is kept.

pub(crate) mod files;
pub(crate) mod storage;
