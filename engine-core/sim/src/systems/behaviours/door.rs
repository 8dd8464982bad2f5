//! Doors, which slide open for a variable or a key.

use super::{Behaviour, OnTouch, Touch, register_behaviour};
use crate::state::{Sim, Stage, Step, System};
use crate::systems::audio;
use backlot_document::components::{StayAsLeft, Traits};
use backlot_document::{AssetPath, ComponentType, Id, component, traits};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

component! {
    /// Slides open while a variable is on, as a kinematic body.
    Door {
        /// That of a Switch, or of the Pickup that is its key.
        #[schemars(extend("x-kind" = "variable"))]
        variable: String = "switch".into(),
        /// It opens for good when a character touches it, which takes 1 from the variable.
        needs_a_key: bool = false,
        /// Where it is when open, in its own space. With 0, that is two metres up.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        to: Vec3 = Vec3::ZERO,
        /// How long it takes to open.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.02))]
        travel: f32 = 0.5,
        /// It plays as the door begins to move.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

impl ComponentType for Door {
    const NAME: &str = "Door";
    const TRAITS: Traits = traits![LEADS_BODY, PHYSICAL, WANDERS, ACTS, WANTS_COLLIDER];
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Doors {
    /// How far open each is, from 0 to 1.
    openness: BTreeMap<Id, f32>,
}

register_behaviour!(Doors);

impl Behaviour for Doors {
    type Component = Door;
    const ORDER: u32 = 60;
    const ON_TOUCH: Option<OnTouch<Door>> = Some(touched);
}

fn touched(sim: &mut Sim, id: Id, door: &Door, touch: Touch) {
    let has_key = touch.by_character && door.needs_a_key && sim.is_on(id, &door.variable);
    if has_key && sim.state.spent.insert((sim.world.path().clone(), id)) {
        sim.change_number(id, &door.variable, |keys| keys.saturating_sub(1));
    }
}

impl System for Doors {
    const NAME: &str = Door::NAME;
    const STEPS: &[Step] = &[(Stage::Move, slide)];

    fn forget(&mut self, id: Id) {
        self.openness.remove(&id);
    }

    /// The id of a spawned door will be another's, which must not be open by that.
    fn before_leave(sim: &mut Sim, _: &mut World, _: &str) {
        for id in sim.each::<Door>() {
            if sim.state.born.contains_key(&id) && sim.world.nearest::<StayAsLeft>(id).is_none() {
                sim.state.spent.remove(&(sim.world.path().clone(), id));
            }
        }
    }

    fn led_stance(sim: &mut Sim, id: Id) -> Option<Stance> {
        let door = sim.world.component::<Door>(id)?;
        let share = sim
            .get::<Self>()
            .openness
            .get(&id)
            .copied()
            .unwrap_or_else(|| is_open(sim, id, door).into());
        let mut way = sim.world.way_in_scene(id, door.to);
        if way == Vec3::ZERO {
            way = sim.world.up() * 2.0 * sim.world.metre();
        }
        Some(sim.world.stance(id).shifted(way * share * share * (3.0 - 2.0 * share)))
    }
}

fn is_open(sim: &Sim, id: Id, door: &Door) -> bool {
    if door.needs_a_key {
        sim.state.spent.contains(&(sim.world.path().clone(), id))
    } else {
        sim.is_on(id, &door.variable)
    }
}

fn slide(sim: &mut Sim) {
    let dt = sim.world.tick();
    for id in sim.each::<Door>() {
        let Some(door) = sim.world.component::<Door>(id) else {
            continue;
        };
        let goal = f32::from(is_open(sim, id, door));
        let step = dt / door.travel.max(dt);
        let share = sim.systems.get_mut::<Doors>().openness.entry(id).or_insert(goal);
        let begins_to_move = (goal - *share).abs() >= 1.0;
        *share += (goal - *share).clamp(-step, step);
        if begins_to_move {
            let sound = door.sound.clone();
            audio::play_from(sim, id, sound.as_ref());
        }
    }
}
