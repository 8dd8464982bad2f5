//! What the three kinds of character have in common: how each can move, and what its player asks of it in one tick.

use crate::input::Input;
use backlot_document::Entity;
use backlot_document::components::{Platformer, TopDown, Walker};
use backlot_world::World;
use glam::{Quat, Vec2, Vec3, vec2, vec3};

/// Lengths are the scene's own.
#[derive(Clone, Copy, Default)]
pub(super) struct Gait {
    /// Nothing, for one that does not fall.
    pub up: Vec3,
    pub gravity: f32,
    /// Falling stops speeding up after so many seconds.
    pub longest_fall: f32,
    pub speed: f32,
    pub speed_up: f32,
    pub jump_height: f32,
    pub coyote_time: f32,
    pub jump_buffer: f32,
    pub climb_speed: f32,
    pub step: f32,
    /// Degrees.
    pub steepest: f32,
    pub mass: f32,
    /// Where it wants to go, no longer than 1.
    pub way: Vec3,
    pub climb: f32,
    pub jump: bool,
}

impl Gait {
    /// A walker goes forwards at `heading`, in degrees.
    pub(super) fn of(world: &World, entity: &Entity, input: &Input, heading: f32) -> Option<Self> {
        let stick = |across: &str, along: &str| vec2(input.axis(across), input.axis(along)).clamp_length_max(1.0);
        let falling = Self {
            up: world.up(),
            gravity: world.gravity(),
            ..Self::default()
        };
        let gait = if world.scene().is_spatial() {
            let walker = entity.get::<Walker>()?;
            let Vec2 { x, y } = stick(&walker.across, &walker.forwards);
            Self {
                longest_fall: 2.5,
                speed: walker.speed,
                speed_up: walker.speed_up,
                jump_height: walker.jump_height,
                coyote_time: 0.1,
                jump_buffer: 0.1,
                step: walker.step.clamp(0.0, 50.0),
                steepest: walker.steepest,
                mass: walker.mass,
                way: Quat::from_rotation_y(heading.to_radians()) * vec3(x, 0.0, -y),
                jump: input.holds(&walker.jump),
                ..falling
            }
        } else if let Some(platformer) = entity.get::<Platformer>() {
            Self {
                longest_fall: 0.55,
                speed: platformer.speed,
                speed_up: platformer.speed_up,
                jump_height: platformer.jump_height,
                coyote_time: platformer.coyote_time,
                jump_buffer: platformer.jump_buffer,
                climb_speed: platformer.climb_speed.clamp(0.0, 5000.0),
                step: world.metre() / 8.0,
                steepest: platformer.steepest,
                mass: platformer.mass,
                way: Vec3::X * input.axis(&platformer.run).clamp(-1.0, 1.0),
                climb: input.axis(&platformer.climb).clamp(-1.0, 1.0),
                jump: input.holds(&platformer.jump),
                ..falling
            }
        } else {
            let top_down = entity.get::<TopDown>()?;
            let way = (stick(&top_down.across, &top_down.up) * vec2(1.0, -1.0)).extend(0.0);
            Self {
                speed: top_down.speed,
                speed_up: top_down.speed_up,
                mass: top_down.mass,
                way,
                ..Self::default()
            }
        };
        Some(Self {
            speed: gait.speed.clamp(0.0, 5000.0),
            mass: gait.mass.clamp(1e-3, 1e5),
            ..gait
        })
    }

    /// With a velocity that a rule has chosen, in place of what its player asks.
    pub(super) fn steered(self, velocity: Vec3) -> Self {
        Self {
            speed: if velocity == Vec3::ZERO {
                self.speed
            } else {
                velocity.length()
            },
            way: velocity.normalize_or_zero(),
            climb: 0.0,
            ..self
        }
    }

    pub(super) fn launch_speed(&self) -> f32 {
        (2.0 * self.gravity * self.jump_height.clamp(0.0, 5000.0)).sqrt()
    }
}
