//! Keeps references whole when what they name is renamed, here or on another branch.

mod follow;
mod stale;

pub(crate) use follow::{follow, rewrite_expanded};
pub(crate) use stale::{stale_names, update_stale_names};
