//! Who is where, and whom an agent sees, has near, or touches.

use super::body::Body;
use super::member::{Member, is_agent};
use crate::physics::{Hit, Surface};
use crate::state::Sim;
use backlot_document::components::{Heeds, MindKind, Navigation};
use backlot_document::{Aabb, Collision, Id};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Each agent looks round once in so many steps.
const GLANCE: u64 = 6;
/// It then tests no more lines of sight than this, the shortest first.
const MOST_RAYS: usize = 3;
/// The seconds for which it still knows where someone is that it has lost from sight.
const MEMORY: f32 = 1.5;
/// Two touch when no more than so many metres are between them.
const TOUCH: f32 = 0.15;

/// A living agent or character, as the step began.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub id: Id,
    pub feet: Vec3,
    pub radius: f32,
    pub eyes: f32,
    /// `None` for a player.
    pub kind: Option<MindKind>,
}

pub(super) struct Crowd {
    /// In the order of their x.
    all: Vec<Figure>,
    /// Those of an agent.
    pub height: f32,
    pub radius: f32,
    widest: f32,
}

impl Crowd {
    pub(super) fn empty(navigation: &Navigation) -> Self {
        Self {
            all: Vec::new(),
            height: navigation.height.clamp(0.2, 20.0),
            radius: navigation.radius.clamp(0.1, 10.0),
            widest: 0.0,
        }
    }

    pub(super) fn with(self, mut all: Vec<Figure>) -> Self {
        all.sort_by(|a, b| a.feet.x.total_cmp(&b.feet.x));
        Self {
            widest: all.iter().map(|figure| figure.radius).fold(0.0, f32::max),
            all,
            ..self
        }
    }

    /// Those that may be within reach of a point.
    fn about(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &Figure> {
        let first = self.all.partition_point(|figure| figure.feet.x < point.x - reach);
        self.all[first..]
            .iter()
            .take_while(move |figure| figure.feet.x <= point.x + reach)
    }

    /// The others on its floor, up to a gap from an agent's side, each with its own gap.
    pub(super) fn beside(&self, id: Id, feet: Vec3, most: f32) -> impl Iterator<Item = (&Figure, f32)> {
        self.about(feet, self.radius + self.widest + most)
            .filter(move |other| other.id != id && (other.feet.y - feet.y).abs() < self.height * 0.8)
            .map(move |other| (other, other.feet.xz().distance(feet.xz()) - other.radius - self.radius))
            .filter(move |(_, gap)| *gap <= most)
    }

    pub(super) fn touching(&self, id: Id, feet: Vec3) -> impl Iterator<Item = Id> {
        self.beside(id, feet, TOUCH).map(|(other, _)| other.id)
    }

    /// Each agent with each figure that it touches.
    pub(super) fn touches(&self) -> impl Iterator<Item = (Id, Id)> {
        let agents = self.all.iter().filter(|figure| figure.kind.is_some());
        agents.flat_map(|agent| self.touching(agent.id, agent.feet).map(|other| (agent.id, other)))
    }
}

fn heeds(member: &Member, other: Option<MindKind>) -> bool {
    use MindKind::{Predator, Prey};
    match (member.mind.heeds, member.mind.kind) {
        (Heeds::Predators, _) | (Heeds::AsUsual, Prey) => other == Some(Predator),
        (Heeds::PlayersAndPrey, _) | (Heeds::AsUsual, Predator) => other.is_none_or(|kind| kind == Prey),
        (Heeds::Players | Heeds::AsUsual, _) => other.is_none(),
        (Heeds::Prey, _) => other == Some(Prey),
        (Heeds::Everyone, _) => true,
        (Heeds::Nobody, _) => false,
    }
}

/// The first solid thing on a line that is no agent or character, and that is `wanted`.
pub(super) fn scenery_on(sim: &Sim, ends: [Vec3; 2], wanted: impl Fn(&Surface) -> bool) -> Option<Hit> {
    let [from, to] = ends.map(|end| sim.world.off_navmesh(end));
    let is_scenery = |surface: &Surface, _: &dyn Fn() -> Option<Hit>| {
        let body = surface.body.and_then(|id| sim.world.scene().get(id));
        surface.collision == Collision::Solid
            && !surface.character
            && body.is_none_or(|body| !is_agent(&sim.world, body))
            && wanted(surface)
    };
    sim.physics
        .ray(from, (to - from).try_normalize()?, from.distance(to), &is_scenery)
        .map(|(hit, _)| hit)
}

/// Makes the colliders in a box of the navmesh's space.
pub(super) fn prepare_between(sim: &mut Sim, a: Vec3, b: Vec3) {
    sim.physics.prepare(
        &sim.world,
        Aabb::spanning(sim.world.off_navmesh(a), sim.world.off_navmesh(b)),
    );
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Senses {
    pub noticed: Option<Id>,
    pub last_seen: Vec3,
    pub sees: bool,
    pub near: bool,
    /// Seconds since it did either.
    lost_for: f32,
}

impl Senses {
    /// `index` is the member's, which spreads the glances of all over the steps.
    pub(super) fn look_round(&mut self, sim: &mut Sim, body: &Body, member: &Member, index: usize, crowd: &Crowd) {
        self.lost_for += sim.world.tick();
        if !(sim.state.age + index as u64).is_multiple_of(GLANCE) {
            return;
        }
        let agent = &member.agent;
        let room = 2.0 + agent.run.clamp(0.0, 100.0) * GLANCE as f32 * sim.world.tick();
        prepare_between(sim, body.feet - room, body.feet + room);

        let sight = agent.sight.min(200.0);
        let others = self.within_reach(body, member, crowd, sight.max(agent.nearness));
        let eyes = body.feet + Vec3::Y * body.height(crowd.height) * 0.9;
        let edge_of_sight = Vec2::from_angle(agent.sight_angle.to_radians() / 2.0).x;
        let mut rays_left = MOST_RAYS;
        for (distance, other) in &others {
            let way = (other.feet - body.feet).xz().normalize_or(body.heading);
            self.near = *distance <= agent.nearness;
            self.sees = false;
            if *distance <= sight && way.dot(body.heading) >= edge_of_sight && rays_left > 0 {
                rays_left -= 1;
                let their_eyes = other.feet + Vec3::Y * other.eyes;
                prepare_between(sim, eyes, their_eyes);
                self.sees = scenery_on(sim, [eyes, their_eyes], |_| true).is_none();
            }
            if self.sees || self.near {
                self.noticed = Some(other.id);
                self.last_seen = other.feet;
                self.lost_for = 0.0;
                return;
            }
        }

        self.sees = false;
        self.near = false;
        match others.iter().find(|(_, other)| self.noticed == Some(other.id)) {
            Some((_, remembered)) if self.lost_for < MEMORY => self.last_seen = remembered.feet,
            _ => self.noticed = None,
        }
    }

    /// Those that it heeds, the nearest first, each with its distance. The one that it has noticed stays ahead of others that
    /// are about as near.
    fn within_reach(&self, body: &Body, member: &Member, crowd: &Crowd, reach: f32) -> Vec<(f32, Figure)> {
        let mut others: Vec<(f32, Figure)> = crowd
            .about(body.feet, reach)
            .filter(|other| other.id != member.id && heeds(member, other.kind))
            .map(|other| (other.feet.distance(body.feet), *other))
            .filter(|(distance, _)| *distance <= reach)
            .collect();
        let rank =
            |(distance, other): &(f32, Figure)| distance * if self.noticed == Some(other.id) { 0.6 } else { 1.0 };
        others.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        others
    }
}
