//! Agents. In each step the senses look round, the mind decides, and the body acts. All places are the navmesh's.

mod body;
mod mind;
mod senses;

use super::Game;
use super::rules::Event;
use super::saves::StateName;
use crate::World;
use crate::animation::Posture;
use crate::navigation::{Able, Navmesh, Spot};
use crate::stance::{Stance, looking};
use crate::turn::Inputs;
use backlot_document::components::{Agent, Mind, MindKind, Navigation, Path, Ragdoll, Stride, Task, Trigger};
use backlot_document::{Id, Machine};
use glam::{Quat, Vec3, Vec3Swizzles, vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

/// So many ways are searched for in one step; the other agents wait their turn.
const MOST_SEARCHES: usize = 6;

/// What an agent is made of.
pub(super) struct Member {
    id: Id,
    agent: Agent,
    mind: Mind,
    machine: Arc<Machine>,
    route: Vec<Vec3>,
    /// Whether it has neither a clip nor a ragdoll to die with.
    topples: bool,
}

/// A scene's agents, and their ground.
#[derive(Default)]
pub(super) struct Troop {
    members: Vec<Member>,
    navigation: Navigation,
    mesh: Arc<Navmesh>,
}

/// What an agent remembers.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Being {
    /// Where it was placed.
    home: Vec3,
    body: body::Body,
    senses: senses::Senses,
    will: mind::Will,
}

/// What an agent is doing, in the scene's space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AgentReport {
    /// The index and the name of its mind's state.
    pub state: Option<(usize, String)>,
    /// In words: "running", "tired" and the like.
    pub doing: String,
    /// From where it is, each corner with whether it is reached by a jump.
    pub path: Vec<(Vec3, bool)>,
    /// The level way that it looks.
    pub facing: Vec3,
    /// Whom it has noticed, and where that last was.
    pub noticed: Option<(Id, Vec3)>,
}

impl std::fmt::Display for AgentReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.state.iter().try_for_each(|(_, name)| write!(f, "{name}: "))?;
        f.write_str(&self.doing)
    }
}

impl Member {
    fn able(&self) -> Able {
        Able {
            crouch: self.agent.crouches,
            crawl: self.agent.crawls,
            jump: self.agent.jumps.then_some(f32::MAX),
        }
    }
}

impl Troop {
    /// `old` is the last one, whose mesh need not be read again.
    pub(super) fn new(world: &World, actors: &[super::animating::Actor], old: &Self) -> Self {
        static READY: LazyLock<[Arc<Machine>; 5]> = LazyLock::new(|| {
            use MindKind::*;
            [Wander, Patrol, Predator, Prey, Own].map(|kind| Arc::new(Machine::of_mind(kind)))
        });
        let scene = world.scene();
        let dies = |actor: &&super::animating::Actor| {
            actor.rig.can_die()
                || scene
                    .get(actor.rig.root())
                    .is_some_and(|entity| entity.has::<Ragdoll>())
        };
        let dying = std::collections::BTreeSet::from_iter(
            actors
                .iter()
                .filter(dies)
                .flat_map(|actor| scene.lineage(actor.rig.root()))
                .map(|entity| entity.id),
        );
        let member = |(entity, agent): (&backlot_document::Entity, &Agent)| {
            let mind = entity.get().cloned().unwrap_or(Mind {
                kind: MindKind::Own,
                ..Mind::default()
            });
            let states = mind.states.as_ref().and_then(|path| world.assets().machine(path));
            let points = mind
                .route
                .and_then(|id| scene.get(id)?.get::<Path>())
                .into_iter()
                .flat_map(|path| {
                    // An open path is walked there and back.
                    let back = path.points.iter().skip(1).rev().skip(1).filter(|_| !path.closed);
                    path.points.iter().chain(back)
                });
            let route = points
                .map(|at| world.to_navmesh(scene.place(mind.route).transform_point3(*at)))
                .collect();
            let (machine, topples) = (
                states.unwrap_or(&READY[mind.kind as usize]).clone(),
                !dying.contains(&entity.id),
            );
            Member {
                id: entity.id,
                agent: agent.clone(),
                mind,
                machine,
                route,
                topples,
            }
        };
        let members = Vec::from_iter(
            world
                .all::<Agent>()
                .filter(|(entity, _)| !crate::physics::is_character(world, entity))
                .map(member),
        );
        let navigation = world
            .navigation()
            .filter(|_| !members.is_empty())
            .map(|(_, navigation)| navigation.clone())
            .unwrap_or_default();
        let fresh = || Arc::new(Navmesh::of(&navigation).unwrap_or_default().0);
        Self {
            mesh: if navigation.baked == old.navigation.baked {
                old.mesh.clone()
            } else {
                fresh()
            },
            members,
            navigation,
        }
    }

    fn member(&self, id: Id) -> Option<&Member> {
        self.members
            .binary_search_by_key(&id, |member| member.id)
            .ok()
            .map(|at| &self.members[at])
    }
}

impl Being {
    fn placed(world: &World, id: Id) -> Self {
        let home = world.to_navmesh(world.position(id));
        let ahead = if world.scene().is_spatial() {
            Vec3::NEG_Z
        } else {
            Vec3::X
        };
        let heading = world.to_navmesh(world.stance(id).turn * ahead).xz();
        Self {
            home,
            body: body::Body::new(home, heading),
            ..Self::default()
        }
    }

    pub(super) fn parameter(&self, name: &str, metre: f32) -> Option<f32> {
        let Self { body, senses, will, .. } = self;
        Some(match name {
            "posture" => f32::from(body.posture as u8),
            "speed" => body.velocity.xz().length() * metre,
            "rise" => body.velocity.y * metre,
            "grounded" => body.leap.is_none().into(),
            "crouching" => (body.posture == Posture::Crouching).into(),
            "crawling" => (body.posture == Posture::Crawling).into(),
            "tired" => body.tired.into(),
            "stamina" => 1.0 - body.spent,
            "blocked" => body.blocked.into(),
            "notices" => senses.noticed.is_some().into(),
            "sees" => senses.sees.into(),
            "near" => senses.near.into(),
            "distance" => senses.noticed.map_or(1e6, |_| senses.last_seen.distance(body.feet)),
            "arrived" => (will.outcome == Some(true)).into(),
            "failed" => (will.outcome == Some(false)).into(),
            "seconds" => will.seconds,
            _ => return None,
        })
    }

    /// Whether it moves, and the way that it faces in a 2D scene.
    pub(super) fn look(&self) -> (bool, glam::Vec2) {
        (self.body.velocity != Vec3::ZERO, self.body.heading)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.body.steps.len() * size_of::<crate::Step>()
    }
}

impl Member {
    fn state_names(&self) -> Vec<StateName> {
        let states = self.machine.layers.iter().take(1).flat_map(|layer| &layer.states);
        states.map(|state| StateName::new(state.id, &state.name)).collect()
    }
}

impl Game {
    /// The state that each mind is in, for a saved game.
    pub(super) fn mind_states(&self) -> BTreeMap<Id, StateName> {
        let state = |member: &Member| {
            member
                .state_names()
                .get(self.beings.get(&member.id)?.will.state?)
                .cloned()
        };
        self.roster
            .troop
            .members
            .iter()
            .filter_map(|member| Some((member.id, state(member)?)))
            .collect()
    }

    pub(super) fn navmesh_id(&self) -> Id {
        Id::of(&self.roster.troop.navigation.baked)
    }

    /// Puts the agents of a saved game back into their states, and has them look for new ways if their navmesh is another.
    pub(super) fn find_minds_again(&mut self, states: &BTreeMap<Id, StateName>, navmesh: Option<Id>) {
        let is_rebaked = navmesh != Some(self.navmesh_id());
        for member in &self.roster.troop.members {
            let Some(being) = self.beings.get_mut(&member.id) else {
                continue;
            };
            if let Some((index, name)) = being.will.state.zip(states.get(&member.id)) {
                being.will.state = name.index_in(index, &member.state_names());
            }
            if is_rebaked {
                being.body.spot = None;
                being.forget_way();
            }
        }
    }

    /// Those that were known carry on. One that a designer has moved goes as far.
    pub(super) fn enrol_agents(&mut self) {
        let (roster, mut known) = (self.roster.clone(), std::mem::take(&mut self.beings));
        for Member { id, .. } in &roster.troop.members {
            let home = self.world.to_navmesh(self.world.position(*id));
            let mut being = known.remove(id).unwrap_or_else(|| Being::placed(&self.world, *id));
            being.body.put(
                being.body.feet + (home - std::mem::replace(&mut being.home, home)),
                &roster.troop.mesh,
            );
            self.prepare_between(being.body.feet - 4.0, being.body.feet + 4.0);
            self.beings.insert(*id, being);
        }
    }

    /// Returns the pairs that touch.
    pub(super) fn step_agents(&mut self, input: &Inputs) -> Vec<(Id, Id)> {
        let (roster, mut searches) = (self.roster.clone(), MOST_SEARCHES);
        let Some(crowd) = roster.troop.members.first().map(|_| self.crowd(&roster.troop)) else {
            return Vec::new();
        };
        let (troop, count) = (&roster.troop, roster.troop.members.len());
        if self.logic.age == 1 {
            let lost = self
                .beings
                .iter()
                .filter(|(_, being)| being.body.spot.is_none())
                .filter_map(|(id, _)| self.world.scene().get(*id));
            let advice = if troop.mesh.polygons().is_empty() {
                "the scene has none: choose Bake navigation"
            } else {
                "move it nearer, or bake again"
            };
            let lost = Vec::from_iter(
                lost.take(5)
                    .map(|entity| format!("{} is on no navmesh, and cannot move; {advice}", entity.name)),
            );
            lost.into_iter().for_each(|text| self.complain(text));
        }
        // Another goes first each time, so that none waits long for a search.
        let first = (self.logic.age % count as u64) as usize * MOST_SEARCHES;
        for index in (0..count).map(|at| (first + at) % count) {
            let member = &troop.members[index];
            let Some(mut being) = self.beings.get_mut(&member.id).map(std::mem::take) else {
                continue;
            };
            let is_dead = self.conduct.dead.contains(&member.id);
            if !is_dead {
                self.sense(&mut being, (index, member), &crowd);
                self.think(&mut being, member, input);
                self.pursue(&mut being, (troop, member), (&crowd, &mut searches));
            }
            if self.move_body(&mut being, (troop, member), &crowd, is_dead) {
                self.tell_lineage(member.id, Event::by(Trigger::Blocked, None));
            }
            self.beings.insert(member.id, being);
        }
        crowd.touches()
    }

    pub(super) fn agent_stance(&self, id: Id) -> Option<Stance> {
        let (body, member) = (&self.beings.get(&id)?.body, self.roster.troop.member(id)?);
        let (position, fallen) = (
            self.world.off_navmesh(body.feet),
            if member.topples { body.fallen * body.fallen } else { 0.0 },
        );
        let angle = fallen * std::f32::consts::FRAC_PI_2;
        Some(match self.world.scene().is_spatial() {
            true => Stance {
                position: position + Vec3::Y * fallen * self.roster.troop.navigation.radius / 2.0,
                turn: looking(vec2(
                    vec2(-body.heading.y, -body.heading.x).to_angle().to_degrees(),
                    0.0,
                )) * Quat::from_rotation_x(angle),
            },
            false => Stance {
                position,
                turn: self.world.stance(id).turn * Quat::from_rotation_z(angle),
            },
        })
    }

    /// Returns whether it is an agent.
    pub(super) fn shift_agent(&mut self, id: Id, by: Vec3) -> bool {
        let is_enrolled = self.roster.troop.member(id).is_some();
        let Some(being) = self.beings.get_mut(&id).filter(|_| is_enrolled) else {
            return false;
        };
        being
            .body
            .put(being.body.feet + self.world.to_navmesh(by), &self.roster.troop.mesh);
        self.agent_stance(id)
            .into_iter()
            .for_each(|stance| self.physics.put(id, stance));
        true
    }

    /// One that has just been spawned is taken in first.
    fn being_mut(&mut self, id: Id) -> Option<&mut Being> {
        let entity = self.world.scene().get(id)?;
        if !entity.has::<Agent>() || crate::physics::is_character(&self.world, entity) {
            return None;
        }
        Some(self.beings.entry(id).or_insert_with(|| {
            let mut being = Being::placed(&self.world, id);
            being.body.put(being.home, &self.roster.troop.mesh);
            being
        }))
    }

    /// In the scene's units a second.
    pub(super) fn agent_velocity(&self, id: Id) -> Option<Vec3> {
        Some(self.world.off_navmesh(self.beings.get(&id)?.body.velocity))
    }

    /// Returns whether it is an agent.
    pub(super) fn throw_agent(&mut self, id: Id, velocity: Vec3) -> bool {
        let roster = self.roster.clone();
        let able = roster.troop.member(id).map_or(Able::ALL, Member::able);
        let velocity = self.world.to_navmesh(velocity);
        let gravity = self.agent_gravity();
        let Some(being) = self.being_mut(id) else { return false };
        being.body.throw(velocity, &roster.troop.mesh, able, gravity);
        true
    }

    /// Returns whether it is an agent that is turned by the way that it looks, as they are in 3D.
    pub(super) fn turn_agent(&mut self, id: Id, turn: Quat) -> bool {
        if !self.world.scene().is_spatial() {
            return false;
        }
        let Some(being) = self.being_mut(id) else { return false };
        being.body.heading = (turn * Vec3::NEG_Z).xz().normalize_or(being.body.heading);
        true
    }

    /// The agent that an entity is, or is under.
    pub(super) fn being_of(&self, id: Id) -> Option<(Id, &Being)> {
        self.beings.first_key_value()?;
        self.world
            .scene()
            .lineage(id)
            .find_map(|above| Some((above.id, self.beings.get(&above.id)?)))
    }

    /// A script's order. With a place, it goes there; that holds until its mind enters another state.
    pub(super) fn order(&mut self, id: Id, task: Task, stride: Stride, place: Option<Vec3>) -> Option<()> {
        let place = place.map(|point| self.world.to_navmesh(point));
        self.being_mut(id).map(|being| being.take_order(task, stride, place))
    }

    pub(super) fn enter_state(&mut self, id: Id, name: &str) -> Option<()> {
        let (roster, (id, _)) = (self.roster.clone(), self.being_of(id)?);
        let (member, layer) = roster
            .troop
            .member(id)
            .and_then(|member| Some((member, member.machine.layers.first()?)))?;
        let (state, mut being) = (layer.state(name)?, self.beings.remove(&id)?);
        self.enter_mind_state(&mut being, member, state);
        self.beings.insert(id, being).map_or(Some(()), |_| None)
    }

    /// The corners of a way between two points of the scene, if there is one and the scene has an agent.
    pub(super) fn way_between(&self, ends: [Vec3; 2]) -> Option<Vec<Vec3>> {
        let mesh = &self.roster.troop.mesh;
        let [from, to]: [Option<Spot>; 2] = ends.map(|end| mesh.locate(self.world.to_navmesh(end)));
        let way = Some(mesh.way(from?, to?, Able::ALL)).filter(|way| way.arrives)?;
        Some(
            way.steps
                .iter()
                .map(|step| self.world.off_navmesh(step.to.at))
                .collect(),
        )
    }

    /// For an agent, or anything under it.
    pub fn agent(&self, id: Id) -> Option<AgentReport> {
        let ((id, Being { body, senses, will, .. }), placed) =
            (self.being_of(id)?, |point| self.world.off_navmesh(point));
        let states = &self.roster.troop.member(id)?.machine.layers.first()?.states;
        let notes = [
            (body.tired, "tired"),
            (body.blocked, "blocked"),
            (senses.sees, "sees"),
            (senses.near, "near"),
            (body.spot.is_none(), "off the navmesh"),
        ];
        let notes = notes
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, word)| format!(", {word}"));
        let steps = body.steps.iter().rev().map(|step| (placed(step.to.at), step.jump));
        Some(AgentReport {
            state: will.state.and_then(|at| Some((at, states.get(at)?.name.clone()))),
            doing: [format!("{:?}", body.posture).to_lowercase()]
                .into_iter()
                .chain(notes)
                .collect(),
            path: [(placed(body.feet), false)].into_iter().chain(steps).collect(),
            facing: placed(Vec3::new(body.heading.x, 0.0, body.heading.y)).normalize_or_zero(),
            noticed: senses.noticed.map(|other| (other, placed(senses.last_seen))),
        })
    }
}

pub(super) type Beings = BTreeMap<Id, Being>;
