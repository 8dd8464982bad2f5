//! What players choose for themselves, and the screen on which they do.

pub(crate) mod menu;
pub(crate) mod preferences;
pub(crate) mod screen;
