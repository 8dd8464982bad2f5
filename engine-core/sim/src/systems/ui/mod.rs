//! The screen UI in a game: its layout for each player, its buttons and texts, and clicks that go through it into the scene.

mod buttons;
mod controls;
mod cursors;
mod live;
mod menus;
mod panes;
mod pointing;
mod projection;
mod scrolling;
mod speech;

pub(crate) use cursors::{Menus, fields_typed_in};
pub(crate) use live::{LiveUi, Viewer};
pub(crate) use menus::has_menu;
pub(crate) use panes::{Pane, panes, window_layout};
pub(crate) use pointing::{box_under, entity_under, met_by, pointed_at, pointed_on_plane};
pub(crate) use projection::Screen;
pub(crate) use speech::{Speech, say, say_line};
