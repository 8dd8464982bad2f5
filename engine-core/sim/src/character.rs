//! The platformer character: turns input into running and jumping.

use crate::physics::Physics;
use crate::solids::Solid;
use crate::{Input, World};
use backlot_document::components::{Platformer, Poses};
use backlot_document::{Bounds, Id};
use glam::{UVec2, Vec2};
use serde::Serialize;

/// How long a jump still works after leaving a ledge, and how long an early press waits for the ground, in seconds.
const GRACE: f32 = 0.1;
/// Gravity is this many times stronger on the way up once the jump key is let go.
const CUT_SHORT: f32 = 2.5;
/// Falling stops speeding up after this many seconds.
const LONGEST_FALL: f32 = 0.55;
/// A slower rebound than this, in pixels a second, is a landing.
const LEAST_BOUNCE: f32 = 60.0;
/// How far below the level a character falls before it returns to its start, in pixels.
const PIT_DEPTH: f32 = 96.0;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Character {
    start: Vec2,
    velocity: Vec2,
    on_ground: bool,
    /// The friction of what it stands on, or 1 in the air.
    grip: f32,
    /// It was thrown up by a springy surface, so letting go of jump does not cut that short.
    bounced: bool,
    /// Seconds left in which the ground still counts.
    footing: f32,
    /// Seconds left in which a press of jump still counts.
    eagerness: f32,
    jump_held: bool,
    /// `None` until it first moves, so that the sprite starts as the designer set it.
    pub faces_left: Option<bool>,
}

impl Character {
    pub(crate) fn new(start: Vec2) -> Self {
        Self { start, grip: 1.0, ..Self::default() }
    }

    /// The area that it could touch in the next step.
    pub(crate) fn reach(&self, world: &World, id: Id) -> Option<Bounds> {
        let platformer = world.scene().get(id)?.get::<Platformer>()?;
        let settings = world.assets().settings();
        let fastest = self.velocity.length() + platformer.speed.abs() + launch_speed(platformer, settings.gravity);
        Some(Solid::of(world, id)?.bounds().grown(32.0 + fastest * settings.tick()))
    }

    /// Returns whether it fell out of the level and was put back.
    pub(crate) fn step(&mut self, id: Id, world: &mut World, physics: &Physics, input: &Input, floor: f32) -> bool {
        let platformer = world.scene().get(id).and_then(|entity| entity.get::<Platformer>());
        let (Some(platformer), Some(solid)) = (platformer, Solid::of(world, id)) else { return false };
        let settings = world.assets().settings();
        let wanted = self.steer(platformer, input, settings.gravity.clamp(0.0, 1e5), settings.tick());

        let moved = physics.slide(&solid, wanted, self.on_ground);
        let rebound = moved.ground.map(|ground| self.velocity.y * ground.bounce).filter(|speed| *speed > LEAST_BOUNCE);
        self.on_ground = moved.ground.is_some() && rebound.is_none();
        self.grip = moved.ground.map_or(1.0, |ground| ground.friction);
        if moved.ground.is_some() || moved.hit_ceiling {
            (self.velocity.y, self.bounced) = (rebound.map_or(0.0, |speed| -speed), rebound.is_some());
        }
        if moved.hit_wall {
            self.velocity.x = 0.0;
        }
        let position = world.position(id) + moved.by;
        let fell = position.y > floor.max(self.start.y) + PIT_DEPTH;
        if fell {
            *self = Self { jump_held: self.jump_held, ..Self::new(self.start) };
        }
        world.set_position(id, if fell { self.start } else { position });
        fell
    }

    /// Updates the velocity, and returns how far it wants to move.
    fn steer(&mut self, platformer: &Platformer, input: &Input, gravity: f32, dt: f32) -> Vec2 {
        let way = f32::from(input.holds(&platformer.right)) - f32::from(input.holds(&platformer.left));
        let speed = platformer.speed.clamp(0.0, 5000.0);
        let change = speed * dt / platformer.speed_up.max(dt) * self.grip;
        self.velocity.x += (way * speed - self.velocity.x).clamp(-change, change);
        if way != 0.0 {
            self.faces_left = Some(way < 0.0);
        }

        let jump = input.holds(&platformer.jump);
        self.footing = if self.on_ground { GRACE } else { (self.footing - dt).max(0.0) };
        self.eagerness = if jump && !self.jump_held { GRACE } else { (self.eagerness - dt).max(0.0) };
        self.jump_held = jump;
        if self.footing > 0.0 && self.eagerness > 0.0 {
            (self.footing, self.eagerness) = (0.0, 0.0);
            self.velocity.y = -launch_speed(platformer, gravity);
        }

        let pull = if self.velocity.y < 0.0 && !jump && !self.bounced { gravity * CUT_SHORT } else { gravity };
        let before = self.velocity.y;
        self.velocity.y = (before + pull * dt).min(gravity * LONGEST_FALL);
        // The mean of the two speeds makes a jump reach its set height at any tick rate.
        Vec2::new(self.velocity.x, (before + self.velocity.y) / 2.0) * dt
    }

    pub(crate) fn frame(&self, poses: &Poses, seconds: f32) -> u32 {
        match (self.on_ground, self.velocity) {
            (false, velocity) if velocity.y < 0.0 => poses.jump,
            (false, _) if self.footing < GRACE / 2.0 && self.velocity.y > 0.0 => poses.fall,
            (_, velocity) if velocity.x != 0.0 => cycle(poses.run, poses.rate, seconds),
            _ => cycle(poses.idle, poses.rate / 4.0, seconds),
        }
    }
}

fn launch_speed(platformer: &Platformer, gravity: f32) -> f32 {
    (2.0 * gravity.clamp(0.0, 1e5) * platformer.jump_height.clamp(0.0, 5000.0)).sqrt()
}

/// The frame that a looping run of frames has reached.
pub(crate) fn cycle(run: UVec2, rate: f32, seconds: f32) -> u32 {
    let length = run.y.saturating_sub(run.x).saturating_add(1);
    run.x + (seconds * rate) as u32 % length
}
