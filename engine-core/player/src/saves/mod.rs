//! What outlives a run of a game, and where that is kept.

#[cfg(any(target_family = "wasm", test))]
pub(crate) mod by_value;
pub(crate) mod files;
pub(crate) mod storage;
mod values;
