//! Who is where, and whom an agent sees, has near, or touches.

use super::{Being, Game, Member, Troop};
use crate::physics::{Hit, Surface};
use backlot_document::components::{Heeds, MindKind, Walker};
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

/// A living agent or character, as the step began.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub id: Id,
    pub feet: Vec3,
    pub radius: f32,
    eyes: f32,
    /// `None` for a player.
    pub kind: Option<MindKind>,
}

pub(super) struct Crowd {
    /// In the order of their x.
    all: Vec<Figure>,
    pub height: f32,
    radius: f32,
    widest: f32,
}

impl Crowd {
    /// Those that may be within reach of a point.
    fn about(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &Figure> {
        let first = self.all.partition_point(|figure| figure.feet.x < point.x - reach);
        self.all[first..]
            .iter()
            .take_while(move |figure| figure.feet.x <= point.x + reach)
    }

    /// The others on its floor, up to a gap from an agent's side, each with its own gap.
    pub(super) fn beside(&self, id: Id, feet: Vec3, most: f32) -> impl Iterator<Item = (&Figure, f32)> {
        let others = self
            .about(feet, self.radius + self.widest + most)
            .filter(move |other| other.id != id && (other.feet.y - feet.y).abs() < self.height * 0.8);
        others
            .map(move |other| (other, other.feet.xz().distance(feet.xz()) - other.radius - self.radius))
            .filter(move |(_, gap)| *gap <= most)
    }

    pub(super) fn touching(&self, id: Id, feet: Vec3) -> impl Iterator<Item = Id> {
        self.beside(id, feet, TOUCH).map(|(other, _)| other.id)
    }

    pub(super) fn touches(&self) -> Vec<(Id, Id)> {
        let agents = self.all.iter().filter(|figure| figure.kind.is_some());
        agents
            .flat_map(|figure| {
                self.touching(figure.id, figure.feet)
                    .flat_map(|other| [(figure.id, other), (other, figure.id)])
            })
            .collect()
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

impl Game {
    pub(super) fn crowd(&self, troop: &Troop) -> Crowd {
        let (radius, height) = (
            troop.navigation.radius.clamp(0.1, 10.0),
            troop.navigation.height.clamp(0.2, 20.0),
        );
        let agents = troop.members.iter().filter_map(|member| {
            let body = &self.beings.get(&member.id)?.body;
            Some(Figure {
                id: member.id,
                feet: body.feet,
                radius,
                eyes: body.height(height) * 0.9,
                kind: Some(member.mind.kind),
            })
        });
        let players = self.characters.iter().filter_map(|(id, character)| {
            let (bounds, walker) = (
                character.solid(&self.world, *id)?.bounds(),
                self.component::<Walker>(*id),
            );
            let feet = self
                .world
                .to_navmesh(walker.map_or(bounds.centre(), |_| self.world.position(*id)));
            let radius = self.world.to_navmesh(bounds.size()).xz().max_element() / 2.0;
            Some(Figure {
                id: *id,
                feet,
                radius,
                eyes: walker.map_or(0.0, |walker| character.eyes(walker)),
                kind: None,
            })
        });
        let mut all = Vec::from_iter(
            agents
                .chain(players)
                .filter(|figure| !self.conduct.dead.contains(&figure.id)),
        );
        all.sort_by(|a, b| a.feet.x.total_cmp(&b.feet.x));
        Crowd {
            widest: all.iter().map(|figure| figure.radius).fold(0.0, f32::max),
            all,
            height,
            radius,
        }
    }

    /// The first solid thing on a line that is no agent or character, and that is `wanted`.
    pub(super) fn scenery_on(&self, ends: [Vec3; 2], wanted: impl Fn(&Surface) -> bool) -> Option<Hit> {
        let [from, to] = ends.map(|end| self.world.off_navmesh(end));
        let is_scenery = |surface: &Surface, _: &dyn Fn() -> Option<Hit>| {
            surface.collision == Collision::Solid
                && !surface.character
                && surface.body.is_none_or(|id| !self.beings.contains_key(&id))
                && wanted(surface)
        };
        self.physics
            .ray(from, (to - from).try_normalize()?, from.distance(to), &is_scenery)
            .map(|(hit, _)| hit)
    }

    pub(super) fn prepare_between(&mut self, a: Vec3, b: Vec3) {
        self.physics.prepare(
            &self.world,
            Aabb::spanning(self.world.off_navmesh(a), self.world.off_navmesh(b)),
        );
    }

    pub(super) fn sense(
        &mut self,
        Being { body, senses, .. }: &mut Being,
        (index, member): (usize, &Member),
        crowd: &Crowd,
    ) {
        senses.lost_for += self.world.tick();
        if !(self.logic.age + index as u64).is_multiple_of(GLANCE) {
            return;
        }
        let (agent, eyes) = (&member.agent, body.feet + Vec3::Y * body.height(crowd.height) * 0.9);
        let room = 2.0 + agent.run.clamp(0.0, 100.0) * GLANCE as f32 * self.world.tick();
        self.prepare_between(body.feet - room, body.feet + room);

        let (sight, edge) = (
            agent.sight.min(200.0),
            Vec2::from_angle(agent.sight_angle.to_radians() / 2.0).x,
        );
        let others = crowd
            .about(body.feet, sight.max(agent.nearness))
            .filter(|other| other.id != member.id && heeds(member, other.kind));
        let mut others = Vec::from_iter(
            others
                .map(|other| (other.feet.distance(body.feet), *other))
                .filter(|(far, _)| *far <= sight.max(agent.nearness)),
        );
        // The one that it has noticed stays ahead of others that are about as near.
        let rank = |(far, other): &(f32, Figure)| far * if senses.noticed == Some(other.id) { 0.6 } else { 1.0 };
        others.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let mut rays = 0..MOST_RAYS;
        let found = others.iter().find_map(|(far, other)| {
            let is_ahead = *far <= sight
                && (other.feet - body.feet)
                    .xz()
                    .normalize_or(body.heading)
                    .dot(body.heading)
                    >= edge;
            let line = [eyes, other.feet + Vec3::Y * other.eyes];
            let sees = is_ahead && rays.next().is_some() && {
                self.prepare_between(line[0], line[1]);
                self.scenery_on(line, |_| true).is_none()
            };
            (sees || *far <= agent.nearness).then_some((*other, sees, *far <= agent.nearness))
        });
        let remembered = || {
            others
                .iter()
                .find(|(_, other)| senses.noticed == Some(other.id) && senses.lost_for < MEMORY)
                .map(|(_, other)| *other)
        };
        let known = found.map(|(other, ..)| other).or_else(remembered);
        (senses.noticed, senses.last_seen) = (
            known.map(|other| other.id),
            known.map_or(senses.last_seen, |other| other.feet),
        );
        (senses.sees, senses.near) = found.map_or((false, false), |(_, sees, near)| (sees, near));
        senses.lost_for *= f32::from(found.is_none());
    }
}
