//! The edits that menus and panels ask for, by topic, each beside its commands.
//!
//! Most read the editor and return a transaction for `Editor::submit`. One that must see the outcome of its first patches
//! to work out the next takes the editor mutably, previews them, and commits once.

pub mod animation;
pub mod assets;
pub mod components;
pub mod create;
pub mod dropping;
pub mod entities;
pub(crate) mod placement;
pub mod project;
pub mod rules;
pub mod settings;
pub(crate) mod standard;
pub mod tiles;
