//! Playing inside the editor.

pub mod keeping;
pub mod playtest;
mod tweaks;
