//! Playing inside the editor.

pub mod debugging;
pub mod keeping;
pub mod playtest;
mod tweaks;
