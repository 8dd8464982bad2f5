//! Pickups: coins, keys and the like.

use super::{Behaviour, OnTouch, Touch, register_behaviour};
use crate::session::players::owner;
use crate::state::{Changed, Sim, System};
use crate::systems::audio;
use crate::variable::{Variable, numbered};
use backlot_document::components::{Collider, Traits};
use backlot_document::{AssetPath, ComponentType, Entity, Id, component, traits};
use serde::{Deserialize, Serialize};

component! {
    /// Disappears when a character touches it, and adds to a variable.
    Pickup {
        /// The variable that counts it. It starts at 0.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "count"))]
        variable: String = "coins".into(),
        /// How much it adds.
        #[schemars(extend("x-step" = 0.1))]
        amount: i32 = 1,
        /// It is not there again when the scene is next entered.
        stays_taken: bool = false,
        /// It plays as the pickup is taken.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

impl ComponentType for Pickup {
    const NAME: &str = "Pickup";
    const TRAITS: Traits = traits![WANTS_SENSOR];
    const NEEDS: &[&str] = &[Collider::NAME];
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Pickups;

register_behaviour!(Pickups);

impl Behaviour for Pickups {
    type Component = Pickup;
    const ORDER: u32 = 30;
    const ON_TOUCH: Option<OnTouch<Pickup>> = Some(touched);
}

fn touched(sim: &mut Sim, id: Id, pickup: &Pickup, touch: Touch) {
    if !touch.by_character || sim.pending.doomed.contains(&id) {
        return;
    }
    let variable = numbered(&pickup.variable, || owner(sim, touch.other));
    sim.change_number(id, &variable, |old| old.saturating_add(pickup.amount.into()));
    if pickup.stays_taken {
        sim.state.spent.insert((sim.world.path().clone(), id));
    }
    audio::play_from(sim, id, pickup.sound.as_ref());
    // Its own rules still hear of the touch that takes it.
    sim.pending.doomed.push(id);
}

impl System for Pickups {
    const NAME: &str = Pickup::NAME;

    fn declare(entity: &Entity, declare: &mut dyn FnMut(&str, Variable)) {
        if let Some(pickup) = entity.get::<Pickup>() {
            declare(&pickup.variable, Variable::Count(0));
        }
    }

    /// Those that stay taken are not there again.
    fn arrive(sim: &mut Sim, arrived: &Changed) {
        if !arrived.is_everything() {
            return;
        }
        let spent_here = sim.state.spent.iter().filter(|(scene, _)| scene == sim.world.path());
        for id in spent_here.map(|(_, id)| *id).collect::<Vec<_>>() {
            if sim.world.component::<Pickup>(id).is_some() {
                crate::entities::destroy(sim, id);
            }
        }
    }
}
