//! An agent's body: where it is on the navmesh, the way that it follows, and its jumps.

use crate::navigation::{Able, Navmesh, Spot, Step};
use backlot_world::World;
use backlot_world::animation::Posture;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Radians a second.
const TURNING: f32 = 9.0;
/// After so many seconds without getting on, it looks for its way again.
const ASTRAY: f32 = 0.5;
/// In metres a second: the most that it can be thrown by, and the slowest rise that takes it off the ground.
const FASTEST: f32 = 100.0;
const LEAST_RISE: f32 = 1.0;

/// In metres.
pub(super) fn gravity(world: &World) -> f32 {
    (world.gravity() / world.metre()).clamp(5.0, 100.0)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Leap {
    from: Vec3,
    to: Spot,
    /// How far it rises over the higher end.
    rise: f32,
    seconds: f32,
}

/// For how long it has not got on.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Stall {
    pub seconds: f32,
    /// How many those were as it last took a way.
    pub at_last_way: f32,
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
    pub stalled: Stall,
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
        let is_on_mesh = |spot: Spot| {
            let ground = mesh.polygons().get(spot.polygon as usize);
            ground.is_some_and(|ground| ground.nearest(spot.at).distance(spot.at) < 1.0)
        };
        let stays =
            feet == self.feet && self.spot.is_some_and(is_on_mesh) && self.leap.is_none_or(|leap| is_on_mesh(leap.to));
        if stays || !feet.is_finite() {
            return;
        }
        self.spot = mesh.locate(feet);
        self.feet = self.spot.map_or(feet, |spot| spot.at);
        self.leap = None;
        self.stalled = Stall {
            seconds: ASTRAY,
            at_last_way: 0.0,
        };
    }

    /// Those that it stands on, and is jumping to.
    pub(super) fn polygons(&self) -> impl Iterator<Item = u32> {
        let spots = self.spot.into_iter().chain(self.leap.map(|leap| leap.to));
        spots.map(|spot| spot.polygon)
    }

    /// `standing` is its full height.
    pub(super) fn height(&self, standing: f32) -> f32 {
        match self.posture {
            Posture::Crouching => standing * 0.6,
            Posture::Crawling => standing * 0.3,
            _ => standing,
        }
    }

    pub(super) fn is_astray(&self) -> bool {
        !self.steps.is_empty() && self.stalled.seconds - self.stalled.at_last_way >= ASTRAY
    }

    pub(super) fn follow(&mut self, mut steps: Vec<Step>) {
        steps.reverse();
        self.steps = steps;
        self.stalled.at_last_way = self.stalled.seconds;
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

    pub(super) fn turn_to(&mut self, way: Vec2, dt: f32) {
        if let Some(way) = way.try_normalize() {
            self.heading = self.heading.rotate_towards(way, TURNING * dt).normalize_or(way);
        }
    }

    pub(super) fn fly(&mut self, mut leap: Leap, gravity: f32, dt: f32) {
        let top = leap.from.y.max(leap.to.at.y) + leap.rise;
        let [up, down] = [leap.from.y, leap.to.at.y].map(|height| (2.0 * (top - height) / gravity).sqrt());
        leap.seconds += dt;
        self.turn_to((leap.to.at - leap.from).xz(), dt);
        let share = leap.seconds / (up + down);
        if share < 1.0 {
            let since_top = leap.seconds - up;
            self.feet = leap
                .from
                .lerp(leap.to.at, share)
                .with_y(top - gravity * since_top * since_top / 2.0);
            self.leap = Some(leap);
        } else {
            self.feet = leap.to.at;
            self.spot = Some(leap.to);
            self.leap = None;
        }
    }

    /// The level way to its next corner. Those that it has come to are dropped, and a jump is begun.
    pub(super) fn aim(&mut self, reach: f32) -> Option<Vec2> {
        while let Some(next) = self.steps.last().copied() {
            if next.jump {
                self.steps.pop();
                self.jump(next.to, 0.4);
                return None;
            }
            let way = (next.to.at - self.feet).xz();
            let is_end = self.steps.len() == 1 || self.steps[self.steps.len() - 2].jump;
            // Another may be standing on the very spot.
            if way.length() > reach.max(if is_end { 0.15 + self.stalled.seconds } else { 0.12 }) {
                return Some(way);
            }
            self.steps.pop();
        }
        None
    }
}
