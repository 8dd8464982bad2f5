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
        let first = self.all.partition_point(|own| own.feet.x < point.x - reach);
        self.all[first..].iter().take_while(move |own| own.feet.x <= point.x + reach)
    }

    /// The others on its floor, up to a gap from an agent's side, each with its own gap.
    pub(super) fn beside(&self, id: Id, feet: Vec3, most: f32) -> impl Iterator<Item = (&Figure, f32)> {
        let others = self
            .about(feet, self.radius + self.widest + most)
            .filter(move |own| own.id != id && (own.feet.y - feet.y).abs() < self.height * 0.8);
        others
            .map(move |own| (own, own.feet.xz().distance(feet.xz()) - own.radius - self.radius))
            .filter(move |(_, gap)| *gap <= most)
    }

    pub(super) fn touching(&self, id: Id, feet: Vec3) -> impl Iterator<Item = Id> {
        self.beside(id, feet, TOUCH).map(|(own, _)| own.id)
    }

    pub(super) fn touches(&self) -> Vec<(Id, Id)> {
        let agents = self.all.iter().filter(|own| own.kind.is_some());
        agents
            .flat_map(|own| self.touching(own.id, own.feet).flat_map(|other| [(own.id, other), (other, own.id)]))
            .collect()
    }
}

fn heeds(member: &Member, other: Option<MindKind>) -> bool {
    use MindKind::{Predator, Prey};
    match (member.mind.heeds, member.mind.kind) {
        (Heeds::Predators, _) | (Heeds::AsUsual, Prey) => other == Some(Predator),
        (Heeds::PlayersAndPrey, _) | (Heeds::AsUsual, Predator) => other.is_none_or(|own| own == Prey),
        (Heeds::Players | Heeds::AsUsual, _) => other.is_none(),
        (Heeds::Prey, _) => other == Some(Prey),
        (Heeds::Everyone, _) => true,
        (Heeds::Nobody, _) => false,
    }
}

impl Game {
    pub(super) fn crowd(&self, troop: &Troop) -> Crowd {
        let (radius, height) = (troop.navigation.radius.clamp(0.1, 10.0), troop.navigation.height.clamp(0.2, 20.0));
        let agents = troop.members.iter().filter_map(|own| {
            let body = &self.beings.get(&own.id)?.body;
            Some(Figure {
                id: own.id,
                feet: body.feet,
                radius,
                eyes: body.height(height) * 0.9,
                kind: Some(own.mind.kind),
            })
        });
        let players = self.characters.iter().filter_map(|(id, own)| {
            let (bounds, walker) = (own.solid(&self.world, *id)?.bounds(), self.component::<Walker>(*id));
            let feet = self.world.to_navmesh(walker.map_or(bounds.centre(), |_| self.world.position(*id)));
            let radius = self.world.to_navmesh(bounds.size()).xz().max_element() / 2.0;
            Some(Figure { id: *id, feet, radius, eyes: walker.map_or(0.0, |walker| own.eyes(walker)), kind: None })
        });
        let mut all = Vec::from_iter(agents.chain(players).filter(|own| !self.conduct.dead.contains(&own.id)));
        all.sort_by(|a, b| a.feet.x.total_cmp(&b.feet.x));
        Crowd { widest: all.iter().map(|own| own.radius).fold(0.0, f32::max), all, height, radius }
    }

    /// The first solid thing on a line that is no agent or character, and that is `wanted`.
    pub(super) fn scenery_on(&self, ends: [Vec3; 2], wanted: impl Fn(&Surface) -> bool) -> Option<Hit> {
        let [from, to] = ends.map(|own| self.world.off_navmesh(own));
        let is_scenery = |own: &Surface, _: &dyn Fn() -> Option<Hit>| {
            own.collision == Collision::Solid
                && !own.character
                && own.body.is_none_or(|id| !self.beings.contains_key(&id))
                && wanted(own)
        };
        self.physics.ray(from, (to - from).try_normalize()?, from.distance(to), &is_scenery).map(|(hit, _)| hit)
    }

    pub(super) fn prepare_between(&mut self, a: Vec3, b: Vec3) {
        self.physics.prepare(&self.world, Aabb::spanning(self.world.off_navmesh(a), self.world.off_navmesh(b)));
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

        let (sight, edge) = (agent.sight.min(200.0), Vec2::from_angle(agent.sight_angle.to_radians() / 2.0).x);
        let others = crowd
            .about(body.feet, sight.max(agent.nearness))
            .filter(|own| own.id != member.id && heeds(member, own.kind));
        let mut others = Vec::from_iter(
            others.map(|own| (own.feet.distance(body.feet), *own)).filter(|(far, _)| *far <= sight.max(agent.nearness)),
        );
        // The one that it has noticed stays ahead of others that are about as near.
        let rank = |(far, own): &(f32, Figure)| far * if senses.noticed == Some(own.id) { 0.6 } else { 1.0 };
        others.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let mut rays = 0..MOST_RAYS;
        let found = others.iter().find_map(|(far, own)| {
            let is_ahead =
                *far <= sight && (own.feet - body.feet).xz().normalize_or(body.heading).dot(body.heading) >= edge;
            let line = [eyes, own.feet + Vec3::Y * own.eyes];
            let sees = is_ahead && rays.next().is_some() && {
                self.prepare_between(line[0], line[1]);
                self.scenery_on(line, |_| true).is_none()
            };
            (sees || *far <= agent.nearness).then_some((*own, sees, *far <= agent.nearness))
        });
        let remembered = || {
            others
                .iter()
                .find(|(_, own)| senses.noticed == Some(own.id) && senses.lost_for < MEMORY)
                .map(|(_, own)| *own)
        };
        let known = found.map(|(own, ..)| own).or_else(remembered);
        (senses.noticed, senses.last_seen) = (known.map(|own| own.id), known.map_or(senses.last_seen, |own| own.feet));
        (senses.sees, senses.near) = found.map_or((false, false), |(_, sees, near)| (sees, near));
        senses.lost_for *= f32::from(found.is_none());
    }
}
