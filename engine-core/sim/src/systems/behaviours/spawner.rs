//! Spawners, which place prefabs: by themselves, or as guns.

use super::fire::muzzle;
use super::projectile::launch;
use super::{Behaviour, register_behaviour};
use crate::entities::{self, ActionError};
use crate::session::players::owner;
use crate::state::{Sim, Stage, Step, System};
use crate::systems::audio;
use crate::variable::Variable;
use backlot_document::components::{Assignment, FollowPath, StayAsLeft, Traits};
use backlot_document::{AssetPath, ComponentType, Entity, Expressions, Id, component, traits};
use backlot_world::chance::random;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

component! {
    /// Places copies of a prefab. A projectile flies the way that the spawner faces.
    Spawner {
        /// What it places.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-prefab" = true, "x-required" = ["others"]))]
        prefab: Option<AssetPath> = None,
        /// Each time it picks by chance among these and the first. List one twice to have it twice as often.
        #[schemars(title = "Or", with = "Vec<Option<String>>", extend("x-kind" = "scenes", "x-prefab" = true))]
        others: Vec<Option<AssetPath>> = Vec::new(),
        /// How many it places each time.
        #[schemars(range(min = 1, max = 1000), extend("x-step" = 0.1))]
        at_once: u32 = 1,
        /// The time from each to the next.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.02))]
        every: f32 = 2.0,
        /// It waits while so many of its own are there.
        #[schemars(range(min = 1, max = 10_000), extend("x-step" = 0.1))]
        at_most: u32 = 10,
        /// It stops after so many, which are a wave, and begins the next when Only when comes on again. With 0 it never stops.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.1))]
        total: u32 = 0,
        /// So many waves come by themselves, each after the last is gone.
        #[schemars(range(min = 1, max = 1_000_000), extend("x-step" = 0.1))]
        waves: u32 = 1,
        /// The time from the end of one of those to the next.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.02))]
        pause: f32 = 3.0,
        /// A variable that goes up by 1 as each wave begins.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "count"))]
        wave_count: String = String::new(),
        /// A variable that is true once all of the waves have been placed and are gone.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "flag"))]
        when_cleared: String = String::new(),
        /// An input action that must be held, which makes it a gun. With none, it runs by itself.
        #[schemars(extend("x-kind" = "action"))]
        action: String = String::new(),
        /// It runs only while this variable is on. Leave it empty to run always.
        #[schemars(extend("x-kind" = "variable", "x-condition" = true))]
        only_when: String = String::new(),
        /// An expression that takes the place of Only when, under that field's name.
        #[schemars(extend("x-fields" = ["only_when"]))]
        expressions: Expressions = Expressions::default(),
        /// Where they appear, in its own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        offset: Vec3 = Vec3::ZERO,
        /// They appear by chance up to this far from there, either way along each axis.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        spread: Vec3 = Vec3::ZERO,
        /// A path for them to go along, if their prefab has Follow path.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-having" = "Path"))]
        path: Option<Id> = None,
        /// It plays each time.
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
    /// For those with a total.
    waves: BTreeMap<Id, Wave>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Wave {
    placed: u32,
    has_begun: bool,
    /// Its Only when has been off since the last was placed.
    has_rested: bool,
    is_cleared: bool,
    /// How many have come before it by themselves.
    number: u32,
    /// For how many ticks all of it has been gone.
    paused: u64,
}

register_behaviour!(Spawners);

impl Behaviour for Spawners {
    type Component = Spawner;
    const ORDER: u32 = 80;
}

impl System for Spawners {
    const NAME: &str = Spawner::NAME;
    const STEPS: &[Step] = &[(Stage::Behave, spawn_what_is_due)];

    fn declare(entity: &Entity, declare: &mut dyn FnMut(&str, Variable)) {
        if let Some(spawner) = entity.get::<Spawner>() {
            declare(&spawner.when_cleared, Variable::Flag(false));
            declare(&spawner.wave_count, Variable::Count(0));
        }
    }

    /// Those of its wave that were still there come again, unless they stay as they were left.
    fn remember(sim: &Sim, id: Id, _travels: bool) -> Option<Value> {
        sim.world.component::<Spawner>(id)?;
        let spawners = sim.get::<Self>();
        let stays = |made: &Id| spawners.makers[made] == id && sim.world.component::<StayAsLeft>(*made).is_some();
        let staying: Vec<Id> = spawners.makers.keys().copied().filter(stays).collect();
        let mut wave = spawners.waves.get(&id).copied();
        if let Some(wave) = &mut wave {
            wave.placed = wave.placed.saturating_sub(spawners.alive(id) - staying.len() as u32);
        }
        serde_json::to_value((wave, staying)).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        let Ok((wave, mut staying)) = <(Option<Wave>, Vec<Id>)>::deserialize(state) else {
            return;
        };
        staying.retain(|made| sim.world.scene().get(*made).is_some());
        let spawners = sim.get_mut::<Self>();
        spawners.waves.extend(wave.map(|wave| (id, wave)));
        spawners.makers.extend(staying.into_iter().map(|made| (made, id)));
    }

    fn forget(&mut self, id: Id) {
        self.last.remove(&id);
        self.makers.remove(&id);
        self.waves.remove(&id);
    }
}

impl Spawners {
    fn alive(&self, spawner: Id) -> u32 {
        self.makers.values().filter(|maker| **maker == spawner).count() as u32
    }
}

/// How many it is to place now.
fn due(sim: &Sim, id: Id, spawner: &Spawner) -> u32 {
    let spawners = sim.get::<Spawners>();
    let is_due = spawners
        .last
        .get(&id)
        .is_none_or(|last| sim.state.age >= last.saturating_add(sim.ticks_in(spawner.every)))
        && (spawner.action.is_empty() || sim.input(owner(sim, id)).holds(&spawner.action));
    if !is_due {
        return 0;
    }
    let left = match spawners.waves.get(&id) {
        Some(wave) if spawner.total > 0 => spawner.total.saturating_sub(wave.placed),
        _ => u32::MAX,
    };
    let room = spawner.at_most.saturating_sub(spawners.alive(id));
    spawner.at_once.min(1000).min(room).min(left)
}

/// Tells when a wave has been cleared, and begins the next.
fn follow_wave(sim: &mut Sim, id: Id, is_on: bool) {
    let Some(spawner) = sim.world.component::<Spawner>(id).filter(|spawner| spawner.total > 0) else {
        return;
    };
    let spawners = sim.get::<Spawners>();
    let mut wave = spawners.waves.get(&id).copied().unwrap_or_default();
    let was_cleared = wave.is_cleared;
    if wave.placed >= spawner.total && wave.number.saturating_add(1) < spawner.waves {
        wave.paused = wave.paused.saturating_add((spawners.alive(id) == 0).into());
        if wave.paused > sim.ticks_in(spawner.pause) {
            wave = Wave {
                number: wave.number + 1,
                ..Wave::default()
            };
        }
    } else if wave.placed >= spawner.total {
        wave.is_cleared = was_cleared || spawners.alive(id) == 0;
        wave.has_rested |= !is_on;
        if wave.has_rested && is_on {
            wave = Wave::default();
        }
    } else {
        wave.is_cleared = false;
    }
    if wave.is_cleared != was_cleared {
        let variable = spawner.when_cleared.clone();
        sim.change_number(id, &variable, |_| wave.is_cleared.into());
    }
    sim.get_mut::<Spawners>().waves.insert(id, wave);
}

fn spawn_what_is_due(sim: &mut Sim) {
    for id in sim.each::<Spawner>() {
        let Some(spawner) = sim.world.component::<Spawner>(id) else {
            continue;
        };
        let is_on = sim.allows(id, &spawner.only_when, &spawner.expressions);
        follow_wave(sim, id, is_on);
        let Some(spawner) = sim.world.component::<Spawner>(id).filter(|_| is_on) else {
            continue;
        };
        let count = due(sim, id, spawner);
        if count == 0 {
            continue;
        }
        let spawner = spawner.clone();
        match (0..count).try_fold(false, |any, _| Ok(place_one(sim, id, &spawner)? || any)) {
            Ok(true) => audio::play_from(sim, id, spawner.sound.as_ref()),
            Ok(false) => {}
            Err(error) => entities::report(sim, id, &error),
        }
    }
}

/// Returns whether it has a prefab to place. It draws no chance unless it has a choice.
fn place_one(sim: &mut Sim, id: Id, spawner: &Spawner) -> Result<bool, ActionError> {
    let prefabs: Vec<&AssetPath> = spawner.prefab.iter().chain(spawner.others.iter().flatten()).collect();
    let prefab = match prefabs[..] {
        [] => return Ok(false),
        [only] => only,
        _ => prefabs[(random(&mut sim.state.random) * prefabs.len() as f64) as usize],
    };
    let mut local = spawner.offset;
    if spawner.spread != Vec3::ZERO {
        let luck = [(); 3].map(|()| random(&mut sim.state.random) as f32 * 2.0 - 1.0);
        local += spawner.spread * Vec3::from_array(luck);
    }
    let (muzzle, way) = muzzle(sim, id);
    let turn = sim.stance(id).turn;
    let mut offset = turn * sim.world.stance(id).turn.inverse() * sim.world.way_in_scene(id, local);
    if !sim.world.scene().is_spatial() && way.dot(turn * Vec3::X) < 0.0 {
        offset.x = -offset.x;
    }
    let new = entities::spawn(sim, prefab, muzzle + offset)?;
    let spawners = sim.systems.get_mut::<Spawners>();
    spawners.last.insert(id, sim.state.age);
    spawners.makers.insert(new, id);
    if let Some(wave) = spawners.waves.get_mut(&id) {
        wave.placed = wave.placed.saturating_add(1);
        if !std::mem::replace(&mut wave.has_begun, true) {
            sim.change_number(id, &spawner.wave_count, |count| count.saturating_add(1));
        }
    }
    if let Some(path) = spawner.path {
        let assignment = Assignment {
            component: FollowPath::NAME.into(),
            field: "path".into(),
            value: String::from(path).into(),
        };
        entities::assign(sim, new, &assignment)?;
    }
    launch(sim, new, way, Some(id));
    Ok(true)
}
