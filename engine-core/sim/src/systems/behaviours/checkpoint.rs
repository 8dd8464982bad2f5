//! Checkpoints: where characters come back to.

use super::{Behaviour, OnTouch, Touch, health, register_behaviour};
use crate::session::players;
use crate::state::{Sim, System};
use crate::systems::audio;
use backlot_document::components::{Collider, Traits};
use backlot_document::{AssetPath, ComponentType, Id, component, traits};
use serde::{Deserialize, Serialize};

component! {
    /// A character that has touched it comes back here after a fall, or to respawn.
    Checkpoint {
        /// It plays as this becomes the last checkpoint.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

impl ComponentType for Checkpoint {
    const NAME: &str = "Checkpoint";
    const TRAITS: Traits = traits![WANTS_SENSOR];
    const NEEDS: &[&str] = &[Collider::NAME];
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Checkpoints {
    last: Option<Id>,
}

register_behaviour!(Checkpoints);

impl Behaviour for Checkpoints {
    type Component = Checkpoint;
    const ORDER: u32 = 40;
    const ON_TOUCH: Option<OnTouch<Checkpoint>> = Some(touched);
}

/// It counts for every player.
fn touched(sim: &mut Sim, id: Id, checkpoint: &Checkpoint, touch: Touch) {
    if !touch.by_character || sim.get::<Checkpoints>().last == Some(id) {
        return;
    }
    let start = sim.stance(id).position;
    let of_players = players::present(sim)
        .iter()
        .filter_map(|player| players::character_of(sim, player));
    for character in of_players.chain([touch.other]).collect::<Vec<_>>() {
        health::set_start(sim, character, start);
    }
    sim.get_mut::<Checkpoints>().last = Some(id);
    audio::play_from(sim, id, checkpoint.sound.as_ref());
}

impl System for Checkpoints {
    const NAME: &str = Checkpoint::NAME;
}
