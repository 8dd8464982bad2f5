//! An agent's body. It follows its way over the navmesh, round the others, with its feet on what it stands on.

use super::senses::Crowd;
use super::{Being, Game, Member, Troop};
use crate::animation::Posture;
use crate::navigation::{Able, Navmesh, Spot, Step};
use backlot_document::components::{Stride, Task};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Seconds to top speed.
const SPEED_UP: f32 = 0.15;
/// Radians a second.
const TURNING: f32 = 9.0;
/// It begins to go round another at this gap, in metres.
const ELBOW_ROOM: f32 = 0.8;
/// After so many seconds without getting on, it looks for its way again, and then it is blocked.
const ASTRAY: f32 = 0.5;
const BLOCKED: f32 = 1.5;
/// In metres a second: the most that it can be thrown by, and the slowest rise that takes it off the ground.
const FASTEST: f32 = 100.0;
const LEAST_RISE: f32 = 1.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Leap {
    from: Vec3,
    to: Spot,
    /// How far it rises over the higher end.
    rise: f32,
    seconds: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Body {
    pub feet: Vec3,
    /// `None` off the navmesh.
    pub spot: Option<Spot>,
    /// Along x and z, and 1 long.
    pub heading: Vec2,
    pub velocity: Vec3,
    pub posture: Posture,
    /// The next comes last.
    pub steps: Vec<Step>,
    pub leap: Option<Leap>,
    /// The share of its stamina that is gone.
    pub spent: f32,
    pub tired: bool,
    pub blocked: bool,
    /// The seconds that it has not got on for, and how many that was as it last took a way.
    stalled: [f32; 2],
    /// How far it has toppled, from 0 to 1.
    pub fallen: f32,
}

impl Body {
    pub(super) fn new(feet: Vec3, heading: Vec2) -> Self {
        Self {
            feet,
            heading: heading.normalize_or(Vec2::NEG_Y),
            ..Self::default()
        }
    }

    pub(super) fn put(&mut self, feet: Vec3, mesh: &Navmesh) {
        let holds = |spot: Spot| {
            mesh.polygons()
                .get(spot.polygon as usize)
                .is_some_and(|ground| ground.nearest(spot.at).distance(spot.at) < 1.0)
        };
        let stays = feet == self.feet && self.spot.is_some_and(holds) && self.leap.is_none_or(|leap| holds(leap.to));
        if !stays && feet.is_finite() {
            (self.spot, self.leap, self.stalled) = (mesh.locate(feet), None, [ASTRAY, 0.0]);
            self.feet = self.spot.map_or(feet, |spot| spot.at);
        }
    }

    /// `standing` is its full height.
    pub(super) fn height(&self, standing: f32) -> f32 {
        standing
            * match self.posture {
                Posture::Crouching => 0.6,
                Posture::Crawling => 0.3,
                _ => 1.0,
            }
    }

    pub(super) fn is_astray(&self) -> bool {
        !self.steps.is_empty() && self.stalled[0] - self.stalled[1] >= ASTRAY
    }

    pub(super) fn follow(&mut self, mut steps: Vec<Step>) {
        steps.reverse();
        (self.steps, self.stalled[1]) = (steps, self.stalled[0]);
    }

    pub(super) fn jump(&mut self, to: Spot, rise: f32) {
        self.leap = Some(Leap {
            from: self.feet,
            to,
            rise: rise.clamp(0.05, 20.0),
            seconds: 0.0,
        });
    }

    /// Gives it a velocity, which it loses again as it gets its feet back. One that rises is a jump, which ends on the navmesh.
    pub(super) fn throw(&mut self, velocity: Vec3, mesh: &Navmesh, able: Able, gravity: f32) {
        self.velocity = velocity.clamp_length_max(FASTEST);
        let Some(spot) = self.leap.map(|leap| leap.to).or(self.spot) else {
            return;
        };
        let rise = self.velocity.y;
        if rise > LEAST_RISE || self.leap.is_some() {
            let flight = self.velocity.with_y(0.0) * 2.0 * rise.max(LEAST_RISE) / gravity;
            self.jump(
                mesh.slide(spot, self.feet + flight, able),
                rise.max(0.0).powi(2) / (2.0 * gravity),
            );
        }
    }

    fn turn_to(&mut self, way: Vec2, dt: f32) {
        if let Some(way) = way.try_normalize() {
            self.heading = self.heading.rotate_towards(way, TURNING * dt).normalize_or(way);
        }
    }

    fn fly(&mut self, mut leap: Leap, gravity: f32, dt: f32) {
        let top = leap.from.y.max(leap.to.at.y) + leap.rise;
        let [up, down] = [leap.from.y, leap.to.at.y].map(|height| (2.0 * (top - height) / gravity).sqrt());
        leap.seconds += dt;
        let (since, share) = (leap.seconds - up, leap.seconds / (up + down));
        self.turn_to((leap.to.at - leap.from).xz(), dt);
        (self.feet, self.leap, self.spot) = match share < 1.0 {
            true => (
                leap.from
                    .lerp(leap.to.at, share)
                    .with_y(top - gravity * since * since / 2.0),
                Some(leap),
                self.spot,
            ),
            false => (leap.to.at, None, Some(leap.to)),
        };
    }

    /// The level way to its next corner. Those that it has come to are dropped, and a jump is begun.
    fn aim(&mut self, reach: f32) -> Option<Vec2> {
        while let Some(next) = self.steps.last().copied() {
            let way = (next.to.at - self.feet).xz();
            let is_end = self.steps.len() == 1 || self.steps[self.steps.len() - 2].jump;
            if next.jump {
                self.steps.pop();
                self.jump(next.to, 0.4);
                return None;
            }
            // Another may be standing on the very spot.
            if way.length() > reach.max(if is_end { 0.15 + self.stalled[0] } else { 0.12 }) {
                return Some(way);
            }
            self.steps.pop();
        }
        None
    }
}

impl Game {
    /// In metres.
    pub(super) fn agent_gravity(&self) -> f32 {
        (self.world.gravity() / self.world.metre()).clamp(5.0, 100.0)
    }

    /// Returns whether it has just found itself blocked.
    pub(super) fn move_body(
        &self,
        being: &mut Being,
        (troop, member): (&Troop, &Member),
        crowd: &Crowd,
        is_dead: bool,
    ) -> bool {
        let (dt, was, agent) = (self.world.tick(), being.body.feet, &member.agent);
        being.body.fallen = if is_dead {
            (being.body.fallen + 2.5 * dt).min(1.0)
        } else {
            0.0
        };
        match (being.body.leap, being.body.spot) {
            (Some(leap), _) => being.body.fly(leap, self.agent_gravity(), dt),
            (None, Some(spot)) if !is_dead => self.walk(being, spot, (troop, member), crowd),
            _ => being.body.posture = Posture::Standing,
        }
        let body = &mut being.body;
        body.velocity = (body.feet - was) / dt;
        body.posture = if is_dead {
            Posture::Dead
        } else if body.leap.is_some() {
            Posture::Jumping
        } else {
            body.posture
        };
        body.spent = match body.posture {
            Posture::Running if agent.stamina > 0.0 => body.spent + dt / agent.stamina,
            Posture::Jumping => body.spent,
            _ => body.spent - dt / agent.rest.max(dt) / if body.steps.is_empty() { 1.0 } else { 2.0 },
        }
        .clamp(0.0, 1.0);
        body.tired = body.spent >= 1.0 || (body.tired && body.spent > 0.0);
        let is_blocked = body.stalled[0] >= BLOCKED;
        if is_blocked || body.steps.is_empty() {
            (body.blocked, body.stalled) = (body.blocked || is_blocked, [0.0; 2]);
        }
        is_blocked
    }

    fn walk(
        &self,
        Being { body, will, senses, .. }: &mut Being,
        spot: Spot,
        (troop, member): (&Troop, &Member),
        crowd: &Crowd,
    ) {
        let (dt, agent, radius) = (self.world.tick(), &member.agent, troop.navigation.radius);
        let needed = troop
            .mesh
            .polygons()
            .get(spot.polygon as usize)
            .map_or(Stride::Walk, |polygon| polygon.stride);
        let wanted = if will.stride == Stride::Run && body.tired {
            Stride::Walk
        } else {
            will.stride
        };
        let stride = (wanted as usize).max(needed as usize);
        let speed = [agent.walk, agent.run, agent.walk * 2.0 / 3.0, agent.walk / 2.0][stride].clamp(0.01, 100.0);
        let way = body.aim(speed * dt).map(Vec2::normalize_or_zero);
        body.posture = match [
            Posture::Walking,
            Posture::Running,
            Posture::Crouching,
            Posture::Crawling,
        ][stride]
        {
            Posture::Walking | Posture::Running if way.is_none() => Posture::Standing,
            posture => posture,
        };
        if body.leap.is_some() {
            return;
        }
        let (ahead, quarry) = (
            way.unwrap_or_default(),
            senses.noticed.filter(|_| will.task == Task::Chase),
        );
        let mut steer = ahead;
        for (other, gap) in crowd
            .beside(member.id, body.feet, ELBOW_ROOM)
            .filter(|(other, _)| quarry != Some(other.id))
        {
            let away =
                (body.feet - other.feet)
                    .xz()
                    .normalize_or(if member.id < other.id { Vec2::X } else { Vec2::NEG_X });
            // Two that meet head on both keep to the same hand.
            let aside = ahead.perp() * if ahead.perp().dot(away) < -0.05 { -1.0 } else { 1.0 };
            steer += aside * (-ahead.dot(away)).max(0.0) * (1.0 - gap / ELBOW_ROOM).min(1.0) * 1.5;
            steer += away * (-gap / radius).clamp(0.0, 1.0) * 1.5;
        }
        let mut velocity = body
            .velocity
            .xz()
            .move_towards(steer.clamp_length_max(1.0) * speed, speed * dt / SPEED_UP);
        // It may squeeze past an agent, but never shoves a player, or passes a door.
        for (other, _) in crowd
            .beside(member.id, body.feet, 0.05)
            .filter(|(other, _)| other.kind.is_none())
        {
            let towards = (other.feet - body.feet).xz().normalize_or_zero();
            velocity -= towards * velocity.dot(towards).max(0.0);
        }
        let knee = body.feet + Vec3::Y * (troop.navigation.step + 0.1).min(crowd.height / 2.0);
        let reach = (velocity.normalize_or_zero() * radius + velocity * dt)
            .extend(0.0)
            .xzy();
        let is_led =
            |surface: &crate::physics::Surface| surface.body.is_some_and(|id| self.roster.movers.contains_key(&id));
        if self.roster.movers.len() > troop.members.len() && self.scenery_on([knee, knee + reach], is_led).is_some() {
            velocity = Vec2::ZERO;
        }
        if velocity.length() > 0.01 {
            let next = troop
                .mesh
                .slide(spot, spot.at + (velocity * dt).extend(0.0).xzy(), member.able());
            velocity = (next.at - spot.at).xz() / dt;
            (body.spot, body.feet) = (Some(next), next.at.with_y(body.feet.y));
        }
        body.turn_to(way.map_or(Vec2::ZERO, |direction| direction * 0.1 + velocity), dt);
        let gets_on = way.is_none() || velocity.dot(ahead) > speed / 5.0;
        body.stalled[0] = (body.stalled[0] + if gets_on { -dt } else { dt }).max(0.0);
        body.stalled[1] = body.stalled[1].min(body.stalled[0]);
        if self.world.scene().is_spatial() {
            self.set_down(body, troop, (speed + 2.0) * 1.5 * dt);
        }
    }

    /// The navmesh only comes near to the height of stairs and slopes.
    fn set_down(&self, body: &mut Body, troop: &Troop, most: f32) {
        let (rough, reach) = (
            body.spot.map_or(body.feet.y, |spot| spot.at.y),
            troop.navigation.step.clamp(0.1, 10.0) + 0.2,
        );
        let is_fixed = |surface: &crate::physics::Surface| surface.body.is_none();
        let ground = self.scenery_on(
            [body.feet + Vec3::Y * reach, body.feet - Vec3::Y * 2.0 * reach],
            is_fixed,
        );
        let height = ground
            .map(|hit| hit.point.y)
            .filter(|height| (height - rough).abs() < 1.0 + reach)
            .unwrap_or(rough);
        body.feet.y += (height - body.feet.y).clamp(-most, most);
    }
}
