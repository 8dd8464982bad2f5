//! Entities in a game: how they come, change, move and go. Each change is told to the systems, which follow it.

mod cells;
mod edits;
mod error;
mod lifecycle;
mod movement;
mod variables;
mod writes;

pub(crate) use cells::{repaint, tell_of_cells};
pub(crate) use edits::{edit, fresh_world, placed_world, take_edits};
pub(crate) use error::{ActionError, MOST_FILLED, report};
pub(crate) use lifecycle::{
    begin_scene, bring_up_to_date, destroy, enrol, rebuild, refresh_cells, refresh_colliders, rest, spawn, write_entity,
};
pub(crate) use movement::{
    is_bare, is_loose, is_loose_kinematic, place_now, push, set_velocity, shift, slide, turn_to, velocity,
};
pub(crate) use variables::{from_field, tell_of_variables};
pub(crate) use writes::{Settling, assign, reparent};
