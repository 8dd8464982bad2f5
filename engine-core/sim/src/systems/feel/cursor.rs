//! The mouse cursor that a game asks for.

use crate::session::players::Party;
use crate::state::{Sim, System};
use backlot_document::components::CursorShape;
use backlot_document::{AssetKind, AssetPath, Visitor};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GameCursor {
    pub shape: CursorShape,
    pub image: Option<AssetPath>,
    /// The point of the image that points, as a share of its size.
    pub hotspot: Vec2,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cursors {
    common: Option<GameCursor>,
    /// In a network game, each player has a mouse.
    by_player: BTreeMap<u8, GameCursor>,
}

impl System for Cursors {
    const NAME: &str = "cursors";

    fn visit(&mut self, visitor: &mut Visitor) {
        for cursor in self.common.iter_mut().chain(self.by_player.values_mut()) {
            if let Some(image) = &mut cursor.image {
                visitor.path(AssetKind::Image, image);
            }
        }
    }
}

pub(crate) fn set_cursor(sim: &mut Sim, shape: CursorShape, image: Option<AssetPath>, hotspot: Vec2) {
    let cursor = GameCursor { shape, image, hotspot };
    let player = sim.get::<Party>().online().and(sim.pending.player);
    let cursors = sim.get_mut::<Cursors>();
    if let Some(player) = player {
        cursors.by_player.insert(player, cursor);
    } else {
        cursors.by_player.clear();
        cursors.common = Some(cursor);
    }
}

/// The one at this machine, if the scene has set any.
pub(crate) fn cursor_of(sim: &Sim) -> Option<&GameCursor> {
    let cursors = sim.get::<Cursors>();
    let of_viewer = sim.setup.viewer.and_then(|player| cursors.by_player.get(&player));
    of_viewer.or(cursors.common.as_ref())
}
