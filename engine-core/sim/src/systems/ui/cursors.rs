//! Where each player is in the screen UI: what is chosen, held, typed in, open and scrolled.

use crate::input::{Input, Players, Pointer};
use crate::session::players;
use crate::state::Sim;
use backlot_document::Id;
use backlot_world::screen::Spot;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Where one player is among the buttons, or several who share them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Cursor {
    /// The button that is pointed at or chosen, and the one that is held down.
    chosen: Option<Id>,
    down: Option<Id>,
    /// The List's row and the drop-down's option of those.
    row: Option<(Id, u32)>,
    option: Option<u32>,
    /// The field that is typed in.
    pub field: Option<Id>,
    /// Whether a pressing action was held in the last step, and whether the UI took that press from the game.
    pub pressing: bool,
    pub taken: bool,
    /// The ticks for which jump does not yet press the buttons that have just appeared, since the player may be in mid-leap.
    pub startled: u64,
    /// The way that the stick was pushed in the last step, and for how many ticks. The game may not have been given that.
    pub stick: Vec2,
    pub stick_ticks: u64,
    pub drag: Option<Drag>,
}

/// A press on what scrolls.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Drag {
    pub container: Id,
    /// Where the pointer was along its axis, and how far it was scrolled.
    pub from: f32,
    pub offset: f32,
    /// Whether it has gone far enough to be no click.
    pub has_moved: bool,
}

impl Cursor {
    pub(super) fn chosen(&self) -> Option<Spot> {
        Some(Spot {
            id: self.chosen?,
            row: self.row,
            option: self.option,
        })
    }

    /// What is held down is let go of without a press, if it is another.
    pub(super) fn choose(&mut self, spot: Option<Spot>) {
        if self.chosen() != spot {
            self.down = None;
        }
        self.chosen = spot.map(|spot| spot.id);
        self.row = spot.and_then(|spot| spot.row);
        self.option = spot.and_then(|spot| spot.option);
    }

    pub(super) fn is_down(&self) -> bool {
        self.down.is_some()
    }

    pub(super) fn set_down(&mut self, is_down: bool) {
        self.down = self.chosen.filter(|_| is_down);
    }

    /// The keys that are held do not count as pressed anew in the next scene.
    pub(super) fn for_next_scene(self) -> Self {
        Self {
            pressing: self.pressing,
            taken: self.taken,
            stick: self.stick,
            ..Self::default()
        }
    }
}

/// What one cursor has changed of the layout.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct View {
    pub open: Option<Spot>,
    pub scrolls: BTreeMap<Id, f32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Menus {
    /// Both by the first of the players that each is for.
    pub(super) cursors: BTreeMap<u8, Cursor>,
    pub(super) views: BTreeMap<u8, View>,
    /// The index of the List's row that was last pressed.
    pub(super) pressed_row: Option<u32>,
}

impl Menus {
    pub(super) fn view(&self, player: Option<u8>) -> Option<&View> {
        self.views.get(&player.unwrap_or(1))
    }

    pub(super) fn view_mut(&mut self, player: Option<u8>) -> &mut View {
        self.views.entry(player.unwrap_or(1)).or_default()
    }

    pub(crate) fn pressed_row(&self) -> Option<u32> {
        self.pressed_row
    }
}

/// What the players of one cursor do in a step.
pub(super) struct Gesture<'a> {
    pub players: Players,
    pub input: Cow<'a, Input>,
    pub last_pointer: Option<Pointer>,
    /// Whether a pressing action, and the pointer, have just gone down.
    pub pressed: bool,
    pub clicked: bool,
    /// The way that the stick has just been pushed; and the same again and again while it is held.
    pub pushed: Option<Vec2>,
    pub repeated: Option<Vec2>,
}

impl Gesture<'_> {
    pub(super) fn player(&self) -> Option<u8> {
        self.players.iter().next()
    }

    pub(super) fn point(&self) -> Option<Vec2> {
        Some(self.input.pointer?.at.as_vec2())
    }
}

pub(super) fn is_down(pointer: Option<Pointer>) -> bool {
    pointer.is_some_and(|pointer| pointer.down)
}

/// Those of the players at this machine.
fn local_cursors(sim: &Sim) -> impl Iterator<Item = &Cursor> {
    players::viewers(sim)
        .iter()
        .filter_map(|player| sim.get::<Menus>().cursors.get(&player))
}

/// `None` unless it is pointed at or chosen.
pub(super) fn button_is_down(sim: &Sim, spot: Spot) -> Option<bool> {
    let on_it = local_cursors(sim).filter(|cursor| cursor.chosen() == Some(spot));
    on_it.map(Cursor::is_down).max()
}

/// The fields that take what is typed at this machine.
pub(crate) fn fields_typed_in(sim: &Sim) -> impl Iterator<Item = Id> {
    local_cursors(sim).filter_map(|cursor| cursor.field)
}
