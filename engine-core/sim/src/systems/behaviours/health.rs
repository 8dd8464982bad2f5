//! Health: being hurt, and what becomes of an entity that has none left.

use super::{Behaviour, loot, register_behaviour};
use crate::entities;
use crate::physics::is_led;
use crate::session::players::owner;
use crate::session::scenes::{self, Destination, Transition};
use crate::state::{Changed, Event, Parameter, Showing, Sim, Stage, Step, System};
use crate::systems::characters::Characters;
use crate::systems::{audio, motion};
use crate::variable::{Variable, numbered};
use backlot_document::components::{Agent, GridMover, Traits, Trigger};
use backlot_document::{AssetPath, ComponentType, Entity, Id, choice, component, traits};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

component! {
    /// Lets Damage, Fire, projectiles and falls out of the level hurt the entity.
    Health {
        /// What it begins with, and the most that it can have.
        #[schemars(range(min = 1, max = 1_000_000), extend("x-step" = 0.1))]
        full: u32 = 3,
        /// A variable to hold what is left, so that a bar can show it, a pickup can add to it, and it lasts from scene to scene.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "health"))]
        variable: String = String::new(),
        /// How long nothing can hurt it again. It blinks meanwhile.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.02))]
        grace: f32 = 1.0,
        /// What becomes of it when none is left. It respawns at its start, or at the last checkpoint.
        at_zero: Fate = Fate::Vanish,
        /// A variable that counts those that have none left.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "count"))]
        tally: String = String::new(),
        /// A variable that becomes true when all that name it have none left.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "flag"))]
        when_all: String = String::new(),
        /// It plays when the entity is hurt.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

choice!(Fate {
    Vanish,
    Respawn,
    RestartScene,
    Stay
});

impl ComponentType for Health {
    const NAME: &str = "Health";
    const TRAITS: Traits = traits![ACTS, WANTS_COLLIDER];
}

/// What expressions and scripts read as if it were a field.
pub const LEFT: &str = "left";

/// How often in a second what has been hurt goes out or comes back.
const BLINKS: f32 = 12.0;
/// For how many seconds it flinches.
const FLINCH: f32 = 0.3;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Healths {
    /// For what has no variable for its health, how much it has lost.
    lost: BTreeMap<Id, i64>,
    /// The share of its topmost point that each has lost, where that is not none.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    wounds: BTreeMap<Id, f64>,
    /// The scene's age until which each cannot be hurt.
    graced: BTreeMap<Id, u64>,
    /// The scene's age as each was last hurt.
    hurt_at: BTreeMap<Id, u64>,
    dead: BTreeSet<Id>,
    /// Where those come back that respawn. A character knows that itself.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    starts: BTreeMap<Id, Vec3>,
    /// Those whose health a variable holds, which anything may change.
    #[serde(skip)]
    with_variable: BTreeSet<Id>,
}

register_behaviour!(Healths);

impl Behaviour for Healths {
    type Component = Health;
    const ORDER: u32 = 10;
}

impl System for Healths {
    const NAME: &str = Health::NAME;
    const PARAMETER: Option<Parameter> = Some(parameter);
    const STEPS: &[Step] = &[(Stage::Characters, hurt_the_fallen), (Stage::Fate, meet_fates)];

    fn declare(entity: &Entity, declare: &mut dyn FnMut(&str, Variable)) {
        if let Some(health) = entity.get::<Health>() {
            declare(&health.variable, Variable::Count(health.full.into()));
            declare(&health.tally, Variable::Count(0));
            declare(&health.when_all, Variable::Flag(false));
        }
    }

    /// An entity's variable that is to hold what is left begins full, as one of the game's does.
    fn enrol(sim: &mut Sim, changed: &Changed) {
        let ids: Vec<Id> = if changed.is_everything() {
            sim.world.with::<Health>().collect()
        } else {
            changed.listed().collect()
        };
        for id in ids {
            let health = sim.world.component::<Health>(id);
            if health.is_some_and(|health| health.at_zero == Fate::Respawn) {
                let starts = &mut sim.systems.get_mut::<Self>().starts;
                starts.entry(id).or_insert_with(|| sim.world.position(id));
            }
            let Some(health) = health.filter(|health| !health.variable.is_empty()) else {
                continue;
            };
            sim.systems.get_mut::<Self>().with_variable.insert(id);
            if let Some(keeper) = sim.keeper_of(id, &health.variable)
                && sim.state.entity_variables.get(keeper, &health.variable).is_none()
            {
                set_health(sim, id, i64::MAX);
            }
        }
    }

    fn forget(&mut self, id: Id) {
        self.lost.remove(&id);
        self.wounds.remove(&id);
        self.graced.remove(&id);
        self.hurt_at.remove(&id);
        self.dead.remove(&id);
        self.starts.remove(&id);
        self.with_variable.remove(&id);
    }

    /// Nothing begins a scene with no health, and a player who comes back has all of it.
    fn arrive(sim: &mut Sim, arrived: &Changed) {
        for id in sim.each::<Health>().into_iter().filter(|id| arrived.contains(*id)) {
            if !arrived.is_everything() || health_left(sim, id) <= Some(0) {
                set_health(sim, id, i64::MAX);
            }
        }
    }

    /// How much it has lost, and whether it lies dead. One that comes back from that does so with all its health.
    fn remember(sim: &Sim, id: Id, _travels: bool) -> Option<Value> {
        let health = sim.world.component::<Health>(id)?;
        let left = health_left(sim, id)?;
        let comes_back = left <= 0 && matches!(health.at_zero, Fate::Respawn | Fate::RestartScene);
        if comes_back {
            return Some(json!([0, false]));
        }
        // A variable lasts by itself, and may be changed elsewhere meanwhile.
        if !health.variable.is_empty() && left > 0 {
            return None;
        }
        let lost = f64::from(health.full) - exactly_left(sim, id)?.amount();
        (lost > 0.0).then(|| json!([lost, is_dead(sim, id)]))
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        if let (Some(health), Ok((lost, is_dead))) =
            (sim.world.component::<Health>(id), <(f64, bool)>::deserialize(state))
        {
            let left = f64::from(health.full) - lost;
            set_exactly(sim, id, if is_dead { 0.0 } else { left });
            sim.get_mut::<Self>().dead.extend(is_dead.then_some(id));
        }
    }

    fn is_helpless(sim: &Sim, id: Id) -> bool {
        is_dead(sim, id)
    }

    /// What has just been hurt blinks.
    fn show(sim: &Sim, showing: &mut Showing) {
        for (id, until) in &sim.get::<Self>().graced {
            let seconds_left = until.saturating_sub(sim.state.age) as f32 * sim.world.tick();
            if (seconds_left * BLINKS) as u32 % 2 == 1 && !is_dead(sim, *id) && !sim.is_still() {
                showing.picture.set_hidden(*id, true);
            }
        }
    }
}

fn parameter(sim: &Sim, id: Id, name: &str) -> Option<f32> {
    // A game may have a variable of that name.
    if name == "flinching" && sim.variable(Some(id), name).is_none() {
        return Some(flinch_of(sim, id).is_some().into());
    }
    if name != "hit" {
        return None;
    }
    Some(sim.world.scene().lineage(id).any(|above| is_dead(sim, above.id)).into())
}

pub(crate) fn is_dead(sim: &Sim, id: Id) -> bool {
    sim.get::<Healths>().dead.contains(&id)
}

/// How far an entity, or the one with Health that it is under, is through the moment after being hurt, from 0 to 1.
pub(crate) fn flinch_of(sim: &Sim, id: Id) -> Option<f32> {
    let (living, _) = sim.world.nearest::<Health>(id)?;
    let passed = sim
        .state
        .age
        .saturating_sub(*sim.get::<Healths>().hurt_at.get(&living)?);
    let ticks = sim.ticks_in(FLINCH);
    (passed < ticks).then(|| passed as f32 / ticks as f32)
}

pub(crate) fn health_left(sim: &Sim, id: Id) -> Option<i64> {
    let health = sim.world.component::<Health>(id)?;
    if !health.variable.is_empty()
        && let Some(variable) = sim.declared_or_shared(Some(id), &numbered(&health.variable, || owner(sim, id)))
    {
        return Some(variable.number());
    }
    Some(i64::from(health.full) - sim.get::<Healths>().lost.get(&id).unwrap_or(&0))
}

/// It is kept between none and full.
pub(crate) fn set_health(sim: &mut Sim, id: Id, left: i64) {
    let Some(health) = sim.world.component::<Health>(id) else {
        return;
    };
    let full = i64::from(health.full);
    let left = left.clamp(0, full);
    if left == 0 || left == full {
        sim.systems.get_mut::<Healths>().wounds.remove(&id);
    }
    if health.variable.is_empty() {
        sim.get_mut::<Healths>().lost.insert(id, full - left);
    } else {
        let variable = numbered(&health.variable, || owner(sim, id)).into_owned();
        sim.change_number(id, &variable, |_| left);
    }
}

/// With the fraction that [`health_left`] rounds up.
pub(crate) fn exactly_left(sim: &Sim, id: Id) -> Option<Variable> {
    let left = health_left(sim, id)?;
    Some(match sim.get::<Healths>().wounds.get(&id) {
        Some(wound) => Variable::Number(left as f64 - wound),
        None => Variable::Count(left),
    })
}

pub(crate) fn set_exactly(sim: &mut Sim, id: Id, left: f64) {
    // Ten hurts of 0.1 are to take a whole point.
    const LEAST: f64 = 1e-5;
    let whole = (left - LEAST).ceil();
    sim.get_mut::<Healths>().wounds.remove(&id);
    set_health(sim, id, whole as i64);
    if whole - left > LEAST && whole >= 1.0 && health_left(sim, id) == Some(whole as i64) {
        sim.get_mut::<Healths>().wounds.insert(id, whole - left);
    }
}

/// For an entity that has Health itself.
pub(super) fn can_be_hurt(sim: &Sim, id: Id) -> bool {
    let is_graced = sim
        .get::<Healths>()
        .graced
        .get(&id)
        .is_some_and(|until| sim.state.age < *until);
    !is_graced && health_left(sim, id).is_some_and(|left| left > 0)
}

/// Takes from the Health of the entity, or of the nearest above it. A negative amount heals.
pub(crate) fn hurt(sim: &mut Sim, id: Id, amount: i64, by: Option<Id>) {
    hurt_exactly(sim, id, amount as f64, by);
}

/// The same with fractions, which add up.
pub(crate) fn hurt_exactly(sim: &mut Sim, id: Id, amount: f64, by: Option<Id>) {
    let Some((id, health)) = sim.world.nearest::<Health>(id) else {
        return;
    };
    if amount == 0.0 || (amount > 0.0 && !can_be_hurt(sim, id)) {
        return;
    }
    let graced_until = sim.state.age + sim.ticks_in(health.grace);
    let sound = health.sound.clone();
    set_exactly(sim, id, exactly_left(sim, id).unwrap_or_default().amount() - amount);
    if amount > 0.0 {
        sim.get_mut::<Healths>().graced.insert(id, graced_until);
        sim.systems.get_mut::<Healths>().hurt_at.insert(id, sim.state.age);
        audio::play_from(sim, id, sound.as_ref());
        let value = Variable::of_number(amount);
        sim.tell(
            id,
            &Event {
                value,
                ..Event::new(Trigger::Hurt).by(by)
            },
        );
    }
}

fn hurt_the_fallen(sim: &mut Sim) {
    for id in sim.get::<Characters>().fallen().to_vec() {
        hurt(sim, id, 1, None);
    }
}

fn meet_fates(sim: &mut Sim) {
    let healths = sim.get::<Healths>();
    let may_have_lost = |id: &Id| healths.lost.contains_key(id) || healths.with_variable.contains(id);
    let mut ids = sim.each::<Health>();
    ids.retain(|id| may_have_lost(id) || healths.dead.contains(id));
    for id in ids {
        let Some((health, left)) = sim.world.component::<Health>(id).zip(health_left(sim, id)) else {
            continue;
        };
        if (1..=i64::from(health.full)).contains(&left) {
            sim.get_mut::<Healths>().dead.remove(&id);
            continue;
        }
        let health = health.clone();
        // A rule may have taken its variable past the limits.
        set_health(sim, id, left);
        if left <= 0 && sim.get_mut::<Healths>().dead.insert(id) {
            die(sim, id, &health);
        }
    }
}

fn die(sim: &mut Sim, id: Id, health: &Health) {
    sim.tell(id, &Event::new(Trigger::Died));
    loot::drop_as_dying(sim, id);
    let tally = numbered(&health.tally, || owner(sim, id));
    sim.change_number(id, &tally, |count| count.saturating_add(1));
    let stands = |other: Id| {
        let counts = sim
            .world
            .component::<Health>(other)
            .is_some_and(|other| other.when_all == health.when_all);
        counts && sim.keeper_of(other, &health.when_all) == sim.keeper_of(id, &health.when_all) && !is_dead(sim, other)
    };
    if !health.when_all.is_empty() && !sim.each::<Health>().into_iter().any(stands) {
        sim.change_number(id, &health.when_all, |_| 1);
    }
    match health.at_zero {
        Fate::Vanish => sim.pending.doomed.push(id),
        Fate::RestartScene => {
            scenes::leave(
                sim,
                Destination::Scene {
                    scene: None,
                    arrive_at: String::new(),
                },
                Transition::default(),
            );
        }
        Fate::Stay => motion::stop(sim, id),
        Fate::Respawn => respawn(sim, id),
    }
}

/// Where a character is to come back from now on.
pub(super) fn set_start(sim: &mut Sim, id: Id, start: Vec3) {
    sim.get_mut::<Characters>().set_start(id, start);
    if let Some(old) = sim.get_mut::<Healths>().starts.get_mut(&id) {
        *old = start;
    }
}

fn respawn(sim: &mut Sim, id: Id) {
    set_health(sim, id, i64::MAX);
    let start = sim.get_mut::<Characters>().reset(id);
    let Some((entity, now)) = sim.world.scene().get(id).zip(sim.position(id)) else {
        return;
    };
    // What a Mover or the like takes along stays on its way.
    if start.is_some() || entity.has::<Agent>() || entity.has::<GridMover>() || !is_led(entity) {
        let start = start.or(sim.get::<Healths>().starts.get(&id).copied());
        let by = start.unwrap_or(sim.world.position(id)) - now;
        if let Err(error) = entities::shift(sim, id, by) {
            entities::report(sim, id, &error);
        }
    }
}
