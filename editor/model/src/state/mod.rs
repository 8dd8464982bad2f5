//! The parts of an open project. Each owns its data, and none knows of the `Editor` that holds them.

pub(crate) mod catalog;
pub(crate) mod clipboard;
pub(crate) mod comparison;
pub(crate) mod history;
pub(crate) mod navigation;
pub(crate) mod picking;
pub(crate) mod play;
pub(crate) mod rules;
pub(crate) mod stage;
pub(crate) mod timeline;
pub(crate) mod tools;
pub(crate) mod tweaks;
pub(crate) mod view;
