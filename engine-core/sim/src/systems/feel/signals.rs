//! What a step asks of the machine that plays it: to rumble, to change or open its settings, or to quit. No step reads it, and the runner passes on only what
//! a new and confirmed step has asked, so neither a rewind nor a rollback repeats it.

use super::only_for;
use crate::input::Adjustment;
use crate::session::players::Party;
use crate::state::{Scope, Sim, Stage, Step, System};
use backlot_document::components::WhichPlayers;
use backlot_world::screen::Setting;
use serde::{Deserialize, Serialize};

const MOST_RUMBLES: usize = 16;
/// In seconds.
const LONGEST_RUMBLE: f32 = 10.0;

#[derive(Clone, Copy)]
pub(crate) struct RumbleOrder {
    /// With none, it is for all.
    pub player: Option<u8>,
    pub strength: f32,
    pub seconds: f32,
}

/// Those of the last step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Signals {
    #[serde(skip)]
    rumbles: Vec<RumbleOrder>,
    /// The players whose programs are to end; `None` stands for all.
    #[serde(skip)]
    quitting: Vec<Option<u8>>,
    /// The same for those whose settings screen is to open, and whose settings are changed.
    #[serde(skip)]
    opening: Vec<Option<u8>>,
    #[serde(skip)]
    adjustments: Vec<(Option<u8>, Setting, Adjustment)>,
}

impl System for Signals {
    const NAME: &str = "signals";
    const SCOPE: Scope = Scope::Run;
    const STEPS: &[Step] = &[(Stage::Begin, |sim| *sim.get_mut() = Self::default())];
}

impl Signals {
    pub(crate) fn rumbles(&self) -> &[RumbleOrder] {
        &self.rumbles
    }

    pub(crate) fn opens_settings(&self, player: Option<u8>) -> bool {
        self.opening.contains(&None) || self.opening.contains(&player)
    }

    /// Those for the machine of a player.
    pub(crate) fn adjustments(&self, player: Option<u8>) -> impl Iterator<Item = (Setting, Adjustment)> {
        let theirs = self
            .adjustments
            .iter()
            .filter(move |(by, ..)| by.is_none() || *by == player);
        theirs.map(|(_, setting, adjustment)| (*setting, *adjustment))
    }

    /// Whether the program of a player is to end. A server has none.
    pub(crate) fn quits(&self, player: Option<u8>) -> bool {
        self.quitting.contains(&None) || self.quitting.contains(&player)
    }
}

pub(crate) fn rumble(sim: &mut Sim, players: WhichPlayers, strength: f32, seconds: f32) {
    let order = RumbleOrder {
        player: only_for(sim, players),
        strength: strength.min(1.0),
        seconds: seconds.min(LONGEST_RUMBLE),
    };
    let rumbles = &mut sim.get_mut::<Signals>().rumbles;
    if strength > 0.0 && seconds > 0.0 && rumbles.len() < MOST_RUMBLES {
        rumbles.push(order);
    }
}

pub(crate) fn adjust(sim: &mut Sim, player: Option<u8>, setting: Setting, adjustment: Adjustment) {
    let player = sim.get::<Party>().online().and(player);
    sim.get_mut::<Signals>().adjustments.push((player, setting, adjustment));
}

pub(crate) fn open_settings(sim: &mut Sim) {
    let player = sim.get::<Party>().online().and(sim.pending.player);
    let opening = &mut sim.get_mut::<Signals>().opening;
    if !opening.contains(&player) {
        opening.push(player);
    }
}

/// In a network game, only for the player concerned if there is one.
pub(crate) fn quit(sim: &mut Sim) {
    let player = sim.get::<Party>().online().and(sim.pending.player);
    let quitting = &mut sim.get_mut::<Signals>().quitting;
    if !quitting.contains(&player) {
        quitting.push(player);
    }
}
