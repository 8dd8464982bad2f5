//! What stands between a game and the one who plays it: who has control, presses in slowed time, flashes, the cursor, rumble
//! and quitting.

mod control;
mod cursor;
mod flashes;
mod signals;
mod slowing;

pub(crate) use control::{Control, give_control, has_control, take_control};
pub(crate) use cursor::{Cursors, cursor_of, set_cursor};
pub(crate) use flashes::{Flashes, flash};
pub(crate) use signals::{Signals, adjust, open_settings, quit, rumble};
pub(crate) use slowing::{EarlyPresses, slow_time};

use crate::state::Sim;
use backlot_document::components::WhichPlayers;

/// The one player that an action is for, or `None` if it is for all.
fn only_for(sim: &Sim, players: WhichPlayers) -> Option<u8> {
    match players {
        WhichPlayers::Concerned => sim.pending.player,
        WhichPlayers::All => None,
    }
}
