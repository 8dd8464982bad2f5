//! The systems that play a scene. Each owns its state, and uses only those that are declared above it here.

pub(crate) mod audio;

pub(crate) mod bodies;

pub(crate) mod characters;

pub(crate) mod touching;

pub(crate) mod cameras;

pub(crate) mod leading;

pub(crate) mod parameters;

pub(crate) mod tags;

pub(crate) mod feel;

pub(crate) mod ui;

mod extents;

pub(crate) mod motion;

pub(crate) mod behaviours;

pub(crate) mod grid;
pub(crate) mod relations;

pub(crate) mod animators;

pub(crate) mod agents;

pub(crate) mod effects;

pub(crate) mod trails;

pub(crate) mod drawing;

pub(crate) mod sprites;

pub(crate) mod dialogue;

pub(crate) mod actions;

mod hearing;

pub(crate) mod scripts;

pub(crate) mod expressions;

pub(crate) mod gates;

pub(crate) mod rules;

pub(crate) mod watching;
