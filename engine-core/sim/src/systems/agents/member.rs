//! What a scene's agents are made of, and the ground that they walk on.

use crate::navigation::{Able, Navmesh, navigation_of};
use crate::physics::is_character;
use backlot_document::components::{Agent, Mind, MindKind, Navigation, Path};
use backlot_document::{Entity, Id, Layer, Machine};
use backlot_world::World;
use glam::Vec3;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

/// The machines of the ready minds, by their kinds.
static READY_MINDS: LazyLock<[Arc<Machine>; 5]> = LazyLock::new(|| {
    use MindKind::{Own, Patrol, Predator, Prey, Wander};
    [Wander, Patrol, Predator, Prey, Own].map(|kind| Arc::new(Machine::of_mind(kind)))
});

#[derive(Clone)]
pub(super) struct Member {
    pub id: Id,
    pub agent: Agent,
    pub mind: Mind,
    machine: Arc<Machine>,
    /// The points that it patrols.
    pub route: Vec<Vec3>,
    /// Whether it has neither a clip nor a ragdoll to die with.
    pub topples: bool,
}

impl Member {
    fn new(world: &World, entity: &Entity, agent: &Agent, topples: bool) -> Self {
        let mind = entity.get().cloned().unwrap_or(Mind {
            kind: MindKind::Own,
            ..Mind::default()
        });
        let states = mind.states.as_ref().and_then(|path| world.assets().machine(path));
        Self {
            id: entity.id,
            agent: agent.clone(),
            machine: states.unwrap_or(&READY_MINDS[mind.kind as usize]).clone(),
            route: mind.route.map(|path| route_along(world, path)).unwrap_or_default(),
            mind,
            topples,
        }
    }

    pub(super) fn able(&self) -> Able {
        Able {
            crouch: self.agent.crouches,
            crawl: self.agent.crawls,
            jump: self.agent.jumps.then_some(f32::MAX),
        }
    }

    /// The states of its mind.
    pub(super) fn layer(&self) -> Option<&Layer> {
        self.machine.layers.first()
    }
}

/// An open path is walked there and back.
fn route_along(world: &World, id: Id) -> Vec<Vec3> {
    let Some(path) = world.component::<Path>(id) else {
        return Vec::new();
    };
    let mut points = path.points.clone();
    if !path.closed {
        points.extend(path.points.iter().skip(1).rev().skip(1));
    }
    let place = world.scene().place(Some(id));
    points
        .into_iter()
        .map(|point| world.to_navmesh(place.transform_point3(point)))
        .collect()
}

pub(super) fn is_agent(world: &World, entity: &Entity) -> bool {
    entity.has::<Agent>() && !is_character(world, entity)
}

#[derive(Clone, Default)]
pub(super) struct AgentIndex {
    /// In the order of their ids.
    pub members: Vec<Member>,
    pub navigation: Navigation,
    /// The entity that has that.
    pub ground: Option<Id>,
    pub mesh: Arc<Navmesh>,
}

impl AgentIndex {
    /// `old` is the last one, whose mesh need not be read again.
    pub(super) fn new(world: &World, able_to_die: &BTreeSet<Id>, old: &Self) -> Self {
        let agents = world.all::<Agent>().filter(|(entity, _)| is_agent(world, entity));
        let members: Vec<Member> = agents
            .map(|(entity, agent)| Member::new(world, entity, agent, !able_to_die.contains(&entity.id)))
            .collect();
        let found = if members.is_empty() { None } else { navigation_of(world) };
        let navigation = found.map(|(_, navigation)| navigation.clone()).unwrap_or_default();
        let mesh = if navigation.baked == old.navigation.baked {
            old.mesh.clone()
        } else {
            Arc::new(Navmesh::of(&navigation).unwrap_or_default().0)
        };
        Self {
            members,
            navigation,
            ground: found.map(|(entity, _)| entity.id),
            mesh,
        }
    }

    pub(super) fn member(&self, id: Id) -> Option<&Member> {
        let index = self.members.binary_search_by_key(&id, |member| member.id).ok()?;
        Some(&self.members[index])
    }
}
