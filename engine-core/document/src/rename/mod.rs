//! Keeps references whole when what they name is renamed, here or on another branch.

mod follow;
mod moving;
mod replacing;
mod stale;
mod variables;

pub(crate) use follow::{follow, rewrite_expanded};
pub use moving::{Move, MoveError};
pub(crate) use moving::{folders, moved, with_folder};
pub(crate) use replacing::replaced;
pub(crate) use stale::{stale_names, update_stale_names};
pub use variables::VariableScope;
pub(crate) use variables::follow_variable;
