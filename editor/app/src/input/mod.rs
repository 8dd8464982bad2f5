//! The keyboard and the mouse: shortcuts, a game's controls, and the pace of events.

pub mod controls;
pub mod keys;
pub mod pacing;
