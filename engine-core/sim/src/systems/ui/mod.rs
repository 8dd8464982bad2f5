//! The screen UI in a game: its layout for each player, its buttons and texts, and clicks that go through it into the scene.

mod menus;
mod panes;
mod pointing;
mod projection;
mod speech;
mod visibility;

pub(crate) use menus::{Menus, fields_typed_in, has_menu};
pub(crate) use panes::{Pane, panes, window_layout};
pub(crate) use pointing::{box_under, entity_under, met_by, pointed_at, pointed_on_plane};
pub(crate) use projection::Screen;
pub(crate) use speech::{Speech, say};
pub(crate) use visibility::{Visibility, is_turned_on};

use crate::session::players::owner;
use crate::state::Sim;
use crate::variable::numbered;
use backlot_document::Id;
use backlot_document::components::{Bar, ScreenText};
use backlot_world::World;
use backlot_world::frame::UiState;
use glam::Vec2;

/// What the boxes show in a game.
pub(crate) struct LiveUi<'a> {
    pub sim: &'a Sim,
    /// The touch controls that have a finger on them, each with where that is.
    pub pulls: &'a [(Id, Vec2)],
}

impl UiState for LiveUi<'_> {
    fn button_is_down(&self, button: Id) -> Option<bool> {
        menus::button_is_down(self.sim, button)
    }

    fn pull_on(&self, control: Id) -> Option<Vec2> {
        self.pulls.iter().find(|(id, _)| *id == control).map(|(_, pull)| *pull)
    }

    fn bar_value(&self, id: Id, bar: &Bar, player: Option<u8>) -> f32 {
        let name = numbered(&bar.variable, || owner(self.sim, id).or(player));
        self.sim
            .variable(Some(id), &name)
            .map_or(0.0, |value| value.amount() as f32)
    }

    /// In a field that is typed in, it ends with a caret.
    fn text(&self, _: &World, id: Id, text: &ScreenText, player: Option<u8>) -> String {
        let mut text = speech::filled_in(self.sim, id, text, player);
        if fields_typed_in(self.sim).any(|field| self.sim.world.is_within(id, field)) {
            text.push('_');
        }
        text
    }

    fn revealed(&self, text: Id) -> usize {
        speech::revealed(self.sim, text)
    }
}
