//! Spawners, which place prefabs: by themselves, or as guns.

use super::fire::muzzle;
use super::projectile::launch;
use super::{Behaviour, register_behaviour};
use crate::entities;
use crate::session::players::owner;
use crate::state::{Sim, Stage, Step, System};
use crate::systems::audio;
use backlot_document::components::Traits;
use backlot_document::{AssetPath, ComponentType, Id, component, traits};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

component! {
    /// Places copies of a prefab. A projectile flies the way that the spawner faces.
    Spawner {
        /// What it places.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene"))]
        prefab: Option<AssetPath> = None,
        /// The time from each to the next.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.02))]
        every: f32 = 2.0,
        /// It waits while so many of its own are there.
        #[schemars(range(min = 1, max = 10_000), extend("x-step" = 0.1))]
        at_most: u32 = 10,
        /// An input action that must be held, which makes it a gun. With none, it runs by itself.
        #[schemars(extend("x-kind" = "action"))]
        action: String = String::new(),
        /// It runs only while this variable is on. Leave it empty to run always.
        #[schemars(extend("x-kind" = "variable"))]
        only_when: String = String::new(),
        /// Where they appear, in its own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        offset: Vec3 = Vec3::ZERO,
        /// It plays for each one.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

impl ComponentType for Spawner {
    const NAME: &str = "Spawner";
    const TRAITS: Traits = traits![READ_AFRESH, ACTS, NEEDS_PLACE];
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Spawners {
    /// The scene's age as each last placed something.
    last: BTreeMap<Id, u64>,
    /// The spawner of each entity that is still there.
    makers: BTreeMap<Id, Id>,
}

register_behaviour!(Spawners);

impl Behaviour for Spawners {
    type Component = Spawner;
    const ORDER: u32 = 80;
}

impl System for Spawners {
    const NAME: &str = Spawner::NAME;
    const STEPS: &[Step] = &[(Stage::Behave, spawn_what_is_due)];

    fn forget(&mut self, id: Id) {
        self.last.remove(&id);
        self.makers.remove(&id);
    }
}

fn is_due(sim: &Sim, id: Id, spawner: &Spawner) -> bool {
    let spawners = sim.get::<Spawners>();
    spawners
        .last
        .get(&id)
        .is_none_or(|last| sim.state.age >= last.saturating_add(sim.ticks_in(spawner.every)))
        && sim.state.variables.allows(&spawner.only_when)
        && (spawner.action.is_empty() || sim.input(owner(sim, id)).holds(&spawner.action))
        && spawners.makers.values().filter(|maker| **maker == id).count() < spawner.at_most as usize
}

fn spawn_what_is_due(sim: &mut Sim) {
    for id in sim.each::<Spawner>() {
        let due = sim
            .world
            .component::<Spawner>(id)
            .filter(|spawner| is_due(sim, id, spawner));
        let Some(Spawner {
            prefab: Some(prefab),
            offset,
            sound,
            ..
        }) = due.cloned()
        else {
            continue;
        };
        let (muzzle, way) = muzzle(sim, id);
        let turn = sim.stance(id).turn;
        let mut offset = turn * sim.world.stance(id).turn.inverse() * sim.world.way_in_scene(id, offset);
        if !sim.world.scene().is_spatial() && way.dot(turn * Vec3::X) < 0.0 {
            offset.x = -offset.x;
        }
        match entities::spawn(sim, &prefab, muzzle + offset) {
            Ok(new) => {
                let spawners = sim.systems.get_mut::<Spawners>();
                spawners.last.insert(id, sim.state.age);
                spawners.makers.insert(new, id);
                launch(sim, new, way, Some(id));
                audio::play_from(sim, id, sound.as_ref());
            }
            Err(error) => entities::report(sim, id, &error),
        }
    }
}
