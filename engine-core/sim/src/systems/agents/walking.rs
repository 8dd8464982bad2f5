//! Takes an agent's body a step along its way: round the others, with its feet on what it stands on.

use super::body::{Body, Stall, gravity};
use super::member::{AgentIndex, Member};
use super::senses::{Crowd, scenery_on};
use super::state::AgentState;
use crate::navigation::Spot;
use crate::physics::Surface;
use crate::state::Sim;
use crate::systems::leading::Leading;
use backlot_document::Id;
use backlot_document::components::{Agent, Stride, Task};
use backlot_world::animation::Posture;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Seconds to top speed.
const SPEED_UP: f32 = 0.15;
/// It begins to go round another at this gap, in metres.
const ELBOW_ROOM: f32 = 0.8;
/// After so many seconds without getting on, it is blocked.
const BLOCKED: f32 = 1.5;

/// What an agent walks among.
pub(super) struct Walk<'a> {
    pub sim: &'a Sim,
    pub index: &'a AgentIndex,
    pub member: &'a Member,
    pub crowd: &'a Crowd,
    /// Whether the scene has any led body that is no agent.
    pub has_doors: bool,
}

fn tire(body: &mut Body, agent: &Agent, dt: f32) {
    let spent = match body.posture {
        Posture::Running if agent.stamina > 0.0 => body.spent + dt / agent.stamina,
        Posture::Jumping => body.spent,
        _ => body.spent - dt / agent.rest.max(dt) / if body.steps.is_empty() { 1.0 } else { 2.0 },
    };
    body.spent = spent.clamp(0.0, 1.0);
    body.tired = body.spent >= 1.0 || (body.tired && body.spent > 0.0);
}

impl Walk<'_> {
    /// Returns whether it has just found itself blocked.
    pub(super) fn move_body(&self, agent: &mut AgentState, is_dead: bool) -> bool {
        let dt = self.sim.world.tick();
        let was = agent.body.feet;
        agent.body.fallen = if is_dead {
            (agent.body.fallen + 2.5 * dt).min(1.0)
        } else {
            0.0
        };
        match (agent.body.leap, agent.body.spot) {
            (Some(leap), _) => agent.body.fly(leap, gravity(&self.sim.world), dt),
            (None, Some(spot)) if !is_dead => self.walk(agent, spot),
            _ => agent.body.posture = Posture::Standing,
        }

        let body = &mut agent.body;
        body.velocity = (body.feet - was) / dt;
        if is_dead {
            body.posture = Posture::Dead;
        } else if body.leap.is_some() {
            body.posture = Posture::Jumping;
        }
        tire(body, &self.member.agent, dt);
        let is_blocked = body.stalled.seconds >= BLOCKED;
        body.blocked |= is_blocked;
        if is_blocked || body.steps.is_empty() {
            body.stalled = Stall::default();
        }
        is_blocked
    }

    /// Its speed and posture: the slower of the stride that it wants and the one that the ground needs.
    fn gait(&self, agent: &AgentState, spot: Spot) -> (f32, Posture) {
        let Agent { walk, run, .. } = self.member.agent;
        let ground = self.index.mesh.polygons().get(spot.polygon as usize);
        let needed = ground.map_or(Stride::Walk, |polygon| polygon.stride);
        let wanted = if agent.will.stride == Stride::Run && agent.body.tired {
            Stride::Walk
        } else {
            agent.will.stride
        };
        let (speed, posture) = match std::cmp::max_by_key(wanted, needed, |stride| *stride as u8) {
            Stride::Walk => (walk, Posture::Walking),
            Stride::Run => (run, Posture::Running),
            Stride::Crouch => (walk * 2.0 / 3.0, Posture::Crouching),
            Stride::Crawl => (walk / 2.0, Posture::Crawling),
        };
        (speed.clamp(0.01, 100.0), posture)
    }

    fn walk(&self, agent: &mut AgentState, spot: Spot) {
        let dt = self.sim.world.tick();
        let (speed, posture) = self.gait(agent, spot);
        let quarry = if agent.will.task == Task::Chase {
            agent.senses.noticed
        } else {
            None
        };
        let body = &mut agent.body;
        let way = body.aim(speed * dt).map(Vec2::normalize_or_zero);
        body.posture = match posture {
            Posture::Walking | Posture::Running if way.is_none() => Posture::Standing,
            posture => posture,
        };
        if body.leap.is_some() {
            return;
        }

        let ahead = way.unwrap_or_default();
        let wanted = self.steer(body.feet, ahead, quarry).clamp_length_max(1.0) * speed;
        let mut velocity = self.held_back(
            body.feet,
            body.velocity.xz().move_towards(wanted, speed * dt / SPEED_UP),
        );
        if velocity.length() > 0.01 {
            let next = self
                .index
                .mesh
                .slide(spot, spot.at + (velocity * dt).extend(0.0).xzy(), self.member.able());
            velocity = (next.at - spot.at).xz() / dt;
            body.spot = Some(next);
            body.feet = next.at.with_y(body.feet.y);
        }
        body.turn_to(way.map_or(Vec2::ZERO, |direction| direction * 0.1 + velocity), dt);

        let gets_on = way.is_none() || velocity.dot(ahead) > speed / 5.0;
        body.stalled.seconds = (body.stalled.seconds + if gets_on { -dt } else { dt }).max(0.0);
        body.stalled.at_last_way = body.stalled.at_last_way.min(body.stalled.seconds);
        if self.sim.world.scene().is_spatial() {
            self.set_down(body, (speed + 2.0) * 1.5 * dt);
        }
    }

    /// The way ahead, bent round all but its quarry.
    fn steer(&self, feet: Vec3, ahead: Vec2, quarry: Option<Id>) -> Vec2 {
        let id = self.member.id;
        let mut steer = ahead;
        for (other, gap) in self
            .crowd
            .beside(id, feet, ELBOW_ROOM)
            .filter(|(other, _)| quarry != Some(other.id))
        {
            let away = (feet - other.feet)
                .xz()
                .normalize_or(if id < other.id { Vec2::X } else { Vec2::NEG_X });
            // Two that meet head on both keep to the same hand.
            let aside = ahead.perp() * if ahead.perp().dot(away) < -0.05 { -1.0 } else { 1.0 };
            steer += aside * (-ahead.dot(away)).max(0.0) * (1.0 - gap / ELBOW_ROOM).min(1.0) * 1.5;
            steer += away * (-gap / self.index.navigation.radius).clamp(0.0, 1.0) * 1.5;
        }
        steer
    }

    /// It may squeeze past an agent, but never shoves a player, or passes a door.
    fn held_back(&self, feet: Vec3, mut velocity: Vec2) -> Vec2 {
        for (player, _) in self
            .crowd
            .beside(self.member.id, feet, 0.05)
            .filter(|(other, _)| other.kind.is_none())
        {
            let towards = (player.feet - feet).xz().normalize_or_zero();
            velocity -= towards * velocity.dot(towards).max(0.0);
        }
        let navigation = &self.index.navigation;
        let leading = self.sim.get::<Leading>();
        let knee = feet + Vec3::Y * (navigation.step + 0.1).min(self.crowd.height / 2.0);
        let reach = (velocity.normalize_or_zero() * navigation.radius + velocity * self.sim.world.tick())
            .extend(0.0)
            .xzy();
        let is_led = |surface: &Surface| surface.body.is_some_and(|id| leading.leads(id));

        if self.has_doors && scenery_on(self.sim, [knee, knee + reach], is_led).is_some() {
            Vec2::ZERO
        } else {
            velocity
        }
    }

    /// The navmesh only comes near to the height of stairs and slopes.
    fn set_down(&self, body: &mut Body, most: f32) {
        let rough = body.spot.map_or(body.feet.y, |spot| spot.at.y);
        let reach = self.index.navigation.step.clamp(0.1, 10.0) + 0.2;
        let line = [body.feet + Vec3::Y * reach, body.feet - Vec3::Y * 2.0 * reach];
        let height = match scenery_on(self.sim, line, |surface| surface.body.is_none()) {
            Some(ground) if (ground.point.y - rough).abs() < 1.0 + reach => ground.point.y,
            _ => rough,
        };
        body.feet.y += (height - body.feet.y).clamp(-most, most);
    }
}
