//! Agents. In each step the senses look round, the mind decides, and the body acts. All places are the navmesh's.

mod body;
mod ground;
mod member;
mod mind;
mod report;
mod senses;
mod state;
mod walking;

pub use report::AgentReport;

use super::animators::Animators;
use super::behaviours::health::is_dead;
use super::bodies::Bodies;
use super::characters::Characters;
use super::leading::Leading;
use crate::entities::ActionError;
use crate::navigation::{Able, Plot};
use crate::state::{Changed, Event, Parameter, Sim, Stage, Steering, Step, System};
use backlot_document::components::{Agent, GridControls, Navigation, Stride, Task, Trigger, Walker};
use backlot_document::{Area, Id};
use backlot_world::World;
use backlot_world::animation::StateName;
use backlot_world::stance::{Stance, looking};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2};
use member::{AgentIndex, Member, is_agent};
use mind::Pursuit;
use senses::{Crowd, Figure, prepare_between};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use state::AgentState;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use walking::Walk;

/// So many ways are searched for in one step; the other agents wait their turn.
const MOST_SEARCHES: usize = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Agents {
    all: BTreeMap<Id, AgentState>,
    /// Only in a saved game.
    saved: Option<SavedNames>,
    /// Where tiles have changed since the navmesh was baked, and those of these in which it has yet to follow.
    changed_plots: Arc<BTreeSet<Plot>>,
    #[serde(skip)]
    stale_plots: BTreeSet<Plot>,
    #[serde(skip)]
    index: Arc<AgentIndex>,
}

/// An agent that stays as it was left, or travels. It begins its task afresh.
#[derive(Serialize, Deserialize)]
struct Remembered {
    /// If it has left its home.
    feet: Option<Vec3>,
    heading: Vec2,
    /// The index and the name of its mind's state.
    state: Option<(usize, StateName)>,
}

/// What lets the agents of a saved game carry on in an update of it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedNames {
    /// The state that each mind is in.
    states: BTreeMap<Id, StateName>,
    /// Tells the navmesh that their ways lead over from any other.
    navmesh: Option<Id>,
}

impl System for Agents {
    const NAME: &str = "agents";
    const PARAMETER: Option<Parameter> = Some(parameter);
    const STEPS: &[Step] = &[(Stage::Think, step_agents)];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        if is_outdated(sim, changed) {
            let able_to_die = sim.get::<Animators>().able_to_die(&sim.world);
            let agents = sim.systems.get_mut::<Self>();
            let index = AgentIndex::new(&sim.world, &able_to_die, &agents.index);
            if !Arc::ptr_eq(&index.mesh, &agents.index.mesh) {
                agents.stale_plots = BTreeSet::clone(&agents.changed_plots);
            }
            agents.index = Arc::new(index);
            agents.follow_update();
            ground::follow_cells(sim);
            place_agents(sim);
        }
    }

    fn forget(&mut self, id: Id) {
        self.all.remove(&id);
    }

    /// One that has become a ragdoll is no agent any more.
    fn after_rebuild(sim: &mut Sim, changed: &Changed) {
        let agents = sim.systems.get_mut::<Self>();
        for id in changed
            .listed()
            .filter(|id| sim.world.component::<Agent>(*id).is_none())
        {
            agents.all.remove(&id);
        }
    }

    fn after_cells(sim: &mut Sim, layer: Id, cells: &Area) {
        ground::note_cells(sim, layer, cells);
    }

    fn remember(sim: &Sim, id: Id, travels: bool) -> Option<Value> {
        let Self { all, index, .. } = sim.get();
        let AgentState { home, body, will, .. } = all.get(&id)?;
        let name_of = |state: usize| StateName::all_in(index.member(id)?.layer()?).into_iter().nth(state);
        let remembered = Remembered {
            feet: (!travels && body.feet.xz() != home.xz()).then_some(body.feet),
            heading: body.heading,
            state: will.state.and_then(|state| Some((state, name_of(state)?))),
        };
        serde_json::to_value(remembered).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        ground::follow_cells(sim);
        let Self { all, index, .. } = sim.get_mut();
        let (Some(agent), Some(member), Ok(remembered)) =
            (all.get_mut(&id), index.member(id), Remembered::deserialize(state))
        else {
            return;
        };
        agent.body.put(remembered.feet.unwrap_or(agent.home), &index.mesh);
        agent.body.heading = remembered.heading.normalize_or(agent.body.heading);
        if let (Some((old, name)), Some(layer)) = (remembered.state, member.layer())
            && let Some(now) = name.index_in(old, &StateName::all_in(layer))
        {
            agent.will.state = Some(now);
            agent.take_order(layer.states[now].task, layer.states[now].stride, None);
        }
    }

    fn before_save(sim: &mut Sim) {
        let agents = sim.get_mut::<Self>();
        let state_of = |member: &Member| {
            let index = agents.all.get(&member.id)?.will.state?;
            Some((member.id, StateName::all_in(member.layer()?).into_iter().nth(index)?))
        };
        let states = agents.index.members.iter().filter_map(state_of).collect();
        agents.saved = Some(SavedNames {
            states,
            navmesh: Some(Id::of(&agents.index.navigation.baked)),
        });
    }

    fn load(&mut self, saved: Self) {
        self.all = saved.all;
        self.stale_plots = BTreeSet::clone(&saved.changed_plots);
        self.changed_plots = saved.changed_plots;
        self.saved = Some(saved.saved.unwrap_or_default());
    }
    fn led_stance(sim: &mut Sim, id: Id) -> Option<Stance> {
        let agents = sim.get::<Self>();
        let body = &agents.all.get(&id)?.body;
        let fallen = if agents.index.member(id)?.topples {
            body.fallen * body.fallen
        } else {
            0.0
        };
        let position = sim.world.off_navmesh(body.feet);
        let tilt = fallen * std::f32::consts::FRAC_PI_2;
        if !sim.world.scene().is_spatial() {
            return Some(Stance {
                position,
                turn: sim.world.stance(id).turn * Quat::from_rotation_z(tilt),
            });
        }
        let heading = vec2(-body.heading.y, -body.heading.x).to_angle().to_degrees();
        Some(Stance {
            position: position + Vec3::Y * fallen * agents.index.navigation.radius / 2.0,
            turn: looking(vec2(heading, 0.0)) * Quat::from_rotation_x(tilt),
        })
    }

    fn faces_left(sim: &Sim, id: Id) -> Option<bool> {
        Some(sim.get::<Self>().all.get(&id)?.body.heading.x < -0.2)
    }

    fn facing(sim: &Sim, id: Id) -> Option<Vec3> {
        let heading = sim.get::<Self>().all.get(&id)?.body.heading;
        sim.world.off_navmesh(heading.extend(0.0).xzy()).try_normalize()
    }

    fn face(sim: &mut Sim, id: Id, way: Vec3) -> bool {
        let way = sim.world.to_navmesh(way).xz();
        let Some(agent) = agent_mut(sim, id) else {
            return false;
        };
        agent.body.heading = way.normalize_or(agent.body.heading);
        true
    }

    /// It finds its own way, and walks or runs, whichever is nearer to the speed.
    fn steer(sim: &mut Sim, id: Id, steering: Option<Steering>) -> bool {
        let Some(agent) = sim.world.component::<Agent>(id) else {
            return false;
        };
        let speed = steering.map_or(0.0, |steering| steering.velocity.length()) / sim.world.metre();
        let runs = speed > agent.walk.midpoint(agent.run);
        if steering.is_some() && speed == 0.0 {
            return Self::set_velocity(sim, id, Vec3::ZERO);
        }
        let stride = if runs { Stride::Run } else { Stride::Walk };
        order(sim, id, Task::Stand, stride, steering.map(|steering| steering.to)).is_ok()
    }

    fn velocity(sim: &Sim, id: Id) -> Option<Vec3> {
        Some(sim.world.off_navmesh(sim.get::<Self>().all.get(&id)?.body.velocity))
    }

    fn set_velocity(sim: &mut Sim, id: Id, velocity: Vec3) -> bool {
        let index = sim.get::<Self>().index.clone();
        let velocity = sim.world.to_navmesh(velocity);
        let gravity = body::gravity(&sim.world);
        let Some(agent) = agent_mut(sim, id) else {
            return false;
        };
        agent.body.throw(
            velocity,
            &index.mesh,
            index.member(id).map_or(Able::ALL, Member::able),
            gravity,
        );
        true
    }

    fn push(sim: &mut Sim, id: Id, speed: Vec3) -> bool {
        let across = Self::velocity(sim, id)
            .unwrap_or_default()
            .reject_from_normalized(speed.normalize());
        Self::set_velocity(sim, id, across + speed)
    }

    fn shift(sim: &mut Sim, id: Id, by: Vec3) -> bool {
        let Self { all, index, .. } = sim.systems.get_mut();
        let Some((agent, _)) = all.get_mut(&id).zip(index.member(id)) else {
            return false;
        };
        agent.body.put(agent.body.feet + sim.world.to_navmesh(by), &index.mesh);
        if let Some(stance) = Self::led_stance(sim, id) {
            sim.physics.put(id, stance);
        }
        true
    }

    /// In 3D an agent is turned by the way that it looks.
    fn turn(sim: &mut Sim, id: Id, turn: Quat) -> bool {
        if !sim.world.scene().is_spatial() {
            return false;
        }
        let Some(agent) = agent_mut(sim, id) else {
            return false;
        };
        agent.body.heading = (turn * Vec3::NEG_Z).xz().normalize_or(agent.body.heading);
        true
    }
}

fn parameter(sim: &Sim, id: Id, name: &str) -> Option<f32> {
    sim.get::<Agents>()
        .above(&sim.world, id)?
        .1
        .parameter(name, sim.world.metre())
}

impl Agents {
    /// The agent that an entity is, or is under.
    fn above(&self, world: &World, id: Id) -> Option<(Id, &AgentState)> {
        if self.all.is_empty() {
            return None;
        }
        world
            .scene()
            .lineage(id)
            .find_map(|above| Some((above.id, self.all.get(&above.id)?)))
    }

    /// Each agent, with whether it moves, and the way that it faces in a 2D scene.
    pub(crate) fn looks(&self) -> impl Iterator<Item = (Id, bool, Vec2)> {
        self.all
            .iter()
            .map(|(id, agent)| (*id, agent.body.velocity != Vec3::ZERO, agent.body.heading))
    }

    /// What an agent is doing, for itself or anything under it.
    pub(crate) fn report(&self, world: &World, id: Id) -> Option<AgentReport> {
        let (id, agent) = self.above(world, id)?;
        Some(AgentReport::new(world, agent, self.index.member(id)?.layer()?))
    }

    /// Puts the agents of a saved game back into their states, and has them look for new ways if their navmesh is another.
    fn follow_update(&mut self) {
        let Some(saved) = self.saved.take() else {
            return;
        };
        // Patches are numbered in the order in which they were made.
        let is_rebaked = saved.navmesh != Some(Id::of(&self.index.navigation.baked)) || !self.changed_plots.is_empty();
        for member in &self.index.members {
            let Some(agent) = self.all.get_mut(&member.id) else {
                continue;
            };
            if let Some((index, name)) = agent.will.state.zip(saved.states.get(&member.id)) {
                agent.will.state = name.index_in(index, &member.layer().map(StateName::all_in).unwrap_or_default());
            }
            if is_rebaked {
                agent.body.spot = None;
                agent.forget_way();
            }
        }
    }
}

/// The corners of a way between two points of the scene, if there is one and the scene has an agent.
pub(crate) fn way_between(sim: &mut Sim, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    ground::follow_cells(sim);
    let world = &sim.world;
    let mesh = &sim.get::<Agents>().index.mesh;
    let way = mesh.way(
        mesh.locate(world.to_navmesh(from))?,
        mesh.locate(world.to_navmesh(to))?,
        Able::ALL,
    );
    way.arrives
        .then(|| way.steps.iter().map(|step| world.off_navmesh(step.to.at)).collect())
}

/// Whether an agent has come, changed or gone, or its route or its ground has.
fn is_outdated(sim: &Sim, changed: &Changed) -> bool {
    let Agents { all, index, .. } = sim.get();
    let is_new = |id: Id| sim.world.component::<Agent>(id).is_some() || sim.world.component::<Navigation>(id).is_some();
    let has_changed = |member: &Member| {
        changed.is_in_branch(member.id) || member.mind.route.is_some_and(|route| changed.contains(route))
    };
    changed.is_everything()
        || all.len() != index.members.len()
        || changed.listed().any(is_new)
        || index.ground.is_some_and(|ground| changed.contains(ground))
        || index.members.iter().any(has_changed)
}

/// Those that were known carry on. One that a designer has moved goes as far.
fn place_agents(sim: &mut Sim) {
    let index = sim.get::<Agents>().index.clone();
    let mut known = std::mem::take(&mut sim.get_mut::<Agents>().all);
    for &Member { id, .. } in &index.members {
        let mut agent = known.remove(&id).unwrap_or_else(|| AgentState::placed(&sim.world, id));
        let home = sim.world.to_navmesh(sim.world.position(id));
        agent.body.put(agent.body.feet + (home - agent.home), &index.mesh);
        agent.home = home;
        prepare_between(sim, agent.body.feet - 4.0, agent.body.feet + 4.0);
        sim.get_mut::<Agents>().all.insert(id, agent);
    }
}

/// One that has just been spawned is taken in first.
fn agent_mut(sim: &mut Sim, id: Id) -> Option<&mut AgentState> {
    if !is_agent(&sim.world, sim.world.scene().get(id)?) {
        return None;
    }
    let Agents { all, index, .. } = sim.systems.get_mut();
    Some(all.entry(id).or_insert_with(|| {
        let mut agent = AgentState::placed(&sim.world, id);
        agent.body.put(agent.home, &index.mesh);
        agent
    }))
}

/// A script's order. With a place, it goes there; that holds until its mind enters another state.
pub(crate) fn order(sim: &mut Sim, id: Id, task: Task, stride: Stride, place: Option<Vec3>) -> Result<(), ActionError> {
    let place = place.map(|point| sim.world.to_navmesh(point));
    let Some(agent) = agent_mut(sim, id) else {
        return Err(ActionError::NoAgent(sim.name_of(id)));
    };
    agent.take_order(task, stride, place);
    Ok(())
}

/// For an agent, or anything under it.
pub(crate) fn enter_state(sim: &mut Sim, id: Id, name: &str) -> Result<(), ActionError> {
    let agents = sim.get::<Agents>();
    let index = agents.index.clone();
    let found = agents.above(&sim.world, id).and_then(|(id, agent)| {
        let member = index.member(id)?;
        Some((agent.clone(), member, member.layer()?.state(name)?))
    });
    let Some((mut agent, member, state)) = found else {
        return Err(ActionError::NoState {
            name: sim.name_of(id),
            state: name.into(),
        });
    };
    mind::enter_state(sim, &mut agent, member, state);
    sim.get_mut::<Agents>().all.insert(member.id, agent);
    Ok(())
}

fn gather_crowd(sim: &Sim) -> Crowd {
    let Agents { all, index, .. } = sim.get();
    let world = &sim.world;
    let crowd = Crowd::empty(&index.navigation);
    let agents = index.members.iter().filter_map(|member| {
        let body = &all.get(&member.id)?.body;
        let eyes = body.height(crowd.height) * 0.9;
        Some(Figure {
            id: member.id,
            feet: body.feet,
            radius: crowd.radius,
            eyes,
            kind: Some(member.mind.kind),
        })
    });
    let players = sim.get::<Characters>().iter().filter_map(|(id, character)| {
        let bounds = character.solid(world, id)?.bounds();
        let walker = world.component::<Walker>(id);
        Some(Figure {
            id,
            feet: world.to_navmesh(if walker.is_some() {
                world.position(id)
            } else {
                bounds.centre()
            }),
            radius: world.to_navmesh(bounds.size()).xz().max_element() / 2.0,
            eyes: walker.map_or(0.0, |walker| character.eyes(walker)),
            kind: None,
        })
    });
    let on_the_grid = world.with::<GridControls>().map(|id| Figure {
        id,
        feet: world.to_navmesh(sim.stance(id).position),
        radius: crowd.radius,
        eyes: 0.0,
        kind: None,
    });
    let living = agents
        .chain(players)
        .chain(on_the_grid)
        .filter(|figure| !is_dead(sim, figure.id))
        .collect();
    crowd.with(living)
}

fn complain_of_the_lost(sim: &mut Sim) {
    const MOST: usize = 5;
    let Agents { all, index, .. } = sim.systems.get();
    let advice = if index.mesh.polygons().is_empty() {
        "the scene has none: choose Bake navigation"
    } else {
        "move it nearer, or bake again"
    };
    for (id, _) in all.iter().filter(|(_, agent)| agent.body.spot.is_none()).take(MOST) {
        sim.notes.complain(format!(
            "{} is on no navmesh, and cannot move; {advice}",
            sim.name_of(*id)
        ));
    }
}

fn step_agents(sim: &mut Sim) {
    ground::follow_cells(sim);
    let index = &*sim.get::<Agents>().index.clone();
    let count = index.members.len();
    if count == 0 {
        return;
    }
    if sim.state.age == 1 {
        complain_of_the_lost(sim);
    }
    let crowd = &gather_crowd(sim);
    let has_doors = sim.get::<Leading>().count() > sim.get::<Agents>().all.len();
    let mut searches_left = MOST_SEARCHES;

    // Another goes first each time, so that none waits long for a search.
    let first = (sim.state.age % count as u64) as usize * MOST_SEARCHES;
    for place in (first..first + count).map(|place| place % count) {
        let member = &index.members[place];
        let Some(mut agent) = sim.get_mut::<Agents>().all.get_mut(&member.id).map(std::mem::take) else {
            continue;
        };
        let is_dead = is_dead(sim, member.id);
        if !is_dead {
            agent.senses.look_round(sim, &agent.body, member, place, crowd);
            mind::think(sim, &mut agent, member);
            Pursuit {
                agent: &mut agent,
                member,
                index,
                crowd,
                searches_left: &mut searches_left,
            }
            .advance(sim);
        }
        let is_blocked = Walk {
            sim,
            index,
            member,
            crowd,
            has_doors,
        }
        .move_body(&mut agent, is_dead);
        if is_blocked {
            sim.tell(member.id, &Event::new(Trigger::Blocked));
        }
        sim.get_mut::<Agents>().all.insert(member.id, agent);
    }

    let bodies = sim.get_mut::<Bodies>();
    for (agent, other) in crowd.touches() {
        bodies.meet(agent, other);
        bodies.meet(other, agent);
    }
}
