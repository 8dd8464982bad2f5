//! Entities on their way to something, and those that have been knocked back.

use super::carrying::{carry_to, past_walls};
use super::facing::face_way;
use crate::entities::{self, ActionError};
use crate::physics::moves;
use crate::state::{Event, Sim, Stage, Steering, Step, System};
use crate::systems::grid;
use backlot_document::components::{Agent, Body, BodyKind, FollowPath, GridMover, Platformer, TopDown, Trigger};
use backlot_document::{ComponentType, Id};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How near counts as there, in metres. An agent stops short of its place.
const NEAR: f32 = 0.001;
const NEAR_FOR_A_BODY: f32 = 0.02;
const NEAR_FOR_AN_AGENT: f32 = 0.25;

/// The seconds in which a knockback dies away.
const KNOCK: f32 = 0.25;
/// What falls is knocked up too, by this share of its speed along the ground.
const LIFT: f32 = 0.5;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    /// It is followed as it moves.
    Entity(Id),
    Place(Vec3),
    /// Straight on, without end.
    Way(Vec3),
}

/// Lengths are the scene's own.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Journey {
    pub goal: Goal,
    pub speed: f32,
    pub stop_at: f32,
    /// The scene's age at which it gives up.
    pub until: Option<u64>,
    pub through_walls: bool,
    pub stays_level: bool,
}

impl Journey {
    /// All the way, whatever is in it.
    pub(crate) fn straight(goal: Goal, speed: f32) -> Self {
        Self {
            goal,
            speed,
            stop_at: 0.0,
            until: None,
            through_walls: true,
            stays_level: false,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Knock {
    /// At first. It is nothing for what was thrown, and moves by itself.
    velocity: Vec3,
    ticks_left: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Journeys {
    going: BTreeMap<Id, Journey>,
    /// The journeys of these wait.
    knocked: BTreeMap<Id, Knock>,
}

impl System for Journeys {
    const NAME: &str = "journeys";
    const STEPS: &[Step] = &[(Stage::Move, travel_all), (Stage::Move, reel_all)];

    fn forget(&mut self, id: Id) {
        self.going.remove(&id);
        self.knocked.remove(&id);
    }
}

pub(crate) fn is_on_its_way(sim: &Sim, id: Id) -> bool {
    sim.get::<Journeys>().going.contains_key(&id)
}

/// In place of any journey that it was on.
pub(crate) fn set_out(sim: &mut Sim, id: Id, journey: Journey) -> Result<(), ActionError> {
    if sim.world.component::<FollowPath>(id).is_some() {
        return Err(ActionError::OnAPath(sim.name_of(id)));
    }
    sim.get_mut::<Journeys>().going.insert(id, journey);
    Ok(())
}

pub(crate) fn stop(sim: &mut Sim, id: Id) {
    if sim.get_mut::<Journeys>().going.remove(&id).is_some() && !steer(sim, id, None) && is_dynamic(sim, id) {
        drive(sim, id, Vec3::ZERO);
    }
}

/// Returns whether it is a character or an agent, which walks by itself.
pub(crate) fn steer(sim: &mut Sim, id: Id, steering: Option<Steering>) -> bool {
    sim.systems
        .registrations()
        .any(|system| (system.steer)(sim, id, steering))
}

fn is_dynamic(sim: &Sim, id: Id) -> bool {
    let entity = sim.world.scene().get(id);
    entity.is_some_and(|entity| moves(&sim.world, entity) == Some(BodyKind::Dynamic))
}

fn is_agent(sim: &Sim, id: Id) -> bool {
    sim.world.component::<Agent>(id).is_some()
}

fn is_on_a_grid(sim: &Sim, id: Id) -> bool {
    sim.world.component::<GridMover>(id).is_some()
}

/// Whether gravity has a say in its height.
fn falls(sim: &Sim, id: Id) -> bool {
    if sim.holder(id) == Some(id) {
        return sim.world.component::<TopDown>(id).is_none();
    }
    let has_weight = sim.world.component::<Body>(id).is_some_and(|body| body.gravity != 0.0);
    is_dynamic(sim, id) && has_weight && sim.world.gravity() > 0.0
}

/// Gives a dynamic body a velocity. One that falls goes on falling.
fn drive(sim: &mut Sim, id: Id, mut velocity: Vec3) {
    if falls(sim, id) {
        velocity += sim.physics.velocity(id).project_onto_normalized(sim.world.up());
    }
    sim.physics.set_velocity(id, velocity);
}

fn travel_all(sim: &mut Sim) {
    let Journeys { going, knocked } = sim.get();
    let free = going.iter().filter(|(id, _)| !knocked.contains_key(id));
    let free: Vec<(Id, Journey)> = free.map(|(id, journey)| (*id, *journey)).collect();
    for (id, journey) in free {
        if let Err(error) = travel(sim, id, journey) {
            stop(sim, id);
            entities::report(sim, id, &error);
        }
    }
}

fn travel(sim: &mut Sim, id: Id, journey: Journey) -> Result<(), ActionError> {
    let dt = sim.world.tick();
    let metre = sim.world.metre();
    let from = sim.stance(id).position;
    let (to, quarry) = match journey.goal {
        Goal::Entity(quarry) => (sim.position(quarry), Some(quarry)),
        Goal::Place(place) => (Some(place), None),
        Goal::Way(way) => (Some(from + way * (journey.speed + metre)), None),
    };
    let has_given_up = journey.until.is_some_and(|until| sim.state.age > until);
    let (Some(to), false) = (to, has_given_up) else {
        stop(sim, id);
        return Ok(());
    };

    let mut offset = to - from;
    if journey.stays_level || falls(sim, id) || (is_agent(sim, id) && sim.world.scene().is_spatial()) {
        offset = offset.reject_from_normalized(sim.world.up());
    }
    let near = if is_agent(sim, id) {
        NEAR_FOR_AN_AGENT
    } else if is_dynamic(sim, id) || sim.is_character(id) {
        NEAR_FOR_A_BODY
    } else {
        NEAR
    };
    let left = offset.length() - journey.stop_at;
    let has_arrived = if is_on_a_grid(sim, id) {
        (journey.stop_at > 0.0 && left <= near * metre) || grid::has_reached(sim, id, to, quarry)
    } else {
        left <= near * metre
    };
    if has_arrived {
        stop(sim, id);
        sim.tell(id, &Event::new(Trigger::Arrived).by(quarry));
        return Ok(());
    }

    let way = offset.normalize_or_zero();
    let mut by = way * (journey.speed * dt).min(left);
    // A grid mover ends its step at its own speed, however little is left.
    let velocity = if is_on_a_grid(sim, id) {
        Vec3::X * journey.speed
    } else {
        by / dt
    };
    if steer(sim, id, Some(Steering { to, velocity })) {
        return Ok(());
    }
    face_way(sim, id, way);
    if is_dynamic(sim, id) {
        drive(sim, id, velocity);
        return Ok(());
    }
    if !journey.through_walls {
        by = past_walls(sim, id, by, quarry);
    }
    carry_to(sim, id, from + by)
}

/// Whether a blow should move it: a wall stays where it is, and so does what keeps to a path.
pub(crate) fn can_be_knocked(sim: &Sim, id: Id, is_solid: bool) -> bool {
    let mover = sim.mover_of(id);
    let is_fixed = is_solid && !sim.is_character(mover) && sim.body_of(mover).is_none();
    !is_fixed && sim.world.component::<FollowPath>(mover).is_none()
}

/// Throws a character, an agent or a dynamic body, and slides anything else as far as the walls let it. The speed is in metres
/// a second.
pub(crate) fn knock_back(sim: &mut Sim, id: Id, way: Vec3, speed: f32) -> Result<(), ActionError> {
    let id = sim.mover_of(id);
    if sim.world.component::<FollowPath>(id).is_some() {
        return Err(ActionError::OnAPath(sim.name_of(id)));
    }
    let up = sim.world.up();
    let has_ground = sim.world.scene().is_spatial() || sim.world.has_any(Platformer::KEY);
    let way = if falls(sim, id) {
        way.reject_from_normalized(up).normalize_or_zero() + up * LIFT
    } else if has_ground && !is_dynamic(sim, id) {
        way.reject_from_normalized(up)
    } else {
        way
    };
    let mut velocity = way.normalize_or_zero() * speed * sim.world.metre();
    if velocity == Vec3::ZERO || !velocity.is_finite() {
        return Ok(());
    }
    if sim.is_character(id) || is_agent(sim, id) || is_on_a_grid(sim, id) || is_dynamic(sim, id) {
        entities::push(sim, id, std::mem::take(&mut velocity))?;
    }
    let ticks_left = sim.ticks_in(KNOCK).max(1);
    sim.get_mut::<Journeys>()
        .knocked
        .insert(id, Knock { velocity, ticks_left });
    Ok(())
}

fn reel_all(sim: &mut Sim) {
    let ticks = sim.ticks_in(KNOCK).max(1) as f32;
    for (id, knock) in std::mem::take(&mut sim.get_mut::<Journeys>().knocked) {
        if knock.velocity != Vec3::ZERO {
            let by = knock.velocity * sim.world.tick() * (knock.ticks_left as f32 - 0.5) / ticks;
            let to = sim.stance(id).position + past_walls(sim, id, by, None);
            if let Err(error) = carry_to(sim, id, to) {
                entities::report(sim, id, &error);
            }
        }
        if knock.ticks_left > 1 {
            let ticks_left = knock.ticks_left - 1;
            sim.get_mut::<Journeys>()
                .knocked
                .insert(id, Knock { ticks_left, ..knock });
        }
    }
}
