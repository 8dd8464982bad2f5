//! The Add menu: ready-made entities.

mod actors;
pub mod adding;
mod agents;
mod behaviours;
mod boxes;
pub mod conversations;
mod drawings;
pub(crate) mod flat;
pub(crate) mod grid;
pub(crate) mod ground;
mod in_space;
mod lights;
pub mod menu_wiring;
mod menus;
pub(crate) mod paths;
pub(crate) mod players;
pub(crate) mod preset;
pub mod presets;
mod screen_parts;
mod widgets;
